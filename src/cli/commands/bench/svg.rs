//! The results as a bar chart: puzzles a second, each input on a linear scale of its own.

use super::measurement::Run;
use super::table::rate;
use crate::read::printable;

const WIDTH: usize = 760;
/// Where the bars start, and the length of the longest.
const LEFT: usize = 170;
const LONGEST: f64 = 480.0;
const ROW: usize = 22;

pub(super) fn chart(run: &Run) -> String {
    let mut parts = vec![text(16, 26, "font-weight=\"bold\"", "Puzzles a second (longer is better)")];
    parts.push(text(16, 44, "font-size=\"11\" fill=\"#57606a\"", &run.heading()));
    let mut y = 52;
    for group in &run.groups {
        y += ROW + 6;
        parts.push(text(16, y, "font-weight=\"bold\"", &group.title()));
        let fastest = group.medians().fold(f64::INFINITY, f64::min);
        for one in &group.measurements {
            y += ROW;
            parts.push(text(LEFT - 8, y, "text-anchor=\"end\"", &one.label()));
            let (length, label) = match one.time() {
                Ok(time) => ((LONGEST * fastest / time.median).ceil() as usize, rate(time.median)),
                Err(trouble) => (0, trouble.chars().take(80).collect()),
            };
            let colour = if one.solver.starts_with("lane") { "#0969da" } else { "#8c959f" };
            parts.push(format!(
                r#"<rect x="{LEFT}" y="{}" width="{length}" height="16" fill="{colour}"/>"#,
                y - 13
            ));
            parts.push(text(LEFT + length + 6, y, "", &label));
        }
    }
    let height = y + ROW;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\" \
         font-family=\"sans-serif\" font-size=\"13\" fill=\"#1f2328\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#ffffff\"/>\n{}\n</svg>\n",
        parts.join("\n")
    )
}

fn text(x: usize, y: usize, attributes: &str, content: &str) -> String {
    let content = printable(content).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!(r#"<text x="{x}" y="{y}" {attributes}>{content}</text>"#)
}

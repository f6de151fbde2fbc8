//! The results as a bar chart: puzzles a second, each input on a linear scale of its own.

use super::Run;
use super::cells::rate;
use lanedoku_formats::read::printable;

const WIDTH: usize = 760;
/// Where the bars start, and the length of the longest.
const LEFT: usize = 170;
const LONGEST: f64 = 440.0;
const ROW: usize = 22;

pub(crate) fn chart(run: &Run) -> String {
    let mut parts = vec![text(16, 26, "font-weight=\"bold\"", "Puzzles a second (longer is better)")];
    for (y, line) in [(44, run.machine()), (58, run.work())] {
        parts.push(text(16, y, "font-size=\"11\" fill=\"#57606a\"", &line));
    }
    let mut y = 66;
    for group in &run.groups {
        y += ROW + 6;
        parts.push(text(16, y, "font-weight=\"bold\"", &group.title()));
        let fastest = group.times().fold(f64::INFINITY, f64::min);
        for one in &group.measurements {
            y += ROW;
            parts.push(text(LEFT - 8, y, "text-anchor=\"end\"", &one.label()));
            let (length, label) = match one.time() {
                Ok(time) => {
                    let mark = if one.unproven { " (unproven)" } else { "" };
                    ((LONGEST * fastest / time.typical).ceil() as usize, rate(time.typical) + mark)
                }
                Err(trouble) => (0, trouble.chars().take(80).collect()),
            };
            let colour = if one.is_peer { "#8c959f" } else { "#0969da" };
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
    // Besides the control characters, XML forbids these two, even as references.
    let content = printable(content).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    let content = content.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!(r#"<text x="{x}" y="{y}" {attributes}>{content}</text>"#)
}

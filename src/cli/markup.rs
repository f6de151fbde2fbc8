//! Markdown tables and SVG pictures, in which any text stays text.

use lanedoku_formats::read::printable;
use std::ops::Range;

/// A Markdown table. The first row is its header, and the columns of `numbers` go to the right.
pub(super) fn table(rows: &[Vec<String>], numbers: Range<usize>) -> String {
    let cell = |text: &String| if text.is_empty() { "| ".into() } else { format!("| {} ", escaped(text)) };
    let mut lines = Vec::from_iter(rows.iter().map(|row| row.iter().map(cell).collect::<String>()));
    let rule = (0..rows[0].len()).map(|column| if numbers.contains(&column) { "|--:" } else { "|---" });
    lines.insert(1, rule.collect());
    lines.join("|\n") + "|\n"
}

/// Markdown that shows the text as it is. An underscore inside a word, as in `17_clue`, is no markup.
pub(super) fn escaped(text: &str) -> String {
    let (mut safe, mut in_word) = (String::new(), false);
    for character in printable(text).chars() {
        if "\\|*`<[&~$".contains(character) || (character == '_' && !in_word) {
            safe.push('\\');
        }
        safe.push(character);
        in_word = character.is_alphanumeric();
    }
    safe
}

pub(super) const INK: &str = "#1f2328";
pub(super) const BLUE: &str = "#0969da";
pub(super) const GREY: &str = "#8c959f";
pub(super) const FAINT: &str = "#d8dee4";

/// Attributes of a text.
pub(super) const BOLD: &str = r#"font-weight="bold""#;
pub(super) const SMALL: &str = r##"font-size="11" fill="#57606a""##;
pub(super) const SMALL_CENTRED: &str = r##"font-size="11" fill="#57606a" text-anchor="middle""##;
pub(super) const RIGHT: &str = r#"text-anchor="end""#;
/// No character of an ordinary text is much wider than this.
pub(super) const CHARACTER: f64 = 7.5;

/// The shapes of a picture. Its y axis points down.
#[derive(Default)]
pub(super) struct Svg(String);

impl Svg {
    pub fn text(&mut self, x: f64, y: f64, attributes: &str, content: &str) {
        let content = printable(content).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        self.0 += &format!("<text x=\"{x:.0}\" y=\"{y:.0}\" {attributes}>{content}</text>\n");
    }

    pub fn rectangle(&mut self, [x, y]: [f64; 2], [width, height]: [f64; 2], colour: &str) {
        self.0 += &format!(
            "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" fill=\"{colour}\"/>\n"
        );
    }

    /// The whole file.
    pub fn finish(self, width: f64, height: f64) -> String {
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" viewBox=\"0 0 {width:.0} {height:.0}\" \
             font-family=\"sans-serif\" font-size=\"13\" fill=\"{INK}\">\n\
             <rect width=\"100%\" height=\"100%\" fill=\"#ffffff\"/>\n{}</svg>\n",
            self.0
        )
    }
}

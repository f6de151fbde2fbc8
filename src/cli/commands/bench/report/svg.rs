//! The results as a chart: puzzles a second on one logarithmic scale, with their spread.

use super::Run;
use super::cells::{rate, short};
use crate::cli::console::duration;
use crate::cli::markup::{BLUE, BOLD, CHARACTER, FAINT, GREY, INK, RIGHT, SMALL, SMALL_CENTRED, Svg};

const MARGIN: f64 = 16.0;
/// The length of the scale, and the room for the figures after it.
const SCALE: f64 = 440.0;
const FIGURES: f64 = 290.0;
const ROW: f64 = 22.0;
const TOP: f64 = 66.0;

pub(crate) fn chart(run: &Run) -> String {
    let left = MARGIN
        + CHARACTER * run.rows().map(|(_, one)| one.label().chars().count()).fold(8, usize::max) as f64;
    // The scale goes from one power of ten to another. The shortest bar must still show.
    let powers =
        || run.rows().filter_map(|(_, one)| one.time().ok()).flat_map(|it| it.range()).map(|it| -it.log10());
    let lowest = (powers().fold(9.0, f64::min) - 0.1).floor();
    let highest = powers().fold(lowest + 1.0, f64::max).ceil();
    let place = |seconds: f64| left + SCALE * (-seconds.log10() - lowest) / (highest - lowest);

    let mut svg = Svg::default();
    svg.text(MARGIN, 26.0, BOLD, "Puzzles a second, on a logarithmic scale (longer is better)");
    svg.text(MARGIN, 44.0, SMALL, &run.machine());
    let legend = format!("{}; whiskers show the spread, or a sample's 95% interval", run.work());
    svg.text(MARGIN, 58.0, SMALL, &legend);
    let mut y = TOP;
    for group in &run.groups {
        y += ROW + 4.0;
        svg.text(MARGIN, y, BOLD, &group.input);
        let height = ROW * group.rows.len() as f64 + 4.0;
        for tick in (lowest as i32..=highest as i32).map(|power| 10f64.powi(power)) {
            svg.rectangle([place(1.0 / tick), y + 6.0], [1.0, height], FAINT);
            svg.text(place(1.0 / tick), y + height + 19.0, SMALL_CENTRED, &short(tick));
        }
        for one in &group.rows {
            y += ROW;
            svg.text(left - 8.0, y, RIGHT, &one.label());
            let time = match one.time() {
                Ok(time) => time,
                Err(trouble) => {
                    let cut = trouble.chars().nth(90).map(|_| '…');
                    svg.text(left + 6.0, y, "", &trouble.chars().take(90).chain(cut).collect::<String>());
                    continue;
                }
            };
            let [quick, slow] = time.range().map(place);
            let colour = if one.is_peer { GREY } else { BLUE };
            svg.rectangle([left, y - 13.0], [place(time.mean) - left, 16.0], colour);
            svg.rectangle([slow, y - 5.5], [quick - slow, 1.0], INK);
            svg.rectangle([slow, y - 9.0], [1.0, 8.0], INK);
            svg.rectangle([quick, y - 9.0], [1.0, 8.0], INK);
            let mark = if one.unproven { ", unproven" } else { "" };
            let figures =
                format!("{}/s, {} each, {}{mark}", rate(time.mean), duration(time.mean), one.setting());
            svg.text(left + SCALE + 14.0, y, SMALL, &figures);
        }
        y += ROW;
    }
    svg.finish(left + SCALE + FIGURES, y + MARGIN)
}

//! A corpus's histograms as a picture: a panel for each, two side by side.

use super::report::{Report, cells, titled};
use crate::Stats;
use crate::cli::markup::{BLUE, BOLD, CHARACTER, FAINT, RIGHT, SMALL, SMALL_CENTRED, Svg};
use crate::cli::thousands;
use lanedoku_core::steps::Tenths;

const MARGIN: f64 = 20.0;
const PANEL: f64 = 420.0;
const ROW: f64 = 20.0;
/// The height of the highest column.
const HIGHEST: f64 = 120.0;

pub(super) fn svg(report: &Report<'_>) -> String {
    let mut svg = Svg::default();
    svg.text(MARGIN, 28.0, &format!(r#"{BOLD} font-size="16""#), &report.name);
    let mut top = 32.0;
    for fact in report.facts() {
        top += 16.0;
        svg.text(MARGIN, top, SMALL, &fact);
    }
    // Words go on the left as bars, and numbers on the right as columns.
    let mut bottoms = [top; 2];
    for (name, counts) in report.histograms() {
        let Stats { clues, ratings, .. } = report.stats;
        let numbers: Vec<(u32, u64)> = match name {
            "clues" => clues.iter().map(|(&clues, &count)| (clues as u32, count)).collect(),
            "ratings" => {
                ratings.iter().filter_map(|(&tenths, &count)| Some((tenths?.into(), count))).collect()
            }
            _ => Vec::new(),
        };
        let side = usize::from(!numbers.is_empty());
        let corner = [MARGIN + side as f64 * (PANEL + MARGIN), bottoms[side] + 32.0];
        svg.text(corner[0], corner[1], BOLD, &titled(name));
        bottoms[side] = match side {
            0 => bars(&mut svg, corner, &counts),
            _ => columns(&mut svg, corner, &numbers, name == "ratings"),
        };
    }
    svg.finish(2.0 * PANEL + 3.0 * MARGIN, bottoms[0].max(bottoms[1]) + MARGIN)
}

/// Returns where the panel ends.
fn bars(svg: &mut Svg, [x, mut y]: [f64; 2], counts: &[(String, u64)]) -> f64 {
    let most = counts.iter().map(|it| it.1).max().unwrap_or(1);
    let left = x + CHARACTER * counts.iter().map(|it| it.0.len()).fold(10, usize::max) as f64;
    for ((value, count), cells) in counts.iter().zip(cells(counts)) {
        let length = ((x + PANEL - 130.0 - left) * *count as f64 / most as f64).max(1.0);
        y += ROW;
        svg.text(left - 6.0, y, RIGHT, value);
        svg.rectangle([left, y - 12.0], [length, 15.0], BLUE);
        svg.text(left + length + 6.0, y, SMALL, &format!("{} ({})", cells[1], cells[2]));
    }
    y
}

/// Returns where the panel ends. The values rise, and there is at least one.
fn columns(svg: &mut Svg, [x, y]: [f64; 2], numbers: &[(u32, u64)], are_tenths: bool) -> f64 {
    let (first, last) = (numbers[0].0, numbers[numbers.len() - 1].0);
    let most = numbers.iter().map(|it| it.1).max().unwrap_or(1);
    let (left, base) = (x + 6.0 + 6.5 * thousands(most).len() as f64, y + 14.0 + HIGHEST);
    let width = ((x + PANEL - left) / f64::from(last - first + 1)).min(48.0);
    for (height, count) in [(0.0, 0), (HIGHEST, most)] {
        svg.rectangle([left, base - height], [x + PANEL - left, 1.0], FAINT);
        svg.text(left - 6.0, base - height + 4.0, &format!("{SMALL} {RIGHT}"), &thousands(count));
    }
    let place = |value: u32| left + width * f64::from(value - first);
    for &(value, count) in numbers {
        let height = (HIGHEST * count as f64 / most as f64).max(1.0);
        svg.rectangle([place(value) + 0.1 * width, base - height], [0.8 * width, height], BLUE);
    }
    let step = [1, 2, 5, 10, 20, 50].into_iter().find(|&step| width * f64::from(step) >= 28.0).unwrap_or(100);
    for value in (first..=last).filter(|value| value % step == 0) {
        let label = if are_tenths { Tenths(value as u8).to_string() } else { value.to_string() };
        svg.text(place(value) + width / 2.0, base + 14.0, SMALL_CENTRED, &label);
    }
    base + 14.0
}

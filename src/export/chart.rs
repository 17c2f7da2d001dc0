//! A line chart in SVG, with left and right together. The angle plot and the gait report are made of these.

use std::fmt::Write as _;
use std::ops::Range;

use maud::{Markup, html};

use crate::model::Side;
use crate::scene::round_above;

/// Pixels to the left, top, right and bottom of the curves, for the title and the labels.
const MARGINS: [f64; 4] = [42.0, 26.0, 18.0, 26.0];
/// A longer curve keeps only the extremes of this many runs of frames, so the picture stays small for any take.
const MAX_RUNS: usize = 1000;
const MAX_TICKS: f64 = 6.0;
pub const INK: &str = "#222";
const MUTED: &str = "#666";

pub struct Chart<'a> {
    pub title: &'a str,
    /// What a positive value means.
    pub positive: &'a str,
    /// Increasing.
    pub x: &'a [f64],
    /// What follows the numbers on each axis.
    pub units: [&'a str; 2],
    pub series: Vec<Series>,
    /// Upright lines, such as at each side's foot off.
    pub marks: Vec<(Side, f64)>,
}

pub struct Series {
    /// `None` for a reference, of which only the band is drawn.
    pub side: Option<Side>,
    /// One for each x, and NaN in a gap.
    pub values: Vec<f32>,
    /// How far a band reaches above and below each value. It may be empty.
    pub spread: Vec<f32>,
}

impl Chart<'_> {
    /// Fills a cell of this many pixels, whose corner is the origin.
    pub fn draw(&self, cell: [f64; 2]) -> Markup {
        let [width, height] = [0, 1].map(|axis| cell[axis] - MARGINS[axis] - MARGINS[axis + 2]);
        let values = self.series.iter().flat_map(|own| own.edge(-1.0).chain(own.edge(1.0)).chain(own.values.clone()));
        let [least, most] =
            values.map(f64::from).fold([0.0, 0.0], |[least, most], own| [own.min(least), own.max(most)]);
        // A scale narrower than 20 degrees would make the noise of a still joint look like movement.
        let margin = (20.0 - (most - least)).max(0.1 * (most - least)) / 2.0;
        let (first, last) = (self.x[0], self.x[self.x.len() - 1]);
        let (across, up) = (first..if last > first { last } else { first + 1.0 }, least - margin..most + margin);
        let x = |value: f64| round(width * (value - across.start) / (across.end - across.start));
        let y = |value: f64| round(height * (up.end - value) / (up.end - up.start));
        let band = |series: &Series| {
            let edge = |sign| self.x.iter().zip(series.edge(sign).collect::<Vec<_>>());
            let corners = edge(1.0).chain(edge(-1.0).rev()).filter(|(_, value)| value.is_finite());
            corners.map(|(at, value)| format!("{},{} ", x(*at), y(value.into()))).collect::<String>()
        };
        html! { g transform=(translate(MARGINS[0], MARGINS[1])) font-size="11" {
            text y="-8" font-size="12" font-weight="bold" fill=(INK) { (self.title) }
            text x=(width) y="-8" font-size="10" text-anchor="end" fill=(MUTED) { "↑ " (self.positive) }
            @for tick in ticks(&up) {
                path d=(format!("M0 {}h{width}", y(tick))) stroke=(if tick == 0.0 { "#999" } else { "#e6e6e6" }) {}
                text x="-5" y=(y(tick) + 4.0) text-anchor="end" fill=(MUTED) { (tick) (self.units[1]) }
            }
            @for tick in ticks(&across) {
                path d=(format!("M{} {height}v4", x(tick))) stroke="#999" {}
                text x=(x(tick)) y=(height + 16.0) text-anchor="middle" fill=(MUTED) { (tick) (self.units[0]) }
            }
            rect width=(width) height=(height) fill="none" stroke="#bbb" {}
            @for series in self.series.iter().filter(|series| !series.spread.is_empty()) {
                polygon points=(band(series)) fill=(series.side.map_or(MUTED, colour)) fill-opacity="0.2" {}
            }
            @for (side, at) in &self.marks {
                g opacity="0.45" { (line(*side, &format!("M{} 0v{height}", x(*at)))) }
            }
            @for (side, values) in self.series.iter().filter_map(|series| Some((series.side?, &series.values))) {
                (line(side, &outline(values, |index| [x(self.x[index]), y(values[index].into())])))
            }
        } }
    }
}

impl Series {
    fn edge(&self, sign: f32) -> impl Iterator<Item = f32> {
        self.values.iter().zip(&self.spread).map(move |(value, spread)| value + sign * spread)
    }
}

/// Which line is which side, in 160 by 16 pixels.
pub fn legend() -> Markup {
    html! {
        @for (side, x) in [(Side::Left, 0), (Side::Right, 80)] {
            (line(side, &format!("M{x} 8h30")))
            text x=(x + 36) y="12" font-size="13" fill=(INK) { (side.name()) }
        }
    }
}

fn colour(side: Side) -> &'static str {
    match side {
        Side::Left => "#0072b2",
        Side::Right => "#d55e00",
        Side::Centre => "#00835f",
    }
}

/// The sides differ in their dashes too, for print and for colour-blind readers.
fn line(side: Side, outline: &str) -> Markup {
    let dashes = (side == Side::Right).then_some("5 3");
    html! { path d=(outline) fill="none" stroke=(colour(side)) stroke-width="1.5" stroke-linejoin="round" stroke-dasharray=[dashes] {} }
}

/// The data of an SVG path, which breaks where the value is missing.
fn outline(values: &[f32], place: impl Fn(usize) -> [f64; 2]) -> String {
    let run = values.len().div_ceil(MAX_RUNS);
    let (mut outline, mut command) = (String::new(), 'M');
    for start in (0..values.len()).step_by(run) {
        let known = (start..values.len().min(start + run)).filter(|&frame| values[frame].is_finite());
        let by_value = |a: &usize, b: &usize| values[*a].total_cmp(&values[*b]);
        let Some((lowest, highest)) = known.clone().min_by(by_value).zip(known.max_by(by_value)) else {
            command = 'M';
            continue;
        };
        for frame in [lowest.min(highest), lowest.max(highest)].into_iter().take(run) {
            let [x, y] = place(frame);
            _ = write!(outline, "{command}{x} {y}");
            command = 'L';
        }
    }
    outline
}

/// Round values in a range: multiples of 1, 2 or 5 times a power of ten.
fn ticks(range: &Range<f64>) -> impl Iterator<Item = f64> {
    let step = round_above((range.end - range.start) / MAX_TICKS);
    let counts = (range.start / step).ceil() as i64..=(range.end / step).floor() as i64;
    counts.map(move |count| (count as f64 * step * 1e6).round() / 1e6)
}

pub fn translate(x: f64, y: f64) -> String {
    format!("translate({x} {y})")
}

fn round(pixels: f64) -> f64 {
    (pixels * 10.0).round() / 10.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_breaks_at_a_gap() {
        assert_eq!(outline(&[1.0, 2.0, f32::NAN, 3.0, 4.0], |frame| [frame as f64, 0.0]), "M0 0L1 0M3 0L4 0");
    }

    #[test]
    fn a_long_curve_is_thinned_and_keeps_its_peak() {
        let mut values = vec![0.0; 100_000];
        values[54_321] = 90.0;
        let outline = outline(&values, |frame| [frame as f64, f64::from(values[frame])]);
        assert!(outline.contains("L54321 90") && outline.matches('L').count() < 2 * MAX_RUNS);
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(ticks(&(-12.0..95.0)).collect::<Vec<_>>(), [0.0, 20.0, 40.0, 60.0, 80.0]);
        assert_eq!(ticks(&(0.0..0.35)).collect::<Vec<_>>(), [0.0, 0.1, 0.2, 0.3]);
    }
}

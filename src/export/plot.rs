//! Joint angles over time as an SVG picture: one chart for each movement, with left and right together.

use std::fmt::Write as _;
use std::io::Write;
use std::ops::Range;

use maud::{Markup, html};

use crate::analysis::angles::{BodyAngles, Curve};
use crate::error::Result;
use crate::model::{Recording, Side};

/// Sizes are in pixels. A cell holds a chart with its title and labels.
const COLUMNS: usize = 3;
const CELL: [f64; 2] = [400.0, 230.0];
const CHART: [f64; 2] = [330.0, 150.0];
const CHART_CORNER: [f64; 2] = [54.0, 30.0];
const HEADING_HEIGHT: f64 = 48.0;
/// A longer curve keeps only the extremes of this many runs of frames, so the picture stays small for any take.
const MOST_RUNS: usize = 1000;
/// Degrees. A narrower scale would make the noise of a still joint look like movement.
const NARROWEST_SCALE: f64 = 20.0;
const MOST_TICKS: f64 = 6.0;
const LONGEST_TITLE: usize = 90;
const INK: &str = "#222";
const MUTED: &str = "#666";

pub fn write_angle_plot(take: &Recording, bodies: &[BodyAngles], out: &mut dyn Write) -> Result<()> {
    let width = CELL[0] * COLUMNS as f64;
    let mut height = 0.0;
    let mut sections = Vec::new();
    for body in bodies {
        let title = if bodies.len() > 1 { format!("{}, body {}", take.name, body.name) } else { take.name.clone() };
        sections.push(html! {
            g transform=(translate(0.0, height)) {
                (heading(&title, width))
                @for (index, curves) in body.by_movement().enumerate() {
                    @let (column, row) = ((index % COLUMNS) as f64, (index / COLUMNS) as f64);
                    g transform=(translate(column * CELL[0] + CHART_CORNER[0], HEADING_HEIGHT + row * CELL[1] + CHART_CORNER[1])) {
                        (chart(take.elapsed(), curves))
                    }
                }
            }
        });
        height += HEADING_HEIGHT + CELL[1] * body.by_movement().count().div_ceil(COLUMNS) as f64;
    }
    let picture = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) viewBox=(format!("0 0 {width} {height}"))
            font-family="DejaVu Sans, Arial, sans-serif" font-size="11" {
            rect width=(width) height=(height) fill="white" {}
            @for section in sections { (section) }
        }
    };
    Ok(writeln!(out, "{}", picture.into_string())?)
}

fn heading(title: &str, width: f64) -> Markup {
    // XML has no way to hold control characters. The end of a long path says the most.
    let letters: Vec<char> = title.chars().filter(|letter| !letter.is_control()).collect();
    let cut = letters.len().saturating_sub(LONGEST_TITLE);
    let title: String = (cut > 0).then_some(&'…').into_iter().chain(&letters[cut..]).collect();
    html! {
        text x="16" y="30" font-size="16" fill=(INK) { (title) }
        @for (side, name, x) in [(Side::Left, "left", width - 180.0), (Side::Right, "right", width - 90.0)] {
            (line(side, &format!("M{x} 26h32")))
            text x=(x + 38.0) y="30" font-size="13" fill=(INK) { (name) }
        }
    }
}

fn chart(times: &[f64], curves: &[Curve]) -> Markup {
    let [least, most] = curves
        .iter()
        .map(Curve::extremes)
        .fold([0.0, 0.0], |[least, most], [low, high]| [f64::from(low).min(least), f64::from(high).max(most)]);
    let margin = (NARROWEST_SCALE - (most - least)).max(0.1 * (most - least)) / 2.0;
    let degrees = least - margin..most + margin;
    let seconds = times[0]..if times.len() > 1 { times[times.len() - 1] } else { times[0] + 1.0 };
    let x = |time: f64| round(CHART[0] * (time - seconds.start) / (seconds.end - seconds.start));
    let y = |angle: f64| round(CHART[1] * (degrees.end - angle) / (degrees.end - degrees.start));
    let movement = curves[0].angle.movement;
    html! {
        text y="-10" font-size="13" font-weight="bold" fill=(INK) { (movement.name()) }
        text x=(CHART[0]) y="-10" text-anchor="end" fill=(MUTED) { "positive: " (movement.positive()) }
        @for tick in ticks(&degrees) {
            path d=(format!("M0 {}h{}", y(tick), CHART[0])) stroke=(if tick == 0.0 { "#999" } else { "#e6e6e6" }) {}
            text x="-6" y=(y(tick) + 4.0) text-anchor="end" fill=(MUTED) { (tick) "°" }
        }
        @for tick in ticks(&seconds) {
            path d=(format!("M{} {}v4", x(tick), CHART[1])) stroke="#999" {}
            text x=(x(tick)) y=(CHART[1] + 17.0) text-anchor="middle" fill=(MUTED) { (tick) " s" }
        }
        rect width=(CHART[0]) height=(CHART[1]) fill="none" stroke="#bbb" {}
        @for curve in curves {
            (line(curve.angle.side, &outline(&curve.degrees, |frame| [x(times[frame]), y(f64::from(curve.degrees[frame]))])))
        }
    }
}

/// The sides differ in their dashes too, for print and for colour-blind readers.
fn line(side: Side, outline: &str) -> Markup {
    let (colour, dashes) = match side {
        Side::Left => ("#0072b2", None),
        Side::Right => ("#d55e00", Some("5 3")),
        Side::Centre => ("#00835f", None),
    };
    html! { path d=(outline) fill="none" stroke=(colour) stroke-width="1.5" stroke-linejoin="round" stroke-dasharray=[dashes] {} }
}

/// The data of an SVG path, which breaks where the angle is missing.
fn outline(degrees: &[f32], place: impl Fn(usize) -> [f64; 2]) -> String {
    let run = degrees.len().div_ceil(MOST_RUNS);
    let (mut outline, mut command) = (String::new(), 'M');
    for start in (0..degrees.len()).step_by(run) {
        let known = (start..degrees.len().min(start + run)).filter(|&frame| degrees[frame].is_finite());
        let by_angle = |a: &usize, b: &usize| degrees[*a].total_cmp(&degrees[*b]);
        let Some((lowest, highest)) = known.clone().min_by(by_angle).zip(known.max_by(by_angle)) else {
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
    let finest = (range.end - range.start) / MOST_TICKS;
    let power = 10_f64.powf(finest.log10().floor());
    let step =
        [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter().find(|&step| step >= finest).unwrap_or(10.0 * power);
    let counts = (range.start / step).ceil() as i64..=(range.end / step).floor() as i64;
    counts.map(move |count| (count as f64 * step * 1e6).round() / 1e6)
}

fn translate(x: f64, y: f64) -> String {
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
        let mut degrees = vec![0.0; 100_000];
        degrees[54_321] = 90.0;
        let outline = outline(&degrees, |frame| [frame as f64, f64::from(degrees[frame])]);
        assert!(outline.contains("L54321 90") && outline.matches('L').count() < 2 * MOST_RUNS);
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(ticks(&(-12.0..95.0)).collect::<Vec<_>>(), [0.0, 20.0, 40.0, 60.0, 80.0]);
        assert_eq!(ticks(&(0.0..0.35)).collect::<Vec<_>>(), [0.0, 0.1, 0.2, 0.3]);
    }
}

//! Joint angles over time as an SVG picture, with one chart for each movement.

use std::io::Write;

use maud::{Markup, html};

use super::chart::{Chart, INK, Series, legend, translate};
use crate::analysis::angles::{BodyAngles, Curve, Model};
use crate::error::Result;
use crate::model::Recording;

const COLUMNS: usize = 3;
/// Pixels. The first row has the heading above it.
const CELL: [f64; 2] = [400.0, 220.0];
const HEADING_HEIGHT: f64 = 48.0;
const MAX_TITLE_LETTERS: usize = 80;

pub fn write_angle_plot(take: &Recording, bodies: &[BodyAngles], model: Model, out: &mut dyn Write) -> Result<()> {
    let width = CELL[0] * COLUMNS as f64;
    let times: Vec<f64> = take.elapsed().iter().map(|elapsed| take.clock_start() + elapsed).collect();
    let mut height = 0.0;
    let mut sections = Vec::new();
    for body in bodies {
        let who = if bodies.len() > 1 { format!(", body {}", body.name) } else { String::new() };
        sections.push(html! {
            g transform=(translate(0.0, height)) {
                (heading(&format!("{}{who}", take.name), model))
                g transform=(translate(width - 170.0, 18.0)) { (legend()) }
                @for (index, curves) in body.by_movement().enumerate() {
                    @let (column, row) = ((index % COLUMNS) as f64, (index / COLUMNS) as f64);
                    g transform=(translate(column * CELL[0], HEADING_HEIGHT + row * CELL[1])) { (chart(&times, curves)) }
                }
            }
        });
        height += HEADING_HEIGHT + CELL[1] * body.by_movement().count().div_ceil(COLUMNS) as f64;
    }
    let picture = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) viewBox=(format!("0 0 {width} {height}"))
            font-family="DejaVu Sans, Arial, sans-serif" {
            rect width=(width) height=(height) fill="white" {}
            @for section in sections { (section) }
        }
    };
    Ok(writeln!(out, "{}", picture.into_string())?)
}

fn heading(title: &str, model: Model) -> Markup {
    // XML has no way to hold control characters. The end of a long path says the most.
    let letters: Vec<char> = title.chars().filter(|letter| !letter.is_control()).collect();
    let cut = letters.len().saturating_sub(MAX_TITLE_LETTERS);
    let title: String = (cut > 0).then_some(&'…').into_iter().chain(&letters[cut..]).collect();
    html! { text x="16" y="30" font-size="16" fill=(INK) { (title) tspan dx="14" font-size="13" { (model.title()) } } }
}

fn chart(times: &[f64], curves: &[Curve]) -> Markup {
    let movement = curves[0].angle.movement;
    let series =
        |curve: &Curve| Series { side: Some(curve.angle.side), values: curve.degrees.clone(), spread: Vec::new() };
    let (title, positive, series) = (movement.name(), movement.positive(), curves.iter().map(series).collect());
    Chart { title, positive, x: times, units: [" s", "°"], series, marks: Vec::new() }.draw(CELL)
}

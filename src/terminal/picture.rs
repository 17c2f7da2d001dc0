//! A draw list in characters: lines and discs as Braille dots, surfaces as the cells' backgrounds, text as text.

use glam::{Vec2, vec2};

use super::cells::{Cell, Rgb, Row, rgb};
use crate::export::Raster;
use crate::scene::{Colour, DrawList, Mesh, Shape};

/// The scene's pixels in a cell. Its usual text then takes about a cell for each character.
pub const CELL_PIXELS: Vec2 = vec2(8.0, 16.0);
const DOT_PIXELS: f32 = 4.0;
/// The column and row of each bit of a Braille pattern.
const DOTS: [[usize; 2]; 8] = [[0, 0], [0, 1], [0, 2], [1, 0], [1, 1], [1, 2], [0, 3], [1, 3]];
const NO_DOTS: u32 = 0x2800;
/// A dot that differs less from what is behind it, out of 255, is left out.
const FAINTEST: u8 = 12;
/// A surface differs no more than this from the background, or it would drown the dots on it.
const BOLDEST_SURFACE: u8 = 48;

pub fn rows(list: &DrawList) -> Vec<Row> {
    let all = paint(list, |_| true);
    let surfaces =
        paint(list, |shape| matches!(shape, Shape::Polygon { .. } | Shape::Mesh(Mesh { flat: Some(_), .. })));
    let cells = (list.size / CELL_PIXELS).as_uvec2();
    let row = |y| Row((0..cells.x as usize).map(|x| cell(dots(&all, x, y), dots(&surfaces, x, y))).collect());
    let mut rows: Vec<Row> = (0..cells.y as usize).map(row).collect();
    for shape in &list.shapes {
        if let Shape::Text { origin, size, colour, text } = shape {
            let middle = (*origin + vec2(CELL_PIXELS.x / 2.0, -size / 3.0)) / CELL_PIXELS;
            if let Some(row) = rows.get_mut(middle.y as usize) {
                row.write(middle.x as usize, text, *colour);
            }
        }
    }
    rows
}

/// Paints some of the shapes with a pixel for each dot.
fn paint(list: &DrawList, is_wanted: fn(&Shape) -> bool) -> Raster {
    let wanted = list.shapes.iter().filter(|shape| is_wanted(shape));
    let shapes = wanted.filter_map(|shape| in_dots(shape, list.background)).collect();
    Raster::of(&DrawList { size: list.size / DOT_PIXELS, background: list.background, shapes, backdrop: 0 })
}

fn in_dots(shape: &Shape, background: Colour) -> Option<Shape> {
    let place = |point: Vec2| point / DOT_PIXELS;
    // A line thinner than a dot would only be a fainter one.
    let width = |pixels: f32| pixels.max(DOT_PIXELS) / DOT_PIXELS;
    Some(match *shape {
        Shape::Line { ends, widths, colour } => {
            Shape::Line { ends: ends.map(place), widths: widths.map(width), colour }
        }
        Shape::Disc { centre, radius, colour } => {
            Shape::Disc { centre: place(centre), radius: radius / DOT_PIXELS, colour }
        }
        Shape::Polygon { ref corners, colour } => Shape::Polygon {
            corners: corners.iter().copied().map(place).collect(),
            colour: subdued(colour, background),
        },
        Shape::Mesh(ref mesh) => {
            let flat = mesh.flat.map(|colour| subdued(colour, background));
            Shape::Mesh(Mesh { flat, ..mesh.clone().scaled(DOT_PIXELS.recip()) })
        }
        Shape::Image { .. } | Shape::Text { .. } => return None,
    })
}

fn subdued(surface: Colour, background: Colour) -> Colour {
    let kept = (f32::from(BOLDEST_SURFACE) / f32::from(contrast(rgb(surface), rgb(background)))).min(1.0);
    let Colour([red, green, blue, _]) = background.mix(surface, kept);
    Colour([red, green, blue, surface.0[3]])
}

fn contrast(a: Rgb, b: Rgb) -> u8 {
    a.into_iter().zip(b).map(|(a, b)| a.abs_diff(b)).max().unwrap_or(0)
}

fn dots(raster: &Raster, column: usize, row: usize) -> [Rgb; 8] {
    let pixels = raster.rgba().as_chunks().0;
    DOTS.map(|[x, y]| rgb(Colour(pixels[(4 * row + y) * raster.width() as usize + 2 * column + x])))
}

/// A cell has one colour for its dots: that of the dot which stands out most. Much fainter ones are left out.
fn cell(all: [Rgb; 8], surfaces: [Rgb; 8]) -> Cell {
    let paper = [0, 1, 2].map(|part| (surfaces.iter().map(|dot| u32::from(dot[part])).sum::<u32>() / 8) as u8);
    let boldness = |dot: usize| contrast(all[dot], surfaces[dot]);
    let boldest = (0..8).max_by_key(|&dot| boldness(dot)).unwrap_or(0);
    let least = FAINTEST.max(boldness(boldest) / 2);
    match (0..8).filter(|&dot| boldness(dot) >= least).map(|dot| 1 << dot).sum() {
        0 => Cell::blank(paper),
        bits => Cell { character: char::from_u32(NO_DOTS + bits).unwrap_or(' '), ink: all[boldest], paper },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RED: Colour = Colour([255, 0, 0, 255]);

    fn first_row(shape: Shape) -> Vec<Cell> {
        let list =
            DrawList { size: vec2(24.0, 16.0), background: Colour([0, 0, 0, 255]), shapes: vec![shape], backdrop: 0 };
        rows(&list).remove(0).0
    }

    fn characters(shape: Shape) -> String {
        first_row(shape).iter().map(|cell| cell.character).collect()
    }

    #[test]
    fn a_hairline_is_one_dot_thick() {
        let line = |from, to| Shape::Line { ends: [from, to], widths: [0.5; 2], colour: RED };
        assert_eq!(characters(line(vec2(0.0, 14.0), vec2(16.0, 14.0))), "⣀⣀ ");
        assert_eq!(characters(line(vec2(10.0, 0.0), vec2(10.0, 16.0))), " ⡇ ");
    }

    #[test]
    fn a_surface_only_tints_the_background() {
        let corners = vec![vec2(0.0, 0.0), vec2(8.0, 0.0), vec2(8.0, 16.0), vec2(0.0, 16.0)];
        let row = first_row(Shape::Polygon { corners, colour: RED });
        assert_eq!((row[0].character, row[0].paper, row[1].paper), (' ', [BOLDEST_SURFACE, 0, 0], [0, 0, 0]));
    }

    #[test]
    fn text_stays_text() {
        assert_eq!(
            characters(Shape::Text { origin: vec2(8.0, 12.0), size: 13.0, colour: RED, text: "Head".into() }),
            " He"
        );
    }
}

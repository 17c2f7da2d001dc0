//! Fills convex shapes with smooth edges. A scene is hundreds of thin strokes, for which a general path filler spends
//! most of its time in setting up.

use std::ops::Range;

use glam::{Vec2, Vec4, vec4};

use crate::scene::Colour;
use crate::viewer::sides;

/// How far down a row of pixels a shape's width is measured.
const LEVELS: Vec4 = vec4(0.125, 0.375, 0.625, 0.875);

/// Rows of opaque pixels.
pub struct Pixels<'a> {
    pub pixels: &'a mut [[u8; 4]],
    pub width: usize,
}

impl Pixels<'_> {
    pub fn polygon(&mut self, corners: &[Vec2], colour: Colour) {
        let heights = corners.iter().map(|corner| corner.y);
        let heights = heights.clone().fold(f32::MAX, f32::min)..heights.fold(f32::MIN, f32::max);
        let edges: Vec<_> = sides(corners).map(|[from, to]| (from, to.y, (to.x - from.x) / (to.y - from.y))).collect();
        self.fill(heights, colour, |y| {
            edges.iter().fold([Vec4::MAX, Vec4::MIN], |[left, right], &(from, to_y, slope)| {
                let is_crossed = y.cmplt(Vec4::splat(from.y)) ^ y.cmplt(Vec4::splat(to_y));
                let x = (y - from.y) * slope + from.x;
                [Vec4::select(is_crossed, left.min(x), left), Vec4::select(is_crossed, right.max(x), right)]
            })
        });
    }

    pub fn disc(&mut self, centre: Vec2, radius: f32, colour: Colour) {
        self.fill(centre.y - radius..centre.y + radius, colour, |y| {
            let squares = (radius * radius - (y - centre.y) * (y - centre.y)).max(Vec4::ZERO);
            let reach = Vec4::from(squares.to_array().map(f32::sqrt));
            [centre.x - reach, centre.x + reach]
        });
    }

    /// `span` gives the shape's left and right ends at four heights.
    fn fill(&mut self, heights: Range<f32>, colour: Colour, span: impl Fn(Vec4) -> [Vec4; 2]) {
        let width = self.width;
        let rows = self.pixels.chunks_exact_mut(width).enumerate().take((heights.end + 1.0) as usize);
        for (y, row) in rows.skip(heights.start as usize) {
            let [left, right] = span(LEVELS + y as f32);
            let column = |x: f32| (x as usize).min(width);
            let touched = column(left.min_element())..column(right.max_element() + 1.0);
            let inside = column(left.max_element() + 1.0)..column(right.min_element());
            let inside = if inside.is_empty() { touched.end..touched.end } else { inside };
            for x in (touched.start..inside.start).chain(inside.end..touched.end) {
                let pixel = Vec4::splat(x as f32);
                let covered = (right.min(pixel + 1.0) - left.max(pixel)).max(Vec4::ZERO).element_sum() / 4.0;
                blend(&mut row[x], colour, (255.0 * covered + 0.5) as u8);
            }
            match colour.0 {
                opaque @ [.., u8::MAX] => row[inside].fill(opaque),
                _ => row[inside].iter_mut().for_each(|pixel| blend(pixel, colour, u8::MAX)),
            }
        }
    }
}

/// Lays a colour over an opaque pixel, of which it covers `covered` 255ths.
pub fn blend(pixel: &mut [u8; 4], Colour([red, green, blue, alpha]): Colour, covered: u8) {
    let share = u32::from(covered) * u32::from(alpha) / 255;
    for (under, over) in pixel.iter_mut().zip([red, green, blue]) {
        *under = ((u32::from(*under) * (255 - share) + u32::from(over) * share + 127) / 255) as u8;
    }
}

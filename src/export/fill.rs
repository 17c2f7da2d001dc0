//! Paints shapes with smooth edges. A scene is hundreds of thin strokes, for which a general path filler spends most
//! of its time in setting up.

use std::collections::HashMap;
use std::ops::Range;

use glam::{IVec2, UVec2, Vec2};
use tiny_skia::{BlendMode, FilterQuality, Paint, Pattern, PixmapMut, PixmapRef, SpreadMode, Transform};
use wide::f32x4;

use super::sprite::{SAMPLE_Y, Sprite};
use crate::scene::{Colour, Shape};
use crate::text::{self, Bitmap, GlyphKey};
use crate::video::Picture;
use crate::viewer::sides;

/// By glyph and the bits of its size.
pub type Glyphs = HashMap<(GlyphKey, u32), Bitmap>;

/// Some rows of an opaque picture.
pub struct Rows<'a> {
    pub pixels: &'a mut [[u8; 4]],
    pub width: usize,
    /// The number of the first row in the picture.
    pub top: usize,
}

impl Rows<'_> {
    pub fn clear(&mut self, Colour([red, green, blue, _]): Colour) {
        self.pixels.fill([red, green, blue, u8::MAX]);
    }

    pub fn draw(&mut self, shapes: &[Shape], glyphs: &mut Glyphs) {
        for shape in shapes {
            match *shape {
                Shape::Line { ends: [from, to], widths, colour } => {
                    let across = (to - from).normalize_or_zero().perp() / 2.0;
                    let [start, end] = widths.map(|width| across * width);
                    self.polygon(&[from + start, to + end, to - end, from - start], colour);
                }
                Shape::Disc { centre, radius, colour } => {
                    self.fill(centre.y - radius..centre.y + radius, colour, |y| {
                        let reach = (radius * radius - (y - centre.y) * (y - centre.y)).max(f32x4::ZERO).sqrt();
                        [centre.x - reach, centre.x + reach]
                    })
                }
                Shape::Polygon { ref corners, colour } => self.polygon(corners, colour),
                Shape::Image { corners, ref picture } => _ = self.image(corners, picture),
                Shape::Mesh(ref mesh) => {
                    if let Some(Sprite { corner, picture }) = Sprite::of(mesh, self.end()) {
                        self.overlay(corner.as_ivec2(), picture.size[0] as usize, picture.rgba.as_chunks().0, Colour);
                    }
                }
                Shape::Text { origin, size, colour, ref text } => self.write(origin, size, colour, text, glyphs),
            }
        }
    }

    /// Lays a picture of this width over the rows, as far as it reaches them.
    pub fn overlay<T: Copy>(&mut self, corner: IVec2, width: usize, picture: &[T], colour_of: impl Fn(T) -> Colour) {
        let (left, top) = (corner.x.max(0) as usize, corner.y.saturating_sub(self.top as i32));
        let rows = self.pixels.chunks_mut(self.width).skip(top.max(0) as usize);
        for (row, part) in rows.zip(picture.chunks(width.max(1)).skip(top.min(0).unsigned_abs() as usize)) {
            let shown = part.iter().skip(corner.x.min(0).unsigned_abs() as usize).map(|&over| colour_of(over));
            let covered = row.iter_mut().skip(left).zip(shown).filter(|(_, over)| over.is_visible());
            covered.for_each(|(under, over)| blend(under, over));
        }
    }

    /// The column and the row after the last.
    fn end(&self) -> UVec2 {
        UVec2::new(self.width as u32, (self.top + self.pixels.len() / self.width) as u32)
    }

    fn polygon(&mut self, corners: &[Vec2], colour: Colour) {
        let heights = corners.iter().map(|corner| corner.y);
        self.fill(heights.clone().fold(f32::MAX, f32::min)..heights.fold(f32::MIN, f32::max), colour, |y| {
            sides(corners).fold([f32::MAX, f32::MIN].map(f32x4::splat), |[left, right], [from, to]| {
                let is_crossed = y.simd_lt(from.y) ^ y.simd_lt(to.y);
                let x = (y - from.y) * ((to.x - from.x) / (to.y - from.y)) + from.x;
                [is_crossed.select(left.fast_min(x), left), is_crossed.select(right.fast_max(x), right)]
            })
        });
    }

    /// Fills a convex shape. `span` gives its left and right ends at four heights in a row.
    fn fill(&mut self, heights: Range<f32>, colour: Colour, span: impl Fn(f32x4) -> [f32x4; 2]) {
        let (width, end) = (self.width, self.end().y as usize);
        for y in self.top.max(heights.start as usize)..end.min((heights.end + 1.0) as usize) {
            let (row, [left, right]) = (&mut self.pixels[(y - self.top) * width..][..width], span(SAMPLE_Y + y as f32));
            let column = |x: f32| (x as usize).min(width);
            let touched = column(left.fast_reduce_min())..column(right.fast_reduce_max() + 1.0);
            let inside = column(left.fast_reduce_max() + 1.0)..column(right.fast_reduce_min());
            let inside = if inside.is_empty() { touched.end..touched.end } else { inside };
            for x in (touched.start..inside.start).chain(inside.end..touched.end) {
                let pixel = f32x4::splat(x as f32);
                let covered = (right.fast_min(pixel + 1.0) - left.fast_max(pixel)).fast_max(f32x4::ZERO).reduce_add();
                blend(&mut row[x], partly(colour, (255.0 * covered / 4.0 + 0.5) as u8));
            }
            match colour.0 {
                opaque @ [.., u8::MAX] => row[inside].fill(opaque),
                _ => row[inside].iter_mut().for_each(|pixel| blend(pixel, colour)),
            }
        }
    }

    fn image(&mut self, corners: [Vec2; 2], Picture { size, rgba }: &Picture) -> Option<()> {
        let (start, end) = (UVec2::Y * self.top as u32, self.end());
        let [from, to] = corners.map(|corner| corner - start.as_vec2());
        let scale = (to - from) / UVec2::from(*size).as_vec2();
        let placed = Transform::from_row(scale.x, 0.0, 0.0, scale.y, from.x, from.y);
        let pixels = PixmapRef::from_bytes(rgba, size[0], size[1])?;
        let shader = Pattern::new(pixels, SpreadMode::Pad, FilterQuality::Bilinear, 1.0, placed);
        let paint = Paint { shader, blend_mode: BlendMode::Source, anti_alias: false, ..Paint::default() };
        let [min, max] = [from.min(to), from.max(to)].map(|corner| corner.round().max(Vec2::ZERO).min(end.as_vec2()));
        // The library would paint a row or a column of an empty area.
        let area = tiny_skia::Rect::from_ltrb(min.x, min.y, max.x, max.y).filter(|_| min.cmplt(max).all())?;
        let mut rows = PixmapMut::from_bytes(self.pixels.as_flattened_mut(), end.x, end.y - start.y)?;
        rows.fill_rect(area, &paint, Transform::identity(), None);
        Some(())
    }

    fn write(&mut self, origin: Vec2, size: f32, colour: Colour, text: &str, glyphs: &mut Glyphs) {
        // No glyph reaches as far as two ems from its place on the baseline.
        let (origin, reach) = (origin.round(), self.end().as_vec2() + 2.0 * size);
        if !(self.top as f32 - 2.0 * size..reach.y).contains(&origin.y) {
            return;
        }
        for (key, offset) in text::layout(text, size).take_while(|(_, offset)| origin.x + offset < reach.x) {
            let bitmap = glyphs.entry((key, size.to_bits())).or_insert_with(|| text::rasterize(key, size));
            let corner = (origin + Vec2::new(offset + bitmap.left as f32, bitmap.top as f32)).as_ivec2();
            self.overlay(corner, bitmap.width, &bitmap.coverage, |covered| partly(colour, covered));
        }
    }
}

/// A colour that covers so many 255ths of a pixel.
fn partly(Colour([red, green, blue, alpha]): Colour, covered: u8) -> Colour {
    Colour([red, green, blue, (u32::from(covered) * u32::from(alpha) / 255) as u8])
}

fn blend(pixel: &mut [u8; 4], Colour([red, green, blue, alpha]): Colour) {
    let share = u16::from(alpha);
    for (under, over) in pixel.iter_mut().zip([red, green, blue]) {
        *under = ((u16::from(*under) * (255 - share) + u16::from(over) * share + 127) / 255) as u8;
    }
}

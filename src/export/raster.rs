//! Paints draw lists into memory.

use std::collections::HashMap;
use std::io::Write;

use glam::{Vec2, uvec2};
use rayon::prelude::*;
use tiny_skia::{BlendMode, FilterQuality, Paint, Pattern, Pixmap, PixmapRef, SpreadMode, Transform};

use super::fill::{Pixels, blend};
use super::{Sprite, write_png};
use crate::error::Result;
use crate::limits::MAX_PICTURE_SIDE;
use crate::scene::{Colour, DrawList, Mesh, Shape};
use crate::text::{self, Bitmap, GlyphKey};
use crate::video::Picture;

/// What one thread clears at a time.
const BAND_PIXELS: usize = 1 << 17;

/// An opaque picture that is painted again and again.
pub struct Raster {
    surface: Surface,
    backdrop: Backdrop,
}

impl Raster {
    /// A side of 0 counts as 1.
    pub fn new(width: u32, height: u32) -> Self {
        let pixmap = Pixmap::new(width.max(1), height.max(1)).expect("picture sizes are limited on the command line");
        Self { surface: Surface { pixmap, glyphs: HashMap::new() }, backdrop: Backdrop::default() }
    }

    /// A picture of one list, at its own size.
    pub fn of(list: &DrawList) -> Self {
        let mut raster = Self::new(list.size.x as u32, list.size.y as u32);
        raster.paint(list);
        raster
    }

    pub fn width(&self) -> u32 {
        self.surface.pixmap.width()
    }

    pub fn height(&self) -> u32 {
        self.surface.pixmap.height()
    }

    /// Rows of RGBA pixels, top row first.
    pub fn rgba(&self) -> &[u8] {
        self.surface.pixmap.data()
    }

    /// Replaces the picture.
    pub fn paint(&mut self, list: &DrawList) {
        let (back, front) = list.shapes.split_at(list.backdrop.min(list.shapes.len()));
        self.backdrop.paint(list.background, back, &mut self.surface);
        self.surface.draw_all(front);
    }

    pub fn write_png(&self, writer: impl Write) -> Result<()> {
        write_png(writer, self.width(), self.height(), self.rgba())
    }
}

/// The first shapes of the last list, and how they look once they have come twice.
#[derive(Default)]
struct Backdrop {
    background: Option<Colour>,
    shapes: Vec<Shape>,
    pixels: Option<Vec<u8>>,
}

impl Backdrop {
    fn paint(&mut self, background: Colour, shapes: &[Shape], surface: &mut Surface) {
        let has_come_before = self.background == Some(background) && self.shapes == shapes;
        if !has_come_before {
            *self = Self { background: Some(background), shapes: shapes.to_vec(), pixels: None };
        }
        if let Some(pixels) = &self.pixels {
            return surface.pixmap.data_mut().copy_from_slice(pixels);
        }
        surface.clear(background);
        surface.draw_all(shapes);
        // A still picture and a moving camera never use the copy, so they do not pay for it.
        self.pixels = has_come_before.then(|| surface.pixmap.data().to_vec());
    }
}

struct Surface {
    pixmap: Pixmap,
    /// By glyph and the bits of its size.
    glyphs: HashMap<(GlyphKey, u32), Bitmap>,
}

impl Surface {
    fn clear(&mut self, Colour([red, green, blue, _]): Colour) {
        // The first touch of a new picture's memory is slow, so the cores share it.
        let bands = self.pixels().pixels.par_chunks_mut(BAND_PIXELS);
        bands.for_each(|band| band.fill([red, green, blue, u8::MAX]));
    }

    fn draw_all(&mut self, shapes: &[Shape]) {
        shapes.iter().for_each(|shape| self.draw(shape));
    }

    fn draw(&mut self, shape: &Shape) {
        match shape {
            Shape::Line { ends: [from, to], widths, colour } => {
                let across = (*to - *from).normalize_or_zero().perp() / 2.0;
                let [start, end] = widths.map(|width| across * width);
                self.pixels().polygon(&[*from + start, *to + end, *to - end, *from - start], *colour);
            }
            Shape::Disc { centre, radius, colour } => self.pixels().disc(*centre, *radius, *colour),
            Shape::Polygon { corners, colour } => self.pixels().polygon(corners, *colour),
            Shape::Image { corners, picture } => self.image(*corners, picture),
            Shape::Mesh(mesh) => self.mesh(mesh),
            Shape::Text { origin, size, colour, text } => self.write(*origin, *size, *colour, text),
        }
    }

    fn pixels(&mut self) -> Pixels<'_> {
        Pixels { width: self.pixmap.width() as usize, pixels: self.pixmap.data_mut().as_chunks_mut().0 }
    }

    fn image(&mut self, [from, to]: [Vec2; 2], Picture { size: [width, height], rgba }: &Picture) {
        let Some(pixels) = PixmapRef::from_bytes(rgba, *width, *height) else { return };
        let scale = (to - from) / Vec2::new(*width as f32, *height as f32);
        let placed = Transform::from_row(scale.x, 0.0, 0.0, scale.y, from.x, from.y);
        let shader = Pattern::new(pixels, SpreadMode::Pad, FilterQuality::Bilinear, 1.0, placed);
        let paint = Paint { shader, blend_mode: BlendMode::Source, anti_alias: false, ..Paint::default() };
        let whole = Vec2::new(self.pixmap.width() as f32, self.pixmap.height() as f32);
        let [min, max] = [from.min(to), from.max(to)].map(|corner| corner.round().max(Vec2::ZERO).min(whole));
        if let Some(area) = tiny_skia::Rect::from_ltrb(min.x, min.y, max.x, max.y) {
            self.pixmap.fill_rect(area, &paint, Transform::identity(), None);
        }
    }

    fn mesh(&mut self, mesh: &Mesh) {
        let size = uvec2(self.pixmap.width(), self.pixmap.height());
        let Some(Sprite { corner, picture }) = Sprite::of(mesh, size) else { return };
        let rows = self.pixels().pixels.chunks_mut(size.x as usize).skip(corner.y as usize);
        for (row, part) in rows.zip(picture.rgba.as_chunks::<4>().0.chunks(picture.size[0] as usize)) {
            let covered = row[corner.x as usize..].iter_mut().zip(part).filter(|(_, over)| over[3] > 0);
            covered.for_each(|(under, &over)| blend(under, Colour(over), u8::MAX));
        }
    }

    fn write(&mut self, origin: Vec2, size: f32, colour: Colour, text: &str) {
        if !origin.abs().cmplt(Vec2::splat(2.0 * MAX_PICTURE_SIDE as f32)).all() {
            return;
        }
        let origin = origin.round();
        let right = self.pixmap.width() as f32 + size;
        for (key, offset) in text::layout(text, size).take_while(|(_, offset)| origin.x + offset < right) {
            let bitmap = self.glyphs.entry((key, size.to_bits())).or_insert_with(|| text::rasterize(key, size));
            stamp(&mut self.pixmap, bitmap, [(origin.x + offset) as i32, origin.y as i32], colour);
        }
    }
}

fn stamp(pixmap: &mut Pixmap, bitmap: &Bitmap, [x, y]: [i32; 2], colour: Colour) {
    let (width, height) = (pixmap.width() as i32, pixmap.height() as i32);
    let pixels = pixmap.data_mut().as_chunks_mut::<4>().0;
    let rows = (y + bitmap.top..).zip(bitmap.coverage.chunks(bitmap.width.max(1)));
    for (y, row) in rows.filter(|(y, _)| (0..height).contains(y)) {
        for (x, &covered) in (x + bitmap.left..).zip(row).filter(|(x, _)| (0..width).contains(x)) {
            blend(&mut pixels[(y * width + x) as usize], colour, covered);
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use proptest::prelude::*;

    use super::*;

    const BLACK: Colour = Colour([0, 0, 0, 255]);
    const RED: Colour = Colour([255, 0, 0, 255]);

    fn list(shapes: Vec<Shape>, backdrop: usize) -> DrawList {
        DrawList { size: vec2(40.0, 40.0), background: BLACK, shapes, backdrop }
    }

    fn painted(list: &DrawList) -> Vec<u8> {
        let mut raster = Raster::new(40, 40);
        raster.paint(list);
        raster.rgba().to_vec()
    }

    /// In pixels.
    fn red_area(shape: Shape) -> f32 {
        painted(&list(vec![shape], 0)).iter().step_by(4).map(|&red| f32::from(red) / 255.0).sum()
    }

    fn disc(x: f32) -> Shape {
        Shape::Disc { centre: vec2(x, 20.0), radius: 10.0, colour: RED }
    }

    #[test]
    fn shapes_cover_their_area() {
        let tapering = Shape::Line { ends: [vec2(5.0, 20.0), vec2(35.0, 20.0)], widths: [2.0, 6.0], colour: RED };
        let corners = vec![vec2(0.0, 0.0), vec2(0.0, 20.0), vec2(20.0, 0.0)];
        let translucent = Shape::Polygon { corners, colour: Colour([255, 0, 0, 128]) };
        for (shape, area) in [(tapering, 120.0), (disc(20.0), 314.0), (translucent, 100.0)] {
            assert!((red_area(shape) / area - 1.0).abs() < 0.03, "{area}");
        }
    }

    #[test]
    fn text_stands_on_its_baseline() {
        let text = Shape::Text { origin: vec2(2.0, 30.0), size: 20.0, colour: RED, text: "HI".into() };
        let pixels = painted(&list(vec![text], 0));
        let inked = |row: &[u8]| row.iter().step_by(4).any(|&red| red > 0);
        assert_eq!([pixels.chunks(160).position(inked), pixels.chunks(160).rposition(inked)], [Some(15), Some(29)]);
    }

    #[test]
    fn a_kept_backdrop_looks_like_a_fresh_one() {
        let mut raster = Raster::new(40, 40);
        for (back, front) in [(5.0, 10.0), (5.0, 20.0), (5.0, 30.0), (15.0, 30.0), (15.0, 0.0), (15.0, 40.0)] {
            let list = list(vec![disc(back), disc(front)], 1);
            raster.paint(&list);
            assert!(raster.rgba() == painted(&list), "{back}, {front}");
        }
    }

    fn any_shape() -> impl Strategy<Value = Shape> {
        let number = || prop_oneof![-50.0..50.0_f32, -1e6..1e6_f32, Just(0.0), Just(f32::NAN), any::<f32>()];
        let point = move || (number(), number()).prop_map(Vec2::from);
        let colour = RED;
        prop_oneof![
            ([point(), point()], [number(), number()]).prop_map(move |(ends, widths)| Shape::Line {
                ends,
                widths,
                colour
            }),
            (point(), number()).prop_map(move |(centre, radius)| Shape::Disc { centre, radius, colour }),
            prop::collection::vec(point(), 0..6).prop_map(move |corners| Shape::Polygon { corners, colour }),
            (point(), number()).prop_map(move |(origin, size)| Shape::Text {
                origin,
                size,
                colour,
                text: "g\0É".into()
            }),
        ]
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn any_shape_leaves_an_opaque_picture_of_any_size(shape in any_shape(), side in 0..20_u32, backdrop in 0..3_usize) {
            let mut raster = Raster::new(side, side);
            raster.paint(&list(vec![shape], backdrop));
            prop_assert!(raster.rgba().chunks(4).all(|pixel| pixel[3] == u8::MAX));
        }
    }
}

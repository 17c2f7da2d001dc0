//! Paints draw lists into memory.

use glam::UVec2;

use super::fill::{Glyphs, Rows};
use crate::scene::{Colour, DrawList, Shape};

/// An opaque picture that is painted again and again.
#[derive(Clone, Default)]
pub struct Raster {
    size: UVec2,
    pixels: Vec<[u8; 4]>,
    glyphs: Glyphs,
    /// The background and the first shapes of the last list, and how they look once they have come twice.
    backdrop: Option<(Colour, Vec<Shape>)>,
    painted_backdrop: Option<Vec<[u8; 4]>>,
}

impl Raster {
    /// A side of 0 counts as 1.
    pub fn new(width: u32, height: u32) -> Self {
        let size = UVec2::new(width, height).max(UVec2::ONE);
        Self { size, pixels: vec![[0; 4]; size.element_product() as usize], ..Self::default() }
    }

    /// A picture of one list, at its own size.
    pub fn of(list: &DrawList) -> Self {
        let mut raster = Self::new(list.size.x as u32, list.size.y as u32);
        raster.paint(list);
        raster
    }

    pub fn width(&self) -> u32 {
        self.size.x
    }

    /// Rows of RGBA pixels, top row first.
    pub fn rgba(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// Replaces the picture.
    pub fn paint(&mut self, list: &DrawList) {
        let (back, front) = list.shapes.split_at(list.backdrop.min(list.shapes.len()));
        let backdrop = Some((list.background, back.to_vec()));
        let has_come_before = std::mem::replace(&mut self.backdrop, backdrop) == self.backdrop;
        let mut rows = Rows { pixels: &mut self.pixels, width: self.size.x as usize, top: 0 };
        if has_come_before && let Some(painted) = &self.painted_backdrop {
            rows.pixels.copy_from_slice(painted);
        } else {
            rows.clear(list.background);
            rows.draw(back, &mut self.glyphs);
            // A still picture and a moving camera never use the copy, so they do not pay for it.
            self.painted_backdrop = has_come_before.then(|| rows.pixels.to_vec());
        }
        rows.draw(front, &mut self.glyphs);
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, vec2};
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
    fn a_picture_that_is_written_in_bands_looks_like_one_that_is_painted_whole() {
        let mut list = crate::scene::draw(&crate::viewer::testing::demo_viewer());
        let picture = crate::video::Picture { size: [2, 1], rgba: [RED.0, BLACK.0].concat() }.into();
        list.shapes.push(Shape::Image { corners: [vec2(200.0, 20.0), vec2(72.0, 150.0)], picture });
        let (mut whole, mut in_bands) = (Vec::new(), Vec::new());
        crate::export::write_png(&mut whole, 1080, 720, Raster::of(&list).rgba()).unwrap();
        crate::export::write_picture(&mut in_bands, &list).unwrap();
        assert!(whole == in_bands);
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

//! Collects shapes: takes them in points, and keeps them in pixels, clipped to the picture.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::Vec2;

use super::{Colour, DrawList, Mesh, Pen, Shape, clip};
use crate::video::Picture;
use crate::viewer::{Rect, Spot, Viewer, circle, sides};

/// How far outside the picture shapes are cut, in points, so that no cut edge shows.
const CLIP_MARGIN: f32 = 48.0;
/// DejaVu's capitals, in ems.
const CAP_HEIGHT: f32 = 0.73;

pub struct Canvas {
    pub list: DrawList,
    pixels_per_point: f32,
    bounds: Rect,
}

impl Canvas {
    pub fn new(viewer: &Viewer, background: Colour) -> Self {
        let (pixels, pixels_per_point) = (viewer.pixels, viewer.pixels_per_point());
        let list = DrawList { size: pixels, background, shapes: Vec::with_capacity(1024), backdrop: 0 };
        Self { list, pixels_per_point, bounds: Rect::new(Vec2::ZERO, pixels).grown(CLIP_MARGIN * pixels_per_point) }
    }

    pub fn line(&mut self, ends: [Vec2; 2], width: f32, colour: Colour) {
        self.tapered(ends, [width; 2], colour);
    }

    /// A line in the world, if any of it is ahead of the eye.
    pub fn stroke(&mut self, spots: Option<[Spot; 2]>, width: f32, colour: Colour) {
        spots.into_iter().for_each(|spots| self.line(spots.map(|spot| spot.at), width, colour));
    }

    /// The part of a line that is inside an area.
    pub fn line_within(&mut self, area: Rect, ends: [Vec2; 2], width: f32, colour: Colour) {
        clip::segment(ends, area).into_iter().for_each(|cut| self.line(cut.map(|(end, _)| end), width, colour));
    }

    pub fn tapered(&mut self, ends: [Vec2; 2], widths: [f32; 2], colour: Colour) {
        let Some(cut) = clip::segment(ends.map(|end| end * self.pixels_per_point), self.bounds) else { return };
        let width_at = |share: f32| (widths[0] + (widths[1] - widths[0]) * share).min(2.0 * CLIP_MARGIN);
        let widths = cut.map(|(_, share)| width_at(share) * self.pixels_per_point);
        if colour.is_visible() && cut[0].0 != cut[1].0 {
            self.list.shapes.push(Shape::Line { ends: cut.map(|(end, _)| end), widths, colour });
        }
    }

    pub fn outline(&mut self, corners: &[Vec2], width: f32, colour: Colour) {
        sides(corners).for_each(|ends| self.line(ends, width, colour));
    }

    /// A polygon like a sheet of tinted glass: a thin rim in this colour, and a much fainter fill.
    pub fn pane(&mut self, corners: Vec<Vec2>, rim: Colour) {
        self.outline(&corners, 1.0, rim);
        self.polygon(corners, rim.faded(0.3));
    }

    pub fn disc(&mut self, centre: Vec2, radius: f32, colour: Colour) {
        if radius > CLIP_MARGIN {
            return self.polygon(smooth_circle(centre, radius), colour);
        }
        let (centre, radius) = (centre * self.pixels_per_point, radius * self.pixels_per_point);
        if self.bounds.contains(centre) && radius > 0.0 && colour.is_visible() {
            self.list.shapes.push(Shape::Disc { centre, radius, colour });
        }
    }

    pub fn ring(&mut self, centre: Vec2, radius: f32, width: f32, colour: Colour) {
        for [from, to] in sides(&smooth_circle(centre, radius)) {
            // Strokes that only met would leave a faint seam.
            let overlap = (to - from).normalize_or_zero() * 0.4;
            self.line([from - overlap, to + overlap], width, colour);
        }
    }

    pub fn polygon(&mut self, corners: impl IntoIterator<Item = Vec2>, colour: Colour) {
        let corners = clip::polygon(corners.into_iter().map(|at| at * self.pixels_per_point).collect(), self.bounds);
        if corners.len() > 2 && colour.is_visible() {
            self.list.shapes.push(Shape::Polygon { corners, colour });
        }
    }

    /// Its edges lie on whole pixels, so that they are sharp.
    pub fn rect(&mut self, area: Rect, colour: Colour) {
        let min = self.snapped(area.min);
        let max = self.snapped(area.max).max(min + 1.0 / self.pixels_per_point);
        self.polygon(Rect { min, max }.corners(), colour);
    }

    pub fn rounded(&mut self, area: Rect, radius: f32, colour: Colour) {
        let radius = radius.min(area.size().min_element() / 2.0);
        let inner = Rect { min: self.snapped(area.min), max: self.snapped(area.max) }.grown(-radius);
        let arc = |(quarter, centre): (usize, Vec2)| {
            [0.0, 0.25, 0.5, 0.75, 1.0]
                .map(|step| centre - Vec2::from_angle((quarter as f32 + step) * FRAC_PI_2) * radius)
        };
        self.polygon(inner.corners().into_iter().enumerate().flat_map(arc), colour);
    }

    pub fn image(&mut self, corners: [Vec2; 2], picture: Arc<Picture>) {
        self.list.shapes.push(Shape::Image { corners: corners.map(|corner| corner * self.pixels_per_point), picture });
    }

    pub fn mesh(&mut self, mesh: Mesh) {
        if !mesh.triangles.is_empty() {
            self.list.shapes.push(Shape::Mesh(mesh.scaled(self.pixels_per_point)));
        }
    }

    /// Writes from `left`, which is at half the height of a capital.
    pub fn text(&mut self, left: Vec2, pen: Pen, text: &str) {
        let origin = ((left + Vec2::Y * pen.size * CAP_HEIGHT / 2.0) * self.pixels_per_point).round();
        if self.bounds.contains(origin) && !text.is_empty() {
            let size = pen.size * self.pixels_per_point;
            self.list.shapes.push(Shape::Text { origin, size, colour: pen.colour, text: text.to_owned() });
        }
    }

    pub fn text_centred(&mut self, centre: Vec2, pen: Pen, text: &str) {
        self.text(centre - Vec2::X * pen.width(text) / 2.0, pen, text);
    }

    pub fn text_before(&mut self, right: Vec2, pen: Pen, text: &str) {
        self.text(right - Vec2::X * pen.width(text), pen, text);
    }

    fn snapped(&self, point: Vec2) -> Vec2 {
        (point * self.pixels_per_point).round() / self.pixels_per_point
    }
}

fn smooth_circle(centre: Vec2, radius: f32) -> Vec<Vec2> {
    circle(centre, radius, (7.0 * radius.sqrt()).clamp(12.0, 96.0) as usize).collect()
}

//! Collects shapes: takes them in points, and keeps them in pixels, clipped to the picture.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::Vec2;

use super::{Colour, DrawList, Shape, clip};
use crate::text;
use crate::viewer::{Rect, Spot};

/// How far outside the picture shapes are cut, in points, so that no cut edge shows.
const CLIP_MARGIN: f32 = 48.0;
/// DejaVu's capitals, in ems.
const CAP_HEIGHT: f32 = 0.73;

pub struct Canvas {
    list: DrawList,
    pixels_per_point: f32,
    bounds: Rect,
}

/// How to write a line of text.
#[derive(Debug, Clone, Copy)]
pub struct Pen {
    pub size: f32,
    pub colour: Colour,
}

impl Pen {
    pub fn width(self, text: &str) -> f32 {
        text::width(text, self.size)
    }

    /// As much of `text` as fits, with an ellipsis where it is cut.
    pub fn fit(self, text: &str, width: f32) -> String {
        // No glyph that takes room is narrower than a fifth of an em, which bounds the work for a huge name.
        let mut shown: String = text.chars().take((5.0 * width / self.size) as usize + 1).collect();
        let full = self.width(&shown);
        if full <= width && shown.len() == text.len() {
            return shown;
        }
        let likely = (shown.chars().count() as f32 * width / full) as usize;
        shown = shown.chars().take(likely + 1).collect();
        while shown.pop().is_some() && self.width(&shown) + self.size > width {}
        if shown.is_empty() { shown } else { shown.trim_end().to_owned() + "…" }
    }

    /// Breaks `text` between words into at most `most` lines.
    pub fn wrap(self, text: &str, width: f32, most: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ') {
            let is_last = lines.len() >= most;
            match lines.last_mut() {
                Some(line) if is_last || self.width(&format!("{line} {word}")) <= width => line.extend([" ", word]),
                _ => lines.push(word.to_owned()),
            }
        }
        lines.iter().map(|line| self.fit(line, width)).collect()
    }
}

impl Canvas {
    pub fn new(pixels: Vec2, pixels_per_point: f32, background: Colour) -> Self {
        let list = DrawList { size: pixels, background, shapes: Vec::with_capacity(1024), backdrop: 0 };
        Self { list, pixels_per_point, bounds: Rect::new(Vec2::ZERO, pixels).grown(CLIP_MARGIN * pixels_per_point) }
    }

    /// Says that what has been drawn so far changes only with the camera.
    pub fn end_backdrop(&mut self) {
        self.list.backdrop = self.list.shapes.len();
    }

    pub fn finish(self) -> DrawList {
        self.list
    }

    pub fn line(&mut self, ends: [Vec2; 2], width: f32, colour: Colour) {
        self.tapered(ends, [width; 2], colour);
    }

    /// A line in the world, if any of it is ahead of the eye.
    pub fn stroke(&mut self, spots: Option<[Spot; 2]>, width: f32, colour: Colour) {
        if let Some(spots) = spots {
            self.line(spots.map(|spot| spot.at), width, colour);
        }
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
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            self.line([from, to], width, colour);
        }
    }

    pub fn disc(&mut self, centre: Vec2, radius: f32, colour: Colour) {
        if radius > CLIP_MARGIN {
            return self.polygon(circle(centre, radius), colour);
        }
        let (centre, radius) = (centre * self.pixels_per_point, radius * self.pixels_per_point);
        if self.bounds.contains(centre) && radius > 0.0 && colour.is_visible() {
            self.list.shapes.push(Shape::Disc { centre, radius, colour });
        }
    }

    pub fn ring(&mut self, centre: Vec2, radius: f32, width: f32, colour: Colour) {
        let corners = circle(centre, radius);
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            // Strokes that only met would leave a faint seam.
            let overlap = (to - from).normalize_or_zero() * 0.4;
            self.line([from - overlap, to + overlap], width, colour);
        }
    }

    pub fn polygon(&mut self, mut corners: Vec<Vec2>, colour: Colour) {
        corners.iter_mut().for_each(|corner| *corner *= self.pixels_per_point);
        let corners = clip::polygon(corners, self.bounds);
        if corners.len() > 2 && colour.is_visible() {
            self.list.shapes.push(Shape::Polygon { corners, colour });
        }
    }

    /// Its edges lie on whole pixels, so that they are sharp.
    pub fn rect(&mut self, area: Rect, colour: Colour) {
        let min = self.snapped(area.min);
        let max = self.snapped(area.max).max(min + 1.0 / self.pixels_per_point);
        self.polygon(vec![min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)], colour);
    }

    pub fn rounded(&mut self, area: Rect, radius: f32, colour: Colour) {
        let radius = radius.min(area.size().min_element() / 2.0);
        let Rect { min, max } = Rect { min: self.snapped(area.min), max: self.snapped(area.max) }.grown(-radius);
        let centres = [max, Vec2::new(min.x, max.y), min, Vec2::new(max.x, min.y)].into_iter().enumerate();
        let arcs = centres.flat_map(|(quarter, centre)| {
            (0..=4)
                .map(move |step| centre + Vec2::from_angle((quarter as f32 + step as f32 / 4.0) * FRAC_PI_2) * radius)
        });
        self.polygon(arcs.collect(), colour);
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

fn circle(centre: Vec2, radius: f32) -> Vec<Vec2> {
    let sides = (7.0 * radius.sqrt()).clamp(12.0, 96.0) as usize;
    (0..sides).map(|side| centre + Vec2::from_angle(TAU * side as f32 / sides as f32) * radius).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const PEN: Pen = Pen { size: 12.0, colour: Colour([255; 4]) };

    #[test]
    fn text_that_is_too_long_is_cut_with_an_ellipsis() {
        let fitted = PEN.fit(&"KneeLeft".repeat(100_000), 100.0);
        assert!(fitted.ends_with('…') && (80.0..=100.0).contains(&PEN.width(&fitted)), "{fitted}");
        assert_eq!([PEN.fit("Knee", 100.0), PEN.fit("Knee", 1.0), PEN.fit("Knee", -5.0)], ["Knee", "", ""]);
    }

    #[test]
    fn a_sentence_wraps_between_words() {
        assert_eq!(PEN.wrap("the left knee jumps", PEN.width("the left knee "), 3), ["the left knee", "jumps"]);
    }
}

//! Small pieces of geometry that the viewer and the scene share.

use glam::{Vec2, Vec3};

/// A part of the picture.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    pub fn new(corner: Vec2, size: Vec2) -> Self {
        Self { min: corner, max: corner + size }
    }

    pub fn centred(centre: Vec2, size: Vec2) -> Self {
        Self::new(centre - size / 2.0, size)
    }

    /// The smallest one that holds every point, if there are any.
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Option<Self> {
        let dots = points.into_iter().map(|point| Self::new(point, Vec2::ZERO));
        dots.reduce(|a, b| Self { min: a.min.min(b.min), max: a.max.max(b.max) })
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub fn centre(self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    /// In order around it.
    pub fn corners(self) -> [Vec2; 4] {
        let Self { min, max } = self;
        [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }
}

/// Each corner of a polygon with the next, and the last with the first.
pub fn sides<T: Copy>(corners: &[T]) -> impl Iterator<Item = [T; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// The corners of a regular polygon that stands for a circle.
pub fn circle(centre: Vec2, radius: f32, corners: usize) -> impl Iterator<Item = Vec2> {
    let step = std::f32::consts::TAU / corners as f32;
    (0..corners).map(move |corner| centre + Vec2::from_angle(step * corner as f32) * radius)
}

/// The point above a place on the floor, which is an x and a z.
pub fn at_height(place: Vec2, height: f32) -> Vec3 {
    Vec3::new(place.x, height, place.y)
}

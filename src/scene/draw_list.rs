//! What a frame looks like, for any back end to paint.

use std::sync::Arc;

use glam::Vec2;

use super::Mesh;
use crate::video::Picture;

/// sRGB with straight alpha.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Colour(pub [u8; 4]);

/// Shapes in pixels from the top left, back to front, already clipped to about the picture's size.
#[derive(Debug, Clone, PartialEq)]
pub struct DrawList {
    pub size: Vec2,
    pub background: Colour,
    pub shapes: Vec<Shape>,
    /// How many of the first shapes change only with the camera, so that a back end may keep them painted.
    pub backdrop: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Shape {
    /// A stroke with flat ends, which may taper.
    Line { ends: [Vec2; 2], widths: [f32; 2], colour: Colour },
    /// A filled circle.
    Disc { centre: Vec2, radius: f32, colour: Colour },
    /// Convex, in either winding.
    Polygon { corners: Vec<Vec2>, colour: Colour },
    /// A frame of video between its top left and bottom right corners, which a mirror exchanges sideways. It is not clipped.
    Image { corners: [Vec2; 2], picture: Arc<Picture> },
    /// Triangles that hide each other by their depth. It is not clipped.
    Mesh(Mesh),
    /// One line. `origin` is the left end of the baseline and `size` the pixels to the em.
    Text { origin: Vec2, size: f32, colour: Colour, text: String },
}

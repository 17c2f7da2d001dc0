//! Paints a draw list as triangles. Edges fade out over one pixel, which is smoother than multisampling and,
//! with software OpenGL, much cheaper.

use std::sync::Arc;

use egui::Rect;
use glam::{UVec2, Vec2, Vec4, vec2};
use macroquad::camera::{Camera2D, set_camera};
use macroquad::color::WHITE;
use macroquad::miniquad::window::screen_size;
use macroquad::models::{Mesh, Vertex, draw_mesh};
use macroquad::texture::{DrawTextureParams, Texture2D, draw_texture_ex};
use macroquad::window::clear_background;

use super::atlas::{Atlas, FIRST_SIDE};
use crate::export::Sprite;
use crate::scene::{Colour, DrawList, Shape};
use crate::text;
use crate::video::Picture;
use crate::viewer::{circle, sides};

pub struct Painter {
    atlas: Atlas,
    /// The pictures of the last list, such as a frame of video or a character.
    pictures: Vec<(Arc<Picture>, Texture2D)>,
}

impl Painter {
    #[allow(clippy::new_without_default, reason = "it needs an open window")]
    pub fn new() -> Self {
        Self { atlas: Atlas::new(FIRST_SIDE), pictures: Vec::new() }
    }

    /// Paints into an area of the window, in pixels.
    pub fn paint(&mut self, list: &DrawList, area: Rect) {
        paint_within(area, Vec2::ZERO);
        clear_background(list.background.0.into());
        let mut earlier = std::mem::take(&mut self.pictures).into_iter();
        for shape in &list.shapes {
            match shape {
                Shape::Line { ends, widths, colour } => self.line(*ends, *widths, *colour),
                Shape::Disc { centre, radius, colour } => {
                    let corners = (8.0 * radius.sqrt()).clamp(8.0, 96.0) as usize;
                    self.polygon(circle(*centre, *radius, corners).collect(), *colour);
                }
                Shape::Polygon { corners, colour } => self.polygon(corners.clone(), *colour),
                Shape::Image { corners, picture } => self.image(*corners, Arc::clone(picture), earlier.next()),
                Shape::Mesh(mesh) => {
                    let Some(Sprite { corner, picture }) = Sprite::of(mesh, list.size.as_uvec2()) else { continue };
                    let corners = [corner, corner + UVec2::from(picture.size)].map(|corner| corner.as_vec2());
                    self.image(corners, picture.into(), earlier.next());
                }
                Shape::Text { origin, size, colour, text } => self.text(*origin, *size, *colour, text),
            }
        }
    }

    /// Three strips along the line: a fading one, the solid core, and a fading one.
    fn line(&self, ends: [Vec2; 2], widths: [f32; 2], colour: Colour) {
        let across = (ends[1] - ends[0]).normalize_or_zero().perp();
        let vertices = [0, 1].map(|end| {
            // A line thinner than a pixel is a pixel wide and fainter.
            let (core, opacity) = ((widths[end].max(1.0) - 1.0) / 2.0, widths[end].min(1.0));
            [(-core - 1.0, 0.0), (-core, opacity), (core, opacity), (core + 1.0, 0.0)]
                .map(|(offset, opacity)| plain(ends[end] + across * offset, colour, opacity))
        });
        self.draw(vertices.concat(), (0..3).flat_map(|strip| quad(strip, strip + 1, strip + 5, strip + 4)));
    }

    /// Each corner gives two vertices: the last solid one and the first clear one.
    fn polygon(&self, mut corners: Vec<Vec2>, colour: Colour) {
        corners.dedup_by(|a, b| a.distance_squared(*b) < 1e-4);
        let twice_area: f32 = sides(&corners).map(|[from, to]| (from - corners[0]).perp_dot(to - corners[0])).sum();
        if twice_area == 0.0 {
            return;
        }
        // A sliver has no room for a solid core, and is fainter instead.
        let perimeter: f32 = sides(&corners).map(|[from, to]| from.distance(to)).sum();
        let thickness = (twice_area.abs() / perimeter).min(1.0);
        let outward = |[from, to]: [Vec2; 2]| (from - to).normalize_or_zero().perp() * twice_area.signum();
        let mut normals: Vec<Vec2> = sides(&corners).map(outward).collect();
        normals.rotate_right(1);
        let rim = corners.iter().zip(sides(&normals)).flat_map(|(&corner, [before, after])| {
            let mean = (before + after) / 2.0;
            let mitre = mean / mean.length_squared().max(0.1);
            let inner = corner - mitre * thickness / 2.0;
            [plain(inner, colour, thickness), plain(inner + mitre, colour, 0.0)]
        });
        let count = 2 * corners.len();
        let fill = (4..count).step_by(2).flat_map(|inner| [0, inner - 2, inner]);
        let fringe = (0..count).step_by(2).flat_map(|at| quad(at, at + 1, (at + 3) % count, (at + 2) % count));
        self.draw(rim.collect(), fill.chain(fringe));
    }

    /// It takes over the texture of the picture that had its place in the last list, if that fits.
    fn image(&mut self, [from, to]: [Vec2; 2], picture: Arc<Picture>, earlier: Option<(Arc<Picture>, Texture2D)>) {
        let [width, height] = picture.size;
        let texture = match earlier {
            Some((shown, texture)) if Arc::ptr_eq(&shown, &picture) => texture,
            Some((shown, texture)) if shown.size == picture.size => {
                texture.update_from_bytes(width, height, &picture.rgba);
                texture
            }
            _ => Texture2D::from_rgba8(width as u16, height as u16, &picture.rgba),
        };
        let placing = DrawTextureParams { dest_size: Some(to - from), ..DrawTextureParams::default() };
        draw_texture_ex(&texture, from.x, from.y, WHITE, placing);
        self.pictures.push((picture, texture));
    }

    fn text(&mut self, origin: Vec2, size: f32, colour: Colour, text: &str) {
        for (key, x) in text::layout(text, size) {
            let (area, offset) = self.atlas.glyph(key, size);
            let corner = origin.round() + Vec2::X * x + offset;
            let part = DrawTextureParams { source: Some(area), ..DrawTextureParams::default() };
            draw_texture_ex(&self.atlas.texture, corner.x, corner.y, colour.0.into(), part);
        }
    }

    /// The library joins meshes of one texture into one draw call.
    fn draw(&self, vertices: Vec<Vertex>, indices: impl Iterator<Item = usize>) {
        let indices = indices.map(|index| index as u16).collect();
        draw_mesh(&Mesh { vertices, indices, texture: Some(self.atlas.texture.clone()) });
    }
}

/// Paints only into `area`, in pixels, from now on. `origin` is the position that then means its top left corner.
pub fn paint_within(area: Rect, origin: Vec2) {
    let size = vec2(area.width(), area.height()).max(Vec2::ONE);
    let viewport = Some((area.left() as i32, (screen_size().1 - area.bottom()) as i32, size.x as i32, size.y as i32));
    set_camera(&Camera2D { zoom: 2.0 / size, target: origin + size / 2.0, viewport, ..Camera2D::default() });
}

pub fn vertex(pixel: Vec2, uv: Vec2, color: [u8; 4]) -> Vertex {
    Vertex { position: pixel.extend(0.0), uv, color, normal: Vec4::ZERO }
}

/// A vertex that is textured with the atlas's white corner.
fn plain(pixel: Vec2, Colour([red, green, blue, alpha]): Colour, opacity: f32) -> Vertex {
    vertex(pixel, Vec2::ZERO, [red, green, blue, (f32::from(alpha) * opacity).round() as u8])
}

fn quad(a: usize, b: usize, c: usize, d: usize) -> [usize; 6] {
    [a, b, c, a, c, d]
}

//! Paints a draw list as triangles. Edges fade out over one pixel, which is smoother than multisampling and,
//! with software OpenGL, much cheaper.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use macroquad::models::{Mesh, Vertex, draw_mesh};
use macroquad::texture::Texture2D;
use macroquad::window::clear_background;

use super::atlas::{Atlas, Full, WHITE_TEXEL};
use crate::export::Sprite;
use crate::scene::{Colour, DrawList, Shape};
use crate::text;
use crate::video::Picture;
use crate::viewer::{circle, sides};

/// The size of one draw call. The library cuts a larger mesh short.
pub const MOST_VERTICES: usize = 16_000;
pub const MOST_INDICES: usize = 4 * MOST_VERTICES;

pub struct Painter {
    atlas: Atlas,
    /// Those with no texture of their own use the atlas.
    meshes: Vec<Mesh>,
    /// The pictures of the last list, such as a frame of video or a character, and how many this list has had so far.
    pictures: Vec<(Arc<Picture>, Texture2D)>,
    picture_count: usize,
    /// The library takes positions in points.
    density: f32,
}

impl Painter {
    #[allow(clippy::new_without_default, reason = "it needs an open window")]
    pub fn new() -> Self {
        Self { atlas: Atlas::new(), meshes: Vec::new(), pictures: Vec::new(), picture_count: 0, density: 1.0 }
    }

    pub fn paint(&mut self, list: &DrawList, density: f32) {
        self.density = density;
        if self.build(list).is_err() {
            self.atlas.clear_and_grow();
            // If even that is too small, the frame ends at the glyph that did not fit.
            _ = self.build(list);
        }
        clear_background(list.background.0.into());
        for mut mesh in self.meshes.drain(..) {
            mesh.texture.get_or_insert_with(|| self.atlas.texture());
            draw_mesh(&mesh);
        }
    }

    fn build(&mut self, list: &DrawList) -> Result<(), Full> {
        self.meshes.clear();
        self.picture_count = 0;
        for shape in &list.shapes {
            match shape {
                Shape::Line { ends, widths, colour } => self.line(*ends, *widths, *colour),
                Shape::Disc { centre, radius, colour } => self.disc(*centre, *radius, *colour),
                Shape::Polygon { corners, colour } => self.polygon(corners, *colour),
                Shape::Image { corners, picture } => self.image(*corners, picture),
                Shape::Mesh(mesh) => {
                    if let Some(Sprite { corner, picture }) = Sprite::of(mesh, list.size.as_uvec2()) {
                        let corners = [corner, corner + UVec2::from(picture.size)];
                        self.image(corners.map(|corner| corner.as_vec2()), &picture.into());
                    }
                }
                Shape::Text { origin, size, colour, text } => self.text(*origin, *size, *colour, text)?,
            }
        }
        Ok(())
    }

    /// Three strips along the line: a fading one, the solid core, and a fading one.
    fn line(&mut self, ends: [Vec2; 2], widths: [f32; 2], colour: Colour) {
        let across = (ends[1] - ends[0]).normalize_or_zero().perp();
        let vertices = [0, 1].map(|end| {
            // A line thinner than a pixel is a pixel wide and fainter.
            let (core, opacity) = ((widths[end].max(1.0) - 1.0) / 2.0, widths[end].min(1.0));
            [(-core - 1.0, 0.0), (-core, opacity), (core, opacity), (core + 1.0, 0.0)]
                .map(|(offset, opacity)| self.vertex(ends[end] + across * offset, WHITE_TEXEL, colour, opacity))
        });
        self.push(vertices.as_flattened(), (0..3).flat_map(|strip| quad(strip, strip + 1, strip + 5, strip + 4)));
    }

    fn disc(&mut self, centre: Vec2, radius: f32, colour: Colour) {
        let rim = circle(Vec2::ZERO, 1.0, (8.0 * radius.sqrt()).clamp(8.0, 96.0) as usize);
        let (inner, outer) = ((radius - 0.5).max(0.0), radius + 0.5);
        let opacity = (2.0 * radius).min(1.0);
        self.feathered(rim.map(|out| [centre + out * inner, centre + out * outer]), colour, opacity);
    }

    fn polygon(&mut self, corners: &[Vec2], colour: Colour) {
        let mut corners = corners.to_vec();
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
        let rim = corners.iter().zip(sides(&normals)).map(|(&corner, [before, after])| {
            let mean = (before + after) / 2.0;
            let mitre = mean / mean.length_squared().max(0.1);
            [corner - mitre * thickness / 2.0, corner + mitre * (1.0 - thickness / 2.0)]
        });
        self.feathered(rim, colour, thickness);
    }

    /// A convex fill from pairs of points on its rim: the last solid one and the first clear one.
    fn feathered(&mut self, rim: impl Iterator<Item = [Vec2; 2]>, colour: Colour, opacity: f32) {
        let mut vertices = Vec::new();
        for [inner, outer] in rim {
            vertices.push(self.vertex(inner, WHITE_TEXEL, colour, opacity));
            vertices.push(self.vertex(outer, WHITE_TEXEL, colour, 0.0));
        }
        let count = vertices.len();
        let fill = (4..count).step_by(2).flat_map(|inner| [0, inner - 2, inner]);
        let fringe = (0..count).step_by(2).flat_map(|at| quad(at, at + 1, (at + 3) % count, (at + 2) % count));
        self.push(&vertices, fill.chain(fringe));
    }

    fn image(&mut self, [from, to]: [Vec2; 2], picture: &Arc<Picture>) {
        let [width, height] = picture.size;
        let texture = match self.pictures.get(self.picture_count).cloned() {
            Some((shown, texture)) if Arc::ptr_eq(&shown, picture) => texture,
            Some((shown, texture)) if shown.size == picture.size => {
                texture.update_from_bytes(width, height, &picture.rgba);
                texture
            }
            _ => Texture2D::from_rgba8(width as u16, height as u16, &picture.rgba),
        };
        let corner = |uv: Vec2| Vertex { uv, ..self.vertex(from + (to - from) * uv, uv, Colour([255; 4]), 1.0) };
        let vertices = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(corner).into();
        self.meshes.push(Mesh { vertices, indices: vec![0, 1, 2, 0, 2, 3], texture: Some(texture.clone()) });
        let place = self.picture_count..self.pictures.len().min(self.picture_count + 1);
        self.pictures.splice(place, [(Arc::clone(picture), texture)]);
        self.picture_count += 1;
    }

    fn text(&mut self, origin: Vec2, size: f32, colour: Colour, text: &str) -> Result<(), Full> {
        for (key, x) in text::layout(text, size) {
            let glyph = self.atlas.glyph(key, size)?;
            let corner = origin.round() + Vec2::X * x + glyph.offset;
            let vertices = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]
                .map(|share| self.vertex(corner + share * glyph.size, glyph.corner + share * glyph.size, colour, 1.0));
            self.push(&vertices, quad(0, 1, 2, 3).into_iter());
        }
        Ok(())
    }

    fn vertex(&self, pixel: Vec2, texel: Vec2, Colour([red, green, blue, alpha]): Colour, opacity: f32) -> Vertex {
        Vertex {
            position: (pixel / self.density).extend(0.0),
            uv: texel / self.atlas.side(),
            color: [red, green, blue, (f32::from(alpha) * opacity).round() as u8],
            normal: glam::Vec4::ZERO,
        }
    }

    fn push(&mut self, vertices: &[Vertex], indices: impl Iterator<Item = usize>) {
        // No shape has more than 4.5 indices to a vertex.
        let fits = |mesh: &Mesh| {
            mesh.texture.is_none()
                && mesh.vertices.len() + vertices.len() <= MOST_VERTICES
                && mesh.indices.len() + 5 * vertices.len() <= MOST_INDICES
        };
        if !self.meshes.last().is_some_and(fits) {
            self.meshes.push(Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None });
        }
        if let Some(mesh) = self.meshes.last_mut() {
            let first = mesh.vertices.len();
            mesh.vertices.extend_from_slice(vertices);
            mesh.indices.extend(indices.map(|index| (first + index) as u16));
        }
    }
}

fn quad(a: usize, b: usize, c: usize, d: usize) -> [usize; 6] {
    [a, b, c, a, c, d]
}

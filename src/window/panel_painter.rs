//! Paints the triangles that egui makes of the panels.

use std::collections::HashMap;

use egui::emath::GuiRounding;
use egui::epaint::{self, ImageData, ImageDelta, Primitive};
use egui::{Color32, Context, FullOutput, TextureId};
use glam::vec2;
use macroquad::models::{Mesh, Vertex, draw_mesh};
use macroquad::texture::{Image, Texture2D};

use super::painter::{paint_within, vertex};

/// The library cuts a mesh short at 5,000 indices.
const TRIANGLES_AT_ONCE: usize = 1000;

#[derive(Default)]
pub struct PanelPainter(HashMap<TextureId, Texture2D>);

impl PanelPainter {
    pub fn paint(&mut self, context: &Context, mut output: FullOutput) {
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.update(id, delta));
        }
        let scale = output.pixels_per_point;
        for clipped in context.tessellate(output.shapes, scale) {
            let Primitive::Mesh(mesh) = clipped.primitive else { continue };
            let area = (clipped.clip_rect.intersect(context.content_rect()) * scale).round_to_pixels(1.0);
            paint_within(area, vec2(area.left(), area.top()));
            for triangles in mesh.indices.as_chunks().0.chunks(TRIANGLES_AT_ONCE) {
                let corners = triangles.iter().map(|indices| indices.map(|index| mesh.vertices[index as usize]));
                let vertices = Vec::from_iter(corners.flat_map(|corners| triangle(corners, scale)));
                let indices = (0..vertices.len() as u16).collect();
                draw_mesh(&Mesh { vertices, indices, texture: self.0.get(&mesh.texture_id).cloned() });
            }
        }
        output.textures_delta.free.drain().for_each(|id| _ = self.0.remove(&id));
    }

    fn update(&mut self, id: TextureId, delta: &ImageDelta) {
        let ImageData::Color(picture) = &delta.image;
        let [width, height] = picture.resolution().map(|side| side as u16);
        let bytes = picture.pixels().iter().flat_map(|&pixel| straight(pixel, Color32::WHITE)).collect();
        let image = Image { bytes, width, height };
        match delta.pos.zip(self.0.get(&id)) {
            Some(([x, y], texture)) => texture.update_part(&image, x as i32, y as i32, width.into(), height.into()),
            None => _ = self.0.insert(id, Texture2D::from_image(&image)),
        }
    }
}

fn triangle(corners: [epaint::Vertex; 3], scale: f32) -> [Vertex; 3] {
    let solid = corners.iter().map(|corner| corner.color).max_by_key(Color32::a).unwrap_or_default();
    corners.map(|own| vertex(vec2(own.pos.x, own.pos.y) * scale, vec2(own.uv.x, own.uv.y), straight(own.color, solid)))
}

/// egui multiplies colours by their alpha, and the library's shader wants them straight. A clear one needs the hue of
/// its neighbour, or the edge that fades into it would be dark.
fn straight(colour: Color32, neighbour: Color32) -> [u8; 4] {
    let [red, green, blue, _] = (if colour.a() == 0 { neighbour } else { colour }).to_srgba_unmultiplied();
    [red, green, blue, colour.a()]
}

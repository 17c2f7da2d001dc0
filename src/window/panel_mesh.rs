//! Paints the panels' meshes, and confines painting to a part of the window.

use std::collections::HashMap;

use egui::epaint::{ImageData, Primitive};
use egui::{Context, FullOutput, Rect, TextureId};
use glam::{Vec2, Vec4, vec2, vec3};
use macroquad::camera::{Camera2D, set_camera};
use macroquad::material::{Material, MaterialParams, gl_use_default_material, gl_use_material, load_material};
use macroquad::miniquad::window::screen_size;
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation, PipelineParams, ShaderSource};
use macroquad::models::{Mesh, Vertex, draw_mesh};
use macroquad::texture::{Image, Texture2D};

use super::mesh::MOST_VERTICES;
use crate::error::{Error, Result};

/// The library's own shader, which cannot be given another blend mode.
const VERTEX_SHADER: &str = "#version 100
attribute vec3 position; attribute vec2 texcoord; attribute vec4 color0;
uniform mat4 Model; uniform mat4 Projection;
varying mediump vec2 uv; varying lowp vec4 colour;
void main() { gl_Position = Projection * Model * vec4(position, 1); colour = color0 / 255.0; uv = texcoord; }";
const FRAGMENT_SHADER: &str = "#version 100
uniform sampler2D Texture;
varying mediump vec2 uv; varying lowp vec4 colour;
void main() { gl_FragColor = colour * texture2D(Texture, uv); }";

pub struct PanelPainter {
    /// egui's colours are premultiplied by their alpha.
    material: Material,
    textures: HashMap<TextureId, Texture2D>,
}

/// Paints only into `area`, in pixels, from now on. `origin` is the position that then means its top left corner, and
/// `scale` the pixels to a unit of position.
pub fn paint_within(area: Rect, origin: Vec2, scale: f32) {
    let size = vec2(area.width(), area.height()).max(Vec2::ONE);
    let viewport = Some((area.left() as i32, (screen_size().1 - area.bottom()) as i32, size.x as i32, size.y as i32));
    set_camera(&Camera2D {
        zoom: 2.0 * scale / size,
        target: origin + size / scale / 2.0,
        viewport,
        ..Camera2D::default()
    });
}

/// The whole pixels of a rectangle in points.
pub fn in_pixels(area: Rect, scale: f32) -> Rect {
    Rect::from_min_max((area.min * scale).round(), (area.max * scale).round())
}

impl PanelPainter {
    pub fn new() -> Result<Self> {
        let blend =
            BlendState::new(Equation::Add, BlendFactor::One, BlendFactor::OneMinusValue(BlendValue::SourceAlpha));
        let pipeline_params = PipelineParams { color_blend: Some(blend), ..PipelineParams::default() };
        let source = ShaderSource::Glsl { vertex: VERTEX_SHADER, fragment: FRAGMENT_SHADER };
        let material = load_material(source, MaterialParams { pipeline_params, ..MaterialParams::default() });
        let material = material.map_err(|error| Error::new(format!("OpenGL cannot draw the panels: {error}")))?;
        Ok(Self { material, textures: HashMap::new() })
    }

    pub fn paint(&mut self, context: &Context, mut output: FullOutput) {
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in deltas {
                let ImageData::Color(picture) = &delta.image;
                let [width, height] = picture.resolution().map(|side| side as u16);
                let image = Image {
                    bytes: picture.pixels().iter().flat_map(|pixel| pixel.to_array()).collect(),
                    width,
                    height,
                };
                match delta.pos.zip(self.textures.get(&id)) {
                    Some(([x, y], texture)) => {
                        texture.update_part(&image, x as i32, y as i32, width.into(), height.into())
                    }
                    None => _ = self.textures.insert(id, Texture2D::from_image(&image)),
                }
            }
        }
        let scale = output.pixels_per_point;
        gl_use_material(&self.material);
        for clipped in context.tessellate(output.shapes, scale) {
            let Primitive::Mesh(mesh) = clipped.primitive else { continue };
            let area = in_pixels(clipped.clip_rect.intersect(context.content_rect()), scale);
            paint_within(area, vec2(area.left(), area.top()) / scale, scale);
            for triangles in mesh.indices.chunks(MOST_VERTICES / 3 * 3) {
                let vertices = triangles.iter().map(|&index| vertex(mesh.vertices[index as usize])).collect();
                draw_mesh(&Mesh {
                    vertices,
                    indices: (0..triangles.len() as u16).collect(),
                    texture: self.textures.get(&mesh.texture_id).cloned(),
                });
            }
        }
        gl_use_default_material();
        output.textures_delta.free.drain().for_each(|id| _ = self.textures.remove(&id));
    }
}

fn vertex(egui::epaint::Vertex { pos, uv, color }: egui::epaint::Vertex) -> Vertex {
    Vertex { position: vec3(pos.x, pos.y, 0.0), uv: vec2(uv.x, uv.y), color: color.to_array(), normal: Vec4::ZERO }
}

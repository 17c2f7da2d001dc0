//! What can be drawn of a material: its base colour and texture, its cut-outs, and which sides show.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec4};
use serde::Deserialize;
use serde_json::Value;

use super::mesh::check_size;
use super::texture::{Image, Texture, Wrap};
use crate::container::gltf::{Document, index};
use crate::error::Result;
use crate::limits::MAX_TEXTURE_PIXELS;

/// Near enough to the curve of sRGB.
const GAMMA: f32 = 2.2;

pub struct Material {
    pub name: String,
    /// sRGB and alpha.
    pub colour: Vec4,
    pub texture: Option<Texture>,
    pub alpha: Alpha,
    pub is_double_sided: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Alpha {
    Opaque,
    /// What has less alpha than this is cut out.
    Mask(f32),
    Blend,
}

/// The materials that a mesh uses, each read once.
#[derive(Default)]
pub(super) struct Materials {
    pub list: Vec<Arc<Material>>,
    /// For the document's index: the place in the list, and the set of texture coordinates.
    known: HashMap<Option<usize>, (u32, usize)>,
    images: HashMap<Option<usize>, Option<Arc<Image>>>,
    pixels: usize,
}

impl Materials {
    /// A material's place in the list, and the set of texture coordinates that it uses.
    pub fn get(&mut self, document: &Document, reference: &Value) -> Result<(u32, usize)> {
        if let Some(&known) = self.known.get(&index(reference)) {
            return Ok(known);
        }
        let json = document.item("materials", reference);
        let (model, colour, texture) = match json["extensions"].get("KHR_materials_pbrSpecularGlossiness") {
            Some(model) => (model, "diffuseFactor", "diffuseTexture"),
            None => (&json["pbrMetallicRoughness"], "baseColorFactor", "baseColorTexture"),
        };
        let material = Material {
            name: json["name"].as_str().unwrap_or_default().to_owned(),
            colour: Vec4::deserialize(&model[colour]).map_or(Vec4::ONE, srgb),
            texture: self.texture(document, &model[texture])?,
            alpha: match json["alphaMode"].as_str() {
                Some("MASK") => Alpha::Mask(f32::deserialize(&json["alphaCutoff"]).unwrap_or(0.5)),
                Some("BLEND") => Alpha::Blend,
                _ => Alpha::Opaque,
            },
            is_double_sided: json["doubleSided"] == true,
        };
        let known = (self.list.len() as u32, index(&model[texture]["texCoord"]).unwrap_or(0));
        self.list.push(Arc::new(material));
        self.known.insert(index(reference), known);
        Ok(known)
    }

    fn texture(&mut self, document: &Document, usage: &Value) -> Result<Option<Texture>> {
        let json = document.item("textures", &usage["index"]);
        let source = index(&json["source"]);
        if let Entry::Vacant(new) = self.images.entry(source) {
            let view = document.view(&document.item("images", &json["source"])["bufferView"]);
            let image = view.map(|view| Image::new(&document.buffer[view])).transpose()?.flatten();
            self.pixels += new.insert(image.map(Arc::new)).as_deref().map_or(0, Image::pixel_count);
            check_size(self.pixels, MAX_TEXTURE_PIXELS, "pixels in its colour textures")?;
        }
        let sampler = document.item("samplers", &json["sampler"]);
        let wraps =
            ["wrapS", "wrapT"].map(|axis| index(&sampler[axis]).and_then(Wrap::from_repr).unwrap_or(Wrap::Repeat));
        let placing = &usage["extensions"]["KHR_texture_transform"];
        let placing = Affine2::from_scale_angle_translation(
            Vec2::deserialize(&placing["scale"]).unwrap_or(Vec2::ONE),
            -f32::deserialize(&placing["rotation"]).unwrap_or(0.0),
            Vec2::deserialize(&placing["offset"]).unwrap_or(Vec2::ZERO),
        );
        Ok(self.images[&source].clone().map(|image| Texture { image, wraps, placing }))
    }
}

/// glTF states colours in linear light.
pub(super) fn srgb(linear: Vec4) -> Vec4 {
    linear.truncate().powf(GAMMA.recip()).extend(linear.w)
}

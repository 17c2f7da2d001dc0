//! One texture with every glyph that has been drawn, and a white corner for all other shapes, so that a whole
//! frame is one draw call.

use std::collections::HashMap;

use glam::{UVec2, Vec2};
use macroquad::texture::{FilterMode, Texture2D};

use crate::text::{self, GlyphKey};

/// What shapes other than glyphs are textured with.
pub const WHITE_TEXEL: Vec2 = Vec2::ZERO;
const FIRST_SIDE: u32 = 512;
const LARGEST_SIDE: u32 = 4096;

pub struct Atlas {
    side: u32,
    rgba: Vec<u8>,
    glyphs: HashMap<(GlyphKey, u32), Glyph>,
    /// The next free place on the shelf that is being filled, and the shelf's bottom.
    next: UVec2,
    shelf_bottom: u32,
    /// `None` while it lacks a glyph.
    texture: Option<Texture2D>,
}

/// In texels, which are pixels too.
#[derive(Clone, Copy)]
pub struct Glyph {
    pub corner: Vec2,
    pub size: Vec2,
    /// From its place on the baseline to its top left corner.
    pub offset: Vec2,
}

/// There is no room for another glyph.
pub struct Full;

impl Atlas {
    pub fn new() -> Self {
        Self::empty(FIRST_SIDE)
    }

    /// Starts afresh with more room, if it may still grow.
    pub fn clear_and_grow(&mut self) {
        *self = Self::empty((2 * self.side).min(LARGEST_SIDE));
    }

    pub fn side(&self) -> f32 {
        self.side as f32
    }

    pub fn glyph(&mut self, key: GlyphKey, size: f32) -> Result<Glyph, Full> {
        if let Some(glyph) = self.glyphs.get(&(key, size.to_bits())) {
            return Ok(*glyph);
        }
        let bitmap = text::rasterize(key, size);
        let extent = UVec2::new(bitmap.width as u32, bitmap.height as u32);
        let corner = self.reserve(extent)?;
        for (index, &coverage) in bitmap.coverage.iter().enumerate() {
            let texel = corner + UVec2::new(index as u32 % extent.x, index as u32 / extent.x);
            self.rgba[4 * (texel.y * self.side + texel.x) as usize + 3] = coverage;
        }
        let offset = Vec2::new(bitmap.left as f32, bitmap.top as f32);
        let glyph = Glyph { corner: corner.as_vec2(), size: extent.as_vec2(), offset };
        self.glyphs.insert((key, size.to_bits()), glyph);
        self.texture = None;
        Ok(glyph)
    }

    pub fn texture(&mut self) -> Texture2D {
        let upload = || {
            let texture = Texture2D::from_rgba8(self.side as u16, self.side as u16, &self.rgba);
            texture.set_filter(FilterMode::Nearest);
            texture
        };
        self.texture.get_or_insert_with(upload).clone()
    }

    fn empty(side: u32) -> Self {
        let mut rgba = [255, 255, 255, 0].repeat((side * side) as usize);
        rgba[3] = 255;
        Self { side, rgba, glyphs: HashMap::new(), next: UVec2::new(2, 0), shelf_bottom: 2, texture: None }
    }

    fn reserve(&mut self, extent: UVec2) -> Result<UVec2, Full> {
        if self.next.x + extent.x > self.side {
            self.next = UVec2::new(0, self.shelf_bottom);
        }
        let corner = self.next;
        if (corner + extent).max_element() > self.side {
            return Err(Full);
        }
        self.next.x += extent.x + 1;
        self.shelf_bottom = self.shelf_bottom.max(corner.y + extent.y + 1);
        Ok(corner)
    }
}

//! One texture with every glyph that has been drawn, and a white corner for all other shapes, so that a whole
//! frame is one draw call.

use std::collections::HashMap;

use glam::{Vec2, vec2};
use macroquad::math::Rect;
use macroquad::texture::{FilterMode, Image, Texture2D};

use crate::text::{self, GlyphKey};

pub const FIRST_SIDE: u16 = 512;
const LARGEST_SIDE: u16 = 4096;

pub struct Atlas {
    pub texture: Texture2D,
    /// Where each glyph is in the texture, and the way from its place on the baseline to its top left corner.
    glyphs: HashMap<(GlyphKey, u32), (Rect, Vec2)>,
    /// What is taken of the shelf that is being filled.
    shelf: Rect,
}

impl Atlas {
    pub fn new(side: u16) -> Self {
        let texture = Texture2D::from_rgba8(side, side, &vec![u8::MAX; 4 * usize::from(side).pow(2)]);
        texture.set_filter(FilterMode::Nearest);
        Self { texture, glyphs: HashMap::new(), shelf: Rect::new(0.0, 0.0, 1.0, 1.0) }
    }

    pub fn glyph(&mut self, key: GlyphKey, size: f32) -> (Rect, Vec2) {
        if let Some(glyph) = self.glyphs.get(&(key, size.to_bits())) {
            return *glyph;
        }
        let bitmap = text::rasterize(key, size);
        let (width, height) = (bitmap.width as u16, bitmap.height as u16);
        let area = self.reserve(width.into(), height.into());
        let bytes = bitmap.coverage.iter().flat_map(|&coverage| [255, 255, 255, coverage]).collect();
        let image = Image { bytes, width, height };
        self.texture.update_part(&image, area.x as i32, area.y as i32, width.into(), height.into());
        *self.glyphs.entry((key, size.to_bits())).or_insert((area, vec2(bitmap.left as f32, bitmap.top as f32)))
    }

    /// A full atlas gives way to a larger, empty one. The library keeps the old texture until the frame is drawn.
    fn reserve(&mut self, width: f32, height: f32) -> Rect {
        let side = self.texture.width();
        if self.shelf.w + width > side {
            self.shelf = Rect::new(0.0, self.shelf.bottom(), 0.0, 0.0);
        }
        if (self.shelf.y + height).max(width) > side {
            *self = Self::new(LARGEST_SIDE.min(2 * side.max(width).max(height) as u16));
        }
        let area = Rect::new(self.shelf.w, self.shelf.y, width, height);
        self.shelf = self.shelf.combine_with(area);
        area
    }
}

//! What has changed from one picture of a GIF to the next.

use glam::{UVec2, uvec2};

use super::palette::{Palette, TRANSPARENT};

/// A rectangle of palette indices to lay over the picture before. What stays as it was is transparent.
pub struct Patch {
    pub corner: UVec2,
    pub size: UVec2,
    pub indices: Vec<u8>,
}

impl Patch {
    /// The smallest patch, which changes nothing.
    pub fn blank() -> Self {
        Self { corner: UVec2::ZERO, size: UVec2::ONE, indices: vec![TRANSPARENT] }
    }
}

/// Remembers what a GIF shows so far.
pub struct Differ {
    palette: Palette,
    width: usize,
    /// The last picture. At first it is transparent, and so unlike any other.
    pixels: Vec<[u8; 4]>,
    /// The palette indices that show it.
    shown: Vec<u8>,
}

impl Differ {
    pub fn new([width, height]: [u32; 2], palette: Palette) -> Self {
        let area = width as usize * height as usize;
        Self { palette, width: width as usize, pixels: vec![[0; 4]; area], shown: vec![TRANSPARENT; area] }
    }

    /// The smallest patch that turns the last picture into this opaque one, if they look different.
    pub fn patch_to(&mut self, rgba: &[u8]) -> Option<Patch> {
        let mut changes = vec![TRANSPARENT; self.shown.len()];
        let (mut least, mut most) = (UVec2::MAX, UVec2::ZERO);
        let rows = self.pixels.chunks_mut(self.width).zip(rgba.as_chunks().0.chunks(self.width));
        for (y, (old, new)) in rows.enumerate().filter(|(_, (old, new))| old != new) {
            for x in (0..self.width).filter(|&x| old[x] != new[x]) {
                let slot = y * self.width + x;
                let index = self.palette.index_of(new[x]);
                if self.shown[slot] != index {
                    self.shown[slot] = index;
                    changes[slot] = index;
                    let place = uvec2(x as u32, y as u32);
                    (least, most) = (least.min(place), most.max(place));
                }
            }
            old.copy_from_slice(new);
        }
        least.cmple(most).all().then(|| self.crop(&changes, least, most - least + 1))
    }

    fn crop(&self, changes: &[u8], corner: UVec2, size: UVec2) -> Patch {
        let mut indices = Vec::new();
        for row in changes.chunks(self.width).skip(corner.y as usize).take(size.y as usize) {
            indices.extend_from_slice(&row[corner.x as usize..][..size.x as usize]);
        }
        Patch { corner, size, indices }
    }
}

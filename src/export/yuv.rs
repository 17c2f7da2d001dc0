//! Pictures as H.264 wants them: BT.709 brightness, and colour at half the resolution, with even sides.
//!
//! ffmpeg could convert them, but it would redo every pixel of every picture, and most of ours never change.

use glam::{IVec3, ivec3};

/// BT.709 weights of red, green and blue for the limited range, in 65536ths.
const Y: IVec3 = ivec3(11966, 40254, 4064);
const U: IVec3 = ivec3(-6596, -22188, 28784);
const V: IVec3 = ivec3(28784, -26145, -2639);

pub struct Yuv420 {
    width: usize,
    /// The last picture. At first it is transparent, and so unlike any other.
    pixels: Vec<[u8; 4]>,
    /// Y, then U, then V.
    planes: Vec<u8>,
}

impl Yuv420 {
    pub fn new([width, height]: [u32; 2]) -> Self {
        let (width, height) = (width as usize, height as usize);
        let area = width.next_multiple_of(2) * height.next_multiple_of(2);
        Self { width, pixels: vec![[0; 4]; width * height], planes: vec![0; area * 3 / 2] }
    }

    /// An odd side grows by a copy of its last pixel.
    pub fn size(&self) -> [usize; 2] {
        [self.width, self.pixels.len() / self.width].map(|side| side.next_multiple_of(2))
    }

    /// Takes opaque RGBA pixels.
    pub fn convert(&mut self, rgba: &[u8]) -> &[u8] {
        let [stride, height] = self.size();
        let (luma, chroma) = self.planes.split_at_mut(stride * height);
        let (u, v) = chroma.split_at_mut(stride * height / 4);
        let planes = luma.chunks_mut(2 * stride).zip(u.chunks_mut(stride / 2).zip(v.chunks_mut(stride / 2)));
        let row_pairs = self.pixels.chunks_mut(2 * self.width).zip(rgba.as_chunks().0.chunks(2 * self.width));
        for ((old, new), (luma, (u, v))) in row_pairs.zip(planes).filter(|((old, new), _)| old != new) {
            let lower = new.len() - self.width;
            for (block, left) in (0..self.width).step_by(2).enumerate() {
                let right = (left + 1).min(self.width - 1);
                let slots = [left, right, lower + left, lower + right];
                if slots.iter().all(|&slot| old[slot] == new[slot]) {
                    continue;
                }
                let colours = slots.map(|slot| ivec3(new[slot][0].into(), new[slot][1].into(), new[slot][2].into()));
                for (slot, colour) in [left, left + 1, stride + left, stride + left + 1].into_iter().zip(colours) {
                    luma[slot] = level(16, Y.dot(colour));
                }
                let sum: IVec3 = colours.iter().sum();
                (u[block], v[block]) = (level(128, U.dot(sum) / 4), level(128, V.dot(sum) / 4));
            }
            old.copy_from_slice(new);
        }
        &self.planes
    }
}

fn level(zero: i32, weighted: i32) -> u8 {
    (zero + ((weighted + (1 << 15)) >> 16)) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_get_their_bt709_levels() {
        let mut planes = Yuv420::new([1, 1]);
        for (rgba, [y, u, v]) in [
            ([0, 0, 0, 255], [16, 128, 128]),
            ([255, 255, 255, 255], [235, 128, 128]),
            ([255, 0, 0, 255], [63, 102, 240]),
            ([0, 255, 0, 255], [173, 42, 26]),
            ([0, 0, 255, 255], [32, 240, 118]),
        ] {
            assert_eq!(planes.convert(&rgba), [y, y, y, y, u, v]);
        }
    }

    #[test]
    fn converting_only_the_changes_gives_the_same_planes_as_converting_all() {
        let mut reused = Yuv420::new([5, 3]);
        for lit in 0..15 {
            let rgba: Vec<u8> = (0..15).flat_map(|pixel| [if pixel == lit { 200 } else { 10 }, 10, 10, 255]).collect();
            assert_eq!(reused.convert(&rgba), Yuv420::new([5, 3]).convert(&rgba));
        }
        assert_eq!(reused.size(), [6, 4]);
    }
}

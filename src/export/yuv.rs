//! Pictures as H.264 wants them: BT.709 brightness, and colour at half the resolution, with even sides.
//!
//! ffmpeg could convert them, but it would redo every pixel of every picture, and most of ours never change.

use std::ops::Range;

use glam::{IVec3, ivec3};

/// BT.709 weights of red, green and blue for the limited range, in 65536ths.
const Y: IVec3 = ivec3(11966, 40254, 4064);
const U: IVec3 = ivec3(-6596, -22188, 28784);
const V: IVec3 = ivec3(28784, -26145, -2639);
/// Y for no light, and U and V for no colour.
const BLACK_LEVEL: i32 = 16;
const GREY_LEVEL: i32 = 128;
/// Pixels of a row that are compared at once. It is even, so that no block of two by two is split.
const SPAN: usize = 32;

/// Converts one picture after another. An odd side grows by a copy of its last pixel.
#[derive(Clone)]
pub struct Yuv420 {
    width: usize,
    /// The last picture. At first it is transparent, and so unlike any other.
    pixels: Vec<[u8; 4]>,
    /// That of the planes. Both sides are even.
    pub size: [usize; 2],
    /// Y, then U, then V.
    planes: Vec<u8>,
}

impl Yuv420 {
    pub fn new([width, height]: [usize; 2]) -> Self {
        let size = [width, height].map(|side| side.next_multiple_of(2));
        Self { width, pixels: vec![[0; 4]; width * height], size, planes: vec![0; size[0] * size[1] * 3 / 2] }
    }

    /// Takes opaque RGBA pixels.
    pub fn convert(&mut self, rgba: &[u8]) -> &[u8] {
        let (width, even_width) = (self.width, self.size[0]);
        let (luma, chroma) = self.planes.split_at_mut(even_width * self.size[1]);
        let (u, v) = chroma.split_at_mut(chroma.len() / 2);
        let row_pairs = self.pixels.chunks_mut(2 * width).zip(rgba.as_chunks().0.chunks(2 * width));
        for (pair, (old, new)) in row_pairs.enumerate().filter(|(_, (old, new))| old != new) {
            let lower = new.len() - width;
            let differs = |span: &Range<usize>, row| old[row..][span.clone()] != new[row..][span.clone()];
            let spans = (0..width).step_by(SPAN).map(|start| start..width.min(start + SPAN));
            for span in spans.filter(|span| differs(span, 0) || differs(span, lower)) {
                for left in span.step_by(2) {
                    let (right, mut sum) = ((left + 1).min(width - 1), IVec3::ZERO);
                    for (from, to) in
                        [(left, 0), (right, 1), (lower + left, even_width), (lower + right, even_width + 1)]
                    {
                        let colour = ivec3(new[from][0].into(), new[from][1].into(), new[from][2].into());
                        luma[2 * pair * even_width + left + to] = level(BLACK_LEVEL, Y.dot(colour));
                        sum += colour;
                    }
                    let block = (pair * even_width + left) / 2;
                    [u[block], v[block]] = [level(GREY_LEVEL, U.dot(sum) / 4), level(GREY_LEVEL, V.dot(sum) / 4)];
                }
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
        let mut reused = Yuv420::new([35, 3]);
        for lit in 0..105 {
            let rgba: Vec<u8> = (0..105).flat_map(|pixel| [if pixel == lit { 200 } else { 10 }, 10, 10, 255]).collect();
            assert_eq!(reused.convert(&rgba), Yuv420::new([35, 3]).convert(&rgba));
        }
        assert_eq!(reused.size, [36, 4]);
    }
}

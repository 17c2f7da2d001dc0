//! Pictures as H.264 wants them: BT.709 brightness, and colour at half the resolution, with even sides.
//!
//! ffmpeg could convert them, but it would redo every pixel of every picture, and most of ours never change.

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
pub struct Yuv420 {
    width: usize,
    /// The last picture. At first it is transparent, and so unlike any other.
    pixels: Vec<[u8; 4]>,
    planes: Planes,
}

struct Planes {
    /// Both sides are even.
    size: [usize; 2],
    /// Y, then U, then V.
    bytes: Vec<u8>,
}

impl Yuv420 {
    pub fn new(size: [u32; 2]) -> Self {
        let [width, height] = size.map(|side| side as usize);
        let size = [width, height].map(|side| side.next_multiple_of(2));
        let planes = Planes { size, bytes: vec![0; size[0] * size[1] * 3 / 2] };
        Self { width, pixels: vec![[0; 4]; width * height], planes }
    }

    pub fn size(&self) -> [usize; 2] {
        self.planes.size
    }

    /// Takes opaque RGBA pixels.
    pub fn convert(&mut self, rgba: &[u8]) -> &[u8] {
        let width = self.width;
        let row_pairs = self.pixels.chunks_mut(2 * width).zip(rgba.as_chunks().0.chunks(2 * width));
        for (pair, (old, new)) in row_pairs.enumerate().filter(|(_, (old, new))| old != new) {
            let lower = new.len() - width;
            for span in (0..width).step_by(SPAN).map(|start| start..width.min(start + SPAN)) {
                let rows = [0, lower].map(|row| row + span.start..row + span.end);
                if rows.into_iter().any(|row| old[row.clone()] != new[row]) {
                    for left in span.step_by(2) {
                        let right = (left + 1).min(width - 1);
                        let block = [left, right, lower + left, lower + right];
                        self.planes.set_block([left, 2 * pair], block.map(|slot| new[slot]));
                    }
                }
            }
            old.copy_from_slice(new);
        }
        &self.planes.bytes
    }
}

impl Planes {
    /// Sets two by two pixels, given row by row.
    fn set_block(&mut self, [x, y]: [usize; 2], pixels: [[u8; 4]; 4]) {
        let [width, height] = self.size;
        let (luma, chroma) = self.bytes.split_at_mut(width * height);
        let (u, v) = chroma.split_at_mut(chroma.len() / 2);
        let colours = pixels.map(|[red, green, blue, _]| ivec3(red.into(), green.into(), blue.into()));
        for (offset, colour) in [0, 1, width, width + 1].into_iter().zip(colours) {
            luma[y * width + x + offset] = level(BLACK_LEVEL, Y.dot(colour));
        }
        let sum: IVec3 = colours.iter().sum();
        let block = (y / 2) * (width / 2) + x / 2;
        u[block] = level(GREY_LEVEL, U.dot(sum) / 4);
        v[block] = level(GREY_LEVEL, V.dot(sum) / 4);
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
        assert_eq!(reused.size(), [36, 4]);
    }
}

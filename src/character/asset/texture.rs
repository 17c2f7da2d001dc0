//! A material's picture. It is decoded when it is first drawn, so converting a take never pays for it.

use std::io::Cursor;
use std::sync::{Arc, OnceLock};

use glam::{Affine2, IVec2, UVec2, Vec2, Vec4};
use png::Transformations;
use wide::f32x4;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::container::check_limit;
use crate::error::Result;
use crate::limits::MAX_TEXTURE_SIDE;

/// Larger levels of a picture are not kept, since a figure on screen cannot show them.
const MAX_KEPT_SIDE: u32 = 2048;
/// To look through more texels a side than this takes longer than to sample a triangle at each pixel.
const MAX_PLAIN_SIDE: i32 = 6;

pub struct Texture {
    pub(super) image: Arc<Image>,
    pub(super) wraps: [Wrap; 2],
    /// From a vertex's coordinates to the picture's.
    pub(super) placing: Affine2,
}

/// With the number that stands for it in glTF.
#[derive(Clone, Copy, strum::FromRepr)]
pub(super) enum Wrap {
    Repeat = 10497,
    Mirror = 33648,
    Clamp = 33071,
}

pub(super) struct Image {
    file: Vec<u8>,
    size: UVec2,
    /// Each is half the size of the one before. There are none if the file turns out to be damaged.
    levels: OnceLock<Vec<Level>>,
}

struct Level {
    size: UVec2,
    /// sRGB and alpha, row by row.
    pixels: Vec<[u8; 4]>,
}

impl Texture {
    /// The sRGB colour and alpha at `uv`, from 0 to 1, for a pixel that covers `footprint` of the coordinates' area.
    #[inline]
    pub fn sample(&self, uv: Vec2, footprint: f32) -> Vec4 {
        let Some(level) = self.level(footprint) else { return Vec4::ONE };
        let ([left, top], share) = self.place(level, uv);
        let texel = |x, y| f32x4::from_array(self.texel(level, x, y).map(f32::from));
        let row = |y| texel(left, y) * (1.0 - share.x) + texel(left + 1, y) * share.x;
        Vec4::from(((row(top) * (1.0 - share.y) + row(top + 1) * share.y) / 255.0).to_array())
    }

    /// The one colour of a triangle that lies on a few equal texels, as it does where a texture is a palette.
    pub fn plain_colour(&self, [a, b, c]: [Vec2; 3], footprint: f32) -> Option<Vec4> {
        let level = self.level(footprint)?;
        let corner = |uv| IVec2::from(self.place(level, uv).0);
        let (a, b, c) = (corner(a), corner(b), corner(c));
        let (min, max) = (a.min(b).min(c), a.max(b).max(c) + 1);
        let first = self.texel(level, min.x, min.y);
        let is_plain = |y| (min.x..=max.x).all(|x| self.texel(level, x, y) == first);
        ((max - min).max_element() < MAX_PLAIN_SIDE && (min.y..=max.y).all(is_plain))
            .then(|| Vec4::from(first.map(f32::from)) / 255.0)
    }

    fn level(&self, footprint: f32) -> Option<&Level> {
        let (levels, footprint) = (self.image.levels(), footprint * self.placing.matrix2.determinant().abs());
        levels.iter().find(|level| level.pixels.len() as f32 * footprint < 2.0).or(levels.last())
    }

    /// The texel to the upper left of a place, and the share of the way from it to the next.
    fn place(&self, level: &Level, uv: Vec2) -> ([i32; 2], Vec2) {
        let Vec2 { x, y } = self.placing.transform_point2(uv) * level.size.as_vec2() - 0.5;
        let place = f32x4::from_array([x, y, x, y]).fast_max(f32x4::splat(-1e8)).fast_min(f32x4::splat(1e8));
        // Rounding is quick, where `floor` is a slow call on processors that a portable build has to allow for.
        let corner = (place - 0.5).fast_round_int();
        let ([left, top, ..], [right, down, ..]) = (corner.to_array(), (place - corner.round_float()).to_array());
        ([left, top], Vec2::new(right, down))
    }

    fn texel(&self, level: &Level, x: i32, y: i32) -> [u8; 4] {
        let size = level.size.as_ivec2();
        level.pixels[(self.wraps[1].inside(y, size.y) * size.x + self.wraps[0].inside(x, size.x)) as usize]
    }
}

impl Wrap {
    fn inside(self, place: i32, side: i32) -> i32 {
        match self {
            _ if (0..side).contains(&place) => place,
            Self::Repeat => place.rem_euclid(side),
            Self::Mirror => place.rem_euclid(2 * side).min((-1 - place).rem_euclid(2 * side)),
            Self::Clamp => place.clamp(0, side - 1),
        }
    }
}

impl Image {
    /// Reads only the header. `None` for what is neither PNG nor JPEG, which leaves its material plain.
    pub fn new(file: &[u8]) -> Result<Option<Self>> {
        let png = || png::Decoder::new(Cursor::new(file)).read_header_info().ok().map(png::Info::size);
        let jpeg = || {
            let mut decoder = jpeg_decoder(file);
            decoder.decode_headers().ok()?;
            decoder.info().map(|info| (info.width.into(), info.height.into()))
        };
        let Some((width, height)) = png().or_else(jpeg) else { return Ok(None) };
        let excess = format!("a texture of {width} x {height} pixels is past");
        check_limit(width.max(height) as usize, MAX_TEXTURE_SIDE as usize, excess, "a side")
            .map_err(|error| error.hint("export the character with smaller textures"))?;
        Ok(Some(Self { file: file.to_vec(), size: UVec2::new(width, height), levels: OnceLock::new() }))
    }

    pub fn pixel_count(&self) -> usize {
        self.size.element_product() as usize
    }

    fn levels(&self) -> &[Level] {
        self.levels.get_or_init(|| {
            let halved = |level: &Level| (level.pixels.len() > 1).then(|| level.halved());
            let levels = std::iter::successors(self.decode(), halved);
            levels.filter(|level| level.size.max_element() <= MAX_KEPT_SIDE).collect()
        })
    }

    fn decode(&self) -> Option<Level> {
        let png = || {
            let mut decoder = png::Decoder::new(Cursor::new(&self.file));
            decoder.set_transformations(Transformations::normalize_to_color8());
            let mut reader = decoder.read_info().ok()?;
            let mut bytes = vec![0; reader.output_buffer_size()?];
            reader.next_frame(&mut bytes).ok().map(|_| bytes)
        };
        let bytes = png().or_else(|| jpeg_decoder(&self.file).decode().ok())?;
        let channels = bytes.len().checked_div(self.pixel_count()).filter(|&channels| channels > 0)?;
        let pixels = bytes.chunks_exact(channels).map(|pixel| match *pixel {
            [grey] => [grey, grey, grey, u8::MAX],
            [grey, alpha] => [grey, grey, grey, alpha],
            [red, green, blue] => [red, green, blue, u8::MAX],
            _ => [pixel[0], pixel[1], pixel[2], pixel[3]],
        });
        Some(Level { size: self.size, pixels: pixels.collect() })
    }
}

fn jpeg_decoder(file: &[u8]) -> JpegDecoder<ZCursor<&[u8]>> {
    // The limit is ours to enforce, with a message.
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    JpegDecoder::new_with_options(ZCursor::new(file), options)
}

impl Level {
    fn halved(&self) -> Self {
        let (size, last) = ((self.size / 2).max(UVec2::ONE), self.size - 1);
        let pixel = |x: u32, y: u32| {
            let square = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, down)| {
                self.pixels[((2 * y + down).min(last.y) * self.size.x + (2 * x + right).min(last.x)) as usize]
            });
            [0, 1, 2, 3]
                .map(|channel| ((square.iter().map(|pixel| u16::from(pixel[channel])).sum::<u16>() + 2) / 4) as u8)
        };
        Self { size, pixels: (0..size.y).flat_map(|y| (0..size.x).map(move |x| pixel(x, y))).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_triangle_is_plain_only_if_every_texel_that_it_blends_is_the_same() {
        let (size, [red, blue]) = (UVec2::new(8, 1), [[255, 0, 0, 255], [0, 0, 255, 255]]);
        let levels = vec![Level { size, pixels: [[red; 4], [blue; 4]].concat() }].into();
        let image = Arc::new(Image { file: Vec::new(), size, levels });
        let texture = Texture { image, wraps: [Wrap::Repeat; 2], placing: Affine2::IDENTITY };
        let between = |from: f32, to: f32| texture.plain_colour([from, to, to].map(|u| Vec2::new(u, 0.5)), 0.0);
        assert_eq!([between(0.1, 0.4), between(0.6, 0.9)], [Some(Vec4::X + Vec4::W), Some(Vec4::Z + Vec4::W)]);
        assert_eq!([between(0.1, 0.47), between(0.02, 0.3), between(0.2, 1.2), between(-1e30, 1e30)], [None; 4]);
    }
}

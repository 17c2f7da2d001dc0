//! A material's picture. It is decoded when it is first drawn, so converting a take never pays for it.

use std::io::Cursor;
use std::sync::{Arc, OnceLock};

use glam::{Affine2, IVec2, UVec2, Vec2, Vec4};
use png::Transformations;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::error::{Error, Result};
use crate::limits::MAX_TEXTURE_SIDE;

/// Larger levels of a picture are not kept, since a figure on screen cannot show them.
const MAX_KEPT_SIDE: u32 = 2048;

pub struct Texture {
    pub(super) image: Arc<Image>,
    pub(super) wraps: [Wrap; 2],
    /// From a vertex's coordinates to the picture's.
    pub(super) placing: Affine2,
}

#[derive(Clone, Copy)]
pub(super) enum Wrap {
    Repeat,
    Mirror,
    Clamp,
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
    pub fn sample(&self, uv: Vec2, footprint: f32) -> Vec4 {
        let footprint = footprint * self.placing.matrix2.determinant().abs();
        let levels = self.image.levels();
        let is_fine_enough = |level: &&Level| level.pixels.len() as f32 * footprint < 2.0;
        let Some(level) = levels.iter().find(is_fine_enough).or(levels.last()) else { return Vec4::ONE };
        let size = level.size.as_ivec2();
        let place =
            (self.placing.transform_point2(uv) * size.as_vec2() - 0.5).clamp(Vec2::splat(-1e8), Vec2::splat(1e8));
        // `floor` is a slow call on processors that a portable build has to allow for.
        let corner = place.as_ivec2();
        let corner = corner - IVec2::select(corner.as_vec2().cmpgt(place), IVec2::ONE, IVec2::ZERO);
        let share = place - corner.as_vec2();
        let inside = |axis: usize, step: i32| self.wraps[axis].inside(corner[axis] + step, size[axis]) as usize;
        let (left, right, top, bottom) = (inside(0, 0), inside(0, 1), inside(1, 0), inside(1, 1));
        let texel = |x: usize, y: usize| {
            let [red, green, blue, alpha] = level.pixels[y * level.size.x as usize + x];
            Vec4::new(red.into(), green.into(), blue.into(), alpha.into())
        };
        let row = |y| texel(left, y).lerp(texel(right, y), share.x);
        row(top).lerp(row(bottom), share.y) / 255.0
    }
}

impl Wrap {
    pub fn of_code(code: Option<u64>) -> Self {
        match code {
            Some(33071) => Self::Clamp,
            Some(33648) => Self::Mirror,
            _ => Self::Repeat,
        }
    }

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
        if width.max(height) > MAX_TEXTURE_SIDE {
            let cause =
                format!("a texture of {width} x {height} pixels is past the limit of {MAX_TEXTURE_SIDE} a side");
            return Err(Error::new(cause).hint("export the character with smaller textures"));
        }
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

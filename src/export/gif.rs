//! Looping GIFs with one palette, in which each frame holds only what has changed.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use gif::{Encoder, EncodingError, Frame, Repeat};
use glam::{U16Vec2, u16vec2};

use super::film::{Film, Schedule};
use super::palette::{Census, Palette, TRANSPARENT};
use crate::error::{Error, Result};
use crate::limits::MAX_PICTURE_SIDE;
use crate::model::stats::spread;

/// Pictures a second. The format allows 50, but that doubles the size for little gain.
pub const GIF_RATES: RangeInclusive<f64> = 1.0..=34.0;
/// In hundredths of a second. Browsers show a shorter delay as ten.
const SHORTEST_DELAY: u64 = 2;
/// Pictures whose colours make the palette.
const PALETTE_PICTURES: usize = 12;

const _: () = assert!(MAX_PICTURE_SIDE <= u16::MAX as u32, "a GIF counts pixels in 16 bits");

/// After each picture, `progress` is told how many there are in all.
pub fn write_gif(writer: impl Write, mut film: Film, mut progress: impl FnMut(usize)) -> Result<()> {
    let (Schedule { count, rate, .. }, mut census) = (film.schedule, Census::default());
    for picture in spread(0..count, PALETTE_PICTURES) {
        census.add(film.paint(picture)?);
    }
    let mut gif = Gif::new(writer, film.size(), Palette::new(&census))?;
    for picture in 0..count {
        gif.add(film.paint(picture)?, (picture + 1) as f64 / rate)?;
        progress(count);
    }
    gif.finish()
}

struct Gif<W: Write> {
    encoder: Encoder<W>,
    palette: Palette,
    width: usize,
    /// The last picture, which at first is transparent and so unlike any other, and the indices that show it.
    pixels: Vec<[u8; 4]>,
    shown: Vec<u8>,
    /// The last frame waits, since a picture like it only makes it last longer.
    pending: Option<Frame<'static>>,
    /// Hundredths of a second so far. Each delay is counted from this total, so that rounding does not add up.
    elapsed: u64,
}

impl<W: Write> Gif<W> {
    fn new(writer: W, [width, height]: [usize; 2], palette: Palette) -> Result<Self> {
        let mut encoder = Encoder::new(writer, width as u16, height as u16, palette.bytes()).map_err(failure)?;
        encoder.set_repeat(Repeat::Infinite).map_err(failure)?;
        let (pixels, shown) = (vec![[0; 4]; width * height], vec![TRANSPARENT; width * height]);
        Ok(Self { encoder, palette, width, pixels, shown, pending: None, elapsed: 0 })
    }

    /// Shows an opaque picture until `end_s`.
    fn add(&mut self, rgba: &[u8], end_s: f64) -> Result<()> {
        let delay = ((end_s * 100.0).round() as u64).saturating_sub(self.elapsed).max(SHORTEST_DELAY);
        self.elapsed += delay;
        let (patch, delay) = (self.patch_to(rgba), u16::try_from(delay).unwrap_or(u16::MAX));
        if patch.is_none()
            && let Some(last) = &mut self.pending
            && let Some(longer) = last.delay.checked_add(delay)
        {
            last.delay = longer;
            return Ok(());
        }
        let patch = patch.unwrap_or_else(|| Frame::from_indexed_pixels(1, 1, [TRANSPARENT], Some(TRANSPARENT)));
        let last = self.pending.replace(Frame { delay, ..patch });
        last.map_or(Ok(()), |frame| self.encoder.write_frame(&frame).map_err(failure))
    }

    /// The smallest frame that turns the last picture into this one, if they look different. What stays is transparent.
    fn patch_to(&mut self, rgba: &[u8]) -> Option<Frame<'static>> {
        let mut changes = vec![TRANSPARENT; self.shown.len()];
        let (mut least, mut most) = (U16Vec2::MAX, U16Vec2::ZERO);
        let rows = self.pixels.chunks_mut(self.width).zip(rgba.as_chunks().0.chunks(self.width));
        for (y, (old, new)) in rows.enumerate().filter(|(_, (old, new))| old != new) {
            for x in (0..self.width).filter(|&x| old[x] != new[x]) {
                let (slot, index) = (y * self.width + x, self.palette.index_of(new[x]));
                if std::mem::replace(&mut self.shown[slot], index) != index {
                    changes[slot] = index;
                    let place = u16vec2(x as u16, y as u16);
                    (least, most) = (least.min(place), most.max(place));
                }
            }
            old.copy_from_slice(new);
        }
        let size = least.cmple(most).all().then(|| most - least + 1)?;
        let rows = changes.chunks(self.width).skip(least.y.into()).take(size.y.into());
        let indices = rows.map(|row| &row[least.x.into()..=most.x.into()]).collect::<Vec<_>>().concat();
        let frame = Frame::from_indexed_pixels(size.x, size.y, indices, Some(TRANSPARENT));
        Some(Frame { left: least.x, top: least.y, ..frame })
    }

    fn finish(mut self) -> Result<()> {
        self.pending.iter().try_for_each(|frame| self.encoder.write_frame(frame)).map_err(failure)?;
        self.encoder.into_inner().map(drop).map_err(failure)
    }
}

fn failure(error: EncodingError) -> Error {
    match error {
        EncodingError::Io(error) => error.into(),
        other => io::Error::other(other).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BLACK: [u8; 4] = [0, 0, 0, 255];
    const RED: [u8; 4] = [255, 0, 0, 255];

    /// The frames of a 3 x 2 film whose pictures each have one red pixel.
    fn frames(red_pixels: &[usize], rate: f64) -> Vec<Frame<'static>> {
        let mut file = Vec::new();
        let mut gif = Gif::new(&mut file, [3, 2], Palette::new(&Census::default())).unwrap();
        for (count, &red) in (1..).zip(red_pixels) {
            let pixels: [_; 6] = std::array::from_fn(|pixel| if pixel == red { RED } else { BLACK });
            gif.add(pixels.as_flattened(), f64::from(count) / rate).unwrap();
        }
        gif.finish().unwrap();
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        options.read_info(file.as_slice()).unwrap().into_iter().map(Result::unwrap).collect()
    }

    fn delays(red_pixels: &[usize], rate: f64) -> Vec<u16> {
        frames(red_pixels, rate).iter().map(|frame| frame.delay).collect()
    }

    #[test]
    fn a_frame_holds_only_what_changed() {
        let second = &frames(&[1, 5], 10.0)[1];
        assert_eq!([second.left, second.top, second.width, second.height], [1, 0, 2, 2]);
        assert_eq!(second.buffer.as_chunks().0, [BLACK, [0; 4], [0; 4], RED]);
    }

    #[test]
    fn rounding_the_delays_does_not_change_the_length() {
        assert_eq!(delays(&[0, 1, 2, 3, 4, 5], 30.0), [3, 4, 3, 3, 4, 3]);
    }

    #[test]
    fn a_still_picture_is_one_frame_for_as_long_as_a_delay_can_be() {
        assert_eq!(delays(&[0, 0, 0, 1], 10.0), [30, 10]);
        assert_eq!(delays(&[0; 700], 1.0), [65_500, 4_500]);
    }
}

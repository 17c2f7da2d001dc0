//! Looping GIFs with one palette, in which each frame holds only what has changed.

use std::io::{self, Write};
use std::ops::{Range, RangeInclusive};

use gif::{Encoder, EncodingError, Frame, Repeat};

use super::Film;
use super::palette::{Census, Palette, TRANSPARENT};
use crate::error::{Error, Result};
use crate::model::stats::spread;

/// Pictures a second. The format allows 50, but that doubles the size for little gain.
pub const GIF_RATES: RangeInclusive<f64> = 1.0..=34.0;
/// In hundredths of a second. Browsers show a shorter delay as ten.
const SHORTEST_DELAY: u64 = 2;
/// Pictures whose colours make the palette.
const PALETTE_PICTURES: usize = 12;

/// Calls `advance` after each picture.
pub fn write_gif(writer: impl Write, film: &mut Film, advance: impl Fn()) -> Result<()> {
    let mut census = Census::default();
    spread(0..film.picture_count(), PALETTE_PICTURES).for_each(|picture| census.add(film.paint(picture)));
    let mut gif = Gif::new(writer, film.size(), Palette::new(&census))?;
    for picture in 0..film.picture_count() {
        let end_s = (picture + 1) as f64 / film.rate();
        gif.add(film.paint(picture), end_s)?;
        advance();
    }
    gif.finish()
}

struct Gif<W: Write> {
    encoder: Encoder<W>,
    palette: Palette,
    width: usize,
    /// The last picture, and the palette indices that show it.
    pixels: Vec<[u8; 4]>,
    shown: Vec<u8>,
    /// The last frame waits, since a picture like it only makes it last longer.
    pending: Option<Frame<'static>>,
    /// Hundredths of a second so far. Each delay is counted from this total, so that rounding does not add up.
    elapsed: u64,
}

impl<W: Write> Gif<W> {
    fn new(writer: W, size: [u32; 2], palette: Palette) -> Result<Self> {
        let [Ok(width), Ok(height)] = size.map(u16::try_from) else {
            return Err(Error::new(format!("a GIF has at most {} pixels each way", u16::MAX)));
        };
        let mut encoder = Encoder::new(writer, width, height, palette.bytes()).map_err(failure)?;
        encoder.set_repeat(Repeat::Infinite).map_err(failure)?;
        let (width, area) = (usize::from(width), usize::from(width) * usize::from(height));
        let (pixels, shown) = (vec![[0; 4]; area], vec![TRANSPARENT; area]);
        Ok(Self { encoder, palette, width, pixels, shown, pending: None, elapsed: 0 })
    }

    /// Shows an opaque picture until `end_s`.
    fn add(&mut self, rgba: &[u8], end_s: f64) -> Result<()> {
        let delay = ((end_s * 100.0).round() as u64).saturating_sub(self.elapsed).max(SHORTEST_DELAY);
        self.elapsed += delay;
        let (delay, changes) = (u16::try_from(delay).unwrap_or(u16::MAX), self.changes(rgba.as_chunks().0));
        match (changes, &mut self.pending) {
            (None, Some(last)) if last.delay.checked_add(delay).is_some() => last.delay += delay,
            (changes, _) => {
                self.flush()?;
                let frame = changes.unwrap_or_else(|| patch(0..1, 0..1, vec![TRANSPARENT]));
                self.pending = Some(Frame { delay, ..frame });
            }
        }
        Ok(())
    }

    /// The smallest rectangle that turns the last picture into this one, if they differ.
    fn changes(&mut self, pixels: &[[u8; 4]]) -> Option<Frame<'static>> {
        let mut changed = vec![TRANSPARENT; pixels.len()];
        let ([mut left, mut top], [mut right, mut bottom]) = ([usize::MAX; 2], [0; 2]);
        for (y, (old, new)) in self.pixels.chunks_mut(self.width).zip(pixels.chunks(self.width)).enumerate() {
            if old == new {
                continue;
            }
            for x in (0..self.width).filter(|&x| old[x] != new[x]) {
                let (slot, index) = (y * self.width + x, self.palette.index_of(new[x]));
                if self.shown[slot] != index {
                    (self.shown[slot], changed[slot]) = (index, index);
                    (left, top, right, bottom) = (left.min(x), top.min(y), right.max(x + 1), y + 1);
                }
            }
            old.copy_from_slice(new);
        }
        let rows = changed.chunks(self.width).take(bottom).skip(top);
        (right > 0)
            .then(|| patch(left..right, top..bottom, rows.map(|row| &row[left..right]).collect::<Vec<_>>().concat()))
    }

    fn flush(&mut self) -> Result<()> {
        self.pending.take().map_or(Ok(()), |frame| self.encoder.write_frame(&frame).map_err(failure))
    }

    fn finish(mut self) -> Result<()> {
        self.flush()?;
        self.encoder.into_inner().map(drop).map_err(failure)
    }
}

/// A frame that is laid over the one before.
fn patch(columns: Range<usize>, rows: Range<usize>, indices: Vec<u8>) -> Frame<'static> {
    let [left, top, width, height] = [columns.start, rows.start, columns.len(), rows.len()].map(|side| side as u16);
    let (dispose, transparent) = (gif::DisposalMethod::Keep, Some(TRANSPARENT));
    Frame { left, top, width, height, dispose, transparent, buffer: indices.into(), ..Frame::default() }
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

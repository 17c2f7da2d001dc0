//! Looping GIFs with one palette, in which each frame holds only what has changed.

use std::io::{self, Write};
use std::ops::{ControlFlow, RangeInclusive};

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use super::Film;
use super::difference::{Differ, Patch};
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

pub fn write_gif(
    writer: impl Write,
    mut film: Film,
    progress: impl FnMut(usize, usize) -> ControlFlow<()>,
) -> Result<()> {
    let mut census = Census::default();
    for picture in spread(0..film.picture_count(), PALETTE_PICTURES) {
        census.add(film.paint(picture));
    }
    let mut gif = Gif::new(writer, film.size(), Palette::new(&census))?;
    let rate = film.rate();
    film.play(|picture, rgba| gif.add(rgba, (picture + 1) as f64 / rate), progress)?;
    gif.finish()
}

struct Gif<W: Write> {
    encoder: Encoder<W>,
    differ: Differ,
    /// The last frame waits, since a picture like it only makes it last longer.
    pending: Option<Frame<'static>>,
    /// Hundredths of a second so far. Each delay is counted from this total, so that rounding does not add up.
    elapsed: u64,
}

impl<W: Write> Gif<W> {
    fn new(writer: W, size: [u32; 2], palette: Palette) -> Result<Self> {
        let mut encoder = Encoder::new(writer, size[0] as u16, size[1] as u16, palette.bytes()).map_err(failure)?;
        encoder.set_repeat(Repeat::Infinite).map_err(failure)?;
        Ok(Self { encoder, differ: Differ::new(size, palette), pending: None, elapsed: 0 })
    }

    /// Shows an opaque picture until `end_s`.
    fn add(&mut self, rgba: &[u8], end_s: f64) -> Result<()> {
        let delay = self.delay_until(end_s);
        let patch = self.differ.patch_to(rgba);
        if patch.is_none()
            && let Some(last) = &mut self.pending
            && let Some(longer) = last.delay.checked_add(delay)
        {
            last.delay = longer;
            return Ok(());
        }
        self.flush()?;
        self.pending = Some(frame(patch.unwrap_or_else(Patch::blank), delay));
        Ok(())
    }

    fn delay_until(&mut self, end_s: f64) -> u16 {
        let end = (end_s * 100.0).round() as u64;
        let delay = end.saturating_sub(self.elapsed).max(SHORTEST_DELAY);
        self.elapsed += delay;
        u16::try_from(delay).unwrap_or(u16::MAX)
    }

    fn flush(&mut self) -> Result<()> {
        self.pending.take().map_or(Ok(()), |frame| self.encoder.write_frame(&frame).map_err(failure))
    }

    fn finish(mut self) -> Result<()> {
        self.flush()?;
        self.encoder.into_inner().map(drop).map_err(failure)
    }
}

fn frame(Patch { corner, size, indices }: Patch, delay: u16) -> Frame<'static> {
    Frame {
        left: corner.x as u16,
        top: corner.y as u16,
        width: size.x as u16,
        height: size.y as u16,
        buffer: indices.into(),
        delay,
        dispose: DisposalMethod::Keep,
        transparent: Some(TRANSPARENT),
        ..Frame::default()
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

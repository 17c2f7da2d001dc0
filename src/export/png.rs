//! Still pictures.

use std::io::{self, Write};

use png::Compression;

use super::fill::{Glyphs, Rows};
use crate::error::Result;
use crate::scene::{DrawList, Shape};

/// Pictures up to this size are squeezed harder, since a report embeds hundreds. For a larger one that would take
/// longer than all the rest of a render.
const THUMBNAIL_PIXELS: u32 = 100_000;
/// Rows that are painted and written at a time. To touch a whole picture's memory would take longer than to paint it.
const BAND_ROWS: usize = 32;

/// Writes rows of RGBA pixels, top row first, as an opaque picture: alpha is dropped.
pub fn write_png(writer: impl Write, width: u32, height: u32, rgba: &[u8]) -> Result<()> {
    Ok(encode(writer, [width, height], |write| write(rgba.as_chunks().0))?)
}

pub fn write_picture(writer: impl Write, list: &DrawList) -> Result<()> {
    let (width, height) = (list.size.x as usize, list.size.y as usize);
    // A mesh would be shaded anew for each band.
    let band_rows = if list.shapes.iter().any(|shape| matches!(shape, Shape::Mesh(_))) { height } else { BAND_ROWS };
    let (mut pixels, mut glyphs) = (vec![[0; 4]; width * band_rows], Glyphs::new());
    Ok(encode(writer, list.size.as_uvec2().into(), |write| {
        (0..height).step_by(band_rows).try_for_each(|top| {
            let mut rows = Rows { pixels: &mut pixels[..width * band_rows.min(height - top)], width, top };
            rows.clear(list.background);
            rows.draw(&list.shapes, &mut glyphs);
            write(rows.pixels)
        })
    })?)
}

/// Takes some whole rows of pixels.
type WriteRows<'a> = &'a mut dyn FnMut(&[[u8; 4]]) -> io::Result<()>;

fn encode(writer: impl Write, size: [u32; 2], fill: impl FnOnce(WriteRows) -> io::Result<()>) -> io::Result<()> {
    let [width, height] = size;
    let mut encoder = png::Encoder::new(writer, width, height);
    let compression = if width * height <= THUMBNAIL_PIXELS { Compression::Balanced } else { Compression::Fastest };
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(compression);
    let mut image = encoder.write_header()?;
    let (mut stream, mut rgb) = (image.stream_writer()?, vec![0; 3 * width as usize + 1]);
    fill(&mut |pixels| {
        pixels.chunks(width as usize).try_for_each(|row| {
            // Four bytes are copied faster than three, and the next pixel overwrites the alpha.
            row.iter().enumerate().for_each(|(column, pixel)| rgb[3 * column..][..4].copy_from_slice(pixel));
            stream.write_all(&rgb[..3 * row.len()])
        })
    })?;
    stream.finish()?;
    Ok(image.finish()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pixels_come_back_opaque() {
        let mut file = Vec::new();
        write_png(&mut file, 2, 1, &[1, 2, 3, 255, 4, 5, 6, 0]).unwrap();
        let mut pixels = [0; 6];
        let info = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap().next_frame(&mut pixels).unwrap();
        assert_eq!((info.width, info.height, pixels), (2, 1, [1, 2, 3, 4, 5, 6]));
    }
}

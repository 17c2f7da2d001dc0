//! Still pictures.

use std::io::Write;

use png::Compression;

use crate::error::Result;

/// Pictures up to this size are squeezed harder, since a report embeds hundreds. For a larger one that would take
/// longer than all the rest of a render.
const THUMBNAIL_PIXELS: usize = 100_000;

/// Writes rows of RGBA pixels, top row first, as an opaque picture: alpha is dropped.
pub fn write_png(writer: impl Write, width: u32, height: u32, rgba: &[u8]) -> Result<()> {
    let pixels: &[[u8; 4]] = rgba.as_chunks().0;
    let mut encoder = png::Encoder::new(writer, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(if pixels.len() <= THUMBNAIL_PIXELS {
        Compression::Balanced
    } else {
        Compression::Fastest
    });
    let written = encoder.write_header().and_then(|mut image| {
        let mut stream = image.stream_writer()?;
        let mut rgb = vec![0; 3 * width as usize + 1];
        for row in pixels.chunks(width as usize) {
            // Four bytes are copied faster than three, and the next pixel overwrites the alpha.
            row.iter().enumerate().for_each(|(column, pixel)| rgb[3 * column..][..4].copy_from_slice(pixel));
            stream.write_all(&rgb[..3 * row.len()])?;
        }
        stream.finish()?;
        image.finish()
    });
    Ok(written.map_err(std::io::Error::from)?)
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

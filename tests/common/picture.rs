//! Reading pictures back.

use std::io::Cursor;
use std::path::Path;

/// A level that is this far from another is plainly a different colour.
const PLAIN_DIFFERENCE: u8 = 48;

/// An opaque picture.
#[derive(Clone, PartialEq)]
pub struct Picture {
    /// Width and height.
    pub size: [usize; 2],
    /// RGB, row by row from the top.
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// Reads an RGB PNG file.
    pub fn open(path: impl AsRef<Path>) -> Self {
        Self::from_png(&std::fs::read(path).unwrap())
    }

    /// Decodes an RGB PNG.
    pub fn from_png(bytes: &[u8]) -> Self {
        let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
        assert_eq!(reader.output_color_type(), (png::ColorType::Rgb, png::BitDepth::Eight));
        let size = [reader.info().width, reader.info().height].map(|side| side as usize);
        let mut pixels = vec![[0; 3]; size[0] * size[1]];
        reader.next_frame(pixels.as_flattened_mut()).unwrap();
        Self { size, pixels }
    }

    /// The columns and rows of the pixels that are strongly coloured, as a figure's are and text's are not.
    pub fn coloured(&self) -> impl Iterator<Item = [usize; 2]> {
        let is_coloured =
            |pixel: &[u8; 3]| pixel.iter().max().unwrap() - pixel.iter().min().unwrap() > PLAIN_DIFFERENCE;
        let found = self.pixels.iter().enumerate().filter(move |(_, pixel)| is_coloured(pixel));
        found.map(|(index, _)| [index % self.size[0], index / self.size[0]])
    }

    /// How many pixels plainly differ from those of a picture of the same size.
    pub fn pixels_unlike(&self, other: &Self) -> usize {
        assert_eq!(self.size, other.size);
        let differ = |(a, b): &(&[u8; 3], &[u8; 3])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > PLAIN_DIFFERENCE);
        self.pixels.iter().zip(&other.pixels).filter(differ).count()
    }
}

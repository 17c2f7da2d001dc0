//! The parameter section of a C3D file: groups of named, typed arrays.

use super::BLOCK_BYTES;
use crate::error::{Error, Result};

/// A dimension is stored in one byte.
pub const MAX_DIMENSION: usize = 255;
/// The length of a record is a signed 16-bit number, which 255 texts of this many bytes just fit.
pub const MAX_TEXT_BYTES: usize = 127;
const INTEL: u8 = 84;

pub struct Parameters {
    bytes: Vec<u8>,
    group: i8,
}

impl Parameters {
    pub fn new() -> Self {
        Self { bytes: vec![1, super::KEY, 0, INTEL], group: 0 }
    }

    /// Starts the group to which the next parameters belong.
    pub fn group(&mut self, name: &str) {
        self.group += 1;
        self.record(-self.group, name, &[]);
    }

    /// Returns where the value lies in the section.
    pub fn integer(&mut self, name: &str, value: u16) -> usize {
        self.array(name, 2, &[], &value.to_le_bytes());
        self.bytes.len() - 3
    }

    /// A number too large for one word, as the low word and then the high one.
    pub fn long_integer(&mut self, name: &str, value: u32) {
        self.array(name, 2, &[2], &value.to_le_bytes());
    }

    pub fn floats(&mut self, name: &str, dimensions: &[usize], values: &[f32]) {
        self.array(name, 4, dimensions, &values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>());
    }

    /// A text past the length of one dimension is folded into rows.
    pub fn text(&mut self, name: &str, text: &str) {
        let folded = [MAX_DIMENSION, text.len().div_ceil(MAX_DIMENSION)];
        let dimensions = if text.len() > MAX_DIMENSION { &folded[..] } else { &[text.len()] };
        let mut bytes = text.as_bytes().to_vec();
        bytes.resize(dimensions.iter().product(), b' ');
        self.array(name, -1, dimensions, &bytes);
    }

    /// Texts past the length of one dimension go on in `NAME2`, `NAME3` and so on.
    pub fn texts(&mut self, name: &str, texts: &[String]) {
        for (index, texts) in texts.chunks(MAX_DIMENSION).enumerate() {
            let texts = texts.iter().map(|text| &text[..text.floor_char_boundary(MAX_TEXT_BYTES)]);
            let width = texts.clone().map(str::len).fold(1, usize::max);
            let padded = texts.flat_map(|text| text.bytes().chain(std::iter::repeat(b' ')).take(width));
            let bytes: Vec<u8> = padded.collect();
            let name = if index == 0 { name.to_owned() } else { format!("{name}{}", index + 1) };
            self.array(&name, -1, &[width, bytes.len() / width], &bytes);
        }
    }

    /// The section in whole blocks. A record whose name has no letters ends it.
    pub fn finish(mut self) -> Result<Vec<u8>> {
        let blocks = (self.bytes.len() + 2).div_ceil(BLOCK_BYTES);
        self.bytes[2] = u8::try_from(blocks).map_err(|_| {
            Error::new("the joints' names do not fit in a C3D file").hint("keep fewer with --body or --joints")
        })?;
        self.bytes.resize(blocks * BLOCK_BYTES, 0);
        Ok(self.bytes)
    }

    /// `kind` is the bytes of one number, or -1 for text.
    fn array(&mut self, name: &str, kind: i8, dimensions: &[usize], data: &[u8]) {
        let mut value = vec![kind.cast_unsigned(), dimensions.len() as u8];
        value.extend(dimensions.iter().map(|&length| length as u8));
        value.extend(data);
        self.record(self.group, name, &value);
    }

    fn record(&mut self, group: i8, name: &str, value: &[u8]) {
        self.bytes.extend([name.len() as u8, group.cast_unsigned()]);
        self.bytes.extend(name.bytes());
        // The step to the next record counts itself, and the length of the empty description.
        self.bytes.extend((value.len() as u16 + 3).to_le_bytes());
        self.bytes.extend(value);
        self.bytes.push(0);
    }
}

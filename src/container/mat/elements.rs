//! The tagged runs of bytes of which a MAT file is made.

use crate::container::element::{self, Class};
use crate::container::guard::damaged;
use crate::error::{Error, Result};

pub const MATRIX: u32 = 14;
pub const COMPRESSED: u32 = 15;
const UTF8: u32 = 16;
/// MATLAB allows more axes, but no recording has them.
const MAX_INTEGERS: usize = 32;

pub struct Element<'a> {
    pub kind: u32,
    pub bytes: &'a [u8],
    pub is_big_endian: bool,
}

impl Element<'_> {
    /// Takes off the first of the elements that this one holds.
    pub fn next(&mut self) -> Result<Self> {
        let cut = || unreadable("it ends inside a variable");
        let word = |at: usize| {
            let bytes = *self.bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(cut)?;
            Ok::<_, Error>(if self.is_big_endian { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) })
        };
        // An element of up to four bytes has its length in the upper half of its type.
        let (kind, start, length) = match word(0)? {
            tag if tag >> 16 != 0 => (tag & 0xffff, 4, tag >> 16),
            kind => (kind, 8, word(4)?),
        };
        let bytes = self.bytes[start..].get(..length as usize).ok_or_else(cut)?;
        let end = (start + bytes.len()).next_multiple_of(if kind == COMPRESSED { 1 } else { 8 });
        self.bytes = self.bytes.get(end..).unwrap_or_default();
        Ok(Self { kind, bytes, ..*self })
    }

    /// How its numbers are stored, which may be more compactly than their class says.
    pub fn number(&self) -> Result<element::Element> {
        let (class, bytes) = match self.kind {
            1 => (Class::Signed, 1),
            2 => (Class::Unsigned, 1),
            3 => (Class::Signed, 2),
            4 | 17 => (Class::Unsigned, 2),
            5 => (Class::Signed, 4),
            6 | 18 => (Class::Unsigned, 4),
            7 => (Class::Float, 4),
            9 => (Class::Float, 8),
            12 => (Class::Signed, 8),
            13 => (Class::Unsigned, 8),
            _ => (Class::Float, 0),
        };
        element::Element::new(class, bytes, self.is_big_endian).ok_or_else(|| unreadable("a number has no known type"))
    }

    /// Flags, a shape or a width.
    pub fn integers(&self) -> Result<Vec<usize>> {
        Ok(self.number()?.integers(self.bytes).take(MAX_INTEGERS).map(|integer| integer as usize).collect())
    }

    /// In UTF-16, as MATLAB counts them.
    pub fn letters(&self) -> Result<Vec<u16>> {
        if self.kind == UTF8 {
            return Ok(String::from_utf8_lossy(self.bytes).encode_utf16().collect());
        }
        Ok(self.number()?.integers(self.bytes).map(|letter| letter as u16).collect())
    }
}

pub fn unreadable(detail: impl std::fmt::Display) -> Error {
    damaged("MAT", detail)
}

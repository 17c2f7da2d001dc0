//! The ways in which C3D files store numbers.

/// With the number that stands for it in the fourth byte of the parameter section.
#[derive(Debug, Clone, Copy, PartialEq, strum::FromRepr)]
pub enum Processor {
    Intel = 84,
    Dec = 85,
    Mips = 86,
}

/// How a file of integers stores the values of a frame: coordinates are scaled, and analog samples may be unsigned.
pub struct Integers {
    pub scale: f32,
    pub points: usize,
    pub has_unsigned_analogs: bool,
}

impl Integers {
    pub fn value(&self, (index, word): (usize, u16)) -> f32 {
        let (unit, is_unsigned) = self.at(index);
        unit * if is_unsigned { f32::from(word) } else { f32::from(word.cast_signed()) }
    }

    /// `None` for a value that does not fit.
    pub fn word(&self, (index, value): (usize, &f32)) -> Option<u16> {
        let (unit, is_unsigned) = self.at(index);
        let count = (value / unit).round() as i32;
        if is_unsigned { u16::try_from(count).ok() } else { i16::try_from(count).ok().map(i16::cast_unsigned) }
    }

    fn at(&self, index: usize) -> (f32, bool) {
        let is_point = index < 4 * self.points;
        (if is_point && index % 4 < 3 { self.scale } else { 1.0 }, !is_point && self.has_unsigned_analogs)
    }
}

impl Processor {
    pub fn word(self, bytes: &[u8], at: usize) -> Option<u16> {
        let pair = *bytes.get(at..)?.first_chunk()?;
        Some(if self == Self::Mips { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) })
    }

    pub fn float(self, bytes: &[u8], at: usize) -> Option<f32> {
        Some(self.float_of(*bytes.get(at..)?.first_chunk()?))
    }

    #[inline]
    pub fn float_of(self, [a, b, c, d]: [u8; 4]) -> f32 {
        match self {
            Self::Intel => f32::from_le_bytes([a, b, c, d]),
            Self::Mips => f32::from_be_bytes([a, b, c, d]),
            // A VAX float has its halves swapped, and an exponent that is two greater.
            Self::Dec => f32::from_le_bytes([c, d, a, b]) / 4.0,
        }
    }
}

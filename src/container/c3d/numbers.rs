//! The three ways in which C3D files store numbers.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Processor {
    Intel,
    Dec,
    Mips,
}

impl Processor {
    /// From the fourth byte of the parameter section.
    pub fn from_code(code: u8) -> Option<Self> {
        match code {
            84 => Some(Self::Intel),
            85 => Some(Self::Dec),
            86 => Some(Self::Mips),
            _ => None,
        }
    }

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

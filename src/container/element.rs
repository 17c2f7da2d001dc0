//! Numbers as binary files store them.

use std::io::{self, Read};

use half::f16;

use super::Values;

/// Bytes that are read and decoded at a time, so that an array is never held twice.
const STEP_BYTES: usize = 256 << 10;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Class {
    Float,
    Signed,
    Unsigned,
}

/// How one number is stored.
#[derive(Debug, Clone, Copy)]
pub struct Element {
    pub class: Class,
    pub bytes: usize,
    is_big_endian: bool,
}

impl Element {
    /// `None` for a size that no usual number has.
    pub fn new(class: Class, bytes: usize, is_big_endian: bool) -> Option<Self> {
        let is_usual = matches!(bytes, 2 | 4 | 8) || bytes == 1 && class != Class::Float;
        is_usual.then_some(Self { class, bytes, is_big_endian })
    }

    /// What each number takes in `Values`.
    pub fn decoded_bytes(self) -> usize {
        if self.bytes <= 2 || self.bytes == 4 && self.class == Class::Float { 4 } else { 8 }
    }

    pub fn values(self, raw: &[u8]) -> Values {
        let mut values = self.no_values();
        self.decode(raw, &mut values);
        values
    }

    /// Up to `count` numbers, and fewer where the bytes end.
    pub fn read(self, bytes: impl Read, count: usize) -> io::Result<Values> {
        let mut bytes = bytes.take(count.saturating_mul(self.bytes) as u64);
        let (mut values, mut raw) = (self.no_values(), Vec::new());
        while bytes.by_ref().take(STEP_BYTES as u64).read_to_end(&mut raw)? > 0 {
            self.decode(&raw, &mut values);
            raw.clear();
        }
        Ok(values)
    }

    fn no_values(self) -> Values {
        if self.decoded_bytes() == 4 { Values::F32(Vec::new()) } else { Values::F64(Vec::new()) }
    }

    fn decode(self, raw: &[u8], values: &mut Values) {
        let numbers = raw.chunks_exact(self.bytes).map(|bytes| self.number(bytes));
        let is_plain = self.class == Class::Float && self.bytes >= 4 && !self.is_big_endian;
        match values {
            Values::F32(own) if is_plain => own.extend(raw.as_chunks().0.iter().copied().map(f32::from_le_bytes)),
            Values::F64(own) if is_plain => own.extend(raw.as_chunks().0.iter().copied().map(f64::from_le_bytes)),
            Values::F32(own) => own.extend(numbers.map(|number| number as f32)),
            Values::F64(own) => own.extend(numbers),
        }
    }

    /// `bytes` are those of one number.
    #[inline]
    pub fn number(self, bytes: &[u8]) -> f64 {
        match (self.class, self.bytes) {
            (Class::Float, 2) => f16::from_bits(self.bits(bytes) as u16).into(),
            (Class::Float, 4) => f32::from_bits(self.bits(bytes) as u32).into(),
            (Class::Float, _) => f64::from_bits(self.bits(bytes)),
            (Class::Signed, _) => self.integer(bytes) as f64,
            (Class::Unsigned, _) => self.bits(bytes) as f64,
        }
    }

    pub fn integer(self, bytes: &[u8]) -> i64 {
        let unused = if self.class == Class::Signed { 64 - 8 * self.bytes } else { 0 };
        ((self.bits(bytes) << unused) as i64) >> unused
    }

    #[inline]
    fn bits(self, bytes: &[u8]) -> u64 {
        let push = |bits: u64, byte: &u8| (bits << 8) | u64::from(*byte);
        if self.is_big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) }
    }
}

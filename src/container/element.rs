//! Numbers as binary files store them.

use std::io::{self, Read};

use half::f16;

use super::Values;

pub const DAY_S: f64 = 86_400.0;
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
    /// For one of NumPy's dates or durations, which is read as seconds.
    counts_per_second: Option<f64>,
}

impl Element {
    /// `None` for a size that no usual number has.
    pub fn new(class: Class, bytes: usize, is_big_endian: bool) -> Option<Self> {
        let is_usual = matches!(bytes, 2 | 4 | 8) || bytes == 1 && class != Class::Float;
        is_usual.then_some(Self { class, bytes, is_big_endian, counts_per_second: None })
    }

    /// The same integer, as a date or a duration if NumPy's name of its type says so: `datetime64[ms]` or `<m8[us]`.
    pub fn with_time_unit(self, numpy_type: &str) -> Self {
        // pandas names no unit for nanoseconds.
        let unnamed = matches!(numpy_type, "datetime64" | "timedelta64").then_some("ns");
        let unit = numpy_type.split(['[', ']', ',']).nth(1).or(unnamed).filter(|_| self.bytes == 8);
        Self { counts_per_second: unit.and_then(counts_per_second), ..self }
    }

    pub fn is_time(self) -> bool {
        self.counts_per_second.is_some()
    }

    /// What each number takes in `Values`.
    pub fn decoded_bytes(self) -> usize {
        if self.bytes <= 2 || self.bytes == 4 && self.class == Class::Float { 4 } else { 8 }
    }

    pub fn values(self, raw: &[u8]) -> Values {
        let mut values = if self.decoded_bytes() == 4 { Values::F32(Vec::new()) } else { Values::F64(Vec::new()) };
        self.decode(raw, &mut values);
        values
    }

    /// Up to `count` numbers, and fewer where the bytes end.
    pub fn read(self, bytes: impl Read, count: usize) -> io::Result<Values> {
        let mut bytes = bytes.take(count.saturating_mul(self.bytes) as u64);
        let (mut values, mut raw) = (self.values(&[]), Vec::new());
        while bytes.by_ref().take(STEP_BYTES as u64).read_to_end(&mut raw)? > 0 {
            self.decode(&raw, &mut values);
            raw.clear();
        }
        Ok(values)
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
            (Class::Signed, _) => match (self.integer(bytes), self.counts_per_second) {
                (integer, None) => integer as f64,
                // NumPy's "not a time".
                (i64::MIN, _) => f64::NAN,
                (count, Some(rate)) => count as f64 / rate,
            },
            (Class::Unsigned, _) => self.bits(bytes) as f64,
        }
    }

    pub fn integers(self, raw: &[u8]) -> impl Iterator<Item = i64> {
        raw.chunks_exact(self.bytes).map(move |bytes| self.integer(bytes))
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

/// Of a unit of time as NumPy or NetCDF spells it.
pub fn counts_per_second(unit: &str) -> Option<f64> {
    Some(match unit {
        "ns" | "nanoseconds" => 1e9,
        "us" | "microseconds" => 1e6,
        "ms" | "milliseconds" => 1e3,
        "s" | "seconds" => 1.0,
        "minutes" => 1.0 / 60.0,
        "hours" => 1.0 / 3_600.0,
        "days" => 1.0 / DAY_S,
        _ => return None,
    })
}

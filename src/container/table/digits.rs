//! The quick way to read the numbers that fill most tables: a sign, a few digits and a decimal mark.
//!
//! It reads the first eight bytes as one integer. That takes under half the time of `fast_float2` on Kinect
//! rows, and it also knows the decimal comma. Any other number is left to `fast_float2`.

/// A sign, eight more bytes, and the one that follows them.
const HEAD_BYTES: usize = 10;
/// As many as always fit in a `u64`.
const MOST_DIGITS: usize = 18;
/// Up to this an `f64` holds the digits exactly, so that one division rounds correctly.
const MOST_EXACT: u64 = 1 << 53;
const POWERS_OF_TEN: [f64; MOST_DIGITS] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17];

/// The value and the length of the first cell of `bytes`, if it holds such a number.
#[inline(always)]
pub fn decimal_cell(bytes: &[u8], mark: u8, separator: u8) -> Option<(f64, usize)> {
    let mut padded;
    let bytes = if bytes.len() < HEAD_BYTES {
        padded = [separator; HEAD_BYTES];
        padded[..bytes.len()].copy_from_slice(bytes);
        &padded
    } else {
        bytes
    };
    let is_negative = bytes[0] == b'-';
    let start = usize::from(is_negative);
    // A digit's byte becomes its value, and every other byte gets its top bit set in `others`.
    let word = u64::from_le_bytes(*bytes[start..].first_chunk()?) ^ in_each_byte(b'0');
    let others = (word.wrapping_add(in_each_byte(0x80 - 10)) | word) & in_each_byte(0x80);
    let cell = Digits { bytes, start, word, others, separator };
    // Metres and shares of a picture have one whole digit, and with that constant the work is a fifth less.
    let (size, end) = if others as u16 == 0x8000 && bytes[start + 1] == mark {
        cell.with_mark_at(1)?
    } else {
        match first_marked(others) {
            whole @ 1..8 if bytes[start + whole] == mark => cell.with_mark_at(whole)?,
            whole @ 1..8 if bytes[start + whole] == separator => (value_of(word, whole) as f64, start + whole),
            _ => return None,
        }
    };
    // Signs come at random, so a branch on one is often mispredicted.
    Some((f64::from_bits(size.to_bits() | u64::from(is_negative) << 63), end))
}

/// A cell whose eight bytes from `start` have been read as `word`.
struct Digits<'a> {
    bytes: &'a [u8],
    start: usize,
    word: u64,
    others: u64,
    separator: u8,
}

impl Digits<'_> {
    /// Its size and its end, if `whole` digits come before the decimal mark.
    #[inline(always)]
    fn with_mark_at(self, whole: usize) -> Option<(f64, usize)> {
        let Self { bytes, start, word, others, separator } = self;
        // The whole part moves up over the mark, and leaves a leading zero.
        let whole_bits = (1 << (8 * whole)) - 1;
        let word = (word & whole_bits) << 8 | word & !whole_bits << 8;
        let number = |digits: u64, end| (digits.cast_signed() as f64 / POWERS_OF_TEN[end - start - whole - 1], end);
        let (digits, end) = match others & (others - 1) {
            0 if bytes[start + 8] == separator => return Some(number(value_of(word, 8), start + 8)),
            0 => append_digits(value_of(word, 8), bytes, start + 8),
            later => (value_of(word, first_marked(later)), start + first_marked(later)),
        };
        let is_whole_cell = bytes.get(end).is_none_or(|next| *next == separator);
        (is_whole_cell && end <= MOST_DIGITS && digits <= MOST_EXACT).then(|| number(digits, end))
    }
}

const fn in_each_byte(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// The place of the first byte that is not zero, or 8.
fn first_marked(word: u64) -> usize {
    word.trailing_zeros() as usize / 8
}

/// The number in the first `count` bytes, each a digit. Neighbours are merged into pairs, then fours, then all eight.
fn value_of(word: u64, count: usize) -> u64 {
    let digits = word << (64 - 8 * count);
    let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

fn append_digits(mut number: u64, bytes: &[u8], mut at: usize) -> (u64, usize) {
    while let Some(digit @ 0..=9) = bytes.get(at).map(|byte| byte.wrapping_sub(b'0')) {
        number = number.wrapping_mul(10).wrapping_add(u64::from(digit));
        at += 1;
    }
    (number, at)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn what_is_not_a_short_number_is_left_to_the_full_parser() {
        for text in [
            "",
            "-",
            ".",
            "-.",
            "nan",
            "+1",
            ".5",
            "123456789",
            "0.1234567890123456789",
            "1.5e3",
            "1.234567e3",
            "1.é",
            "1é.5",
        ] {
            assert_eq!(decimal_cell(text.as_bytes(), b'.', b','), None, "{text}");
        }
        assert_eq!(decimal_cell(b"-1,5;3", b',', b';'), Some((-1.5, 4)));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(4096))]

        #[test]
        fn it_agrees_with_the_standard_library(text in r"-?[0-9]{1,7}(\.[0-9]{0,8})?", rest in "(,.{0,9})?") {
            let (value, length) = decimal_cell(format!("{text}{rest}").as_bytes(), b'.', b',').unwrap();
            prop_assert_eq!((value.to_bits(), length), (text.parse::<f64>().unwrap().to_bits(), text.len()));
        }
    }
}

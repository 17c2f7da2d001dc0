//! The quick way to read the numbers that fill most tables: a sign, digits and a decimal mark.

/// As many as always fit in an `i64`.
const MOST_DIGITS: usize = 18;
const POWERS_OF_TEN: [f64; MOST_DIGITS + 1] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18];

/// The value and the length of the number that `bytes` start with. What `f64` rounds away is far below an `f32`'s step.
#[inline]
pub fn leading_decimal(bytes: &[u8], mark: u8) -> Option<(f32, usize)> {
    let is_negative = *bytes.first()? == b'-';
    let start = usize::from(is_negative);
    let (whole, whole_end) = append_digits(0, bytes, start);
    let fraction_start = whole_end + usize::from(bytes.get(whole_end) == Some(&mark));
    let (digits, end) = append_digits(whole, bytes, fraction_start);
    let places = end - fraction_start;
    if !(1..=MOST_DIGITS).contains(&(whole_end - start + places)) {
        return None;
    }
    let size = (digits as f64 / POWERS_OF_TEN[places]) as f32;
    // Signs come at random, so a branch on one is often mispredicted.
    Some((f32::from_bits(size.to_bits() | u32::from(is_negative) << 31), end))
}

#[inline]
fn append_digits(mut number: i64, bytes: &[u8], mut at: usize) -> (i64, usize) {
    while let Some(digit @ 0..=9) = bytes.get(at).map(|byte| byte.wrapping_sub(b'0')) {
        number = number.wrapping_mul(10).wrapping_add(i64::from(digit));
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
        for text in ["", "-", ".", "-.", "nan", "+1", "0.1234567890123456789"] {
            assert_eq!(leading_decimal(text.as_bytes(), b'.'), None, "{text}");
        }
        assert_eq!(leading_decimal(b"-1,5e3", b','), Some((-1.5, 4)));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(4096))]

        #[test]
        fn it_agrees_with_the_standard_library(text in r"-?([0-9]{1,18}|[0-9]{0,4}\.[0-9]{1,14}|[0-9]{1,9}\.)") {
            let (value, length) = leading_decimal(format!("{text},7").as_bytes(), b'.').unwrap();
            prop_assert_eq!((value.to_bits(), length), (text.parse::<f32>().unwrap().to_bits(), text.len()));
        }
    }
}

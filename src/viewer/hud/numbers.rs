//! Times and numbers as the HUD writes them.

/// Such as `1:03.20`, or `1:01:03.20` from an hour on.
pub fn clock_text(seconds: f64, decimals: usize) -> String {
    let ticks_per_second = 10_u64.pow(decimals as u32);
    let ticks = (seconds.abs() * ticks_per_second as f64).round() as u64;
    let whole = ticks / ticks_per_second;
    let sign = if seconds < 0.0 && ticks > 0 { "-" } else { "" };
    let fraction = if decimals > 0 { format!(".{:0decimals$}", ticks % ticks_per_second) } else { String::new() };
    match whole / 3600 {
        0 => format!("{sign}{}:{:02}{fraction}", whole / 60, whole % 60),
        hours => format!("{sign}{hours}:{:02}:{:02}{fraction}", whole / 60 % 60, whole % 60),
    }
}

/// A length or a speed, with as many decimals as its size makes useful.
pub fn measure(value: f32) -> String {
    match value.abs() {
        ..10.0 => format!("{value:.3}"),
        ..1e6 => format!("{value:.1}"),
        _ => format!("{value:.2e}"),
    }
}

/// At most two decimals, and none that are zero.
pub fn short(value: f64) -> String {
    format!("{value:.2}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// The sentence with a no-break space after each number, so that no line starts with a unit.
pub fn with_units_attached(sentence: &str) -> String {
    let letters = std::iter::once(' ').chain(sentence.chars()).zip(sentence.chars());
    letters.map(|(before, letter)| if before.is_ascii_digit() && letter == ' ' { '\u{a0}' } else { letter }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_rounds_up_into_the_next_minute() {
        assert_eq!([59.996, 3663.2, -0.5].map(|time| clock_text(time, 2)), ["1:00.00", "1:01:03.20", "-0:00.50"]);
    }

    #[test]
    fn a_rate_has_no_idle_zeros() {
        assert_eq!([30.0, 29.97, 100.0, 0.5].map(short), ["30", "29.97", "100", "0.5"]);
    }
}

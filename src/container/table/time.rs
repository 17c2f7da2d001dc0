//! The cell that says when a row was recorded.

use jiff::{Timestamp, civil, tz};

use crate::container::element::DAY_S;

/// The seconds of a date, a clock time or a pandas timedelta.
pub fn spelled(text: &str) -> Option<f64> {
    Some(text).filter(|text| text.contains(':')).and_then(|text| date(text).or_else(|| clock(text)))
}

/// The frame number in the name of a video's picture, such as `frames/img_0012.png`.
pub fn picture_number(text: &str) -> Option<f64> {
    let (stem, extension) = text.rsplit_once('.')?;
    let is_picture = ["png", "jpg", "jpeg", "bmp", "tif", "tiff"].iter().any(|own| own.eq_ignore_ascii_case(extension));
    let name = stem.rsplit(['/', '\\']).next().filter(|_| is_picture)?;
    name.rsplit(|letter: char| !letter.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}

fn date(text: &str) -> Option<f64> {
    let local = || tz::Offset::UTC.to_timestamp(text.parse::<civil::DateTime>().ok()?).ok();
    Some(text.parse::<Timestamp>().ok().or_else(local)?.as_duration().as_secs_f64())
}

/// Any other date is passed over, since the order of its day and month cannot be known.
fn clock(text: &str) -> Option<f64> {
    let text = text.to_lowercase().replace(',', ".");
    let words: Vec<&str> = text.split_whitespace().collect();
    let fields: Vec<&str> = words.iter().find(|word| word.contains(':'))?.split(':').collect();
    let numbers = fields.iter().map(|field| field.parse().ok()).collect::<Option<Vec<f64>>>()?;
    let (hours, minutes, seconds) = match numbers[..] {
        [minutes, seconds] => (0.0, minutes, seconds),
        [hours, minutes, seconds] => (hours, minutes, seconds),
        [hours, minutes, seconds, millis] if fields[3].len() == 3 => (hours, minutes, seconds + millis / 1e3),
        _ => return None,
    };
    let hours = match words[..] {
        [.., "am"] => hours % 12.0,
        [.., "pm"] => hours % 12.0 + 12.0,
        _ => hours,
    };
    let days = if let [days, "day" | "days" | "day." | "days.", _] = words[..] { days.parse().ok()? } else { 0.0 };
    Some(days * DAY_S + hours * 3600.0 + minutes * 60.0 + seconds)
}

#[cfg(test)]
mod tests {
    use crate::container::table::{Cell, Decimal};

    #[test]
    fn every_spelling_of_a_time_gives_its_seconds() {
        for text in [
            "46805.25",
            "13:00:05.25",
            "13:00:05,25",
            "13:00:05:250",
            "1:00:05.25 PM",
            "780:05.25",
            "0 days 13:00:05.250000000",
            "1970-01-01T13:00:05.25Z",
            "1970-01-01 14:00:05.25+01:00",
            "1970-01-01 13:00:05.25",
            "31/07/2017 13:00:05.25",
        ] {
            assert_eq!(Cell::parse(text, Decimal::Point).time(), Some(46_805.25), "{text}");
        }
        assert_eq!(Cell::parse("Anna:Head", Decimal::Point).time(), None);
    }
}

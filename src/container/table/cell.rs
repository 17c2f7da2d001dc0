//! What one cell of a table holds.

use std::borrow::Cow;

use super::time;

/// What programs and spreadsheets write for a missing value, besides NaN and infinity.
#[rustfmt::skip]
const MISSING: [&str; 19] = [
    "", "-", "--", "?", ".", "na", "n/a", "#n/a", "<na>", "null", "none", "nil", "missing", "undefined", "∞", "-∞",
    "nan(ind)", "-nan(ind)", "-1.#ind",
];
/// What parts thousands, besides the point or the comma that is not the decimal mark.
const GROUPING: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];
/// Around a number in a printed list or tuple.
const WRAPPING: [char; 11] = ['(', ')', '[', ']', '{', '}', '<', '>', '\'', '"', ' '];
/// How Python prints a number of one of these types.
const WRAPPERS: [&str; 4] = ["np.float32", "np.float64", "tensor", "array"];

#[derive(Debug, Clone, Copy)]
pub struct Cell<'a> {
    /// Empty for a number that was stored as one.
    pub text: &'a str,
    /// NaN unless this is a number.
    pub value: f64,
    pub kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Number,
    /// Empty, or a word for a missing value.
    Missing,
    Text,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Decimal {
    Point,
    Comma,
}

impl<'a> Cell<'a> {
    pub const EMPTY: Self = Self { text: "", value: f64::NAN, kind: Kind::Missing };

    /// A number that was stored as one.
    pub fn number(value: f64) -> Self {
        Self { text: "", value, kind: Kind::Number }
    }

    pub fn parse(text: &'a str, decimal: Decimal) -> Self {
        let text = text.trim();
        if text.is_empty() {
            return Self::EMPTY;
        }
        match number(text, decimal) {
            Some(value) => Self { text, value, kind: Kind::Number },
            None if is_missing(text) => Self { text, ..Self::EMPTY },
            None => Self { text, value: f64::NAN, kind: Kind::Text },
        }
    }

    pub fn is_number(&self) -> bool {
        self.kind == Kind::Number
    }

    pub fn is_text(&self) -> bool {
        self.kind == Kind::Text
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && !self.is_number()
    }

    /// As a name or an id.
    pub fn spelling(&self) -> Cow<'a, str> {
        if self.text.is_empty() && self.is_number() { self.value.to_string().into() } else { self.text.into() }
    }

    /// A number in the file's own unit, the seconds of a date or a clock time, or the number of a picture.
    pub fn time(&self) -> Option<f64> {
        let spelled = || time::picture_number(self.text).or_else(|| time::spelled(self.text));
        if self.is_number() { Some(self.value) } else { spelled() }.filter(|time| time.is_finite())
    }

    /// The numbers of a cell that holds several, such as `(0.1, 0.2, 2.5)`.
    pub fn tuple(&self, decimal: Decimal) -> Option<Vec<Self>> {
        let text = Some(self.text).filter(|_| self.is_text())?;
        // Beside decimal commas, a comma parts numbers only where a space follows it.
        let parts = text.split(|letter: char| letter.is_whitespace() || letter == ',' && decimal == Decimal::Point);
        let parts = parts.map(|part| part.trim_end_matches(',')).filter(|part| !part.trim_matches(WRAPPING).is_empty());
        let cells = parts.map(|part| Some(Self::parse(part, decimal)).filter(|cell| !cell.is_text()));
        cells.collect::<Option<Vec<_>>>().filter(|cells| cells.len() > 1)
    }
}

fn number(text: &str, decimal: Decimal) -> Option<f64> {
    if let Ok(number) = fast_float2::parse(text) {
        return Some(number);
    } else if text.starts_with(char::is_alphabetic) && !text.contains(WRAPPING) {
        return None;
    }
    // A spreadsheet's accounting format.
    if let Some(amount) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        return localised(amount, decimal).filter(|amount| *amount >= 0.0).map(|amount| -amount);
    }
    let text = unwrapped(text);
    fast_float2::parse(text).ok().or_else(|| localised(text, decimal))
}

/// Whether a line is a remark. A spreadsheet's error, such as `#DIV/0!`, starts the same way.
pub fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    let is_error = |cell: &str| cell == "#N/A" || cell.ends_with(['!', '?']) && !cell.contains(char::is_lowercase);
    line.starts_with(['#', '%']) && !line.split([',', ';', '\t', '|']).next().is_some_and(is_error)
}

fn localised(text: &str, decimal: Decimal) -> Option<f64> {
    if text.starts_with(char::is_alphabetic) {
        return None;
    }
    let (mark, other_mark) = if decimal == Decimal::Comma { (',', '.') } else { ('.', ',') };
    let is_grouping = |letter: char| letter == other_mark || GROUPING.contains(&letter);
    let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
    let mut groups = whole.split(is_grouping);
    let first = groups.next()?;
    let is_in_threes = first == whole || first.chars().count() <= 4 && groups.all(|group| group.len() == 3);
    // `640 480` is two numbers.
    if !is_in_threes || fraction.contains(is_grouping) || fraction.is_empty() && whole.contains(' ') {
        return None;
    }
    let plain = text.chars().filter(|letter| !is_grouping(*letter)).map(|letter| match letter {
        ',' => '.',
        '−' => '-',
        other => other,
    });
    fast_float2::parse(plain.collect::<String>()).ok()
}

fn unwrapped(text: &str) -> &str {
    let text = text.trim_matches(WRAPPING);
    WRAPPERS.iter().find_map(|wrapper| text.strip_prefix(wrapper)).map_or(text, |rest| rest.trim_matches(WRAPPING))
}

fn is_missing(text: &str) -> bool {
    let is_listed = |text: &str| MISSING.iter().any(|word| word.eq_ignore_ascii_case(text));
    is_listed(text) || text.contains(WRAPPING) && is_listed(unwrapped(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_people_save_them() {
        for text in [
            "-1234.5",
            "-1,234.5",
            "-1.2345E+03",
            "('-1234.5'",
            "np.float32(-1234.5)",
            "−1234.5",
            "(1,234.5)",
            "-1'234.5",
        ] {
            assert_eq!(number(text, Decimal::Point), Some(-1234.5), "{text}");
        }
        for text in ["-1234,5", "-1.234,5", "-1,2345E+03", "-1 234,5", "-1\u{a0}234,5"] {
            assert_eq!(number(text, Decimal::Comma), Some(-1234.5), "{text}");
        }
    }

    #[test]
    fn a_stray_comma_makes_no_number() {
        assert_eq!(["1,5", "0.1,0.2", "1.5,234", "640 480"].map(|text| number(text, Decimal::Point)), [None; 4]);
        assert_eq!(["0.1,2", "1,2,3"].map(|text| number(text, Decimal::Comma)), [None; 2]);
    }

    #[test]
    fn a_cell_may_hold_a_whole_joint() {
        let values = |text, decimal| {
            Cell::parse(text, decimal).tuple(decimal).map(|cells| cells.iter().map(|cell| cell.value).collect())
        };
        for text in ["0.5 1 -2", "(0.5, 1, -2)", "[ 0.5  1. -2. ]", "('0.5', '1', '-2')"] {
            assert_eq!(values(text, Decimal::Point), Some(vec![0.5, 1.0, -2.0]), "{text}");
        }
        assert_eq!(values("(0,5, 1, -2)", Decimal::Comma), Some(vec![0.5, 1.0, -2.0]));
        assert_eq!(values("Rigid Body 1", Decimal::Point), None);
    }
}

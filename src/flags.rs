//! What a user asks for, as typed options.
//!
//! An option is declared once, as a field. clap fills it from a flag and serde from a Python keyword, and serde spells
//! it as a flag again for a review file or a suggested command.

use std::ffi::OsString;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::error::{Error, Result};

/// A set of options. Its default is what a user gets who says nothing.
pub trait Flags: Default + Serialize + DeserializeOwned {
    /// Refuses values that make no sense for any take.
    fn validate(&self) -> Result<()> {
        Ok(())
    }

    /// The options that are set, as the words of a command.
    fn words(&self) -> Vec<String> {
        given(self).into_iter().flat_map(|(keyword, value)| spell(&keyword, value)).collect()
    }

    /// These options, and those of `fallback` where these say nothing.
    fn or(&self, fallback: &Self) -> Self {
        let both = given(fallback).into_iter().chain(given(self)).collect();
        serde_json::from_value(Value::Object(both)).expect("options are read as they are spelt")
    }
}

/// Every option under its Python keyword.
pub fn keywords(options: &impl Flags) -> Map<String, Value> {
    serde_json::to_value(options).and_then(serde_json::from_value).expect("options are a struct of plain values")
}

fn given<T: Flags>(options: &T) -> Map<String, Value> {
    let defaults = keywords(&T::default());
    keywords(options).into_iter().filter(|(keyword, value)| defaults.get(keyword) != Some(value)).collect()
}

fn spell(keyword: &str, value: Value) -> Vec<String> {
    let flag = format!("--{}", keyword.trim_end_matches('_').replace('_', "-"));
    let text = match value {
        Value::Array(items) => return items.into_iter().flat_map(|item| spell(keyword, item)).collect(),
        Value::Object(flags) => return flags.into_iter().flat_map(|(flag, value)| spell(&flag, value)).collect(),
        Value::Bool(_) => return vec![flag],
        Value::String(text) => text,
        number => number.to_string().trim_end_matches(".0").to_owned(),
    };
    // Apart from its flag, such a value would be taken for another flag.
    if text.starts_with('-') { vec![format!("{flag}={text}")] } else { vec![flag, text] }
}

/// Refuses a value of `flag` that is out of range, or not a number.
pub fn require_within<T: PartialOrd + Display>(
    flag: &str,
    values: impl IntoIterator<Item = T>,
    range: RangeInclusive<T>,
) -> Result<()> {
    let Some(value) = values.into_iter().find(|value| !range.contains(value)) else { return Ok(()) };
    Err(Error::new(format!("{flag} must be from {} to {}, not {value}", range.start(), range.end())))
}

/// Refuses two flags that are both given, and contradict each other.
pub fn require_apart([first, second]: [(&str, bool); 2]) -> Result<()> {
    if first.1 && second.1 { Err(Error::new(format!("{} cannot be used with {}", first.0, second.0))) } else { Ok(()) }
}

/// Refuses a flag that is given without the one that it belongs to.
pub fn require_with(flag: (&str, bool), main: (&str, bool)) -> Result<()> {
    if flag.1 && !main.1 { Err(Error::new(format!("{} needs {}", flag.0, main.0))) } else { Ok(()) }
}

/// For `#[serde(with)]` on an `Option` whose value is spelt as on the command line.
pub mod text {
    use std::fmt::Display;
    use std::str::FromStr;

    use serde::de::{Error, Unexpected};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};
    use serde_json::Value;

    pub fn serialize<S: Serializer>(value: &Option<impl Display>, out: S) -> Result<S::Ok, S::Error> {
        value.as_ref().map(ToString::to_string).serialize(out)
    }

    pub fn deserialize<'a, T: FromStr<Err: Display>, D: Deserializer<'a>>(input: D) -> Result<Option<T>, D::Error> {
        Option::deserialize(input)?.map(parse).transpose()
    }

    pub(super) fn parse<T: FromStr<Err: Display>, E: Error>(value: Value) -> Result<T, E> {
        match value {
            Value::String(text) => text.parse().map_err(E::custom),
            Value::Number(number) => number.to_string().parse().map_err(E::custom),
            other => Err(E::invalid_type(Unexpected::Other(&other.to_string()), &"text or a number")),
        }
    }
}

/// As [`text`], on a `Vec`.
pub mod texts {
    use std::fmt::Display;
    use std::str::FromStr;

    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(values: &[impl Display], out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(values.iter().map(ToString::to_string))
    }

    pub fn deserialize<'a, T: FromStr<Err: Display>, D: Deserializer<'a>>(input: D) -> Result<Vec<T>, D::Error> {
        Vec::deserialize(input)?.into_iter().map(super::text::parse).collect()
    }
}

/// For `#[serde(with)]` on a switch that may have a number, such as `--smooth` or `--smooth 4`.
pub mod switch_or_number {
    use std::fmt::Display;
    use std::str::FromStr;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};
    use serde_json::Value;

    pub fn serialize<S: Serializer>(value: &Option<Option<impl Serialize>>, out: S) -> Result<S::Ok, S::Error> {
        match value {
            Some(None) => out.serialize_bool(true),
            _ => value.serialize(out),
        }
    }

    pub fn deserialize<'a, T, D>(input: D) -> Result<Option<Option<T>>, D::Error>
    where
        T: FromStr<Err: Display>,
        D: Deserializer<'a>,
    {
        match Value::deserialize(input)? {
            Value::Null | Value::Bool(false) => Ok(None),
            Value::Bool(true) => Ok(Some(None)),
            number => super::text::parse(number).map(|number| Some(Some(number))),
        }
    }
}

/// A flag whose number is optional needs `=`, or `--smooth take.csv` would lose its file. People type `--smooth 4` all
/// the same, so this joins a number to such a flag of `command`.
pub fn join_optional_numbers(command: &clap::Command, words: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let flags = command.get_subcommands().chain([command]).flat_map(clap::Command::get_arguments);
    let flags = flags.filter(|flag| flag.is_require_equals_set()).filter_map(clap::Arg::get_long);
    let flags: Vec<OsString> = flags.map(|name| format!("--{name}").into()).collect();
    let is_number = |word: &OsString| word.to_string_lossy().parse::<f64>().is_ok() && !Path::new(word).exists();
    let mut words = words.into_iter().peekable();
    let joined = std::iter::from_fn(|| {
        let mut word = words.next()?;
        if let Some(number) = words.next_if(|next| flags.contains(&word) && is_number(next)) {
            word.extend(["=".into(), number]);
        }
        Some(word)
    });
    joined.collect()
}

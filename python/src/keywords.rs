//! Python's keywords, spelled as the command line's flags and read by its parsers.

use std::ffi::{OsStr, OsString};

use clap::{Arg, ArgAction, Command};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

pub type Keywords = Vec<(String, Value)>;

/// What `_keywords.py` makes of a keyword's value.
#[derive(FromPyObject)]
pub enum Value {
    Switch(bool),
    Words(Vec<OsString>),
}

/// A Python function whose keywords are a command's flags.
pub struct Function {
    pub name: &'static str,
    /// The flags, and the headings of `--help`, that make no sense for it.
    pub without: &'static [&'static str],
}

impl Function {
    /// `given` are the words of the command that are no keywords, such as its output.
    pub fn parse<A: clap::Args>(&self, given: &[&OsStr], keywords: &Keywords) -> PyResult<A> {
        let mut command = A::augment_args(Command::new(self.name)).no_binary_name(true).disable_help_flag(true);
        command.build();
        let flags: Vec<Arg> = command.get_arguments().filter(|flag| self.offers(flag)).cloned().collect();
        let mut words: Vec<OsString> = given.iter().map(OsString::from).collect();
        for (name, value) in keywords {
            let flag = flags.iter().find(|flag| keyword(flag) == *name).ok_or_else(|| self.unknown(name, &flags))?;
            words.extend(spell(flag, value)?);
        }
        let parsed = command.try_get_matches_from(words).and_then(|matches| A::from_arg_matches(&matches));
        parsed.map_err(|error| PyValueError::new_err(reword(&error, &flags)))
    }

    fn offers(&self, flag: &Arg) -> bool {
        let is_left_out = |name| self.without.contains(&name);
        flag.get_long().is_some_and(|name| !is_left_out(name)) && !flag.get_help_heading().is_some_and(is_left_out)
    }

    fn unknown(&self, name: &str, flags: &[Arg]) -> PyErr {
        let (function, known) = (self.name, flags.iter().map(keyword).collect::<Vec<_>>().join(", "));
        PyTypeError::new_err(format!("{function}() got an unexpected keyword argument '{name}'; it takes {known}"))
    }
}

/// A flag with its value as one word, so that no value is taken for a flag.
pub fn flag_word(name: &str, value: impl AsRef<OsStr>) -> OsString {
    [OsStr::new("--"), name.as_ref(), "=".as_ref(), value.as_ref()].into_iter().collect()
}

fn keyword(flag: &Arg) -> String {
    match flag.get_long().unwrap_or_default() {
        "from" => "from_".to_owned(),
        name => name.replace('-', "_"),
    }
}

fn spell(flag: &Arg, value: &Value) -> PyResult<Vec<OsString>> {
    let (name, counts) = (flag.get_long().unwrap_or_default(), flag.get_num_args().unwrap_or_default());
    let wanted = match value {
        Value::Switch(is_on) if counts.min_values() == 0 => {
            return Ok(is_on.then(|| format!("--{name}").into()).into_iter().collect());
        }
        Value::Switch(_) => "a value, not True or False",
        Value::Words(_) if !counts.takes_values() => "True or False",
        Value::Words(words) if words.len() != 1 && !matches!(flag.get_action(), ArgAction::Append) => "one value",
        Value::Words(words) => return Ok(words.iter().map(|word| flag_word(name, word)).collect()),
    };
    Err(PyTypeError::new_err(format!("{} takes {wanted}", keyword(flag))))
}

/// The parser's complaint without its usage, and with keywords in place of flags.
fn reword(error: &clap::Error, flags: &[Arg]) -> String {
    let text = error.to_string();
    let complaint =
        text.trim_end().trim_start_matches("error: ").split("\n\n").next().unwrap_or_default().replace("\n  ", " ");
    // `--mirror` is the start of `--mirror-view`, so the longest spelling goes first.
    let mut names: Vec<_> = flags.iter().map(|flag| (flag.to_string(), keyword(flag))).collect();
    names.sort_by_key(|(spelling, _)| std::cmp::Reverse(spelling.len()));
    names.iter().fold(complaint, |text, (spelling, keyword)| text.replace(spelling, keyword))
}

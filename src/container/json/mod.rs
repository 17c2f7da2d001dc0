//! JSON, and JSON Lines: one document after another.

mod builder;
mod list;

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use memchr::memmem;
use serde::de::DeserializeSeed;

use super::{Content, Head, Input, Probe, Tree};
use crate::error::{Error, Result};
pub use builder::Builder;
pub use list::{Items, footprint, list};

/// What Python writes for numbers that JSON lacks. The longest comes first.
const NON_FINITE: [&str; 3] = ["-Infinity", "Infinity", "NaN"];

pub fn probe(head: &Head) -> Probe {
    let inner = head.text.trim_start_matches(|letter: char| letter == '[' || letter.is_whitespace());
    let start = &head.text[..head.text.len() - inner.len()];
    if let Some(members) = inner.strip_prefix('{') {
        // A row of a table may start with a tuple in braces.
        return Some(matches!(members.trim_start().chars().next()?, '"' | '}'));
    } else if start.is_empty() || inner.is_empty() {
        return (!inner.is_empty()).then_some(false);
    }
    // One flat list on each line is a table, and so is a row of tuples. Nested lists are JSON if they parse as such.
    let line = head.text.lines().next().unwrap_or_default();
    let is_nested = start.matches('[').count() > 1 || inner.starts_with(']') || inner.starts_with("null");
    let mut documents = serde_json::Deserializer::from_str(line).into_iter::<serde::de::IgnoredAny>();
    let is_sound = documents.all(|document| document.map_or_else(|error| error.is_eof(), |_| true));
    Some(is_nested && (is_sound || NON_FINITE.iter().any(|word| line.contains(word))))
}

pub fn open(input: Input) -> Result<Content> {
    let (encoding, mut builder) = (input.encoding.unwrap_or(UTF_8), Builder::default());
    let (bytes, mut warnings) = (input.into_bytes()?, Vec::new());
    builder.spent = bytes.len();
    let tree = parse(decode(bytes, encoding, &mut warnings), &mut builder, &mut warnings)?;
    Ok(Content::Tree { tree, warnings })
}

/// `text` is in UTF-8. Several documents make a list.
pub fn parse(mut text: Vec<u8>, builder: &mut Builder, warnings: &mut Vec<String>) -> Result<Tree> {
    replace_non_finite(&mut text);
    let mut parser = serde_json::Deserializer::from_slice(&text);
    let mut documents = Vec::new();
    // The file before may have ended inside a document.
    builder.depth = 0;
    // Asking `parser.end()` after each document would count the lines from the start each time.
    loop {
        match (&mut *builder).deserialize(&mut parser).and_then(|own| builder.spend(footprint(&own)).map(|()| own)) {
            Ok(document) => documents.push(document),
            Err(error) if error.is_eof() && !documents.is_empty() && builder.depth == 0 => break,
            Err(error) if error.is_eof() && documents.len() > 1 => {
                warnings.push(format!("line {}: the last record is cut short, and is left out", error.line()));
                break;
            }
            Err(error) => return Err(builder.refusal.take().unwrap_or_else(|| syntax_error(&error))),
        }
    }
    Ok(<[Tree; 1]>::try_from(documents).map_or_else(list, |[document]| document))
}

pub fn decode(bytes: Vec<u8>, encoding: &'static Encoding, warnings: &mut Vec<String>) -> Vec<u8> {
    let (text, encoding, has_faults) = encoding.decode(&bytes);
    if has_faults {
        let name = encoding.name();
        warnings.push(format!("some text is not {name}, and is shown as \u{fffd}; name the encoding with --encoding"));
    }
    match text {
        Cow::Borrowed(text) if text.len() == bytes.len() => bytes,
        text => text.into_owned().into_bytes(),
    }
}

/// Writes an empty text of the same length over each, so that errors keep their columns.
fn replace_non_finite(text: &mut [u8]) {
    if NON_FINITE[1..].iter().all(|word| memmem::find(text, word.as_bytes()).is_none()) {
        return;
    }
    let (mut at, mut is_quoted) = (0, false);
    while let Some(&byte) = text.get(at) {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b'\\' => at += 1,
            b'-' | b'I' | b'N' if !is_quoted => {
                if let Some(word) = NON_FINITE.iter().find(|word| text[at..].starts_with(word.as_bytes())) {
                    text[at..at + word.len()].fill(b' ');
                    text[at..at + 2].fill(b'"');
                    at += 1;
                }
            }
            _ => {}
        }
        at += 1;
    }
}

fn syntax_error(error: &serde_json::Error) -> Error {
    let message = error.to_string();
    let detail = message.split(" at line ").next().unwrap_or_default();
    let described = match error.is_eof() {
        true => Error::new("the JSON is cut short").hint("the program that wrote it may have stopped early"),
        false => Error::new(format!("the JSON is not valid: {detail}")),
    };
    described.at_line(error.line() as u64).at_column(error.column())
}

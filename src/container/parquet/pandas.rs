//! The index and the labels of a pandas table, which are put back as `to_csv` would write them.

use std::collections::HashMap;

use parquet::file::metadata::FileMetaData;
use serde::Deserialize;
use serde_json::{Value, value::RawValue};

/// A level of evenly spaced numbers, which are only described.
#[derive(Deserialize)]
pub struct Range {
    pub name: Option<String>,
    pub start: f64,
    stop: f64,
    pub step: f64,
}

/// Each level is a range, or the name of a column. pandas stores those of the index last.
pub fn index(file: &FileMetaData) -> Vec<Value> {
    let entry = file.key_value_metadata().into_iter().flatten().find(|entry| entry.key == "pandas");
    let keys: Option<HashMap<&str, &RawValue>> = entry.and_then(|own| serde_json::from_str(own.value.as_ref()?).ok());
    keys.and_then(|keys| serde_json::from_str(keys.get("index_columns")?.get()).ok()).unwrap_or_default()
}

/// `None` also where it just counts the rows.
pub fn range(file: &FileMetaData) -> Option<Range> {
    let range = Range::deserialize(index(file).pop()?).ok()?;
    // A program that cuts the table passes the description on unchanged.
    let fits = ((range.stop - range.start) / range.step).ceil() == file.num_rows() as f64;
    let only_counts = range.name.is_none() && (range.start, range.step) == (0.0, 1.0);
    (fits && !only_counts).then_some(range)
}

/// pandas writes a label with several levels as a printed tuple, and an index with no name as `__index_level_0__`.
pub fn levels(name: &str) -> Vec<String> {
    let is_quote = |letter| matches!(letter, '\'' | '"');
    let tuple = name.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).filter(|own| own.starts_with(is_quote));
    match tuple {
        Some(tuple) => tuple.split(", ").map(|level| level.trim_matches(is_quote).to_owned()).collect(),
        None if name.starts_with("__index_level_") => vec![String::new()],
        None => vec![name.to_owned()],
    }
}

//! The index and the labels of a pandas table, which are put back as `to_csv` would write them.

use parquet::file::metadata::FileMetaData;
use serde::Deserialize;

#[derive(Default, Deserialize)]
pub struct Index {
    index_columns: Vec<Level>,
}

#[derive(Deserialize)]
pub struct Range {
    pub name: Option<String>,
    pub start: f64,
    stop: f64,
    pub step: f64,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Level {
    /// The name of a column. pandas stores those of the index last.
    Stored(String),
    /// Evenly spaced numbers are only described.
    Range(Range),
}

impl Index {
    pub fn of(file: &FileMetaData) -> Self {
        let entry = file.key_value_metadata().into_iter().flatten().find(|entry| entry.key == "pandas");
        entry.and_then(|entry| serde_json::from_str(entry.value.as_ref()?).ok()).unwrap_or_default()
    }

    pub fn has_column(&self, name: &str) -> bool {
        self.index_columns.iter().any(|level| matches!(level, Level::Stored(own) if own == name))
    }

    /// `None` also where it just counts the rows.
    pub fn into_range(mut self, rows: i64) -> Option<Range> {
        let Level::Range(range) = self.index_columns.pop()? else { return None };
        // A program that cuts the table passes the description on unchanged.
        let fits = ((range.stop - range.start) / range.step).ceil() == rows as f64;
        let only_counts = range.name.is_none() && (range.start, range.step) == (0.0, 1.0);
        (fits && !only_counts).then_some(range)
    }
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

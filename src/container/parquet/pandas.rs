//! The index and the labels of a pandas table, which are put back as `to_csv` would write them.

use parquet::file::metadata::FileMetaData;
use serde::Deserialize;

#[derive(Default)]
pub struct Index {
    /// The names of the stored columns that are levels of it. pandas stores them last.
    pub columns: Vec<String>,
    /// An index of evenly spaced numbers is only described. `None` also where it just counts the rows.
    pub range: Option<Range>,
}

#[derive(Deserialize)]
pub struct Range {
    pub name: Option<String>,
    pub start: f64,
    stop: f64,
    pub step: f64,
}

#[derive(Deserialize)]
struct Description {
    index_columns: Vec<Level>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Level {
    Stored(String),
    Range(Range),
}

impl Index {
    pub fn of(file: &FileMetaData) -> Self {
        let entry = file.key_value_metadata().into_iter().flatten().find(|entry| entry.key == "pandas");
        let description = entry.and_then(|entry| serde_json::from_str::<Description>(entry.value.as_ref()?).ok());
        let mut index = Self::default();
        for level in description.into_iter().flat_map(|own| own.index_columns) {
            match level {
                Level::Stored(name) => index.columns.push(name),
                Level::Range(range) => {
                    // A program that cuts the table passes the description on unchanged.
                    let fits = ((range.stop - range.start) / range.step).ceil() == file.num_rows() as f64;
                    let only_counts = range.name.is_none() && (range.start, range.step) == (0.0, 1.0);
                    index.range = (fits && !only_counts).then_some(range);
                }
            }
        }
        index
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

//! What the lines above a table's header say: the rate, the frame count, the unit.

use super::header::TextRow;
use crate::detect::words;
use crate::model::Unit;

/// How keys end, in the order of trust: a take may be exported at another rate than it was captured at.
const RATE_KEYS: [&str; 8] =
    ["exportframerate", "datarate", "framerate", "fps", "frequency", "samplerate", "samplingrate", "nominalrate"];
const FRAME_KEYS: [&str; 5] = ["totalexportedframes", "numframes", "noofframes", "framecount", "frames"];
const UNIT_KEYS: [&str; 3] = ["lengthunits", "units", "unit"];
const NAME_KEYS: [&str; 4] = ["markernames", "jointnames", "markers", "joints"];

pub struct Facts<'a> {
    rows: &'a [TextRow],
    /// Keys in compact form, each with a cell that may be its value.
    pairs: Vec<(String, &'a str)>,
}

impl<'a> Facts<'a> {
    /// A value stands after its key in one cell, in the next cell, or in the cell below.
    pub fn new(rows: &'a [TextRow]) -> Self {
        let mut pairs = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            let values_below = rows.get(index + 1).filter(|_| row.is_all_text());
            for (column, cell) in row.cells.iter().enumerate().filter(|(_, cell)| cell.contains(char::is_alphabetic)) {
                let settings = cell.split_whitespace().filter_map(|word| word.split_once('='));
                let within = cell.split_once([':', '=']).into_iter().chain(settings);
                pairs.extend(within.map(|(key, value)| (words::compact(key), value.trim())));
                let below = values_below.and_then(|below| below.cells.get(column));
                let beside = row.cells.get(column + 1).into_iter().chain(below);
                pairs.extend(beside.map(|value| (words::compact(cell), value.as_str())));
            }
        }
        Self { rows, pairs }
    }

    pub fn rate(&self) -> Option<f64> {
        self.find(&RATE_KEYS, rate)
    }

    /// A rate on a line of its own, as Vicon puts it above its header.
    pub fn lone_rate(&self) -> Option<f64> {
        let last = self.rows.last()?;
        rate(last.cells.concat().as_str())
            .filter(|_| last.cells.iter().skip(1).all(|cell| !cell.contains(char::is_numeric)))
    }

    pub fn frames(&self) -> Option<usize> {
        self.find(&FRAME_KEYS, |value| value.parse().ok())
    }

    pub fn unit(&self) -> Option<Unit> {
        self.find(&UNIT_KEYS, |value| value.parse().ok())
    }

    /// Whether each position is counted from its parent bone.
    pub fn has_local_positions(&self) -> bool {
        self.find(&["coordinatespace"], |value| value.eq_ignore_ascii_case("local").then_some(())).is_some()
    }

    pub fn is_trc(&self) -> bool {
        self.rows
            .iter()
            .any(|row| row.cells.first().is_some_and(|cell| words::compact(cell).starts_with("pathfiletype")))
    }

    /// The joints' names, where a line lists them after a key.
    pub fn names(&self) -> Option<Vec<String>> {
        let is_list = |row: &&TextRow| row.is_all_text() && NAME_KEYS.contains(&words::compact(&row.cells[0]).as_str());
        Some(self.rows.iter().find(is_list)?.cells[1..].iter().filter(|name| !name.is_empty()).cloned().collect())
    }

    fn find<T>(&self, keys: &[&str], parse: impl Fn(&str) -> Option<T>) -> Option<T> {
        let is_of_points = |key: &str| !key.starts_with("analog") && !key.starts_with("orig");
        keys.iter().find_map(|wanted| {
            let values = self.pairs.iter().filter(|(key, _)| key.ends_with(wanted) && is_of_points(key));
            values.filter_map(|(_, value)| parse(value)).next()
        })
    }
}

fn rate(text: &str) -> Option<f64> {
    let text = text.to_lowercase().replace(',', ".");
    text.trim_end_matches("hz").trim_end_matches("fps").trim().parse().ok()
}

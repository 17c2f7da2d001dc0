//! A header with the first rows under it. A lab export may have several.

use itertools::Itertools;

use super::columns::PointColumns;
use super::confidence::third_is_confidence;
use super::header::Header;
use super::labels::Label;
use super::sample::Sample;
use crate::container::table::{Dialect, Row};
use crate::detect::vocabulary::{Purpose, purpose};

pub struct Section {
    pub header: Header,
    pub sample: Sample,
    /// One for each column of the rows, as far as the header goes.
    pub labels: Vec<Label>,
    /// The number of the first row under the header.
    pub first_row: u64,
}

impl Section {
    pub fn new(header: Header, rows: &[Row], dialect: &Dialect) -> Self {
        let sample = Sample::new(rows, dialect, &header);
        let mut labels = header.labels.clone();
        if labels.len() <= dialect.spans.len() + 1 && !dialect.spans.is_empty() {
            labels = spread_over_tuples(&labels, &dialect.spans, &sample);
        } else if lacks_first_label(&labels, &sample) {
            labels.insert(0, Label::default());
        }
        Self { first_row: rows.get(header.end).map_or(u64::MAX, |row| row.number), header, sample, labels }
    }

    /// The columns of the header or of a usual row, whichever has more.
    pub fn width(&self) -> usize {
        self.sample.cells.max(self.labels.len())
    }

    pub fn label(&self, column: usize) -> &str {
        self.labels.get(column).map_or("", |label| label.name.as_ref().unwrap_or(&label.text))
    }

    pub fn purpose(&self, column: usize) -> Option<Purpose> {
        purpose(self.label(column))
    }
}

/// R leaves out the label of its row names.
fn lacks_first_label(labels: &[Label], sample: &Sample) -> bool {
    let named = labels.iter().rposition(|label| !label.text.is_empty()).map_or(0, |last| last + 1);
    if named == 0 || named + 1 != sample.width {
        return false;
    }
    let first_label_fits =
        purpose(&labels[0].text).is_some_and(|own| own == Purpose::Frame || sample.rises(1).is_none());
    let counts_rows = sample.is_text(0) || sample.rises(0).is_some_and(|steps| steps.iter().all(|step| *step == 1.0));
    counts_rows && !first_label_fits
}

/// Gives the numbers of each named tuple their axes.
fn spread_over_tuples(labels: &[Label], spans: &[usize], sample: &Sample) -> Vec<Label> {
    let starts = spans.iter().scan(0, |next, span| Some((std::mem::replace(next, *next + span), *span)));
    let point = |(x, _)| PointColumns { x, y: x + 1, z: Some(x + 2), ..PointColumns::default() };
    let triples = starts.filter(|(_, span)| *span == 3).map(point).collect_vec();
    let third = if third_is_confidence(sample.points(&triples)) { "c" } else { "z" };
    let mut columns = Vec::new();
    for (label, &span) in labels.iter().zip(spans.iter().chain(std::iter::repeat(&1))) {
        let named = |axis: &&str| Label::under(&label.text, *axis);
        match span {
            1 => columns.push(label.clone()),
            3 => columns.extend(["x", "y", third].iter().map(named)),
            2 | 4 => columns.extend(["x", "y", "z", "w"][..span].iter().map(named)),
            _ => columns.extend(vec![Label::default(); span]),
        }
    }
    columns
}

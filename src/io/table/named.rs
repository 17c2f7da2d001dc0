//! The columns of a table whose header names them.

use std::collections::HashMap;

use glam::Vec3;

use super::header::Header;
use super::sample::Sample;
use super::split::Dialect;
use crate::detect::{self, Label, PointColumns, Purpose};
use crate::model::Unit;

/// What a header's labels come to.
pub struct Named {
    pub points: Vec<PointColumns>,
    pub unit: Option<Unit>,
    /// Child and parent, among the points.
    pub hierarchy: Vec<[usize; 2]>,
}

/// One label for each column of the rows.
pub fn column_labels(header: &Header, dialect: &Dialect, sample: &Sample) -> Vec<Label> {
    let mut labels = header.labels.clone();
    if labels.len() <= dialect.spans.len() + 1 && !dialect.spans.is_empty() {
        return spread_over_tuples(&labels, &dialect.spans, sample);
    }
    let named = labels.iter().rposition(|label| !label.text.is_empty()).map_or(0, |last| last + 1);
    // R leaves out the label of its row names.
    let counts_rows =
        || sample.is_text(0) || sample.rises(0).is_some_and(|steps| steps.iter().all(|step| *step == 1.0));
    if named > 0
        && named + 1 == sample.width
        && detect::purpose(&labels[0].text) != Some(Purpose::Frame)
        && counts_rows()
    {
        let starts_with_clock = detect::purpose(&labels[0].text).is_some() && sample.rises(1).is_none();
        if !starts_with_clock {
            labels.insert(0, Label::default());
        }
    }
    labels
}

/// `verbatim` is for skelplay's own files, in which every triple is a point.
pub fn points(labels: &[Label], parents: &[String], verbatim: bool) -> Named {
    let (mut points, unit) = if verbatim { (detect::all_points(labels), None) } else { detect::named_points(labels) };
    let is_bone = |point: &PointColumns| labels[point.x].notes.iter().any(|note| note.eq_ignore_ascii_case("bone"));
    let has_name = |point: &PointColumns| labels[point.x].name.is_some();
    // A solved skeleton stands for the markers that it was solved from, and unlabelled markers are mostly ghosts.
    for wanted in [&is_bone as &dyn Fn(&PointColumns) -> bool, &has_name] {
        if points.iter().any(wanted) {
            points.retain(wanted);
        }
    }
    let places: HashMap<&str, usize> =
        points.iter().enumerate().map(|(index, point)| (point.name.as_str(), index)).collect();
    let parent = |(child, point): (usize, &PointColumns)| Some([child, *places.get(parents.get(point.x)?.as_str())?]);
    let hierarchy = points.iter().enumerate().filter_map(parent).filter(|[child, parent]| child != parent).collect();
    for point in &mut points {
        // The mark that keeps a spreadsheet from running a name.
        if point.name.starts_with('\'') && verbatim {
            point.name.remove(0);
        }
    }
    Named { points, unit, hierarchy }
}

/// Gives the numbers of a named tuple their axes.
fn spread_over_tuples(labels: &[Label], spans: &[usize], sample: &Sample) -> Vec<Label> {
    let mut columns = Vec::new();
    for (label, &span) in labels.iter().zip(spans.iter().chain(std::iter::repeat(&1))) {
        let [x, y, z] = [0, 1, 2].map(|axis| sample.values(columns.len() + axis));
        let triples = x.zip(y).zip(z).map(|((x, y), z)| Vec3::new(x, y, z));
        let axes: &[&str] = match span {
            2 => &["x", "y"],
            3 if detect::third_is_confidence(triples) => &["x", "y", "c"],
            3 => &["x", "y", "z"],
            4 => &["x", "y", "z", "c"],
            _ => &[],
        };
        let named = |axis: &&str| Label { text: (*axis).into(), name: Some(label.text.clone()), notes: Vec::new() };
        match span {
            1 => columns.push(label.clone()),
            2..=4 => columns.extend(axes.iter().map(named)),
            _ => columns.extend(vec![Label::default(); span]),
        }
    }
    columns
}

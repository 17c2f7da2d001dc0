//! What a table says beside its points: its facts, its joints' names, its origin, and the columns that are left out.

use std::collections::{HashMap, HashSet};

use glam::DVec3;

use super::columns::{Columns, PointColumns};
use super::sample::Sample;
use super::section::Section;
use super::triples::Triple;
use crate::container::{Metadata, excerpt};
use crate::error::{Error, Result};
use crate::model::stats::{median, quantile};
use crate::model::{LeftOut, Unit};

/// Past this, the step of an `f32` is a thousandth of the unit: a millimetre, on a map in metres.
const FAR_FROM_ZERO: f64 = 10_000.0;
/// Points are far out if they are this many times further from zero than from each other.
const FAR_BESIDE_SPREAD: f64 = 1_000.0;
/// A joint with a single row stands out where others have this many.
const USUAL_ROWS: usize = 10;
const RARE_JOINTS_SHOWN: usize = 5;
const FRAME_KEYS: [&str; 5] = ["totalexportedframes", "numframes", "noofframes", "framecount", "frames"];

/// Adds what the rows above the header say to what the container knows. `unit` is what the labels say.
pub fn facts(section: &Section, unit: Option<Unit>, known: Metadata) -> Metadata {
    let (header, facts) = (&section.header, section.header.facts());
    let stated = facts.declare(Metadata { fps: header.lone_rate().or(known.fps), ..known });
    Metadata {
        frames: facts.ending(&FRAME_KEYS, |frames| frames.parse().ok()).or(stated.frames),
        unit: unit.or(stated.unit),
        usual_unit: header.is_trc().then_some(Unit::Millimetres).or(stated.usual_unit),
        ..stated
    }
}

/// For one joint in a row: the names in the `keys` columns, each once, with those that come `late` in the file.
pub fn joint_names(
    sample: &Sample,
    keys: &[usize],
    late: &[String],
    warnings: &mut Vec<String>,
) -> Result<Vec<String>> {
    let (mut names, mut rows) = (Vec::new(), HashMap::<String, usize>::new());
    for name in sample.keys(keys).map(|parts| parts.join("_")).filter(|name| !name.is_empty()) {
        let rows = rows.entry(name.to_lowercase()).or_insert_with(|| {
            names.push(name);
            0
        });
        *rows += 1;
    }
    if names.is_empty() {
        return Err(Error::new(format!("column {} should name each row's joint, but it is empty", keys[0] + 1)));
    }
    let usual = median(rows.values().map(|rows| *rows as u32)).unwrap_or(0) as usize;
    let rare = names.iter().filter(|name| usual >= USUAL_ROWS && rows[&name.to_lowercase()] == 1);
    warnings.extend(rare.take(RARE_JOINTS_SHOWN).map(|name| {
        format!(
            "the joint {} has one row where the others have {usual}; check that its name is spelt correctly",
            excerpt(name)
        )
    }));
    names.extend(late.iter().filter(|name| !rows.contains_key(&name.to_lowercase())).cloned());
    if names.iter().all(|name| name.parse::<f32>().is_ok()) {
        names.sort_by_cached_key(|name| name.parse::<f32>().map_or(0, |number| number as i64));
    }
    Ok(names)
}

/// Zero, except along an axis on which the points are so far out that `f32` would round them.
pub fn origin(points: &[DVec3]) -> DVec3 {
    let quartiles = [0, 1, 2].map(|axis| {
        let mut values: Vec<f64> = points.iter().map(|point| point[axis]).collect();
        [0.25, 0.5, 0.75].map(|share| quantile(&mut values, share).unwrap_or(0.0))
    });
    let spread = quartiles.iter().map(|[low, _, high]| high - low).fold(0.0, f64::max);
    let is_far = |middle: f64| middle.abs() > FAR_FROM_ZERO.max(FAR_BESIDE_SPREAD * spread);
    DVec3::from_array(quartiles.map(|[_, middle, _]| if is_far(middle) { middle.round() } else { 0.0 }))
}

/// Every column that has a label or a value and is not read. `triples` are those that are no positions.
pub fn left_out(
    section: &Section,
    columns: &Columns,
    uses_confidence: bool,
    triples: Vec<(Triple, String)>,
) -> Vec<LeftOut> {
    let name = |column: usize, text: &str| {
        let label = section.labels.get(column);
        let above = label.and_then(|label| label.name.as_ref().map(|name| [Some(name), label.notes.first()]));
        let mut parts: Vec<&str> = above.into_iter().flatten().flatten().map(String::as_str).collect();
        parts.extend(Some(text.trim_matches([' ', '_', '.'])).filter(|text| !text.is_empty()));
        if parts.is_empty() { format!("column {}", column + 1) } else { parts.join(" ") }
    };
    let keys = [columns.time, columns.frame, columns.body].into_iter().flatten().chain(columns.joint_keys());
    let points = columns.points.iter().chain(triples.iter().map(|(triple, _)| &triple.columns));
    let fourths = triples.iter().filter_map(|(triple, _)| triple.fourth);
    let explained: HashSet<usize> = points.flat_map(PointColumns::coordinates).chain(keys).chain(fourths).collect();
    let confidences: HashSet<usize> = columns.points.iter().filter_map(|point| point.confidence).collect();

    let mut all: Vec<(usize, LeftOut)> = (triples.into_iter())
        .map(|(Triple { columns, rest, .. }, reason)| (columns.x, LeftOut { name: name(columns.x, &rest), reason }))
        .collect();
    for column in (0..section.width()).filter(|column| !explained.contains(column)) {
        let text = section.labels.get(column).map_or("", |label| &label.text);
        let reason = match confidences.contains(&column) {
            true if uses_confidence => continue,
            true => "it holds confidences that are all zero or on an unknown scale",
            false if text.is_empty() && section.sample.texts(column).all(str::is_empty) => continue,
            false => "it is not a coordinate, a confidence, a time or an id",
        };
        all.push((column, LeftOut { name: name(column, text), reason: reason.into() }));
    }
    all.sort_by_key(|(column, _)| *column);
    all.into_iter().map(|(_, left_out)| left_out).collect()
}

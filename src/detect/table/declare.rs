//! What a table says beside its points: its facts, its joints' names, its times, and the columns that are left out.

use std::collections::HashSet;

use itertools::Itertools;

use super::columns::{Columns, JointRows, PointColumns};
use super::keys::OtherColumns;
use super::plan::ColumnRoles;
use super::sample::Sample;
use super::section::Section;
use crate::container::{Metadata, Stamps, excerpt};
use crate::detect::vocabulary::{Purpose, purpose};
use crate::error::{Error, Result};
use crate::model::stats::median;
use crate::model::{LeftOut, Unit};

/// A joint with a single row stands out where others have this many.
const USUAL_ROWS: u32 = 10;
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

/// The names of a pose's points. With one joint in a row, each name in the rows counts once, as do those that come `late`.
pub fn names(sample: &Sample, columns: &Columns, late: &[String], warnings: &mut Vec<String>) -> Result<Vec<String>> {
    let keys = &match columns.joint_rows {
        None => return Ok(columns.points.iter().map(|point| point.name.clone()).collect()),
        Some(JointRows::Counted(joints)) => return Ok(vec![String::new(); joints]),
        Some(JointRows::Keyed(_)) => columns.joint_keys(),
    };
    let cells = sample.keys(keys).map(|parts| parts.join("_")).filter(|name| !name.is_empty()).collect_vec();
    let rows = cells.iter().counts_by(|name| name.to_lowercase());
    let Some(usual) = median(rows.values().map(|rows| *rows as u32)) else {
        return Err(Error::new(format!("column {} should name each row's joint, but it is empty", keys[0] + 1)));
    };
    let rare = cells.iter().filter(|name| usual >= USUAL_ROWS && rows[&name.to_lowercase()] == 1);
    warnings.extend(rare.take(RARE_JOINTS_SHOWN).map(|name| excerpt(name)).map(|name| {
        format!("the joint {name} has one row where the others have {usual}; check that its name is spelt correctly")
    }));
    let mut names = cells.iter().chain(late).unique_by(|name| name.to_lowercase()).cloned().collect_vec();
    if names.iter().all(|name| name.parse::<f32>().is_ok()) {
        names.sort_by_cached_key(|name| name.parse::<f32>().map_or(0, |number| number as i64));
    }
    Ok(names)
}

/// Every column that has a label or a value and is not read.
pub fn left_out(section: &Section, roles: &ColumnRoles, uses_confidence: bool) -> Vec<LeftOut> {
    let ColumnRoles { columns, left_out: triples, .. } = roles;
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

    let named = triples.iter().map(|(own, reason)| (own.columns.x, name(own.columns.x, &own.rest), reason.clone()));
    let mut all = named.collect_vec();
    for column in (0..section.width()).filter(|column| !explained.contains(column)) {
        let text = section.labels.get(column).map_or("", |label| &label.text);
        let reason = match confidences.contains(&column) {
            true if uses_confidence => continue,
            true => "it holds confidences that are all zero or on an unknown scale",
            false if text.is_empty() && section.sample.texts(column).all(str::is_empty) => continue,
            false => "it is not a coordinate, a confidence, a time or an id",
        };
        all.push((column, name(column, text), reason.into()));
    }
    all.into_iter().sorted_by_key(|(column, ..)| *column).map(|(_, name, reason)| LeftOut { name, reason }).collect()
}

/// What the numbers in the time column are.
pub fn stamps(column: usize, Section { labels, sample, .. }: &Section) -> Stamps {
    let steps_by_one = || sample.rises(column).and_then(median) == Some(1.0) && sample.alternates(column);
    match labels.get(column).and_then(|label| purpose(&label.text)) {
        _ if sample.is_text(column) => Stamps::Times(Some(1.0)),
        Some(Purpose::Time(Some(scale))) => Stamps::Times(Some(scale)),
        _ if steps_by_one() => Stamps::FrameNumbers,
        _ => Stamps::Times(None),
    }
}

/// A warning where the header promises times, and the rows are played in the file's order all the same.
pub fn disorder(columns: &Columns, section: &Section) -> Option<String> {
    let Section { sample, .. } = section;
    let is_disordered = |column: &usize| {
        section.purpose(*column).is_some_and(Purpose::is_time)
            && sample.rises(*column).is_none()
            && 2 * sample.changes(*column).count() > sample.row_count()
    };
    let is_only_clock = |column: &usize| columns.frame.is_none() && columns.time.is_none_or(|time| time == *column);
    let column = OtherColumns::beside(&columns.points, section).first().filter(is_only_clock).find(is_disordered)?;
    Some(format!(
        "the times in the column {} do not increase, so they are ignored and the rows play in the file's order; if \
         that is wrong, sort the rows by time",
        excerpt(section.label(column))
    ))
}

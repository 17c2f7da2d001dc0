//! Tables of text, TRC included. Detection runs in fixed stages: dialect, header, the role of each column.

mod cell;
mod confidence;
mod dialect;
mod digits;
mod facts;
mod frames;
mod header;
mod keys;
mod named;
mod parser;
mod plan;
mod rows;
mod sample;
mod split;
mod stack;
mod time;
mod unnamed;

use std::collections::HashSet;

pub use split::Separator;

use super::ReadOptions;
use super::batch::check_joints;
use super::formats::Parser;
use super::text::{Block, Line};
use crate::detect::{Columns, Declared, JointRows, PointColumns, Signature, Stamps};
use crate::error::{Error, Kind, Result};
use crate::model::Unit;
use confidence::Confidence;
use facts::Facts;
use frames::Grouper;
use parser::Table;
use plan::Plan;
use rows::RowReader;
use split::Dialect;

const TRC: &str = "trc";
/// Rows within this share of a period belong to one frame.
const FRAME_TOLERANCE: f64 = 0.5;
/// A signature may have been pushed down by a title.
const SIGNATURE_LINES: usize = 5;

pub fn open(block: &Block, options: &ReadOptions) -> Result<(Declared, Box<dyn Parser>)> {
    let lines: Vec<Line> = block.lines().collect();
    let (signed_line, signature) = signature(&lines)?.unzip();
    let own_header = signed_line.and_then(|index| lines.get(index + 1));
    let own_separator = own_header.and_then(|line| dialect::first_separator(line.text));
    let dialect = dialect::detect(&lines, own_separator, options.separator)?;
    let plan = plan::make(&lines, &dialect, signature.is_some(), options)?;
    if !block.is_last && plan.may_be_inside_first_frame() {
        return Err(Error::of_kind(Kind::NoData, "no joint has a second row, so the rows make no frames"));
    }
    let names = joint_names(&plan)?;
    check_joints(names.len())?;
    let declared = declare(&plan, names, signature);

    let first_line = lines[plan.header.end].number;
    let table =
        Table::new(grouper(&plan, &declared), row_reader(plan, dialect, &declared), first_line, declared.names.len());
    Ok((declared, Box::new(table)))
}

fn grouper(plan: &Plan, declared: &Declared) -> Grouper {
    let Columns { time, body, joint_rows, .. } = plan.columns;
    let keys: Vec<usize> = body.into_iter().chain(joint_rows.and_then(JointRows::column)).collect();
    let period = time.and_then(|time| plan.sample.period(time, &keys)).unwrap_or(0.0);
    Grouper::new(joint_rows.map_or(1, |_| declared.names.len()), FRAME_TOLERANCE * period)
}

fn row_reader(plan: Plan, dialect: Dialect, declared: &Declared) -> RowReader {
    let Plan { header, sample, labels, columns, .. } = plan;
    RowReader {
        confidence: Confidence::detect(&columns.points, &labels, &sample),
        joints: declared.names.iter().map(|name| name.to_lowercase()).zip(0..).collect(),
        header_lines: header.lines,
        most_cells: (declared.format != TRC).then(|| sample.cells.max(labels.len())),
        least_cells: 1 + columns.points.iter().flat_map(PointColumns::coordinates).max().unwrap_or(0),
        dialect,
        columns,
    }
}

/// With its place among the lines.
fn signature(lines: &[Line]) -> Result<Option<(usize, Signature)>> {
    for (index, line) in lines.iter().take(SIGNATURE_LINES).enumerate() {
        if let Some(signature) = Signature::find(line.text).map_err(|error| error.at_line(line.number))? {
            return Ok(Some((index, signature)));
        }
    }
    Ok(None)
}

fn declare(plan: &Plan, names: Vec<String>, signed: Option<Signature>) -> Declared {
    let facts = Facts::new(&plan.header.preamble);
    let is_in_seconds = plan.columns.time.is_some() && (signed.is_some() || facts.is_trc());
    let stamps =
        if is_in_seconds { Stamps::Times(Some(1.0)) } else { keys::stamps(&plan.columns, &plan.labels, &plan.sample) };
    Declared {
        hierarchy: plan.hierarchy.clone(),
        bodies: plan.bodies,
        stamps,
        fps: facts.rate().or_else(|| facts.lone_rate().filter(|_| plan.header.is_stacked)),
        frames: facts.frames(),
        unit: plan.unit.or(facts.unit()),
        signed,
        origin_is_a_place: signed.is_some(),
        usual_unit: facts.is_trc().then_some(Unit::Millimetres),
        ..Declared::new(if facts.is_trc() { TRC } else { "table" }, plan.decision.clone(), names)
    }
}

/// One for each point of a pose.
fn joint_names(plan: &Plan) -> Result<Vec<String>> {
    let column = match plan.columns.joint_rows {
        None => return Ok(plan.columns.points.iter().map(|point| point.name.clone()).collect()),
        Some(JointRows::Counted(joints)) => return Ok(vec![String::new(); joints]),
        Some(JointRows::Keyed(column)) => column,
    };
    let mut seen = HashSet::new();
    let mut names: Vec<String> = plan
        .sample
        .texts(column)
        .filter(|name| !name.is_empty() && seen.insert(name.to_lowercase()))
        .map(String::from)
        .collect();
    if names.is_empty() {
        return Err(Error::new(format!("column {} should name each row's joint, and is empty", column + 1)));
    }
    if names.len() > 1 && !plan.sample.alternates(column) && !plan.sample.cycles(column) {
        return Err(Error::new("the rows are sorted by joint").hint("sort them by frame or time"));
    }
    if names.iter().all(|name| name.parse::<f32>().is_ok()) {
        names.sort_by_cached_key(|name| name.parse::<f32>().map_or(0, |number| number as i64));
    }
    Ok(names)
}

//! The points of a table whose header, if it has one, names no axes.

use std::collections::HashMap;

use itertools::Itertools;

use super::columns::{Columns, PointColumns};
use super::guess::{self, MAX_LEADING_COLUMNS};
use super::labels::Label;
use super::layout::{Layout, Order};
use super::numbers::Numbers;
use super::plan::ColumnRoles;
use super::positions::Positions;
use super::sample::Sample;
use super::section::Section;
use super::{header, keys};
use crate::detect::MIN_BODY_JOINTS;
use crate::detect::verdict::Verdict;
use crate::detect::vocabulary::{Term, purpose, says};
use crate::error::{Error, Kind, Result};
use crate::model::{Basis, Skeleton};

/// A table up to this wide is too narrow for a body, so a row may be one joint.
const MAX_JOINT_ROW_COLUMNS: usize = 16;

/// A live table with one joint in a row shows what it is within this many rows.
const ROWS_OF_A_FEW_FRAMES: usize = 100;

/// `names` are those that the container found beside the table, and `given` is the user's skeleton.
pub fn find(section: &Section, names: &[String], given: Option<&Skeleton>) -> Result<ColumnRoles> {
    let sample = &section.sample;
    let list = match names {
        [] => section.header.listed_names().unwrap_or_else(|| list_in(&section.labels)),
        names => names.to_vec(),
    };
    let guess = one_joint_in_a_row(sample).or_else(|| by_list(sample, list.len()));
    let guess = guess.map_or_else(|| by_score(sample, given), Ok)?;
    let layout = &guess.value;
    if guess.basis == Basis::Unsure && layout.joints.is_some_and(|joints| joints < MIN_BODY_JOINTS) {
        let cause = format!("the {} columns do not look like the coordinates of joints", sample.width);
        let kind = if sample.row_count() < ROWS_OF_A_FEW_FRAMES { Kind::NoData } else { Kind::Other };
        return Err(Error::of_kind(kind, cause).hint(format!("if they are, describe them, as in --layout {layout}")));
    }
    let points = columns(section, layout, if layout.bodies == 1 { &list } else { &[] })?.points;
    // The box of someone who walks across the picture rises as a clock does.
    let start = guess::box_start(sample, layout.skip, &points);
    let corners = start.into_iter().flat_map(|start| [start, start + 2]);
    let corners = corners.map(|x| PointColumns { x, y: x + 1, ..PointColumns::default() });
    let keys = keys::find(points.iter().cloned().chain(corners).collect(), section);
    Ok(ColumnRoles::laid_out(guess, Columns { points, ..keys }))
}

/// The columns that a layout spells. `names` are one body's or all; without them, the header's are taken.
pub fn columns(section: &Section, layout: &Layout, names: &[String]) -> Result<Columns> {
    if section.sample.row_count() == 0 {
        return Err(header::no_rows());
    }
    let mut columns = layout.columns(section.width())?;
    let labelled = Positions::find(&section.labels, &section.sample).kept.into_iter();
    let labelled: HashMap<usize, String> = labelled.map(|triple| (triple.columns.x, triple.columns.name)).collect();
    let fits = [names.len(), names.len() * layout.bodies].contains(&columns.points.len());
    let mut names = if fits { names } else { &[] }.iter().cycle();
    for point in &mut columns.points {
        point.name = names.next().or(labelled.get(&point.x)).cloned().unwrap_or_default();
    }
    Ok(columns)
}

/// The names in a header that has one for each joint, or repeats it over the joint's columns.
fn list_in(labels: &[Label]) -> Vec<String> {
    // pandas makes repeated names unique with `.1` and `.2`, and calls empty ones `Unnamed`.
    let is_name = |text: &&str| {
        text.contains(char::is_alphabetic)
            && (purpose(text).is_none() || says(text, &[Term::Part]) && !says(text, &[Term::Numbering]))
            && !text.starts_with("Unnamed")
    };
    let stem =
        |text: &str| [".1", ".2", ".3"].iter().find_map(|copy| text.strip_suffix(copy)).unwrap_or(text).to_owned();
    labels.iter().map(|label| label.text.as_str()).filter(is_name).map(stem).dedup().collect()
}

fn by_list(sample: &Sample, joints: usize) -> Option<Verdict<Layout>> {
    let fits = |width: usize| width.checked_sub(3 * joints).filter(|skip| *skip <= MAX_LEADING_COLUMNS && joints > 1);
    let skip = fits(sample.width).or_else(|| fits(sample.cells))?;
    let solid = Layout::new(skip, "xyz", joints);
    let is_scored = Numbers::new(sample, skip + 3 * joints).third_is_confidence(&solid);
    let layout = if is_scored { solid.with_cells("xyc") } else { solid };
    let guess = Verdict::new(layout, Basis::Declared, format!("the file names {joints} joints"));
    (0..skip).all(|column| sample.is_text(column) || sample.rises(column).is_some()).then_some(guess)
}

fn by_score(sample: &Sample, given: Option<&Skeleton>) -> Result<Verdict<Layout>> {
    let guess = |width: usize| guess::guess_layout(&Numbers::new(sample, width), given);
    // Trailing separators may stand for a joint that was never seen.
    let whole = (sample.cells > sample.width + 1).then(|| guess(sample.cells).ok()).flatten();
    whole.filter(|whole| whole.basis != Basis::Unsure).map_or_else(|| guess(sample.width), Ok)
}

fn one_joint_in_a_row(sample: &Sample) -> Option<Verdict<Layout>> {
    let width = Some(sample.width).filter(|width| *width <= MAX_JOINT_ROW_COLUMNS)?;
    let is_coordinate = |column: usize| sample.has_fractions(column) && sample.rises(column).is_none();
    let skip = (0..width).map(is_coordinate).tuple_windows().position(|(x, y)| x && y)?;
    let joint = Numbers::new(sample, width).readings(&Layout::new(skip, "_".repeat((width - skip).min(4)), 1));
    let layout = Layout { order: Order::Rows, ..Layout::new(skip, joint.first()?.cells.trim_end_matches('_'), 1) };
    let point = layout.columns(width).ok()?.points.pop()?;
    let is_keyed = (0..skip).any(|column| sample.cycles(column) && sample.alternates(column));
    let evidence = "each row is one joint, and the same joints recur in every frame";
    (is_keyed || sample.rows_per_frame(&point).is_some()).then_some(Verdict::new(layout, Basis::Inferred, evidence))
}

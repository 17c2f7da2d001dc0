//! The points of a table whose header, if it has one, names no axes.

use std::collections::HashMap;

use super::columns::{Columns, PointColumns};
use super::guess::{Guess, guess_layout};
use super::layout::{Layout, Order};
use super::plan::ColumnRoles;
use super::positions::Positions;
use super::sample::Sample;
use super::section::Section;
use super::triples::Label;
use super::{header, keys};
use crate::detect::MIN_BODY_JOINTS;
use crate::detect::vocabulary::{Term, purpose, says};
use crate::error::{Error, Kind, Result};
use crate::model::{Basis, Decision, Skeleton, Topic};

/// A table up to this wide is too narrow for a body, so a row may be one joint.
const MAX_JOINT_ROW_COLUMNS: usize = 16;
/// The frame, time and id that may come before joints that a list names.
const MAX_LEADING_COLUMNS: usize = 3;
/// A live table with one joint in a row shows what it is within this many rows.
const ROWS_OF_A_FEW_FRAMES: usize = 100;

/// `names` are those that the container found beside the table, and `given` is the user's skeleton.
pub fn find(section: &Section, names: &[String], given: Option<&Skeleton>) -> Result<ColumnRoles> {
    let sample = &section.sample;
    let list = match names {
        [] => section.header.listed_names().unwrap_or_else(|| list_in(&section.labels)),
        names => names.to_vec(),
    };
    let guess = one_joint_in_a_row(sample)
        .or_else(|| by_list(sample, list.len()))
        .map_or_else(|| by_score(sample, given), Ok)?;
    if guess.basis == Basis::Unsure && guess.layout.joints.is_some_and(|joints| joints < MIN_BODY_JOINTS) {
        let cause = format!("the {} columns do not look like the coordinates of joints", sample.width);
        let kind = if sample.row_count() < ROWS_OF_A_FEW_FRAMES { Kind::NoData } else { Kind::Other };
        let hint = format!("if they are, describe them, as in --layout {}", guess.layout);
        return Err(Error::of_kind(kind, cause).hint(hint));
    }
    let fits = guess.layout.joints == Some(list.len()) && guess.layout.bodies == 1;
    let mut roles = laid_out(section, &guess, if fits { &list } else { &[] })?;
    // The box of someone who walks across the picture rises as a clock does.
    let corners = guess.box_start.into_iter().flat_map(|start| [start, start + 2]);
    let corners = corners.map(|x| PointColumns { x, y: x + 1, ..PointColumns::default() });
    let points = std::mem::take(&mut roles.columns.points);
    roles.columns =
        Columns { points: points.clone(), ..keys::find(points.into_iter().chain(corners).collect(), section) };
    roles.decision.value = guess.layout.with_keys(&roles.columns).to_string();
    Ok(roles)
}

/// The columns that a layout spells. `names` are one body's or all; without them, the header's are taken.
pub fn laid_out(
    section: &Section,
    Guess { layout, basis, evidence, .. }: &Guess,
    names: &[String],
) -> Result<ColumnRoles> {
    if section.sample.row_count() == 0 {
        return Err(header::no_rows());
    }
    let mut columns = layout.columns(section.width())?;
    let labelled = Positions::find(&section.labels, &section.sample).kept;
    let mut labelled: HashMap<usize, String> =
        labelled.into_iter().map(|triple| (triple.columns.x, triple.columns.name)).collect();
    let fits = [names.len(), names.len() * layout.bodies].contains(&columns.points.len());
    let mut names = names.iter().filter(|_| fits).cloned().cycle().take(if fits { usize::MAX } else { 0 });
    for point in &mut columns.points {
        point.name = names.next().or_else(|| labelled.remove(&point.x)).unwrap_or_default();
    }
    let decision = Decision::new(Topic::Layout, layout, *basis, evidence);
    Ok(ColumnRoles { bodies: Some(layout.bodies).filter(|bodies| *bodies > 1), ..ColumnRoles::new(decision, columns) })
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
    let mut names: Vec<String> = labels.iter().map(|label| label.text.as_str()).filter(is_name).map(stem).collect();
    names.dedup();
    names
}

fn by_list(sample: &Sample, joints: usize) -> Option<Guess> {
    let fits = |width: usize| width.checked_sub(3 * joints).filter(|skip| *skip <= MAX_LEADING_COLUMNS && joints > 1);
    let skip = fits(sample.width).or_else(|| fits(sample.cells))?;
    let mut layout = Layout::new(skip, "xyz", joints);
    if sample.numbers(skip + 3 * joints).third_is_confidence(&layout) {
        layout.cells = "xyc".into();
    }
    let guess = Guess::new(layout, Basis::Declared, format!("the file names {joints} joints"));
    (0..skip).all(|column| sample.is_text(column) || sample.rises(column).is_some()).then_some(guess)
}

fn by_score(sample: &Sample, given: Option<&Skeleton>) -> Result<Guess> {
    let guess = |width: usize| guess_layout(&sample.numbers(width), given);
    // Trailing separators may stand for a joint that was never seen.
    let whole = (sample.cells > sample.width + 1).then(|| guess(sample.cells));
    whole
        .filter(|whole| whole.as_ref().is_ok_and(|whole| whole.basis != Basis::Unsure))
        .unwrap_or_else(|| guess(sample.width))
}

fn one_joint_in_a_row(sample: &Sample) -> Option<Guess> {
    if sample.width > MAX_JOINT_ROW_COLUMNS {
        return None;
    }
    let numbers = sample.numbers(sample.width);
    let is_coordinate =
        |column: usize| column < sample.width && numbers.has_fractions(column) && sample.rises(column).is_none();
    let skip = (0..sample.width).find(|&column| is_coordinate(column) && is_coordinate(column + 1))?;
    let layout = Layout { order: Order::Rows, ..Layout::new(skip, numbers.cells_of_one_joint(skip)?, 1) };
    let point = layout.columns(sample.width).ok()?.points.pop()?;
    let is_keyed = (0..skip).any(|column| sample.cycles(column) && sample.alternates(column));
    let evidence = "each row is one joint, and the same joints recur in every frame";
    (is_keyed || numbers.rows_per_frame(&point).is_some()).then_some(Guess::new(layout, Basis::Inferred, evidence))
}

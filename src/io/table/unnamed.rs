//! The layout of a table whose header, if it has one, names no axes.

use super::sample::Sample;
use crate::detect::{self, Guess, Label, Layout, Order};
use crate::error::Result;
use crate::model::{Basis, Skeleton};

/// A table up to this wide is too narrow for a body, so a row may be one joint.
const MAX_JOINT_ROW_COLUMNS: usize = 16;
/// The frame, time and id that may come before joints that a list names.
const MAX_LEADING_COLUMNS: usize = 3;

/// The layout, and the joints' names where a list of them fits it.
pub fn layout(sample: &Sample, list: Vec<String>, given: Option<&Skeleton>) -> Result<(Guess, Vec<String>)> {
    let listed = list_layout(sample, list.len());
    let numbers = sample.numbers(sample.width);
    let guess = match (one_joint_in_a_row(sample), listed) {
        (Some(guess), _) => guess,
        (None, Some(layout)) => {
            Guess { layout, basis: Basis::Declared, evidence: format!("the file names {} joints", list.len()) }
        }
        // A trailing separator may stand before a joint that was never seen.
        (None, None) if sample.cells > sample.width + 1 => {
            let whole = detect::guess_layout(&sample.numbers(sample.cells), given);
            whole
                .ok()
                .filter(|guess| guess.basis != Basis::Unsure)
                .map_or_else(|| detect::guess_layout(&numbers, given), Ok)?
        }
        (None, None) => detect::guess_layout(&numbers, given)?,
    };
    let fits = guess.layout.joints == Some(list.len()) && guess.layout.bodies == 1;
    Ok((guess, if fits { list } else { Vec::new() }))
}

/// The names in a header that has one for each joint, or repeats it over the joint's columns.
pub fn list_in(labels: &[Label]) -> Vec<String> {
    let is_name = |label: &&Label| label.text.contains(char::is_alphabetic) && detect::purpose(&label.text).is_none();
    // pandas makes repeated names unique with `.1` and `.2`, and calls empty ones `Unnamed`.
    let stem = |label: &Label| {
        [".1", ".2", ".3"].iter().find_map(|copy| label.text.strip_suffix(copy)).unwrap_or(&label.text).to_owned()
    };
    let mut names: Vec<String> =
        labels.iter().filter(is_name).filter(|label| !label.text.starts_with("Unnamed")).map(stem).collect();
    names.dedup();
    names
}

fn list_layout(sample: &Sample, joints: usize) -> Option<Layout> {
    let fits = |width: usize| width.checked_sub(3 * joints).filter(|skip| *skip <= MAX_LEADING_COLUMNS && joints > 1);
    let skip = fits(sample.width).or_else(|| fits(sample.cells))?;
    (0..skip)
        .all(|column| sample.is_text(column) || sample.rises(column).is_some())
        .then(|| Layout::new(skip, "xyz", joints))
}

fn one_joint_in_a_row(sample: &Sample) -> Option<Guess> {
    if sample.width > MAX_JOINT_ROW_COLUMNS {
        return None;
    }
    let numbers = sample.numbers(sample.width);
    let has_fractions = |column: usize| sample.values(column).any(|value| value.fract().abs() > 0.0);
    let is_coordinate =
        |column: usize| column < sample.width && has_fractions(column) && sample.rises(column).is_none();
    let skip = (0..sample.width).find(|&column| is_coordinate(column) && is_coordinate(column + 1))?;
    let cells = numbers.cells_of_one_joint(skip)?;
    let layout = Layout { order: Order::Rows, ..Layout::new(skip, cells, 1) };
    let point = layout.columns(sample.width).ok()?.points.pop()?;
    let is_keyed = (0..skip).any(|column| sample.cycles(column) && sample.alternates(column));
    let is_cyclic = is_keyed || numbers.rows_per_frame(&point).is_some();
    is_cyclic.then(|| Guess {
        layout,
        basis: Basis::Inferred,
        evidence: "each row is one joint, and they come round".into(),
    })
}

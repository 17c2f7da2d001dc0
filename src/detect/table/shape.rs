//! Rows whose container knows more of them than a header could say: a tensor's, or those of a flattened tree.

use std::cmp::Reverse;

use glam::{DVec3, DVec4};
use itertools::Itertools;

use super::confidence::MAX_PROBABILITY;
use super::labels::Label;
use super::layout::Layout;
use super::numbers::{MAX_STATE, Numbers};
use super::plan::{ColumnRoles, Hints};
use super::section::Section;
use super::{COORDINATE_COUNTS, guess, keys, unnamed};
use crate::container::Content;
use crate::detect::presets;
use crate::detect::verdict::Verdict;
use crate::detect::vocabulary::{Term, says, says_dimensions};
use crate::error::{Error, Result};
use crate::model::Basis;

/// Cells or tracks. Cells with no shape have their header in their first rows.
pub type Flattened = (Content, Option<Shape>);

#[derive(Debug, Clone, Default)]
pub struct Shape {
    /// Of the first columns, or of all.
    pub labels: Vec<Label>,
    /// What follows the labelled columns.
    pub points: Option<BarePoints>,
    /// Whether rows with one frame number are the people of that frame, whatever their ids.
    pub has_whole_frames: bool,
}

/// Points whose numbers have no labels.
#[derive(Debug, Clone, Default)]
pub struct BarePoints {
    /// Of the array or the key, whose words may tell what the numbers are.
    pub name: String,
    /// The numbers of one point, unless they come as one flat list.
    pub width: Option<usize>,
    /// For the body and for each hand or face beside it: the prefix of its joints' names, and how many numbers it has.
    pub parts: Vec<(String, usize)>,
    /// How many more bodies follow the first.
    pub further_bodies: usize,
    /// Whether a confidence follows the numbers of each point.
    pub has_confidences: bool,
    pub doubt: Option<String>,
}

impl BarePoints {
    fn widths(&self) -> impl Iterator<Item = usize> {
        let fits = |width: &usize| self.parts.iter().all(|(_, numbers)| numbers % width == 0);
        COORDINATE_COUNTS.filter(|width| self.width.is_none_or(|own| own == *width)).filter(fits)
    }

    /// How many joints a body may have.
    pub fn joint_counts(&self) -> Vec<usize> {
        self.widths().map(|width| self.parts.iter().map(|(_, numbers)| numbers / width).sum()).collect()
    }

    pub(super) fn read(&self, section: &Section, hints: Hints) -> Result<ColumnRoles> {
        let (skip, names) = (section.labels.len(), &hints.metadata.names);
        let numbers = Numbers::new(&section.sample, section.width());
        if self.width == Some(4) && self.are_quaternions(&numbers, skip) {
            return Err(only_rotations("this array holds rotations as quaternions"));
        }
        let is_one_list = self.width.is_none() && self.parts.len() == 1;
        let (guess, numbered) = match is_one_list.then(|| guess::partly_scored(&numbers, skip)).flatten() {
            Some(own) => (Verdict::new(own, Basis::Inferred, "the numbers form a body with its hands"), Vec::new()),
            None => self.divided(&numbers, skip, hints)?,
        };
        let names = if self.parts.len() > 1 && names.len() != numbered.len() { &numbered } else { names };
        let columns = unnamed::columns(section, &guess.value, names)?;
        Ok(ColumnRoles::laid_out(guess, if skip > 0 { keys::of_poses(columns.points, section) } else { columns }))
    }

    /// The best division of the numbers into points, with a name for each point from its part and its place there.
    fn divided(&self, numbers: &Numbers, skip: usize, hints: Hints) -> Result<(Verdict<Layout>, Vec<String>)> {
        let named = hints.metadata.names.len();
        let first_part = |width: usize| {
            let stride = width + usize::from(self.has_confidences);
            let layout = Layout::new(skip, "_".repeat(stride), self.parts[0].1 / width);
            let cells = self.cells(numbers, &layout, width, hints);
            (width, layout.with_cells(cells.to_owned() + &"c".repeat(stride - width)))
        };
        // Each sign outweighs all that follow it. Neighbouring joints lie close, so the right width has short steps.
        let signs = |(_, layout): &(usize, Layout)| {
            let xs = numbers.values(layout, 0).collect_vec();
            let roughness = xs.windows(2).map(|pair| (pair[1] - pair[0]).abs()).sum::<f32>() / xs.len() as f32;
            let is_human = guess::is_human(numbers, layout, hints.skeleton);
            let has_scores = layout.cells.ends_with('c') && xs.iter().any(|x| x.abs() > MAX_STATE);
            let is_known = layout.joints.is_some_and(presets::any_has);
            (layout.joints == Some(named), is_human, has_scores, is_known, Reverse(roughness.to_bits()))
        };
        let (width, layout) =
            self.widths().map(first_part).sorted_by_cached_key(signs).next_back().ok_or_else(|| {
                Error::new(format!("the {} numbers of a pose do not divide into joint positions", self.parts[0].1))
                    .hint("save each pose as a list of [x, y, z] points")
            })?;
        let joints =
            self.parts.iter().flat_map(|(part, count)| (0..count / width).map(move |at| format!("{part}{at}")));
        let numbered = joints.collect_vec();
        let is_shown = self.width.is_some() || layout.cells.ends_with('c') || named == numbered.len();
        let (basis, evidence) = match &self.doubt {
            Some(doubt) => (Basis::Unsure, doubt.as_str()),
            None if !is_shown => (Basis::Inferred, "divided in this way, each list of numbers forms a body"),
            None if layout.cells.starts_with("xyc") => {
                (Basis::Declared, "the file's shape gives the joints, and each one's third value is a score, not z")
            }
            None => (Basis::Declared, "the file's shape gives the frames, joints and coordinates"),
        };
        let layout = Layout { joints: Some(numbered.len()), bodies: 1 + self.further_bodies, ..layout };
        Ok((Verdict::new(layout, basis, evidence), numbered))
    }

    /// Whether each point's four numbers make a vector of length one. Until a tracker finds somebody, it may give
    /// 0, 0, 0 and a state of 1.
    fn are_quaternions(&self, numbers: &Numbers, skip: usize) -> bool {
        let starts = (skip..numbers.width()).step_by(4 + usize::from(self.has_confidences));
        let places = (0..numbers.sample.row_count()).cartesian_product(starts);
        let points = places.map(|(row, x)| DVec4::from([0, 1, 2, 3].map(|cell| numbers.sample.value(row, x + cell))));
        let mut seen = points.filter(|point| point.is_finite() && point.truncate() != DVec3::ZERO).peekable();
        seen.peek().is_some() && seen.all(|point| (point.length() - 1.0).abs() < 0.01)
    }

    /// What each of a point's own numbers is.
    fn cells(&self, numbers: &Numbers, layout: &Layout, width: usize, hints: Hints) -> &'static str {
        let joints = layout.joints.unwrap_or(0);
        let are_counted = joints > 4 && numbers.values(layout, 0).take(joints).eq((0..joints).map(|own| own as f32));
        let is_named_flat = says_dimensions(&self.name, 2) && numbers.are_within(layout, 2, MAX_PROBABILITY);
        let is_flat = || {
            is_named_flat
                || numbers.third_is_confidence(layout)
                || guess::fits_better_flat(numbers, layout, hints.skeleton)
        };
        // A lab's fourth value is a residual, which is low where a marker is seen well.
        let has_states = || numbers.are_within(layout, 3, MAX_STATE) && !says(&self.name, &[Term::Marker]);
        match width {
            _ if hints.metadata.signature.is_some() => "xyz",
            2 => "xy",
            3 if are_counted => "_xy",
            4 if are_counted => "_xyz",
            3 if !self.has_confidences && is_flat() => "xyc",
            3 => "xyz",
            _ if !self.has_confidences && has_states() => "xyzc",
            _ => "xyz_",
        }
    }
}

/// `holding` says what holds them, and in which form.
pub fn only_rotations(holding: &str) -> Error {
    Error::new(format!("{holding}, but no joint positions"))
        .hint("export the positions too, or export BVH or GLB, which carry the bone lengths that rotations need")
}

//! Rows whose container knows more of them than a header could say: a tensor's, or those of a flattened tree.

use std::cmp::Reverse;

use glam::{Vec3, Vec4, Vec4Swizzles};

use super::columns::Columns;
use super::guess::{self, Guess};
use super::layout::Layout;
use super::numbers::{MAX_STATE, Numbers};
use super::plan::{ColumnRoles, Hints};
use super::section::Section;
use super::third_value::MAX_PROBABILITY;
use super::triples::Label;
use super::{COORDINATE_COUNTS, keys, unnamed};
use crate::body::fit::{GOOD_MISFIT, WINNING_SHARE};
use crate::detect::presets;
use crate::detect::vocabulary::{Term, says, says_dimensions};
use crate::error::{Error, Result};
use crate::model::Basis;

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
        let numbers = section.sample.numbers(section.width());
        if self.width == Some(4) && self.are_quaternions(&numbers, skip) {
            return Err(Error::new("this array holds rotations as quaternions, but no joint positions").hint(
                "export the positions too, or export BVH or GLB, which carry the bone lengths that rotations need",
            ));
        }
        let misfit = |layout: &Layout| guess::least_misfit(&numbers, layout, hints.skeleton);
        let first_part = |width: usize| {
            let stride = width + usize::from(self.has_confidences);
            let layout = Layout::new(skip, "_".repeat(stride), self.parts[0].1 / width);
            let cells =
                if hints.metadata.signature.is_some() { "xyz" } else { self.cells(&numbers, &layout, width, &misfit) };
            (width, Layout { cells: cells.to_owned() + &"c".repeat(stride - width), ..layout })
        };
        // Each sign outweighs all that follow it. Neighbouring joints lie close, so the right width has short steps.
        let signs = |(_, layout): &(usize, Layout)| {
            let xs: Vec<f32> = numbers.values(layout, 0).collect();
            let roughness = xs.windows(2).map(|pair| (pair[1] - pair[0]).abs()).sum::<f32>() / xs.len() as f32;
            let has_scores = layout.cells.ends_with('c') && xs.iter().any(|x| x.abs() > MAX_STATE);
            let is_known = layout.joints.is_some_and(presets::any_has);
            (
                layout.joints == Some(names.len()),
                misfit(layout) < GOOD_MISFIT,
                has_scores,
                is_known,
                Reverse(roughness.to_bits()),
            )
        };
        let mut readings: Vec<(usize, Layout)> = self.widths().map(first_part).collect();
        if let Some(layout) =
            (self.width.is_none() && self.parts.len() == 1).then(|| guess::partly_scored(&numbers, skip)).flatten()
        {
            return Self::with_keys(
                section,
                Guess::new(layout, Basis::Inferred, "the numbers form a body with its hands"),
                names,
            );
        } else if readings.len() > 1 {
            readings.sort_by_cached_key(signs);
        }
        let (width, layout) = readings.pop().ok_or_else(|| {
            Error::new(format!("the {} numbers of a pose do not divide into joint positions", self.parts[0].1))
                .hint("save each pose as a list of [x, y, z] points")
        })?;

        let joints = self
            .parts
            .iter()
            .flat_map(|(prefix, numbers)| (0..numbers / width).map(move |joint| format!("{prefix}{joint}")));
        let numbered: Vec<String> = joints.collect();
        let layout = Layout { joints: Some(numbered.len()), bodies: 1 + self.further_bodies, ..layout };
        let evidence = match layout.cells.contains('z') || !layout.cells.starts_with("xyc") {
            true => "the file's shape gives the frames, joints and coordinates",
            false => "the file's shape gives the joints, and each one's third value is a score, not z",
        };
        let is_shown = self.width.is_some() || layout.cells.ends_with('c') || names.len() == numbered.len();
        let guess = match &self.doubt {
            Some(doubt) => Guess::new(layout, Basis::Unsure, doubt),
            None if is_shown => Guess::new(layout, Basis::Declared, evidence),
            None => Guess::new(layout, Basis::Inferred, "divided in this way, each list of numbers forms a body"),
        };
        Self::with_keys(
            section,
            guess,
            if self.parts.len() > 1 && names.len() != numbered.len() { &numbered } else { names },
        )
    }

    /// Whether each point's four numbers make a vector of length one. Until a tracker finds somebody, it may give
    /// 0, 0, 0 and a state of 1.
    fn are_quaternions(&self, numbers: &Numbers, skip: usize) -> bool {
        let points =
            numbers.rows.iter().flat_map(|row| row[skip..].chunks_exact(4 + usize::from(self.has_confidences)));
        let mut seen =
            points.map(Vec4::from_slice).filter(|point| point.is_finite() && point.xyz() != Vec3::ZERO).peekable();
        seen.peek().is_some() && seen.all(|point| (point.length() - 1.0).abs() < 0.01)
    }

    fn with_keys(section: &Section, guess: Guess, names: &[String]) -> Result<ColumnRoles> {
        let mut roles = unnamed::laid_out(section, &guess, names)?;
        if guess.layout.skip > 0 {
            roles.columns =
                Columns { joint_rows: None, joint_group: None, ..keys::find(roles.columns.points, section) };
            roles.decision.value = guess.layout.with_keys(&roles.columns).to_string();
        }
        Ok(roles)
    }

    /// What each of a point's own numbers is.
    fn cells(&self, numbers: &Numbers, layout: &Layout, width: usize, misfit: &dyn Fn(&Layout) -> f32) -> &'static str {
        let joints = layout.joints.unwrap_or(0);
        let are_counted =
            joints > 4 && numbers.values(layout, 0).take(joints).eq((0..joints).map(|joint| joint as f32));
        let is_score =
            |cell, most| !self.has_confidences && numbers.values(layout, cell).all(|own| (0.0..=most).contains(&own));
        let fits_better_flat = || {
            let [flat, solid] = ["xyc", "xyz"].map(|cells| misfit(&Layout { cells: cells.into(), ..layout.clone() }));
            says_dimensions(&self.name, 2) || flat < GOOD_MISFIT.min(WINNING_SHARE * solid)
        };
        match width {
            2 => "xy",
            3 if are_counted => "_xy",
            4 if are_counted => "_xyz",
            3 if !self.has_confidences && numbers.third_is_confidence(layout)
                || is_score(2, MAX_PROBABILITY) && fits_better_flat() =>
            {
                "xyc"
            }
            3 => "xyz",
            // A lab's fourth value is a residual, which is low where a marker is seen well.
            _ if is_score(3, MAX_STATE) && !says(&self.name, &[Term::Marker]) => "xyzc",
            _ => "xyz_",
        }
    }
}

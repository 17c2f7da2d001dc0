//! Flattens the keys and arrays of a JSON, NPZ, MAT or HDF5 file into tables, each with its names. What
//! their numbers mean is left to `table`, as for a CSV.
//!
//! 1. `survey` lists each route through the tree that ends in something with the shape of points (`shapes`).
//! 2. A finding is flattened when it is tried: by `arrays` if it is one array, by `rows` if the frames lie round the
//!    joints, and by `series` if the joints lie round the frames.
//! 3. `siblings` adds the names, times and other facts that stand near it.

mod arrays;
mod nesting;
mod part;
mod refusal;
mod route;
mod rows;
mod series;
mod shapes;
mod siblings;
mod slots;
mod survey;

pub use refusal::explain;

use super::Flattened;
use super::vocabulary::{Prior, names_people};
use crate::container::{Cells, Content, Entry, Tree};
use crate::error::Result;
use nesting::Extent;
use siblings::Siblings;
use survey::{Finding, Form, Survey};

/// What a file holds, as far as its shape tells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holding {
    Nothing,
    OneFrame,
    Frames,
}

/// With `keep_parts`, a hand or a face is also offered without its body, since the user is choosing.
pub fn search(tree: &Tree, keep_parts: bool) -> Result<Survey> {
    refusal::check_format(tree)?;
    Ok(Survey::of(tree).with_parts_joined(keep_parts))
}

pub fn flatten(tree: &Tree, Finding { route, form, name, .. }: &Finding) -> Result<Flattened> {
    match (form, route::follow(tree, route)) {
        (Form::Series(series), _) => series.flatten(tree, route),
        (Form::Poses(poses), _) => rows::flatten(tree, route, poses, name),
        (Form::Whole, Tree::Array(array)) => arrays::flatten(array, tree, route, name),
        (Form::Whole, Tree::Table(read)) => {
            Ok((Content::Cells(Cells { metadata: Siblings::of(tree, route).facts(), ..read()? }), None))
        }
        (Form::Whole, _) => unreachable!("the survey found an array or a table"),
    }
}

/// Tells a take from one of its frames, and both from a settings file.
pub fn holding(tree: &Tree) -> Holding {
    let findings = Survey::of(tree).findings;
    let is_slight = |finding: &Finding| matches!(&finding.form, Form::Poses(poses) if poses.is_slight);
    let fitting = || findings.iter().filter(|finding| finding.prior != Prior::Decoy && !is_slight(finding));
    let lists_nobody = |(key, value): &Entry| names_people(key) && value.is_empty();
    if fitting().any(|finding| finding.extent == Extent::Take) || refusal::hides_motion(tree, &findings) {
        Holding::Frames
    } else if fitting().any(|finding| finding.prior == Prior::Likely)
        || shapes::pose(tree).is_some()
        || tree.is_empty()
        || tree.entries().iter().any(lists_nobody)
    {
        Holding::OneFrame
    } else {
        Holding::Nothing
    }
}

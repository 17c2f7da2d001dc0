//! Finds the motion among the keys and arrays of a JSON, NPZ, MAT or HDF5 file.
//!
//! 1. `survey` lists each route through the tree that ends in something shaped like positions.
//! 2. The words on a route rank it. Those of the best rank become candidates, and `--select` reaches the others.
//! 3. A candidate is read when it is tried: `arrays` makes a tensor, `records` tracks and `tables` cells.
//! 4. `beside` adds the names, times and other facts that stand near it.

mod arrays;
mod beside;
mod frames;
mod point;
mod pose;
mod records;
mod refusal;
mod route;
mod short_tracks;
mod survey;
mod tables;
mod vocabulary;

use std::rc::Rc;

use crate::container::{Array, Candidate, Content, Entry, Tree};
use crate::error::Result;
use survey::{Extent, Finding, Form, Rank};
pub use vocabulary::is_secondary;

/// What a file holds, as far as its shape tells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holding {
    Nothing,
    OneFrame,
    Frames,
}

/// With `offer_all`, even what is named as a box or a rotation is a candidate, since the user is choosing.
pub fn search(tree: Tree, warnings: &[String], offer_all: bool) -> Result<Vec<Candidate>> {
    refusal::check_format(&tree)?;
    let mut findings = survey::findings(&tree);
    if !offer_all {
        let best = findings.first().map(|finding| finding.rank).filter(|rank| *rank != Rank::Decoy);
        if best.is_none() {
            return Err(refusal::explain(&tree, &findings));
        }
        findings.retain(|finding| Some(finding.rank) == best);
    } else if findings.is_empty() {
        return Err(refusal::explain(&tree, &findings));
    }
    let tree = Rc::new(tree);
    let candidate = |finding: Finding| {
        let (name, tree, warnings) = (finding.name(), tree.clone(), warnings.to_vec());
        let numbers = route::follow(&tree, &finding.route).array().map_or(0, Array::count);
        Candidate { name, numbers, open: Box::new(move || read(&tree, &finding, warnings)) }
    };
    Ok(survey::join_parts(findings, offer_all).into_iter().map(candidate).collect())
}

/// Tells a take from one of its frames, and both from a settings file.
pub fn holding(tree: &Tree) -> Holding {
    let findings = survey::findings(tree);
    let is_slight = |finding: &Finding| matches!(&finding.form, Form::Poses(poses) if poses.is_slight);
    let fitting = || findings.iter().filter(|finding| finding.rank != Rank::Decoy && !is_slight(finding));
    let lists_nobody = |(key, value): &Entry| vocabulary::names_people(key) && value.is_empty();
    if fitting().any(|finding| finding.extent == Extent::Take) || refusal::hides_motion(tree, &findings) {
        Holding::Frames
    } else if fitting().any(|finding| finding.rank == Rank::Likely)
        || pose::size(tree).is_some()
        || tree.is_empty()
        || tree.entries().iter().any(lists_nobody)
    {
        Holding::OneFrame
    } else {
        Holding::Nothing
    }
}

fn read(tree: &Tree, finding: &Finding, warnings: Vec<String>) -> Result<Content> {
    let mut content = match &finding.form {
        Form::Array => arrays::whole(tree, &finding.route)?,
        Form::ArrayForEachAxis(family) => Content::Tensor(arrays::by_axis(tree, &finding.route, family)?),
        Form::SeriesForEachJoint => Content::Tensor(arrays::by_joint(tree, &finding.route)?),
        Form::Table => Content::Cells(tables::cells(tree, &finding.route)?),
        Form::Poses(poses) => Content::Tracks(records::tracks(tree, &finding.route, poses)?),
    };
    match &mut content {
        Content::Tensor(tensor) => tensor.metadata.warnings.extend(warnings),
        Content::Cells(cells) => cells.metadata.warnings.extend(warnings),
        Content::Tracks(tracks) => tracks.metadata.warnings.extend(warnings),
        _ => {}
    }
    Ok(content)
}

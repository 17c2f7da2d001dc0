//! Says what a file holds in place of joint positions, and the nearest way forward.

use itertools::Itertools;

use super::route::{Step, members};
use super::survey::Finding;
use crate::container::{Tree, excerpt};
use crate::detect::vocabulary::{Prior, Term, says};
use crate::detect::{Signature, only_rotations, words};
use crate::error::{Error, Result};

/// A root and 21 joints, 23 joints, with hands, and with a face too: three angles for each.
const BODY_MODEL_WIDTHS: [usize; 6] = [63, 66, 69, 72, 156, 165];
const KEYS_LISTED: usize = 8;
const USUAL_SHAPES: &str =
    "skelplay looks for an array such as (frames, joints, 3), or a list of frames with x and y for each joint";
/// The members of each node that are looked at. Those of a long list are alike.
const MEMBERS_SEEN: usize = 64;

pub fn is_own(tree: &Tree) -> bool {
    tree.get("format").and_then(Tree::text) == Some("skelplay")
}

/// Refuses what has the shape of a take and would be read wrongly.
pub fn check_format(tree: &Tree) -> Result<()> {
    let is_too_new = |version: &f64| is_own(tree) && *version > f64::from(Signature::VERSION);
    if let Some(version) = tree.get("version").and_then(Tree::number).filter(is_too_new) {
        return Err(Error::new(format!("this file has version {version} of skelplay's format, which is too new"))
            .hint("update skelplay"));
    }
    // A project keeps its points in one table, and their frames and owners in others.
    if ["instances", "frames", "videos_json"].iter().all(|key| tree.get(key).is_some()) {
        return Err(Error::new("this is a SLEAP project, whose joint positions are not stored as tracks")
            .hint("export them with: sleap-convert FILE.slp --format analysis"));
    }
    Ok(())
}

/// `decoys` are the findings whose names speak against them.
pub fn explain(tree: &Tree, decoys: &[Finding]) -> Error {
    if has_body_model(tree) {
        return Error::new("this file holds SMPL parameters, which are joint rotations and not positions")
            .hint("run the body model, for example with the smplx package, and save its joints as .npy or .npz");
    } else if let Some(error) = unreadable(tree) {
        return error.clone();
    } else if outline("", tree).iter().any(|(key, value)| says(key, &[Term::Rotation]) && !value.is_scalar()) {
        return only_rotations("this file holds rotations");
    }
    let top = Step::Each.take(tree).filter(|_| tree.entries().is_empty()).unwrap_or(tree);
    let keys = top.entries().iter().take(KEYS_LISTED).map(|(key, _)| excerpt(key)).join(", ");
    let among = if keys.is_empty() { keys } else { format!(" among the keys {keys}") };
    let error = Error::new(format!("no joint positions were found{among}"));
    match decoys.first() {
        Some(Finding { name, .. }) => error.hint(format!("if {name} holds the positions, add --select {name}")),
        None => error.hint(USUAL_SHAPES),
    }
}

/// Whether a file in which no positions were found may still be a take, in a form that cannot be read.
pub fn hides_motion(tree: &Tree, findings: &[Finding]) -> bool {
    let has_positions = findings.iter().any(|finding| finding.prior != Prior::Decoy);
    check_format(tree).is_err() || !has_positions && (unreadable(tree).is_some() || has_body_model(tree))
}

/// Whether the file has the parameters of SMPL or a model like it.
pub fn has_body_model(tree: &Tree) -> bool {
    let nodes = outline("", tree);
    let has = |names: &[&str]| nodes.iter().any(|(key, _)| names.contains(&words::compact(key).as_str()));
    let is_pose = |(key, value): &(&str, &Tree)| {
        let width = value.array().and_then(|array| array.shape.last());
        ["pose", "theta"].iter().any(|word| key.to_lowercase().contains(word))
            && width.is_some_and(|width| BODY_MODEL_WIDTHS.contains(width))
    };
    has(&["betas", "globalorient", "rootorient", "smplposes"])
        || has(&["trans", "transl", "th", "shapes"]) && nodes.iter().any(is_pose)
}

fn unreadable(tree: &Tree) -> Option<&Error> {
    let mut nodes = outline("", tree).into_iter();
    nodes.find_map(|(_, own)| if let Tree::Unreadable(error) = own { Some(error) } else { None })
}

/// A node and those below it, each with its key. Of a list, only the first item is included.
fn outline<'a>(key: &'a str, node: &'a Tree) -> Vec<(&'a str, &'a Tree)> {
    let is_list = node.entries().is_empty() || node.entries().len() > MEMBERS_SEEN;
    let members = members(node).filter(|(_, member)| !member.is_empty()).take(if is_list { 1 } else { MEMBERS_SEEN });
    let below = members.flat_map(|(key, member)| outline(key.unwrap_or_default(), member));
    std::iter::once((key, node)).chain(below).collect()
}

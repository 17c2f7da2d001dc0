//! Says what a file holds in place of joint positions, and the nearest way forward.

use super::route::{Step, members};
use super::survey::Finding;
use crate::container::{Tree, excerpt};
use crate::detect::vocabulary::{Prior, Term, says};
use crate::detect::{Signature, words};
use crate::error::{Error, Result};

/// A root and 21 joints, 23 joints, with hands, and with a face too: three angles for each.
const BODY_MODEL_WIDTHS: [usize; 6] = [63, 66, 69, 72, 156, 165];
const KEYS_LISTED: usize = 8;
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
    }
    if let Some(error) = unreadable(tree) {
        return error.clone();
    }
    if find(tree, &|key, value| (says(key, &[Term::Rotation]) && !value.is_scalar()).then_some(())).is_some() {
        return Error::new("this file holds rotations, but no joint positions")
            .hint("export the positions too, or export BVH or GLB, which carry the bone lengths that rotations need");
    }
    let top = Step::Each.take(tree).filter(|_| tree.entries().is_empty()).unwrap_or(tree);
    let keys: Vec<String> = top.entries().iter().take(KEYS_LISTED).map(|(key, _)| excerpt(key)).collect();
    let among = if keys.is_empty() { String::new() } else { format!(" among the keys {}", keys.join(", ")) };
    let hint = match decoys.first() {
        Some(decoy) => format!("if {0} holds the positions, add --select {0}", decoy.name),
        None => {
            "skelplay looks for an array such as (frames, joints, 3), or a list of frames with x and y for each joint"
                .into()
        }
    };
    Error::new(format!("no joint positions were found{among}")).hint(hint)
}

/// Whether a file in which no positions were found may still be a take, in a form that cannot be read.
pub fn hides_motion(tree: &Tree, findings: &[Finding]) -> bool {
    let has_positions = findings.iter().any(|finding| finding.prior != Prior::Decoy);
    check_format(tree).is_err() || !has_positions && (unreadable(tree).is_some() || has_body_model(tree))
}

/// Whether the file has the parameters of SMPL or a model like it.
pub fn has_body_model(tree: &Tree) -> bool {
    let has =
        |names: &[&str]| find(tree, &|key, _| names.contains(&words::compact(key).as_str()).then_some(())).is_some();
    let is_pose = |key: &str, value: &Tree| {
        let width = value.array().and_then(|array| array.shape.last());
        (["pose", "theta"].iter().any(|word| key.to_lowercase().contains(word))
            && width.is_some_and(|width| BODY_MODEL_WIDTHS.contains(width)))
        .then_some(())
    };
    has(&["betas", "globalorient", "rootorient", "smplposes"])
        || has(&["trans", "transl", "th", "shapes"]) && find(tree, &is_pose).is_some()
}

fn unreadable(tree: &Tree) -> Option<&Error> {
    fn error<'a>(_: &str, node: &'a Tree) -> Option<&'a Error> {
        if let Tree::Unreadable(error) = node { Some(error) } else { None }
    }
    error("", tree).or_else(|| find(tree, &error))
}

/// The first answer of `look`, which is shown keys with their values. Of a list, only the first item is searched.
fn find<'a, T>(node: &'a Tree, look: &impl Fn(&str, &'a Tree) -> Option<T>) -> Option<T> {
    let is_list = node.entries().is_empty() || node.entries().len() > MEMBERS_SEEN;
    let members = members(node).filter(|(_, member)| !member.is_empty()).take(if is_list { 1 } else { MEMBERS_SEEN });
    members.into_iter().find_map(|(key, value)| look(key.unwrap_or_default(), value).or_else(|| find(value, look)))
}

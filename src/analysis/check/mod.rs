//! Whether a take is valid, and where it is not. `rules.rs` is the table of checks; a new one is a row and a function.

mod bones;
mod checked_body;
mod crumpled;
mod frozen;
mod gap;
mod ground;
mod jitter;
mod merge;
mod mirrored;
mod rule;
mod rules;
mod shape;
mod skate;
mod source;
mod spike;
mod swap;
#[cfg(test)]
mod tests;
mod timing;
mod verdict;

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::swaps;
use crate::body::Measurements;
use crate::body::floor::needs_depth;
use crate::interrupt;
use crate::model::{Finding, Kind, Recording, Report, Skipped};
use checked_body::{CheckedBody, body_name};
use rules::RULES;

/// For each kind that was tried, why it could not apply, if it could not.
type Obstacles = BTreeMap<Kind, Option<&'static str>>;

/// Runs every check, in time that is linear in the take's length.
pub fn check(take: &Recording) -> Report {
    check_ignoring(take, &[])
}

/// As `check`, as though there were no findings of these kinds. What they mask stays masked.
pub fn check_ignoring(take: &Recording, ignored: &[Kind]) -> Report {
    let people_swaps = swaps::between_people(take);
    let strays = source::strays(take).into_par_iter().enumerate();
    let mut bodies: Vec<_> =
        strays.map(|(index, strays)| CheckedBody::new(take, index, strays, &people_swaps)).collect();
    let (of_bodies, obstacles): (Vec<_>, Vec<_>) = bodies.par_iter_mut().map(check_body).unzip();

    // A check counts as skipped only if it applied to no body.
    let stops_all = |(kind, _): &(&Kind, _)| obstacles.iter().all(|of_body| of_body[kind].is_some());
    let mut skipped: Obstacles =
        obstacles.iter().take(1).flatten().filter(stops_all).map(|(k, why)| (*k, *why)).collect();
    let mut findings = Vec::new();
    for (kind, found) in timing::check(take) {
        skipped.insert(kind, found.map(|found| findings.extend(found)).err());
    }
    findings.extend(gap::of_take(&bodies).into_iter().chain(of_bodies.into_iter().flatten()));
    findings.retain(|finding| !ignored.contains(&finding.kind));
    let skipped = skipped.into_iter().filter_map(|(kind, reason)| Some(Skipped { kind, reason: reason?.into() }));
    verdict::judge(take, &bodies, findings, skipped.collect())
}

/// Whether `check` would call some body a mirror image. It looks only at a sample of the frames.
pub fn is_mirrored(take: &Recording) -> bool {
    let is_mirrored = |body| matches!(mirrored::backward_share(&Measurements::of(take, body)), Ok(Some(_)));
    needs_depth(take).is_ok() && take.bodies.iter().any(is_mirrored)
}

fn check_body(checked: &mut CheckedBody) -> (Vec<Finding>, Obstacles) {
    let (mut findings, mut obstacles) = (Vec::new(), Obstacles::new());
    for rule in &RULES {
        interrupt::checkpoint();
        let found = rule.apply(checked);
        obstacles.entry(rule.kind).or_insert(found.as_ref().err().copied());
        let mut found = found.unwrap_or_default();
        if rule.masks {
            found.retain(|finding| !checked.is_explained(finding));
            checked.mask(&found);
        }
        findings.extend(found);
    }
    let mut findings = merge::merged(checked, findings);
    for finding in findings.iter_mut().filter(|_| checked.take.bodies.len() > 1) {
        finding.message = format!("{}: {}", body_name(checked.take, finding.body), finding.message);
    }
    (findings, obstacles)
}

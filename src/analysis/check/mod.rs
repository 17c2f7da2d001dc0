//! Whether a take is valid, and where it is not. `docs/checks.md` gives each rule, its limit and its blind spots.

mod bones;
mod checked_body;
mod crumpled;
mod frozen;
mod gap;
mod ground;
mod jitter;
mod mirrored;
mod shape;
mod skate;
mod source;
mod spike;
mod swap;
#[cfg(test)]
mod tests;
mod tidy;
mod timing;
mod verdict;

use rayon::prelude::*;

use super::floor::Floor;
use super::sampling::Sampling;
use super::swaps::{self, PeopleSwap};
use crate::body::presence;
use crate::model::{Finding, Kind, Recording, Report, Skipped};
use checked_body::CheckedBody;

/// What one rule found, or why it cannot apply.
type Outcome = Result<Vec<Finding>, &'static str>;

/// Runs every check, in time that is linear in the take's length.
pub fn check(take: &Recording) -> Report {
    check_ignoring(take, &[])
}

/// As `check`, as though there were no findings of these kinds. Their echoes stay hidden.
pub fn check_ignoring(take: &Recording, ignored: &[Kind]) -> Report {
    let (sampling, people_swaps) = (Sampling::of(take), swaps::between_people(take));
    let strays = source::strays(take).into_par_iter().enumerate();
    let bodies: Vec<_> = strays.map(|(index, strays)| CheckedBody::new(take, &sampling, index, strays)).collect();
    let of_bodies: Vec<Results> = bodies.par_iter().map(|body| check_body(body, &people_swaps)).collect();

    let mut results = Results::of(timing::check(take, &sampling));
    results.findings.extend(gap::of_take(&bodies));
    // A check counts as skipped only if it applied to no body.
    let skipped_for_all =
        |first: &&Skipped| of_bodies.iter().all(|results| results.skipped.iter().any(|other| other.kind == first.kind));
    results.skipped.extend(of_bodies.iter().take(1).flat_map(|first| &first.skipped).filter(skipped_for_all).cloned());
    results.skipped.sort_by_key(|skipped| skipped.kind);
    results.findings.extend(of_bodies.into_iter().flat_map(|results| results.findings));
    results.findings.retain(|finding| !ignored.contains(&finding.kind));
    verdict::judge(take, &bodies, results.findings, results.skipped)
}

/// Whether `check` would call some body a mirror image. No other rule is run.
pub fn is_mirrored(take: &Recording) -> bool {
    let sampling = Sampling::of(take);
    source::strays(take).into_par_iter().enumerate().any(|(index, strays)| {
        mirrored::check(&CheckedBody::new(take, &sampling, index, strays)).is_ok_and(|found| !found.is_empty())
    })
}

/// The outcomes of several rules.
#[derive(Default)]
struct Results {
    findings: Vec<Finding>,
    skipped: Vec<Skipped>,
}

impl Results {
    fn of(outcomes: impl IntoIterator<Item = (Kind, Outcome)>) -> Self {
        let mut results = Self::default();
        for (kind, outcome) in outcomes {
            match outcome {
                Ok(findings) => results.findings.extend(findings),
                Err(reason) => results.skipped.push(Skipped { kind, reason: reason.into() }),
            }
        }
        results
    }
}

fn check_body(checked: &CheckedBody, people_swaps: &[PeopleSwap]) -> Results {
    let floor = Floor::under(checked.take, checked.body);
    let on_floor =
        |rule: fn(&CheckedBody, &Floor) -> Vec<Finding>| Ok(rule(checked, floor.as_ref().map_err(|why| *why)?));
    let rules: [(Kind, &(dyn Fn() -> Outcome + Sync)); _] = [
        (Kind::Swap, &|| swap::check(checked, people_swaps)),
        (Kind::Gap, &|| Ok(gap::of_body(checked))),
        (Kind::Frozen, &|| frozen::check(checked)),
        (Kind::BoneLength, &|| bones::check(checked)),
        (Kind::Ground, &|| on_floor(ground::check)),
        (Kind::FootSkate, &|| on_floor(skate::check)),
        (Kind::Implausible, &|| shape::check(checked)),
        (Kind::Mirrored, &|| mirrored::check(checked)),
        (Kind::Spike, &|| spike::check(checked)),
        (Kind::Jitter, &|| jitter::check(checked)),
    ];
    let mut results = Results::of(rules.par_iter().map(|(kind, rule)| (*kind, rule())).collect::<Vec<_>>());
    results.findings.extend(source::check(checked));
    results.findings = tidy::tidy(checked, results.findings);
    results
}

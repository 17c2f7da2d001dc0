//! Whether a take is valid, and where it is not. `docs/checks.md` gives each rule, its limit and its blind spots.

mod bones;
mod floor;
mod frozen;
mod gap;
mod ground;
mod jitter;
mod mirrored;
mod shape;
mod skate;
mod spike;
mod subject;
pub mod summary;
mod swap;
#[cfg(test)]
mod tests;
mod tidy;
mod timing;
mod verdict;

use rayon::prelude::*;

use super::clock::Clock;
use crate::model::{Finding, Kind, Recording, Report, Skipped};
use floor::Floor;
use subject::Subject;
pub use summary::Standing;
use verdict::Tally;

/// What one rule found, or why it cannot apply.
type Outcome = Result<Vec<Finding>, &'static str>;

/// Runs every check, in time that is linear in the take's length.
pub fn check(take: &Recording) -> Report {
    let clock = Clock::of(take);
    let bodies = (0..take.bodies.len()).into_par_iter().map(|body| check_body(&Subject::new(take, &clock, body)));
    let (parts, tallies): (Vec<Part>, Vec<Tally>) = bodies.unzip();

    let timing = Part::of(timing::check(take, &clock));
    // A check counts as skipped only if it applied to no body.
    let mut skipped = parts.first().map(|part| part.skipped.clone()).unwrap_or_default();
    skipped.retain(|first| parts.iter().all(|part| part.skipped.iter().any(|other| other.kind == first.kind)));
    skipped.extend(timing.skipped);
    skipped.sort_by_key(|skipped| skipped.kind);

    let findings = parts.into_iter().flat_map(|part| part.findings).chain(timing.findings).collect();
    verdict::judge(take, findings, skipped, &tallies)
}

/// The outcome of several rules.
#[derive(Default)]
struct Part {
    findings: Vec<Finding>,
    skipped: Vec<Skipped>,
}

impl Part {
    fn of(outcomes: impl IntoIterator<Item = (Kind, Outcome)>) -> Self {
        let mut part = Self::default();
        for (kind, outcome) in outcomes {
            match outcome {
                Ok(findings) => part.findings.extend(findings),
                Err(reason) => part.skipped.push(Skipped { kind, reason: reason.into() }),
            }
        }
        part
    }
}

fn check_body(subject: &Subject) -> (Part, Tally) {
    let floor = Floor::under(subject);
    let on_floor = |rule: fn(&Subject, &Floor) -> Vec<Finding>| Ok(rule(subject, floor.as_ref().map_err(|why| *why)?));
    let rules: [(Kind, &(dyn Fn() -> Outcome + Sync)); _] = [
        (Kind::Gap, &|| Ok(gap::check(subject))),
        (Kind::Spike, &|| spike::check(subject)),
        (Kind::Jitter, &|| jitter::check(subject)),
        (Kind::Frozen, &|| frozen::check(subject)),
        (Kind::Swap, &|| swap::check(subject)),
        (Kind::BoneLength, &|| bones::check(subject)),
        (Kind::Ground, &|| on_floor(ground::check)),
        (Kind::FootSkate, &|| on_floor(skate::check)),
        (Kind::Implausible, &|| shape::check(subject)),
        (Kind::Mirrored, &|| mirrored::check(subject)),
    ];
    let mut part = Part::of(rules.par_iter().map(|(kind, rule)| (*kind, rule())).collect::<Vec<_>>());
    part.findings = tidy::tidy(subject, part.findings);
    let tally = Tally::of(subject, &part.findings);
    (part, tally)
}

//! From findings to a verdict and a score.

use std::ops::Range;

use itertools::Itertools;

use super::checked_body::CheckedBody;
use super::rules::{FRAME_COSTS, MAX_SPOILT_SHARE, SELDOM_SEEN_SHARE, SPOILT_JOINT_SHARE, WARNING_FACTOR};
use crate::analysis::words;
use crate::body::mean::share;
use crate::body::runs::Spans;
use crate::model::stats::median;
use crate::model::{Figures, Finding, Kind, Recording, Report, Severity, Skipped, Verdict};

/// Errors that are given as reasons, where many bodies have one.
const MAX_REASONS: usize = 3;
/// In ordering findings, being further past the limit than this, or having more joints than this, adds no weight.
const MAX_RANKED_EXCESS: f32 = 4.0;
const MAX_RANKED_JOINTS: usize = 9;
/// Seconds that are added to each finding's length, so that a spike of one frame has some weight.
const RANKED_EXTRA_S: f32 = 0.5;

pub fn judge(take: &Recording, bodies: &[CheckedBody], mut findings: Vec<Finding>, skipped: Vec<Skipped>) -> Report {
    let seen: Vec<usize> = bodies.iter().map(|body| body.presence().seen()).collect();
    let longest = seen.iter().copied().max().unwrap_or(0);
    for finding in &mut findings {
        if seen.get(finding.body).is_some_and(|&seen| share(seen, longest) < SELDOM_SEEN_SHARE && longest > 0) {
            finding.severity = finding.severity.min(Severity::Warning);
        }
        // JSON has no infinity.
        finding.value = finding.value.min(f32::MAX);
        finding.limit = finding.limit.min(f32::MAX);
    }
    findings.sort_by(|a, b| b.severity.cmp(&a.severity).then(weight(take, b).total_cmp(&weight(take, a))));

    let (spoilt, score) = damage(take, bodies, &findings);
    let errors = findings.iter().take(MAX_REASONS).filter(|finding| finding.severity == Severity::Error);
    let mut reasons: Vec<String> = errors.map(|finding| finding.message.clone()).collect();
    if reasons.is_empty() && spoilt > MAX_SPOILT_SHARE {
        reasons.push(format!("faults spoil {} of the frames", words::percent(spoilt)));
    }
    let fails = !reasons.is_empty();
    reasons.extend(take.reading.doubts().map(words::doubt));
    reasons.extend(warnings(&findings));
    let verdict = match (fails, reasons.is_empty()) {
        (true, _) => Verdict::Fail,
        (false, false) => Verdict::Warn,
        (false, true) => Verdict::Ok,
    };
    let loud = findings.iter().filter(|finding| finding.severity > Severity::Note);
    let flagged: Spans = loud.filter_map(Finding::span).collect();
    let figures = Figures {
        flagged: share(flagged.frame_count(), take.frame_count()).max(spoilt),
        missing: missing(take, bodies),
        noise: median(bodies.iter().filter_map(|body| body.noise().usual())),
    };
    Report { verdict, score, reasons, figures, findings, skipped }
}

/// How many frames nobody stays in, before the first body comes or after it leaves.
fn empty_frames(take: &Recording, bodies: &[CheckedBody]) -> usize {
    take.frame_count() - bodies.iter().map(|body| body.presence().stay()).collect::<Spans>().frame_count()
}

/// The share of points that are missing. A frame with nobody in it misses one body.
fn missing(take: &Recording, bodies: &[CheckedBody]) -> f32 {
    let (mut expected, mut present, mut most_joints) = (0, 0, 0);
    for checked in bodies {
        let (presence, seen) = (checked.presence(), checked.presence().seen());
        let is_worn = |&joint: &usize| checked.body.skeleton.is_anatomical() || presence.missing(joint) < seen;
        let joints = (0..checked.counts.len()).filter(|&joint| checked.counts[joint]).filter(is_worn);
        most_joints = joints.clone().count().max(most_joints);
        expected += joints.clone().count() * presence.stay().len();
        present += joints.map(|joint| seen - presence.missing(joint)).sum::<usize>();
    }
    expected += most_joints * empty_frames(take, bodies);
    if expected == 0 { 1.0 } else { share(expected - present, expected) }
}

/// The share that is spoilt, and the score: means over the frames of every body's stay, and those with nobody.
fn damage(take: &Recording, bodies: &[CheckedBody], findings: &[Finding]) -> (f32, f32) {
    let mut edges: Vec<Vec<Edge>> = vec![Vec::new(); bodies.len()];
    for finding in findings.iter().filter(|finding| finding.body < bodies.len()) {
        edges[finding.body].extend(edges_of(&bodies[finding.body], finding).into_iter().flatten());
    }
    let (mut spoilt, mut cost) = (0, 0.0);
    for mut edges in edges {
        edges.sort_by_key(|edge| edge.frame);
        let mut at_fault = [0.0; FRAME_COSTS.len()];
        for [edge, next] in edges.array_windows() {
            at_fault[edge.class] += edge.change;
            let costs = at_fault.iter().zip(FRAME_COSTS).map(|(&part, cost)| part.clamp(0.0, 1.0) * f64::from(cost));
            cost += costs.fold(0.0, f64::max) * (next.frame - edge.frame) as f64;
            // The sums of shares are not exact.
            spoilt += if at_fault[0] + at_fault[1] > 0.999 { next.frame - edge.frame } else { 0 };
        }
    }
    let frames = bodies.iter().map(|body| body.presence().stay().len()).sum::<usize>() + empty_frames(take, bodies);
    (share(spoilt, frames).min(1.0), (cost / frames.max(1) as f64).min(1.0) as f32)
}

/// Where a finding starts or ends.
#[derive(Clone)]
struct Edge {
    frame: usize,
    /// An index into `FRAME_COSTS`.
    class: usize,
    /// How much more of the frame is at fault from here on; at 1 it is spoilt.
    change: f64,
}

fn edges_of(checked: &CheckedBody, finding: &Finding) -> Option<[Edge; 2]> {
    let shakes_badly = finding.kind == Kind::Jitter && finding.value > WARNING_FACTOR * finding.limit;
    let class = match (finding.severity, finding.kind, &finding.frames) {
        // The empty frames have findings of their own.
        (Severity::Error, Kind::Gap, None) if checked.presence().seen() > 0 => return None,
        (Severity::Note, _, None) | (_, Kind::Calibration, _) => return None,
        (Severity::Note, ..) => 3,
        (Severity::Error, ..) | (_, Kind::Gap | Kind::Frozen, Some(_)) => 0,
        (_, _, None) if !shakes_badly => 2,
        _ => 1,
    };
    let main = checked.main.iter().filter(|&&main| main).count().max(1);
    let is_whole_body = finding.joints.is_empty()
        || matches!(finding.kind, Kind::Ground | Kind::FootSkate | Kind::Implausible | Kind::Guessed);
    let joints = if is_whole_body { main } else { finding.joints.iter().filter(|&&joint| checked.main[joint]).count() };
    let change = joints as f64 / main as f64 / f64::from(SPOILT_JOINT_SHARE);
    let whole_take = Some(checked.presence().stay()).filter(|stay| !stay.is_empty());
    let Range { start, end } = finding.span().or(whole_take).unwrap_or(0..checked.take.frame_count());
    Some([Edge { frame: start, class, change }, Edge { frame: end, class, change: -change }])
}

/// `3 warnings: 2 spike, 1 gap`.
fn warnings(findings: &[Finding]) -> Option<String> {
    let kinds = findings.iter().filter(|finding| finding.severity == Severity::Warning).map(|finding| finding.kind);
    let counts = kinds.clone().sorted().dedup_with_count();
    let each = counts.map(|(count, kind)| format!("{count} {}", kind.name())).join(", ");
    (!each.is_empty()).then(|| format!("{}: {each}", words::count(kinds.count(), "warning")))
}

/// Orders findings of one severity: by how far past the limit, how long, and how much of the body.
fn weight(take: &Recording, finding: &Finding) -> f32 {
    let seconds = finding.span().map_or(take.duration(), |frames| frames.len() as f64 * take.period()) as f32;
    let excess = (finding.value / finding.limit).max(finding.limit / finding.value).clamp(1.0, MAX_RANKED_EXCESS);
    let joints =
        if finding.joints.is_empty() { MAX_RANKED_JOINTS } else { finding.joints.len().min(MAX_RANKED_JOINTS) };
    excess * (RANKED_EXTRA_S + seconds) * (joints as f32).sqrt()
}

//! From findings to a verdict.

use std::collections::BTreeMap;
use std::ops::Range;

use super::subject::{CLEARLY, Subject};
use crate::analysis::mean::share;
use crate::analysis::runs::Spans;
use crate::analysis::words;
use crate::model::stats::median;
use crate::model::{Figures, Finding, Kind, Recording, Report, Severity, Skipped, Verdict};

/// A frame is spoilt if this share of the body's main joints is under a warning.
const SPOILT_JOINTS: f32 = 0.2;
/// A take fails if more than this share of its frames is spoilt.
const SPOILT_FRAMES: f32 = 0.5;
/// A body that is in view for less than this share of the longest stay is a passer-by or a phantom: it fails no take.
const PASSER_BY: f32 = 0.25;
/// Errors that are given as reasons, where many bodies have one.
const MOST_REASONS: usize = 3;
/// In ordering findings, being further past the limit than this, or having more joints than this, adds no weight.
const MOST_EXCESS: f32 = 4.0;
const MOST_JOINTS: usize = 9;
/// Seconds that are added to each finding's length, so that a spike of one frame has some weight.
const LEAST_WEIGHT_S: f32 = 0.5;

/// What one body adds to the verdict and the figures.
pub struct Tally {
    frames: usize,
    spoilt: usize,
    points: usize,
    present: usize,
    noise: Option<f32>,
}

impl Tally {
    pub fn of(subject: &Subject, findings: &[Finding]) -> Self {
        let (body, held) = (subject.body, subject.body.frames());
        let mut sightings = vec![0_usize; body.joint_count()];
        let mut frames = 0;
        for pose in held.clone().map(|frame| body.pose(frame)).filter(|pose| !pose.is_empty()) {
            frames += 1;
            pose.present().for_each(|(joint, _)| sightings[joint] += 1);
        }
        let worn = (0..sightings.len()).filter(|&joint| sightings[joint] > 0);
        let main = worn.clone().filter(|&joint| subject.main[joint]).count();
        Self {
            frames,
            spoilt: spoilt_frames(subject, findings, main),
            points: frames * worn.count(),
            present: sightings.iter().sum(),
            noise: subject.motion.noise.usual(),
        }
    }
}

fn spoilt_frames(subject: &Subject, findings: &[Finding], main: usize) -> usize {
    let held = subject.body.frames();
    // For each frame, how many more main joints are at fault than in the one before.
    let mut changes = vec![0_i32; held.len() + 1];
    for finding in findings.iter().filter(|finding| finding.severity > Severity::Note) {
        let Some(frames) = frames_spoilt(finding, held.clone()) else { continue };
        let whole_body =
            finding.joints.is_empty() || matches!(finding.kind, Kind::Ground | Kind::FootSkate | Kind::Implausible);
        let joints =
            if whole_body { main } else { finding.joints.iter().filter(|&&joint| subject.main[joint]).count() };
        changes[frames.start - held.start] += joints as i32;
        changes[frames.end - held.start] -= joints as i32;
    }
    let at_fault = changes.iter().scan(0, |joints, change| {
        *joints += change;
        Some(*joints)
    });
    at_fault.filter(|&joints| joints > 0 && joints as f32 >= SPOILT_JOINTS * main as f32).count()
}

pub fn judge(take: &Recording, mut findings: Vec<Finding>, skipped: Vec<Skipped>, tallies: &[Tally]) -> Report {
    let longest = tallies.iter().map(|tally| tally.frames).max().unwrap_or(0);
    for finding in &mut findings {
        if tallies.get(finding.body).is_some_and(|tally| share(tally.frames, longest) < PASSER_BY && longest > 0) {
            finding.severity = finding.severity.min(Severity::Warning);
        }
        // JSON has no infinity.
        finding.value = finding.value.min(f32::MAX);
        finding.limit = finding.limit.min(f32::MAX);
    }
    findings.sort_by(|a, b| b.severity.cmp(&a.severity).then(weight(take, b).total_cmp(&weight(take, a))));

    let held = take.bodies.iter().map(|body| body.frames().len()).sum();
    let spoilt = share(tallies.iter().map(|tally| tally.spoilt).sum(), held);
    let errors = findings.iter().take(MOST_REASONS).filter(|finding| finding.severity == Severity::Error);
    let mut reasons: Vec<String> = errors.map(|finding| finding.message.clone()).collect();
    if reasons.is_empty() && spoilt > SPOILT_FRAMES {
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
    Report { verdict, reasons, figures: figures(take, &findings, tallies, spoilt), findings, skipped }
}

fn figures(take: &Recording, findings: &[Finding], tallies: &[Tally], spoilt: f32) -> Figures {
    let loud = findings.iter().filter(|finding| finding.severity > Severity::Note);
    let flagged: Spans = loud.filter_map(Finding::span).collect();
    let total = |part: fn(&Tally) -> usize| tallies.iter().map(part).sum();
    Figures {
        flagged: share(flagged.frame_count(), take.frame_count()).max(spoilt),
        missing: 1.0 - share(total(|tally| tally.present), total(|tally| tally.points)),
        noise: median(tallies.iter().filter_map(|tally| tally.noise)),
    }
}

/// A finding's frames. One about the whole take spoils them all if it is an error, or more shake than smoothing cures.
fn frames_spoilt(finding: &Finding, all: Range<usize>) -> Option<Range<usize>> {
    let shakes_badly = finding.kind == Kind::Jitter && finding.value > CLEARLY * finding.limit;
    finding.span().or((shakes_badly || finding.severity == Severity::Error).then_some(all))
}

/// `3 warnings: 2 spike, 1 gap`.
fn warnings(findings: &[Finding]) -> Option<String> {
    let mut counts: BTreeMap<Kind, usize> = BTreeMap::new();
    for finding in findings.iter().filter(|finding| finding.severity == Severity::Warning) {
        *counts.entry(finding.kind).or_default() += 1;
    }
    let total: usize = counts.values().sum();
    let kinds: Vec<String> = counts.iter().map(|(kind, count)| format!("{count} {}", kind.name())).collect();
    (total > 0).then(|| format!("{}: {}", words::count(total, "warning"), kinds.join(", ")))
}

/// Orders findings of one severity: by how far past the limit, how long, and how much of the body.
fn weight(take: &Recording, finding: &Finding) -> f32 {
    let seconds = finding.span().map_or(take.duration(), |frames| frames.len() as f64 * take.period()) as f32;
    let excess = (finding.value / finding.limit).max(finding.limit / finding.value).clamp(1.0, MOST_EXCESS);
    let joints = if finding.joints.is_empty() { MOST_JOINTS } else { finding.joints.len().min(MOST_JOINTS) };
    excess * (LEAST_WEIGHT_S + seconds) * (joints as f32).sqrt()
}

//! From findings to a verdict.

use std::collections::BTreeMap;

use super::subject::{CLEARLY, Subject};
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
        // Smoothing takes out a lesser shake.
        let shakes_throughout = finding.kind == Kind::Jitter && finding.value > CLEARLY * finding.limit;
        let Some(frames) = finding.span().or_else(|| shakes_throughout.then(|| held.clone())) else { continue };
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
        if tallies.get(finding.body).is_some_and(|tally| (tally.frames as f32) < PASSER_BY * longest as f32) {
            finding.severity = finding.severity.min(Severity::Warning);
        }
        // JSON has no infinity.
        finding.value = finding.value.min(f32::MAX);
        finding.limit = finding.limit.min(f32::MAX);
    }
    findings.sort_by(|a, b| b.severity.cmp(&a.severity).then(weight(take, b).total_cmp(&weight(take, a))));

    let sum = |part: fn(&Tally) -> usize| tallies.iter().map(part).sum::<usize>() as f32;
    let loud = findings.iter().filter(|finding| finding.severity > Severity::Note);
    let figures = Figures {
        flagged: loud.clone().filter_map(Finding::span).collect::<Spans>().frame_count() as f32
            / take.frame_count().max(1) as f32,
        missing: if longest == 0 { 1.0 } else { 1.0 - sum(|tally| tally.present) / sum(|tally| tally.points) },
        noise: median(tallies.iter().filter_map(|tally| tally.noise)),
    };

    let errors = loud.clone().filter(|finding| finding.severity == Severity::Error);
    let mut reasons: Vec<String> = errors.map(|finding| finding.message.clone()).take(3).collect();
    let held: usize = take.bodies.iter().map(|body| body.frames().len()).sum();
    let spoilt = sum(|tally| tally.spoilt) / held.max(1) as f32;
    if spoilt > SPOILT_FRAMES {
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
    Report { verdict, reasons, findings, skipped, figures }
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
    let excess = (finding.value / finding.limit).max(finding.limit / finding.value).clamp(1.0, 4.0);
    let joints = if finding.joints.is_empty() { 9 } else { finding.joints.len().min(9) };
    excess * (0.5 + seconds) * (joints as f32).sqrt()
}

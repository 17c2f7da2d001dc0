//! A report in a few words, and its rank among others. The terminal and the web page both say it this way.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::analysis::words::{Ruler, count, percent, seconds};
use crate::model::{Finding, Recording, Report, Severity, Verdict};

/// Findings in a list. With the rest of a report, the long one fits a screen of 24 lines.
const SHORT_LIST: usize = 3;
const LONG_LIST: usize = 8;
/// Shares of a take are ranked in this many steps.
const STEPS: f32 = 1e6;

/// Where a file stands in a data set. The worst sorts first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Standing {
    /// None for a file that cannot be read.
    pub verdict: Option<Verdict>,
    flagged_steps: u32,
}

impl Standing {
    pub const UNREADABLE: Self = Self { verdict: None, flagged_steps: 0 };

    pub fn of(report: &Report) -> Self {
        Self { verdict: Some(report.verdict), flagged_steps: (report.figures.flagged * STEPS).round() as u32 }
    }

    pub fn name(self) -> &'static str {
        self.verdict.map_or("error", Verdict::name)
    }

    /// The share of frames under a warning or an error.
    pub fn flagged(self) -> f32 {
        self.flagged_steps as f32 / STEPS
    }
}

impl Ord for Standing {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        let key = |standing: &Self| (standing.verdict.map(Reverse), Reverse(standing.flagged_steps));
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Standing {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

/// `9 files: 1 fail, 2 warn, 6 ok`.
pub fn totals(worst_first: impl Iterator<Item = Standing>) -> String {
    let names: Vec<&str> = worst_first.map(Standing::name).collect();
    let parts: Vec<String> = names.chunk_by(|a, b| a == b).map(|same| format!("{} {}", same.len(), same[0])).collect();
    format!("{}: {}", count(names.len(), "file"), parts.join(", "))
}

/// The one thing to know about a take; nothing if it is fine.
pub fn headline(report: &Report) -> String {
    let has_one_reason = report.verdict == Verdict::Warn && report.reasons.len() == 1;
    let worst = report.findings.first().filter(|finding| has_one_reason && finding.severity > Severity::Note);
    worst.map(|finding| &finding.message).or(report.reasons.first()).cloned().unwrap_or_default()
}

/// `300 frames in 10.0 s, 4% flagged, 0.2% of points missing, noise 3.1 mm`.
pub fn figures(take: &Recording, report: &Report) -> String {
    let figures = report.figures;
    let mut parts = vec![
        format!("{} in {}", count(take.frame_count(), "frame"), seconds(take.duration())),
        format!("{} flagged", percent(figures.flagged)),
        format!("{} of points missing", percent(figures.missing)),
    ];
    let noise = figures.noise.zip(take.bodies.first());
    parts.extend(noise.map(|(noise, body)| format!("noise {}", Ruler::of(take, body).length(noise))));
    parts.join(", ")
}

/// `frame 41`, `frames 41-55` or `whole take`.
pub fn place(finding: &Finding) -> String {
    match &finding.frames {
        Some(frames) if frames.start() == frames.end() => format!("frame {}", frames.start()),
        Some(frames) => format!("frames {}-{}", frames.start(), frames.end()),
        None => "whole take".into(),
    }
}

/// The findings to list. Notes only fill a short list, so as not to bury the rest.
pub fn worst(report: &Report) -> &[Finding] {
    let loud = report.findings.partition_point(|finding| finding.severity > Severity::Note);
    &report.findings[..loud.clamp(SHORT_LIST, LONG_LIST).min(report.findings.len())]
}

/// What the list leaves out: `not shown: 3 warnings, 12 notes`.
pub fn rest(report: &Report) -> Option<String> {
    let hidden = &report.findings[worst(report).len()..];
    let severities = hidden.chunk_by(|a, b| a.severity == b.severity);
    let parts: Vec<String> = severities.map(|same| count(same.len(), same[0].severity.name())).collect();
    (!parts.is_empty()).then(|| format!("not shown: {}", parts.join(", ")))
}

/// `Not checked: time_gap, time_order (no timestamps); ground (no feet)`.
pub fn skipped(report: &Report) -> Option<String> {
    let mut kinds: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for skipped in &report.skipped {
        kinds.entry(&skipped.reason).or_default().push(skipped.kind.name());
    }
    let parts: Vec<String> = kinds.iter().map(|(reason, kinds)| format!("{} ({reason})", kinds.join(", "))).collect();
    (!parts.is_empty()).then(|| format!("Not checked: {}", parts.join("; ")))
}

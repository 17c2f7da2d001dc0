//! What the checks said about a take, placed in time.

use std::cmp::Reverse;
use std::ops::Range;

use super::elapsed_span;
use crate::model::{Finding, Recording, Report, Severity, Verdict};
use crate::viewer::{BodyId, PlacedTake, Viewer, with_units_attached};

/// A finding about more joints than this is about the whole body.
const MOST_JOINTS: usize = 12;

/// A report with frames turned into times, which stay true while a live take drops old frames.
#[derive(Debug, Clone)]
pub struct Findings {
    pub verdict: Verdict,
    /// Each with its span of the recording's elapsed time, unless it is about the take as a whole.
    all: Vec<(Option<Range<f64>>, Finding)>,
}

/// A finding on the timeline.
#[derive(Debug, Clone)]
pub struct Mark<'a> {
    pub body: BodyId,
    pub span: Range<f64>,
    pub finding: &'a Finding,
}

/// Whether a finding points at some joints, and not at the body as a whole.
pub fn is_local(finding: &Finding) -> bool {
    (1..=MOST_JOINTS).contains(&finding.joints.len())
}

/// Whether a finding is more than a note.
pub fn is_fault(finding: &Finding) -> bool {
    finding.severity > Severity::Note
}

impl Findings {
    pub fn new(report: Report, recording: &Recording) -> Self {
        let timed = |finding: Finding| (finding.span().map(|frames| elapsed_span(recording, frames)), finding);
        Self { verdict: report.verdict, all: report.findings.into_iter().map(timed).collect() }
    }
}

impl PlacedTake {
    /// Each finding, with its span on the timeline if it has one.
    pub fn findings(&self) -> impl Iterator<Item = (Option<Range<f64>>, &Finding)> + Clone {
        let all = self.findings.iter().flat_map(|findings| &findings.all);
        all.map(|(span, finding)| (span.as_ref().map(|span| self.on_timeline(span)), finding))
    }
}

impl Viewer {
    /// Marks a take's findings on the timeline and on its joints.
    pub fn set_report(&mut self, take: usize, report: Report) {
        let take = &mut self.takes[take];
        take.findings = Some(Findings::new(report, &take.recording).into());
    }

    /// Every finding of the takes on show, with its span on the timeline if it has one.
    pub fn findings(&self) -> impl Iterator<Item = (BodyId, Option<Range<f64>>, &Finding)> {
        self.shown_takes().flat_map(|(take, placed)| {
            placed.findings().map(move |(span, finding)| (BodyId { take, body: finding.body }, span, finding))
        })
    }

    /// Those that have a place in time.
    pub fn marks(&self) -> impl Iterator<Item = Mark<'_>> {
        self.findings().filter_map(|(body, span, finding)| Some(Mark { body, span: span?, finding }))
    }

    /// Those that cover the moment on show, worst first. Notes wait for a pause with no fault, to keep the picture calm.
    pub fn current_marks(&self) -> Vec<Mark<'_>> {
        let mut current: Vec<Mark> = self.marks().filter(|mark| mark.span.contains(&self.clock.time)).collect();
        if !self.clock.paused || current.iter().any(|mark| is_fault(mark.finding)) {
            current.retain(|mark| is_fault(mark.finding));
        }
        current.sort_by_key(|mark| Reverse(mark.finding.severity));
        current
    }

    /// What is wrong with the takes as a whole, leaving out mere notes.
    pub fn remarks(&self) -> impl Iterator<Item = (String, Severity)> {
        let faults = self.findings().filter(|(_, span, finding)| span.is_none() && is_fault(finding));
        faults.map(|(body, _, remark)| (self.finding_text(body.take, remark), remark.severity))
    }

    /// A finding's sentence. Among several takes, it names its own.
    pub fn finding_text(&self, take: usize, finding: &Finding) -> String {
        let sentence = with_units_attached(&finding.message);
        if self.takes.len() > 1 { format!("{}: {sentence}", self.take_name(take)) } else { sentence }
    }
}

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
    timed: Vec<TimedFinding>,
    /// What is wrong with the take as a whole.
    remarks: Vec<Finding>,
}

#[derive(Debug, Clone)]
pub struct TimedFinding {
    /// In the recording's elapsed time.
    pub span: Range<f64>,
    pub finding: Finding,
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

impl Findings {
    pub fn new(report: Report, recording: &Recording) -> Self {
        let mut findings = Self { verdict: report.verdict, timed: Vec::new(), remarks: Vec::new() };
        for finding in report.findings {
            match finding.span() {
                Some(frames) => findings.timed.push(TimedFinding { span: elapsed_span(recording, frames), finding }),
                None => findings.remarks.push(finding),
            }
        }
        findings
    }

    pub fn count(&self, severity: Severity) -> usize {
        let all = self.timed.iter().map(|timed| &timed.finding).chain(&self.remarks);
        all.filter(|finding| finding.severity == severity).count()
    }
}

impl PlacedTake {
    pub fn marks(&self) -> &[TimedFinding] {
        self.findings.as_ref().map_or(&[], |findings| &findings.timed)
    }
}

impl Viewer {
    /// Marks a take's findings on the timeline and on its joints.
    pub fn set_report(&mut self, take: usize, report: Report) {
        if let Some(take) = self.takes.get_mut(take) {
            take.findings = Some(Findings::new(report, &take.recording).into());
        }
    }

    /// The findings of the takes on show that have a place in time.
    pub fn marks(&self) -> impl Iterator<Item = Mark<'_>> {
        self.takes.iter().enumerate().filter(|(_, take)| !take.hidden).flat_map(|(index, take)| {
            take.marks().iter().map(move |TimedFinding { span, finding }| Mark {
                body: BodyId { take: index, body: finding.body },
                span: take.on_timeline(span),
                finding,
            })
        })
    }

    /// Those that cover the moment on show, worst first. Notes wait for a pause with no fault, to keep the picture calm.
    pub fn current_marks(&self) -> Vec<Mark<'_>> {
        let mut current: Vec<Mark> = self.marks().filter(|mark| mark.span.contains(&self.clock.time)).collect();
        let is_fault = |mark: &Mark| mark.finding.severity > Severity::Note;
        if !self.clock.paused || current.iter().any(is_fault) {
            current.retain(is_fault);
        }
        current.sort_by_key(|mark| Reverse(mark.finding.severity));
        current
    }

    /// Every finding of the takes on show, worst first, with its span on the timeline if it has one.
    pub fn findings(&self) -> Vec<(BodyId, Option<Range<f64>>, &Finding)> {
        let mut all = Vec::new();
        for (take, PlacedTake { findings, .. }) in self.takes.iter().enumerate().filter(|(_, take)| !take.hidden) {
            let remarks = findings.iter().flat_map(|findings| &findings.remarks);
            all.extend(remarks.map(|finding| (BodyId { take, body: finding.body }, None, finding)));
        }
        all.extend(self.marks().map(|mark| (mark.body, Some(mark.span), mark.finding)));
        all.sort_by_key(|(_, span, finding)| {
            (Reverse(finding.severity), span.is_some(), finding.span().map(|frames| frames.start))
        });
        all
    }

    /// What is wrong with the takes as a whole, leaving out mere notes.
    pub fn remarks(&self) -> impl Iterator<Item = (String, Severity)> {
        let shown = self.takes.iter().enumerate().filter(|(_, take)| !take.hidden);
        shown.flat_map(move |(index, take)| {
            let remarks = take.findings.iter().flat_map(|findings| &findings.remarks);
            let faults = remarks.filter(|remark| remark.severity > Severity::Note);
            faults.map(move |remark| (self.finding_text(index, remark), remark.severity))
        })
    }

    /// A finding's sentence. Among several takes, it names its own.
    pub fn finding_text(&self, take: usize, finding: &Finding) -> String {
        let sentence = with_units_attached(&finding.message);
        if self.takes.len() > 1 { format!("{}: {sentence}", self.take_name(take)) } else { sentence }
    }
}

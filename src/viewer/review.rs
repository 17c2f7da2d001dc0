//! What the checks said about a take, placed in time.

use std::cmp::Reverse;
use std::ops::Range;

use super::take::elapsed_span;
use super::{BodyId, Take, Viewer};
use crate::model::{Finding, Recording, Report, Severity, Verdict};

/// A report with frames turned into times, which stay true while a live take drops old frames.
#[derive(Debug, Clone)]
pub struct Review {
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

impl Review {
    pub fn new(report: Report, recording: &Recording) -> Self {
        let mut review = Self { verdict: report.verdict, timed: Vec::new(), remarks: Vec::new() };
        for finding in report.findings {
            match finding.span() {
                Some(frames) => review.timed.push(TimedFinding { span: elapsed_span(recording, frames), finding }),
                None => review.remarks.push(finding),
            }
        }
        review
    }

    pub fn count(&self, severity: Severity) -> usize {
        let findings = self.timed.iter().map(|timed| &timed.finding).chain(&self.remarks);
        findings.filter(|finding| finding.severity == severity).count()
    }
}

impl Take {
    pub fn marks(&self) -> &[TimedFinding] {
        self.review.as_ref().map_or(&[], |review| &review.timed)
    }
}

impl Viewer {
    /// Marks a take's findings on the timeline and on its joints.
    pub fn set_report(&mut self, take: usize, report: Report) {
        if let Some(take) = self.takes.get_mut(take) {
            take.review = Some(Review::new(report, &take.recording));
        }
    }

    /// The findings of every take that have a place in time.
    pub fn marks(&self) -> impl Iterator<Item = Mark<'_>> {
        self.takes.iter().enumerate().flat_map(|(index, take)| {
            take.marks().iter().map(move |TimedFinding { span, finding }| Mark {
                body: BodyId { take: index, body: finding.body },
                span: take.on_timeline(span),
                finding,
            })
        })
    }

    /// Those that cover the moment on show, worst first. Mere notes wait for a pause, so that playing stays calm.
    pub fn current_marks(&self) -> Vec<Mark<'_>> {
        let mut current: Vec<Mark> = self.marks().filter(|mark| mark.span.contains(&self.clock.time)).collect();
        current.retain(|mark| self.clock.paused || mark.finding.severity > Severity::Note);
        current.sort_by_key(|mark| Reverse(mark.finding.severity));
        current
    }

    /// What is wrong with the takes as a whole, leaving out mere notes.
    pub fn remarks(&self) -> impl Iterator<Item = (&str, Severity)> {
        let remarks = self.takes.iter().flat_map(|take| &take.review).flat_map(|review| &review.remarks);
        remarks.filter(|remark| remark.severity > Severity::Note).map(|remark| (&*remark.message, remark.severity))
    }
}

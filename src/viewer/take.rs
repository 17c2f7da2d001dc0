//! A recording's place on the shared timeline, and what the checks said about it.

use std::ops::Range;
use std::sync::Arc;

use crate::analysis::align::{AlignOptions, align};
use crate::error::Result;
use crate::model::{Body, Finding, Recording, Report, Verdict};

#[derive(Debug, Clone)]
pub struct Take {
    /// Shared, so that other threads can check and align it while it plays.
    pub recording: Arc<Recording>,
    /// Timeline time = the recording's elapsed time + this.
    pub offset_s: f64,
    pub arrival: Arrival,
    /// How many frames of a live take have been dropped. The frame numbers on show count them.
    pub forgotten: usize,
    pub review: Option<Review>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    Loading,
    Live,
    Complete,
}

/// A report, with frames turned into times, which stay true while a live take drops old frames.
#[derive(Debug, Clone)]
pub struct Review {
    pub verdict: Verdict,
    /// The findings that have a place in time, earliest first.
    pub marks: Vec<Mark>,
    /// What is wrong with the take as a whole.
    pub remarks: Vec<Finding>,
}

#[derive(Debug, Clone)]
pub struct Mark {
    /// In the recording's elapsed time.
    pub span: Range<f64>,
    pub finding: Finding,
}

/// A body of one of the takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BodyId {
    pub take: usize,
    pub body: usize,
}

/// A body at the moment on show.
#[derive(Debug, Clone, Copy)]
pub struct Actor<'a> {
    pub id: BodyId,
    pub recording: &'a Recording,
    pub body: &'a Body,
    pub frame: usize,
}

impl Take {
    pub fn new(recording: Recording, arrival: Arrival) -> Self {
        Self { recording: Arc::new(recording), offset_s: 0.0, arrival, forgotten: 0, review: None }
    }

    /// The file's name without its folders.
    pub fn title(&self) -> &str {
        self.recording.name.rsplit(std::path::is_separator).next().unwrap_or_default()
    }

    pub fn span(&self) -> Range<f64> {
        self.on_timeline(&self.recording.span())
    }

    pub fn on_timeline(&self, elapsed: &Range<f64>) -> Range<f64> {
        elapsed.start + self.offset_s..elapsed.end + self.offset_s
    }

    /// The frame on show at a time, or the nearest one outside the take.
    pub fn nearest_frame(&self, time: f64) -> usize {
        // Adding the offset, as `frame_span` does, makes the two agree to the last bit.
        self.recording.elapsed().partition_point(|start| start + self.offset_s <= time).saturating_sub(1)
    }

    pub fn frame_at(&self, time: f64) -> Option<usize> {
        self.span().contains(&time).then(|| self.nearest_frame(time))
    }

    /// When a frame is on show.
    pub fn frame_span(&self, frame: usize) -> Range<f64> {
        self.on_timeline(&(start_of(&self.recording, frame)..start_of(&self.recording, frame + 1)))
    }

    pub fn marks(&self) -> &[Mark] {
        self.review.as_ref().map_or(&[], |review| &review.marks)
    }

    /// A copy that lies on `reference` in time and space, and the doubts about that.
    pub fn aligned_to(&self, reference: &Recording) -> Result<(Self, Vec<String>)> {
        let alignment = align(reference, &self.recording, &AlignOptions::default())?;
        let mut moved = self.clone();
        alignment.apply(Arc::make_mut(&mut moved.recording));
        moved.offset_s = alignment.offset_s;
        let warnings = alignment.warnings.iter().map(|warning| format!("{}: {warning}", self.recording.name));
        Ok((moved, warnings.collect()))
    }
}

impl Review {
    pub fn new(report: Report, recording: &Recording) -> Self {
        let (mut marks, mut remarks) = (Vec::new(), Vec::new());
        for finding in report.findings {
            match &finding.frames {
                Some(frames) => {
                    let span = start_of(recording, *frames.start())..start_of(recording, frames.end() + 1);
                    marks.push(Mark { span, finding });
                }
                None => remarks.push(finding),
            }
        }
        marks.sort_by(|a, b| a.span.start.total_cmp(&b.span.start));
        Self { verdict: report.verdict, marks, remarks }
    }
}

impl Actor<'_> {
    /// The frame that is `seconds` later, if the take reaches that far.
    pub fn frame_after(&self, seconds: f64) -> Option<usize> {
        let time = start_of(self.recording, self.frame) + seconds + self.recording.period() / 2.0;
        self.recording.span().contains(&time).then(|| self.recording.frame_at(time))
    }
}

/// The elapsed time at which a frame starts; past the last one, the take's end.
fn start_of(recording: &Recording, frame: usize) -> f64 {
    recording.elapsed().get(frame).copied().unwrap_or(recording.span().end)
}

/// The bodies that are in view at a time.
pub fn actors(takes: &[Take], time: f64) -> impl Iterator<Item = Actor<'_>> {
    let shown = takes.iter().enumerate().filter_map(move |(index, take)| Some((index, take, take.frame_at(time)?)));
    shown.flat_map(|(take, Take { recording, .. }, frame)| {
        let present = recording.bodies.iter().enumerate().filter(move |(_, body)| !body.pose(frame).is_empty());
        present.map(move |(index, body)| Actor { id: BodyId { take, body: index }, recording, body, frame })
    })
}

/// Every take after the first, aligned to it.
pub fn align_all(takes: Vec<Take>) -> Result<Vec<(Take, Vec<String>)>> {
    takes.iter().skip(1).map(|take| take.aligned_to(&takes[0].recording)).collect()
}

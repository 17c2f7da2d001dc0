//! A recording's place on the shared timeline, and its bodies at one moment.

mod arranging;
mod chart;
mod findings;
mod opening;

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use crate::model::{Body, Joint, Pose, Recording};
pub use arranging::RepairPreview;
pub use chart::{ChartRow, Fault, FaultChart, FaultSpan};
pub use findings::{Findings, Mark, is_fault, is_local};
pub use opening::alignments;

#[derive(Debug, Clone, Default)]
pub struct PlacedTake {
    /// Shared, so that other threads can check and align it while it plays.
    pub recording: Arc<Recording>,
    /// Timeline time = the recording's elapsed time + this.
    pub offset_s: f64,
    /// Why that offset or its place in the world may be wrong, a sentence each.
    pub alignment_doubts: Vec<String>,
    pub arrival: Arrival,
    /// How many frames of a live take have been dropped. The frame numbers on show count them.
    pub forgotten: usize,
    pub findings: Option<Arc<Findings>>,
    /// The take as it was recorded, while `recording` shows it repaired.
    pub original: Option<Arc<Recording>>,
    /// The body, frame and joint of each point that a repair singled out.
    repaired_points: Arc<HashSet<[usize; 3]>>,
    /// The elapsed time of each part that is exported. With none, the whole take is.
    pub clips: Vec<Range<f64>>,
    pub hidden: bool,
    /// How far its points have been moved to stand beside the other takes.
    pub shift: Vec3,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Arrival {
    #[default]
    Loading,
    Live,
    Complete,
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

impl PlacedTake {
    pub fn new(recording: Recording, arrival: Arrival) -> Self {
        Self { recording: Arc::new(recording), arrival, ..Self::default() }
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
        self.on_timeline(&elapsed_span(&self.recording, frame..frame + 1))
    }

    /// When the frame that is on show at `time` starts and ends.
    pub(in crate::viewer) fn frame_span_at(&self, time: f64) -> Option<Range<f64>> {
        self.frame_at(time).map(|frame| self.frame_span(frame))
    }

    /// The frame to show with `first`. One that starts a hair after the first's is its partner, not the one before.
    fn frame_beside(&self, first: &Self, time: f64) -> usize {
        let lenience = self.recording.period().min(first.recording.period()) / 2.0;
        self.nearest_frame(first.frame_span_at(time).map_or(time, |shown| time.max(shown.start + lenience)))
    }

    pub(in crate::viewer) fn last_frame(&self) -> usize {
        self.recording.frame_count().saturating_sub(1)
    }
}

impl<'a> Actor<'a> {
    pub fn pose(&self) -> Pose<'a> {
        self.body.pose(self.frame)
    }

    pub fn point(&self, joint: usize) -> Option<Vec3> {
        self.body.point(self.frame, joint)
    }

    pub fn joint(&self, joint: usize) -> &'a Joint {
        &self.body.skeleton.joints[joint]
    }

    /// The same body `seconds` later, if the take reaches that far.
    pub fn after(self, seconds: f64) -> Option<Self> {
        let time = self.recording.elapsed()[self.frame] + seconds + self.recording.period() / 2.0;
        self.recording.span().contains(&time).then(|| Self { frame: self.recording.frame_at(time), ..self })
    }
}

/// The elapsed time that frames cover. What is past the last frame is at the take's end.
pub fn elapsed_span(recording: &Recording, frames: Range<usize>) -> Range<f64> {
    let start_of = |frame| recording.elapsed().get(frame).copied().unwrap_or(recording.span().end);
    start_of(frames.start)..start_of(frames.end)
}

/// The bodies that are in view at a time.
pub fn actors(takes: &[PlacedTake], time: f64) -> impl Iterator<Item = Actor<'_>> {
    let shown = takes.iter().enumerate().filter_map(move |(index, take)| {
        let frame = take.frame_at(time).filter(|_| !take.hidden)?;
        Some((index, take, if index == 0 { frame } else { take.frame_beside(&takes[0], time) }))
    });
    shown.flat_map(|(take, PlacedTake { recording, .. }, frame)| {
        let present = recording.bodies.iter().enumerate().filter(move |(_, body)| !body.pose(frame).is_empty());
        present.map(move |(index, body)| Actor { id: BodyId { take, body: index }, recording, body, frame })
    })
}

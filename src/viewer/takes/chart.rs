//! The gaps and faults of each joint through time.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Weak};

use super::{BodyId, Findings, PlacedTake, elapsed_span, is_local};
use crate::body::runs::extend_runs;
use crate::model::{Body, Kind, Recording, Severity};
use crate::viewer::Viewer;

/// In the order in which to draw them, so that the worst is on top.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Missing,
    Found(Severity, Kind),
}

/// A row for each joint that has a gap or a finding, worst first.
#[derive(Default)]
pub struct FaultChart {
    pub rows: Vec<ChartRow>,
    made_from: Vec<(Weak<Recording>, Option<Weak<Findings>>)>,
}

pub struct ChartRow {
    pub body: BodyId,
    /// `None` for the body as a whole.
    pub joint: Option<usize>,
    /// Spans of the timeline.
    pub faults: Vec<(Fault, Range<f64>)>,
}

impl FaultChart {
    /// Makes the chart anew if a take or its findings have changed.
    pub fn update(&mut self, viewer: &Viewer) {
        let is_same = |(take, (recording, findings)): (&PlacedTake, &(Weak<Recording>, Option<Weak<Findings>>))| {
            Arc::as_ptr(&take.recording) == recording.as_ptr()
                && take.findings.as_ref().map(Arc::as_ptr) == findings.as_ref().map(Weak::as_ptr)
        };
        let takes = viewer.takes();
        if takes.len() != self.made_from.len() || !takes.iter().zip(&self.made_from).all(is_same) {
            let parts =
                |take: &PlacedTake| (Arc::downgrade(&take.recording), take.findings.as_ref().map(Arc::downgrade));
            self.made_from = takes.iter().map(parts).collect();
            self.rows = takes.iter().enumerate().flat_map(|(index, take)| rows_of(index, take)).collect();
            self.rows.sort_by_key(|row| Reverse(row.faults.iter().map(|(fault, _)| fault.weight()).max()));
        }
    }
}

impl Fault {
    /// A gap matters more than a note, and less than a warning.
    fn weight(self) -> (Severity, bool) {
        match self {
            Self::Missing => (Severity::Note, true),
            Self::Found(severity, _) => (severity, false),
        }
    }
}

fn rows_of(index: usize, take: &PlacedTake) -> impl Iterator<Item = ChartRow> {
    let mut rows: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (number, body) in take.recording.bodies.iter().enumerate() {
        for (joint, frames) in gaps(body) {
            let span = take.on_timeline(&elapsed_span(&take.recording, frames));
            rows.entry((number, Some(joint))).or_default().push((Fault::Missing, span));
        }
    }
    // A gap is already there, and a finding about it that is a mere note would only hide it.
    for timed in
        take.marks().iter().filter(|timed| (timed.finding.kind, timed.finding.severity) != (Kind::Gap, Severity::Note))
    {
        let (finding, span) = (&timed.finding, take.on_timeline(&timed.span));
        let joints: Vec<_> =
            if is_local(finding) { finding.joints.iter().copied().map(Some).collect() } else { vec![None] };
        for joint in joints {
            rows.entry((finding.body, joint))
                .or_default()
                .push((Fault::Found(finding.severity, finding.kind), span.clone()));
        }
    }
    rows.into_iter().map(move |((body, joint), mut faults)| {
        faults.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.start.total_cmp(&b.1.start)));
        ChartRow { body: BodyId { take: index, body }, joint, faults }
    })
}

/// Each run of frames in which a joint is missing, between the body's entry and its exit.
fn gaps(body: &Body) -> impl Iterator<Item = (usize, Range<usize>)> {
    let mut by_joint = vec![Vec::new(); body.joint_count()];
    for frame in body.frames() {
        let pose = body.pose(frame);
        for (joint, runs) in by_joint.iter_mut().enumerate() {
            if pose.point(joint).is_none() {
                extend_runs(runs, frame);
            }
        }
    }
    let real = by_joint.into_iter().enumerate().filter(|(joint, _)| !body.skeleton.is_virtual(*joint));
    real.flat_map(|(joint, runs)| runs.into_iter().map(move |run| (joint, run)))
}

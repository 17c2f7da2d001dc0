//! The gaps and faults of each joint through time.

use std::any::Any;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Weak};

use super::{BodyId, PlacedTake, elapsed_span, is_fault, is_local};
use crate::body::runs::extend_runs;
use crate::model::{Body, Kind, Severity};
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
    /// The recordings and the findings that it shows.
    made_from: Vec<Weak<dyn Any>>,
}

pub struct ChartRow {
    pub body: BodyId,
    /// `None` for the body as a whole.
    pub joint: Option<usize>,
    pub faults: Vec<FaultSpan>,
}

/// A fault, and its span of the timeline.
pub type FaultSpan = (Fault, Range<f64>);

impl FaultChart {
    /// Makes the chart anew if a take or its findings have changed.
    pub fn update(&mut self, viewer: &Viewer) {
        let takes = &viewer.takes;
        let recordings = takes.iter().map(|take| Arc::downgrade(&take.recording) as Weak<dyn Any>);
        let findings = takes.iter().flat_map(|take| &take.findings).map(|own| Arc::downgrade(own) as Weak<dyn Any>);
        let sources = Vec::from_iter(recordings.chain(findings));
        let address = |source: &Weak<dyn Any>| source.as_ptr().addr();
        if sources.iter().map(address).ne(self.made_from.iter().map(address)) {
            self.made_from = sources;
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
    let findings = take.findings().filter(|(_, finding)| finding.kind != Kind::Gap || is_fault(finding));
    for (span, finding) in findings.filter_map(|(span, finding)| Some((span?, finding))) {
        let joints = if is_local(finding) { finding.joints.iter().copied().map(Some).collect() } else { vec![None] };
        let fault = Fault::Found(finding.severity, finding.kind);
        for joint in joints {
            rows.entry((finding.body, joint)).or_default().push((fault, span.clone()));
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
        let missing = by_joint.iter_mut().enumerate().filter(|(joint, _)| pose.point(*joint).is_none());
        missing.for_each(|(_, runs)| extend_runs(runs, frame));
    }
    let real = by_joint.into_iter().enumerate().filter(|(joint, _)| !body.skeleton.is_virtual(*joint));
    real.flat_map(|(joint, runs)| runs.into_iter().map(move |run| (joint, run)))
}

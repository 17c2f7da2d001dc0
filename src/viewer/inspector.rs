//! The selected joint: its numbers now, and one of them over the whole of every take.

use std::ops::Range;

use glam::Vec2;

use super::probe::Probe;
use super::{Actor, BodyId, Quantity, Take, Viewer};
use crate::error::{Error, Result};
use crate::model::{Joint, Recording};

/// How near a click must be to a joint, in points.
const PICK_RADIUS: f32 = 24.0;
/// A plot keeps the extremes of at most this many runs of frames, so drawing it costs the same for any take.
const MAX_BUCKETS: usize = 600;
/// Joints that an error lists.
const LISTED_JOINTS: usize = 40;

#[derive(Debug, Clone)]
pub struct Inspector {
    pub selected: JointId,
    pub quantity: Quantity,
    /// The selected joint first, then its counterpart in each other take.
    pub curves: Vec<Curve>,
}

/// A joint of one of the bodies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct JointId {
    pub body: BodyId,
    pub joint: usize,
}

#[derive(Debug, Clone)]
pub struct Curve {
    pub of: JointId,
    probe: Probe,
    /// `None` where the joint is missing throughout.
    pub buckets: Vec<Option<Bucket>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Bucket {
    /// On the timeline.
    pub time: f64,
    pub low: f32,
    pub high: f32,
}

impl Inspector {
    /// Selects the joint nearest to a place in the picture, if one is near.
    pub(super) fn picked(at: Vec2, viewer: &Viewer) -> Option<Self> {
        let lens = viewer.lens();
        let mut nearest = None;
        let mut least_distance = PICK_RADIUS;
        for actor in viewer.actors() {
            for (joint, spot) in lens.joints(actor.pose()) {
                if spot.at.distance(at) < least_distance {
                    least_distance = spot.at.distance(at);
                    nearest = Some(JointId { body: actor.id, joint });
                }
            }
        }
        let quantity = viewer.inspector.as_ref().map_or(Quantity::Speed, |inspector| inspector.quantity);
        Some(Self::new(nearest?, quantity, &viewer.takes))
    }

    pub(super) fn named(name: &str, takes: &[Take]) -> Result<Self> {
        let is_named = |joint: &Joint| joint.name.eq_ignore_ascii_case(name);
        if let Some(found) = (0..takes.len()).find_map(|take| find_joint(takes, take, is_named)) {
            return Ok(Self::new(found, Quantity::Speed, takes));
        }
        let bodies = takes.iter().filter_map(|take| take.recording.bodies.first());
        let joints = bodies.flat_map(|body| &body.skeleton.joints).take(LISTED_JOINTS);
        let names: Vec<&str> = joints.map(|joint| joint.name.as_str()).collect();
        Err(Error::new(format!("no joint is named {name:?}")).hint(format!("--inspect takes {}", names.join(", "))))
    }

    fn new(selected: JointId, quantity: Quantity, takes: &[Take]) -> Self {
        let mut inspector = Self { selected, quantity, curves: Vec::new() };
        inspector.refresh(takes);
        inspector
    }

    /// Plots the next quantity that the selected joint has.
    pub(super) fn plot_next_quantity(&mut self, takes: &[Take]) {
        for _ in Quantity::ALL {
            self.quantity = self.quantity.next();
            self.refresh(takes);
            if self.values().is_some() {
                break;
            }
        }
    }

    pub(super) fn refresh(&mut self, takes: &[Take]) {
        let other_takes = (0..takes.len()).filter(|&take| take != self.selected.body.take);
        let counterparts = other_takes.filter_map(|take| counterpart(self.selected.look_up(takes), takes, take));
        let plotted = std::iter::once(self.selected).chain(counterparts);
        self.curves = plotted.map(|joint| Curve::new(joint, self.quantity, takes)).collect();
    }

    /// Measures the selected joint.
    pub fn probe(&self) -> Probe {
        self.curves[0].probe
    }

    /// The lowest and highest value plotted.
    pub fn values(&self) -> Option<Range<f32>> {
        let buckets = self.curves.iter().flat_map(|curve| &curve.buckets).flatten();
        buckets.map(|bucket| bucket.low..bucket.high).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
    }
}

impl JointId {
    pub fn look_up(self, takes: &[Take]) -> &Joint {
        &takes[self.body.take].recording.bodies[self.body.body].skeleton.joints[self.joint]
    }
}

impl Curve {
    fn new(of: JointId, quantity: Quantity, takes: &[Take]) -> Self {
        let take = &takes[of.body.take];
        let recording: &Recording = &take.recording;
        let body = &recording.bodies[of.body.body];
        let probe = Probe::new(&body.skeleton, of.joint);
        let read = |frame| probe.read(quantity, &Actor { id: of.body, recording, body, frame });
        let frames = body.frames();
        // A power of two keeps the runs in place while a live take grows.
        let run = frames.len().div_ceil(MAX_BUCKETS).next_power_of_two();
        let bucket = |first: usize| {
            let mut values = (first..frames.end.min(first + run)).filter_map(read);
            let start = values.next()?;
            let (low, high) = values.fold((start, start), |(low, high), value| (low.min(value), high.max(value)));
            Some(Bucket { time: take.frame_span(first + run / 2).start, low, high })
        };
        Self { of, probe, buckets: frames.clone().step_by(run).map(bucket).collect() }
    }
}

/// The joint of the same name in another take, else the one for the same part of the body.
fn counterpart(of: &Joint, takes: &[Take], take: usize) -> Option<JointId> {
    let same_name = |joint: &Joint| joint.name.eq_ignore_ascii_case(&of.name);
    let same_part = |joint: &Joint| joint.role.is_some() && joint.role == of.role && joint.side == of.side;
    find_joint(takes, take, same_name).or_else(|| find_joint(takes, take, same_part))
}

fn find_joint(takes: &[Take], take: usize, wanted: impl Fn(&Joint) -> bool) -> Option<JointId> {
    takes[take].recording.bodies.iter().enumerate().find_map(|(index, body)| {
        let joint = body.skeleton.joints.iter().position(&wanted)?;
        Some(JointId { body: BodyId { take, body: index }, joint })
    })
}

//! The selected joint: its numbers now, and one of them over the whole of every take.

mod meter;
mod signal;

use std::ops::Range;

use glam::Vec2;
use itertools::{Itertools, iproduct};

use crate::error::{Error, Result};
use crate::model::{Joint, Recording, Skeleton};
use crate::viewer::takes::elapsed_span;
use crate::viewer::{Actor, BodyId, PlacedTake, Viewer};
use meter::JointMeter;
pub use meter::Quantity;

/// How near a click must be to a joint, in points.
const PICK_RADIUS: f32 = 24.0;
/// A plot keeps the extremes of at most this many runs of frames, so drawing it costs the same for any take.
const MAX_BUCKETS: usize = 600;
/// A zoomed plot of up to this many frames is measured afresh for each redraw, so that it gains detail.
const MAX_ZOOMED_FRAMES: usize = 16_384;
/// Joints that an error lists.
const LISTED_JOINTS: usize = 40;

#[derive(Debug, Clone)]
pub struct Inspector {
    pub selected: JointId,
    pub quantity: Quantity,
    /// Those of the selected joint first, then those of its counterpart in each other take.
    pub curves: Vec<Curve>,
}

/// A joint of one of the bodies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct JointId {
    pub body: BodyId,
    pub joint: usize,
}

/// One quantity of one joint through time.
#[derive(Debug, Clone)]
pub struct Curve {
    pub of: JointId,
    meter: JointMeter,
    pub quantity: Quantity,
    /// Whether it is of the take as recorded, while that is shown mended.
    pub is_recorded: bool,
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

impl Viewer {
    /// The joint nearest to a place in the picture, if one is near.
    pub fn joint_at(&self, at: Vec2) -> Option<JointId> {
        let lens = &self.lens();
        let joints = self.actors().flat_map(|actor| {
            let drawn = lens.joints(actor.pose()).filter(move |(joint, _)| !actor.body.skeleton.is_virtual(*joint));
            drawn.map(move |(joint, spot)| (spot.at.distance(at), JointId { body: actor.id, joint }))
        });
        joints.filter(|(distance, _)| *distance < PICK_RADIUS).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
    }

    /// The joint to inspect in the next take, if that has one of the name.
    pub(in crate::viewer) fn joint_to_carry(&self) -> Option<String> {
        if self.takes.is_empty() {
            return self.carried_joint.clone().or_else(|| self.options.inspect.clone());
        }
        Some(self.inspector.as_ref()?.selected.look_up(&self.takes).name.clone())
    }

    /// Plots the next of the lab's signals, or else the next quantity that the selected joint has.
    pub(in crate::viewer) fn plot_next_quantity(&mut self) {
        if let Some(plotted) = self.signal() {
            let all = self.signals();
            let place = all.iter().position(|own| own.name == plotted.name);
            return self.plot_signal(place.map(|place| (place + 1) % all.len()));
        }
        let Some(inspector) = &self.inspector else { return self.say("Right-click a joint to plot it") };
        let mut all =
            Vec::from_iter(inspector.quantities().iter().copied().filter(|own| *own == own.plotted_with()[0]));
        let now = all.iter().position(|&quantity| quantity == inspector.quantity).unwrap_or(0);
        all.rotate_left(now + 1);
        let plots = all.into_iter().map(|quantity| Inspector::new(inspector.selected, quantity, &self.takes));
        self.inspector = plots.find_or_last(|plot| plot.values(plot.quantity).is_some());
    }

    /// Selects a joint, and goes on plotting the same quantity if it has that one.
    pub(in crate::viewer) fn inspect(&mut self, joint: Option<JointId>) {
        let before = self.inspector.as_ref().map(|inspector| inspector.quantity);
        self.signal = None;
        self.inspector = joint.map(|joint| {
            let same = before.map(|quantity| Inspector::new(joint, quantity, &self.takes));
            let same = same.filter(|inspector| inspector.quantities().contains(&inspector.quantity));
            same.unwrap_or_else(|| Inspector::new(joint, Quantity::Speed, &self.takes))
        });
    }
}

impl Inspector {
    pub(in crate::viewer) fn named(name: &str, takes: &[PlacedTake]) -> Result<Self> {
        let is_named = |skeleton: &Skeleton| skeleton.joint_named(name);
        if let Some(found) = (0..takes.len()).find_map(|take| find_joint(takes, take, is_named)) {
            return Ok(Self::new(found, Quantity::Speed, takes));
        }
        let bodies = takes.iter().filter_map(|take| take.recording.bodies.first());
        let joints = bodies.flat_map(|body| &body.skeleton.joints).take(LISTED_JOINTS);
        let names = joints.map(|joint| &joint.name).join(", ");
        Err(Error::new(format!("no joint is named {name:?}")).hint(format!("--inspect takes {names}")))
    }

    pub(in crate::viewer) fn new(selected: JointId, quantity: Quantity, takes: &[PlacedTake]) -> Self {
        let counterpart = |take| find_joint(takes, take, |skeleton| skeleton.counterpart(selected.look_up(takes)));
        let counterparts = (0..takes.len()).filter(|&take| take != selected.body.take).filter_map(counterpart);
        let plotted = std::iter::once(selected).chain(counterparts);
        Self { selected, quantity, curves: plotted.flat_map(|joint| Curve::all(joint, quantity, takes)).collect() }
    }

    /// Measures the selected joint.
    pub fn meter(&self) -> &JointMeter {
        &self.curves[0].meter
    }

    /// What can be measured at the selected joint.
    pub fn quantities(&self) -> &[Quantity] {
        &self.meter().quantities
    }

    /// The lowest and highest value plotted.
    pub fn values(&self, quantity: Quantity) -> Option<Range<f32>> {
        Bucket::range(self.curves.iter().filter(|curve| curve.quantity == quantity).flat_map(|curve| &curve.buckets))
    }
}

impl JointId {
    pub fn look_up(self, takes: &[PlacedTake]) -> &Joint {
        &takes[self.body.take].recording.bodies[self.body.body].skeleton.joints[self.joint]
    }
}

impl Curve {
    /// One for each plotted quantity. Those of the take as recorded come first, if it is shown mended.
    fn all(of: JointId, quantity: Quantity, takes: &[PlacedTake]) -> impl Iterator<Item = Self> {
        let take = &takes[of.body.take];
        let meter = JointMeter::new(take, &take.recording.bodies[of.body.body], of.joint);
        let versions = [true, false].into_iter().skip(usize::from(take.original.is_none()));
        iproduct!(versions, quantity.plotted_with()).map(move |(is_recorded, quantity)| {
            let curve = Self { of, meter: meter.clone(), quantity, is_recorded, buckets: Vec::new() };
            Self { buckets: curve.measure(take, curve.recording(take).bodies[of.body.body].frames()), ..curve }
        })
    }

    /// The buckets that cover a stretch of the timeline, and perhaps more.
    pub fn buckets_for(&self, span: &Range<f64>, takes: &[PlacedTake]) -> Vec<Option<Bucket>> {
        let take = &takes[self.of.body.take];
        let [first, last] = [span.start, span.end].map(|time| self.recording(take).frame_at(time - take.offset_s));
        let all = self.recording(take).bodies[self.of.body.body].frames();
        let frames = first.max(all.start)..(last + 2).min(all.end);
        let gains_detail = frames.len() <= MAX_ZOOMED_FRAMES && bucket_frames(&frames) < bucket_frames(&all);
        if gains_detail { self.measure(take, frames) } else { self.buckets.clone() }
    }

    fn recording<'a>(&self, take: &'a PlacedTake) -> &'a Recording {
        if self.is_recorded { take.unrepaired() } else { &take.recording }
    }

    fn measure(&self, take: &PlacedTake, frames: Range<usize>) -> Vec<Option<Bucket>> {
        let (id, recording, run) = (self.of.body, self.recording(take), bucket_frames(&frames));
        let body = &recording.bodies[id.body];
        let read = |frame| self.meter.read(self.quantity, &Actor { id, recording, body, frame });
        let bucket = |first: usize| {
            let time = take.on_timeline(&elapsed_span(recording, first + run / 2..first + run)).start;
            Bucket::of(time, (first..frames.end.min(first + run)).filter_map(read))
        };
        frames.clone().step_by(run).map(bucket).collect()
    }
}

impl Bucket {
    fn of(time: f64, values: impl Iterator<Item = f32>) -> Option<Self> {
        let known = values.filter(|value| value.is_finite()).map(|value| Self { time, low: value, high: value });
        known.reduce(|a, b| Self { time, low: a.low.min(b.low), high: a.high.max(b.high) })
    }

    /// The lowest and the highest of their values.
    pub fn range<'a>(buckets: impl IntoIterator<Item = &'a Option<Self>>) -> Option<Range<f32>> {
        buckets.into_iter().flatten().map(|own| own.low..own.high).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
    }
}

/// A power of two keeps the runs in place while a live take grows.
fn bucket_frames(frames: &Range<usize>) -> usize {
    frames.len().div_ceil(MAX_BUCKETS).next_power_of_two()
}

fn find_joint(takes: &[PlacedTake], take: usize, find: impl Fn(&Skeleton) -> Option<usize>) -> Option<JointId> {
    let mut bodies = takes[take].recording.bodies.iter().enumerate();
    bodies.find_map(|(index, body)| Some(JointId { body: BodyId { take, body: index }, joint: find(&body.skeleton)? }))
}

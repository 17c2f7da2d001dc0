//! The selected joint: its numbers now, and one of them over the whole of every take.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::{BodyId, Take, Viewer};
use crate::error::{Error, Result};
use crate::model::{Body, Joint, Recording, Role, Skeleton};

/// How near a click must be to a joint, in points.
const PICK_RADIUS: f32 = 24.0;
/// A plot keeps the extremes of at most this many runs of frames, so drawing it costs the same for any take.
const MAX_BUCKETS: usize = 600;

#[derive(Debug, Clone)]
pub struct Inspector {
    pub body: BodyId,
    pub joint: usize,
    pub quantity: Quantity,
    /// The selected joint first, then its counterpart in each other take.
    pub curves: Vec<Curve>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    X,
    Y,
    Z,
    Speed,
    Angle,
    Bone,
    Confidence,
}

#[derive(Debug, Clone)]
pub struct Curve {
    pub body: BodyId,
    pub probe: Probe,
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

/// A joint, with the neighbours that its bone and its angle are measured to.
#[derive(Debug, Clone, Copy)]
pub struct Probe {
    pub joint: usize,
    /// The neighbour towards the pelvis.
    inner: Option<usize>,
    outer: Option<usize>,
}

impl Quantity {
    pub const ALL: [Self; 7] = [Self::X, Self::Y, Self::Z, Self::Speed, Self::Angle, Self::Bone, Self::Confidence];

    pub fn name(self) -> &'static str {
        ["x", "y", "z", "speed", "angle", "bone", "confidence"][self as usize]
    }

    pub fn format(self, value: f32, in_metres: bool) -> String {
        let number = super::status::measure(value);
        match self {
            Self::Angle => format!("{value:.1}°"),
            Self::Confidence => format!("{value:.2}"),
            Self::Speed => format!("{number} {}/s", if in_metres { "m" } else { "" }),
            _ if in_metres => format!("{number} m"),
            _ => number,
        }
    }
}

impl Inspector {
    /// Selects the joint nearest to a place in the picture, if one is near.
    pub(super) fn picked(at: Vec2, viewer: &Viewer) -> Option<Self> {
        let lens = viewer.lens();
        let joints = viewer.actors().flat_map(|actor| {
            let points = actor.body.pose(actor.frame).present();
            points.filter_map(move |(joint, point)| Some((lens.point(point)?.at.distance(at), actor.id, joint)))
        });
        let (_, body, joint) = joints.filter(|(away, ..)| *away <= PICK_RADIUS).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let quantity = viewer.inspector.as_ref().map_or(Quantity::Speed, |inspector| inspector.quantity);
        Some(Self::new(body, joint, quantity, &viewer.takes))
    }

    pub(super) fn named(name: &str, takes: &[Take]) -> Result<Self> {
        let found = takes.iter().enumerate().find_map(|(index, take)| {
            find_joint(&take.recording, |joint| joint.name.eq_ignore_ascii_case(name))
                .map(|(body, joint)| Self::new(BodyId { take: index, body }, joint, Quantity::Speed, takes))
        });
        found.ok_or_else(|| {
            let bodies = takes.iter().filter_map(|take| take.recording.bodies.first());
            let names: Vec<&str> = bodies.flat_map(|body| &body.skeleton.joints).take(40).map(|j| &*j.name).collect();
            Error::new(format!("no joint is named {name:?}")).hint(format!("--inspect takes {}", names.join(", ")))
        })
    }

    fn new(body: BodyId, joint: usize, quantity: Quantity, takes: &[Take]) -> Self {
        let mut inspector = Self { body, joint, quantity, curves: Vec::new() };
        inspector.refresh(takes);
        inspector
    }

    /// Plots the next quantity that the selected joint has.
    pub(super) fn plot_next_quantity(&mut self, takes: &[Take]) {
        for _ in Quantity::ALL {
            self.quantity = Quantity::ALL[(self.quantity as usize + 1) % Quantity::ALL.len()];
            self.refresh(takes);
            if self.values().is_some() {
                break;
            }
        }
    }

    pub(super) fn refresh(&mut self, takes: &[Take]) {
        let selected = &self.body_in(takes).skeleton.joints[self.joint];
        let same_part =
            |joint: &Joint| joint.role.is_some() && (joint.role, joint.side) == (selected.role, selected.side);
        let others =
            takes.iter().enumerate().filter(|(index, _)| *index != self.body.take).filter_map(|(index, take)| {
                let by_name = find_joint(&take.recording, |joint| joint.name.eq_ignore_ascii_case(&selected.name));
                let (body, joint) = by_name.or_else(|| find_joint(&take.recording, same_part))?;
                Some((BodyId { take: index, body }, joint))
            });
        let joints = [(self.body, self.joint)].into_iter().chain(others);
        self.curves = joints.map(|(body, joint)| Curve::new(&takes[body.take], body, joint, self.quantity)).collect();
    }

    pub fn body_in<'a>(&self, takes: &'a [Take]) -> &'a Body {
        &takes[self.body.take].recording.bodies[self.body.body]
    }

    /// The lowest and highest value plotted.
    pub fn values(&self) -> Option<Range<f32>> {
        let buckets = self.curves.iter().flat_map(|curve| &curve.buckets).flatten();
        buckets.map(|bucket| bucket.low..bucket.high).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
    }
}

impl Curve {
    fn new(take: &Take, id: BodyId, joint: usize, quantity: Quantity) -> Self {
        let (recording, body) = (&*take.recording, &take.recording.bodies[id.body]);
        let probe = Probe::new(&body.skeleton, joint);
        let frames = body.frames();
        // A power of two keeps the runs in place while a live take grows.
        let run = frames.len().div_ceil(MAX_BUCKETS).next_power_of_two();
        let bucket = |first: usize| {
            let values = (first..frames.end.min(first + run)).filter_map(|f| probe.read(quantity, recording, body, f));
            let (low, high) = values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
            Some(Bucket { time: take.frame_span(first + run / 2).start, low, high })
        };
        Self { body: id, probe, buckets: frames.clone().step_by(run).map(bucket).collect() }
    }
}

impl Probe {
    fn new(skeleton: &Skeleton, joint: usize) -> Self {
        let inner = step_towards_root(skeleton, joint);
        // Where bones fork, the one that stays on the same side carries on the limb or the spine.
        let onward = skeleton.neighbours(joint).filter(|&other| Some(other) != inner);
        let outer = onward.min_by_key(|&other| skeleton.joints[other].side != skeleton.joints[joint].side);
        Self { joint, inner, outer }
    }

    pub fn read(self, quantity: Quantity, recording: &Recording, body: &Body, frame: usize) -> Option<f32> {
        let point = body.point(frame, self.joint)?;
        let towards = |other: Option<usize>| -> Option<Vec3> { Some(body.point(frame, other?)? - point) };
        let value = match quantity {
            Quantity::Speed => {
                // A difference to one side keeps a one-frame spike at its full height.
                let other = frame.checked_sub(1).unwrap_or(1);
                let seconds = (recording.elapsed().get(frame)? - recording.elapsed().get(other)?).abs();
                body.point(other, self.joint)?.distance(point) / seconds.max(recording.period() / 2.0) as f32
            }
            Quantity::Angle => towards(self.inner)?.angle_between(towards(self.outer)?).to_degrees(),
            Quantity::Bone => towards(self.bone_end())?.length(),
            Quantity::Confidence => body.confidence(frame, self.joint)?,
            Quantity::X => point.x,
            Quantity::Y => point.y,
            Quantity::Z => point.z,
        };
        value.is_finite().then_some(value)
    }

    /// The other end of the bone that is measured.
    pub fn bone_end(self) -> Option<usize> {
        self.inner.or(self.outer)
    }
}

fn find_joint(recording: &Recording, wanted: impl Fn(&Joint) -> bool) -> Option<(usize, usize)> {
    let mut bodies = recording.bodies.iter().enumerate();
    bodies.find_map(|(index, body)| Some((index, body.skeleton.joints.iter().position(&wanted)?)))
}

/// The first joint on the shortest way along the bones to the pelvis, or to what stands for it.
fn step_towards_root(skeleton: &Skeleton, joint: usize) -> Option<usize> {
    let root = [Role::Pelvis, Role::Hip].into_iter().find_map(|role| skeleton.with_role(role).next()).unwrap_or(0);
    let mut neighbours = vec![Vec::new(); skeleton.joints.len()];
    for [a, b] in skeleton.bones.iter().filter(|bone| bone.rigid).map(|bone| bone.ends) {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let mut reached_from = vec![None; skeleton.joints.len()];
    let mut queue = std::collections::VecDeque::from([root]);
    while let Some(here) = queue.pop_front() {
        for &next in &neighbours[here] {
            if next != root && reached_from[next].is_none() {
                reached_from[next] = Some(here);
                queue.push_back(next);
            }
        }
    }
    reached_from[joint].or_else(|| neighbours[joint].first().copied().filter(|_| joint != root))
}

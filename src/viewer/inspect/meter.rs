//! What can be measured at a joint.

use glam::Vec3;

use crate::analysis::angles::{Angle, Goniometer, Movement};
use crate::body::Anatomy;
use crate::model::{Body, Space};
use crate::viewer::hud::measure;
use crate::viewer::{Actor, PlacedTake};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Quantity {
    X,
    Y,
    Z,
    Speed,
    /// An angle as `skelplay angles` writes it.
    Anatomical(Movement),
    /// Between the two bones, where there is no anatomical one.
    Angle,
    Bone,
    Confidence,
}

/// A joint, with the neighbours that its bone and its angle are measured to.
#[derive(Debug, Clone)]
pub struct JointMeter {
    joint: usize,
    /// The neighbour towards the pelvis.
    inner: Option<usize>,
    outer: Option<usize>,
    goniometer: Option<Goniometer>,
    /// What the view has added to its position.
    shift: Vec3,
    pub(super) quantities: Vec<Quantity>,
}

impl Quantity {
    pub fn name(self) -> &'static str {
        if let Self::Anatomical(movement) = self { movement.name() } else { self.into() }
    }

    /// What is plotted when this is: the three coordinates go together.
    pub fn plotted_with(self) -> Vec<Self> {
        if matches!(self, Self::X | Self::Y | Self::Z) { vec![Self::X, Self::Y, Self::Z] } else { vec![self] }
    }

    pub fn format(self, value: f32, in_metres: bool) -> String {
        let number = measure(value);
        match self {
            Self::Anatomical(_) | Self::Angle => format!("{value:.1}°"),
            Self::Confidence => format!("{value:.2}"),
            Self::Speed => format!("{number} {}/s", if in_metres { "m" } else { "" }),
            _ if in_metres => format!("{number} m"),
            _ => number,
        }
    }
}

impl JointMeter {
    pub(super) fn new(take: &PlacedTake, body: &Body, joint: usize) -> Self {
        let skeleton = &body.skeleton;
        let inner = Anatomy::of(skeleton).parent(joint);
        // Where bones fork, the one that stays on the same side carries on the limb or the spine.
        let onward = skeleton.neighbours(joint).filter(|&other| Some(other) != inner);
        let outer = onward.min_by_key(|&other| skeleton.joints[other].side != skeleton.joints[joint].side);

        let has_depth = take.recording.reading.space != Space::Flat;
        let angles: Vec<Angle> = Angle::at(&skeleton.joints[joint]).filter(|_| has_depth).collect();
        let goniometer = (!angles.is_empty()).then(|| Goniometer::of(body));
        let mut quantities = vec![Quantity::X, Quantity::Y, Quantity::Z, Quantity::Speed];
        quantities.extend(angles.iter().map(|angle| Quantity::Anatomical(angle.movement)));
        quantities.extend(angles.is_empty().then_some(Quantity::Angle));
        quantities.extend([Quantity::Bone, Quantity::Confidence]);
        Self { joint, inner, outer, goniometer, shift: take.shift, quantities }
    }

    pub fn read(&self, quantity: Quantity, actor: &Actor) -> Option<f32> {
        let Actor { recording, body, frame, .. } = *actor;
        let point = body.point(frame, self.joint)?;
        let towards = |other: Option<usize>| -> Option<Vec3> { Some(body.point(frame, other?)? - point) };
        let value = match quantity {
            Quantity::Speed => {
                // A difference to one side keeps a one-frame spike at its full height.
                let other = frame.checked_sub(1).unwrap_or(1);
                let seconds = (recording.elapsed().get(frame)? - recording.elapsed().get(other)?).abs();
                body.point(other, self.joint)?.distance(point) / seconds.max(recording.period() / 2.0) as f32
            }
            Quantity::Anatomical(movement) => {
                let angle = Angle::at(actor.joint(self.joint)).find(|angle| angle.movement == movement)?;
                self.goniometer.as_ref()?.measure(actor.pose(), angle)?
            }
            Quantity::Angle => towards(self.inner)?.angle_between(towards(self.outer)?).to_degrees(),
            Quantity::Bone => towards(self.bone_end())?.length(),
            Quantity::Confidence => body.confidence(frame, self.joint)?,
            Quantity::X => point.x - self.shift.x,
            Quantity::Y => point.y,
            Quantity::Z => point.z - self.shift.z,
        };
        value.is_finite().then_some(value)
    }

    /// The other end of the bone that is measured.
    pub fn bone_end(&self) -> Option<usize> {
        self.inner.or(self.outer)
    }
}

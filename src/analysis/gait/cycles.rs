//! A stride's angles and ground forces from 0 to 100% of its time.

use glam::Vec3;

use super::Stride;
use crate::analysis::angles::{Curve, Movement};
use crate::analysis::course::Course;
use crate::analysis::forces::GroundForces;
use crate::body::centres::outward;
use crate::model::Side;

/// One value for each percent, and NaN in a gap.
pub type Cycle = [f32; 101];

/// The parts of the ground's force: up, along the stride, and towards the other foot.
pub const FORCE_NAMES: [&str; 3] = ["vertical", "forward", "medial"];

#[derive(Debug, Clone, Default)]
pub struct Cycles {
    /// Degrees: those of the stride's own side, and the trunk's.
    pub angles: Vec<(Movement, Cycle)>,
    /// Newtons, if plates bore the whole stance and nothing else.
    pub forces: Option<Box<[Cycle; 3]>>,
}

impl Stride {
    pub fn time_at(&self, percent: usize) -> f64 {
        self.start_s + (self.end_s - self.start_s) * percent as f64 / 100.0
    }
}

impl Cycles {
    pub(super) fn of(stride: &Stride, course: &Course, curves: &[Curve], forces: Option<&GroundForces>) -> Self {
        let own = curves.iter().filter(|curve| [stride.side, Side::Centre].contains(&curve.angle.side));
        let cycle = |curve: &Curve| std::array::from_fn(|percent| course.at(&curve.degrees, stride.time_at(percent)));
        let angles = own.map(|curve| (curve.angle.movement, cycle(curve))).collect();
        Self { angles, forces: forces.and_then(|forces| force_cycles(stride, forces)) }
    }

    pub fn angle(&self, movement: Movement) -> Option<&Cycle> {
        self.angles.iter().find(|(own, _)| *own == movement).map(|(_, cycle)| cycle)
    }
}

fn force_cycles(stride: &Stride, forces: &GroundForces) -> Option<Box<[Cycle; 3]>> {
    let sample = |percent| forces.lab.sample_at(stride.time_at(percent)).map(|(sample, _)| sample);
    let early = sample(15)?;
    let stance = forces.stances.iter().find(|own| own.side == stride.side && own.samples.contains(&early))?;
    let force = |percent| {
        let sample = sample(percent).filter(|sample| stance.samples.contains(sample));
        sample.and_then(|sample| forces.load(stride.side, sample)).map_or(Vec3::ZERO, |load| load.force)
    };
    let axes = [Vec3::Y, stride.direction, stride.direction.cross(Vec3::Y) * outward(stride.side)];
    stance.is_valid.then(|| Box::new(axes.map(|axis| std::array::from_fn(|percent| force(percent).dot(axis)))))
}

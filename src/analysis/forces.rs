//! Gives each contact with a force plate to its foot, and says which contacts do not show a foot's whole force.

use std::ops::Range;

use glam::{Vec3, Vec3Swizzles};

use crate::body::centres::Foot;
use crate::body::runs::runs;
use crate::body::{Anatomy, Landmark};
use crate::model::{Body, Lab, Load, Plate, Recording, Side};

/// Newtons. A contact that never reaches this is the plate's ringing, or a scuff.
const MIN_PEAK_N: f32 = 50.0;
/// The ends of the part of a sole that bears weight, in shares of the way from the heel's marker to the toe's, which is on the ball of the foot.
const SOLE: [f32; 2] = [0.2, 1.2];
/// Body sizes from a sole. A centre of pressure past the first is shared with something else, and past the second it
/// is not this person's.
const OFF_SOLE: [f32; 2] = [0.05, 0.25];

pub struct GroundForces<'a> {
    pub lab: &'a Lab,
    /// The analog samples that lie in the take.
    pub samples: Range<usize>,
    /// In order of time.
    pub stances: Vec<Stance>,
    pub warnings: Vec<String>,
    plates: Vec<Plate>,
    /// For each plate, the foot that loads it in each of the samples.
    feet: Vec<Vec<Option<Side>>>,
}

/// One foot's unbroken load on one or more plates.
#[derive(Debug, Clone)]
pub struct Stance {
    pub side: Side,
    pub samples: Range<usize>,
    /// Whether the plates bear the whole foot and nothing else.
    pub is_valid: bool,
}

struct Soles<'a> {
    take: &'a Recording,
    body: &'a Body,
    /// Left and right: the foot, and all the points of that side, of which the lowest stands in for it.
    sides: [(Option<Foot>, Landmark); 2],
}

impl<'a> GroundForces<'a> {
    /// `None` for a take with no plates.
    pub fn of(take: &'a Recording, body: &'a Body) -> Option<Self> {
        let lab = take.lab.as_ref()?;
        let plates = Some(lab.plates()).filter(|plates| !plates.is_empty() && lab.file.sample_count() > 0)?;
        let sample = |time: f64| lab.sample_at(time).map_or(lab.file.sample_count(), |(sample, _)| sample);
        let samples = sample(*take.times().first()?)..sample(take.times()[0] + take.duration());
        let soles = Soles::of(take, body);
        let warnings = plates.iter().filter_map(Plate::fault).map(|fault| fault + ", so it is left out").collect();
        let feet = vec![vec![None; samples.len()]; plates.len()];
        let mut forces = Self { lab, samples, stances: Vec::new(), warnings, plates, feet };
        let shared: Vec<_> = (0..forces.plates.len()).map(|plate| forces.assign(plate, &soles)).collect();
        for side in Side::BOTH {
            for samples in runs(forces.samples.clone(), 0, |sample| forces.under(side, sample).next().is_some()) {
                let shares = |plate: &Plate, sample| shared[plate.number - 1].iter().any(|own| own.contains(&sample));
                let is_shared = samples.clone().any(|at| forces.under(side, at).any(|plate| shares(plate, at)));
                let is_valid = !is_shared && forces.bears_whole_foot(side, &samples, &soles);
                forces.stances.push(Stance { side, samples, is_valid });
            }
        }
        forces.stances.sort_by_key(|stance| stance.samples.start);
        Some(forces)
    }

    pub fn has_readable_plate(&self) -> bool {
        self.plates.iter().any(|plate| plate.fault().is_none())
    }

    /// The sum of the plates under a foot.
    pub fn load(&self, side: Side, sample: usize) -> Option<Load> {
        self.under(side, sample).filter_map(|plate| plate.load(self.lab, sample)).reduce(|a, b| {
            let force = a.force + b.force;
            let centre = a.centre.lerp(b.centre, b.force.y / force.y);
            let torque = [a, b].iter().map(|own| own.torque + (own.centre - centre).cross(own.force)).sum();
            Load { force, centre, torque }
        })
    }

    fn under(&self, side: Side, sample: usize) -> impl Iterator<Item = &Plate> {
        let place = sample.wrapping_sub(self.samples.start);
        let plates = self.plates.iter().zip(&self.feet);
        plates.filter(move |(_, feet)| feet.get(place) == Some(&Some(side))).map(|(plate, _)| plate)
    }

    /// Returns the contacts in which the plate bears more than one foot.
    fn assign(&mut self, index: usize, soles: &Soles) -> Vec<Range<usize>> {
        let (lab, plate, mut shared) = (self.lab, &self.plates[index], Vec::new());
        let [near, far] = OFF_SOLE.map(|share| share * soles.body.size);
        // A force that hovers about the threshold drops out for a hundredth of a second.
        let flicker = lab.analog_rate() as usize / 100;
        for contact in runs(self.samples.clone(), flicker, |sample| plate.load(lab, sample).is_some()) {
            let pressure = |sample| {
                let load = plate.load(lab, sample)?;
                Some((load.force.y, Side::BOTH.map(|side| soles.distance(side, lab.sample_time(sample), load.centre))))
            };
            let pressures: Vec<_> = contact.clone().map(pressure).collect();
            if pressures.iter().flatten().all(|(force, _)| *force < MIN_PEAK_N) {
                continue;
            }
            let impulse = |holds: &dyn Fn([f32; 2]) -> bool| -> f32 {
                pressures.iter().flatten().filter(|(_, distances)| holds(*distances)).map(|(force, _)| force).sum()
            };
            let nearer =
                |[left, right]: [f32; 2]| (left.min(right) < far).then_some(Side::BOTH[usize::from(right < left)]);
            let [left, right] = Side::BOTH.map(|side| impulse(&|distances| nearer(distances) == Some(side)));
            let main = usize::from(right > left);
            let is_shared = impulse(&|distances| distances[main] > near) > 0.1 * impulse(&|_| true);
            let name = || format!("force plate {} {}", plate.number, self.during(&contact));
            if left + right == 0.0 {
                self.warnings.push(format!("no foot is seen on {}, so that force is left out", name()));
                continue;
            } else if is_shared {
                self.warnings.push(format!("more than one foot is on {}, so the force is not one foot's", name()));
                shared.push(contact.clone());
            }
            for (sample, pressure) in contact.zip(pressures) {
                let side = if is_shared { pressure.and_then(|own| nearer(own.1)) } else { Some(Side::BOTH[main]) };
                self.feet[index][sample - self.samples.start] = side;
            }
        }
        shared
    }

    fn bears_whole_foot(&mut self, side: Side, samples: &Range<usize>, soles: &Soles) -> bool {
        let plates = || samples.clone().flat_map(|sample| self.under(side, sample));
        let ends = soles.ends(side, self.lab.sample_time(samples.start.midpoint(samples.end)));
        // The gap between two plates is a few millimetres wide.
        let is_borne = |end: &Vec3| plates().any(|plate| plate.distance_outside(*end) < 0.01);
        let Some(plate) = plates().next().filter(|_| !ends.iter().flatten().all(is_borne)) else { return true };
        let (foot, during) = (side.name(), self.during(samples));
        let cause = format!("the {foot} foot is partly off force plate {} {during}", plate.number);
        self.warnings.push(cause + ", so its force is too low");
        false
    }

    fn during(&self, samples: &Range<usize>) -> String {
        format!("from {:.2} to {:.2} s", self.lab.sample_time(samples.start), self.lab.sample_time(samples.end))
    }
}

impl<'a> Soles<'a> {
    fn of(take: &'a Recording, body: &'a Body) -> Self {
        let skeleton = &body.skeleton;
        let on = |side| (0..body.joint_count()).filter(move |&joint| skeleton.joints[joint].side == side);
        let foot = |side| Foot::of(body, &Anatomy::of(skeleton), side);
        Self { take, body, sides: Side::BOTH.map(|side| (foot(side), Landmark(on(side).collect()))) }
    }

    fn ends(&self, side: Side, time: f64) -> Option<[Vec3; 2]> {
        let (foot, all) = &self.sides[usize::from(side == Side::Right)];
        let frame = self.take.frame_at(time - self.take.times()[0] + self.take.period() / 2.0);
        let marked = foot.as_ref().and_then(|foot| foot.heel.at(self.body, frame).zip(foot.toe.at(self.body, frame)));
        let marked = marked.map(|(heel, toe)| SOLE.map(|share| heel.lerp(toe, share)));
        marked.or_else(|| all.lowest(self.body, frame).map(|point| [point; 2]))
    }

    /// Seen from above. A foot that is not seen is infinitely far.
    fn distance(&self, side: Side, time: f64, centre: Vec3) -> f32 {
        self.ends(side, time).map_or(f32::INFINITY, |ends| {
            let [heel, toe] = ends.map(|end| (end - centre).xz());
            let share = heel.dot(heel - toe) / heel.distance_squared(toe).max(f32::EPSILON);
            heel.lerp(toe, share.clamp(0.0, 1.0)).length()
        })
    }
}

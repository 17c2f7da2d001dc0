//! Stops planted feet from sliding or sinking.

mod carry;
mod contacts;
mod track;

use glam::Vec3;
use rayon::prelude::*;

use super::solver::{Constraint, solve};
use super::{Editor, Refusal, Scope, require_skeleton};
use crate::analysis::bones::{lengths, rigid_bones};
use crate::analysis::floor::Floor;
use crate::analysis::landmarks::sampled_frames;
use crate::model::stats::quantile;
use crate::model::{Body, Finding, Kind, Recording, Role, Side};
use contacts::Pins;
use track::Track;

/// How readily the rest of the body gives way, against a knee. Without it a straight leg could reach no further, and
/// its knee would snap forwards by 6 cm to make it 1 cm shorter.
const BODY_MOBILITY: f32 = 0.25;
/// A bone may take any length between these quantiles of its own, so a tracker's noise need not be bent away.
const USUAL_LENGTHS: [f32; 2] = [0.05, 0.95];

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Locked {
    /// Times that a foot was planted.
    pub contacts: usize,
    /// Times that the whole body slid or sank, and was carried back.
    pub carried: usize,
}

struct Leg {
    knee: Option<usize>,
    /// The joint at which the leg holds the foot.
    ankle: usize,
    /// The ankle, the heel and the toes.
    foot: Vec<usize>,
}

/// `findings` tell where the whole body slides or sinks, which no bending of its legs could undo.
pub fn lock_feet(editor: &mut Editor, index: usize, findings: &[&Finding], scope: Scope) -> Result<Locked, Refusal> {
    let (take, body) = (editor.take(), &editor.take().bodies[index]);
    let Some(strength) = scope.strength(take, index, &[]) else { return Ok(Locked::default()) };
    require_skeleton(take, body)?;
    let floor = Floor::under(take, body)?;
    let legs = [Leg::of(body, Side::Left)?, Leg::of(body, Side::Right)?];
    let feet = Feet { take, body, floor: &floor, legs: &legs };
    if feet.are_on_treadmill() {
        return Err("the feet travel while the body stays, as on a treadmill");
    }

    let of_kind = |kind| findings.iter().copied().filter(move |finding| finding.body == index && finding.kind == kind);
    let slides: Vec<&Finding> = of_kind(Kind::FootSkate).collect();
    let sinks: Vec<&Finding> = of_kind(Kind::Ground).filter(|finding| feet.both_sink_in(finding)).collect();
    let [sliding, sinking] = [&slides, &sinks].map(|findings| Scope::Within(findings).strength(take, index, &[]));
    let carry = feet.carry(sliding.as_ref(), sinking.as_ref());
    let pin = |side: usize, joint: usize| {
        let place = |frame| Some(body.point(frame, joint)? + carry.at(frame)?).filter(|_| strength.at(frame) > 0.0);
        Pins::of(&feet, side, joint, &Track::of(body.frames(), place))
    };
    let pins = [0, 1].map(|side| legs[side].foot.par_iter().map(|&joint| pin(side, joint)).collect::<Vec<Pins>>());

    let bones = usual_lengths(body);
    let mobility = mobility(body, &legs);
    let is_moved = |&frame: &usize| strength.at(frame) > 0.0 || carry.at(frame) != Some(Vec3::ZERO);
    let frames: Vec<usize> = body.frames().filter(is_moved).collect();
    editor.repose(index, &frames, |body, frame, points| {
        points.iter_mut().for_each(|point| *point += carry.at(frame).unwrap_or_default());
        if strength.at(frame) > 0.0 {
            let constraints: Vec<Constraint> = bones.iter().map(|&bone| allowing_present(bone, points)).collect();
            for (leg, pins) in legs.iter().zip(&pins) {
                leg.plant(points, pins, &floor, frame, strength.at(frame));
            }
            solve(points, &mobility, &constraints, body.size);
        }
    });
    let contacts = pins.iter().filter_map(|foot| foot.iter().map(|pins| pins.contacts).min()).sum();
    Ok(Locked { contacts, carried: slides.len() + sinks.len() })
}

/// What the parts of this repair know of one body.
#[derive(Clone, Copy)]
struct Feet<'a> {
    take: &'a Recording,
    body: &'a Body,
    floor: &'a Floor,
    legs: &'a [Leg; 2],
}

impl Feet<'_> {
    /// How far each foot's lowest joint is over the floor.
    fn heights(&self, frame: usize) -> Option<[f32; 2]> {
        let lowest = |leg: &Leg| {
            let points = leg.foot.iter().filter_map(|&joint| self.body.point(frame, joint));
            points.map(|point| self.floor.plane_height(point)).reduce(f32::min)
        };
        Some([lowest(&self.legs[0])?, lowest(&self.legs[1])?])
    }

    /// Sampled frames, each with the side of its lower foot.
    fn stances(&self) -> impl Iterator<Item = (usize, usize)> {
        let side = |frame| self.heights(frame).map(|[left, right]| (frame, usize::from(right < left)));
        sampled_frames(self.body).filter_map(side)
    }
}

impl Leg {
    fn of(body: &Body, side: Side) -> Result<Self, Refusal> {
        let foot = [Role::Ankle, Role::Heel, Role::Foot].into_iter().flat_map(|role| body.skeleton.with_role(role));
        let foot: Vec<usize> = foot.filter(|&joint| body.skeleton.joints[joint].side == side).collect();
        Ok(Self {
            knee: body.skeleton.find(Role::Knee, side),
            ankle: *foot.first().ok_or("the skeleton has no feet")?,
            foot,
        })
    }

    /// Puts the foot on its pins and over the floor, and takes the knee half of the way along.
    fn plant(&self, points: &mut [Vec3], pins: &[Pins], floor: &Floor, frame: usize, strength: f32) {
        let holds = pins.iter().map(|pins| pins.at(frame));
        let firmest = holds.clone().map(|hold| hold.firmness).fold(0.0, f32::max);
        let total: f32 = holds.clone().map(|hold| hold.firmness).sum();
        let mean_shift = holds.map(|hold| hold.shift * hold.firmness).sum::<Vec3>() / total.max(f32::EPSILON);
        for (&joint, pins) in self.foot.iter().zip(pins) {
            // A heel that lifts goes with the toes that stay.
            let own = pins.at(frame);
            let pinned = own.shift + mean_shift * (firmest - own.firmness);
            let depth = -floor.height(points[joint] + pinned - Vec3::Y * pins.resting_height);
            let shift = (pinned + Vec3::Y * depth.max(0.0)) * strength;
            points[joint] += shift;
            if let Some(knee) = self.knee.filter(|_| joint == self.ankle) {
                points[knee] += shift / 2.0;
            }
        }
    }
}

fn mobility(body: &Body, legs: &[Leg; 2]) -> Vec<f32> {
    let mut mobility = vec![BODY_MOBILITY; body.joint_count()];
    for leg in legs {
        leg.foot.iter().chain(&leg.knee).for_each(|&joint| mobility[joint] = 1.0);
        mobility[leg.ankle] = 0.0;
    }
    mobility
}

fn usual_lengths(body: &Body) -> Vec<Constraint> {
    let measured = rigid_bones(body).into_iter().filter_map(|ends| {
        let mut lengths = lengths(body, ends);
        let [shortest, longest] = USUAL_LENGTHS.map(|share| quantile(&mut lengths, share));
        Some(Constraint { ends, shortest: shortest?, longest: longest? })
    });
    measured.collect()
}

/// A bone that is off in the recording is for another repair.
fn allowing_present(bone: Constraint, points: &[Vec3]) -> Constraint {
    let length = points[bone.ends[0]].distance(points[bone.ends[1]]);
    Constraint { shortest: bone.shortest.min(length), longest: bone.longest.max(length), ..bone }
}

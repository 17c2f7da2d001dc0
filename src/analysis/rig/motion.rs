//! The steps from a body to its finished rig, in their order.

use std::ops::Range;
use std::str::FromStr;

use glam::{Affine3A, Vec3};
use strum::IntoEnumIterator;

use super::feet::{self, Ground};
use super::humanoid::{Bones, SideBones, rest_positions};
use super::limbs::Chain;
use super::performance::{Origin, Performance};
use super::retarget::{Target, retarget};
use super::stage::Stage;
use super::{Rig, clip, refit};
use crate::analysis::angles::requirements;
use crate::analysis::curves::least_by;
use crate::body::centres::SAMPLED_FRAMES;
use crate::body::{Limb, Measurements};
use crate::error::{Error, Result};
use crate::model::Role;
use crate::model::stats::spread;

/// Which bones a plain rig has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum RigStyle {
    /// The take's own joints, under their own names.
    #[default]
    Native,
    /// The standard bones that game engines know.
    Humanoid,
}

impl FromStr for RigStyle {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let named = Self::iter().find(|style| style.to_string().eq_ignore_ascii_case(text.trim()));
        named.ok_or_else(|| Error::new("the rig is either native or humanoid"))
    }
}

#[derive(Clone, Copy, Default)]
pub struct RigOptions<'a> {
    pub style: RigStyle,
    /// It takes the place of the style.
    pub character: Option<&'a Target>,
    /// Whether the rig stays where the take has it, and its feet do only what the take's do.
    pub as_recorded: bool,
    pub in_place: bool,
    pub looped: bool,
    /// That of another person in the same take, so that they keep their places beside each other.
    pub stage: Option<&'a Stage>,
}

/// A body's finished rig.
#[derive(Debug)]
pub struct Motion {
    /// A character's is still in the T.
    pub rig: Rig,
    /// The frames of the take that it shows.
    pub frames: Range<usize>,
    pub stage: Stage,
    /// The rig's lengths for one of the take's.
    pub scale: f32,
    pub fit: Fit,
}

/// How well a rig follows its recording.
#[derive(Debug, Clone, Default)]
pub struct Fit {
    /// Each recorded joint's name and mean distance from the rig's joint. A character has other lengths, so it has none.
    pub distances: Vec<(String, f32)>,
    /// Points that the recording lacks, and where the rig's motion is interpolated or held.
    pub bridged_points: usize,
    /// Whether the rotations are those that the file came with.
    pub is_from_file: bool,
}

impl Motion {
    /// Solves `frames` of a body in 3D. They may reach beyond the frames in which it is seen.
    pub fn solve(measured: &Measurements, frames: Range<usize>, options: RigOptions) -> Result<Self> {
        let RigOptions { style, character, as_recorded, in_place, looped, stage } = options;
        let (mut performance, bones) = perform(measured, &frames, character.is_some() || style == RigStyle::Humanoid)?;
        let (bridged_points, is_from_file) = (performance.bridge_paths(), performance.is_from_file);
        let is_kept = is_from_file && bones.is_none();
        let cycle = if looped { clip::best_cycle(&performance) } else { 0..frames.len() };
        let stage = match stage.filter(|stage| stage.has_floor()) {
            // A character is turned the way that it faces at rest, which this undoes.
            _ if as_recorded || is_kept => Stage::turned(character.map(|target| target.t_pose[0]).unwrap_or_default()),
            Some(stage) => stage.clone(),
            None if looped => Stage::of(&performance, measured, cycle.clone()),
            None => Stage::of(&performance, measured, 0..frames.len().min(performance.fps as usize + 1)),
        };
        stage.put_on(&mut performance);

        let (mut rig, scale) = match &bones {
            Some(bones) => retarget(&performance, bones, character),
            None => (performance.rig.clone(), 1.0),
        };
        if !is_kept {
            let ground = (!as_recorded).then(|| match measured.belt_velocity() {
                Some(belt) => Ground::Treadmill(stage.turn * belt),
                None if stage.has_floor() => Ground::Floor,
                None => Ground::Unseen,
            });
            let [arms, legs] = Limb::BOTH.map(|limb| Chain::both(&rig, limb));
            let has_ranges = !is_from_file && (bones.is_some() || !as_recorded);
            if has_ranges {
                arms.iter().chain(&legs).for_each(|limb| limb.keep_ranges(&mut rig));
            }
            feet::solve_legs(&mut rig, &performance, scale, ground, character);
            arms.iter().for_each(|arm| arm.share_twist(&mut rig));
            if has_ranges || character.is_some() {
                arms.iter().chain(&legs).for_each(|limb| limb.spread_spins(&mut rig));
            }
            match character {
                Some(_) => arms.iter().chain(&legs).for_each(|limb| limb.turn_twist_bones(&mut rig)),
                None => stand_at_rest(&mut rig),
            }
        }
        let distances = if character.is_some() { Vec::new() } else { distances(&rig, &performance, bones.as_ref()) };
        if looped {
            clip::close_loop(&mut rig, cycle.clone(), in_place);
        } else if in_place {
            clip::keep_in_place(&mut rig, performance.fps);
        }
        let frames = frames.start + cycle.start..frames.start + cycle.end;
        Ok(Self { rig, frames, stage, scale, fit: Fit { distances, bridged_points, is_from_file } })
    }

    /// What puts the rig back where the performer is, and at their size, in a frame of the rig.
    pub fn take_from_rig(&self, frame: usize) -> Affine3A {
        let stage_from_take = Affine3A::from_rotation_translation(self.stage.turn, self.stage.shift(frame));
        stage_from_take.inverse() * Affine3A::from_scale(Vec3::splat(self.scale.recip()))
    }
}

/// With `is_humanoid`, the performer must have all limbs, and their bones are returned.
fn perform(measured: &Measurements, frames: &Range<usize>, is_humanoid: bool) -> Result<(Performance, Option<Bones>)> {
    let (body, skeleton) = (measured.body, &measured.body.skeleton);
    let stands = || Bones::of(skeleton).is_ok_and(|bones| bones.stands(&rest_positions(skeleton)));
    let is_from_file = !frames.is_empty() && refit::has_rig(body) && (!is_humanoid || stands());
    let mut figure = Performance::of(measured, frames.clone(), is_from_file);
    if is_from_file {
        figure.refit(body, frames.start);
    } else {
        let has_both = |role| figure.pair(role).is_some();
        let (job, is_enough) = match is_humanoid {
            true => ("a humanoid", Limb::BOTH.iter().flat_map(|limb| limb.joints()).all(has_both)),
            false => ("a rig", has_both(Role::Knee) || has_both(Role::Shoulder)),
        };
        let too_few = || requirements::too_few_joints(job, |role, side| figure.find(role, side).is_some());
        figure.join(figure.pair(Role::Hip).filter(|_| is_enough).ok_or_else(too_few)?);
        figure.solve(measured);
    }
    let bones = is_humanoid.then(|| Bones::of(&figure.rig.skeleton)).transpose();
    Ok((figure, bones.map_err(|_| Error::new("the take's arms and legs are not joined by a back, as a person's are"))?))
}

/// Puts the root at the height at which the rest pose stands on the floor.
fn stand_at_rest(rig: &mut Rig) {
    let on_legs = rig.skeleton.joints.iter().zip(rest_positions(&rig.skeleton)).filter_map(|(joint, place)| {
        let role = joint.role.filter(|role| role.limb() == Some(Limb::Leg))?;
        Some((place.y, role.rest_position(joint.side).y * rig.size))
    });
    let (lowest, height) = least_by(on_legs, |&(place, _)| place).unwrap_or_default();
    rig.skeleton.rest_pose[0].offset.y += height - lowest;
}

/// A humanoid shares only the joints of its limbs with the performer, whose `bones` these are.
fn distances(rig: &Rig, performance: &Performance, bones: Option<&Bones>) -> Vec<(String, f32)> {
    let limbs = |bones: &Bones| bones.sides.iter().flat_map(SideBones::limbs).collect::<Vec<_>>();
    let pairs: Vec<(usize, usize)> = match bones.zip(Bones::of(&rig.skeleton).ok()) {
        Some((from, to)) => limbs(from).into_iter().zip(limbs(&to)).collect(),
        None => (0..rig.curves.len()).map(|joint| (joint, joint)).collect(),
    };
    let frames = spread(0..rig.times.len(), SAMPLED_FRAMES);
    let mean = |(source, joint): (usize, usize)| {
        let apart = frames.clone().map(|frame| rig.place(joint, frame).0.distance(performance.paths[source][frame]));
        (rig.skeleton.joints[joint].name.clone(), apart.sum::<f32>() / frames.clone().count() as f32)
    };
    pairs.into_iter().filter(|&(source, _)| performance.origins[source] != Origin::Derived).map(mean).collect()
}

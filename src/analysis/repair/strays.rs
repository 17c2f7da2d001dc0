//! Puts back points that lie where no bone could reach, and leaves their neighbours where they are.

use std::ops::Range;

use glam::Vec3;
use itertools::Itertools;
use rayon::prelude::*;

use super::bones::{Bone, MAX_SWEEPS, bones_of, restore_lengths};
use super::fill::{Gap, carried_across};
use super::{Editor, Refusal};
use crate::body::Measurements;
use crate::body::noise::{Bounds, shake};
use crate::body::runs::{Spans, runs};
use crate::model::{Body, Role};

/// Shares of its length by which a limb bone has to be off: a tenth in the cleanest take, and nearly half in the
/// noisiest. The other bones span several real joints, and may be off by more.
const LIMB_LIMITS: Bounds = Bounds { least: 0.1, most: 0.45 };
const OTHER_LIMITS: Bounds = Bounds { least: 0.35, most: 0.7 };
/// The same as shares of the body's size, which decide for short bones.
const SHORT_LIMITS: Bounds = Bounds { least: 0.015, most: 0.06 };
/// Between those, the limit is this many times the wobble of the limbs, or the bone's own deviation.
const NOISE_FACTOR: f32 = 5.0;
/// The most points in a row that are taken to have strayed together.
const MAX_CHAIN: usize = 3;

/// A bone, and when it has an impossible length.
struct Faults {
    bone: Bone,
    limit: f32,
    /// Each run reaches to where the misfit is half of the limit, and says whether the inner end shakes far more.
    runs: Vec<(Range<usize>, bool)>,
}

/// What is wrong with one joint in one pose.
#[derive(Clone, Copy, Default)]
struct Suspect {
    bones: usize,
    faulty_bones: usize,
    /// The joint that it hangs from, if the bone between them is sound.
    sound_parent: Option<usize>,
    /// How much of its correction applies. It grows from 0 to 1 as a fault builds up, so that no jump is added.
    blame: f32,
    /// Whether it is so far off that not even its direction can be trusted.
    is_far_off: bool,
}

/// Returns in how many stretches of the take it found such points.
pub fn restore_strays(editor: &mut Editor, index: usize) -> Result<usize, Refusal> {
    let (take, body) = (editor.take(), &editor.take().bodies[index]);
    let measured = Measurements::of(take, body);
    let (bones, size) = (bones_of(&measured)?, measured.size);
    // Trackers keep some limbs steady and let others slide, so the worst one but one shows what is usual for this one.
    let of_limbs = bones.iter().filter(|bone| bone.is_limb).map(|bone| bone.high_deviation);
    let wobble = of_limbs.sorted_by(f32::total_cmp).nth_back(1).unwrap_or(0.0);
    let faults: Vec<Faults> = bones.into_par_iter().map(|bone| Faults::of(body, bone, wobble, size)).collect();

    let stretches = faults.iter().flat_map(|faults| &faults.runs).map(|(frames, _)| frames.clone());
    let stretches = Spans::from_iter(stretches).into_iter().collect_vec();
    let frames = stretches.iter().cloned().flatten().collect_vec();
    editor.repose(index, &frames, |take, frame, pose| {
        let (body, stretch) = (&take.bodies[index], &stretches[stretches.partition_point(|run| run.end <= frame)]);
        // A pose that has fallen apart has no sound points to go by.
        if faults.iter().filter(|of_bone| of_bone.at(frame).is_some()).count() > MAX_CHAIN.max(faults.len() / 3) {
            return;
        }
        let suspects = blame(&faults, frame, pose);
        for (joint, suspect) in suspects.iter().enumerate().filter(|(_, suspect)| suspect.blame > 0.0) {
            // A limb that is only too long or too short still points the right way.
            let is_on_limb = body.skeleton.joints[joint].role.and_then(Role::limb).is_some();
            if suspect.is_far_off || suspect.faulty_bones != 1 || !is_on_limb {
                let gap = Gap { take, body, joint, frames: stretch.clone() };
                pose[joint] = carried_across(&gap, frame, |other| suspects[other].blame == 0.0).unwrap_or(pose[joint]);
            }
        }
        settle(body, &faults, &suspects, frame, pose, size);
    });
    Ok(stretches.len())
}

impl Faults {
    fn of(body: &Body, bone: Bone, wobble: f32, size: f32) -> Self {
        let noise = NOISE_FACTOR * if bone.is_limb { wobble } else { wobble.max(bone.deviation) };
        let limits = if bone.is_limb { LIMB_LIMITS } else { OTHER_LIMITS };
        let limit = limits.hold(noise, bone.length).max(SHORT_LIMITS.hold(noise, size));
        let misfit = |frame| bone.misfit(body.pose(frame).points());
        let doubtful = runs(body.frames(), 0, |frame| misfit(frame) > limit / 2.0);
        let runs = doubtful.into_iter().filter(|run| run.clone().any(|frame| misfit(frame) > limit)).map(|frames| {
            let [inner, outer] = [bone.inner, bone.outer].map(|joint| total_shake(body, joint, &frames));
            (frames, inner > 2.0 * outer)
        });
        Self { bone, limit, runs: runs.collect() }
    }

    /// If the bone is faulty in this frame: whether its inner end shakes far more than its outer one.
    fn at(&self, frame: usize) -> Option<bool> {
        let (frames, inner_shakes) = self.runs.get(self.runs.partition_point(|(run, _)| run.end <= frame))?;
        frames.contains(&frame).then_some(*inner_shakes)
    }
}

/// The jumps into and out of the frames count too.
fn total_shake(body: &Body, joint: usize, frames: &Range<usize>) -> f32 {
    let point = |frame: usize| body.point(frame, joint).unwrap_or(Vec3::NAN);
    let starts = frames.start.saturating_sub(3)..frames.end;
    starts.map(|start| shake(&std::array::from_fn(|step| point(start + step))).max(0.0)).sum()
}

/// Finds the end of each faulty bone that is out of place. Without evidence against the inner end, it is the outer.
fn blame(faults: &[Faults], frame: usize, pose: &[Vec3]) -> Vec<Suspect> {
    let mut suspects = vec![Suspect::default(); pose.len()];
    for of_bone in faults {
        let (Bone { inner, outer, .. }, is_faulty) = (of_bone.bone, of_bone.at(frame).is_some());
        for end in [inner, outer] {
            suspects[end].bones += 1;
            suspects[end].faulty_bones += usize::from(is_faulty);
        }
        suspects[outer].sound_parent = suspects[outer].sound_parent.or((!is_faulty).then_some(inner));
    }
    for of_bone @ Faults { bone, limit, .. } in faults {
        let Some(inner_shakes) = of_bone.at(frame) else { continue };
        let [inner, outer] = [suspects[bone.inner], suspects[bone.outer]];
        // A hand and a thumb stray together, which is nothing against a wrist whose forearm is sound.
        let excused = if inner.sound_parent.is_some() { 2 } else { inner.bones / 2 };
        let inner_breaks_more = inner.faulty_bones > outer.faulty_bones.max(excused);
        let is_tied = inner.faulty_bones == outer.faulty_bones && inner.bones <= 2;
        // Points that strayed together keep the bones between them, and break those on both sides.
        let inwards = std::iter::successors(Some(bone.inner), |&joint| suspects[joint].sound_parent);
        let mut culprits: Vec<usize> = inwards.take(MAX_CHAIN).collect();
        match culprits.iter().position(|&joint| suspects[joint].blame > 0.0) {
            Some(blamed) => culprits.truncate(blamed + 1),
            None if inner_breaks_more || (is_tied && inner_shakes) => culprits.truncate(1),
            None => culprits = vec![bone.outer],
        }
        let misfit = bone.misfit(pose);
        for joint in culprits {
            suspects[joint].blame = suspects[joint].blame.max(2.0 * misfit / limit - 1.0).min(1.0);
            suspects[joint].is_far_off |= misfit > bone.length + limit;
        }
    }
    suspects
}

/// Moves the blamed points until their bones fit. A hand, foot or face that strayed with one of them returns with it.
fn settle(body: &Body, faults: &[Faults], suspects: &[Suspect], frame: usize, pose: &mut [Vec3], size: f32) {
    let rides = |joint: usize| {
        let ends_body = |role| matches!(role, Role::Wrist | Role::Ankle | Role::Head);
        let is_extremity = body.skeleton.joints[joint].role.is_some_and(|role| role.ancestry().skip(1).any(ends_body));
        is_extremity && suspects[joint].blame == 0.0 && suspects[joint].sound_parent.is_some()
    };
    let (ridden, held): (Vec<Bone>, Vec<Bone>) =
        faults.iter().map(|of_bone| of_bone.bone).partition(|bone| rides(bone.outer));
    let mobility: Vec<f32> = suspects.iter().map(|suspect| f32::from(suspect.blame > 0.0)).collect();
    restore_lengths(&held, pose, &mobility, size, MAX_SWEEPS);

    let recorded = body.pose(frame).points();
    for ((point, recorded), suspect) in pose.iter_mut().zip(recorded).zip(suspects) {
        *point = recorded.lerp(*point, suspect.blame);
    }
    for Bone { inner, outer, .. } in ridden {
        pose[outer] = recorded[outer] + (pose[inner] - recorded[inner]);
    }
    // If a sound bone had to break for that, the wrong point was blamed.
    if faults.iter().any(|sound| sound.at(frame).is_none() && sound.bone.misfit(pose) > sound.limit) {
        pose.copy_from_slice(recorded);
    }
}

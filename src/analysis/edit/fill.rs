//! Filling the gaps that a user points at, however long they are.

use std::ops::Range;

use super::JointIndex;
use crate::analysis::repair::{Editor, filled_path};
use crate::body::Measurements;
use crate::body::runs::runs;
use crate::model::Space;

/// Frames over which a bone goes from the length that it has beside a gap to its true one.
const EASING_FRAMES: usize = 3;

/// `joints` are of one body. A curve through a long gap cuts corners, so each bone is given its true length.
pub fn fill(editor: &mut Editor, joints: &[JointIndex], frames: &Range<usize>) {
    let (take, index) = (editor.take(), joints[0].0);
    let measured = Measurements::of(take, &take.bodies[index]);
    let Measurements { body, anatomy, .. } = &measured;
    let has_bones = body.skeleton.is_anatomical() && take.reading.space == Space::Solid;
    // Outwards, so that a joint follows its filled parent.
    let chosen = anatomy.outwards().iter().filter(|&&joint| joints.contains(&(index, joint)));
    let plan = |&joint: &usize| {
        let path = |joint| filled_path(take, body, joint, frames);
        let parent = anatomy.parent(joint).filter(|_| has_bones);
        let bone = parent.and_then(|parent| Some((parent, measured.bone_length([parent, joint])?, path(parent))));
        (joint, runs(frames.clone(), 0, |frame| body.point(frame, joint).is_none()), path(joint), bone)
    };
    for (joint, gaps, path, bone) in Vec::from_iter(chosen.map(plan)) {
        for (frame, gap) in gaps.iter().flat_map(|gap| gap.clone().map(move |frame| (frame, gap))) {
            let on_bone = bone.as_ref().and_then(|(parent, length, its_path)| {
                let offset = path[frame - frames.start]? - its_path[frame - frames.start]?;
                let depth = (frame + 1 - gap.start).min(gap.end - frame).min(EASING_FRAMES);
                let eased = offset.lerp(offset.try_normalize()? * *length, depth as f32 / EASING_FRAMES as f32);
                Some(editor.take().bodies[index].point(frame, *parent)? + eased)
            });
            editor.set(index, frame, joint, on_bone.or(path[frame - frames.start]));
        }
    }
}

//! Filling the gaps that a user points at, however long they are.

use std::ops::Range;

use super::JointIndex;
use crate::analysis::repair::{Editor, fill_gaps};
use crate::body::Measurements;
use crate::body::runs::runs;
use crate::model::{Body, Recording, Space};

/// Frames on each side of a gap that a fill draws on, beyond a few lengths of the gap itself.
const CONTEXT_FRAMES: usize = 60;
/// Frames over which a bone goes from the length that it has beside a gap to its true one.
const EASING_FRAMES: usize = 3;

/// `joints` are of one body. A curve through a long gap cuts corners, so each bone is given its true length.
pub fn fill(editor: &mut Editor, joints: &[JointIndex], frames: Range<usize>) {
    let (take, index) = (editor.take(), joints[0].0);
    let body = &take.bodies[index];
    let (start, estimate) = estimated(take, joints, frames.clone());
    let measurements = Measurements::of(take, body);
    let has_bones = body.skeleton.is_anatomical() && take.reading.space == Space::Solid;
    // Outwards, so that a joint follows its filled parent.
    let chosen = measurements.anatomy.outwards().iter().filter(|&&joint| joints.contains(&(index, joint)));
    let plan = |&joint: &usize| {
        let gaps = runs(frames.clone(), 0, |frame| body.point(frame, joint).is_none());
        let parent = measurements.anatomy.parent(joint).filter(|_| has_bones && !gaps.is_empty());
        (joint, gaps, parent.and_then(|parent| Some((parent, measurements.bone_length([parent, joint])?))))
    };
    for (joint, gaps, bone) in Vec::from_iter(chosen.map(plan)) {
        for (frame, gap) in gaps.iter().flat_map(|gap| gap.clone().map(move |frame| (frame, gap))) {
            let point = estimate.point(frame - start, joint);
            let on_bone = bone.and_then(|(parent, length)| {
                let offset = point? - estimate.point(frame - start, parent)?;
                let depth = (frame + 1 - gap.start).min(gap.end - frame).min(EASING_FRAMES);
                let eased = offset.lerp(offset.try_normalize()? * length, depth as f32 / EASING_FRAMES as f32);
                Some(editor.take().bodies[index].point(frame, parent)? + eased)
            });
            editor.set(index, frame, joint, on_bone.or(point));
        }
    }
}

/// The body around the joints' gaps with every gap filled, and the frame at which that excerpt starts.
fn estimated(take: &Recording, joints: &[JointIndex], frames: Range<usize>) -> (usize, Body) {
    let index = joints[0].0;
    let (body, mut gaps) = (&take.bodies[index], frames.clone());
    for &(_, joint) in joints {
        let is_seen = |frame: &usize| body.point(*frame, joint).is_some();
        gaps.start = gaps.start.min((0..=frames.start).rfind(is_seen).unwrap_or(frames.start));
        gaps.end = gaps.end.max((frames.end - 1..take.frame_count()).find(is_seen).unwrap_or(0));
    }
    let margin = CONTEXT_FRAMES + 4 * gaps.len();
    let (start, mut part) = (gaps.start.saturating_sub(margin), take.emptied());
    for frame in start..take.frame_count().min(gaps.end + margin) {
        let place = part.push_frame(take.elapsed()[frame]);
        part.bodies[index].set_pose(place, body.pose(frame).points(), &[]);
    }
    fill_gaps(&mut Editor::new(&mut part), f64::INFINITY);
    (start, part.bodies.swap_remove(index))
}

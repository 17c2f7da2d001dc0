//! Puts joints back that jumped away for a moment.

use glam::Vec3;
use rayon::prelude::*;

use super::Editor;
use crate::analysis::jumps;
use crate::body::Measurements;
use crate::body::kinematics::Kinematics;

/// Moves the points of each spike onto the line between the points on either side of it. Returns how many spikes.
pub fn despike(editor: &mut Editor) -> usize {
    let mut count = 0;
    for body in 0..editor.take().bodies.len() {
        let measured = Measurements::of(editor.take(), &editor.take().bodies[body]);
        let (kinematics, joints) = (measured.kinematics(), 0..measured.body.joint_count());
        let spikes: Vec<_> = joints.into_par_iter().flat_map_iter(|joint| spikes_of(kinematics, joint)).collect();
        for (joint, start, points) in spikes {
            if !editor.leaves(body, start, joint) {
                count += 1;
                (start..).zip(points).for_each(|(frame, point)| editor.set(body, frame, joint, point));
            }
        }
    }
    count
}

/// For each spike of a joint: that joint, the first frame, and the points that replace the spike's.
fn spikes_of(kinematics: &Kinematics, joint: usize) -> impl Iterator<Item = (usize, usize, Vec<Option<Vec3>>)> {
    let (body, times) = (kinematics.body, kinematics.take.elapsed());
    let spikes = jumps::of_joint(kinematics, joint, |stretch, jump| {
        let (start, end) = (jump.points.start, jump.points.end);
        let before = start.checked_sub(1).map(|index| stretch.frame(index));
        let after = (end < stretch.points.len()).then(|| stretch.frame(end));
        // At the end of a stretch there is only one side to go by.
        let (from, to) = (before.or(after)?, after.or(before)?);
        let share = |at: usize| if to > from { (times[at] - times[from]) / (times[to] - times[from]) } else { 0.0 };
        let on_line = |frame| Some(body.point(from, joint)?.lerp(body.point(to, joint)?, share(frame) as f32));
        (!jump.lasts).then(|| (joint, stretch.frame(start), stretch.frames(start..end).map(on_line).collect()))
    });
    spikes.into_iter().flatten()
}

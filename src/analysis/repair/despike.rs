//! Puts joints back that jumped away for a moment.

use std::ops::Range;

use glam::Vec3;
use rayon::prelude::*;

use super::Editor;
use crate::analysis::jumps::for_each_jump;
use crate::body::Measurements;
use crate::body::kinematics::{Kinematics, Stretch};
use crate::model::{Body, Recording};

/// Moves the points of each spike onto the line between the points on either side of it. Returns how many spikes.
pub fn despike(editor: &mut Editor) -> usize {
    let mut count = 0;
    for body in 0..editor.take().bodies.len() {
        let take = editor.take();
        let measured = Measurements::of(take, &take.bodies[body]);
        let kinematics = measured.kinematics();
        let joints = (0..kinematics.body.joint_count()).into_par_iter();
        let spikes: Vec<_> = joints.map(|joint| spikes_of(kinematics, joint)).collect();
        for (joint, mut spikes) in spikes.into_iter().enumerate() {
            spikes.retain(|(frames, _)| !editor.leaves(body, frames.start, joint));
            count += spikes.len();
            for (frames, line) in spikes {
                frames.for_each(|frame| editor.set(body, frame, joint, Some(line.at(editor.take().elapsed()[frame]))));
            }
        }
    }
    count
}

/// The frames of each spike of one joint, and the line that replaces them.
fn spikes_of(kinematics: &Kinematics, joint: usize) -> Vec<(Range<usize>, Line)> {
    let mut spikes = Vec::new();
    for_each_jump(kinematics, joint, |stretch, jump| {
        let frames = stretch.frames(jump.points.clone());
        let line = Line::past(kinematics.take, kinematics.body, joint, stretch, jump.points);
        spikes.extend(line.filter(|_| !jump.lasts).map(|line| (frames, line)));
    });
    spikes
}

/// The time and place of a joint before a spike, and after it.
struct Line([(f64, Vec3); 2]);

impl Line {
    fn past(take: &Recording, body: &Body, joint: usize, stretch: &Stretch, spike: Range<usize>) -> Option<Self> {
        let sighting = |index: usize| {
            let frame = (index < stretch.points.len()).then(|| stretch.frame(index))?;
            Some((take.elapsed()[frame], body.point(frame, joint)?))
        };
        let (before, after) = (spike.start.checked_sub(1).and_then(sighting), sighting(spike.end));
        // At the end of a stretch there is only one side to go by.
        Some(Self([before.or(after)?, after.or(before)?]))
    }

    fn at(&self, time: f64) -> Vec3 {
        let [(start, from), (end, to)] = self.0;
        if end > start { from.lerp(to, ((time - start) / (end - start)) as f32) } else { from }
    }
}

//! Gives each bone one length.

use glam::Vec3;

use super::scope::Strength;
use super::solver::{Constraint, solve};
use super::{Editor, Refusal, Scope, require_skeleton};
use crate::analysis::bones::{rigid_bones, usual_length};
use crate::model::{Body, Role};

/// How much more readily a doubtful point moves. Trackers are about twice as far off there, and variance counts.
const DOUBTFUL_MOBILITY: f32 = 4.0;

struct Bone {
    ends: [usize; 2],
    length: f32,
    /// None for a bone that is out of scope, and keeps the length that it has in each frame.
    strength: Option<Strength>,
}

pub fn fix_bones(editor: &mut Editor, index: usize, scope: Scope) -> Result<(), Refusal> {
    let (take, body) = (editor.take(), &editor.take().bodies[index]);
    require_skeleton(take, body)?;
    let measured =
        |ends| Some(Bone { ends, length: usual_length(body, ends)?, strength: scope.strength(take, index, &ends) });
    let bones: Vec<Bone> = rigid_bones(body).into_iter().filter_map(measured).collect();
    if bones.is_empty() {
        return Err("the skeleton has no bones");
    }
    let tree = body.skeleton.tree();
    let frames = body.frames().filter(|&frame| bones.iter().any(|bone| bone.strength_at(frame) > 0.0));
    editor.repose(index, &frames.collect::<Vec<_>>(), |body, frame, points| {
        let is_doubtful = |joint| is_extremity(body, joint) || body.is_guessed(frame, joint);
        let mobility = (0..points.len()).map(|joint| if is_doubtful(joint) { DOUBTFUL_MOBILITY } else { 1.0 });
        let mut mobility: Vec<f32> = mobility.collect();
        let constraints: Vec<Constraint> = bones.iter().map(|bone| bone.constraint(frame, points)).collect();
        let Scope::Within(_) = scope else { return solve(points, &mobility, &constraints, body.size) };

        // A bone that is far enough off for a finding has lost its outer end. That end must not drag the trunk along,
        // and takes its hand or foot with it as it is.
        let (mut is_beyond, mut riders) = (vec![false; points.len()], Vec::new());
        for (joint, parent) in tree.iter().filter_map(|node| Some((node.joint, node.parent?))) {
            let is_faulty = bones.iter().any(|bone| bone.joins(joint, parent) && bone.strength_at(frame) > 0.0);
            is_beyond[joint] = is_faulty || is_beyond[parent];
            if is_beyond[joint] && !is_faulty && is_extremity(body, joint) {
                riders.push((joint, parent, points[joint] - points[parent]));
            }
        }
        mobility.iter_mut().zip(is_beyond).for_each(|(mobility, moves)| *mobility *= f32::from(moves));
        riders.iter().for_each(|&(joint, ..)| points[joint] = Vec3::NAN);
        solve(points, &mobility, &constraints, body.size);
        riders.into_iter().for_each(|(joint, parent, offset)| points[joint] = points[parent] + offset);
    });
    Ok(())
}

fn is_extremity(body: &Body, joint: usize) -> bool {
    let role = body.skeleton.joints[joint].role;
    matches!(role, Some(Role::Hand | Role::Thumb | Role::Finger | Role::Heel | Role::Foot))
}

impl Bone {
    fn strength_at(&self, frame: usize) -> f32 {
        self.strength.as_ref().map_or(0.0, |strength| strength.at(frame))
    }

    fn joins(&self, a: usize, b: usize) -> bool {
        self.ends == [a, b] || self.ends == [b, a]
    }

    fn constraint(&self, frame: usize, points: &[Vec3]) -> Constraint {
        let recorded = points[self.ends[0]].distance(points[self.ends[1]]);
        let length = recorded + (self.length - recorded) * self.strength_at(frame);
        Constraint { ends: self.ends, shortest: length, longest: length }
    }
}

//! Motion at a glance: trails and ghosts. Both span a fixed stretch of recording time.

use super::figure::Figure;
use super::{Canvas, Scene, pads};
use crate::body::Anatomy;
use crate::model::stats::spread;
use crate::model::{Role, Side};
use crate::viewer::Actor;

const TRAIL_S: f64 = 1.0;
/// A fast take's trail skips frames to stay within about this many strokes.
const TRAIL_STROKES: usize = 48;
/// A body with fewer named extremities than this gets trails on joints from all over it.
const MIN_TRAILS: usize = 3;
const MAX_TRAILS: usize = 24;
/// Seconds from now, and opacity. The past is the stronger.
const GHOSTS: [(f64, f32); 5] = [(-0.6, 0.12), (-0.4, 0.2), (0.4, 0.08), (-0.2, 0.3), (0.2, 0.14)];

pub fn trails(scene: &Scene, canvas: &mut Canvas) {
    for figure in scene.figures() {
        let actor = figure.actor;
        let (frames, elapsed) = (trail_frames(actor), actor.recording.elapsed());
        let freshness = |frame: usize| (1.0 - (elapsed[actor.frame] - elapsed[frame]) / TRAIL_S).max(0.0) as f32;
        for joint in trailed_joints(scene, actor) {
            let colour = figure.colour(actor.joint(joint).side);
            for &[older, newer] in frames.array_windows() {
                let ends = actor.body.point(older, joint).zip(actor.body.point(newer, joint));
                let Some(spots) = ends.and_then(|(from, to)| scene.lens.segment(from, to)) else { continue };
                let widths = [older, newer].map(|frame| 1.0 + 2.0 * freshness(frame));
                canvas.tapered(spots.map(|spot| spot.at), widths, colour.faded(0.9 * freshness(newer)));
            }
        }
    }
}

/// Whole multiples of a stride, which keep the corners of a trail where they are from frame to frame.
fn trail_frames(actor: Actor) -> Vec<usize> {
    let first = actor.after(-TRAIL_S).map_or(0, |earlier| earlier.frame).min(actor.frame);
    let usual_stride = ((TRAIL_S * actor.recording.reading.fps) as usize).div_ceil(TRAIL_STROKES);
    // Timestamps can crowd far more frames into a second than the rate says.
    let stride = usual_stride.max((actor.frame - first) / (2 * TRAIL_STROKES)).max(1);
    (first.next_multiple_of(stride)..actor.frame).step_by(stride).chain([actor.frame]).collect()
}

/// The head, hands, feet and pelvis, and the joint that is selected.
fn trailed_joints(scene: &Scene, actor: Actor) -> Vec<usize> {
    let (skeleton, anatomy) = (&actor.body.skeleton, Anatomy::of(&actor.body.skeleton));
    let either = |roles: [Role; 2], side| roles.into_iter().find_map(|role| anatomy.joint(role, side));
    let trunk = [either([Role::Head, Role::Nose], Side::Centre), anatomy.joint(Role::Pelvis, Side::Centre)];
    let limbs = Side::BOTH.map(|side| [either([Role::Hand, Role::Wrist], side), pads::foot_joint(&actor, side)]);
    let mut joints: Vec<usize> = limbs.into_iter().flatten().chain(trunk).flatten().collect();
    if joints.len() < MIN_TRAILS {
        joints = spread(0..skeleton.joints.len(), MAX_TRAILS).collect();
    }
    let selected = scene.inspected_joints().find(|id| id.body == actor.id && !joints.contains(&id.joint));
    joints.extend(selected.map(|id| id.joint));
    joints
}

pub fn ghosts(scene: &Scene, canvas: &mut Canvas) {
    for actor in &scene.actors {
        for (seconds, opacity) in GHOSTS {
            let Some(ghost) = actor.after(seconds).map(|then| Figure::new(scene, then)) else { continue };
            ghost.draw_as_ghost(|side| ghost.colour(side).faded(opacity), canvas);
        }
    }
}

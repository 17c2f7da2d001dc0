//! Motion at a glance: trails and ghosts. Both span a fixed stretch of recording time.

use super::figure::{self, Build};
use super::{Canvas, Scene};
use crate::model::stats::spread;
use crate::model::{Role, Side};
use crate::viewer::Actor;

const TRAIL_S: f64 = 1.0;
/// A fast take's trail skips frames to stay within this many strokes.
const TRAIL_STROKES: usize = 48;
/// Trails for a body with no named extremities.
const MOST_TRAILS: usize = 24;
/// Seconds from now, and opacity. The past is the stronger.
const GHOSTS: [(f64, f32); 5] = [(-0.6, 0.12), (-0.4, 0.2), (0.4, 0.08), (-0.2, 0.3), (0.2, 0.14)];

pub fn trails(scene: &Scene, canvas: &mut Canvas) {
    for actor in &scene.actors {
        let elapsed = actor.recording.elapsed();
        let first = actor.frame_after(-TRAIL_S).unwrap_or(0).min(actor.frame);
        // Whole multiples of the stride keep the corners of a trail where they are from frame to frame.
        let stride = ((TRAIL_S * actor.recording.reading.fps) as usize).div_ceil(TRAIL_STROKES).max(1);
        let stride = stride.max((actor.frame - first) / (2 * TRAIL_STROKES));
        let frames = (first.next_multiple_of(stride)..actor.frame).step_by(stride).chain([actor.frame]);
        for joint in trailed_joints(scene, actor) {
            let colour = scene.colour(actor, actor.body.skeleton.joints[joint].side);
            let freshness = |frame: usize| (1.0 - (elapsed[actor.frame] - elapsed[frame]) / TRAIL_S).max(0.0) as f32;
            for (older, newer) in frames.clone().zip(frames.clone().skip(1)) {
                let points = actor.body.point(older, joint).zip(actor.body.point(newer, joint));
                let Some(spots) = points.and_then(|(from, to)| scene.lens.segment(from, to)) else { continue };
                let widths = [older, newer].map(|frame| 1.0 + 2.0 * freshness(frame));
                canvas.tapered(spots.map(|spot| spot.at), widths, colour.faded(0.9 * freshness(newer)));
            }
        }
    }
}

/// The head, hands, feet and pelvis, and the joint that is selected.
fn trailed_joints(scene: &Scene, actor: &Actor) -> Vec<usize> {
    let skeleton = &actor.body.skeleton;
    let either = |roles: [Role; 2], side| roles.into_iter().find_map(|role| skeleton.find(role, side));
    let trunk = [either([Role::Head, Role::Nose], Side::Centre), skeleton.find(Role::Pelvis, Side::Centre)];
    let limbs = Side::BOTH.into_iter().flat_map(|side| [either([Role::Hand, Role::Wrist], side), skeleton.foot(side)]);
    let mut joints: Vec<usize> = limbs.chain(trunk).flatten().collect();
    if joints.len() < 3 {
        joints = spread(0..skeleton.joints.len(), MOST_TRAILS).collect();
    }
    let curves = scene.viewer.inspector.iter().flat_map(|inspector| &inspector.curves);
    let selected = curves.filter(|curve| curve.body == actor.id).map(|curve| curve.probe.joint).next();
    joints.extend(selected.filter(|joint| !joints.contains(joint)));
    joints
}

pub fn ghosts(scene: &Scene, canvas: &mut Canvas) {
    for actor in &scene.actors {
        let build = Build::of(scene, actor);
        for (seconds, opacity) in GHOSTS {
            let Some(frame) = actor.frame_after(seconds) else { continue };
            for (ends, [from, to]) in figure::bones(actor.body, frame) {
                let Some(spots) = scene.lens.segment(from, to) else { continue };
                let colour = scene.colour(actor, figure::side_of(&actor.body.skeleton, ends)).faded(opacity);
                canvas.tapered(spots.map(|spot| spot.at), spots.map(|spot| build.bone_radius(ends, spot)), colour);
            }
            if let Some((centre, radius)) = build.head(actor.body.pose(frame))
                && let Some(spot) = scene.lens.point(centre)
            {
                canvas.disc(spot.at, radius * spot.scale, scene.colour(actor, Side::Centre).faded(opacity / 2.0));
            }
        }
    }
}

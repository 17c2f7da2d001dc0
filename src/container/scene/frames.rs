//! Plays a scene's animations, and gives the joints' positions and rotations in each frame.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use itertools::Itertools;
use rayon::prelude::*;

use super::armature::{self, Armature, Joint};
use super::keys::stamp;
use super::{Animation, Clip, KeyTimes, Scene, Transform, in_world};
use crate::container::{Batch, Content, Metadata, Record, Stamps, Tracks};
use crate::error::Result;
use crate::model::{BoneAxes, LeftOut, RestJoint};

/// Frames times nodes in one batch.
const BATCH_POINTS: usize = 1 << 16;

/// The clips play together.
pub fn open(scene: Arc<Scene>, clips: Vec<Clip>) -> Result<Content> {
    let mut is_moved = vec![false; scene.nodes.len()];
    clips.iter().flat_map(|clip| &clip.nodes).for_each(|&node| is_moved[node] = true);
    scene.order.iter().for_each(|&(node, parent)| is_moved[node] |= parent.is_some_and(|parent| is_moved[parent]));
    let (mut armatures, still): (Vec<_>, Vec<_>) =
        armature::all_in(&scene).into_iter().partition(|own| own.joints.iter().any(|joint| is_moved[joint.node]));
    let names = armature::assign_slots(&mut armatures, &scene.nodes)?;
    let (width, has_several) = (names.len(), armatures.len() > 1);

    let mut metadata = Metadata { names, stamps_are: Stamps::Times(Some(1.0)), ..scene.metadata.clone() };
    let left_out = |Armature { name, .. }| LeftOut { name, reason: "the animation does not move it".into() };
    metadata.left_out.extend(still.into_iter().map(left_out));
    metadata.bones = armatures.iter().flat_map(Armature::bones).sorted().dedup().collect();
    let has_one_rig = armatures.iter().all(|own| own.joints.iter().map(|joint| joint.slot).eq(0..width));
    let rest_inverses = has_one_rig.then(|| describe_rig(&scene, &armatures[0].joints, &mut metadata));

    let mut keys = KeyTimes::new(scene.nodes.len(), clips.iter().map(|clip| clip.cost).sum());
    let animations: Vec<Animation> = clips.into_iter().map(|clip| (clip.read)(&mut keys)).try_collect()?;
    // Among several people, each is there from the first of their keys to the last.
    let span = |own: &Armature| keys.span(own.joints.iter().map(|joint| joint.node)).filter(|_| has_several);
    let spans: Vec<_> = armatures.iter().map(|own| span(own).unwrap_or(f64::MIN..=f64::MAX)).collect();
    let mut unread = keys.frames(scene.fps)?.into_iter();
    let frames_at_once = BATCH_POINTS.div_ceil(scene.nodes.len().max(width * armatures.len()));
    let decoder = Box::new(move || {
        let times: Vec<f64> = unread.by_ref().take(frames_at_once).collect();
        let worlds: Vec<_> = times.par_iter().map(|&time| world(&scene, &animations, time)).collect();
        let mut batch = Batch::new(width);
        for (stamp, world) in times.into_iter().map(stamp).zip(worlds) {
            let present = armatures.iter().zip(&spans).filter(|(_, span)| span.contains(&stamp));
            for (index, (Armature { name, joints }, _)) in present.enumerate() {
                let mut points = vec![Vec3::NAN; width];
                joints.iter().for_each(|joint| points[joint.slot] = world[joint.node].translation.into());
                let id = has_several.then(|| name.as_str().into());
                batch.push(Record { starts_frame: index == 0, stamp, id, ..Record::NEXT }, &points, &[])?;
                if let Some(rest_inverses) = &rest_inverses {
                    batch.set_rotations(&rotations(joints, &world, rest_inverses));
                }
            }
        }
        batch.is_last = unread.as_slice().is_empty();
        Ok(batch)
    });
    Ok(Content::Tracks(Tracks { metadata, evidence: format!("the animation moves {width} joints"), decoder }))
}

/// States the rest pose and the bones' axes, and returns what undoes each node's rotation at rest.
fn describe_rig(scene: &Scene, joints: &[Joint], metadata: &mut Metadata) -> Vec<Quat> {
    let rest = world(scene, &[], 0.0);
    for &Joint { node, parent, .. } in joints {
        let above = parent.map(|parent| joints[parent].node);
        let offset = rest[node].translation - above.map(|above| rest[above].translation).unwrap_or_default();
        metadata.rest_pose.push(RestJoint { parent, offset: offset.into() });
        let parent = above.or(scene.nodes[joints[0].node].parent).map(|above| rest[above].matrix3).unwrap_or_default();
        metadata.bone_axes.push(BoneAxes { own: rest[node].matrix3.into(), parent: parent.into() });
    }
    // A bone that is scaled to nothing has no axes to write.
    if !metadata.bone_axes.iter().all(|axes| axes.own.inverse().is_finite()) {
        metadata.bone_axes.clear();
    }
    rest.into_iter().map(|node| Transform::from(node).rotation.inverse()).collect()
}

fn world(scene: &Scene, animations: &[Animation], time: f64) -> Vec<Affine3A> {
    let mut pose: Vec<Transform> = scene.nodes.iter().map(|node| node.rest).collect();
    animations.iter().for_each(|animation| animation(time, &mut pose));
    in_world(&scene.order, &pose)
}

/// Each joint's turn from the rest pose, relative to its parent.
fn rotations(joints: &[Joint], world: &[Affine3A], rest_inverses: &[Quat]) -> Vec<Quat> {
    let turn = |joint: &Joint| Transform::from(world[joint.node]).rotation * rest_inverses[joint.node];
    let turns: Vec<Quat> = joints.iter().map(turn).collect();
    let local = |(joint, &turn): (&Joint, &Quat)| joint.parent.map_or(turn, |parent| turns[parent].inverse() * turn);
    joints.iter().zip(&turns).map(local).collect()
}

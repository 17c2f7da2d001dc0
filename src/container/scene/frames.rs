//! Plays a scene's animations, and gives the joints' positions and rotations in each frame.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use rayon::prelude::*;

use super::armature::{self, Armature, Joint};
use super::{Animation, Clip, KeyTimes, Scene, in_world};
use crate::container::{Batch, Content, Decoder, Metadata, Record, Stamps, Tracks};
use crate::error::Result;
use crate::model::{BoneAxes, LeftOut, RestJoint};

/// Frames times nodes in one batch.
const BATCH_POINTS: usize = 1 << 16;
/// Times are rounded to microseconds, which hides that glTF stores them in `f32`.
const STAMPS_PER_S: f64 = 1e6;

struct Frames {
    scene: Arc<Scene>,
    animations: Vec<Animation>,
    armatures: Vec<Armature>,
    /// The time in which each armature is there.
    spans: Vec<RangeInclusive<f64>>,
    width: usize,
    /// What undoes each node's rotation at rest. It is empty unless one rest pose serves all armatures.
    rest_inverses: Vec<Quat>,
    times: std::vec::IntoIter<f64>,
}

/// The clips play together.
pub fn open(scene: Arc<Scene>, clips: Vec<Clip>) -> Result<Content> {
    let mut is_moved = vec![false; scene.names.len()];
    clips.iter().flat_map(|clip| &clip.nodes).for_each(|&node| is_moved[node] = true);
    scene.order.iter().for_each(|&(node, parent)| is_moved[node] |= parent.is_some_and(|parent| is_moved[parent]));
    let (mut armatures, still): (Vec<_>, Vec<_>) =
        armature::all_in(&scene).into_iter().partition(|own| own.joints.iter().any(|joint| is_moved[joint.node]));
    let names = armature::assign_slots(&mut armatures, &scene.names)?;
    let width = names.len();

    let mut metadata = Metadata { names, stamps_are: Stamps::Times(Some(1.0)), ..scene.metadata.clone() };
    let left_out = |Armature { name, .. }| LeftOut { name, reason: "the animation does not move it".into() };
    metadata.left_out.extend(still.into_iter().map(left_out));
    let bones = armatures.iter().flat_map(|Armature { joints, .. }| {
        joints.iter().filter_map(|joint| Some([joints[joint.parent?].slot, joint.slot]))
    });
    metadata.bones = bones.collect::<BTreeSet<_>>().into_iter().collect();
    let mut rest_inverses = Vec::new();
    if armatures.iter().all(|own| own.joints.iter().map(|joint| joint.slot).eq(0..width)) {
        let (rest, joints) = (in_world(&scene.order, &scene.rest), &armatures[0].joints);
        let place = |joint: usize| Vec3::from(rest[joints[joint].node].translation);
        let rest_joint = |(index, &Joint { parent, .. }): (usize, &Joint)| RestJoint {
            parent,
            offset: place(index) - parent.map_or(Vec3::ZERO, place),
        };
        metadata.rest_pose = joints.iter().enumerate().map(rest_joint).collect();
        let above_root = scene.order.iter().find(|(node, _)| *node == joints[0].node).and_then(|(_, parent)| *parent);
        let axes = |joint: &Joint| BoneAxes {
            own: rest[joint.node].matrix3.into(),
            parent: joint
                .parent
                .map(|parent| joints[parent].node)
                .or(above_root)
                .map(|node| rest[node].matrix3.into())
                .unwrap_or_default(),
        };
        // A bone that is scaled to nothing has no axes to write.
        let axes: Vec<_> = joints.iter().map(axes).collect();
        if axes.iter().all(|axes| axes.own.inverse().is_finite()) {
            metadata.bone_axes = axes;
        }
        rest_inverses = rest.iter().map(|node| rotation(node).inverse()).collect();
    }

    let (mut keys, mut animations) = (KeyTimes::new(scene.names.len()), Vec::new());
    for clip in clips {
        let animation = (clip.read)()?;
        keys.add(&animation.keys.times)?;
        animations.push(animation);
    }
    let (times, spans) = (keys.frames(scene.fps)?.into_iter(), spans(&armatures, &animations, scene.names.len()));
    let decoder = Box::new(Frames { scene, animations, armatures, spans, width, rest_inverses, times });
    Ok(Content::Tracks(Tracks { metadata, evidence: format!("the animation moves {width} joints"), decoder }))
}

/// Among several people, each is there from the first of their keys to the last.
fn spans(armatures: &[Armature], animations: &[Animation], node_count: usize) -> Vec<RangeInclusive<f64>> {
    let mut of_nodes = vec![Vec::new(); node_count];
    animations.iter().flat_map(|animation| &animation.spans).for_each(|(node, span)| of_nodes[*node].push(span));
    let span = |armature: &Armature| {
        let spans = armature.joints.iter().flat_map(|joint| &of_nodes[joint.node]);
        let whole = spans.map(|span| stamp(*span.start())..=stamp(*span.end()));
        let whole = whole.reduce(|a, b| a.start().min(*b.start())..=a.end().max(*b.end()));
        whole.filter(|_| armatures.len() > 1).unwrap_or(f64::MIN..=f64::MAX)
    };
    armatures.iter().map(span).collect()
}

impl Decoder for Frames {
    fn next_batch(&mut self) -> Result<Batch> {
        let frames = BATCH_POINTS.div_ceil(self.scene.names.len().max(self.width * self.armatures.len()));
        let times: Vec<f64> = self.times.by_ref().take(frames).collect();
        let worlds: Vec<Vec<Affine3A>> = times.par_iter().map(|&time| self.world(time)).collect();
        let mut batch = Batch::new(self.width);
        for (stamp, world) in times.into_iter().map(stamp).zip(worlds) {
            let present = self.armatures.iter().zip(&self.spans).filter(|(_, span)| span.contains(&stamp));
            for (index, (Armature { name, joints }, _)) in present.enumerate() {
                let mut points = vec![Vec3::NAN; self.width];
                joints.iter().for_each(|joint| points[joint.slot] = world[joint.node].translation.into());
                let id = (self.armatures.len() > 1).then(|| name.as_str().into());
                batch.push(Record { starts_frame: index == 0, stamp, id, ..Record::NEXT }, &points, &[])?;
                if !self.rest_inverses.is_empty() {
                    batch.set_rotations(&self.rotations(joints, &world));
                }
            }
        }
        batch.is_last = self.times.as_slice().is_empty();
        Ok(batch)
    }
}

impl Frames {
    fn world(&self, time: f64) -> Vec<Affine3A> {
        let mut pose = self.scene.rest.clone();
        self.animations.iter().for_each(|animation| (animation.apply)(time, &mut pose));
        in_world(&self.scene.order, &pose)
    }

    /// Each joint's turn from the rest pose, relative to its parent.
    fn rotations(&self, joints: &[Joint], world: &[Affine3A]) -> Vec<Quat> {
        let turn = |joint: &Joint| rotation(&world[joint.node]) * self.rest_inverses[joint.node];
        let turns: Vec<Quat> = joints.iter().map(turn).collect();
        let local =
            |(joint, &turn): (&Joint, &Quat)| joint.parent.map_or(turn, |parent| turns[parent].inverse() * turn);
        joints.iter().zip(&turns).map(local).collect()
    }
}

fn rotation(transform: &Affine3A) -> Quat {
    transform.to_scale_rotation_translation().1
}

fn stamp(time: f64) -> f64 {
    (time * STAMPS_PER_S).round() / STAMPS_PER_S
}

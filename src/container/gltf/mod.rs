//! Binary glTF: the joints of each skin, moved by one animation. Meshes are not read.

mod animation;
mod keys;
mod nodes;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use gltf::json;

use super::{Batch, Candidate, Content, Decoder, Head, Input, Metadata, Probe, Record, Stamps, Tracks};
use crate::error::{Error, Result};
use crate::model::{RestJoint, Unit, Up};
use animation::Animation;
use keys::Buffer;
use nodes::{Skin, SkinJoint, Transform, in_world};

const HEADER_BYTES: usize = 12;
/// Frames times nodes in one batch.
const BATCH_POINTS: usize = 1 << 18;

pub fn probe(head: &Head) -> Probe {
    head.starts_with(b"glTF")
}

pub fn open(input: Input) -> Result<Content> {
    let bytes = input.into_bytes()?;
    // The crate subtracts the header from the stated length without looking.
    let length = bytes.get(8..HEADER_BYTES).and_then(|word| word.try_into().ok()).map(u32::from_le_bytes);
    if !length.is_some_and(|length| (HEADER_BYTES..=bytes.len()).contains(&(length as usize))) {
        return Err(
            Error::new("the GLB file is cut short, or its header is damaged").hint("copy or export the file again")
        );
    }
    let glb = gltf::Glb::from_slice(&bytes).map_err(damaged)?;
    let root: json::Root = serde_json::from_slice(&glb.json).map_err(damaged)?;
    if root.animations.is_empty() {
        return Err(Error::new("the GLB file has no animation").hint("export it again with animations switched on"));
    }
    let name = |(index, animation): (usize, &json::Animation)| animation.name.clone().unwrap_or(index.to_string());
    let names: Vec<String> = root.animations.iter().enumerate().map(name).collect();
    let file = Arc::new((root, Buffer::from(glb.bin.unwrap_or_default())));
    let tracks = move |index: usize| {
        let (root, buffer) = &*file;
        Scene::tracks(root, Animation::read(root, &root.animations[index], buffer)?).map(Content::Tracks)
    };
    match &names[..] {
        [_] => tracks(0),
        _ => {
            let candidate = |(index, name)| {
                let tracks = tracks.clone();
                Candidate { name, numbers: 0, open: Box::new(move || tracks(index)) }
            };
            Ok(Content::Candidates(names.into_iter().enumerate().map(candidate).collect()))
        }
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the GLB file is damaged: {cause}"))
}

struct Scene {
    /// Each node with its parent, parents first.
    order: Vec<(usize, Option<usize>)>,
    rest: Vec<Transform>,
    rest_in_world: Vec<Affine3A>,
    skins: Vec<Skin>,
    /// The time in which each skin is there.
    spans: Vec<RangeInclusive<f32>>,
    width: usize,
    /// Whether all skins have the same joints, so that one rest pose serves them.
    is_one_rig: bool,
    animation: Animation,
    next_frame: usize,
}

impl Scene {
    fn tracks(root: &json::Root, animation: Animation) -> Result<Tracks> {
        let order = nodes::parents_first(root)?;
        let rest: Vec<_> = root.nodes.iter().map(nodes::rest_transform).collect();
        let rest_in_world = in_world(&order, &rest);
        let (skins, names) = nodes::skins(root, &order)?;
        let mut metadata = Metadata {
            names,
            stamps_are: Stamps::Times(Some(1.0)),
            usual_unit: Some(Unit::Metres),
            usual_up: Some(Up::Y),
            ..Metadata::default()
        };
        let width = metadata.names.len();
        let bones = skins.iter().flat_map(|skin| {
            skin.joints.iter().filter_map(|joint| Some([skin.joints[joint.parent?].slot, joint.slot]))
        });
        metadata.bones = bones.collect::<BTreeSet<_>>().into_iter().collect();
        let is_one_rig = skins.iter().all(|skin| skin.joints.iter().map(|joint| joint.slot).eq(0..width));
        if let Some(Skin { joints, .. }) = skins.first().filter(|_| is_one_rig) {
            let place = |joint: usize| Vec3::from(rest_in_world[joints[joint].node].translation);
            let rest_joint = |(index, &SkinJoint { parent, .. }): (usize, &SkinJoint)| RestJoint {
                parent,
                offset: place(index) - parent.map_or(Vec3::ZERO, place),
            };
            metadata.rest_pose = joints.iter().enumerate().map(rest_joint).collect();
        }
        let evidence = format!("the animation moves {width} joints");
        let spans = spans(&skins, &animation, root.nodes.len());
        let scene = Self { order, rest, rest_in_world, skins, spans, width, is_one_rig, animation, next_frame: 0 };
        Ok(Tracks { metadata, evidence, decoder: Box::new(scene) })
    }
}

/// Among several people, each is there from the first of their keys to the last.
fn spans(skins: &[Skin], animation: &Animation, node_count: usize) -> Vec<RangeInclusive<f32>> {
    let mut of_nodes = vec![Vec::new(); node_count];
    animation.spans().for_each(|(node, span)| of_nodes[node].push(span));
    let span = |skin: &Skin| {
        let spans = skin.joints.iter().flat_map(|joint| &of_nodes[joint.node]).cloned();
        let whole = spans.reduce(|a, b| a.start().min(*b.start())..=a.end().max(*b.end()));
        whole.filter(|_| skins.len() > 1).unwrap_or(f32::MIN..=f32::MAX)
    };
    skins.iter().map(span).collect()
}

impl Decoder for Scene {
    fn next_batch(&mut self) -> Result<Batch> {
        let mut batch = Batch::new(self.width);
        let frames = (BATCH_POINTS / self.rest.len().max(self.width * self.skins.len()).max(1)).max(1);
        let rotation = |transform: Affine3A| transform.to_scale_rotation_translation().1;
        for frame in (self.next_frame..self.animation.times.len()).take(frames) {
            let time = self.animation.times[frame];
            let world = in_world(&self.order, &self.animation.pose(&self.rest, time));
            // Microseconds hide the rounding of a time that was stored in `f32`.
            let mut record = Record { stamp: (f64::from(time) * 1e6).round() / 1e6, ..Record::NEXT };
            for (skin, _) in self.skins.iter().zip(&self.spans).filter(|(_, span)| span.contains(&time)) {
                let mut points = vec![Vec3::NAN; self.width];
                skin.joints.iter().for_each(|joint| points[joint.slot] = world[joint.node].translation.into());
                let id = (self.skins.len() > 1).then(|| skin.name.as_str().into());
                batch.push(Record { id, ..record.clone() }, &points, &[])?;
                record.starts_frame = false;
                if self.is_one_rig {
                    let turn = |joint: &SkinJoint| {
                        rotation(world[joint.node]) * rotation(self.rest_in_world[joint.node]).inverse()
                    };
                    let turns: Vec<_> = skin.joints.iter().map(turn).collect();
                    let local = |(joint, turn): (&SkinJoint, &Quat)| {
                        joint.parent.map_or(*turn, |parent| turns[parent].inverse() * *turn)
                    };
                    batch.set_rotations(&skin.joints.iter().zip(&turns).map(local).collect::<Vec<_>>());
                }
            }
        }
        self.next_frame += frames;
        batch.is_last = self.next_frame >= self.animation.times.len();
        Ok(batch)
    }
}

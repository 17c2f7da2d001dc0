//! Autodesk's FBX, binary or as text, through the ufbx library. Points come out in metres, with +Y up.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use glam::{Affine3A, DQuat, DVec3, Quat, Vec3};
use itertools::Itertools;
use ufbx::{AllocatorOpts, ElementType, ErrorType, LoadOpts, SceneRoot};

use super::guard::{damaged, too_large};
use super::scene::{Animation, Clip, DEFAULT_FPS, KeyTimes, Node, Scene, Skin, Transform, parents_first};
use super::{Content, Head, Input, Metadata, Probe};
use crate::error::{Error, Result};
use crate::limits::{MAX_BVH_DEPTH, MAX_TREE_BYTES};
use crate::model::{LeftOut, Unit, Up};

/// A smaller tree of bones is a limb, or a target for inverse kinematics, and belongs to the tree beside it.
const MIN_BODY_JOINTS: usize = 12;
/// No skeleton reaches less far from its root.
const MIN_SKELETON_M: f32 = 0.025;

pub fn probe(head: &Head) -> Probe {
    let first_line = head.text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with(';'));
    let is_text = first_line.is_some_and(|line| line.starts_with("FBXHeaderExtension:"));
    Some(head.text.starts_with("; FBX ") || is_text || head.starts_with(b"Kaydara FBX Binary")?)
}

/// Parses a file within the limits. The root takes the change of axes and unit, so that the bones keep their own. No
/// other file is opened.
pub fn load(bytes: &[u8], options: LoadOpts) -> Result<SceneRoot> {
    let bounded = || AllocatorOpts { memory_limit: MAX_TREE_BYTES, ..AllocatorOpts::default() };
    let options = LoadOpts {
        temp_allocator: bounded(),
        result_allocator: bounded(),
        node_depth_limit: MAX_BVH_DEPTH as u32,
        file_format: ufbx::FileFormat::Fbx,
        load_external_files: false,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        // Maya's joints do not inherit their parents' scale. This rewrites them as plain nodes.
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        ..options
    };
    ufbx::load_memory(bytes, options).map_err(|error| match error.type_ {
        ErrorType::MemoryLimit => too_large(MAX_TREE_BYTES),
        ErrorType::NodeDepthLimit => {
            Error::new(format!("the hierarchy is deeper than the limit of {MAX_BVH_DEPTH} levels"))
        }
        ErrorType::UnsupportedVersion => Error::new("this version of FBX cannot be read").hint("export it as FBX 7"),
        _ => damaged("FBX", error.description.to_lowercase()),
    })
}

/// Parents come first.
fn nodes(file: &ufbx::Scene) -> Vec<Node> {
    let node = |own: &ufbx::Node| Node {
        name: own.element.name.to_string(),
        parent: own.parent.as_deref().map(index),
        children: own.children.iter().map(|child| index(child)).collect(),
        rest: transform(own.local_transform),
    };
    (&file.nodes).into_iter().map(node).collect()
}

pub fn open(input: Input) -> Result<Content> {
    let options = LoadOpts { ignore_geometry: true, ignore_embedded: true, ..LoadOpts::default() };
    let file = Arc::new(load(&input.into_bytes()?, options)?);
    let clips: Vec<Clip> = (0..file.anim_stacks.len()).map(|stack| clip(file.clone(), stack)).collect();
    let (mut nodes, is_joint) = (nodes(&file), joints(&file, &clips));
    if is_in_metres(&file) {
        nodes[index(&file.root_node)].rest.scale /= file.settings.unit_meters as f32;
    }
    let markers = file.nodes.iter().positions(|node| node.attrib_type == ElementType::Marker && !is_joint[index(node)]);
    let left_out =
        |node: usize| LeftOut { name: nodes[node].name.clone(), reason: "the skeleton is read instead".into() };
    let left_out = markers.map(left_out).collect();
    let metadata = Metadata { unit: Some(Unit::Metres), up: Some(Up::Y), left_out, ..Metadata::default() };
    let fps = Some(file.settings.frames_per_second).filter(|fps| *fps >= 1.0 && fps.is_finite()).or(Some(DEFAULT_FPS));
    let skins = skins(&nodes, &is_joint, !file.bones.is_empty());
    Scene { order: parents_first(&nodes), nodes, skins, fps, metadata }.open(clips)
}

/// The bones. A file with none holds markers or plain objects, and then whatever moves is a joint.
fn joints(file: &ufbx::Scene, clips: &[Clip]) -> Vec<bool> {
    let mut is_joint: Vec<bool> = file.nodes.iter().map(|node| node.bone.is_some()).collect();
    if file.bones.is_empty() {
        clips.iter().flat_map(|clip| &clip.nodes).for_each(|&node| is_joint[node] = true);
        for node in &file.nodes {
            let is_a_tip = node.mesh.is_none() && node.parent.as_ref().is_some_and(|parent| is_joint[index(parent)]);
            let is_a_thing = node.camera.is_none() && node.light.is_none() && !node.is_scale_helper;
            is_joint[index(node)] = is_a_thing && (is_joint[index(node)] || is_a_tip);
        }
    }
    // A skin may be bound to a node that is no bone, as the hips of some rigs are.
    file.skin_clusters.iter().flat_map(|cluster| &cluster.bone_node).for_each(|node| is_joint[index(node)] = true);
    is_joint
}

/// FBX does not say which bones are one person's. Each tree of them is, with the small trees that have its parent.
fn skins(nodes: &[Node], is_joint: &[bool], has_bones: bool) -> Vec<Skin> {
    let (mut tops, mut trees) = (vec![None; nodes.len()], BTreeMap::<usize, Vec<usize>>::new());
    for (own, node) in nodes.iter().enumerate() {
        tops[own] = node.parent.and_then(|parent| tops[parent]).or(is_joint[own].then_some(own));
        tops[own].filter(|_| is_joint[own]).into_iter().for_each(|top| trees.entry(top).or_default().push(own));
    }
    let holder = |top: usize| nodes[top].parent.filter(|_| has_bones);
    let (mut largest, mut bodies) = (HashMap::new(), BTreeMap::<usize, Vec<usize>>::new());
    for (top, joints) in trees.into_iter().sorted_by_key(|(_, joints)| std::cmp::Reverse(joints.len())) {
        let host = *largest.entry(holder(top)).or_insert(top);
        bodies.entry(if joints.len() < MIN_BODY_JOINTS { host } else { top }).or_default().extend(joints);
    }
    let skin = |(top, joints): (usize, Vec<usize>)| {
        let namespace = nodes[top].name.rsplit_once(':').map(|(namespace, _)| namespace);
        let holder = holder(top).map(|holder| nodes[holder].name.as_str()).filter(|name| !name.is_empty());
        Skin { name: Some(namespace.or(holder).unwrap_or(&nodes[top].name).to_owned()), joints }
    };
    bodies.into_iter().map(skin).collect()
}

/// Scripts often write metres, and leave the file's unit at its default of centimetres.
fn is_in_metres(file: &ufbx::Scene) -> bool {
    let bones = file.nodes.iter().filter(|node| node.bone.is_some());
    let places: Vec<_> = bones.map(|node| matrix(&node.node_to_world).translation).collect();
    let reach = places.iter().map(|place| place.distance(places[0])).fold(0.0, f32::max);
    places.len() >= MIN_BODY_JOINTS && reach > 0.0 && reach < MIN_SKELETON_M
}

/// Each curve that moves a node, with that node.
fn curves(stack: &ufbx::AnimStack) -> impl Iterator<Item = (usize, &[ufbx::Keyframe])> {
    let properties = stack.layers.iter().flat_map(|layer| layer.anim_props.iter());
    let moves = properties.filter(|own| own.element.type_ == ElementType::Node && own.prop_name.starts_with("Lcl "));
    let curves = moves.flat_map(|own| {
        own.anim_value.curves.iter().flatten().map(|curve| (own.element.typed_id as usize, &*curve.keyframes))
    });
    curves.filter(|(_, keys)| !keys.is_empty())
}

fn clip(file: Arc<SceneRoot>, stack: usize) -> Clip {
    let name = file.anim_stacks[stack].element.name.to_string();
    let nodes: Vec<usize> = curves(&file.anim_stacks[stack]).map(|(node, _)| node).collect();
    // A node has up to nine curves.
    Clip { name, cost: nodes.len() / 9, nodes, read: Box::new(move |keys| animation(file, stack, keys)) }
}

fn animation(file: Arc<SceneRoot>, stack: usize, keys: &mut KeyTimes) -> Result<Animation> {
    // A scale that changes is moved to a helper, and the offsets of the helper's siblings change with it.
    let is_scaled = |node: &ufbx::Node| node.parent.as_ref().is_some_and(|parent| parent.scale_helper.is_some());
    let mut moved: BTreeSet<usize> = (&file.nodes).into_iter().positions(is_scaled).collect();
    for (node, curve) in curves(&file.anim_stacks[stack]) {
        keys.add(node, &curve.iter().map(|key| key.time).collect_vec())?;
        moved.insert(node);
    }
    Ok(Box::new(move |time, pose| {
        for &node in &moved {
            pose[node] = transform(ufbx::evaluate_transform(&file.anim_stacks[stack].anim, &file.nodes[node], time));
        }
    }))
}

fn transform(own: ufbx::Transform) -> Transform {
    Transform { scale: vector(own.scale), rotation: quaternion(own.rotation), translation: vector(own.translation) }
}

pub fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> Vec3 {
    DVec3::new(x, y, z).as_vec3()
}

pub fn quaternion(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> Quat {
    DQuat::from_xyzw(x, y, z, w).as_quat()
}

pub fn matrix(m: &ufbx::Matrix) -> Affine3A {
    let columns = [m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23];
    Affine3A::from_cols_array(&columns.map(|number| number as f32))
}

pub fn index(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}

//! Autodesk's FBX, binary or as text, through the ufbx library. Points come out in metres, with +Y up.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::{DQuat, DVec3};
use ufbx::{AllocatorOpts, ElementType, ErrorType, LoadOpts, Node, SceneRoot};

use super::guard::{damaged, too_large};
use super::scene::{Animation, Clip, KeyTimes, Scene, Skin, Transform};
use super::{Content, Head, Input, Metadata, Probe};
use crate::error::{Error, Result};
use crate::limits::{MAX_BVH_DEPTH, MAX_TREE_BYTES};
use crate::model::{LeftOut, Unit, Up};

const FORMAT: &str = "FBX";
/// A smaller tree of bones is a limb, or a target for inverse kinematics, and belongs to the tree beside it.
const MIN_BODY_JOINTS: usize = 12;
/// No skeleton reaches less far from its root.
const MIN_SKELETON_M: f64 = 0.025;
/// The rate of a file that states none.
const DEFAULT_FPS: f64 = 30.0;

pub fn probe(head: &Head) -> Probe {
    let first_line = head.text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with(';'));
    if head.text.starts_with("; FBX ") || first_line.is_some_and(|line| line.starts_with("FBXHeaderExtension:")) {
        return Probe::Mine;
    }
    head.starts_with(b"Kaydara FBX Binary")
}

/// Parses a file within the limits. No other file is opened.
pub fn load(bytes: &[u8], options: LoadOpts) -> Result<SceneRoot> {
    let bounded = || AllocatorOpts { memory_limit: MAX_TREE_BYTES, ..AllocatorOpts::default() };
    let options = LoadOpts {
        temp_allocator: bounded(),
        result_allocator: bounded(),
        node_depth_limit: MAX_BVH_DEPTH as u32,
        file_format: ufbx::FileFormat::Fbx,
        load_external_files: false,
        ..options
    };
    ufbx::load_memory(bytes, options).map_err(|error| match error.type_ {
        ErrorType::MemoryLimit => too_large(MAX_TREE_BYTES),
        ErrorType::NodeDepthLimit => {
            Error::new(format!("the hierarchy is deeper than the limit of {MAX_BVH_DEPTH} levels"))
        }
        ErrorType::UnsupportedVersion => Error::new("this version of FBX cannot be read").hint("export it as FBX 7"),
        _ => damaged(FORMAT, error.description.to_lowercase()),
    })
}

pub fn open(input: Input) -> Result<Content> {
    let options = LoadOpts {
        ignore_geometry: true,
        ignore_embedded: true,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        // Maya's joints do not inherit their parents' scale. This rewrites them as plain nodes.
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        ..LoadOpts::default()
    };
    let file = Arc::new(load(&input.into_bytes()?, options)?);
    let clip = |(stack, own): (usize, &ufbx::AnimStack)| {
        let (file, nodes) = (file.clone(), curves(own).map(|(node, _)| node).collect());
        Clip { name: own.element.name.to_string(), nodes, read: Box::new(move || animation(file, stack)) }
    };
    let clips: Vec<Clip> = (&file.anim_stacks).into_iter().enumerate().map(clip).collect();

    let nodes: Vec<&Node> = (&file.nodes).into_iter().collect();
    let is_joint = joints(&file, &clips);
    let markers = nodes.iter().filter(|node| node.attrib_type == ElementType::Marker && !is_joint[index(node)]);
    let left_out = |node: &&Node| LeftOut { name: name(node), reason: "the skeleton is read instead".into() };
    let fps = Some(file.settings.frames_per_second).filter(|fps| *fps >= 1.0 && fps.is_finite());
    let mut scene = Scene {
        names: nodes.iter().map(|node| name(node)).collect(),
        rest: nodes.iter().map(|node| transform(node.local_transform)).collect(),
        order: depth_first(&file.root_node),
        skins: skins(&nodes, &is_joint, !file.bones.is_empty()),
        fps: fps.or(Some(DEFAULT_FPS)),
        metadata: Metadata {
            unit: Some(Unit::Metres),
            up: Some(Up::Y),
            left_out: markers.map(left_out).collect(),
            ..Metadata::default()
        },
    };
    if is_in_metres(&file) {
        scene.rest[index(&file.root_node)].scale /= file.settings.unit_meters as f32;
    }
    scene.open(clips)
}

/// The order of an outliner, which keeps the joints of a limb together. ufbx lists the nodes level by level.
fn depth_first(root: &Node) -> Vec<(usize, Option<usize>)> {
    let (mut order, mut waiting) = (Vec::new(), vec![root]);
    while let Some(node) = waiting.pop() {
        order.push((index(node), parent(node)));
        waiting.extend(node.children.iter().rev().map(|child| &**child));
    }
    order
}

/// The bones. A file with none holds markers or plain objects, and then whatever moves is a joint.
fn joints(file: &ufbx::Scene, clips: &[Clip]) -> Vec<bool> {
    let mut is_joint: Vec<bool> = file.nodes.iter().map(|node| node.bone.is_some()).collect();
    if file.bones.is_empty() {
        clips.iter().flat_map(|clip| &clip.nodes).for_each(|&node| is_joint[node] = true);
        for node in &file.nodes {
            let is_a_tip = node.mesh.is_none() && parent(node).is_some_and(|parent| is_joint[parent]);
            let is_a_thing = node.camera.is_none() && node.light.is_none() && !node.is_scale_helper;
            is_joint[index(node)] = is_a_thing && (is_joint[index(node)] || is_a_tip);
        }
    }
    // A skin may be bound to a node that is no bone, as the hips of some rigs are.
    file.skin_clusters.iter().flat_map(|cluster| &cluster.bone_node).for_each(|node| is_joint[index(node)] = true);
    is_joint
}

/// FBX does not say which bones are one person's. Each tree of them is, with the small trees that have its parent.
fn skins(nodes: &[&Node], is_joint: &[bool], has_bones: bool) -> Vec<Skin> {
    let (mut tops, mut trees) = (vec![None; nodes.len()], BTreeMap::<usize, Vec<usize>>::new());
    for (own, node) in nodes.iter().enumerate() {
        tops[own] = parent(node).and_then(|parent| tops[parent]).or(is_joint[own].then_some(own));
        tops[own].filter(|_| is_joint[own]).into_iter().for_each(|top| trees.entry(top).or_default().push(own));
    }
    let holder = |top: usize| parent(nodes[top]).filter(|_| has_bones);
    let mut by_size: Vec<usize> = trees.keys().copied().collect();
    by_size.sort_by_key(|top| std::cmp::Reverse(trees[top].len()));
    let mut largest = HashMap::new();
    for top in by_size {
        let host = *largest.entry(holder(top)).or_insert(top);
        if host != top && trees[&top].len() < MIN_BODY_JOINTS {
            let small = trees.remove(&top).unwrap_or_default();
            trees.entry(host).or_default().extend(small);
        }
    }
    let skin = |(top, joints): (usize, Vec<usize>)| {
        let own = name(nodes[top]);
        let namespace = own.rsplit_once(':').map(|(namespace, _)| namespace.to_owned());
        let holder = holder(top).map(|holder| name(nodes[holder])).filter(|name| !name.is_empty());
        Skin { name: namespace.or(holder).or(Some(own)), nodes: joints }
    };
    trees.into_iter().map(skin).collect()
}

/// Scripts often write metres, and leave the file's unit at its default of centimetres.
fn is_in_metres(file: &ufbx::Scene) -> bool {
    let bones = file.nodes.iter().filter(|node| node.bone.is_some());
    let places: Vec<DVec3> =
        bones.map(|node| node.node_to_world).map(|own| DVec3::new(own.m03, own.m13, own.m23)).collect();
    let reach = places.iter().map(|place| place.distance(places[0])).fold(0.0, f64::max);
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

fn animation(file: Arc<SceneRoot>, stack: usize) -> Result<Animation> {
    // A node has up to nine curves, and each is evaluated in every frame.
    let mut keys = KeyTimes::new(file.nodes.len().max(curves(&file.anim_stacks[stack]).count() / 9));
    let (mut spans, mut moved) = (Vec::new(), Vec::new());
    for (node, curve) in curves(&file.anim_stacks[stack]) {
        let times: Vec<f64> = curve.iter().map(|key| key.time).collect();
        keys.add(&times)?;
        spans.push((node, times[0]..=times[times.len() - 1]));
        moved.push(node);
    }
    // A scale that changes is moved to a helper, and the offsets of the helper's siblings change with it.
    let is_scaled = |node: &&Node| node.parent.as_ref().is_some_and(|parent| parent.scale_helper.is_some());
    moved.extend((&file.nodes).into_iter().filter(is_scaled).map(index));
    moved.sort_unstable();
    moved.dedup();
    let apply = move |time: f64, pose: &mut [Transform]| {
        for &node in &moved {
            pose[node] = transform(ufbx::evaluate_transform(&file.anim_stacks[stack].anim, &file.nodes[node], time));
        }
    };
    Ok(Animation { keys, spans, apply: Box::new(apply) })
}

fn transform(ufbx::Transform { translation, rotation, scale }: ufbx::Transform) -> Transform {
    let vector = |own: ufbx::Vec3| DVec3::new(own.x, own.y, own.z).as_vec3();
    let rotation = DQuat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w).as_quat();
    Transform { scale: vector(scale), rotation, translation: vector(translation) }
}

fn index(node: &Node) -> usize {
    node.element.typed_id as usize
}

fn parent(node: &Node) -> Option<usize> {
    node.parent.as_deref().map(index)
}

fn name(node: &Node) -> String {
    node.element.name.to_string()
}

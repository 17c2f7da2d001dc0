//! A character whose bones are known as the parts of a person, so that it can play a take.

use std::ops::Range;
use std::path::{Path, PathBuf};

use glam::{Affine3A, Vec3};

use super::Character;
use crate::analysis::angles::requirements;
use crate::analysis::rig::{Bones, Curves, Motion, NodeSpace, Rig, RigOptions, Target, curve, depth_first};
use crate::body::{Anatomy, Measurements, grafted, names, rig_skeleton};
use crate::container::Input;
use crate::detect::skeleton_file;
use crate::error::{Error, Result};
use crate::model::{Body, BoneAxes, Joint, Recording, RestJoint, Role, Side, Skeleton};

#[derive(Debug)]
pub struct Humanoid {
    pub character: Character,
    /// Its bones as the file has them.
    pub(super) skeleton: Skeleton,
    /// For each of those, its node and that node's space.
    pub nodes: Vec<usize>,
    pub spaces: Vec<NodeSpace>,
    /// The same bones as a person has them joined, under the names that tell their parts.
    pub target: Target,
    /// For each bone of the file, its joint in the target.
    target_joints: Vec<usize>,
}

impl Humanoid {
    /// A skeleton file beside the character gives the parts that its bones' names and places do not tell.
    pub fn open(path: &Path) -> Result<Self> {
        let (character, beside) = (Character::open(path)?, Self::skeleton_file(path));
        let read = || skeleton_file::parse(&String::from_utf8_lossy(&Input::open(&beside)?.into_bytes()?));
        let given = beside.is_file().then(read).transpose().map_err(|error| error.in_file(beside.display()))?;
        Self::with_parts(character, given.map(|given| given.joints).unwrap_or_default())
            .map_err(|error| error.in_file(path.display()))
    }

    /// That of `hero.glb` is `hero.skeleton.toml`.
    pub fn skeleton_file(character: &Path) -> PathBuf {
        character.with_extension("skeleton.toml")
    }

    #[cfg(any(test, feature = "internals"))]
    pub fn new(character: Character) -> Result<Self> {
        Self::with_parts(character, Vec::new())
    }

    pub(super) fn with_parts(character: Character, given: Vec<Joint>) -> Result<Self> {
        let (nodes, world, mesh) = (armature(&character), character.in_world(&character.rest()), &character.mesh);
        let mut bone_of = vec![None; character.nodes.len()];
        nodes.iter().enumerate().for_each(|(bone, &node)| bone_of[node] = Some(bone));
        let parents: Vec<_> = nodes.iter().map(|&node| bone_of[character.nodes[node].parent?]).collect();
        let places: Vec<Vec3> = nodes.iter().map(|&node| world[node].translation.into()).collect();
        let movers = mesh.vertices.iter().map(|vertex| bone_of[mesh.bones[vertex.weights[0].0 as usize].0]);
        let mut has_skin = vec![movers.clone().all(|bone| bone.is_none()); nodes.len()];
        let weights = mesh.vertices.iter().flat_map(|vertex| vertex.weights).filter(|(_, weight)| *weight > 0.0);
        weights.filter_map(|(bone, _)| bone_of[mesh.bones[bone as usize].0]).for_each(|bone| has_skin[bone] = true);

        let names = telling_names(&character, &nodes, &given)?;
        let mut parts = rig_skeleton(&names, &parents, &places);
        let rest_pose = parts.rest_pose.clone();
        if !Bones::of(&parts).is_ok_and(|bones| bones.back.iter().any(|&bone| has_skin[bone])) {
            let (names, parents) = grafted(&names, &parents, &places, &has_skin);
            let joined = rig_skeleton(&names, &parents, &places);
            parts = if joined.find(Role::Chest, Side::Centre).is_some() { joined } else { parts };
        }
        let order = depth_first(&Anatomy::of(&parts), 0);
        let mut target_joints = vec![0; nodes.len()];
        order.iter().enumerate().for_each(|(joint, &bone)| target_joints[bone] = joint);
        let skin = movers.zip(mesh.posed(&world)).filter_map(|(bone, (place, _))| Some((target_joints[bone?], place)));
        let target = Target::character(&parts.with_joints(&order), &skin.collect::<Vec<_>>());
        let target = target.map_err(|missing| not_a_person(&character, &missing))?;

        let axes = |node: Option<usize>| node.map(|node| world[node].matrix3.into()).unwrap_or_default();
        let axes = |&node: &usize| BoneAxes { own: axes(Some(node)), parent: axes(character.nodes[node].parent) };
        let (joints, bone_axes) = (parts.joints, nodes.iter().map(axes).collect());
        let names: Vec<_> = nodes.iter().map(|&node| character.nodes[node].name.clone()).collect();
        let skeleton = Skeleton { joints, rest_pose, bone_axes, ..Skeleton::default() }.renamed(&names);
        let mut spaces = NodeSpace::all(&skeleton);
        spaces.iter_mut().zip(&nodes).for_each(|(space, &node)| space.rest = character.nodes[node].rest);
        Ok(Self { character, skeleton, nodes, spaces, target, target_joints })
    }

    /// Plays `frames` of a body as they are, with no cleaning. It is quick enough for a take that is still growing.
    pub fn perform(&self, take: &Recording, body: &Body, frames: Range<usize>) -> Result<Motion> {
        requirements::require_depth(take, "a character")?;
        let options = RigOptions { character: Some(&self.target), ..RigOptions::default() };
        let motion = Motion::solve(&Measurements::of(take, body), frames, options)?;
        Ok(Motion { rig: self.own_rig(motion.rig), ..motion })
    }

    /// Where each node is in a frame of the take, in the take's world and at the performer's size. A frame outside the
    /// motion shows the nearest one.
    pub fn in_take(&self, motion: &Motion, frame: usize) -> Vec<Affine3A> {
        let (frame, mut pose) =
            (frame.clamp(motion.frames.start, motion.frames.end - 1) - motion.frames.start, self.character.rest());
        for (bone, (&node, space)) in self.nodes.iter().zip(&self.spaces).enumerate() {
            pose[node].rotation = space.rotation(motion.rig.rotation(bone, frame));
            pose[node].translation = space.translation(motion.rig.translation(bone, frame));
        }
        let take_from_world = motion.take_from_rig(frame) * Affine3A::from_quat(self.target.t_pose[0]);
        self.character.in_world(&pose).into_iter().map(|node| take_from_world * node).collect()
    }

    /// A motion of the target, on the bones as the file has them.
    pub fn own_rig(&self, rig: Rig) -> Rig {
        let mut rig = self.target.out_of_t_pose(rig);
        // A bone that was joined to another parent moves against its own.
        let regrafted = |(&joint, rest): (&usize, &RestJoint)| {
            let parent = Some(self.target_joints[rest.parent?]).filter(|&parent| rig.parent(joint) != Some(parent))?;
            let relative = curve(rig.times.len(), |frame| {
                let [(place, turn), (origin, above)] = [joint, parent].map(|joint| rig.place(joint, frame));
                (above.conjugate() * (place - origin), above.conjugate() * turn)
            });
            let (translations, rotations) = relative.into_iter().unzip();
            Some(Curves { translations, rotations })
        };
        let regrafted: Vec<_> = self.target_joints.iter().zip(&self.skeleton.rest_pose).map(regrafted).collect();
        let unchanged = self.target_joints.iter().map(|&joint| std::mem::take(&mut rig.curves[joint]));
        let curves = regrafted.into_iter().zip(unchanged).map(|(own, unchanged)| own.unwrap_or(unchanged));
        Rig { curves: curves.collect(), skeleton: self.skeleton.clone(), ..rig }
    }
}

/// The nodes of the largest tree of skinned joints, with those that join them. Each is followed by those below it.
fn armature(Character { nodes, order, joints, .. }: &Character) -> Vec<usize> {
    let mut counts = vec![0_usize; nodes.len()];
    joints.iter().for_each(|&joint| counts[joint] = 1);
    let is_joint = counts.clone();
    order.iter().rev().for_each(|&(node, parent)| parent.into_iter().for_each(|parent| counts[parent] += counts[node]));
    // Of the nodes that hold most joints, the last is the lowest.
    let top = order.iter().map(|&(node, _)| node).max_by_key(|&node| (counts[node], is_joint[node]));
    let mut is_inside = vec![false; nodes.len()];
    for &(node, parent) in order {
        is_inside[node] = Some(node) == top || parent.is_some_and(|parent| is_inside[parent] && counts[node] > 0);
    }
    order.iter().map(|&(node, _)| node).filter(|&node| is_inside[node]).collect()
}

/// For each bone, a name that says which part it is: from a skeleton file, from the table of a VRM, or its own.
fn telling_names(character: &Character, nodes: &[usize], given: &[Joint]) -> Result<Vec<String>> {
    let own = |node: usize| &character.nodes[node].name;
    let mut names: Vec<String> = nodes.iter().map(|&node| own(node).clone()).collect();
    let listed = |node| character.vrm_bones.iter().find(|(_, listed)| *listed == node).map(|(name, _)| name.clone());
    let read = names::joints_named(&names);
    for ((name, joint), &node) in names.iter_mut().zip(read).zip(nodes) {
        let is_overruled = !character.vrm_bones.is_empty()
            || given.iter().any(|given| (given.role, given.side) == (joint.role, joint.side));
        *name = listed(node).or((!is_overruled || joint.role.is_none()).then(|| name.clone())).unwrap_or_default();
    }
    for Joint { name, role, side } in given {
        let unknown = || Error::new(format!("the skeleton file names \"{name}\", and the character has no such bone"));
        let bone = nodes.iter().position(|&node| own(node) == name).ok_or_else(unknown)?;
        names[bone] = match (role, side) {
            (Some(Role::Finger), _) => name.clone(),
            (Some(role), Side::Centre) => role.to_string(),
            (Some(role), _) => format!("{side:?} {role}"),
            (None, _) => String::new(),
        };
    }
    Ok(names)
}

fn not_a_person(character: &Character, missing: &str) -> Error {
    let file = Humanoid::skeleton_file(Path::new(&character.name));
    Error::new(format!("the character's bones are not those of a person; missing: {missing}")).hint(format!(
        "if it is a humanoid, say which bone is which in {} beside it, as in joints = [\"Bone.007\"] and roles = {{ \"Bone.007\" = \"left knee\" }}",
        file.display()
    ))
}

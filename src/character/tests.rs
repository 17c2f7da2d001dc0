//! Characters of every make, generated from the mannequin, have to move as it does.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use glam::{Affine3A, Mat4, Quat, Vec3, vec3};
use serde_json::json;

use super::asset::Node;
use super::*;

use crate::analysis::rig::{Motion, RigOptions};
use crate::body::Measurements;
use crate::demo;
use crate::detect::{presets, skeleton_file};
use crate::model::{Recording, Role, Side};

const LIMBS: [&str; 6] = ["Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot"];

/// From a node and its Mixamo name to its new name.
type Naming<'a> = dyn Fn(usize, &str) -> String + 'a;

/// The mannequin's nodes, to be changed.
struct Variant {
    original: Character,
    names: Vec<String>,
    parents: Vec<Option<usize>>,
    /// In the world.
    rest: Vec<Affine3A>,
    /// What turns each bone's axes and leaves its skin where it is.
    axes: Vec<Affine3A>,
}

impl Variant {
    fn new() -> Self {
        let original = Character::mannequin();
        let (names, parents) = original.nodes.iter().map(|node| (node.name.clone(), node.parent)).unzip();
        let rest = original.in_world(&original.rest());
        Self { names, parents, axes: vec![Affine3A::IDENTITY; rest.len()], rest, original }
    }

    fn node(&self, name: &str) -> usize {
        self.original.nodes.iter().position(|node| node.name == name).unwrap()
    }

    fn renamed(mut self, name: impl Fn(usize, &str) -> String) -> Self {
        self.names = self.names.iter().enumerate().map(|(node, old)| name(node, old)).collect();
        self
    }

    /// Turns a bone about its start, with all that hangs from it.
    fn posed(mut self, name: &str, turn: Quat) -> Self {
        let (top, parents) = (self.node(name), &self.parents);
        let pivot = Affine3A::from_translation(self.rest[top].translation.into());
        for (node, rest) in self.rest.iter_mut().enumerate() {
            if std::iter::successors(Some(node), |&node| parents[node]).any(|above| above == top) {
                *rest = pivot * Affine3A::from_quat(turn) * pivot.inverse() * *rest;
            }
        }
        self
    }

    fn add(&mut self, name: &str, parent: Option<usize>, rest: Affine3A) -> usize {
        self.names.push(name.into());
        self.parents.push(parent);
        self.rest.push(rest);
        self.axes.push(Affine3A::IDENTITY);
        self.names.len() - 1
    }

    fn character(&self) -> Character {
        let (mut document, bound) = (self.original.document.clone(), self.original.in_world(&self.original.rest()));
        let (mesh, skin) = (self.node("Mannequin"), document.json["skins"][0]["joints"].clone());
        let mut joints: Vec<usize> = serde_json::from_value(skin).unwrap();
        joints.extend((bound.len()..self.rest.len()).filter(|&node| self.parents[node].is_some()));
        let world = |node: usize| self.rest[node] * self.axes[node];
        let node = |node: usize| {
            let local = self.parents[node].map_or(world(node), |parent| world(parent).inverse() * world(node));
            let children: Vec<_> = (0..self.rest.len()).filter(|&child| self.parents[child] == Some(node)).collect();
            json!({"name": self.names[node], "matrix": Mat4::from(local).to_cols_array(), "children": children})
        };
        document.json["nodes"] = (0..self.rest.len()).map(node).collect();
        document.json["nodes"][mesh] = self.original.document.json["nodes"][mesh].clone();
        let unbind =
            |&node: &usize| Mat4::from((*bound.get(node).unwrap_or(&self.rest[node]) * self.axes[node]).inverse());
        let unbinds = document.push_floats(&joints.iter().map(|node| unbind(node).to_cols_array()).collect::<Vec<_>>());
        document.json["skins"][0] = json!({"joints": joints, "inverseBindMatrices": unbinds});
        Character::new("variant.glb", document).unwrap()
    }
}

/// Each node's place in every tenth frame, in the take's world.
fn played(humanoid: &Humanoid, take: &Recording) -> Vec<Vec<Affine3A>> {
    let motion = humanoid.perform(take, &take.bodies[0], 0..take.frame_count()).unwrap();
    motion.frames.clone().step_by(10).map(|frame| humanoid.in_take(&motion, frame)).collect()
}

/// The furthest that a vertex lies from where the mannequin has it.
fn skin_error(humanoid: &Humanoid) -> f32 {
    let (mannequin, take) = (Humanoid::new(Character::mannequin()).unwrap(), demo::recording());
    let apart = |(ours, theirs): (Vec<_>, Vec<_>)| {
        let vertices = humanoid.character.mesh.posed(&ours).zip(mannequin.character.mesh.posed(&theirs));
        vertices.map(|((a, _), (b, _))| a.distance(b)).max_by(f32::total_cmp).unwrap()
    };
    played(humanoid, &take).into_iter().zip(played(&mannequin, &take)).map(apart).max_by(f32::total_cmp).unwrap()
}

#[track_caller]
fn assert_moves_as_the_mannequin(character: Character) {
    let error = skin_error(&Humanoid::new(character).unwrap());
    assert!(error < 0.005, "a vertex is {error} m off");
}

/// A Mixamo name in another convention, whose `words` stand for the trunk, the limbs and the toes.
fn translated(name: &str, words: &str, sided: fn(&str, &str) -> String) -> String {
    let (side, part) =
        ["Left", "Right", ""].into_iter().find_map(|side| Some((side, name.strip_prefix(side)?))).unwrap();
    let mixamo =
        ["Hips", "Spine", "Spine1", "Spine2", "Neck", "Head", "Shoulder"].into_iter().chain(LIMBS).chain(["ToeBase"]);
    let word = mixamo.zip(words.split(' ')).find(|(own, _)| *own == part).map(|(_, word)| word.to_owned());
    let word = word.unwrap_or_else(|| part.strip_prefix("Hand").unwrap_or("end").to_lowercase());
    if side.is_empty() { word } else { sided(&word, side) }
}

fn rigify(name: &str) -> String {
    let words =
        "spine spine.001 spine.002 spine.003 spine.004 spine.006 shoulder upper_arm forearm hand thigh shin foot toe";
    format!("DEF-{}", translated(name, words, |word, side| format!("{word}.{}", &side[..1])))
}

#[test]
fn the_names_of_every_convention_and_no_names_at_all_give_the_same_motion() {
    let unreal = "pelvis spine_01 spine_02 spine_03 neck_01 head clavicle upperarm lowerarm hand thigh calf foot ball";
    let conventions: [&Naming; 3] = [
        &|_, name| format!("mixamorig:{name}"),
        &|_, name| translated(name, unreal, |word, side| format!("{word}_{}", side[..1].to_lowercase())),
        &|_, name| rigify(name),
    ];
    for convention in conventions {
        assert_moves_as_the_mannequin(Variant::new().renamed(convention).character());
    }
    // Fingers with no names are not found and stay straight, so only the limbs' joints are compared.
    let (unnamed, take) = (Variant::new().renamed(|node, _| format!("Bone.{node:03}")), demo::recording());
    let [ours, theirs] =
        [unnamed.character(), Character::mannequin()].map(|own| played(&Humanoid::new(own).unwrap(), &take));
    for name in LIMBS.into_iter().flat_map(|bone| ["Left", "Right"].map(|side| format!("{side}{bone}"))) {
        let node = unnamed.node(&name);
        assert!(
            ours.iter().zip(&theirs).all(|(a, b)| a[node].translation.distance(b[node].translation) < 0.005),
            "{name}"
        );
    }
}

#[test]
fn an_a_pose_with_bent_elbows_and_splayed_legs_moves_as_a_t_pose() {
    let mut variant = Variant::new();
    for (side, sign) in [("Left", 1.0), ("Right", -1.0)] {
        let turns = [
            ("ForeArm", Vec3::Y, -0.6),
            ("Arm", Vec3::X, 0.3 * sign),
            ("Arm", Vec3::Z, -FRAC_PI_4),
            ("Foot", Vec3::Z, -0.1),
            ("UpLeg", Vec3::Z, 0.1),
        ];
        for (bone, axis, angle) in turns {
            variant = variant.posed(&format!("{side}{bone}"), Quat::from_axis_angle(axis, angle * sign));
        }
    }
    assert_moves_as_the_mannequin(variant.character());
}

#[test]
fn scale_facing_and_the_bones_own_axes_make_no_difference() {
    for (scale, facing) in
        [(100.0, Quat::IDENTITY), (0.01, Quat::from_rotation_y(PI)), (1.0, Quat::from_rotation_y(FRAC_PI_2))]
    {
        let mut variant = Variant::new();
        let whole = Affine3A::from_scale_rotation_translation(Vec3::splat(scale), facing, vec3(0.3, -1.0, 0.2) * scale);
        for (node, (rest, axes)) in variant.rest.iter_mut().zip(&mut variant.axes).enumerate() {
            (*rest, *axes) =
                (whole * *rest, Affine3A::from_quat(Quat::from_scaled_axis(vec3(1.0, 0.3, -0.7) * node as f32)));
        }
        let armature =
            Affine3A::from_scale_rotation_translation(Vec3::splat(0.01), Quat::from_rotation_x(FRAC_PI_2), Vec3::X);
        variant.parents[0] = Some(variant.add("Armature", None, armature));
        assert_moves_as_the_mannequin(variant.character());
    }
}

#[test]
fn the_table_of_a_vrm_overrules_its_nodes_names() {
    let words = "hips spine chest upperChest neck head Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot Toes";
    let variant =
        Variant::new().renamed(|_, name| name.replace("UpLeg", "Knee").replace("Left", "R_").replace("Right", "L_"));
    let bone = |(node, own): (usize, &Node)| {
        (
            translated(&own.name, words, |word, side| side.to_lowercase() + &word[..1].to_uppercase() + &word[1..]),
            json!({"node": node}),
        )
    };
    let bones: serde_json::Map<_, _> = variant.original.nodes.iter().enumerate().map(bone).collect();
    let mut document = variant.character().document;
    document.json["extensions"] = json!({"VRMC_vrm": {"humanoid": {"humanBones": bones}}});
    assert_moves_as_the_mannequin(Character::new("variant.vrm", document).unwrap());
}

#[test]
fn pieces_that_hang_from_the_root_move_with_the_body() {
    let mut variant = Variant::new().renamed(|_, name| rigify(name));
    let root = variant.add("rig", None, Affine3A::IDENTITY);
    let steering = variant.add("ORG-spine", Some(root), variant.rest[0]);
    variant.parents[0] = Some(root);
    for name in ["UpLeg", "Foot", "Shoulder", "Arm"]
        .iter()
        .flat_map(|bone| ["Left", "Right"].map(|side| format!("{side}{bone}")))
    {
        let node = variant.node(&name);
        variant.parents[node] = Some(steering);
    }
    assert_moves_as_the_mannequin(variant.character());
}

#[test]
fn feet_that_hang_from_the_root_move_with_the_legs() {
    let mut variant = Variant::new();
    let root = variant.add("Root", None, Affine3A::IDENTITY);
    for node in ["Hips", "LeftFoot", "RightFoot"].map(|name| variant.node(name)) {
        variant.parents[node] = Some(root);
    }
    assert_moves_as_the_mannequin(variant.character());
}

#[test]
fn a_twist_bone_turns_part_of_the_way_from_the_forearm_to_the_hand() {
    for is_in_chain in [false, true] {
        let mut variant = Variant::new();
        let [forearm, hand] = ["RightForeArm", "RightHand"].map(|name| variant.node(name));
        let middle = (variant.rest[forearm].translation + variant.rest[hand].translation) / 2.0;
        let twist = variant.add("RightForeArm_twist", Some(forearm), Affine3A::from_translation(middle.into()));
        variant.parents[hand] = Some(if is_in_chain { twist } else { forearm });
        let humanoid = Humanoid::new(variant.character()).unwrap();
        assert!(skin_error(&humanoid) < 0.005);
        let turns = played(&humanoid, &demo::recording()).into_iter().map(|pose| {
            [twist, hand]
                .map(|node| (pose[forearm].inverse() * pose[node]).to_scale_rotation_translation().1.to_scaled_axis().x)
        });
        let [part, whole] = turns.max_by(|a, b| a[1].abs().total_cmp(&b[1].abs())).unwrap();
        assert!(whole.abs() > 0.05 && (part / whole - 0.5).abs() < 0.1, "{part} of {whole}");
    }
}

#[test]
fn missing_parts_are_named_and_a_skeleton_file_supplies_them() {
    // Legs three times as long as a person's are not known by their shape.
    let mut variant =
        Variant::new().renamed(|node, name| if name.contains("Leg") { format!("b{node}") } else { name.into() });
    variant
        .rest
        .iter_mut()
        .filter(|rest| rest.translation.y < 0.9)
        .for_each(|rest| rest.translation.y -= (0.9 - rest.translation.y) * 2.0);
    let error = Humanoid::new(variant.character()).unwrap_err().to_string();
    assert!(error.contains("hips, knees") && error.contains("variant.skeleton.toml"), "{error}");

    let parts =
        [("LeftUpLeg", "left hip"), ("LeftLeg", "left knee"), ("RightUpLeg", "right hip"), ("RightLeg", "right knee")];
    let names = parts.map(|(name, _)| variant.names[variant.node(name)].clone());
    let roles: String = names.iter().zip(parts).map(|(name, (_, role))| format!("{name} = '{role}'\n")).collect();
    let given = skeleton_file::parse(&format!("joints = {names:?}\n[roles]\n{roles}")).unwrap();
    let humanoid = Humanoid::with_parts(variant.character(), given.joints).unwrap();
    assert_eq!(
        humanoid.nodes[humanoid.target.skeleton.find(Role::Knee, Side::Right).unwrap()],
        variant.node("RightLeg")
    );
}

#[test]
fn an_animal_is_refused() {
    let on_all_fours = Variant::new().posed("Spine", Quat::from_rotation_x(FRAC_PI_2));
    let error = Humanoid::new(on_all_fours.character()).unwrap_err().to_string();
    assert!(error.contains("missing: "), "{error}");
}

#[test]
fn soles_rest_on_the_floor_and_planted_feet_stay_whatever_the_proportions_and_the_tracker() {
    let truth = demo::recording();
    let ankle = truth.bodies[0].skeleton.find(Role::Ankle, Side::Left).unwrap();
    let is_still = |frame: usize| {
        truth.bodies[0].point(frame, ankle).unwrap().distance(truth.bodies[0].point(frame + 1, ankle).unwrap()) < 1e-4
    };
    // The shins keep their length, since their skin would reach through the soles.
    let mut short_legged = Variant::new();
    short_legged
        .rest
        .iter_mut()
        .for_each(|rest| rest.translation.y -= (rest.translation.y - 0.5).clamp(0.0, 0.42) * 0.7);
    let mut noisy = truth.clone();
    noisy.bodies[0].points_mut().iter_mut().enumerate().for_each(|(at, point)| {
        *point += Vec3::from([1.0, 2.0, 3.0].map(|axis| (axis * (at as f64).powi(2)).sin() as f32)) * 0.003
    });
    let takes = [noisy, demo::recording_as(&presets::find("coco17").unwrap())];
    for (variant, take) in [Variant::new(), short_legged].iter().zip(&takes) {
        let humanoid = Humanoid::new(variant.character()).unwrap();
        let options = RigOptions { character: Some(&humanoid.target), ..RigOptions::default() };
        let Motion { rig, .. } =
            Motion::solve(&Measurements::of(take, &take.bodies[0]), 0..take.frame_count(), options).unwrap();
        let foot = |frame| rig.place(humanoid.target.bones.sides[0].leg[2], frame).0;
        let steps: Vec<f32> = (0..rig.times.len() - 1)
            .filter(|&frame| is_still(frame))
            .map(|frame| foot(frame).distance(foot(frame + 1)))
            .collect();
        let speed = 30.0 * steps.iter().sum::<f32>() / steps.len() as f32;
        assert!(steps.len() > 100 && speed < 0.02, "{speed} m/s");

        let motion = humanoid.perform(take, &take.bodies[0], 0..take.frame_count()).unwrap();
        for frame in motion.frames.clone().step_by(7) {
            let on_stage = motion.take_from_rig(frame).inverse();
            let heights = humanoid
                .character
                .mesh
                .posed(&humanoid.in_take(&motion, frame))
                .map(|(vertex, _)| on_stage.transform_point3(vertex).y);
            let lowest = heights.fold(f32::MAX, f32::min);
            assert!(lowest.abs() < 0.02, "frame {frame}: {lowest}");
        }
    }
}

#[test]
fn short_limbs_do_not_borrow_the_toes_or_the_collar_bones() {
    let mut variant = Variant::new();
    for place in variant.rest.iter_mut().map(|rest| &mut rest.translation) {
        place.y -= (place.y - 0.08).clamp(0.0, 0.84) * 0.6;
        place.x -= (place.x.abs() - 0.18).clamp(0.0, 0.53) * 0.7 * place.x.signum();
    }
    let Humanoid { target, .. } = Humanoid::new(variant.character()).unwrap();
    let names = [target.bones.sides[0].arm, target.bones.sides[0].leg]
        .concat()
        .into_iter()
        .map(|joint| &target.skeleton.joints[joint].name[4..]);
    assert_eq!(names.collect::<Vec<_>>(), LIMBS);
}

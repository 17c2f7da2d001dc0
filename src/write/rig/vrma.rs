//! VRM animation: a glTF file with the bones of VRM 1 in a T-pose, which any VRM avatar can play.

use std::io::Write;

use serde_json::{Map, Value, json};

use super::glb;
use crate::analysis::rig::{Bones, Curves, Rig, curve, rest_positions};
use crate::character::Document;
use crate::error::{Error, Result};
use crate::model::{Joint, RestJoint, Skeleton};

const EXTENSION: &str = "VRMC_vrm_animation";
const FINGERS: [&str; 5] = ["Thumb", "Index", "Middle", "Ring", "Little"];
const THUMB_BONES: [&str; 3] = ["Metacarpal", "Proximal", "Distal"];
const FINGER_BONES: [&str; 3] = ["Proximal", "Intermediate", "Distal"];

/// `rig` is a humanoid in the T.
pub fn write(rig: &Rig, name: &str, out: &mut dyn Write) -> Result<()> {
    let bones = Bones::of(&rig.skeleton).map_err(|missing| Error::new(format!("a VRM animation needs {missing}")))?;
    let human = only(rig, human_bones(&bones));
    let (mut document, mut clip) = (Document::new(), json!({"name": name}));
    glb::add_joints(&mut document, &mut clip, &human);
    let nodes =
        human.skeleton.joints.iter().enumerate().map(|(node, joint)| (joint.name.clone(), json!({"node": node})));
    let humanoid = json!({"humanBones": nodes.collect::<Map<String, Value>>()});
    document.json["extensionsUsed"] = json!([EXTENSION]);
    document.json["extensions"] = json!({EXTENSION: {"specVersion": "1.0", "humanoid": humanoid}});
    glb::write(document, clip, out)
}

/// The joints that VRM has a name for, in the rig's order.
fn human_bones(bones: &Bones) -> Vec<(usize, String)> {
    let mut named = vec![(bones.pelvis, "hips".to_owned())];
    let (back, neck) = (&bones.back, &bones.neck);
    let mut vertebrae = vec![back[0], back[back.len() / 2], bones.chest()];
    vertebrae.dedup();
    named.extend(vertebrae.into_iter().zip(["spine", "chest", "upperChest"].map(String::from)));
    named.extend(neck.last().map(|&head| (head, "head".into())));
    named.extend((neck.len() > 1).then(|| (neck[0], "neck".into())));
    for (side, prefix) in bones.sides.iter().zip(["left", "right"]) {
        let limbs =
            side.arm.into_iter().chain(side.leg).zip(["UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot"]);
        let others = [side.clavicle.zip(Some("Shoulder")), side.toes.zip(Some("Toes"))];
        named.extend(limbs.chain(others.into_iter().flatten()).map(|(joint, name)| (joint, format!("{prefix}{name}"))));
        for (finger, joints) in FINGERS.into_iter().zip(&side.fingers) {
            let names = if finger == FINGERS[0] { THUMB_BONES } else { FINGER_BONES };
            named.extend(joints.iter().zip(names).map(|(&joint, bone)| (joint, format!("{prefix}{finger}{bone}"))));
        }
    }
    named.sort();
    named
}

/// The rig with only these joints, under these names. Each takes over the turns of those that are left out above it.
fn only(rig: &Rig, named: Vec<(usize, String)>) -> Rig {
    let (rest, mut skeleton, mut curves) = (rest_positions(&rig.skeleton), Skeleton::default(), Vec::new());
    for (joint, name) in &named {
        let place_of = |joint| named.iter().position(|(kept, _)| *kept == joint);
        let merged: Vec<usize> =
            rig.ancestry(*joint).take_while(|&at| at == *joint || place_of(at).is_none()).collect();
        let above = rig.parent(merged[merged.len() - 1]);
        skeleton.joints.push(Joint { name: name.clone(), ..rig.skeleton.joints[*joint] });
        let offset = rest[*joint] - above.map(|above| rest[above]).unwrap_or_default();
        skeleton.rest_pose.push(RestJoint { parent: above.and_then(place_of), offset });
        let frames_if = |is_moving| if is_moving { rig.times.len() } else { 0 };
        let turns = merged.iter().any(|&at| !rig.curves[at].rotations.is_empty());
        let rotation = |frame| merged.iter().rev().map(|&at| rig.rotation(at, frame)).product();
        let translations = curve(frames_if(above.is_none()), |frame| rig.place(*joint, frame).0);
        curves.push(Curves { translations, rotations: curve(frames_if(turns), rotation) });
    }
    Rig { name: rig.name.clone(), size: rig.size, skeleton, curves, times: rig.times.clone() }
}

//! Tells from a joint's name which part of a body it is.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::model::words;
use crate::model::{Joint, Role, Side, without_prefix};

/// Words that suggest an animal, whose knee is no reason to give it a person's bones. A person's rig may have them
/// too, for hair or a costume.
const ANIMAL_PARTS: [&str; 5] = ["tail", "tailbase", "snout", "wing", "beak"];
const ANIMAL_FEET: [&str; 5] = ["paw", "forepaw", "hindpaw", "hoof", "fetlock"];

#[derive(Debug, Clone, Copy, PartialEq)]
struct Meaning {
    role: Role,
    /// Whether the word names the segment that starts at the joint.
    is_segment: bool,
}

static VOCABULARY: LazyLock<HashMap<&str, Meaning>> = LazyLock::new(|| {
    let meanings = Role::all().flat_map(|role| {
        let lists = [(&role.part().names, false), (&role.part().segments, true)].into_iter();
        lists.flat_map(move |(words, is_segment)| words.iter().map(move |word| (&**word, Meaning { role, is_segment })))
    });
    meanings.collect()
});

/// The joints of one body. A name is read beside the others: `LeftFoot` is an ankle only where none is named.
pub fn joints_named(names: &[String]) -> Vec<Joint> {
    let read: Vec<_> = names.iter().map(|name| read_name(name)).collect();
    let mut joints: Vec<Joint> = (names.iter().zip(&read))
        .map(|(name, (side, meaning))| {
            let role = meaning.filter(|meaning| !meaning.is_segment).map(|meaning| meaning.role);
            Joint { name: name.clone(), side: *side, role }
        })
        .collect();
    for side in Side::BOTH {
        // Beside a thigh, `LHipJoint` is the bone that leads to it from the pelvis.
        let segment = |role| {
            let named =
                (0..read.len()).filter(|&joint| read[joint] == (side, Some(Meaning { role, is_segment: true })));
            named.min_by_key(|&joint| names[joint].to_lowercase().contains("joint"))
        };
        name_joints_after_segments(&mut joints, side, segment);
    }
    let has_pair =
        |role| Side::BOTH.iter().all(|&side| joints.iter().any(|joint| (joint.role, joint.side) == (Some(role), side)));
    let has_a_persons_limbs = (has_pair(Role::Elbow) || has_pair(Role::Knee)) && count_with(names, &ANIMAL_FEET) < 2;
    if mention_an_animal(names) && !has_a_persons_limbs {
        joints.iter_mut().for_each(|joint| joint.role = None);
    }
    joints
}

pub fn mention_an_animal(names: &[String]) -> bool {
    count_with(names, &ANIMAL_PARTS) + count_with(names, &ANIMAL_FEET) > 0
}

/// The part that a name points to by itself, whether it names the joint or the bone that starts there.
pub(super) fn part_named(name: &str) -> Option<(Role, Side)> {
    let (side, meaning) = read_name(name);
    Some((meaning?.role, side))
}

/// The joint at the start of the bone that a name stands for, if it names a bone.
pub(super) fn segment_named(name: &str) -> Option<(Role, Side)> {
    let (side, meaning) = read_name(name);
    Some((meaning.filter(|meaning| meaning.is_segment)?.role, side))
}

fn count_with(names: &[String], list: &[&str]) -> usize {
    names.iter().filter(|name| words::split(without_prefix(name)).iter().any(|word| word.is_in(list))).count()
}

fn name_joints_after_segments(joints: &mut [Joint], side: Side, segment: impl Fn(Role) -> Option<usize>) {
    let find = |joints: &[Joint], role| joints.iter().position(|joint| (joint.role, joint.side) == (Some(role), side));
    // In a rig that names segments, the "shoulder" is the collar bone.
    if segment(Role::Shoulder).is_some()
        && find(joints, Role::Elbow).is_none()
        && let Some(collar) = find(joints, Role::Shoulder)
    {
        joints[collar].role = Some(Role::Clavicle);
    }
    for role in [Role::Shoulder, Role::Elbow, Role::Hip, Role::Knee] {
        if let (None, Some(joint)) = (find(joints, role), segment(role)) {
            joints[joint].role = Some(role);
        }
    }
    // Only a name of the whole hand or foot can mean where it starts. `LMT5` and `LFIN` lie at its other end.
    for (role, segment, word) in [(Role::Wrist, Role::Hand, "han"), (Role::Ankle, Role::Foot, "foo")] {
        let is_whole =
            |name: String| name.contains(word) && !["toe", "fore", "ball"].iter().any(|end| name.contains(end));
        let plainest = (0..joints.len())
            .filter(|&joint| (joints[joint].role, joints[joint].side) == (Some(segment), side))
            .filter(|&joint| is_whole(without_prefix(&joints[joint].name).to_lowercase()))
            .min_by_key(|&joint| joints[joint].name.len());
        if let (None, Some(joint)) = (find(joints, role), plainest) {
            joints[joint].role = Some(role);
        }
    }
}

fn read_name(name: &str) -> (Side, Option<Meaning>) {
    let (side, rest) = Side::split_off(name);
    let mut found: Option<(Side, Meaning)> = None;
    for (index, word) in rest.iter().enumerate() {
        let pair = rest.get(index + 1).map(|next| format!("{}{}", word.text, next.text));
        let Some((glued, meaning)) = pair.and_then(|pair| look_up(&pair, side)).or_else(|| look_up(&word.text, side))
        else {
            continue;
        };
        // The first word decides, unless a later one narrows it: `HandThumb1`, `SpineChest`.
        let narrows = |first: Role| {
            matches!((first, meaning.role), (Role::Hand, Role::Thumb | Role::Finger) | (Role::Spine, Role::Chest))
        };
        if found.is_none_or(|(_, first)| narrows(first.role)) {
            found = Some((found.map_or(glued, |(side, _)| side), meaning));
        }
    }
    let Some((side, meaning)) = found else { return (side, None) };
    let is_middle = side == Side::Centre;
    let says_middle = rest.iter().any(|word| word.is_in(&["center", "centre", "mid", "middle", "c"]));
    let role = match meaning.role {
        Role::Hip if is_middle => Role::Pelvis,
        Role::Clavicle if is_middle => Role::Chest,
        Role::Shoulder if is_middle && says_middle => Role::Chest,
        role => role,
    };
    (side, Some(Meaning { role, ..meaning }))
}

/// Looks a word up as it is, then, where the name has no side yet, with a side taken off either end.
fn look_up(word: &str, side: Side) -> Option<(Side, Meaning)> {
    let glued = Side::WORDS.iter().filter(|_| side == Side::Centre).flat_map(|(affix, side)| {
        [word.strip_prefix(affix), word.strip_suffix(affix)].into_iter().flatten().map(|rest| (*side, rest))
    });
    [(side, word)].into_iter().chain(glued).find_map(|(side, word)| Some((side, *VOCABULARY.get(word)?)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use Role::*;

    fn roles(names: &str) -> Vec<Option<Role>> {
        joints_named(&names.split(',').map(String::from).collect::<Vec<_>>()).iter().map(|joint| joint.role).collect()
    }

    #[test]
    fn a_knee_is_known_in_every_spelling() {
        for name in ["KneeLeft", "left_knee", "LKNE", "KNEL", "L.Knee", "A22:LKNE", "lknee", "L_FLE", "knee_l"] {
            let joint = &joints_named(&[name.into()])[0];
            assert_eq!((joint.role, joint.side), (Some(Knee), Side::Left), "{name}");
        }
    }

    #[test]
    fn a_rig_names_joints_after_the_segments_that_start_there() {
        let arm = roles("LeftShoulder,LeftArm,LeftForeArm,LeftHand,LeftHandThumb1,LeftHandIndex1");
        assert_eq!(arm, [Clavicle, Shoulder, Elbow, Wrist, Thumb, Finger].map(Some));
        assert_eq!(
            roles("Hips,RightUpLeg,RightLeg,RightFoot,RightToeBase"),
            [Pelvis, Hip, Knee, Ankle, Foot].map(Some)
        );
        assert_eq!(roles("LHipJoint,LeftUpLeg,LeftLeg"), [None, Some(Hip), Some(Knee)]);
    }

    #[test]
    fn a_marker_along_a_segment_is_no_joint() {
        assert_eq!(roles("R.ASIS,R.Thigh,R.Knee,R.Shank"), [Some(Hip), None, Some(Knee), None]);
    }

    #[test]
    fn a_marker_on_the_forefoot_is_no_ankle() {
        assert_eq!(roles("LMT5,LTOE,L.Forefoot,LFIN"), [Foot, Foot, Foot, Hand].map(Some));
    }

    #[test]
    fn an_animal_gets_no_human_roles() {
        assert_eq!(roles("Nose,Knee,Tail base"), [None; 3]);
        assert_eq!(roles("L_Knee,R_Knee,L_B_Paw,R_B_Paw"), [None; 4]);
    }

    #[test]
    fn a_pony_tail_does_not_make_a_person_an_animal() {
        assert_eq!(roles("LeftKnee,RightKnee,PonyTail"), [Some(Knee), Some(Knee), None]);
    }
}

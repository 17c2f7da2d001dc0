//! Tells from a joint's name which part of a body it is.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::words::{self, Word};
use crate::model::{Joint, Role, Side};

/// An animal's knee is no reason to give it a person's bones.
const ANIMAL_PARTS: [&str; 9] = ["tail", "tailbase", "paw", "forepaw", "hindpaw", "snout", "wing", "beak", "hoof"];
const SIDE_WORDS: [(&str, Side); 6] = [
    ("left", Side::Left),
    ("right", Side::Right),
    ("lt", Side::Left),
    ("rt", Side::Right),
    ("l", Side::Left),
    ("r", Side::Right),
];

#[derive(Debug, Clone, Copy, PartialEq)]
struct Meaning {
    role: Role,
    /// Whether the word names the segment that starts at the joint.
    is_segment: bool,
}

static VOCABULARY: LazyLock<HashMap<String, Meaning>> = LazyLock::new(|| {
    let tables: HashMap<String, HashMap<Role, Vec<String>>> =
        toml::from_str(include_str!("../../data/roles.toml")).expect("the embedded vocabulary is valid");
    let mut vocabulary = HashMap::new();
    for (table, roles) in tables {
        for (role, words) in roles {
            vocabulary.extend(words.into_iter().map(|word| (word, Meaning { role, is_segment: table == "segments" })));
        }
    }
    vocabulary
});

/// The joints of one body. A name is read beside the others: `LeftFoot` is an ankle only where none is named.
pub fn joints_named(names: &[String]) -> Vec<Joint> {
    let is_animal = names.iter().flat_map(|name| words::split(name)).any(|word| word.is_in(&ANIMAL_PARTS));
    let read: Vec<_> = names.iter().map(|name| read_name(name)).collect();
    let mut joints: Vec<Joint> = (names.iter().zip(&read))
        .map(|(name, (side, meaning))| {
            let role = meaning.filter(|meaning| !meaning.is_segment && !is_animal).map(|meaning| meaning.role);
            Joint { name: name.clone(), side: *side, role }
        })
        .collect();
    if !is_animal {
        for side in Side::BOTH {
            let segment = |role| read.iter().position(|read| *read == (side, Some(Meaning { role, is_segment: true })));
            name_joints_after_segments(&mut joints, side, segment);
        }
    }
    joints
}

/// What two spellings of one name have in common: `HandTipLeft` and `left handtip`.
pub fn identity(name: &str) -> (Side, String) {
    let words = words::split(without_namespace(name));
    let (side, rest) = take_side(&words);
    let rest: String = rest.iter().map(|word| word.text.as_str()).collect();
    // A name in one case has no breaks between its words: `HANDTIPLEFT`.
    let glued = SIDE_WORDS[..2]
        .iter()
        .find_map(|(word, side)| Some((*side, rest.strip_prefix(word).or(rest.strip_suffix(word))?.into())));
    glued.filter(|_| side == Side::Centre).unwrap_or((side, rest))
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
    for (role, segment) in [(Role::Wrist, Role::Hand), (Role::Ankle, Role::Foot)] {
        let plainest = (0..joints.len())
            .filter(|&joint| (joints[joint].role, joints[joint].side) == (Some(segment), side))
            .filter(|&joint| !joints[joint].name.to_lowercase().contains("toe"))
            .min_by_key(|&joint| joints[joint].name.len());
        if let (None, Some(joint)) = (find(joints, role), plainest) {
            joints[joint].role = Some(role);
        }
    }
}

fn read_name(name: &str) -> (Side, Option<Meaning>) {
    let words = words::split(without_namespace(name));
    let (side, rest) = take_side(&words);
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
    let glued = SIDE_WORDS.iter().filter(|_| side == Side::Centre).flat_map(|(affix, side)| {
        [word.strip_prefix(affix), word.strip_suffix(affix)].into_iter().flatten().map(|rest| (*side, rest))
    });
    [(side, word)].into_iter().chain(glued).find_map(|(side, word)| Some((side, *VOCABULARY.get(word)?)))
}

fn take_side(words: &[Word]) -> (Side, Vec<&Word>) {
    let side_of = |word: &Word| SIDE_WORDS.iter().find(|(text, _)| *text == word.text).map(|(_, side)| *side);
    (words.iter().find_map(side_of).unwrap_or_default(), words.iter().filter(|word| side_of(word).is_none()).collect())
}

fn without_namespace(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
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
    }

    #[test]
    fn a_marker_along_a_segment_is_no_joint() {
        assert_eq!(roles("R.ASIS,R.Thigh,R.Knee,R.Shank"), [Some(Hip), None, Some(Knee), None]);
    }

    #[test]
    fn an_animal_gets_no_human_roles() {
        assert_eq!(roles("Nose,Knee,Tail base"), [None; 3]);
    }
}

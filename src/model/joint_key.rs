//! The one answer to "is this the same joint?", for comparing, fusing, overlaying and selecting.

use itertools::Itertools;

use super::words::{self, Word};
use super::{Joint, Side, Skeleton};

/// What all spellings of a joint's name have in common. Letter case, punctuation, a subject's prefix and the place of
/// the side do not count: `HandTipLeft`, `left handtip` and `Anna:L_HAND_TIP` have one key.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct JointKey {
    side: Side,
    rest: String,
}

impl JointKey {
    pub fn of(name: &str) -> Self {
        let (side, words) = Side::split_off(name);
        let rest: String = words.into_iter().map(|word| word.text).collect();
        // A name in one case has no breaks between its words: `HANDTIPLEFT`, `LKNEE`.
        let glued =
            Side::WORDS.iter().filter(|(word, _)| side == Side::Centre && word.len() != 2).find_map(|(word, side)| {
                let unglued = rest.strip_prefix(word).or(rest.strip_suffix(word).filter(|_| word.len() > 1))?;
                Some(Self { side: *side, rest: unglued.into() })
            });
        glued.unwrap_or(Self { side, rest })
    }

    pub fn side(&self) -> Side {
        self.side
    }

    /// The key of the same joint on the other side.
    pub fn mirrored(self) -> Self {
        Self { side: self.side.opposite(), ..self }
    }
}

/// A joint's name without the subject or rig that it belongs to: `LKNE` of `A22:LKNE`.
pub fn without_prefix(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

impl Side {
    /// The side that a word of a joint's name gives, and the name's other words.
    pub fn split_off(name: &str) -> (Self, Vec<Word>) {
        let side_of = |word: &Word| Self::WORDS.iter().find(|(text, _)| *text == word.text).map(|(_, side)| *side);
        let mut words = words::split(without_prefix(name));
        let side = words.iter().find_map(side_of).unwrap_or_default();
        words.retain(|word| side_of(word).is_none());
        (side, words)
    }
}

impl Joint {
    pub fn key(&self) -> JointKey {
        JointKey::of(&self.name)
    }

    /// One rig's `LeftFoot` is another's ankle, and a number is a different joint in each skeleton.
    fn is_another_part_than(&self, other: &Self) -> bool {
        self.role.zip(other.role).is_some_and(|(own, theirs)| (own, self.side) != (theirs, other.side))
    }
}

impl Skeleton {
    /// The joint that a user means by a name: the one spelt exactly so, or else in any other way.
    pub fn joint_named(&self, name: &str) -> Option<usize> {
        let key = JointKey::of(name);
        let exact = self.joints.iter().position(|joint| joint.name == name);
        exact.or_else(|| self.joints.iter().position(|joint| joint.key() == key))
    }

    /// The joint here that stands for a joint of another skeleton: by name, or else by the part of the body.
    pub fn counterpart(&self, of: &Joint) -> Option<usize> {
        let named = self.joint_named(&of.name).filter(|&joint| !self.joints[joint].is_another_part_than(of));
        named.or_else(|| self.find(of.role?, of.side))
    }

    /// Each joint here with the joint of `other` that has the same key and is no other part of the body. A repeated
    /// name is matched in order.
    pub fn same_named_joints(&self, other: &Self) -> Vec<[usize; 2]> {
        let mut unmatched = (0..other.joints.len()).rev().into_group_map_by(|&joint| other.joints[joint].key());
        let pairs = self.joints.iter().enumerate().filter_map(|(index, joint)| {
            let twin = unmatched.get_mut(&joint.key())?.pop()?;
            (!joint.is_another_part_than(&other.joints[twin])).then_some([index, twin])
        });
        pairs.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Role;

    fn skeleton(joints: &[(&str, Role)]) -> Skeleton {
        let joints = joints.iter().map(|&(name, role)| Joint { name: name.into(), side: Side::Left, role: Some(role) });
        Skeleton { joints: joints.collect(), ..Skeleton::default() }
    }

    #[test]
    fn every_spelling_of_a_name_has_one_key() {
        for name in ["left handtip", "Anna:L_HAND_TIP", "HANDTIPLEFT", "LHandTip", "lhandtip"] {
            assert_eq!(JointKey::of(name), JointKey::of("HandTipLeft"), "{name}");
        }
        assert_eq!(JointKey::of("RTOE"), JointKey::of("R.Toe"));
        assert_ne!(JointKey::of("HandTipRight"), JointKey::of("HandTipLeft"));
    }

    #[test]
    fn a_name_that_means_another_part_gives_way_to_the_role() {
        let kinect = skeleton(&[("AnkleLeft", Role::Ankle), ("FootLeft", Role::Foot)]);
        let rig = skeleton(&[("LeftFoot", Role::Ankle), ("LeftToe", Role::Foot)]);
        assert_eq!(kinect.joint_named("left foot"), Some(1));
        assert_eq!(kinect.counterpart(&rig.joints[0]), Some(0));
        assert!(kinect.same_named_joints(&rig).is_empty());
    }
}

//! A person whom a tracker gives as a body, two hands and a face, as COCO-WholeBody and MediaPipe Holistic do.

use std::ops::Range;

use itertools::Itertools;

use super::presets;
use super::skeleton::{PointSet, UNHUMAN_MISFIT, plain_joint};
use crate::body::fit::{self, GOOD_MISFIT};
use crate::body::{Anatomy, Poses};
use crate::detect::verdict::Verdict;
use crate::detect::vocabulary::split_part;
use crate::model::{Basis, Bone, Joint, JointKey, Role, Side, Skeleton};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Part {
    Body,
    Hand(Side),
    Face,
}

/// Each part with its places among a person's points.
pub type Parts = Vec<(Part, Range<usize>)>;

/// The stem of each set's name, the preset of its body, and the sizes of its face.
const SETS: [(&str, &str, &[usize]); 5] = [
    ("holistic", "mediapipe33", &[468, 478, 0]),
    ("wholebody", "coco23", &[68, 0]),
    ("halpe", "halpe26", &[68, 0]),
    ("openpose", "body25", &[70, 0]),
    ("dwpose", "coco18", &[68, 70]),
];
/// The orders in which scripts join the parts. Either hand may come first.
const ORDERS: [[Part; 4]; 4] = {
    let [body, left, right, face] = [Part::Body, Part::Hand(Side::Left), Part::Hand(Side::Right), Part::Face];
    [[body, face, left, right], [body, left, right, face], [face, left, body, right], [face, body, left, right]]
};
const HAND: &str = "hand21";
const HAND_JOINTS: usize = 21;
/// A hand starts within this share of the body's extent of its wrist.
const MAX_WRIST_GAP: f32 = 0.15;

impl Part {
    /// Reads `pose`, `left_hand_landmarks` or `hand_right`.
    pub fn named(name: &str) -> Option<Self> {
        let (words, others) = split_part(name);
        let has = |word: &str| words.iter().any(|own| own == word);
        let is_plain = others.iter().all(|word| word.starts_with("landmark") || word.starts_with("keypoint"));
        match Side::split_off(name).0 {
            _ if has("lh") => Some(Self::Hand(Side::Left)),
            _ if has("rh") => Some(Self::Hand(Side::Right)),
            Side::Centre if has("face") => Some(Self::Face),
            Side::Centre => (has("pose") || has("body")).then_some(Self::Body),
            side => has("hand").then_some(Self::Hand(side)),
        }
        .filter(|_| is_plain)
    }

    fn prefix(self) -> &'static str {
        match self {
            Self::Body => "",
            Self::Hand(Side::Left) => "left_hand_",
            Self::Hand(_) => "right_hand_",
            Self::Face => "face_",
        }
    }
}

/// Each set's body, and the points in its face.
fn sets() -> impl Iterator<Item = (&'static Skeleton, usize)> {
    let sizes = SETS.into_iter().flat_map(|(_, body, faces)| faces.iter().map(move |face| (body, *face)));
    sizes.filter_map(|(body, face)| Some((presets::all().iter().find(|preset| preset.name == body)?, face)))
}

/// Whether a skeleton is called as a whole body is: by a set's stem and its number of points.
pub fn is_name(name: &str) -> bool {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    SETS.iter().any(|(own, body, _)| *own == stem && *body != name)
}

/// For each set, the joints of its body, and those of the whole person.
pub fn sizes() -> impl Iterator<Item = (usize, usize)> {
    sets().map(|(body, face)| (body.joints.len(), body.joints.len() + 2 * HAND_JOINTS + face))
}

/// The set and the order that put a hand at each wrist of a human body. Where the points have names, most of the
/// body's have to be the set's.
pub fn by_shape(points: &PointSet) -> Option<Verdict<Skeleton>> {
    let has_its_names = |(body, parts): &(&Skeleton, Parts)| {
        let names = range_of(parts, Part::Body).map_or(&[][..], |range| &points.names[range]);
        let same = names.iter().zip(&body.joints).filter(|(name, joint)| JointKey::of(name) == joint.key());
        !points.has_names() || 2 * same.count() > names.len()
    };
    let possible = arrangements(points.names.len()).filter(has_its_names);
    let scored = possible.filter_map(|(body, parts)| Some((misfit(body, &parts, points.poses)?, body, parts)));
    let (_, body, parts) = scored.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let whole = join(body, &parts, &PointSet { names: &vec![String::new(); points.names.len()], ..*points });
    Some(Verdict::new(points.in_order(&whole), Basis::Inferred, "the points form a body with a hand at each wrist"))
}

/// The body of each set that has so many points, with each order of its parts.
fn arrangements(points: usize) -> impl Iterator<Item = (&'static Skeleton, Parts)> {
    let mirrored = |part| if let Part::Hand(side) = part { Part::Hand(side.opposite()) } else { part };
    let orders = ORDERS.into_iter().flat_map(move |order| [order, order.map(mirrored)]);
    let sets = sets().filter(move |(body, face)| body.joints.len() + 2 * HAND_JOINTS + face == points);
    sets.cartesian_product(orders).map(|((body, face), order)| {
        let size = |part| match part {
            Part::Body => body.joints.len(),
            Part::Hand(_) => HAND_JOINTS,
            Part::Face => face,
        };
        let range = |end: &mut usize, part| Some((part, std::mem::replace(end, *end + size(part))..*end));
        (body, order.into_iter().scan(0, range).collect())
    })
}

fn range_of(parts: &Parts, wanted: Part) -> Option<Range<usize>> {
    parts.iter().find(|(part, _)| *part == wanted).map(|(_, range)| range.clone())
}

/// `None` unless the hands that are seen are at the wrists. Two of them vouch for a body that is half out of view.
fn misfit(body: &Skeleton, parts: &Parts, poses: &Poses) -> Option<f32> {
    // A tracker counts the depth of a hand from its own wrist.
    let poses = if poses.could_be_image_with_depth() { poses.flattened() } else { poses.clone() };
    let range = range_of(parts, Part::Body)?;
    let own = poses.of_joints(&range.clone().collect_vec());
    let gap = |side| {
        let wrist = range.start + Anatomy::of(body).joint(Role::Wrist, side)?;
        Some(poses.usual_distance([wrist, range_of(parts, Part::Hand(side))?.start])? / own.extent())
    };
    let by_hands = || hands_misfit(parts, &poses).filter(|misfit| *misfit < UNHUMAN_MISFIT).and(Some(GOOD_MISFIT));
    let misfit = fit::misfit(body, &own).filter(|misfit| *misfit < GOOD_MISFIT).or_else(by_hands)?;
    let gaps = Side::BOTH.map(|side| gap(side).unwrap_or(MAX_WRIST_GAP));
    gaps.iter().all(|gap| *gap <= MAX_WRIST_GAP).then_some(misfit + gaps[0] + gaps[1])
}

/// That of the worse hand.
fn hands_misfit(parts: &Parts, poses: &Poses) -> Option<f32> {
    let hand = presets::find(HAND)?;
    let misfit = |side| fit::misfit(&hand, &poses.of_joints(&range_of(parts, Part::Hand(side))?.collect_vec()));
    Some(misfit(Side::Left)?.max(misfit(Side::Right)?))
}

/// For parts that the file names. Each is recognised by itself.
pub fn by_names(parts: &Parts, points: &PointSet) -> Option<Verdict<Skeleton>> {
    let body = points.with_points(range_of(parts, Part::Body)?, |body| body.detect());
    Some(Verdict { value: join(&body.value, parts, points), ..body })
}

fn join(body: &Skeleton, parts: &Parts, points: &PointSet) -> Skeleton {
    let mut whole = Skeleton { joints: Vec::new(), bones: Vec::new(), ..body.clone() };
    let body_start = range_of(parts, Part::Body).map_or(0, |range| range.start);
    for (part, range) in parts {
        let mut own = points.with_points(range.clone(), |own| match part {
            Part::Body => body.clone(),
            Part::Hand(_) if !own.has_names() && range.len() == HAND_JOINTS => presets::find(HAND).unwrap_or_default(),
            Part::Hand(_) => own.detect().value,
            Part::Face => {
                let numbered = Skeleton { joints: (0..range.len()).map(plain_joint).collect(), ..Skeleton::default() };
                own.in_order(&numbered)
            }
        });
        whole.bones.extend(own.bones.iter().map(|bone| Bone { ends: bone.ends.map(|end| range.start + end), ..*bone }));
        if let Part::Hand(side) = *part {
            let wrists = Anatomy::of(body).joint(Role::Wrist, side).zip(own.with_role(Role::Wrist).next());
            let ends = wrists.map(|(arm, hand)| [body_start + arm, range.start + hand]);
            whole.bones.extend(ends.map(|ends| Bone { ends, rigid: false }));
            own.joints.iter_mut().for_each(|joint| joint.side = side);
        }
        for Joint { name, side, role } in own.joints {
            // The arm has the wrist, and the hand has the fingers. Their second copies only mark the hand.
            let is_copy = match role {
                Some(Role::Thumb | Role::Finger) => *part == Part::Body && range_of(parts, Part::Hand(side)).is_some(),
                _ => *part != Part::Body && role == Some(Role::Wrist),
            };
            let role = if is_copy { Some(Role::Hand) } else { role };
            whole.joints.push(Joint { name: format!("{}{name}", part.prefix()), side, role });
        }
    }
    let stem = SETS.iter().find(|(_, preset, _)| *preset == whole.name).map_or("wholebody", |(stem, ..)| stem);
    Skeleton { name: format!("{stem}{}", whole.joints.len()), ..whole }
}

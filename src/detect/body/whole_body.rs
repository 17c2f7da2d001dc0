//! A person whom a tracker gives as a body, two hands and a face, as COCO-WholeBody and MediaPipe Holistic do.

use std::ops::Range;

use super::presets;
use super::skeleton::{Chosen, PointSet, UNHUMAN_MISFIT, chosen};
use crate::body::fit::{self, GOOD_MISFIT};
use crate::body::{Anatomy, Poses};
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
pub fn by_shape(points: &PointSet) -> Option<Chosen> {
    let sets = sets().filter(|(body, face)| body.joints.len() + 2 * HAND_JOINTS + face == points.names.len());
    let has_its_names = |body: &Skeleton, parts: &Parts| {
        let names = range_of(parts, Part::Body).map_or(&[][..], |range| &points.names[range]);
        2 * names.iter().zip(&body.joints).filter(|(name, joint)| JointKey::of(name) == joint.key()).count()
            > names.len()
    };
    let arrangements = sets.flat_map(|(body, face)| {
        let orders = ORDERS.into_iter().flat_map(|order| [order, order.map(mirrored)]);
        orders.map(move |order| {
            let size = |part| {
                if part == Part::Body {
                    body.joints.len()
                } else if part == Part::Face {
                    face
                } else {
                    HAND_JOINTS
                }
            };
            let range = |end: &mut usize, part| Some((part, std::mem::replace(end, *end + size(part))..*end));
            (body, order.into_iter().scan(0, range).collect::<Parts>())
        })
    });
    let arrangements = arrangements.filter(|(body, parts)| !points.has_names() || has_its_names(body, parts));
    let scored = arrangements.filter_map(|(body, parts)| Some((misfit(body, &parts, points.poses)?, body, parts)));
    let (_, body, parts) = scored.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let body = chosen(body.clone(), Basis::Inferred, "the points form a body with a hand at each wrist");
    let unnamed =
        PointSet { names: &vec![String::new(); points.names.len()], declared_bones: Vec::new(), poses: points.poses };
    let whole = join(body, &parts, &unnamed);
    Some(Chosen { skeleton: points.in_order(&whole.skeleton), ..whole })
}

fn mirrored(part: Part) -> Part {
    if let Part::Hand(side) = part { Part::Hand(side.opposite()) } else { part }
}

fn range_of(parts: &Parts, wanted: Part) -> Option<Range<usize>> {
    parts.iter().find(|(part, _)| *part == wanted).map(|(_, range)| range.clone())
}

/// `None` unless the hands that are seen are at the wrists. Two of them vouch for a body that is half out of view.
fn misfit(body: &Skeleton, parts: &Parts, poses: &Poses) -> Option<f32> {
    // A tracker counts the depth of a hand from its own wrist.
    let poses = if poses.could_be_image_with_depth() { poses.flattened() } else { poses.clone() };
    let range = range_of(parts, Part::Body)?;
    let own = poses.of_joints(&range.clone().collect::<Vec<_>>());
    let gap = |side| {
        let wrist = range.start + Anatomy::of(body).joint(Role::Wrist, side)?;
        Some(poses.usual_distance([wrist, range_of(parts, Part::Hand(side))?.start])? / own.extent())
    };
    let gaps = Side::BOTH.map(gap);
    let misfit = fit::misfit(body, &own).filter(|misfit| *misfit < GOOD_MISFIT);
    let is_a_hand = |side| {
        let (hand, points) = (presets::find(HAND)?, range_of(parts, Part::Hand(side))?);
        fit::misfit(&hand, &poses.of_joints(&points.collect::<Vec<_>>())).filter(|misfit| *misfit < UNHUMAN_MISFIT)
    };
    let misfit = misfit.or_else(|| is_a_hand(Side::Left).and(is_a_hand(Side::Right)).and(Some(GOOD_MISFIT)))?;
    let gaps = gaps.map(|gap| gap.unwrap_or(MAX_WRIST_GAP));
    gaps.iter().all(|gap| *gap <= MAX_WRIST_GAP).then_some(misfit + gaps[0] + gaps[1])
}

/// For parts that the file names. Each is recognised by itself.
pub fn by_names(parts: &Parts, points: &PointSet) -> Option<Chosen> {
    Some(join(
        points.with_points(&range_of(parts, Part::Body)?.collect::<Vec<_>>(), |body| body.detect()),
        parts,
        points,
    ))
}

fn join(body: Chosen, parts: &Parts, points: &PointSet) -> Chosen {
    let mut whole = Skeleton { joints: Vec::new(), bones: Vec::new(), ..body.skeleton.clone() };
    let body_start = range_of(parts, Part::Body).map_or(0, |range| range.start);
    for (part, range) in parts {
        let own = points.with_points(&range.clone().collect::<Vec<_>>(), |own| match part {
            Part::Body => body.skeleton.clone(),
            Part::Hand(_) if !own.has_names() && range.len() == HAND_JOINTS => presets::find(HAND).unwrap_or_default(),
            Part::Hand(_) => own.detect().skeleton,
            Part::Face => {
                let name = |index: usize| if own.has_names() { own.names[index].clone() } else { index.to_string() };
                let joints = (0..range.len()).map(|index| Joint { name: name(index), side: Side::Centre, role: None });
                Skeleton { joints: joints.collect(), ..Skeleton::default() }
            }
        });
        whole.bones.extend(own.bones.iter().map(|bone| Bone { ends: bone.ends.map(|end| range.start + end), ..*bone }));
        if let Part::Hand(side) = part {
            let ends = Anatomy::of(&body.skeleton).joint(Role::Wrist, *side).zip(own.with_role(Role::Wrist).next());
            whole
                .bones
                .extend(ends.map(|(arm, hand)| Bone { ends: [body_start + arm, range.start + hand], rigid: false }));
        }
        whole.joints.extend(own.joints.into_iter().map(|Joint { name, side, role }| {
            // The arm has the wrist, and the hand has the fingers. Their second copies only mark the hand.
            let is_copy = match part {
                Part::Body => {
                    matches!(role, Some(Role::Thumb | Role::Finger)) && range_of(parts, Part::Hand(side)).is_some()
                }
                _ => role == Some(Role::Wrist),
            };
            let side = if let Part::Hand(side) = part { *side } else { side };
            Joint {
                name: format!("{}{name}", part.prefix()),
                side,
                role: if is_copy { Some(Role::Hand) } else { role },
            }
        }));
    }
    let stem = SETS.iter().find(|(_, preset, _)| *preset == whole.name).map_or("wholebody", |(stem, ..)| stem);
    whole.name = format!("{stem}{}", whole.joints.len());
    Chosen { warning: body.warning, ..chosen(whole, body.decision.basis, body.decision.evidence) }
}

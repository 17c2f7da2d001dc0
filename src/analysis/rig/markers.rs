//! A marker set as a figure of joint centres.

use std::ops::Range;

use glam::Vec3;

use super::native::Figure;
use super::tree::{Node, Origin};
use crate::analysis::angles::centres::{CentreFinder, Centres, Limbs};
use crate::model::{Body, Role, Side};

/// The share of the body's height from between the hips up to the small of the back.
const SPINE_HEIGHT: f32 = 0.07;

type Centre = fn(&Limbs<Vec3>) -> Vec3;
const ARM: [(&str, Role, Centre); 4] = [
    ("Shoulder", Role::Shoulder, |limbs| limbs.shoulder),
    ("Elbow", Role::Elbow, |limbs| limbs.elbow),
    ("Wrist", Role::Wrist, |limbs| limbs.wrist),
    ("Hand", Role::Hand, |limbs| limbs.hand),
];
const LEG: [(&str, Role, Centre); 5] = [
    ("Hip", Role::Hip, |limbs| limbs.hip),
    ("Knee", Role::Knee, |limbs| limbs.knee),
    ("Ankle", Role::Ankle, |limbs| limbs.ankle),
    ("Heel", Role::Heel, |limbs| limbs.heel),
    ("Toe", Role::Foot, |limbs| limbs.toes),
];

pub fn figure(body: &Body, frames: Range<usize>) -> Figure {
    let finder = CentreFinder::of(body);
    let centres: Vec<Centres> = frames.map(|frame| finder.locate(body.pose(frame))).collect();
    let mut figure = Figure { nodes: Vec::new(), bones: Vec::new(), size: body.size };
    let mut add = |name: &str, role, side, origin, parent, point: &dyn Fn(&Centres) -> Vec3| {
        let node = Node::new(name, role, side, origin, centres.iter().map(point).collect());
        node.is_seen().then(|| figure.add(node, parent))
    };
    for (side, prefix) in Side::BOTH.into_iter().zip(["Left", "Right"]) {
        for limb in [&ARM[..], &LEG] {
            let mut parent = None;
            for &(name, role, centre) in limb {
                let name = format!("{prefix}{name}");
                let added = add(&name, role, side, Origin::Recorded, parent, &|centres| centre(centres.side(side)));
                // With no knee, say, nothing shows how a leg bends, so the rig ends at the hip.
                if added.is_none() && role != Role::Heel {
                    break;
                }
                parent = added.filter(|_| role != Role::Heel).or(parent);
            }
        }
        add("", Role::Ear, side, Origin::Guide, None, &|centres| centres.side(side).temple);
    }
    let small_of_back = |centres: &Centres| centres.pelvis + centres.pelvis_axes.y_axis * SPINE_HEIGHT * body.size;
    let spine = add("Spine", Role::Spine, Side::Centre, Origin::Derived, None, &small_of_back);
    add("Chest", Role::Chest, Side::Centre, Origin::Derived, spine, &|centres| centres.chest);
    add("Head", Role::Head, Side::Centre, Origin::Recorded, None, &|centres| centres.head);
    figure
}

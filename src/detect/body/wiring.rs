//! Bones for named joints, from their roles: in any order, and with any of them absent.

use itertools::Itertools;

use super::links;
use crate::body::poses::Poses;
use crate::body::{Anatomy, Digit, Limb};
use crate::model::{Bone, Role, Side, Skeleton};

/// Below this share of known names, the points are markers.
const MIN_KNOWN_SHARE: f32 = 0.7;

/// Whether the names are those of joint centres. Markers cluster around a joint, or have names of their own.
pub fn names_joint_centres(skeleton: &Skeleton) -> bool {
    let limbs = Limb::BOTH.map(Limb::joints).concat();
    let of_limbs = skeleton.joints.iter().filter(|joint| joint.role.is_some_and(|role| limbs.contains(&role)));
    let known = role_count(skeleton);
    known >= 2
        && known as f32 >= MIN_KNOWN_SHARE * skeleton.joints.len() as f32
        && of_limbs.map(|joint| (joint.role, joint.side)).all_unique()
}

/// How many joints are known parts of a body.
pub fn role_count(skeleton: &Skeleton) -> usize {
    skeleton.joints.iter().filter(|joint| joint.role.is_some()).count()
}

/// The skeleton with new bones.
pub fn by_role(skeleton: Skeleton, poses: &Poses) -> Skeleton {
    let mut wiring = Wiring { skeleton: &skeleton, poses, bones: Vec::new() };
    let trunk = wiring.trunk();
    for side in [Side::Left, Side::Right, Side::Centre] {
        wiring.arm(side, &trunk);
        wiring.leg(side, &trunk);
    }
    wiring.face(&trunk);
    let mut bones = wiring.bones;
    if skeleton.joints.iter().any(|joint| joint.role.is_none()) {
        links::join_up(&mut bones, skeleton.joints.len(), poses);
    }
    Skeleton { bones, ..skeleton }
}

struct Wiring<'a> {
    skeleton: &'a Skeleton,
    poses: &'a Poses,
    bones: Vec<Bone>,
}

impl Wiring<'_> {
    /// From the pelvis to the top of the head.
    fn trunk(&mut self) -> Vec<usize> {
        let base = self.one(Role::Pelvis, Side::Centre).or(self.skeleton.with_role(Role::Hip).next());
        let groups = [&[Role::Pelvis][..], &[Role::Spine, Role::Chest], &[Role::Neck], &[Role::Head]];
        let trunk: Vec<usize> = groups.iter().flat_map(|roles| self.outwards(roles, Side::Centre, base)).collect();
        self.chain(trunk.iter().copied());
        trunk
    }

    fn arm(&mut self, side: Side, trunk: &[usize]) {
        let [clavicle, shoulder, elbow, wrist] =
            [Role::Clavicle, Role::Shoulder, Role::Elbow, Role::Wrist].map(|role| self.one(role, side));
        if let Some(start) = clavicle.or(shoulder) {
            let back = self.nearest(start, trunk, &[Role::Chest, Role::Neck, Role::Spine]);
            let across = self.one(Role::Shoulder, Side::Right).filter(|_| side == Side::Left);
            self.chain([back.or(across), Some(start)].into_iter().flatten());
        }
        let hand = self.outwards(&[Role::Hand], side, wrist);
        self.chain([clavicle, shoulder, elbow, wrist].into_iter().flatten().chain(hand.iter().copied()));
        let hand = hand.first().copied();
        for digit in Digit::ALL.map(Some).into_iter().chain([None]) {
            let joints = Anatomy::of(self.skeleton).digit(digit, side);
            let root = if digit == Some(Digit::Thumb) { wrist.or(hand) } else { hand.or(wrist) };
            self.chain(root.into_iter().chain(joints));
        }
    }

    fn leg(&mut self, side: Side, trunk: &[usize]) {
        let [hip, knee, ankle, heel] =
            [Role::Hip, Role::Knee, Role::Ankle, Role::Heel].map(|role| self.one(role, side));
        if let Some(hip) = hip {
            let pelvis = self.nearest(hip, trunk, &[Role::Pelvis]);
            let above = self.nearest(hip, trunk, &[Role::Spine]).or(self.one(Role::Shoulder, side));
            self.chain(pelvis.or(above).into_iter().chain([hip]));
            if pelvis.is_none() && side == Side::Left {
                self.chain(self.one(Role::Hip, Side::Right).into_iter().chain([hip]));
            }
            // Without a back, the flanks hold the body together.
            if pelvis.is_some() && self.nearest(hip, trunk, &[Role::Spine, Role::Chest, Role::Neck]).is_none() {
                self.chain(self.one(Role::Shoulder, side).into_iter().chain([hip]));
            }
        }
        let toes = self.outwards(&[Role::Foot], side, ankle);
        self.chain([hip, knee, ankle.or(heel)].into_iter().flatten().chain(toes.iter().copied()));
        if let (Some(ankle), Some(heel)) = (ankle, heel) {
            self.chain([ankle, heel].into_iter().chain(toes.first().copied()));
        }
    }

    fn face(&mut self, trunk: &[usize]) {
        let nose = self.one(Role::Nose, Side::Centre);
        let head = trunk.iter().copied().find(|&joint| self.skeleton.joints[joint].role == Some(Role::Head));
        let neck = nose.and_then(|nose| self.nearest(nose, trunk, &[Role::Neck, Role::Chest]));
        self.chain(head.or(neck).into_iter().chain(nose));
        for side in Side::BOTH {
            let eyes = self.outwards(&[Role::Eye], side, nose);
            self.chain(nose.or(head).into_iter().chain(eyes).chain(self.one(Role::Ear, side)));
        }
        self.chain(Side::BOTH.map(|side| self.one(Role::Mouth, side)).into_iter().flatten());
    }

    fn chain(&mut self, joints: impl Iterator<Item = usize>) {
        self.bones.extend(joints.array_windows().map(|ends| Bone { ends, rigid: true }));
    }

    fn one(&self, role: Role, side: Side) -> Option<usize> {
        Anatomy::of(self.skeleton).joint(role, side)
    }

    /// The joints with these roles, nearest to `start` first.
    fn outwards(&self, roles: &[Role], side: Side, start: Option<usize>) -> Vec<usize> {
        let with_roles = roles.iter().flat_map(|&role| self.skeleton.with_role(role));
        let joints = with_roles.filter(|&joint| self.skeleton.joints[joint].side == side);
        joints.sorted_by_cached_key(|&joint| start.map(|start| self.remoteness(start, joint))).collect()
    }

    fn nearest(&self, to: usize, among: &[usize], roles: &[Role]) -> Option<usize> {
        let has_role = |joint: &usize| self.skeleton.joints[*joint].role.is_some_and(|role| roles.contains(&role));
        among.iter().copied().filter(has_role).min_by_key(|&joint| self.remoteness(to, joint))
    }

    /// Sorts as the distance does, since the bits of a positive float do.
    fn remoteness(&self, from: usize, to: usize) -> u32 {
        self.poses.usual_distance([from, to]).unwrap_or(f32::MAX).to_bits()
    }
}

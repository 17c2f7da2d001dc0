//! A person's points as the joints of one tree that starts at the pelvis, each with the path that it should follow.
//! Joints that a rig needs and the take lacks are derived.

use std::ops::Range;

use glam::Vec3;
use itertools::{Itertools, iproduct};

use super::performance::{Origin, Performance};
use super::{Rig, add_joint, depth_first, named};
use crate::analysis::curves::{curve, least_by};
use crate::body::centres::{CentreFinder, Centres, Limbs};
use crate::body::{Anatomy, Limb, Measurements};
use crate::model::Side::Centre;
use crate::model::{Body, Joint, Role, Side, Skeleton, Space};

pub const BACK: [Role; 3] = [Role::Spine, Role::Chest, Role::Neck];
/// The share of the way from the pelvis to the chest at which a derived spine lies.
const SPINE_SHARE: f32 = 0.2;

type Locate = fn(&Limbs) -> Vec3;
/// The joints of a marker set's rig.
const CENTRES: [(&str, Role, Locate); 10] = [
    ("Shoulder", Role::Shoulder, |limbs| limbs.shoulder),
    ("Elbow", Role::Elbow, |limbs| limbs.elbow),
    ("Wrist", Role::Wrist, |limbs| limbs.wrist),
    ("Hand", Role::Hand, |limbs| limbs.hand),
    ("Hip", Role::Hip, |limbs| limbs.hip),
    ("Knee", Role::Knee, |limbs| limbs.knee),
    ("Ankle", Role::Ankle, |limbs| limbs.ankle),
    ("Heel", Role::Heel, |limbs| limbs.heel),
    ("Toe", Role::Foot, |limbs| limbs.toes),
    ("Temple", Role::Ear, |limbs| limbs.temple),
];

impl Performance {
    /// The rig that came with the file if `is_from_file`. Otherwise the joints that are seen, with the bones that the
    /// take has between them, which need not form one tree.
    pub fn of(measured: &Measurements, frames: Range<usize>, is_from_file: bool) -> Self {
        let Measurements { take, body, anatomy, .. } = measured;
        let times = frames.clone().map(|frame| take.elapsed()[frame] - take.span().start).collect();
        let skeleton = if is_from_file { Skeleton::clone(&body.skeleton) } else { Skeleton::default() };
        let rig = Rig { name: body.name.clone(), size: body.size, skeleton, curves: vec![], times };
        let mut figure = Self { rig, paths: vec![], origins: vec![], is_from_file, fps: take.reading.fps as f32 };
        let recorded = |joint| curve(frames.len(), |row| body.point(frames.start + row, joint).unwrap_or(Vec3::NAN));
        if is_from_file {
            figure.paths = (0..body.joint_count()).map(recorded).collect();
            figure.origins = figure.all().map(Origin::Recorded).collect();
        } else if body.skeleton.is_anatomical() {
            let mut stand_ins = vec![None; body.joint_count()];
            for &joint in anatomy.outwards() {
                let (path, parent) = (recorded(joint), anatomy.parent(joint).and_then(|parent| stand_ins[parent]));
                let is_real = is_seen(&path) && !body.skeleton.is_virtual(joint);
                let add = || figure.add(body.skeleton.joints[joint].clone(), Origin::Recorded(joint), path, parent);
                stand_ins[joint] = is_real.then(add).or(parent);
            }
            if take.reading.space == Space::ImageWithDepth {
                figure.shrink_depth();
            }
        } else {
            figure.add_centres(body, frames.start);
        }
        figure
    }

    /// A depth that was guessed from one picture is several times too large. It is scaled until the limbs are most like
    /// a person's in their proportions.
    fn shrink_depth(&mut self) {
        let limbs = Limb::BOTH.into_iter().flat_map(|limb| limb.joints().into_iter().tuple_windows());
        let bone = |((from, to), side): ((Role, Role), Side)| {
            let share = from.rest_position(side).distance(to.rest_position(side));
            Some(([self.find(from, side)?, self.find(to, side)?], share))
        };
        let bones = iproduct!(limbs.chain([(Role::Hip, Role::Shoulder)]), Side::BOTH).filter_map(bone).collect_vec();
        let misfit = |scale: Vec3, frame| {
            let sizes = bones.iter().map(|&(ends, share)| ((self.bone(ends, frame) * scale).length() / share).ln());
            let mean = sizes.clone().sum::<f32>() / bones.len() as f32;
            sizes.map(|size| (size - mean).abs()).sum()
        };
        let scales = (0..8).map(|step| Vec3::ONE.with_z(0.75_f32.powi(step)));
        let scale = least_by(scales, |&scale| self.typical(|frame| misfit(scale, frame)).unwrap_or(0.0));
        self.paths.iter_mut().flatten().for_each(|point| *point *= scale.unwrap_or(Vec3::ONE));
    }

    fn add_centres(&mut self, body: &Body, first_frame: usize) {
        let finder = CentreFinder::of(body);
        let centres = self.rig.curve(|frame| finder.locate(body.pose(first_frame + frame)));
        let mut add = |name, role: Role, side, origin, point: &dyn Fn(&Centres) -> Vec3| {
            let path = centres.iter().map(point).collect_vec();
            // With no knee, say, nothing shows how a leg bends, so the rig ends at the hip.
            let is_lacking = |role| CENTRES.iter().any(|centre| centre.1 == role) && self.find(role, side).is_none();
            if is_seen(&path) && !role.ancestry().skip(1).any(is_lacking) {
                self.add(named(name, role, side), origin, path, None);
            }
        };
        let rise = (Role::Spine.rest_position(Centre) - Role::Pelvis.rest_position(Centre)).y / 2.0 * body.size;
        add("Spine", Role::Spine, Centre, Origin::Estimated, &|all| all.pelvis + all.pelvis_axes.y_axis * rise);
        add("Chest", Role::Chest, Centre, Origin::Derived, &|all| all.chest);
        add("Head", Role::Head, Centre, Origin::Estimated, &|all| all.head);
        for (side, (name, role, centre)) in iproduct!(Side::BOTH, CENTRES) {
            add(name, role, side, Origin::Estimated, &|all| centre(all.side(side)));
        }
    }

    /// Joins the joints as a person's are, and puts them in a rig's order.
    pub fn join(&mut self, hips: [usize; 2]) {
        let pelvis = self.choose_pelvis(hips);
        let is_on_back =
            |&at: &usize| self.part_above(at, &[Role::Clavicle]).is_some_and(|up| self.has_role(up, &BACK));
        let top = self.find(Role::Chest, Centre).or(self.find(Role::Neck, Centre));
        if let (None, Some(shoulders)) = (top, self.pair(Role::Shoulder).filter(|pair| !pair.iter().all(is_on_back))) {
            self.add_between("Chest", Role::Chest, shoulders, 0.5, None);
        }
        if let (None, Some(pair)) = (self.find(Role::Head, Centre), self.face_pair()) {
            self.add_between("Head", Role::Head, pair, 0.5, None);
        }
        let parents =
            self.all().map(|joint| (joint != pelvis).then(|| self.choose_parent(joint, pelvis))).collect_vec();
        self.rig.skeleton.rest_pose.iter_mut().zip(parents).for_each(|(rest, parent)| rest.parent = parent);
        self.add_spine_and_neck(pelvis);

        let order = depth_first(&Anatomy::of(&self.rig.skeleton), pelvis);
        self.rig.skeleton = self.rig.skeleton.with_joints(&order);
        self.origins = order.iter().map(|&joint| self.origins[joint]).collect();
        self.paths = order.iter().map(|&joint| std::mem::take(&mut self.paths[joint])).collect();
    }

    fn choose_pelvis(&mut self, hips: [usize; 2]) -> usize {
        // Some rigs have a second root on the floor, and Motive names the pelvis after the person.
        let holds_hips =
            |joint| hips.map(|hip| self.rig.parent(hip)) == [Some(joint); 2] && !self.has_role(joint, &BACK);
        let candidates = self.all().filter(|&joint| self.has_role(joint, &[Role::Pelvis]) || holds_hips(joint));
        let recorded = self.nearest(&hips, candidates);
        let pelvis = recorded.unwrap_or_else(|| self.add_between("Pelvis", Role::Pelvis, hips, 0.5, None));
        let joints = &mut self.rig.skeleton.joints;
        joints.iter_mut().for_each(|joint| _ = joint.role.take_if(|role| *role == Role::Pelvis));
        (joints[pelvis].role, joints[pelvis].side) = (Some(Role::Pelvis), Centre);
        pelvis
    }

    /// The take's own parent where a person has it. Keypoint sets draw the trunk as a box and the face as a chain,
    /// which no rig can move, so there the table of the body decides.
    fn choose_parent(&self, joint: usize, pelvis: usize) -> usize {
        let (joints, own) = (&self.rig.skeleton.joints, self.rig.parent(joint));
        let Some(role) = joints[joint].role else {
            let is_below = |other| other != pelvis && self.rig.ancestry(other).contains(&joint);
            let parts = self.all().filter(|&other| joints[other].role.is_some() && !is_below(other));
            return own.or_else(|| self.nearest(&[joint], parts)).unwrap_or(pelvis);
        };
        let mut line = role.ancestry().collect_vec();
        // Where the neck is the top of the back, the arms hang from it.
        if let Some(chest) = line.iter().position(|&above| above == Role::Chest).filter(|_| role.limb().is_some()) {
            line.insert(chest + 1, Role::Neck);
        }
        let is = |at: usize, roles: &[Role]| {
            self.has_role(at, roles) && [joints[joint].side, Centre].contains(&joints[at].side)
        };
        let nearest = |&role: &Role| self.nearest(&[joint], self.all().filter(|&other| is(other, &[role])));
        let by_table = line[1..].iter().find_map(nearest).unwrap_or(pelvis);
        let is_fit = |&above: &usize| above == by_table || (above != pelvis && !role.is_on_face() && is(above, &line));
        self.part_above(joint, &[]).filter(is_fit).and(own).unwrap_or(by_table)
    }

    /// The pelvis turns with the hips and the chest with the shoulders, so the back and the head each need a joint of
    /// their own to bend at.
    fn add_spine_and_neck(&mut self, pelvis: usize) -> Option<()> {
        let chest = Anatomy::of(&self.rig.skeleton).fork(self.pair(Role::Shoulder)?).filter(|&at| at != pelvis)?;
        if self.rig.parent(chest) == Some(pelvis) {
            self.add_between("Spine", Role::Spine, [pelvis, chest], SPINE_SHARE, Some(chest));
        }
        let is_head = |&at: &usize| self.rig.parent(at) == Some(chest) && self.has_role(at, &[Role::Head, Role::Nose]);
        let head = self.all().find(is_head)?;
        let name = if self.find(Role::Neck, Centre).is_some() { "UpperNeck" } else { "Neck" };
        let share = 1.0 + self.distance([chest, head])? / self.distance([pelvis, chest])? / 3.0;
        self.add_between(name, Role::Neck, [pelvis, chest], share, Some(head));
        Some(())
    }

    fn all(&self) -> Range<usize> {
        0..self.paths.len()
    }

    /// The nearest joint above this one that has a role, other than those that are `skipped`.
    fn part_above(&self, joint: usize, skipped: &[Role]) -> Option<usize> {
        let is_part =
            |&above: &usize| self.rig.skeleton.joints[above].role.is_some_and(|role| !skipped.contains(&role));
        self.rig.ancestry(joint).skip(1).find(is_part)
    }

    /// The joint that stays nearest to the middle of some others.
    fn nearest(&self, to: &[usize], among: impl Iterator<Item = usize>) -> Option<usize> {
        let distance = |joint: usize| self.typical(|frame| self.middle(to, frame).distance(self.paths[joint][frame]));
        least_by(among, |&joint| distance(joint).unwrap_or(f32::MAX))
    }

    /// Adds a joint at this share of the way between two others. It comes between `child` and that one's parent.
    fn add_between(&mut self, name: &str, role: Role, ends: [usize; 2], share: f32, child: Option<usize>) -> usize {
        let path = self.rig.curve(|frame| self.paths[ends[0]][frame].lerp(self.paths[ends[1]][frame], share));
        let added = Some(self.paths.len());
        let parent = child.and_then(|child| std::mem::replace(&mut self.rig.skeleton.rest_pose[child].parent, added));
        self.add(named(name, role, Centre), Origin::Derived, path, parent)
    }

    fn add(&mut self, joint: Joint, origin: Origin, path: Vec<Vec3>, parent: Option<usize>) -> usize {
        self.origins.push(origin);
        self.paths.push(path);
        add_joint(&mut self.rig.skeleton, joint, parent, Vec3::ZERO)
    }
}

fn is_seen(path: &[Vec3]) -> bool {
    path.iter().any(|point| point.is_finite())
}

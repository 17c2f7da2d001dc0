//! A person's points as the joints of one tree that starts at the pelvis, each with the path that it should follow.
//! Joints that a rig needs and the take lacks are derived.

use std::ops::Range;

use glam::Vec3;

use super::curves::{curve, typical};
use crate::body::centres::{CentreFinder, Centres, Limbs};
use crate::body::{Anatomy, Limb, Measurements};
use crate::model::{Body, Joint, RestJoint, Role, Side, Skeleton, Space};

pub const BACK: [Role; 3] = [Role::Spine, Role::Chest, Role::Neck];
/// The share of the way from the pelvis to the chest at which a derived spine lies.
const SPINE_SHARE: f32 = 0.2;

type Centre = fn(&Limbs<Vec3>) -> Vec3;
/// The joints of a marker set's rig.
const CENTRES: [(&str, Role, Centre); 10] = [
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

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Origin {
    /// This joint of the body.
    Recorded(usize),
    /// A joint centre that markers show.
    Estimated,
    /// Placed between other joints.
    Derived,
}

/// A skeleton, whose rest pose has parents but no offsets yet, and where the take has each of its joints.
#[derive(Default)]
pub struct Figure {
    pub skeleton: Skeleton,
    pub origins: Vec<Origin>,
    /// NaN where missing.
    pub paths: Vec<Vec<Vec3>>,
}

impl Figure {
    /// The rig that came with the file.
    pub fn of_rig(body: &Body, frames: Range<usize>) -> Self {
        let joints = 0..body.joint_count();
        let paths = joints.clone().map(|joint| recorded_path(body, joint, &frames)).collect();
        Self { skeleton: Skeleton::clone(&body.skeleton), origins: joints.map(Origin::Recorded).collect(), paths }
    }

    /// The joints that are seen, with the bones that the take has between them. They need not form one tree.
    pub fn of(Measurements { take, body, anatomy, .. }: &Measurements, frames: Range<usize>) -> Self {
        let mut figure = Self::default();
        if !body.skeleton.is_anatomical() {
            figure.add_centres(body, frames);
            return figure;
        }
        let mut stand_ins = vec![None; body.joint_count()];
        for &joint in anatomy.outwards() {
            let (path, parent) =
                (recorded_path(body, joint, &frames), anatomy.parent(joint).and_then(|at| stand_ins[at]));
            let is_real = is_seen(&path) && !body.skeleton.is_virtual(joint);
            let added =
                is_real.then(|| figure.add(body.skeleton.joints[joint].clone(), Origin::Recorded(joint), path, parent));
            stand_ins[joint] = added.or(parent);
        }
        if take.reading.space == Space::ImageWithDepth {
            figure.shrink_depth();
        }
        figure
    }

    /// A depth that was guessed from one picture is several times too large. It is scaled until the limbs are most like
    /// a person's in their proportions.
    fn shrink_depth(&mut self) {
        let pairs =
            Limb::BOTH.map(Limb::joints).into_iter().flat_map(|[root, hinge, end]| [[root, hinge], [hinge, end]]);
        let bones = pairs.chain([[Role::Hip, Role::Shoulder]]).flat_map(|[from, to]| {
            let bone = |side| {
                Some((
                    self.find(from, side)?,
                    self.find(to, side)?,
                    from.rest_position(side).distance(to.rest_position(side)),
                ))
            };
            Side::BOTH.map(bone).into_iter().flatten()
        });
        let bones: Vec<_> = bones.collect();
        let misfit = |scale: Vec3| {
            let of_frame = |frame: usize| {
                let sizes = bones.iter().map(|&(from, to, share)| {
                    (((self.paths[to][frame] - self.paths[from][frame]) * scale).length() / share).ln()
                });
                let mean = sizes.clone().sum::<f32>() / bones.len() as f32;
                sizes.map(|size| (size - mean).abs()).sum()
            };
            self.paths.first().and_then(|path| typical(path.len(), of_frame)).unwrap_or(0.0)
        };
        let scales = (0..8).map(|step| Vec3::ONE.with_z(0.75_f32.powi(step))).map(|scale| (misfit(scale), scale));
        let scale = scales.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec3::ONE, |(_, scale)| scale);
        self.paths.iter_mut().flatten().for_each(|point| *point *= scale);
    }

    fn add_centres(&mut self, body: &Body, frames: Range<usize>) {
        let finder = CentreFinder::of(body);
        let centres = curve(frames.len(), |frame| finder.locate(body.pose(frames.start + frame)));
        let mut add = |joint: Joint, origin, point: &dyn Fn(&Centres) -> Vec3| {
            let path: Vec<_> = centres.iter().map(point).collect();
            // With no knee, say, nothing shows how a leg bends, so the rig ends at the hip.
            let mut above = joint.role.into_iter().flat_map(Role::ancestry).skip(1);
            let is_cut_off = above
                .any(|role| CENTRES.iter().any(|centre| centre.1 == role) && self.find(role, joint.side).is_none());
            if is_seen(&path) && !is_cut_off {
                self.add(joint, origin, path, None);
            }
        };
        let rise =
            (Role::Spine.rest_position(Side::Centre) - Role::Pelvis.rest_position(Side::Centre)).y / 2.0 * body.size;
        add(central("Spine", Role::Spine), Origin::Estimated, &|all| all.pelvis + all.pelvis_axes.y_axis * rise);
        add(central("Chest", Role::Chest), Origin::Derived, &|all| all.chest);
        add(central("Head", Role::Head), Origin::Estimated, &|all| all.head);
        for side in Side::BOTH {
            for (name, role, centre) in CENTRES {
                let joint = Joint { name: format!("{side:?}{name}"), role: Some(role), side };
                add(joint, Origin::Estimated, &|all| centre(all.side(side)));
            }
        }
    }

    /// Joins the joints as a person's are, and puts them in a rig's order. The figure must have both hips.
    pub fn into_tree(mut self) -> Self {
        let pelvis = self.choose_pelvis();
        let is_on_back = |shoulder: usize| {
            self.part_above(shoulder, |role| role != Role::Clavicle).is_some_and(|above| self.has_role(above, &BACK))
        };
        let has_top = self.find(Role::Chest, Side::Centre).or(self.find(Role::Neck, Side::Centre)).is_some();
        if let Some(shoulders) =
            self.pair(Role::Shoulder).filter(|pair| !has_top && !pair.iter().all(|&at| is_on_back(at)))
        {
            self.add_between(central("Chest", Role::Chest), shoulders, 0.5, None);
        }
        if let (None, Some(pair)) = (self.find(Role::Head, Side::Centre), self.pair(Role::Ear).or(self.pair(Role::Eye)))
        {
            self.add_between(central("Head", Role::Head), pair, 0.5, None);
        }
        let parents: Vec<_> =
            self.all().map(|joint| (joint != pelvis).then(|| self.choose_parent(joint, pelvis))).collect();
        self.skeleton.rest_pose.iter_mut().zip(parents).for_each(|(rest, parent)| rest.parent = parent);
        self.add_spine_and_neck(pelvis);
        self.sorted(pelvis)
    }

    fn choose_pelvis(&mut self) -> usize {
        let hips = self.pair(Role::Hip).expect("the figure has both hips");
        let middle = self.between(hips, 0.5);
        // Some rigs have a second root on the floor, and Motive names the pelvis after the person.
        let holds_hips =
            |joint| hips.iter().all(|&hip| self.parent(hip) == Some(joint)) && !self.has_role(joint, &BACK);
        let candidates = self.all().filter(|&joint| self.has_role(joint, &[Role::Pelvis]) || holds_hips(joint));
        let recorded = self.nearest(&middle, candidates);
        let pelvis =
            recorded.unwrap_or_else(|| self.add(central("Pelvis", Role::Pelvis), Origin::Derived, middle, None));
        self.skeleton.joints.iter_mut().for_each(|joint| _ = joint.role.take_if(|role| *role == Role::Pelvis));
        (self.skeleton.joints[pelvis].role, self.skeleton.joints[pelvis].side) = (Some(Role::Pelvis), Side::Centre);
        pelvis
    }

    /// The take's own parent where a person has it. Keypoint sets draw the trunk as a box and the face as a chain,
    /// which no rig can move, so there the table of the body decides.
    fn choose_parent(&self, joint: usize, pelvis: usize) -> usize {
        let (Joint { role, side, .. }, own) = (&self.skeleton.joints[joint], self.parent(joint));
        let Some(role) = *role else {
            let parts = self.all().filter(|&other| {
                self.skeleton.joints[other].role.is_some()
                    && !self.ancestry(other).any(|above| above == joint && other != pelvis)
            });
            return own.or_else(|| self.nearest(&self.paths[joint], parts)).unwrap_or(pelvis);
        };
        let mut line: Vec<Role> = role.ancestry().collect();
        // Where the neck is the top of the back, the arms hang from it.
        if let Some(chest) = line.iter().position(|&above| above == Role::Chest).filter(|_| role.limb().is_some()) {
            line.insert(chest + 1, Role::Neck);
        }
        let is = |other: usize, role| {
            self.has_role(other, &[role]) && [*side, Side::Centre].contains(&self.skeleton.joints[other].side)
        };
        let by_table = line[1..]
            .iter()
            .find_map(|&above| self.nearest(&self.paths[joint], self.all().filter(|&other| is(other, above))));
        let by_table = by_table.unwrap_or(pelvis);
        let is_fit = |&above: &usize| {
            above == by_table || (above != pelvis && !role.is_on_face() && line.iter().any(|&role| is(above, role)))
        };
        self.part_above(joint, |_| true).filter(is_fit).and(own).unwrap_or(by_table)
    }

    /// The pelvis turns with the hips and the chest with the shoulders, so the back and the head each need a joint of
    /// their own to bend at.
    fn add_spine_and_neck(&mut self, pelvis: usize) -> Option<()> {
        let chest = Anatomy::of(&self.skeleton).fork(self.pair(Role::Shoulder)?).filter(|&chest| chest != pelvis)?;
        if self.parent(chest) == Some(pelvis) {
            let spine = self.add_between(central("Spine", Role::Spine), [pelvis, chest], SPINE_SHARE, Some(pelvis));
            self.skeleton.rest_pose[chest].parent = Some(spine);
        }
        let head = self
            .all()
            .find(|&joint| self.parent(joint) == Some(chest) && self.has_role(joint, &[Role::Head, Role::Nose]))?;
        let name = if self.find(Role::Neck, Side::Centre).is_some() { "UpperNeck" } else { "Neck" };
        let share = 1.0 + self.distance([chest, head])? / self.distance([pelvis, chest])? / 3.0;
        let neck = self.add_between(central(name, Role::Neck), [pelvis, chest], share, Some(chest));
        self.skeleton.rest_pose[head].parent = Some(neck);
        Some(())
    }

    /// The root first, and each joint directly followed by those below it.
    fn sorted(mut self, root: usize) -> Self {
        let order = depth_first(&Anatomy::of(&self.skeleton), root);
        Self {
            skeleton: self.skeleton.with_joints(&order),
            origins: order.iter().map(|&joint| self.origins[joint]).collect(),
            paths: order.iter().map(|&joint| std::mem::take(&mut self.paths[joint])).collect(),
        }
    }

    /// The median distance, if the two are ever seen together.
    pub fn distance(&self, [a, b]: [usize; 2]) -> Option<f32> {
        distance(&self.paths[a], &self.paths[b])
    }

    /// From the mean of some joints to the mean of others, in each frame.
    pub fn line(&self, from: &[usize], to: &[usize]) -> Vec<Vec3> {
        let mean = |joints: &[usize], frame: usize| {
            joints.iter().map(|&joint| self.paths[joint][frame]).sum::<Vec3>() / joints.len() as f32
        };
        curve(self.paths[0].len(), |frame| mean(to, frame) - mean(from, frame))
    }

    pub fn has_role(&self, joint: usize, roles: &[Role]) -> bool {
        self.skeleton.joints[joint].role.is_some_and(|role| roles.contains(&role))
    }

    pub fn find(&self, role: Role, side: Side) -> Option<usize> {
        self.skeleton.find(role, side)
    }

    pub fn pair(&self, role: Role) -> Option<[usize; 2]> {
        Some([self.find(role, Side::Left)?, self.find(role, Side::Right)?])
    }

    fn all(&self) -> Range<usize> {
        0..self.paths.len()
    }

    fn parent(&self, joint: usize) -> Option<usize> {
        self.skeleton.rest_pose[joint].parent
    }

    fn ancestry(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(joint), |&joint| self.parent(joint))
    }

    /// The nearest joint above this one that has a wanted role.
    fn part_above(&self, joint: usize, wanted: impl Fn(Role) -> bool) -> Option<usize> {
        self.ancestry(joint).find(|&above| self.skeleton.joints[above].role.is_some_and(&wanted))
    }

    fn nearest(&self, path: &[Vec3], among: impl Iterator<Item = usize>) -> Option<usize> {
        let distances = among.map(|joint| (joint, distance(path, &self.paths[joint]).unwrap_or(f32::MAX)));
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(joint, _)| joint)
    }

    fn between(&self, [from, to]: [usize; 2], share: f32) -> Vec<Vec3> {
        self.paths[from].iter().zip(&self.paths[to]).map(|(from, to)| from.lerp(*to, share)).collect()
    }

    fn add_between(&mut self, joint: Joint, ends: [usize; 2], share: f32, parent: Option<usize>) -> usize {
        self.add(joint, Origin::Derived, self.between(ends, share), parent)
    }

    fn add(&mut self, joint: Joint, origin: Origin, path: Vec<Vec3>, parent: Option<usize>) -> usize {
        self.skeleton.joints.push(joint);
        self.skeleton.rest_pose.push(RestJoint { parent, offset: Vec3::ZERO });
        self.origins.push(origin);
        self.paths.push(path);
        self.paths.len() - 1
    }
}

/// A joint and all those below it, each directly followed by its own.
pub fn depth_first(anatomy: &Anatomy, top: usize) -> Vec<usize> {
    let (mut order, mut waiting) = (Vec::new(), vec![top]);
    while let Some(joint) = waiting.pop() {
        order.push(joint);
        waiting.extend(anatomy.children(joint).iter().rev());
    }
    order
}

/// The joints below `top`, down to `end`.
pub fn chain(anatomy: &Anatomy, top: usize, end: usize) -> Vec<usize> {
    let mut chain: Vec<_> = anatomy.ancestry(end).take_while(|&joint| joint != top).collect();
    chain.reverse();
    chain
}

fn central(name: &str, role: Role) -> Joint {
    Joint { name: name.into(), role: Some(role), side: Side::Centre }
}

fn recorded_path(body: &Body, joint: usize, frames: &Range<usize>) -> Vec<Vec3> {
    curve(frames.len(), |frame| body.point(frames.start + frame, joint).unwrap_or(Vec3::NAN))
}

fn is_seen(path: &[Vec3]) -> bool {
    path.iter().any(|point| point.is_finite())
}

fn distance(a: &[Vec3], b: &[Vec3]) -> Option<f32> {
    typical(a.len(), |frame| a[frame].distance(b[frame]))
}

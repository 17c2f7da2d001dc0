//! Chooses the bones of one body.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use super::marker_sets::{self, MarkerSet};
use super::whole_body::{self, Parts};
use super::wiring::{self, role_count};
use super::{links, presets, up, virtual_points};
use crate::body::fit::{self, GOOD_MISFIT, WINNING_SHARE};
use crate::body::poses::Poses;
use crate::body::{confirm_roles, names};
use crate::detect::verdict::Verdict;
use crate::detect::{MIN_BODY_JOINTS, words};
use crate::error::{Error, Result};
use crate::model::{Basis, Bone, Joint, JointKey, Side, Skeleton, SkeletonKind};

const NAMED: &str = "named";
const HIERARCHY: &str = "hierarchy";
const CHOOSE_ANOTHER: &str = "choose another --skeleton, or describe the columns with --layout";
/// Names are overruled only by an order that fits at least this much better.
const OVERRULING_SHARE: f32 = 0.5;
/// Between the worst real take of a person and the best shuffled one.
pub const UNHUMAN_MISFIT: f32 = 1.0;

/// What `--skeleton` asks for.
#[derive(Debug, Clone)]
pub enum SkeletonChoice {
    Given(Skeleton),
    Markers(&'static MarkerSet),
    /// A body with hands and a face, in whichever order they fit.
    WholeBody,
    /// Bones from the joints' names.
    Named,
    /// The bones that the file declares.
    Hierarchy,
    Links,
}

impl SkeletonChoice {
    pub fn by_name(name: &str) -> Option<Self> {
        match name.to_lowercase().as_str() {
            NAMED => Some(Self::Named),
            HIERARCHY => Some(Self::Hierarchy),
            Skeleton::LINKS => Some(Self::Links),
            name if whole_body::is_name(name) => Some(Self::WholeBody),
            name => presets::find(name).map(Self::Given).or_else(|| marker_sets::find(name).map(Self::Markers)),
        }
    }

    pub fn names() -> Vec<&'static str> {
        let presets = presets::all().iter().map(|preset| preset.name.as_str());
        let marker_sets = marker_sets::all().iter().map(|set| set.name.as_str());
        presets
            .chain(["wholebody133", "holistic543"])
            .chain(marker_sets)
            .chain([NAMED, HIERARCHY, Skeleton::LINKS])
            .collect()
    }
}

/// One body's points, with what the file says of them.
pub struct PointSet<'a> {
    /// Empty strings where the file has no names.
    pub names: &'a [String],
    pub declared_bones: &'a [Bone],
    pub poses: &'a Poses,
}

impl PointSet<'_> {
    /// `modelled` are the points that the file lists as computed, and `parts` those that it names as hands or a face.
    pub fn choose(
        &self,
        choice: Option<&SkeletonChoice>,
        modelled: &BTreeSet<usize>,
        parts: &Parts,
    ) -> Result<Verdict<Skeleton>> {
        if matches!(choice, None | Some(SkeletonChoice::WholeBody))
            && self.declared_bones.is_empty()
            && let Some(whole) = whole_body::by_names(parts, self).or_else(|| whole_body::by_shape(self))
        {
            return Ok(Verdict { basis: choice.map_or(whole.basis, |_| Basis::Flag), ..whole });
        }
        let mut is_virtual = virtual_points::among(self.names);
        // A model may stand in for a marker that is not worn, as it does for the knee in a static trial.
        let is_no_marker = |point: &&usize| names::joints_named(&self.names[**point..][..1])[0].role.is_none();
        modelled.iter().filter(is_no_marker).for_each(|point| is_virtual[*point] = true);
        let (computed, real): (Vec<usize>, Vec<usize>) = (0..self.names.len()).partition(|&point| is_virtual[point]);
        let has_own_joints = matches!(choice, Some(SkeletonChoice::Given(_))) || !self.declared_bones.is_empty();
        if has_own_joints || computed.is_empty() || real.is_empty() {
            return self.choose_for_all(choice);
        }
        let chosen = self.with_points(real.iter().copied(), |real| real.choose_for_all(choice))?;
        let value = Skeleton { virtual_points: BTreeSet::from_iter(computed), ..self.widened(chosen.value, &real) };
        Ok(Verdict { value, ..chosen })
    }

    pub fn with_points<T>(&self, points: impl Iterator<Item = usize>, judge: impl FnOnce(&PointSet) -> T) -> T {
        let (points, names): (Vec<usize>, Vec<String>) = points.map(|point| (point, self.names[point].clone())).unzip();
        judge(&PointSet { names: &names, declared_bones: &[], poses: &self.poses.of_joints(&points) })
    }

    /// Extends a skeleton of some of the points to all. The others get no role or bone.
    fn widened(&self, mut skeleton: Skeleton, points: &[usize]) -> Skeleton {
        let own = std::mem::replace(&mut skeleton.joints, self.spelled_names().iter().map(plain_joint).collect());
        points.iter().zip(own).for_each(|(&point, joint)| skeleton.joints[point] = joint);
        skeleton.bones.iter_mut().for_each(|bone| bone.ends = bone.ends.map(|joint| points[joint]));
        skeleton
    }

    fn choose_for_all(&self, choice: Option<&SkeletonChoice>) -> Result<Verdict<Skeleton>> {
        let skeleton = match choice {
            None => return Ok(self.detect()),
            Some(SkeletonChoice::Given(skeleton)) => self.apply(skeleton)?,
            Some(SkeletonChoice::Markers(set)) => set.apply(self.names, self.poses)?,
            Some(SkeletonChoice::WholeBody) => {
                let cause = format!("the {} points do not form a body with a hand at each wrist", self.names.len());
                return Err(Error::new(cause).hint(CHOOSE_ANOTHER));
            }
            Some(SkeletonChoice::Named) => self.by_role(),
            Some(SkeletonChoice::Links) => self.linked(),
            Some(SkeletonChoice::Hierarchy) if self.declared_bones.is_empty() => {
                return Err(Error::new("the file lists no bones").hint("leave out --skeleton"));
            }
            Some(SkeletonChoice::Hierarchy) => self.with_bones(HIERARCHY, self.declared_bones.to_vec()),
        };
        Ok(Verdict::new(skeleton, Basis::Flag, "given with --skeleton"))
    }

    /// Names propose the roles, and the points confirm them. Where too few are confirmed, this is no body.
    pub fn detect(&self) -> Verdict<Skeleton> {
        let mut found = self.propose();
        let skeleton = &mut found.value;
        // A preset that its proportions chose has been tested.
        if found.basis == Basis::Inferred && skeleton.is_anatomical() {
            return found;
        }
        let flattened = up::has_stray_depth(skeleton, self.poses).then(|| self.poses.flattened());
        let poses = flattened.as_ref().unwrap_or(self.poses);
        let is_unhuman = self.declared_bones.is_empty() && skeleton.is_anatomical() && is_unhuman(skeleton, poses);
        confirm_roles(skeleton, poses);
        let (lost, kept) = (skeleton.lost_roles.len(), role_count(skeleton));
        if lost >= MIN_BODY_JOINTS && (is_unhuman || lost > kept) {
            found.basis = Basis::Unsure;
            found.evidence = "the names are those of a body's parts, but the points do not form a body".into();
        }
        found
    }

    fn propose(&self) -> Verdict<Skeleton> {
        if !self.declared_bones.is_empty() {
            let skeleton = self.with_bones(HIERARCHY, self.declared_bones.to_vec());
            return Verdict::new(skeleton, Basis::Declared, "the file lists the bones");
        }
        if let Some(skeleton) = marker_sets::recognise(self.names, self.poses) {
            return Verdict::new(skeleton, Basis::Declared, "the points have the labels of this marker set");
        }
        let unwired = self.with_bones(NAMED, Vec::new());
        if let Some(named) = self.has_names().then(|| self.by_names(&unwired)).flatten() {
            return self.unless_ruled_out(named);
        }
        let ranked = if role_count(&unwired) >= 3 && self.has_names() { Vec::new() } else { self.presets_in_order() };
        if let [(best, preset), ref rivals @ ..] = ranked[..]
            && best < GOOD_MISFIT
        {
            let (skeleton, count) = (self.in_order(preset), self.names.len());
            if let Some((_, rival)) = rivals.first().filter(|(rival, _)| best > WINNING_SHARE * rival) {
                let evidence = format!("the {} skeleton fits about as well", rival.name);
                return Verdict::new(skeleton, Basis::Unsure, evidence);
            }
            let evidence = format!("with these bones, the {count} points have human proportions");
            Verdict::new(skeleton, Basis::Inferred, evidence)
        } else if let Some(leading) = self.leading(presets::all()) {
            leading
        } else if let Some((_, preset)) = ranked.first().filter(|_| !self.has_names()) {
            let evidence = format!("{} has as many joints, but these points are not shaped like it", preset.name);
            Verdict::new(self.linked(), Basis::Unsure, evidence)
        } else {
            let evidence = "no known skeleton fits, so points that keep their distance are linked";
            Verdict::new(self.linked(), Basis::Inferred, evidence)
        }
    }

    /// The largest preset whose joints come first, with further points after them.
    fn leading(&self, presets: &[Skeleton]) -> Option<Verdict<Skeleton>> {
        let ranked = self.ranked(presets, |joints| joints < self.names.len() && !self.has_names());
        // With so many to try, one has to fit far better than is asked of a preset that has the right size.
        let good = ranked.into_iter().filter(|(misfit, _)| *misfit < OVERRULING_SHARE * UNHUMAN_MISFIT);
        let (_, preset) = good.max_by_key(|(misfit, preset)| (preset.joints.len(), Reverse(misfit.to_bits())))?;
        let count = preset.joints.len();
        let evidence = format!("with these bones, the first {count} points have human proportions");
        Some(Verdict::new(self.widened(preset.clone(), &Vec::from_iter(0..count)), Basis::Inferred, evidence))
    }

    /// The largest preset that has all its names here, or else bones by role if that joins more of the points.
    fn by_names(&self, unwired: &Skeleton) -> Option<Skeleton> {
        let points = self.points_by_key();
        let applied =
            presets::all().iter().filter_map(|own| Some((own, self.by_name(own, &points, own.joints.len())?)));
        // Two presets may have the same names in different orders.
        let largest = applied.min_by_key(|(preset, named)| (Reverse(preset.joints.len()), named.bones != preset.bones));
        // A ball with no side is no part of a foot.
        let is_a_part =
            |joint: &&Joint| joint.role.is_some_and(|role| role.limb().is_none() || joint.side != Side::Centre);
        let roles = |skeleton: &Skeleton| skeleton.joints.iter().filter(is_a_part).count();
        let are_centres = wiring::names_joint_centres(unwired);
        let preset = largest.filter(|(preset, named)| !are_centres || roles(named) == roles(preset));
        preset.map(|(_, named)| named).or_else(|| are_centres.then(|| self.by_role()))
    }

    fn unless_ruled_out(&self, named: Skeleton) -> Verdict<Skeleton> {
        let misfit = fit::best_misfit(&named, self.poses).unwrap_or(0.0);
        if misfit > GOOD_MISFIT
            && let Some(&(best, preset)) = self.presets_in_order().first()
            && best < GOOD_MISFIT.min(OVERRULING_SHARE * misfit)
        {
            let evidence = "the joint names give impossible bones, while this order gives human proportions";
            let order = &preset.name;
            let warning =
                format!("the joint names do not match the data, which is in {order} order; that order is used instead");
            return Verdict { warning: Some(warning), ..Verdict::new(preset.clone(), Basis::Inferred, evidence) };
        }
        Verdict::new(named, Basis::Declared, "the joint names say which body part each point is")
    }

    /// Those with as many joints as there are points, the best first.
    fn presets_in_order(&self) -> Vec<(f32, &'static Skeleton)> {
        self.ranked(presets::all(), |joints| joints == self.names.len())
    }

    /// The skeletons of a wanted size, each with its misfit on the first points. The best comes first.
    fn ranked<'s>(&self, skeletons: &'s [Skeleton], is_wanted: impl Fn(usize) -> bool) -> Vec<(f32, &'s Skeleton)> {
        let misfit =
            |own: &Skeleton| fit::best_misfit(own, &self.poses.of_joints(&Vec::from_iter(0..own.joints.len())));
        let wanted = skeletons.iter().filter(|own| is_wanted(own.joints.len()));
        wanted.filter_map(|own| Some((misfit(own)?, own))).sorted_by(|a, b| a.0.total_cmp(&b.0)).collect()
    }

    /// Puts a user's skeleton on the points, by name or by position.
    fn apply(&self, skeleton: &Skeleton) -> Result<Skeleton> {
        let (name, wanted, found) = (&skeleton.name, skeleton.joints.len(), self.names.len());
        let by_name = self.by_name(skeleton, &self.points_by_key(), wanted.min(found).div_ceil(2));
        let in_order = (wanted == found).then(|| self.in_order(skeleton));
        let misfit = |skeleton| fit::best_misfit(skeleton, self.poses).unwrap_or(0.0);
        match (by_name, in_order) {
            (Some(named), Some(_)) if misfit(skeleton) < OVERRULING_SHARE * misfit(&named) => Ok(skeleton.clone()),
            // Where the known names are all in their places, the unknown ones are too.
            (Some(named), Some(ordered)) if named.bones.iter().all(|bone| ordered.bones.contains(bone)) => Ok(ordered),
            (Some(applied), _) | (None, Some(applied)) => Ok(applied),
            (None, None) => self.leading(std::slice::from_ref(skeleton)).map(|own| own.value).ok_or_else(|| {
                let sizes = format!("the skeleton {name} has {wanted} joints, but the file has {found}");
                Error::new(sizes + ", and their names do not match").hint(CHOOSE_ANOTHER)
            }),
        }
    }

    /// The skeleton's roles and bones on the points that share its names, if at least `least` do.
    fn by_name(&self, skeleton: &Skeleton, points: &HashMap<JointKey, usize>, least: usize) -> Option<Skeleton> {
        let point_of = skeleton.joints.iter().map(|joint| points.get(&joint.key()).copied()).collect_vec();
        if point_of.iter().flatten().count() < least {
            return None;
        }
        let bones = skeleton.bones.iter().filter_map(|bone| {
            let [a, b] = bone.ends.map(|joint| point_of[joint]);
            Some(Bone { ends: [a?, b?], ..*bone }).filter(|_| a != b)
        });
        let mut applied = self.with_bones(&skeleton.name, bones.collect());
        for (joint, point) in skeleton.joints.iter().zip(point_of) {
            if let Some(point) = point {
                (applied.joints[point].role, applied.joints[point].side) = (joint.role, joint.side);
            }
        }
        Some(applied)
    }

    fn points_by_key(&self) -> HashMap<JointKey, usize> {
        self.names.iter().enumerate().rev().map(|(point, name)| (JointKey::of(name), point)).collect()
    }

    fn spelled_names(&self) -> Vec<String> {
        let or_number = |(name, index): (&String, _)| if name.is_empty() { format!("P{index}") } else { name.clone() };
        self.names.iter().zip(0..).map(or_number).collect()
    }

    pub fn in_order(&self, skeleton: &Skeleton) -> Skeleton {
        if self.has_names() { skeleton.clone().renamed(self.names) } else { skeleton.clone() }
    }

    fn by_role(&self) -> Skeleton {
        wiring::by_role(self.with_bones(NAMED, Vec::new()), self.poses)
    }

    fn linked(&self) -> Skeleton {
        let links = links::links(self.names.len(), self.poses);
        Skeleton { kind: SkeletonKind::Markers, ..self.with_bones(Skeleton::LINKS, links) }
    }

    fn with_bones(&self, name: &str, bones: Vec<Bone>) -> Skeleton {
        let joints = names::joints_named(&self.spelled_names());
        let mut skeleton = Skeleton { name: name.into(), joints, bones, ..Skeleton::default() };
        // A tail is only a hint, so the limbs' proportions decide.
        let is_no_person = || is_unhuman(&wiring::by_role(skeleton.clone(), self.poses), self.poses);
        if !self.has_names() || names::mention_an_animal(self.names) && is_no_person() {
            skeleton.joints.iter_mut().for_each(|joint| joint.role = None);
        }
        skeleton
    }

    /// `P0`, `P1`, ... only count the joints.
    pub fn has_names(&self) -> bool {
        self.names.iter().any(|name| !name.is_empty()) && words::numbering(self.names).is_none()
    }
}

/// A point that is no known part of a body.
pub fn plain_joint(name: impl ToString) -> Joint {
    Joint { name: name.to_string(), side: Side::Centre, role: None }
}

fn is_unhuman(skeleton: &Skeleton, poses: &Poses) -> bool {
    fit::best_misfit(skeleton, poses).is_some_and(|misfit| misfit > UNHUMAN_MISFIT)
}

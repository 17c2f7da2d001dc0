//! Chooses the bones of one body.

use std::collections::HashMap;

use super::marker_sets::{self, MarkerSet};
use super::whole_body::{self, Parts};
use super::{links, presets, up, virtual_points, wiring};
use crate::body::confirm_roles;
use crate::body::fit::{self, GOOD_MISFIT, WINNING_SHARE};
use crate::body::names;
use crate::body::poses::Poses;
use crate::detect::{MIN_BODY_JOINTS, words};
use crate::error::{Error, Result};
use crate::model::{Basis, Bone, Decision, Joint, JointKey, Side, Skeleton, SkeletonKind, Topic};

const LINKS: &str = "links";
const NAMED: &str = "named";
const HIERARCHY: &str = "hierarchy";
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
            LINKS => Some(Self::Links),
            name if whole_body::is_name(name) => Some(Self::WholeBody),
            name => presets::find(name).map(Self::Given).or_else(|| marker_sets::find(name).map(Self::Markers)),
        }
    }

    pub fn names() -> Vec<&'static str> {
        let marker_sets = marker_sets::all().iter().map(|set| set.name.as_str());
        presets::all()
            .iter()
            .map(|preset| preset.name.as_str())
            .chain(["wholebody133", "holistic543"])
            .chain(marker_sets)
            .chain([NAMED, HIERARCHY, LINKS])
            .collect()
    }
}

pub struct Chosen {
    pub skeleton: Skeleton,
    pub decision: Decision,
    pub warning: Option<String>,
}

/// One body's points, with what the file says of them.
pub struct PointSet<'a> {
    /// Empty strings where the file has no names.
    pub names: &'a [String],
    pub declared_bones: Vec<Bone>,
    pub poses: &'a Poses,
}

impl PointSet<'_> {
    /// `modelled` are the points that the file lists as computed, and `parts` those that it names as hands or a face.
    pub fn choose(&self, choice: Option<&SkeletonChoice>, modelled: &[usize], parts: &Parts) -> Result<Chosen> {
        if matches!(choice, None | Some(SkeletonChoice::WholeBody))
            && self.declared_bones.is_empty()
            && let Some(mut whole) = whole_body::by_names(parts, self).or_else(|| whole_body::by_shape(self))
        {
            whole.decision.basis = if choice.is_some() { Basis::Flag } else { whole.decision.basis };
            return Ok(whole);
        }
        let mut is_virtual = virtual_points::among(self.names);
        // A model may stand in for a marker that is not worn, as it does for the knee in a static trial.
        let is_no_marker = |point: &&usize| names::joints_named(&self.names[**point..][..1])[0].role.is_none();
        modelled.iter().filter(is_no_marker).for_each(|point| is_virtual[*point] = true);
        let real: Vec<usize> = (0..self.names.len()).filter(|&point| !is_virtual[point]).collect();
        let has_own_joints = matches!(choice, Some(SkeletonChoice::Given(_))) || !self.declared_bones.is_empty();
        if has_own_joints || [0, self.names.len()].contains(&real.len()) {
            return self.choose_for_all(choice);
        }
        let mut chosen = self.widened(self.with_points(&real, |real| real.choose_for_all(choice))?, &real);
        chosen.skeleton.virtual_points = (0..self.names.len()).filter(|&point| is_virtual[point]).collect();
        Ok(chosen)
    }

    pub fn with_points<T>(&self, points: &[usize], judge: impl FnOnce(&PointSet) -> T) -> T {
        let names: Vec<String> = points.iter().map(|&point| self.names[point].clone()).collect();
        judge(&PointSet { names: &names, declared_bones: Vec::new(), poses: &self.poses.of_joints(points) })
    }

    /// Extends a skeleton of some of the points to all. The others get no role or bone.
    fn widened(&self, mut chosen: Chosen, points: &[usize]) -> Chosen {
        let plain = |name| Joint { name, side: Side::Centre, role: None };
        let own = std::mem::replace(&mut chosen.skeleton.joints, self.spelled_names().into_iter().map(plain).collect());
        points.iter().zip(own).for_each(|(&point, joint)| chosen.skeleton.joints[point] = joint);
        chosen.skeleton.bones.iter_mut().for_each(|bone| bone.ends = bone.ends.map(|joint| points[joint]));
        chosen
    }

    fn choose_for_all(&self, choice: Option<&SkeletonChoice>) -> Result<Chosen> {
        let skeleton = match choice {
            None => return Ok(self.detect()),
            Some(SkeletonChoice::Given(skeleton)) => self
                .apply(skeleton)
                .or_else(|error| self.leading(std::slice::from_ref(skeleton)).map(|own| own.skeleton).ok_or(error))?,
            Some(SkeletonChoice::Markers(set)) => set.apply(self.names, self.poses)?,
            Some(SkeletonChoice::WholeBody) => {
                return Err(Error::new(format!(
                    "the {} points do not form a body with a hand at each wrist",
                    self.names.len()
                ))
                .hint("choose another --skeleton, or describe the columns with --layout"));
            }
            Some(SkeletonChoice::Named) => self.by_role(),
            Some(SkeletonChoice::Links) => self.linked(),
            Some(SkeletonChoice::Hierarchy) if self.declared_bones.is_empty() => {
                return Err(Error::new("the file lists no bones").hint("leave out --skeleton"));
            }
            Some(SkeletonChoice::Hierarchy) => self.with_bones(HIERARCHY, self.declared_bones.clone()),
        };
        Ok(chosen(skeleton, Basis::Flag, "given with --skeleton"))
    }

    /// Names propose the roles, and the points confirm them. Where too few are confirmed, this is no body.
    pub fn detect(&self) -> Chosen {
        let mut found = self.propose();
        // A preset that its proportions chose has been tested.
        if found.decision.basis == Basis::Inferred && found.skeleton.is_anatomical() {
            return found;
        }
        let flattened = up::has_stray_depth(&found.skeleton, self.poses).then(|| self.poses.flattened());
        let poses = flattened.as_ref().unwrap_or(self.poses);
        let is_unhuman = self.declared_bones.is_empty()
            && found.skeleton.is_anatomical()
            && fit::best_misfit(&found.skeleton, poses).is_some_and(|misfit| misfit > UNHUMAN_MISFIT);
        confirm_roles(&mut found.skeleton, poses);
        let (lost, kept) = (
            found.skeleton.lost_roles.len(),
            found.skeleton.joints.iter().filter(|joint| joint.role.is_some()).count(),
        );
        if lost >= MIN_BODY_JOINTS && (is_unhuman || lost > kept) {
            let evidence = "the names are those of a body's parts, but the points do not form a body";
            found.decision = Decision::new(Topic::Skeleton, &found.skeleton.name, Basis::Unsure, evidence);
        }
        found
    }

    fn propose(&self) -> Chosen {
        if !self.declared_bones.is_empty() {
            let skeleton = self.with_bones(HIERARCHY, self.declared_bones.clone());
            return chosen(skeleton, Basis::Declared, "the file lists the bones");
        }
        if let Some(skeleton) = marker_sets::recognise(self.names, self.poses) {
            return chosen(skeleton, Basis::Declared, "the points have the labels of this marker set");
        }
        let unwired = self.with_bones(NAMED, Vec::new());
        if let Some(named) = self.has_names().then(|| self.by_names(&unwired)).flatten() {
            return self.unless_ruled_out(named);
        }
        let has_roles = unwired.joints.iter().filter(|joint| joint.role.is_some()).count() >= 3;
        let ranked = if has_roles && self.has_names() { Vec::new() } else { self.presets_in_order() };
        match ranked[..] {
            [(best, preset), ref rivals @ ..] if best < GOOD_MISFIT => {
                let evidence = format!("with these bones, the {} points have human proportions", self.names.len());
                match rivals.first().filter(|(rival, _)| best > WINNING_SHARE * rival) {
                    None => chosen(self.in_order(preset), Basis::Inferred, evidence),
                    Some((_, rival)) => chosen(
                        self.in_order(preset),
                        Basis::Unsure,
                        format!("the {} skeleton fits about as well", rival.name),
                    ),
                }
            }
            _ => self.leading(presets::all()).unwrap_or_else(|| {
                let (basis, evidence) = match ranked.first().filter(|_| !self.has_names()) {
                    Some((_, Skeleton { name, .. })) => {
                        (Basis::Unsure, format!("{name} has as many joints, but these points are not shaped like it"))
                    }
                    None => (
                        Basis::Inferred,
                        "no known skeleton fits, so points that keep their distance are linked".into(),
                    ),
                };
                chosen(self.linked(), basis, evidence)
            }),
        }
    }

    /// The largest preset whose joints come first, with further points after them.
    fn leading(&self, presets: &[Skeleton]) -> Option<Chosen> {
        let leading = |preset: &Skeleton| Vec::from_iter(0..preset.joints.len());
        let smaller = presets.iter().filter(|preset| preset.joints.len() < self.names.len() && !self.has_names());
        let scored = smaller
            .filter_map(|preset| Some((fit::best_misfit(preset, &self.poses.of_joints(&leading(preset)))?, preset)));
        // With so many to try, one has to fit far better than is asked of a preset that has the right size.
        let good = scored.filter(|(misfit, _)| *misfit < OVERRULING_SHARE * UNHUMAN_MISFIT);
        let (_, preset) =
            good.max_by_key(|(misfit, preset)| (preset.joints.len(), std::cmp::Reverse(misfit.to_bits())))?;
        let evidence = format!("with these bones, the first {} points have human proportions", preset.joints.len());
        Some(self.widened(chosen(preset.clone(), Basis::Inferred, evidence), &leading(preset)))
    }

    /// The largest preset that has all its names here, or else bones by role if that joins more of the points.
    fn by_names(&self, unwired: &Skeleton) -> Option<Skeleton> {
        let points = self.points_by_key();
        let named =
            presets::all().iter().filter(|preset| preset.joints.iter().all(|joint| points.contains_key(&joint.key())));
        let applied = named.filter_map(|preset| Some((preset, self.by_name(preset, preset.joints.len())?)));
        // Two presets may have the same names in different orders.
        let largest =
            applied.min_by_key(|(preset, named)| (std::cmp::Reverse(preset.joints.len()), named.bones != preset.bones));
        // A ball with no side is no part of a foot.
        let is_a_part =
            |joint: &&Joint| joint.role.is_some_and(|role| role.limb().is_none() || joint.side != Side::Centre);
        let roles = |skeleton: &Skeleton| skeleton.joints.iter().filter(is_a_part).count();
        let are_centres = wiring::names_joint_centres(unwired);
        let preset = largest.filter(|(preset, named)| !are_centres || roles(named) == roles(preset));
        preset.map(|(_, named)| named).or_else(|| are_centres.then(|| self.by_role()))
    }

    fn unless_ruled_out(&self, named: Skeleton) -> Chosen {
        let misfit = fit::best_misfit(&named, self.poses).unwrap_or(0.0);
        if misfit > GOOD_MISFIT
            && let Some(&(best, preset)) = self.presets_in_order().first()
            && best < GOOD_MISFIT.min(OVERRULING_SHARE * misfit)
        {
            let evidence = "the joint names give impossible bones, while this order gives human proportions";
            let warning = format!(
                "the joint names do not match the data, which is in {} order; that order is used instead",
                preset.name
            );
            return Chosen { warning: Some(warning), ..chosen(preset.clone(), Basis::Inferred, evidence) };
        }
        chosen(named, Basis::Declared, "the joint names say which body part each point is")
    }

    /// Best first.
    fn presets_in_order(&self) -> Vec<(f32, &'static Skeleton)> {
        let same_size = presets::all().iter().filter(|preset| preset.joints.len() == self.names.len());
        let mut ranked: Vec<_> =
            same_size.filter_map(|preset| Some((fit::best_misfit(preset, self.poses)?, preset))).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked
    }

    /// Puts a user's skeleton on the points, by name or by position.
    fn apply(&self, skeleton: &Skeleton) -> Result<Skeleton> {
        let by_name = self.by_name(skeleton, skeleton.joints.len().min(self.names.len()).div_ceil(2));
        let in_order = (skeleton.joints.len() == self.names.len()).then(|| self.in_order(skeleton));
        let misfit = |skeleton| fit::best_misfit(skeleton, self.poses).unwrap_or(0.0);
        match (by_name, in_order) {
            (Some(named), Some(_)) if misfit(skeleton) < OVERRULING_SHARE * misfit(&named) => Ok(skeleton.clone()),
            // Where the known names are all in their places, the unknown ones are too.
            (Some(named), Some(ordered)) if named.bones.iter().all(|bone| ordered.bones.contains(bone)) => Ok(ordered),
            (Some(applied), _) | (None, Some(applied)) => Ok(applied),
            (None, None) => {
                let (name, wanted, found) = (&skeleton.name, skeleton.joints.len(), self.names.len());
                Err(Error::new(format!(
                    "the skeleton {name} has {wanted} joints, but the file has {found}, and their names do not match"
                ))
                .hint("choose another --skeleton, or describe the columns with --layout"))
            }
        }
    }

    /// The skeleton's roles and bones on the points that share its names, if at least `least` do.
    fn by_name(&self, skeleton: &Skeleton, least: usize) -> Option<Skeleton> {
        let points = self.points_by_key();
        let point_of: Vec<Option<usize>> =
            skeleton.joints.iter().map(|joint| points.get(&JointKey::of(&joint.name)).copied()).collect();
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
        let or_number =
            |(index, name): (usize, &String)| if name.is_empty() { format!("P{index}") } else { name.clone() };
        self.names.iter().enumerate().map(or_number).collect()
    }

    pub fn in_order(&self, skeleton: &Skeleton) -> Skeleton {
        if self.has_names() { skeleton.clone().renamed(self.names) } else { skeleton.clone() }
    }

    fn by_role(&self) -> Skeleton {
        let unwired = self.with_bones(NAMED, Vec::new());
        Skeleton { bones: wiring::bones_by_role(&unwired, self.poses), ..unwired }
    }

    fn linked(&self) -> Skeleton {
        let links = links::links(self.names.len(), self.poses);
        Skeleton { kind: SkeletonKind::Markers, ..self.with_bones(LINKS, links) }
    }

    fn with_bones(&self, name: &str, bones: Vec<Bone>) -> Skeleton {
        let mut joints = names::joints_named(&self.spelled_names());
        if !self.has_names() || self.is_shaped_like_an_animal(&joints) {
            joints.iter_mut().for_each(|joint| joint.role = None);
        }
        Skeleton { name: name.into(), joints, bones, ..Skeleton::default() }
    }

    /// A tail is only a hint, so the limbs' proportions decide.
    fn is_shaped_like_an_animal(&self, joints: &[Joint]) -> bool {
        names::mention_an_animal(self.names) && {
            let unwired = Skeleton { joints: joints.to_vec(), ..Skeleton::default() };
            let person = Skeleton { bones: wiring::bones_by_role(&unwired, self.poses), ..unwired };
            fit::best_misfit(&person, self.poses).is_some_and(|misfit| misfit > UNHUMAN_MISFIT)
        }
    }

    /// `P0`, `P1`, ... only count the joints.
    pub fn has_names(&self) -> bool {
        self.names.iter().any(|name| !name.is_empty()) && words::numbering(self.names).is_none()
    }
}

pub fn chosen(skeleton: Skeleton, basis: Basis, evidence: impl Into<String>) -> Chosen {
    Chosen { decision: Decision::new(Topic::Skeleton, &skeleton.name, basis, evidence), skeleton, warning: None }
}

//! Chooses the bones of one body.

use std::collections::HashMap;

use super::fit::{self, GOOD_MISFIT, WINNING_SHARE};
use super::marker_sets::{self, MarkerSet};
use super::poses::Poses;
use super::{links, presets, roles, virtual_points, wiring};
use crate::detect::words;
use crate::error::{Error, Result};
use crate::model::{Basis, Bone, Decision, Joint, JointKey, Skeleton, SkeletonKind, Topic};

const LINKS: &str = "links";
const NAMED: &str = "named";
const HIERARCHY: &str = "hierarchy";
/// Names are overruled only by an order that fits at least this much better.
const OVERRULING_SHARE: f32 = 0.5;
/// Between the worst real take of a person and the best shuffled one.
const UNHUMAN_MISFIT: f32 = 1.0;

/// What `--skeleton` asks for.
#[derive(Debug, Clone)]
pub enum SkeletonChoice {
    Given(Skeleton),
    Markers(&'static MarkerSet),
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
            name => presets::find(name).map(Self::Given).or_else(|| marker_sets::find(name).map(Self::Markers)),
        }
    }

    pub fn names() -> Vec<&'static str> {
        let marker_sets = marker_sets::all().iter().map(|set| set.name.as_str());
        presets::all()
            .iter()
            .map(|preset| preset.name.as_str())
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
    pub fn choose(&self, choice: Option<&SkeletonChoice>) -> Result<Chosen> {
        let has_own_joints = matches!(choice, Some(SkeletonChoice::Given(_))) || !self.declared_bones.is_empty();
        let is_virtual = virtual_points::among(self.names);
        if has_own_joints || !is_virtual.contains(&true) {
            return self.choose_for_all(choice);
        }
        let real: Vec<usize> = (0..self.names.len()).filter(|&point| !is_virtual[point]).collect();
        let names: Vec<String> = real.iter().map(|&point| self.names[point].clone()).collect();
        let poses = &self.poses.of_joints(&real);
        let chosen = PointSet { names: &names, declared_bones: Vec::new(), poses }.choose_for_all(choice)?;
        Ok(Chosen { skeleton: virtual_points::add_to(chosen.skeleton, &real, self.names), ..chosen })
    }

    fn choose_for_all(&self, choice: Option<&SkeletonChoice>) -> Result<Chosen> {
        let skeleton = match choice {
            None => return Ok(self.detect()),
            Some(SkeletonChoice::Given(skeleton)) => self.apply(skeleton)?,
            Some(SkeletonChoice::Markers(set)) => set.apply(self.names, self.poses)?,
            Some(SkeletonChoice::Named) => self.by_role(),
            Some(SkeletonChoice::Links) => self.linked(),
            Some(SkeletonChoice::Hierarchy) if self.declared_bones.is_empty() => {
                return Err(Error::new("the file lists no bones").hint("leave out --skeleton"));
            }
            Some(SkeletonChoice::Hierarchy) => self.with_bones(HIERARCHY, self.declared_bones.clone()),
        };
        Ok(chosen(skeleton, Basis::Flag, "given with --skeleton"))
    }

    fn detect(&self) -> Chosen {
        if !self.declared_bones.is_empty() {
            let skeleton = self.with_bones(HIERARCHY, self.declared_bones.clone());
            return chosen(skeleton, Basis::Declared, "the file lists the bones");
        }
        if let Some(skeleton) = marker_sets::recognise(self.names, self.poses) {
            return chosen(skeleton, Basis::Declared, "the points have the labels of this marker set");
        }
        let unwired = self.with_bones(NAMED, Vec::new());
        if self.has_names() && wiring::names_joint_centres(&unwired) {
            return self.by_names_unless_ruled_out();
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
            [(_, preset), ..] if !self.has_names() => {
                let evidence = format!("{} has as many joints, but these points are not shaped like it", preset.name);
                chosen(self.linked(), Basis::Unsure, evidence)
            }
            _ => chosen(
                self.linked(),
                Basis::Inferred,
                "no known skeleton fits, so points that keep their distance are linked",
            ),
        }
    }

    fn by_names_unless_ruled_out(&self) -> Chosen {
        let same_size = presets::all().iter().filter(|preset| preset.joints.len() == self.names.len());
        // Two presets may have the same names in different orders.
        let named = (same_size.filter_map(|preset| Some((preset, self.by_name(preset, self.names.len())?))))
            .min_by_key(|(preset, named)| named.bones != preset.bones)
            .map_or_else(|| self.by_role(), |(_, named)| named);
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
        let points: HashMap<_, _> =
            self.names.iter().enumerate().rev().map(|(point, name)| (JointKey::of(name), point)).collect();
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

    fn in_order(&self, skeleton: &Skeleton) -> Skeleton {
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
        let or_number =
            |(index, name): (usize, &String)| if name.is_empty() { format!("P{index}") } else { name.clone() };
        let names: Vec<String> = self.names.iter().enumerate().map(or_number).collect();
        let mut joints = roles::joints_named(&names);
        if !self.has_names() || self.is_shaped_like_an_animal(&joints) {
            joints.iter_mut().for_each(|joint| joint.role = None);
        }
        Skeleton { name: name.into(), joints, bones, ..Skeleton::default() }
    }

    /// A tail is only a hint, so the limbs' proportions decide.
    fn is_shaped_like_an_animal(&self, joints: &[Joint]) -> bool {
        roles::mention_an_animal(self.names) && {
            let unwired = Skeleton { joints: joints.to_vec(), ..Skeleton::default() };
            let person = Skeleton { bones: wiring::bones_by_role(&unwired, self.poses), ..unwired };
            fit::best_misfit(&person, self.poses).is_some_and(|misfit| misfit > UNHUMAN_MISFIT)
        }
    }

    /// `P0`, `P1`, ... only count the joints.
    fn has_names(&self) -> bool {
        self.names.iter().any(|name| !name.is_empty()) && words::numbering(self.names).is_none()
    }
}

pub fn chosen(skeleton: Skeleton, basis: Basis, evidence: impl Into<String>) -> Chosen {
    Chosen { decision: Decision::new(Topic::Skeleton, &skeleton.name, basis, evidence), skeleton, warning: None }
}

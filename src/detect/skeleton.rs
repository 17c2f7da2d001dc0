//! Chooses the bones of one body.

use std::collections::HashMap;

use super::fit::{self, GOOD_MISFIT, WINNING_SHARE};
use super::poses::Poses;
use super::{links, presets, roles, wiring, words};
use crate::error::{Error, Result};
use crate::model::{Basis, Bone, Decision, Skeleton, Topic};

const NAMED: &str = "named";
const HIERARCHY: &str = "hierarchy";
/// Names are overruled only by an order that fits at least this much better.
const OVERRULING_SHARE: f32 = 0.5;

/// What `--skeleton` asks for.
#[derive(Debug, Clone)]
pub enum SkeletonChoice {
    Given(Skeleton),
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
            name => presets::find(name).map(Self::Given),
        }
    }

    pub fn names() -> Vec<&'static str> {
        presets::all().iter().map(|preset| preset.name.as_str()).chain([NAMED, HIERARCHY, Skeleton::LINKS]).collect()
    }
}

pub struct Chosen {
    pub skeleton: Skeleton,
    pub decision: Decision,
    pub warning: Option<String>,
}

/// One body's points, with what the file says of them.
pub struct Subject<'a> {
    /// Empty strings where the file has no names.
    pub names: &'a [String],
    pub hierarchy: Vec<Bone>,
    pub poses: &'a Poses,
}

impl Subject<'_> {
    pub fn choose(&self, choice: Option<&SkeletonChoice>) -> Result<Chosen> {
        let skeleton = match choice {
            None => return Ok(self.detect()),
            Some(SkeletonChoice::Given(skeleton)) => self.dress_in(skeleton)?,
            Some(SkeletonChoice::Named) => self.by_role(),
            Some(SkeletonChoice::Links) => self.linked(),
            Some(SkeletonChoice::Hierarchy) if self.hierarchy.is_empty() => {
                return Err(Error::new("the file declares no hierarchy").hint("leave out --skeleton"));
            }
            Some(SkeletonChoice::Hierarchy) => self.with_bones(HIERARCHY, self.hierarchy.clone()),
        };
        Ok(chosen(skeleton, Basis::Flag, "given with --skeleton"))
    }

    fn detect(&self) -> Chosen {
        if !self.hierarchy.is_empty() {
            let skeleton = self.with_bones(HIERARCHY, self.hierarchy.clone());
            return chosen(skeleton, Basis::Declared, "the file gives each joint's parent");
        }
        let unwired = self.with_bones(NAMED, Vec::new());
        if self.has_names() && wiring::names_joint_centres(&unwired) {
            return self.by_names_unless_ruled_out();
        }
        let has_roles = unwired.joints.iter().filter(|joint| joint.role.is_some()).count() >= 3;
        let ranked = if has_roles && self.has_names() { Vec::new() } else { self.presets_in_order() };
        match ranked[..] {
            [(best, preset), ref rivals @ ..] if best < GOOD_MISFIT => {
                let evidence = format!("in this order the {} points have a body's proportions", self.names.len());
                match rivals.first().filter(|(rival, _)| best > WINNING_SHARE * rival) {
                    None => chosen(self.in_order(preset), Basis::Inferred, evidence),
                    Some((_, rival)) => {
                        chosen(self.in_order(preset), Basis::Unsure, format!("{} fits about as well", rival.name))
                    }
                }
            }
            [(_, preset), ..] if !self.has_names() => {
                let evidence = format!("{} has as many joints, but these points are not shaped like it", preset.name);
                chosen(self.linked(), Basis::Unsure, evidence)
            }
            _ => chosen(self.linked(), Basis::Inferred, "points that keep their distance are linked"),
        }
    }

    fn by_names_unless_ruled_out(&self) -> Chosen {
        let same_size = presets::all().iter().filter(|preset| preset.joints.len() == self.names.len());
        let preset = same_size.filter_map(|preset| self.by_name(preset, self.names.len())).next();
        let named = preset.unwrap_or_else(|| self.by_role());
        let misfit = fit::best_misfit(&named, self.poses).unwrap_or(0.0);
        if misfit > GOOD_MISFIT
            && let Some(&(best, preset)) = self.presets_in_order().first()
            && best < GOOD_MISFIT.min(OVERRULING_SHARE * misfit)
        {
            let evidence = "under the file's names the bones are not a body's, and in this order they are";
            let warning = format!("the joint names do not match the data, which is in {} order", preset.name);
            return Chosen { warning: Some(warning), ..chosen(preset.clone(), Basis::Inferred, evidence) };
        }
        chosen(named, Basis::Declared, "the joints' names tell their roles")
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
    fn dress_in(&self, skeleton: &Skeleton) -> Result<Skeleton> {
        let by_name = self.by_name(skeleton, skeleton.joints.len().min(self.names.len()).div_ceil(2));
        let in_order = (skeleton.joints.len() == self.names.len()).then(|| self.in_order(skeleton));
        let misfit = |skeleton| fit::best_misfit(skeleton, self.poses).unwrap_or(0.0);
        match (by_name, in_order) {
            (Some(named), Some(_)) if misfit(skeleton) < OVERRULING_SHARE * misfit(&named) => Ok(skeleton.clone()),
            // Where the known names are all in their places, the unknown ones are too.
            (Some(named), Some(ordered)) if named.bones.iter().all(|bone| ordered.bones.contains(bone)) => Ok(ordered),
            (Some(dressed), _) | (None, Some(dressed)) => Ok(dressed),
            (None, None) => {
                let (name, wanted, found) = (&skeleton.name, skeleton.joints.len(), self.names.len());
                Err(Error::new(format!(
                    "the skeleton {name} has {wanted} joints, and the file has {found} with other names"
                ))
                .hint("choose another --skeleton, or describe the columns with --layout"))
            }
        }
    }

    /// The skeleton's roles and bones on the points that share its names, if at least `least` do.
    fn by_name(&self, skeleton: &Skeleton, least: usize) -> Option<Skeleton> {
        let points: HashMap<_, _> =
            self.names.iter().enumerate().rev().map(|(point, name)| (roles::identity(name), point)).collect();
        let point_of: Vec<Option<usize>> =
            skeleton.joints.iter().map(|joint| points.get(&roles::identity(&joint.name)).copied()).collect();
        if point_of.iter().flatten().count() < least {
            return None;
        }
        let bones = skeleton.bones.iter().filter_map(|bone| {
            let [a, b] = bone.ends.map(|joint| point_of[joint]);
            Some(Bone { ends: [a?, b?], ..*bone }).filter(|_| a != b)
        });
        let mut dressed = self.with_bones(&skeleton.name, bones.collect());
        for (joint, point) in skeleton.joints.iter().zip(point_of) {
            if let Some(point) = point {
                (dressed.joints[point].role, dressed.joints[point].side) = (joint.role, joint.side);
            }
        }
        Some(dressed)
    }

    fn in_order(&self, skeleton: &Skeleton) -> Skeleton {
        let mut dressed = skeleton.clone();
        if self.has_names() {
            dressed.joints.iter_mut().zip(self.names).for_each(|(joint, name)| joint.name.clone_from(name));
        }
        dressed
    }

    fn by_role(&self) -> Skeleton {
        let unwired = self.with_bones(NAMED, Vec::new());
        Skeleton { bones: wiring::bones_by_role(&unwired, self.poses), ..unwired }
    }

    fn linked(&self) -> Skeleton {
        self.with_bones(Skeleton::LINKS, links::links(self.names.len(), self.poses))
    }

    fn with_bones(&self, name: &str, bones: Vec<Bone>) -> Skeleton {
        let or_number =
            |(index, name): (usize, &String)| if name.is_empty() { format!("P{index}") } else { name.clone() };
        let names: Vec<String> = self.names.iter().enumerate().map(or_number).collect();
        let mut joints = roles::joints_named(&names);
        if !self.has_names() {
            joints.iter_mut().for_each(|joint| joint.role = None);
        }
        Skeleton { name: name.into(), joints, bones }
    }

    /// `P0`, `P1`, ... only count the joints.
    fn has_names(&self) -> bool {
        self.names.iter().any(|name| !name.is_empty()) && words::numbering(self.names).is_none()
    }
}

fn chosen(skeleton: Skeleton, basis: Basis, evidence: impl Into<String>) -> Chosen {
    Chosen { decision: Decision::new(Topic::Skeleton, &skeleton.name, basis, evidence), skeleton, warning: None }
}

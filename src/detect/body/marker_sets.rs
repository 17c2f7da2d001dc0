//! The marker sets of motion labs, which `data/markers/` describes, and the lines that make them look like people.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use itertools::Itertools;
use serde::Deserialize;

use super::{links, skeleton_file};
use crate::body::names;
use crate::body::poses::Poses;
use crate::error::{Error, Result};
use crate::model::{Bone, JointKey, Skeleton, SkeletonKind, without_prefix};

/// A file must have this many of a set's `signs` to be taken for it.
const MIN_SIGNS: usize = 2;
/// The set's lines must reach this many of a file's points, as those for the legs and the pelvis do, or else two in five.
const MIN_DRAWN: usize = 14;

/// Only the left side is listed, and the right mirrors it. Labs add and leave out markers, so all are optional.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MarkerSet {
    pub name: String,
    /// Labels that a skeleton of joint centres would not have.
    signs: Vec<String>,
    /// Chains of markers. A chain passes over those that a file lacks.
    bones: Vec<Vec<String>>,
    /// Chains that cross joints, so that their lengths change.
    #[serde(default)]
    loose_bones: Vec<Vec<String>>,
    /// For labels that `data/body.toml` does not know.
    #[serde(default)]
    roles: BTreeMap<String, String>,
}

static SETS: LazyLock<[MarkerSet; 8]> = LazyLock::new(|| {
    let texts = [
        include_str!("../../../data/markers/plug-in-gait.toml"),
        include_str!("../../../data/markers/plug-in-gait-segments.toml"),
        include_str!("../../../data/markers/helen-hayes.toml"),
        include_str!("../../../data/markers/qualisys-sports.toml"),
        include_str!("../../../data/markers/optitrack-baseline.toml"),
        include_str!("../../../data/markers/cast.toml"),
        include_str!("../../../data/markers/opencap.toml"),
        include_str!("../../../data/markers/xsens.toml"),
    ];
    texts.map(|text| toml::from_str(text).expect("the embedded marker sets are valid"))
});

pub fn all() -> &'static [MarkerSet] {
    &*SETS
}

pub fn find(name: &str) -> Option<&'static MarkerSet> {
    all().iter().find(|set| set.name == name)
}

/// The skeleton of the set that draws the most of these points, if the labels are those of any.
pub fn recognise(names: &[String], poses: &Poses) -> Option<Skeleton> {
    let labels = Labels::of(names, poses);
    let drawn = |set: &MarkerSet| set.bones(&labels).iter().flat_map(|bone| bone.ends).unique().count();
    let has_signs = |set: &&MarkerSet| labels.on_both_sides(&set.signs).iter().flatten().unique().count() >= MIN_SIGNS;
    let set = all().iter().filter(has_signs).max_by_key(|set| drawn(set))?;
    (drawn(set) >= MIN_DRAWN || 5 * drawn(set) >= 2 * names.len()).then(|| set.apply(names, poses).ok())?
}

/// Whether a label is mirrored: first as it is listed, then on the other side.
const SIDES: [bool; 2] = [false, true];

/// A file's points, by their labels.
struct Labels(HashMap<JointKey, usize>);

impl Labels {
    /// Some exports put the subject first with an underscore, as in `Anna_LASI`. Markers that are worn only for
    /// calibration keep their columns, and are passed over.
    fn of(names: &[String], poses: &Poses) -> Self {
        let is_worn =
            |(point, _): &(usize, &str)| poses.is_empty() || poses.iter().any(|pose| pose[*point].is_finite());
        let labels = || names.iter().map(|name| without_prefix(name)).enumerate().rev().filter(is_worn);
        let mut counts = HashMap::new();
        let unprefixed = labels().filter_map(|(point, label)| {
            let (prefix, label) = label.split_once('_')?;
            let count = || names.iter().filter(|name| without_prefix(name).starts_with(prefix)).count();
            let is_common = 2 * *counts.entry(prefix).or_insert_with(count) > names.len();
            (is_common && !["l", "L", "r", "R"].contains(&prefix)).then_some((point, label))
        });
        Self(unprefixed.chain(labels()).map(|(point, label)| (JointKey::of(label), point)).collect())
    }

    fn point(&self, label: &str, is_mirrored: bool) -> Option<usize> {
        let key = JointKey::of(label);
        self.0.get(&if is_mirrored { key.mirrored() } else { key }).copied()
    }

    /// The points that have these labels, and those that have their mirror images.
    fn on_both_sides(&self, labels: &[String]) -> [Vec<usize>; 2] {
        SIDES.map(|is_mirrored| labels.iter().filter_map(|label| self.point(label, is_mirrored)).collect())
    }
}

impl MarkerSet {
    /// Markers that the set does not list stay points.
    pub fn apply(&self, names: &[String], poses: &Poses) -> Result<Skeleton> {
        let labels = Labels::of(names, poses);
        let mut bones = self.bones(&labels);
        if bones.is_empty() {
            return Err(Error::new(format!("the file's labels are not those of the marker set {}", self.name))
                .hint("leave out --skeleton, or describe the markers in a skeleton file"));
        }
        // A chain that passes over a marker may cross a joint.
        bones.iter_mut().for_each(|bone| bone.rigid &= links::steady_pair(bone.ends, poses).is_some());
        let mut joints = names::joints_named(names);
        for ((label, role), is_mirrored) in self.roles.iter().cartesian_product(SIDES) {
            if let Some(joint) = labels.point(label, is_mirrored).map(|point| &mut joints[point]) {
                skeleton_file::set_role(joint, role).expect("the embedded marker sets are valid");
                joint.side = if is_mirrored { joint.side.opposite() } else { joint.side };
            }
        }
        // A marker along a limb has no role, but it is drawn in the colour of its side.
        for (key, &point) in &labels.0 {
            if labels.0.get(&key.clone().mirrored()).is_some_and(|&twin| twin != point) {
                joints[point].side = key.side();
            }
        }
        Ok(Skeleton { name: self.name.clone(), kind: SkeletonKind::Markers, joints, bones, ..Skeleton::default() })
    }

    fn bones(&self, labels: &Labels) -> Vec<Bone> {
        let mut bones = Vec::new();
        for (chains, rigid) in [(&self.bones, true), (&self.loose_bones, false)] {
            let chains = chains.iter().flat_map(|chain| labels.on_both_sides(chain));
            let pairs = chains.flat_map(|points| points.into_iter().tuple_windows()).filter(|(a, b)| a != b);
            bones.extend(pairs.map(|(a, b)| Bone { ends: [a.min(b), a.max(b)], rigid }));
        }
        bones.into_iter().unique_by(|bone| bone.ends).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn recognised(names: &str) -> Option<Skeleton> {
        recognise(&names.split(' ').map(String::from).collect::<Vec<_>>(), &Poses::default())
    }

    #[test]
    fn each_set_is_known_by_its_own_labels_and_hangs_together() {
        for set in all() {
            let mut names = [set.bones.concat(), set.loose_bones.concat()].concat();
            names.sort();
            names.dedup();
            let mut skeleton = recognised(&names.join(" ")).expect(&set.name);
            skeleton.bones.iter_mut().for_each(|bone| bone.rigid = true);
            let anatomy = crate::body::Anatomy::of(&skeleton);
            let pieces = (0..names.len()).filter(|joint| anatomy.parent(*joint).is_none()).count();
            assert_eq!((&skeleton.name, pieces), (&set.name, 1));
        }
    }

    #[test]
    fn the_right_side_mirrors_the_left_under_any_prefix() {
        for prefix in ["", "A22:", "Anna_"] {
            let names = ["LASI", "RASI", "SACR", "RKNE", "RANK"].map(|label| format!("{prefix}{label}"));
            let bones = recognised(&names.join(" ")).unwrap().bones;
            assert!(
                [[0, 1], [0, 2], [1, 2], [1, 3], [3, 4]].iter().all(|ends| bones.iter().any(|bone| bone.ends == *ends))
            );
        }
    }

    #[test]
    fn joint_centres_are_no_marker_set() {
        assert_eq!(
            recognised("LShoulder LElbow LWrist LThigh LKnee LShin LAnkle LHeel LToe RThigh RKnee RToe Chest"),
            None
        );
    }
}

//! The text format of skeletons, in which the presets are written too. `docs/skeletons.md` describes it.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;
use serde::de::value::{Error as WordError, StrDeserializer};
use toml::Spanned;

use crate::body::names;
use crate::error::{Error, Result};
use crate::limits::{MAX_JOINTS, MAX_SKELETON_BYTES};
use crate::model::{Bone, Joint, Role, Side, Skeleton};

const VERSION: u32 = 1;

type Name = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SkeletonFile {
    version: Option<Spanned<u32>>,
    name: Option<String>,
    joints: Spanned<Vec<Name>>,
    #[serde(default)]
    bones: Vec<Vec<Name>>,
    #[serde(default)]
    loose_bones: Vec<Vec<Name>>,
    #[serde(default)]
    roles: BTreeMap<Name, String>,
}

pub fn parse(text: &str) -> Result<Skeleton> {
    if text.len() > MAX_SKELETON_BYTES {
        return Err(Error::new(format!("a skeleton file is limited to {} MiB", MAX_SKELETON_BYTES >> 20)));
    }
    let fault = |offset: usize, cause: String| {
        Error::new(cause).at_line(1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count() as u64)
    };
    let file: SkeletonFile =
        toml::from_str(text).map_err(|error| fault(error.span().unwrap_or_default().start, error.message().into()))?;
    if let Some(version) = file.version.filter(|version| *version.get_ref() != VERSION) {
        return Err(fault(version.span().start, format!("version {version} is not one that this skelplay reads")));
    }
    let names = file.joints.get_ref();
    if !(1..=MAX_JOINTS).contains(&names.len()) {
        return Err(fault(file.joints.span().start, format!("a skeleton has 1 to {MAX_JOINTS} joints")));
    }
    let mut indices = HashMap::new();
    for (index, name) in names.iter().enumerate() {
        if indices.insert(name.get_ref(), index).is_some() {
            return Err(fault(name.span().start, format!("the joint \"{name}\" is listed twice")));
        }
    }
    let index_of = |name: &Name| {
        let unknown = || fault(name.span().start, format!("\"{name}\" is not among the joints"));
        indices.get(name.get_ref()).copied().ok_or_else(unknown)
    };

    let mut joints = names::joints_named(&names.iter().map(|name| name.get_ref().clone()).collect::<Vec<_>>());
    for (name, role) in &file.roles {
        set_role(&mut joints[index_of(name)?], role).map_err(|error| fault(name.span().start, error.to_string()))?;
    }
    let mut bones = Vec::new();
    for (chains, rigid) in [(&file.bones, true), (&file.loose_bones, false)] {
        for pair in chains.iter().flat_map(|chain| chain.windows(2)) {
            let ends = [index_of(&pair[0])?, index_of(&pair[1])?];
            if ends[0] == ends[1] {
                return Err(fault(pair[1].span().start, format!("a bone joins \"{}\" to itself", pair[1])));
            }
            bones.push(Bone { ends, rigid });
        }
    }
    Ok(Skeleton { name: file.name.unwrap_or_else(|| "custom".into()), joints, bones, ..Skeleton::default() })
}

/// Reads `left knee`, `pelvis`, `right` or `none`.
pub fn set_role(joint: &mut Joint, text: &str) -> Result<(), WordError> {
    (joint.side, joint.role) = (Side::Centre, None);
    for word in text.to_lowercase().split_whitespace().filter(|word| *word != "none") {
        match Side::deserialize(StrDeserializer::<WordError>::new(word)) {
            Ok(side) => joint.side = side,
            Err(_) => joint.role = Some(Role::deserialize(StrDeserializer::new(word))?),
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chains_become_bones_and_roles_can_be_given() {
        let skeleton = parse("joints = ['a', 'b', 'c']\nbones = [['a', 'b', 'c']]\n[roles]\nb = 'Left knee'").unwrap();
        assert_eq!(skeleton.bones.iter().map(|bone| bone.ends).collect::<Vec<_>>(), [[0, 1], [1, 2]]);
        assert_eq!(skeleton.find(Role::Knee, Side::Left), Some(1));
    }

    #[test]
    fn a_fault_names_its_line() {
        let message = |text| parse(text).unwrap_err().to_string();
        assert_eq!(message("joints = ['a']\n\nbones = [['a', 'z']]"), "line 3: \"z\" is not among the joints");
        assert!(message("joints = ['a']\n[roles]\na = 'kne'").contains("`knee`"));
        assert!(message("version = 2\njoints = ['a']").starts_with("line 1: version 2"));
    }
}

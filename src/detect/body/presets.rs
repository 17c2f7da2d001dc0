//! The skeletons that skelplay knows by name.

use std::sync::LazyLock;

use super::skeleton_file;
use crate::model::Skeleton;

macro_rules! embed {
    ($($name:literal),*) => { [$(include_str!(concat!("../../../data/skeletons/", $name, ".toml"))),*] };
}

static PRESETS: LazyLock<Vec<Skeleton>> = LazyLock::new(|| {
    let texts = embed!(
        "kinect2",
        "kinect1",
        "msr20",
        "utd20",
        "azure32",
        "openni15",
        "mediapipe33",
        "hand21",
        "coco17",
        "coco18",
        "body25",
        "halpe26",
        "h36m17",
        "h36m32",
        "smpl22",
        "smpl24",
        "coco23",
        "xsens23",
        "openxr26"
    );
    texts.iter().map(|text| skeleton_file::parse(text).expect("the embedded skeletons are valid")).collect()
});

pub fn all() -> &'static [Skeleton] {
    &PRESETS
}

/// Whether some preset or whole body has this many joints.
pub fn any_has(joints: usize) -> bool {
    all().iter().any(|preset| preset.joints.len() == joints) || super::whole_body::sizes().any(|(_, all)| all == joints)
}

/// The frame rate of the sensor that tracks this skeleton, where it has one. MSR Action3D was saved at another.
pub fn sensor_fps(skeleton: &Skeleton) -> Option<f64> {
    ["kinect1", "kinect2", "utd20", "azure32"].contains(&skeleton.name.as_str()).then_some(30.0)
}

pub fn find(name: &str) -> Option<Skeleton> {
    all().iter().find(|preset| preset.name.eq_ignore_ascii_case(name)).cloned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::body::Anatomy;
    use crate::model::{Role, Side};

    #[test]
    fn a_presets_name_ends_in_its_joint_count_or_is_a_kinect() {
        for preset in all().iter().filter(|preset| !preset.name.starts_with("kinect")) {
            assert!(preset.name.ends_with(&preset.joints.len().to_string()), "{}", preset.name);
        }
    }

    #[test]
    fn every_body_has_whole_limbs_on_both_sides() {
        for preset in all().iter().filter(|preset| preset.with_role(Role::Elbow).next().is_some()) {
            for side in Side::BOTH {
                for limb in [[Role::Shoulder, Role::Elbow, Role::Wrist], [Role::Hip, Role::Knee, Role::Ankle]] {
                    let [root, middle, end] =
                        limb.map(|role| Anatomy::of(preset).joint(role, side).expect(&preset.name));
                    let neighbours: Vec<_> = preset.neighbours(middle).collect();
                    assert_eq!(neighbours, [root, end], "{}", preset.name);
                }
            }
        }
    }

    #[test]
    fn kinect2_has_26_bones_and_its_feet_at_15_and_19() {
        let kinect = find("kinect2").unwrap();
        assert_eq!((kinect.joints.len(), kinect.bones.len()), (25, 26));
        assert_eq!(Side::BOTH.map(|side| Anatomy::of(&kinect).joint(Role::Foot, side)), [Some(15), Some(19)]);
        assert_eq!(kinect.bones.iter().filter(|bone| !bone.rigid).count(), 2);
    }
}

//! What a take must have before rotations can be told from it.

use crate::analysis::check::is_mirrored;
use crate::body::{Anatomy, Limb};
use crate::error::{Error, Result};
use crate::model::{Body, Recording, Role, Side, Space};

/// `job` is what needs the depth, such as `a rig`.
pub fn require_depth(take: &Recording, job: &str) -> Result<()> {
    if take.reading.space != Space::Flat {
        return Ok(());
    }
    let cause = format!("the take is 2D, and depth is needed for {job}");
    Err(Error::new(cause).in_file(&take.name).hint("use the 3D output of the tracker, which has x, y and z"))
}

/// The error of a take that has too few joints for `job`.
pub fn too_few_joints(job: &str, is_found: impl Fn(Role, Side) -> bool) -> Error {
    let cause = format!("the take has too few joints of a person for {job}; missing: {}", missing_joints(is_found));
    Error::new(cause).hint(
        "if this is a whole person, say which joint is which with --skeleton; animals and objects are not supported",
    )
}

/// Lists the limb joints for which `is_found` is false, as in `left wrist, ankles`.
pub fn missing_joints(is_found: impl Fn(Role, Side) -> bool) -> String {
    let missing = Limb::BOTH.into_iter().flat_map(Limb::joints).filter_map(|role| {
        match Side::BOTH.map(|side| is_found(role, side)) {
            [true, true] => None,
            [false, true] => Some(format!("left {role}")),
            [true, false] => Some(format!("right {role}")),
            [false, false] => Some(format!("{role}s")),
        }
    });
    missing.collect::<Vec<_>>().join(", ")
}

/// Whether any frame has a point with this role.
pub fn is_recorded(body: &Body, role: Role, side: Side) -> bool {
    let mut joints = Anatomy::of(&body.skeleton).parts().filter(|&(_, is, on)| (is, on) == (role, side));
    joints.any(|(joint, ..)| body.frames().any(|frame| body.point(frame, joint).is_some()))
}

/// A reason to distrust the rotations that this take gives.
pub fn warning(take: &Recording) -> Option<&'static str> {
    if take.reading.space == Space::ImageWithDepth {
        return Some(
            "the depth in this file is only a guess, which distorts every angle; use the tracker's world coordinates",
        );
    }
    is_mirrored(take).then_some("the take is a mirror image, so knees and elbows bend the wrong way; add --mirror")
}

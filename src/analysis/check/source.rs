//! What the sensor or the exporter put into a take: guessed joints, stray reflections and calibration poses.

use super::checked_body::CheckedBody;
use crate::analysis::landmarks::{Landmark, MOSTLY_GUESSED, guessed_share, sampled_frames};
use crate::analysis::words;
use crate::model::{Body, Finding, Fix, Kind, Recording, Role, Side};

/// A point that is no known part of a body, and is seen less than this share as often as the best, is a reflection.
const SELDOM_SEEN: f32 = 0.25;
/// How lab software starts the names of points that nobody has labelled.
const UNLABELLED: [&str; 4] = ["*", "unlabel", "unidentified", "unnamed"];
/// The hinge and the end of each limb.
const LIMBS: [[Role; 2]; 2] = [[Role::Elbow, Role::Wrist], [Role::Knee, Role::Ankle]];

pub fn check(checked: &CheckedBody) -> impl Iterator<Item = Finding> {
    let always_guessed = |&joint: &usize| checked.main[joint] && guessed_share(checked.body, joint) >= MOSTLY_GUESSED;
    let single_joints = (0..checked.body.joint_count()).filter(always_guessed).collect();
    let of_joints = guessed(checked, single_joints).map(|finding| finding.only_a_note_if(true));
    [guessed(checked, checked.unseen_limbs.clone()), of_joints, reflections(checked), calibration(checked)]
        .into_iter()
        .flatten()
}

/// The joints of the limbs whose hinge and end were both guessed. A Kinect guesses some single joints in every take,
/// but a whole limb only when it is hidden or out of view.
pub fn unseen_limbs(body: &Body) -> Vec<usize> {
    // A tracker that is sure of nothing only has a low scale.
    if Landmark((0..body.joint_count()).collect()).is_mostly_guessed(body) {
        return Vec::new();
    }
    let limb = |side, roles: [Role; 2]| {
        let joints: Option<Vec<usize>> = roles.into_iter().map(|role| body.skeleton.find(role, side)).collect();
        joints.map(Landmark).filter(|limb| limb.is_mostly_guessed(body))
    };
    Side::BOTH
        .into_iter()
        .flat_map(|side| LIMBS.map(|roles| limb(side, roles)))
        .flatten()
        .flat_map(|limb| limb.0)
        .collect()
}

/// For each body, its stray reflections.
pub fn strays(take: &Recording) -> Vec<Vec<usize>> {
    let sightings: Vec<Vec<f32>> = take.bodies.iter().map(sightings).collect();
    let best = sightings.iter().flatten().copied().fold(0.0, f32::max);
    let is_unlabelled = |name: &str| UNLABELLED.iter().any(|start| name.to_lowercase().starts_with(start));
    let of_body = |(body, sightings): (&Body, &Vec<f32>)| {
        let is_stray = |&index: &usize| {
            let (joint, skeleton) = (&body.skeleton.joints[index], &body.skeleton);
            let has_bones = || skeleton.is_anatomical() && skeleton.neighbours(index).next().is_some();
            let is_seldom = sightings[index] < SELDOM_SEEN * best && joint.side == Side::Centre && !has_bones();
            joint.role.is_none() && (is_seldom || is_unlabelled(&joint.name) || is_unlabelled(&body.name))
        };
        (0..body.joint_count()).filter(is_stray).collect()
    };
    let strays: Vec<Vec<usize>> = take.bodies.iter().zip(&sightings).map(of_body).collect();
    // A take that has not been labelled yet is checked as it is.
    let are_all = take.bodies.iter().zip(&strays).all(|(body, strays)| strays.len() == body.joint_count());
    if are_all { vec![Vec::new(); strays.len()] } else { strays }
}

/// About how many frames have each joint.
fn sightings(body: &Body) -> Vec<f32> {
    let mut sightings = vec![0.0; body.joint_count()];
    let weight = body.frames().len() as f32 / sampled_frames(body).count() as f32;
    sampled_frames(body).flat_map(|frame| body.pose(frame).present()).for_each(|(joint, _)| sightings[joint] += weight);
    sightings
}

fn guessed(checked: &CheckedBody, joints: Vec<usize>) -> Option<Finding> {
    let share = joints.iter().map(|&joint| guessed_share(checked.body, joint)).reduce(f32::min)?;
    let (names, how_often) = (words::joints(checked.body, &joints), words::percent(share));
    let message = format!("the tracker did not see {names}, and guessed their positions in {how_often} of the frames");
    let message = if joints.len() == 1 { message.replace("their positions", "its position") } else { message };
    Some(Finding { joints, ..checked.finding(Kind::Guessed, vec![], None, (share, MOSTLY_GUESSED), message) })
}

fn reflections(checked: &CheckedBody) -> Option<Finding> {
    let was_seen = |&joint: &usize| checked.body.frames().any(|frame| checked.body.point(frame, joint).is_some());
    let joints: Vec<usize> = checked.strays.iter().copied().filter(was_seen).collect();
    let message = format!(
        "these points are unlabelled or seldom seen, so they count as reflections and were not checked: {}",
        words::joints(checked.body, &joints)
    );
    let measure = (joints.len() as f32, 0.0);
    (!joints.is_empty()).then(|| checked.finding(Kind::Stray, joints, None, measure, message))
}

fn calibration(checked: &CheckedBody) -> Option<Finding> {
    let frames = checked.body.frames().start..checked.kinematics.frames.start;
    let message = "the first frame is not part of the movement; it looks like a calibration pose, such as a T-pose";
    let (measure, fix) = ((frames.len() as f32, 0.0), Fix::Trim { from: frames.end });
    let finding =
        (!frames.is_empty()).then(|| checked.finding(Kind::Calibration, vec![], frames, measure, message.into()));
    finding.map(|finding| finding.only_a_note_if(true).fixed_by(fix))
}

//! What the sensor or the exporter put into a take: guessed joints, stray reflections and calibration poses.

use super::checked_body::CheckedBody;
use super::rule::{Findings, Rule};
use super::rules::SELDOM_SEEN_SHARE;
use crate::analysis::words;
use crate::body::landmarks::{MOSTLY_GUESSED, guessed_share};
use crate::body::{Landmark, Limb, Measurements, sampled_frames};
use crate::model::{Body, Finding, Fix, Recording, Side};

/// How lab software starts the names of points that nobody has labelled.
const UNLABELLED: [&str; 4] = ["*", "unlabel", "unidentified", "unnamed"];

/// A whole limb that was guessed is a warning, and a single joint a note.
pub fn guessed(checked: &CheckedBody, rule: &Rule) -> Findings {
    let finding = |joints: Vec<usize>, is_note| {
        let share = joints.iter().map(|&joint| guessed_share(checked.body, joint)).reduce(f32::min)?;
        let (names, how_often) = (words::joints(checked.body, &joints), words::percent(share));
        let places = if joints.len() == 1 { "its position" } else { "their positions" };
        let message = format!("the tracker did not see {names}, and guessed {places} in {how_often} of the frames");
        let of_body = checked.finding(rule, vec![], None, (share, MOSTLY_GUESSED), message);
        Some(Finding { joints, ..of_body }.only_a_note_if(is_note))
    };
    let is_guessed = |&joint: &usize| checked.main[joint] && guessed_share(checked.body, joint) >= MOSTLY_GUESSED;
    let single = (0..checked.body.joint_count()).filter(is_guessed).collect();
    Ok(finding(checked.unseen_limbs.clone(), false).into_iter().chain(finding(single, true)).collect())
}

/// The joints of the limbs whose hinge and end were both guessed. A Kinect guesses some single joints in every take,
/// but a whole limb only when it is hidden or out of view. One that is sure of nothing only has a low scale.
pub fn unseen_limbs(Measurements { anatomy, body, .. }: &Measurements) -> Vec<usize> {
    let limbs = Side::BOTH.into_iter().flat_map(|side| Limb::BOTH.map(|limb| anatomy.limb(limb, side))).flatten();
    let unseen =
        limbs.map(|[_, hinge, end]| Landmark([hinge.0, end.0].concat())).filter(|lower| lower.is_mostly_guessed(body));
    let has_low_scale = Landmark((0..body.joint_count()).collect()).is_mostly_guessed(body);
    unseen.filter(|_| !has_low_scale).flat_map(|lower| lower.0).collect()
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
            let is_seldom = sightings[index] < SELDOM_SEEN_SHARE * best && joint.side == Side::Centre && !has_bones();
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

pub fn reflections(checked: &CheckedBody, rule: &Rule) -> Findings {
    let was_seen = |&joint: &usize| checked.body.frames().any(|frame| checked.body.point(frame, joint).is_some());
    let joints: Vec<usize> = checked.strays.iter().copied().filter(was_seen).collect();
    let message = format!(
        "these points are unlabelled or seldom seen, so they count as reflections and were not checked: {}",
        words::joints(checked.body, &joints)
    );
    let measure = (joints.len() as f32, 0.0);
    Ok((!joints.is_empty()).then(|| checked.finding(rule, joints, None, measure, message)).into_iter().collect())
}

pub fn calibration(checked: &CheckedBody, rule: &Rule) -> Findings {
    let frames = checked.body.frames().start..checked.kinematics().frames.start;
    let message = "the first frame is not part of the movement; it looks like a calibration pose, such as a T-pose";
    let (measure, fix) = ((frames.len() as f32, 0.0), Fix::Trim { from: frames.end });
    let finding = (!frames.is_empty()).then(|| checked.finding(rule, vec![], frames, measure, message.into()));
    Ok(finding.map(|finding| finding.only_a_note_if(true).fixed_by(fix)).into_iter().collect())
}

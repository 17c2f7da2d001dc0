//! What a user should know about a rig that was written.

use glam::DVec3;

use super::RigChoices;
use crate::analysis::angles::requirements;
use crate::analysis::rig::{Fit, Motion};
use crate::analysis::words::{self, Ruler};
use crate::model::{Body, Recording};

/// The mean distance, as a share of the body's height, beyond which a rig no longer looks like its take. Good Kinect
/// takes stay under half of this.
const POOR_FIT: f32 = 0.04;
const POOR_FIT_NOTE: &str = "the rig fits poorly, because the take's bones change their length or its joints have the \
    wrong names; `skelplay check` shows where";
/// The share of the body's height within which a rig is its take, apart from rounding.
const EXACT_FIT: f32 = 5e-4;

pub fn about_body(take: &Recording, body: &Body, motion: &Motion, choices: &RigChoices) -> Vec<String> {
    let (Fit { distances, bridged_points, is_from_file }, mut notes) = (&motion.fit, Vec::new());
    if *is_from_file {
        let kept = if choices.character.is_some() { "rotations are used" } else { "rig and rotations are kept" };
        notes.push(format!("the input's own {kept}"));
    }
    let furthest = distances.iter().max_by(|a, b| a.1.total_cmp(&b.1));
    if let Some((worst, distance)) = furthest.filter(|(_, far)| !is_from_file || *far > EXACT_FIT * body.size) {
        let mean = distances.iter().map(|(_, distance)| distance).sum::<f32>() / distances.len() as f32;
        let [average, distance] = [mean, *distance].map(|length| Ruler::of(take, body).length(length));
        let goal = if body.skeleton.is_anatomical() { "recorded ones" } else { "centres estimated from the markers" };
        notes.push(format!(
            "the rig's joints lie {average} from the {goal} on average; {worst} is furthest, at {distance}"
        ));
        notes.extend((mean > POOR_FIT * body.size).then(|| POOR_FIT_NOTE.into()));
    }
    if !is_from_file {
        let missing = requirements::missing_joints(|role, side| motion.rig.skeleton.find(role, side).is_some());
        if !missing.is_empty() {
            notes.push(format!("these joints are not in the take, so the rig lacks them too: {missing}"));
        }
        if !body.skeleton.rest_pose.is_empty() {
            notes.push("the input's own rotations are not used; new ones are solved from the joints' positions".into());
        }
    }
    if *bridged_points > 0 {
        let points = words::count(*bridged_points, "missing point");
        notes.push(format!("the rig's motion is interpolated or held across {points}"));
    }
    if choices.looped {
        let (first, last) = (motion.frames.start, motion.frames.end - 1);
        let seconds = words::seconds(motion.rig.times[motion.rig.times.len() - 1]);
        notes.push(format!("the loop is frames {first} to {last} of what was kept, and lasts {seconds}"));
    }
    notes
}

pub fn about_take(take: &Recording, motions: &[Motion], choices: &RigChoices) -> Vec<String> {
    let mut notes = Vec::new();
    if motions.iter().any(|motion| !motion.fit.is_from_file) {
        notes.extend(requirements::warning(take).map(String::from));
    }
    if !take.reading.in_metres() && choices.character.is_none() {
        notes.push(
            "the take has no unit of length, so the rig is not life-size; give --unit, or scale it on import".into(),
        );
    }
    if take.reading.origin != DVec3::ZERO && choices.as_recorded {
        let [x, y, z] = take.reading.origin.to_array();
        notes.push(format!("a rig cannot hold map coordinates, so the point {x}, {y}, {z} was moved to the origin"));
    }
    notes
}

//! Writes a take as a rig, in BVH or GLB.

mod bvh;
mod euler;
mod glb;
mod shapes;

use std::collections::{HashMap, HashSet};
use std::io::Write;

use glam::DVec3;

use crate::analysis::angles::requirements;
use crate::analysis::rig::{Fit, Rig, RigStyle};
use crate::analysis::words::{self, Ruler};
use crate::error::{Error, Result};
use crate::model::{Body, Recording};

const CENTIMETRES_PER_METRE: f32 = 100.0;
/// The mean distance, as a share of the body's height, beyond which a rig no longer looks like its take. Good Kinect
/// takes stay under half of this.
const POOR_FIT: f32 = 0.04;
const POOR_FIT_NOTE: &str = "the rig fits poorly, because the take's bones change their length or its joints have the \
    wrong names; `skelplay check` shows where";
/// The share of the body's height within which a rig is its take, apart from rounding.
const EXACT_FIT: f32 = 5e-4;

pub fn write_bvh(take: &Recording, style: RigStyle, out: &mut dyn Write) -> Result<Vec<String>> {
    let (rigs, mut notes) = solve(take, style)?;
    let [rig] = &rigs[..] else {
        let names: Vec<_> = rigs.iter().take(10).map(|rig| rig.name.as_str()).collect();
        let cause = format!("a BVH file holds one person, and the take has {}", rigs.len());
        let hint = format!("choose one with --body ({}), or write a .glb file, which holds them all", names.join(", "));
        return Err(Error::new(cause).in_file(&take.name).hint(hint));
    };
    let scale = if take.reading.in_metres() { CENTIMETRES_PER_METRE } else { 1.0 };
    notes.extend(bvh::write(rig, take.period(), scale, out)?);
    Ok(notes)
}

pub fn write_glb(take: &Recording, style: RigStyle, out: &mut dyn Write) -> Result<Vec<String>> {
    let (rigs, notes) = solve(take, style)?;
    glb::write(&rigs, out).map(|()| notes)
}

/// A rig for each person, and notes for the user. Props are left out, unless there is nothing else.
fn solve(take: &Recording, style: RigStyle) -> Result<(Vec<Rig>, Vec<String>)> {
    requirements::require_depth(take, "a rig")?;
    let (mut rigs, mut notes, mut first_error) = (Vec::new(), Vec::new(), None);
    let (is_alone, mut is_solved) = (take.bodies.len() == 1, false);
    for body in &take.bodies {
        let frames = if is_alone { 0..take.frame_count() } else { body.frames() };
        let said = match Rig::solve(take, body, frames, style) {
            Ok((rig, fit)) => {
                is_solved |= !fit.is_from_file;
                let said = describe(take, body, &rig, &fit);
                rigs.push(rig);
                said
            }
            Err(error) => {
                first_error.get_or_insert(error);
                vec!["this body is left out, because it has too few joints of a person".to_owned()]
            }
        };
        notes.extend(said.into_iter().map(|note| if is_alone { note } else { format!("body {}: {note}", body.name) }));
    }
    if let Some(error) = first_error.filter(|_| rigs.is_empty()) {
        return Err(error.in_file(&take.name));
    }
    if is_solved {
        notes.extend(requirements::warning(take).map(String::from));
    }
    if !take.reading.in_metres() {
        notes.push(
            "the take has no unit of length, so the rig is not life-size; give --unit, or scale it on import".into(),
        );
    }
    if take.reading.origin != DVec3::ZERO {
        let [x, y, z] = take.reading.origin.to_array();
        notes.push(format!("a rig cannot hold map coordinates, so the point {x}, {y}, {z} was moved to the origin"));
    }
    Ok((rigs, notes))
}

fn describe(take: &Recording, body: &Body, rig: &Rig, fit: &Fit) -> Vec<String> {
    let mut notes = Vec::new();
    let furthest = fit.distances.iter().max_by(|a, b| a.1.total_cmp(&b.1));
    if fit.is_from_file {
        notes.push("the input's own rig and rotations are kept".to_owned());
    }
    if let Some((worst, distance)) = furthest.filter(|(_, far)| !fit.is_from_file || *far > EXACT_FIT * body.size) {
        let mean = fit.distances.iter().map(|(_, distance)| distance).sum::<f32>() / fit.distances.len() as f32;
        let [average, distance] = [mean, *distance].map(|length| Ruler::of(take, body).length(length));
        let goal = if body.skeleton.is_anatomical() { "recorded ones" } else { "centres estimated from the markers" };
        notes.push(format!(
            "the rig's joints lie {average} from the {goal} on average; {worst} is furthest, at {distance}"
        ));
        if mean > POOR_FIT * body.size {
            notes.push(POOR_FIT_NOTE.into());
        }
    }
    if !fit.is_from_file {
        let has = |role, side| rig.joints.iter().any(|joint| (joint.role, joint.side) == (Some(role), side));
        let missing = requirements::missing_joints(has);
        if !missing.is_empty() {
            notes.push(format!("these joints are not in the take, so the rig lacks them too: {missing}"));
        }
        if !body.skeleton.rest_pose.is_empty() {
            notes.push("the input's own rotations are not used; new ones are solved from the joints' positions".into());
        }
    }
    if fit.bridged_points > 0 {
        let points = words::count(fit.bridged_points, "missing point");
        notes.push(format!("the rig's motion is interpolated or held across {points}"));
    }
    notes
}

/// The joints' names with `_` for each character that the format forbids. A name that recurs gets a number.
fn safe_names(rig: &Rig, is_forbidden: impl Fn(char) -> bool) -> Vec<String> {
    let (mut taken, mut last_numbers) = (HashSet::new(), HashMap::new());
    let names = rig.joints.iter().map(|joint| {
        let name = joint.name.trim().replace(|letter: char| letter.is_control() || is_forbidden(letter), "_");
        let name = if name.is_empty() { "Joint".to_owned() } else { name };
        let number: &mut usize = last_numbers.entry(name.clone()).or_insert(1);
        let mut unique = name.clone();
        while !taken.insert(unique.clone()) {
            *number += 1;
            unique = format!("{name}_{number}");
        }
        unique
    });
    names.collect()
}

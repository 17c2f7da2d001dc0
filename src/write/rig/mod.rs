//! Writes a take as a rig, plain or on a character, in BVH, FBX, GLB or VRMA.

mod bvh;
mod euler;
mod fbx;
mod glb;
mod notes;
mod shapes;
mod vrma;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use glam::Vec3;
use itertools::Itertools;

use super::Format;
use crate::analysis::angles::requirements;
use crate::analysis::rig::{Motion, Rig, RigOptions, RigStyle};
use crate::body::Measurements;
use crate::character::Humanoid;
use crate::container::check_limit;
use crate::detect::Signature;
use crate::error::{Error, Result};
use crate::limits::{MAX_HELD_BYTES, MAX_SAMPLES};
use crate::model::{Recording, Role, Side, Unit};

/// What a user chooses about a rig.
#[derive(Clone, Default)]
pub struct RigChoices {
    pub style: RigStyle,
    pub character: Option<Arc<Humanoid>>,
    pub as_recorded: bool,
    pub in_place: bool,
    pub looped: bool,
}

/// `format` is one of `Format::RIGS`. Returns notes for the user.
pub fn write(take: &Recording, format: Format, choices: &RigChoices, out: &mut dyn Write) -> Result<Vec<String>> {
    let (mut rigs, mut notes) = solve(take, format, choices).map_err(|error| error.in_file(&take.name))?;
    let character = choices.character.as_deref();
    if let Some(character) = character.filter(|_| format != Format::Vrma) {
        rigs = rigs.into_iter().map(|rig| character.own_rig(rig)).collect();
    }
    let stem = Path::new(&take.name).file_stem().filter(|_| character.is_some());
    let clip = stem.map_or("Take".into(), |stem| stem.to_string_lossy());
    match (format, character) {
        (Format::Glb, Some(character)) => glb::write_character(character, &rigs[0], &clip, out)?,
        (Format::Glb, None) => {
            let signature = Signature { unit: Unit::Metres, ..Signature::of_world(&take.reading) };
            glb::write_plain(&rigs, &clip, signature.guessed_fps.then_some(signature), out)?
        }
        (Format::Vrma, _) => vrma::write(&rigs[0], &clip, out)?,
        _ => {
            let unit = if character.is_some() || take.reading.in_metres() { Unit::Centimetres } else { Unit::None };
            let ((rig, frame_time), scale) = (evenly_timed(&rigs[0], take.period())?, unit.scale().recip());
            if let Cow::Owned(Rig { times, .. }) = &rig {
                let (name, before, after) = (format.extension().to_uppercase(), rigs[0].times.len(), times.len());
                let change = format!("{before} unevenly spaced frames were resampled to {after} even ones");
                notes.push(format!("{name} has one frame time, so {change}"));
            }
            if format == Format::Fbx {
                fbx::write(&rig, &clip, frame_time, scale, out)?
            } else {
                bvh::write(&rig, frame_time, scale, out)?
            }
        }
    }
    Ok(notes)
}

/// A rig for each person, and notes for the user. Props are left out, unless there is nothing else.
fn solve(take: &Recording, format: Format, choices: &RigChoices) -> Result<(Vec<Rig>, Vec<String>)> {
    requirements::require_depth(take, "a rig")?;
    let &RigChoices { style, as_recorded, in_place, looped, .. } = choices;
    let style = if format == Format::Vrma { RigStyle::Humanoid } else { style };
    let character = choices.character.as_ref().map(|character| &character.target);
    let (mut motions, mut notes, mut first_error) = (Vec::<Motion>::new(), Vec::new(), None);
    let is_alone = take.bodies.len() == 1;
    for body in &take.bodies {
        let frames = if is_alone { 0..take.frame_count() } else { body.frames() };
        let stage = motions.first().map(|first| &first.stage);
        let options = RigOptions { style, character, as_recorded, in_place, looped, stage };
        let said = match Motion::solve(&Measurements::of(take, body), frames, options) {
            Ok(motion) => {
                let said = notes::about_body(take, body, &motion, choices);
                motions.push(motion);
                said
            }
            Err(error) => {
                first_error.get_or_insert(error);
                vec!["this body is left out, because it has too few joints of a person".to_owned()]
            }
        };
        notes.extend(said.into_iter().map(|note| if is_alone { note } else { format!("body {}: {note}", body.name) }));
    }
    if let Some(error) = first_error.filter(|_| motions.is_empty()) {
        return Err(error);
    }
    require_room(&motions, format, choices)?;
    notes.extend(notes::about_take(take, &motions, choices));
    Ok((motions.into_iter().map(|motion| motion.rig).collect(), notes))
}

/// Only a plain GLB file holds several people.
fn require_room(motions: &[Motion], format: Format, choices: &RigChoices) -> Result<()> {
    let holder = match choices {
        _ if motions.len() == 1 => return Ok(()),
        RigChoices { character: Some(_), .. } => "a character plays".to_owned(),
        RigChoices { in_place: true, .. } | RigChoices { looped: true, .. } => "a clip for a game shows".to_owned(),
        _ if format == Format::Glb => return Ok(()),
        _ => format!("a .{format} file holds"),
    };
    let names = motions.iter().take(10).map(|motion| &motion.rig.name).join(", ");
    let hint = format!("choose one with --body ({names}), or write a plain .glb file, which holds them all");
    Err(Error::new(format!("{holder} one person, and the take has {}", motions.len())).hint(hint))
}

/// The rig with evenly spaced frames, and the seconds between them. `period` is the usual time between its frames.
fn evenly_timed(rig: &Rig, period: f64) -> Result<(Cow<'_, Rig>, f64)> {
    let (start, last) = (rig.times[0], rig.times.len() - 1);
    let duration = rig.times[last] - start;
    let mean_step = if last == 0 { period } else { duration / last as f64 };
    // A frame may be shown up to a step away from when it was recorded. Engines want a whole rate where that allows it.
    let fits = |step: &f64| {
        (0..).zip(&rig.times).all(|(frame, time)| (start + f64::from(frame) * step - time).abs() <= period)
    };
    let whole = Some(mean_step.recip().round().recip()).filter(|whole| (whole / mean_step - 1.0).abs() < 5e-4);
    if let Some(step) = whole.into_iter().chain([mean_step]).find(fits) {
        return Ok((Cow::Borrowed(rig), step));
    }
    let frames = (duration / period).round() as usize + 1;
    if frames.saturating_mul(rig.curves.len()) > MAX_SAMPLES {
        let cause = format!("the timestamps span {duration:.0} s, which would take {frames} evenly spaced frames");
        return Err(Error::new(cause).hint("write a part with --from and --to, or ignore the timestamps with --fps"));
    }
    Ok((Cow::Owned(rig.resampled((0..frames).map(|frame| start + frame as f64 * period).collect())), period))
}

/// What skelplay writes must open again.
fn require_size(bytes: usize) -> Result<()> {
    check_limit(bytes, MAX_HELD_BYTES, "the file would be larger than", "MiB")
        .map_err(|error| error.hint("write a part of the take with --from and --to"))
}

/// A length or a count, as FBX and GLB files store it.
fn word(number: usize) -> [u8; 4] {
    (number as u32).to_le_bytes()
}

/// Where a joint's bone ends if no joint is below it, as seen from the joint in the rest pose.
fn tip(rig: &Rig, joint: usize) -> Vec3 {
    let (own, offset) = (&rig.skeleton.joints[joint], rig.skeleton.rest_pose[joint].offset);
    let span = |from: Role, to: Role| (to.rest_position(own.side) - from.rest_position(own.side)) * rig.size;
    let short = span(Role::Hand, Role::Finger).length();
    match own.role {
        Some(Role::Head) if rig.skeleton.find(Role::Head, Side::Centre) == Some(joint) => span(Role::Neck, Role::Head),
        Some(Role::Wrist) => offset.normalize_or(Vec3::X) * span(Role::Wrist, Role::Finger).length(),
        Some(Role::Ankle) => span(Role::Ankle, Role::Foot),
        Some(Role::Foot | Role::Heel) => offset.with_y(0.0).normalize_or(Vec3::Z) * short,
        _ => offset.normalize_or(Vec3::Y) * short,
    }
}

/// The joints' names with `_` for each character that the format forbids. A name that recurs gets a number.
fn safe_names(rig: &Rig, is_forbidden: impl Fn(char) -> bool) -> Vec<String> {
    let (mut taken, mut last_numbers) = (HashSet::new(), HashMap::new());
    let names = rig.skeleton.joints.iter().map(|joint| {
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

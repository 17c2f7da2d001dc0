//! Biovision hierarchy. Only the root has position channels, unless a file's own rig slides other joints.

use std::borrow::Cow;
use std::io::Write;

use glam::Vec3;
use rayon::prelude::*;

use super::euler::EulerCurves;
use super::{safe_names, tip};
use crate::analysis::rig::{Curves, Rig, curve};
use crate::error::Result;
use crate::model::Axis;

/// A ten-thousandth of a degree or of a centimetre is finer than any sensor.
const DECIMALS: u32 = 4;
/// A rig with no unit that is smaller than this gets two more decimals in its lengths.
const SMALL_RIG: f32 = 10.0;
/// Frames times joints that are turned into text at once.
const BLOCK_ROTATIONS: usize = 1 << 16;

/// The frames are `frame_time` apart, and `scale` takes lengths to the file's unit.
pub fn write(rig: &Rig, frame_time: f64, scale: f32, out: &mut dyn Write) -> Result<()> {
    let rig = &*with_moving_root(rig);
    let mut channels = write_hierarchy(rig, scale, out)?;
    writeln!(out, "MOTION\nFrames: {}\nFrame Time: {frame_time:.9}", rig.times.len())?;
    let (frame_count, block_frames) = (rig.times.len(), BLOCK_ROTATIONS.div_ceil(channels.len()));
    for start in (0..frame_count).step_by(block_frames) {
        let block = start..frame_count.min(start + block_frames);
        // A joint's angles depend on its last ones, so the cores share first the joints and then the rows.
        let curves = channels.par_iter_mut().map(|(joint, curves)| {
            let Curves { translations, rotations } = &rig.curves[*joint];
            let mut turn = |frame: usize| rotations.get(frame).map(|&rotation| curves.next(rotation));
            let held = if rotations.len() == 1 { turn(0) } else { None };
            let angles = |frame: usize| turn(frame).or(held).unwrap_or_default();
            (translations, block.clone().map(angles).collect::<Vec<_>>())
        });
        let curves: Vec<_> = curves.collect();
        let texts = block.into_par_iter().fold(Vec::new, |mut text, frame| {
            let row_start = text.len();
            for (translations, angles) in &curves {
                if let Some(&translation) = translations.get(frame) {
                    push_point(&mut text, translation, scale, rig);
                }
                angles[frame - start].into_iter().for_each(|angle| push_number(&mut text, angle, DECIMALS));
            }
            text.remove(row_start);
            text.push(b'\n');
            text
        });
        texts.collect::<Vec<_>>().iter().try_for_each(|text| out.write_all(text))?;
    }
    Ok(())
}

/// A character's hips move over a root that rests. Many programs read positions only from the root, so it moves instead.
fn with_moving_root(rig: &Rig) -> Cow<'_, Rig> {
    if !rig.curves[0].translations.is_empty() {
        return Cow::Borrowed(rig);
    }
    let (mut moved, carrier) = (rig.clone(), rig.carrier());
    let from_rest = rig.skeleton.rest_pose[0].offset - rig.skeleton.rest_pose[carrier].offset;
    moved.curves[carrier].translations.clear();
    moved.curves[0].translations = curve(rig.times.len(), |frame| rig.translation(carrier, frame) + from_rest);
    Cow::Owned(moved)
}

/// Returns the joints that have channels, in their order.
fn write_hierarchy(rig: &Rig, scale: f32, out: &mut dyn Write) -> Result<Vec<(usize, EulerCurves)>> {
    let names = safe_names(rig, |letter| letter.is_whitespace() || "{}".contains(letter));
    let offset = |indent: &str, point: Vec3| {
        let mut numbers = Vec::new();
        push_point(&mut numbers, point, scale, rig);
        format!("{indent}\tOFFSET{}", String::from_utf8_lossy(&numbers))
    };
    let end_site = |indent: &str, point| format!("{indent}End Site\n{indent}{{\n{}\n{indent}}}", offset(indent, point));
    writeln!(out, "HIERARCHY")?;
    let (mut channels, mut open) = (Vec::new(), Vec::new());
    for (index, (joint, rest)) in rig.curves.iter().zip(&rig.skeleton.rest_pose).enumerate() {
        let indent = "\t".repeat(open.len());
        // An end site has no name in the file, and readers call it after its parent.
        let is_end = rest.parent.is_some_and(|parent| names[index] == format!("{}_End", names[parent]));
        if is_end && rig.is_leaf(index) && joint.translations.is_empty() {
            writeln!(out, "{}", end_site(&indent, rest.offset))?;
        } else {
            let curves = EulerCurves::for_rotations(&joint.rotations);
            let turns = curves.order.map(|axis| format!("{}rotation", Axis::ALL[axis].letter().to_ascii_uppercase()));
            let keyword = if index == 0 { "ROOT" } else { "JOINT" };
            let places = if joint.translations.is_empty() { "3" } else { "6 Xposition Yposition Zposition" };
            // Some programs add position channels to the offset and others replace it. With zero, both agree.
            let carries_body =
                !joint.translations.is_empty() && rig.ancestry(rig.carrier()).any(|above| above == index);
            let place = if carries_body { Vec3::ZERO } else { rest.offset };
            writeln!(out, "{indent}{keyword} {}\n{indent}{{\n{}", names[index], offset(&indent, place))?;
            writeln!(out, "{indent}\tCHANNELS {places} {}", turns.join(" "))?;
            if rig.is_leaf(index) {
                writeln!(out, "{}", end_site(&format!("{indent}\t"), tip(rig, index)))?;
            }
            channels.push((index, curves));
            open.push(index);
        }
        let next_parent = rig.skeleton.rest_pose.get(index + 1).and_then(|next| next.parent);
        while open.pop_if(|joint| Some(*joint) != next_parent).is_some() {
            writeln!(out, "{}}}", "\t".repeat(open.len()))?;
        }
    }
    Ok(channels)
}

fn push_point(text: &mut Vec<u8>, point: Vec3, scale: f32, rig: &Rig) {
    let decimals = if rig.size * scale < SMALL_RIG { DECIMALS + 2 } else { DECIMALS };
    (point.as_dvec3() * f64::from(scale)).to_array().into_iter().for_each(|value| push_number(text, value, decimals));
}

/// A space and a number with fixed decimals. An hour of motion has eight million, on which `write!` would spend more
/// time than the rest of the conversion.
fn push_number(text: &mut Vec<u8>, value: f64, decimals: u32) {
    let mut units = (value.abs() * f64::from(10_u32.pow(decimals)) + 0.5) as u64;
    text.extend_from_slice(if value < 0.0 && units > 0 { b" -" } else { b" " });
    let start = text.len();
    // From the last digit to the first.
    while units > 0 || text.len() - start <= decimals as usize {
        if text.len() - start == decimals as usize {
            text.push(b'.');
        }
        text.push(b'0' + (units % 10) as u8);
        units /= 10;
    }
    text[start..].reverse();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_rounded_and_zero_has_no_sign() {
        let mut text = Vec::new();
        [0.0, -0.00004, -0.00006, 9.99996, -1234.5].into_iter().for_each(|value| push_number(&mut text, value, 4));
        assert_eq!(text, b" 0.0000 0.0000 -0.0001 10.0000 -1234.5000");
    }
}

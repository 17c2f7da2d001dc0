//! The compare command: how takes lie to a reference, and the error that remains.

use glam::Vec3;
use serde::Serialize;

use super::aligning::AligningArgs;
use super::print::{self, BOLD, plain};
use super::reading::ReadingArgs;
use super::table::Table;
use crate::analysis::align::Alignment;
use crate::analysis::compare::{Comparison, compare};
use crate::analysis::words::{self, Ruler, count};
use crate::error::Result;
use crate::model::Recording;

const EXAMPLES: &str = "Examples:
  skelplay compare lab.c3d kinect.csv
  skelplay compare truth.npy estimate.npy --offset 0 --same-space --json";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    aligning: AligningArgs,
    #[command(flatten)]
    reading: ReadingArgs,
}

/// One take against the reference.
struct Outcome {
    name: String,
    alignment: Alignment,
    errors: Comparison,
}

pub fn run(args: &Args) -> Result<()> {
    args.aligning.validate()?;
    let reference = args.reading.load(&args.aligning.reference)?;
    doubts(&reference).for_each(print::warning);
    let mut outcomes = Vec::new();
    for (index, path) in args.aligning.files.iter().enumerate() {
        let take = args.reading.load(path)?;
        doubts(&take).for_each(print::warning);
        let mut alignment = args.aligning.align(&reference, &take, index)?;
        alignment.warnings.extend(doubts(&reference).chain(doubts(&take)));
        outcomes.push(Outcome { errors: compare(&reference, &take, &alignment)?, alignment, name: take.name });
    }
    if args.json {
        return print::json(&Json::of(&reference, &outcomes));
    }
    print::result(outcomes.iter().map(|outcome| text(&reference, outcome)).collect::<Vec<_>>().join("\n\n"))
}

fn doubts(take: &Recording) -> impl Iterator<Item = String> {
    take.reading.doubts().map(|doubt| format!("{}: {}", take.name, words::doubt(doubt)))
}

fn text(reference: &Recording, Outcome { name, alignment, errors }: &Outcome) -> String {
    let ruler = Ruler::of(reference, &reference.bodies[alignment.bodies[0]]);
    let (offset_s, transform) = (alignment.offset_s, alignment.transform);
    let (axis, angle) = transform.rotation.to_axis_angle();
    let frames = offset_s.abs() * reference.reading.fps;
    let start =
        format!("it starts {frames:.1} frames {} the reference", if offset_s < 0.0 { "before" } else { "after" });
    let unit = if reference.reading.in_metres() { " m" } else { "" };

    let mut summary = Table::indented();
    summary.push(["offset", &format!("{offset_s:+.3} s"), &start]);
    summary.push(["rotation", &format!("{:.1}°", angle.to_degrees()), &format!("about {}", triple(axis))]);
    let shift = transform.translation;
    summary.push(["translation", &format!("{:.3}{unit}", shift.length()), &format!("by {}", triple(shift))]);
    if transform.scale != 1.0 {
        summary.push(["scale", &format!("{:.4}", transform.scale), ""]);
    }
    let extent = format!("over {} and {}", count(errors.joints.len(), "joint"), count(errors.frames, "frame"));
    for (label, error, meaning) in [
        ("mean error", Some(errors.mean_error), &*extent),
        ("MPJPE", errors.mpjpe, "with each pose measured from its root"),
        ("PA-MPJPE", errors.pa_mpjpe, "with each pose turned, shifted and scaled to fit"),
    ] {
        summary.push([label, &error.map_or("none".into(), |error| ruler.precise(error)), meaning]);
    }

    let mut joints = Table::indented().with_numbers_in(&[1]);
    for joint in &errors.joints {
        let [ours, theirs] = &joint.names;
        let twin = if ours == theirs { String::new() } else { format!("against {theirs}") };
        joints.push([ours, &ruler.precise(joint.mean_error), &twin]);
    }
    let (name, reference) = (plain(name), plain(&reference.name));
    format!("{BOLD}{name}{BOLD:#} against {reference}\n{summary}\n\n{joints}")
}

fn triple(vector: Vec3) -> String {
    // Adding zero turns a rounded -0 into 0.
    format!("{:.3}", (vector * 1000.0).round() / 1000.0 + Vec3::ZERO)
}

#[derive(Serialize)]
struct Json<'a> {
    reference: &'a str,
    /// Of the translation and of `mean_error`.
    unit: &'static str,
    takes: Vec<TakeJson<'a>>,
}

#[derive(Serialize)]
struct TakeJson<'a> {
    file: &'a str,
    offset_s: f64,
    rotation: [f32; 4],
    translation: [f32; 3],
    scale: f32,
    bodies: [usize; 2],
    frames: usize,
    mean_error: f32,
    mean_error_mm: Option<f32>,
    mpjpe: Option<f32>,
    mpjpe_mm: Option<f32>,
    pa_mpjpe: Option<f32>,
    pa_mpjpe_mm: Option<f32>,
    joints: Vec<JointJson<'a>>,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct JointJson<'a> {
    name: &'a str,
    matched: &'a str,
    mean_error: f32,
    mean_error_mm: Option<f32>,
}

impl<'a> Json<'a> {
    fn of(reference: &'a Recording, outcomes: &'a [Outcome]) -> Self {
        let in_metres = reference.reading.in_metres();
        let millimetres = |error: f32| in_metres.then_some(1000.0 * error);
        let takes = outcomes.iter().map(|Outcome { name, alignment, errors }| {
            let joints = errors.joints.iter().map(|joint| JointJson {
                name: &joint.names[0],
                matched: &joint.names[1],
                mean_error: joint.mean_error,
                mean_error_mm: millimetres(joint.mean_error),
            });
            TakeJson {
                file: name,
                offset_s: alignment.offset_s,
                rotation: alignment.transform.rotation.to_array(),
                translation: alignment.transform.translation.to_array(),
                scale: alignment.transform.scale,
                bodies: alignment.bodies,
                frames: errors.frames,
                mean_error: errors.mean_error,
                mean_error_mm: millimetres(errors.mean_error),
                mpjpe: errors.mpjpe,
                mpjpe_mm: errors.mpjpe.and_then(millimetres),
                pa_mpjpe: errors.pa_mpjpe,
                pa_mpjpe_mm: errors.pa_mpjpe.and_then(millimetres),
                joints: joints.collect(),
                warnings: &alignment.warnings,
            }
        });
        Self { reference: &reference.name, unit: if in_metres { "m" } else { "none" }, takes: takes.collect() }
    }
}

//! The compare command: how takes lie to a reference, and the error that remains.

use std::path::PathBuf;

use anstyle::Style;
use glam::{DVec3, Quat};
use itertools::Itertools;

use super::print::{self, BOLD, plain};
use super::table::Table;
use crate::analysis::words::{count, percent};
use crate::api::compare::{CompareOptions, FolderReport, Report, TakeReport, Totals, compare};
use crate::error::Result;

/// A smaller turn is rounded to nothing.
const MIN_TURN_DEG: f32 = 0.05;
const EXAMPLES: &str = "Examples:
  skelplay compare truth/ predictions/ --per-frame errors.csv
  skelplay compare truth.npy estimate.npy --json
  skelplay compare lab.c3d kinect.csv
  skelplay compare coach.csv pupil.csv --warp --scale";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The take, or the folder of takes, that the others are measured against
    reference: PathBuf,
    /// The takes, or folders of takes, to measure
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: CompareOptions,
}

pub fn run(args: Args) -> Result<()> {
    let report = compare(&args.reference, &args.files, &args.options, &mut print::notice)?;
    if args.json { print::json(&report) } else { print::result(describe(&report)) }
}

/// A paragraph for each take that was named itself, and a table for each folder.
fn describe(report: &Report) -> String {
    let named = report.takes.iter().filter(|take| take.folder.is_none()).map(take);
    named.chain(report.folders.iter().map(|own| folder(own, &report.takes))).join("\n\n")
}

fn take(report: &TakeReport) -> String {
    let TakeReport { offset_s, clock_ratio, totals, ruler, .. } = *report;
    let mut summary = Table::indented();
    let root = if report.root.is_empty() { "its centre".into() } else { report.root.join(" and ") };
    let [mean_error, mpjpe, aligned_mpjpe, pa_mpjpe] = totals.errors();
    let errors = [
        ("MPJPE", mpjpe, format!("with each pose measured from {root}, and nothing fitted")),
        ("aligned MPJPE", aligned_mpjpe, format!("with each pose measured from {root}{}", fitted(report))),
        ("PA-MPJPE", pa_mpjpe, "with each pose turned, shifted and scaled to fit".into()),
        ("mean error", mean_error, format!("between the aligned takes{}", fitted(report))),
    ];
    for (label, error, meaning) in if totals.is_aligned { &errors[1..] } else { &errors } {
        summary.push([label, &error.map_or("none".into(), |error| ruler.precise(error)), meaning]);
    }
    let (joints, frames) = (count(report.joints.len(), "joint"), count(totals.frames, "frame"));
    let extent = format!("of the reference's points: {joints} and {frames}");
    summary.push(["coverage", &percent(totals.coverage()), &extent]);
    let start = if offset_s < 0.0 { "it starts before the reference" } else { "it starts after the reference" };
    summary.push(["offset", &format!("{offset_s:+.3} s"), if offset_s.abs() < 5e-4 { "" } else { start }]);
    if report.warped {
        let meaning = "times the reference's on average; time is warped to fit";
        summary.push(["speed", &format!("{clock_ratio:.3}"), meaning]);
    } else if clock_ratio != 1.0 {
        let meaning = "the reference's clock runs this many times as fast as the take's";
        summary.push(["clock ratio", &format!("{clock_ratio:.5}"), meaning]);
    }
    let (axis, angle) = Quat::from_array(report.rotation).to_axis_angle();
    summary.push(["rotation", &format!("{:.1}°", angle.to_degrees()), &format!("about {}", triple(axis.as_dvec3()))]);
    let (shift, unit) = (DVec3::from(report.translation), if totals.is_unitless { "" } else { " m" });
    summary.push(["translation", &format!("{:.3}{unit}", shift.length()), &format!("by {}", triple(shift))]);
    if report.scale != 1.0 {
        summary.push(["scale", &format!("{:.4}", report.scale), ""]);
    }

    let mut joints = Table::indented().with_numbers_in(&[1]);
    for joint in &report.joints {
        let twin = if joint.name == joint.matched { String::new() } else { format!("against {}", joint.matched) };
        joints.push([&joint.name, &ruler.precise(joint.mean_error), &twin]);
    }
    format!("{BOLD}{}{BOLD:#} against {}\n{summary}\n\n{joints}", plain(&report.file), plain(&report.reference))
}

/// A row for each take, and one for them all.
fn folder(folder: &FolderReport, takes: &[TakeReport]) -> String {
    let headings = ["take", "frames", "coverage", "MPJPE", "aligned MPJPE", "PA-MPJPE", "fitted turn"];
    let mut table = Table::headed(headings).with_numbers_in(&[1, 2, 3, 4, 5, 6]);
    let mut push = |style, name: &str, all: Totals, turn: &str| {
        let [plain, aligned, procrustes] = cells(all);
        let (frames, coverage) = (all.frames.to_string(), percent(all.coverage()));
        table.push_styled(style, [name, &frames, &coverage, &plain, &aligned, &procrustes, turn]);
    };
    for take in takes.iter().filter(|take| take.folder.as_ref() == Some(&folder.folder)) {
        push(Style::new(), &take.file, take.totals, &format!("{:.1}°", take.fitted_turn_deg));
    }
    push(BOLD, &format!("all {}", count(folder.takes, "take")), folder.totals, "");
    let remark =
        "\n\nA take has an MPJPE only if it has the joints and the frames of its reference, and no flag fits it.";
    format!("{table}{}", if folder.totals.is_aligned { remark } else { "" })
}

/// What was fitted before the figures were taken, since it lowers them.
fn fitted(take: &TakeReport) -> String {
    let turn = (take.fitted_turn_deg >= MIN_TURN_DEG).then(|| format!("turn of {:.1}°", take.fitted_turn_deg));
    let scale = (take.scale != 1.0).then(|| format!("scale of {:.3}", take.scale));
    let parts = turn.into_iter().chain(scale).join(" and ");
    if parts.is_empty() { parts } else { format!(", after a fitted {parts}") }
}

fn cells(all: Totals) -> [String; 3] {
    let [_, mpjpe, aligned_mpjpe, pa_mpjpe] = all.errors();
    [mpjpe.filter(|_| !all.is_aligned), aligned_mpjpe, pa_mpjpe].map(|error| match all.millimetres(error) {
        Some(millimetres) => format!("{millimetres:.1} mm"),
        None => error.map_or("none".into(), |unitless| format!("{unitless:.4}")),
    })
}

fn triple(vector: DVec3) -> String {
    // Adding zero turns a rounded -0 into 0.
    format!("{:.3}", (vector * 1000.0).round() / 1000.0 + DVec3::ZERO)
}

//! What `compare` says to a person.

use glam::{DVec3, Quat};

use crate::analysis::words::{count, percent};
use crate::api::compare::{Compared, Figures, FolderReport, TakeReport};
use crate::cli::print::{BOLD, plain};
use crate::cli::table::Table;

/// A smaller turn is rounded to nothing.
const LEAST_TURN_DEG: f32 = 0.05;

pub fn take(Compared { report, ruler, .. }: &Compared) -> String {
    let TakeReport { offset_s, clock_ratio, figures, .. } = *report;
    let mut summary = Table::indented();
    let start = if offset_s < 0.0 { "it starts before the reference" } else { "it starts after the reference" };
    summary.push(["offset", &format!("{offset_s:+.3} s"), if offset_s.abs() < 5e-4 { "" } else { start }]);
    if report.warped {
        summary.push([
            "speed",
            &format!("{clock_ratio:.3}"),
            "times the reference's on average; time is warped to fit",
        ]);
    } else if clock_ratio != 1.0 {
        summary.push([
            "clock ratio",
            &format!("{clock_ratio:.5}"),
            "the reference's clock runs this many times as fast as the take's",
        ]);
    }
    let (axis, angle) = Quat::from_array(report.rotation).to_axis_angle();
    summary.push(["rotation", &format!("{:.1}°", angle.to_degrees()), &format!("about {}", triple(axis.as_dvec3()))]);
    let (shift, unit) = (DVec3::from(report.translation), if report.in_metres { " m" } else { "" });
    summary.push(["translation", &format!("{:.3}{unit}", shift.length()), &format!("by {}", triple(shift))]);
    if report.scale != 1.0 {
        summary.push(["scale", &format!("{:.4}", report.scale), ""]);
    }
    let (joints, frames, fitted) = (count(report.joints.len(), "joint"), count(report.frames, "frame"), fitted(report));
    let root = if report.root.is_empty() { "its centre".into() } else { report.root.join(" and ") };
    for (label, error, meaning) in [
        ("mean error", figures.mean_error, format!("over {joints} and {frames}{fitted}")),
        ("MPJPE", figures.mpjpe, format!("with each pose measured from {root}{fitted}")),
        ("PA-MPJPE", figures.pa_mpjpe, "with each pose turned, shifted and scaled to fit".into()),
    ] {
        summary.push([label, &error.map_or("none".into(), |error| ruler.precise(error)), &meaning]);
    }

    let mut joints = Table::indented().with_numbers_in(&[1]);
    for joint in &report.joints {
        let twin = if joint.name == joint.matched { String::new() } else { format!("against {}", joint.matched) };
        joints.push([&joint.name, &ruler.precise(joint.mean_error), &twin]);
    }
    format!("{BOLD}{}{BOLD:#} against {}\n{summary}\n\n{joints}", plain(&report.file), plain(&report.reference))
}

/// A row for each take, and one for them all.
pub fn folder(folder: &FolderReport, takes: &[TakeReport]) -> String {
    let mut table = Table::headed(["take", "frames", "coverage", "fitted turn", "mean error", "MPJPE", "PA-MPJPE"])
        .with_numbers_in(&[1, 2, 3, 4, 5, 6]);
    for take in takes {
        let ([mean, rooted, procrustes], turn) = (cells(take.figures), format!("{:.1}°", take.turn_deg));
        table.push([&take.file, &take.frames.to_string(), &percent(take.coverage), &turn, &mean, &rooted, &procrustes]);
    }
    let ([mean, rooted, procrustes], all) = (cells(folder.figures), format!("all {}", count(folder.takes, "take")));
    table.push_styled(BOLD, [&all, &folder.frames.to_string(), "", "", &mean, &rooted, &procrustes]);
    let is_fitted = takes.iter().any(|take| !fitted(take).is_empty());
    let advice =
        "\n\nA fitted turn or scale lowered these errors. To get the MPJPE of papers, add --same-space --offset 0.";
    format!("{table}{}", if is_fitted { advice } else { "" })
}

/// What was fitted before the figures were taken, since it lowers them.
fn fitted(take: &TakeReport) -> String {
    let turn = (take.turn_deg >= LEAST_TURN_DEG).then(|| format!("turn of {:.1}°", take.turn_deg));
    let scale = (take.scale != 1.0).then(|| format!("scale of {:.3}", take.scale));
    let parts: Vec<String> = turn.into_iter().chain(scale).collect();
    if parts.is_empty() { String::new() } else { format!(", after a fitted {}", parts.join(" and ")) }
}

fn cells(all: Figures) -> [String; 3] {
    [(all.mean_error_mm, all.mean_error), (all.mpjpe_mm, all.mpjpe), (all.pa_mpjpe_mm, all.pa_mpjpe)].map(|both| {
        match both {
            (Some(millimetres), _) => format!("{millimetres:.1} mm"),
            (None, Some(unitless)) => format!("{unitless:.4}"),
            (None, None) => "none".into(),
        }
    })
}

fn triple(vector: DVec3) -> String {
    // Adding zero turns a rounded -0 into 0.
    format!("{:.3}", (vector * 1000.0).round() / 1000.0 + DVec3::ZERO)
}

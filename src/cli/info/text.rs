//! What `info` says to a person.

use anstyle::Style;
use glam::Vec3;

use super::places;
use crate::analysis::words::{count, seconds};
use crate::cli::print::{BOLD, DIM, DOUBTFUL, plain, shell_word};
use crate::cli::table::Table;
use crate::model::{Basis, Body, Decision, Recording, Topic};

const BODIES_LISTED: usize = 8;
const NAMES_LISTED: usize = 4;

pub fn describe(take: &Recording, frame: Option<usize>) -> String {
    let reading = &take.reading;
    let summary = [
        count(take.frame_count(), "frame"),
        seconds(take.duration()),
        format!("{}D", reading.space.dimensions()),
        reading.format.to_owned(),
    ];
    let mut parts = vec![
        format!("{BOLD}{}{BOLD:#}: {}\n{}", plain(&take.name), summary.join(", "), bodies(take)),
        format!("{BOLD}Read as{BOLD:#}\n{}", decisions(&reading.decisions)),
    ];
    let pins: Vec<String> = reading.decisions.iter().filter_map(|decision| pin(decision, take)).collect();
    if !pins.is_empty() {
        parts.push(format!("{DIM}To pin this reading, or to change it:{DIM:#}\n  {}", pins.join(" ")));
    }
    if let Some(frame) = frame {
        parts
            .extend(take.bodies.iter().filter(|body| !body.pose(frame).is_empty()).map(|body| pose(take, body, frame)));
        if take.bodies.iter().all(|body| body.pose(frame).is_empty()) {
            parts.push(format!("Every joint is missing in frame {frame}."));
        }
    }
    parts.join("\n\n")
}

fn bodies(take: &Recording) -> Table<3> {
    let mut table = Table::indented();
    for body in take.bodies.iter().take(BODIES_LISTED) {
        let skeleton = &body.skeleton;
        let names: Vec<&str> = skeleton.joints.iter().take(NAMES_LISTED).map(|joint| joint.name.as_str()).collect();
        let more = if skeleton.joints.len() > NAMES_LISTED { ", …" } else { "" };
        let parts = format!("{}, {}", count(skeleton.joints.len(), "joint"), count(skeleton.bones.len(), "bone"));
        table.push([if body.name.is_empty() { "body" } else { &body.name }, &parts, &(names.join(", ") + more)]);
    }
    if let Some(others @ 1..) = take.bodies.len().checked_sub(BODIES_LISTED) {
        table.push([&format!("and {others} more"), "", ""]);
    }
    table
}

fn decisions(decisions: &[Decision]) -> Table<4> {
    let mut table = Table::indented();
    for Decision { topic, value, basis, evidence } in decisions {
        let style = if *basis == Basis::Unsure { DOUBTFUL } else { Style::new() };
        table.push_styled(style, [topic.name(), value, basis.name(), evidence]);
    }
    table
}

/// The flag for a decision that neither the user nor the file made. `--fps` would replace a file's own times.
fn pin(decision: &Decision, take: &Recording) -> Option<String> {
    let is_open = !matches!(decision.basis, Basis::Flag | Basis::Declared);
    let is_timed = decision.topic == Topic::Fps && decision.basis == Basis::Inferred && take.reading.has_timestamps;
    (is_open && !is_timed).then(|| format!("--{} {}", decision.topic.name(), shell_word(&decision.value)))
}

fn pose(take: &Recording, body: &Body, frame: usize) -> String {
    let mut table =
        Table::headed(["joint", "file x", "y", "z", "world x", "y", "z"]).with_numbers_in(&[1, 2, 3, 4, 5, 6]);
    for (joint, place) in body.skeleton.joints.iter().zip(places(take, body, frame)) {
        let spell = |point: Vec3| point.to_array().map(|value| format!("{value:.4}"));
        let missing = || [["missing".to_owned(), String::new(), String::new()], Default::default()];
        let [[a, b, c], [x, y, z]] = place.map_or_else(missing, |both| both.map(spell));
        table.push([&joint.name, &a, &b, &c, &x, &y, &z]);
    }
    let whose = if body.name.is_empty() { String::new() } else { format!(", {}", plain(&body.name)) };
    format!("{BOLD}Frame {frame}{whose}{BOLD:#}\n{table}")
}

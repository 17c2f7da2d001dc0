//! What `info` says to a person.

use anstyle::Style;

use crate::analysis::words::{count, seconds};
use crate::api::info::{BodyInfo, EventInfo, Info, PoseInfo};
use crate::cli::print::{BOLD, DIM, DOUBTFUL, plain, shell_word};
use crate::cli::table::Table;
use crate::model::{Basis, Decision, LeftOut, Topic};

const BODIES_LISTED: usize = 8;
const NAMES_LISTED: usize = 4;

pub fn describe(info: &Info) -> String {
    let summary = [
        count(info.frames, "frame"),
        seconds(info.duration_s),
        format!("{}D", info.dimensions),
        info.format.to_owned(),
    ];
    let mut parts = vec![
        format!("{BOLD}{}{BOLD:#}: {}\n{}", plain(&info.file), summary.join(", "), bodies(&info.bodies)),
        format!("{BOLD}Read as{BOLD:#}\n{}", decisions(&info.decisions)),
    ];
    if info.bodies.iter().any(|body| !body.lost_roles.is_empty()) {
        parts.push(format!("{BOLD}Not the part that the name suggests{BOLD:#}\n{}", lost_roles(&info.bodies)));
    }
    if !info.left_out.is_empty() {
        parts.push(format!("{BOLD}Left out{BOLD:#} {DIM}(--json lists each one){DIM:#}\n{}", left_out(&info.left_out)));
    }
    if !info.events.is_empty() {
        parts.push(format!("{BOLD}Events{BOLD:#}\n{}", events(&info.events)));
    }
    let pins: Vec<String> = info.decisions.iter().filter_map(|decision| pin(decision, info)).collect();
    if !pins.is_empty() {
        parts.push(format!(
            "{DIM}These flags give the same reading; change one if it is wrong:{DIM:#}\n  {}",
            plain(pins.join(" "))
        ));
    }
    parts.extend(info.pose.iter().flat_map(|pose| poses(pose, &info.bodies)));
    parts.join("\n\n")
}

fn first_few(names: &[impl AsRef<str>]) -> String {
    let first: Vec<&str> = names.iter().take(NAMES_LISTED).map(AsRef::as_ref).collect();
    first.join(", ") + if names.len() > NAMES_LISTED { ", …" } else { "" }
}

/// The values of each key, in the order in which the keys first come.
fn grouped<K: PartialEq, V>(pairs: impl Iterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut groups: Vec<(K, Vec<V>)> = Vec::new();
    for (key, value) in pairs {
        match groups.iter_mut().find(|(own, _)| *own == key) {
            Some((_, values)) => values.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}

fn bodies(bodies: &[BodyInfo]) -> Table<3> {
    let mut table = Table::indented();
    for body in bodies.iter().take(BODIES_LISTED) {
        let parts = format!("{}, {}", count(body.joints.len(), "joint"), count(body.bones.len(), "bone"));
        table.push([if body.name.is_empty() { "body" } else { &body.name }, &parts, &first_few(&body.joints)]);
    }
    if let Some(others @ 1..) = bodies.len().checked_sub(BODIES_LISTED) {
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

fn lost_roles(bodies: &[BodyInfo]) -> Table<3> {
    let mut table = Table::indented();
    let lost = bodies.iter().flat_map(|body| &body.lost_roles);
    for ((role, reason), names) in grouped(lost.map(|lost| ((lost.role, &lost.reason), &lost.joint))) {
        table.push([&first_few(&names), &format!("no {role}"), reason]);
    }
    table
}

fn left_out(left_out: &[LeftOut]) -> Table<3> {
    let mut table = Table::indented().with_numbers_in(&[0]);
    for (reason, names) in grouped(left_out.iter().map(|item| (&item.reason, &item.name))) {
        table.push([&names.len().to_string(), reason, &first_few(&names)]);
    }
    table
}

fn events(events: &[EventInfo]) -> Table<3> {
    let mut table = Table::indented().with_numbers_in(&[0]);
    let timed = |event: &EventInfo| (format!("{} {}", event.context, event.name), format!("{:.2} s", event.time_s));
    for (name, times) in grouped(events.iter().map(timed)) {
        table.push([&times.len().to_string(), name.trim(), &first_few(&times)]);
    }
    table
}

/// The flag for a decision that neither the user nor the file made. `--fps` would replace a file's own times.
fn pin(decision: &Decision, info: &Info) -> Option<String> {
    let is_open = !matches!(decision.basis, Basis::Flag | Basis::Declared);
    let is_timed = decision.topic == Topic::Fps && decision.basis == Basis::Inferred && info.has_timestamps;
    (is_open && !is_timed).then(|| format!("--{} {}", decision.topic.name(), shell_word(&decision.value)))
}

/// A table for each body that is in the frame.
fn poses(PoseInfo { frame, source, world }: &PoseInfo, bodies: &[BodyInfo]) -> Vec<String> {
    let spell = |point: &Option<[f64; 3]>| point.map(|point| point.map(|value| format!("{value:.4}")));
    let mut tables = Vec::new();
    for ((body, source), world) in bodies.iter().zip(source).zip(world) {
        let mut table =
            Table::headed(["joint", "file x", "y", "z", "world x", "y", "z"]).with_numbers_in(&[1, 2, 3, 4, 5, 6]);
        for ((name, source), world) in body.joints.iter().zip(source).zip(world) {
            let [a, b, c] = spell(source).unwrap_or_else(|| ["missing".into(), String::new(), String::new()]);
            let [x, y, z] = spell(world).unwrap_or_default();
            table.push([name, &a, &b, &c, &x, &y, &z]);
        }
        let whose = if body.name.is_empty() { String::new() } else { format!(", {}", plain(&body.name)) };
        tables
            .extend(source.iter().any(Option::is_some).then(|| format!("{BOLD}Frame {frame}{whose}{BOLD:#}\n{table}")));
    }
    if tables.is_empty() { vec![format!("Every joint is missing in frame {frame}.")] } else { tables }
}

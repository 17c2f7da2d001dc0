//! `skelplay info`: what is in a file, and how it was read.

use std::hash::Hash;
use std::path::PathBuf;

use anstyle::Style;
use itertools::Itertools;

use super::print::{self, BOLD, DIM, DOUBTFUL, plain, shell_word};
use super::table::Table;
use crate::analysis::words::{count, seconds};
use crate::api::info::{self, to_microseconds};
use crate::api::open::ReadFlags;
use crate::error::Result;
use crate::model::{Basis, Body, Decision, Event, Recording, Topic};
use crate::read::Source;

const BODIES_LISTED: usize = 8;
const NAMES_LISTED: usize = 4;
const EXAMPLES: &str = "Examples:
  skelplay info take.csv
  skelplay info take.csv --frame 120
  skelplay info take.c3d --json";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The take; - is standard input
    file: PathBuf,
    /// List every joint's position in this frame
    #[arg(long, value_name = "N")]
    frame: Option<usize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadFlags,
}

pub fn run(args: Args) -> Result<()> {
    let take = info::open(&Source::from_argument(&args.file), &args.reading, args.frame, &mut print::notice)?;
    if args.json { print::json(&info::json(&take, args.frame)) } else { print::result(describe(&take, args.frame)) }
}

fn describe(take: &Recording, frame: Option<usize>) -> String {
    let (reading, duration) = (&take.reading, seconds(to_microseconds(take.duration())));
    let frames = count(take.frame_count(), "frame");
    let summary = format!("{frames}, {duration}, {}D, {}", reading.space.dimensions(), reading.format);
    let lost_roles = take.bodies.iter().flat_map(|body| &body.skeleton.lost_roles);
    let mut lost = Table::indented();
    for ((role, reason), names) in grouped(lost_roles.map(|lost| ((lost.role, &lost.reason), &lost.joint))) {
        lost.push([&first_few(names), &format!("no {role}"), reason]);
    }
    let mut left_out = Table::indented().with_numbers_in(&[0]);
    for (reason, names) in grouped(reading.left_out.iter().map(|item| (&item.reason, &item.name))) {
        left_out.push([&names.len().to_string(), reason, &first_few(names)]);
    }
    let sections = [
        (format!("{BOLD}{}{BOLD:#}: {summary}", plain(&take.name)), bodies(&take.bodies).to_string()),
        (format!("{BOLD}Read as{BOLD:#}"), decisions(&reading.decisions).to_string()),
        (format!("{BOLD}Not the part that the name suggests{BOLD:#}"), lost.to_string()),
        (format!("{BOLD}Left out{BOLD:#} {DIM}(--json lists each one){DIM:#}"), left_out.to_string()),
        (format!("{BOLD}Events{BOLD:#}"), events(&take.events).to_string()),
        (format!("{DIM}These flags give the same reading; change one if it is wrong:{DIM:#}"), pins(take)),
    ];
    let sections = sections.iter().filter(|(_, text)| !text.is_empty()).map(|(title, text)| format!("{title}\n{text}"));
    sections.chain(frame.map(|frame| poses(take, frame))).join("\n\n")
}

fn first_few(names: Vec<impl std::fmt::Display>) -> String {
    names.iter().take(NAMES_LISTED).join(", ") + if names.len() > NAMES_LISTED { ", …" } else { "" }
}

/// The values of each key, in the order in which the keys first come.
fn grouped<K: Hash + Eq, V>(pairs: impl Iterator<Item = (K, V)> + Clone) -> impl Iterator<Item = (K, Vec<V>)> {
    let mut groups = pairs.clone().into_group_map();
    pairs.filter_map(move |(key, _)| groups.remove_entry(&key))
}

fn bodies(bodies: &[Body]) -> Table<3> {
    let mut table = Table::indented();
    for body in bodies.iter().take(BODIES_LISTED) {
        let parts = format!("{}, {}", count(body.joint_count(), "joint"), count(body.skeleton.bones.len(), "bone"));
        let names = first_few(body.skeleton.joints.iter().map(|joint| &joint.name).collect());
        table.push([if body.name.is_empty() { "body" } else { &body.name }, &parts, &names]);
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

fn events(events: &[Event]) -> Table<3> {
    let mut table = Table::indented().with_numbers_in(&[0]);
    let named = events.iter().map(|event| (format!("{} {}", event.context, event.name), to_microseconds(event.time)));
    for (name, times) in grouped(named.map(|(name, time)| (name, format!("{time:.2} s")))) {
        table.push([&times.len().to_string(), name.trim(), &first_few(times)]);
    }
    table
}

/// The flags for the decisions that neither the user nor the file made. `--fps` would replace a file's own times.
fn pins(take: &Recording) -> String {
    let is_open = |decision: &&Decision| match decision.basis {
        Basis::Flag | Basis::Declared => false,
        basis => !(decision.topic == Topic::Fps && basis == Basis::Inferred && take.reading.has_timestamps),
    };
    let flag = |decision: &Decision| format!("--{} {}", decision.topic.name(), shell_word(&decision.value));
    let flags = take.reading.decisions.iter().filter(is_open).map(flag).join(" ");
    if flags.is_empty() { flags } else { format!("  {}", plain(flags)) }
}

/// A table for each body that is in the frame.
fn poses(take: &Recording, frame: usize) -> String {
    let spell = |point: Option<[f64; 3]>| point.map(|point| point.map(|value| format!("{value:.4}")));
    let pose = |body: &Body| {
        let headings = ["joint", "file x", "y", "z", "world x", "y", "z"];
        let mut table = Table::headed(headings).with_numbers_in(&[1, 2, 3, 4, 5, 6]);
        let [source, world] = info::positions(take, body, frame);
        for (joint, source, world) in itertools::izip!(&body.skeleton.joints, source, world) {
            let [a, b, c] = spell(source).unwrap_or_else(|| ["missing".into(), String::new(), String::new()]);
            let [x, y, z] = spell(world).unwrap_or_default();
            table.push([&joint.name, &a, &b, &c, &x, &y, &z]);
        }
        let whose = if body.name.is_empty() { String::new() } else { format!(", {}", plain(&body.name)) };
        format!("{BOLD}Frame {frame}{whose}{BOLD:#}\n{table}")
    };
    let tables = take.bodies.iter().filter(|body| !body.pose(frame).is_empty()).map(pose).join("\n\n");
    if tables.is_empty() { format!("Every joint is missing in frame {frame}.") } else { tables }
}

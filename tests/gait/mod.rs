//! A gait lab's job, on a synthetic trial whose true values are known.

mod files;
mod strides;
mod trial;

use std::collections::HashMap;
use std::fs;

use trial::Trial;

use crate::common::{Folder, stdout_of};

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/data/walk-synthetic.c3d");

fn folder_with(trial: Trial) -> Folder {
    let folder = Folder::default();
    folder.write("walk.c3d", trial.c3d());
    folder
}

/// Runs a command that must succeed, and returns what it says on standard error.
#[track_caller]
fn run(folder: &Folder, command: &str) -> String {
    let done = folder.skelplay(&command.split(' ').collect::<Vec<_>>()).output().unwrap();
    let said = String::from_utf8(done.stderr).unwrap();
    assert!(done.status.success(), "{command}: {said}");
    said
}

fn read(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.path(name)).unwrap()
}

/// The rows of a table, each with its cells by the column's name.
fn rows(text: &str, separator: char) -> Vec<HashMap<&str, &str>> {
    let mut lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let header = lines.next().unwrap();
    lines.map(|line| header.split(separator).zip(line.split(separator)).collect()).collect()
}

/// `SKELPLAY_WRITE_SAMPLE=1 cargo test gait::` makes the sample anew.
#[test]
fn the_sample_trial_is_the_generated_one() {
    let made = Trial::default().c3d();
    if std::env::var_os("SKELPLAY_WRITE_SAMPLE").is_some() {
        fs::write(SAMPLE, &made).unwrap();
    }
    let stored = fs::read(SAMPLE).unwrap();
    // Systems round their sines differently.
    let is_near =
        |(a, b): (&[u8; 4], &[u8; 4])| a == b || (f32::from_le_bytes(*a) - f32::from_le_bytes(*b)).abs() < 1.0;
    assert!(made.len() == stored.len() && made.as_chunks().0.iter().zip(stored.as_chunks().0).all(is_near));
}

#[test]
fn the_manuals_commands_run_and_print_what_it_shows() {
    let (folder, page) = (Folder::default(), include_str!("../../docs/gait.md"));
    for name in ["trials", "healthy"] {
        fs::create_dir(folder.path(name)).unwrap();
        fs::copy(SAMPLE, folder.path(name).join("walk.c3d")).unwrap();
    }
    fs::copy(SAMPLE, folder.path("walk.c3d")).unwrap();
    let commands: Vec<&str> = page.lines().filter_map(|line| line.strip_prefix("skelplay ")).collect();
    let printed = commands.iter().map(|line| stdout_of(&mut folder.skelplay(&line.split(' ').collect::<Vec<_>>())));
    let printed: String = printed.collect();
    let shown = page.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(commands.len() > 3 && printed.contains(shown), "{printed}");
}

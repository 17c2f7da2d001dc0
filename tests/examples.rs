//! The commands of the README and of the three job pages run as they are printed.
#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::common::{Folder, SKELPLAY, Take, stdout_of};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const PAGES: [&str; 4] = ["README.md", "docs/character.md", "docs/gait.md", "docs/datasets.md"];
const JOBS: [&str; 6] = ["check", "summary", "gait", "render", "convert", "compare"];

/// The lines of a page's shell blocks. CI itself runs those that start with `cargo`.
fn commands(page: &str) -> Vec<String> {
    let text = fs::read_to_string(Path::new(ROOT).join(page)).unwrap();
    let blocks = text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    blocks.flat_map(str::lines).filter(|line| !line.starts_with("cargo ")).map(String::from).collect()
}

fn opens_a_window(command: &str) -> bool {
    command.strip_prefix("skelplay ").is_some_and(|rest| !JOBS.contains(&rest.split(' ').next().unwrap()))
}

/// The files that the page takes its reader to have.
fn folder_for(page: &str) -> Folder {
    let folder = Folder::default();
    let trial = fs::read(Path::new(ROOT).join("data/walk-synthetic.c3d")).unwrap();
    let (demo, short) = (Take::demo().csv(), Take::demo().cut(0..60).csv());
    let files: &[(&str, &[u8])] = match page {
        "README.md" => &[
            ("take.csv", short.as_bytes()),
            ("takes/a.csv", short.as_bytes()),
            ("truth/a.csv", short.as_bytes()),
            ("walk.c3d", &trial),
        ],
        "docs/character.md" => &[("data/demo-synthetic.csv", demo.as_bytes()), ("takes/a.csv", short.as_bytes())],
        "docs/gait.md" => &[("walk.c3d", &trial), ("trials/a.c3d", &trial), ("healthy/b.c3d", &trial)],
        _ => &[],
    };
    for (name, bytes) in files {
        fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
        folder.write(name, bytes);
    }
    if page == "README.md" {
        stdout_of(&mut folder.skelplay(&["convert", "take.csv", "--character", "mannequin", "-o", "hero.glb"]));
    }
    folder
}

fn run(folder: &Folder, command: &str) {
    let script = format!("skelplay() {{ \"$SKELPLAY\" \"$@\"; }}; {command}");
    stdout_of(Command::new("sh").args(["-c", &script]).env("SKELPLAY", SKELPLAY).current_dir(folder.path("")));
}

#[test]
fn every_job_runs() {
    for page in PAGES {
        let (folder, mut jobs) = (folder_for(page), commands(page));
        jobs.retain(|command| !opens_a_window(command));
        assert!(jobs.len() >= 3, "{page}");
        jobs.iter().for_each(|command| run(&folder, command));
    }
}

#[test]
#[ignore = "needs a display"]
fn every_window_opens() {
    for page in PAGES {
        let folder = folder_for(page);
        for command in commands(page).iter().filter(|command| opens_a_window(command)) {
            run(&folder, &format!("{command} --screenshot shown.png --force && test -s shown.png"));
        }
    }
}

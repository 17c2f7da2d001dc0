//! The manual tells the truth about the flags, the presets and its own links.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::common::{Folder, stdout_of};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const COMMANDS: [&str; 10] =
    ["info", "check", "summary", "angles", "gait", "render", "convert", "compare", "fuse", "completions"];
/// Of GNU parallel, Slurm and the benchmark script.
const OTHER_PROGRAMS_FLAGS: [&str; 6] = ["--sshloginfile", "--array", "--error", "--wait", "--wrap", "--only"];

fn files(folder: &str, extension: &str) -> impl Iterator<Item = (PathBuf, String)> {
    let paths = WalkDir::new(Path::new(ROOT).join(folder)).into_iter().map(|entry| entry.unwrap().into_path());
    let wanted = paths.filter(move |path| path.extension().is_some_and(|own| own == extension));
    wanted.map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    files("README.md", "md").chain(files("docs", "md"))
}

fn page(name: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join("docs").join(name)).unwrap()
}

fn flags(text: &str) -> BTreeSet<String> {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-');
    words
        .filter(|word| word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic)))
        .map(String::from)
        .collect()
}

fn help(command: &[&str]) -> String {
    stdout_of(Folder::default().skelplay(command).arg("--help"))
}

/// The names in code style that start the rows of a page's tables.
fn first_cells(page: &str) -> impl Iterator<Item = &str> {
    page.lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once("` |")?.0))
}

#[test]
fn the_manual_names_only_flags_that_exist() {
    let real = flags(&(COMMANDS.map(|command| help(&[command])).concat() + &help(&[])));
    let is_ours = |line: &&str| !line.contains("cargo ");
    let documented: BTreeSet<String> =
        pages().flat_map(|(_, text)| text.lines().filter(is_ours).flat_map(flags).collect::<Vec<_>>()).collect();
    let unknown: Vec<_> =
        documented.difference(&real).filter(|flag| !OTHER_PROGRAMS_FLAGS.contains(&flag.as_str())).collect();
    assert!(unknown.is_empty(), "no such flags: {unknown:?}");
}

#[test]
fn every_example_uses_flags_of_its_own_command() {
    for (path, text) in pages() {
        for example in text.split("skelplay ").skip(1).map(|rest| rest.split(['\n', '`', '|', '#']).next().unwrap()) {
            let command: Vec<&str> = example.split(' ').take(1).filter(|word| COMMANDS.contains(word)).collect();
            let used = flags(example);
            assert!(used.is_empty() || used.is_subset(&flags(&help(&command))), "{}: {example}", path.display());
        }
    }
}

#[test]
fn every_link_leads_to_a_file() {
    for (path, text) in pages() {
        for target in text.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap()) {
            assert!(
                target.starts_with("https:") || path.with_file_name("").join(target).exists(),
                "{}: {target}",
                path.display()
            );
        }
    }
}

#[test]
fn every_preset_is_listed() {
    let manual = page("skeletons.md");
    for (path, _) in files("data/skeletons", "toml") {
        assert!(first_cells(&manual).any(|name| path.file_stem().unwrap() == name), "{}", path.display());
    }
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = stdout_of(&mut Folder::default().skelplay(&["completions", shell]));
        assert!(script.contains("fuse") && script.contains("min-confidence"), "{shell}");
    }
}

//! Imports run one way: down the table in `docs/architecture.md`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// Crates that only one folder may name.
const FRONT_END_CRATES: [(&str, &str); 4] =
    [("macroquad", "window"), ("egui", "window"), ("crossterm", "terminal"), ("ctrlc", "cli")];

/// The top-level modules that code names after `crate::`, alone or in braces.
fn imports(code: &str) -> BTreeSet<&str> {
    fn first_word(text: &str) -> &str {
        text.trim_start().split(|sign: char| !sign.is_alphanumeric() && sign != '_').next().unwrap()
    }
    let mut modules = BTreeSet::new();
    for path in code.split("crate::").skip(1) {
        modules.insert(first_word(path));
        let mut depth = 0;
        for (at, sign) in path.char_indices() {
            depth += i32::from(sign == '{') - i32::from(sign == '}');
            match (depth, sign) {
                (..=0, _) => break,
                (1, '{' | ',') => _ = modules.insert(first_word(&path[at + 1..])),
                _ => {}
            }
        }
    }
    modules.remove("");
    modules
}

#[test]
fn every_form_of_import_is_seen() {
    let code = "use crate::a::B; use crate::{\n  c::{x, y},\n  d,\n}; fn f() { crate::e::g(h, i) }";
    assert_eq!(imports(code), BTreeSet::from(["a", "c", "d", "e"]));
}

#[test]
fn a_folder_imports_only_from_those_below_it() {
    let source = Path::new(ROOT).join("src");
    let manual = fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let first_cells = manual.lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once("` |")?.0));
    let layers: Vec<&str> = first_cells.filter(|name| source.join(name).is_dir()).collect();
    let mut faults = Vec::new();
    for entry in WalkDir::new(&source).min_depth(2).into_iter().map(Result::unwrap) {
        let path = entry.path().strip_prefix(&source).unwrap();
        if path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let level = layers.iter().position(|layer| path.starts_with(layer)).expect("the table lists every folder");
        let code = fs::read_to_string(entry.path()).unwrap();
        let upward = imports(&code).into_iter().filter(|module| layers[..level].contains(module));
        let foreign = FRONT_END_CRATES
            .iter()
            .filter(|(name, home)| layers[level] != *home && code.contains(&format!("{name}::")));
        faults.extend(upward.chain(foreign.map(|(name, _)| *name)).map(|name| format!("{path:?} imports {name}")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

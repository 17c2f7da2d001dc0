//! The built-in take, and its copy in `data/`.

use crate::common::{DEMO, Folder, demo_rows, stdout_of};

/// Metres. The last bit of a sine differs between platforms.
const TOLERANCE: f64 = 1e-5;

fn numbers(rows: &str) -> Vec<f64> {
    rows.lines().flat_map(|row| row.split(',')).map(|cell| cell.parse().unwrap()).collect()
}

#[test]
fn the_file_is_what_the_generator_makes() {
    let remedy = "run `skelplay convert --demo -o data/demo-synthetic.csv --force`";
    let (header, rows) = demo_rows();
    let generated = stdout_of(&mut Folder::default().skelplay(&["convert", "--demo", "-o", "-"]));
    let (kept, generated) = (numbers(&rows.concat()), numbers(generated.strip_prefix(&header).expect(remedy)));
    assert_eq!(kept.len(), generated.len(), "{remedy}");
    assert!(kept.iter().zip(generated).all(|(kept, generated)| (kept - generated).abs() < TOLERANCE), "{remedy}");
}

#[test]
fn every_check_applies_to_it_and_finds_nothing() {
    let report = stdout_of(&mut Folder::default().skelplay(&["check", DEMO, "--json"]));
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    assert_eq!(report["verdict"], "ok");
    assert_eq!([&report["findings"], &report["skipped"]], [&serde_json::json!([]); 2]);
}

use glam::Vec3;

use super::*;
use crate::analysis::check::check;
use crate::analysis::tests::fixtures::*;
use crate::model::{Recording, Unit};

fn file(name: &str, seed: u64, change: impl Fn(&mut Recording)) -> FileReport {
    let mut take = noisy(demo_at(30.0, 8.0), 0.002, seed);
    take.name = name.into();
    change(&mut take);
    FileReport::Checked(Box::new(TakeReport::of(&take, &check(&take))))
}

fn overview(files: &[FileReport]) -> Overview {
    Overview::of(files.iter().cloned().map(Row::of).collect())
}

fn rows(overview: &Overview) -> Vec<String> {
    overview.rows.iter().map(|row| format!("{}: {}", row.report.name(), row.remarks.join("; "))).collect()
}

fn mirror(take: &mut Recording) {
    take.bodies[0].map_points(|point| point.with_z(-point.z));
}

#[test]
fn a_finding_of_most_takes_is_said_once_and_each_row_says_its_own() {
    let spiked = |take: &mut Recording| {
        mirror(take);
        edit(take, 9..10, [KNEE], |_, point| point + Vec3::X * 0.5);
    };
    let overview = overview(&[file("a", 1, mirror), file("b", 2, spiked), file("c", 3, |_| ())]);
    assert_eq!(
        rows(&overview),
        ["b: KneeLeft jumps 50 cm for one frame", "a: a \"mirrored\" warning, like most takes", "c: "]
    );
    assert!(matches!(&overview.shared[..], [only] if only.starts_with("2 of 3 takes have a \"mirrored\" warning")));
}

#[test]
fn another_rate_or_unit_stands_out_but_a_wavering_rate_does_not() {
    let overview = overview(&[
        file("a", 1, |_| ()),
        file("b", 2, |take| take.reading.fps = 29.2),
        file("c", 3, |take| take.reading.unit = Unit::Millimetres),
        file("d", 4, |take| take.reading.fps = 25.0),
    ]);
    let expected = [
        "d has 25 frames a second, but 3 other takes have 30 frames a second",
        "c has the unit mm, but 3 other takes have the unit m",
    ];
    assert_eq!(overview.differences, expected);
}

#[test]
fn copies_are_found_in_whatever_order_they_come() {
    let mut files = [file("a", 1, |_| ()), file("b", 2, |_| ()), file("c", 1, |_| ())];
    let forwards = overview(&files);
    files.reverse();
    assert_eq!(forwards.copies, ["a and c hold the same take"]);
    assert_eq!(rows(&forwards), rows(&overview(&files)));
}

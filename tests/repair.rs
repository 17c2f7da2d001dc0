//! The repairs of `skelplay convert`, and what it says of them.

pub mod common;

use common::{DEMO, Folder, Take, error_of, stdout_of};
use glam::Vec3;

/// The demo's wrist and the rest of its right hand, and its right elbow.
const HAND: [usize; 4] = [10, 11, 23, 24];
const ELBOW: usize = 9;

/// The result, and what was said on standard error.
fn repaired(take: &Take, flags: &[&str]) -> (Take, String) {
    let folder = Folder::default();
    folder.write("take.csv", take.csv());
    let output = folder.skelplay(&["convert", "take.csv", "-o", "-"]).args(flags).output().unwrap();
    let [csv, said] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{said}");
    (Take::parse(&csv), said)
}

#[test]
fn a_spike_is_removed_before_smoothing_could_smear_it() {
    let spoilt = Take::demo().shifted(9..10, Take::KNEE, Vec3::X * 0.31).shifted(20..23, Take::KNEE, Vec3::NAN);
    let (take, said) = repaired(&spoilt, &["--smooth", "--fill-gaps", "--despike"]);
    assert!(take.distance(&Take::demo()) < 0.02);
    for change in ["Removed 1 spike, moving 1 point by up to 31 cm", "Filled 1 gap with 3 points", "Smoothed at 6 Hz"] {
        assert!(said.contains(change), "{said}");
    }
}

#[test]
fn a_long_gap_is_left_unless_it_is_asked_for() {
    let spoilt = Take::demo().shifted(5..20, Take::KNEE, Vec3::NAN);
    let (take, said) = repaired(&spoilt, &["--fill-gaps"]);
    assert!(take.rows[10].1[Take::KNEE].is_nan() && said.contains("Left 1 gap longer than 0.33 s"), "{said}");
    assert!(repaired(&spoilt, &["--fill-gaps=0.5"]).0.distance(&Take::demo()) < 0.01);
}

#[test]
fn a_number_may_follow_its_flag_after_a_space() {
    assert!(repaired(&Take::demo(), &["--smooth", "4", "--fill-gaps"]).1.contains("Smoothed at 4 Hz"));
}

#[test]
fn a_cutoff_that_the_rate_cannot_carry_is_refused() {
    let folder = Folder::default();
    let refusal = error_of(&mut folder.skelplay(&["convert", DEMO, "-o", "out.csv", "--smooth=20"]));
    assert!(refusal.contains("under 15.0 Hz") && folder.files().is_empty(), "{refusal}");
}

#[test]
fn a_clean_take_is_written_as_it_was() {
    let (take, said) = repaired(&Take::demo(), &["--repair"]);
    assert!(take.rows == Take::demo().rows && said.contains("the verdict stays ok"), "{said}");
}

#[test]
fn each_fault_is_mended_and_the_rest_of_the_take_is_left_alone() {
    let mut spoilt = Take::demo().shifted(9..10, Take::KNEE, Vec3::X * 0.31).shifted(40..48, ELBOW, Vec3::NAN);
    for (_, points) in &mut spoilt.rows[80..100] {
        (12..16).for_each(|left| points.swap(left, left + 4));
    }
    for (_, points) in &mut spoilt.rows[140..170] {
        let stretch = 0.8 * (points[HAND[0]] - points[ELBOW]);
        HAND.into_iter().for_each(|joint| points[joint] += stretch);
    }
    let (take, said) = repaired(&spoilt, &["--repair"]);
    assert!(said.contains("was warn before the repair, and is ok after it"), "{said}");
    assert!(take.distance(&Take::demo()) < 0.03, "{said}");
    assert_eq!(take.cut(200..360).distance(&Take::demo().cut(200..360)), 0.0);
}

#[test]
fn a_long_bone_that_jitter_hid_is_mended_too() {
    let mut spoilt = Take::demo();
    for (frame, (_, points)) in spoilt.rows[140..180].iter_mut().enumerate() {
        let stretch = 0.6 * (points[HAND[0]] - points[ELBOW]);
        let shake = Vec3::Z * if frame % 2 == 0 { 0.03 } else { -0.03 };
        HAND.into_iter().for_each(|joint| points[joint] += stretch + shake);
    }
    let (_, said) = repaired(&spoilt, &["--repair"]);
    assert!(
        said.contains("Smoothed") && said.contains("Restored the length") && !said.contains("bone_length"),
        "{said}"
    );
}

#[test]
fn a_body_that_slides_or_sinks_is_carried_back() {
    let slide = |frame: usize| Vec3::X * 0.03 * (frame.clamp(60, 90) - 60) as f32;
    let sink = |frame: usize| Vec3::NEG_Y * 0.04 * 20_usize.saturating_sub(frame.abs_diff(250)).min(6) as f32;
    for shift in [slide, sink] {
        let mut spoilt = Take::demo();
        for (frame, (_, points)) in spoilt.rows.iter_mut().enumerate() {
            points.iter_mut().for_each(|point| *point += shift(frame));
        }
        let (take, said) = repaired(&spoilt, &["--repair"]);
        assert!(take.distance(&Take::demo()) < 0.3 * spoilt.distance(&Take::demo()), "{said}");
        assert!(said.contains("is ok after it"), "{said}");
    }
}

#[test]
fn the_changes_are_exactly_the_samples_that_differ() {
    let mut spoilt = Take::demo().shifted(200..201, Take::KNEE, Vec3::X * 0.31).shifted(40..42, ELBOW, Vec3::NAN);
    spoilt.rows.drain(100..104);
    let folder = Folder::default();
    folder.write("take.csv", spoilt.csv());
    let command = ["convert", "take.csv", "-o", "clean.csv", "--repair", "--changes", "changes.csv"];
    stdout_of(folder.skelplay(&command).args(["--joints", "KneeLeft,ElbowRight", "--rename", "KneeLeft==knee"]));
    let changes = std::fs::read_to_string(folder.path("changes.csv")).unwrap();
    let rows: Vec<&str> = changes.lines().skip(2).collect();
    assert_eq!(rows.len(), 2 + 4 * 2 + 1, "{changes}");
    assert!(rows[0].starts_with("take.csv,40,1.33") && rows[0].ends_with(",0,ElbowRight,invented,fill-gaps,"));
    assert!(rows[10].starts_with("take.csv,200,") && rows[10].contains(",'=knee,moved,despike,0.3"), "{changes}");
}

#[test]
fn a_repair_that_cannot_apply_says_so_and_changes_nothing() {
    let folder = Folder::default();
    stdout_of(&mut folder.skelplay(&["convert", DEMO, "-o", "upper.csv", "--drop", "Ankle*,Foot*"]));
    let upper = Take::parse(&std::fs::read_to_string(folder.path("upper.csv")).unwrap());
    let (take, said) = repaired(&upper, &["--ground", "--lock-feet"]);
    assert_eq!(said.matches("changed nothing, because the skeleton has no feet").count(), 2, "{said}");
    assert_eq!(take.distance(&upper), 0.0);
}

#[test]
fn the_changes_never_take_the_place_of_the_take() {
    let folder = Folder::default();
    let command = ["convert", DEMO, "-o", "out.csv", "--repair", "--force", "--changes", "./out.csv"];
    assert!(error_of(&mut folder.skelplay(&command)).contains("another name") && folder.files().is_empty());
}

//! The repairs of `skelplay convert`, and what it says of them.

pub mod common;

use common::{DEMO, Folder, Take, error_of};
use glam::Vec3;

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
    for change in ["removed 1 spike, moving 1 point by up to 31 cm", "filled 1 gap with 3 points", "smoothed at 6 Hz"] {
        assert!(said.contains(change), "{said}");
    }
}

#[test]
fn a_long_gap_is_left_unless_it_is_asked_for() {
    let spoilt = Take::demo().shifted(5..20, Take::KNEE, Vec3::NAN);
    let (take, said) = repaired(&spoilt, &["--fill-gaps"]);
    assert!(take.rows[10].1[Take::KNEE].is_nan() && said.contains("left 1 longer than 0.33 s"), "{said}");
    assert!(repaired(&spoilt, &["--fill-gaps=0.5"]).0.distance(&Take::demo()) < 0.01);
}

#[test]
fn a_number_may_follow_its_flag_after_a_space() {
    assert!(repaired(&Take::demo(), &["--smooth", "4", "--fill-gaps"]).1.contains("smoothed at 4 Hz"));
}

#[test]
fn a_cutoff_that_the_rate_cannot_carry_is_refused() {
    let folder = Folder::default();
    let refusal = error_of(&mut folder.skelplay(&["convert", DEMO, "-o", "out.csv", "--smooth=20"]));
    assert!(refusal.contains("under 15.0 Hz") && folder.files().is_empty(), "{refusal}");
}

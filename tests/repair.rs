//! The repairs of `skelplay convert`, and what it says of them.

use std::collections::BTreeSet;

use glam::{Quat, Vec3};

use crate::common::{DEMO, Folder, Take, error_of, stdout_of};

/// The demo's wrist and the rest of its right hand, and its right elbow.
const HAND: [usize; 4] = [10, 11, 23, 24];
const ELBOW: usize = 9;
const SPINE_MID: usize = 1;
const NECK: usize = 2;
const HEAD: usize = 3;
const CHEST: usize = 20;
/// The left knee, ankle and foot.
const LOWER_LEG: [usize; 3] = [13, 14, 15];

/// The result, and what was said on standard error.
fn repaired(take: &Take, flags: &[&str]) -> (Take, String) {
    let folder = Folder::default();
    folder.write("take.csv", take.csv());
    let output = folder.skelplay(&["convert", "take.csv", "-o", "-"]).args(flags).output().unwrap();
    let [csv, said] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{said}");
    (Take::parse(&csv), said)
}

/// The joints that differ between two takes, and the frames in which any does.
fn differences(take: &Take, other: &Take) -> (BTreeSet<usize>, BTreeSet<usize>) {
    let samples = (0..take.rows.len()).flat_map(|frame| (0..25).map(move |joint| (joint, frame)));
    samples.filter(|&(joint, frame)| take.rows[frame].1[joint].distance(other.rows[frame].1[joint]) > 1e-4).unzip()
}

/// The take with even noise of up to this much on each axis.
fn noisy(mut take: Take, most: f32) -> Take {
    let mut seed = 1_u64;
    for value in take.rows.iter_mut().flat_map(|(_, points)| points).flat_map(|point| point.as_mut()) {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        *value += most * ((seed >> 40) as f32 / (1 << 23) as f32 - 1.0);
    }
    take
}

fn mean_distance(take: &Take, other: &Take) -> f32 {
    let pairs = take.rows.iter().zip(&other.rows).flat_map(|((_, ours), (_, theirs))| ours.iter().zip(theirs));
    pairs.clone().map(|(ours, theirs)| ours.distance(*theirs)).sum::<f32>() / pairs.count() as f32
}

#[test]
fn a_spike_is_removed_before_smoothing_could_smear_it() {
    let spoilt = Take::demo().shifted(9..10, Take::KNEE, Vec3::X * 0.31).shifted(20..23, Take::KNEE, Vec3::NAN);
    let (take, said) = repaired(&spoilt, &["--smooth=6", "--fill-gaps", "--despike"]);
    assert!(take.distance(&Take::demo()) < 0.02);
    for change in ["Removed 1 spike, moving 1 point by 31 cm", "Filled 1 gap with 3 points", "Smoothed at 6 Hz"] {
        assert!(said.contains(change), "{said}");
    }
}

#[test]
fn a_long_gap_is_left_unless_it_is_asked_for() {
    let spoilt = Take::demo().shifted(5..20, Take::KNEE, Vec3::NAN);
    let (take, said) = repaired(&spoilt, &["--fill-gaps"]);
    assert!(take.rows[10].1[Take::KNEE].is_nan() && said.contains("Left 1 gap longer than 0.33 s"), "{said}");
    assert!(said.contains("the verdict stays warn (1 warning: 1 gap)."), "{said}");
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
fn one_bad_leg_moves_nothing_but_that_leg() {
    let mut spoilt = noisy(Take::demo(), 0.008);
    for (frame, (_, points)) in spoilt.rows[60..100].iter_mut().enumerate() {
        let drift = 0.35 * (frame.min(39 - frame) as f32 / 15.0).min(1.0);
        LOWER_LEG.into_iter().for_each(|joint| points[joint].z += drift);
    }
    let (take, said) = repaired(&spoilt, &["--repair"]);
    let (joints, frames) = differences(&take, &spoilt);
    assert!(joints.is_subset(&LOWER_LEG.into()) && frames.iter().all(|frame| (60..100).contains(frame)), "{said}");
    assert!(mean_distance(&take, &Take::demo()) <= mean_distance(&spoilt, &Take::demo()), "{said}");
}

#[test]
fn a_glide_is_movement_and_keeps_its_length() {
    let (mut glide, mut travelled) = (Take::demo(), 0.0);
    let pose = glide.rows[0].1.clone();
    for (frame, (_, points)) in glide.rows.iter_mut().enumerate() {
        travelled += 0.05 * (std::f32::consts::PI * (frame.clamp(60, 180) - 60) as f32 / 120.0).sin();
        *points = pose.iter().map(|&point| point + Vec3::Z * travelled).collect();
    }
    let glide = noisy(glide, 0.002);
    assert_eq!(repaired(&glide, &["--repair"]).0.distance(&glide), 0.0);
    assert!(repaired(&glide, &["--clean"]).0.distance(&glide) < 0.03);
}

#[test]
fn a_fist_that_stops_as_a_punch_lands_is_no_spike() {
    // The arm swings up about the shoulder ever faster, overshoots for one frame, and stops dead.
    let swing = [0.0, 0.06, 0.18, 0.38, 0.66, 0.98, 1.28, 1.12];
    let mut punch = Take::demo();
    let pose = punch.rows[0].1.clone();
    for (frame, (_, points)) in punch.rows.iter_mut().enumerate() {
        let (turn, shoulder) = (Quat::from_rotation_x(-swing[frame.saturating_sub(50).min(7)]), pose[ELBOW - 1]);
        points.clone_from(&pose);
        HAND.into_iter().chain([ELBOW]).for_each(|joint| points[joint] = shoulder + turn * (pose[joint] - shoulder));
    }
    let (take, said) = repaired(&punch, &["--repair"]);
    assert!(take.distance(&punch) < 1e-5 && !said.contains("spike"), "{said}");
    assert!(repaired(&punch, &["--clean"]).0.distance(&punch) < 0.002);
}

#[test]
fn a_shin_that_is_mostly_too_short_leaves_the_frames_in_which_it_is_right() {
    for share in [0.15, 0.22, 0.4] {
        let mut spoilt = Take::demo();
        for (_, points) in &mut spoilt.rows[120..] {
            let shortening = share * (points[LOWER_LEG[0]] - points[LOWER_LEG[1]]);
            LOWER_LEG[1..].iter().for_each(|&joint| points[joint] += shortening);
        }
        let (take, said) = repaired(&spoilt, &["--repair"]);
        assert!(take.distance(&Take::demo()) < 0.005, "{share}: {said}");
    }
}

#[test]
fn two_bad_spine_points_are_put_back_and_drag_no_good_joint() {
    for bad in [[SPINE_MID, CHEST], [CHEST, NECK], [0, SPINE_MID]] {
        for by in [Vec3::new(0.4, -0.3, 0.4), Vec3::new(0.1, 0.0, 0.3)] {
            let spoilt = Take::demo().shifted(100..130, bad[0], by).shifted(100..130, bad[1], by);
            let (take, said) = repaired(&spoilt, &["--repair"]);
            assert_eq!(differences(&take, &spoilt), (bad.into(), (100..130).collect()), "{by}: {said}");
            assert!(take.distance(&Take::demo()) < 0.03, "{bad:?} by {by}: {}", take.distance(&Take::demo()));
        }
    }
}

#[test]
fn a_hand_that_flies_off_with_its_thumb_leaves_the_wrist_where_it_is() {
    let spoilt = HAND[1..].iter().fold(Take::demo(), |take, &joint| take.shifted(100..130, joint, Vec3::NEG_Y * 0.25));
    let (take, said) = repaired(&spoilt, &["--repair"]);
    assert!(!differences(&take, &spoilt).0.contains(&HAND[0]), "{said}");
    assert!(take.distance(&Take::demo()) < 0.1, "{said}");
}

#[test]
fn cleaning_brings_a_noisy_and_flawed_take_near_to_the_truth() {
    let noisy = noisy(Take::demo(), 0.02);
    let spoilt = noisy.clone().shifted(9..10, Take::KNEE, Vec3::X * 0.4).shifted(40..48, ELBOW, Vec3::NAN);
    let (take, said) = repaired(&spoilt, &["--clean"]);
    assert!(mean_distance(&take, &Take::demo()) < 0.5 * mean_distance(&noisy, &Take::demo()), "{said}");
    assert!(said.contains("Smoothed the jitter, gave each bone one length and held planted feet"), "{said}");
}

#[test]
fn cleaning_hardly_moves_a_precise_take() {
    let (take, said) = repaired(&Take::demo(), &["--clean"]);
    assert!(take.distance(&Take::demo()) < 0.002, "{said}");
}

#[test]
fn a_picture_is_cleaned_with_the_parts_that_apply() {
    let in_pixels = |take: Take| {
        let names = take.header.lines().nth(1).unwrap().split(',').filter(|name| !name.ends_with("_z"));
        let rows = take.rows.iter().map(|(time, points)| {
            let cells = points.iter().map(|point| format!(",{},{}", 900.0 + 300.0 * point.x, 800.0 - 300.0 * point.y));
            format!("\n{time}{}", cells.collect::<String>())
        });
        names.collect::<Vec<_>>().join(",") + &rows.collect::<String>()
    };
    let converted = |take: Take, flags: &[&str]| {
        let folder = Folder::default();
        folder.write("take.csv", in_pixels(take));
        let output = folder.skelplay(&["convert", "take.csv", "-o", "-"]).args(flags).output().unwrap();
        let [csv, said] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let cells = csv.lines().skip(2).flat_map(|line| line.split(','));
        (cells.map(|cell| cell.parse().unwrap()).collect::<Vec<f32>>(), said)
    };
    let (truth, spoilt) = (converted(Take::demo(), &[]).0, noisy(Take::demo(), 0.02));
    let error = |cells: &[f32]| cells.iter().zip(&truth).map(|(ours, theirs)| (ours - theirs).abs()).sum::<f32>();
    let (raw, (cleaned, said)) = (converted(spoilt.clone(), &[]).0, converted(spoilt, &["--clean"]));
    assert!(error(&cleaned) < 0.7 * error(&raw) && said.contains("because the data is 2D"), "{said}");
}

#[test]
fn a_body_that_sinks_on_the_spot_is_raised_by_cleaning_but_not_by_repairing() {
    let mut spoilt = Take::demo();
    for (frame, (_, points)) in spoilt.rows.iter_mut().enumerate() {
        let depth = 0.04 * 20_usize.saturating_sub(frame.abs_diff(250)).min(6) as f32;
        points.iter_mut().for_each(|point| point.y -= depth);
    }
    assert!(repaired(&spoilt, &["--repair"]).0.distance(&spoilt) < 1e-5);
    let (take, said) = repaired(&spoilt, &["--clean"]);
    assert!(take.distance(&Take::demo()) < 0.03 && said.contains("is ok after it"), "{said}");
}

#[test]
fn a_leg_that_reaches_under_the_floor_does_not_raise_the_body() {
    let mut spoilt = noisy(Take::demo(), 0.01);
    LOWER_LEG.into_iter().for_each(|joint| spoilt = spoilt.clone().shifted(240..270, joint, Vec3::NEG_Y * 0.2));
    let (take, said) = repaired(&spoilt, &["--clean"]);
    let head_off = |frame: usize| take.rows[frame].1[HEAD].distance(spoilt.rows[frame].1[HEAD]);
    assert!((0..360).all(|frame| head_off(frame) < 0.04), "{said}");
}

#[test]
fn limbs_that_slide_by_a_fifth_are_a_trackers_usual_error_and_no_strays() {
    let mut sliding = Take::demo();
    for (frame, (_, points)) in sliding.rows.iter_mut().enumerate() {
        for (knee, share) in [(Take::KNEE, 0.22), (Take::KNEE + 4, 0.08)] {
            let up_the_thigh = points[knee - 1] - points[knee];
            points[knee] += up_the_thigh * share * (frame as f32 / 20.0).sin().max(0.0);
        }
    }
    assert!(repaired(&sliding, &["--repair"]).0.distance(&sliding) < 1e-5);
}

#[test]
fn a_fault_that_the_user_leaves_stays_after_lost_frames_are_put_back() {
    let spikes = Take::demo().shifted(9..10, Take::KNEE, Vec3::X * 0.31).shifted(30..31, Take::KNEE, Vec3::X * 0.31);
    let mut spoilt = spikes.shifted(204..207, ELBOW, Vec3::NAN);
    spoilt.rows.drain(100..104);
    let (take, said) = repaired(&spoilt, &["--repair", "--leave", "KneeLeft@9-9", "--leave", "ElbowRight@200-202"]);
    assert!(said.contains("Removed 1 spike,") && take.rows[204].1[ELBOW].is_nan(), "{said}");
    assert!(take.rows[9].1[Take::KNEE].distance(spoilt.rows[9].1[Take::KNEE]) < 1e-5);
}

#[test]
fn one_late_last_timestamp_is_no_run_of_lost_frames() {
    let mut late = Take::demo();
    late.rows[359].0 += 0.4;
    assert_eq!(repaired(&late, &["--repair"]).0.rows.len(), 360);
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
    assert_eq!(said.matches("Did not apply --ground or --lock-feet, because the skeleton has no feet").count(), 1);
    assert_eq!(take.distance(&upper), 0.0);
}

#[test]
fn the_changes_never_take_the_place_of_the_take() {
    let folder = Folder::default();
    let command = ["convert", DEMO, "-o", "out.csv", "--repair", "--force", "--changes", "./out.csv"];
    assert!(error_of(&mut folder.skelplay(&command)).contains("another name") && folder.files().is_empty());
}

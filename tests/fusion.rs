//! `skelplay compare` and `skelplay fuse`.

use glam::{Quat, Vec3};
use serde_json::Value;

use crate::common::{DEMO, Folder, Take, error_of, stdout_of};

const SHIFT: Vec3 = Vec3::new(1.0, 0.0, 2.0);

/// The demo from a quarter of the way round the room, started half a second late.
fn side_view() -> Take {
    Take::demo().cut(15..360).mapped(|point| Quat::from_rotation_y(-90_f32.to_radians()) * (point - SHIFT))
}

fn folder_with(take: &Take) -> Folder {
    let folder = Folder::default();
    folder.write("other.csv", take.csv());
    folder
}

/// The first take of `compare --json`.
fn compared(folder: &Folder, arguments: &[&str]) -> Value {
    let text = stdout_of(folder.skelplay(&["compare", "--json"]).args(arguments));
    serde_json::from_str::<Value>(&text).unwrap()["takes"][0].take()
}

fn number(value: &Value) -> f32 {
    value.as_f64().unwrap() as f32
}

#[test]
fn compare_gives_the_offset_and_the_transform_into_the_references_world() {
    let found = compared(&folder_with(&side_view()), &[DEMO, "other.csv"]);
    let rotation = Quat::from_array([0, 1, 2, 3].map(|index| number(&found["rotation"][index])));
    let translation = Vec3::from([0, 1, 2].map(|index| number(&found["translation"][index])));
    assert!((number(&found["offset_s"]) - 0.5).abs() < 0.001, "{found}");
    assert!(rotation.angle_between(Quat::from_rotation_y(90_f32.to_radians())) < 0.002, "{found}");
    assert!(translation.distance(SHIFT) < 0.002, "{found}");
    assert!(["mean_error_mm", "mpjpe_mm", "pa_mpjpe_mm"].iter().all(|key| number(&found[key]) < 1.0), "{found}");
    assert_eq!((found["joints"].as_array().unwrap().len(), found["warnings"].to_string()), (25, "[]".into()));
}

#[test]
fn a_take_that_starts_first_has_a_negative_offset_whatever_its_rate_and_format() {
    let folder = folder_with(&side_view());
    stdout_of(&mut folder.skelplay(&["convert", DEMO, "--resample", "100", "-o", "fast.trc"]));
    assert!((number(&compared(&folder, &["other.csv", "fast.trc"])["offset_s"]) + 0.5).abs() < 0.002);
}

#[test]
fn the_error_is_told_joint_by_joint() {
    let folder = folder_with(&Take::demo().shifted(0..360, Take::KNEE, Vec3::Y * 0.04));
    let text = stdout_of(&mut folder.skelplay(&["compare", DEMO, "other.csv"]));
    let figure = |label| text.lines().find_map(|line| line.trim().strip_prefix(label)?.split_whitespace().next());
    let figures = ["KneeLeft", "KneeRight", "mean error", "MPJPE"].map(figure);
    assert_eq!(figures, ["40.0", "0.0", "1.6", "1.6"].map(Some), "{text}");
    assert!(figure("PA-MPJPE").is_some());
}

#[test]
fn a_known_offset_and_space_are_taken_as_given() {
    let folder = folder_with(&Take::demo().mapped(|point| point + Vec3::X * 0.05));
    let found = compared(&folder, &[DEMO, "other.csv", "--offset", "0", "--same-space"]);
    assert_eq!(["offset_s", "mean_error_mm", "mpjpe_mm"].map(|key| number(&found[key]).round()), [0.0, 50.0, 0.0]);
    let refusal = error_of(&mut folder.skelplay(&["compare", DEMO, "other.csv", "--offset", "-1,2"]));
    assert!(refusal.contains("2 offsets for 1 file"), "{refusal}");
}

#[test]
fn a_take_with_no_unit_has_no_millimetres() {
    let folder = folder_with(&Take::demo().shifted(0..360, Take::KNEE, Vec3::Y * 0.25));
    let found = compared(&folder, &[DEMO, "other.csv", "--unit", "none"]);
    assert!(found["mean_error_mm"].is_null() && (number(&found["mean_error"]) - 0.01).abs() < 1e-3, "{found}");
}

#[test]
fn fusing_fills_one_sensors_gap_and_drops_its_spike() {
    let folder = folder_with(&side_view());
    let front = Take::demo().shifted(50..51, 9, Vec3::X * 0.4).shifted(100..130, Take::KNEE, Vec3::NAN);
    folder.write("front.csv", front.csv());
    let report = stdout_of(&mut folder.skelplay(&["fuse", "front.csv", "other.csv", "-o", "fused.csv"]));
    assert!(
        report.lines().any(|line| line.starts_with("other.csv") && line.contains("+0.500 s       96%")),
        "{report}"
    );
    let fused = Take::parse(&std::fs::read_to_string(folder.path("fused.csv")).unwrap());
    assert!(fused.distance(&Take::demo()) < 0.002);
}

#[test]
fn fusing_to_standard_output_writes_only_the_take_there() {
    let csv = stdout_of(&mut folder_with(&side_view()).skelplay(&["fuse", DEMO, "other.csv", "-o", "-"]));
    assert!(Take::parse(&csv).distance(&Take::demo()) < 0.002);
}

#[test]
fn a_mirror_image_is_a_warning_to_compare_and_an_error_to_fuse() {
    let folder = folder_with(&side_view().mapped(|point| point.with_x(-point.x)));
    assert!(compared(&folder, &[DEMO, "other.csv"])["warnings"].to_string().contains("mirror image"));
    assert!(error_of(&mut folder.skelplay(&["fuse", DEMO, "other.csv", "-o", "fused.csv"])).contains("--mirror"));
    assert_eq!(folder.files(), ["other.csv"]);
}

#[test]
fn fuse_never_writes_over_a_source() {
    let folder = folder_with(&side_view());
    assert!(
        error_of(&mut folder.skelplay(&["fuse", DEMO, "other.csv", "-o", "other.csv", "--force"])).contains("input")
    );
}

#[test]
fn an_upside_down_prediction_gets_the_papers_mpjpe_and_a_fitted_turn_is_stated() {
    let flipped = |point: Vec3| Vec3::new(point.x, -point.y, -point.z);
    let (truth, folder) = (Take::demo(), folder_with(&Take::demo().mapped(flipped)));
    let from_root = truth.rows.iter().flat_map(|(_, pose)| pose.iter().map(|point| *point - pose[0]));
    let expected = from_root.map(|point| f64::from(point.distance(flipped(point)))).sum::<f64>() / (360.0 * 25.0);
    let found = compared(&folder, &[DEMO, "other.csv"]);
    assert!((found["mpjpe"].as_f64().unwrap() - expected).abs() < 1e-5, "{found} for {expected}");
    let text = stdout_of(&mut folder.skelplay(&["compare", DEMO, "other.csv"]));
    let aligned = text.lines().find(|line| line.contains("aligned MPJPE")).unwrap();
    assert!(aligned.contains(" 0.0 mm") && aligned.ends_with("after a fitted turn of 180.0°"), "{text}");
}

#[test]
fn a_turn_that_only_follows_a_declared_up_axis_is_not_called_fitted() {
    let (folder, flipped) = (Folder::default(), Take::demo().mapped(|point| point * Vec3::new(1.0, -1.0, -1.0)));
    folder.write("other.csv", flipped.csv().replace("up=+y", "up=-y"));
    assert!(folder.skelplay(&["convert", "other.csv", "-o", "upright.csv"]).output().unwrap().status.success());
    assert!(compared(&folder, &["other.csv", "upright.csv"])["turn_deg"].as_f64().unwrap() > 179.0);
    let text = stdout_of(&mut folder.skelplay(&["compare", "other.csv", "upright.csv"]));
    assert!(!text.contains("fitted turn"), "{text}");
}

/// In millimetres, over every point that both have, with the first joint of each 25 as the root.
fn mpjpe(truth: &Take, guess: &Take) -> f32 {
    let poses = |take: &Take| take.rows.iter().flat_map(|(_, row)| row.chunks(25).map(Vec::from)).collect::<Vec<_>>();
    let pairs = poses(truth).into_iter().zip(poses(guess));
    let errors = pairs.flat_map(|(a, b)| (0..25).map(move |joint| (a[joint] - a[0]).distance(b[joint] - b[0])));
    let errors: Vec<f64> = errors.filter(|error| !error.is_nan()).map(f64::from).collect();
    (1000.0 * errors.iter().sum::<f64>() / errors.len() as f64) as f32
}

#[test]
fn a_late_prediction_is_scored_as_late() {
    let (truth, mut late) = (Take::demo(), Take::demo());
    (5..360).for_each(|frame| late.rows[frame].1.clone_from(&truth.rows[frame - 5].1));
    let found = compared(&folder_with(&late), &[DEMO, "other.csv"]);
    assert!((number(&found["mpjpe_mm"]) - mpjpe(&truth, &late)).abs() < 0.01, "{found}");
    assert!(number(&found["aligned_mpjpe_mm"]) < 1.0 && found["mpjpe_is_aligned"] == false, "{found}");
}

#[test]
fn a_prediction_in_another_unit_is_scored_in_the_references() {
    let guess = Take::demo().shifted(0..360, Take::KNEE, Vec3::Y * 0.25);
    let folder = Folder::default();
    folder.write("other.csv", guess.clone().mapped(|point| point * 1000.0).csv().split_once('\n').unwrap().1);
    let found = compared(&folder, &[DEMO, "other.csv"]);
    assert!((number(&found["mpjpe_mm"]) - mpjpe(&Take::demo(), &guess)).abs() < 0.01, "{found}");
}

#[test]
fn joints_that_are_never_predicted_count_against_the_coverage() {
    let guess = (20..25).fold(Take::demo(), |take, joint| take.shifted(0..360, joint, Vec3::NAN));
    assert_eq!(number(&compared(&folder_with(&guess), &[DEMO, "other.csv"])["coverage"]), 0.8);
}

#[test]
fn every_person_is_scored() {
    let duet = |second: Take| {
        let columns = second.header.lines().nth(1).unwrap().split(',').skip(1);
        let names: String =
            ["A", "B"].iter().flat_map(|who| columns.clone().map(move |name| format!(",{who}:{name}"))).collect();
        let (mut both, second) = (Take::demo(), second.mapped(|point| point * 0.9 + Vec3::X * 2.5));
        both.rows.iter_mut().zip(second.rows).for_each(|((_, row), (_, more))| row.extend(more));
        Take { header: format!("time{names}\n"), ..both }
    };
    let [truth, guess] = [Take::demo(), Take::demo().shifted(0..360, Take::KNEE, Vec3::Y * 0.2)].map(duet);
    let folder = folder_with(&guess);
    folder.write("truth.csv", truth.csv());
    let found = compared(&folder, &["truth.csv", "other.csv"]);
    assert!((number(&found["mpjpe_mm"]) - mpjpe(&truth, &guess)).abs() < 0.01, "{found}");
    assert_eq!(number(&compared(&folder, &["truth.csv", DEMO])["coverage"]), 0.5);
}

#[test]
fn one_subject_is_never_scored_against_another() {
    let folder = Folder::default();
    for name in ["truth/S9", "guess/S11", "flat"] {
        std::fs::create_dir_all(folder.path(name)).unwrap();
        folder.write(&format!("{name}/walk.csv"), Take::demo().cut(0..30).csv());
    }
    assert!(error_of(&mut folder.skelplay(&["compare", "truth", "guess"])).contains("no reference of this name"));
    stdout_of(&mut folder.skelplay(&["compare", "truth", "flat"]));
}

#[test]
fn a_fused_joint_does_not_step_where_one_sensor_loses_it() {
    let other = Take::demo().shifted(0..360, Take::KNEE, Vec3::Y * 0.08).shifted(40..70, Take::KNEE, Vec3::NAN);
    let fused = Take::parse(&stdout_of(&mut folder_with(&other).skelplay(&["fuse", DEMO, "other.csv", "-o", "-"])));
    let truth = Take::demo();
    let offsets: Vec<Vec3> =
        fused.rows.iter().zip(&truth.rows).map(|(a, b)| a.1[Take::KNEE] - b.1[Take::KNEE]).collect();
    assert!(offsets.windows(2).all(|pair| pair[0].distance(pair[1]) < 0.002), "{offsets:?}");
    assert!((offsets[300].y - 0.04).abs() < 0.002);
}

#[test]
fn folders_are_matched_by_name_and_pooled_by_frame() {
    let folder = Folder::default();
    ["truth/day", "guess/day"].iter().for_each(|name| std::fs::create_dir_all(folder.path(name)).unwrap());
    for name in ["truth/a.csv", "truth/day/=b.csv", "truth/lonely.csv"] {
        folder.write(name, Take::demo().csv());
    }
    folder.write("guess/A.txt", Take::demo().mapped(|point| point + Vec3::X * 0.04).cut(0..120).csv());
    folder.write("guess/day/=b.csv", Take::demo().csv());
    folder.write("guess/extra.csv", Take::demo().csv());
    let words = ["compare", "truth", "guess", "--same-space", "--offset", "0", "--json", "--per-frame", "frames.csv"];
    let done = folder.skelplay(&words).output().unwrap();
    let report: Value = serde_json::from_slice(&done.stdout).unwrap();
    let all = &report["folders"][0];
    assert_eq!(
        (done.status.code(), all["frames"].as_u64(), number(&all["mean_error_mm"]).round()),
        (Some(2), Some(480), 10.0)
    );
    assert!(all["unmatched"].to_string().contains("lonely.csv") && report["errors"].to_string().contains("extra.csv"));
    assert!(report["takes"][0]["warnings"].to_string().contains("only 33% of the reference's points"), "{report}");

    let table = std::fs::read_to_string(folder.path("frames.csv")).unwrap();
    let row: Vec<&str> = table.lines().nth(31).unwrap().split(',').collect();
    assert_eq!((table.lines().count(), &row[1..5]), (481, &["30", "1", "1", "25"][..]));
    assert!((row[5].parse::<f32>().unwrap() - 40.0).abs() < 0.01);
}

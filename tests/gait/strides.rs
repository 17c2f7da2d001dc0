//! `skelplay gait`, and the clinical angles.

use serde_json::Value;

use super::trial::*;
use super::*;
use crate::common::{DEMO, error_of};

fn gait(folder: &Folder, arguments: &[&str]) -> Value {
    let all: Value = serde_json::from_str(&stdout_of(folder.skelplay(&["gait", "--json"]).args(arguments))).unwrap();
    all["takes"][0].clone()
}

fn gait_of(trial: Trial) -> Value {
    gait(&folder_with(trial), &["walk.c3d"])
}

fn list<'a>(take: &'a Value, key: &str) -> &'a [Value] {
    take[key].as_array().unwrap()
}

fn number(value: &Value, key: &str) -> f32 {
    value[key].as_f64().unwrap() as f32
}

/// Seconds from the true event of its side and kind.
fn error_s(event: &Value) -> f32 {
    let since = if event["kind"] == "off" { STANCE * STRIDE_S } else { 0.0 };
    let late = number(event, "time_s") - since - strike_s(usize::from(event["side"] == "right"));
    (late - STRIDE_S * (late / STRIDE_S).round()).abs()
}

#[track_caller]
fn assert_lengths(take: &Value, count: usize, within_m: f32) {
    assert_eq!(list(take, "strides").len(), count, "{take}");
    for stride in list(take, "strides") {
        let step = if stride["side"] == "left" { LEFT_STEP_MM } else { STRIDE_MM - LEFT_STEP_MM };
        for (key, mm) in
            [("stride_length_m", STRIDE_MM), ("step_length_m", step), ("step_width_m", 2.0 * HALF_WIDTH_MM)]
        {
            assert!((number(stride, key) - mm / 1000.0).abs() < within_m, "{key}: {stride}");
        }
    }
}

#[test]
fn stored_events_give_the_true_strides() {
    let take = gait_of(Trial { events: 9, ..Trial::default() });
    assert_lengths(&take, 3, 0.001);
    assert_eq!(take["events"][0]["source"], "stored");
    let stride = &take["strides"][1];
    let expected = [
        ("cadence_per_min", 120.0 / STRIDE_S),
        ("foot_off_percent", 60.0),
        ("double_support_percent", 20.0),
        ("single_support_percent", 40.0),
    ];
    assert!(expected.iter().all(|(key, value)| (number(stride, key) - value).abs() < 0.02), "{stride}");
    let asymmetry = 100.0 * (2.0 * LEFT_STEP_MM - STRIDE_MM) / (STRIDE_MM / 2.0);
    assert!((number(&take["summary"]["step_length_m"], "asymmetry_percent") - asymmetry).abs() < 0.2);
}

#[test]
fn plates_give_the_events_that_they_bear_and_markers_the_rest() {
    let take = gait_of(Trial { plate_miss_mm: 260.0, ..Trial::default() });
    let (of_plates, others): (Vec<_>, Vec<_>) =
        list(&take, "events").iter().partition(|event| event["source"] == "plates");
    assert!(of_plates.len() == 4 && of_plates.iter().all(|event| error_s(event) < 0.005), "{of_plates:?}");
    assert!(others.len() == 8 && others.iter().all(|event| error_s(event) < 0.04), "{others:?}");
}

#[test]
fn a_treadmill_gives_the_lengths_of_the_same_walk_over_ground() {
    for is_on_treadmill in [false, true] {
        let take = gait_of(Trial { plate_type: 0, is_on_treadmill, ..Trial::default() });
        assert_lengths(&take, 4, 0.01);
        assert_eq!(take["strides"][0]["on_treadmill"], is_on_treadmill);
    }
}

#[test]
fn a_short_gap_is_bridged_and_a_long_one_costs_its_strides_by_name() {
    assert_lengths(&gait_of(Trial { plate_type: 0, gap_s: [2.1, 2.17], ..Trial::default() }), 4, 0.005);
    let folder = folder_with(Trial { plate_type: 0, gap_s: [1.7, 2.1], ..Trial::default() });
    let take = gait(&folder, &["walk.c3d"]);
    assert_lengths(&take, 2, 0.005);
    assert!(take["left_out"][0]["reason"].as_str().unwrap().contains("missing"));
    assert!(run(&folder, "gait walk.c3d").contains("the left stride from 1."));
}

#[test]
fn a_trackers_walk_round_a_circle_has_its_strides() {
    let take = gait(&Folder::default(), &[DEMO]);
    assert!(list(&take, "strides").len() >= 6 && take["model"] == "geometric", "{take}");
    // The demo takes a step in 0.62 s.
    assert!((number(&take["summary"]["cadence_per_min"]["left"], "mean") - 60.0 / 0.62).abs() < 2.0, "{take}");
}

#[test]
fn a_take_with_no_stride_no_metres_or_no_rate_is_refused() {
    let folder = folder_with(Trial::default());
    run(&folder, "convert walk.c3d -o take.csv");
    let text = read(&folder, "take.csv");
    let untimed = text.split_inclusive('\n').skip(1).map(|row| row.split_once(',').unwrap().1);
    folder.write("untimed.csv", untimed.collect::<String>());
    for (arguments, cause) in [
        (&["take.csv", "--to", "0.8s"][..], "no whole stride"),
        (&["take.csv", "--unit", "none"], "real lengths"),
        (&["untimed.csv"], "--fps"),
        (&[DEMO, "--model", "conventional"], "Plug-in Gait's markers"),
    ] {
        let message = error_of(folder.skelplay(&["gait"]).args(arguments));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_conventional_model_gives_the_true_angles_of_each_cycle() {
    let folder = folder_with(Trial::default());
    run(&folder, "gait walk.c3d -o cycles.csv");
    let text = read(&folder, "cycles.csv");
    let rows = rows(&text, ',');
    assert_eq!((rows.len(), rows[0]["model"], rows[101]["stride"]), (4 * 101, "conventional", "2"));
    for row in &rows {
        let value = |key: &str| row[key].parse::<f32>().unwrap();
        let [hip, knee, ankle] = leg(usize::from(row["side"] == "right"), value("time")).1;
        let flat = ["pelvic_rotation", "hip_adduction", "knee_rotation", "foot_progression"].map(|key| (key, 0.0));
        let bent =
            [("pelvic_tilt", PELVIC_TILT), ("hip_flexion", hip), ("knee_flexion", knee), ("ankle_dorsiflexion", ankle)];
        assert!(bent.iter().chain(&flat).all(|(key, degrees)| (value(key) - degrees).abs() < 0.5), "{row:?}: {bent:?}");
    }
    let (row, truth) = (&rows[101 + 20], ground_load(1, rows[101 + 20]["time"].parse().unwrap()).0);
    let forces = [("force_vertical_n", truth.z), ("force_forward_n", truth.y), ("force_medial_n", truth.x.abs())];
    assert!(forces.iter().all(|(key, newtons)| (row[key].parse::<f32>().unwrap() - newtons).abs() < 5.0), "{row:?}");
    assert_eq!(rows[20]["force_vertical_n"], "");
}

#[test]
fn without_the_subjects_measurements_the_model_is_geometric_and_says_so() {
    let folder = folder_with(Trial { has_measurements: false, ..Trial::default() });
    assert!(run(&folder, "gait walk.c3d").contains("LLegLength"));
    assert_eq!(gait(&folder, &["walk.c3d"])["model"], "geometric");
    assert!(error_of(&mut folder.skelplay(&["angles", "walk.c3d", "--model", "conventional"])).contains("LLegLength"));
}

#[test]
fn angles_offers_the_conventional_model_and_names_it() {
    let folder = folder_with(Trial::default());
    let printed = stdout_of(&mut folder.skelplay(&["angles", "walk.c3d", "--model", "conventional", "-o", "a.csv"]));
    let text = read(&folder, "a.csv");
    let row = &rows(&text, ',')[50];
    assert!((row["knee_flexion_r"].parse::<f32>().unwrap() - leg(1, 1.5).1[1]).abs() < 0.05);
    assert!(printed.contains("Conventional Gait Model") && row["model"] == "conventional");
}

#[test]
fn a_folder_gives_one_report_with_no_path_and_no_band_but_the_references() {
    let folder = Folder::default();
    let trials = folder.path("patient");
    fs::create_dir(&trials).unwrap();
    folder.write("patient/a&b.c3d", Trial::default().c3d());
    folder.write("patient/c.c3d", Trial { plate_miss_mm: 260.0, ..Trial::default() }.c3d());
    run(&folder, "convert patient/c.c3d -o patient/standing.c3d --to 3");
    run(&folder, "convert patient/c.c3d -o patient/c.trc");
    let report = |more: &[&str]| {
        let arguments = ["gait", "--force", "-o", "patient/cycles.csv", "--report", "gait.html"];
        stdout_of(folder.skelplay(&arguments).arg(&trials).args(more));
        read(&folder, "gait.html")
    };
    let page = report(&[]);
    for part in ["2 trials", "a&amp;b.c3d", "Conventional Gait Model", "% of body weight", "partly off", "standing.c3d"]
    {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("patient") && !read(&folder, "patient/cycles.csv").contains("patient"));
    assert!(!page.contains("grey band") && report(&["--reference", "patient"]).contains("grey band"));
}

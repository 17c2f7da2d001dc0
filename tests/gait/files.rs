//! What `convert` writes of a lab's trial.

use glam::{Vec3, vec3};

use super::trial::{ground_load, strike_s};
use super::*;

/// The bytes of a C3D file from its first frame on.
fn frames(folder: &Folder, name: &str) -> Vec<u8> {
    let bytes = fs::read(folder.path(name)).unwrap();
    bytes[512 * (usize::from(bytes[16]) - 1)..].to_vec()
}

fn info(folder: &Folder, name: &str) -> serde_json::Value {
    serde_json::from_str(&stdout_of(&mut folder.skelplay(&["info", name, "--json"]))).unwrap()
}

/// The force, centre of pressure and torque on a foot.
fn load(folder: &Folder, name: &str, foot: &str, time: f32) -> [Vec3; 3] {
    let text = read(folder, name);
    let rows = rows(text.split_once("endheader").unwrap().1, '\t');
    let row = rows.iter().find(|row| (row["time"].parse::<f32>().unwrap() - time).abs() < 1e-4).unwrap();
    [format!("force_{foot}_v"), format!("force_{foot}_p"), format!("torque_{foot}_")]
        .map(|stem| ["x", "y", "z"].map(|axis| row[&*format!("ground_{stem}{axis}")].parse().unwrap()).into())
}

fn world(lab: Vec3) -> Vec3 {
    vec3(lab.x, lab.z, -lab.y)
}

#[test]
fn c3d_to_c3d_keeps_every_number_and_parameter() {
    let folder = folder_with(Trial { events: 4, gap_s: [2.0, 2.3], ..Trial::default() });
    assert_eq!(run(&folder, "convert walk.c3d -o same.c3d"), "");
    assert!(frames(&folder, "walk.c3d") == frames(&folder, "same.c3d"));
    let [before, after] =
        ["walk.c3d", "same.c3d"].map(|name| stdout_of(&mut folder.skelplay(&["gait", name, "--json"])));
    assert_eq!(before.replace("walk.c3d", "same.c3d"), after);
}

#[test]
fn a_cut_on_the_labs_clock_takes_markers_analogs_and_events_alike() {
    let folder = folder_with(Trial { events: 10, ..Trial::default() });
    run(&folder, "convert walk.c3d -o part.c3d --from 1.8s --to 2.45s");
    let width = 4 * (18 * 4 + 18 * 5);
    assert!(frames(&folder, "walk.c3d")[80 * width..145 * width] == frames(&folder, "part.c3d")[..65 * width]);
    let events = info(&folder, "part.c3d")["events"].as_array().unwrap().clone();
    assert_eq!(
        Vec::from_iter(events.iter().map(|event| event["context"].as_str().unwrap())),
        ["Left", "Right", "Left"]
    );
}

#[test]
fn more_than_255_events_are_kept() {
    let folder = folder_with(Trial { events: 300, ..Trial::default() });
    run(&folder, "convert walk.c3d -o part.c3d --to 1.5s");
    run(&folder, "convert walk.c3d -o all.json");
    run(&folder, "convert all.json -o all.c3d");
    assert_eq!(["part.c3d", "all.c3d"].map(|name| info(&folder, name)["events"].as_array().unwrap().len()), [291, 300]);
}

#[test]
fn forces_survive_dropped_and_renamed_markers_and_another_rate() {
    let folder = folder_with(Trial::default());
    run(&folder, "convert walk.c3d -o slow.c3d --drop LTHI --rename RTHI=Wand --resample 50");
    run(&folder, "convert slow.c3d -o slow.trc");
    run(&folder, "convert walk.c3d -o walk.trc");
    assert_eq!(read(&folder, "slow_grf.mot"), read(&folder, "walk_grf.mot"));
    assert!(read(&folder, "slow.trc").contains("\tWand\t") && !read(&folder, "slow.trc").contains("THI\t"));
}

#[test]
fn plates_of_every_type_give_each_foot_its_true_load() {
    for plate_type in 1..=4 {
        let folder = folder_with(Trial { plate_type, ..Trial::default() });
        run(&folder, "convert walk.c3d -o walk.trc");
        for (footfall, foot, other) in [(1, "r", "l"), (2, "l", "r")] {
            let time = strike_s(footfall) + 0.2;
            let ([force, centre, torque], truth) =
                (load(&folder, "walk_grf.mot", foot, time), ground_load(footfall, time));
            assert!(force.distance(world(truth.0)) < 0.05, "type {plate_type}: {force}");
            assert!((1000.0 * centre).distance(world(truth.1)) < 0.05, "type {plate_type}: {centre}");
            assert!(torque.distance(Vec3::Y * truth.2 / 1000.0) < 0.01, "type {plate_type}: {torque}");
            assert_eq!(load(&folder, "walk_grf.mot", other, time)[0], Vec3::ZERO);
        }
        assert!(read(&folder, "walk_grf.xml").contains("<datafile>walk_grf.mot</datafile>"));
    }
}

#[test]
fn an_unknown_type_of_plate_is_named_and_not_guessed() {
    let folder = folder_with(Trial { plate_type: 7, ..Trial::default() });
    assert!(run(&folder, "convert walk.c3d -o walk.trc").contains("plate 1 is of type 7"));
    assert_eq!(folder.files(), ["walk.c3d", "walk.trc"]);
}

#[test]
fn a_foot_that_is_partly_off_its_plate_is_named() {
    let folder = folder_with(Trial { plate_miss_mm: 260.0, ..Trial::default() });
    let said = run(&folder, "convert walk.c3d -o walk.trc");
    assert!(said.contains("right foot is partly off force plate 3") && !said.contains("plate 2"), "{said}");
}

#[test]
fn facing_another_way_turns_markers_forces_and_plates_together() {
    let folder = folder_with(Trial::default());
    run(&folder, "convert walk.c3d -o direct.trc --face +x");
    run(&folder, "convert walk.c3d -o turned.c3d --face +x");
    run(&folder, "convert turned.c3d -o second.trc");
    let (time, turn) = (strike_s(2) + 0.2, |lab: Vec3| vec3(lab.y, lab.z, lab.x));
    for name in ["direct_grf.mot", "second_grf.mot"] {
        let ([force, centre, _], truth) = (load(&folder, name, "l", time), ground_load(2, time));
        assert!(force.distance(turn(truth.0)) < 0.05 && (1000.0 * centre).distance(turn(truth.1)) < 0.05, "{name}");
    }
    let first_marker = read(&folder, "direct.trc")
        .lines()
        .nth(6)
        .unwrap()
        .split('\t')
        .skip(2)
        .map(|cell| cell.parse().unwrap())
        .collect::<Vec<f32>>();
    assert!(Vec3::from_slice(&first_marker).distance(turn(trial::leg(0, 1.0).0[0]) / 1000.0) < 1e-4);
}

#[test]
fn a_force_file_that_exists_stops_the_trc_too() {
    let folder = folder_with(Trial::default());
    folder.write("walk_grf.mot", "mine");
    assert!(
        crate::common::error_of(&mut folder.skelplay(&["convert", "walk.c3d", "-o", "walk.trc"])).contains("--force")
    );
    assert_eq!((folder.files().len(), &*read(&folder, "walk_grf.mot")), (2, "mine"));
}

#[test]
fn plates_are_not_mirrored_into_a_c3d_file() {
    let arguments = ["convert", "walk.c3d", "-o", "mirrored.c3d", "--mirror"];
    assert!(crate::common::error_of(&mut folder_with(Trial::default()).skelplay(&arguments)).contains("force plates"));
}

#[test]
fn two_plates_under_one_foot_are_added_up() {
    let folder = folder_with(Trial { shares_last_step: true, ..Trial::default() });
    assert!(!run(&folder, "convert walk.c3d -o walk.trc").contains("partly"));
    let time = strike_s(2) + 0.2;
    let ([force, centre, _], truth) = (load(&folder, "walk_grf.mot", "l", time), ground_load(2, time));
    assert!(force.distance(world(truth.0)) < 0.05 && (1000.0 * centre).distance(world(truth.1)) < 0.05, "{centre}");
}

#[test]
fn two_feet_on_one_plate_are_named_and_give_no_events() {
    let folder = folder_with(Trial { first_plate_bears_two: true, ..Trial::default() });
    assert!(run(&folder, "convert walk.c3d -o walk.trc").contains("More than one foot is on force plate 1"));
    // While only one foot is down, the force is still that foot's.
    let time = strike_s(0) + 0.3;
    assert!(load(&folder, "walk_grf.mot", "l", time)[0].distance(world(ground_load(0, time).0)) < 0.05);
    assert_eq!(stdout_of(&mut folder.skelplay(&["gait", "walk.c3d", "--json"])).matches("\"plates\"").count(), 4);
}

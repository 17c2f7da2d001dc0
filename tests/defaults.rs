//! With default settings, no guess is written as a fact, no file is lost, and no folder is given away.

use std::fs;

use glam::Vec3;

use crate::common::{DEMO, Folder, Take, error_of, stdout_of};

fn folder_with(take: &Take) -> Folder {
    let folder = Folder::default();
    folder.write("take.csv", take.csv());
    folder
}

fn converted(folder: &Folder, flags: &str) -> Take {
    Take::parse(&stdout_of(folder.skelplay(&["convert", "take.csv", "-o", "-"]).args(flags.split_whitespace())))
}

#[test]
fn a_forgotten_input_replaces_nothing() {
    let folder = Folder::default();
    for (command, name) in [("convert", "mine.csv"), ("render", "mine.png")] {
        folder.write(name, "mine");
        error_of(&mut folder.skelplay(&[command, "-o", name, "--force"]));
        assert_eq!(fs::read_to_string(folder.path(name)).unwrap(), "mine");
    }
}

#[test]
#[cfg(unix)]
fn a_private_file_stays_private() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::default();
    folder.write("out.csv", "");
    fs::set_permissions(folder.path("out.csv"), fs::Permissions::from_mode(0o600)).unwrap();
    stdout_of(&mut folder.skelplay(&["convert", DEMO, "-o", "out.csv", "--force"]));
    assert_eq!(fs::metadata(folder.path("out.csv")).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_run_that_is_killed_leaves_no_file() {
    use std::io::Write;
    let folder = Folder::default();
    let mut command = folder.skelplay(&["convert", "-", "-o", "out.csv"]);
    let mut running = crate::common::Running(command.stdin(std::process::Stdio::piped()).spawn().unwrap());
    // The output is claimed before anything is read, and this is more than a pipe holds.
    let mut pipe = running.0.stdin.take().unwrap();
    pipe.write_all(&fs::read(DEMO).unwrap()).unwrap();
    drop(running);
    assert_eq!(folder.files(), [""; 0]);
}

#[test]
fn what_is_passed_on_names_no_folder() {
    let folder = folder_with(&Take::demo().shifted(40..41, Take::KNEE, Vec3::X * 0.5));
    folder.write("empty.csv", "");
    let [home, take] = ["", "take.csv"].map(|name| folder.path(name).display().to_string());
    let lines = folder.skelplay(&["check", &home, "--json", "--report", "report.html"]).output().unwrap().stdout;
    folder.write("lines.jsonl", lines);
    for command in [
        &["summary", "lines.jsonl", "--report", "summary.html"][..],
        &["angles", &take, "-o", "angles.svg"],
        &["convert", &take, "-o", "clean.csv", "--repair", "--changes", "changes.csv"],
        &["compare", DEMO, &take, "--per-frame", "frames.csv"],
    ] {
        stdout_of(&mut folder.skelplay(command));
    }
    for name in ["report.html", "summary.html", "angles.svg", "changes.csv", "frames.csv"] {
        let text = fs::read_to_string(folder.path(name)).unwrap();
        assert!(text.contains("take.csv") && !text.contains(home.trim_end_matches(['/', '\\'])), "{name}");
    }
}

#[test]
fn a_summary_names_no_folder_of_the_skeleton_file_that_its_checks_had() {
    let (folder, elsewhere) =
        (folder_with(&Take::demo().shifted(40..41, Take::KNEE, Vec3::X * 0.5)), Folder::default());
    for name in ["private/own.toml", "private notes/own.toml"] {
        fs::create_dir(elsewhere.path(name).parent().unwrap()).unwrap();
        elsewhere.write(name, include_str!("../data/skeletons/kinect2.toml"));
        let skeleton = elsewhere.path(name).display().to_string();
        folder.write(
            "lines.jsonl",
            stdout_of(&mut folder.skelplay(&["check", "take.csv", "--json", "--skeleton", &skeleton])),
        );
        stdout_of(&mut folder.skelplay(&["summary", "lines.jsonl", "--report", "summary.html", "--force"]));
        let page = fs::read_to_string(folder.path("summary.html")).unwrap();
        assert!(page.contains("own.toml") && !page.contains("private"), "{name}");
    }
}

#[test]
fn a_lab_file_needs_a_known_rate_and_real_lengths() {
    let folder = Folder::default();
    let trunk_and_limbs = "SpineBase,Neck,Head,Shoulder*,Elbow*,Wrist*,Hip*,Knee*,Ankle*";
    let named = stdout_of(&mut folder.skelplay(&["convert", DEMO, "-o", "-", "--joints", trunk_and_limbs]));
    let untimed = named.lines().skip(1).map(|row| format!("{}\n", row.split_once(',').unwrap().1));
    folder.write("take.csv", untimed.collect::<String>());
    for name in ["out.trc", "out.c3d"] {
        let convert = |flags: &str| {
            let mut command = folder.skelplay(&["convert", "take.csv", "-o", name]);
            command.args(flags.split_whitespace());
            command
        };
        assert!(error_of(&mut convert("")).contains("--fps"));
        assert!(error_of(&mut convert("--fps 120 --unit none")).contains("--unit"));
        stdout_of(&mut convert("--fps 120"));
    }
}

#[test]
fn a_mirror_image_waits_for_one_of_three_answers() {
    let folder = folder_with(&Take::demo().mapped(|point| point.with_x(-point.x)));
    for command in [["convert", "out.trc"], ["convert", "out.bvh"], ["convert", "out.glb"], ["angles", "out.svg"]] {
        let run = || folder.skelplay(&[command[0], "take.csv", "-o", command[1], "--force"]);
        let refusal = error_of(&mut run());
        for answer in ["--mirror", "--swap-sides", "--keep-sides"] {
            assert!(refusal.contains(answer), "{refusal}");
            stdout_of(run().arg(answer));
        }
    }
    let knee = |flags| converted(&folder, flags).rows[100].1[Take::KNEE];
    let [left, right] = [Take::KNEE, Take::KNEE + 4].map(|joint| Take::demo().rows[100].1[joint]);
    let expected = [left, right.with_x(-right.x), left.with_x(-left.x)];
    assert_eq!(["--mirror", "--swap-sides", "--keep-sides"].map(knee), expected);
}

#[test]
fn a_part_of_a_repaired_take_is_that_part_of_the_whole() {
    let mut take = Take::demo();
    for (_, points) in &mut take.rows[100..130] {
        (12..16).for_each(|joint| points.swap(joint, joint + 4));
    }
    // Lost frames are put back before the part, whose frames are still those of the recording.
    take.rows.drain(50..53);
    let folder = folder_with(&take);
    let whole = converted(&folder, "--repair --smooth");
    assert_eq!(converted(&folder, "--repair --smooth --from 99 --to 128").distance(&whole.cut(102..132)), 0.0);
}

#[test]
fn a_name_with_a_hash_is_quoted() {
    let written = stdout_of(&mut Folder::default().skelplay(&["convert", DEMO, "-o", "-", "--rename", "Head=M#1"]));
    assert!(written.contains(r#","M#1_x","M#1_y","M#1_z","#));
}

//! `skelplay angles`: the summary, the table and the plot.

use std::fs;

use glam::Vec3;

use crate::common::{DEMO, Folder, Take, error_of, stdout_of};

/// One column of a table, with `None` for an empty cell.
fn column(table: &str, name: &str) -> Vec<Option<f32>> {
    let place = table.lines().next().unwrap().split(',').position(|heading| heading == name).unwrap();
    table.lines().skip(1).map(|row| row.split(',').nth(place).unwrap().parse().ok()).collect()
}

#[test]
fn the_table_has_every_angle_of_every_frame_and_the_summary_its_range() {
    let folder = Folder::default();
    let summary = stdout_of(&mut folder.skelplay(&["angles", DEMO, "-o", "angles.csv"]));
    let table = fs::read_to_string(folder.path("angles.csv")).unwrap();
    let header = "time,hip_flexion_l,hip_flexion_r,hip_abduction_l,hip_abduction_r,knee_flexion_l,knee_flexion_r,\
        ankle_dorsiflexion_l,ankle_dorsiflexion_r,shoulder_flexion_l,shoulder_flexion_r,shoulder_abduction_l,\
        shoulder_abduction_r,elbow_flexion_l,elbow_flexion_r,trunk_flexion,trunk_lean";
    assert_eq!((table.lines().next(), table.lines().count()), (Some(header), 361));
    assert_eq!(stdout_of(&mut folder.skelplay(&["angles", DEMO, "-o", "-"])), table);

    let knee: Vec<f32> = column(&table, "knee_flexion_l").into_iter().flatten().collect();
    let [least, most] = [f32::min, f32::max].map(|pick| knee.iter().copied().fold(f32::NAN, pick).round() as i32);
    let line = summary.lines().find(|line| line.starts_with("knee flexion")).unwrap();
    assert!(most > 45 && line.contains(&format!(" {least} to {most} ")), "{line}");
}

#[test]
fn a_bent_knee_is_the_angle_between_thigh_and_shin() {
    let table = stdout_of(&mut Folder::default().skelplay(&["angles", DEMO, "-o", "-"]));
    for ((_, points), measured) in Take::demo().rows.iter().zip(column(&table, "knee_flexion_l")) {
        let [hip, knee, ankle] = [Take::KNEE - 1, Take::KNEE, Take::KNEE + 1].map(|joint| points[joint]);
        let bend = (knee - hip).angle_between(ankle - knee).to_degrees();
        assert!((measured.unwrap() - bend).abs() < if bend > 40.0 { 0.01 } else { 5.0 }, "{measured:?}, {bend}");
    }
}

#[test]
fn a_missing_joint_leaves_cells_empty_and_a_lost_one_leaves_columns_out() {
    let folder = Folder::default();
    folder.write("gap.csv", Take::demo().shifted(5..7, Take::KNEE, Vec3::NAN).csv());
    folder.write("lost.csv", Take::demo().shifted(0..360, Take::KNEE, Vec3::NAN).csv());
    let [gap, lost] = ["gap.csv", "lost.csv"].map(|file| stdout_of(&mut folder.skelplay(&["angles", file, "-o", "-"])));
    let empty = |name| column(&gap, name).iter().filter(|cell| cell.is_none()).count();
    assert_eq!((empty("knee_flexion_l"), empty("knee_flexion_r")), (2, 0));
    assert!(!lost.contains("knee_flexion_l") && lost.contains("knee_flexion_r"));
}

#[test]
fn the_plot_has_a_chart_for_each_movement_and_the_files_name_as_text() {
    let folder = Folder::default();
    folder.write("a&b.csv", Take::demo().csv());
    stdout_of(&mut folder.skelplay(&["angles", "a&b.csv", "-o", "angles.svg"]));
    let plot = fs::read_to_string(folder.path("angles.svg")).unwrap();
    assert!(plot.starts_with("<svg") && plot.contains(">a&amp;b.csv<") && plot.contains(">knee flexion<"));
    assert_eq!(plot.matches("↑ ").count(), 9);
}

#[test]
fn a_mirror_image_gets_a_warning_that_names_the_flag() {
    let folder = Folder::default();
    folder.write("mirrored.csv", Take::demo().mapped(|point| point.with_x(-point.x)).csv());
    let warnings = |flags: &[&str]| folder.skelplay(&["angles", "mirrored.csv"]).args(flags).output().unwrap().stderr;
    assert!(String::from_utf8(warnings(&[])).unwrap().contains("--mirror"));
    assert_eq!(warnings(&["--mirror"]), b"");
}

#[test]
fn a_refusal_names_its_cause_and_writes_nothing() {
    let folder = Folder::default();
    let flat = Take::demo().mapped(|point| point.with_z(0.0)).csv();
    folder.write("flat.csv", flat.split_once('\n').unwrap().1);
    folder.write("taken.csv", "kept");
    let refusals = [("flat.csv", "a.csv", "2D"), (DEMO, "a.png", ".svg"), (DEMO, "taken.csv", "--force")];
    for (input, output, cause) in refusals {
        let message = error_of(&mut folder.skelplay(&["angles", input, "-o", output]));
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(folder.files(), ["flat.csv", "taken.csv"]);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = Folder::default();
    let mut command = folder.skelplay(&["angles", DEMO, "-o", "-"]);
    let output = command.stdout(writer).stderr(std::process::Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

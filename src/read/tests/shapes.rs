//! Tables whose rows are not simply the frames in order, and labels that could mislead.

use super::*;
use crate::model::Space;

/// The frame, the joint's name and the point, with all the frames of one joint before the next.
fn by_joint(frames: usize) -> Vec<(usize, String, Vec3)> {
    let poses = poses();
    let track = |(joint, name): (usize, String)| {
        (0..frames).map(|frame| (frame, name.clone(), poses[frame % FRAMES][joint])).collect::<Vec<_>>()
    };
    names().into_iter().enumerate().flat_map(track).collect()
}

fn sorted_by_joint(frames: usize) -> String {
    by_joint(frames).iter().map(|(frame, name, point)| format!("{frame},{name},{}\n", xyz(*point))).collect()
}

fn transposed(table: &str) -> String {
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split(',').collect()).collect();
    (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column]).collect::<Vec<_>>().join(",") + "\n").collect()
}

fn left_out(take: &Recording) -> Vec<&str> {
    take.reading.left_out.iter().map(|item| item.name.as_str()).collect()
}

#[test]
fn rows_may_be_sorted_by_joint() {
    for header in ["frame,joint,x,y,z", "frame,what,x,y,z"] {
        assert_is_the_walk(&read(format!("{header}\n{}", sorted_by_joint(FRAMES))));
    }
}

#[test]
fn a_sorted_table_is_noticed_though_its_sample_has_one_joint() {
    let by_number = |(row, (frame, _, point)): (usize, &(usize, String, Vec3))| {
        format!("{frame},{},{}\n", row / 3_200, xyz(*point))
    };
    let numbered: String = by_joint(3_200).iter().enumerate().map(by_number).collect();
    for file in [format!("frame,joint,x,y,z\n{}", sorted_by_joint(3_200)), format!("frame,id,x,y,z\n{numbered}")] {
        let take = read(file);
        assert_eq!((take.frame_count(), take.bodies[0].point(3_199, HEAD)), (3_200, Some(poses()[39][HEAD])));
    }
}

#[test]
fn each_series_of_a_long_table_is_a_body() {
    let mut rows = by_joint(200);
    rows.sort_by_key(|(frame, ..)| *frame);
    let series = |name: &str| {
        let row =
            |(frame, joint, point): &(usize, String, Vec3)| format!("{frame},{joint},{},body,{name}\n", xyz(*point));
        rows.iter().map(row).collect::<String>()
    };
    let take = read(format!("frame,keypoint,x,y,z,model,trajectory\n{}{}", series("raw"), series("rigid")));
    let bodies: Vec<_> = take.bodies.iter().map(|body| (body.name.as_str(), body.frames())).collect();
    assert_eq!(bodies, [("body raw", 0..200), ("body rigid", 0..200)]);
}

#[test]
fn a_row_may_hold_a_single_number() {
    for (header, joiner) in [("time,variable,value", "_"), ("time,joint,axis,value", ",")] {
        let mut file = format!("{header}\n");
        for (frame, name, point) in by_joint(FRAMES) {
            for (axis, value) in ["x", "y", "z"].into_iter().zip(point.to_array()) {
                writeln!(file, "{},{name}{joiner}{axis},{value}", frame as f64 / 25.0).unwrap();
            }
        }
        let take = read(file);
        assert_is_the_walk(&take);
        assert_eq!(take.reading.fps, 25.0);
    }
}

#[test]
fn a_column_may_be_a_frame() {
    let named = read(format!("Trial 3\n{}", transposed(&timed_table())));
    assert_is_the_walk(&named);
    assert_eq!(named.reading.fps, 25.0);

    let bare = read(transposed(&plain_rows()));
    assert_is_the_walk(&bare);
    let layout = bare.reading.decisions[0].value.parse().ok();
    assert_is_the_walk(&read_with(transposed(&plain_rows()), &ReadOptions { layout, ..ReadOptions::default() }));
}

#[test]
fn joints_may_be_numbered_within_the_parts_of_a_model() {
    let mut file = "frame,type,landmark_index,x,y,z\n".to_owned();
    for (frame, pose) in poses().into_iter().enumerate() {
        let parts = (0..25).map(|joint| ("pose", joint)).chain((0..12).map(|joint| ("hand", joint)));
        parts.for_each(|(part, joint)| writeln!(file, "{frame},{part},{joint},{}", xyz(pose[joint])).unwrap());
    }
    let take = read(file);
    let bodies: Vec<_> = take.bodies.iter().map(|body| (body.name.as_str(), body.joint_count())).collect();
    assert_eq!((take.frame_count(), bodies), (FRAMES, vec![("pose", 25), ("hand", 12)]));
}

#[test]
fn people_with_no_ids_are_followed_whenever_the_second_enters() {
    let [near, far] = [0.0, 2.0].map(|shift| rows(|_| String::new(), |point| xyz(point + Vec3::X * shift)).repeat(50));
    for enters in [0, 1_900] {
        let mut file = format!("frame,{}\n", xyz_labels());
        for (frame, (near, far)) in near.lines().zip(far.lines()).enumerate() {
            let mut people = if frame < enters { vec![near] } else { vec![near, far] };
            people.rotate_left(frame % 2);
            people.iter().for_each(|cells| writeln!(file, "{frame},{cells}").unwrap());
        }
        let take = read(file);
        assert_eq!(take.bodies.iter().map(|body| body.frames()).collect::<Vec<_>>(), [0..2_000, enters..2_000]);
        assert!((0..2_000).all(|frame| take.bodies[0].point(frame, HEAD) == Some(poses_head(frame))));
    }

    fn poses_head(frame: usize) -> Vec3 {
        static POSES: std::sync::LazyLock<Vec<Vec<Vec3>>> = std::sync::LazyLock::new(poses);
        POSES[frame % FRAMES][HEAD]
    }
}

#[test]
fn a_clock_that_is_coarser_than_the_frames_makes_no_crowd() {
    assert_is_the_walk(&read(format!("time,{}\n{}", xyz_labels(), rows(|frame| format!("{},", frame / 10), xyz))));
}

#[test]
fn a_summary_under_the_frames_is_left_out_but_a_bad_cell_among_them_is_not() {
    let summary = |caption: &str| format!("{caption},{}\n", ["1.5"; 75].join(","));
    let take = read(timed_table() + &summary("Mittelwert") + &summary("Max"));
    assert_eq!(take.frame_count(), FRAMES);
    assert_eq!(take.warnings[0], "line 42: the row \"Mittelwert\" looks like a summary of the frames, and is left out");

    let take = read(with_line(&timed_table(), 6, |line| line.replacen("0.16", "oops", 1)));
    assert_eq!((take.frame_count(), take.bodies[0].point(4, HEAD)), (FRAMES, Some(poses()[4][HEAD])));
}

#[test]
fn the_tail_of_a_broken_row_is_no_frame() {
    let broken = |line: &str| {
        let cells: Vec<&str> = line.split(',').collect();
        format!("{}\n{}", cells[..31].join(","), cells[31..].join(","))
    };
    let take = read(with_line(&timed_table(), 6, broken));
    assert_eq!((take.frame_count(), take.bodies[0].pose(4).present().count()), (FRAMES, 10));
    assert!(take.warnings[1].starts_with("line 7: this is the end of the row before"));
}

#[test]
fn a_misspelt_joint_is_pointed_out() {
    let mut rows = by_joint(FRAMES);
    rows.sort_by_key(|(frame, ..)| *frame);
    rows[128].1 = "Haed".into();
    let body: String = rows.iter().map(|(frame, name, point)| format!("{frame},{name},{}\n", xyz(*point))).collect();
    assert!(read(format!("frame,joint,x,y,z\n{body}")).warnings[0].starts_with("the joint \"Haed\" has one row"));
}

#[test]
fn a_word_for_a_quantity_does_not_remove_points_that_move_as_a_body() {
    for prefix in ["Max:", "Max_", "Power "] {
        let take = read(format!(
            "{}\n{}",
            labels(|name| ["x", "y", "z"].map(|axis| format!("{prefix}{name}_{axis}")).join(",")),
            plain_rows()
        ));
        assert_eq!((take.bodies[0].joint_count(), left_out(&take)), (25, Vec::new()), "{prefix}");
    }
    let marker = read(timed_table().replace("WristLeft", "L_RAD"));
    assert_eq!(marker.bodies[0].joint_count(), 25);
}

#[test]
fn every_column_that_is_not_read_is_listed() {
    let extra = |frame: usize| format!("{frame},walk,{},{},0.5,", (frame * 7 % 11) as f32, (frame * 5 % 13) as f32);
    let take = read(format!("frame,label,Head_vel_x,Head_vel_y,Head_vel_z,{}\n{}", xyz_labels(), rows(extra, xyz)));
    assert_is_the_walk(&take);
    assert_eq!(left_out(&take), ["label", "Head_vel"]);
    assert!(take.reading.left_out[1].reason.contains("\"vel\""));
}

#[test]
fn a_score_beside_pixels_is_no_depth_whatever_its_scale_or_label() {
    let cells = |scale: f32| {
        move |point: Vec3| {
            let score = scale * (0.3 + (point.y * 97.0).sin().abs() * 0.7);
            format!("{},{},{score}", 900.0 + 300.0 * (point.x + point.z - 3.0), 500.0 - 300.0 * point.y)
        }
    };
    for scale in [8.0, 100.0, 255.0] {
        assert_eq!(read(rows(|_| String::new(), cells(scale))).reading.space, Space::Flat, "{scale}");
    }
    let lost = with_line(&rows(|_| String::new(), cells(8.0)), 2, |_| ["-1"; 75].join(","));
    assert_eq!(read(lost).reading.space, Space::Flat);
    let named = read(format!("{}\n{}", xyz_labels(), rows(|_| String::new(), cells(1.0))));
    assert_eq!((named.reading.space, named.warnings.len()), (Space::Flat, 1));
}

#[test]
fn a_logit_beside_pixels_is_not_taken_for_depth_in_silence() {
    let cells = |point: Vec3| {
        let logit = 2.0 + 5.0 * (point.y * 97.0).sin();
        format!("{},{},{logit}", 900.0 + 300.0 * (point.x + point.z - 3.0), 500.0 - 300.0 * point.y)
    };
    let file = rows(|_| String::new(), cells);
    assert!(read(file.clone()).warnings.iter().any(|warning| warning.contains("cells=xy_")));
    let take = read_with(file, &ReadOptions { layout: "cells=xy_".parse().ok(), ..ReadOptions::default() });
    assert_eq!((take.reading.space, take.warnings.len()), (Space::Flat, 0));
}

#[test]
fn coordinates_on_a_map_keep_their_millimetres() {
    let far = glam::DVec3::new(500_000.0, 0.0, 5_400_000.0);
    let body =
        rows(|_| String::new(), |point| (far + point.as_dvec3()).to_array().map(|value| value.to_string()).join(","));
    for take in [read(format!("{}\n{body}", xyz_labels())), read(body)] {
        let head = take.reading.origin + take.bodies[0].point(7, HEAD).unwrap().as_dvec3();
        assert!(head.distance(far + poses()[7][HEAD].as_dvec3()) < 1e-5, "{head}");
    }
}

#[test]
fn text_that_is_not_utf8_is_a_warning_until_its_encoding_is_named() {
    let file = encoding_rs::WINDOWS_1252.encode(&timed_table().replace("Head", "Tête")).0.into_owned();
    assert!(read(file.clone()).warnings[0].starts_with("line 1 has characters that cannot be decoded"));
    let take = read_with(file, &ReadOptions { encoding: Some(encoding_rs::WINDOWS_1252), ..ReadOptions::default() });
    assert_eq!((take.bodies[0].skeleton.joints[HEAD].name.as_str(), take.warnings.len()), ("Tête", 0));
}

#[test]
fn the_times_beside_a_joints_series_are_the_first_column() {
    let (poses, times) = (poses(), Vec::from_iter((0..FRAMES).map(|frame| frame as f64 / 25.0)));
    let series = |(joint, name): (usize, String)| {
        let data = Vec::from_iter(poses.iter().map(|pose| pose[joint].to_array()));
        format!(r#""{name}": {{"data": {data:?}, "timestamps": {times:?}}}"#)
    };
    let json = format!("{{{}}}", Vec::from_iter(names().into_iter().enumerate().map(series)).join(","));
    let options = ReadOptions { layout: "skip=1,cells=xyz,time=1".parse().ok(), ..ReadOptions::default() };
    assert_is_the_walk(&read_with(json, &options));
}

//! The tables of depth sensors and pose trackers.

use super::*;
use crate::model::{Space, Unit, Up};

fn no_lead(_: usize) -> String {
    String::new()
}

/// A line for each joint in each frame.
fn joint_rows(line: impl Fn(usize, usize, Vec3) -> String) -> String {
    let frames = poses().into_iter().enumerate();
    let points =
        frames.flat_map(|(frame, pose)| pose.into_iter().enumerate().map(move |(joint, point)| (frame, joint, point)));
    points.map(|(frame, joint, point)| line(frame, joint, point) + "\n").collect()
}

#[test]
fn the_first_row_is_dropped_only_if_it_is_a_header() {
    let numbered: Vec<String> = (0..75).map(|column| column.to_string()).collect();
    let unknown: Vec<String> = (0..75).map(|column| format!("col{column}")).collect();
    for header in [String::new(), numbered.join(","), unknown.join(","), xyz_labels(), format!("# {}", xyz_labels())] {
        assert_is_the_walk(&read(format!("{header}\n{}", plain_rows())));
    }
}

#[test]
fn titles_comments_blank_lines_and_repeated_headers_are_passed_over() {
    let table = with_line(&timed_table(), 9, |line| format!("\n,,,,\n# paused\ntime,{}\n{line}", xyz_labels()));
    assert_is_the_walk(&read(format!("Trial 3, 12 May\n\n{table},,,\n\n")));
}

#[test]
fn letter_case_and_a_row_of_units_change_nothing() {
    assert_is_the_walk(&read(timed_table().to_uppercase()));
    assert_is_the_walk(&read(timed_table().to_lowercase()));
    for unit in [",m", ",-"] {
        assert_is_the_walk(&read(with_line(&timed_table(), 1, |header| format!("{header}\n{}", unit.repeat(75)))));
    }
    let body = joint_rows(|frame, joint, point| format!("{frame},{},{}", names()[joint], xyz(point)));
    assert_is_the_walk(&read(with_line(&body, 30, str::to_uppercase)));
}

#[test]
fn unicode_text_from_a_spreadsheet_is_read() {
    let text = format!("\u{feff}{}", timed_table().replace(',', "\t").replace('.', ",").replace('\n', "\r\n"));
    assert_is_the_walk(&read(text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()));
    assert_is_the_walk(&read(text));
}

#[test]
fn a_header_may_give_one_name_to_a_joints_three_columns() {
    for header in [labels(|name| format!("{name},,")), labels(|name| format!("{name},{name}.1,{name}.2"))] {
        assert_is_the_walk(&read(format!("{header}\n{}", plain_rows())));
    }
}

#[test]
fn row_names_without_a_label_do_not_shift_the_columns() {
    assert_is_the_walk(&read(format!("{}\n{}", xyz_labels(), rows(|frame| format!("\"{}\",", frame + 1), xyz))));
}

#[test]
fn ticks_and_tracking_states_are_told_without_a_header() {
    let ticks = |frame| format!("{},", 31_867_373_716_u64 + 400_000 * frame as u64);
    let take = read(rows(ticks, |point| format!("{},{}", xyz(point), if point.y > 0.0 { 2 } else { 1 })));
    assert_is_the_walk(&take);
    assert_eq!(take.reading.fps, 25.0);
    assert_eq!(
        [HEAD, 15].map(|joint| take.bodies[0].confidence(0, joint).map(|level| (level * 10.0).round())),
        [Some(10.0), Some(5.0)]
    );
}

#[test]
fn quaternions_and_spelled_states_beside_each_joint_are_no_points() {
    let header =
        labels(|name| ["State", "X", "Y", "Z", "QX", "QY", "QZ", "QW"].map(|part| format!("{name}_{part}")).join(","));
    let take =
        read(format!("{header}\n{}", rows(no_lead, |point| format!("NotTracked,{},0.1,0.2,0.3,0.9", xyz(point)))));
    assert_is_the_walk(&take);
    assert_eq!(take.bodies[0].confidence(0, HEAD), Some(0.0));
}

#[test]
fn a_joint_may_be_one_cell() {
    for cell in [|text: String| text.replace(',', " "), |text| format!("\"({text})\""), |text| format!("[{text}]")] {
        let body = rows(no_lead, |point| cell(xyz(point)));
        assert_is_the_walk(&read(format!("{}\n{body}", labels(str::to_owned))));
        assert_is_the_walk(&read(body));
    }
}

#[test]
fn a_row_may_be_one_joint() {
    let names = names();
    let named = joint_rows(|frame, joint, point| format!("{},{},{}", frame * 40 + joint, names[joint], xyz(point)));
    let numbered = joint_rows(|frame, joint, point| format!("{frame},{joint},{}", xyz(point)));
    let bare = joint_rows(|_, _, point| xyz(point));
    let headers = ["time (ms),joint,x,y,z\n", "frame,id,x,y,z\n", "x,y,z\n"];
    for (header, body) in headers.into_iter().zip([named, numbered, bare]) {
        assert_is_the_walk(&read(format!("{header}{body}")));
        assert_is_the_walk(&read(body));
    }
}

#[test]
fn a_joint_without_its_row_is_missing_and_stays_in_its_frame() {
    let lost = |frame, joint| (frame, joint) == (5, 0) || (frame, joint) == (6, 24);
    let body =
        joint_rows(
            |frame, joint, point| {
                if lost(frame, joint) { String::new() } else { format!("{},{joint},{}", frame * 40, xyz(point)) }
            },
        );
    let take = read(format!("time,joint,x,y,z\n{body}"));
    let is_seen = |frame, joint| take.bodies[0].point(frame, joint).is_some();
    assert!((0..FRAMES).all(|frame| (0..25).all(|joint| is_seen(frame, joint) != lost(frame, joint))));
}

#[test]
fn bodies_come_and_go_by_ids_that_are_equal_as_floats() {
    let [anna, ben] = ["72057594037944738", "72057594037944739"];
    let rows_of = |id: &str, shift: f32| {
        rows(|frame| format!("{},{id},", frame as f64 / 25.0), |point| xyz(point + Vec3::X * shift))
    };
    let (first, second) = (rows_of(anna, 0.0), rows_of(ben, 1.0));
    let pairs = first.lines().zip(second.lines()).enumerate();
    let body: String = pairs
        .flat_map(|(frame, (a, b))| [(frame < 30).then_some(a), (frame >= 10).then_some(b)])
        .flatten()
        .map(|line| format!("{line}\n"))
        .collect();
    for header in [format!("time,body_id,{}\n", xyz_labels()), format!("time,who,{}\n", xyz_labels()), String::new()] {
        let take = read(header + &body);
        let bodies: Vec<_> = take.bodies.iter().map(|body| (body.name.as_str(), body.frames())).collect();
        assert_eq!((take.frame_count(), bodies), (FRAMES, vec![(anna, 0..30), (ben, 10..40)]));
    }
}

#[test]
fn an_id_that_counts_the_rows_is_no_body() {
    assert_is_the_walk(&read(format!("id,{}\n{}", xyz_labels(), rows(|frame| format!("{frame},"), xyz))));
}

#[test]
fn two_bodies_may_share_a_row() {
    let (first, second) = (plain_rows(), rows(no_lead, |point| xyz(point + Vec3::X)));
    let take = read(first.lines().zip(second.lines()).map(|(a, b)| format!("{a},{b}\n")).collect::<String>());
    assert_eq!(take.bodies.iter().map(|body| body.skeleton.name.as_str()).collect::<Vec<_>>(), ["kinect2"; 2]);
}

#[test]
fn pixels_with_a_confidence_are_flat_and_upright() {
    let body = rows(no_lead, |point| {
        format!("{},{},{}", 900.0 + 300.0 * (point.x + point.z - 3.0), 500.0 - 300.0 * point.y, 0.8 + point.y / 10.0)
    });
    let header = labels(|name| format!("{name}_x,{name}_y,{name}_score"));
    for file in [format!("{header}\n{body}"), body] {
        let take = read(file);
        assert_eq!((take.reading.space, take.reading.up, take.reading.unit), (Space::Flat, Up::IMAGE, Unit::None));
        assert!(take.bodies[0].point(0, HEAD).unwrap().y > take.bodies[0].point(0, 0).unwrap().y);
    }
}

#[test]
fn every_kind_of_time_column_gives_the_rate() {
    let stamps: [fn(f64) -> String; 5] = [
        |s| format!("{}", s * 1e3),
        |s| format!("{}", 1.76e9 + s),
        |s| format!("2026-03-01T10:00:{s:06.3}Z"),
        |s| format!("10:00:{s:06.3}"),
        |s| format!("0 days 00:00:{s:012.9}"),
    ];
    for stamp in stamps {
        let body = rows(|frame| stamp(frame as f64 / 25.0) + ",", xyz);
        assert_eq!(
            [read(format!("Timestamp,{}\n{body}", xyz_labels())).reading.fps, read(body).reading.fps],
            [25.0; 2]
        );
    }
}

#[test]
fn zeros_are_a_lost_joint_unless_the_root_is_pinned_there() {
    let lost = with_line(&plain_rows(), 3, |line| {
        format!("0,0,0,NaN,1,1,inf,1,1,,,,{}", line.splitn(13, ',').last().unwrap())
    });
    let take = read(lost);
    assert_eq!((take.bodies[0].pose(2).present().count(), take.warnings.len()), (21, 0));

    let pinned = poses()
        .into_iter()
        .map(|pose| pose.iter().map(|point| xyz(*point - pose[0])).collect::<Vec<_>>().join(",") + "\n");
    let take = read(pinned.collect::<String>());
    assert_eq!((take.bodies[0].point(2, 0), take.reading.root_relative), (Some(Vec3::ZERO), true));
}

#[test]
fn a_take_may_start_long_before_anyone_is_seen() {
    let take = read(format!("{}\n", ["0"; 75].join(",")).repeat(9_000) + &plain_rows());
    assert_eq!((take.bodies[0].frames(), take.bodies[0].skeleton.name.as_str()), (9_000..9_040, "kinect2"));
}

#[test]
fn the_layout_that_info_shows_reads_the_same_as_a_flag() {
    let numbered = joint_rows(|frame, joint, point| format!("{frame},{joint},{}", xyz(point)));
    for file in [rows(|frame| format!("{frame},{},", frame * 40), |point| format!("{},2", xyz(point))), numbered] {
        let found = read(file.as_str());
        let layout = found.reading.decisions[0].value.parse().unwrap();
        let given = read_with(file, &ReadOptions { layout: Some(layout), ..ReadOptions::default() });
        assert_is_the_walk(&given);
        assert_eq!((given.times(), basis(&given, Topic::Layout)), (found.times(), Basis::Flag));
    }
}

#[test]
fn a_range_holds_its_last_frame_and_stops_short_of_a_time() {
    let times = |from: &str, to: &str| {
        let options = ReadOptions { from: from.parse().ok(), to: to.parse().ok(), ..ReadOptions::default() };
        read_with(timed_table(), &options).times().to_vec()
    };
    assert_eq!(times("10", "12"), [0.4, 0.44, 0.48]);
    assert_eq!(times("0.4s", "0.48s"), [0.4, 0.44]);
}

#[test]
fn joints_below_the_least_confidence_are_missing() {
    let file = rows(no_lead, |point| format!("{},{}", xyz(point), if point.y > 0.0 { 2 } else { 1 }));
    let take = read_with(file, &ReadOptions { min_confidence: 0.6, ..ReadOptions::default() });
    assert_eq!([HEAD, 15].map(|joint| take.bodies[0].point(0, joint).is_some()), [true, false]);
}

#[test]
fn scores_are_told_from_depths_in_the_widest_pictures() {
    let pixels =
        |point: Vec3| format!("{},{},{}", 14_000.0 + 900.0 * point.x, 3_000.0 - 900.0 * point.y, 0.5 + point.y / 4.0);
    let take = read(format!("{}\n{}", xyz_labels(), rows(|_| String::new(), pixels)));
    assert_eq!(take.reading.space.dimensions(), 2);
}

#[test]
fn a_joint_whose_column_was_deleted_from_a_file_that_skelplay_wrote_is_left_out() {
    for axis in 0..3 {
        let without_column = |line: &str| {
            let mut cells: Vec<&str> = line.split(',').collect();
            cells.remove(1 + 3 * HEAD + axis);
            cells.join(",") + "\n"
        };
        let table: String = timed_table().lines().map(without_column).collect();
        let take = read(format!("# skelplay 1 up=+y unit=m\n{table}"));
        assert_eq!((take.bodies[0].joint_count(), take.bodies[0].skeleton.joint_named("Head")), (24, None), "{axis}");
        assert!(take.reading.left_out.iter().any(|column| column.name.starts_with("Head")), "{axis}");
    }
}

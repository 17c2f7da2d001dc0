//! Tables whose rows do not come as one frame after another, or do not say whose they are.

use super::*;
use crate::read::{Feed, Source, Update};

/// The rows of two people, two metres apart, for `frames` frames.
fn two_people(frames: usize) -> [Vec<String>; 2] {
    [0.0, 2.0].map(|shift| {
        let walk = rows(|_| String::new(), |point| xyz(point + Vec3::X * shift));
        walk.lines().cycle().take(frames).map(String::from).collect()
    })
}

#[track_caller]
fn assert_are_two_people(take: &Recording, frames: usize) {
    assert_eq!(take.bodies.iter().map(|body| body.frames()).collect::<Vec<_>>(), [0..frames, 0..frames]);
    let poses = poses();
    for (body, shift) in take.bodies.iter().zip([0.0, 2.0]) {
        assert!(
            (0..frames).all(|frame| body.point(frame, HEAD) == Some(poses[frame % FRAMES][HEAD] + Vec3::X * shift))
        );
    }
}

/// A line for each person in each frame, in an order that changes.
fn taking_turns(lead: impl Fn(usize) -> String) -> String {
    let people = two_people(FRAMES);
    let line = |row: usize| format!("{}{}\n", lead(row), people[(row + row / 6) % 2][row / 2]);
    (0..2 * FRAMES).map(line).collect()
}

fn sorted_by_person(frames: usize) -> String {
    let mut file = format!("frame,id,{}\n", xyz_labels());
    for (id, rows) in two_people(frames).iter().enumerate() {
        rows.iter().enumerate().for_each(|(frame, cells)| writeln!(file, "{frame},{id},{cells}").unwrap());
    }
    file
}

#[test]
fn an_id_that_tells_nobody_apart_is_no_id() {
    for id in ["", "-1", "None", "nan", "0"] {
        let body = taking_turns(|row| format!("{},{id},", row / 2));
        assert_are_two_people(&read(format!("frame,track_id,{}\n{body}", xyz_labels())), FRAMES);
    }
}

#[test]
fn people_who_take_turns_are_told_apart_without_a_frame_column() {
    let counted = format!(",{}\n{}", xyz_labels(), taking_turns(|row| format!("{row},")));
    for take in [read(taking_turns(|_| String::new())), read(counted)] {
        assert_are_two_people(&take, FRAMES);
        assert!((take.duration() - FRAMES as f64 / 30.0).abs() < 1e-6);
        assert!(take.warnings[0].contains("take turns"));
    }
}

#[test]
fn each_row_of_a_file_that_skelplay_wrote_is_a_frame_however_it_jumps() {
    for rows_at_a_time in [1, 2] {
        let body = taking_turns(|row| format!("{},", (row / rows_at_a_time) as f64 / 25.0));
        let take = read(format!("# skelplay 1 up=+y unit=m\ntime,{}\n{body}", xyz_labels()));
        assert_eq!((take.frame_count(), take.bodies.len()), (2 * FRAMES, 1));
    }
}

#[test]
fn rows_may_be_sorted_by_person() {
    assert_are_two_people(&read(sorted_by_person(FRAMES)), FRAMES);
}

#[test]
fn a_file_is_read_again_if_its_second_person_comes_after_the_sample() {
    let (file, frames) = (tempfile::NamedTempFile::new().unwrap(), 1_500);
    std::fs::write(&file, sorted_by_person(frames)).unwrap();
    let source = Source::File(file.path().into());
    assert_are_two_people(&crate::read::load(&source, &ReadOptions::default()).unwrap(), frames);

    let feed = Feed::spawn(source, ReadOptions::default());
    let updates = std::iter::repeat_with(|| feed.wait()).take_while(|update| !matches!(update, Update::End));
    assert!(matches!(updates.last(), Some(Update::Start(take)) if take.frame_count() == frames));
    assert!(refusal(sorted_by_person(frames)).contains("line 1502: the rows are sorted by body"));
}

#[test]
fn takes_that_follow_each_other_in_one_file_are_not_merged() {
    let file = sorted_by_person(FRAMES);
    let take = read(file.clone() + file.split_once('\n').unwrap().1);
    assert_eq!(take.frame_count(), 4 * FRAMES);
}

#[test]
fn shuffled_frames_are_sorted_by_their_numbers() {
    let walk = rows(|frame| format!("{frame},"), xyz);
    let mut lines: Vec<&str> = walk.lines().collect();
    lines.sort_by_key(|line| line.split(',').nth(3).map(|cell| cell.chars().rev().collect::<String>()));
    assert_is_the_walk(&read(format!("frame,{}\n{}", xyz_labels(), lines.join("\n"))));

    let (poses, names) = (poses(), names());
    let line = |row: usize| format!("{},{},{}\n", row / 25, names[row % 25], xyz(poses[row / 25][row % 25]));
    let long: String = (0..FRAMES * 25).map(|row| line(row * 377 % (FRAMES * 25))).collect();
    let take = read(format!("frame,joint,x,y,z\n{long}"));
    let (body, head) = (&take.bodies[0], take.bodies[0].skeleton.joint_named("Head").unwrap());
    assert!((0..FRAMES).all(|frame| body.point(frame, head) == Some(poses[frame][HEAD])));
}

#[test]
fn a_row_may_hold_one_axis_of_every_joint() {
    let mut file = format!("frame,axis,{}\n", names().join(","));
    for (frame, pose) in poses().into_iter().enumerate() {
        for (axis, letter) in "xyz".chars().enumerate() {
            let cells: Vec<String> = pose.iter().map(|point| point[axis].to_string()).collect();
            writeln!(file, "{frame},{letter},{}", cells.join(",")).unwrap();
        }
    }
    assert_is_the_walk(&read(file));
}

#[test]
fn a_summary_may_have_no_caption_or_stand_above_the_frames() {
    let summary = |caption: &str| format!("{caption},{}", ["1.5"; 75].join(","));
    let above = with_line(&timed_table(), 1, |header| format!("{header}\n{}", summary("mean")));
    for file in [timed_table() + &summary(""), timed_table() + &summary("25%"), above] {
        let take = read(file);
        assert_eq!((take.frame_count(), take.warnings.len()), (FRAMES, 1));
    }
}

#[test]
fn an_underscore_may_part_a_persons_name_from_the_joint() {
    let [first, second] = two_people(FRAMES);
    let body: String = first.iter().zip(&second).map(|(a, b)| format!("{a},{b}\n")).collect();
    for people in [["Max", "Anna"], ["Left", "Right"]] {
        let header =
            people.map(|person| labels(|name| ["x", "y", "z"].map(|axis| format!("{person}_{name}_{axis}")).join(",")));
        assert_are_two_people(&read(format!("{}\n{body}", header.join(","))), FRAMES);
    }
}

#[test]
fn people_with_no_ids_may_stand_close_together() {
    let people = [0.0, 0.3].map(|shift| rows(|frame| format!("{frame},"), |point| xyz(point + Vec3::X * shift)));
    let body: String = people[0].lines().zip(people[1].lines()).map(|(a, b)| format!("{a}\n{b}\n")).collect();
    let take = read(format!("frame,{}\n{body}", xyz_labels()));
    assert_eq!((take.frame_count(), take.bodies.len()), (FRAMES, 2));
}

#[test]
fn an_id_that_numbers_the_rows_of_a_crowd_is_no_id() {
    let body = taking_turns(|row| format!("{row},{},", row / 2));
    assert_are_two_people(&read(format!("id,frame,{}\n{body}", xyz_labels())), FRAMES);
}

#[test]
fn a_row_with_no_id_belongs_to_the_person_whom_it_continues() {
    let id = |row: usize| if (row / 2).is_multiple_of(7) { "" } else { ["anna", "ben"][(row + row / 6) % 2] };
    let take =
        read(format!("frame,track,{}\n{}", xyz_labels(), taking_turns(|row| format!("{},{},", row / 2, id(row)))));
    assert_are_two_people(&take, FRAMES);
    assert_eq!(take.bodies[1].name, "ben");
}

#[test]
fn the_names_of_pictures_number_the_frames() {
    let walk = rows(|frame| format!("day2/img{frame}.png,"), xyz);
    let mut lines: Vec<&str> = walk.lines().collect();
    lines.sort_unstable();
    assert_is_the_walk(&read(format!("file,{}\n{}", xyz_labels(), lines.join("\n"))));
}

#[test]
fn a_hash_in_a_pictures_name_is_no_frame_number() {
    let body = rows(|frame| format!("img{frame}.{:x}.png,", (frame + 1) * 2_654_435_761 % 0xffff_ffff), xyz);
    assert_is_the_walk(&read(format!("file,{}\n{body}", xyz_labels())));
}

#[test]
fn a_time_column_with_no_label_may_have_zeros_for_lost_stamps() {
    let time = |frame: usize| if frame % 5 == 3 { 0.0 } else { 100.0 + frame as f64 / 25.0 };
    let take = read(rows(|frame| format!("{},", time(frame)), xyz));
    assert!((take.duration() - FRAMES as f64 / 25.0).abs() < 1e-3, "{}", take.duration());
    assert!(take.warnings[0].contains("line 4: the time 0"), "{:?}", take.warnings);
}

#[test]
fn times_that_do_not_increase_are_not_ignored_in_silence() {
    for order in [|frame| FRAMES - frame, |frame| frame * 17 % FRAMES] {
        let body = rows(|frame| format!("{},", order(frame) as f64 / 25.0), xyz);
        assert!(read(format!("time,{}\n{body}", xyz_labels())).warnings[0].contains("\"time\" do not increase"));
    }
    let repeated = read(format!("frame,{}\n{}", xyz_labels(), rows(|frame| format!("{},", frame / 2), xyz)));
    assert!(repeated.frame_count() == FRAMES && repeated.warnings[0].contains("frame numbers repeat"));
}

#[test]
fn rows_sorted_by_joint_need_no_label_for_it() {
    let poses = poses();
    let line = |row: usize| format!("{},{},{}\n", row % FRAMES, row / FRAMES, xyz(poses[row % FRAMES][row / FRAMES]));
    let body: String = (0..FRAMES * 25).map(line).collect();
    assert_is_the_walk(&read(format!("frame,id,x,y,z\n{body}")));
    assert_is_the_walk(&read(body));
}

#[test]
fn a_row_for_each_number_may_give_its_values_any_label() {
    let (poses, names) = (poses(), names());
    let line = |row: usize| {
        let (frame, joint, axis) = (row / 75, row / 3 % 25, row % 3);
        format!("{frame},{},{},{}\n", names[joint], ["x", "y", "z"][axis], poses[frame][joint][axis])
    };
    assert_is_the_walk(&read(format!("frame,marker,axis,metres\n{}", (0..FRAMES * 75).map(line).collect::<String>())));
}

#[test]
fn a_last_row_of_sums_or_means_needs_no_caption() {
    let poses = poses();
    for share in [1.0, 1.0 / FRAMES as f32] {
        let sum = |joint: usize| xyz(share * poses.iter().map(|pose| pose[joint]).sum::<Vec3>());
        let summary = format!("{},{}", share * 780.0 / 25.0, (0..25).map(sum).collect::<Vec<_>>().join(","));
        let take = read(timed_table() + &summary);
        assert!(take.frame_count() == FRAMES && take.warnings[0].starts_with("line 42: the row looks like a summary"));
    }
}

#[test]
fn a_second_person_may_enter_late_in_a_table_with_no_frame_column() {
    let (frames, entry) = (1_700, 1_500);
    let people = two_people(FRAMES);
    // They walk to and fro, and so never jump.
    let step = |frame: usize| (frame % (2 * FRAMES - 2)).abs_diff(FRAMES - 1);
    let present = |frame: usize| people[..1 + usize::from(frame >= entry)].iter().map(move |rows| &rows[step(frame)]);
    let lines = (0..frames).map(present);
    let take = read(lines.flatten().map(|line| format!("{line}\n")).collect::<String>());
    assert_eq!(take.bodies.iter().map(|body| body.frames()).collect::<Vec<_>>(), [0..frames, entry..frames]);
}

#[test]
fn a_long_table_sorted_by_joint_may_give_the_joint_any_label() {
    let (poses, frames) = (poses(), 3_100);
    let rows_of = |(name, joint): (&str, usize)| -> String {
        (0..frames).map(|frame| format!("{frame},{name},{}\n", xyz(poses[frame % FRAMES][joint]))).collect()
    };
    let take = read(format!("frame,gelenk,x,y,z\n{}", [("Hals", 2), ("Kopf", HEAD)].map(rows_of).concat()));
    assert_eq!((take.frame_count(), take.bodies[0].point(7, 1)), (frames, Some(poses[7][HEAD])));
}

#[test]
fn a_pandas_index_shows_dropped_frames_under_any_of_its_labels() {
    let body = rows(|frame| format!("{},", frame + 20 * usize::from(frame > 9)), xyz);
    for label in ["", "index", "Unnamed: 0"] {
        assert!((read(format!("{label},{}\n{body}", xyz_labels())).duration() - 2.0).abs() < 1e-6, "{label}");
    }
}

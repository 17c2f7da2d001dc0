//! What skelplay writes opens again as it was.

use std::sync::Arc;

use glam::Vec3;

use super::{Format, size};
use crate::model::{Bone, Event, Recording, Role, SkeletonKind, Unit, Up};
use crate::read::tests::{FRAMES, HEAD, poses, read, rows, timed_table, with_line, xyz, xyz_labels};

fn written(take: &Recording, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    format.write(take, &mut bytes).unwrap();
    bytes
}

/// The formats that carry a signature.
const SIGNED: [Format; 5] = [Format::Csv, Format::Trc, Format::C3d, Format::Npz, Format::Json];

fn notes(take: &Recording, format: Format) -> String {
    [format.write(take, &mut Vec::new()).unwrap(), format.losses(take)].concat().join("\n")
}

fn joint_names(take: &Recording) -> Vec<Vec<String>> {
    take.bodies.iter().map(|body| body.skeleton.joints.iter().map(|joint| joint.name.clone()).collect()).collect()
}

/// Two bodies, of which the first has a gap and the second enters late.
fn pair() -> Recording {
    let mut take = read(timed_table());
    take.bodies[0].name = "Anna".into();
    let mut second = take.bodies[0].clone();
    second.name = "Ben".into();
    second.map_points(|point| point + Vec3::X);
    (0..25).for_each(|joint| second.set(0, joint, None));
    take.bodies[0].set(3, HEAD, None);
    take.bodies.push(second);
    take
}

#[test]
fn every_format_reopens_with_the_same_joints_and_positions() {
    let take = pair();
    for format in [Format::Csv, Format::Trc, Format::Npy, Format::Npz, Format::Json] {
        let again = read(written(&take, format));
        assert_eq!((joint_names(&again), again.warnings.len()), (joint_names(&take), 0), "{format:?}");
        for (before, after) in take.bodies.iter().zip(&again.bodies) {
            assert!(
                (0..FRAMES).all(|frame| before.pose(frame).present().eq(after.pose(frame).present())),
                "{format:?}"
            );
        }
        assert_eq!(again.times() == take.times(), format != Format::Npy);
    }
}

/// A pair whose second body has a skeleton that no detection would give.
fn odd_pair() -> Recording {
    let mut take = pair();
    let skeleton = Arc::make_mut(&mut take.bodies[1].skeleton);
    (skeleton.name, skeleton.kind) = ("my-markers".into(), SkeletonKind::Markers);
    skeleton.bones = vec![Bone { ends: [7, 3], rigid: true }, Bone { ends: [0, 24], rigid: false }];
    (skeleton.joints[3].role, skeleton.joints[5].role) = (Some(Role::Knee), None);
    skeleton.virtual_points.insert(5);
    take
}

#[test]
fn bones_roles_and_virtual_points_come_back() {
    let take = odd_pair();
    for format in SIGNED {
        let again = read(written(&take, format));
        let bodies = |take: &Recording| {
            take.bodies.iter().map(|body| (body.name.clone(), body.skeleton.clone())).collect::<Vec<_>>()
        };
        assert_eq!(bodies(&again), bodies(&take), "{format:?}");
    }
}

#[test]
fn stored_bones_are_not_trusted_once_the_columns_have_changed() {
    let file = String::from_utf8(written(&odd_pair(), Format::Csv)).unwrap();
    assert!(read(file.replace("Ben:Neck_", "Ben:Throat_")).bodies[1].skeleton.is_anatomical());
}

#[test]
fn a_joint_that_was_never_seen_reopens_as_guessed() {
    let mut take = read(timed_table());
    let confidences: Vec<f32> = (0..25).map(|joint| if joint == HEAD { 0.1 } else { 0.9 }).collect();
    poses().iter().enumerate().for_each(|(frame, pose)| take.bodies[0].set_pose(frame, pose, &confidences));
    for format in SIGNED {
        let body = &read(written(&take, format)).bodies[0];
        assert_eq!([body.is_guessed(7, HEAD), body.is_guessed(7, 0)], [true, false], "{format:?}");
        assert_eq!(notes(&take, format).contains("confidences"), !matches!(format, Format::Npz | Format::Json));
    }
}

#[test]
fn c3d_keeps_the_start_the_events_and_the_time_of_a_dropped_frame() {
    let time = |frame: usize| 2.0 + (frame + usize::from(frame > 9)) as f64 / 25.0;
    let mut take = read(format!("time,{}\n{}", xyz_labels(), rows(|frame| format!("{},", time(frame)), xyz)));
    take.events = [2.5, 60.0].map(|time| Event { name: "Foot Strike".into(), context: "Left".into(), time }).into();
    let again = read(written(&take, Format::C3d));
    assert_eq!((again.times()[0], again.frame_count(), &again.events[..]), (2.0, FRAMES + 1, &take.events[..1]));
    assert!(again.bodies[0].pose(10).is_empty());
    assert!(again.bodies[0].point(11, HEAD).unwrap().distance(poses()[10][HEAD]) < 1e-6);
    assert!(notes(&take, Format::Trc).contains("does not hold the events"));
}

#[test]
fn trc_times_increase_and_no_row_ends_in_empty_cells() {
    let mut take = read(timed_table());
    take.push_frame(take.times()[FRAMES - 1]);
    let file = String::from_utf8(written(&take, Format::Trc)).unwrap();
    let times: Vec<f64> = file.lines().skip(6).map(|row| row.split('\t').nth(1).unwrap().parse().unwrap()).collect();
    assert!(times.len() == FRAMES + 1 && times.is_sorted_by(|earlier, later| earlier < later));
    assert!(file.ends_with("\tNaN\n") && notes(&take, Format::Trc).contains("OpenSim"));
}

#[test]
fn map_coordinates_keep_their_millimetres() {
    let mut take = read(timed_table());
    take.reading.origin = glam::DVec3::new(500_000.0, 0.0, -5_400_000.0);
    let place = |take: &Recording| take.reading.origin + take.bodies[0].point(5, HEAD).unwrap().as_dvec3();
    for format in [Format::Csv, Format::Trc, Format::Npy, Format::Npz, Format::Json] {
        assert!(place(&read(written(&take, format))).distance(place(&take)) < 1e-4, "{format:?}");
    }
}

#[test]
fn a_person_lying_down_does_not_turn_or_shrink_on_reopening() {
    let mut take = read(timed_table());
    take.bodies[0].map_points(|point| 100.0 * Vec3::new(point.x, -point.z, point.y));
    take.reading.unit = Unit::None;
    for format in SIGNED {
        let again = read(written(&take, format));
        assert_eq!((again.reading.up, again.reading.unit), (Up::Y, Unit::None));
    }
}

#[test]
fn any_name_stays_text_and_comes_back() {
    let mut take = read(timed_table());
    let names = ["=1+1<script>", "'quoted", "-a, b", "Knee angle", "time", "左膝", "#7", "x_y"];
    let skeleton = Arc::make_mut(&mut take.bodies[0].skeleton);
    skeleton.joints.iter_mut().zip(names).for_each(|(joint, name)| joint.name = name.into());
    for format in [Format::Csv, Format::Trc] {
        let bytes = written(&take, format);
        assert!(String::from_utf8_lossy(&bytes).contains("'=1+1<script>"));
        assert_eq!(joint_names(&read(bytes)), joint_names(&take), "{format:?}");
    }
}

#[test]
fn a_take_that_is_nearly_all_gaps_opens_with_a_signature_or_a_title() {
    let mut take = read(timed_table());
    (0..FRAMES).filter(|frame| *frame != 2).for_each(|frame| take.bodies[0].set_pose(frame, &[Vec3::NAN; 25], &[]));
    let signed = String::from_utf8(written(&take, Format::Csv)).unwrap();
    for file in [with_line(&signed, 1, |_| "Take 1 of 3".into()), signed] {
        let again = read(file);
        assert_eq!((again.frame_count(), again.bodies[0].pose(2).present().count()), (FRAMES, 25));
    }
}

#[test]
fn names_full_of_numbers_do_not_change_the_separator() {
    let mut take = read(timed_table());
    Arc::make_mut(&mut take.bodies[0].skeleton).joints[0].name = "1.5;2 ".repeat(2000) + "a";
    assert_eq!(joint_names(&read(written(&take, Format::Csv))), joint_names(&take));
}

#[test]
fn one_point_that_hops_stays_one_point() {
    let rows = (0..FRAMES).map(|frame| format!("{},{},1,2\n", frame as f64 / 25.0, frame % 2));
    let take = read("# skelplay 1 up=+y unit=m\ntime,a_x,a_y,a_z\n".to_owned() + &rows.collect::<String>());
    assert_eq!((take.frame_count(), take.bodies[0].joint_count()), (FRAMES, 1));
}

/// Users keep such files. This test is never changed, only joined by one for each new version.
#[test]
fn version_1_of_the_csv_opens() {
    let take = read(
        "# skelplay 1 up=+y unit=m\ntime,A:'x_x,A:'x_y,A:'x_z,'=B:Hip_x,'=B:Hip_y,'=B:Hip_z\n2,0,0,0,,,\n2.5,1,2,3,4,5,600\n",
    );
    assert_eq!((take.times(), take.bodies[1].name.as_str()), ([2.0, 2.5].as_slice(), "=B"));
    assert_eq!(joint_names(&take), [["'x"], ["Hip"]]);
    let points = [(0, 0), (1, 0), (1, 1)].map(|(body, frame)| take.bodies[body].point(frame, 0));
    assert_eq!(points, [Some(Vec3::ZERO), None, Some(Vec3::new(4.0, 5.0, 600.0))]);
}

#[test]
fn a_file_too_large_to_open_again_is_not_written() {
    let take = read(timed_table());
    let fits = |points: usize, format| size::check(&take, points / (take.bodies[0].joint_count() + 1), format).is_ok();
    for (format, millions) in [(Format::Json, 9), (Format::Npz, 33), (Format::Csv, 70)] {
        assert!(fits(millions * 1_000_000, format) && !fits((millions + 1) * 1_000_000, format), "{format:?}");
    }
}

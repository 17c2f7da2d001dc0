use glam::{Quat, Vec3};

use crate::demo;
use crate::model::{Body, Recording, Space, Unit};
use crate::viewer::testing::{demo_viewer, demo_with, place_of, viewer_of};
use crate::viewer::{Action, Rect, View, ViewOptions, Viewer};

fn figure_bounds(viewer: &Viewer) -> Rect {
    let lens = viewer.lens();
    Rect::around(viewer.actors().flat_map(|actor| lens.joints(actor.pose())).map(|(_, spot)| spot.at)).unwrap()
}

#[track_caller]
fn assert_framed(viewer: &Viewer) {
    let (figure, picture) = (figure_bounds(viewer), Rect::new(glam::Vec2::ZERO, viewer.stage()).grown(-20.0));
    assert!(picture.contains(figure.min) && picture.contains(figure.max), "{figure:?}");
    assert!((0.45..0.8).contains(&(figure.size().y / viewer.size().y)), "{figure:?}");
}

fn from_the_front(recording: Recording, mirror: bool) -> Viewer {
    Viewer::new(vec![recording], ViewOptions { view: Some(View::Front), mirror, ..ViewOptions::default() }).unwrap()
}

#[test]
fn a_raised_right_hand_is_on_the_left_of_the_picture_whichever_way_the_body_faces() {
    for (degrees, mirror) in [(0.0_f32, false), (100.0, false), (180.0, false), (0.0, true)] {
        let turn = Quat::from_rotation_y(degrees.to_radians());
        let viewer = from_the_front(demo_with(|body| body.map_points(|point| turn * point)), mirror);
        let [raised, lowered, chest] = ["HandRight", "HandLeft", "SpineShoulder"].map(|name| place_of(&viewer, name));
        assert!(raised.y < chest.y && chest.y < lowered.y);
        assert_eq!([raised.x < chest.x - 50.0, lowered.x > chest.x + 20.0], [!mirror; 2]);
    }
}

#[test]
fn a_take_is_framed_alike_in_any_unit_and_at_any_place() {
    let usual = demo_viewer();
    assert_framed(&usual);
    for scale in [1e-3, 400.0] {
        let mut recording = demo_with(|body| {
            body.map_points(|point| (point + Vec3::new(30.0, -4.0, 9.0)) * scale);
            body.size *= scale;
        });
        recording.reading.unit = Unit::None;
        let viewer = viewer_of(vec![recording]);
        assert!(place_of(&viewer, "Head").distance(place_of(&usual, "Head")) < 1.0);
        assert!((viewer.metre() / scale - 1.0).abs() < 0.1);
    }
}

#[test]
fn the_floor_is_under_the_feet_and_not_at_the_sensor() {
    let viewer = viewer_of(vec![demo_with(|body| body.map_points(|point| point - Vec3::Y * 0.9))]);
    assert!((viewer.floor.unwrap().through.y + 0.9).abs() < 0.04);
}

#[test]
fn the_floor_of_a_tilted_sensor_stays_under_the_feet_of_a_walker() {
    let tilt = Quat::from_rotation_x(10_f32.to_radians());
    let floor = viewer_of(vec![demo_with(|body| body.map_points(|point| tilt * point - Vec3::Y))]).floor.unwrap();
    for true_floor in [Vec3::Z, Vec3::NEG_Z].map(|place| tilt * place - Vec3::Y) {
        assert!(floor.under(true_floor).distance(true_floor) < 0.05, "{floor:?}");
    }
}

#[test]
fn a_body_that_runs_far_stays_in_view_and_the_camera_never_jumps() {
    let mut recording = demo_with(|body| {
        for frame in body.frames() {
            let ahead = Vec3::new(0.1, 0.004, 0.05) * frame as f32;
            (0..25).for_each(|joint| body.set(frame, joint, body.point(frame, joint).map(|point| point + ahead)));
        }
    });
    recording.reading.sample_frames = 100;
    let mut viewer = viewer_of(vec![recording]);
    let mut last = viewer.lens().eye;
    for frame in 0..360 {
        viewer.seek_frame(frame);
        assert_framed(&viewer);
        assert!(viewer.lens().eye.distance(std::mem::replace(&mut last, viewer.lens().eye)) < 0.25);
    }
}

#[test]
fn a_body_that_walks_towards_the_camera_keeps_its_feet_above_the_bar() {
    let mut viewer = demo_viewer();
    for frame in 0..360 {
        viewer.seek_frame(frame);
        assert_framed(&viewer);
    }
}

#[test]
fn a_low_body_that_reaches_towards_the_camera_stays_whole() {
    let mut viewer = viewer_of(vec![demo_with(|body| {
        body.map_points(|point| point * Vec3::new(1.0, 0.5, 1.0));
        body.frames().for_each(|frame| body.set(frame, 19, body.point(frame, 19).map(|foot| foot + 0.9 * Vec3::Z)));
    })]);
    let picture = Rect::new(glam::Vec2::ZERO, viewer.stage());
    for frame in 0..360 {
        viewer.seek_frame(frame);
        let figure = figure_bounds(&viewer);
        assert!(picture.contains(figure.min) && picture.contains(figure.max), "frame {frame}: {figure:?}");
    }
}

#[test]
fn the_camera_makes_room_for_a_spike_in_any_frame_before_it_comes() {
    for spike in [300, 301] {
        let raised = |body: &mut Body| body.set(spike, 3, body.point(spike, 3).map(|head| head + 1.2 * Vec3::Y));
        let mut viewer = viewer_of(vec![demo_with(raised)]);
        let distances = [spike - 30, spike - 1, spike].map(|frame| {
            viewer.seek_frame(frame);
            viewer.lens().distance
        });
        assert!(figure_bounds(&viewer).min.y > 0.0);
        assert!(distances[1] > 1.3 * distances[0] && distances[2] < 1.05 * distances[1], "{distances:?}");
    }
}

#[test]
fn the_camera_backs_away_from_a_body_that_outgrows_its_first_framing() {
    let mut recording = demo_with(|body| {
        for frame in 0..100 {
            let crouched: Vec<Vec3> = body.pose(frame).present().map(|(_, at)| at * Vec3::new(1.0, 0.6, 1.0)).collect();
            body.set_pose(frame, &crouched, &[]);
        }
    });
    recording.reading.sample_frames = 60;
    let mut viewer = viewer_of(vec![recording]);
    for frame in [0, 330] {
        viewer.seek_frame(frame);
        assert_framed(&viewer);
    }
}

#[test]
fn somebody_who_enters_far_from_the_first_is_brought_into_view() {
    let mut recording = demo::recording();
    let mut late = recording.bodies[0].clone();
    late.map_points(|point| point + Vec3::X * 7.0);
    (0..200).for_each(|frame| late.set_pose(frame, &[Vec3::NAN; 25], &[]));
    recording.bodies.push(late);
    recording.reading.sample_frames = 60;
    let mut viewer = viewer_of(vec![recording]);
    viewer.seek_frame(300);
    let (both, stage) = (figure_bounds(&viewer), Rect::new(glam::Vec2::ZERO, viewer.stage()));
    assert!(viewer.actors().count() == 2 && stage.contains(both.min) && stage.contains(both.max), "{both:?}");
}

#[test]
fn a_doubtful_point_far_from_the_rest_does_not_shrink_the_figure() {
    let viewer = viewer_of(vec![demo_with(|body| {
        body.size = 100.0;
        for frame in body.frames() {
            let mut points: Vec<Vec3> = body.pose(frame).present().map(|(_, point)| point).collect();
            let mut confidences = [1.0; 25];
            (points[22], confidences[22]) = (Vec3::splat(20.0), 0.01);
            body.set_pose(frame, &points, &confidences);
        }
    })]);
    assert!(place_of(&viewer, "Head").distance(place_of(&demo_viewer(), "Head")) < 10.0);
}

#[test]
fn the_camera_rests_while_the_body_stays_put_unless_it_tracks() {
    let mut recording = demo::recording();
    recording.keep(0..45);
    let mut viewer = viewer_of(vec![recording]);
    let eyes = |viewer: &mut Viewer| {
        [0, 30].map(|frame| {
            viewer.seek_frame(frame);
            viewer.lens().eye
        })
    };
    let [early, late] = eyes(&mut viewer);
    assert_eq!(early, late);
    viewer.camera.tracking = true;
    let [early, late] = eyes(&mut viewer);
    assert_ne!(early, late);
}

#[test]
fn a_take_is_framed_from_where_somebody_first_appears() {
    let mut recording = demo_with(|body| {
        body.map_points(|point| point + 50.0);
        (0..200).for_each(|frame| body.set_pose(frame, &[Vec3::NAN; 25], &[]));
    });
    recording.reading.sample_frames = 100;
    let mut viewer = viewer_of(vec![recording]);
    viewer.seek_frame(210);
    assert_framed(&viewer);
}

#[test]
fn a_stray_joint_does_not_move_the_camera() {
    let viewer = viewer_of(vec![demo_with(|body| (0..360).for_each(|f| body.set(f, 22, Some(Vec3::splat(-1e30)))))]);
    assert!(place_of(&viewer, "Head").distance(place_of(&demo_viewer(), "Head")) < 10.0);
}

#[test]
fn resizing_keeps_the_proportions() {
    let mut viewer = demo_viewer();
    viewer.camera.parallel = true;
    let shapes = [[1080, 720], [400, 900], [3000, 500]].map(|[width, height]| {
        viewer.resize(width, height);
        figure_bounds(&viewer).size().normalize()
    });
    assert!(shapes.iter().all(|shape| shape.abs_diff_eq(shapes[0], 1e-4)));
}

#[test]
fn data_from_a_picture_starts_from_the_front_with_no_perspective() {
    for space in [Space::Flat, Space::ImageWithDepth] {
        let mut recording = demo_with(|body| body.map_points(|point| point.truncate().extend(0.0)));
        recording.reading.space = space;
        let lens = viewer_of(vec![recording]).lens();
        assert!(lens.parallel && lens.forward() == Vec3::NEG_Z);
    }
}

#[test]
fn a_frame_past_the_end_is_refused_with_the_range() {
    let options = ViewOptions { frame: Some(360), ..ViewOptions::default() };
    assert!(Viewer::new(vec![demo::recording()], options).unwrap_err().to_string().contains("0 to 359"));
}

#[test]
fn aligning_lays_a_late_and_turned_take_on_the_first() {
    let mut other = demo_with(|body| body.map_points(|point| Quat::from_rotation_y(1.0) * point + Vec3::X));
    other.keep(45..360);
    let options = ViewOptions { align: true, frame: Some(200), ..ViewOptions::default() };
    let viewer = Viewer::new(vec![demo::recording(), other], options).unwrap();
    let heads: Vec<Vec3> = viewer.actors().map(|actor| actor.body.point(actor.frame, 3).unwrap()).collect();
    assert!((viewer.takes[1].offset_s - 1.5).abs() < 0.005 && heads[0].distance(heads[1]) < 0.005);
}

#[test]
fn warping_keeps_a_slower_performance_in_step() {
    let mut slower = demo::recording().emptied();
    slower.bodies = demo::recording().bodies;
    (0..360).for_each(|frame| _ = slower.push_frame(f64::from(frame) / 24.0));
    slower.reading.fps = 24.0;
    let options = ViewOptions { align: true, warp: true, frame: Some(300), ..ViewOptions::default() };
    let viewer = Viewer::new(vec![demo::recording(), slower], options).unwrap();
    let frames: Vec<usize> = viewer.actors().map(|actor| actor.frame).collect();
    assert!(frames[0].abs_diff(frames[1]) <= 2, "{frames:?}");
}

#[test]
fn takes_that_are_set_side_by_side_stand_on_one_floor() {
    let mut viewer = viewer_of(vec![demo::recording(), demo_with(|body| body.map_points(|point| point - Vec3::Y))]);
    viewer.act(Action::ToggleSideBySide);
    let heads: Vec<Vec3> = viewer.actors().map(|actor| actor.point(3).unwrap()).collect();
    assert!((heads[0].y - heads[1].y).abs() < 0.05 && heads[0].distance(heads[1]) > 1.0, "{heads:?}");
}

#[test]
fn a_take_that_is_a_hair_early_or_late_shows_the_same_frame_as_the_first() {
    for offset_s in [-0.001, 0.001] {
        let mut viewer = viewer_of(vec![demo::recording(), demo::recording()]);
        viewer.takes[1].offset_s = offset_s;
        viewer.seek_frame(100);
        assert_eq!(viewer.actors().map(|actor| actor.frame).collect::<Vec<_>>(), [100, 100]);
    }
}

use glam::{Vec3, Vec3Swizzles};

use super::{User, down};
use crate::demo;
use crate::viewer::input::Request;
use crate::viewer::testing::{closed_room, demo_with, frame_of, place_of, spikes, viewer_of};
use crate::viewer::{Event, Key, Layer, MOUSE, Modifiers, ViewOptions, Viewer, key_help};

#[test]
fn stepping_visits_every_frame_once_and_stops_at_the_ends() {
    let mut user = User::new();
    user.viewer.takes[0].offset_s = 0.1 + 0.2;
    user.press(Key::Home);
    for frame in (1..360).chain([359]) {
        user.send(&[Event::KeyDown { key: Key::Right, modifiers: Modifiers::default(), repeat: true }]);
        assert_eq!(frame_of(&user.viewer), frame);
    }
    for frame in (0..359).rev().chain([0]) {
        user.press(Key::Left);
        assert_eq!(frame_of(&user.viewer), frame);
    }
    assert!(user.viewer.clock.paused);
}

#[test]
fn shift_steps_a_whole_second_from_any_frame() {
    let mut user = User::new();
    for frame in 0..330 {
        user.viewer.seek_frame(frame);
        user.press_with_shift(Key::Right);
        assert_eq!(frame_of(&user.viewer), frame + 30);
    }
}

#[test]
fn a_held_space_bar_pauses_once() {
    let mut user = User::new();
    user.send(&[
        down(Key::Char(' ')),
        Event::KeyDown { key: Key::Char(' '), modifiers: Modifiers::default(), repeat: true },
    ]);
    assert!(user.viewer.clock.paused);
}

#[test]
fn a_loop_range_holds_both_of_its_frames_until_it_is_cleared() {
    let mut user = User::new();
    for (frame, key) in [(30, "["), (59, "]")] {
        user.viewer.seek_frame(frame);
        user.type_keys(key);
    }
    let ends = |user: &mut User| {
        [Key::Home, Key::End].map(|key| {
            user.press(key);
            frame_of(&user.viewer)
        })
    };
    assert_eq!(ends(&mut user), [30, 59]);
    user.press(Key::Backspace);
    assert_eq!(ends(&mut user), [0, 359]);
}

#[test]
fn n_goes_round_the_findings_in_time_order() {
    let mut user = User::new();
    user.viewer.set_report(0, spikes(3, [200, 41, 90]));
    let visited = [(); 4].map(|()| {
        user.type_keys("n");
        frame_of(&user.viewer)
    });
    assert_eq!(visited, [41, 90, 200, 41]);
    user.press_with_shift(Key::Char('n'));
    assert_eq!(user.viewer.current_marks()[0].finding.message, "spike at 200");
}

#[test]
fn escape_closes_help_then_frees_the_mouse_then_quits() {
    let mut user = User::new();
    user.type_keys("h`");
    assert_eq!((user.press(Key::Escape), user.viewer.shows_help, user.viewer.mouse_captured), (None, false, true));
    assert_eq!((user.press(Key::Escape), user.viewer.mouse_captured), (None, false));
    assert_eq!(user.press(Key::Escape), Some(Request::Quit));
}

#[test]
fn movement_is_level_scales_with_time_and_works_while_paused() {
    let moved = |seconds: &[f32]| {
        let mut user = User::new();
        user.type_keys(" k");
        let start = user.viewer.lens().eye;
        seconds.iter().for_each(|&seconds| user.hold(Key::Char('w'), seconds));
        (user.viewer.lens().eye - start, user.viewer.camera.heading())
    };
    let (way, heading) = moved(&[1.0]);
    assert!(way.y == 0.0 && way.normalize().abs_diff_eq(heading, 1e-4));
    assert!(way.abs_diff_eq(moved(&[0.1; 10]).0, 1e-4));
}

#[test]
fn a_captured_mouse_gives_space_and_control_to_rising_and_sinking() {
    let mut user = User::new();
    user.type_keys("`");
    user.hold(Key::Char(' '), 1.0);
    assert!(user.viewer.camera.pan.y > 0.5 && !user.viewer.clock.paused);
    user.hold(Key::Control, 1.0);
    assert_eq!(user.viewer.camera.pan, Vec3::ZERO);
}

#[test]
fn a_wider_view_shrinks_the_figure_and_stops_at_its_limits() {
    let mut user = User::new();
    let (head, eye) = (place_of(&user.viewer, "Head"), user.viewer.lens().eye);
    user.hold(Key::Char('o'), 1.0);
    assert!(place_of(&user.viewer, "Head").y > head.y + 50.0 && user.viewer.lens().eye.distance(eye) < 0.2);
    let limits = ['o', 'l'].map(|key| {
        user.hold(Key::Char(key), 60.0);
        user.viewer.camera.fov
    });
    assert_eq!(limits, [179.0, 1.0]);
}

#[test]
fn taking_off_and_landing_keep_the_eye_where_it_is() {
    let mut user = User::new();
    user.type_keys("c");
    let orbiting = user.viewer.lens().eye;
    user.type_keys("k");
    assert_eq!(user.viewer.lens().eye, orbiting);
    user.hold(Key::Char('d'), 1.0);
    let flying = user.viewer.lens().eye;
    assert!(user.viewer.camera_text().contains("heading"));
    user.type_keys("k");
    assert!(user.viewer.lens().eye.distance(flying) < 1e-3);
}

#[test]
fn the_fly_camera_starts_inside_the_room_and_cannot_leave_through_a_wall() {
    let options = ViewOptions { room: Some(closed_room()), ..ViewOptions::default() };
    let mut user = User::of(Viewer::new(vec![demo::recording()], options).unwrap());
    user.type_keys("k");
    let room = user.viewer.placed_room().unwrap().clone();
    let [min, max] = room.bounds();
    for (key, seconds) in "wdsazwzdxs".chars().zip([30.0, 0.3, 7.0].into_iter().cycle()).cycle().take(60) {
        user.hold(Key::Char(key), seconds);
        let eye = user.viewer.lens().eye.xz();
        assert!(eye.cmpgt(min).all() && eye.cmplt(max).all() && !room.is_wall_at(eye), "{eye}");
    }
}

#[test]
fn tab_centres_each_body_and_then_all() {
    let beside = demo_with(|body| body.map_points(|point| point + Vec3::X * 3.0));
    let mut user = User::of(viewer_of(vec![demo::recording(), beside]));
    let [first, second, both] = [(); 3].map(|()| {
        user.press(Key::Tab);
        user.viewer.lens().target().x
    });
    assert!((second - first - 3.0).abs() < 0.01 && (both - first - 1.5).abs() < 0.01, "{first} {second} {both}");
}

#[test]
fn layer_keys_toggle_and_the_extra_layers_start_off() {
    let mut user = User::new();
    for (key, layer) in "tyjmv".chars().zip([Layer::Trails, Layer::Ghosts, Layer::Names, Layer::Minimap, Layer::Fov]) {
        assert!(!user.viewer.layers.has(layer));
        user.press(Key::Char(key));
        assert!(user.viewer.layers.has(layer));
    }
}

#[test]
fn the_manual_lists_exactly_the_keys_and_gestures_that_are_bound() {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/viewer.md")).unwrap();
    let table = |title: &str| -> Vec<&str> {
        let from_heading = manual.lines().skip_while(|line| !line.starts_with(&format!("| {title} |")));
        from_heading.skip(2).take_while(|line| line.starts_with('|')).collect()
    };
    for (title, keys) in key_help(|_| true) {
        assert_eq!(table(title), Vec::from_iter(keys.iter().map(|(keys, help)| format!("| {keys} | {help} |"))));
    }
    assert_eq!(table("Mouse"), MOUSE.map(|(gesture, help)| format!("| {gesture} | {help} |")));
}

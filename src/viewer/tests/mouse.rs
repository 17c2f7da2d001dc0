use glam::{Vec2, vec2};

use super::{User, down};
use crate::viewer::testing::{frame_of, place_of};
use crate::viewer::{Action, Button, Event, Key};

const SCENE: Vec2 = vec2(200.0, 300.0);

fn click_button(user: &mut User, action: Action) {
    let bar = user.viewer.transport().unwrap();
    user.drag(Button::Left, &[bar.buttons.iter().find(|button| button.1 == action).unwrap().0.centre()]);
}

#[test]
fn a_click_pauses_on_release_even_if_the_hand_shakes() {
    let mut user = User::new();
    let camera = user.viewer.camera.clone();
    user.send(&[Event::ButtonDown(Button::Left, SCENE), Event::PointerAt(SCENE + 2.0)]);
    assert!(!user.viewer.clock.paused);
    user.send(&[Event::ButtonUp(Button::Left, SCENE + 2.0)]);
    assert!(user.viewer.clock.paused && user.viewer.camera == camera);
}

#[test]
fn a_drag_that_returns_to_its_start_does_not_pause() {
    let mut user = User::new();
    user.drag(Button::Left, &[SCENE, SCENE + 50.0, SCENE]);
    assert!(!user.viewer.clock.paused);
}

#[test]
fn a_drag_turns_the_near_side_of_the_body_its_own_way_in_a_mirror_too() {
    for keys in ["1c", "1cu"] {
        let mut user = User::new();
        user.type_keys(keys);
        let lens = user.viewer.lens();
        let near = lens.target() - lens.forward() * 0.5;
        user.drag(Button::Left, &[SCENE, SCENE + vec2(60.0, 40.0)]);
        let moved = user.viewer.lens().point(near).unwrap().at - lens.centre;
        assert!(moved.x > 10.0 && moved.y > 10.0, "{moved}");
        assert!(user.viewer.lens().target().distance(lens.target()) < 1e-3);
    }
}

#[test]
fn every_way_of_panning_carries_the_scene_with_the_pointer() {
    for (button, shift) in [(Button::Right, false), (Button::Middle, false), (Button::Left, true)] {
        let mut user = User::new();
        let lens = user.viewer.lens();
        user.send(shift.then_some(down(Key::Shift)).as_slice());
        user.drag(button, &[SCENE, SCENE + vec2(80.0, -30.0)]);
        let moved = user.viewer.lens().point(lens.target()).unwrap().at - lens.centre;
        assert!(moved.abs_diff_eq(vec2(80.0, -30.0), 0.1), "{moved}");
    }
}

#[test]
fn the_wheel_zooms_in_and_back_out() {
    let mut user = User::new();
    let height = |user: &User| place_of(&user.viewer, "FootLeft").y - place_of(&user.viewer, "Head").y;
    let before = height(&user);
    user.send(&[Event::Wheel(1.0); 3]);
    assert!(height(&user) > 1.3 * before);
    user.send(&[Event::Wheel(-3.0)]);
    assert!((height(&user) - before).abs() < 0.1);
}

#[test]
fn scrubbing_goes_on_outside_the_bar_and_leaves_the_camera_alone() {
    let mut user = User::new();
    let (track, camera) = (user.viewer.transport().unwrap().track, user.viewer.camera.clone());
    user.drag(Button::Left, &[track.centre()]);
    assert_eq!(frame_of(&user.viewer), 180);
    user.drag(Button::Left, &[track.centre(), vec2(5000.0, 10.0)]);
    assert_eq!((frame_of(&user.viewer), user.viewer.clock.paused, &user.viewer.camera), (359, false, &camera));
}

#[test]
fn the_bar_buttons_do_only_their_own_job() {
    let mut user = User::new();
    click_button(&mut user, Action::ToggleLoop);
    click_button(&mut user, Action::Faster);
    let clock = &user.viewer.clock;
    assert_eq!((clock.looping, clock.speed, clock.paused, clock.time), (false, 1.5, false, 0.0));
    click_button(&mut user, Action::TogglePause);
    assert!(user.viewer.clock.paused);
}

#[test]
fn clicks_land_on_the_bar_on_a_dense_screen() {
    let mut user = User::new();
    user.viewer.resize(2160, 1440);
    user.viewer.density = 2.0;
    user.drag(Button::Left, &[2.0 * user.viewer.transport().unwrap().track.centre()]);
    assert_eq!(frame_of(&user.viewer), 180);
}

#[test]
fn a_captured_mouse_turns_with_no_button_and_a_click_still_pauses() {
    let mut user = User::new();
    let yaw = user.viewer.camera.yaw;
    user.send(&[Event::PointerAt(Vec2::ZERO), down(Key::Char('`')), Event::PointerAt(SCENE)]);
    assert_eq!(user.viewer.camera.yaw, yaw, "the jump on capture is no turn");
    user.send(&[Event::PointerAt(SCENE + vec2(100.0, 0.0))]);
    assert_ne!(user.viewer.camera.yaw, yaw);
    user.drag(Button::Left, &[vec2(500.0, 700.0)]);
    assert_eq!((user.viewer.clock.paused, user.viewer.clock.time), (true, 0.0));
}

#[test]
fn a_release_that_was_never_seen_does_not_leave_the_camera_stuck_to_the_mouse() {
    for lost in [Event::ButtonsLost, Event::FocusLost] {
        let mut user = User::new();
        let camera = user.viewer.camera.clone();
        user.send(&[Event::ButtonDown(Button::Left, SCENE), lost, Event::PointerAt(SCENE * 2.0)]);
        assert_eq!(user.viewer.camera, camera);
    }
}

//! The real window, driven with xdotool. What it shows is read off the screen.

use std::process::Command;

use crate::common::{Folder, Picture, Window, error_of, stdout_of, wait_for};

/// Places in a window of 640 x 480.
const SIZE: [&str; 2] = ["--size", "640x480"];
const SCENE: &str = "80 250";
const LOOP_BUTTON: &str = "58 456";
const TRACK_MIDDLE: &str = "379 453";
const TRACK_END: &str = "587 453";
/// The rows between the HUD and the transport bar.
const FIGURE_ROWS: std::ops::Range<usize> = 110..420;

struct Player {
    window: Window,
    folder: Folder,
}

impl Player {
    fn open(flags: &[&str]) -> Self {
        let folder = Folder::default();
        let window = Window::open(&mut folder.skelplay(&[&SIZE, flags].concat()));
        wait_for("a figure", || (window.picture().coloured().count() > 500).then_some(()));
        Self { window, folder }
    }

    fn click(&self, place: &str) {
        self.window.xdotool(&format!("mousemove --window WINDOW {place} click 1"));
    }

    fn drag(&self, from: &str, to: &str) {
        self.window.xdotool(&format!("mousemove --window WINDOW {from} mousedown 1"));
        self.window.xdotool(&format!("mousemove --window WINDOW {to} mouseup 1"));
    }

    /// F12 names its picture after the frame, and is handled after all the input before it.
    fn saved(&self) -> (usize, Picture) {
        self.window.xdotool("key F12");
        let name = wait_for("a picture", || self.folder.files().into_iter().find(|name| name.ends_with(".png")));
        let picture = Picture::open(self.folder.path(&name));
        std::fs::remove_file(self.folder.path(&name)).unwrap();
        (name.trim_end_matches(".png").rsplit('-').next().unwrap().parse().unwrap(), picture)
    }

    fn frame(&self) -> usize {
        self.saved().0
    }

    fn wait_for_frame(&self, what: &str, wanted: impl Fn(usize) -> bool) -> usize {
        wait_for(what, || Some(self.frame()).filter(|&frame| wanted(frame)))
    }
}

fn figure(picture: &Picture) -> Vec<[usize; 2]> {
    picture.coloured().filter(|[_, row]| FIGURE_ROWS.contains(row)).collect()
}

#[test]
#[ignore = "needs a display, xdotool and ImageMagick"]
fn it_plays_by_itself_and_a_click_pauses_and_resumes() {
    // At this speed a frame passes between any two pictures.
    let player = Player::open(&["--speed", "7"]);
    let first = figure(&player.window.picture());
    wait_for("movement on the screen", || (figure(&player.window.picture()) != first).then_some(()));
    player.click(SCENE);
    let paused_at = player.frame();
    assert_eq!([player.frame(), player.frame()], [paused_at; 2]);
    player.click(SCENE);
    player.wait_for_frame("playing to resume", |frame| frame != paused_at);
}

#[test]
#[ignore = "needs a display, xdotool and ImageMagick"]
fn an_interrupt_ends_a_window_that_is_still_starting_without_a_crash() {
    let folder = Folder::default();
    for _ in 0..10 {
        let mut program = Window::open(&mut folder.skelplay(&SIZE)).program;
        stdout_of(Command::new("sh").args(["-c", &format!("kill -INT {}", program.0.id())]));
        assert_eq!(program.status().code(), Some(130));
    }
}

#[test]
#[ignore = "needs a display, xdotool and ImageMagick"]
fn a_drag_orbits_without_resuming_and_zero_resets_the_view() {
    let player = Player::open(&["--paused"]);
    let before = figure(&player.saved().1);
    player.drag(SCENE, "260 270");
    let (frame, turned) = player.saved();
    assert!(frame == 0 && figure(&turned) != before);
    player.window.xdotool("key 0");
    assert!(figure(&player.saved().1) == before);
}

#[test]
#[ignore = "needs a display, xdotool and ImageMagick"]
fn the_wheel_and_held_keys_move_a_paused_view() {
    let player = Player::open(&["--paused"]);
    let before = figure(&player.saved().1).len();
    player.window.xdotool(&format!("mousemove --window WINDOW {SCENE} click --repeat 5 --delay 1 5"));
    let smaller = figure(&player.saved().1).len();
    assert!(smaller < before * 2 / 3, "{smaller} of {before} pixels");
    player.window.xdotool("keydown s");
    wait_for("the figure to shrink", || (figure(&player.window.picture()).len() < smaller * 2 / 3).then_some(()));
    player.window.xdotool("keyup s");
}

#[test]
#[ignore = "needs a display, xdotool and ImageMagick"]
fn the_loop_button_decides_whether_it_holds_at_the_end() {
    let player = Player::open(&["--paused", "--frame", "350"]);
    player.click(LOOP_BUTTON);
    player.click(SCENE);
    player.wait_for_frame("the last frame", |frame| frame == 359);
    player.window.xdotool("key --delay 1 Left Left");
    assert_eq!(player.frame(), 357);
    player.click(LOOP_BUTTON);
    player.click(SCENE);
    player.wait_for_frame("the take to loop", |frame| frame < 350);
}

#[test]
#[ignore = "needs a display, xdotool and ImageMagick"]
fn the_timeline_scrubs_and_quick_taps_step_a_frame_each() {
    let player = Player::open(&["--paused"]);
    player.drag(TRACK_END, TRACK_MIDDLE);
    assert_eq!(player.frame(), 180);
    player.window.xdotool("key --delay 0 Right Right Right Right Right Left shift+Left");
    assert_eq!(player.frame(), 154);
}

#[test]
#[ignore = "needs a display, xdotool and ImageMagick"]
fn a_resized_window_is_filled() {
    let player = Player::open(&["--paused"]);
    let before = figure(&player.saved().1).len();
    player.window.xdotool("windowsize --sync WINDOW 1 1 windowsize --sync WINDOW 900 600");
    let is_redrawn = |picture: Picture| picture.size == [900, 600] && picture.coloured().count() > before * 5 / 4;
    wait_for("a larger figure", || is_redrawn(player.window.picture()).then_some(()));
}

#[test]
#[ignore = "needs a display, xdotool and ImageMagick"]
fn input_that_comes_in_one_burst_wakes_a_paused_window() {
    let player = Player::open(&["--paused"]);
    let id = player.window.program.0.id();
    let signal = |name| stdout_of(Command::new("sh").args(["-c", &format!("kill {name} {id}")]));
    assert_eq!(player.frame(), 0);
    signal("-STOP");
    player.window.xdotool(&format!("mousemove --window WINDOW 9 9 mousemove --window WINDOW {SCENE} key Right F12"));
    signal("-CONT");
    wait_for("a picture", || player.folder.files().iter().any(|name| name.ends_with("-1.png")).then_some(()));
}

#[test]
#[ignore = "needs a display, xdotool and ImageMagick"]
fn a_paused_window_that_comes_back_into_view_is_drawn_again() {
    let player = Player::open(&["--paused"]);
    let before = figure(&player.saved().1).len();
    player.window.xdotool("windowunmap --sync WINDOW windowmap --sync WINDOW");
    // The notice about the saved picture now hides a little of it.
    wait_for("the figure", || (figure(&player.window.picture()).len() > before * 3 / 4).then_some(()));
}

#[test]
#[ignore = "needs a display, xdotool and ImageMagick"]
fn escape_closes_help_and_then_the_window() {
    let mut player = Player::open(&["--paused"]);
    let plain = figure(&player.saved().1);
    player.window.xdotool("key h");
    assert!(figure(&player.saved().1) != plain);
    player.window.xdotool("key Escape");
    assert!(figure(&player.saved().1) == plain);
    player.window.xdotool("key Escape");
    assert!(player.window.program.status().success());
}

/// The same step waits for an export, which a test could not catch under way every time.
#[test]
#[cfg(all(target_os = "linux", feature = "window"))]
#[ignore = "needs a display, xdotool and ImageMagick"]
fn closing_the_window_reports_an_unreadable_take_as_quitting_does() {
    let folder = Folder::default();
    folder.write("good.csv", crate::common::Take::demo().csv());
    folder.write("bad.csv", "not a recording\n");
    let mut window = Window::open(&mut folder.skelplay(&["good.csv", "bad.csv"]));
    wait_for("a figure", || (window.picture().coloured().count() > 500).then_some(()));
    window.close();
    assert!(!window.program.status().success());
}

#[test]
#[ignore = "needs a display"]
fn it_can_quit_at_the_end() {
    stdout_of(&mut Folder::default().skelplay(&["--at-end", "quit", "--speed", "100"]));
}

#[test]
#[ignore = "needs a display"]
fn a_screenshot_shows_the_figure_and_is_replaced_only_with_force() {
    let folder = Folder::default();
    let flags = [&SIZE[..], &["--screenshot", "out.png"]].concat();
    stdout_of(&mut folder.skelplay(&flags));
    let picture = Picture::open(folder.path("out.png"));
    assert!(picture.size == [640, 480] && figure(&picture).len() > 500);
    assert!(error_of(&mut folder.skelplay(&flags)).contains("--force"));
    stdout_of(folder.skelplay(&flags).arg("--force"));
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs a display"]
fn a_broken_opengl_library_is_an_error_that_says_what_to_install() {
    let folder = Folder::default();
    for name in ["libGL.so", "libGL.so.1", "libEGL.so", "libEGL.so.1"] {
        folder.write(name, "");
    }
    let message = error_of(folder.skelplay(&[]).env("LD_LIBRARY_PATH", folder.path("")));
    assert!(message.contains("libgl1") && !message.contains("panicked"), "{message}");
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_and_no_terminal_the_error_names_render() {
    for display in ["", "not a display"] {
        let folder = Folder::default();
        let message = error_of(folder.skelplay(&[]).env("DISPLAY", display).env_remove("WAYLAND_DISPLAY"));
        assert!(message.contains("skelplay render") && !message.contains("panicked"), "{message}");
    }
}

#[test]
fn a_missing_file_is_named_before_any_trouble_with_the_display() {
    let message = error_of(Folder::default().skelplay(&["absent.csv"]).env("DISPLAY", "not a display"));
    assert!(message.contains("absent.csv"), "{message}");
}

#[test]
fn a_bad_flag_value_lists_the_valid_ones() {
    let cases = [
        ("--show=trails,tails", "ghosts"),
        ("--hide=flour", "minimap"),
        ("--view=back", "front, side, top"),
        ("--at-end=stop", "loop, hold, quit"),
        ("--fov=180", "1 to 179"),
        ("--speed=NaN", "0.01 to 100"),
        ("--size=90000x90000", "1 to 8192"),
    ];
    for (flag, valid) in cases {
        let message = error_of(&mut Folder::default().skelplay(&[flag]));
        assert!(message.contains(valid), "{message}");
    }
}

//! The real window with rows that arrive while it is open, and its picture beside an export's.

use std::fs::File;
use std::io::Write;
use std::process::Stdio;

use crate::common::{DEMO, Folder, Picture, Window, demo_rows, stdout_of, wait_for};

/// With these, all that has a colour is the figure.
const BARE: [&str; 4] = ["--size", "400x300", "--hide", "hud,timeline,axes,pads,floor"];

/// A row of the demo in which nobody is seen.
fn emptied(row: &str) -> String {
    format!("{}{}\n", row.split(',').next().unwrap(), ",".repeat(75))
}

fn send(to: &mut impl Write, text: &str) {
    to.write_all(text.as_bytes()).unwrap();
}

#[track_caller]
fn wait_for_figure(window: &Window, present: bool) {
    let what = if present { "the figure" } else { "an empty scene" };
    wait_for(what, || ((window.picture().coloured().count() > 300) == present).then_some(()));
}

#[test]
#[ignore = "needs a display"]
fn the_window_shows_the_newest_row_of_a_pipe_and_loops_when_it_closes() {
    let (folder, (header, rows)) = (Folder::default(), demo_rows());
    let mut window = Window::open(folder.skelplay(&["-"]).args(BARE).stdin(Stdio::piped()));
    let mut pipe = window.program.0.stdin.take().unwrap();

    send(&mut pipe, &(header + &rows[..30].concat()));
    wait_for_figure(&window, true);
    send(&mut pipe, &emptied(&rows[30]));
    wait_for_figure(&window, false);
    send(&mut pipe, &rows[31]);
    wait_for_figure(&window, true);
    send(&mut pipe, &emptied(&rows[32]));
    wait_for_figure(&window, false);
    drop(pipe);
    wait_for_figure(&window, true);

    window.xdotool("key Escape");
    assert!(window.program.status().success());
}

#[test]
#[ignore = "needs a display"]
fn the_window_follows_a_growing_file_and_starts_afresh_when_it_is_truncated() {
    let (folder, (header, rows)) = (Folder::default(), demo_rows());
    let mut file = File::create(folder.path("take.csv")).unwrap();
    let window = Window::open(folder.skelplay(&["--follow", "take.csv"]).args(BARE));

    send(&mut file, &(header.clone() + &rows[..200].concat()));
    wait_for_figure(&window, true);
    send(&mut file, &emptied(&rows[200]));
    wait_for_figure(&window, false);

    window.xdotool("key Left");
    wait_for_figure(&window, true);
    send(&mut file, &(rows[201].clone() + &emptied(&rows[202])));
    window.xdotool("key End");
    wait_for_figure(&window, false);

    folder.write("take.csv", header + &rows[..20].concat());
    wait_for_figure(&window, true);
}

#[test]
#[ignore = "needs a display"]
fn a_screenshot_and_an_export_of_the_same_frame_are_alike() {
    let folder = Folder::default();
    let picture = |command: &[&str], frame| {
        stdout_of(folder.skelplay(command).args([DEMO, "--force", "--show", "trails,names", "--frame", frame]));
        Picture::open(folder.path("out.png"))
    };
    let screenshot = picture(&["--screenshot", "out.png"], "150");
    let [same, next] =
        ["150", "151"].map(|frame| picture(&["render", "-o", "out.png"], frame).pixels_unlike(&screenshot));
    // They smooth edges in different ways, but even the next frame must differ by far more.
    assert!(same < screenshot.coloured().count() / 10 && same < next / 4, "{same} and {next} pixels differ");
}

#[test]
#[ignore = "needs a display"]
fn a_character_follows_a_growing_file() {
    let (folder, (header, rows)) = (Folder::default(), demo_rows());
    let dressed = ["--character", "mannequin", "--view", "front", "--track"];
    let mut file = File::create(folder.path("take.csv")).unwrap();
    let window = Window::open(folder.skelplay(&["--follow", "take.csv"]).args(BARE).args(dressed));
    send(&mut file, &header);
    // The demo waves in frame 39, and has lowered the hand by frame 79. Below the menu, only the mannequin is white.
    for (arrived, is_waving) in [(0..40, true), (40..80, false)] {
        send(&mut file, &rows[arrived].concat());
        wait_for("the newest pose", || {
            let Picture { size: [width, height], pixels } = window.picture();
            let white = || (40 * width..pixels.len()).filter(|&index| pixels[index].iter().all(|&level| level > 150));
            let beside_the_head =
                white().filter(|index| index % width < width * 42 / 100 && index / width < height / 2);
            (white().count() > 500 && (beside_the_head.count() > 30) == is_waving).then_some(())
        });
    }
}

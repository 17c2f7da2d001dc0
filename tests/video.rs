//! Films as ffmpeg sees them, and what happens when writing one goes wrong.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use crate::common::{DEMO, Folder, Picture, Running, SKELPLAY, error_of, stdout_of, wait_for};

fn probe(file: &Path, entries: &str) -> String {
    let mut ffprobe = Command::new("ffprobe");
    ffprobe.args(["-v", "error", "-count_frames", "-of", "csv=p=0", "-show_entries", entries]).arg(file);
    stdout_of(&mut ffprobe).trim().to_owned()
}

/// Renders an MP4 with a shell script in place of ffmpeg.
fn render_through(folder: &Folder, script: &str) -> Command {
    folder.write("ffmpeg", format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(folder.path("ffmpeg"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = folder.skelplay(&["render", "-o", "out.mp4", "--size", "64x48"]);
    command.env("PATH", format!("{}:{}", folder.path("").display(), std::env::var("PATH").unwrap()));
    command
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_film_lasts_as_long_as_the_take_at_any_rate_and_speed() {
    let folder = Folder::default();
    for name in ["out.mp4", "out.gif"] {
        for (fps, speed) in [(30.0, 1.0), (29.97, 3.0), (250.0, 1.0), (250.0, 0.25), (4.0, 2.0)] {
            let mut render = folder.skelplay(&["render", DEMO, "-o", name, "--force", "--size", "64x48"]);
            stdout_of(render.args([format!("--fps={fps}"), format!("--speed={speed}")]));
            let seconds: f64 = probe(&folder.path(name), "format=duration").parse().unwrap();
            assert!((seconds - 360.0 / fps / speed).abs() < 0.011, "{name} at {fps} x {speed}: {seconds} s");
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_mp4_of_odd_size_has_every_frame_and_suits_browsers() {
    let folder = Folder::default();
    stdout_of(&mut folder.skelplay(&["render", "-o", "out.mp4", "--size", "101x75"]));
    let stream = probe(&folder.path("out.mp4"), "stream=codec_name,width,height,pix_fmt,nb_read_frames");
    assert_eq!(stream, "h264,102,76,yuv420p,360");
    let bytes = fs::read(folder.path("out.mp4")).unwrap();
    let [index, pictures] = [b"moov", b"mdat"].map(|name| bytes.windows(4).position(|word| word == name).unwrap());
    assert!(index < pictures);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_frame_of_a_film_looks_like_the_png_of_that_frame() {
    let folder = Folder::default();
    let render = |arguments: &[&str]| stdout_of(folder.skelplay(&["render", "--size", "540x360"]).args(arguments));
    // By this frame the person faces the same way as in the first, so both pictures have the same camera.
    render(&["-o", "still.png", "--frame", "345"]);
    let still = Picture::open(folder.path("still.png"));
    for name in ["out.gif", "out.mp4"] {
        render(&["-o", name]);
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(["-i", name]).args(r"-vf select=eq(n\,345) -frames:v 1 -pix_fmt rgb24 -y taken.png".split(' '));
        stdout_of(ffmpeg.current_dir(folder.path("")));
        let unlike = Picture::open(folder.path("taken.png")).pixels_unlike(&still);
        assert!(unlike < still.coloured().count() / 5, "{name}: {unlike} pixels differ");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_name_is_never_taken_for_an_option_or_a_protocol() {
    let folder = Folder::default();
    fs::create_dir(folder.path("pipe:%d")).unwrap();
    for name in ["-y.mp4", "pipe:1.mp4", "pipe:%d/a b.mp4"] {
        stdout_of(&mut folder.skelplay(&["render", &format!("--output={name}"), "--size", "32x32", "--from", "350"]));
        assert_eq!(probe(&folder.path(name), "stream=nb_read_frames"), "10");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_disk_that_fills_up_leaves_no_file() {
    let folder = Folder::default();
    for name in ["out.png", "out.gif", "out.mp4"] {
        // A limit on file size fails a write as a full disk does.
        let script = format!("trap '' XFSZ; ulimit -f 4; exec \"$0\" render --size 320x240 -o {name}");
        let message = error_of(Command::new("sh").args(["-c", &script, SKELPLAY]).current_dir(folder.path("")));
        assert!(message.contains("File too large"), "{message}");
        assert_eq!(folder.files(), [""; 0]);
    }
}

#[test]
fn when_ffmpeg_fails_its_message_is_passed_on_and_nothing_is_left() {
    let folder = Folder::default();
    // It may fail before it has read anything, or after it has read everything.
    for script in ["echo no such encoder >&2; exit 1", "cat >/dev/null; echo no such encoder >&2; exit 1"] {
        assert!(error_of(&mut render_through(&folder, script)).contains("no such encoder"));
        assert_eq!(folder.files(), ["ffmpeg"]);
    }
}

#[test]
fn an_interrupt_leaves_no_file_and_no_process() {
    let folder = Folder::default();
    let mut render =
        Running(render_through(&folder, "head -c 1 >/dev/null; echo $$ >pid; exec sleep 100").spawn().unwrap());
    let pid =
        wait_for("ffmpeg to start", || fs::read_to_string(folder.path("pid")).ok().filter(|pid| pid.ends_with('\n')));
    let signal = |words: String| Command::new("sh").args(["-c", &format!("kill {words}")]).output().unwrap().status;
    assert!(signal(format!("-INT {}", render.0.id())).success());
    assert_eq!(render.status().code(), Some(130));
    assert!(!signal(format!("-0 {pid}")).success());
    assert_eq!(folder.files(), ["ffmpeg", "pid"]);
}

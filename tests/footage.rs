//! Keypoints over their video. Each frame of a generated clip shows its own number, which is read back from the
//! picture, and each pose has a place of its own.

use std::fmt::Write;
use std::process::Command;

use crate::common::{DEMO, Folder, Picture, Window, error_of, stdout_of, wait_for};

const FRAMES: usize = 100;
/// Eight bars, white for the ones of the frame's number, from the lowest bit on.
const NUMBERED: &str = "color=s=320x180:r=25:d=4,geq=lum='255*mod(floor(N/pow(2,floor(X/40))),2)':cb=128:cr=128";
/// Frames that refer to later ones, and a keyframe only now and then.
const H264: &str = "-c:v libx264 -g 30 -sc_threshold 0 -bf 3 -pix_fmt yuv420p";
/// From frame 50 on, the clip has a third of its rate.
const SLOWING: &str = "-vf setpts=if(lt(N\\,50)\\,N\\,3*N-100)/25/TB -fps_mode passthrough";
const BARE: [&str; 4] = ["--size", "320x180", "--hide", "hud,timeline"];

fn ffmpeg(folder: &Folder, arguments: &str) {
    let words = ["-v", "error", "-y"].into_iter().chain(arguments.split(' '));
    stdout_of(Command::new("ffmpeg").args(words).current_dir(folder.path("")));
}

/// A folder with `clip.mp4`, and `take.csv` in pixels with a row for each frame.
fn with_clip() -> Folder {
    let folder = Folder::default();
    ffmpeg(&folder, &format!("-f lavfi -i {NUMBERED} {H264} clip.mp4"));
    write_take(&folder, "", (0..FRAMES).map(|frame| (String::new(), frame)), [1.0; 2]);
    folder
}

/// Where the pose of a frame has the middle of its three points, in the clip's pixels.
fn place(frame: usize) -> [f64; 2] {
    [60.0 + 2.0 * frame as f64, 130.0 - 0.4 * frame as f64]
}

/// Each row has its leading cells, and the frame whose pose it holds.
fn write_take(folder: &Folder, leading: &str, rows: impl Iterator<Item = (String, usize)>, scale: [f64; 2]) {
    let mut text = format!("{leading}a_x,a_y,b_x,b_y,c_x,c_y\n");
    for (cells, frame) in rows {
        let [x, y] = place(frame);
        let points = [[x - 30.0, y - 15.0], [x, y], [x + 30.0, y + 15.0]];
        writeln!(text, "{cells}{}", points.map(|[x, y]| format!("{},{}", x * scale[0], y * scale[1])).join(","))
            .unwrap();
    }
    folder.write("take.csv", text);
}

/// The number on a picture of the clip's own width, read along one row.
fn number_at(picture: &Picture, row: usize) -> usize {
    let width = picture.size[0];
    (0..8).map(|bit| usize::from(picture.pixels[row * width + (2 * bit + 1) * width / 16][0] > 128) << bit).sum()
}

fn render(folder: &Folder, clip: &str, flags: &[&str]) -> Picture {
    let mut command = folder.skelplay(&["render", "take.csv", "-o", "out.png", "--force", &format!("--video={clip}")]);
    let output = command.args(BARE).args(flags).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    Picture::open(folder.path("out.png"))
}

#[track_caller]
fn assert_shows(picture: &Picture, frame: usize, context: &str) {
    assert_eq!(number_at(picture, 20), frame, "{context}");
    let middle = [0, 1].map(|axis| {
        let places = || picture.coloured().map(|pixel| pixel[axis] as f64 + 0.5);
        places().fold(f64::MAX, f64::min).midpoint(places().fold(f64::MIN, f64::max))
    });
    assert!([0, 1].iter().all(|&axis| (middle[axis] - place(frame)[axis]).abs() <= 1.0), "{context}: {middle:?}");
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_seek_finds_the_exact_frame_in_every_kind_of_file() {
    let folder = with_clip();
    ffmpeg(&folder, &format!("-i clip.mp4 {SLOWING} {H264} uneven.mp4"));
    ffmpeg(&folder, "-i clip.mp4 -c:v mpeg4 -q:v 3 -bf 2 mpeg4.avi");
    ffmpeg(&folder, "-i clip.mp4 -c:v mpeg2video -q:v 3 -bf 2 mpeg2.mpg");
    for name in ["h264.avi", "clip.mkv", "clip.ts", "raw.h264"] {
        ffmpeg(&folder, &format!("-i clip.mp4 {H264} {name}"));
    }
    for clip in folder.files().iter().filter(|name| *name != "take.csv") {
        for frame in [0, 29, 30, 61, 99] {
            assert_shows(&render(&folder, clip, &["--frame", &frame.to_string()]), frame, clip);
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_film_has_every_frame_once_at_the_rate_of_the_clip() {
    let folder = with_clip();
    stdout_of(
        folder.skelplay(&["render", "take.csv", "--video", "clip.mp4", "-o", "out.mp4", "--from", "20"]).args(BARE),
    );
    ffmpeg(&folder, "-i out.mp4 -r 25 -pix_fmt rgb24 -start_number 20 frame%d.png");
    assert_eq!(folder.files().len(), 3 + 80);
    for frame in 20..FRAMES {
        assert_eq!(number_at(&Picture::open(folder.path(&format!("frame{frame}.png"))), 20), frame);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn frame_numbers_and_times_find_their_frames() {
    let folder = with_clip();
    let some = || (12..90).step_by(3);
    write_take(&folder, "frame,", some().map(|frame| (format!("{frame},"), frame)), [1.0; 2]);
    assert_shows(&render(&folder, "clip.mp4", &["--frame", "20"]), 72, "numbers");
    assert_shows(&render(&folder, "clip.mp4", &["--from", "10", "--frame", "10"]), 72, "numbers and --from");

    ffmpeg(&folder, &format!("-i clip.mp4 {SLOWING} {H264} uneven.mp4"));
    let time = |frame: usize| frame.max((3 * frame).saturating_sub(100)) as f64 / 25.0;
    write_take(&folder, "time,", some().map(|frame| (format!("{:.3},", time(frame)), frame)), [1.0; 2]);
    assert_shows(&render(&folder, "uneven.mp4", &["--frame", "20"]), 72, "times");
}

#[test]
#[ignore = "needs ffmpeg"]
fn shares_of_the_picture_and_pixels_of_a_larger_one_land_in_place() {
    let folder = with_clip();
    for (scale, flags) in [([1.0 / 320.0, 1.0 / 180.0], &[][..]), ([6.0; 2], &["--video-size", "1920x1080"])] {
        write_take(&folder, "", (0..FRAMES).map(|frame| (String::new(), frame)), scale);
        assert_shows(&render(&folder, "clip.mp4", &[flags, &["--frame", "77"]].concat()), 77, &format!("{scale:?}"));
    }
    let output = folder.skelplay(&["render", "take.csv", "--video", "clip.mp4", "-o", "b.png"]).output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("--video-size"));
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_phone_clip_is_turned_upright_and_a_cut_one_starts_at_its_cut() {
    let folder = with_clip();
    ffmpeg(&folder, &format!("-i clip.mp4 -vf transpose=clock {H264} phone.mp4"));
    // The track's matrix, as a phone writes it to ask for a quarter turn anticlockwise.
    let matrix = |[a, b, c, d]: [i32; 4]| [a, b, 0, c, d, 0].map(|value| (value << 16).to_be_bytes()).concat();
    let mut bytes = std::fs::read(folder.path("phone.mp4")).unwrap();
    let at = bytes.windows(24).rposition(|part| part == matrix([1, 0, 0, 1])).unwrap();
    bytes[at..at + 24].copy_from_slice(&matrix([0, -1, 1, 0]));
    folder.write("phone.mp4", bytes);
    assert_shows(&render(&folder, "phone.mp4", &["--frame", "45"]), 45, "turned");

    ffmpeg(&folder, "-ss 0.4 -i clip.mp4 -c copy cut.mp4");
    write_take(&folder, "", (10..FRAMES).map(|frame| (String::new(), frame)), [1.0; 2]);
    assert_shows(&render(&folder, "cut.mp4", &["--frame", "3"]), 13, "cut");
    assert_shows(&render(&folder, "clip.mp4", &["--frame", "3", "--video-offset", "10"]), 13, "offset");
}

#[test]
#[cfg(unix)]
#[ignore = "needs ffmpeg"]
fn a_clips_name_is_never_taken_for_an_option_or_a_url() {
    let folder = with_clip();
    for name in ["-y.mp4", "pipe:0.mp4", "concat:a|b.mp4", "frame %03d é.mp4"] {
        std::fs::copy(folder.path("clip.mp4"), folder.path(name)).unwrap();
        assert_shows(&render(&folder, name, &["--frame", "40"]), 40, name);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn what_cannot_be_shown_over_a_video_is_refused_with_the_reason() {
    let folder = with_clip();
    folder.write("short.mp4", &std::fs::read(folder.path("clip.mp4")).unwrap()[..900]);
    for (take, clip, output, cause) in [
        (DEMO, "clip.mp4", "out.png", "needs 2D keypoints"),
        ("take.csv", "take.csv", "out.png", "no video"),
        ("take.csv", "short.mp4", "out.png", "no video"),
        ("take.csv", "clip.mp4", "clip.mp4", "is an input"),
    ] {
        let message = error_of(&mut folder.skelplay(&["render", take, "--video", clip, "-o", output, "--force"]));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn without_ffmpeg_or_the_clip_the_message_says_what_is_missing() {
    let folder = Folder::default();
    folder.write("clip.mp4", "");
    for (take, clip, cause) in [
        (DEMO, "clip.mp4", "--video needs the ffmpeg program"),
        (DEMO, "missing.mp4", "missing.mp4: "),
        ("-", "clip.mp4", "finished file"),
    ] {
        let message = error_of(folder.skelplay(&["render", take, "--video", clip, "-o", "out.png"]).env("PATH", ""));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
#[ignore = "needs a display, xdotool, ImageMagick and ffmpeg"]
fn the_window_shows_the_exact_frame_after_steps_and_scrubbing() {
    let folder = with_clip();
    let flags = ["take.csv", "--video", "clip.mp4", "--size", "640x480", "--paused", "--frame", "62", "--hide", "hud"];
    let window = Window::open(&mut folder.skelplay(&flags));
    wait_for("the video", || (number_at(&window.picture(), 150) == 62).then_some(()));
    let scrub = |from, to| {
        format!("mousemove --window WINDOW {from} 453 mousedown 1 mousemove --window WINDOW {to} 453 mouseup 1")
    };
    let mut seen = Vec::new();
    for input in ["key Left Left Left".to_owned(), "key Right".to_owned(), scrub(200, 560), scrub(500, 250)] {
        // F12 names its picture after the take's frame.
        window.xdotool(&format!("{input} key F12"));
        let name = wait_for("a picture", || folder.files().into_iter().find(|name| name.starts_with("take-")));
        let frame: usize = name.trim_start_matches("take-").trim_end_matches(".png").parse().unwrap();
        assert_eq!(number_at(&Picture::open(folder.path(&name)), 150), frame, "{input}");
        std::fs::remove_file(folder.path(&name)).unwrap();
        seen.push(frame);
    }
    assert!(seen[..2] == [59, 60] && seen[2] > 85 && seen[3] < 25, "{seen:?}");
}

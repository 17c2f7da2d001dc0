//! `render` to PNG and GIF, which need no display and no other program.

use std::fs;

use crate::common::{DEMO, Folder, Picture, demo_rows, error_of, stdout_of};

/// The figure alone, so that pictures of different files can be compared.
const BARE: [&str; 4] = ["--size", "300x200", "--hide", "hud,timeline,axes,pads,floor"];

fn png(arguments: &[&str]) -> Picture {
    let folder = Folder::default();
    stdout_of(folder.skelplay(&["render", "-o", "out.png"]).args(arguments).env_remove("DISPLAY"));
    Picture::open(folder.path("out.png"))
}

/// Whether it loops for ever, and its length in hundredths of a second.
fn gif(arguments: &[&str]) -> (bool, u32) {
    let folder = Folder::default();
    stdout_of(folder.skelplay(&["render", "-o", "out.GIF", "--size", "61x41"]).args(arguments).env("PATH", ""));
    let decoder = gif::Decoder::new(fs::File::open(folder.path("out.GIF")).unwrap()).unwrap();
    let loops = decoder.repeat() == gif::Repeat::Infinite;
    let delays: Vec<u32> = decoder.into_iter().map(|frame| frame.unwrap().delay.into()).collect();
    assert!(delays.iter().all(|&delay| delay >= 2), "browsers slow down shorter delays");
    (loops, delays.iter().sum())
}

#[test]
fn with_no_file_the_demo_fills_most_of_the_height() {
    let picture = png(&BARE[2..]);
    let rows: Vec<_> = picture.coloured().map(|[_, row]| row).collect();
    assert_eq!(picture.size, [1080, 720]);
    assert!((400..600).contains(&(rows[rows.len() - 1] - rows[0])));
}

#[test]
fn the_frame_flag_chooses_the_pose() {
    let [first, also_first, later] = ["0", "0", "150"].map(|frame| png(&[&BARE[..], &["--frame", frame]].concat()));
    assert!(first == also_first && first.pixels_unlike(&later) > 200);
}

#[test]
fn every_viewing_flag_changes_the_picture() {
    let room = format!("--room={}/data/studio.room", env!("CARGO_MANIFEST_DIR"));
    let flags = "--view=side --yaw=-40 --pitch=50 --fov=100 --parallel --track --mirror-view --theme=light \
        --character=mannequin --show=solid --inspect=Head --show=trails --show=ghosts --show=names --show=minimap --show=fov \
        --hide=pads --hide=floor --hide=axes --hide=hud --hide=timeline";
    let start = ["--size", "720x480", "--frame", "200"];
    let plain = png(&start);
    for flag in flags.split(' ').chain([room.as_str()]) {
        assert!(png(&[&start[..], &[flag]].concat()) != plain, "{flag}");
    }
}

#[test]
fn a_picture_of_the_figure_alone_is_the_same_from_a_long_file() {
    let (folder, (header, rows)) = (Folder::default(), demo_rows());
    let picture = |loops| {
        folder.write("take.csv", header.clone() + &rows.concat().repeat(loops));
        png(&[&BARE[..], &["--frame", "100", "--fps", "30", folder.path("take.csv").to_str().unwrap()]].concat())
    };
    assert!(picture(4) == picture(40));
}

#[test]
fn a_character_shows_the_cleaned_take_unless_it_is_asked_not_to() {
    let (folder, (header, mut rows)) = (Folder::default(), demo_rows());
    // The left wrist jumps half a metre up for one frame.
    let mut cells: Vec<String> = rows[40].split(',').map(String::from).collect();
    let column = header.lines().last().unwrap().split(',').position(|name| name == "WristLeft_y").unwrap();
    cells[column] = (cells[column].parse::<f32>().unwrap() + 0.5).to_string();
    rows[40] = cells.join(",");
    folder.write("spike.csv", header + &rows.concat());
    let dressed = |more: &[&str]| png(&[&BARE[..], &["--character", "mannequin", "--frame", "40"], more].concat());
    let (truth, spike) = (dressed(&[DEMO]), folder.path("spike.csv").display().to_string());
    let [cleaned, recorded] =
        [dressed(&[&spike]), dressed(&[&spike, "--as-recorded"])].map(|own| own.pixels_unlike(&truth));
    assert!(recorded > 100 && cleaned < recorded / 3, "{cleaned} and {recorded} pixels differ");
}

#[test]
fn a_character_refuses_a_take_in_2d_where_the_solid_layer_thickens_its_bones() {
    let (folder, (header, rows)) = (Folder::default(), demo_rows());
    let flat = |row: &str| {
        Vec::from_iter(row.trim().split(',').enumerate().filter(|(at, _)| at % 3 > 0).map(|(_, cell)| cell)).join(",")
    };
    let lines = header.lines().last().into_iter().chain(rows.iter().map(String::as_str));
    folder.write("flat.csv", Vec::from_iter(lines.map(flat)).join("\n"));
    let error = error_of(&mut folder.skelplay(&["render", "flat.csv", "--character", "mannequin", "-o", "out.png"]));
    assert!(error.contains("flat.csv") && error.contains("2D"), "{error}");
    let inked = |more: &[&str]| {
        png(&[&BARE[..], &[folder.path("flat.csv").to_str().unwrap()], more].concat()).coloured().count()
    };
    assert!(2 * inked(&["--show", "solid"]) > 3 * inked(&[]));
}

#[test]
fn a_sheet_has_a_figure_in_each_tile() {
    let sheet = png(&["--sheet=4", "--size", "800x300", "--hide", "hud,axes"]);
    for tile in 0..4 {
        assert!(sheet.coloured().filter(|[column, _]| column / 200 == tile).count() > 300, "tile {tile}");
    }
}

#[test]
fn a_gif_loops_and_lasts_as_long_as_the_take() {
    assert_eq!(gif(&[]), (true, 1200));
    assert_eq!(gif(&[DEMO, "--fps", "240"]), (true, 150));
    assert_eq!(gif(&[DEMO, "--fps", "7"]), (true, 5143));
}

#[test]
fn a_gif_follows_the_speed_and_the_start() {
    assert_eq!(gif(&["--from", "6s", "--speed", "4"]).1, 150);
    assert_eq!(gif(&["--frame", "330", "--speed", "0.5"]).1, 200);
}

#[test]
fn one_pixel_and_one_frame_are_enough() {
    let folder = Folder::default();
    for arguments in [&["-o", "a.png"][..], &["-o", "b.png", "--sheet"], &["-o", "c.gif"]] {
        stdout_of(folder.skelplay(&["render", "--size", "1x1", "--from", "359"]).args(arguments));
    }
    assert_eq!(folder.files(), ["a.png", "b.png", "c.gif"]);
}

#[test]
fn an_output_is_replaced_only_by_force_and_an_input_never() {
    let folder = Folder::default();
    folder.write("out.png", "WW");
    assert!(error_of(&mut folder.skelplay(&["render", DEMO, "-o", "out.png"])).contains("--force"));
    let over_the_room = ["render", DEMO, "--room", "out.png", "-o", "./out.png", "--force"];
    assert!(error_of(&mut folder.skelplay(&over_the_room)).contains("is an input"));
    stdout_of(&mut folder.skelplay(&["render", DEMO, "-o", "out.png", "--force"]));
    assert_eq!(Picture::open(folder.path("out.png")).size, [1080, 720]);
}

#[test]
fn a_job_that_cannot_be_done_says_why_and_leaves_nothing() {
    let folder = Folder::default();
    for (arguments, cause) in [
        (&["-o", "out.jpg"][..], ".png, .gif or .mp4"),
        (&["-o", "out.gif", "--sheet"], "can only be a .png file"),
        (&["-o", "out.png", "--sheet=0"], "--sheet"),
        (&["-o", "out.png", "--frame", "360"], "no frame 360"),
        (&["-o", "out.gif", "--speed", "nan"], "--speed"),
        (&["-o", "out.gif", "missing.csv"], "missing.csv"),
        (&["-o", "out.gif", "--character", "missing.glb"], "missing.glb"),
        (&["-o", "out.gif", "--character", DEMO], "not a character"),
        (&["-o", "nowhere/out.png"], "does not exist"),
        (&["-o", "out.mp4"], "install ffmpeg, or render to a .gif"),
    ] {
        let message = error_of(folder.skelplay(&["render"]).args(arguments).env("PATH", ""));
        assert!(message.contains(cause), "{message}");
        assert_eq!(folder.files(), [""; 0]);
    }
}

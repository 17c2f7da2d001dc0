//! Reviewing a folder in the real window, by mouse alone.

pub mod common;

use std::fs;

use common::{Folder, Take, Window, error_of, stdout_of, wait_for};
use glam::Vec3;

const REVIEW_FILE: &str = "takes/skelplay-review.csv";
/// Places in a window of 800 x 600.
const ROWS: [&str; 4] = ["100 154", "100 192", "100 230", "100 306"];
const START_HERE: &str = "50 469";
const END_HERE: &str = "138 469";
const NOTE: &str = "100 499";
const KEEP: &str = "50 534";
const REJECT: &str = "138 534";
const UNDO: &str = "208 17";
const EXPORT: &str = "143 578";
/// A column through the dialog's two lit buttons, CSV and Export, and one through TRC.
const DIALOG_COLUMNS: [usize; 2] = [144, 213];
const LIT_BUTTON: [u8; 3] = [31, 56, 46];
const TRACK: [&str; 2] = ["450 573", "650 573"];

/// A folder `takes` with a clean take, one whose knee jumps, an unreadable file, and another clean take.
fn day() -> Folder {
    let (folder, take) = (Folder::default(), Take::demo().cut(0..90));
    fs::create_dir_all(folder.path("takes/later")).unwrap();
    folder.write("takes/a.csv", take.csv());
    folder.write("takes/b.csv", take.clone().shifted(40..41, Take::KNEE, Vec3::X).csv());
    folder.write("takes/c.csv", "not a recording\n");
    folder.write("takes/later/d.csv", take.csv());
    folder
}

struct Reviewer<'a> {
    window: Window,
    folder: &'a Folder,
}

impl<'a> Reviewer<'a> {
    fn start(folder: &'a Folder) -> Self {
        let reviewer =
            Self { window: Window::open(&mut folder.skelplay(&["takes", "--paused", "--size=800x600"])), folder };
        reviewer.wait_for_the_verdict();
        reviewer
    }

    /// Waits until the take on show has been read and checked.
    fn wait_for_the_verdict(&self) {
        let is_on_badge = |&[column, row]: &[usize; 2]| column > 560 && (45..70).contains(&row);
        wait_for("the verdict", || self.window.picture().coloured().find(is_on_badge));
    }

    /// The dialog's height depends on its summary, so its buttons are found on the screen.
    fn export_as_trc(&self) {
        self.click(&[EXPORT]);
        let [lit_column, trc_column] = DIALOG_COLUMNS;
        let [formats, export] = wait_for("the dialog", || {
            let picture = self.window.picture();
            let is_lit = |row: &usize| picture.pixels[row * picture.size[0] + lit_column] == LIT_BUTTON;
            let rows: Vec<usize> = (300..picture.size[1]).filter(is_lit).collect();
            Some([rows.first()? + 10, rows.last()? - 10]).filter(|[first, last]| *last > first + 40)
        });
        self.click(&[&format!("{trc_column} {formats}"), &format!("{} {export}", lit_column + 20)]);
    }

    fn click(&self, places: &[&str]) {
        for place in places {
            self.window.xdotool(&format!("mousemove --window WINDOW {place} sleep 0.3 click 1 sleep 0.3"));
        }
    }

    /// Waits until the review file has a row that starts like this, and returns its cells.
    fn saved(&self, start: &str) -> Vec<String> {
        wait_for(start, || {
            let text = fs::read_to_string(self.folder.path(REVIEW_FILE)).ok()?;
            Some(text.lines().find(|row| row.starts_with(start))?.split(',').map(String::from).collect())
        })
    }
}

#[test]
#[ignore = "needs a display, xdotool and ImageMagick"]
fn a_folder_is_reviewed_by_mouse_over_two_starts_and_the_kept_takes_are_exported() {
    let folder = day();
    let recorded = fs::read_to_string(folder.path("takes/a.csv")).unwrap();
    let first = Reviewer::start(&folder);
    first.click(&[TRACK[0], START_HERE, TRACK[1], END_HERE, KEEP]);
    let row = first.saved("a.csv,keep");
    let [from, to] = [2, 3].map(|cell| row[cell].parse::<usize>().unwrap());
    assert!(0 < from && from + 30 < to && to < 89, "{row:?}");
    first.click(&[KEEP]);
    first.saved("b.csv,keep");
    first.click(&[UNDO, REJECT]);
    first.saved("b.csv,reject");
    first.click(&[ROWS[3]]);
    first.wait_for_the_verdict();
    first.click(&[ROWS[2], REJECT]);
    first.saved("c.csv,reject");
    // This kills the program, which gets no chance to save.
    drop(first);

    let second = Reviewer::start(&folder);
    second.click(&[KEEP]);
    second.saved("later/d.csv,keep");
    second.export_as_trc();
    let exported = ["a.trc", "later/d.trc"].map(|name| {
        wait_for(name, || fs::read(folder.path("takes-kept").join(name)).ok());
        format!("takes-kept/{name}")
    });
    assert_eq!(fs::read_dir(folder.path("takes-kept")).unwrap().count(), 2);

    stdout_of(&mut folder.skelplay(&["convert", "takes", "-o", "by-command", "--review", REVIEW_FILE]));
    let expected = [Take::demo().cut(from..to + 1), Take::demo().cut(0..90)];
    for ((file, name), expected) in exported.iter().zip(["a.csv", "later/d.csv"]).zip(expected) {
        let by_mouse = stdout_of(&mut folder.skelplay(&["convert", file, "-o", "-"]));
        let by_command = fs::read_to_string(folder.path("by-command").join(name)).unwrap();
        assert!([by_mouse, by_command].iter().all(|csv| Take::parse(csv).distance(&expected) < 1e-4), "{name}");
    }
    assert_eq!(fs::read_to_string(folder.path("takes/a.csv")).unwrap(), recorded);
}

#[test]
#[ignore = "needs a display, xdotool and ImageMagick"]
fn keys_decide_and_undo_and_a_note_takes_the_letters_that_are_keys_elsewhere() {
    let folder = day();
    let reviewer = Reviewer::start(&folder);
    reviewer.click(&[NOTE]);
    reviewer.window.xdotool("type --delay 50 good[1]");
    reviewer.window.xdotool("key --delay 200 Return Return Delete ctrl+z Next Delete");
    reviewer.saved("c.csv,reject");
    let text = fs::read_to_string(folder.path(REVIEW_FILE)).unwrap();
    assert!(text.ends_with("options\na.csv,keep,,,good[1],,\nc.csv,reject,,,,,\n"), "{text}");
}

#[test]
fn a_review_that_cannot_start_says_why() {
    let folder = day();
    for (arguments, advice) in [
        (&["takes", "--terminal"][..], "skelplay check"),
        (&["takes", "takes/a.csv"], "name one folder"),
        (&["takes", "--from", "3"], "trim each take"),
        (&["takes/a.csv", "--review", "mine.csv"], "--review needs a folder"),
    ] {
        let message = error_of(&mut folder.skelplay(arguments));
        assert!(message.contains(advice), "{message}");
    }
}

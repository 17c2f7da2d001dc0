//! Reviewing and mending takes in the real window, by mouse alone.

use std::fs;

use glam::Vec3;

use crate::common::{Folder, Take, Window, error_of, stdout_of, wait_for};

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
const DIALOG_COLUMNS: [usize; 2] = [144, 200];
const LIT_BUTTON: [u8; 3] = [31, 56, 46];
const TRACK: [&str; 2] = ["450 573", "650 573"];

/// Places for a single take.
const EDIT_TAB: &str = "604 17";
const CLIPS_TAB: &str = "696 17";
const CHOOSE_JOINTS: &str = "655 77";
const LEFT_ARM: &str = "560 132";
const SWAP: &str = "690 137";
const TRIM_CLICKS: [&str; 4] = ["200 573", "640 55", "480 573", "745 55"];
const SAVE_AS: &str = "690 576";
const SAVE: &str = "165 510";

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

    fn of_one_take(folder: &'a Folder, arguments: &[&str]) -> Self {
        let mut command = folder.skelplay(&["--paused", "--size=800x600", "--hide=hud"]);
        let reviewer = Self { window: Window::open(command.args(arguments)), folder };
        wait_for("the figure", || reviewer.window.picture().coloured().find(|&[_, row]| (100..400).contains(&row)));
        reviewer
    }

    /// The pixels of x, y and z on the inspector's card.
    fn coordinates(&self) -> Vec<[u8; 3]> {
        let picture = self.window.picture();
        (85..138).flat_map(|row| &picture.pixels[row * picture.size[0]..][110..190]).copied().collect()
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
    let names = fs::read_dir(folder.path("takes-kept")).unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(names.filter(|name| !name.to_string_lossy().starts_with('.')).count(), 2);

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
#[ignore = "needs a display, xdotool and ImageMagick"]
fn a_take_is_edited_trimmed_closed_reopened_and_saved_with_the_points_that_were_on_screen() {
    let folder = day();
    let first = Reviewer::of_one_take(&folder, &["takes/a.csv"]);
    first.click(&[EDIT_TAB, CHOOSE_JOINTS, LEFT_ARM, CHOOSE_JOINTS]);
    // A drag on the plot selects frames, and ends on the last of them.
    first.window.xdotool("mousemove --window WINDOW 250 480 sleep 0.3 mousedown 1 sleep 0.3");
    first.window.xdotool("mousemove --window WINDOW 400 480 sleep 0.3 mouseup 1 sleep 0.5");
    let recorded = first.coordinates();
    first.click(&[SWAP]);
    let on_screen = wait_for("the edit", || Some(first.coordinates()).filter(|now| *now != recorded));
    first.click(&[&[CLIPS_TAB][..], &TRIM_CLICKS].concat());
    let row = wait_for("the trim", || Some(first.saved("a.csv")).filter(|row| !row[3].is_empty()));
    let [from, to] = [2, 3].map(|cell| row[cell].parse::<usize>().unwrap());
    let range = row.last().unwrap().trim_end_matches('"').split(['@', '-']).skip(1);
    let [start, end]: [usize; 2] = Vec::from_iter(range.map(|frame| frame.parse().unwrap())).try_into().unwrap();
    assert!(0 < from && from < start && start + 20 < end && end < to && to < 89, "{row:?}");
    // This kills the program, which gets no chance to save.
    drop(first);

    let shows_it = |file: &str, frame: usize| {
        let reviewer = Reviewer::of_one_take(&folder, &[file, "--inspect=ShoulderLeft", &format!("--frame={frame}")]);
        reviewer.click(&[CLIPS_TAB]);
        wait_for(&format!("the same point in {file}"), || (reviewer.coordinates() == on_screen).then_some(()));
        reviewer
    };
    let second = shows_it("takes/a.csv", end);
    second.click(&[SAVE_AS, SAVE]);
    let saved = wait_for("the file", || fs::read_to_string(folder.path("takes/a-clean.csv")).ok());
    drop(second);
    shows_it("takes/a-clean.csv", end - from);

    let mut expected = Take::demo();
    for (_, points) in &mut expected.rows[start..=end] {
        [[4, 8], [5, 9], [6, 10], [7, 11], [21, 23], [22, 24]]
            .iter()
            .for_each(|&[left, right]| points.swap(left, right));
    }
    assert!(Take::parse(&saved).distance(&expected.cut(from..to + 1)) < 1e-5);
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

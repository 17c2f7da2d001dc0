//! What is shown is what is stored, and what is stored is what is exported.

use super::*;
use crate::analysis::edit::Operation;
use crate::model::{Kind, Unit};

impl App {
    fn shown(&self) -> &Recording {
        &self.viewer.takes[0].recording
    }

    fn export_to(&mut self, path: PathBuf) -> String {
        self.finish(Command::Export(path, replacing(true)));
        self.message().unwrap().unwrap_or_else(|error| error.to_string())
    }
}

#[track_caller]
fn assert_same_points(file: &Recording, shown: &Recording, frames: std::ops::Range<usize>) {
    assert_eq!(file.frame_count(), frames.len());
    for (frame, joint) in frames.clone().flat_map(|frame| (0..25).map(move |joint| (frame, joint))) {
        match (file.bodies[0].point(frame - frames.start, joint), shown.bodies[0].point(frame, joint)) {
            (Some(a), Some(b)) => assert!(a.distance(b) < 1e-4, "frame {frame}, joint {joint}"),
            (a, b) => assert_eq!(a, b),
        }
    }
}

#[test]
fn after_a_restart_each_clip_is_exported_as_it_was_shown() {
    let day = Day::new();
    let mut app = day.review();
    app.choose("--mirror --fps 60 --swap HandLeft,HandRight@12-20 --erase Head@60-62 --smooth");
    app.trim([10, 29]);
    app.trim([50, 69]);
    let mut clips = app.lead_row().unwrap().entry.clips.clone();
    clips[0].label = "first try".into();
    app.finish(Command::Clips(clips));
    let shown = app.shown().clone();
    app.press(&[Request::Keep]);
    drop(app);

    let mut app = day.review();
    assert!(app.export_to(day.path("out")).starts_with("Exported 2 files."));
    assert_same_points(&day.read("out/a-first-try.csv"), &shown, 10..30);
    assert_same_points(&day.read("out/a-2.csv"), &shown, 50..70);
    assert!((day.read("out/a-2.csv").reading.fps - 60.0).abs() < 0.1);
    app.finish(Command::Show(0));
    assert_same_points(app.shown(), &shown, 0..FRAMES);
}

#[test]
fn the_command_lines_flags_are_stored_with_a_decision_and_can_be_taken_back() {
    let day = Day::new();
    let flags = "--mirror".parse().unwrap();
    let mut app = App::of_folder(&day.path("takes"), None, flags, view(), paused()).unwrap().settled();
    app.press(&[Request::Keep]);
    app.choose("");
    assert_same_points(app.shown(), &day.read("takes/b.csv"), 0..FRAMES);
    app.press(&[Request::Keep]);
    app.export_to(day.path("out"));
    assert_eq!(day.rows(), ["a.csv,keep,,,,,'--mirror", "b.csv,keep,,,,,"]);
}

#[test]
fn a_loop_is_no_trim() {
    let day = Day::new();
    let mut app = day.review();
    app.act(Action::SetRange([10, 20]));
    app.press(&[Request::Keep]);
    assert_eq!(day.rows(), ["a.csv,keep,,,,,"]);
}

#[test]
fn a_single_file_keeps_its_edits_and_only_a_change_writes_anything() {
    let day = Day::new();
    let mut app = day.play(&["takes/b.csv"]);
    assert!(!day.path("takes").join(FILE_NAME).exists());
    app.choose("--erase KneeLeft@40 --fill KneeLeft@40");
    let again = day.play(&["takes/b.csv"]);
    assert_same_points(again.shown(), app.shown(), 0..FRAMES);
    assert_eq!(again.viewer.verdict_text().unwrap().0, Verdict::Ok);
    assert_eq!(day.review().list.rows[1].verdict_word(), "ok");
}

#[test]
fn cutting_a_fault_off_changes_the_verdict_on_show_and_in_the_list() {
    let day = Day::new();
    let mut app = day.review();
    app.press(&[NEXT]);
    app.trim([0, SPIKE_FRAME - 5]);
    assert_eq!((app.viewer.verdict_text().unwrap().0, app.lead_row().unwrap().verdict_word()), (Verdict::Ok, "ok"));
}

#[test]
fn a_rate_for_all_takes_leaves_those_that_declare_their_own() {
    let day = Day::new();
    let text = fs::read_to_string(day.path("takes/a.csv")).unwrap();
    let untimed = String::from_iter(text.lines().skip(2).map(|row| format!("{}\n", row.split_once(',').unwrap().1)));
    ["takes/a.csv", "takes/b.csv"].iter().for_each(|name| fs::write(day.path(name), &untimed).unwrap());
    let mut app = day.review();
    app.choose("--fps 60 --level --erase Head@3");
    app.finish(Command::Share(Shared::Reading));
    let options = Vec::from_iter(app.list.rows.iter().map(|row| row.entry.options.as_str()));
    assert_eq!([options[1], options[3]], ["--fps 60 --level", "--level"]);
    app.press(&[Request::Undo]);
    assert_eq!(day.rows().len(), 1);
}

#[test]
fn selected_takes_are_decided_in_one_step() {
    let day = Day::new();
    let mut app = day.review();
    app.run(Command::Select(vec![1, 2, 3], true));
    app.run(Command::Arrange(Order::Name, "warn unreadable".into()));
    app.press(&[Request::Reject]);
    assert_eq!(day.rows(), ["b.csv,reject,,,,,", "c.csv,reject,,,,,"]);
    app.press(&[Request::Undo]);
    assert!(day.rows().is_empty());
    app.press(&[Request::Redo]);
    assert_eq!(day.rows().len(), 2);
}

#[test]
fn an_older_copy_of_the_review_file_is_noticed_and_brought_up_to_date() {
    let (day, file) = (Day::new(), Path::new("takes").join(FILE_NAME));
    let (mut app, file) = (day.review(), day.path(file.to_str().unwrap()));
    app.press(&[Request::Keep]);
    let older = fs::read(&file).unwrap();
    app.press(&[Request::Reject, Request::Reject]);
    fs::write(&file, older).unwrap();
    app.press(&[Request::Keep]);
    assert!(app.message().unwrap().unwrap().contains("b.csv and c.csv were restored"));
    assert_eq!(day.rows().len(), 4);
}

#[test]
fn options_that_cannot_be_understood_are_shown_and_can_be_corrected() {
    let day = Day::new();
    fs::write(day.path("takes").join(FILE_NAME), "file,decision,options\na.csv,,--frobnicate\n").unwrap();
    let mut app = day.review();
    assert!(app.failure.as_ref().unwrap().to_string().contains("--frobnicate"));
    app.choose("--unit cm");
    assert_eq!(app.shown().reading.unit, Unit::Centimetres);
}

#[test]
fn the_user_says_which_side_of_a_trade_is_wrong() {
    let day = Day::new();
    let (truth, mut take) = (day.read("takes/a.csv"), day.read("takes/a.csv"));
    let joints = Vec::from_iter((12..16).map(|joint| (0, joint)));
    let swap = edits_for(Operation::Swap, &take, &joints, 50..FRAMES);
    crate::analysis::edit::apply(&mut take, &swap).unwrap();
    day.write("takes/e.csv", &take);
    let mut app = day.play(&["takes/e.csv"]);
    let found = app.viewer.findings().find(|(_, _, finding)| finding.kind == Kind::Swap).unwrap().2;
    let unclear =
        crate::model::Finding { fix: None, frames: Some(50..=50), joints: (12..20).collect(), ..found.clone() };
    let [before, after] = app.remedies(&unclear).try_into().unwrap();
    assert_eq!([before.0, after.0], ["Wrong before", "Wrong after"]);
    app.finish(Command::Recipe(after.1.into()));
    assert_same_points(app.shown(), &truth, 0..FRAMES);
}

#[test]
fn reading_warnings_and_an_exports_losses_are_found_by_the_filter() {
    let day = Day::new();
    let text = fs::read_to_string(day.path("takes/a.csv")).unwrap();
    fs::write(day.path("takes/a.csv"), &text[..text.len() - 300]).unwrap();
    let mut app = day.review();
    app.press(&[Request::Keep, NEXT, Request::Keep]);
    assert!(app.export_to(day.path("out")).starts_with("Exported 1 file. 1 could not be exported."));
    for (filter, name) in [("warnings", "a.csv"), ("losses", "c.csv")] {
        app.run(Command::Arrange(Order::Name, filter.into()));
        assert_eq!(app.listed_names(), [name]);
    }
}

#[test]
fn the_floor_on_show_is_that_of_the_repaired_take() {
    let day = Day::new();
    let mut take = day.read("takes/a.csv");
    take.bodies[0].map_points(|point| point - Vec3::Y);
    day.write("takes/e.csv", &take);
    let mut app = day.play(&["takes/e.csv"]);
    for (options, height) in [("--ground", 0.0), ("", -1.0)] {
        app.choose(options);
        assert!((app.viewer.floor.unwrap().through.y - height).abs() < 0.1, "{options}");
    }
}

//! A review as a user does it, with real files and no window.

use std::fs;

use glam::Vec3;
use tempfile::TempDir;

use super::*;
use crate::api::open::open;
use crate::demo;
use crate::model::{Recording, Unit, Verdict};
use crate::review::{Choice, FILE_NAME};
use crate::viewer::{BodyId, Direction, JointId, Layer, ReviewAction, View};

pub const KNEE: usize = 13;
pub const SPIKE_FRAME: usize = 40;
const FRAMES: usize = 90;
/// Long enough for a busy machine.
const PATIENCE: Duration = Duration::from_secs(60);

/// A folder `takes` with a clean take, one whose knee jumps, an unreadable file, and a clean take in a subfolder.
pub(crate) struct Day(TempDir);

impl Day {
    pub fn new() -> Self {
        let day = Self(TempDir::new().unwrap());
        fs::create_dir_all(day.path("takes/later")).unwrap();
        let mut take = demo::recording();
        take.keep(0..FRAMES);
        day.write("takes/a.csv", &take);
        day.write("takes/later/d.csv", &take);
        let knee = take.bodies[0].point(SPIKE_FRAME, KNEE).unwrap();
        take.bodies[0].set(SPIKE_FRAME, KNEE, Some(knee + 0.5 * Vec3::X));
        day.write("takes/b.csv", &take);
        fs::write(day.path("takes/c.csv"), "not a recording\n").unwrap();
        day
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn review(&self) -> Workspace {
        let workspace = Workspace::of_folder(&self.path("takes"), None, ReadFlags::default(), view(), paused());
        workspace.unwrap().settled()
    }

    pub fn play(&self, names: &[&str]) -> Workspace {
        let sources = names.iter().map(|name| Source::File(self.path(name))).collect();
        Workspace::of_takes(sources, ReadFlags::default(), view(), paused()).unwrap().settled()
    }

    /// The review file after its two lines of header.
    pub fn rows(&self) -> Vec<String> {
        let text = fs::read_to_string(self.path("takes").join(FILE_NAME)).unwrap();
        text.lines().skip(2).map(String::from).collect()
    }

    pub fn read(&self, name: &str) -> Recording {
        open(&Source::File(self.path(name)), &ReadFlags::default().options().unwrap()).unwrap()
    }

    fn write(&self, name: &str, take: &Recording) {
        Format::Csv.write(take, &mut fs::File::create(self.path(name)).unwrap()).unwrap();
    }
}

impl Workspace {
    pub fn settle(&mut self) {
        self.wait_until_idle(PATIENCE).unwrap();
    }

    pub fn shown_name(&self) -> &str {
        &self.list().unwrap().current_row().name
    }

    fn settled(mut self) -> Self {
        self.settle();
        self
    }

    fn finish(&mut self, command: Command) {
        self.run(command);
        self.settle();
    }

    fn act(&mut self, action: Action) {
        self.finish(Command::View(action));
    }

    fn press(&mut self, actions: &[ReviewAction]) {
        actions.iter().for_each(|&action| self.act(Action::Review(action)));
    }

    fn listed_names(&self) -> Vec<&str> {
        let list = self.list().unwrap();
        list.listed().iter().map(|&row| list.rows()[row].name.as_str()).collect()
    }
}

fn view() -> ViewOptions {
    ViewOptions::default()
}

fn paused() -> PlayOptions {
    PlayOptions { paused: true, ..PlayOptions::default() }
}

const NEXT: ReviewAction = ReviewAction::Go(Direction::Later);

#[test]
fn a_folder_is_listed_checked_sorted_and_filtered() {
    let day = Day::new();
    let mut workspace = day.review();
    let verdicts: Vec<_> = workspace.list().unwrap().rows().iter().map(|row| row.verdict_word()).collect();
    assert_eq!(verdicts, ["ok", "warn", "unreadable", "ok"]);
    workspace.run(Command::Arrange(Order::WorstFirst, String::new()));
    assert_eq!(workspace.listed_names(), ["c.csv", "b.csv", "a.csv", "later/d.csv"]);
    workspace.run(Command::Arrange(Order::Name, "OK later".into()));
    assert_eq!(workspace.listed_names(), ["later/d.csv"]);
    for (filter, names) in [("warn unreadable", &["b.csv", "c.csv"][..]), ("spike", &["b.csv"]), ("ok kept", &[])] {
        workspace.run(Command::Arrange(Order::Name, filter.into()));
        assert_eq!(workspace.listed_names(), names);
    }
    assert_eq!(workspace.rest(), None);
}

#[test]
fn of_two_takes_with_one_verdict_the_one_with_more_faults_is_worse() {
    let day = Day::new();
    let mut take = day.read("takes/b.csv");
    take.bodies[0].set(70, KNEE, Some(Vec3::Y));
    day.write("takes/e.csv", &take);
    let mut workspace = day.review();
    workspace.run(Command::Arrange(Order::WorstFirst, "warn".into()));
    assert_eq!(workspace.listed_names(), ["e.csv", "b.csv"]);
}

#[test]
fn settings_files_are_left_out_wherever_they_lie() {
    let day = Day::new();
    ["takes/0.json", "takes/b.json"].iter().for_each(|name| fs::write(day.path(name), r#"{"fps": 30}"#).unwrap());
    let workspace = day.review();
    assert_eq!((workspace.shown_name(), workspace.list().unwrap().take_count()), ("a.csv", 4));
    assert_eq!(workspace.listed_names(), ["a.csv", "b.csv", "c.csv", "later/d.csv"]);
}

#[test]
fn after_the_last_take_come_those_that_were_passed_over() {
    let day = Day::new();
    let mut workspace = day.review();
    workspace.press(&[ReviewAction::Keep, NEXT, NEXT, ReviewAction::Keep]);
    assert_eq!(workspace.shown_name(), "b.csv");
}

#[test]
fn each_decision_is_saved_at_once_and_the_next_start_goes_on_from_there() {
    let day = Day::new();
    let mut workspace = day.review();
    workspace.act(Action::SetTrim([Some(10), Some(49)]));
    workspace.press(&[ReviewAction::Keep]);
    workspace.finish(Command::Note("knee, again".into()));
    workspace.press(&[ReviewAction::Reject]);
    assert_eq!(day.rows(), ["a.csv,keep,10,49,", "b.csv,reject,,,\"knee, again\""]);

    let mut again = day.review();
    assert_eq!((again.shown_name(), again.listed_names().len()), ("c.csv", 4));
    again.finish(Command::Show(0));
    assert_eq!(again.viewer().trim_of(&again.viewer().takes()[0]), [Some(10), Some(49)]);
}

#[test]
fn undo_goes_back_to_the_take_and_takes_a_typed_note_back_whole() {
    let day = Day::new();
    let mut workspace = day.review();
    ["f", "fi", "fine"].into_iter().for_each(|note| workspace.run(Command::Note(note.into())));
    workspace.press(&[ReviewAction::Keep, ReviewAction::Undo]);
    assert_eq!((workspace.shown_name(), day.rows()), ("a.csv", vec!["a.csv,,,,fine".to_owned()]));
    workspace.press(&[ReviewAction::Undo]);
    assert!(day.rows().is_empty() && !workspace.list().unwrap().can_undo());
}

#[test]
fn deciding_in_a_filtered_list_skips_no_take() {
    let day = Day::new();
    let mut workspace = day.review();
    workspace.run(Command::Arrange(Order::Name, "undecided".into()));
    workspace.press(&[ReviewAction::Keep; 4]);
    assert_eq!((day.rows().len(), workspace.listed_names().len()), (4, 0));
}

#[test]
fn an_unreadable_take_shows_its_error_and_the_review_goes_on() {
    let day = Day::new();
    let mut workspace = day.review();
    workspace.press(&[NEXT, NEXT]);
    assert!(workspace.failure().unwrap().to_string().contains("c.csv") && workspace.viewer().takes().is_empty());
    workspace.press(&[ReviewAction::Reject]);
    assert!(workspace.failure().is_none() && workspace.viewer().is_read());
    assert_eq!(day.rows(), ["c.csv,reject,,,"]);
    workspace.close().unwrap();
}

#[test]
fn of_several_files_the_readable_ones_play_and_the_exit_reports_the_other() {
    let workspace = Day::new().play(&["takes/c.csv", "takes/a.csv"]);
    assert_eq!(workspace.viewer().takes().len(), 1);
    assert!(workspace.close().unwrap_err().to_string().contains("c.csv"));
}

#[test]
fn a_file_that_cannot_be_opened_leaves_the_player_open_for_the_next() {
    let day = Day::new();
    let mut workspace = day.play(&["takes/a.csv"]);
    workspace.finish(Command::Open(day.path("absent.csv")));
    assert!(workspace.failure().is_some());
    workspace.finish(Command::Open(day.path("takes")));
    assert!(workspace.failure().is_none() && workspace.viewer().is_read());
}

#[test]
fn two_windows_on_one_take_keep_both_the_note_and_the_decision() {
    let day = Day::new();
    let (mut first, mut second) = (day.review(), day.review());
    first.run(Command::Note("fine".into()));
    second.press(&[ReviewAction::Keep]);
    first.press(&[NEXT]);
    assert_eq!(day.rows(), ["a.csv,keep,,,fine"]);
    assert_eq!(first.list().unwrap().count(Choice::Keep), 1);
}

#[test]
fn a_review_file_that_is_spoilt_meanwhile_is_reported_and_left_alone() {
    let day = Day::new();
    let mut workspace = day.review();
    fs::write(day.path("takes").join(FILE_NAME), "\nfile,decision\nb.csv,maybe\n").unwrap();
    workspace.press(&[ReviewAction::Keep]);
    assert!(workspace.message().is_some_and(|message| message.is_error && message.text.contains("line 3")));
    assert_eq!((workspace.shown_name(), day.rows()), ("a.csv", vec!["b.csv,maybe".to_owned()]));
}

#[test]
fn the_next_take_has_the_same_layers_speed_side_and_plot() {
    let day = Day::new();
    let mut workspace = day.review();
    let opening_yaw = workspace.viewer().camera().yaw;
    for action in [Action::Toggle(Layer::Names), Action::Slower, Action::Look(View::Side), Action::ToggleParallel] {
        workspace.act(action);
    }
    workspace.act(Action::Inspect(Some(JointId { body: BodyId { take: 0, body: 0 }, joint: KNEE })));
    let side_yaw = workspace.viewer().camera().yaw;
    workspace.press(&[NEXT, NEXT, NEXT]);
    let viewer = workspace.viewer();
    assert!(viewer.layers().has(Layer::Names) && viewer.clock().speed < 1.0 && viewer.camera().parallel);
    assert_eq!((viewer.camera().yaw, viewer.inspector().unwrap().selected.joint), (side_yaw, KNEE));
    workspace.act(Action::ResetCamera);
    workspace.finish(Command::Show(0));
    assert_eq!(workspace.viewer().camera().yaw, opening_yaw);
}

#[test]
fn a_take_that_is_left_is_let_go_of() {
    let day = Day::new();
    let mut workspace = day.review();
    let first = std::sync::Arc::downgrade(&workspace.viewer().takes()[0].recording);
    workspace.press(&[NEXT]);
    assert!(first.upgrade().is_none());
}

#[test]
fn a_repair_is_shown_over_the_original_and_saved_with_the_trim() {
    let day = Day::new();
    let mut workspace = day.play(&["takes/b.csv"]);
    let knee = |take: &Recording, frame| take.bodies[0].point(frame, KNEE).unwrap();
    let truth = knee(&day.read("takes/a.csv"), SPIKE_FRAME);
    workspace.finish(Command::Repair(RepairFlags { despike: true, ..RepairFlags::default() }));
    let take = &workspace.viewer().takes()[0];
    assert!(knee(&take.recording, SPIKE_FRAME).distance(truth) < 0.02 && take.is_repaired(0, SPIKE_FRAME, KNEE));
    assert!(knee(take.unrepaired(), SPIKE_FRAME).distance(truth) > 0.4);
    assert_eq!(workspace.viewer().verdict_text().unwrap().0, Verdict::Ok);

    workspace.act(Action::SetTrim([Some(30), Some(59)]));
    let path = day.path("clean.trc");
    assert!(workspace.save_command(&path).unwrap().ends_with("--from 30 --to 59 --despike"));
    workspace.finish(Command::Save { path, replace: false });
    let saved = day.read("clean.trc");
    assert!(saved.frame_count() == 30 && knee(&saved, SPIKE_FRAME - 30).distance(truth) < 0.02);

    workspace.finish(Command::Repair(RepairFlags::default()));
    assert!(workspace.viewer().takes()[0].original.is_none());
}

#[test]
fn saving_replaces_no_take_of_the_folder() {
    let day = Day::new();
    let (mut workspace, path) = (day.review(), day.path("takes/b.csv"));
    let before = fs::read(&path).unwrap();
    workspace.finish(Command::Save { path: path.clone(), replace: true });
    assert!(workspace.message().unwrap().is_error && fs::read(path).unwrap() == before);
}

#[test]
fn saving_a_take_from_python_does_not_replace_its_file() {
    let day = Day::new();
    let path = day.path("takes/b.csv");
    let sources = vec![Source::Loaded(day.read("takes/b.csv").into())];
    let mut workspace = Workspace::of_takes(sources, ReadFlags::default(), view(), paused()).unwrap().settled();
    workspace.finish(Command::Save { path, replace: true });
    assert!(workspace.message().unwrap().text.contains("is an input"));
}

#[test]
fn the_export_has_the_kept_takes_trimmed_and_read_as_was_chosen_for_all() {
    let day = Day::new();
    let mut workspace = day.review();
    workspace.finish(Command::Reread(ReadFlags { unit: Some(Unit::Inches), ..ReadFlags::default() }.into()));
    assert!(workspace.has_own_flags());
    workspace.finish(Command::ShareReading);
    workspace.press(&[ReviewAction::Reject, NEXT, NEXT]);
    workspace.act(Action::SetTrim([None, Some(19)]));
    workspace.press(&[ReviewAction::Keep]);
    assert!(workspace.export_command(&day.path("out"), Format::Csv).unwrap().ends_with("--unit in"));
    workspace.finish(Command::Export { path: day.path("out"), format: Format::Csv, replace: false });
    assert!(workspace.message().unwrap().text.starts_with("Exported 1 take"));
    let rows = fs::read_to_string(day.path("out/later/d.csv")).unwrap().lines().count() - 2;
    assert!(rows == 20 && !day.path("out/a.csv").exists());
}

#[test]
fn takes_can_be_hidden_and_set_side_by_side_and_are_saved_where_they_were_recorded() {
    let day = Day::new();
    let mut workspace = day.play(&["takes/a.csv"]);
    workspace.finish(Command::Add(day.path("takes/later/d.csv")));
    let knees = |workspace: &Workspace| Vec::from_iter(workspace.viewer().actors().flat_map(|actor| actor.point(KNEE)));
    let recorded = knees(&workspace)[1];
    workspace.act(Action::ToggleSideBySide);
    assert!(knees(&workspace)[1].distance(recorded) > 1.0);
    workspace.act(Action::ToggleHidden(0));
    assert_eq!(knees(&workspace).len(), 1);
    workspace.finish(Command::Save { path: day.path("second.csv"), replace: false });
    assert!(day.read("second.csv").bodies[0].point(0, KNEE).unwrap().distance(recorded) < 1e-4);
}

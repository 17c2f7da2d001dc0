//! A review as a user does it, with real files and no window.

mod editing;
mod playing;

use std::fs;

use glam::Vec3;
use tempfile::TempDir;

use super::*;
use crate::api::open::{ReadFlags, open};
use crate::api::save::Format;
use crate::demo;
use crate::model::{Recording, Verdict};
use crate::review::FILE_NAME;
use crate::viewer::{BodyId, ClipAction, Direction, JointId, Layer, Request, View};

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

    pub fn review(&self) -> App {
        let app = App::of_folder(&self.path("takes"), None, Recipe::default(), view(), paused());
        app.unwrap().settled()
    }

    pub fn play(&self, names: &[&str]) -> App {
        let sources = names.iter().map(|name| Source::File(self.path(name))).collect();
        App::of_takes(sources, Recipe::default(), view(), paused()).unwrap().settled()
    }

    /// The review file after its two lines of header.
    pub fn rows(&self) -> Vec<String> {
        let text = fs::read_to_string(self.path("takes").join(FILE_NAME)).unwrap();
        text.lines().skip(2).map(String::from).collect()
    }

    pub fn read(&self, name: &str) -> Recording {
        open(&Source::File(self.path(name)), &ReadFlags::default().options().unwrap()).unwrap()
    }

    pub fn write(&self, name: &str, take: &Recording) {
        Format::Csv.write(take, &mut fs::File::create(self.path(name)).unwrap()).unwrap();
    }
}

impl App {
    pub fn settle(&mut self) {
        self.wait_until_idle(PATIENCE).unwrap();
    }

    pub fn shown_name(&self) -> &str {
        &self.lead_row().unwrap().name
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

    fn press(&mut self, actions: &[Request]) {
        actions.iter().for_each(|&action| self.act(Action::Ask(action)));
    }

    fn trim(&mut self, frames: [usize; 2]) {
        self.act(Action::SetRange(frames));
        self.press(&[Request::Clip(ClipAction::AddRange)]);
    }

    fn choose(&mut self, options: &str) {
        self.finish(Command::Recipe(Box::new(options.parse().unwrap())));
    }

    fn listed_names(&self) -> Vec<&str> {
        let list = &self.list;
        list.listed.iter().map(|&row| list.rows[row].name.as_str()).collect()
    }
}

fn replacing(force: bool) -> Box<SaveOptions> {
    SaveOptions { force, ..SaveOptions::default() }.into()
}

fn view() -> ViewOptions {
    ViewOptions::default()
}

fn paused() -> PlayOptions {
    PlayOptions { paused: true, ..PlayOptions::default() }
}

const NEXT: Request = Request::Go(Direction::Later);

#[test]
fn a_folder_is_listed_checked_sorted_and_filtered() {
    let day = Day::new();
    let mut app = day.review();
    let verdicts: Vec<_> = app.list.rows.iter().map(|row| row.verdict_word()).collect();
    assert_eq!(verdicts, ["ok", "warn", "unreadable", "ok"]);
    app.run(Command::Arrange(Order::WorstFirst, String::new()));
    assert_eq!(app.listed_names(), ["c.csv", "b.csv", "a.csv", "later/d.csv"]);
    app.run(Command::Arrange(Order::Name, "OK later".into()));
    assert_eq!(app.listed_names(), ["later/d.csv"]);
    for (filter, names) in [("warn unreadable", &["b.csv", "c.csv"][..]), ("spike", &["b.csv"]), ("ok kept", &[])] {
        app.run(Command::Arrange(Order::Name, filter.into()));
        assert_eq!(app.listed_names(), names);
    }
    assert_eq!(app.rest(), None);
}

#[test]
fn of_two_takes_with_one_verdict_the_one_with_more_faults_is_worse() {
    let day = Day::new();
    let mut take = day.read("takes/b.csv");
    take.bodies[0].set(70, KNEE, Some(Vec3::Y));
    day.write("takes/e.csv", &take);
    let mut app = day.review();
    app.run(Command::Arrange(Order::WorstFirst, "warn".into()));
    assert_eq!(app.listed_names(), ["e.csv", "b.csv"]);
}

#[test]
fn settings_files_are_left_out_wherever_they_lie() {
    let day = Day::new();
    ["takes/0.json", "takes/b.json"].iter().for_each(|name| fs::write(day.path(name), r#"{"fps": 30}"#).unwrap());
    let app = day.review();
    assert_eq!((app.shown_name(), app.list.takes().count()), ("a.csv", 4));
    assert_eq!(app.listed_names(), ["a.csv", "b.csv", "c.csv", "later/d.csv"]);
}

#[test]
fn after_the_last_take_come_those_that_were_passed_over() {
    let day = Day::new();
    let mut app = day.review();
    app.press(&[Request::Keep, NEXT, NEXT, Request::Keep]);
    assert_eq!(app.shown_name(), "b.csv");
}

#[test]
fn each_decision_is_saved_at_once_and_the_next_start_goes_on_from_there() {
    let day = Day::new();
    let mut app = day.review();
    app.trim([10, 49]);
    app.press(&[Request::Keep]);
    app.finish(Command::Note("knee, again".into()));
    app.press(&[Request::Reject]);
    assert_eq!(day.rows(), ["a.csv,keep,10,49,,,", "b.csv,reject,,,\"knee, again\",,"]);

    let mut again = day.review();
    assert_eq!((again.shown_name(), again.listed_names().len()), ("c.csv", 4));
    again.finish(Command::Show(0));
    let take = &again.viewer.takes[0];
    assert_eq!(take.clips, [take.frame_span(10).start..take.frame_span(49).end]);
}

#[test]
fn undo_goes_back_to_the_take_and_takes_a_typed_note_back_whole() {
    let day = Day::new();
    let mut app = day.review();
    ["f", "fi", "fine"].into_iter().for_each(|note| app.run(Command::Note(note.into())));
    app.press(&[Request::Keep, Request::Undo]);
    assert_eq!((app.shown_name(), day.rows()), ("a.csv", vec!["a.csv,,,,fine,,".to_owned()]));
    app.press(&[Request::Undo]);
    assert!(day.rows().is_empty() && app.list.step_towards(Direction::Earlier).is_none());
}

#[test]
fn deciding_in_a_filtered_list_skips_no_take() {
    let day = Day::new();
    let mut app = day.review();
    app.run(Command::Arrange(Order::Name, "undecided".into()));
    app.press(&[Request::Keep; 4]);
    assert_eq!((day.rows().len(), app.listed_names().len()), (4, 0));
}

#[test]
fn an_unreadable_take_shows_its_error_and_the_review_goes_on() {
    let day = Day::new();
    let mut app = day.review();
    app.press(&[NEXT, NEXT]);
    assert!(app.failure.as_ref().unwrap().to_string().contains("c.csv") && app.viewer.takes.is_empty());
    app.press(&[Request::Reject]);
    assert!(app.failure.is_none() && app.viewer.is_read());
    assert_eq!(day.rows(), ["c.csv,reject,,,,,"]);
    app.close().unwrap();
}

#[test]
fn of_several_files_the_readable_ones_play_and_the_exit_reports_the_other() {
    let app = Day::new().play(&["takes/c.csv", "takes/a.csv"]);
    assert_eq!(app.viewer.takes.len(), 1);
    assert!(app.close().unwrap_err().to_string().contains("c.csv"));
}

#[test]
fn a_file_that_cannot_be_opened_leaves_the_player_open_for_the_next() {
    let day = Day::new();
    let mut app = day.play(&["takes/a.csv"]);
    app.finish(Command::Open(day.path("absent.csv")));
    assert!(app.failure.is_some());
    app.finish(Command::Open(day.path("takes")));
    assert!(app.failure.is_none() && app.viewer.is_read());
}

#[test]
fn two_windows_on_one_take_keep_both_the_note_and_the_decision() {
    let day = Day::new();
    let (mut first, mut second) = (day.review(), day.review());
    first.run(Command::Note("fine".into()));
    second.press(&[Request::Keep]);
    first.press(&[NEXT]);
    assert_eq!(day.rows(), ["a.csv,keep,,,fine,,"]);
    assert_eq!(first.list.count_of("kept"), 1);
}

#[test]
fn a_review_file_that_is_spoilt_meanwhile_is_reported_and_left_alone() {
    let day = Day::new();
    let mut app = day.review();
    fs::write(day.path("takes").join(FILE_NAME), "\nfile,decision\nb.csv,maybe\n").unwrap();
    app.press(&[Request::Keep]);
    assert!(app.message().unwrap().unwrap_err().to_string().contains("line 3"));
    assert_eq!((app.shown_name(), day.rows()), ("a.csv", vec!["b.csv,maybe".to_owned()]));
}

#[test]
fn the_next_take_has_the_same_layers_speed_side_and_plot() {
    let day = Day::new();
    let mut app = day.review();
    let opening_yaw = app.viewer.camera.yaw;
    for action in [Action::Toggle(Layer::Names), Action::Slower, Action::Look(View::Side), Action::ToggleParallel] {
        app.act(action);
    }
    app.act(Action::Inspect(Some(JointId { body: BodyId { take: 0, body: 0 }, joint: KNEE })));
    let side_yaw = app.viewer.camera.yaw;
    app.press(&[NEXT, NEXT, NEXT]);
    let viewer = &app.viewer;
    assert!(viewer.layers.has(Layer::Names) && viewer.clock.speed < 1.0 && viewer.camera.parallel);
    assert_eq!((viewer.camera.yaw, viewer.inspector.as_ref().unwrap().selected.joint), (side_yaw, KNEE));
    app.act(Action::ResetCamera);
    app.finish(Command::Show(0));
    assert_eq!(app.viewer.camera.yaw, opening_yaw);
}

#[test]
fn a_take_that_is_left_is_let_go_of() {
    let day = Day::new();
    let mut app = day.review();
    let first = std::sync::Arc::downgrade(&app.viewer.takes[0].recording);
    app.press(&[NEXT]);
    assert!(first.upgrade().is_none());
}

#[test]
fn a_repair_is_shown_over_the_original_and_saved_with_the_trim() {
    let day = Day::new();
    let mut app = day.play(&["takes/b.csv"]);
    let knee = |take: &Recording, frame| take.bodies[0].point(frame, KNEE).unwrap();
    let truth = knee(&day.read("takes/a.csv"), SPIKE_FRAME);
    app.choose("--despike");
    let take = &app.viewer.takes[0];
    assert!(knee(&take.recording, SPIKE_FRAME).distance(truth) < 0.02 && take.is_repaired(0, SPIKE_FRAME, KNEE));
    assert!(knee(take.unrepaired(), SPIKE_FRAME).distance(truth) > 0.4);
    assert_eq!(app.viewer.verdict_text().unwrap().0, Verdict::Ok);

    app.trim([30, 59]);
    let path = day.path("clean.trc");
    assert!(app.save_command(&path, &replacing(false)).unwrap().ends_with("--from 30 --to 59 --despike"));
    app.finish(Command::Save(path, replacing(false)));
    let saved = day.read("clean.trc");
    assert!(saved.frame_count() == 30 && knee(&saved, SPIKE_FRAME - 30).distance(truth) < 0.02);

    app.choose("");
    assert!(app.viewer.takes[0].original.is_none());
}

#[test]
fn saving_replaces_no_take_of_the_folder() {
    let day = Day::new();
    let (mut app, path) = (day.review(), day.path("takes/b.csv"));
    let before = fs::read(&path).unwrap();
    app.finish(Command::Save(path.clone(), replacing(true)));
    assert!(app.message().unwrap().is_err() && fs::read(path).unwrap() == before);
}

#[test]
fn saving_a_take_from_python_does_not_replace_its_file() {
    let day = Day::new();
    let path = day.path("takes/b.csv");
    let sources = vec![Source::Loaded(day.read("takes/b.csv").into())];
    let mut app = App::of_takes(sources, Recipe::default(), view(), paused()).unwrap().settled();
    app.finish(Command::Save(path, replacing(true)));
    assert!(app.message().unwrap().unwrap_err().to_string().contains("is an input"));
}

#[test]
fn takes_can_be_hidden_and_set_side_by_side_and_are_saved_where_they_were_recorded() {
    let day = Day::new();
    let mut app = day.play(&["takes/a.csv"]);
    app.finish(Command::Add(day.path("takes/later/d.csv")));
    let knees = |app: &App| Vec::from_iter(app.viewer.actors().flat_map(|actor| actor.point(KNEE)));
    let recorded = knees(&app)[1];
    app.act(Action::ToggleSideBySide);
    assert!(knees(&app)[1].distance(recorded) > 1.0);
    app.act(Action::ToggleHidden(0));
    assert_eq!(knees(&app).len(), 1);
    app.finish(Command::Save(day.path("second.csv"), replacing(false)));
    assert!(day.read("second.csv").bodies[0].point(0, KNEE).unwrap().distance(recorded) < 1e-4);
}

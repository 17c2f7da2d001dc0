//! Reviewing a folder of 10,000 takes of 30 s each, and editing a take of ten minutes, without the window.
//! `peers/review.py` measures the window.

use std::cell::{Cell, RefCell};
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use divan::Bencher;
use skelplay::internals::api::recipe::Recipe;
use skelplay::internals::app::{App, Command, PlayOptions};
use skelplay::internals::read::Source;
use skelplay::internals::viewer::{Action, Request, ViewOptions};
use skelplay::internals::{demo, review, scene, write};
use tempfile::TempDir;

const TAKES: usize = 10_000;
const FRAMES: usize = 900;
const TEN_MINUTES: usize = 18_000;
const PATIENCE: Duration = Duration::from_secs(10);
/// File systems limit the links to one file, NTFS to 1,023.
const LINKS_PER_FILE: usize = 1000;

fn main() {
    divan::main();
}

/// From nothing to the first picture of one file, for comparison.
#[divan::bench(sample_count = 20)]
fn first_picture_of_a_file(bencher: Bencher) {
    let folder = Folder::new(0);
    bencher.bench_local(|| {
        let sources = vec![Source::File(folder.take(0))];
        let (flags, view, play) = options();
        show(&mut App::of_takes(sources, flags, view, play).unwrap())
    });
}

/// The argument is how many takes have a row in the review file.
#[divan::bench(args = [0, TAKES], sample_count = 20)]
fn first_picture_of_the_folder(bencher: Bencher, decided: usize) {
    let folder = Folder::new(decided);
    bencher.bench_local(|| drop(folder.open()));
}

/// Until the next take has been read to its end and drawn, while the folder is being checked. The target is 100 ms.
#[divan::bench(args = [0, TAKES], sample_count = 50)]
fn switch_to_another_take(bencher: Bencher, decided: usize) {
    step(bencher, decided, |app| Command::Show(app.list.current + 1));
}

/// The same, after saving a decision.
#[divan::bench(args = [0, TAKES], sample_count = 50)]
fn reject_and_go_on(bencher: Bencher, decided: usize) {
    step(bencher, decided, |_| Command::View(Action::Ask(Request::Reject)));
}

/// From the command until the edit has been stored and the take drawn with it. The target is 100 ms. The argument is
/// what the take's recipe already has.
#[divan::bench(args = ["", "--swap left-leg,right-leg@9000-", "--repair", "--clean"], sample_count = 20, sample_size = 1)]
fn edit_a_take_of_ten_minutes(bencher: Bencher, options: &str) {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("take.csv");
    fs::write(&file, csv_of(TEN_MINUTES)).unwrap();
    let (flags, view, play) = self::options();
    let app = RefCell::new(App::of_takes(vec![Source::File(file)], flags, view, play).unwrap());
    let frame = Cell::new(0);
    let next_edit = || {
        app.borrow_mut().wait_until_idle(PATIENCE).unwrap();
        frame.set(frame.get() + 100);
        let samples = format!("KneeLeft,AnkleLeft@{}-{}", frame.get(), frame.get() + 20);
        Command::Recipe(Box::new(format!("{options} --erase {samples} --fill {samples}").parse().unwrap()))
    };
    bencher.with_inputs(next_edit).bench_local_values(|edit| {
        let mut app = app.borrow_mut();
        app.run(edit);
        app.wait_while(PATIENCE, App::is_mending).unwrap();
        assert!(app.viewer.takes[0].is_repaired(0, frame.get(), 13));
        scene::draw(&app.viewer)
    });
}

/// Laying out and tessellating one frame of the panels while the list scrolls. At 60 Hz a frame lasts 16 ms.
#[cfg(feature = "window")]
#[divan::bench(sample_count = 200)]
fn scroll_the_list(bencher: Bencher) {
    use egui::{Event, Modifiers, MouseWheelSource, MouseWheelUnit, Pos2, RawInput, Rect, TouchPhase, vec2};
    let folder = Folder::new(TAKES);
    let app = folder.open();
    let mut panels = skelplay::internals::window::Panels::new(app.viewer.options.theme);
    let wheel = Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta: vec2(0.0, -400.0),
        phase: TouchPhase::Move,
        source: MouseWheelSource::Wheel,
        modifiers: Modifiers::NONE,
    };
    bencher.bench_local(|| {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1080.0, 720.0)));
        let events = vec![Event::PointerMoved(Pos2::new(100.0, 300.0)), wheel.clone()];
        let (mut output, _) = panels.run(RawInput { screen_rect, events, ..RawInput::default() }, &app);
        output.textures_delta.clear();
        panels.context.tessellate(output.shapes, 1.0)
    });
}

fn step(bencher: Bencher, decided: usize, command: fn(&App) -> Command) {
    let folder = Folder::new(decided);
    let mut app = folder.open();
    bencher.bench_local(|| {
        let before = app.list.current;
        app.run(command(&app));
        assert_eq!(app.list.current, before + 1);
        show(&mut app)
    });
}

/// Waits for the whole take, and draws it.
fn show(app: &mut App) -> scene::DrawList {
    app.wait_while(PATIENCE, |app| !app.viewer.is_read()).unwrap();
    assert_eq!(app.viewer.takes[0].recording.frame_count(), FRAMES);
    scene::draw(&app.viewer)
}

fn options() -> (Recipe, ViewOptions, PlayOptions) {
    Default::default()
}

/// The demo, over and over.
fn csv_of(frames: usize) -> Vec<u8> {
    let (demo, mut csv) = (demo::recording(), Vec::new());
    let mut take = demo.emptied();
    for frame in 0..frames {
        let row = take.push_frame(frame as f64 / demo.reading.fps);
        take.bodies[0].set_pose(row, demo.bodies[0].pose(frame % demo.frame_count()).points(), &[]);
    }
    write::Format::Csv.write(&take, &mut csv).unwrap();
    csv
}

struct Folder(TempDir);

impl Folder {
    fn new(decided: usize) -> Self {
        let (folder, csv) = (Self(TempDir::new().unwrap()), csv_of(FRAMES));
        for number in 0..TAKES {
            match number % LINKS_PER_FILE {
                0 => fs::write(folder.take(number), &csv).unwrap(),
                since => fs::hard_link(folder.take(number - since), folder.take(number)).unwrap(),
            }
        }
        let rows = String::from_iter((0..decided).map(|number| format!("take-{number:05}.csv,keep,,,fine\n")));
        fs::write(folder.0.path().join(review::FILE_NAME), format!("file,decision,from,to,note\n{rows}")).unwrap();
        folder
    }

    fn take(&self, number: usize) -> PathBuf {
        self.0.path().join(format!("take-{number:05}.csv"))
    }

    fn open(&self) -> App {
        let (flags, view, play) = options();
        let mut app = App::of_folder(self.0.path(), None, flags, view, play).unwrap();
        show(&mut app);
        app
    }
}

//! Reviewing a folder of 10,000 takes of 30 s each, without the window. `peers/review.py` measures the window.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use divan::Bencher;
use skelplay::internals::api::open::ReadFlags;
use skelplay::internals::api::workspace::{Command, Workspace};
use skelplay::internals::read::Source;
use skelplay::internals::viewer::{Action, PlayOptions, ReviewAction, ViewOptions, poll_for};
use skelplay::internals::{demo, review, scene, write};
use tempfile::TempDir;

const TAKES: usize = 10_000;
const FRAMES: usize = 900;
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
        show(&mut Workspace::of_takes(sources, flags, view, play).unwrap())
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
    step(bencher, decided, |workspace| Command::Show(workspace.list().unwrap().current() + 1));
}

/// The same, after saving a decision.
#[divan::bench(args = [0, TAKES], sample_count = 50)]
fn reject_and_go_on(bencher: Bencher, decided: usize) {
    step(bencher, decided, |_| Command::View(Action::Review(ReviewAction::Reject)));
}

/// Laying out and tessellating one frame of the panels while the list scrolls. At 60 Hz a frame lasts 16 ms.
#[cfg(feature = "window")]
#[divan::bench(sample_count = 200)]
fn scroll_the_list(bencher: Bencher) {
    use egui::{Event, Modifiers, MouseWheelSource, MouseWheelUnit, Pos2, RawInput, Rect, TouchPhase, vec2};
    let folder = Folder::new(TAKES);
    let workspace = folder.open();
    let mut panels = skelplay::internals::window::Panels::new(workspace.viewer().options().theme);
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
        let (mut output, _) = panels.run(RawInput { screen_rect, events, ..RawInput::default() }, &workspace);
        output.textures_delta.clear();
        panels.context().tessellate(output.shapes, 1.0)
    });
}

fn step(bencher: Bencher, decided: usize, command: fn(&Workspace) -> Command) {
    let folder = Folder::new(decided);
    let mut workspace = folder.open();
    bencher.bench_local(|| {
        let before = workspace.list().unwrap().current();
        workspace.run(command(&workspace));
        assert_eq!(workspace.list().unwrap().current(), before + 1);
        show(&mut workspace)
    });
}

/// Waits for the whole take, and draws it.
fn show(workspace: &mut Workspace) -> scene::DrawList {
    let is_reading = || workspace.update(Duration::ZERO).map(|()| !workspace.viewer().is_read());
    poll_for(Duration::from_secs(10), is_reading).unwrap();
    assert_eq!(workspace.viewer().takes()[0].recording.frame_count(), FRAMES);
    scene::draw(workspace.viewer())
}

fn options() -> (ReadFlags, ViewOptions, PlayOptions) {
    Default::default()
}

struct Folder(TempDir);

impl Folder {
    fn new(decided: usize) -> Self {
        let (folder, demo, mut csv) = (Self(TempDir::new().unwrap()), demo::recording(), Vec::new());
        let mut take = demo.emptied();
        for frame in 0..FRAMES {
            let points = Vec::from_iter(demo.bodies[0].pose(frame % demo.frame_count()).present().map(|(_, at)| at));
            let row = take.push_frame(frame as f64 / demo.reading.fps);
            take.bodies[0].set_pose(row, &points, &[]);
        }
        write::Format::Csv.write(&take, &mut csv).unwrap();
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

    fn open(&self) -> Workspace {
        let (flags, view, play) = options();
        let mut workspace = Workspace::of_folder(self.0.path(), None, flags, view, play).unwrap();
        show(&mut workspace);
        workspace
    }
}

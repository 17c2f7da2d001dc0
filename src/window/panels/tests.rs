//! The panels with no window: a pointer that clicks on words.

use egui::{Event, Modifiers, PointerButton, RawInput, Shape, Vec2, vec2};

use super::*;
use crate::api::workspace::tests::{Day, KNEE, SPIKE_FRAME};
use crate::model::Unit;
use crate::viewer::Layer;

struct Screen {
    panels: Panels,
    workspace: Workspace,
    size: Vec2,
    seconds: f64,
    /// The text on show, from back to front, and where it is.
    words: Vec<(String, Rect)>,
}

impl Screen {
    fn of(workspace: Workspace) -> Self {
        let (panels, size) = (Panels::new(Theme::Dark), vec2(800.0, 600.0));
        let mut screen = Self { panels, workspace, size, seconds: 0.0, words: Vec::new() };
        screen.send([]);
        screen
    }

    /// Gives each event a pass of its own, and then lets the layout come to rest.
    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        for event in events.into_iter().map(Some).chain([None, None, None]) {
            self.seconds += 0.2;
            let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, self.size));
            let (time, events) = (Some(self.seconds), Vec::from_iter(event));
            let input = RawInput { screen_rect, time, events, ..RawInput::default() };
            let (mut output, commands) = self.panels.run(input, &self.workspace);
            output.textures_delta.clear();
            commands.into_iter().for_each(|command| self.workspace.run(command));
            self.workspace.settle();
            let scene = self.panels.scene();
            self.workspace.session_mut().resize(scene.width() as u32, scene.height() as u32, 1.0);
            self.words.clear();
            for clipped in &output.shapes {
                if let Shape::Text(text) = &clipped.shape {
                    self.words.push((text.galley.text().into(), text.visual_bounding_rect()));
                }
            }
        }
    }

    #[track_caller]
    fn place_of(&self, words: &str) -> Pos2 {
        let exact = self.words.iter().rfind(|(text, _)| text == words);
        let found = exact.or_else(|| self.words.iter().rfind(|(text, _)| text.contains(words)));
        found.unwrap_or_else(|| panic!("{words} is not among {:?}", self.words)).1.center()
    }

    fn click_at(&mut self, pos: Pos2) {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        let [down, up] = [true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers });
        self.send([Event::PointerMoved(pos), down, up, Event::PointerGone]);
    }

    #[track_caller]
    fn click(&mut self, labels: &[&str]) {
        for label in labels {
            self.click_at(self.place_of(label));
        }
    }
}

#[test]
fn a_single_take_opens_with_the_panels_closed() {
    let screen = Screen::of(Day::new().play(&["takes/b.csv"]));
    assert_eq!(screen.panels.scene(), Rect::from_x_y_ranges(0.0..=800.0, TOOLBAR_HEIGHT..=600.0));
    assert!(screen.panels.leaves_to_scene(Pos2::new(400.0, 300.0)));
}

#[test]
fn the_badge_opens_the_findings_and_a_row_goes_to_its_joint() {
    let mut screen = Screen::of(Day::new().play(&["takes/b.csv"]));
    screen.click_at(screen.panels.badge.unwrap().center());
    screen.click(&["Spike"]);
    let viewer = screen.workspace.viewer();
    let actor = viewer.actors().next().unwrap();
    assert_eq!(actor.frame, SPIKE_FRAME);
    assert!(viewer.lens().target().distance(actor.point(KNEE).unwrap()) < 1e-3);
    screen.workspace.run(Command::View(Action::TogglePause));
    assert_eq!(screen.workspace.viewer().camera().pan, glam::Vec3::ZERO);
}

#[test]
fn the_chart_has_a_row_for_the_joint_at_fault() {
    let mut screen = Screen::of(Day::new().play(&["takes/b.csv"]));
    screen.click(&["Chart", "KneeLeft"]);
    assert_eq!(screen.workspace.viewer().inspector().unwrap().selected.joint, KNEE);
}

#[test]
fn a_take_is_repaired_and_saved_in_another_format() {
    let day = Day::new();
    let mut screen = Screen::of(day.play(&["takes/b.csv"]));
    screen.click(&["Findings", "Try to repair"]);
    screen.place_of("b-clean.csv --repair");
    screen.click(&["Save as…", "TRC", "Save"]);
    let knee = |name| day.read(name).bodies[0].point(SPIKE_FRAME, KNEE).unwrap();
    assert!(knee("takes/b-clean.trc").distance(knee("takes/a.csv")) < 0.02);
}

#[test]
fn a_click_settles_the_unit_and_another_takes_it_back() {
    let day = Day::new();
    let mut screen = Screen::of(day.play(&["takes/a.csv"]));
    screen.click(&["Reading", "mm"]);
    assert_eq!(screen.workspace.viewer().takes()[0].recording.reading.unit, Unit::Millimetres);
    screen.click(&["✔ mm"]);
    assert_eq!(screen.workspace.viewer().takes()[0].recording.reading.unit, Unit::Metres);
}

#[test]
fn the_menus_open_a_second_take_and_switch_layers() {
    let day = Day::new();
    let mut screen = Screen::of(day.play(&["takes/a.csv"]));
    screen.click(&["File", "Add a take", "later", "d.csv", "Layers", "Trails"]);
    let viewer = screen.workspace.viewer();
    assert!(viewer.takes().len() == 2 && viewer.layers().has(Layer::Trails));
}

#[test]
fn the_list_shows_faults_and_errors_and_takes_a_note() {
    let day = Day::new();
    let mut screen = Screen::of(day.review());
    screen.place_of("0:03  spike");
    let filter_button = screen.words.iter().find(|(text, _)| text == "?").unwrap().1.center();
    screen.click(&["c.csv"]);
    screen.place_of("cannot be opened");
    screen.click_at(filter_button);
    screen.click(&["Note"]);
    assert_eq!(screen.workspace.list().unwrap().listed(), [2]);
    screen.send(["no ", "data"].map(|text| Event::Text(text.into())));
    screen.click(&["Reject"]);
    assert_eq!(day.rows(), ["c.csv,reject,,,no data"]);
}

#[test]
fn long_names_in_the_list_keep_the_part_in_which_they_differ() {
    let day = Day::new();
    std::fs::create_dir(day.path("series")).unwrap();
    for action in ["bow", "run", "walk"] {
        let name = format!("series/second-campaign-in-the-lab_{action}_skeleton3D-as-recorded.csv");
        std::fs::copy(day.path("takes/a.csv"), day.path(&name)).unwrap();
    }
    let mut workspace = day.play(&["takes/a.csv"]);
    workspace.run(Command::Open(day.path("series")));
    Screen::of(workspace).place_of("…run…");
}

#[test]
fn a_tooltip_gives_the_key() {
    let day = Day::new();
    let mut screen = Screen::of(day.review());
    screen.send([Event::PointerMoved(screen.place_of("Keep"))]);
    screen.send([]);
    screen.place_of("(Enter)");
}

#[test]
fn the_panels_come_to_rest_and_leave_room_for_the_scene() {
    let day = Day::new();
    let mut screen = Screen::of(day.review());
    screen.click(&["b.csv", "Chart"]);
    for tab in ["Findings", "Joints", "Repair", "Reading"] {
        screen.click(&[tab]);
        let scene = screen.panels.scene();
        screen.send([]);
        assert!(screen.panels.scene() == scene && scene.size().min_elem() >= 380.0, "{tab}: {scene}");
        assert!(!screen.panels.context().has_requested_repaint(), "{tab}");
    }
    for size in [vec2(1.0, 1.0), vec2(300.0, 200.0)] {
        screen.size = size;
        screen.send([]);
    }
}

//! The panels with no window: a pointer that clicks on words.

use egui::{Event, Modifiers, PointerButton, RawInput, Shape, Vec2, vec2};

use super::*;
use crate::app::tests::{Day, KNEE, SPIKE_FRAME};
use crate::model::Unit;
use crate::viewer::Layer;

struct Screen {
    panels: Panels,
    app: App,
    size: Vec2,
    seconds: f64,
    /// The text on show, from back to front, and where it is.
    words: Vec<(String, Rect)>,
}

impl Screen {
    fn of(app: App) -> Self {
        let (panels, size) = (Panels::new(Theme::Dark), vec2(800.0, 600.0));
        let mut screen = Self { panels, app, size, seconds: 0.0, words: Vec::new() };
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
            let (mut output, commands) = self.panels.run(input, &self.app);
            output.textures_delta.clear();
            commands.into_iter().for_each(|command| self.app.run(command));
            self.app.settle();
            let scene = self.panels.scene();
            self.app.viewer.resize(scene.width() as u32, scene.height() as u32);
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
    let viewer = &screen.app.viewer;
    let actor = viewer.actors().next().unwrap();
    assert_eq!(actor.frame, SPIKE_FRAME);
    assert!(viewer.lens().target().distance(actor.point(KNEE).unwrap()) < 1e-3);
    screen.app.run(Command::View(Action::TogglePause));
    assert_eq!(screen.app.viewer.camera.pan, glam::Vec3::ZERO);
}

#[test]
fn the_chart_has_a_row_for_the_joint_at_fault() {
    let mut screen = Screen::of(Day::new().play(&["takes/b.csv"]));
    screen.click(&["Chart", "KneeLeft"]);
    assert_eq!(screen.app.viewer.inspector.as_ref().unwrap().selected.joint, KNEE);
}

#[test]
fn a_take_is_repaired_and_saved_in_another_format() {
    let day = Day::new();
    let mut screen = Screen::of(day.play(&["takes/b.csv"]));
    screen.size.y = 900.0;
    screen.click(&["Findings", "Try to repair", "Repair", "As flags", "The same in a shell"]);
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
    assert_eq!(screen.app.viewer.takes[0].recording.reading.unit, Unit::Millimetres);
    screen.click(&["✔ mm"]);
    assert_eq!(screen.app.viewer.takes[0].recording.reading.unit, Unit::Metres);
}

#[test]
fn the_menus_open_a_second_take_and_switch_layers() {
    let day = Day::new();
    let mut screen = Screen::of(day.play(&["takes/a.csv"]));
    screen.click(&["File", "Add a take", "later", "d.csv", "Layers", "Trails"]);
    let viewer = &screen.app.viewer;
    assert!(viewer.takes.len() == 2 && viewer.layers.has(Layer::Trails));
}

#[test]
fn a_dialog_takes_the_place_of_its_menu_and_can_be_cancelled() {
    let day = Day::new();
    let mut screen = Screen::of(day.play(&["takes/a.csv"]));
    screen.click(&["File", "Save as…"]);
    assert!(screen.panels.has_dialog());
    screen.click(&["Cancel"]);
    assert!(!screen.panels.has_dialog() && !day.path("takes/a-clean.csv").exists());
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
    assert_eq!(screen.app.list.listed, [2]);
    screen.send(["no ", "data"].map(|text| Event::Text(text.into())));
    screen.click(&["Reject"]);
    assert_eq!(day.rows(), ["c.csv,reject,,,no data,,"]);
}

#[test]
fn long_names_in_the_list_keep_the_part_in_which_they_differ() {
    let day = Day::new();
    std::fs::create_dir(day.path("series")).unwrap();
    for action in ["bow", "run", "walk"] {
        let name = format!("series/second-campaign-in-the-lab_{action}_skeleton3D-as-recorded.csv");
        std::fs::copy(day.path("takes/a.csv"), day.path(&name)).unwrap();
    }
    let mut app = day.play(&["takes/a.csv"]);
    app.run(Command::Open(day.path("series")));
    assert!(Screen::of(app).words.iter().any(|(text, _)| text == "run"));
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
    for tab in ["Findings", "Joints", "Edit", "Repair", "Clips", "Reading"] {
        screen.click(&[tab]);
        let scene = screen.panels.scene();
        screen.send([]);
        assert!(screen.panels.scene() == scene && scene.size().min_elem() >= 370.0, "{tab}: {scene}");
        assert!(!screen.panels.context.has_requested_repaint(), "{tab}");
    }
    for size in [vec2(1.0, 1.0), vec2(300.0, 200.0)] {
        screen.size = size;
        screen.send([]);
    }
}

#[test]
fn a_finding_is_mended_by_itself_and_the_edit_is_undone_and_redone() {
    let day = Day::new();
    let mut screen = Screen::of(day.play(&["takes/b.csv"]));
    screen.click(&["Findings", "Spike", "Replace"]);
    screen.place_of("Verdict: ok");
    assert_eq!(screen.app.recipe().to_string(), "--erase KneeLeft@40 --fill KneeLeft@40");
    screen.click(&["↶"]);
    screen.place_of("Verdict: warn");
    screen.click(&["↷"]);
    screen.place_of("Verdict: ok");
}

#[test]
fn a_gap_is_filled_within_a_take_and_cut_out_at_its_start() {
    for (gap, offered, withheld, row) in
        [(0..40, "Cut out these frames", "Fill", "a.csv,,40,,,,"), (20..60, "Fill", "Cut out these frames", "--fill")]
    {
        let day = Day::new();
        let mut take = day.read("takes/a.csv");
        for (frame, joint) in itertools::iproduct!(gap.clone(), 0..take.bodies[0].joint_count()) {
            take.bodies[0].set(frame, joint, None);
        }
        day.write("takes/a.csv", &take);
        let mut screen = Screen::of(day.play(&["takes/a.csv"]));
        screen.click(&["Findings", &widgets::frames_text(Some(gap))]);
        assert!(screen.words.iter().all(|(text, _)| text != withheld));
        screen.click(&[offered]);
        assert!(day.rows()[0].contains(row), "{:?}", day.rows());
    }
}

#[test]
fn a_findings_fix_is_refused() {
    let day = Day::new();
    let mut screen = Screen::of(day.play(&["takes/b.csv"]));
    screen.size.y = 900.0;
    screen.click(&["Repair", "Repair the faults", "Spike  frame 40"]);
    let knee = |take: &Recording| take.bodies[0].point(SPIKE_FRAME, KNEE);
    assert_eq!(knee(&screen.app.viewer.takes[0].recording), knee(&day.read("takes/b.csv")));
    assert_eq!(screen.app.recipe().to_string(), "--leave KneeLeft@40 --repair");
}

#[test]
fn a_limb_is_chosen_and_swapped_in_the_frames_of_a_drag_on_the_chart() {
    let day = Day::new();
    let mut screen = Screen::of(day.play(&["takes/b.csv"]));
    screen.click(&["Edit", "Chart"]);
    let y = screen.place_of("KneeLeft").y;
    let button = |x, pressed| Event::PointerButton {
        pos: Pos2::new(x, y),
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let moved = |x| Event::PointerMoved(Pos2::new(x, y));
    screen.send([moved(300.0), button(300.0, true), moved(350.0), moved(400.0), button(400.0, false)]);
    let frames = screen.app.viewer.selected_frames();
    assert!(frames.start > 10 && (15..40).contains(&frames.len()), "{frames:?}");
    screen.click(&["Choose joints", "Left leg", "Choose joints", "Swap left and right"]);
    let (shown, recorded) = (&screen.app.viewer.takes[0].recording, day.read("takes/b.csv"));
    assert_eq!(shown.bodies[0].point(frames.start, KNEE + 1), recorded.bodies[0].point(frames.start, KNEE + 5));
    assert_eq!(shown.bodies[0].point(frames.end, KNEE), recorded.bodies[0].point(frames.end, KNEE));
}

#[test]
fn a_frame_rate_is_typed() {
    let day = Day::new();
    let mut screen = Screen::of(day.play(&["takes/a.csv"]));
    screen.click(&["Reading", "Another frame rate"]);
    screen.send([Event::Text("59,94".into())]);
    screen.click(&["Up axis"]);
    assert_eq!(screen.app.viewer.takes[0].recording.reading.fps, 59.94);
}

#[test]
fn all_listed_takes_are_kept_at_once_and_the_export_is_summed_up_first() {
    let day = Day::new();
    let mut screen = Screen::of(day.review());
    screen.app.run(Command::Arrange(crate::app::Order::Name, "ok".into()));
    screen.send([]);
    let select_all = screen.words.iter().find(|(text, _)| text == "☐").unwrap().1.center();
    screen.click_at(select_all);
    screen.click(&["Keep", "Export…"]);
    assert_eq!(day.rows(), ["a.csv,keep,,,,,", "later/d.csv,keep,,,,,"]);
    screen.place_of("2 kept takes will be written as 2 files. 0 rejected and 2 undecided");
}

#[test]
fn a_character_is_chosen_shown_cleaned_and_saved() {
    let day = Day::new();
    let mut screen = Screen::of(day.play(&["takes/b.csv"]));
    screen.click(&["Layers", "The mannequin", "Layers"]);
    assert!(screen.app.viewer.puppet().is_some() && screen.app.recipe().repairs.clean);
    screen.click(&["File", "Save as…", "GLB", "The same in a shell"]);
    screen.place_of("--character mannequin");
    screen.click(&["Save"]);
    screen.click(&["Close", "Layers", "Choose a character…", "b-clean.glb"]);
    assert_eq!(screen.app.play.character, Some(day.path("takes/b-clean.glb")));
}

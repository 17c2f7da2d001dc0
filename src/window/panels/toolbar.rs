//! The menus, and the switches that open the panels.

use clap::ValueEnum;
use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Align, Button, Layout, PopupCloseBehavior, RichText, Ui};

use super::browser::Purpose;
use super::{Pass, Tab, widgets};
use crate::app::Command;
use crate::flags::Flags;
use crate::viewer::{Action, Direction, FaultChart, Layer, Request, View, key_of};

/// In a narrower window, in points, the panels' switches go into a menu.
const ROOMY_WIDTH: f32 = 780.0;
const TABS: [(Tab, &str, &str); 6] = [
    (Tab::Findings, "Findings", "What the checks found"),
    (Tab::Joints, "Joints", "Pick a joint to measure and plot"),
    (Tab::Edit, "Edit", "Swap, erase or fill joints by hand"),
    (Tab::Repair, "Repair", "Try repairs, and save the result"),
    (Tab::Clips, "Clips", "Trim the take, or cut it into clips"),
    (Tab::Reading, "Reading", "Correct the up axis, unit or skeleton"),
];

impl Pass<'_> {
    pub(super) fn toolbar(&mut self, ui: &mut Ui) {
        let is_roomy = ui.available_width() >= ROOMY_WIDTH;
        ui.horizontal_centered(|ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (2.0, 7.0);
            let title = |title| Button::new(title).frame_when_inactive(false);
            self.menu(ui, title("File"), Self::file_menu);
            self.menu(ui, title("View"), Self::view_menu);
            self.menu(ui, title("Layers"), Self::layers_menu);
            self.menu(ui, title("Time"), Self::time_menu);
            if self.viewer.takes.len() > 1 {
                self.menu(ui, title("Takes"), Self::takes_menu);
            }
            self.history_button(ui, "↶", Request::Undo, Direction::Earlier);
            self.history_button(ui, "↷", Request::Redo, Direction::Later);
            if is_roomy {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.panel_switches(ui));
            } else {
                self.menu(ui, title("Panels"), Self::panel_switches);
            }
        });
    }

    fn history_button(&mut self, ui: &mut Ui, sign: &str, request: Request, direction: Direction) {
        let button = Button::new(RichText::new(sign).heading()).frame_when_inactive(false);
        let (purpose, is_possible) = (format!("{request:?}"), self.app.list.step_towards(direction).is_some());
        ui.add_enabled_ui(is_possible, |ui| self.button(ui, button, &purpose, Action::Ask(request)));
    }

    pub(super) fn menu(&mut self, ui: &mut Ui, title: Button, contents: impl FnOnce(&mut Self, &mut Ui)) {
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        MenuButton::from_button(title).config(config).ui(ui, |ui| {
            ui.set_min_width(210.0);
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.spacing_mut().button_padding.x = 8.0;
            contents(self, ui);
        });
    }

    fn item(&mut self, ui: &mut Ui, label: &str, action: Action) {
        if ui.add(Button::new(label).shortcut_text(key_of(action).unwrap_or_default())).clicked() {
            self.act(action);
            ui.close();
        }
    }

    /// It leaves its menu open, so that several can be tried.
    fn tick_item(&mut self, ui: &mut Ui, label: &str, action: Action, is_on: bool) {
        let button = Button::new(widgets::ticked(label, is_on)).shortcut_text(key_of(action).unwrap_or_default());
        self.on_click(ui.add(button), action);
    }

    fn dialog_item(&mut self, ui: &mut Ui, label: &str, purpose: Purpose, is_possible: bool) {
        self.browse_on_click(ui.add_enabled(is_possible, Button::new(label)), purpose);
    }

    fn file_menu(&mut self, ui: &mut Ui) {
        self.dialog_item(ui, "Open a take or a folder…", Purpose::Open, true);
        self.dialog_item(ui, "Add a take to compare…", Purpose::Add, self.app.can_reread());
        self.dialog_item(ui, "Save as…", Purpose::Save, self.viewer.is_read());
        self.dialog_item(ui, "Export the kept takes…", Purpose::Export, self.app.list.is_folder);
        ui.separator();
        self.item(ui, "Save a picture", Action::Ask(Request::SavePicture));
        self.item(ui, "Keys and gestures", Action::ToggleHelp);
    }

    fn view_menu(&mut self, ui: &mut Ui) {
        self.item(ui, "From the front", Action::Look(View::Front));
        self.item(ui, "From the side", Action::Look(View::Side));
        self.item(ui, "From above", Action::Look(View::Top));
        self.item(ui, "Frame the body", Action::Frame);
        self.item(ui, "Next body", Action::NextBody);
        self.item(ui, "Reset the camera", Action::ResetCamera);
        ui.separator();
        let camera = &self.viewer.camera;
        self.tick_item(ui, "Track the body", Action::ToggleTracking, camera.tracking);
        self.tick_item(ui, "Parallel projection", Action::ToggleParallel, camera.parallel);
        self.tick_item(ui, "Mirror", Action::ToggleMirror, camera.mirrored);
        self.tick_item(ui, "Fly camera", Action::ToggleFly, camera.flying.is_some());
    }

    fn layers_menu(&mut self, ui: &mut Ui) {
        self.dialog_item(ui, "Choose a character…", Purpose::Character, true);
        for (label, file) in [("The mannequin", Some("mannequin".into())), ("No character", None)] {
            self.on_click(ui.selectable_label(self.app.play.character == file, label), Command::Character(file));
        }
        ui.separator();
        let options = &self.viewer.options;
        let exists = |layer| match layer {
            Layer::Room => options.room.is_some(),
            Layer::Video => options.footage.is_some(),
            _ => true,
        };
        for &layer in Layer::value_variants().iter().filter(|&&layer| exists(layer)) {
            self.tick_item(ui, &layer.to_string(), Action::Toggle(layer), self.viewer.layers.has(layer));
        }
    }

    fn time_menu(&mut self, ui: &mut Ui) {
        self.item(ui, "Faster", Action::Faster);
        self.item(ui, "Slower", Action::Slower);
        self.item(ui, "Next frame", Action::Step(Direction::Later));
        self.item(ui, "Previous frame", Action::Step(Direction::Earlier));
        self.item(ui, "Next fault", Action::GoToFault(Direction::Later));
        self.item(ui, "Previous fault", Action::GoToFault(Direction::Earlier));
        self.item(ui, "Go to the start", Action::GoToStart);
        self.item(ui, "Go to the end", Action::GoToEnd);
        self.item(ui, "Start the loop here", Action::LoopIn);
        self.item(ui, "End the loop here", Action::LoopOut);
        self.item(ui, "Clear the loop range", Action::ClearRange);
        self.item(ui, "Zoom into the timeline", Action::ZoomTimeline(1.0));
        self.item(ui, "Show the whole timeline", Action::WholeTimeline);
    }

    fn takes_menu(&mut self, ui: &mut Ui) {
        for (index, take) in self.viewer.takes.iter().enumerate() {
            self.tick_item(ui, &self.viewer.legend_text(index), Action::ToggleHidden(index), !take.hidden);
        }
        ui.separator();
        self.tick_item(ui, "Side by side", Action::ToggleSideBySide, self.viewer.is_side_by_side());
    }

    fn panel_switches(&mut self, ui: &mut Ui) {
        let (recipe, mut recordings) = (self.app.recipe(), self.viewer.takes.iter().map(|take| &take.recording));
        let is_doubtful = recordings.any(|take| take.reading.doubts().next().is_some() || !take.warnings.is_empty());
        for (tab, label, purpose) in TABS.into_iter().rev() {
            let is_used = match tab {
                Tab::Edit => !recipe.edits.0.is_empty(),
                Tab::Repair => !recipe.repairs.is_empty(),
                Tab::Clips => self.app.lead_row().is_some_and(|row| !row.entry.clips.is_empty()),
                Tab::Reading => !recipe.reading.words().is_empty(),
                Tab::Findings | Tab::Joints => false,
            };
            let label = match tab {
                Tab::Reading if is_doubtful => RichText::new(format!("▲ {label}")).color(self.palette.warning),
                _ => label.into(),
            };
            let is_open = self.state.tab == Some(tab);
            let switch = ui.add(Button::selectable(is_open, label)).on_hover_text(purpose);
            if is_used {
                ui.painter().circle_filled(switch.rect.right_top() + egui::vec2(-4.0, 5.0), 3.0, self.palette.accent);
            }
            if switch.clicked() {
                self.state.tab = (!is_open).then_some(tab);
            }
        }
        let switch = ui.add(Button::selectable(self.state.chart.is_some(), "Chart"));
        if switch.on_hover_text("Gaps and faults by joint, under the timeline").clicked() {
            self.state.chart = self.state.chart.is_none().then(FaultChart::default);
        }
    }
}

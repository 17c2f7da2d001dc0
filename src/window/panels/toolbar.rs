//! The menus, and the switches that open the panels.

use std::path::PathBuf;

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Align, Button, Layout, PopupCloseBehavior, RichText, Ui};

use super::browser::Purpose;
use super::style::colour;
use super::{Pass, Tab, widgets};
use crate::app::Command;
use crate::flags::Flags;
use crate::viewer::{Action, Direction, FaultChart, Layer, ReviewAction, View, key_of};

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
            if self.viewer.takes().len() > 1 {
                self.menu(ui, title("Takes"), Self::takes_menu);
            }
            for (sign, purpose, action, direction) in [
                ("↶", "Undo", ReviewAction::Undo, Direction::Earlier),
                ("↷", "Redo", ReviewAction::Redo, Direction::Later),
            ] {
                let button = Button::new(RichText::new(sign).heading()).frame_when_inactive(false);
                ui.add_enabled_ui(self.app.list().can_go(direction), |ui| {
                    self.button(ui, button, purpose, Action::Review(action))
                });
            }
            if is_roomy {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.panel_switches(ui));
            } else {
                self.menu(ui, title("Panels"), Self::panel_switches);
            }
        });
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

    /// A switch leaves its menu open, so that several can be tried.
    fn item(&mut self, ui: &mut Ui, label: &str, action: Action, is_on: Option<bool>) {
        let label = is_on.map_or_else(|| label.to_owned(), |is_on| widgets::ticked(label, is_on));
        if ui.add(Button::new(label).shortcut_text(key_of(action).unwrap_or_default())).clicked() {
            self.act(action);
            if is_on.is_none() {
                ui.close();
            }
        }
    }

    fn file_menu(&mut self, ui: &mut Ui) {
        let entries = [
            ("Open a take or a folder…", Purpose::Open, true),
            ("Add a take to compare…", Purpose::Add, self.app.can_reread()),
            ("Save as…", Purpose::Save, self.viewer.is_read()),
            ("Export the kept takes…", Purpose::Export, self.app.list().is_folder()),
        ];
        for (label, purpose, is_possible) in entries {
            if ui.add_enabled(is_possible, Button::new(label)).clicked() {
                self.browse(purpose);
                ui.close();
            }
        }
        ui.separator();
        self.item(ui, "Save a picture", Action::SavePicture, None);
        self.item(ui, "Keys and gestures", Action::ToggleHelp, None);
    }

    fn view_menu(&mut self, ui: &mut Ui) {
        for (label, action) in [
            ("From the front", Action::Look(View::Front)),
            ("From the side", Action::Look(View::Side)),
            ("From above", Action::Look(View::Top)),
            ("Frame the body", Action::Frame),
            ("Next body", Action::NextBody),
            ("Reset the camera", Action::ResetCamera),
        ] {
            self.item(ui, label, action, None);
        }
        ui.separator();
        let camera = self.viewer.camera();
        self.item(ui, "Track the body", Action::ToggleTracking, Some(camera.tracking));
        self.item(ui, "Parallel projection", Action::ToggleParallel, Some(camera.parallel));
        self.item(ui, "Mirror", Action::ToggleMirror, Some(camera.mirrored));
        self.item(ui, "Fly camera", Action::ToggleFly, Some(camera.flying.is_some()));
    }

    fn layers_menu(&mut self, ui: &mut Ui) {
        if ui.button("Choose a character…").clicked() {
            self.browse(Purpose::Character);
            ui.close();
        }
        for (label, file) in [("The mannequin", Some(PathBuf::from("mannequin"))), ("No character", None)] {
            if ui.add(Button::selectable(self.app.character() == file.as_deref(), label)).clicked() {
                self.send(Command::Character(file));
            }
        }
        ui.separator();
        let options = self.viewer.options();
        let exists = |layer| match layer {
            Layer::Room => options.room.is_some(),
            Layer::Video => options.footage.is_some(),
            _ => true,
        };
        for &(layer, label) in Layer::LABELS.iter().filter(|(layer, _)| exists(*layer)) {
            self.item(ui, label, Action::Toggle(layer), Some(self.viewer.layers().has(layer)));
        }
    }

    fn time_menu(&mut self, ui: &mut Ui) {
        for (label, action) in [
            ("Faster", Action::Faster),
            ("Slower", Action::Slower),
            ("Next frame", Action::Step(Direction::Later)),
            ("Previous frame", Action::Step(Direction::Earlier)),
            ("Next fault", Action::NextFinding),
            ("Previous fault", Action::PreviousFinding),
            ("Go to the start", Action::GoToStart),
            ("Go to the end", Action::GoToEnd),
            ("Start the loop here", Action::LoopIn),
            ("End the loop here", Action::LoopOut),
            ("Clear the loop range", Action::ClearRange),
            ("Zoom into the timeline", Action::ZoomTimeline(1.0, None)),
            ("Show the whole timeline", Action::WholeTimeline),
        ] {
            self.item(ui, label, action, None);
        }
    }

    fn takes_menu(&mut self, ui: &mut Ui) {
        for (index, take) in self.viewer.takes().iter().enumerate() {
            self.item(ui, &self.viewer.legend_text(index), Action::ToggleHidden(index), Some(!take.hidden));
        }
        ui.separator();
        self.item(ui, "Side by side", Action::ToggleSideBySide, Some(self.viewer.is_side_by_side()));
    }

    fn panel_switches(&mut self, ui: &mut Ui) {
        let (recipe, mut recordings) = (self.app.recipe(), self.viewer.takes().iter().map(|take| &take.recording));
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
                Tab::Reading if is_doubtful => RichText::new(format!("▲ {label}")).color(colour(self.palette.warning)),
                _ => label.into(),
            };
            let is_open = self.state.tab == Some(tab);
            let switch = ui.add(Button::selectable(is_open, label)).on_hover_text(purpose);
            if is_used {
                ui.painter().circle_filled(
                    switch.rect.right_top() + egui::vec2(-4.0, 5.0),
                    3.0,
                    colour(self.palette.accent),
                );
            }
            if switch.clicked() {
                self.state.tab = (!is_open).then_some(tab);
            }
        }
        let is_open = self.state.chart.is_some();
        if ui
            .add(Button::selectable(is_open, "Chart"))
            .on_hover_text("Gaps and faults by joint, under the timeline")
            .clicked()
        {
            self.state.chart = (!is_open).then(FaultChart::default);
        }
    }
}

//! What lies over the scene: tooltips for its buttons, the name of the joint under the pointer, and messages.

use egui::{Align2, Area, CursorIcon, Frame, Id, Pos2, Rect, RichText, Sense, Ui, vec2};

use super::style::{SMALL, colour};
use super::{Pass, Tab, with_key};
use crate::api::workspace::Command;
use crate::scene;
use crate::viewer::Action;

/// In points.
const WIDEST_MESSAGE: f32 = 460.0;

impl Pass<'_> {
    /// Returns where the verdict badge is.
    pub(super) fn overlays(&mut self, ui: &mut Ui, scene: Rect) -> Option<Rect> {
        let placed = |area: crate::viewer::Rect| {
            Rect::from_min_max(area.min.to_array().into(), area.max.to_array().into()).translate(scene.min.to_vec2())
        };
        let pointer = ui.interact(scene, Id::unique("scene"), Sense::hover()).hover_pos();
        if let Some(at) = pointer.filter(|_| !ui.input(|input| input.pointer.any_down())) {
            self.hover_name(ui, at, scene);
        }
        for (index, (area, action)) in self.viewer.transport().into_iter().flat_map(|bar| bar.buttons).enumerate() {
            let purpose = match action {
                Action::TogglePause => "Pause or play",
                Action::ToggleLoop => "Loop on or off",
                Action::Slower => "Slower",
                Action::Faster => "Faster",
                Action::NormalSpeed => "Back to real time",
                _ => "Keys and gestures",
            };
            ui.interact(placed(area), Id::unique(("transport", index)), Sense::hover())
                .on_hover_text(with_key(purpose, action));
        }
        self.messages(ui, scene);
        let badge = placed(scene::verdict_badge(self.viewer)?);
        let response = ui.interact(badge, Id::unique("badge"), Sense::CLICK).on_hover_cursor(CursorIcon::PointingHand);
        if response.on_hover_text("List the findings").clicked() {
            self.state.tab = (self.state.tab != Some(Tab::Findings)).then_some(Tab::Findings);
        }
        Some(badge)
    }

    fn hover_name(&self, ui: &Ui, at: Pos2, scene: Rect) {
        let (viewer, within) = (self.viewer, glam::vec2(at.x - scene.left(), at.y - scene.top()));
        let is_on_stage = within.y < viewer.stage().y && !viewer.shows_help() && !viewer.mouse_captured();
        let Some(id) = is_on_stage.then(|| viewer.joint_at(within)).flatten() else { return };
        let (painter, ink) = (ui.painter_at(scene), colour(self.palette.ink));
        let name =
            painter.layout_no_wrap(id.look_up(viewer.takes()).name.clone(), egui::FontId::proportional(SMALL), ink);
        let area = Rect::from_min_size(at + vec2(16.0, -20.0), name.size());
        painter.rect_filled(area.expand2(vec2(6.0, 4.0)), 5, colour(self.palette.hairline));
        painter.galley(area.min, name, ink);
    }

    fn messages(&mut self, ui: &Ui, scene: Rect) {
        let palette = self.palette;
        // A card is placed by its last size, so other words need another card. A count that goes up does not.
        let card = |text: &str, pivot: Align2, at: Pos2, contents: &mut dyn FnMut(&mut Ui)| {
            let id = Id::unique(text.replace(|letter: char| letter.is_ascii_digit(), ""));
            Area::new(id).pivot(pivot).fixed_pos(at).default_width(WIDEST_MESSAGE).show(ui.ctx(), |ui| {
                Frame::popup(ui.style()).inner_margin(14).show(ui, |ui| {
                    ui.set_width(WIDEST_MESSAGE.min(scene.width() - 60.0).max(120.0));
                    contents(ui);
                });
            });
        };
        if let Some(error) = self.workspace.failure() {
            card(&error.to_string(), Align2::CENTER_CENTER, scene.center(), &mut |ui| {
                ui.label(RichText::new("✖ This cannot be opened").color(colour(palette.error)));
                error.to_string().lines().for_each(|line| _ = ui.label(line.trim_start()));
            });
        }
        if let Some(message) = self.workspace.message() {
            card(&message.text, Align2::CENTER_BOTTOM, scene.center_bottom() - vec2(0.0, 64.0), &mut |ui| {
                let (outcome, details) = message.text.split_once('\n').unwrap_or((&message.text, ""));
                ui.colored_label(colour(if message.is_error { palette.error } else { palette.ink }), outcome);
                details.lines().for_each(|line| _ = self.caption(ui, line.trim_start()));
                if ui.button("Close").clicked() {
                    self.send(Command::DismissMessage);
                }
            });
        }
    }
}

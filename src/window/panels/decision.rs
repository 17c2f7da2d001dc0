//! The controls that trim, annotate, keep or reject the take on show, and how far the review has come.

use egui::{Button, Rect, RichText, Sense, Ui, vec2};

use super::browser::Purpose;
use super::style::colour;
use super::{Pass, widgets};
use crate::api::workspace::Command;
use crate::review::Choice;
use crate::viewer::{Action, ReviewAction, TakeList};

/// Sizes are in points.
const SMALL_BUTTON: f32 = 26.0;
const DECISION_HEIGHT: f32 = 32.0;

impl Pass<'_> {
    pub(super) fn decision(&mut self, ui: &mut Ui, list: &TakeList) {
        ui.spacing_mut().button_padding.x = 2.0;
        if let Some(notice) = list.notice() {
            ui.label(RichText::new(notice).small().color(colour(self.palette.warning)));
        }
        self.trim(ui, list);
        let mut note = list.current_row().entry.note.clone();
        // With one field for all takes, undoing in it would bring back another take's note.
        if ui.add(widgets::field(&mut note, "Note").id_salt(("note", list.current()))).changed() {
            self.send(Command::Note(note));
        }
        let (palette, half) = (self.palette, half_of(ui, ui.available_width()));
        ui.horizontal(|ui| {
            for (label, purpose, choice, action, tint) in [
                ("✔ Keep", "Keep this take, and go on", Choice::Keep, ReviewAction::Keep, palette.accent),
                ("⊘ Reject", "Reject this take, and go on", Choice::Reject, ReviewAction::Reject, palette.error),
            ] {
                let is_chosen = list.current_row().entry.choice == Some(choice);
                ui.scope(|ui| {
                    widgets::tint_buttons(ui, palette, tint, if is_chosen { 0.5 } else { 0.22 });
                    let button = Button::new(label).min_size(vec2(half, DECISION_HEIGHT));
                    self.button(ui, button, purpose, Action::Review(action));
                });
            }
        });
        ui.horizontal(|ui| {
            let button = |label| Button::new(label).min_size(vec2(half, 0.0));
            ui.add_enabled_ui(list.can_undo(), |ui| {
                self.button(ui, button("Undo"), "Undo the last change", Action::Review(ReviewAction::Undo))
            });
            let export = ui.add_enabled(list.count(Choice::Keep) > 0, button("Export…"));
            if export.on_hover_text("Convert the kept takes, trimmed").clicked() {
                self.browse(Purpose::Export);
            }
        });
        self.progress(ui, list);
    }

    fn trim(&mut self, ui: &mut Ui, list: &TakeList) {
        let entry = &list.current_row().entry;
        let half = half_of(ui, ui.available_width() - SMALL_BUTTON - ui.spacing().item_spacing.x);
        let from = entry.from.map_or("Start here".into(), |frame| format!("From {frame}"));
        let to = entry.to.map_or("End here".into(), |frame| format!("To {frame}"));
        ui.add_enabled_ui(self.viewer.is_read(), |ui| {
            ui.horizontal(|ui| {
                let button = |label, is_set| {
                    Button::new(RichText::new(label).small()).selected(is_set).min_size(vec2(half, 0.0))
                };
                self.button(
                    ui,
                    button(from, entry.from.is_some()),
                    "Trim what comes before this frame",
                    Action::LoopIn,
                );
                self.button(ui, button(to, entry.to.is_some()), "Trim what comes after this frame", Action::LoopOut);
                ui.add_enabled_ui(self.viewer.clock().has_range(), |ui| {
                    let clear = Button::new("✕").min_size(vec2(SMALL_BUTTON, 0.0));
                    self.button(ui, clear, "Clear the trim", Action::ClearRange);
                });
            })
        });
    }

    fn progress(&self, ui: &mut Ui, list: &TakeList) {
        let (kept, rejected, all) = (list.count(Choice::Keep), list.count(Choice::Reject), list.take_count());
        let (bar, _) = ui.allocate_exact_size(vec2(ui.available_width(), 4.0), Sense::hover());
        let palette = self.palette;
        for (takes, tint) in [(all, palette.hairline), (kept + rejected, palette.error), (kept, palette.accent)] {
            let part = Rect::from_min_size(bar.min, bar.size() * vec2(takes as f32 / all as f32, 1.0));
            ui.painter().rect_filled(part, 2, colour(tint));
        }
        self.caption(ui, format!("{} of {all} decided, {kept} kept", kept + rejected))
            .on_hover_text(format!("Each decision is saved at once in {}", list.file().display()));
    }
}

/// The width of each of two buttons. Rounding must not make them wider than `width`, or the panel would grow.
fn half_of(ui: &Ui, width: f32) -> f32 {
    ((width - ui.spacing().item_spacing.x) / 2.0).floor()
}

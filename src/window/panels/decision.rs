//! The controls that trim, annotate, keep or reject takes, and how far the review has come.

use egui::{Align, Button, Layout, Rect, RichText, Sense, Ui, vec2};

use super::browser::Purpose;
use super::style::colour;
use super::{Pass, widgets};
use crate::analysis::words::count;
use crate::app::{Command, TakeList};
use crate::review::{Choice, Review};
use crate::viewer::{Action, ReviewAction};

impl Pass<'_> {
    pub(super) fn decision(&mut self, ui: &mut Ui, list: &TakeList) {
        let (selected, entry) = (list.selected(), &list.rows()[list.current()].entry);
        if let Some(notice) = list.review_of(0).and_then(Review::notice) {
            ui.label(RichText::new(notice).small().color(colour(self.palette.warning)));
        }
        if selected.is_empty() {
            self.trim_buttons(ui);
            let mut note = entry.note.clone();
            // With one field for all takes, undoing in it would bring back another take's note.
            if ui.add(widgets::field(&mut note, "Note").id_salt(("note", list.current()))).changed() {
                self.send(Command::Note(note));
            }
        } else {
            ui.label(format!("{} selected", count(selected.len(), "take")));
            self.caption(ui, "To set their options, see Repair and Reading.");
        }
        let (palette, half) = (self.palette, widgets::column_width(ui, 2));
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 2.0;
            for (label, verb, choice, action, tint) in [
                ("✔ Keep", "Keep", Choice::Keep, ReviewAction::Keep, palette.accent),
                ("⊘ Reject", "Reject", Choice::Reject, ReviewAction::Reject, palette.error),
            ] {
                let is_chosen = selected.is_empty() && entry.choice == Some(choice);
                let what = if selected.is_empty() { "this take, and go on" } else { "the selected takes" };
                ui.scope(|ui| {
                    widgets::tint_buttons(ui, palette, tint, if is_chosen { 0.5 } else { 0.22 });
                    let button = Button::new(label).min_size(vec2(half, 32.0));
                    self.button(ui, button, &format!("{verb} {what}"), Action::Review(action));
                });
            }
        });
        self.progress(ui, list);
    }

    fn progress(&mut self, ui: &mut Ui, list: &TakeList) {
        let (kept, rejected, all) = (list.count_of("kept"), list.count_of("rejected"), list.takes().count());
        let (bar, _) = ui.allocate_exact_size(vec2(ui.available_width(), 4.0), Sense::hover());
        let palette = self.palette;
        for (takes, tint) in [(all, palette.hairline), (kept + rejected, palette.error), (kept, palette.accent)] {
            let part = Rect::from_min_size(bar.min, bar.size() * vec2(takes as f32 / all as f32, 1.0));
            ui.painter().rect_filled(part, 2, colour(tint));
        }
        ui.horizontal(|ui| {
            let file = list.review_of(0).map(|review| review.file().display().to_string()).unwrap_or_default();
            self.caption(ui, format!("{} of {all} done", kept + rejected)).on_hover_text(format!(
                "{kept} kept and {rejected} rejected. Each decision is saved at once in {file}"
            ));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.add_enabled(kept > 0, Button::new("Export…")).on_hover_text("Convert the kept takes").clicked()
                {
                    self.browse(Purpose::Export);
                }
            });
        });
    }
}

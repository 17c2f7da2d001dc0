use egui::{Align, Button, Layout, Rect, Sense, Ui, vec2};

use super::browser::Purpose;
use super::widgets::{column, field, small};
use super::{Pass, with_key};
use crate::analysis::words::count;
use crate::app::Command;
use crate::review::{Choice, Review};
use crate::viewer::{Action, Request};

impl Pass<'_> {
    pub(super) fn decision(&mut self, ui: &mut Ui) {
        let (list, palette) = (&self.app.list, self.palette);
        let (selected, entry) = (list.selected(), &list.rows[list.current].entry);
        list.review_of(0).and_then(Review::notice).map(|notice| ui.label(small(notice, palette.warning)));
        if selected.is_empty() {
            self.trim_buttons(ui);
            let mut note = entry.note.clone();
            // With one field for all takes, undoing in it would bring back another take's note.
            if ui.add(field(&mut note, "Note").id_salt(("note", list.current))).changed() {
                self.commands.push(Command::Note(note));
            }
        } else {
            ui.label(format!("{} selected", count(selected.len(), "take")));
            self.caption(ui, "To set their options, see Repair and Reading.");
        }
        let size = vec2(column(ui, 2).x, 32.0);
        let what = if selected.is_empty() { "this take, and go on" } else { "the selected takes" };
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 2.0;
            for (sign, verb, choice, action, tint) in [
                ("✔", "Keep", Choice::Keep, Action::Ask(Request::Keep), palette.accent),
                ("⊘", "Reject", Choice::Reject, Action::Ask(Request::Reject), palette.error),
            ] {
                let share = if selected.is_empty() && entry.choice == Some(choice) { 0.5 } else { 0.22 };
                let button = self.tinted(ui, Button::new(format!("{sign} {verb}")).min_size(size), tint, share);
                self.on_click(button.on_hover_text(with_key(&format!("{verb} {what}"), action)), action);
            }
        });
        self.progress(ui);
    }

    fn progress(&mut self, ui: &mut Ui) {
        let (list, palette) = (&self.app.list, self.palette);
        let (kept, rejected, all) = (list.count_of("kept"), list.count_of("rejected"), list.takes().count());
        let (bar, _) = ui.allocate_exact_size(vec2(ui.available_width(), 4.0), Sense::hover());
        for (takes, tint) in [(all, palette.hairline), (kept + rejected, palette.error), (kept, palette.accent)] {
            let part = Rect::from_min_size(bar.min, bar.size() * vec2(takes as f32 / all as f32, 1.0));
            ui.painter().rect_filled(part, 2, tint);
        }
        ui.horizontal(|ui| {
            let file = list.review_of(0).map(|review| review.file().display().to_string()).unwrap_or_default();
            let details = format!("{kept} kept and {rejected} rejected. Each decision is saved at once in {file}");
            self.caption(ui, format!("{} of {all} done", kept + rejected)).on_hover_text(details);
            let export = |ui: &mut Ui| ui.add_enabled(kept > 0, Button::new("Export…"));
            let export = ui.with_layout(Layout::right_to_left(Align::Center), export).inner;
            self.browse_on_click(export.on_hover_text("Convert the kept takes"), Purpose::Export);
        });
    }
}

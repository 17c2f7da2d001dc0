//! The parts of a take that are exported, each with its label.

use egui::{Button, Ui, vec2};

use super::{Pass, scroll_area, widgets};
use crate::app::Command;
use crate::viewer::{Action, ClipAction, ReviewAction};

/// A button's label, what it does, and its action.
type ClipButton = (&'static str, &'static str, ClipAction);

const TRIM: [ClipButton; 2] = [
    ("Start here", "Leave out what comes before this frame", ClipAction::StartHere),
    ("End here", "Leave out what comes after this frame", ClipAction::EndHere),
];
const SPLIT: [ClipButton; 1] = [("Split here", "Start another clip at this frame", ClipAction::SplitHere)];
const OF_RANGE: [ClipButton; 2] = [
    ("Make a clip", "Export the selected frames as a clip", ClipAction::AddRange),
    ("Cut out", "Leave the selected frames out", ClipAction::CutOutRange),
];

impl Pass<'_> {
    pub(super) fn clips(&mut self, ui: &mut Ui) {
        let (Some(take), Some(row)) = (self.whole_take(ui), self.app.lead_row()) else { return };
        self.saving_footer(ui);
        scroll_area("clips").show(ui, |ui| {
            self.trim_buttons(ui);
            self.clip_buttons(ui, &SPLIT, true);
            self.range_fields(ui, take);
            self.clip_buttons(ui, &OF_RANGE, self.viewer.clock().has_range());
            ui.separator();
            let mut clips = row.entry.clips.clone();
            self.caption(
                ui,
                if clips.is_empty() { "The whole take is exported." } else { "Each clip is exported under its label." },
            );
            let mut number = 0;
            clips.retain_mut(|clip| {
                let [first, last] = [clip.from.unwrap_or(0), clip.to.unwrap_or(take.frame_count() - 1)];
                let (area, response) =
                    widgets::row(ui, 22.0, self.viewer.selected_frames() == (first..last.saturating_add(1)));
                let title = widgets::frames_text(Some(first..last.saturating_add(1)));
                widgets::line(ui, area, ("✂", self.muted()), (&title, ui.visuals().text_color()), "");
                let is_removed = widgets::corner_button(ui, area, "✕").on_hover_text("Remove this clip").clicked();
                if response.on_hover_text("Select and loop these frames").clicked() {
                    self.act(Action::SetRange([first, last]));
                }
                number += 1;
                ui.add(widgets::field(&mut clip.label, "Label").id_salt(("label", self.app.lead_index(), number)));
                !is_removed
            });
            if clips != row.entry.clips {
                self.send(Command::Clips(clips));
            }
        });
    }

    pub(super) fn trim_buttons(&mut self, ui: &mut Ui) {
        self.clip_buttons(ui, &TRIM, self.viewer.is_read());
    }

    fn clip_buttons(&mut self, ui: &mut Ui, buttons: &[ClipButton], is_enabled: bool) {
        let width = widgets::column_width(ui, buttons.len());
        ui.add_enabled_ui(is_enabled, |ui| {
            ui.spacing_mut().button_padding.x = 2.0;
            ui.horizontal(|ui| {
                for &(label, purpose, action) in buttons {
                    let button = Button::new(label).min_size(vec2(width, 0.0));
                    self.button(ui, button, purpose, Action::Review(ReviewAction::Clip(action)));
                }
            })
        });
    }
}

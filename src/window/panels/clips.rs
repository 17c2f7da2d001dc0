//! The parts of a take that are exported, each with its label.

use egui::{Button, Ui};

use super::Pass;
use super::widgets::{LINE_HEIGHT, column, corner_button, field, frames_text, row, scroll_area};
use crate::app::Command;
use crate::viewer::{Action, ClipAction, Request};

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
        let (Some(take), Some(lead)) = (self.whole_take(ui), self.app.lead_row()) else { return };
        self.saving_footer(ui);
        scroll_area("clips").show(ui, |ui| {
            self.trim_buttons(ui);
            self.clip_buttons(ui, &SPLIT, true);
            self.range_fields(ui, take);
            self.clip_buttons(ui, &OF_RANGE, self.viewer.clock.has_range());
            ui.separator();
            let mut clips = lead.entry.clips.clone();
            let what =
                if clips.is_empty() { "The whole take is exported" } else { "Each clip is exported under its label" };
            self.caption(ui, format!("{what}."));
            let mut number = 0;
            clips.retain_mut(|clip| {
                let frames = clip.from.unwrap_or(0)..clip.to.map_or(take.frame_count(), |last| last.saturating_add(1));
                let (area, response) = row(ui, LINE_HEIGHT, self.viewer.selected_frames() == frames);
                self.line(ui, area, ("✂", self.palette.muted), &frames_text(Some(frames.clone())), "");
                let is_removed = corner_button(ui, area, "✕", "Remove this clip");
                let select = Action::SetRange([frames.start, frames.end - 1]);
                self.on_click(response.on_hover_text("Select and loop these frames"), select);
                number += 1;
                ui.add(field(&mut clip.label, "Label").id_salt(("label", self.app.lead_index(), number)));
                !is_removed
            });
            if clips != lead.entry.clips {
                self.commands.push(Command::Clips(clips));
            }
        });
    }

    pub(super) fn trim_buttons(&mut self, ui: &mut Ui) {
        self.clip_buttons(ui, &TRIM, self.viewer.is_read());
    }

    fn clip_buttons(&mut self, ui: &mut Ui, buttons: &[ClipButton], is_enabled: bool) {
        let size = column(ui, buttons.len());
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 2.0;
            for &(label, purpose, action) in buttons {
                let (button, action) = (Button::new(label).min_size(size), Action::Ask(Request::Clip(action)));
                ui.add_enabled_ui(is_enabled, |ui| self.button(ui, button, purpose, action));
            }
        });
    }
}

//! A switch for each repair, what it did, and the command that does the same.

use egui::{RichText, Ui};

use super::browser::{Purpose, suggested_output};
use super::style::{colour, verdict_sign};
use super::{Pass, footer, label_of, scroll_area, widgets};
use crate::api::repair::Repair;
use crate::api::workspace::{Command, RepairSummary};

impl Pass<'_> {
    pub(super) fn repair(&mut self, ui: &mut Ui) {
        footer("saving").show(ui, |ui| {
            let output = suggested_output(self.workspace, Purpose::Save).with_added_extension("csv");
            self.command_line(ui, self.workspace.save_command(&output));
            if ui.add_enabled_ui(self.viewer.is_read(), |ui| self.main_button(ui, "Save as…")).inner.clicked() {
                self.browse(Purpose::Save);
            }
        });
        scroll_area("repair").show(ui, |ui| {
            ui.scope(|ui| self.repair_switches(ui));
            ui.separator();
            self.repair_outcome(ui);
        });
    }

    fn repair_switches(&mut self, ui: &mut Ui) {
        let mut flags = self.workspace.repairs().clone();
        ui.spacing_mut().item_spacing.y = 0.0;
        flags.as_needed ^= widgets::switch(ui, self.palette, "Repair the faults", flags.as_needed)
            .on_hover_text("Repair what the checks found, and leave the rest of the take alone  (--repair)")
            .clicked();
        ui.separator();
        for repair in Repair::ALL {
            let switch = widgets::switch(ui, self.palette, &label_of(repair.name()), flags.has(repair));
            if switch.on_hover_text(format!("{}  (--{})", repair.purpose(), repair.name())).clicked() {
                flags.set(repair, !flags.has(repair));
            }
        }
        if flags != *self.workspace.repairs() {
            self.send(Command::Repair(flags));
        }
    }

    fn repair_outcome(&self, ui: &mut Ui) {
        let sentence = match self.workspace.repair_summary() {
            Some(Ok(summary)) => return self.repair_summary(ui, summary),
            Some(Err(error)) => return drop(ui.colored_label(colour(self.palette.error), error.to_string())),
            None if self.workspace.repairs().is_empty() => {
                "Switch a repair on to see it. The original stays on show as a ghost, and its file is never changed."
            }
            None if self.viewer.is_read() => "Repairing…",
            None => "A take is repaired once it has been read to its end.",
        };
        self.caption(ui, sentence);
    }

    fn repair_summary(&self, ui: &mut Ui, summary: &RepairSummary) {
        let [before, after] = summary.verdicts.map(|verdict| {
            RichText::new(format!("{} {}", verdict_sign(verdict), verdict.name()))
                .color(colour(self.palette.verdict(verdict)))
        });
        ui.horizontal(|ui| [before, "→".into(), after].map(|part| ui.label(part)));
        if summary.notes.is_empty() {
            self.caption(ui, "No finding calls for a repair, so nothing was changed.");
        }
        summary.notes.iter().for_each(|note| _ = self.caption(ui, &note.text));
    }
}

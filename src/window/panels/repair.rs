//! A switch for each repair, what the repairs did, and the faults that they may leave alone.

use egui::{RichText, Ui};

use super::browser::{Purpose, suggested_output};
use super::style::verdict_sign;
use super::widgets::{column, footer, frames_text, scroll_area};
use super::{Pass, label_of};
use crate::analysis::edit::Operation;
use crate::analysis::words::count;
use crate::api::recipe::Recipe;
use crate::api::repair::Repair;
use crate::app::{Command, MendSummary, Shared, edits_for, joints_of};
use crate::model::{Finding, Fix, Report, Verdict};
use crate::viewer::is_fault;

/// The worst findings get a switch each. Any other samples can be left alone under Edit.
const MAX_LISTED_FIXES: usize = 50;

impl Pass<'_> {
    pub(super) fn repair(&mut self, ui: &mut Ui, recipe: &mut Recipe) {
        self.saving_footer(ui);
        scroll_area("repair").show(ui, |ui| {
            ui.scope(|ui| self.repair_switches(ui, recipe));
            self.share_button(ui, Shared::Repairs);
            ui.separator();
            self.repair_outcome(ui, recipe);
            ui.collapsing(RichText::new("As flags").small(), |ui| {
                self.typed(ui, "Options", &recipe.to_string(), |text| text.parse().map(|typed| *recipe = typed));
                let output = suggested_output(self.app, Purpose::Save).with_added_extension("csv");
                self.command_line(ui, self.app.save_command(&output, &Default::default()));
            });
        });
    }

    pub(super) fn saving_footer(&mut self, ui: &mut Ui) {
        footer("saving").show(ui, |ui| {
            let review = self.app.lead_index().and_then(|row| self.app.list.review_of(row));
            let unstored = "Your changes last only until you close the window.";
            review.map_or(Some(unstored.into()), |review| review.notice()).map(|warning| self.caption(ui, warning));
            let button = ui.add_enabled_ui(self.viewer.is_read(), |ui| self.main_button(ui, "Save as…")).inner;
            let stored = review.map(|own| format!(" Your choices are stored at once in {}", own.file().display()));
            let purpose = format!("Write the take as it is shown.{}", stored.unwrap_or_default());
            self.browse_on_click(button.on_hover_text(purpose), Purpose::Save);
        });
    }

    pub(super) fn share_button(&mut self, ui: &mut Ui, part: Shared) {
        let label = match self.app.list.selected().len() {
            _ if !self.app.list.is_folder => return,
            0 => "Use for all takes".to_owned(),
            takes => format!("Use for {}", count(takes, "selected take")),
        };
        let button = ui.add(egui::Button::new(label).min_size(column(ui, 1)));
        let purpose = "Give other takes these choices in place of their own";
        self.on_click(button.on_hover_text(purpose), Command::Share(part));
    }

    fn repair_switches(&mut self, ui: &mut Ui, recipe: &mut Recipe) {
        let flags = &mut recipe.repairs;
        ui.spacing_mut().item_spacing.y = 0.0;
        flags.clean = self.switch(ui, "Clean", "Bring the take nearest to the true movement  (--clean)", flags.clean);
        let purpose = "Replace only points that are lost or impossible  (--repair)";
        flags.as_needed = self.switch(ui, "Repair the faults", purpose, flags.as_needed);
        ui.separator();
        for repair in Repair::ALL {
            let (purpose, was_on) = (format!("{}  (--{})", repair.purpose(), repair.name()), flags.has(repair));
            if self.switch(ui, &label_of(repair.name()), &purpose, was_on) != was_on {
                flags.set(repair, !was_on);
            }
            match (repair, &mut flags.fill_gaps, &mut flags.smooth) {
                (Repair::FillGaps, Some(seconds), _) => self.flag_field(ui, "Longest gap, in seconds", seconds),
                (Repair::Smooth, _, Some(hertz)) => self.flag_field(ui, "Cutoff, in Hz", hertz),
                _ => {}
            }
        }
    }

    fn repair_outcome(&mut self, ui: &mut Ui, recipe: &mut Recipe) {
        let sentence = match self.app.lead().and_then(|lead| lead.outcome.as_ref()) {
            Some(Ok(MendSummary { before: Some(before), notes, .. })) => {
                let after = self.viewer.verdict_text().map_or(before.verdict, |(verdict, _)| verdict);
                let text = |own: Verdict| RichText::new(format!("{} {}", verdict_sign(own), own.name()));
                let text = |own| text(own).color(self.palette.verdict(own));
                ui.horizontal(|ui| [text(before.verdict), "→".into(), text(after)].map(|part| ui.label(part)));
                notes.iter().for_each(|note| _ = self.caption(ui, note));
                return self.fixes(ui, before, recipe);
            }
            Some(Err(error)) => return drop(ui.colored_label(self.palette.error, error.to_string())),
            _ if recipe.repairs.is_empty() => {
                "Switch a repair on to see it. The original stays on show as a ghost, and its file is never changed."
            }
            _ if self.viewer.is_read() => "Repairing…",
            _ => "A take is repaired once it has been read to its end.",
        };
        self.caption(ui, sentence);
    }

    /// Switching a finding off refuses its fix, with `--leave`.
    fn fixes(&self, ui: &mut Ui, before: &Report, recipe: &mut Recipe) {
        let Some(take) = self.viewer.lead().map(|take| take.unrepaired()) else { return };
        let repairs = recipe.repairs.clone();
        let is_on = |repair| repairs.clean || repairs.as_needed || repairs.has(repair);
        let can_be_left = |finding: &&Finding| match finding.fix.filter(|_| is_fault(finding)) {
            Some(Fix::Unswap) => is_on(Repair::Unswap),
            Some(Fix::Despike) => is_on(Repair::Despike),
            Some(Fix::FillGaps { .. }) => is_on(Repair::FillGaps),
            Some(Fix::FixBones) => repairs.clean || repairs.as_needed,
            _ => false,
        };
        for (index, finding) in before.findings.iter().filter(can_be_left).take(MAX_LISTED_FIXES).enumerate() {
            if index == 0 {
                self.caption(ui, "Switch a fault off to leave it as recorded:");
            }
            let frames = finding.span().unwrap_or(0..take.frame_count());
            let leave = edits_for(Operation::Leave, take, &joints_of(take, finding), frames);
            let is_left = leave.iter().all(|edit| recipe.edits.0.contains(edit));
            let label = format!("{}  {}", label_of(finding.kind.name()), frames_text(finding.span()));
            if self.switch(ui, &label, &finding.message, !is_left) == is_left {
                recipe.edits.0.retain(|edit| !leave.contains(edit));
                recipe.edits.0.extend(leave.into_iter().filter(|_| !is_left));
            }
        }
    }
}

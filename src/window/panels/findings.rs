//! The list of findings. A row jumps to its frame, looks at its joint, and offers what would mend it.

use egui::{Rect, RichText, Ui, vec2};

use super::style::{SMALL, colour, sign, verdict_sign};
use super::{Pass, Tab, capitalised, footer, label_of, scroll_area, widgets};
use crate::analysis::words::count;
use crate::app::Command;
use crate::model::{Finding, Severity, Verdict};
use crate::viewer::{Action, BodyId, JointId, is_local, with_units_attached};

/// In points, for a title and two lines of the finding's sentence.
const ROW_HEIGHT: f32 = 55.0;
const TITLE_HEIGHT: f32 = 24.0;

impl Pass<'_> {
    pub(super) fn findings(&mut self, ui: &mut Ui) {
        let Some((verdict, _)) = self.viewer.verdict_text() else {
            self.caption(ui, if self.viewer.takes().is_empty() { "There is no take on show." } else { "Checking…" });
            return;
        };
        let mut findings = self.viewer.findings();
        self.verdict(ui, verdict);
        let is_fault = |finding: &Finding| finding.severity > Severity::Note;
        let (mut recipe, lead) = (self.app.recipe(), self.viewer.lead_index());
        if !recipe.repairs.clean && findings.iter().any(|(_, _, finding)| is_fault(finding) && finding.fix.is_some()) {
            let (label, flag, is_on) = match recipe.repairs.as_needed {
                false => ("Try to repair", "--repair", &mut recipe.repairs.as_needed),
                true => ("Try to clean", "--clean", &mut recipe.repairs.clean),
            };
            *is_on = self.main_button(ui, label).on_hover_text(format!("Show the take with {flag}")).clicked();
            self.choose(recipe);
        }
        let chosen = findings
            .iter()
            .find(|(body, _, finding)| body.take == lead && self.state.finding.as_ref() == Some(*finding));
        if let Some((_, _, finding)) = chosen {
            footer("remedies").show(ui, |ui| self.remedies(ui, finding));
        }
        let notes = findings.iter().filter(|(_, _, finding)| !is_fault(finding)).count();
        if notes > 0 {
            let label = format!("Show {}", count(notes, "note"));
            let switch = widgets::switch(ui, self.palette, &label, self.state.shows_notes);
            self.state.shows_notes ^=
                switch.on_hover_text("Notes are harmless, and do not affect the verdict").clicked();
        }
        ui.separator();
        findings.retain(|(_, _, finding)| self.state.shows_notes || is_fault(finding));
        // Where there are several bodies, a further line says whose finding it is.
        let is_named = self.viewer.takes().iter().map(|take| take.recording.bodies.len()).sum::<usize>() > 1;
        let height = ROW_HEIGHT + if is_named { 14.0 } else { 0.0 };
        ui.spacing_mut().item_spacing.y = 0.0;
        scroll_area("findings").show_rows(ui, height, findings.len(), |ui, places| {
            for (body, span, finding) in &findings[places] {
                if self.finding_row(ui, height, is_named.then_some(*body), finding) {
                    self.state.finding = Some((*finding).clone());
                    self.commands.extend(span.iter().map(|span| Command::View(Action::PauseAt(span.start))));
                    let joint = finding.joints.first().filter(|_| is_local(finding));
                    self.act(joint.map_or(Action::Frame, |&joint| Action::LookAt(JointId { body: *body, joint })));
                }
            }
        });
    }

    fn remedies(&mut self, ui: &mut Ui, finding: &Finding) {
        self.caption(ui, capitalised(&with_units_attached(&finding.message)) + ".");
        // The findings on show may be about the take before the last edit.
        if self.app.is_busy() {
            ui.disable();
        }
        for (label, recipe) in self.app.remedies(finding) {
            if self.main_button(ui, &label).clicked() {
                self.send(Command::Recipe(recipe.into()));
            }
        }
        if let Some((joints, frames)) = self.app.samples_of(finding)
            && ui.add(egui::Button::new("Edit by hand").min_size(vec2(widgets::column_width(ui, 1), 0.0))).clicked()
        {
            self.select(&joints, Some(frames));
            self.state.tab = Some(Tab::Edit);
        }
    }

    fn verdict(&self, ui: &mut Ui, verdict: Verdict) {
        let title = format!("{}  Verdict: {}", verdict_sign(verdict), verdict.name());
        ui.label(RichText::new(title).heading().color(colour(self.palette.verdict(verdict))));
        self.caption(ui, capitalised(verdict.advice()) + ".");
    }

    /// Returns whether it was clicked.
    fn finding_row(&self, ui: &mut Ui, height: f32, owner: Option<BodyId>, finding: &Finding) -> bool {
        let (ink, frames) = (colour(self.palette.ink), widgets::frames_text(finding.span()));
        let (area, response) = widgets::row(ui, height, self.state.finding.as_ref() == Some(finding));
        let mark = (sign(finding.severity), colour(self.palette.severity(finding.severity)));
        let title = Rect::from_min_size(area.min, vec2(area.width(), TITLE_HEIGHT));
        widgets::line(ui, title, mark, (&label_of(finding.kind.name()), ink), &frames);
        let (corner, width) = (area.min + vec2(18.0, TITLE_HEIGHT - 2.0), area.width() - 18.0);
        if let Some(body) = owner {
            widgets::write(ui, corner, (width, 1), SMALL, ink, &self.viewer.body_name(body));
        }
        let sentence = with_units_attached(&finding.message);
        widgets::write(ui, corner + vec2(0.0, height - ROW_HEIGHT), (width, 2), SMALL, self.muted(), &sentence);
        response.on_hover_text(&finding.message).clicked()
    }
}

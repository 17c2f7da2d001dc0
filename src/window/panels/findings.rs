//! The list of findings. A row jumps to its frame, looks at its joint, and offers what would mend it.

use std::cmp::Reverse;

use egui::{RichText, Ui, vec2};

use super::style::{sign, verdict_sign};
use super::widgets::{LINE_HEIGHT, column, footer, frames_text, row, scroll_area, write_within};
use super::{Pass, Tab, capitalised, label_of};
use crate::analysis::words::count;
use crate::api::recipe::Recipe;
use crate::model::Finding;
use crate::viewer::{Action, BodyId, ClipAction, JointId, Request, is_fault, is_local, with_units_attached};

/// In points, for a title and two lines of the finding's sentence.
const ROW_HEIGHT: f32 = 55.0;

impl Pass<'_> {
    pub(super) fn findings(&mut self, ui: &mut Ui, recipe: &mut Recipe) {
        let Some((verdict, _)) = self.viewer.verdict_text() else {
            self.caption(ui, if self.viewer.takes.is_empty() { "There is no take on show." } else { "Checking…" });
            return;
        };
        let title = format!("{}  Verdict: {}", verdict_sign(verdict), verdict.name());
        ui.label(RichText::new(title).heading().color(self.palette.verdict(verdict)));
        self.caption(ui, capitalised(verdict.advice()) + ".");
        let mut findings = Vec::from_iter(self.viewer.findings());
        findings.sort_by_key(|(_, _, finding)| (Reverse(finding.severity), finding.span().map(|frames| frames.start)));
        if !recipe.repairs.clean && findings.iter().any(|(_, _, finding)| is_fault(finding) && finding.fix.is_some()) {
            let (label, flag, is_on) = match recipe.repairs.as_needed {
                false => ("Try to repair", "--repair", &mut recipe.repairs.as_needed),
                true => ("Try to clean", "--clean", &mut recipe.repairs.clean),
            };
            *is_on = self.main_button(ui, label).on_hover_text(format!("Show the take with {flag}")).clicked();
        }
        let mut of_lead = self.viewer.lead().into_iter().flat_map(|take| take.findings());
        if let Some((_, chosen)) = of_lead.find(|(_, finding)| self.state.finding.as_ref() == Some(finding)) {
            footer("remedies").show(ui, |ui| self.remedies(ui, chosen, recipe));
        }
        let notes = findings.iter().filter(|(_, _, finding)| !is_fault(finding)).count();
        if notes > 0 {
            let purpose = "Notes are harmless, and do not affect the verdict";
            let label = format!("Show {}", count(notes, "note"));
            self.state.shows_notes = self.switch(ui, &label, purpose, self.state.shows_notes);
        }
        ui.separator();
        findings.retain(|(_, _, finding)| self.state.shows_notes || is_fault(finding));
        // Where there are several bodies, a further line says whose finding it is.
        let is_named = self.viewer.has_several_bodies();
        let height = ROW_HEIGHT + if is_named { 14.0 } else { 0.0 };
        ui.spacing_mut().item_spacing.y = 0.0;
        scroll_area("findings").show_rows(ui, height, findings.len(), |ui, places| {
            for (body, span, finding) in &findings[places] {
                if self.finding_row(ui, height, is_named.then_some(*body), finding) {
                    self.state.finding = Some((*finding).clone());
                    span.iter().for_each(|span| self.act(Action::PauseAt(span.start)));
                    let joint = finding.joints.first().filter(|_| is_local(finding));
                    self.act(joint.map_or(Action::Frame, |&joint| Action::LookAt(JointId { body: *body, joint })));
                }
            }
        });
    }

    fn remedies(&mut self, ui: &mut Ui, finding: &Finding, recipe: &mut Recipe) {
        self.caption(ui, capitalised(&with_units_attached(&finding.message)) + ".");
        // The findings on show may be about the take before the last edit.
        if self.app.is_busy() {
            ui.disable();
        }
        for (label, mended) in self.app.remedies(finding) {
            if self.main_button(ui, &label).clicked() {
                *recipe = mended;
            }
        }
        let Some(((joints, frames), take)) = self.app.samples_of(finding).zip(self.viewer.lead()) else { return };
        // At an end of the take, there is nothing on one side to estimate points from.
        let is_at_one_end = (frames.start == 0) != (frames.end == take.unrepaired().frame_count());
        if is_at_one_end && self.main_button(ui, "Cut out these frames").clicked() {
            self.act(Action::SetRange([frames.start, frames.end - 1]));
            self.act(Action::Ask(Request::Clip(ClipAction::CutOutRange)));
            self.act(Action::ClearRange);
        }
        if ui.add(egui::Button::new("Edit by hand").min_size(column(ui, 1))).clicked() {
            self.select(&joints, Some(frames));
            self.state.tab = Some(Tab::Edit);
        }
    }

    /// Returns whether it was clicked.
    fn finding_row(&self, ui: &mut Ui, height: f32, owner: Option<BodyId>, finding: &Finding) -> bool {
        let (area, response) = row(ui, height, self.state.finding.as_ref() == Some(finding));
        let title = area.with_max_y(area.top() + LINE_HEIGHT);
        let mark = (sign(finding.severity), self.palette.severity(finding.severity));
        self.line(ui, title, mark, &label_of(finding.kind.name()), &frames_text(finding.span()));
        let (corner, width) = (title.left_bottom() + vec2(18.0, -1.0), area.width() - 18.0);
        if let Some(body) = owner {
            write_within(ui, corner, (width, 1), self.palette.ink, &self.viewer.body_name(body));
        }
        let sentence = with_units_attached(&finding.message);
        write_within(ui, corner + vec2(0.0, height - ROW_HEIGHT), (width, 2), self.palette.muted, &sentence);
        response.on_hover_text(&finding.message).clicked()
    }
}

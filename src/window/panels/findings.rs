//! The list of findings. A row jumps to its frame and looks at its joint.

use std::ops::Range;

use egui::{Rect, RichText, Ui, vec2};

use super::style::{SMALL, colour, sign, verdict_sign};
use super::{Pass, Tab, capitalised, label_of, scroll_area, widgets};
use crate::analysis::words::count;
use crate::api::repair::{Repair, RepairFlags};
use crate::api::workspace::Command;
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
        let has_repair = |finding: &Finding| finding.fix.and_then(Repair::for_fix).is_some();
        if !self.workspace.repairs().as_needed
            && findings.iter().any(|(_, _, finding)| is_fault(finding) && has_repair(finding))
            && self.main_button(ui, "Try to repair").on_hover_text("Show the take repaired (--repair)").clicked()
        {
            self.send(Command::Repair(RepairFlags { as_needed: true, ..self.workspace.repairs().clone() }));
            self.state.tab = Some(Tab::Repair);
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
                if self.finding_row(ui, height, is_named.then_some(*body), span.as_ref(), finding) {
                    self.commands.extend(span.iter().map(|span| Command::View(Action::PauseAt(span.start))));
                    let joint = finding.joints.first().filter(|_| is_local(finding));
                    self.act(joint.map_or(Action::Frame, |&joint| Action::LookAt(JointId { body: *body, joint })));
                }
            }
        });
    }

    fn verdict(&self, ui: &mut Ui, verdict: Verdict) {
        let title = format!("{}  Verdict: {}", verdict_sign(verdict), verdict.name());
        ui.label(RichText::new(title).heading().color(colour(self.palette.verdict(verdict))));
        self.caption(ui, capitalised(verdict.advice()) + ".");
    }

    /// Returns whether it was clicked.
    fn finding_row(
        &self,
        ui: &mut Ui,
        height: f32,
        owner: Option<BodyId>,
        span: Option<&Range<f64>>,
        finding: &Finding,
    ) -> bool {
        let (clock, ink) = (self.viewer.clock(), colour(self.palette.ink));
        let is_now = clock.paused && span.is_some_and(|span| span.contains(&clock.time));
        let (area, response) = widgets::row(ui, height, is_now);
        let frames = match finding.span() {
            Some(frames) if frames.len() == 1 => format!("frame {}", frames.start),
            Some(frames) => format!("{}–{}", frames.start, frames.end - 1),
            None => "whole take".to_owned(),
        };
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

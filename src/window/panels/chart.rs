//! Gaps and faults by joint, on the time axis of the timeline above.

use egui::{Rect, Response, Sense, StrokeKind, Ui, vec2};

use super::Pass;
use super::widgets::{scroll_area, write_within};
use crate::model::Severity;
use crate::viewer::{Action, ChartRow, Fault, FaultSpan, JointId, Transport};

/// Sizes are in points.
const ROW_HEIGHT: f32 = 17.0;
const NARROWEST_MARK: f32 = 2.0;

impl Pass<'_> {
    pub(super) fn chart(&mut self, ui: &mut Ui) {
        let Some(mut chart) = self.state.chart.take() else { return };
        chart.update(self.viewer);
        ui.add_space(5.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        let rows = &chart.rows;
        if let Some(bar) = self.viewer.transport().filter(|_| !rows.is_empty()) {
            scroll_area("chart").show_rows(ui, ROW_HEIGHT, rows.len(), |ui, places| {
                rows[places].iter().for_each(|row| self.chart_row(ui, row, &bar));
            });
        } else {
            let text = if rows.is_empty() { "No joint has a gap or a fault." } else { "The chart needs the timeline." };
            ui.centered_and_justified(|ui| self.caption(ui, text));
        }
        self.state.chart = Some(chart);
    }

    fn chart_row(&mut self, ui: &mut Ui, row: &ChartRow, bar: &Transport) {
        let (viewer, palette, clock) = (self.viewer, self.palette, &self.viewer.clock);
        let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click_and_drag());
        let id = row.joint.map(|joint| JointId { body: row.body, joint });
        let mut name = id.map_or("Whole body", |id| &id.look_up(&viewer.takes).name).to_owned();
        if viewer.has_several_bodies() {
            name = format!("{name} · {}", viewer.body_name(row.body));
        }
        let (x_of, time_at) = (|time| area.left() + bar.x_of(time), |at: egui::Pos2| bar.time_at(at.x - area.left()));
        let is_selected = viewer.selected_joints().any(|joint| Some(joint) == id);
        if is_selected && clock.has_range() {
            let range = clock.range(&viewer.timeline());
            let selection = area.with_min_x(x_of(range.start)).with_max_x(x_of(range.end));
            ui.painter().rect_filled(selection, 0, ui.visuals().selection.bg_fill);
        }
        let ink = if response.hovered() || is_selected { palette.ink } else { palette.muted };
        write_within(ui, area.min + vec2(16.0, 2.0), (bar.track.min.x - 22.0, 1), ink, &name);
        ui.painter().hline(x_of(bar.timeline.start)..=x_of(bar.timeline.end), area.center().y, (1.0, palette.hairline));
        let pointed_at = self.fault_marks(ui, &response, &row.faults, bar);
        if bar.timeline.contains(&clock.time) {
            ui.painter().vline(x_of(clock.time), area.y_range(), (1.0, palette.ink.faded(0.6)));
        }
        if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            let is_on_name = at.x < x_of(bar.timeline.start);
            self.act(match (id, &pointed_at) {
                (Some(id), _) if is_on_name && viewer.is_selecting => Action::Select(id, !is_selected),
                _ if is_on_name => Action::Inspect(id),
                (_, Some((_, span))) => Action::PauseAt(time_at(at).min(span.end.next_down()).max(span.start)),
                _ => Action::PauseAt(time_at(at)),
            });
        }
        let ends = ui.input(|input| input.pointer.press_origin()).zip(response.interact_pointer_pos());
        if let Some((start, end)) = ends.filter(|_| response.dragged() && row.body.take == viewer.lead_index()) {
            if !is_selected {
                self.select(row.joint.map(|joint| (row.body.body, joint)).as_slice(), None);
            }
            let [a, b] = [start, end].map(|at| viewer.recorded_frame(time_at(at)));
            self.act(Action::SetRange([a.min(b), a.max(b)]));
        }
        let fault = match pointed_at {
            Some((Fault::Missing, _)) => "missing".to_owned(),
            Some((Fault::Found(level, kind), _)) => format!("{} ({})", kind.name().replace('_', " "), level.name()),
            None => return,
        };
        response.on_hover_text_at_pointer(format!("{name}: {fault}"));
    }

    /// Returns the fault under the pointer.
    fn fault_marks(&self, ui: &Ui, row: &Response, faults: &[FaultSpan], bar: &Transport) -> Option<FaultSpan> {
        let (mut last, mut pointed_at) = (None, None);
        let (painter, palette) = (ui.painter(), self.palette);
        let shown = &bar.timeline;
        for (fault, span) in faults.iter().filter(|(_, span)| span.end > shown.start && span.start < shown.end) {
            let [left, right] = [span.start, span.end].map(|time| row.rect.left() + bar.x_of(time));
            let right = right.max(left + NARROWEST_MARK);
            // Thousands of faults make no more shapes than the row has room for.
            if last.replace((*fault, right as i32)) == Some((*fault, right as i32)) {
                continue;
            }
            let half = match fault {
                Fault::Found(Severity::Note, _) => 1.5,
                Fault::Found(Severity::Warning, _) => 3.5,
                Fault::Found(Severity::Error, _) | Fault::Missing => 6.0,
            };
            let mark = Rect::from_x_y_ranges(left..=right, row.rect.center().y - half..=row.rect.center().y + half);
            match fault {
                Fault::Missing => painter.rect(mark, 1, palette.background, (1.0, palette.muted), StrokeKind::Inside),
                Fault::Found(severity, _) => painter.rect_filled(mark, 1, palette.severity(*severity)),
            };
            if row.hover_pos().is_some_and(|at| (left - 3.0..right + 3.0).contains(&at.x)) {
                pointed_at = Some((*fault, span.clone()));
            }
        }
        pointed_at
    }
}

//! Gaps and faults by joint, on the time axis of the timeline above.

use egui::{Rect, Sense, Stroke, Ui, pos2, vec2};

use super::style::{SMALL, colour};
use super::{Pass, scroll_area, widgets};
use crate::model::Severity;
use crate::viewer::{Action, ChartRow, Fault, JointId, Transport};

/// Sizes are in points.
const ROW_HEIGHT: f32 = 17.0;
const NARROWEST_MARK: f32 = 2.0;

impl Pass<'_> {
    pub(super) fn chart(&mut self, ui: &mut Ui) {
        let Some(mut chart) = self.state.chart.take() else { return };
        chart.update(self.viewer);
        ui.add_space(5.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        match self.viewer.transport().filter(|_| !chart.rows.is_empty()) {
            Some(bar) => {
                _ = scroll_area("chart").show_rows(ui, ROW_HEIGHT, chart.rows.len(), |ui, places| {
                    chart.rows[places].iter().for_each(|row| self.chart_row(ui, row, &bar));
                })
            }
            None => {
                _ = ui.centered_and_justified(|ui| {
                    self.caption(
                        ui,
                        if chart.rows.is_empty() {
                            "No joint has a gap or a fault."
                        } else {
                            "The chart needs the timeline."
                        },
                    )
                })
            }
        }
        self.state.chart = Some(chart);
    }

    fn chart_row(&mut self, ui: &mut Ui, row: &ChartRow, bar: &Transport) {
        let (viewer, palette) = (self.viewer, self.palette);
        let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click_and_drag());
        let id = row.joint.map(|joint| JointId { body: row.body, joint });
        let mut name = id.map_or("Whole body", |id| &id.look_up(viewer.takes()).name).to_owned();
        if viewer.takes().len() > 1 || viewer.takes()[0].recording.bodies.len() > 1 {
            name = format!("{name} · {}", viewer.body_name(row.body));
        }
        let is_selected = viewer.selected_joints().any(|joint| Some(joint) == id);
        if is_selected && viewer.clock().has_range() {
            let range = viewer.clock().range(&viewer.timeline());
            let [left, right] = [range.start, range.end].map(|time| area.left() + bar.x_of(time));
            ui.painter().rect_filled(
                Rect::from_x_y_ranges(left..=right, area.y_range()),
                0,
                ui.visuals().selection.bg_fill,
            );
        }
        let ink = colour(if response.hovered() || is_selected { palette.ink } else { palette.muted });
        widgets::write(ui, area.min + vec2(16.0, 2.0), (bar.track.min.x - 22.0, 1), SMALL, ink, &name);

        let (x_of, painter) = (|time| area.left() + bar.x_of(time), ui.painter());
        painter.hline(
            x_of(bar.timeline.start)..=x_of(bar.timeline.end),
            area.center().y,
            Stroke::new(1.0, colour(palette.hairline)),
        );
        let (mut last, mut pointed_at) = (None, None);
        for (fault, span) in
            row.faults.iter().filter(|(_, span)| span.end > bar.timeline.start && span.start < bar.timeline.end)
        {
            let (left, right) = (x_of(span.start), x_of(span.end).max(x_of(span.start) + NARROWEST_MARK));
            // Thousands of faults make no more shapes than the row has room for.
            if last.replace((*fault, right as i32)) == Some((*fault, right as i32)) {
                continue;
            }
            let half = match fault {
                Fault::Found(Severity::Note, _) => 1.5,
                Fault::Found(Severity::Warning, _) => 3.5,
                Fault::Found(Severity::Error, _) | Fault::Missing => 6.0,
            };
            let mark = Rect::from_min_max(pos2(left, area.center().y - half), pos2(right, area.center().y + half));
            match fault {
                Fault::Missing => painter.rect(
                    mark,
                    1,
                    colour(palette.background),
                    Stroke::new(1.0, self.muted()),
                    egui::StrokeKind::Inside,
                ),
                Fault::Found(severity, _) => painter.rect_filled(mark, 1, colour(palette.severity(*severity))),
            };
            if response.hover_pos().is_some_and(|at| (left - 3.0..right + 3.0).contains(&at.x)) {
                pointed_at = Some((fault, span));
            }
        }
        if bar.timeline.contains(&viewer.clock().time) {
            painter.vline(x_of(viewer.clock().time), area.y_range(), Stroke::new(1.0, colour(palette.ink.faded(0.6))));
        }
        match response.interact_pointer_pos().filter(|_| response.clicked()).map(|at| at.x - area.left()) {
            Some(x) if x < bar.track.min.x => match id.filter(|_| viewer.is_selecting()) {
                Some(id) => self.act(Action::Select(id, !is_selected)),
                None => self.act(Action::Inspect(id)),
            },
            Some(x) => {
                let time = bar.time_at(x);
                self.act(Action::PauseAt(
                    pointed_at.map_or(time, |(_, span)| time.min(span.end.next_down()).max(span.start)),
                ));
            }
            None => {}
        }
        let ends = ui.input(|input| input.pointer.press_origin()).zip(response.interact_pointer_pos());
        if let Some((start, end)) = ends.filter(|_| response.dragged() && row.body.take == viewer.lead_index()) {
            if !is_selected {
                self.select(row.joint.map(|joint| (row.body.body, joint)).as_slice(), None);
            }
            let [a, b] = [start, end].map(|at| viewer.recorded_frame(bar.time_at(at.x - area.left())));
            self.act(Action::SetRange([a.min(b), a.max(b)]));
        }
        match pointed_at {
            Some((Fault::Missing, _)) => _ = response.on_hover_text_at_pointer(format!("{name}: missing")),
            Some((Fault::Found(severity, kind), _)) => {
                _ = response.on_hover_text_at_pointer(format!(
                    "{name}: {} ({})",
                    kind.name().replace('_', " "),
                    severity.name()
                ))
            }
            None => {}
        }
    }
}

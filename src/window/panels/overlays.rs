//! What lies over the scene in the window alone: tooltips, the selection, the clips, and messages.

use egui::{Align2, Area, CursorIcon, Frame, Id, Pos2, Rect, Sense, StrokeKind, Ui, vec2};

use super::browser::Purpose;
use super::style::SMALL;
use super::widgets::{write, write_within};
use super::{Pass, Tab, with_key};
use crate::app::Command;
use crate::read::Source;
use crate::scene;
use crate::viewer::Action;

/// In points.
const WIDEST_MESSAGE: f32 = 460.0;

impl Pass<'_> {
    /// Returns where the verdict badge is.
    pub(super) fn overlays(&mut self, ui: &mut Ui, scene: Rect) -> Option<Rect> {
        let placed = |area: crate::viewer::Rect| Rect::from_min_max(place(scene, area.min), place(scene, area.max));
        let pointer = ui.interact(scene, Id::unique("scene"), Sense::hover()).hover_pos();
        if let Some(at) = pointer.filter(|_| !ui.input(|input| input.pointer.any_down())) {
            self.hover_name(ui, at, scene);
        }
        for (index, (area, action)) in self.viewer.transport().into_iter().flat_map(|bar| bar.buttons).enumerate() {
            let purpose = match action {
                Action::TogglePause => "Pause or play",
                Action::ToggleLoop => "Loop on or off",
                Action::Slower => "Slower",
                Action::Faster => "Faster",
                Action::NormalSpeed => "Back to real time",
                _ => "Keys and gestures",
            };
            let button = ui.interact(placed(area), Id::unique(("transport", index)), Sense::hover());
            button.on_hover_text(with_key(purpose, action));
        }
        if !self.viewer.shows_help {
            self.selection(ui, scene);
            self.clips_on_timeline(ui, scene);
            self.invitation(ui, scene);
        }
        self.messages(ui, scene);
        let badge = placed(scene::verdict_badge(self.viewer)?);
        let response = ui.interact(badge, Id::unique("badge"), Sense::CLICK).on_hover_cursor(CursorIcon::PointingHand);
        if response.on_hover_text("List the findings").clicked() {
            self.state.tab = (self.state.tab != Some(Tab::Findings)).then_some(Tab::Findings);
        }
        Some(badge)
    }

    fn selection(&self, ui: &Ui, scene: Rect) {
        let (viewer, lens) = (self.viewer, self.viewer.lens());
        let painter = ui.painter_at(scene.with_max_y(scene.top() + viewer.stage().y));
        let selected = viewer.selected_joints().filter(|_| viewer.is_selecting);
        for spot in selected.filter_map(|id| lens.point(viewer.point_of(id)?)) {
            let area = Rect::from_center_size(place(scene, spot.at), vec2(18.0, 18.0));
            painter.rect_stroke(area, 3, (1.5, self.palette.ink), StrokeKind::Outside);
        }
    }

    /// Each clip is a labelled box around its part of the track.
    fn clips_on_timeline(&self, ui: &Ui, scene: Rect) {
        let (viewer, palette) = (self.viewer, self.palette);
        let Some(((bar, take), row)) = viewer.transport().zip(viewer.lead()).zip(self.app.lead_row()) else { return };
        let (spans, top) = (take.clips.iter().map(|span| take.on_timeline(span)), scene.top() + bar.bar.min.y);
        for (span, clip) in spans.clone().zip(row.entry.exported_clips()).filter(|(span, _)| bar.shows(span)) {
            let [left, right] = [span.start, span.end].map(|time| scene.left() + bar.x_of(time));
            let area = Rect::from_x_y_ranges(left..=right, top + 2.0..=top + 29.0);
            ui.painter().rect(area, 3, palette.accent.faded(0.12), (1.0, palette.accent), StrokeKind::Inside);
            write_within(ui, area.min + vec2(4.0, 1.0), (area.width() - 8.0, 1), palette.ink, &clip.label);
        }
        if !take.clips.is_empty() && !spans.clone().any(|span| span.contains(&viewer.clock.time)) {
            let at = scene.min + vec2(scene.width() - 16.0, bar.top() - 12.0);
            write(ui, at, Align2::RIGHT_CENTER, palette.warning, "✂ This frame is not exported");
        }
    }

    fn invitation(&mut self, ui: &mut Ui, scene: Rect) {
        if self.app.list.sources().eq([&Source::Demo]) && scene.width() > WIDEST_MESSAGE {
            let (corner, size) =
                (scene.min + vec2(scene.width() - 16.0, self.viewer.stage().y - 16.0), vec2(190.0, 52.0));
            Area::new(Id::unique("invitation")).fixed_pos(corner - size).default_size(size).show(ui.ctx(), |ui| {
                ui.set_width(size.x);
                self.caption(ui, "This is a synthetic demo.");
                self.browse_on_click(self.main_button(ui, "Open your own take…"), Purpose::Open);
            });
        }
    }

    fn hover_name(&self, ui: &Ui, at: Pos2, scene: Rect) {
        let (viewer, within) = (self.viewer, glam::vec2(at.x - scene.left(), at.y - scene.top()));
        let is_on_stage = within.y < viewer.stage().y && !viewer.shows_help && !viewer.mouse_captured;
        let Some(id) = is_on_stage.then(|| viewer.joint_at(within)).flatten() else { return };
        let (painter, ink, font) = (ui.painter_at(scene), self.palette.ink.into(), egui::FontId::proportional(SMALL));
        let name = painter.layout_no_wrap(id.look_up(&viewer.takes).name.clone(), font, ink);
        let area = Rect::from_min_size(at + vec2(16.0, -20.0), name.size());
        painter.rect_filled(area.expand2(vec2(6.0, 4.0)), 5, self.palette.hairline);
        painter.galley(area.min, name, ink);
    }

    fn messages(&mut self, ui: &Ui, scene: Rect) {
        if let Some(error) = self.app.failure.as_ref().map(ToString::to_string) {
            card(ui, scene, &error, (Align2::CENTER_CENTER, scene.center()), |ui| {
                ui.colored_label(self.palette.error, "✖ This cannot be opened");
                error.lines().for_each(|line| _ = ui.label(line.trim_start()));
            });
        }
        let Some(message) = self.app.message() else { return };
        let ink = if message.is_ok() { self.palette.ink } else { self.palette.error };
        let text = message.unwrap_or_else(|error| error.to_string());
        card(ui, scene, &text, (Align2::CENTER_BOTTOM, scene.center_bottom() - vec2(0.0, 64.0)), |ui| {
            let (outcome, details) = text.split_once('\n').unwrap_or((&text, ""));
            ui.colored_label(ink, outcome);
            let lines = |ui: &mut Ui| details.lines().for_each(|line| _ = self.caption(ui, line.trim_start()));
            egui::ScrollArea::vertical().max_height(scene.height() / 2.0).show(ui, lines);
            self.on_click(ui.button("Close"), Command::Tell(None));
        });
    }
}

/// A card is placed by its last size, so other words need another card. A count that goes up does not.
fn card(ui: &Ui, scene: Rect, text: &str, (pivot, at): (Align2, Pos2), contents: impl FnOnce(&mut Ui)) {
    let id = Id::unique(text.replace(|letter: char| letter.is_ascii_digit(), ""));
    Area::new(id).pivot(pivot).fixed_pos(at).default_width(WIDEST_MESSAGE).show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).inner_margin(14).show(ui, |ui| {
            ui.set_width(WIDEST_MESSAGE.min(scene.width() - 60.0).max(120.0));
            contents(ui);
        });
    });
}

/// Where a point of the scene is in the window.
fn place(scene: Rect, point: glam::Vec2) -> Pos2 {
    scene.min + vec2(point.x, point.y)
}

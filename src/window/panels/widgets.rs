//! The parts that several panels are made of: rows of lists, text, fields and switches.

use std::ops::Range;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Button, Color32, FontId, Pos2, Rect, Response, Sense, TextEdit, Ui, vec2};

use super::style::{SMALL, TEXT, colour};
use crate::scene::{Colour, Palette};

/// Sizes are in points.
const SWITCH: egui::Vec2 = vec2(26.0, 15.0);
const SWITCH_ROW_HEIGHT: f32 = 26.0;

/// An empty row of a list, lit if it is selected or under the pointer.
pub fn row(ui: &mut Ui, height: f32, is_selected: bool) -> (Rect, Response) {
    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::CLICK);
    if is_selected || response.hovered() {
        let visuals = ui.visuals();
        let fill = if is_selected { visuals.selection.bg_fill } else { visuals.widgets.inactive.weak_bg_fill };
        ui.painter().rect_filled(area, 5, fill);
    }
    (area.shrink2(vec2(7.0, 0.0)), response)
}

/// Writes one line, and returns where it is.
pub fn text(ui: &Ui, at: Pos2, anchor: Align2, size: f32, colour: Color32, text: &str) -> Rect {
    ui.painter().text(at, anchor, text, FontId::proportional(size), colour)
}

/// Writes at most so many lines from a top left corner, and ends in an ellipsis if the text has more.
pub fn write(ui: &Ui, corner: Pos2, (max_width, max_rows): (f32, usize), size: f32, colour: Color32, text: &str) {
    let mut job = LayoutJob::simple(text.to_owned(), FontId::proportional(size), colour, max_width);
    job.wrap = TextWrapping { max_width, max_rows, break_anywhere: max_rows == 1, ..TextWrapping::default() };
    ui.painter().galley(corner, ui.painter().layout_job(job), colour);
}

/// Fills a line of a row: a sign, a name, and a remark at the right.
pub fn line(ui: &Ui, area: Rect, sign: (&str, Color32), name: (&str, Color32), remark: &str) {
    text(ui, area.left_center() + vec2(5.0, 0.0), Align2::CENTER_CENTER, SMALL, sign.1, sign.0);
    let remark = text(ui, area.right_center(), Align2::RIGHT_CENTER, SMALL, ui.visuals().weak_text_color(), remark);
    let left = area.left_center() + vec2(18.0, 0.0);
    text(ui, left, Align2::LEFT_CENTER, TEXT, name.1, &elide_middle(ui, name.0, remark.left() - left.x - 6.0));
}

/// A name on one line of at most this width. Names in a series differ at their start or at their end.
pub fn elide_middle(ui: &Ui, name: &str, width: f32) -> String {
    let letters: Vec<char> = name.chars().map(|letter| if letter.is_control() { ' ' } else { letter }).collect();
    let (mut shown, mut kept) = (String::from_iter(&letters), letters.len());
    loop {
        let needed = ui.painter().layout_no_wrap(shown.clone(), FontId::proportional(TEXT), Color32::WHITE).size().x;
        if needed <= width || kept == 0 {
            return shown;
        }
        kept = ((kept as f32 * width / needed) as usize).min(kept - 1);
        let (start, end) = (&letters[..kept.div_ceil(2)], &letters[letters.len() - kept / 2..]);
        shown = start.iter().chain(&['…']).chain(end).collect();
    }
}

/// The width of each of some buttons in a row. Rounding must not make them too wide, or the panel would grow.
pub fn column_width(ui: &Ui, columns: usize) -> f32 {
    ((ui.available_width() + ui.spacing().item_spacing.x) / columns as f32 - ui.spacing().item_spacing.x).floor()
}

/// A small button at the right end of a row.
pub fn corner_button(ui: &mut Ui, row: Rect, sign: &str) -> Response {
    let area = Align2::RIGHT_CENTER.align_size_within_rect(vec2(20.0, 20.0), row);
    ui.place(area, Button::new(sign).small().frame(false))
}

pub fn ticked(label: &str, is_on: bool) -> String {
    format!("{}  {label}", if is_on { "☑" } else { "☐" })
}

pub fn frames_text(frames: Option<Range<usize>>) -> String {
    match frames {
        Some(frames) if frames.len() == 1 => format!("frame {}", frames.start),
        Some(frames) => format!("{}–{}", frames.start, frames.end - 1),
        None => "whole take".to_owned(),
    }
}

/// A text field as wide as its panel.
pub fn field<'a>(text: &'a mut String, hint: &'static str) -> TextEdit<'a> {
    TextEdit::singleline(text).hint_text(hint).margin(vec2(7.0, 5.0)).desired_width(f32::INFINITY)
}

/// A row with a label and a switch, which a click anywhere on it turns.
pub fn switch(ui: &mut Ui, palette: &Palette, label: &str, is_on: bool) -> Response {
    let (area, response) = row(ui, SWITCH_ROW_HEIGHT, false);
    let track = Align2::RIGHT_CENTER.align_size_within_rect(SWITCH, area);
    let (fill, knob, side) = match is_on {
        true => (palette.accent, palette.panel, 1.0),
        false => (palette.panel.mix(palette.ink, 0.2), palette.muted, -1.0),
    };
    ui.painter().rect_filled(track, SWITCH.y / 2.0, colour(fill));
    let centre = track.center() + vec2(side * (SWITCH.x - SWITCH.y) / 2.0, 0.0);
    ui.painter().circle_filled(centre, SWITCH.y / 2.0 - 2.0, colour(knob));
    let label = elide_middle(ui, label, area.width() - SWITCH.x - 4.0);
    text(ui, area.left_center(), Align2::LEFT_CENTER, TEXT, colour(palette.ink), &label);
    response
}

/// Gives the buttons that follow this share of a colour, and more of it under the pointer.
pub fn tint_buttons(ui: &mut Ui, palette: &Palette, tint: Colour, share: f32) {
    let widgets = &mut ui.visuals_mut().widgets;
    for (state, more) in [(&mut widgets.inactive, 0.0), (&mut widgets.hovered, 0.08), (&mut widgets.active, 0.16)] {
        state.weak_bg_fill = colour(palette.panel.mix(tint, share + more));
    }
}

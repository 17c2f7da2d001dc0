//! The parts that several panels are made of: rows of lists, text, buttons, fields and switches.

use std::fmt::Display;
use std::ops::Range;
use std::str::FromStr;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Button, FontId, Margin, Pos2, Rect, Response, RichText, ScrollArea, Sense, TextEdit, Ui, vec2};

use super::style::{SMALL, TEXT};
use super::{Pass, with_key};
use crate::app::Command;
use crate::error::Error;
use crate::scene::Colour;
use crate::viewer::Action;

/// Sizes are in points. This is the height of a line in a list.
pub const LINE_HEIGHT: f32 = 23.0;
const SWITCH: egui::Vec2 = vec2(26.0, 15.0);
const SWITCH_ROW_HEIGHT: f32 = 26.0;

impl Pass<'_> {
    pub fn caption(&self, ui: &mut Ui, text: impl Into<String>) -> Response {
        ui.add(egui::Label::new(small(text, self.palette.muted)).wrap())
    }

    /// Fills a line of a row: a sign, a name, and a remark at the right.
    pub fn line(&self, ui: &Ui, area: Rect, (sign, tint): (&str, Colour), name: &str, remark: &str) {
        write(ui, area.left_center() + vec2(5.0, 0.0), Align2::CENTER_CENTER, tint, sign);
        let remark = write(ui, area.right_center(), Align2::RIGHT_CENTER, self.palette.muted, remark);
        let left = area.left_center() + vec2(18.0, 0.0);
        write_name(ui, left, remark.left() - left.x - 6.0, self.palette.ink, name);
    }

    /// A button for an action, whose tooltip gives the key.
    pub fn button(&mut self, ui: &mut Ui, button: Button, purpose: &str, action: Action) {
        self.on_click(ui.add(button).on_hover_text(with_key(purpose, action)), action);
    }

    /// The button that a panel leads up to, as wide as the panel.
    pub fn main_button(&self, ui: &mut Ui, label: &str) -> Response {
        let button = Button::new(label).min_size(vec2(ui.available_width().floor(), 28.0));
        self.tinted(ui, button, self.palette.accent, 0.22)
    }

    /// A button with this share of a colour, and more of it under the pointer.
    pub fn tinted(&self, ui: &mut Ui, button: Button, tint: Colour, share: f32) -> Response {
        let mut style = egui::Style::clone(ui.style());
        let widgets = &mut style.visuals.widgets;
        for (state, more) in [(&mut widgets.inactive, 0.0), (&mut widgets.hovered, 0.08), (&mut widgets.active, 0.16)] {
            state.weak_bg_fill = self.palette.panel.mix(tint, share + more).into();
        }
        ui.scope_builder(egui::UiBuilder::new().style(style), |ui| ui.add(button)).inner
    }

    /// A row with a label and a switch, which a click anywhere on it turns. Returns how it then stands.
    pub fn switch(&self, ui: &mut Ui, label: &str, purpose: &str, is_on: bool) -> bool {
        let ((area, response), palette) = (row(ui, SWITCH_ROW_HEIGHT, false), self.palette);
        let track = Align2::RIGHT_CENTER.align_size_within_rect(SWITCH, area);
        let (fill, knob, side) = match is_on {
            true => (palette.accent, palette.panel, 1.0),
            false => (palette.panel.mix(palette.ink, 0.2), palette.muted, -1.0),
        };
        ui.painter().rect_filled(track, SWITCH.y / 2.0, fill);
        let centre = track.center() + vec2(side * (SWITCH.x - SWITCH.y) / 2.0, 0.0);
        ui.painter().circle_filled(centre, SWITCH.y / 2.0 - 2.0, knob);
        write_name(ui, area.left_center(), area.width() - SWITCH.x - 4.0, palette.ink, label);
        is_on != response.on_hover_text(purpose).clicked()
    }

    /// A field whose text counts once the user leaves it. What `accept` refuses is reported.
    pub fn typed(&mut self, ui: &mut Ui, hint: &str, now: &str, accept: impl FnOnce(&str) -> Result<(), Error>) {
        let id = egui::Id::unique((hint, self.app.lead_index()));
        let mut text = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| now.to_owned());
        if !now.is_empty() {
            self.caption(ui, hint);
        }
        let field = ui.add(field(&mut text, hint).id(id));
        let is_entered = field.lost_focus() && text != now && !ui.input(|input| input.key_pressed(egui::Key::Escape));
        if field.has_focus() {
            ui.data_mut(|data| _ = data.insert_temp(id, text));
        } else if is_entered && let Err(error) = accept(text.trim()) {
            self.commands.push(Command::Tell(Some(Err(Error::new(format!("{hint}: {error}"))))));
        }
    }

    /// A field for the value of a flag. Emptying it takes the flag back.
    pub fn flag_field<T: Display + FromStr<Err: Display>>(&mut self, ui: &mut Ui, hint: &str, flag: &mut Option<T>) {
        self.typed(ui, hint, &flag.as_ref().map(T::to_string).unwrap_or_default(), |text| {
            // People type decimal commas.
            let parse = || text.parse::<T>().or_else(|error| text.replace(',', ".").parse().map_err(|_| error));
            *flag = (!text.is_empty()).then(parse).transpose().map_err(|error| Error::new(error.to_string()))?;
            Ok(())
        });
    }

    /// A command to paste into a shell, folded away, and a button that copies it.
    pub fn command_line(&self, ui: &mut Ui, command: Option<String>) {
        let Some(command) = command else { return };
        ui.collapsing(RichText::new("The same in a shell").small(), |ui| {
            if ui.small_button("Copy").clicked() {
                ui.ctx().copy_text(command.clone());
            }
            self.caption(ui, command);
        });
    }
}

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

pub fn small(text: impl Into<String>, colour: Colour) -> RichText {
    RichText::new(text).small().color(colour)
}

/// Writes one small line, and returns where it is.
pub fn write(ui: &Ui, at: Pos2, anchor: Align2, colour: Colour, text: &str) -> Rect {
    ui.painter().text(at, anchor, text, FontId::proportional(SMALL), colour.into())
}

/// Writes at most so many small lines from a top left corner, and ends in an ellipsis if the text has more.
pub fn write_within(ui: &Ui, corner: Pos2, (max_width, max_rows): (f32, usize), colour: Colour, text: &str) {
    let mut job = LayoutJob::simple(text.to_owned(), FontId::proportional(SMALL), colour.into(), max_width);
    job.wrap = TextWrapping { max_width, max_rows, break_anywhere: max_rows == 1, ..TextWrapping::default() };
    ui.painter().galley(corner, ui.painter().layout_job(job), colour.into());
}

/// Writes a name from the middle of its left end, on one line of at most this width. It loses its middle if need be,
/// since names in a series differ at their start or at their end.
pub fn write_name(ui: &Ui, left: Pos2, width: f32, colour: Colour, name: &str) {
    let letters: Vec<char> = name.chars().map(|letter| if letter.is_control() { ' ' } else { letter }).collect();
    let (mut shown, mut kept) = (String::from_iter(&letters), letters.len());
    while kept > 0 && name_width(ui, &shown) > width {
        kept = ((kept as f32 * width / name_width(ui, &shown)) as usize).min(kept - 1);
        shown = letters[..kept.div_ceil(2)].iter().chain(&['…']).chain(&letters[letters.len() - kept / 2..]).collect();
    }
    ui.painter().text(left, Align2::LEFT_CENTER, shown, FontId::proportional(TEXT), colour.into());
}

pub fn name_width(ui: &Ui, name: &str) -> f32 {
    ui.painter().layout_no_wrap(name.to_owned(), FontId::proportional(TEXT), egui::Color32::WHITE).size().x
}

/// The least size of each of some buttons in a row. Rounding must not make them too wide, or the panel would grow.
pub fn column(ui: &Ui, columns: usize) -> egui::Vec2 {
    let spacing = ui.spacing().item_spacing.x;
    vec2(((ui.available_width() + spacing) / columns as f32 - spacing).floor(), 0.0)
}

/// A small button at the right end of a row. Returns whether it was clicked.
pub fn corner_button(ui: &mut Ui, row: Rect, sign: &str, purpose: &str) -> bool {
    let area = Align2::RIGHT_CENTER.align_size_within_rect(vec2(20.0, 20.0), row);
    ui.place(area, Button::new(sign).small().frame(false)).on_hover_text(purpose).clicked()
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
pub fn field<'a>(text: &'a mut String, hint: &str) -> TextEdit<'a> {
    TextEdit::singleline(text).hint_text(hint.to_owned()).margin(vec2(7.0, 5.0)).desired_width(f32::INFINITY)
}

/// Controls that stay at the foot of a panel while the rest scrolls.
pub fn footer(name: &'static str) -> egui::Panel {
    egui::Panel::bottom(name).frame(egui::Frame::NONE.inner_margin(Margin { top: 8, ..Margin::ZERO })).resizable(false)
}

pub fn scroll_area(name: &str) -> ScrollArea {
    ScrollArea::vertical().id_salt(name).auto_shrink(false).min_scrolled_height(0.0)
}

//! The list of a folder's takes, with its filter and its order.

use egui::{Align, Align2, Button, Layout, Rect, RichText, Ui, vec2};

use super::style::{SMALL, TEXT, colour, verdict_sign};
use super::widgets::{self, elide_middle};
use super::{Pass, footer, scroll_area};
use crate::analysis::words::count;
use crate::api::workspace::Command;
use crate::model::Verdict;
use crate::review::Choice;
use crate::scene::Colour;
use crate::viewer::{Order, Row, TakeList, clock_text};

/// Sizes are in points.
const ROW_HEIGHT: f32 = 40.0;
const INDENT: f32 = 18.0;
const UNREADABLE: &str = "?";

impl Pass<'_> {
    pub(super) fn takes(&mut self, ui: &mut Ui, list: &TakeList) {
        self.arrangement(ui, list);
        footer("decision").show(ui, |ui| self.decision(ui, list));
        if list.listed().is_empty() {
            self.caption(ui, "No take matches the filter.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        scroll_area("rows").show_rows(ui, ROW_HEIGHT, list.listed().len(), |ui, places| {
            if self.state.revealed_row.replace(list.current()) != Some(list.current())
                && let Some(place) = list.listed().iter().position(|&row| row == list.current())
            {
                let corner = ui.cursor().min + vec2(0.0, (place as f32 - places.start as f32) * ROW_HEIGHT);
                let with_neighbours = Rect::from_min_size(corner, vec2(1.0, ROW_HEIGHT)).expand(ROW_HEIGHT / 2.0);
                ui.scroll_to_rect(with_neighbours, None);
            }
            let shared_ends = list.shared_ends();
            for &index in &list.listed()[places] {
                if self.take_row(ui, &list.rows()[index], shared_ends, index == list.current()) {
                    self.state.revealed_row = Some(index);
                    self.send(Command::Show(index));
                }
            }
        });
    }

    fn arrangement(&mut self, ui: &mut Ui, list: &TakeList) {
        let (mut filter, mut order) = (list.filter().to_owned(), list.order());
        ui.horizontal(|ui| {
            let (all, unchecked) = (list.take_count(), list.count_of("unchecked"));
            match list.listed().len() {
                _ if unchecked > 0 => self.caption(ui, format!("{}% checked", 100 * (all - unchecked) / all)),
                listed if listed < all => ui.label(format!("{listed} of {all}")),
                _ => ui.label(count(all, "take")),
            };
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let (label, purpose, other) = match order {
                    Order::Name => ("By name ⇅", "Sort worst first", Order::WorstFirst),
                    Order::WorstFirst => ("Worst first ⇅", "Sort by name", Order::Name),
                };
                if ui.add(Button::new(RichText::new(label).small())).on_hover_text(purpose).clicked() {
                    order = other;
                }
            });
        });
        ui.add(widgets::field(&mut filter, "Filter")).on_hover_text(
            "Type part of a name or a note, a fault such as spike, \
             or one of: ok, warn, fail, unreadable, unsure, kept, rejected, undecided",
        );
        self.filter_buttons(ui, list, &mut filter);
        if (order, filter.as_str()) != (list.order(), list.filter()) {
            self.send(Command::Arrange(order, filter));
        }
    }

    /// Each counts the takes that a word matches, and puts that word into the filter or takes it out.
    fn filter_buttons(&self, ui: &mut Ui, list: &TakeList, filter: &mut String) {
        let verdicts = [Verdict::Fail, Verdict::Warn, Verdict::Ok]
            .map(|verdict| (verdict.name(), verdict_sign(verdict), self.palette.verdict(verdict)));
        let others = [("unreadable", UNREADABLE, self.palette.error), ("undecided", "☐", self.palette.muted)];
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
            (ui.spacing_mut().button_padding.x, ui.spacing_mut().icon_spacing) = (6.0, 3.0);
            for (word, sign, tint) in verdicts.into_iter().chain(others) {
                let (is_on, takes) = (filter.split_whitespace().any(|own| own == word), list.count_of(word));
                if !is_on && takes == 0 {
                    continue;
                }
                let label = (RichText::new(sign).small().color(colour(tint)), RichText::new(takes.to_string()).small());
                let button = Button::new(label).selected(is_on).wrap_mode(egui::TextWrapMode::Extend);
                if ui.add(button).on_hover_text(format!("List only: {word}")).clicked() {
                    let words = filter.split_whitespace().filter(|own| *own != word).chain((!is_on).then_some(word));
                    *filter = Vec::from_iter(words).join(" ");
                }
            }
        });
    }

    /// Returns whether it was clicked.
    fn take_row(&self, ui: &mut Ui, row: &Row, shared_ends: [&str; 2], is_current: bool) -> bool {
        let (palette, (area, response)) = (self.palette, widgets::row(ui, ROW_HEIGHT, is_current));
        let (sign, tint, detail) = self.rating(row);
        let (decision, decision_tint, ink) = match row.entry.choice {
            Some(Choice::Keep) => ("✔ kept", palette.accent, palette.ink),
            Some(Choice::Reject) => ("⊘ rejected", palette.muted, palette.muted.mix(palette.panel, 0.2)),
            None => ("", palette.muted, palette.ink),
        };
        let [first, second] = [13.0, 28.0].map(|y| area.left_top() + vec2(INDENT, y));
        let (name, width) = (shortened(ui, &row.name, shared_ends, area.width() - INDENT), area.width() - INDENT);
        widgets::text(ui, first - vec2(13.0, 0.0), Align2::CENTER_CENTER, SMALL, colour(tint), sign);
        widgets::text(ui, first, Align2::LEFT_CENTER, TEXT, colour(ink), &name);
        let right = second + vec2(width, 0.0);
        let decision = widgets::text(ui, right, Align2::RIGHT_CENTER, SMALL, colour(decision_tint), decision);
        let is_trimmed = row.entry.from.is_some() || row.entry.to.is_some();
        let line = if row.entry.note.is_empty() { detail.clone() } else { format!("✎ {}", row.entry.note) };
        let line = if is_trimmed { format!("✂ {line}") } else { line };
        let room = (width - decision.width() - 6.0, 1);
        widgets::write(ui, second - vec2(0.0, decision.height() / 2.0), room, SMALL, self.muted(), &line);
        let tooltip = |ui: &mut Ui| {
            ui.label(&row.name);
            self.caption(ui, format!("{}: {detail}\n{}", row.verdict_word(), row.entry.note).trim_end());
        };
        response.on_hover_ui(tooltip).clicked()
    }

    /// A sign with its colour, and the take's length and faults or else its error.
    fn rating(&self, row: &Row) -> (&'static str, Colour, String) {
        match &row.rating {
            Some(Ok(rating)) => {
                let unsure = (!rating.is_sure).then_some("unsure reading");
                let faults = Vec::from_iter(unsure.into_iter().chain(rating.faults.iter().map(|kind| kind.name())));
                let detail = format!("{}  {}", clock_text(rating.duration_s, 0), faults.join(", ").replace('_', " "));
                (verdict_sign(rating.verdict), self.palette.verdict(rating.verdict), detail)
            }
            Some(Err(error)) => {
                let text = error.to_string();
                let after_name = text.strip_prefix(&*row.path.to_string_lossy()).unwrap_or(&text);
                (UNREADABLE, self.palette.error, after_name.trim_start_matches([':', ',', ' ']).to_owned())
            }
            None => ("·", self.palette.muted, "checking…".to_owned()),
        }
    }
}

/// A name that is too long first loses the start and then the end that it shares with the others.
fn shortened(ui: &Ui, name: &str, [start, end]: [&str; 2], width: f32) -> String {
    let fits = |text: &str| elide_middle(ui, text, width) == text;
    let mut text = name.to_owned();
    if !start.is_empty() && !fits(&text) {
        text = text.strip_prefix(start).map_or(text.clone(), |rest| format!("…{rest}"));
    }
    if !end.is_empty() && !fits(&text) {
        text = text.strip_suffix(end).map_or(text.clone(), |rest| format!("{rest}…"));
    }
    elide_middle(ui, &text, width)
}

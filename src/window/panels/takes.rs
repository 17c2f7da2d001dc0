//! The list of a folder's takes, with its filter and its order.

use egui::{Align, Align2, Button, Layout, Rect, RichText, Ui, vec2};

use super::Pass;
use super::style::verdict_sign;
use super::widgets::{self, corner_button, footer, name_width, scroll_area, small, write, write_name, write_within};
use crate::analysis::words::count;
use crate::app::{Command, Line, Order, Row};
use crate::model::Verdict;
use crate::review::{Choice, Entry};
use crate::scene::Colour;
use crate::viewer::clock_text;

/// Sizes are in points.
const ROW_HEIGHT: f32 = 38.0;
const INDENT: f32 = 18.0;
const UNREADABLE: &str = "?";
/// Words of a filter, each with what a row says if it matches.
const DOUBTS: [(&str, &str); 3] =
    [("unsure", "unsure reading"), ("warnings", "reading warnings"), ("losses", "export losses")];

impl Pass<'_> {
    pub(super) fn takes(&mut self, ui: &mut Ui) {
        let list = &self.app.list;
        self.arrangement(ui);
        footer("decision").show(ui, |ui| self.decision(ui));
        if list.listed.is_empty() {
            self.caption(ui, "No take matches the filter.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        scroll_area("rows").show_rows(ui, ROW_HEIGHT, list.lines.len(), |ui, places| {
            // Sorting and filtering move the open take, and the list follows it.
            let place = list.lines.iter().position(|&line| line == Line::Take(list.current));
            let has_moved = self.state.revealed.replace((list.current, place)) != Some((list.current, place));
            if has_moved && let Some(place) = place {
                let corner = ui.cursor().min + vec2(0.0, (place as f32 - places.start as f32) * ROW_HEIGHT);
                ui.scroll_to_rect(Rect::from_min_size(corner, vec2(1.0, ROW_HEIGHT)).expand(ROW_HEIGHT / 2.0), None);
            }
            for &line in &list.lines[places] {
                match line {
                    Line::Heading(first) => self.heading(ui, list.rows[first].place().0),
                    Line::Take(index) => self.take_row(ui, index),
                }
            }
        });
    }

    fn heading(&mut self, ui: &mut Ui, folder: &str) {
        let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), egui::Sense::hover());
        let (area, list) = (area.shrink2(vec2(7.0, 0.0)).with_min_y(area.center().y - 4.0), &self.app.list);
        ui.painter().hline(area.x_range(), area.top() - 4.0, (1.0, self.palette.hairline));
        write_name(ui, area.left_center(), area.width() - INDENT - 6.0, self.palette.muted, &format!("{folder}/"));
        let rows = list.listed.iter().copied().filter(|&row| list.rows[row].place().0 == folder);
        self.tick_box(ui, area, rows.collect(), "Select this folder's takes");
    }

    /// Selects some rows or, if they all are selected, deselects them.
    fn tick_box(&mut self, ui: &mut Ui, area: Rect, rows: Vec<usize>, purpose: &str) {
        let is_on = !rows.is_empty() && rows.iter().all(|&row| self.app.list.rows[row].is_selected);
        if corner_button(ui, area, if is_on { "☑" } else { "☐" }, purpose) {
            self.state.anchor = rows.first().copied();
            self.commands.push(Command::Select(rows, !is_on));
        }
    }

    fn arrangement(&mut self, ui: &mut Ui) {
        let list = &self.app.list;
        let (mut filter, mut order) = (list.filter.to_owned(), list.order);
        ui.horizontal(|ui| {
            let (all, unchecked) = (list.takes().count(), list.count_of("unchecked"));
            match list.listed.len() {
                _ if unchecked > 0 => self.caption(ui, format!("{}% read", 100 * (all - unchecked) / all)),
                listed if listed < all => self.caption(ui, format!("{listed} of {all}")),
                _ => self.caption(ui, count(all, "take")),
            };
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let (area, _) = ui.allocate_exact_size(vec2(INDENT, INDENT), egui::Sense::hover());
                let area = area.translate(vec2(-4.0, 0.0));
                self.tick_box(ui, area, list.listed.clone(), "Select every take in the list");
                let (label, purpose, other) = match order {
                    Order::Name => ("Name ⇅", "Sort worst first", Order::WorstFirst),
                    Order::WorstFirst => ("Worst ⇅", "Sort by name", Order::Name),
                };
                if ui.add(Button::new(RichText::new(label).small())).on_hover_text(purpose).clicked() {
                    order = other;
                }
            });
        });
        ui.add(widgets::field(&mut filter, "Filter")).on_hover_text(
            "Type part of a name or a note, a fault such as spike, \
             or one of: ok, warn, fail, unreadable, unsure, warnings, losses, kept, rejected, undecided",
        );
        self.filter_buttons(ui, &mut filter);
        if order != list.order || filter != list.filter {
            self.commands.push(Command::Arrange(order, filter));
        }
    }

    /// Each counts the takes that a word matches, and puts that word into the filter or takes it out.
    fn filter_buttons(&self, ui: &mut Ui, filter: &mut String) {
        let palette = self.palette;
        let of_verdict = |verdict: Verdict| (verdict.name(), verdict_sign(verdict), palette.verdict(verdict));
        let verdicts = [Verdict::Fail, Verdict::Warn, Verdict::Ok].map(of_verdict);
        let others = [
            ("unreadable", UNREADABLE, palette.error),
            ("warnings", "!", palette.warning),
            ("losses", "↧", palette.warning),
            ("undecided", "○", palette.muted),
        ];
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
            (ui.spacing_mut().button_padding.x, ui.spacing_mut().icon_spacing) = (4.0, 2.0);
            for (word, sign, tint) in verdicts.into_iter().chain(others) {
                let (is_on, takes) = (filter.split_whitespace().any(|own| own == word), self.app.list.count_of(word));
                if !is_on && takes == 0 {
                    continue;
                }
                let label = (small(sign, tint), RichText::new(takes.to_string()).small());
                let button = Button::new(label).selected(is_on).wrap_mode(egui::TextWrapMode::Extend);
                if ui.add(button).on_hover_text(format!("List only: {word}")).clicked() {
                    let words = filter.split_whitespace().filter(|own| *own != word).chain((!is_on).then_some(word));
                    *filter = Vec::from_iter(words).join(" ");
                }
            }
        });
    }

    /// A click opens the take. With Control it selects the take, and with Shift all up to it.
    fn take_row(&mut self, ui: &mut Ui, index: usize) {
        let (list, row, palette) = (&self.app.list, &self.app.list.rows[index], self.palette);
        let (area, response) = widgets::row(ui, ROW_HEIGHT, index == list.current);
        let (sign, tint, detail) = self.rating(row);
        let (decision, decision_tint, ink) = match row.entry.choice {
            Some(Choice::Keep) => ("✔ kept", palette.accent, palette.ink),
            Some(Choice::Reject) => ("⊘ rejected", palette.muted, palette.muted.mix(palette.panel, 0.2)),
            None => ("", palette.muted, palette.ink),
        };
        let [first, second] = [12.0, 27.0].map(|y| area.left_top() + vec2(INDENT, y));
        let (width, (folder, name)) = (area.width() - INDENT, row.place());
        let has_box = row.is_selected || response.contains_pointer();
        let room = width - if has_box { INDENT } else { 0.0 };
        write(ui, first - vec2(13.0, 0.0), Align2::CENTER_CENTER, tint, sign);
        write_name(ui, first, room, ink, shortened(ui, name, list.shared_ends(index), room));
        let decision = write(ui, second + vec2(width, 0.0), Align2::RIGHT_CENTER, decision_tint, decision);
        let Entry { clips, options, note, .. } = &row.entry;
        let signs = [(!clips.is_empty(), "✂ "), (!options.is_empty(), "⚙ "), (!note.is_empty(), "✎ ")];
        let mut line = String::from_iter(signs.into_iter().filter_map(|(has, sign)| has.then_some(sign)));
        // Only a list in name order has headings.
        if list.order != Order::Name && !folder.is_empty() {
            line += &format!("{folder}  ");
        }
        line += if note.is_empty() { &detail } else { note };
        let room = (width - decision.width() - 6.0, 1);
        write_within(ui, second - vec2(0.0, decision.height() / 2.0), room, palette.muted, &line);
        if has_box {
            self.tick_box(ui, area.with_max_y(area.center().y + 4.0), vec![index], "Select this take");
        }
        let tooltip = |ui: &mut Ui| {
            ui.label(&row.name);
            self.caption(ui, format!("{}: {detail}", row.verdict_word()));
            let warnings = row.rated().into_iter().flat_map(|rating| &rating.warnings);
            let texts = [note, options].into_iter().chain(warnings).chain(&row.losses);
            texts.filter(|text| !text.is_empty()).for_each(|text| _ = self.caption(ui, text));
        };
        if response.on_hover_ui(tooltip).clicked() {
            let keys = ui.input(|input| input.modifiers);
            let ends = [self.state.anchor.replace(index).unwrap_or(list.current), index];
            let [a, b] = ends.map(|end| list.listed.iter().position(|&row| row == end).unwrap_or(0));
            self.commands.push(match (keys.shift, keys.command) {
                (true, _) => Command::Select(list.listed[a.min(b)..=a.max(b)].to_vec(), true),
                (_, true) => Command::Select(vec![index], !row.is_selected),
                _ => Command::Show(index),
            });
        }
    }

    /// A sign with its colour, and the take's length and faults or else its error.
    fn rating(&self, row: &Row) -> (&'static str, Colour, String) {
        match &row.rating {
            Some(Ok(rating)) => {
                let doubts = DOUBTS.into_iter().filter(|(word, _)| row.is(word)).map(|(_, text)| text);
                let faults = Vec::from_iter(doubts.chain(rating.faults.iter().map(|kind| kind.name())));
                let detail = format!("{}  {}", clock_text(rating.duration_s, 0), faults.join(", ").replace('_', " "));
                (verdict_sign(rating.verdict), self.palette.verdict(rating.verdict), detail)
            }
            Some(Err(error)) => {
                let text = error.to_string();
                let after_name = text.strip_prefix(&row.source.to_string()).unwrap_or(&text);
                (UNREADABLE, self.palette.error, after_name.trim_start_matches([':', ',', ' ']).to_owned())
            }
            None => ("·", self.palette.muted, "checking…".to_owned()),
        }
    }
}

/// A name that is too long loses the end and then the start that it shares with the others.
fn shortened<'a>(ui: &Ui, name: &'a str, [start, end]: [&str; 2], width: f32) -> &'a str {
    let stem = name.strip_suffix(end).filter(|stem| !stem.is_empty()).unwrap_or(name);
    let own = stem.strip_prefix(start).filter(|own| !own.is_empty()).unwrap_or(stem);
    [name, stem].into_iter().find(|text| name_width(ui, text) <= width).unwrap_or(own)
}

//! The list of a folder's takes, with its filter and its order.

use egui::{Align, Align2, Button, Layout, Rect, RichText, Ui, vec2};

use super::style::{SMALL, TEXT, colour, verdict_sign};
use super::widgets::{self, elide_middle};
use super::{Pass, footer, scroll_area};
use crate::analysis::words::count;
use crate::app::{Command, Line, Order, Row, TakeList};
use crate::model::Verdict;
use crate::review::Choice;
use crate::scene::Colour;
use crate::viewer::clock_text;

/// Sizes are in points.
const ROW_HEIGHT: f32 = 38.0;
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
        scroll_area("rows").show_rows(ui, ROW_HEIGHT, list.lines().len(), |ui, places| {
            // Sorting and filtering move the open take, and the list follows it.
            let place = list.lines().iter().position(|&line| line == Line::Take(list.current()));
            if self.state.revealed.replace((list.current(), place)) != Some((list.current(), place))
                && let Some(place) = place
            {
                let corner = ui.cursor().min + vec2(0.0, (place as f32 - places.start as f32) * ROW_HEIGHT);
                ui.scroll_to_rect(Rect::from_min_size(corner, vec2(1.0, ROW_HEIGHT)).expand(ROW_HEIGHT / 2.0), None);
            }
            for &line in &list.lines()[places] {
                match line {
                    Line::Heading(first) => self.heading(ui, list, list.rows()[first].place().0),
                    Line::Take(index) => self.take_row(ui, list, index),
                }
            }
        });
    }

    fn heading(&mut self, ui: &mut Ui, list: &TakeList, folder: &str) {
        let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), egui::Sense::hover());
        let area = area.shrink2(vec2(7.0, 0.0)).with_min_y(area.center().y - 4.0);
        ui.painter().hline(area.x_range(), area.top() - 4.0, ui.visuals().widgets.noninteractive.bg_stroke);
        widgets::line(
            ui,
            area.translate(vec2(-INDENT, 0.0)),
            ("", self.muted()),
            (&format!("{folder}/"), self.muted()),
            "",
        );
        let rows = list.listed().iter().copied().filter(|&row| list.rows()[row].place().0 == folder);
        self.tick_box(ui, area, list, rows.collect(), "Select this folder's takes");
    }

    /// Selects some rows or, if they all are selected, deselects them.
    fn tick_box(&mut self, ui: &mut Ui, area: Rect, list: &TakeList, rows: Vec<usize>, purpose: &str) {
        let is_on = !rows.is_empty() && rows.iter().all(|&row| list.rows()[row].is_selected);
        if widgets::corner_button(ui, area, if is_on { "☑" } else { "☐" }).on_hover_text(purpose).clicked() {
            self.state.anchor = rows.first().map(|&row| Line::Take(row));
            self.send(Command::Select(rows, !is_on));
        }
    }

    fn arrangement(&mut self, ui: &mut Ui, list: &TakeList) {
        let (mut filter, mut order) = (list.filter().to_owned(), list.order());
        ui.horizontal(|ui| {
            let (all, unchecked) = (list.takes().count(), list.count_of("unchecked"));
            match list.listed().len() {
                _ if unchecked > 0 => self.caption(ui, format!("{}% read", 100 * (all - unchecked) / all)),
                listed if listed < all => self.caption(ui, format!("{listed} of {all}")),
                _ => self.caption(ui, count(all, "take")),
            };
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let (area, _) = ui.allocate_exact_size(vec2(INDENT, INDENT), egui::Sense::hover());
                self.tick_box(
                    ui,
                    area.translate(vec2(-4.0, 0.0)),
                    list,
                    list.listed().to_vec(),
                    "Select every take in the list",
                );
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
        self.filter_buttons(ui, list, &mut filter);
        if (order, filter.as_str()) != (list.order(), list.filter()) {
            self.send(Command::Arrange(order, filter));
        }
    }

    /// Each counts the takes that a word matches, and puts that word into the filter or takes it out.
    fn filter_buttons(&self, ui: &mut Ui, list: &TakeList, filter: &mut String) {
        let verdicts = [Verdict::Fail, Verdict::Warn, Verdict::Ok]
            .map(|verdict| (verdict.name(), verdict_sign(verdict), self.palette.verdict(verdict)));
        let others = [
            ("unreadable", UNREADABLE, self.palette.error),
            ("warnings", "!", self.palette.warning),
            ("losses", "↧", self.palette.warning),
            ("undecided", "○", self.palette.muted),
        ];
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
            (ui.spacing_mut().button_padding.x, ui.spacing_mut().icon_spacing) = (4.0, 2.0);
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

    /// A click opens the take. With Control it selects the take, and with Shift all up to it.
    fn take_row(&mut self, ui: &mut Ui, list: &TakeList, index: usize) {
        let (row, palette) = (&list.rows()[index], self.palette);
        let (area, response) = widgets::row(ui, ROW_HEIGHT, index == list.current());
        let (sign, tint, detail) = self.rating(row);
        let (decision, decision_tint, ink) = match row.entry.choice {
            Some(Choice::Keep) => ("✔ kept", palette.accent, palette.ink),
            Some(Choice::Reject) => ("⊘ rejected", palette.muted, palette.muted.mix(palette.panel, 0.2)),
            None => ("", palette.muted, palette.ink),
        };
        let [first, second] = [12.0, 27.0].map(|y| area.left_top() + vec2(INDENT, y));
        let (width, (folder, name)) = (area.width() - INDENT, row.place());
        let has_box = row.is_selected || response.contains_pointer();
        let name = shortened(ui, name, list.shared_ends(index), width - if has_box { INDENT } else { 0.0 });
        widgets::text(ui, first - vec2(13.0, 0.0), Align2::CENTER_CENTER, SMALL, colour(tint), sign);
        widgets::text(ui, first, Align2::LEFT_CENTER, TEXT, colour(ink), &name);
        let right = second + vec2(width, 0.0);
        let decision = widgets::text(ui, right, Align2::RIGHT_CENTER, SMALL, colour(decision_tint), decision);
        let signs = [
            (!row.entry.clips.is_empty(), "✂ "),
            (!row.entry.options.is_empty(), "⚙ "),
            (!row.entry.note.is_empty(), "✎ "),
        ];
        let mut line = String::from_iter(signs.into_iter().filter_map(|(has, sign)| has.then_some(sign)));
        // Only a list in name order has headings.
        if list.order() != Order::Name && !folder.is_empty() {
            line += &format!("{folder}  ");
        }
        line += if row.entry.note.is_empty() { &detail } else { &row.entry.note };
        let room = (width - decision.width() - 6.0, 1);
        widgets::write(ui, second - vec2(0.0, decision.height() / 2.0), room, SMALL, self.muted(), &line);
        if has_box {
            self.tick_box(ui, area.with_max_y(area.center().y + 4.0), list, vec![index], "Select this take");
        }
        let tooltip = |ui: &mut Ui| {
            ui.label(&row.name);
            self.caption(ui, format!("{}: {detail}", row.verdict_word()));
            let warnings = row.rated().into_iter().flat_map(|rating| &rating.warnings);
            let texts = [&row.entry.note, &row.entry.options].into_iter().chain(warnings).chain(&row.losses);
            texts.filter(|text| !text.is_empty()).for_each(|text| _ = self.caption(ui, text));
        };
        if response.on_hover_ui(tooltip).clicked() {
            let keys = ui.input(|input| input.modifiers);
            let ends = [self.state.anchor.unwrap_or(Line::Take(list.current())), Line::Take(index)];
            let [a, b] = ends.map(|end| list.listed().iter().position(|&row| Line::Take(row) == end).unwrap_or(0));
            self.state.anchor = Some(ends[1]);
            self.send(match (keys.shift, keys.command) {
                (true, _) => Command::Select(list.listed()[a.min(b)..=a.max(b)].to_vec(), true),
                (_, true) => Command::Select(vec![index], !row.is_selected),
                _ => Command::Show(index),
            });
        }
    }

    /// A sign with its colour, and the take's length and faults or else its error.
    fn rating(&self, row: &Row) -> (&'static str, Colour, String) {
        match &row.rating {
            Some(Ok(rating)) => {
                let doubts =
                    [("unsure", "unsure reading"), ("warnings", "reading warnings"), ("losses", "export losses")];
                let doubts = doubts.into_iter().filter(|(word, _)| row.is(word)).map(|(_, text)| text);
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
fn shortened(ui: &Ui, name: &str, [start, end]: [&str; 2], width: f32) -> String {
    let stem = name.strip_suffix(end).unwrap_or(name);
    let own = stem.strip_prefix(start).filter(|own| !own.is_empty()).unwrap_or(stem);
    let fitting = [name, stem].into_iter().find(|text| !text.is_empty() && elide_middle(ui, text, width) == *text);
    fitting.map_or_else(|| elide_middle(ui, if own.is_empty() { name } else { own }, width), str::to_owned)
}

//! The toolbar, the list of takes and the other panels. They read the app, and only send it commands.

mod browser;
mod chart;
mod clips;
mod decision;
mod edit;
mod findings;
mod joints;
mod output;
mod overlays;
mod reading;
mod repair;
mod style;
mod takes;
#[cfg(test)]
mod tests;
mod toolbar;
mod widgets;

use std::fmt::Display;
use std::str::FromStr;

use egui::{Button, Color32, Context, Frame, Id, Order, Panel, Popup, Pos2, Rect, Response, ScrollArea, Ui};

use crate::analysis::words::capitalised;
use crate::app::{App, Command, Line};
use crate::error::Error;
use crate::model::Recording;
use crate::scene::Palette;
use crate::viewer::{Action, FaultChart, Key, Theme, Viewer, key_of};
use browser::Browser;
use style::colour;

/// Sizes are in points.
pub const TOOLBAR_HEIGHT: f32 = 34.0;
/// How far into the scene the edge of a panel can be taken hold of.
const EDGE_REACH: f32 = 3.0;
const WIDTH_CLASS: f32 = 300.0;
/// The most of the window that one panel may take.
const LARGEST_SHARE: f32 = 0.4;

pub struct Panels {
    context: Context,
    state: State,
    /// What the panels leave of the window.
    scene: Rect,
    /// The verdict badge, which lies in the scene and opens the findings.
    badge: Option<Rect>,
}

/// Which panels are open, and what they remember.
#[derive(Default)]
struct State {
    tab: Option<Tab>,
    chart: Option<FaultChart>,
    browser: Option<Browser>,
    /// The open take and its place in the list, when the list last scrolled to it.
    revealed: Option<(usize, Option<usize>)>,
    /// The line of the list from which a click with Shift selects.
    anchor: Option<Line>,
    /// The finding whose remedies are on offer.
    finding: Option<crate::model::Finding>,
    shows_notes: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Tab {
    Findings,
    Joints,
    Edit,
    Clips,
    Repair,
    Reading,
}

/// What every panel works with during one pass.
struct Pass<'a> {
    app: &'a App,
    viewer: &'a Viewer,
    palette: &'static Palette,
    state: &'a mut State,
    commands: &'a mut Vec<Command>,
}

impl Panels {
    pub fn new(theme: Theme) -> Self {
        Self { context: style::context(theme), state: State::default(), scene: Rect::NOTHING, badge: None }
    }

    pub fn context(&self) -> &Context {
        &self.context
    }

    pub fn scene(&self) -> Rect {
        self.scene
    }

    /// Whether a press or a wheel at this place is meant for the scene.
    pub fn leaves_to_scene(&self, at: Pos2) -> bool {
        let is_covered = self.context.layer_id_at(at).is_some_and(|layer| layer.order != Order::Background);
        let is_on_badge = self.badge.is_some_and(|badge| badge.contains(at));
        self.scene.shrink(EDGE_REACH).contains(at) && !is_covered && !is_on_badge && !self.has_dialog()
    }

    pub fn wants_text(&self) -> bool {
        self.has_dialog() || self.context.egui_wants_keyboard_input()
    }

    /// A text field has no use for the keys that go to another take.
    pub fn wants_key(&self, key: Key) -> bool {
        if matches!(key, Key::PageUp | Key::PageDown) { self.has_dialog() } else { self.wants_text() }
    }

    pub fn run(&mut self, input: egui::RawInput, app: &App) -> (egui::FullOutput, Vec<Command>) {
        let (viewer, mut commands) = (app.viewer(), Vec::new());
        let output = self.context.run_ui(input, |ui| {
            let palette = Palette::of(viewer.options().theme);
            let mut pass = Pass { app, viewer, palette, state: &mut self.state, commands: &mut commands };
            self.scene = pass.lay_out(ui);
            self.badge = pass.overlays(ui, self.scene);
            pass.browser(ui);
            if viewer.is_selecting() != (pass.state.tab == Some(Tab::Edit)) {
                pass.act(Action::SetSelecting(!viewer.is_selecting()));
            }
        });
        // A click that ends the typing in a field may also go to another take, which the text is not meant for.
        commands.sort_by_key(|command| !matches!(command, Command::Recipe(_)));
        (output, commands)
    }

    /// Closes the panel that was opened last as a rule, and returns whether there was one.
    pub fn close_one(&mut self) -> bool {
        self.state.tab.take().is_some() || self.state.chart.take().is_some()
    }

    fn has_dialog(&self) -> bool {
        self.state.browser.is_some() || Popup::is_any_open(&self.context)
    }
}

impl<'a> Pass<'a> {
    /// Returns what is left for the scene.
    fn lay_out(&mut self, ui: &mut Ui) -> Rect {
        let (window, frame) = (ui.max_rect().size(), Frame::NONE.fill(colour(self.palette.panel)));
        // A panel remembers its width for each size of window, so that it grows when the window is maximised.
        let id = |name: &str| Id::unique((name, (window.x / WIDTH_CLASS) as u32));
        let side = |panel: Panel, width: f32| {
            panel
                .frame(frame.inner_margin(10))
                .default_size(width)
                .size_range(190.0..=(LARGEST_SHARE * window.x).max(190.0))
        };
        let bar = Panel::top("toolbar").exact_size(TOOLBAR_HEIGHT).resizable(false);
        bar.frame(frame.inner_margin(egui::Margin::symmetric(8, 4))).show(ui, |ui| self.toolbar(ui));
        if let Some(list) = Some(self.app.list()).filter(|list| list.is_folder()) {
            side(Panel::left(id("takes")), (0.23 * window.x).min(280.0)).show(ui, |ui| self.takes(ui, list));
        }
        if let Some(tab) = self.state.tab {
            side(Panel::right(id("details")), (0.26 * window.x).min(300.0)).show(ui, |ui| {
                // A panel shrinks to what it holds, and would stay narrow after a short message.
                ui.take_available_width();
                match tab {
                    Tab::Findings => self.findings(ui),
                    Tab::Joints => self.joints(ui),
                    Tab::Edit => self.edit(ui),
                    Tab::Clips => self.clips(ui),
                    Tab::Repair => self.repair(ui),
                    Tab::Reading => self.reading(ui),
                }
            });
        }
        if self.state.chart.is_some() {
            let panel = Panel::bottom("chart").frame(frame).resizable(true).default_size(118.0);
            panel.size_range(60.0..=(LARGEST_SHARE * window.y).max(60.0)).show(ui, |ui| self.chart(ui));
        }
        ui.available_rect_before_wrap()
    }

    fn send(&mut self, command: Command) {
        self.commands.push(command);
    }

    fn act(&mut self, action: Action) {
        self.send(Command::View(action));
    }

    /// A button for an action, whose tooltip gives the key.
    fn button(&mut self, ui: &mut Ui, button: Button, purpose: &str, action: Action) {
        if ui.add(button).on_hover_text(with_key(purpose, action)).clicked() {
            self.act(action);
        }
    }

    /// The button that a panel leads up to, as wide as the panel.
    fn main_button(&self, ui: &mut Ui, label: &str) -> Response {
        let button = |ui: &mut Ui| {
            widgets::tint_buttons(ui, self.palette, self.palette.accent, 0.22);
            ui.add(Button::new(label).min_size(egui::vec2(ui.available_width().floor(), 28.0)))
        };
        ui.scope(button).inner
    }

    /// The lead take as it was recorded, for a panel that needs all of it.
    fn whole_take(&self, ui: &mut Ui) -> Option<&'a Recording> {
        let take = self.viewer.lead().filter(|_| self.viewer.is_read());
        if take.is_none() {
            self.caption(ui, "This needs a take that has been read to its end.");
        }
        Some(take?.unrepaired())
    }

    /// A field whose text counts once the user leaves it. What `accept` refuses is reported.
    fn typed<E: Display>(
        &mut self,
        ui: &mut Ui,
        hint: &'static str,
        now: &str,
        accept: impl FnOnce(&str) -> Result<(), E>,
    ) {
        let id = Id::unique((hint, self.app.lead_index()));
        let mut text = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| now.to_owned());
        if !now.is_empty() {
            self.caption(ui, hint);
        }
        let field = ui.add(widgets::field(&mut text, hint).id(id));
        if field.has_focus() {
            ui.data_mut(|data| _ = data.insert_temp(id, text));
        } else if field.lost_focus()
            && text != now
            && !ui.input(|input| input.key_pressed(egui::Key::Escape))
            && let Err(error) = accept(text.trim())
        {
            self.send(Command::Tell(Some(Error::new(format!("{hint}: {error}")).into())));
        }
    }

    /// A field for the value of a flag. Emptying it takes the flag back.
    fn flag_field<T: Display + FromStr<Err: Display>>(
        &mut self,
        ui: &mut Ui,
        hint: &'static str,
        flag: &mut Option<T>,
    ) {
        let now = flag.as_ref().map(T::to_string).unwrap_or_default();
        self.typed(ui, hint, &now, |text| {
            // People type decimal commas.
            let parse = || text.parse().or_else(|error| text.replace(',', ".").parse().map_err(|_| error));
            (!text.is_empty()).then(parse).transpose().map(|value| *flag = value)
        });
    }

    fn muted(&self) -> Color32 {
        colour(self.palette.muted)
    }

    fn caption(&self, ui: &mut Ui, text: impl Into<String>) -> Response {
        ui.add(egui::Label::new(egui::RichText::new(text).small().color(self.muted())).wrap())
    }

    /// A command to paste into a shell, folded away, and a button that copies it.
    fn command_line(&self, ui: &mut Ui, command: Option<String>) {
        let Some(command) = command else { return };
        ui.collapsing(egui::RichText::new("The same in a shell").small(), |ui| {
            if ui.small_button("Copy").clicked() {
                ui.ctx().copy_text(command.clone());
            }
            self.caption(ui, command);
        });
    }
}

fn with_key(purpose: &str, action: Action) -> String {
    key_of(action).map_or_else(|| purpose.to_owned(), |key| format!("{purpose}  ({key})"))
}

/// A name such as `fill-gaps` or `foot_skate`, as a label.
fn label_of(name: &str) -> String {
    capitalised(&name.replace(['-', '_'], " "))
}

/// Controls that stay at the foot of a panel while the rest scrolls.
fn footer(name: &'static str) -> Panel {
    let frame = Frame::NONE.inner_margin(egui::Margin { top: 8, ..egui::Margin::ZERO });
    Panel::bottom(name).frame(frame).resizable(false)
}

fn scroll_area(name: &str) -> ScrollArea {
    ScrollArea::vertical().id_salt(name).auto_shrink(false).min_scrolled_height(0.0)
}

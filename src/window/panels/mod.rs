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

use egui::{Context, Frame, Id, Order, Panel, Popup, Pos2, Rect, Response, Ui};

use crate::analysis::words::capitalised;
use crate::app::{App, Command};
use crate::flags::Flags;
use crate::model::{Finding, Recording};
use crate::scene::Palette;
use crate::viewer::{Action, FaultChart, Key, Theme, Viewer, key_of};
use browser::Browser;

/// Sizes are in points.
pub const TOOLBAR_HEIGHT: f32 = 34.0;
/// How far into the scene the edge of a panel can be taken hold of.
const EDGE_REACH: f32 = 3.0;
const WIDTH_CLASS: f32 = 300.0;
/// The most of the window that one panel may take.
const LARGEST_SHARE: f32 = 0.4;

#[derive(Default)]
pub struct Panels {
    pub context: Context,
    state: State,
    /// What the panels leave of the window.
    scene: Option<Rect>,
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
    /// The row of the list from which a click with Shift selects.
    anchor: Option<usize>,
    /// The finding whose remedies are on offer.
    finding: Option<Finding>,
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
        Self { context: style::context(theme), ..Self::default() }
    }

    pub fn scene(&self) -> Rect {
        self.scene.unwrap_or(Rect::ZERO)
    }

    /// Whether a press or a wheel at this place is meant for the scene.
    pub fn leaves_to_scene(&self, at: Pos2) -> bool {
        let is_covered = self.context.layer_id_at(at).is_some_and(|layer| layer.order != Order::Background);
        let is_on_badge = self.badge.is_some_and(|badge| badge.contains(at));
        self.scene().shrink(EDGE_REACH).contains(at) && !is_covered && !is_on_badge && !self.has_dialog()
    }

    pub fn wants_text(&self) -> bool {
        self.has_dialog() || self.context.egui_wants_keyboard_input()
    }

    /// A text field has no use for the keys that go to another take.
    pub fn wants_key(&self, key: Key) -> bool {
        if matches!(key, Key::PageUp | Key::PageDown) { self.has_dialog() } else { self.wants_text() }
    }

    pub fn run(&mut self, input: egui::RawInput, app: &App) -> (egui::FullOutput, Vec<Command>) {
        let (viewer, mut commands) = (&app.viewer, Vec::new());
        let output = self.context.run_ui(input, |ui| {
            let palette = Palette::of(viewer.options.theme);
            let mut pass = Pass { app, viewer, palette, state: &mut self.state, commands: &mut commands };
            let scene = *self.scene.insert(pass.lay_out(ui));
            self.badge = pass.overlays(ui, scene);
            pass.browser(ui);
            if viewer.is_selecting != (pass.state.tab == Some(Tab::Edit)) {
                pass.act(Action::SetSelecting(!viewer.is_selecting));
            }
        });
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
        let (window, frame) = (ui.max_rect().size(), Frame::NONE.fill(self.palette.panel.into()));
        // A panel remembers its width for each size of window, so that it grows when the window is maximised.
        let id = |name: &str| Id::unique((name, (window.x / WIDTH_CLASS) as u32));
        let widths = 190.0..=(LARGEST_SHARE * window.x).max(190.0);
        let side = |panel: Panel| panel.frame(frame.inner_margin(10)).size_range(widths.clone());
        let bar = Panel::top("toolbar").exact_size(TOOLBAR_HEIGHT).resizable(false);
        bar.frame(frame.inner_margin(egui::Margin::symmetric(8, 4))).show(ui, |ui| self.toolbar(ui));
        if self.app.list.is_folder {
            let panel = Panel::left(id("takes")).default_size((0.23 * window.x).min(280.0));
            side(panel).show(ui, |ui| self.takes(ui));
        }
        if let Some(tab) = self.state.tab {
            let panel = Panel::right(id("details")).default_size((0.26 * window.x).min(300.0));
            side(panel).show(ui, |ui| self.details(ui, tab));
        }
        if self.state.chart.is_some() {
            let panel = Panel::bottom("chart").frame(frame).resizable(true).default_size(118.0);
            panel.size_range(60.0..=(LARGEST_SHARE * window.y).max(60.0)).show(ui, |ui| self.chart(ui));
        }
        ui.available_rect_before_wrap()
    }

    /// A tab changes a copy of the take's recipe, which is sent if it then differs.
    fn details(&mut self, ui: &mut Ui, tab: Tab) {
        // A panel shrinks to what it holds, and would stay narrow after a short message.
        ui.take_available_width();
        let mut recipe = self.app.recipe();
        match tab {
            Tab::Findings => self.findings(ui, &mut recipe),
            Tab::Joints => self.joints(ui),
            Tab::Edit => self.edit(ui, &mut recipe),
            Tab::Clips => self.clips(ui),
            Tab::Repair => self.repair(ui, &mut recipe),
            Tab::Reading => self.reading(ui, &mut recipe),
        }
        if recipe.words() != self.app.recipe().words() {
            // A click that ends the typing in a field may also go to another take, which the text is not meant for.
            self.commands.insert(0, Command::Recipe(recipe.into()));
        }
    }

    fn on_click(&mut self, response: Response, command: impl Into<Command>) {
        self.commands.extend(response.clicked().then(|| command.into()));
    }

    fn act(&mut self, action: Action) {
        self.commands.push(action.into());
    }

    /// The lead take as it was recorded, for a panel that needs all of it.
    fn whole_take(&self, ui: &mut Ui) -> Option<&'a Recording> {
        let take = self.viewer.lead().filter(|_| self.viewer.is_read());
        if take.is_none() {
            self.caption(ui, "This needs a take that has been read to its end.");
        }
        Some(take?.unrepaired())
    }
}

fn with_key(purpose: &str, action: Action) -> String {
    key_of(action).map_or_else(|| purpose.to_owned(), |key| format!("{purpose}  ({key})"))
}

/// A name such as `fill-gaps` or `foot_skate`, as a label.
fn label_of(name: &str) -> String {
    capitalised(&name.replace(['-', '_'], " "))
}

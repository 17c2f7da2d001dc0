//! A dialog that picks a file or a folder to open or to write. It needs no service of the desktop.

use std::fs;
use std::path::{Path, PathBuf};

use egui::{Button, Frame, Id, Key, Modal, Popup, Response, ScrollArea, Ui};

use super::Pass;
use super::widgets::{LINE_HEIGHT, field, row, scroll_area};
use crate::api::dataset::is_data_set;
use crate::api::save::Format;
use crate::app::{App, Command, recent};
use crate::read::has_recording_name;

/// Sizes are in points.
const WIDTH: f32 = 520.0;
/// What the dialog needs besides its list.
const CONTROLS_HEIGHT: f32 = 350.0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Open,
    Add,
    Character,
    Save,
    Export,
}

/// More of an export's summary is scrolled to.
const MAX_SUMMARY_LINES: usize = 7;
const CHARACTER_EXTENSIONS: [&str; 4] = ["glb", "gltf", "vrm", "fbx"];

#[derive(Default)]
pub struct Browser {
    pub purpose: Purpose,
    pub folder: PathBuf,
    /// The path as it is being typed.
    typed: String,
    /// Whether each is a file, and its path. Folders come first.
    entries: Vec<(bool, PathBuf)>,
    /// Why there are none.
    error: Option<std::io::Error>,
    /// Whether `entries` are the recent files, under their whole paths.
    shows_recent: bool,
    /// What an export would do.
    summary: Vec<String>,
    /// The output's name, which need not have the format's extension.
    pub name: String,
    pub format: Option<Format>,
    pub in_place: bool,
    pub looped: bool,
}

/// Beside what is open, and with no extension. A review's outputs stay out of its folder, where they would be listed.
pub fn suggested_output(app: &App, purpose: Purpose) -> PathBuf {
    let take = app.lead_row().and_then(|row| row.source.path());
    let folder = app.folder().map(|folder| folder.canonicalize().unwrap_or_else(|_| folder.to_owned()));
    let (name, suffix) = match (purpose, &folder) {
        (Purpose::Export, Some(folder)) => (folder.file_name(), "kept"),
        _ => (take.and_then(Path::file_stem), "clean"),
    };
    let name = format!("{}-{suffix}", name.map_or("take".into(), |name| name.to_string_lossy()));
    folder.as_deref().or(take).unwrap_or(Path::new("")).with_file_name(name)
}

impl Browser {
    fn enter(&mut self, folder: &Path) {
        self.folder = std::path::absolute(Path::new(".").join(folder)).unwrap_or_else(|_| folder.to_owned());
        (self.typed, self.shows_recent) = (self.folder.display().to_string(), false);
        self.error = None;
        let all = fs::read_dir(&self.folder).map_err(|error| self.error = Some(error)).into_iter().flatten().flatten();
        let visible = all.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        self.entries = visible.map(|entry| (!entry.path().is_dir(), entry.path())).collect();
        self.entries.retain(|(is_file, path)| !is_file || is_listed(path, self.purpose));
        self.entries.sort();
    }

    fn show_recent(&mut self) {
        let entries = Vec::from_iter(recent::paths().into_iter().map(|path| (!path.is_dir(), path)));
        if !entries.is_empty() {
            (self.entries, self.error, self.shows_recent) = (entries, None, true);
        }
    }

    /// Returns the command for a choice of an entry, unless the dialog goes on.
    fn choose(&mut self, path: PathBuf) -> Option<Command> {
        match self.purpose {
            Purpose::Open if self.shows_recent && recent::paths().contains(&path) => return Some(Command::Open(path)),
            _ if is_data_set(&path) => self.enter(&path),
            Purpose::Open => return Some(Command::Open(path)),
            Purpose::Add => return Some(Command::Add(path)),
            Purpose::Character => return Some(Command::Character(Some(path))),
            Purpose::Save | Purpose::Export => self.name = path.file_stem()?.to_string_lossy().into_owned(),
        }
        None
    }
}

/// Any other file can still be opened by typing its path.
fn is_listed(file: &Path, purpose: Purpose) -> bool {
    let has_extension = |own: &&str| file.extension().is_some_and(|end| end.eq_ignore_ascii_case(own));
    match purpose {
        Purpose::Export => false,
        Purpose::Character => CHARACTER_EXTENSIONS.iter().any(has_extension),
        _ => has_recording_name(file) && !file.ends_with(crate::review::FILE_NAME),
    }
}

impl Pass<'_> {
    /// Opens the dialog, in place of any menu that the button is in.
    pub(super) fn browse_on_click(&mut self, button: Response, purpose: Purpose) {
        if !button.clicked() {
            return;
        }
        Popup::close_all(&button.ctx);
        let path = suggested_output(self.app, purpose);
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let summary = if purpose == Purpose::Export { self.app.export_summary() } else { Vec::new() };
        let browser = self.state.browser.insert(Browser { purpose, name, summary, ..Browser::default() });
        browser.enter(path.parent().unwrap_or(&path));
        if purpose == Purpose::Open && self.app.list.sources().all(|source| source.path().is_none()) {
            browser.show_recent();
        }
    }

    pub(super) fn browser(&mut self, ui: &Ui) {
        let Some(mut browser) = self.state.browser.take() else { return };
        let modal = Modal::new(Id::unique("browser")).frame(Frame::popup(ui.style()).inner_margin(16));
        let modal = modal.show(ui.ctx(), |ui| self.dialog(ui, &mut browser));
        self.state.browser = (modal.inner.is_none() && !modal.should_close()).then_some(browser);
        self.commands.extend(modal.inner);
    }

    /// Returns the command that ends it.
    fn dialog(&self, ui: &mut Ui, browser: &mut Browser) -> Option<Command> {
        ui.set_width(WIDTH.min(ui.ctx().content_rect().width() - 48.0).max(100.0));
        ui.heading(match browser.purpose {
            Purpose::Open => "Open a take or a folder",
            Purpose::Add => "Add a take to compare",
            Purpose::Character => "Choose a character",
            Purpose::Save => "Save the take as it is shown",
            Purpose::Export => "Export the kept takes to a folder",
        });
        let summary = ScrollArea::vertical().id_salt("summary").max_height(MAX_SUMMARY_LINES as f32 * LINE_HEIGHT);
        summary.min_scrolled_height(0.0).show(ui, |ui| browser.summary.iter().for_each(|line| _ = ui.label(line)));
        let typed = ui.horizontal(|ui| places(ui, browser)).inner;
        browser.error.as_ref().map(|error| self.caption(ui, format!("This folder cannot be listed: {error}")));
        let clicked = ui.scope(|ui| self.entries(ui, browser)).inner;
        ui.separator();
        let picked = clicked.or(typed).and_then(|path| browser.choose(path));
        let confirmation = match browser.purpose {
            _ if browser.shows_recent => None,
            Purpose::Open => Some(("Review this folder", Command::Open(browser.folder.clone()))),
            Purpose::Save | Purpose::Export => self.output(ui, browser),
            _ => None,
        };
        let buttons = ui.horizontal(|ui| {
            let confirmed = confirmation.filter(|(label, _)| ui.add(Button::new(*label).selected(true)).clicked());
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            confirmed.map(|(_, command)| command)
        });
        picked.or(buttons.inner)
    }

    /// Returns the entry that was clicked.
    fn entries(&self, ui: &mut Ui, browser: &Browser) -> Option<PathBuf> {
        let summary_height = LINE_HEIGHT * browser.summary.len().min(MAX_SUMMARY_LINES) as f32;
        let height = (ui.ctx().content_rect().height() - CONTROLS_HEIGHT - summary_height).clamp(70.0, 300.0);
        let list = scroll_area(&browser.folder.to_string_lossy()).max_height(height).min_scrolled_height(height);
        let mut clicked = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        list.show_rows(ui, LINE_HEIGHT, browser.entries.len(), |ui, places| {
            for (is_file, path) in &browser.entries[places] {
                let folder = path.parent().filter(|_| browser.shows_recent).and_then(Path::file_name);
                let [name, folder] = [path.file_name(), folder].map(|name| name.unwrap_or_default().to_string_lossy());
                let (area, response) = row(ui, LINE_HEIGHT, false);
                self.line(ui, area, (if *is_file { "" } else { "▸" }, self.palette.accent), &name, &folder);
                // The second click of a double click would land in the folder that the first has opened.
                if response.clicked() && !response.double_clicked() {
                    clicked = Some(path.clone());
                }
            }
        });
        clicked
    }
}

/// The buttons and the field that go elsewhere. Returns the path that was chosen with them.
fn places(ui: &mut Ui, browser: &mut Browser) -> Option<PathBuf> {
    let parent = ui.button("↑ Up").clicked().then(|| browser.folder.parent().map(Path::to_owned)).flatten();
    if ui.button("Home").clicked() {
        std::env::home_dir().iter().for_each(|home| browser.enter(home));
    }
    let opens = matches!(browser.purpose, Purpose::Open | Purpose::Add);
    if opens && ui.selectable_label(browser.shows_recent, "Recent").clicked() {
        browser.show_recent();
    }
    let is_left = ui.add(field(&mut browser.typed, "Type a path")).lost_focus();
    (is_left && ui.input(|input| input.key_pressed(Key::Enter))).then(|| browser.typed.trim().into()).or(parent)
}

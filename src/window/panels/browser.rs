//! A dialog that picks a file or a folder to open or to write. It needs no service of the desktop.

use std::path::{Path, PathBuf};
use std::{fs, io};

use egui::{Button, Id, Key, Modal, Ui};

use super::output::Output;
use super::style::colour;
use super::{Pass, scroll_area, widgets};
use crate::api::dataset::is_data_set;
use crate::app::{App, Command, recent};
use crate::read::has_recording_name;

/// Sizes are in points.
const ROW_HEIGHT: f32 = 23.0;
const WIDTH: f32 = 520.0;
/// What the dialog needs besides its list.
const CONTROLS_HEIGHT: f32 = 350.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Open,
    Add,
    Character,
    Save,
    Export,
}

/// More of an export's summary is scrolled to.
const MAX_SUMMARY_LINES: usize = 7;
const CHARACTER_EXTENSIONS: [&str; 4] = ["glb", "gltf", "vrm", "fbx"];

pub struct Browser {
    purpose: Purpose,
    folder: PathBuf,
    /// The path as it is being typed.
    typed: String,
    /// Whether each is a file, and its path. Folders come first.
    entries: io::Result<Vec<(bool, PathBuf)>>,
    output: Output,
    /// What an export would do.
    summary: Vec<String>,
    /// Whether `entries` are the recent files, under their whole paths.
    shows_recent: bool,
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
        self.entries = fs::read_dir(&self.folder).map(|entries| {
            let visible = entries.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
            let mut entries: Vec<_> = visible.map(|entry| (!entry.path().is_dir(), entry.path())).collect();
            // Any other file can still be opened by typing its path.
            entries.retain(|(is_file, path)| match self.purpose {
                _ if !is_file => true,
                Purpose::Export => false,
                Purpose::Character => CHARACTER_EXTENSIONS
                    .iter()
                    .any(|own| path.extension().is_some_and(|end| end.eq_ignore_ascii_case(own))),
                _ => has_recording_name(path) && !path.ends_with(crate::review::FILE_NAME),
            });
            entries.sort();
            entries
        });
    }

    fn show_recent(&mut self) {
        let entries = Vec::from_iter(recent::paths().into_iter().map(|path| (!path.is_dir(), path)));
        if !entries.is_empty() {
            (self.entries, self.shows_recent) = (Ok(entries), true);
        }
    }

    /// Returns the command for a choice of an entry, unless the dialog goes on.
    fn choose(&mut self, path: &Path) -> Option<Command> {
        match self.purpose {
            Purpose::Open if self.shows_recent && recent::paths().iter().any(|recent| recent == path) => {
                return Some(Command::Open(path.to_owned()));
            }
            _ if is_data_set(path) => self.enter(path),
            Purpose::Open => return Some(Command::Open(path.to_owned())),
            Purpose::Add => return Some(Command::Add(path.to_owned())),
            Purpose::Character => return Some(Command::Character(Some(path.to_owned()))),
            Purpose::Save | Purpose::Export => self.output.name = path.file_stem()?.to_string_lossy().into_owned(),
        }
        None
    }
}

impl Pass<'_> {
    pub(super) fn browse(&mut self, purpose: Purpose) {
        let path = suggested_output(self.app, purpose);
        let ((folder, typed, shows_recent), output) = (Default::default(), Output::named_like(&path));
        let summary = if purpose == Purpose::Export { self.app.export_summary() } else { Vec::new() };
        let browser = Browser { purpose, folder, typed, entries: Ok(Vec::new()), output, summary, shows_recent };
        let browser = self.state.browser.insert(browser);
        browser.enter(path.parent().unwrap_or(&path));
        if purpose == Purpose::Open && self.app.sources().all(|source| source.path().is_none()) {
            browser.show_recent();
        }
    }

    pub(super) fn browser(&mut self, ui: &Ui) {
        let Some(mut browser) = self.state.browser.take() else { return };
        let (window, mut is_cancelled) = (ui.ctx().content_rect().size(), false);
        let modal = Modal::new(Id::unique("browser")).frame(egui::Frame::popup(ui.style()).inner_margin(16)).show(
            ui.ctx(),
            |ui| {
                ui.set_width(WIDTH.min(window.x - 48.0).max(100.0));
                let height =
                    window.y - CONTROLS_HEIGHT - ROW_HEIGHT * browser.summary.len().min(MAX_SUMMARY_LINES) as f32;
                let picked = self.places(ui, &mut browser, height.clamp(70.0, 300.0));
                let confirmed = match browser.purpose {
                    Purpose::Open if !browser.shows_recent => {
                        Some(("Review this folder", Command::Open(browser.folder.clone())))
                    }
                    Purpose::Save | Purpose::Export => {
                        self.output(ui, &mut browser.output, &browser.folder, browser.purpose)
                    }
                    _ => None,
                };
                ui.horizontal(|ui| {
                    let accepted = confirmed.filter(|(label, _)| ui.add(Button::new(*label).selected(true)).clicked());
                    is_cancelled = ui.button("Cancel").clicked();
                    picked.or(accepted.map(|(_, command)| command))
                })
                .inner
            },
        );
        if modal.inner.is_none() && !is_cancelled && !modal.should_close() {
            self.state.browser = Some(browser);
        }
        self.commands.extend(modal.inner);
    }

    fn places(&self, ui: &mut Ui, browser: &mut Browser, height: f32) -> Option<Command> {
        ui.heading(match browser.purpose {
            Purpose::Open => "Open a take or a folder",
            Purpose::Add => "Add a take to compare",
            Purpose::Character => "Choose a character",
            Purpose::Save => "Save the take as it is shown",
            Purpose::Export => "Export the kept takes to a folder",
        });
        ui.scope(|ui| {
            let summary =
                egui::ScrollArea::vertical().id_salt("summary").max_height(MAX_SUMMARY_LINES as f32 * ROW_HEIGHT);
            summary
                .min_scrolled_height(0.0)
                .show(ui, |ui| browser.summary.iter().for_each(|sentence| _ = ui.label(sentence)));
        });
        let mut chosen = None;
        ui.horizontal(|ui| {
            if ui.button("↑ Up").clicked() {
                chosen = browser.folder.parent().map(Path::to_owned);
            }
            if ui.button("Home").clicked() {
                std::env::home_dir().iter().for_each(|home| browser.enter(home));
            }
            if matches!(browser.purpose, Purpose::Open | Purpose::Add)
                && ui.selectable_label(browser.shows_recent, "Recent").clicked()
            {
                browser.show_recent();
            }
            let field = ui.add(widgets::field(&mut browser.typed, "Type a path"));
            if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                chosen = Some(PathBuf::from(browser.typed.trim()));
            }
        });
        let entries = browser
            .entries
            .as_deref()
            .inspect_err(|error| _ = self.caption(ui, format!("This folder cannot be listed: {error}")))
            .unwrap_or_default();
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let area = scroll_area(&browser.folder.to_string_lossy()).max_height(height).min_scrolled_height(height);
            area.show_rows(ui, ROW_HEIGHT, entries.len(), |ui, places| {
                for (is_file, path) in &entries[places] {
                    let ((area, response), name) =
                        (widgets::row(ui, ROW_HEIGHT, false), path.file_name().unwrap_or_default().to_string_lossy());
                    let folder = path.parent().filter(|_| browser.shows_recent).and_then(Path::file_name);
                    let sign = (if *is_file { "" } else { "▸" }, colour(self.palette.accent));
                    widgets::line(
                        ui,
                        area,
                        sign,
                        (&name, colour(self.palette.ink)),
                        &folder.unwrap_or_default().to_string_lossy(),
                    );
                    // The second click of a double click would land in the folder that the first has opened.
                    if response.clicked() && !response.double_clicked() {
                        chosen = Some(path.clone());
                    }
                }
            });
        });
        ui.separator();
        browser.choose(&chosen?)
    }
}

//! The part of the dialog that says what to write: its name, its format, and how a rig is made.

use std::path::Path;

use egui::Ui;

use super::browser::Purpose;
use super::{Pass, widgets};
use crate::api::save::{Format, SaveOptions};
use crate::app::Command;

pub struct Output {
    /// It need not have the format's extension.
    pub name: String,
    format: Format,
    in_place: bool,
    looped: bool,
}

impl Output {
    pub fn named_like(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self { name, format: Format::Csv, in_place: false, looped: false }
    }
}

impl Pass<'_> {
    /// Returns the label and the command of the button that ends the dialog.
    pub(super) fn output(
        &self,
        ui: &mut Ui,
        output: &mut Output,
        folder: &Path,
        purpose: Purpose,
    ) -> Option<(&'static str, Command)> {
        ui.add(widgets::field(&mut output.name, "Name"));
        let (mut path, is_export) = (folder.join(output.name.trim()), purpose == Purpose::Export);
        ui.horizontal_wrapped(|ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (2.0, 7.0);
            for format in Format::ALL {
                ui.selectable_value(&mut output.format, format, format.extension().to_uppercase());
            }
        });
        // An extension that was typed beats the chosen format.
        match Format::of(&path) {
            _ if is_export => {}
            Ok(typed) => output.format = typed,
            Err(_) => _ = path.add_extension(output.format.extension()),
        }
        let force =
            if is_export { path.exists() } else { self.app.outputs(&path).iter().any(|(file, _)| file.exists()) };
        let mut options = SaveOptions { format: is_export.then_some(output.format), force, ..SaveOptions::default() };
        if matches!(output.format, Format::Rig(_)) {
            let character = self.app.character();
            ui.horizontal(|ui| {
                ui.checkbox(&mut output.in_place, "In place").on_hover_text("Take out the travel  (--in-place)");
                ui.checkbox(&mut output.looped, "Loop").on_hover_text("Keep one cycle, and close its seam  (--loop)");
                character.and_then(Path::file_name).map(|name| self.caption(ui, format!("On {}", name.display())));
            });
            // A character would clean what is not shown cleaned.
            let mut kept = self.app.list().takes().filter(|row| row.is("kept"));
            let is_clean = if is_export {
                kept.all(|row| row.entry.options.contains("--clean"))
            } else {
                self.app.recipe().repairs.clean
            };
            let rig = &mut options.rig;
            (rig.character, rig.as_recorded) = (character.map(Path::to_owned), character.is_some() && !is_clean);
            (rig.in_place, rig.looped) = (output.in_place, output.looped);
        }
        self.command_line(
            ui,
            if is_export { self.app.export_command(&path, &options) } else { self.app.save_command(&path, &options) },
        );
        (!output.name.trim().is_empty()).then(|| match is_export {
            true => (
                if force { "Export, and replace earlier files" } else { "Export" },
                Command::Export(path, options.into()),
            ),
            false => (if force { "Replace the existing file" } else { "Save" }, Command::Save(path, options.into())),
        })
    }
}

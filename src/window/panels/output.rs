use std::path::Path;

use egui::Ui;

use super::browser::{Browser, Purpose};
use super::{Pass, widgets};
use crate::api::save::{Format, SaveOptions};
use crate::app::Command;

impl Pass<'_> {
    /// Returns the label and the command of the button that ends the dialog.
    pub(super) fn output(&self, ui: &mut Ui, browser: &mut Browser) -> Option<(&'static str, Command)> {
        let (app, is_export) = (self.app, browser.purpose == Purpose::Export);
        ui.add(widgets::field(&mut browser.name, "Name"));
        let (mut path, format) = (browser.folder.join(browser.name.trim()), browser.format.get_or_insert(Format::Csv));
        ui.horizontal_wrapped(|ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (2.0, 7.0);
            for &other in Format::ALL {
                ui.selectable_value(format, other, other.extension().to_uppercase());
            }
        });
        // An extension that was typed beats the chosen format.
        match Format::of(&path) {
            _ if is_export => {}
            Ok(typed) => *format = typed,
            Err(_) => _ = path.add_extension(format.extension()),
        }
        let force = if is_export { path.exists() } else { app.outputs(&path).iter().any(|(file, _)| file.exists()) };
        let mut options = SaveOptions { format: is_export.then_some(*format), force, ..SaveOptions::default() };
        if Format::RIGS.contains(format) {
            let character = app.play.character.as_deref();
            ui.horizontal(|ui| {
                ui.checkbox(&mut browser.in_place, "In place").on_hover_text("Take out the travel  (--in-place)");
                ui.checkbox(&mut browser.looped, "Loop").on_hover_text("Keep one cycle, and close its seam  (--loop)");
                character.and_then(Path::file_name).map(|name| self.caption(ui, format!("On {}", name.display())));
            });
            // A character would clean what is not shown cleaned.
            let are_clean = app.list.takes().all(|row| !row.is("kept") || row.entry.options.contains("--clean"));
            let (rig, is_clean) = (&mut options.rig, if is_export { are_clean } else { app.recipe().repairs.clean });
            (rig.character, rig.as_recorded) = (character.map(Path::to_owned), character.is_some() && !is_clean);
            (rig.in_place, rig.looped) = (browser.in_place, browser.looped);
        }
        let confirmation = if is_export {
            self.command_line(ui, app.export_command(&path, &options));
            (if force { "Export, and replace earlier files" } else { "Export" }, Command::Export(path, options.into()))
        } else {
            self.command_line(ui, app.save_command(&path, &options));
            (if force { "Replace the existing file" } else { "Save" }, Command::Save(path, options.into()))
        };
        (!browser.name.trim().is_empty()).then_some(confirmation)
    }
}

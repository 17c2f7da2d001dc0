//! How the take was read, with a button for each other way of reading it.

use std::fmt::Display;

use egui::{Button, CollapsingHeader, RichText, Ui};

use super::widgets::{footer, scroll_area, small};
use super::{Pass, capitalised};
use crate::api::recipe::Recipe;
use crate::app::Shared;
use crate::detect::SkeletonChoice;
use crate::model::{Basis, Topic, Unit, Up};

const UNITS: [Unit; 5] = [Unit::Metres, Unit::Centimetres, Unit::Millimetres, Unit::Inches, Unit::None];
/// Frames a second, of the usual cameras and sensors.
const RATES: [f64; 8] = [15.0, 24.0, 25.0, 30.0, 50.0, 60.0, 100.0, 120.0];

impl Pass<'_> {
    pub(super) fn reading(&mut self, ui: &mut Ui, recipe: &mut Recipe) {
        if self.app.list.is_folder {
            footer("sharing").show(ui, |ui| self.share_button(ui, Shared::Reading));
        }
        scroll_area("reading").show(ui, |ui| {
            for warning in self.viewer.lead().iter().flat_map(|take| &take.recording.warnings) {
                ui.label(small(format!("▲ {warning}"), self.palette.warning));
            }
            if !self.app.can_reread() {
                self.caption(ui, "Only a file can be read again. For other input, give --up, --unit or --skeleton.");
                ui.disable();
            }
            let flags = &mut recipe.reading;
            self.choice(ui, Topic::Up, Up::all().collect(), &mut flags.up);
            self.choice(ui, Topic::Unit, UNITS.into(), &mut flags.unit);
            self.choice(ui, Topic::Fps, RATES.into(), &mut flags.fps);
            self.flag_field(ui, "Another frame rate", &mut flags.fps);
            ui.separator();
            let mut switch = |label, flag: &mut bool, purpose| *flag = self.switch(ui, label, purpose, *flag);
            let flips = "Flip data from a left-handed world, such as Unity's  (--mirror)";
            switch("Left-handed data", &mut flags.mirror, flips);
            let swaps = "For a tracker that names them as a mirror does  (--swap-sides)";
            switch("Swap the sides", &mut flags.swap_sides, swaps);
            let keeps = "Even if the body looks like a mirror image  (--keep-sides)";
            switch("Keep the sides", &mut flags.keep_sides, keeps);
            switch("Level the floor", &mut flags.level, "Undo the tilt of the sensor  (--level)");
            let doubts = self.viewer.lead().into_iter().flat_map(|take| take.recording.reading.doubts());
            let doubts = Vec::from_iter(doubts.map(|doubt| doubt.topic));
            let fold = |title, is_needed: bool| CollapsingHeader::new(title).open(is_needed.then_some(true));
            fold("Skeleton", doubts.contains(&Topic::Skeleton)).show_unindented(ui, |ui| {
                let skeletons = SkeletonChoice::names().into_iter().map(String::from);
                self.choice(ui, Topic::Skeleton, skeletons.collect(), &mut flags.skeleton);
                self.flag_field(ui, "Skeleton file", &mut flags.skeleton);
            });
            let is_needed =
                self.app.failure.is_some() || doubts.contains(&Topic::Layout) || doubts.contains(&Topic::Select);
            fold("The file's columns", is_needed).show_unindented(ui, |ui| {
                self.flag_field(ui, "Delimiter, such as ; or tab", &mut flags.delimiter);
                self.flag_field(ui, "Layout, such as cells=xyzc", &mut flags.layout);
                self.flag_field(ui, "Array, sheet or key", &mut flags.select);
                self.flag_field(ui, "Encoding, such as gbk", &mut flags.encoding);
                self.flag_field(ui, "Least confidence, 0 to 1", &mut flags.min_confidence);
            });
        });
    }

    /// A click on a value gives it as the flag. A click on the value that was given takes the flag back.
    fn choice<T: Display + PartialEq>(&self, ui: &mut Ui, topic: Topic, values: Vec<T>, flag: &mut Option<T>) {
        let decisions = self.viewer.lead().map_or(&[][..], |take| &take.recording.reading.decisions);
        let decision = decisions.iter().find(|decision| decision.topic == topic);
        ui.horizontal(|ui| {
            ui.label(if topic == Topic::Skeleton { "Preset".into() } else { capitalised(topic.description()) });
            match decision.map(|decision| decision.basis) {
                Some(Basis::Unsure) => ui.label(small("▲ unsure: click one", self.palette.warning)),
                Some(Basis::Flag) => self.caption(ui, "your choice"),
                basis => self.caption(ui, basis.map_or("", Basis::name)),
            }
        });
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
            ui.spacing_mut().button_padding.x = 6.0;
            for value in values {
                let (text, is_given) = (value.to_string(), flag.as_ref() == Some(&value));
                let is_used = is_given || decision.is_some_and(|decision| decision.value == text);
                let button = Button::new(RichText::new(if is_given { format!("✔ {text}") } else { text }).small());
                if ui.add(button.selected(is_used).wrap_mode(egui::TextWrapMode::Extend)).clicked() {
                    *flag = (!is_given).then_some(value);
                }
            }
        });
        if let Some(decision) = decision.filter(|decision| decision.basis != Basis::Flag) {
            self.caption(ui, &decision.evidence);
        }
    }
}

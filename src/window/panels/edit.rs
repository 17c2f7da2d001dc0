//! Edits by hand: the selected joints and frames, what can be done to them, and the edits so far.

use egui::{Button, DragValue, Ui, vec2};

use super::widgets::{column, corner_button, frames_text, row, scroll_area, small, ticked, write_within};
use super::{Pass, label_of};
use crate::analysis::edit::{Edit, JointIndex, Operation, Samples};
use crate::analysis::words::{count, list};
use crate::api::recipe::Recipe;
use crate::app::{edits_for, replacement};
use crate::model::Recording;
use crate::viewer::{Action, BodyId, JointId};

impl Pass<'_> {
    pub(super) fn edit(&mut self, ui: &mut Ui, recipe: &mut Recipe) {
        let Some(take) = self.whole_take(ui) else { return };
        self.saving_footer(ui);
        scroll_area("edit").show(ui, |ui| {
            let joints = Vec::from_iter(self.viewer.selected_joints().map(|id| (id.body.body, id.joint)));
            self.joint_menu(ui, take, &joints);
            self.range_fields(ui, take);
            self.edit_buttons(ui, take, &joints, &mut recipe.edits.0);
            ui.separator();
            self.edit_list(ui, take, &mut recipe.edits.0);
        });
    }

    /// Selects just these joints and frames of the lead take.
    pub(super) fn select(&mut self, joints: &[JointIndex], frames: Option<std::ops::Range<usize>>) {
        self.act(Action::ClearSelection);
        joints.iter().for_each(|&joint| self.act(Action::Select(self.id_of(joint), true)));
        frames.into_iter().for_each(|frames| self.act(Action::SetRange([frames.start, frames.end - 1])));
    }

    pub(super) fn range_fields(&mut self, ui: &mut Ui, take: &Recording) {
        let frames = self.viewer.selected_frames();
        let [mut first, mut last] = [frames.start, frames.end - 1];
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            (ui.spacing_mut().button_padding.x, ui.spacing_mut().interact_size.x) = (4.0, 30.0);
            self.caption(ui, "Frames");
            for frame in [&mut first, &mut last] {
                ui.add(DragValue::new(frame).range(0..=take.frame_count() - 1).update_while_editing(false))
                    .on_hover_text("Drag on the plot or the chart to select frames, or type their numbers");
            }
            if self.viewer.clock.has_range() {
                self.button(ui, Button::new("✕"), "Select only the frame on show", Action::ClearRange);
            }
        });
        if first != frames.start {
            self.act(Action::SetRange([first, last.max(first)]));
        } else if last + 1 != frames.end {
            self.act(Action::SetRange([first.min(last), last]));
        }
    }

    fn id_of(&self, (body, joint): JointIndex) -> JointId {
        JointId { body: BodyId { take: self.viewer.lead_index(), body }, joint }
    }

    fn joint_menu(&mut self, ui: &mut Ui, take: &Recording, selected: &[JointIndex]) {
        let name = |&(body, joint): &JointIndex| take.bodies[body].skeleton.joints[joint].name.as_str();
        let names = list(selected.iter().map(name));
        let title = if selected.is_empty() { "Click joints on the figure, or:" } else { &names };
        ui.add(egui::Label::new(title).truncate());
        ui.horizontal(|ui| {
            self.menu(ui, Button::new("Choose joints ▾"), |pass, ui| {
                egui::ScrollArea::vertical().max_height(ui.ctx().content_rect().height() * 0.7).show(ui, |ui| {
                    (0..take.bodies.len()).for_each(|body| pass.joint_choices(ui, take, body, selected));
                });
            });
            if !selected.is_empty() {
                self.button(ui, Button::new("✕"), "Select no joint", Action::ClearSelection);
            }
        });
    }

    fn joint_choices(&mut self, ui: &mut Ui, take: &Recording, body: usize, selected: &[JointIndex]) {
        let joints = &take.bodies[body].skeleton.joints;
        let whole = if take.bodies.len() > 1 { format!("All of {}", take.bodies[body].name) } else { "All".into() };
        let parts = Samples::parts(take, body).map(|(name, joints)| (label_of(name), joints));
        let singles = joints.iter().enumerate().map(|(index, joint)| (joint.name.clone(), vec![index]));
        for (label, joints) in [(whole, Vec::from_iter(0..joints.len()))].into_iter().chain(parts).chain(singles) {
            let is_on = joints.iter().all(|&joint| selected.contains(&(body, joint)));
            if ui.button(ticked(&label, is_on)).clicked() {
                joints.iter().for_each(|&joint| self.act(Action::Select(self.id_of((body, joint)), !is_on)));
            }
        }
    }

    fn edit_buttons(&self, ui: &mut Ui, take: &Recording, joints: &[JointIndex], all: &mut Vec<Edit>) {
        let frames = self.viewer.selected_frames();
        let edits = |operation| edits_for(operation, take, joints, frames.clone());
        let swap = match joints {
            [first, rest @ ..] if rest.iter().any(|other| other.0 != first.0) => "Swap the people",
            [_, _] => "Swap the two",
            _ => "Swap left and right",
        };
        let choices = [
            (swap, "Exchange their points in these frames  (--swap)", edits(Operation::Swap)),
            ("Erase", "Make these points missing  (--erase)", edits(Operation::Erase)),
            ("Fill gaps", "Estimate the points that are missing here  (--fill)", edits(Operation::Fill)),
            ("Replace", "Erase these points, and fill the gap", replacement(take, joints, frames.clone())),
            ("Leave", "Keep the repairs away from these points  (--leave)", edits(Operation::Leave)),
        ];
        // The swap has a row to itself, and the others stand in pairs.
        for buttons in choices.rchunks(2).rev() {
            let size = column(ui, buttons.len());
            ui.horizontal(|ui| {
                for (label, purpose, edits) in buttons {
                    let button = ui.add_enabled(!edits.is_empty(), Button::new(*label).min_size(size));
                    if button.on_hover_text(*purpose).on_disabled_hover_text("Select joints first").clicked() {
                        all.extend_from_slice(edits);
                    }
                }
            });
        }
    }

    /// The latest comes first. A click selects an edit's joints and frames again.
    fn edit_list(&mut self, ui: &mut Ui, take: &Recording, edits: &mut Vec<Edit>) {
        let outcome = self.app.lead().and_then(|lead| lead.outcome.as_ref());
        if let Some(Err(error)) = outcome {
            ui.label(small(error.to_string(), self.palette.error));
        }
        let title = if edits.is_empty() { "Edits never change the recording." } else { &count(edits.len(), "edit") };
        self.caption(ui, title);
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, edit) in edits.clone().iter().enumerate().rev() {
            let ((area, response), frames) = (row(ui, 38.0, false), edit.frames(take).ok());
            let title = format!("{}  {}", label_of(edit.operation.name()), frames_text(frames.clone()));
            let room = (area.width() - 20.0, 1);
            write_within(ui, area.min + vec2(0.0, 4.0), room, self.palette.ink, &title);
            write_within(ui, area.min + vec2(0.0, 20.0), room, self.palette.muted, &edit.samples.names.join(", "));
            let note = outcome.and_then(|outcome| outcome.as_ref().ok()?.edit_notes.get(index).cloned());
            if corner_button(ui, area, "✕", "Remove this edit") {
                edits.remove(index);
            } else if response.on_hover_text(note.unwrap_or_else(|| edit.to_string())).clicked() {
                self.select(&edit.joints(take).unwrap_or_default(), frames);
            }
        }
    }
}

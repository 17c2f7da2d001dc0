use egui::Ui;

use super::Pass;
use super::widgets::{LINE_HEIGHT, row, scroll_area};
use crate::viewer::{Action, Actor, JointId};

impl Pass<'_> {
    pub(super) fn joints(&mut self, ui: &mut Ui) {
        let viewer = self.viewer;
        let actors = Vec::from_iter(viewer.actors().filter(|actor| viewer.focus.is_none_or(|id| id == actor.id)));
        let joints = actors.iter().flat_map(|actor| (0..actor.body.joint_count()).map(move |joint| (actor, joint)));
        let (joints, signals, plotted) = (Vec::from_iter(joints), viewer.signals(), viewer.signal());
        let advice = "Click a joint to measure and plot it.";
        self.caption(ui, if joints.is_empty() { "There is no body in this frame." } else { advice });
        ui.spacing_mut().item_spacing.y = 0.0;
        scroll_area("joints").show_rows(ui, LINE_HEIGHT, joints.len() + signals.len(), |ui, places| {
            for place in places {
                if let Some(&(actor, joint)) = joints.get(place) {
                    self.joint_row(ui, actor, joint, actors.len() > 1);
                    continue;
                }
                let signal = &signals[place - joints.len()];
                let is_plotted = plotted.as_ref().is_some_and(|plotted| plotted.name == signal.name);
                let (area, response) = row(ui, LINE_HEIGHT, is_plotted);
                self.line(ui, area, ("∿", self.palette.ink), &signal.name, &signal.unit);
                self.on_click(response, Action::PlotSignal((!is_plotted).then_some(place - joints.len())));
            }
        });
    }

    fn joint_row(&mut self, ui: &mut Ui, actor: &Actor, joint: usize, names_body: bool) {
        let id = JointId { body: actor.id, joint };
        let is_selected = self.viewer.inspector.as_ref().is_some_and(|inspector| inspector.selected == id);
        let (mark, remark) = match actor.point(joint) {
            None => ("○", "missing".to_owned()),
            Some(_) if actor.body.is_guessed(actor.frame, joint) => ("◐", "guessed".to_owned()),
            Some(_) if names_body => ("●", self.viewer.body_name(actor.id).chars().take(14).collect()),
            Some(_) => ("●", String::new()),
        };
        let (area, response) = row(ui, LINE_HEIGHT, is_selected);
        let tint = self.palette.body(self.viewer, actor.id, actor.joint(joint).side);
        self.line(ui, area, (mark, tint), &actor.joint(joint).name, &remark);
        self.on_click(response, Action::Inspect((!is_selected).then_some(id)));
    }
}

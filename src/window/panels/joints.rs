//! The list of joints, and of a lab's signals. A row selects its own for the inspector and the plot.

use egui::Ui;

use super::style::colour;
use super::{Pass, scroll_area, widgets};
use crate::viewer::{Action, JointId};

const ROW_HEIGHT: f32 = 22.0;

impl Pass<'_> {
    pub(super) fn joints(&mut self, ui: &mut Ui) {
        let (viewer, selected) = (self.viewer, self.viewer.inspector().map(|inspector| inspector.selected));
        let actors: Vec<_> = viewer.actors().filter(|actor| viewer.focus().is_none_or(|id| id == actor.id)).collect();
        let joints: Vec<_> =
            actors.iter().flat_map(|actor| (0..actor.body.joint_count()).map(move |joint| (actor, joint))).collect();
        self.caption(
            ui,
            if joints.is_empty() { "There is no body in this frame." } else { "Click a joint to measure and plot it." },
        );
        ui.spacing_mut().item_spacing.y = 0.0;
        let (signals, plotted) = (viewer.signals(), viewer.signal().map(|signal| signal.name));
        scroll_area("joints").show_rows(ui, ROW_HEIGHT, joints.len() + signals.len(), |ui, places| {
            for place in places {
                let Some(&(actor, joint)) = joints.get(place) else {
                    let signal = &signals[place - joints.len()];
                    let (is_plotted, ink) = (plotted.as_ref() == Some(&signal.name), colour(self.palette.ink));
                    let (area, response) = widgets::row(ui, ROW_HEIGHT, is_plotted);
                    widgets::line(ui, area, ("∿", ink), (&signal.name, ink), &signal.unit);
                    if response.clicked() {
                        self.act(Action::PlotSignal((!is_plotted).then_some(place - joints.len())));
                    }
                    continue;
                };
                let id = JointId { body: actor.id, joint };
                let (area, response) = widgets::row(ui, ROW_HEIGHT, selected == Some(id));
                let (mark, remark) = match actor.point(joint) {
                    None => ("○", "missing".to_owned()),
                    Some(_) if actor.body.is_guessed(actor.frame, joint) => ("◐", "guessed".to_owned()),
                    Some(_) if actors.len() > 1 => ("●", viewer.body_name(actor.id).chars().take(14).collect()),
                    Some(_) => ("●", String::new()),
                };
                let tint = colour(self.palette.body(viewer, actor.id, actor.joint(joint).side));
                widgets::line(ui, area, (mark, tint), (&actor.joint(joint).name, colour(self.palette.ink)), &remark);
                if response.clicked() {
                    self.act(Action::Inspect((selected != Some(id)).then_some(id)));
                }
            }
        });
    }
}

//! The joints and frames that an edit would apply to.

use std::ops::Range;

use super::{JointId, Viewer};

impl Viewer {
    /// In the order in which they were selected. All are of the lead take.
    pub fn selected_joints(&self) -> impl Iterator<Item = JointId> + Clone {
        self.selection.iter().copied().filter(|joint| joint.body.take == self.lead_index())
    }

    /// The loop range, or else the frame on show, as the lead take's file counts frames.
    pub fn selected_frames(&self) -> Range<usize> {
        let now = self.recorded_frame(self.clock.time);
        let Some(take) = self.lead().filter(|_| self.clock.has_range()) else { return now..now + 1 };
        let starts = take.unrepaired().elapsed();
        let starts_before = |time: f64| starts.partition_point(|start| start + take.offset_s < time);
        let first = self.clock.loop_in.map_or(0, starts_before).min(starts.len().saturating_sub(1));
        first..self.clock.loop_out.map_or(starts.len(), starts_before).max(first + 1)
    }

    /// The frame of the lead take's file at a time. A repair that puts lost frames back numbers them otherwise.
    pub fn recorded_frame(&self, time: f64) -> usize {
        let Some(take) = self.lead() else { return 0 };
        take.unrepaired().elapsed().partition_point(|start| start + take.offset_s <= time).saturating_sub(1)
    }

    /// The first joint to be selected is plotted too, so that its frames can be selected on the plot.
    pub(super) fn select(&mut self, joint: JointId, is_selected: bool) {
        if joint.body.take != self.lead_index() {
            return self.say("Hide the other takes to edit this one");
        }
        self.selection.retain(|other| *other != joint);
        if is_selected && self.selection.is_empty() {
            self.inspect(Some(joint));
        }
        self.selection.extend(is_selected.then_some(joint));
    }
}

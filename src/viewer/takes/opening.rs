//! Putting takes on show, and keeping up with them when they change.

use std::sync::Arc;

use crate::analysis::align::{AlignOptions, Alignment, align};
use crate::error::{Error, Result};
use crate::model::Recording;
use crate::viewer::{Arrival, Clock, Inspector, PlacedTake, ViewOptions, Viewer, camera};

impl PlacedTake {
    /// Whether enough has arrived to show a frame. The camera looks a little past it.
    pub fn reaches(&self, frame: usize) -> bool {
        self.arrival == Arrival::Complete || self.frame_span(frame).start + 2.0 * camera::SMOOTHING_S < self.span().end
    }
}

impl Viewer {
    /// Shows takes that are fully read, aligned first if the options ask for it.
    pub fn new(recordings: Vec<Recording>, options: ViewOptions) -> Result<Self> {
        let mut viewer = Self::waiting(options, Clock::default());
        viewer.open(recordings.into_iter().map(|recording| PlacedTake::new(recording, Arrival::Complete)).collect())?;
        if viewer.options.align {
            viewer.apply_alignments(alignments(&viewer.takes, viewer.options.warp)?);
        }
        Ok(viewer)
    }

    /// Starts afresh with these takes, at the frame and with the joint that the options name.
    pub fn open(&mut self, takes: Vec<PlacedTake>) -> Result<()> {
        (self.takes, self.notice, self.selection) = (takes, None, Vec::new());
        let starts_live = self.options.frame.is_none() && !self.clock.paused && self.has_take(Arrival::Live);
        self.clock.clear_range();
        let frame = self.options.frame.take().unwrap_or(0);
        if let Some(take) = self.takes.first().filter(|take| frame > take.last_frame()) {
            let error = Error::new(format!("there is no frame {frame}")).in_file(&take.recording.name);
            return Err(error.hint(format!("--frame takes 0 to {}", take.last_frame())));
        }
        self.seek_frame(frame);
        self.signal = self.signal.take().or_else(|| self.options.inspect.clone());
        let joint = self.options.inspect.as_ref().filter(|_| self.signal().is_none());
        self.inspector = joint.map(|name| Inspector::named(name, &self.takes)).transpose()?;
        if let Some(name) = self.carried_joint.take() {
            self.inspector = Inspector::named(&name, &self.takes).ok();
        }
        self.set_stage();
        self.clock.at_live_edge = starts_live;
        Ok(())
    }

    /// Replaces a take whose file was truncated.
    pub fn restart(&mut self, index: usize, take: PlacedTake) -> Result<()> {
        let mut takes = std::mem::take(&mut self.takes);
        takes[index] = take;
        self.open(takes)?;
        self.clock.join_live_edge();
        self.say("The file was truncated: starting afresh");
        Ok(())
    }

    /// Lays each take after the first on it.
    pub fn apply_alignments(&mut self, alignments: Vec<Alignment>) {
        self.notice = None;
        for (take, alignment) in self.takes.iter_mut().skip(1).zip(alignments) {
            alignment.apply(Arc::make_mut(&mut take.recording));
            take.offset_s = alignment.offset_s;
            take.alignment_doubts = alignment.warnings;
        }
        self.set_stage();
        self.takes_changed();
    }

    /// The doubts about the alignment, each with its file.
    pub fn alignment_warnings(&self) -> Vec<String> {
        let doubts = self.takes.iter().flat_map(|take| take.alignment_doubts.iter().map(move |doubt| (take, doubt)));
        doubts.map(|(take, doubt)| format!("{}: {doubt}", take.recording.name)).collect()
    }

    /// Brings what is derived from the takes up to date.
    pub fn takes_changed(&mut self) {
        if self.floor.is_none() {
            self.set_stage();
        }
        if let Some(inspector) = &mut self.inspector {
            *inspector = Inspector::new(inspector.selected, inspector.quantity, &self.takes);
        }
    }

    fn set_stage(&mut self) {
        self.settle_floor();
        self.reset_camera();
        self.place_room();
        // What the user chose for the camera holds for these takes too.
        std::mem::take(&mut self.camera_choices).into_iter().for_each(|action| _ = self.act(action));
    }
}

/// How each take after the first lies on it.
pub fn alignments(takes: &[PlacedTake], warp: bool) -> Result<Vec<Alignment>> {
    let options = AlignOptions { warp, ..AlignOptions::default() };
    takes.iter().skip(1).map(|take| align(&takes[0].recording, &take.recording, &options)).collect()
}

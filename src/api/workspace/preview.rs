//! Repairs the take on show on another thread, and shows the result over the original.

use crate::api::repair::{Note, RepairFlags, Repaired, repair};
use crate::error::Result;
use crate::model::{Recording, Verdict};
use crate::viewer::{Job, RepairPreview, Session};

#[derive(Debug, Clone)]
pub struct RepairSummary {
    pub notes: Vec<Note>,
    /// Before and after.
    pub verdicts: [Verdict; 2],
}

#[derive(Default)]
pub struct Preview {
    flags: RepairFlags,
    /// The take that `job` or `summary` is about.
    take: Option<usize>,
    job: Option<Job<Result<(RepairPreview, RepairSummary)>>>,
    summary: Option<Result<RepairSummary>>,
}

impl Preview {
    pub fn flags(&self) -> &RepairFlags {
        &self.flags
    }

    pub fn summary(&self) -> Option<&Result<RepairSummary>> {
        self.summary.as_ref()
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    pub fn choose(&mut self, flags: RepairFlags, session: &mut Session) {
        self.forget();
        self.flags = flags;
        if self.flags.is_empty() {
            show_only(None, session);
        }
        self.poll(session);
    }

    /// Keeps the choice of repairs for the next take.
    pub fn forget(&mut self) {
        (self.take, self.job, self.summary) = (None, None, None);
    }

    pub fn poll(&mut self, session: &mut Session) {
        let (viewer, take) = (session.viewer(), session.viewer().lead_index());
        if self.take != Some(take) && viewer.is_read() && !self.flags.is_empty() {
            let (recording, flags) = (viewer.takes()[take].as_recorded(), self.flags.clone());
            (self.take, self.job, self.summary) =
                (Some(take), Some(Job::start(move || preview(&recording, &flags))), None);
        }
        if let Some(outcome) = Job::collect(&mut self.job) {
            let (shown, summary) =
                outcome.map_or_else(|error| (None, Err(error)), |(shown, summary)| (Some(shown), Ok(summary)));
            show_only(self.take.zip(shown), session);
            self.summary = Some(summary);
        }
    }
}

/// Shows every other take as it was recorded.
fn show_only(repaired: Option<(usize, RepairPreview)>, session: &mut Session) {
    let before = session.viewer().takes().iter().position(|take| take.original.is_some());
    // A new preview of the same take replaces the old one, with no check of the original in between.
    if let Some(before) = before.filter(|&before| repaired.as_ref().is_none_or(|(take, _)| *take != before)) {
        session.preview_repair(before, None);
    }
    if let Some((take, preview)) = repaired {
        session.preview_repair(take, Some(preview));
    }
    session.redraw();
}

fn preview(recording: &Recording, flags: &RepairFlags) -> Result<(RepairPreview, RepairSummary)> {
    let Repaired { take, notes, before, after, changes, .. } = repair(recording, flags)?;
    let all = take.bodies.iter().enumerate().flat_map(|(index, body)| {
        body.frames().flat_map(move |frame| (0..body.joint_count()).map(move |joint| [index, frame, joint]))
    });
    let points = all.filter(|&[body, frame, joint]| changes.is_marked(body, frame, joint)).collect();
    Ok((RepairPreview { recording: take, points }, RepairSummary { notes, verdicts: [before.verdict, after.verdict] }))
}

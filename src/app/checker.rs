//! The checks of a take on show, run off the drawing thread.

use std::sync::Arc;
use std::time::Duration;

use super::job::Job;
use crate::api::reviewed::check_clips;
use crate::viewer::{Arrival, Findings, PlacedTake};

/// The least time between checks of a live take.
const RECHECK_INTERVAL: Duration = Duration::from_secs(3);
/// A long live take is checked less often: at most one part of the time in this many goes to it.
const RECHECK_RESTRAINT: u32 = 10;

/// A new one abandons the work of the last, and checks the take again.
#[derive(Default)]
pub struct Checker {
    pub running: Option<Job<Findings>>,
    /// How many frames had arrived when the last check began.
    frames_seen: usize,
    since_start: Duration,
    last_took: Duration,
}

impl Checker {
    /// Hands over what has finished and starts what is due. Returns whether the take got new findings.
    pub fn poll(&mut self, take: &mut PlacedTake, elapsed: Duration) -> bool {
        self.since_start += elapsed;
        let finished = Job::collect(&mut self.running).map(Arc::new);
        if finished.is_some() {
            (take.findings, self.last_took) = (finished.clone(), self.since_start);
        }
        let is_rested = self.since_start > RECHECK_INTERVAL.max(RECHECK_RESTRAINT * self.last_took);
        let is_due = take.arrival == Arrival::Complete || take.arrival == Arrival::Live && is_rested;
        let frames = take.forgotten + take.recording.frame_count();
        if is_due && self.running.is_none() && frames != self.frames_seen {
            let (recording, clips) = (Arc::clone(&take.recording), take.clips.clone());
            self.running = Some(Job::start(move || Findings::new(check_clips(&recording, &clips), &recording)));
            (self.frames_seen, self.since_start) = (frames, Duration::ZERO);
        }
        finished.is_some()
    }
}

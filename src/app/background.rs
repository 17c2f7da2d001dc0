//! Checks and alignment, run off the drawing thread.

use std::sync::Arc;
use std::time::Duration;

use super::job::Job;
use crate::analysis::align::Alignment;
use crate::api::reviewed::check_clips;
use crate::error::Result;
use crate::viewer::{Arrival, Findings, PlacedTake, Viewer, alignments};

/// The least time between checks of a live take.
const RECHECK_INTERVAL: Duration = Duration::from_secs(3);
/// A long live take is checked less often: at most one part of the time in this many goes to it.
const RECHECK_RESTRAINT: u32 = 10;

#[derive(Default)]
pub struct Background {
    /// One for each take, or none if checks are off.
    checkers: Vec<Checker>,
    aligning: Aligning,
}

#[derive(Default)]
struct Checker {
    running: Option<Job<Findings>>,
    /// How many frames had arrived when the last check began.
    frames_seen: usize,
    since_start: Duration,
    last_took: Duration,
}

#[derive(Default)]
enum Aligning {
    Owed,
    Running(Job<Result<Vec<Alignment>>>),
    #[default]
    Done,
}

impl Background {
    pub fn new(takes: usize, check: bool, align: bool) -> Self {
        let checkers = if check { (0..takes).map(|_| Checker::default()).collect() } else { Vec::new() };
        Self { checkers, aligning: if align && takes > 1 { Aligning::Owed } else { Aligning::Done } }
    }

    pub fn owes_alignment(&self) -> bool {
        !matches!(self.aligning, Aligning::Done)
    }

    pub fn is_busy(&self) -> bool {
        self.owes_alignment() || self.checkers.iter().any(|checker| checker.running.is_some())
    }

    /// Abandons the work on a take that has been replaced.
    pub fn forget(&mut self, take: usize) {
        if let Some(checker) = self.checkers.get_mut(take) {
            *checker = Checker::default();
        }
    }

    /// Starts the check at once, so that a paused player knows that it has something to wait for.
    pub fn check_again(&mut self, index: usize, viewer: &mut Viewer) {
        self.forget(index);
        if let Some((checker, take)) = self.checkers.get_mut(index).zip(viewer.takes_mut().get_mut(index)) {
            checker.poll(take, Duration::ZERO);
        }
    }

    /// Hands over what has finished and starts what is due. Returns whether anything finished.
    pub fn poll(&mut self, viewer: &mut Viewer, elapsed: Duration, warnings: &mut Vec<String>) -> Result<bool> {
        let mut finished = false;
        match std::mem::replace(&mut self.aligning, Aligning::Done) {
            Aligning::Owed if viewer.is_read() => {
                let (takes, warp) = (viewer.takes().to_vec(), viewer.options().warp);
                self.aligning = Aligning::Running(Job::start(move || alignments(&takes, warp)));
                viewer.say("Aligning…");
            }
            Aligning::Running(job) if job.is_done() => {
                viewer.apply_alignments(job.wait()?);
                warnings.extend(viewer.alignment_warnings());
                // Aligning can change a take's times, and with them those of its findings.
                self.checkers.iter_mut().skip(1).for_each(|checker| *checker = Checker::default());
                finished = true;
            }
            unchanged => self.aligning = unchanged,
        }
        for (checker, take) in self.checkers.iter_mut().zip(viewer.takes_mut()) {
            finished |= checker.poll(take, elapsed);
        }
        Ok(finished)
    }
}

impl Checker {
    /// Returns whether the take got new findings.
    fn poll(&mut self, take: &mut PlacedTake, elapsed: Duration) -> bool {
        self.since_start += elapsed;
        let finished = Job::collect(&mut self.running);
        let has_finished = finished.is_some();
        if let Some(findings) = finished {
            take.findings = Some(findings.into());
            self.last_took = self.since_start;
        }
        let frames = take.forgotten + take.recording.frame_count();
        if self.running.is_none() && frames != self.frames_seen && self.is_due(take.arrival) {
            let (recording, clips) = (Arc::clone(&take.recording), take.clips.clone());
            self.running = Some(Job::start(move || Findings::new(check_clips(&recording, &clips), &recording)));
            self.frames_seen = frames;
            self.since_start = Duration::ZERO;
        }
        has_finished
    }

    fn is_due(&self, arrival: Arrival) -> bool {
        match arrival {
            Arrival::Loading => false,
            Arrival::Live => self.since_start > RECHECK_INTERVAL.max(RECHECK_RESTRAINT * self.last_took),
            Arrival::Complete => true,
        }
    }
}

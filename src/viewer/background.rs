//! Checks and alignment, run off the drawing thread.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::opening::alignments;
use super::review::Review;
use super::take::Arrival;
use super::{Take, Viewer};
use crate::analysis::align::Alignment;
use crate::analysis::check::check;
use crate::error::Result;

/// The least time between checks of a live take.
const RECHECK_INTERVAL: Duration = Duration::from_secs(3);
/// A long live take is checked less often: at most one part of the time in this many goes to it.
const RECHECK_RESTRAINT: u32 = 10;

pub struct Background {
    /// One for each take, or none if checks are off.
    checkers: Vec<Checker>,
    aligning: Aligning,
}

#[derive(Default)]
struct Checker {
    running: Option<JoinHandle<Review>>,
    /// How many frames had arrived when the last check began.
    frames_seen: usize,
    since_start: Duration,
    last_took: Duration,
}

enum Aligning {
    Owed,
    Running(JoinHandle<Result<Vec<Alignment>>>),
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

    /// Hands over what has finished and starts what is due. Returns whether anything finished.
    pub fn poll(&mut self, viewer: &mut Viewer, elapsed: Duration) -> Result<bool> {
        let mut finished = false;
        for (checker, take) in self.checkers.iter_mut().zip(&mut viewer.takes) {
            finished |= checker.poll(take, elapsed);
        }
        let all_read = !viewer.takes.is_empty() && viewer.takes.iter().all(|take| take.arrival == Arrival::Complete);
        match std::mem::replace(&mut self.aligning, Aligning::Done) {
            Aligning::Owed if all_read => {
                let takes = viewer.takes.clone();
                self.aligning = Aligning::Running(thread::spawn(move || alignments(&takes)));
                viewer.say("Aligning…");
            }
            Aligning::Running(thread) if thread.is_finished() => {
                viewer.apply_alignments(result_of(thread)?);
                finished = true;
            }
            unchanged => self.aligning = unchanged,
        }
        Ok(finished)
    }
}

impl Checker {
    /// Returns whether the take got a new review.
    fn poll(&mut self, take: &mut Take, elapsed: Duration) -> bool {
        self.since_start += elapsed;
        let finished = self.running.take_if(|thread| thread.is_finished());
        let has_finished = finished.is_some();
        if let Some(thread) = finished {
            take.review = Some(result_of(thread));
            self.last_took = self.since_start;
        }
        let frames = take.forgotten + take.recording.frame_count();
        if self.running.is_none() && frames != self.frames_seen && self.is_due(take.arrival) {
            let recording = Arc::clone(&take.recording);
            self.running = Some(thread::spawn(move || Review::new(check(&recording), &recording)));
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

fn result_of<T>(thread: JoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

//! Checks and alignment, run off the drawing thread.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::Viewer;
use super::take::{Arrival, Review, Take, align_all};
use crate::analysis::check::check;
use crate::error::Result;

/// A live take is checked again this often, or ten times less often than a check takes.
const RECHECK_INTERVAL: Duration = Duration::from_secs(3);

type Aligned = Result<Vec<(Take, Vec<String>)>>;

pub struct Background {
    /// One for each take, or none if checks are off.
    checkers: Vec<Checker>,
    alignment: Alignment,
}

#[derive(Default)]
struct Checker {
    running: Option<JoinHandle<Review>>,
    /// How many frames had arrived when the last check began.
    frames_seen: usize,
    since_start: Duration,
    last_took: Duration,
}

enum Alignment {
    Owed,
    Running(JoinHandle<Aligned>),
    Done,
}

impl Background {
    pub fn new(takes: usize, check: bool, align: bool) -> Self {
        let checkers = (0..takes).filter(|_| check).map(|_| Checker::default()).collect();
        Self { checkers, alignment: if align && takes > 1 { Alignment::Owed } else { Alignment::Done } }
    }

    pub fn owes_alignment(&self) -> bool {
        !matches!(self.alignment, Alignment::Done)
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
        self.alignment = match std::mem::replace(&mut self.alignment, Alignment::Done) {
            Alignment::Owed if all_read => {
                let takes = viewer.takes.clone();
                viewer.say("Aligning…");
                Alignment::Running(thread::spawn(move || align_all(takes)))
            }
            Alignment::Running(thread) if thread.is_finished() => {
                (viewer.notice, finished) = (None, true);
                viewer.adopt_aligned(result_of(thread)?);
                Alignment::Done
            }
            unchanged => unchanged,
        };
        Ok(finished)
    }
}

impl Checker {
    fn poll(&mut self, take: &mut Take, elapsed: Duration) -> bool {
        self.since_start += elapsed;
        let finished = self.running.take_if(|thread| thread.is_finished()).map(result_of);
        let has_finished = finished.is_some();
        if has_finished {
            (take.review, self.last_took) = (finished, self.since_start);
        }
        let due = match take.arrival {
            Arrival::Loading => false,
            Arrival::Live => self.since_start > RECHECK_INTERVAL.max(10 * self.last_took),
            Arrival::Complete => true,
        };
        let frames = take.forgotten + take.recording.frame_count();
        if due && self.running.is_none() && frames != self.frames_seen {
            let recording = Arc::clone(&take.recording);
            self.running = Some(thread::spawn(move || Review::new(check(&recording), &recording)));
            (self.frames_seen, self.since_start) = (frames, Duration::ZERO);
        }
        has_finished
    }
}

fn result_of<T>(thread: JoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

//! Moves frames from the readers' threads into the viewer.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::limits::MAX_SAMPLES;
use crate::model::Body;
use crate::read::{Source, Update};
use crate::viewer::{Arrival, PlacedTake, Viewer};

/// The time that one poll may spend on a reader that is far ahead, so that redraws go on.
const POLL_BUDGET: Duration = Duration::from_millis(5);
/// History may overrun by this share, because dropping frames moves all the others.
const HISTORY_SLACK: f64 = 0.1;

/// Gives the next update of one input, if one is ready.
pub type Updates = Box<dyn FnMut() -> Option<Update>>;

#[derive(Default)]
pub struct Intake {
    inputs: Vec<Input>,
    /// The takes, until every one has begun and the first has reached the frame to start at.
    waiting: Vec<Option<PlacedTake>>,
    history_s: f64,
}

struct Input {
    /// Its place among all inputs, of which some may have been dropped since.
    number: usize,
    source: Source,
    /// `None` once it has ended.
    feed: Option<Updates>,
}

/// What a poll brought.
#[derive(Default)]
pub struct Arrivals {
    pub any: bool,
    /// The takes that began afresh.
    pub restarted: Vec<usize>,
}

impl Intake {
    pub fn new(feeds: Vec<(Source, Updates)>, history_s: f64, viewer: &mut Viewer) -> Self {
        let waiting = vec![None; feeds.len()];
        let inputs = feeds.into_iter().enumerate();
        let inputs = inputs.map(|(number, (source, feed))| Input { number, source, feed: Some(feed) }).collect();
        let intake = Self { inputs, waiting, history_s };
        intake.say_what_is_awaited(viewer);
        intake
    }

    /// Which of the inputs a take of the viewer comes from.
    pub fn input_of(&self, take: usize) -> usize {
        self.inputs.get(take).map_or(0, |input| input.number)
    }

    pub fn is_open(&self) -> bool {
        self.inputs.iter().any(|input| input.feed.is_some())
    }

    pub fn is_reading_a_file(&self) -> bool {
        self.inputs.iter().any(|input| input.feed.is_some() && !input.source.is_live())
    }

    fn say_what_is_awaited(&self, viewer: &mut Viewer) {
        let late = self.waiting.iter().position(Option::is_none).unwrap_or(0);
        if let Some(Input { source, .. }) = self.inputs.get(late) {
            viewer.say(&format!("{} {source}…", if source.is_live() { "Waiting for rows from" } else { "Reading" }));
        }
    }

    /// Adds to `warnings` what is wrong with the rows, each with its file.
    pub fn poll(&mut self, viewer: &mut Viewer, warnings: &mut Vec<String>) -> Result<Arrivals> {
        let mut arrivals = Arrivals::default();
        for index in 0..self.inputs.len() {
            let start = Instant::now();
            while start.elapsed() < POLL_BUDGET
                && let Some(update) = self.inputs[index].feed.as_mut().and_then(|poll| poll())
            {
                arrivals.any = true;
                if matches!(update, Update::Start(_)) && self.waiting.is_empty() {
                    arrivals.restarted.push(index);
                }
                if let Update::Start(rows) | Update::More(rows) = &update {
                    warnings.extend(rows.warnings.iter().map(|warning| format!("{}: {warning}", rows.name)));
                }
                self.accept(index, update, viewer)?;
            }
        }
        self.drop_inputs_that_never_began(viewer)?;
        if self.can_open(viewer.options().frame) {
            viewer.open(self.waiting.drain(..).flatten().collect())?;
        } else if !self.waiting.is_empty() {
            self.say_what_is_awaited(viewer);
        } else if arrivals.any {
            viewer.takes_changed();
        }
        Ok(arrivals)
    }

    fn accept(&mut self, index: usize, update: Update, viewer: &mut Viewer) -> Result<()> {
        let input = &mut self.inputs[index];
        let take = match self.waiting.get_mut(index) {
            Some(slot) => slot.as_mut(),
            None => viewer.takes_mut().get_mut(index),
        };
        match (update, take) {
            (Update::Start(recording), _) => {
                let take =
                    PlacedTake::new(recording, if input.source.is_live() { Arrival::Live } else { Arrival::Loading });
                match self.waiting.get_mut(index) {
                    Some(slot) => *slot = Some(take),
                    None => viewer.restart(index, take)?,
                }
            }
            (Update::More(batch), Some(take)) => {
                Arc::make_mut(&mut take.recording).append(&batch);
                if take.arrival == Arrival::Live {
                    trim(take, self.history_s);
                }
            }
            (last, take) => {
                input.feed = None;
                let has_begun = take.map(|take| take.arrival = Arrival::Complete).is_some();
                viewer.settle_floor();
                match last {
                    Update::Failed(error) => viewer.add_failure(error),
                    _ if !has_begun => viewer.add_failure(Error::new("there are no frames").in_file(&input.source)),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// The others play without them. With no other, the failure is the caller's.
    fn drop_inputs_that_never_began(&mut self, viewer: &Viewer) -> Result<()> {
        for index in (0..self.waiting.len()).rev() {
            if self.waiting[index].is_none() && self.inputs[index].feed.is_none() {
                self.waiting.remove(index);
                self.inputs.remove(index);
            }
        }
        viewer.failures().last().filter(|_| self.inputs.is_empty()).cloned().map_or(Ok(()), Err)
    }

    fn can_open(&self, frame: Option<usize>) -> bool {
        let Some(Some(first)) = self.waiting.first() else { return false };
        self.waiting.iter().all(Option::is_some) && frame.is_none_or(|frame| first.reaches(frame))
    }
}

/// Drops what is older than the history, or more than any take may hold.
fn trim(take: &mut PlacedTake, history_s: f64) {
    let recording = &take.recording;
    let too_large = recording.bodies.iter().map(Body::sample_count).sum::<usize>() > MAX_SAMPLES;
    let kept_s = if too_large { history_s.min(recording.duration() * (1.0 - 2.0 * HISTORY_SLACK)) } else { history_s };
    if recording.duration() > kept_s * (1.0 + HISTORY_SLACK) {
        let frames = recording.frame_at(recording.span().end - kept_s);
        Arc::make_mut(&mut take.recording).forget(frames);
        take.forgotten += frames;
    }
}

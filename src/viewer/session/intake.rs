//! Moves frames from the readers' threads into the viewer.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::limits::MAX_SAMPLES;
use crate::model::{Body, Recording};
use crate::read::{Source, Update};
use crate::viewer::Viewer;
use crate::viewer::camera::SMOOTHING_S;
use crate::viewer::takes::{Arrival, PlacedTake};

/// The time that one poll may spend on a reader that is far ahead, so that redraws go on.
const POLL_BUDGET: Duration = Duration::from_millis(5);
/// History may overrun by this share, because dropping frames moves all the others.
const HISTORY_SLACK: f64 = 0.1;

/// Gives the next update of one input, if one is ready.
pub type Updates = Box<dyn FnMut() -> Option<Update>>;

pub struct Intake {
    inputs: Vec<Input>,
    /// The takes, until every one has begun and the first has reached the frame to start at.
    waiting: Vec<Option<PlacedTake>>,
    history_s: f64,
}

struct Input {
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
    pub fn new(feeds: Vec<(Source, Updates)>, history_s: f64) -> Self {
        let waiting = vec![None; feeds.len()];
        let inputs = feeds.into_iter().map(|(source, feed)| Input { source, feed: Some(feed) }).collect();
        Self { inputs, waiting, history_s }
    }

    pub fn is_open(&self) -> bool {
        self.inputs.iter().any(|input| input.feed.is_some())
    }

    pub fn is_reading_a_file(&self) -> bool {
        self.inputs.iter().any(|input| input.feed.is_some() && !input.source.is_live())
    }

    /// What keeps the first picture from being shown.
    pub fn waiting_text(&self) -> Option<String> {
        if self.waiting.is_empty() {
            return None;
        }
        let late = self.waiting.iter().position(Option::is_none).unwrap_or(0);
        let source = &self.inputs[late].source;
        let doing = if source.is_live() { "Waiting for rows from" } else { "Reading" };
        Some(format!("{doing} {source}…"))
    }

    pub fn poll(&mut self, viewer: &mut Viewer) -> Result<Arrivals> {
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
                self.accept(index, update, viewer)?;
            }
        }
        self.drop_inputs_that_never_began(viewer)?;
        if self.can_open(viewer.options.frame) {
            let asked_for_a_frame = viewer.options.frame.is_some();
            viewer.notice = None;
            viewer.open(self.waiting.drain(..).flatten().collect())?;
            viewer.clock.at_live_edge = !asked_for_a_frame && !viewer.clock.paused;
        } else if !self.waiting.is_empty() {
            viewer.notice = self.waiting_text();
        } else if arrivals.any {
            viewer.takes_changed();
        }
        Ok(arrivals)
    }

    fn accept(&mut self, index: usize, update: Update, viewer: &mut Viewer) -> Result<()> {
        let input = &mut self.inputs[index];
        let take = match self.waiting.get_mut(index) {
            Some(slot) => slot.as_mut(),
            None => viewer.takes.get_mut(index),
        };
        match (update, take) {
            (Update::Start(mut recording), _) => {
                viewer.warnings.extend(take_warnings(&mut recording));
                let take =
                    PlacedTake::new(recording, if input.source.is_live() { Arrival::Live } else { Arrival::Loading });
                match self.waiting.get_mut(index) {
                    Some(slot) => *slot = Some(take),
                    None => viewer.restart(index, take)?,
                }
            }
            (Update::More(mut batch), Some(take)) => {
                viewer.warnings.extend(take_warnings(&mut batch));
                Arc::make_mut(&mut take.recording).append(&batch);
                if take.arrival == Arrival::Live {
                    trim(take, self.history_s);
                }
            }
            (last, take) => {
                input.feed = None;
                match last {
                    Update::Failed(error) => viewer.failures.push(error),
                    _ if take.is_none() => {
                        viewer.failures.push(Error::new("there are no frames").in_file(&input.source))
                    }
                    _ => {}
                }
                if let Some(take) = take {
                    take.arrival = Arrival::Complete;
                }
            }
        }
        Ok(())
    }

    /// The others play without them. With no other, the failure is the session's.
    fn drop_inputs_that_never_began(&mut self, viewer: &mut Viewer) -> Result<()> {
        for index in (0..self.waiting.len()).rev() {
            if self.waiting[index].is_none() && self.inputs[index].feed.is_none() {
                self.waiting.remove(index);
                self.inputs.remove(index);
            }
        }
        if self.inputs.is_empty() { viewer.failures.pop().map_or(Ok(()), Err) } else { Ok(()) }
    }

    /// The camera looks a little past the frame to start at, so that much must be there too.
    fn can_open(&self, frame: Option<usize>) -> bool {
        let reaches = |take: &PlacedTake, frame: usize| {
            take.arrival == Arrival::Complete || take.frame_span(frame).start + 2.0 * SMOOTHING_S < take.span().end
        };
        let Some(Some(first)) = self.waiting.first() else { return false };
        self.waiting.iter().all(Option::is_some) && frame.is_none_or(|frame| reaches(first, frame))
    }
}

impl Viewer {
    /// Replaces a take whose file was truncated.
    fn restart(&mut self, index: usize, take: PlacedTake) -> Result<()> {
        let mut takes = std::mem::take(&mut self.takes);
        takes[index] = take;
        self.open(takes)?;
        self.clock.join_live_edge();
        self.say("The file was truncated: starting afresh");
        Ok(())
    }
}

fn take_warnings(recording: &mut Recording) -> impl Iterator<Item = String> {
    let name = &recording.name;
    recording.warnings.drain(..).map(move |warning| format!("{name}: {warning}"))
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

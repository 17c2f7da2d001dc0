//! Moves frames from the readers' threads into the viewer.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::checker::Checker;
use super::{App, ShownTake};
use crate::error::{Error, Result};
use crate::limits::MAX_SAMPLES;
use crate::model::Body;
use crate::read::Update;
use crate::viewer::{Arrival, PlacedTake};

/// The time that one poll may spend on a reader that is far ahead, so that redraws go on.
const POLL_BUDGET: Duration = Duration::from_millis(5);
/// History may overrun by this share, because dropping frames moves all the others.
const HISTORY_SLACK: f64 = 0.1;

/// Gives the next update of one input, if one is ready.
pub type Updates = Box<dyn FnMut() -> Option<Update>>;

impl App {
    pub fn is_reading_a_file(&self) -> bool {
        self.shown.iter().any(|shown| shown.feed.is_some() && !self.list.rows[shown.row].source.is_live())
    }

    /// Whether more frames may come.
    pub(super) fn is_reading(&self) -> bool {
        self.shown.iter().any(|shown| shown.feed.is_some())
    }

    pub(super) fn poll_feeds(&mut self) -> Result<()> {
        let mut has_news = false;
        for index in 0..self.shown.len() {
            let start = Instant::now();
            while start.elapsed() < POLL_BUDGET
                && let Some(update) = self.shown[index].feed.as_mut().and_then(|poll| poll())
            {
                (has_news, self.needs_redraw) = (true, true);
                self.accept(index, update)?;
            }
        }
        if self.viewer.takes.is_empty() {
            self.open_when_all_have_begun()?;
        } else if has_news {
            self.viewer.takes_changed();
        }
        Ok(())
    }

    fn accept(&mut self, index: usize, update: Update) -> Result<()> {
        if let Update::Start(rows) | Update::More(rows) = &update {
            self.warnings.extend(rows.warnings.iter().map(|warning| format!("{}: {warning}", rows.name)));
        }
        let (shown, viewer) = (&mut self.shown[index], &mut self.viewer);
        let (source, is_open) = (&self.list.rows[shown.row].source, !viewer.takes.is_empty());
        let arrival = if source.is_live() { Arrival::Live } else { Arrival::Loading };
        match (update, viewer.takes.get_mut(index).or(shown.waiting.as_mut())) {
            (Update::Start(rows), _) if is_open => {
                shown.checker = Checker::default();
                viewer.restart(index, PlacedTake::new(rows, arrival))?;
            }
            (Update::Start(rows), _) => shown.waiting = Some(PlacedTake::new(rows, arrival)),
            (Update::More(batch), Some(take)) => {
                Arc::make_mut(&mut take.recording).append(&batch);
                if source.is_live() {
                    trim(take, self.play.history_s);
                }
            }
            (last, take) => {
                shown.feed = None;
                let has_begun = take.map(|take| take.arrival = Arrival::Complete).is_some();
                viewer.settle_floor();
                viewer.failures.extend(match last {
                    Update::Failed(error) => Some(error),
                    _ => (!has_begun).then(|| Error::new("there are no frames").in_file(source)),
                });
            }
        }
        Ok(())
    }

    /// The others play without an input that never began. With no other, its failure is the caller's.
    fn open_when_all_have_begun(&mut self) -> Result<()> {
        let is_alive = |shown: &ShownTake| shown.feed.is_some() || shown.waiting.is_some();
        if !self.shown.iter().any(is_alive) {
            return self.viewer.failures.last().cloned().map_or(Ok(()), Err);
        }
        self.shown.retain(is_alive);
        let is_short = |take: &PlacedTake| self.viewer.options.frame.is_some_and(|frame| !take.reaches(frame));
        let late = self.shown.iter().find(|shown| shown.waiting.is_none());
        let Some(late) = late.or(self.shown.first().filter(|first| first.waiting.iter().any(is_short))) else {
            return self.viewer.open(self.shown.iter_mut().filter_map(|shown| shown.waiting.take()).collect());
        };
        let source = &self.list.rows[late.row].source;
        self.viewer.say(&format!("{} {source}…", if source.is_live() { "Waiting for rows from" } else { "Reading" }));
        Ok(())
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

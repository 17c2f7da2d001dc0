//! Playing: time passes, rows and results come in, and the front end learns how long it may rest.

use std::path::PathBuf;
use std::time::Duration;

use super::App;
use crate::error::Result;
use crate::viewer::{AtEnd, Clock};

/// How often to look for rows and results while nothing moves.
const WATCH_INTERVAL: Duration = Duration::from_millis(100);
/// How often to look for rows and results that will be shown as soon as they come.
const EAGER_INTERVAL: Duration = Duration::from_millis(8);
/// The longest wait while playing, which bounds how late a key is noticed.
const PLAYING_INTERVAL: Duration = Duration::from_millis(40);
/// How long a notice stays while the picture moves.
const NOTICE_TIME: Duration = Duration::from_secs(4);

#[derive(Debug, Clone)]
pub struct PlayOptions {
    pub speed: f64,
    pub paused: bool,
    pub at_end: AtEnd,
    /// Seconds of a live take to keep.
    pub history_s: f64,
    /// Whether to look for faults in the background.
    pub check: bool,
    /// The file of the character that the view has.
    pub character: Option<PathBuf>,
}

impl Default for PlayOptions {
    fn default() -> Self {
        Self { speed: 1.0, paused: false, at_end: AtEnd::Loop, history_s: 3600.0, check: true, character: None }
    }
}

impl PlayOptions {
    pub(super) fn clock(&self) -> Clock {
        Clock { speed: self.speed, paused: self.paused, looping: self.at_end == AtEnd::Loop, ..Clock::default() }
    }
}

impl App {
    /// Blocks until the first picture is final, or for `patience`. An unreadable file shows itself here.
    pub fn wait_until_ready(&mut self, patience: Duration) -> Result<()> {
        self.wait_while(patience, |app| !app.is_ready() && app.failure.is_none())
    }

    /// Blocks until no thread is at work, or for `patience`.
    pub fn wait_until_idle(&mut self, patience: Duration) -> Result<()> {
        self.wait_while(patience, |app| app.is_busy() || app.has_chores())
    }

    /// Whether the takes are on show: at the frame, in the alignment and with the recipes that were asked for.
    pub fn is_ready(&self) -> bool {
        !self.viewer.takes().is_empty() && !self.background.owes_alignment() && !self.is_mending()
    }

    pub fn is_reading_a_file(&self) -> bool {
        self.intake.is_reading_a_file()
    }

    /// Whether the takes on show are being read, mended, checked or aligned.
    pub fn is_busy(&self) -> bool {
        self.is_reading_a_file() || self.is_mending() || self.background.is_busy()
    }

    /// Whether the user is dragging or steering.
    pub fn is_hands_on(&self) -> bool {
        self.gestures.follows_pointer(&self.viewer) || self.gestures.is_steering()
    }

    /// How long the picture may stand without input. `None` means until there is some.
    pub fn rest(&self) -> Option<Duration> {
        let is_listing = self.folder.is_some() && self.list.rows().is_empty();
        if self.gestures.is_steering() {
            Some(Duration::ZERO)
        } else if self.viewer.clock().at_live_edge || self.is_mending() || is_listing {
            Some(EAGER_INTERVAL)
        } else if self.is_playing() {
            Some(self.viewer.until_next_frame().unwrap_or(PLAYING_INTERVAL).min(PLAYING_INTERVAL))
        } else if self.is_reading_a_file() {
            Some(EAGER_INTERVAL)
        } else {
            (self.intake.is_open() || self.is_busy() || self.has_chores()).then_some(WATCH_INTERVAL)
        }
    }

    pub(super) fn advance(&mut self, elapsed: Duration) -> Result<()> {
        let time_before = self.viewer.clock().time;
        self.gestures.advance(elapsed.as_secs_f32(), &mut self.viewer);
        if self.is_playing() {
            self.viewer.advance(elapsed.as_secs_f64(), self.intake.is_open());
            self.outbox.quit |= self.play.at_end == AtEnd::Quit && self.viewer.clock().ended;
        }
        self.age_notice(elapsed);
        let arrivals = self.intake.poll(&mut self.viewer, &mut self.outbox.warnings)?;
        arrivals.restarted.into_iter().for_each(|take| self.background.forget(take));
        let finished = self.background.poll(&mut self.viewer, elapsed, &mut self.outbox.warnings)?;
        let is_playing = self.is_playing();
        self.viewer.keep_up_with_live_takes(is_playing);
        let has_moved = self.viewer.clock().time != time_before;
        if has_moved {
            self.viewer.keep_playhead_on_bar();
        }
        self.outbox.redraw |= has_moved || self.gestures.is_steering() || arrivals.any || finished;
        Ok(())
    }

    /// Whether a folder is being listed or checked, or something is being saved.
    fn has_chores(&self) -> bool {
        self.saving.is_some() || self.folder.as_ref().is_some_and(|folder| folder.is_busy(&self.list))
    }

    fn age_notice(&mut self, elapsed: Duration) {
        self.notice_age = if self.viewer.notice().is_some() { self.notice_age + elapsed } else { Duration::ZERO };
        if self.notice_age > NOTICE_TIME && self.is_playing() {
            self.viewer.clear_notice();
            self.outbox.redraw = true;
        }
    }

    fn is_playing(&self) -> bool {
        !self.viewer.clock().paused && !self.viewer.takes().is_empty() && !self.gestures.is_scrubbing()
    }
}

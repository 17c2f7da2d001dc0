//! Playing: time passes, rows and results come in, and the front end learns how long it may rest.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::App;
use super::checker::Checker;
use super::job::Job;
use crate::error::Result;
use crate::viewer::{AtEnd, alignments};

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
    /// The file of the character that the view has.
    pub character: Option<PathBuf>,
}

impl Default for PlayOptions {
    fn default() -> Self {
        Self { speed: 1.0, paused: false, at_end: AtEnd::Loop, history_s: 3600.0, character: None }
    }
}

impl App {
    /// Updates for as long as a condition holds, or for `patience`.
    pub fn wait_while(&mut self, patience: Duration, condition: fn(&Self) -> bool) -> Result<()> {
        let start = Instant::now();
        while self.update(Duration::ZERO).map(|()| condition(self))? && start.elapsed() < patience {
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    }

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
        !self.viewer.takes.is_empty() && !self.owes_alignment && !self.is_mending()
    }

    /// Whether the takes on show are being read, mended, checked or aligned.
    pub fn is_busy(&self) -> bool {
        let is_checking = self.shown.iter().any(|shown| shown.checker.running.is_some());
        self.is_reading_a_file() || self.is_mending() || self.owes_alignment || is_checking
    }

    /// Whether the user is dragging or steering.
    pub fn is_hands_on(&self) -> bool {
        self.gestures.follows_pointer(&self.viewer) || self.gestures.is_steering()
    }

    /// How long the picture may stand without input. `None` means until there is some.
    pub fn rest(&self) -> Option<Duration> {
        if self.gestures.is_steering() {
            Some(Duration::ZERO)
        } else if self.viewer.clock.at_live_edge || self.is_mending() || self.listing.is_some() {
            Some(EAGER_INTERVAL)
        } else if self.is_playing() {
            Some(self.viewer.until_next_frame().unwrap_or(PLAYING_INTERVAL).min(PLAYING_INTERVAL))
        } else if self.is_reading_a_file() {
            Some(EAGER_INTERVAL)
        } else {
            (self.is_reading() || self.is_busy() || self.has_chores()).then_some(WATCH_INTERVAL)
        }
    }

    pub(super) fn advance(&mut self, elapsed: Duration) -> Result<()> {
        let time_before = self.viewer.clock.time;
        self.gestures.advance(elapsed.as_secs_f32(), &mut self.viewer);
        if self.is_playing() {
            let (timeline, is_growing) = (self.viewer.timeline(), self.is_reading());
            self.viewer.clock.advance(elapsed.as_secs_f64(), &timeline, is_growing);
            self.has_quit |= self.play.at_end == AtEnd::Quit && self.viewer.clock.ended;
        }
        self.notice_age = if self.viewer.notice.is_some() { self.notice_age + elapsed } else { Duration::ZERO };
        if self.notice_age > NOTICE_TIME && self.is_playing() {
            (self.viewer.notice, self.needs_redraw) = (None, true);
        }
        self.poll_feeds()?;
        self.poll_alignment()?;
        self.poll_checks(elapsed);
        self.viewer.keep_up_with_live_takes(self.is_playing());
        let has_moved = self.viewer.clock.time != time_before;
        if has_moved {
            self.viewer.keep_playhead_on_bar();
        }
        self.needs_redraw |= has_moved || self.gestures.is_steering();
        Ok(())
    }

    pub(super) fn poll_checks(&mut self, elapsed: Duration) {
        for (shown, take) in self.shown.iter_mut().zip(&mut self.viewer.takes) {
            self.needs_redraw |= shown.checker.poll(take, elapsed);
        }
    }

    fn poll_alignment(&mut self) -> Result<()> {
        if let Some(alignments) = Job::collect(&mut self.aligning) {
            self.viewer.apply_alignments(alignments?);
            self.warnings.extend(self.viewer.alignment_warnings());
            // Aligning can change a take's times, and with them those of its findings.
            self.shown.iter_mut().skip(1).for_each(|shown| shown.checker = Checker::default());
            (self.owes_alignment, self.needs_redraw) = (false, true);
        } else if self.owes_alignment && self.aligning.is_none() && self.viewer.is_read() {
            let (takes, warp) = (self.viewer.takes.clone(), self.viewer.options.warp);
            self.aligning = Some(Job::start(move || alignments(&takes, warp)));
            self.viewer.say("Aligning…");
        }
        Ok(())
    }

    /// Whether a folder is being listed or checked, or something is being saved.
    fn has_chores(&self) -> bool {
        self.saving.is_some() || self.listing.is_some() || self.list.ratings.is_some() || self.list.needs_rating
    }

    fn is_playing(&self) -> bool {
        !self.viewer.clock.paused && !self.viewer.takes.is_empty() && !self.gestures.is_scrubbing()
    }
}

//! A viewer with its inputs: files that are being read, work on other threads, and the user. A back end only
//! passes events and elapsed time in, and paints what comes out.

mod background;
mod intake;
mod job;

use std::time::{Duration, Instant};

use crate::error::Result;
use crate::read::{Feed, Source};
use crate::viewer::input::Gestures;
use crate::viewer::input::Request;
use crate::viewer::takes::Arrival;
use crate::viewer::{Action, AtEnd, Event, RepairPreview, ReviewAction, ViewOptions, Viewer};
use background::Background;
use intake::{Intake, Updates};
pub use job::Job;

/// How often to look for rows and results while nothing moves.
const WATCH_INTERVAL: Duration = Duration::from_millis(100);
/// How often to look for rows that will be shown as soon as they come.
const LIVE_INTERVAL: Duration = Duration::from_millis(8);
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
}

impl Default for PlayOptions {
    fn default() -> Self {
        Self { speed: 1.0, paused: false, at_end: AtEnd::Loop, history_s: 3600.0, check: true }
    }
}

pub struct Session {
    viewer: Viewer,
    gestures: Gestures,
    intake: Intake,
    background: Background,
    quits_at_end: bool,
    notice_age: Duration,
    changed: bool,
    wants_picture: bool,
    review_actions: Vec<ReviewAction>,
    has_quit: bool,
}

impl Session {
    pub fn new(feeds: Vec<(Source, Feed)>, view: ViewOptions, play: &PlayOptions) -> Self {
        let polled = feeds.into_iter().map(|(source, feed)| (source, Box::new(move || feed.poll()) as Updates));
        Self::polling(polled.collect(), view, play)
    }

    pub(in crate::viewer) fn polling(feeds: Vec<(Source, Updates)>, view: ViewOptions, play: &PlayOptions) -> Self {
        let background = Background::new(feeds.len(), play.check, view.align);
        let intake = Intake::new(feeds, play.history_s);
        let mut viewer = Viewer::waiting(view);
        viewer.notice = intake.waiting_text();
        viewer.clock.speed = play.speed;
        viewer.clock.paused = play.paused;
        viewer.clock.looping = play.at_end == AtEnd::Loop;
        Self {
            viewer,
            gestures: Gestures::default(),
            intake,
            background,
            quits_at_end: play.at_end == AtEnd::Quit,
            notice_age: Duration::ZERO,
            changed: true,
            wants_picture: false,
            review_actions: Vec::new(),
            has_quit: false,
        }
    }

    /// A session of other takes, with the layers, camera, size and speed that the user has chosen in this one.
    pub fn followed_by(&self, feeds: Vec<(Source, Feed)>, play: &PlayOptions) -> Self {
        let Viewer { options, clock, camera_choices, layers, .. } = &self.viewer;
        let view = ViewOptions { inspect: None, layers: *layers, ..options.clone() };
        let mut next = Self::new(feeds, view, &PlayOptions { speed: clock.speed, ..*play });
        next.viewer.clock.looping = clock.looping;
        next.viewer.camera_choices.clone_from(camera_choices);
        next.viewer.carried_joint = self.viewer.joint_to_carry();
        let pixels = self.viewer.pixels();
        next.resize(pixels.x as u32, pixels.y as u32, self.viewer.pixels_per_point());
        next
    }

    /// Notes that something beside the viewer has changed, and the picture with it.
    pub fn redraw(&mut self) {
        self.changed = true;
    }

    pub fn handle(&mut self, event: Event) {
        if self.is_moved_by(&event) {
            self.changed = true;
            self.notice_age = Duration::ZERO;
        }
        let request = self.gestures.handle(event, &mut self.viewer);
        self.note(request);
    }

    pub fn act(&mut self, action: Action) {
        self.changed = true;
        let request = self.viewer.act(action);
        self.note(request);
    }

    /// Shows a take repaired or, with no preview, as recorded, and checks it anew.
    pub fn preview_repair(&mut self, take: usize, preview: Option<RepairPreview>) {
        self.viewer.preview_repair(take, preview);
        self.background.check_again(take, &mut self.viewer);
        self.changed = true;
    }

    /// Shows a passing message.
    pub fn say(&mut self, notice: &str) {
        self.viewer.say(notice);
        (self.changed, self.notice_age) = (true, Duration::ZERO);
    }

    /// Sets the picture's size in pixels, and how many of them the screen has to a point.
    pub fn resize(&mut self, width: u32, height: u32, density: f32) {
        self.viewer.resize(width, height);
        self.viewer.set_density(density);
    }

    pub fn viewer(&self) -> &Viewer {
        &self.viewer
    }

    /// The viewer, unless an input failed.
    pub fn into_viewer(mut self) -> Result<Viewer> {
        self.viewer.failures.pop().map_or(Ok(self.viewer), Err)
    }

    fn note(&mut self, request: Option<Request>) {
        match request {
            Some(Request::SavePicture) => self.wants_picture = true,
            Some(Request::Review(action)) => self.review_actions.push(action),
            Some(Request::Quit) => self.has_quit = true,
            None => {}
        }
    }

    /// Lets time pass, and takes in the rows and results that have come. Call it before handling the events of
    /// the same moment, so that a key that ends a long rest does not act on all of it.
    ///
    /// It fails only if there is nothing to show, or the options ask for what the takes do not have.
    pub fn update(&mut self, elapsed: Duration) -> Result<()> {
        let time_before = self.viewer.clock.time;
        self.gestures.advance(elapsed.as_secs_f32(), &mut self.viewer);
        self.play(elapsed);
        self.age_notice(elapsed);
        let arrivals = self.intake.poll(&mut self.viewer)?;
        for &take in &arrivals.restarted {
            self.background.forget(take);
        }
        let finished = self.background.poll(&mut self.viewer, elapsed)?;
        self.keep_up_with_live_takes();
        if self.viewer.clock.time != time_before {
            self.viewer.keep_playhead_on_bar();
        }
        let moved = self.viewer.clock.time != time_before || self.gestures.is_steering();
        self.changed |= moved || arrivals.any || finished;
        Ok(())
    }

    /// Blocks until the first picture is final, or for `patience`. An unreadable file shows itself here.
    pub fn wait_until_ready(&mut self, patience: Duration) -> Result<()> {
        poll_for(patience, || self.update(Duration::ZERO).map(|()| !self.is_ready()))
    }

    /// Whether the takes are on show, at the frame and in the alignment that were asked for.
    pub fn is_ready(&self) -> bool {
        !self.viewer.takes.is_empty() && !self.background.owes_alignment()
    }

    pub fn is_reading_a_file(&self) -> bool {
        self.intake.is_reading_a_file()
    }

    /// Whether a file is being read, checked or aligned.
    pub fn is_busy(&self) -> bool {
        self.intake.is_reading_a_file() || self.background.is_busy()
    }

    /// How long the picture may stand without input. `None` means until there is some.
    pub fn rest(&self) -> Option<Duration> {
        if self.gestures.is_steering() {
            Some(Duration::ZERO)
        } else if self.viewer.clock.at_live_edge {
            Some(LIVE_INTERVAL)
        } else if self.is_playing() {
            Some(self.until_next_frame().unwrap_or(PLAYING_INTERVAL).min(PLAYING_INTERVAL))
        } else if self.intake.is_reading_a_file() {
            Some(LIVE_INTERVAL)
        } else {
            (self.intake.is_open() || self.background.is_busy()).then_some(WATCH_INTERVAL)
        }
    }

    /// Whether the user is dragging or steering.
    pub fn is_hands_on(&self) -> bool {
        self.gestures.follows_pointer(&self.viewer) || self.gestures.is_steering()
    }

    /// Whether an event may change the picture. A mouse that only passes over it does not.
    fn is_moved_by(&self, event: &Event) -> bool {
        !matches!(event, Event::PointerAt(_)) || self.gestures.follows_pointer(&self.viewer)
    }

    /// Whether the picture has changed since this was last asked.
    pub fn take_redraw(&mut self) -> bool {
        std::mem::take(&mut self.changed)
    }

    /// Whether the user has asked for a picture since this was last asked.
    pub fn take_picture_request(&mut self) -> bool {
        std::mem::take(&mut self.wants_picture)
    }

    /// The steps of a review that the user has asked for since this was last asked.
    pub fn take_review_actions(&mut self) -> Vec<ReviewAction> {
        std::mem::take(&mut self.review_actions)
    }

    /// The warnings that have come since this was last asked, each with its file.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.viewer.warnings)
    }

    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    fn until_next_frame(&self) -> Option<Duration> {
        let clock = &self.viewer.clock;
        let shown = self.viewer.takes.iter().filter_map(|take| take.frame_span_at(clock.time));
        let next = shown.map(|span| span.end).reduce(f64::min)?;
        Duration::try_from_secs_f64((next - clock.time) / clock.speed).ok()
    }

    fn age_notice(&mut self, elapsed: Duration) {
        self.notice_age = if self.viewer.notice.is_some() { self.notice_age + elapsed } else { Duration::ZERO };
        if self.notice_age > NOTICE_TIME && self.is_playing() {
            self.viewer.notice = None;
            self.changed = true;
        }
    }

    fn is_playing(&self) -> bool {
        !self.viewer.clock.paused && !self.viewer.takes.is_empty() && !self.gestures.is_scrubbing()
    }

    fn play(&mut self, elapsed: Duration) {
        if self.is_playing() && !self.viewer.clock.at_live_edge {
            let timeline = self.viewer.timeline();
            self.viewer.clock.advance(elapsed.as_secs_f64(), &timeline, self.intake.is_open());
            self.has_quit |= self.quits_at_end && self.viewer.clock.ended;
        }
    }

    /// Stays on the newest frame, or rejoins it on catching up. A paused frame that has been dropped gives way.
    fn keep_up_with_live_takes(&mut self) {
        let live = self.viewer.takes.iter().filter(|take| take.arrival == Arrival::Live);
        let edge = live.map(|take| take.frame_span(take.last_frame()).start).reduce(f64::max);
        let may_catch_up = self.is_playing() && self.viewer.clock.loop_out.is_none();
        let start = self.viewer.timeline().start;
        let clock = &mut self.viewer.clock;
        match edge {
            Some(edge) if clock.at_live_edge || (may_catch_up && clock.time >= edge) => {
                clock.at_live_edge = true;
                clock.time = edge;
            }
            _ => {
                clock.at_live_edge = false;
                clock.time = clock.time.max(start);
            }
        }
    }
}

/// Polls until the answer is that there is nothing more to wait for, or for `patience`.
pub fn poll_for(patience: Duration, mut must_wait: impl FnMut() -> Result<bool>) -> Result<()> {
    let start = Instant::now();
    while must_wait()? && start.elapsed() < patience {
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(())
}

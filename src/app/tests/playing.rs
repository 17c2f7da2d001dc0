//! Files and live takes as they arrive, with the test as their reader.

use std::ops::Range;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use crate::app::intake::Updates;
use crate::app::{App, PlayOptions, ShownTake, TakeList};
use crate::demo;
use crate::error::Error;
use crate::model::Recording;
use crate::read::{Source, Update};
use crate::viewer::testing::{demo_with, frame_of};
use crate::viewer::{AtEnd, Button, Event, Key, Modifiers, ViewOptions};

/// An app whose reader is the test.
struct Player {
    app: App,
    reader: Sender<Update>,
}

impl Player {
    fn new(source: Source, view: ViewOptions, play: PlayOptions) -> Self {
        let (reader, updates) = channel();
        Self { app: listening(vec![(source, Box::new(move || updates.try_recv().ok()))], view, &play), reader }
    }

    fn of_the_demo(play: PlayOptions) -> Self {
        let mut player = Self::new(Source::Demo, ViewOptions::default(), play);
        player.read([Update::Start(demo::recording()), Update::End]);
        player.app.settle();
        player
    }

    fn live(history_s: f64) -> Self {
        let mut player =
            Self::new(Source::Stdin, ViewOptions::default(), PlayOptions { history_s, ..PlayOptions::default() });
        player.read([Update::Start(rows(0..10))]);
        player
    }

    fn read(&mut self, updates: impl IntoIterator<Item = Update>) {
        for update in updates {
            self.reader.send(update).unwrap();
            self.wait(0.0);
        }
    }

    fn wait(&mut self, seconds: f64) -> usize {
        self.app.update(Duration::from_secs_f64(seconds)).unwrap();
        if self.app.is_ready() { self.frame() } else { 0 }
    }

    fn press(&mut self, key: Key) {
        self.app.handle(Event::KeyDown { key, modifiers: Modifiers::default(), repeat: false });
        self.wait(0.0);
    }

    fn frame(&self) -> usize {
        self.app.viewer.takes[0].forgotten + frame_of(&self.app.viewer)
    }
}

fn listening(feeds: Vec<(Source, Updates)>, view: ViewOptions, play: &PlayOptions) -> App {
    let (sources, feeds): (_, Vec<_>) = feeds.into_iter().unzip();
    let mut app = App::new(TakeList::of_takes(sources, Default::default()), view, play.clone());
    for (row, feed) in feeds.into_iter().enumerate() {
        app.shown.push(ShownTake::default());
        (app.shown[row].row, app.shown[row].feed) = (row, Some(feed));
    }
    app
}

fn rows(frames: Range<usize>) -> Recording {
    let mut recording = demo::recording();
    recording.keep(frames);
    recording
}

#[test]
fn a_take_plays_in_real_time_times_its_speed_and_loops() {
    let mut player = Player::of_the_demo(PlayOptions { speed: 2.0, ..PlayOptions::default() });
    assert_eq!([player.wait(1.01), player.wait(5.5)], [60, 30]);
}

#[test]
fn a_held_take_starts_again_at_a_click() {
    let mut player = Player::of_the_demo(PlayOptions { at_end: AtEnd::Hold, ..PlayOptions::default() });
    assert_eq!((player.wait(20.0), player.app.rest(), player.app.has_quit), (359, None, false));
    player.app.handle(Event::ButtonDown(Button::Left, glam::Vec2::ONE));
    player.app.handle(Event::ButtonUp(Button::Left, glam::Vec2::ONE));
    assert_eq!(player.wait(0.11), 3);
}

#[test]
fn quitting_at_the_end_waits_out_the_last_frame_and_is_not_set_off_by_the_end_key() {
    let mut player = Player::of_the_demo(PlayOptions { at_end: AtEnd::Quit, ..PlayOptions::default() });
    player.press(Key::End);
    player.wait(1.0);
    player.press(Key::Char(' '));
    assert_eq!((player.wait(11.99), player.app.has_quit), (359, false));
    player.wait(0.02);
    assert!(player.app.has_quit);
}

#[test]
fn a_paused_take_asks_for_no_redraws_even_under_a_passing_mouse() {
    let mut player = Player::of_the_demo(PlayOptions { paused: true, ..PlayOptions::default() });
    assert!(std::mem::take(&mut player.app.needs_redraw));
    player.app.handle(Event::PointerAt(glam::Vec2::ONE));
    player.wait(5.0);
    assert_eq!((player.app.needs_redraw, player.app.rest()), (false, None));
}

#[test]
fn a_long_file_shows_its_first_frames_while_the_rest_is_read() {
    let mut player = Player::new(Source::Demo, ViewOptions::default(), PlayOptions::default());
    player.read([Update::Start(rows(0..30))]);
    assert_eq!((player.wait(5.0), player.app.viewer.arrival_text()), (29, Some("reading…")));
    player.read([Update::More(rows(30..360))]);
    assert_eq!(player.wait(0.51), 45);
}

#[test]
fn a_late_first_frame_is_waited_for() {
    let mut player =
        Player::new(Source::Demo, ViewOptions { frame: Some(200), ..Default::default() }, PlayOptions::default());
    player.read([Update::Start(rows(0..30))]);
    assert!(!player.app.is_ready());
    player.read([Update::More(rows(30..360))]);
    assert_eq!(player.frame(), 200);
}

#[test]
fn warnings_come_once_with_their_file() {
    let mut player = Player::live(60.0);
    let mut batch = rows(10..20);
    (batch.name, batch.warnings) = ("a.csv".into(), vec!["line 12".into()]);
    player.read([Update::More(batch)]);
    assert_eq!([player.app.take_warnings(), player.app.take_warnings()].concat(), ["a.csv: line 12"]);
}

#[test]
fn a_file_that_fails_halfway_plays_what_was_read_and_says_why() {
    let mut player = Player::new(Source::Demo, ViewOptions::default(), PlayOptions::default());
    player.read([Update::Start(rows(0..30)), Update::Failed(Error::new("disk on fire").in_file("a.csv"))]);
    assert_eq!(player.wait(1.11), 3);
    assert_eq!(player.app.viewer.doubt_texts(), ["Cannot read a.csv: disk on fire"]);
    assert!(player.app.close().is_err());
}

#[test]
fn an_unreadable_file_ends_the_app_only_if_there_is_no_other() {
    let feed = |updates: Vec<Update>| {
        let mut updates = updates.into_iter();
        (Source::Demo, Box::new(move || updates.next()) as _)
    };
    let bad = || feed(vec![Update::Failed(Error::new("no numbers"))]);
    let good = feed(vec![Update::Start(rows(0..30)), Update::End]);
    let [mut mixed, mut alone] =
        [vec![bad(), good], vec![bad()]].map(|feeds| listening(feeds, ViewOptions::default(), &PlayOptions::default()));
    mixed.wait_until_ready(Duration::MAX).unwrap();
    assert_eq!((mixed.viewer.takes.len(), mixed.viewer.doubt_texts().len()), (1, 1));
    assert!(alone.wait_until_ready(Duration::MAX).is_err());
}

#[test]
fn a_live_take_waits_with_a_message_and_then_shows_each_row_at_once() {
    let mut player = Player::new(Source::Stdin, ViewOptions::default(), PlayOptions::default());
    player.wait(9.0);
    assert_eq!(player.app.viewer.notice.as_deref(), Some("Waiting for rows from standard input…"));
    player.read([Update::Start(rows(0..10)), Update::More(rows(10..11))]);
    assert_eq!((player.frame(), player.wait(3.0), player.app.viewer.notice.as_deref()), (10, 10, None));
}

#[test]
fn pausing_leaves_the_live_edge_while_reading_goes_on_and_end_rejoins_it() {
    let mut player = Player::live(60.0);
    player.press(Key::Char(' '));
    player.read([Update::More(rows(10..100))]);
    assert_eq!((player.frame(), player.app.viewer.timeline().end > 3.0), (9, true));
    player.press(Key::End);
    player.read([Update::More(rows(100..120))]);
    assert_eq!((player.frame(), player.app.viewer.arrival_text()), (119, Some("LIVE")));
}

#[test]
fn history_is_bounded_and_frames_keep_their_numbers() {
    let mut player = Player::live(2.0);
    player.press(Key::Char(' '));
    player.read((1..36).map(|batch| Update::More(rows(10 * batch..10 * batch + 10))));
    assert!((60..=67).contains(&player.app.viewer.takes[0].recording.frame_count()));
    assert!(player.frame() > 290, "a paused frame that is dropped gives way to the oldest");
    player.press(Key::End);
    assert!(player.app.viewer.position_text().starts_with("frame 359 / 359"));
}

#[test]
fn a_truncated_file_starts_afresh() {
    let mut player = Player::live(60.0);
    player.read([Update::More(rows(10..300))]);
    player.press(Key::Char('['));
    player.read([Update::Start(rows(0..5))]);
    assert_eq!((player.frame(), player.app.viewer.clock.has_range()), (4, false));
}

#[test]
fn a_closed_pipe_loops_like_any_take() {
    let mut player = Player::live(60.0);
    player.read([Update::End]);
    assert_eq!((player.wait(0.11), player.app.viewer.arrival_text()), (2, None));
}

#[test]
fn findings_arrive_from_the_background_and_then_the_player_rests() {
    let mut player =
        Player::new(Source::Demo, ViewOptions::default(), PlayOptions { paused: true, ..Default::default() });
    let spiked = demo_with(|body| body.set(100, 13, body.point(100, 13).map(|knee| knee + 0.5)));
    player.read([Update::Start(spiked), Update::End]);
    while let Some(rest) = player.app.rest() {
        std::thread::sleep(rest);
        player.wait(0.0);
    }
    player.press(Key::Char('n'));
    assert_eq!(player.frame(), 100);
}

//! What keys and buttons do to the viewer.

use glam::{Vec2, Vec3};

use super::framing::SMOOTHING_S;
use super::take::Arrival;
use super::{Layer, View, Viewer};

/// Viewing distances a second, so that moving feels the same at any zoom and in any unit.
const MOVE_RATE: f32 = 0.4;
const TURN_DEGREES_PER_S: f32 = 80.0;
const FOV_DEGREES_PER_S: f32 = 30.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    TogglePause,
    /// By frames; with Shift, by seconds.
    Step(i8),
    Faster,
    Slower,
    NormalSpeed,
    GoToStart,
    GoToEnd,
    LoopIn,
    LoopOut,
    ClearRange,
    ToggleLoop,
    NextFinding,
    Move(Motion),
    ToggleParallel,
    ToggleFly,
    Look(View),
    ResetCamera,
    Frame,
    ToggleTracking,
    NextBody,
    ToggleCapture,
    Toggle(Layer),
    ToggleMirror,
    NextQuantity,
    ToggleHelp,
    SavePicture,
    Escape,
}

/// What goes on for as long as its key is held.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Motion {
    Forward,
    Back,
    Left,
    Right,
    Rise,
    Sink,
    TurnLeft,
    TurnRight,
    Widen,
    Narrow,
}

/// What only the viewer's host can do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Request {
    SavePicture,
    Quit,
}

impl Action {
    /// Whether holding the key does it again and again.
    pub(super) fn repeats(self) -> bool {
        matches!(self, Self::Step(_) | Self::Faster | Self::Slower | Self::NextFinding)
    }
}

impl Viewer {
    pub(super) fn act(&mut self, action: Action, shift: bool) -> Option<Request> {
        /// How long a motion lasts whose key has no release, about the time between a terminal's repeats.
        const TAP_S: f32 = 0.08;
        self.notice = None;
        match action {
            Action::TogglePause => self.clock.toggle(&self.timeline()),
            Action::Step(seconds) if shift => self.leap(seconds.into()),
            Action::Step(frames) => self.step(frames),
            Action::Faster => self.clock.faster(),
            Action::Slower => self.clock.slower(),
            Action::NormalSpeed => self.clock.speed = 1.0,
            Action::GoToStart => self.seek(self.clock.range(&self.timeline()).start),
            Action::GoToEnd => self.go_to_end(),
            Action::LoopIn => self.clock.set_loop_in(self.frame_span().start),
            Action::LoopOut => self.clock.set_loop_out(self.frame_span().end),
            Action::ClearRange => (self.clock.loop_in, self.clock.loop_out) = (None, None),
            Action::ToggleLoop => self.clock.looping ^= true,
            Action::NextFinding => self.go_to_finding(shift),
            Action::Move(motion) => self.steer(motion, TAP_S, shift),
            Action::ToggleParallel => self.camera.parallel ^= true,
            Action::ToggleFly => self.toggle_fly(),
            Action::Look(view) => self.look(view),
            Action::ResetCamera => self.reset_camera(),
            Action::Frame => self.frame_subject(),
            Action::ToggleTracking => (self.camera.tracking, self.camera.pan) = (!self.camera.tracking, Vec3::ZERO),
            Action::NextBody => self.next_body(),
            Action::ToggleCapture => self.mouse_captured ^= true,
            Action::Toggle(Layer::Room) if self.options.room.is_none() => self.say("No room: give one with --room"),
            Action::Toggle(layer) => self.layers.toggle(layer),
            Action::ToggleMirror => self.camera.mirrored ^= true,
            Action::NextQuantity => match &mut self.inspector {
                Some(inspector) => inspector.plot_next_quantity(&self.takes),
                None => self.say("Right click a joint to plot it"),
            },
            Action::ToggleHelp => self.shows_help ^= true,
            Action::SavePicture => return Some(Request::SavePicture),
            Action::Escape if self.shows_help => self.shows_help = false,
            Action::Escape if self.mouse_captured => self.mouse_captured = false,
            Action::Escape => return Some(Request::Quit),
        }
        None
    }

    pub(super) fn steer(&mut self, motion: Motion, seconds: f32, fast: bool) {
        let seconds = if fast { 3.0 * seconds } else { seconds };
        let stride = self.lens().distance * MOVE_RATE * seconds;
        match motion {
            Motion::Forward => self.shift_camera(self.camera.heading() * stride),
            Motion::Back => self.shift_camera(self.camera.heading() * -stride),
            Motion::Left => self.shift_camera(self.camera.right() * -stride),
            Motion::Right => self.shift_camera(self.camera.right() * stride),
            Motion::Rise => self.shift_camera(Vec3::Y * stride),
            Motion::Sink => self.shift_camera(Vec3::Y * -stride),
            Motion::TurnLeft => self.camera.turn(Vec2::X * -TURN_DEGREES_PER_S * seconds),
            Motion::TurnRight => self.camera.turn(Vec2::X * TURN_DEGREES_PER_S * seconds),
            Motion::Widen => self.camera.widen(FOV_DEGREES_PER_S * seconds),
            Motion::Narrow => self.camera.widen(-FOV_DEGREES_PER_S * seconds),
        }
    }

    /// Moves the camera without turning it.
    pub(super) fn shift_camera(&mut self, by: Vec3) {
        match self.camera.flying {
            Some(eye) => self.camera.flying = Some(self.fly(eye, by)),
            None => self.camera.pan += by,
        }
    }

    pub(super) fn say(&mut self, notice: &str) {
        self.notice = Some(notice.to_owned());
    }

    /// When the frame on show starts and ends.
    pub(super) fn frame_span(&self) -> std::ops::Range<f64> {
        let time = self.clock.time;
        let shown =
            self.lead().into_iter().chain(&self.takes).find_map(|take| Some(take.frame_span(take.frame_at(time)?)));
        shown.unwrap_or(time..time + self.lead().map_or(0.0, |take| take.recording.period()))
    }

    /// Pauses on the frame that is on show at `time`.
    fn pause_at(&mut self, time: f64) {
        self.seek(time);
        self.seek(self.frame_span().start);
        self.clock.paused = true;
    }

    fn step(&mut self, frames: i8) {
        let shown = self.frame_span();
        self.pause_at(if frames > 0 { shown.end } else { shown.start.next_down() });
    }

    fn leap(&mut self, seconds: f64) {
        let shown = self.frame_span();
        self.pause_at(shown.start.midpoint(shown.end) + seconds);
    }

    fn go_to_end(&mut self) {
        if self.takes.iter().any(|take| take.arrival == Arrival::Live) {
            (self.clock.loop_in, self.clock.loop_out) = (None, None);
            (self.clock.at_live_edge, self.clock.paused) = (true, false);
        } else {
            self.pause_at(self.clock.range(&self.timeline()).end.next_down());
            self.clock.ended = true;
        }
    }

    /// Pauses at the start of the next or previous finding, going round at the ends.
    fn go_to_finding(&mut self, backwards: bool) {
        let (shown, timeline) = (self.frame_span(), self.timeline());
        let starts =
            self.takes.iter().flat_map(|take| take.marks().iter().map(|mark| take.on_timeline(&mark.span).start));
        let starts = starts.filter(|start| timeline.contains(start));
        let found = if backwards {
            starts.clone().filter(|&start| start < shown.start).reduce(f64::max).or(starts.reduce(f64::max))
        } else {
            starts.clone().filter(|&start| start > self.clock.time).reduce(f64::min).or(starts.reduce(f64::min))
        };
        match found {
            Some(time) => {
                self.seek(time);
                self.clock.paused = true;
            }
            None if self.takes.iter().all(|take| take.review.is_some()) => self.say("No findings to go to"),
            None => self.say("Still checking"),
        }
    }

    fn toggle_fly(&mut self) {
        let lens = self.lens();
        if self.camera.flying.is_some() {
            self.camera.pan = Vec3::ZERO;
            self.camera.land(self.followed_point(&lens), lens.distance);
        } else {
            self.camera.flying = Some(self.take_off_point());
        }
    }

    fn look(&mut self, view: View) {
        let (yaw, pitch) = view.angles();
        self.camera.aim(self.subject().front(self.clock.time) + yaw, pitch);
        self.frame_subject();
    }

    fn frame_subject(&mut self) {
        let around = [-1.0, -0.5, 0.0, 0.5, 1.0].map(|share| self.clock.time + share * SMOOTHING_S);
        self.framing = self.subject().framing(around.into_iter()).unwrap_or(self.framing);
        self.camera.frame();
    }

    /// Attends to each body on show in turn, and then to all of them again.
    fn next_body(&mut self) {
        let shown: Vec<_> = self.actors().map(|actor| actor.id).collect();
        let next = shown.iter().position(|&id| Some(id) == self.focus).map_or(0, |index| index + 1);
        self.focus = shown.get(next).copied().filter(|_| shown.len() > 1);
        self.frame_subject();
    }
}

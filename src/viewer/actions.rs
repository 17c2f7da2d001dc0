//! What keys and buttons do to the viewer.

use super::seeking::Direction;
use super::steering::Motion;
use super::{Layer, View, Viewer};

/// How long a motion lasts whose key has no release, about the time between a terminal's repeats.
const TAP_S: f32 = 0.08;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    TogglePause,
    /// By frames; with Shift, by seconds.
    Step(Direction),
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
        self.notice = None;
        match action {
            Action::TogglePause => self.clock.toggle(&self.timeline()),
            Action::Step(direction) if shift => self.step_second(direction),
            Action::Step(direction) => self.step_frame(direction),
            Action::Faster => self.clock.faster(),
            Action::Slower => self.clock.slower(),
            Action::NormalSpeed => self.clock.speed = 1.0,
            Action::GoToStart => self.seek(self.clock.range(&self.timeline()).start),
            Action::GoToEnd => self.go_to_end(),
            Action::LoopIn => self.clock.set_loop_in(self.shown_span().start),
            Action::LoopOut => self.clock.set_loop_out(self.shown_span().end),
            Action::ClearRange => self.clock.clear_range(),
            Action::ToggleLoop => toggle(&mut self.clock.looping),
            Action::NextFinding if shift => self.go_to_finding(Direction::Earlier),
            Action::NextFinding => self.go_to_finding(Direction::Later),
            Action::Move(motion) => self.steer(motion, TAP_S, shift),
            Action::ToggleParallel => toggle(&mut self.camera.parallel),
            Action::ToggleFly => self.toggle_flying(),
            Action::Look(view) => self.look_from(view),
            Action::ResetCamera => self.reset_camera(),
            Action::Frame => self.frame_subject(),
            Action::ToggleTracking => self.toggle_tracking(),
            Action::NextBody => self.focus_next_body(),
            Action::ToggleCapture => toggle(&mut self.mouse_captured),
            Action::Toggle(Layer::Room) if self.options.room.is_none() => self.say("No room: give one with --room"),
            Action::Toggle(layer) => self.layers.toggle(layer),
            Action::ToggleMirror => toggle(&mut self.camera.mirrored),
            Action::NextQuantity => match &mut self.inspector {
                Some(inspector) => inspector.plot_next_quantity(&self.takes),
                None => self.say("Right click a joint to plot it"),
            },
            Action::ToggleHelp => toggle(&mut self.shows_help),
            Action::SavePicture => return Some(Request::SavePicture),
            Action::Escape if self.shows_help => self.shows_help = false,
            Action::Escape if self.mouse_captured => self.mouse_captured = false,
            Action::Escape => return Some(Request::Quit),
        }
        None
    }
}

fn toggle(switch: &mut bool) {
    *switch = !*switch;
}

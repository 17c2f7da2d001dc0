//! What keys and buttons do to the viewer.

use crate::viewer::camera::CameraMove;
use crate::viewer::time::Direction;
use crate::viewer::{JointId, Layer, View, Viewer};

/// How long a motion lasts whose key has no release, about the time between a terminal's repeats.
const TAP_S: f32 = 0.08;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    TogglePause,
    Step(Direction),
    StepSecond(Direction),
    Faster,
    Slower,
    NormalSpeed,
    GoToStart,
    GoToEnd,
    LoopIn,
    LoopOut,
    ClearRange,
    /// The first and the last frame of the loop range.
    SetRange([usize; 2]),
    ToggleLoop,
    /// Pauses at a time on the timeline.
    PauseAt(f64),
    /// By notches of a wheel, about the playhead.
    ZoomTimeline(f32),
    WholeTimeline,
    GoToFault(Direction),
    Move(CameraMove),
    MoveFast(CameraMove),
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
    Inspect(Option<JointId>),
    /// Plots one of the lab's signals, by its place among them.
    PlotSignal(Option<usize>),
    LookAt(JointId),
    /// Adds a joint to the selection, or takes it out.
    Select(JointId, bool),
    ClearSelection,
    /// Whether a click on a joint selects it.
    SetSelecting(bool),
    ToggleHidden(usize),
    ToggleSideBySide,
    Ask(Request),
    ToggleHelp,
    Escape,
}

/// What only the viewer's host can do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Request {
    Keep,
    Reject,
    Undo,
    Redo,
    /// Goes to another take of a folder.
    Go(Direction),
    Clip(ClipAction),
    SavePicture,
    Quit,
}

/// A change to the parts of a take that are exported.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ClipAction {
    StartHere,
    EndHere,
    SplitHere,
    AddRange,
    CutOutRange,
}

impl Action {
    /// Whether holding the key does it again and again.
    pub(super) fn repeats(self) -> bool {
        matches!(self, Self::Step(_) | Self::StepSecond(_) | Self::Faster | Self::Slower | Self::ZoomTimeline(..))
            || matches!(self, Self::GoToFault(_) | Self::Ask(Request::Go(_)))
    }

    fn leaves_the_finding(self) -> bool {
        matches!(self, Self::TogglePause | Self::GoToFault(_) | Self::PauseAt(_) | Self::GoToStart | Self::GoToEnd)
    }

    /// What its key does with Shift.
    pub(super) fn shifted(self) -> Self {
        match self {
            Self::Step(direction) => Self::StepSecond(direction),
            Self::GoToFault(Direction::Later) => Self::GoToFault(Direction::Earlier),
            Self::LoopIn => Self::Ask(Request::Clip(ClipAction::StartHere)),
            Self::LoopOut => Self::Ask(Request::Clip(ClipAction::EndHere)),
            Self::Ask(Request::Undo) => Self::Ask(Request::Redo),
            Self::Move(movement) => Self::MoveFast(movement),
            same => same,
        }
    }
}

impl Viewer {
    pub fn act(&mut self, action: Action) -> Option<Request> {
        self.notice = None;
        self.remember(action);
        if self.camera.is_close_up && action.leaves_the_finding() {
            self.camera.frame();
        }
        match action {
            Action::TogglePause => self.clock.toggle(&self.timeline()),
            Action::StepSecond(direction) => self.step_second(direction),
            Action::Step(direction) => self.step_frame(direction),
            Action::Faster => self.clock.faster(),
            Action::Slower => self.clock.slower(),
            Action::NormalSpeed => self.clock.speed = 1.0,
            Action::GoToStart => self.seek(self.clock.range(&self.timeline()).start),
            Action::GoToEnd => self.go_to_end(),
            Action::LoopIn => self.clock.set_loop_in(self.shown_span().start),
            Action::LoopOut => self.clock.set_loop_out(self.shown_span().end),
            Action::ClearRange => self.clock.clear_range(),
            Action::SetRange(frames) => self.set_range(frames),
            Action::PauseAt(time) => self.pause_on_frame_at(time),
            Action::ZoomTimeline(notches) => self.zoom_timeline(notches, self.clock.time),
            Action::WholeTimeline => self.zoomed = None,
            Action::ToggleLoop => self.clock.looping = !self.clock.looping,
            Action::GoToFault(direction) => self.go_to_fault(direction),
            Action::Move(movement) => self.steer(movement, TAP_S, false),
            Action::MoveFast(movement) => self.steer(movement, TAP_S, true),
            Action::ToggleParallel => self.camera.parallel = !self.camera.parallel,
            Action::ToggleFly => self.toggle_flying(),
            Action::Look(view) => self.look_from(view),
            Action::ResetCamera => self.reset_camera(),
            Action::Frame => self.frame_target(),
            Action::ToggleTracking => self.toggle_tracking(),
            Action::NextBody => self.focus_next_body(),
            Action::ToggleCapture => self.mouse_captured = !self.mouse_captured,
            Action::Toggle(Layer::Room) if self.options.room.is_none() => {
                self.say("There is no room to show. Give a floor plan with --room")
            }
            Action::Toggle(layer) => self.layers.toggle(layer),
            Action::ToggleMirror => self.camera.mirrored = !self.camera.mirrored,
            Action::NextQuantity => self.plot_next_quantity(),
            Action::Inspect(joint) => self.inspect(joint),
            Action::PlotSignal(place) => self.plot_signal(place),
            Action::LookAt(joint) => self.look_at(joint),
            Action::Select(joint, is_selected) => self.select(joint, is_selected),
            Action::ClearSelection => self.selection.clear(),
            Action::SetSelecting(is_selecting) => self.is_selecting = is_selecting,
            Action::ToggleHidden(take) => self.toggle_hidden(take),
            Action::ToggleSideBySide => self.toggle_side_by_side(),
            Action::Ask(request) => return Some(request),
            Action::ToggleHelp => self.shows_help = !self.shows_help,
            Action::Escape if self.shows_help => self.shows_help = false,
            Action::Escape if self.mouse_captured => self.mouse_captured = false,
            Action::Escape => return Some(Request::Quit),
        }
        None
    }

    /// Notes the side and the switches that the user chooses for the camera.
    fn remember(&mut self, action: Action) {
        let choices = &mut self.camera_choices;
        match action {
            Action::ResetCamera => choices.clear(),
            Action::Look(_) => {
                choices.retain(|earlier| !matches!(earlier, Action::Look(_)));
                choices.push(action);
            }
            _ if choices.contains(&action) => choices.retain(|earlier| *earlier != action),
            Action::ToggleParallel | Action::ToggleTracking | Action::ToggleMirror => choices.push(action),
            _ => {}
        }
    }
}

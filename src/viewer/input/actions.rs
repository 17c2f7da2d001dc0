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
    SetSpeed(f64),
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
    /// By notches of a wheel, about a time or else the playhead.
    ZoomTimeline(f32, Option<f64>),
    WholeTimeline,
    NextFinding,
    PreviousFinding,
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
    Review(ReviewAction),
    ToggleHelp,
    SavePicture,
    Escape,
}

/// A decision about a take, or a step through a folder's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReviewAction {
    Keep,
    Reject,
    Undo,
    Redo,
    Go(Direction),
    Clip(ClipAction),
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

/// What only the viewer's host can do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Request {
    SavePicture,
    Review(ReviewAction),
    Quit,
}

impl Action {
    /// Whether holding the key does it again and again.
    pub(super) fn repeats(self) -> bool {
        use Action::*;
        matches!(self, Step(_) | StepSecond(_) | Faster | Slower | NextFinding | PreviousFinding | ZoomTimeline(..))
            || matches!(self, Review(ReviewAction::Go(_)))
    }

    fn leaves_the_finding(self) -> bool {
        use Action::*;
        matches!(self, TogglePause | NextFinding | PreviousFinding | PauseAt(_) | GoToStart | GoToEnd)
    }

    /// What its key does with Shift.
    pub(super) fn shifted(self) -> Self {
        match self {
            Self::Step(direction) => Self::StepSecond(direction),
            Self::NextFinding => Self::PreviousFinding,
            Self::LoopIn => Self::Review(ReviewAction::Clip(ClipAction::StartHere)),
            Self::LoopOut => Self::Review(ReviewAction::Clip(ClipAction::EndHere)),
            Self::Review(ReviewAction::Undo) => Self::Review(ReviewAction::Redo),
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
            Action::SetSpeed(speed) => self.clock.speed = speed,
            Action::GoToStart => self.seek(self.clock.range(&self.timeline()).start),
            Action::GoToEnd => self.go_to_end(),
            Action::LoopIn => self.clock.set_loop_in(self.shown_span().start),
            Action::LoopOut => self.clock.set_loop_out(self.shown_span().end),
            Action::ClearRange => self.clock.clear_range(),
            Action::SetRange(frames) => self.set_range(frames),
            Action::PauseAt(time) => self.pause_on_frame_at(time),
            Action::ZoomTimeline(notches, about) => self.zoom_timeline(notches, about.unwrap_or(self.clock.time)),
            Action::WholeTimeline => self.zoomed = None,
            Action::ToggleLoop => toggle(&mut self.clock.looping),
            Action::PreviousFinding => self.go_to_finding(Direction::Earlier),
            Action::NextFinding => self.go_to_finding(Direction::Later),
            Action::Move(movement) => self.steer(movement, TAP_S, false),
            Action::MoveFast(movement) => self.steer(movement, TAP_S, true),
            Action::ToggleParallel => toggle(&mut self.camera.parallel),
            Action::ToggleFly => self.toggle_flying(),
            Action::Look(view) => self.look_from(view),
            Action::ResetCamera => self.reset_camera(),
            Action::Frame => self.frame_target(),
            Action::ToggleTracking => self.toggle_tracking(),
            Action::NextBody => self.focus_next_body(),
            Action::ToggleCapture => toggle(&mut self.mouse_captured),
            Action::Toggle(Layer::Room) if self.options.room.is_none() => {
                self.say("There is no room to show. Give a floor plan with --room")
            }
            Action::Toggle(layer) => self.layers.toggle(layer),
            Action::ToggleMirror => toggle(&mut self.camera.mirrored),
            Action::NextQuantity if let Some(plotted) = self.signal() => {
                let all = self.signals();
                self.plot_signal(
                    all.iter().position(|own| own.name == plotted.name).map(|place| (place + 1) % all.len()),
                );
            }
            Action::NextQuantity => match &mut self.inspector {
                Some(inspector) => inspector.plot_next_quantity(&self.takes),
                None => self.say("Right-click a joint to plot it"),
            },
            Action::Inspect(joint) => self.inspect(joint),
            Action::PlotSignal(place) => self.plot_signal(place),
            Action::LookAt(joint) => self.look_at(joint),
            Action::Select(joint, is_selected) => self.select(joint, is_selected),
            Action::ClearSelection => self.selection.clear(),
            Action::SetSelecting(is_selecting) => self.is_selecting = is_selecting,
            Action::ToggleHidden(take) => self.toggle_hidden(take),
            Action::ToggleSideBySide => self.toggle_side_by_side(),
            Action::Review(action) => return Some(Request::Review(action)),
            Action::ToggleHelp => toggle(&mut self.shows_help),
            Action::SavePicture => return Some(Request::SavePicture),
            Action::Escape if self.shows_help => self.shows_help = false,
            Action::Escape if self.mouse_captured => self.mouse_captured = false,
            Action::Escape => return Some(Request::Quit),
        }
        None
    }

    /// Does again what the user chose for the camera, after it was set up for other takes.
    pub(in crate::viewer) fn repeat_camera_choices(&mut self) {
        std::mem::take(&mut self.camera_choices).into_iter().for_each(|action| _ = self.act(action));
    }

    fn remember(&mut self, action: Action) {
        let choices = &mut self.camera_choices;
        let is_switch = matches!(action, Action::ToggleParallel | Action::ToggleTracking | Action::ToggleMirror);
        match action {
            Action::ResetCamera => choices.clear(),
            Action::Look(_) => {
                choices.retain(|earlier| !matches!(earlier, Action::Look(_)));
                choices.push(action);
            }
            _ if is_switch && choices.contains(&action) => choices.retain(|earlier| *earlier != action),
            _ => choices.extend(is_switch.then_some(action)),
        }
    }
}

fn toggle(switch: &mut bool) {
    *switch = !*switch;
}

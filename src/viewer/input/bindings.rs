//! The one table of keys, which drives dispatch, the help overlay and the manual.

use itertools::Itertools;

use crate::viewer::camera::CameraMove::{
    self, Back, Forward, Left, Narrow, Right, Rise, Sink, TurnLeft, TurnRight, Widen,
};
use crate::viewer::time::Direction::{Earlier, Later};
use crate::viewer::{Action, Key, Layer, Modifiers, Request, View};

pub struct Group {
    pub title: &'static str,
    pub bindings: &'static [Binding],
}

/// Keys that belong together, and what they do.
pub struct Binding {
    pub keys: &'static [(Key, Action)],
    pub help: &'static str,
}

impl Binding {
    pub fn label(&self) -> String {
        self.keys.iter().map(|(key, _)| key).join(", ")
    }
}

pub fn action_of(key: Key, modifiers: Modifiers) -> Option<Action> {
    let key = match key {
        // Those chords belong to the desktop, such as Alt + Tab.
        _ if modifiers.alt => return None,
        Key::Char(letter) if modifiers.control => Key::Chord(letter),
        Key::Char('?') => Key::Char('h'),
        _ => key,
    };
    let mut bound = KEYS.iter().flat_map(|group| group.bindings).flat_map(|binding| binding.keys);
    bound.find(|(bound, _)| *bound == key).map(|(_, action)| if modifiers.shift { action.shifted() } else { *action })
}

/// The key that does an action, as a tooltip names it.
pub fn key_of(action: Action) -> Option<String> {
    let bound = || KEYS.iter().flat_map(|group| group.bindings).flat_map(|binding| binding.keys);
    let plain = bound().find(|(_, own)| *own == action).map(|(key, _)| key.to_string());
    plain.or_else(|| bound().find(|(_, own)| own.shifted() == action).map(|(key, _)| format!("Shift+{key}")))
}

const fn bind(keys: &'static [(Key, Action)], help: &'static str) -> Binding {
    Binding { keys, help }
}

const fn on(character: char, action: Action) -> (Key, Action) {
    (Key::Char(character), action)
}

const fn hold(character: char, movement: CameraMove) -> (Key, Action) {
    on(character, Action::Move(movement))
}

const fn layer(character: char, layer: Layer) -> (Key, Action) {
    on(character, Action::Toggle(layer))
}

const fn ask(key: Key, request: Request) -> (Key, Action) {
    (key, Action::Ask(request))
}

const TIME: &[Binding] = &[
    bind(&[on(' ', Action::TogglePause)], "pause or play"),
    bind(&[(Key::Left, Action::Step(Earlier)), (Key::Right, Action::Step(Later))], "a frame (Shift: a second)"),
    bind(&[(Key::Up, Action::Faster), (Key::Down, Action::Slower)], "faster, slower"),
    bind(&[(Key::Home, Action::GoToStart), (Key::End, Action::GoToEnd)], "start, end or live edge"),
    bind(&[on('[', Action::LoopIn), on(']', Action::LoopOut)], "loop from, to here (Shift: trim)"),
    bind(&[(Key::Backspace, Action::ClearRange)], "clear the loop range"),
    bind(&[on('r', Action::ToggleLoop)], "loop on or off"),
    bind(&[on('n', Action::GoToFault(Later))], "next fault (Shift: previous)"),
    bind(
        &[on('=', Action::ZoomTimeline(1.0, None)), on('-', Action::ZoomTimeline(-1.0, None))],
        "zoom the timeline in, out",
    ),
];

const CAMERA: &[Binding] = &[
    bind(&[hold('w', Forward), hold('a', Left), hold('s', Back), hold('d', Right)], "move (Shift: fast)"),
    bind(&[hold('e', Rise), hold('q', Sink)], "rise, sink"),
    bind(&[hold('z', TurnLeft), hold('x', TurnRight)], "turn left, right"),
    bind(&[hold('o', Widen), hold('l', Narrow)], "wider, narrower view"),
    bind(&[on('p', Action::ToggleParallel)], "perspective or parallel"),
    bind(&[on('k', Action::ToggleFly)], "orbit or fly camera"),
    bind(
        &[on('1', Action::Look(View::Front)), on('2', Action::Look(View::Side)), on('3', Action::Look(View::Top))],
        "front, side, top",
    ),
    bind(&[on('0', Action::ResetCamera)], "reset the camera"),
    bind(&[on('f', Action::Frame), on('c', Action::ToggleTracking)], "frame, track the body"),
    bind(&[(Key::Tab, Action::NextBody)], "next body"),
    bind(&[on('`', Action::ToggleCapture)], "capture the mouse"),
];

const SHOW: &[Binding] = &[
    bind(&[layer('4', Layer::Solid), layer('g', Layer::Pads)], "character, foot pads"),
    bind(&[layer('t', Layer::Trails), layer('y', Layer::Ghosts)], "trails, ghosts"),
    bind(&[layer('j', Layer::Names)], "joint names"),
    bind(&[layer('b', Layer::Room), layer('m', Layer::Minimap)], "room, minimap"),
    bind(&[layer('5', Layer::Video)], "the video behind the keypoints"),
    bind(&[layer('v', Layer::Fov)], "field-of-view diagram"),
    bind(&[layer('i', Layer::Hud)], "HUD"),
    bind(&[on('u', Action::ToggleMirror)], "mirror the view"),
    bind(&[on('.', Action::NextQuantity)], "next quantity to plot"),
    bind(&[on('h', Action::ToggleHelp)], "help"),
    bind(&[ask(Key::F12, Request::SavePicture)], "save a PNG"),
    bind(&[(Key::Escape, Action::Escape)], "close a panel, or quit"),
];

const REVIEW: &[Binding] = &[
    bind(&[ask(Key::Enter, Request::Keep)], "keep the take, go on"),
    bind(&[ask(Key::Delete, Request::Reject)], "reject the take, go on"),
    bind(&[ask(Key::PageUp, Request::Go(Earlier)), ask(Key::PageDown, Request::Go(Later))], "previous, next take"),
    bind(&[ask(Key::Chord('z'), Request::Undo), ask(Key::Chord('y'), Request::Redo)], "undo, redo"),
];

pub const KEYS: [Group; 4] = [
    Group { title: "Time", bindings: TIME },
    Group { title: "Camera", bindings: CAMERA },
    Group { title: "Show", bindings: SHOW },
    Group { title: "Review", bindings: REVIEW },
];

/// What the gestures do.
pub const MOUSE: [(&str, &str); 7] = [
    ("Click", "pause or play"),
    ("Drag", "orbit, or look around"),
    ("Right drag", "pan (or middle, or Shift)"),
    ("Wheel", "zoom"),
    ("Right click", "inspect a joint"),
    ("Timeline", "drag to scrub, wheel to zoom"),
    ("Plot", "drag to select frames"),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_is_bound_twice() {
        for &(key, action) in KEYS.iter().flat_map(|group| group.bindings).flat_map(|binding| binding.keys) {
            assert_eq!(action_of(key, Modifiers::default()), Some(action), "{key}");
        }
    }

    #[test]
    fn shift_varies_a_key_and_other_modifiers_make_it_another() {
        let with = |modifiers| action_of(Key::Char('n'), modifiers);
        assert_eq!(with(Modifiers { shift: true, ..Modifiers::default() }), Some(Action::GoToFault(Earlier)));
        assert_eq!(with(Modifiers { control: true, ..Modifiers::default() }), None);
        assert_eq!(with(Modifiers { alt: true, ..Modifiers::default() }), None);
    }
}

//! The one table of keys, which drives dispatch, the help overlay and the manual.

use itertools::Itertools;

use crate::viewer::camera::CameraMove::{
    self, Back, Forward, Left, Narrow, Right, Rise, Sink, TurnLeft, TurnRight, Widen,
};
use crate::viewer::time::Direction::{Earlier, Later};
use crate::viewer::{Action, Key, Layer, Modifiers, Request, View};

/// Keys that belong together, and what they do.
type Binding = (&'static [(Key, Action)], &'static str);

/// Each group's title, and its keys with what they do, as far as a back end has those keys.
pub fn key_help(is_available: fn(Key) -> bool) -> [(&'static str, Vec<(String, &'static str)>); 4] {
    GROUPS.map(|(title, bindings)| {
        let available = bindings.iter().filter(|(keys, _)| keys.iter().all(|(key, _)| is_available(*key)));
        (title, available.map(|(keys, help)| (keys.iter().map(|(key, _)| key).join(", "), *help)).collect())
    })
}

pub fn action_of(key: Key, modifiers: Modifiers) -> Option<Action> {
    let key = match key {
        // Those chords belong to the desktop, such as Alt + Tab.
        _ if modifiers.alt => return None,
        Key::Char(letter) if modifiers.control => Key::Chord(letter),
        Key::Char('?') => Key::Char('h'),
        _ => key,
    };
    let (_, action) = bound_keys().find(|(bound, _)| *bound == key)?;
    Some(if modifiers.shift { action.shifted() } else { action })
}

/// The key that does an action, as a tooltip names it.
pub fn key_of(action: Action) -> Option<String> {
    let plain = bound_keys().find(|(_, own)| *own == action).map(|(key, _)| key.to_string());
    plain.or_else(|| bound_keys().find(|(_, own)| own.shifted() == action).map(|(key, _)| format!("Shift+{key}")))
}

fn bound_keys() -> impl Iterator<Item = (Key, Action)> {
    GROUPS.into_iter().flat_map(|(_, bindings)| bindings).flat_map(|(keys, _)| *keys).copied()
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
    (&[on(' ', Action::TogglePause)], "pause or play"),
    (&[(Key::Left, Action::Step(Earlier)), (Key::Right, Action::Step(Later))], "a frame (Shift: a second)"),
    (&[(Key::Up, Action::Faster), (Key::Down, Action::Slower)], "faster, slower"),
    (&[(Key::Home, Action::GoToStart), (Key::End, Action::GoToEnd)], "start, end or live edge"),
    (&[on('[', Action::LoopIn), on(']', Action::LoopOut)], "loop from, to here (Shift: trim)"),
    (&[(Key::Backspace, Action::ClearRange)], "clear the loop range"),
    (&[on('r', Action::ToggleLoop)], "loop on or off"),
    (&[on('n', Action::GoToFault(Later))], "next fault (Shift: previous)"),
    (&[on('=', Action::ZoomTimeline(1.0)), on('-', Action::ZoomTimeline(-1.0))], "zoom the timeline in, out"),
];

const CAMERA: &[Binding] = &[
    (&[hold('w', Forward), hold('a', Left), hold('s', Back), hold('d', Right)], "move (Shift: fast)"),
    (&[hold('e', Rise), hold('q', Sink)], "rise, sink"),
    (&[hold('z', TurnLeft), hold('x', TurnRight)], "turn left, right"),
    (&[hold('o', Widen), hold('l', Narrow)], "wider, narrower view"),
    (&[on('p', Action::ToggleParallel)], "perspective or parallel"),
    (&[on('k', Action::ToggleFly)], "orbit or fly camera"),
    (
        &[on('1', Action::Look(View::Front)), on('2', Action::Look(View::Side)), on('3', Action::Look(View::Top))],
        "front, side, top",
    ),
    (&[on('0', Action::ResetCamera)], "reset the camera"),
    (&[on('f', Action::Frame), on('c', Action::ToggleTracking)], "frame, track the body"),
    (&[(Key::Tab, Action::NextBody)], "next body"),
    (&[on('`', Action::ToggleCapture)], "capture the mouse"),
];

const SHOW: &[Binding] = &[
    (&[layer('4', Layer::Solid), layer('g', Layer::Pads)], "character, foot pads"),
    (&[layer('t', Layer::Trails), layer('y', Layer::Ghosts)], "trails, ghosts"),
    (&[layer('j', Layer::Names)], "joint names"),
    (&[layer('b', Layer::Room), layer('m', Layer::Minimap)], "room, minimap"),
    (&[layer('5', Layer::Video)], "the video behind the keypoints"),
    (&[layer('v', Layer::Fov)], "field-of-view diagram"),
    (&[layer('i', Layer::Hud)], "HUD"),
    (&[on('u', Action::ToggleMirror)], "mirror the view"),
    (&[on('.', Action::NextQuantity)], "next quantity to plot"),
    (&[on('h', Action::ToggleHelp)], "help"),
    (&[ask(Key::F12, Request::SavePicture)], "save a PNG"),
    (&[(Key::Escape, Action::Escape)], "close a panel, or quit"),
];

const REVIEW: &[Binding] = &[
    (&[ask(Key::Enter, Request::Keep)], "keep the take, go on"),
    (&[ask(Key::Delete, Request::Reject)], "reject the take, go on"),
    (&[ask(Key::PageUp, Request::Go(Earlier)), ask(Key::PageDown, Request::Go(Later))], "previous, next take"),
    (&[ask(Key::Chord('z'), Request::Undo), ask(Key::Chord('y'), Request::Redo)], "undo, redo"),
];

const GROUPS: [(&str, &[Binding]); 4] = [("Time", TIME), ("Camera", CAMERA), ("Show", SHOW), ("Review", REVIEW)];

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
        for (key, action) in bound_keys() {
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

//! The one table of keys, which drives dispatch, the help overlay and the manual.

use super::seeking::Direction;
use super::steering::Motion;
use super::{Action, Key, Layer, View};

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
        self.keys.iter().map(|(key, _)| key.to_string()).collect::<Vec<_>>().join(", ")
    }
}

pub fn action_of(key: Key) -> Option<Action> {
    let mut bound = KEYS.iter().flat_map(|group| group.bindings).flat_map(|binding| binding.keys);
    bound.find(|(bound, _)| *bound == key).map(|(_, action)| *action)
}

const fn bind(keys: &'static [(Key, Action)], help: &'static str) -> Binding {
    Binding { keys, help }
}

const fn on(character: char, action: Action) -> (Key, Action) {
    (Key::Char(character), action)
}

const fn hold(character: char, motion: Motion) -> (Key, Action) {
    on(character, Action::Move(motion))
}

const fn layer(character: char, layer: Layer) -> (Key, Action) {
    on(character, Action::Toggle(layer))
}

const TIME: &[Binding] = &[
    bind(&[on(' ', Action::TogglePause)], "pause or play"),
    bind(
        &[(Key::Left, Action::Step(Direction::Earlier)), (Key::Right, Action::Step(Direction::Later))],
        "a frame (Shift: a second)",
    ),
    bind(&[(Key::Up, Action::Faster), (Key::Down, Action::Slower)], "faster, slower"),
    bind(&[(Key::Home, Action::GoToStart), (Key::End, Action::GoToEnd)], "start, end or live edge"),
    bind(&[on('[', Action::LoopIn), on(']', Action::LoopOut)], "loop from here, to here"),
    bind(&[(Key::Backspace, Action::ClearRange)], "clear the loop range"),
    bind(&[on('r', Action::ToggleLoop)], "loop on or off"),
    bind(&[on('n', Action::NextFinding)], "next finding (Shift: previous)"),
];

const CAMERA: &[Binding] = &[
    bind(
        &[hold('w', Motion::Forward), hold('a', Motion::Left), hold('s', Motion::Back), hold('d', Motion::Right)],
        "move (Shift: fast)",
    ),
    bind(&[hold('e', Motion::Rise), hold('q', Motion::Sink)], "rise, sink"),
    bind(&[hold('z', Motion::TurnLeft), hold('x', Motion::TurnRight)], "turn left, right"),
    bind(&[hold('o', Motion::Widen), hold('l', Motion::Narrow)], "wider, narrower view"),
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
    bind(&[layer('g', Layer::Pads)], "foot pads"),
    bind(&[layer('t', Layer::Trails), layer('y', Layer::Ghosts)], "trails, ghosts"),
    bind(&[layer('j', Layer::Names)], "joint names"),
    bind(&[layer('b', Layer::Room), layer('m', Layer::Minimap)], "room, minimap"),
    bind(&[layer('v', Layer::Fov)], "field-of-view diagram"),
    bind(&[layer('i', Layer::Hud)], "HUD"),
    bind(&[on('u', Action::ToggleMirror)], "mirror the view"),
    bind(&[on('.', Action::NextQuantity)], "next quantity to plot"),
    bind(&[on('h', Action::ToggleHelp)], "help"),
    bind(&[(Key::F12, Action::SavePicture)], "save a PNG"),
    bind(&[(Key::Escape, Action::Escape)], "close help, free the mouse, quit"),
];

pub const KEYS: [Group; 3] = [
    Group { title: "Time", bindings: TIME },
    Group { title: "Camera", bindings: CAMERA },
    Group { title: "Show", bindings: SHOW },
];

/// What the gestures do.
pub const MOUSE: [(&str, &str); 6] = [
    ("Click", "pause or play"),
    ("Drag", "orbit, or look around"),
    ("Right drag", "pan (or middle, or Shift)"),
    ("Wheel", "zoom"),
    ("Right click", "inspect a joint"),
    ("Timeline", "press or drag to scrub"),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_is_bound_twice() {
        for &(key, action) in KEYS.iter().flat_map(|group| group.bindings).flat_map(|binding| binding.keys) {
            assert_eq!(action_of(key), Some(action), "{key}");
        }
    }
}

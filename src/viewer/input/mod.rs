//! From keys and the mouse to actions, and from actions to changes of the viewer.

mod actions;
mod bindings;
mod events;
mod gestures;

pub use actions::{Action, ClipAction, Request};
pub use bindings::{MOUSE, key_help, key_of};
pub use events::{Button, Event, Key, Modifiers, namesake};
pub use gestures::Gestures;

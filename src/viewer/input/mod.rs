//! From keys and the mouse to actions, and from actions to changes of the viewer.

mod actions;
mod bindings;
mod events;
mod gestures;

pub use actions::{Action, ClipAction, Request, ReviewAction};
pub use bindings::{KEYS, MOUSE, key_of};
pub use events::{Button, Event, Key, Modifiers};
pub(crate) use events::{common_button, common_key};
pub use gestures::Gestures;

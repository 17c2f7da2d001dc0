//! The player with no window: clock, camera, input and everything else that decides what a frame shows.

mod actions;
mod background;
mod bindings;
mod camera;
mod clock;
mod framing;
mod gestures;
mod input;
mod inspector;
mod intake;
mod lens;
mod options;
mod room;
mod session;
mod staging;
mod state;
mod status;
mod take;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod transport;

pub use actions::Action;
pub use bindings::{KEYS, MOUSE};
pub use camera::FOV_RANGE;
pub use clock::AtEnd;
pub use input::{Button, Event, Key};
pub use inspector::{Inspector, Quantity};
pub use lens::{Lens, Spot};
pub use options::{Layer, Layers, Theme, View, ViewOptions};
pub use room::Room;
pub use session::{PlayOptions, Session};
pub use state::Viewer;
pub use status::{clock_text, short};
pub use take::{Actor, BodyId, Take};
pub use transport::{Rect, Transport};

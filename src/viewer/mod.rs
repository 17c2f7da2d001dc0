//! The player with no window: clock, camera, input and everything else that decides what a frame shows.

mod actions;
mod background;
mod bindings;
mod camera;
mod clock;
mod framing;
mod geometry;
mod gestures;
mod input;
mod inspector;
mod intake;
mod lens;
mod opening;
mod options;
mod probe;
mod review;
mod room;
mod seeking;
mod session;
mod smoothing;
mod staging;
mod state;
mod status;
mod steering;
mod subject;
mod take;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod transport;
mod wording;

pub use actions::Action;
pub use bindings::{KEYS, MOUSE};
pub use camera::FOV_RANGE;
pub use clock::AtEnd;
pub use framing::Framing;
pub use geometry::{Rect, at_height, circle, mean, sides};
pub use input::{Button, Event, Key};
pub use inspector::{Curve, Inspector, JointId};
pub use lens::{Lens, Spot};
pub use options::{Layer, Layers, Theme, View, ViewOptions};
pub use probe::Quantity;
pub use review::Mark;
pub use room::Room;
pub use session::{PlayOptions, Session};
pub use state::Viewer;
pub use take::{Actor, BodyId, Take};
pub use transport::Transport;
pub use wording::{clock_text, short};

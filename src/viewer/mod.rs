//! The player with no window: everything that decides what a frame shows.
//!
//! The state is private to this folder. Others read it through [`Viewer`]'s methods, and change it with an [`Action`].

mod camera;
mod geometry;
mod hud;
mod input;
mod inspect;
mod options;
mod review;
mod room;
mod session;
mod state;
mod takes;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod time;

pub use camera::{FOV_RANGE, Framing, Lens, Spot};
pub use geometry::{Rect, at_height, circle, mean, sides};
pub use hud::{clock_text, short, with_units_attached};
pub use input::{Action, Button, Event, KEYS, Key, MOUSE, Modifiers, ReviewAction, key_of};
pub(crate) use input::{common_button, common_key};
pub use inspect::{Curve, Inspector, JointId, Quantity};
pub use options::{Layer, Layers, Theme, View, ViewOptions};
pub use review::{Order, Rating, Row, TakeList};
pub use room::Room;
pub use session::{Job, PlayOptions, Session, poll_for};
pub use state::{Viewer, pixels_per_point};
pub use takes::{Actor, BodyId, ChartRow, Fault, FaultChart, Mark, PlacedTake, RepairPreview, is_local};
pub use time::{AtEnd, Direction, Transport, Trim};

//! The player with no window: everything that decides what a frame shows.
//!
//! Whatever draws only borrows a [`Viewer`]. A user changes it with an [`Action`], and `app` hands it takes and time.

mod camera;
mod character;
mod geometry;
mod hud;
mod input;
mod inspect;
mod options;
mod room;
mod selection;
mod state;
mod takes;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod time;

pub use camera::{FOV_RANGE, Framing, Ground, Lens, Spot};
pub use geometry::{Rect, at_height, circle, sides};
pub use hud::{clock_text, measure, short, with_units_attached};
pub use input::{
    Action, Button, ClipAction, Event, Gestures, Key, MOUSE, Modifiers, Request, key_help, key_of, namesake,
};
pub use inspect::{Bucket, Inspector, JointId, Quantity};
pub use options::{DEFAULT_SIZE, Layer, Layers, Theme, View, ViewOptions};
pub use room::Room;
pub use state::{Viewer, pixels_per_point};
pub use takes::{
    Actor, Arrival, BodyId, ChartRow, Fault, FaultChart, FaultSpan, Findings, Mark, PlacedTake, RepairPreview,
    alignments, is_fault, is_local,
};
pub use time::{AtEnd, Clock, Direction, Transport};

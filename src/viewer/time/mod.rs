//! The timeline: the playback clock, going to a moment, and the bar that does both by mouse.

mod clock;
mod range;
mod seeking;
mod transport;

pub use clock::{AtEnd, Clock};
pub use seeking::Direction;
pub use transport::Transport;

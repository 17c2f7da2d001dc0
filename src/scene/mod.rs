//! Turns a viewer into a draw list.

mod draw_list;

pub use draw_list::{Colour, DrawList, Shape};

//! What a user can ask for. The command line, the window and Python all ask here, and only parse, print or paint.

pub mod angles;
pub mod check;
pub mod compare;
pub mod convert;
pub mod dataset;
pub mod footage;
pub mod fuse;
pub mod info;
pub mod open;
pub mod render;
pub mod repair;
pub mod save;
pub mod shell;
pub mod workspace;

//! The window module.

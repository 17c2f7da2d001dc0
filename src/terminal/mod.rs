//! The terminal module.

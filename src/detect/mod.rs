//! The detect module.

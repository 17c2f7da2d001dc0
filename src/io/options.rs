//! What the user says about how to read a file.

#[derive(Debug, Clone, Default)]
pub struct ReadOptions {}

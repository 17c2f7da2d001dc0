//! What was decided, and on what grounds.

use crate::model::{Basis, Decision, Topic};

pub struct Verdict<T> {
    pub value: T,
    pub basis: Basis,
    pub evidence: String,
    /// Where it overrules what the file says.
    pub warning: Option<String>,
}

impl<T> Verdict<T> {
    pub fn new(value: T, basis: Basis, evidence: impl Into<String>) -> Self {
        Self { value, basis, evidence: evidence.into(), warning: None }
    }

    pub fn decision(&self, topic: Topic) -> Decision
    where
        T: ToString,
    {
        Decision::new(topic, self.value.to_string(), self.basis, &self.evidence)
    }
}

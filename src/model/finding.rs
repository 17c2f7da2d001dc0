//! What the checks found in a take.

use std::ops::RangeInclusive;

use serde::Serialize;

#[derive(Debug, Clone, PartialEq)]
pub struct Report {
    pub verdict: Verdict,
    /// Why the verdict is not `Ok`, a sentence each.
    pub reasons: Vec<String>,
    /// Worst first.
    pub findings: Vec<Finding>,
    pub skipped: Vec<Skipped>,
}

/// Whether a take can be used.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Nothing needs a look.
    Ok,
    /// Usable, with places to look at.
    Warn,
    /// Record it again.
    Fail,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub kind: Kind,
    pub severity: Severity,
    pub body: usize,
    /// Indices into the body's skeleton.
    pub joints: Vec<usize>,
    /// `None` for a finding about the whole take.
    pub frames: Option<RangeInclusive<usize>>,
    pub value: f32,
    pub limit: f32,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Gap,
    Spike,
    Jitter,
    Frozen,
    Swap,
    BoneLength,
    TimeGap,
    TimeOrder,
    Ground,
    FootSkate,
    Implausible,
    Mirrored,
}

/// A check that could not apply, which is not the same as one that passed.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Skipped {
    pub kind: Kind,
    pub reason: String,
}

//! What the checks found in a take.

use std::ops::{Range, RangeInclusive};

use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Report {
    pub verdict: Verdict,
    /// Why the verdict is not `Ok`, a sentence each.
    pub reasons: Vec<String>,
    /// Worst first.
    pub findings: Vec<Finding>,
    pub skipped: Vec<Skipped>,
    pub figures: Figures,
}

impl Report {
    /// The frame that shows the worst warning or error: the middle of its frames, since faults often ease in.
    pub fn worst_frame(&self) -> Option<usize> {
        let frames =
            self.findings.iter().filter(|finding| finding.severity > Severity::Note).find_map(Finding::span)?;
        Some(frames.start.midpoint(frames.end - 1))
    }
}

/// The take's quality in a few numbers.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize)]
pub struct Figures {
    /// The share of frames under a warning or an error.
    pub flagged: f32,
    /// The share of points that are missing while their body is in view.
    pub missing: f32,
    /// How far a usual joint shakes from frame to frame, in world units.
    pub noise: Option<f32>,
}

/// Whether a take can be used.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Nothing needs a look.
    #[default]
    Ok,
    /// Usable, with places to look at.
    Warn,
    /// Record it again.
    Fail,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Warn => "warn",
            Self::Fail => "fail",
        }
    }

    /// What to do with the take.
    pub fn advice(self) -> &'static str {
        match self {
            Self::Ok => "nothing needs a look",
            Self::Warn => "usable, with places to look at",
            Self::Fail => "record it again",
        }
    }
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

impl Finding {
    /// Its frames; none for a finding about the whole take.
    pub fn span(&self) -> Option<Range<usize>> {
        self.frames.as_ref().map(|frames| *frames.start()..frames.end() + 1)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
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

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Gap => "gap",
            Self::Spike => "spike",
            Self::Jitter => "jitter",
            Self::Frozen => "frozen",
            Self::Swap => "swap",
            Self::BoneLength => "bone_length",
            Self::TimeGap => "time_gap",
            Self::TimeOrder => "time_order",
            Self::Ground => "ground",
            Self::FootSkate => "foot_skate",
            Self::Implausible => "implausible",
            Self::Mirrored => "mirrored",
        }
    }
}

/// A check that could not apply, which is not the same as one that passed.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Skipped {
    pub kind: Kind,
    pub reason: String,
}

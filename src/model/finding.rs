//! What the checks found in a take.

use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Report {
    pub verdict: Verdict,
    /// From 0 for a clean take to 1 for a useless one. It depends on the take alone.
    pub score: f32,
    /// Why the verdict is not `Ok`, a sentence each.
    pub reasons: Vec<String>,
    /// Worst first.
    pub findings: Vec<Finding>,
    pub skipped: Vec<Skipped>,
    pub figures: Figures,
}

impl Report {
    /// The frame that shows the worst warning or error: the middle of its frames, since faults often ease in.
    /// Where nobody is in view there is nothing to see, so it is the frame next to those.
    pub fn worst_frame(&self) -> Option<usize> {
        let mut loud = self.findings.iter().filter(|finding| finding.severity > Severity::Note);
        let (finding, frames) = loud.find_map(|finding| Some((finding, finding.span()?)))?;
        if finding.kind == Kind::Gap && finding.joints.is_empty() {
            return Some(frames.start.checked_sub(1).unwrap_or(frames.end));
        }
        Some(frames.start.midpoint(frames.end - 1))
    }
}

/// The take's quality in a few numbers.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Figures {
    /// The share of frames under a warning or an error.
    pub flagged: f32,
    /// The share of points that are missing, those of frames with nobody in view included.
    pub missing: f32,
    /// How far a usual joint shakes from frame to frame, in world units.
    pub noise: Option<f32>,
}

/// Whether a take can be used.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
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
        self.into()
    }

    /// What to do with the take.
    pub fn advice(self) -> &'static str {
        match self {
            Self::Ok => "nothing needs a look",
            Self::Warn => "usable, with places to look at",
            Self::Fail => "repair it, or record it again",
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
    /// What mends it, if anything does.
    pub fix: Option<Fix>,
}

/// What `convert` can do about a finding.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[allow(clippy::enum_variant_names, reason = "each variant is named as its flag is")]
pub enum Fix {
    Unswap,
    Despike,
    /// Fill a gap that lasts this long.
    FillGaps {
        seconds: f32,
    },
    Smooth,
    FixBones,
    LockFeet,
    Mirror,
    /// Leave out the frames before this one.
    Trim {
        from: usize,
    },
    /// Count frames at this rate, in place of the timestamps.
    Rate {
        fps: f64,
    },
}

impl Fix {
    /// Seconds. `--fill-gaps` with no value fills gaps of up to this long, since a limb can turn about in a longer one.
    pub const USUAL_GAP_S: f64 = 1.0 / 3.0;

    /// The flag of `convert`, as one word.
    pub fn flag(self) -> String {
        match self {
            // The next tenth of a second, so that rounded timestamps leave no gap just too long.
            Self::FillGaps { seconds } if f64::from(seconds) >= Self::USUAL_GAP_S - 0.01 => {
                format!("--fill-gaps={:.1}", (10.0 * seconds + 0.1).ceil() / 10.0)
            }
            Self::Trim { from } => format!("--from={from}"),
            Self::Rate { fps } => format!("--fps={}", (fps * 1000.0).round() / 1000.0),
            _ => format!("--{}", <&str>::from(self)),
        }
    }
}

impl Finding {
    /// Its frames; none for a finding about the whole take.
    pub fn span(&self) -> Option<Range<usize>> {
        self.frames.as_ref().map(|frames| *frames.start()..frames.end() + 1)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, IntoStaticStr, EnumIter)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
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
    Calibration,
    Stray,
    Guessed,
}

impl Kind {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl FromStr for Kind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().to_lowercase().replace(['-', ' '], "_");
        let named = |kind: &Self| [&*name, name.trim_end_matches('s')].contains(&kind.name());
        let kinds = || format!("the kinds of finding are {}", Self::iter().map(Self::name).join(", "));
        Self::iter().find(named).ok_or_else(kinds)
    }
}

/// A check that could not apply, which is not the same as one that passed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Skipped {
    pub kind: Kind,
    pub reason: String,
}

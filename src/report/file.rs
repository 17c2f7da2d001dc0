//! All that is known of one file once its take has been dropped. It is a line of `check --json`.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use glam::Vec3;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::model::{Basis, Decision, Figures, Finding, Kind, Reading, Recording, Report, Severity, Skipped, Verdict};

/// The version of a saved line. Lines from before there was one count as version 0, and lack the keys with defaults.
pub const VERSION: u32 = 1;
/// Scores are ranked in this many steps.
const SCORE_STEPS: f32 = 1e6;
/// Points that one thread hashes at a time. Changing this would change every saved fingerprint.
const FINGERPRINT_BLOCK: usize = 1 << 16;

/// Where a file stands in a data set. The worst sorts first, and a file that cannot be read before that.
pub type Rank = (Option<Reverse<(Verdict, u32)>>, String);

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum FileReport {
    Checked(Box<TakeReport>),
    Unreadable { file: String, error: String },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TakeReport {
    pub file: String,
    pub frames: usize,
    pub verdict: Verdict,
    #[serde(default)]
    pub score: f32,
    pub reasons: Vec<String>,
    pub figures: Figures,
    /// Those of reading the file.
    pub warnings: Vec<String>,
    /// A sentence for each part of the reading that had nothing to go on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assumed: Vec<String>,
    pub skipped: Vec<Skipped>,
    /// Worst first.
    pub findings: Vec<NamedFinding>,
    pub duration_s: Option<f64>,
    pub setup: Option<Setup>,
    /// Equal for takes with the same points.
    pub fingerprint: Option<String>,
    /// Opens the player at the worst finding.
    pub view_command: Option<String>,
    /// Writes a mended copy.
    pub fix_command: Option<String>,
    #[serde(default)]
    pub version: u32,
}

/// What the takes of one data set should have in common.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub fps: f64,
    /// Of the first body.
    pub skeleton: String,
    pub joint_count: usize,
    pub body_size: f32,
    pub unit: String,
    pub up: String,
}

/// A finding with names in place of the joints' numbers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct NamedFinding {
    pub kind: Kind,
    pub severity: Severity,
    pub body: usize,
    pub joints: Vec<String>,
    /// Frames, inclusive; none for a finding about the whole take.
    pub start: Option<usize>,
    pub end: Option<usize>,
    pub value: f32,
    pub limit: f32,
    pub message: String,
    /// The flags of `convert` that mend it.
    pub fix: Option<Vec<String>>,
}

impl FileReport {
    pub fn name(&self) -> &str {
        match self {
            Self::Checked(take) => &take.file,
            Self::Unreadable { file, .. } => file,
        }
    }

    pub fn rank(&self) -> Rank {
        (self.take().map(|take| Reverse((take.verdict, (take.score * SCORE_STEPS).round() as u32))), self.name().into())
    }

    pub fn take(&self) -> Option<&TakeReport> {
        match self {
            Self::Checked(take) => Some(take),
            Self::Unreadable { .. } => None,
        }
    }
}

impl TakeReport {
    pub fn of(take: &Recording, report: &Report) -> Self {
        Self {
            file: take.name.clone(),
            frames: take.frame_count(),
            verdict: report.verdict,
            score: report.score,
            reasons: report.reasons.clone(),
            figures: report.figures,
            warnings: take.warnings.clone(),
            assumed: take.reading.decisions.iter().filter(|one| one.basis == Basis::Assumed).map(assumption).collect(),
            skipped: report.skipped.clone(),
            findings: report.findings.iter().map(|finding| NamedFinding::of(take, finding)).collect(),
            duration_s: Some(take.duration()),
            setup: Setup::of(take),
            fingerprint: Some(fingerprint(take)),
            view_command: None,
            fix_command: None,
            version: VERSION,
        }
    }
}

impl Setup {
    fn of(take: &Recording) -> Option<Self> {
        let (&Reading { fps, unit, up, .. }, body) = (&take.reading, take.bodies.first()?);
        let (skeleton, joint_count) = (body.skeleton.name.clone(), body.joint_count());
        Some(Self { fps, skeleton, joint_count, body_size: body.size, unit: unit.to_string(), up: up.to_string() })
    }
}

impl NamedFinding {
    fn of(take: &Recording, finding: &Finding) -> Self {
        let Finding { kind, severity, body, joints, frames, value, limit, message, fix } = finding.clone();
        let joints = joints.iter().map(|&joint| take.bodies[body].skeleton.joints[joint].name.clone()).collect();
        let (start, end) = frames.map(RangeInclusive::into_inner).unzip();
        Self { kind, severity, body, joints, start, end, value, limit, message, fix: fix.map(|fix| vec![fix.flag()]) }
    }
}

fn assumption(Decision { topic, value, evidence, .. }: &Decision) -> String {
    format!("The {} is taken to be {value}: {evidence}.", topic.description())
}

/// Saved lines are compared between machines and releases, so the standard hasher will not do.
fn fingerprint(take: &Recording) -> String {
    let mix = |hash: u64, word: u64| (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let of_point = |point: &Vec3| point.to_array().into_iter().map(|value| u64::from(value.to_bits())).fold(1, mix);
    let of_block = |points: &[Vec3]| points.iter().map(of_point).fold(1, mix);
    let blocks = take.bodies.par_iter().flat_map(|body| body.points().par_chunks(FINGERPRINT_BLOCK).map(of_block));
    format!("{:016x}", blocks.collect::<Vec<u64>>().into_iter().fold(take.frame_count() as u64, mix))
}

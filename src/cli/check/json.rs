//! A file's line of `check --json`.

use serde::Serialize;

use crate::error::Error;
use crate::model::{Figures, Finding, Kind, Recording, Report, Severity, Skipped, Verdict};

#[derive(Serialize)]
#[serde(untagged)]
pub enum Line {
    Checked {
        file: String,
        frames: usize,
        verdict: Verdict,
        reasons: Vec<String>,
        figures: Figures,
        warnings: Vec<String>,
        skipped: Vec<Skipped>,
        findings: Vec<NamedFinding>,
    },
    Unreadable {
        file: String,
        error: String,
    },
}

#[derive(Serialize)]
pub struct NamedFinding {
    kind: Kind,
    severity: Severity,
    body: usize,
    joints: Vec<String>,
    start: Option<usize>,
    end: Option<usize>,
    value: f32,
    limit: f32,
    message: String,
}

impl Line {
    pub fn checked(take: &Recording, report: &Report) -> Self {
        Self::Checked {
            file: take.name.clone(),
            frames: take.frame_count(),
            verdict: report.verdict,
            reasons: report.reasons.clone(),
            figures: report.figures,
            warnings: take.warnings.clone(),
            skipped: report.skipped.clone(),
            findings: report.findings.iter().map(|finding| NamedFinding::of(take, finding)).collect(),
        }
    }

    pub fn unreadable(name: &str, error: &Error) -> Self {
        Self::Unreadable { file: name.into(), error: error.to_string() }
    }
}

impl NamedFinding {
    fn of(take: &Recording, finding: &Finding) -> Self {
        let name = |&joint: &usize| take.bodies[finding.body].skeleton.joints[joint].name.clone();
        Self {
            kind: finding.kind,
            severity: finding.severity,
            body: finding.body,
            joints: finding.joints.iter().map(name).collect(),
            start: finding.frames.as_ref().map(|frames| *frames.start()),
            end: finding.frames.as_ref().map(|frames| *frames.end()),
            value: finding.value,
            limit: finding.limit,
            message: finding.message.clone(),
        }
    }
}

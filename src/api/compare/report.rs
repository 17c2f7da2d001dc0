//! What `compare --json` prints. Scripts rely on these keys: add to them, and rename none.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::analysis::compare::Errors;
use crate::analysis::words::Ruler;
use crate::body::mean::share;

#[derive(Debug, Serialize)]
pub struct Report {
    pub reference: String,
    /// Of the translation and of the figures with no `_mm`.
    pub unit: &'static str,
    pub takes: Vec<TakeReport>,
    pub folders: Vec<FolderReport>,
    /// Why each of the other takes could not be compared.
    pub errors: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct TakeReport {
    pub file: String,
    pub reference: String,
    pub offset_s: f64,
    pub clock_ratio: f64,
    pub warped: bool,
    pub rotation: [f32; 4],
    pub translation: [f64; 3],
    pub scale: f32,
    /// By how much the take was turned from its file's axes onto the reference's, before anything was measured.
    pub turn_deg: f32,
    /// The part of that turn which the MPJPE does without. The rest only follows what is known about the axes.
    #[serde(skip)]
    pub fitted_turn_deg: f32,
    pub bodies: [usize; 2],
    #[serde(flatten)]
    pub totals: Totals,
    pub root: Vec<String>,
    pub joints: Vec<JointReport>,
    pub warnings: Vec<String>,
    /// Words lengths in the reference's world.
    #[serde(skip)]
    pub ruler: Ruler,
    /// The folder of takes that the user named, if the take is from one.
    #[serde(skip)]
    pub folder: Option<String>,
}

/// What the figures of a frame, a take or a folder are told from. In JSON it stands for those figures.
#[derive(Debug, Clone, Copy, Default)]
pub struct Totals {
    /// With nothing fitted, unless it `is_aligned` because a take is no prediction of its reference.
    pub scored: Errors,
    pub aligned: Errors,
    pub is_aligned: bool,
    pub is_unitless: bool,
    pub frames: usize,
    /// The points that full coverage would have.
    pub wanted: usize,
}

#[derive(Debug, Serialize)]
pub struct JointReport {
    pub name: String,
    pub matched: String,
    pub mean_error: f32,
    pub mean_error_mm: Option<f32>,
}

/// The figures of all the points in a folder's takes, so that a long take counts for more, as in papers.
#[derive(Debug, Serialize)]
pub struct FolderReport {
    pub folder: String,
    pub takes: usize,
    #[serde(flatten)]
    pub totals: Totals,
    /// The references that the folder has no take for.
    pub unmatched: Vec<String>,
}

impl Totals {
    pub fn merged(self, other: Self) -> Self {
        Self {
            scored: self.scored.merged(other.scored),
            aligned: self.aligned.merged(other.aligned),
            is_aligned: self.is_aligned || other.is_aligned,
            is_unitless: self.is_unitless || other.is_unitless,
            frames: self.frames + other.frames,
            wanted: self.wanted + other.wanted,
        }
    }

    pub fn coverage(self) -> f32 {
        share(self.scored.points, self.wanted)
    }

    /// The mean error, the MPJPE, the aligned MPJPE and the PA-MPJPE, in the reference's world units.
    pub fn errors(self) -> [Option<f32>; 4] {
        [self.aligned.placed, self.scored.rooted, self.aligned.rooted, self.scored.procrustes].map(|mean| mean.value())
    }

    pub fn millimetres(self, error: Option<f32>) -> Option<f32> {
        error.filter(|_| !self.is_unitless).map(|error| 1000.0 * error)
    }
}

impl Serialize for Totals {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut figures = out.serialize_map(None)?;
        figures.serialize_entry("frames", &self.frames)?;
        figures.serialize_entry("coverage", &self.coverage())?;
        figures.serialize_entry("mpjpe_is_aligned", &self.is_aligned)?;
        for (key, error) in ["mean_error", "mpjpe", "aligned_mpjpe", "pa_mpjpe"].into_iter().zip(self.errors()) {
            figures.serialize_entry(key, &error)?;
            figures.serialize_entry(&format!("{key}_mm"), &self.millimetres(error))?;
        }
        figures.end()
    }
}

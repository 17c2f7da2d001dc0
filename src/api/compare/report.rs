//! What `compare --json` prints. Scripts rely on these keys: add to them, and rename none.

use serde::Serialize;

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
    pub root: Vec<String>,
    #[serde(flatten)]
    pub figures: Figures,
    pub joints: Vec<JointReport>,
    pub warnings: Vec<String>,
    /// Words lengths in the reference's world.
    #[serde(skip)]
    pub ruler: Ruler,
    /// The folder of takes that the user named, if the take is from one.
    #[serde(skip)]
    pub folder: Option<String>,
}

/// What the figures of a frame, a take or a folder are told from.
#[derive(Debug, Clone, Copy, Default)]
pub struct Totals {
    /// With nothing fitted, unless it `is_aligned`.
    pub scored: Errors,
    pub aligned: Errors,
    pub is_aligned: bool,
    pub is_unitless: bool,
    pub frames: usize,
    /// The points that full coverage would have.
    pub wanted: usize,
}

/// Errors are in the reference's world units, and in millimetres where it has a unit.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Figures {
    #[serde(skip)]
    pub totals: Totals,
    pub frames: usize,
    pub coverage: f32,
    /// Whether `mpjpe` is measured after the alignment, because a take is no prediction of its reference.
    pub mpjpe_is_aligned: bool,
    pub mean_error: Option<f32>,
    pub mean_error_mm: Option<f32>,
    pub mpjpe: Option<f32>,
    pub mpjpe_mm: Option<f32>,
    pub aligned_mpjpe: Option<f32>,
    pub aligned_mpjpe_mm: Option<f32>,
    pub pa_mpjpe: Option<f32>,
    pub pa_mpjpe_mm: Option<f32>,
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
    pub figures: Figures,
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

    pub fn figures(self) -> Figures {
        let Self { scored, aligned, frames, .. } = self;
        Figures {
            totals: self,
            frames,
            coverage: share(scored.points, self.wanted),
            mpjpe_is_aligned: self.is_aligned,
            mean_error: aligned.placed.value(),
            mean_error_mm: self.millimetres(aligned.placed.value()),
            mpjpe: scored.rooted.value(),
            mpjpe_mm: self.millimetres(scored.rooted.value()),
            aligned_mpjpe: aligned.rooted.value(),
            aligned_mpjpe_mm: self.millimetres(aligned.rooted.value()),
            pa_mpjpe: scored.procrustes.value(),
            pa_mpjpe_mm: self.millimetres(scored.procrustes.value()),
        }
    }

    pub fn millimetres(self, error: Option<f32>) -> Option<f32> {
        error.filter(|_| !self.is_unitless).map(|error| 1000.0 * error)
    }
}

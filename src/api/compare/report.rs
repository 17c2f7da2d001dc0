//! What `compare --json` prints. Scripts rely on these keys: add to them, and rename none.

use std::path::{Path, PathBuf};

use glam::{Mat3, Quat};
use serde::Serialize;

use crate::analysis::align::{AlignOptions, Alignment, Transform};
use crate::analysis::compare::{Comparison, Errors};
use crate::analysis::words::Ruler;
use crate::model::Recording;
use crate::read::Source;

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
    pub bodies: [usize; 2],
    pub frames: usize,
    pub coverage: f32,
    /// Whether `mpjpe` is measured after the alignment, because the take is no prediction of the reference.
    pub mpjpe_is_aligned: bool,
    pub root: Vec<String>,
    #[serde(flatten)]
    pub figures: Figures,
    pub joints: Vec<JointReport>,
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub in_metres: bool,
    /// Words lengths in the reference's world.
    #[serde(skip)]
    pub ruler: Ruler,
    /// The folder of takes that the user named, if the take is from one.
    #[serde(skip)]
    pub folder: Option<String>,
    #[serde(skip)]
    pub(super) totals: Totals,
}

/// What a folder's figures are pooled from.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Totals {
    scored: Errors,
    aligned: Errors,
    wanted: usize,
}

/// Each in the reference's world units, and in millimetres where it has a unit.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Figures {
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
    pub frames: usize,
    pub coverage: f32,
    /// Whether that holds for any of its takes.
    pub mpjpe_is_aligned: bool,
    #[serde(flatten)]
    pub figures: Figures,
    /// The references that the folder has no take for.
    pub unmatched: Vec<String>,
}

impl Report {
    pub fn new(reference: &Path, takes: Vec<TakeReport>, folders: Vec<FolderReport>, errors: Vec<String>) -> Self {
        let unit = if takes.iter().all(|take| take.in_metres) { "m" } else { "none" };
        let reference = Source::from_argument(reference).to_string();
        Self { reference, unit, takes, folders, errors }
    }
}

impl TakeReport {
    pub(super) fn of(
        [reference, take]: [&Recording; 2],
        alignment: &Alignment,
        comparison: &Comparison,
        options: &AlignOptions,
    ) -> Self {
        let (in_metres, Transform { rotation, translation, scale }) =
            (reference.reading.in_metres(), alignment.transform);
        let errors = comparison.errors();
        let totals = Totals { scored: errors, aligned: errors, wanted: comparison.wanted };
        let joints = comparison.joints.iter().map(|joint| {
            let ([name, matched], mean_error) = (joint.names.clone(), joint.mean_error);
            JointReport { name, matched, mean_error, mean_error_mm: millimetres(Some(mean_error), in_metres) }
        });
        let origin_shift = reference.reading.origin - rotation.as_dquat() * take.reading.origin * f64::from(scale);
        Self {
            file: take.name.clone(),
            reference: reference.name.clone(),
            offset_s: alignment.offset_s,
            clock_ratio: alignment.time_map.clock_ratio,
            warped: alignment.time_map.is_warp(),
            rotation: rotation.to_array(),
            translation: (translation.as_dvec3() + origin_shift).to_array(),
            scale,
            turn_deg: if options.same_space { 0.0 } else { turn_between_files(reference, take, rotation).to_degrees() },
            bodies: alignment.bodies,
            frames: comparison.frames.len(),
            coverage: totals.coverage(),
            mpjpe_is_aligned: true,
            root: comparison.root.clone(),
            figures: Figures::of(errors, errors, in_metres),
            joints: joints.collect(),
            warnings: Vec::new(),
            in_metres,
            ruler: Ruler::of(reference, &reference.bodies[alignment.bodies[0]]),
            folder: None,
            totals,
        }
    }

    /// Takes the MPJPE, the PA-MPJPE and the coverage from a comparison with nothing fitted.
    pub(super) fn score_as_prediction(&mut self, plain: &Comparison) {
        self.totals = Totals { scored: plain.errors(), wanted: plain.wanted, ..self.totals };
        self.figures = Figures::of(self.totals.scored, self.totals.aligned, self.in_metres);
        (self.frames, self.coverage, self.mpjpe_is_aligned) = (plain.frames.len(), self.totals.coverage(), false);
    }
}

impl Totals {
    fn coverage(self) -> f32 {
        (self.scored.points as f64 / self.wanted.max(1) as f64) as f32
    }

    fn merged(self, other: Self) -> Self {
        let wanted = self.wanted + other.wanted;
        Self { scored: self.scored.merged(other.scored), aligned: self.aligned.merged(other.aligned), wanted }
    }
}

impl Figures {
    pub(super) fn of(scored: Errors, aligned: Errors, in_metres: bool) -> Self {
        let plain = [aligned.placed, scored.rooted, aligned.rooted, scored.procrustes].map(|mean| mean.value());
        let [mean_error_mm, mpjpe_mm, aligned_mpjpe_mm, pa_mpjpe_mm] = plain.map(|error| millimetres(error, in_metres));
        let [mean_error, mpjpe, aligned_mpjpe, pa_mpjpe] = plain;
        Self { mean_error, mean_error_mm, mpjpe, mpjpe_mm, aligned_mpjpe, aligned_mpjpe_mm, pa_mpjpe, pa_mpjpe_mm }
    }
}

impl FolderReport {
    /// Of those among `takes` that are from `folder`.
    pub fn of(folder: &Path, takes: &[TakeReport], unmatched: &[PathBuf]) -> Self {
        let folder = folder.display().to_string();
        let takes: Vec<&TakeReport> = takes.iter().filter(|take| take.folder.as_ref() == Some(&folder)).collect();
        let totals = takes.iter().map(|take| take.totals).fold(Totals::default(), Totals::merged);
        Self {
            folder,
            takes: takes.len(),
            frames: takes.iter().map(|take| take.frames).sum(),
            coverage: totals.coverage(),
            mpjpe_is_aligned: takes.iter().any(|take| take.mpjpe_is_aligned),
            figures: Figures::of(totals.scored, totals.aligned, takes.iter().all(|take| take.in_metres)),
            unmatched: unmatched.iter().map(|path| path.display().to_string()).collect(),
        }
    }
}

fn millimetres(error: Option<f32>, in_metres: bool) -> Option<f32> {
    error.filter(|_| in_metres).map(|error| 1000.0 * error)
}

/// In radians. Standing each file upright on its own is a turn too, and can hide a prediction that is upside down.
fn turn_between_files(reference: &Recording, take: &Recording, fitted: Quat) -> f32 {
    let turn = reference.reading.world_from_source.inverse() * Mat3::from_quat(fitted) * take.reading.world_from_source;
    Quat::from_mat3(&(turn * turn.determinant().cbrt().recip())).normalize().angle_between(Quat::IDENTITY)
}

//! What `compare --json` prints. Scripts rely on these keys: add to them, and rename none.

use std::path::{Path, PathBuf};

use glam::{Mat3, Quat};
use serde::Serialize;

use super::AlignOptions;
use crate::analysis::align::{Alignment, Transform};
use crate::analysis::compare::{Comparison, Errors};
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
    pub root: Vec<String>,
    #[serde(flatten)]
    pub figures: Figures,
    pub joints: Vec<JointReport>,
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub in_metres: bool,
    #[serde(skip)]
    errors: Errors,
}

/// Each in the reference's world units, and in millimetres where it has a unit.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Figures {
    pub mean_error: Option<f32>,
    pub mean_error_mm: Option<f32>,
    pub mpjpe: Option<f32>,
    pub mpjpe_mm: Option<f32>,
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
        alignment: Alignment,
        comparison: &Comparison,
        options: &AlignOptions,
    ) -> Self {
        let (in_metres, Transform { rotation, translation, scale }) =
            (reference.reading.in_metres(), alignment.transform);
        let errors = Errors::pooled(comparison.frames.iter().map(|frame| frame.errors));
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
            coverage: comparison.coverage,
            root: comparison.root.clone(),
            figures: Figures::of(errors, in_metres),
            joints: joints.collect(),
            warnings: alignment.warnings,
            in_metres,
            errors,
        }
    }
}

impl Figures {
    pub(super) fn of(errors: Errors, in_metres: bool) -> Self {
        let plain = [errors.placed, errors.rooted, errors.procrustes].map(|mean| mean.value());
        let [mean_error_mm, mpjpe_mm, pa_mpjpe_mm] = plain.map(|error| millimetres(error, in_metres));
        let [mean_error, mpjpe, pa_mpjpe] = plain;
        Self { mean_error, mean_error_mm, mpjpe, mpjpe_mm, pa_mpjpe, pa_mpjpe_mm }
    }
}

impl FolderReport {
    pub fn of(folder: &Path, takes: &[TakeReport], unmatched: &[PathBuf]) -> Self {
        let errors = Errors::pooled(takes.iter().map(|take| take.errors));
        Self {
            folder: folder.display().to_string(),
            takes: takes.len(),
            frames: takes.iter().map(|take| take.frames).sum(),
            figures: Figures::of(errors, takes.iter().all(|take| take.in_metres)),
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

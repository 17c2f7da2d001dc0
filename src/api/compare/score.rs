//! One take against its reference: the error as papers report it, and the error after alignment.

use std::io::Write;

use glam::{Mat3, Quat};

use super::align_take;
use super::report::{JointReport, TakeReport, Totals};
use crate::analysis::align::{AlignOptions, Transform, partners, share_axes, share_names};
use crate::analysis::compare::{Comparison, JointError, compare};
use crate::analysis::words::{self, Ruler, percent};
use crate::error::Result;
use crate::model::Recording;
use crate::write::{seconds, spreadsheet_text, table};

pub const PER_FRAME_HEADER: &str = "file,frame,time,file_time,joints,mean_error_mm,mpjpe_mm,pa_mpjpe_mm,mean_error,\
                                    mpjpe,pa_mpjpe,aligned_mpjpe_mm,aligned_mpjpe";
/// A take that has less than this share of the reference's points has been spared a part of the test.
const FULL_COVERAGE: f32 = 0.9;

/// It needs neither take's points any more.
pub struct Scored {
    pub report: TakeReport,
    aligned: Comparison,
    /// Frame by frame, with nothing fitted, if the take is a prediction of the reference.
    plain: Option<Comparison>,
    /// For each frame of the reference, the time on its own clock and on the take's.
    times: Vec<[f64; 2]>,
}

/// A take with the reference's joints and as many frames is a prediction of it, unless the options ask to fit it.
pub fn score(reference: &Recording, mut take: Recording, options: &AlignOptions) -> Result<Scored> {
    let is_fitted = options.scale || options.warp || options.offset_s.is_some_and(|offset| offset != 0.0);
    let has_same_frames = !is_fitted && take.frame_count() == reference.frame_count();
    if has_same_frames {
        share_names(reference, &mut take);
    }
    let mut alignment = align_take(reference, &mut take, options)?;
    let partners = partners([reference, &take], &alignment);
    let aligned = compare([reference, &take], &partners, Some(&alignment.time_map), &alignment.transform);
    let Transform { rotation, translation, scale } = alignment.transform;
    let origin_shift = reference.reading.origin - rotation.as_dquat() * take.reading.origin * f64::from(scale);
    let aligned_from_source = Mat3::from_quat(rotation) * take.reading.world_from_source;

    let (ours, theirs) = (&reference.bodies[alignment.bodies[0]], &take.bodies[alignment.bodies[1]]);
    let shared = ours.skeleton.same_named_joints(&theirs.skeleton).len();
    let is_prediction = has_same_frames && [ours.joint_count(), theirs.joint_count()] == [shared; 2];
    // Standing each file upright on its own is a turn too, and can hide a prediction that is upside down.
    let overruled = share_axes(reference, &mut take);
    let turn_onto = |axes: &Recording| degrees_of(axes.reading.world_from_source.inverse() * aligned_from_source);
    let [turn_deg, fitted_turn_deg] = if options.same_space { [0.0; 2] } else { [reference, &take].map(turn_onto) };
    let plain = is_prediction.then(|| compare([reference, &take], &partners, None, &Transform::IDENTITY));
    let scored = plain.as_ref().unwrap_or(&aligned);
    let totals = Totals {
        scored: scored.errors(),
        aligned: aligned.errors(),
        is_aligned: !is_prediction,
        is_unitless: !reference.reading.in_metres(),
        frames: scored.frames.len(),
        wanted: scored.wanted,
    };
    alignment.warnings.extend(overruled.into_iter().filter(|_| is_prediction));
    alignment.warnings.extend(doubts([reference, &take], totals.coverage()));
    let joint = |JointError { names: [name, matched], mean_error }| {
        let mean_error_mm = totals.millimetres(Some(mean_error));
        JointReport { name, matched, mean_error, mean_error_mm }
    };
    let report = TakeReport {
        file: take.name.clone(),
        reference: reference.name.clone(),
        offset_s: alignment.offset_s,
        clock_ratio: alignment.time_map.clock_ratio,
        warped: alignment.time_map.is_warp(),
        rotation: rotation.to_array(),
        translation: (translation.as_dvec3() + origin_shift).to_array(),
        scale,
        turn_deg,
        fitted_turn_deg,
        bodies: alignment.bodies,
        root: aligned.root.clone(),
        totals,
        joints: aligned.joints.iter().cloned().map(joint).collect(),
        warnings: alignment.warnings,
        ruler: Ruler::of(reference, ours),
        folder: None,
    };
    let own_time = |frame: usize| match is_prediction {
        true => take.times()[frame],
        false => take.times()[0] + alignment.time_map.take_time(reference.elapsed()[frame]),
    };
    let times = reference.times().iter().enumerate().map(|(frame, &time)| [time, own_time(frame)]).collect();
    Ok(Scored { report, aligned, plain, times })
}

/// The angle of a turn that may also scale or mirror.
fn degrees_of(turn: Mat3) -> f32 {
    Quat::from_mat3(&(turn * turn.determinant().cbrt().recip())).normalize().angle_between(Quat::IDENTITY).to_degrees()
}

fn doubts(takes: [&Recording; 2], coverage: f32) -> impl Iterator<Item = String> {
    let spared = (coverage < FULL_COVERAGE).then(|| {
        let covered = percent(coverage);
        format!("this take has only {covered} of the reference's points, and the errors are measured on those alone")
    });
    let readings = takes.into_iter().flat_map(|take| take.reading.doubts().map(|doubt| (&take.name, doubt)));
    spared.into_iter().chain(readings.map(|(name, doubt)| format!("{name}: {}", words::doubt(doubt))))
}

impl Scored {
    /// A row of errors for each frame, under `PER_FRAME_HEADER`.
    pub fn write_rows(&self, file: &str, out: &mut dyn Write) -> Result<()> {
        let (file, mut rows) = (spreadsheet_text(file), table(out));
        for (&frame, &scored) in &self.plain.as_ref().unwrap_or(&self.aligned).frames {
            let aligned = self.aligned.frames.get(&frame).copied().unwrap_or_default();
            let totals = Totals { scored, aligned, ..self.report.totals };
            let [time, own_time] = self.times[frame].map(seconds);
            let place = [file.clone(), frame.to_string(), time, own_time, scored.points.to_string()];
            let [mean, mpjpe, fitted, pa] = totals.errors();
            let mm = |error| totals.millimetres(error);
            let errors = [mm(mean), mm(mpjpe), mm(pa), mean, mpjpe, pa, mm(fitted), fitted];
            let cells = errors.map(|error| error.map_or(String::new(), |error| error.to_string()));
            rows.write_record(place.into_iter().chain(cells))?;
        }
        Ok(rows.flush()?)
    }
}

//! One take against its reference: the error as papers report it, and the error after alignment.

use super::{TakeReport, align_take};
use crate::analysis::align::{AlignOptions, Transform, partners, share_axes, share_names};
use crate::analysis::compare::{Comparison, compare};
use crate::analysis::words::{self, percent};
use crate::error::Result;
use crate::model::Recording;

/// A take that has less than this share of the reference's points has been spared a part of the test.
const FULL_COVERAGE: f32 = 0.9;

/// It needs neither take's points any more.
pub struct Scored {
    pub report: TakeReport,
    pub(super) aligned: Comparison,
    /// Frame by frame, with nothing fitted, if the take is a prediction of the reference.
    pub(super) plain: Option<Comparison>,
    /// For each frame of the reference, the time on its own clock and on the take's.
    pub(super) times: Vec<[f64; 2]>,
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
    let mut report = TakeReport::of([reference, &take], &alignment, &aligned, options);

    let [ours, theirs] = [&reference.bodies[alignment.bodies[0]], &take.bodies[alignment.bodies[1]]];
    let shared = ours.skeleton.same_named_joints(&theirs.skeleton).len();
    let is_prediction = has_same_frames && [ours, theirs].iter().all(|body| body.joint_count() == shared);
    let plain = is_prediction.then(|| {
        alignment.warnings.extend(share_axes(reference, &mut take));
        compare([reference, &take], &partners, None, &Transform::IDENTITY)
    });
    plain.iter().for_each(|plain| report.score_as_prediction(plain));

    report.warnings = alignment.warnings;
    report.warnings.extend((report.coverage < FULL_COVERAGE).then(|| {
        let covered = percent(report.coverage);
        format!("this take has only {covered} of the reference's points, and the errors are measured on those alone")
    }));
    for take in [reference, &take] {
        report.warnings.extend(take.reading.doubts().map(|doubt| format!("{}: {}", take.name, words::doubt(doubt))));
    }
    let own_time = |frame: usize| match is_prediction {
        true => take.times()[frame],
        false => take.times()[0] + alignment.time_map.take_time(reference.elapsed()[frame]),
    };
    let times = reference.times().iter().enumerate().map(|(frame, &time)| [time, own_time(frame)]).collect();
    Ok(Scored { report, aligned, plain, times })
}

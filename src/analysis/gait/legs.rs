//! The feet of a walker through a take, and the direction in which they swing.

use glam::Vec3;
use itertools::izip;

use crate::analysis::course::{Course, track};
use crate::analysis::repair::LowPass;
use crate::body::Measurements;
use crate::body::centres::Foot;
use crate::model::{Role, Side};

/// Hertz, for exact markers and for a tracker's noisy joints.
const CUTOFF_HZ: [f64; 2] = [10.0, 6.0];

/// Each series has a value for every frame, which is NaN in a gap. Pairs are left and right.
pub struct Legs<'a> {
    pub course: Course<'a>,
    pub size: f32,
    /// The level direction of the walk, which for someone who walks backwards is not the way that they face.
    pub onward: Vec<Vec3>,
    /// How far each heel and each toe is ahead of the hips, filtered.
    pub heel_reach: [Vec<f32>; 2],
    pub toe_reach: [Vec<f32>; 2],
    /// The front of each foot, filtered.
    pub toes: [Vec<Vec3>; 2],
    /// The points at which lengths are measured, and what they are.
    pub prints: [Vec<Vec3>; 2],
    pub print_name: &'static str,
}

impl<'a> Legs<'a> {
    /// `None` for a body with no hips or no feet.
    pub fn of(measured: &Measurements<'a>) -> Option<Self> {
        let (take, body, anatomy) = (measured.take, measured.body, &measured.anatomy);
        let course = Course::of(measured)?;
        let feet = [Foot::of(body, anatomy, Side::Left)?, Foot::of(body, anatomy, Side::Right)?];
        let is_tracked = body.skeleton.is_anatomical();
        // A tracker that has no heels, such as a Kinect, mostly guesses at the toes.
        let ankles = anatomy.pair(Role::Ankle).filter(|_| is_tracked && anatomy.pair(Role::Heel).is_none());
        let heels = feet.each_ref().map(|foot| track(measured, &foot.heel));
        let toes = ankles.unwrap_or(feet.clone().map(|foot| foot.toe));
        let has_toes = toes.iter().all(|toe| body.skeleton.joints[toe.0[0]].role == Some(Role::Foot));
        let toes = toes.map(|toe| track(measured, &toe));

        let filter = LowPass::new((CUTOFF_HZ[usize::from(is_tracked)] / take.reading.fps).min(0.4));
        let (hips, onward) = (filter.between_gaps(course.hips.clone()), onward(&course, &heels));
        let reach = |track| {
            izip!(filter.between_gaps(track), &hips, &onward).map(|(foot, hips, way)| way.dot(foot - *hips)).collect()
        };
        Some(Self {
            heel_reach: heels.map(reach),
            toe_reach: toes.clone().map(reach),
            toes: feet.map(|foot| filter.between_gaps(track(measured, &foot.toe))),
            prints: if is_tracked { toes.map(|toe| filter.between_gaps(toe)) } else { toes },
            print_name: if has_toes { "toe" } else { "ankle" },
            size: measured.size,
            onward,
            course,
        })
    }

    /// How far the left foot is ahead of the right.
    pub fn separation(&self, frame: usize) -> f32 {
        let [left, right] = [0, 1].map(|side| self.heel_reach[side][frame].midpoint(self.toe_reach[side][frame]));
        left - right
    }
}

/// Where the hips stay in one place, as on a treadmill, the walk goes the way that the higher foot swings.
fn onward(course: &Course, [left, right]: &[Vec<Vec3>; 2]) -> Vec<Vec3> {
    let apart = |frame: usize| left[frame] - right[frame];
    let swing = |frame: usize| {
        (apart(frame) - apart(frame - 1)).dot(course.facing[frame]) * (apart(frame).y + apart(frame - 1).y)
    };
    let on_the_spot = (1..left.len()).map(swing).filter(|swing| swing.is_finite()).sum::<f32>().signum();
    let way = |(facing, travel): (&Vec3, &Vec3)| {
        *facing * if travel.is_finite() { travel.dot(*facing).signum() } else { on_the_spot }
    };
    course.facing.iter().zip(&course.travel).map(way).collect()
}

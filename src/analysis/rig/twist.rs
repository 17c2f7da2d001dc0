//! The turn of a bone about its own length, which its two ends do not show.

use glam::{Quat, Vec3};

use super::aim::RANGE_MARGIN;
use super::performance::Performance;
use crate::analysis::angles::{VISIBLE_BEND, ramp};
use crate::analysis::curves::{Pull, smooth, typical};
use crate::model::Role;

/// Radians by which good evidence lies off the middle of its neighbours in time. Evidence that shakes more, as a
/// Kinect's thumb does, is smoothed for that much longer.
const CLEAN_JITTER: f32 = 2_f32.to_radians();

/// A second line, which shows the twist about a bone.
pub struct Twist {
    /// The joints that it runs between.
    pub line: [usize; 2],
    /// Stands in, with half the weight, where the line lies along the bone.
    pub fallback: Option<[usize; 2]>,
    pub at_rest: Vec3,
    pub freedom: Freedom,
    /// The part of the twist that this joint takes. The joints above it take the rest.
    pub share: f32,
}

/// How far a kind of joint can twist, and how much its evidence is trusted.
#[derive(Debug, Clone, Copy)]
pub struct Freedom {
    /// The parts whose ranges add up to the twist's. Evidence beyond it is a tracker's fault, or a limb that is
    /// straightened a little too far, and does not count.
    parts: &'static [Role],
    /// Seconds over which clear evidence is smoothed. Weaker evidence is smoothed for longer.
    smoothing_s: f32,
    /// Seconds in which the twist returns to zero where there is no evidence.
    memory_s: f32,
}

impl Freedom {
    pub const UPPER_ARM: Self = Self { parts: &[Role::Shoulder], smoothing_s: 0.03, memory_s: 1.0 };
    /// Trackers place the thumb badly.
    pub const HAND: Self = Self { parts: &[Role::Elbow, Role::Wrist], smoothing_s: 0.06, memory_s: 1.0 };
    /// A straight leg soon goes back to pointing its knee forwards.
    pub const LEG: Self = Self { parts: &[Role::Hip], smoothing_s: 0.03, memory_s: 0.25 };
    pub const BACK: Self = Self { parts: &[Role::Spine, Role::Chest], smoothing_s: 0.02, memory_s: 1.0 };
}

impl Twist {
    pub fn new(line: [usize; 2], at_rest: Vec3, freedom: Freedom) -> Self {
        Self { line, fallback: None, at_rest, freedom, share: 1.0 }
    }

    /// The radians about `axis` in each frame. `untwisted` gives the bone's rotation in the world without them, or NaN.
    ///
    /// Evidence along the axis, as in a straight limb, says nothing. So the result is the curve that best balances
    /// staying near the weighted evidence, changing slowly and staying near zero.
    pub fn solve(&self, own: &Performance, axis: Vec3, untwisted: impl Fn(usize) -> Quat + Sync) -> Vec<f32> {
        let zero = self.at_rest.reject_from_normalized(axis).normalize_or_zero();
        let (quarter, visible) = (axis.cross(zero), VISIBLE_BEND.map(f32::sin));
        let range: f32 = self.freedom.parts.iter().map(|role| role.part().twist.to_radians()).sum();
        let evidence = own.rig.curve(|frame| {
            let from_world = untwisted(frame).conjugate();
            let mut shown = (from_world * own.bone(self.line, frame)).normalize();
            if let Some(other) = self.fallback.and_then(|line| (from_world * own.bone(line, frame)).try_normalize()) {
                shown = (other / 2.0).lerp(shown, ramp(shown.cross(axis).length(), visible));
            }
            let (x, y) = (shown.dot(zero), shown.dot(quarter));
            let (angle, sine_squared) = (y.atan2(x), x * x + y * y);
            let is_possible = 1.0 - ramp(angle.abs(), [range, range + RANGE_MARGIN]);
            let trust = sine_squared * ramp(sine_squared.sqrt(), visible) * is_possible;
            if trust > 0.0 { (angle, trust) } else { (f32::NAN, 0.0) }
        });
        let shake = |at: usize| (evidence[at].0.midpoint(evidence[at + 2].0) - evidence[at + 1].0).abs();
        let jitter = typical(evidence.len().saturating_sub(2), shake);
        let smoothing_s = self.freedom.smoothing_s * jitter.map_or(1.0, |jitter| (jitter / CLEAN_JITTER).max(1.0));
        let pull_to_zero = (smoothing_s / self.freedom.memory_s).powi(2);
        smooth(evidence.len(), |frame| {
            let ((angle, trust), weight) = (evidence[frame], evidence[frame].1 + pull_to_zero);
            let value = if trust > 0.0 { self.share * angle * trust / weight } else { 0.0 };
            Pull { value, weight, frames: smoothing_s * own.fps }
        })
    }
}

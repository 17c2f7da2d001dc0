//! The checks as a table, and every threshold that they use. `docs/checks.md` says the same in words.
//!
//! Lengths are shares of the body's size, and speeds are body sizes a second. Jumps and swaps are found for repairs
//! too, so their limits are in `analysis/jumps.rs` and `analysis/swaps`.

use super::rule::{Needs, Rule, rule};
use super::{bones, crumpled, frozen, gap, ground, jitter, mirrored, shape, skate, source, spike, swap};
use crate::model::Fix;
use crate::model::Kind::*;

/// Causes come before their effects: what a rule that `masks` has found is hidden from the rules below it. A kind counts
/// as not checked if its first rule cannot apply.
pub const RULES: [Rule; 27] = [
    // A gap that is over sooner is filled with no loss.
    rule(Gap, Needs::Nothing, gap::of_body).lasting(HARMLESS_GAP_S),
    rule(Swap, Needs::Motion, swap::of_people).fix(Fix::Unswap).masks(),
    // The spread of the trunk's length between its quartiles. The lower limit is for a trunk that also flutters.
    rule(Implausible, Needs::Limbs, crumpled::throughout).between(0.1, 0.18).masks(),
    // The share of the long bones that have a wrong length at once.
    rule(Implausible, Needs::Limbs, crumpled::at_times).limit(0.45).lasting(0.2).masks(),
    // The share of rows that repeat the one before.
    rule(Frozen, Needs::Motion, frozen::whole_pose).limit(0.05).masks(),
    rule(Frozen, Needs::Motion, frozen::one_joint).lasting(0.25).masks(),
    rule(Swap, Needs::Motion, swap::of_joints).fix(Fix::Unswap).masks(),
    rule(Spike, Needs::Motion, spike::clear).fix(Fix::Despike).masks(),
    // Shake of 2 mm is a fault in the cleanest take, and 3 cm in the noisiest.
    rule(Jitter, Needs::Motion, jitter::find).noise(2.0, 0.0012, 0.018).lasting(0.4).fix(Fix::Smooth).masks(),
    // Shares of a bone's length. Skin moves markers by a few percent; Kinect limbs vary by a third in good takes.
    rule(BoneLength, Needs::Depth, bones::stiff).noise(3.0, 0.1, 0.45).lasting(0.15).fix(Fix::FixBones).masks(),
    rule(BoneLength, Needs::Depth, bones::loose).noise(3.0, 0.35, 0.7).lasting(0.15).fix(Fix::FixBones).masks(),
    // Every fault above starts and ends with a jump.
    rule(Spike, Needs::Motion, spike::others).fix(Fix::Despike).masks(),
    // Degrees. Flesh stops an elbow or a knee at about 25, and a golfer turns the shoulders by 60 against the hips.
    rule(Implausible, Needs::Limbs, shape::folded_limb).limit(12.0).lasting(0.15),
    rule(Implausible, Needs::Limbs, shape::twisted_trunk).limit(120.0).lasting(0.15),
    // Shares of the median.
    rule(Implausible, Needs::Limbs, shape::trunk_length).between(0.55, 1.45).lasting(0.15),
    rule(Implausible, Needs::Limbs, shape::shoulder_width).between(0.4, 1.7).lasting(0.15),
    // Metres, from an infant to the tallest adult, with room for a tracker's error.
    rule(Implausible, Needs::Limbs, shape::height).between(0.4, 2.8),
    // About 0.6 in adults and 0.9 in infants. Trackers that put the hips at the waist come down to 0.3.
    rule(Implausible, Needs::Limbs, shape::trunk_to_leg).between(0.25, 1.4),
    // The share by which a limb is longer than its twin.
    rule(Implausible, Needs::Limbs, shape::uneven_limbs).limit(0.35),
    rule(Implausible, Needs::Nothing, shape::lost_roles),
    // 5 cm is a fault in the cleanest take, and 15 cm in the noisiest. What is over sooner is a landing.
    rule(Ground, Needs::Depth, ground::sinks).noise(6.0, 0.03, 0.09).lasting(0.25).fix(Fix::LockFeet),
    rule(Ground, Needs::Depth, ground::hovers).limit(crate::body::floor::TIPTOES).lasting(0.25),
    // 20 to 40 cm a second. Between two steps of a walk, both ankles move for a shorter time.
    rule(FootSkate, Needs::Depth, skate::find).noise(4.0, 0.11, 0.23).lasting(0.45),
    rule(Mirrored, Needs::Depth, mirrored::find).limit(MIRRORED_SHARE).fix(Fix::Mirror),
    rule(Guessed, Needs::Nothing, source::guessed),
    rule(Stray, Needs::Nothing, source::reflections),
    rule(Calibration, Needs::Nothing, source::calibration),
];

/// Noise reaches a limit now and then, but seldom this many times the limit. Short of that, it gives only notes.
pub const WARNING_FACTOR: f32 = 1.5;
/// Seconds by which the jumps at the ends of a fault may lie outside its frames.
pub const MASK_REACH_S: f64 = 0.1;
/// However low the rate, a fault has to show in this many frames to count as lasting.
pub const MIN_LASTING_FRAMES: usize = 3;

// Gaps and timestamps.

/// Seconds. Filling a longer gap than the second would invent a movement.
pub const HARMLESS_GAP_S: f64 = 0.1;
pub const MAX_FILLED_GAP_S: f64 = 0.5;
/// Seconds. A joint that is back for less is still lost.
pub const FLICKER_S: f64 = 0.1;
/// Seconds. Feet that stay lower for this long may be on another level, and one of several people has left the view.
pub const FOR_GOOD_S: f64 = 3.0;
/// Someone who walks into the view or out of it shows only some joints for this long, and goes at least this fast.
pub const PASSING_S: f64 = 1.0;
pub const WALKING_SPEED: f32 = 0.25;
/// The share of a take in which the body may be lost, in brief gaps or at its ends, without a warning.
pub const MAX_LOST_SHARE: f32 = 0.15;
/// Losing or repeating fewer timestamps than this is only a note.
pub const MANY_FRAMES: usize = 3;
/// A clock that stands still in more than this share of the frames ticks more slowly than they come.
pub const COARSE_CLOCK_SHARE: f32 = 0.2;

// Frozen poses and joints.

/// A hold that starts or ends with a step this long cut into a movement.
pub const SNAP_LENGTH: f32 = 0.01;
/// So did one that ends with a step this many times the next, which catches up with what was missed.
pub const CATCH_UP_FACTOR: f32 = 3.0;
/// No sensor shakes less, so a take that does is an animation, and may hold still.
pub const MIN_SENSOR_NOISE: f32 = 5e-5;
/// A joint that stands exactly still in more of its other frames than this is planted, or coarsely rounded.
pub const STILL_BY_HABIT_SHARE: f32 = 0.05;

// Jitter.

/// Sharp movements leave this speed, times the time between frames, in the measure of shake.
pub const JITTER_LEAK_SPEED: f32 = 0.15;
/// Shake under this share of the joint's step is part of its movement.
pub const JITTER_SHARE_OF_STEP: f32 = 0.25;
/// Kinect wrists reach 4 cm in good takes, so a burst is only a note until it is this large or twice its limit.
pub const JITTER_WARNING_LENGTH: f32 = 0.028;
/// With fewer poses a second, ordinary movement turns about from one to the next.
pub const JITTER_MIN_RATE: f64 = 8.0;

// Bones and shape.

/// A smaller change is no fault, however short the bone, and hips or shoulders this narrow show no left and right.
pub const NEGLIGIBLE_LENGTH: f32 = 0.015;
/// Trackers let hips and shoulders slide as the body turns. That is a note up to this many times a point's uncertainty.
pub const LOOSE_BONE_NOISE_FACTOR: f32 = 12.0;
/// A link between markers changes abruptly if it covers this share of its limit in a fiftieth of a second.
pub const ABRUPT_SHARE: f32 = 0.7;
/// A trunk flutters if its length changes by more of itself than this in a second. Good Kinect takes reach 0.18.
pub const FLUTTER_SPEED: f32 = 0.3;
/// A spine that bends also shortens the trunk, but leaves the limbs steadier than this median change.
pub const UNSTEADY_LIMB_SHARE: f32 = 0.03;
/// A long bone of a crumpled body is off its length by this share.
pub const CRUMPLED_CHANGE: f32 = 0.2;
/// A take fails if it is crumpled for this many seconds, and for a tenth of its frames.
pub const CRUMPLED_ERROR_S: f64 = 2.0;
/// A part points backwards if it does so this share of the times.
pub const MIRRORED_SHARE: f32 = 0.8;

// Feet.

/// Body sizes a second squared, for a body of 1.75 m.
pub const GRAVITY: f32 = 5.6;
/// Seconds on either side of a frame over which a slide's speed is measured.
pub const SKATE_REACH_S: f64 = 0.1;
/// With both feet higher, the body is in the air.
pub const AIRBORNE_HEIGHT: f32 = 0.05;
/// A runner's foot is planted too briefly to be seen, unless the feet keep together.
pub const RUNNING_SPEED: f32 = 1.1;

// The verdict.

/// A frame is spoilt if this share of the body's main joints is under a warning.
pub const SPOILT_JOINT_SHARE: f32 = 0.2;
/// A take fails if more than this share of its frames is spoilt or empty.
pub const MAX_SPOILT_SHARE: f32 = 0.5;
/// What is seen less than this share as often as the best is a reflection or, if a body, a passer-by that fails no take.
pub const SELDOM_SEEN_SHARE: f32 = 0.25;
/// What a frame costs in the score: when it is lost, under another warning, under a warning about the whole take that
/// spoils nothing, and under a note. Only the first two spoil it.
pub const FRAME_COSTS: [f32; 4] = [1.0, 0.35, 0.05, 0.02];

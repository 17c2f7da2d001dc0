//! Shapes that no body has.

use super::Outcome;
use super::bones::{self, Build};
use super::subject::{Landmark, Subject};
use crate::analysis::words;
use crate::model::stats::{median, quantile};
use crate::model::{Finding, Kind, Role, Side};

/// Metres, from an infant to the tallest adult, with room for a tracker's error.
const HEIGHTS: (f32, f32) = (0.4, 2.8);
/// The trunk's length over the leg's, which is about 0.6 in adults and 0.9 in infants.
const TRUNK_TO_LEG: (f32, f32) = (0.3, 1.4);
/// One limb may be this share longer than its twin, leaving out the share of frames in which they are most alike.
const MOST_ASYMMETRY: f32 = 0.35;
const SELDOM: f32 = 0.2;
/// The spread of the trunk's length between its quartiles, as a share. Good takes stay under a tenth.
const MOST_TRUNK_SPREAD: f32 = 0.18;
/// A spine that bends also shortens the trunk, but leaves the limbs steadier than this median change.
const UNSTEADY_LIMBS: f32 = 0.04;
/// Shares of their usual length between which a trunk, and the width of the shoulders, stay in any pose.
const TRUNK_LENGTHS: (f32, f32) = (0.55, 1.45);
const SHOULDER_WIDTHS: (f32, f32) = (0.4, 1.7);
/// Degrees. Flesh stops an elbow or a knee at about 25.
const TIGHTEST_FOLD: f32 = 12.0;
/// Degrees between hips and shoulders, about the trunk. A golfer reaches 60.
const MOST_TWIST: f32 = 120.0;
/// Seconds. What is over sooner is a spike.
const LEAST_S: f64 = 0.15;

type Segment = [Landmark; 2];
type Limb = [Landmark; 3];

pub fn check(subject: &Subject) -> Outcome {
    subject.needs_depth()?;
    let trunk = subject.hips().zip(subject.shoulders()).map(Segment::from);
    let arms = Side::BOTH.map(|side| limb(subject, side, Role::Shoulder, Role::Elbow, &[Role::Wrist, Role::Hand]));
    let legs = Side::BOTH.map(|side| limb(subject, side, Role::Hip, Role::Knee, &[Role::Ankle, Role::Foot]));
    let limbs = || arms.iter().chain(&legs).flatten();
    if trunk.is_none() && limbs().next().is_none() {
        return Err("no human trunk or limbs");
    }

    let mut findings: Vec<Finding> = limbs().flat_map(|limb| folded(subject, limb)).collect();
    findings.extend(uneven(subject, "arm", &arms));
    findings.extend(uneven(subject, "leg", &legs));
    let shoulders = subject.pair(Role::Shoulder);
    if let Some(shoulders) = &shoulders {
        findings.extend(out_of_size(subject, "the shoulders' width", shoulders, SHOULDER_WIDTHS));
    }
    if let Some(trunk) = &trunk {
        findings.extend(height(subject));
        findings.extend(legs.iter().flatten().next().and_then(|leg| proportion(subject, trunk, leg)));
        findings.extend(shapeless(subject, trunk));
        findings.extend(out_of_size(subject, "the trunk's length", trunk, TRUNK_LENGTHS));
        if let (Some(hips), Some(shoulders)) = (subject.pair(Role::Hip), &shoulders) {
            findings.extend(twisted(subject, trunk, &hips, shoulders));
        }
    }
    Ok(findings)
}

fn limb(subject: &Subject, side: Side, root: Role, hinge: Role, end: &[Role]) -> Option<Limb> {
    Some([subject.landmark(&[root], side)?, subject.landmark(&[hinge], side)?, subject.landmark(end, side)?])
}

fn height(subject: &Subject) -> Option<Finding> {
    let (size, nearest) = (subject.body.size, subject.body.size.clamp(HEIGHTS.0, HEIGHTS.1));
    (subject.take.reading.in_metres() && size != nearest).then(|| {
        let message = format!("the body is {} tall; if the unit is wrong, set --unit", subject.length(size));
        subject.finding(Kind::Implausible, vec![], None, (size, nearest), message)
    })
}

fn proportion(subject: &Subject, trunk: &Segment, leg: &Limb) -> Option<Finding> {
    let ratio = usual_length(subject, trunk)? / usual_length(subject, leg)?;
    let nearest = ratio.clamp(TRUNK_TO_LEG.0, TRUNK_TO_LEG.1);
    (ratio != nearest).then(|| {
        let message = format!("the trunk is {ratio:.2} times as long as a leg, where people have about 0.6");
        subject.finding(Kind::Implausible, joints(leg), None, (ratio, nearest), message)
    })
}

fn uneven(subject: &Subject, name: &str, [left, right]: &[Option<Limb>; 2]) -> Option<Finding> {
    let (left, right) = (left.as_ref()?, right.as_ref()?);
    // A limb that is too long only at times is a matter of its bones.
    let excess_over = |long: &Limb, short: &Limb| {
        Some(
            quantile(&mut lengths(subject, long), SELDOM)? / quantile(&mut lengths(subject, short), 1.0 - SELDOM)?
                - 1.0,
        )
    };
    let (of_left, of_right) = (excess_over(left, right)?, excess_over(right, left)?);
    let (excess, side) = if of_left > of_right { (of_left, "left") } else { (of_right, "right") };
    (excess > MOST_ASYMMETRY).then(|| {
        let message = format!("the {side} {name} is {} longer than the other", words::percent(excess));
        let both = [joints(left), joints(right)].concat();
        subject.finding(Kind::Implausible, both, None, (excess, MOST_ASYMMETRY), message)
    })
}

/// The sign of a tracker that fitted its skeleton to something else, or to nothing.
fn shapeless(subject: &Subject, trunk: &Segment) -> Option<Finding> {
    let mut lengths = lengths(subject, trunk);
    let [low, middle, high] = [0.25, 0.5, 0.75].map(|share| quantile(&mut lengths, share));
    let spread = Some((high? - low?) / middle?).filter(|&spread| spread > MOST_TRUNK_SPREAD)?;
    let limbs = bones::measure(subject).into_iter().filter(|bone| bone.build == Build::Limb);
    (median(limbs.map(|bone| bone.usual_change))? > UNSTEADY_LIMBS).then(|| {
        let message =
            format!("the body does not keep its shape: its trunk's length varies by {}", words::percent(spread));
        subject.finding(Kind::Implausible, joints(trunk), None, (spread, MOST_TRUNK_SPREAD), message).an_error_if(true)
    })
}

fn out_of_size(subject: &Subject, what: &str, ends: &Segment, (least, most): (f32, f32)) -> Vec<Finding> {
    let Some(usual) = usual_length(subject, ends) else { return Vec::new() };
    let share = |frame| Some(length(subject, ends, frame)? / usual);
    let words = |share| format!("{what} is {} of the usual", words::percent(share));
    let short = spans(subject, ends, least, |frame| share(frame).filter(|&share| share < least), words);
    let long = spans(subject, ends, most, |frame| share(frame).filter(|&share| share > most), words);
    [short, long].concat()
}

fn folded(subject: &Subject, limb: &Limb) -> Vec<Finding> {
    let tightest = TIGHTEST_FOLD.to_radians().cos();
    let angle = |frame| {
        let hinge = subject.at(frame, &limb[1])?;
        let (upper, lower) = (subject.at(frame, &limb[0])? - hinge, subject.at(frame, &limb[2])? - hinge);
        (upper.dot(lower) > tightest * upper.length() * lower.length()).then(|| upper.angle_between(lower).to_degrees())
    };
    let name = subject.name(limb[1].0[0]);
    spans(subject, &limb[1..2], TIGHTEST_FOLD, angle, |angle| format!("{name} is folded to {angle:.0} degrees"))
}

fn twisted(subject: &Subject, trunk: &Segment, hips: &Segment, shoulders: &Segment) -> Vec<Finding> {
    let twist = |frame| {
        let along = |[from, to]: &Segment| Some(subject.at(frame, to)? - subject.at(frame, from)?);
        let (lower, upper) = (along(hips)?, along(shoulders)?);
        let axis = (lower.dot(upper) < 0.0).then(|| along(trunk))??;
        Some(lower.cross(axis).angle_between(upper.cross(axis)).to_degrees()).filter(|&twist| twist > MOST_TWIST)
    };
    spans(subject, trunk, MOST_TWIST, twist, |twist| {
        format!("the hips are turned {twist:.0} degrees from the shoulders")
    })
}

/// A finding for each lasting run of frames in which `beyond` gives a value.
fn spans(
    subject: &Subject,
    parts: &[Landmark],
    limit: f32,
    beyond: impl Fn(usize) -> Option<f32>,
    words: impl Fn(f32) -> String,
) -> Vec<Finding> {
    let findings = subject.lasting_runs(LEAST_S, beyond).into_iter().map(|(frames, value)| {
        let message = format!("{} for {}", words(value), subject.lasting(&frames));
        subject.finding(Kind::Implausible, joints(parts), frames, (value, limit), message)
    });
    findings.collect()
}

/// The length of the path through some landmarks.
#[inline]
fn length(subject: &Subject, path: &[Landmark], frame: usize) -> Option<f32> {
    path.array_windows().map(|[from, to]| Some(subject.at(frame, from)?.distance(subject.at(frame, to)?))).sum()
}

fn lengths(subject: &Subject, path: &[Landmark]) -> Vec<f32> {
    subject.sample().filter_map(|frame| length(subject, path, frame)).collect()
}

fn usual_length(subject: &Subject, path: &[Landmark]) -> Option<f32> {
    median(lengths(subject, path)).filter(|length| length.is_normal())
}

fn joints(parts: &[Landmark]) -> Vec<usize> {
    parts.iter().flat_map(|part| part.0.iter().copied()).collect()
}

//! Shapes that no body has.

use super::Outcome;
use super::checked_body::CheckedBody;
use super::crumpled;
use crate::analysis::floor::needs_depth;
use crate::analysis::landmarks::{Landmark, sampled_frames};
use crate::analysis::words;
use crate::model::stats::{median, quantile};
use crate::model::{Finding, Kind, Role, Side};

/// Metres, from an infant to the tallest adult, with room for a tracker's error.
const HEIGHTS: (f32, f32) = (0.4, 2.8);
/// The trunk's length over the leg's, which is about 0.6 in adults and 0.9 in infants. Trackers that put the hips at
/// the waist come down to 0.3.
const TRUNK_TO_LEG: (f32, f32) = (0.25, 1.4);
/// One limb may be this share longer than its twin, leaving out the share of frames in which they are most alike.
const MOST_ASYMMETRY: f32 = 0.35;
const SELDOM: f32 = 0.2;
/// Shares of their usual length between which a trunk, and the width of the shoulders, stay in any pose.
const TRUNK_LENGTHS: (f32, f32) = (0.55, 1.45);
const SHOULDER_WIDTHS: (f32, f32) = (0.4, 1.7);
/// Degrees. Flesh stops an elbow or a knee at about 25.
const TIGHTEST_FOLD: f32 = 12.0;
/// Degrees between hips and shoulders, about the trunk. A golfer reaches 60.
const MOST_TWIST: f32 = 120.0;
/// A share of the body's size. Some rigs start both legs or both arms at one point, which shows no left and right.
const NARROWEST_GIRDLE: f32 = 0.02;
/// Seconds. What is over sooner is a spike.
const LEAST_S: f64 = 0.15;

pub type Segment = [Landmark; 2];
type Limb = [Landmark; 3];

/// A limit that every pose has to keep.
struct PoseRule<'a> {
    parts: &'a [Landmark],
    limit: f32,
    /// What it measures in a frame, if that is past the limit.
    beyond: Box<dyn Fn(usize) -> Option<f32> + Sync + 'a>,
    words: Box<dyn Fn(f32) -> String + Sync + 'a>,
}

pub fn check(checked: &CheckedBody) -> Outcome {
    needs_depth(checked.take)?;
    let skeleton = checked.skeleton();
    let trunk = Landmark::hips(skeleton).zip(Landmark::shoulders(skeleton)).map(Segment::from);
    let arms = Side::BOTH.map(|side| limb(checked, side, Role::Shoulder, Role::Elbow, &[Role::Wrist, Role::Hand]));
    let legs = Side::BOTH.map(|side| limb(checked, side, Role::Hip, Role::Knee, &[Role::Ankle, Role::Foot]));
    let limbs = || arms.iter().chain(&legs).flatten();
    if trunk.is_none() && limbs().next().is_none() {
        return Err("the skeleton has no human trunk or limbs");
    }

    let is_wide = |pair: &Segment| usual_length(checked, pair) > Some(NARROWEST_GIRDLE * checked.size);
    let [hips, shoulders] = [Role::Hip, Role::Shoulder].map(|role| Landmark::pair(skeleton, role).filter(is_wide));
    let mut rules: Vec<PoseRule> = limbs().map(|limb| folded(checked, limb)).collect();
    let mut findings: Vec<Finding> =
        uneven(checked, "arm", &arms).into_iter().chain(uneven(checked, "leg", &legs)).collect();
    if let Some(shoulders) = &shoulders {
        rules.extend(out_of_size(checked, "the shoulders' width", shoulders, SHOULDER_WIDTHS));
    }
    if let Some(trunk) = &trunk {
        findings.extend(height(checked));
        findings.extend(legs.iter().flatten().next().and_then(|leg| proportion(checked, trunk, leg)));
        let limb_bones: Vec<&Segment> = limbs().flat_map(|limb| limb.array_windows()).collect();
        let girdles: Vec<Segment> = hips.iter().chain(&shoulders).cloned().collect();
        findings.extend(crumpled::check(checked, trunk, &limb_bones, &girdles));
        rules.extend(out_of_size(checked, "the trunk's length", trunk, TRUNK_LENGTHS));
        if let (Some(hips), Some(shoulders)) = (&hips, &shoulders) {
            rules.push(twisted(checked, trunk, hips, shoulders));
        }
    }
    for (rule, (frames, value)) in checked.lasting_runs_of_each(&rules, LEAST_S, |rule, frame| (rule.beyond)(frame)) {
        let message = format!("{} for {}", (rule.words)(value), checked.lasting(&frames));
        findings.push(checked.finding(Kind::Implausible, joints(rule.parts), frames, (value, rule.limit), message));
    }
    Ok(findings)
}

fn limb(checked: &CheckedBody, side: Side, root: Role, hinge: Role, end: &[Role]) -> Option<Limb> {
    let find = |roles: &[Role]| Landmark::find(checked.skeleton(), roles, side);
    Some([find(&[root])?, find(&[hinge])?, find(end)?])
}

fn height(checked: &CheckedBody) -> Option<Finding> {
    let (size, nearest) = (checked.body.size, checked.body.size.clamp(HEIGHTS.0, HEIGHTS.1));
    (checked.take.reading.in_metres() && size != nearest).then(|| {
        let message = format!("the body is {} tall; if the unit is wrong, set --unit", checked.length(size));
        checked.finding(Kind::Implausible, vec![], None, (size, nearest), message)
    })
}

fn proportion(checked: &CheckedBody, trunk: &Segment, leg: &Limb) -> Option<Finding> {
    let ratio = usual_length(checked, trunk)? / usual_length(checked, leg)?;
    let nearest = ratio.clamp(TRUNK_TO_LEG.0, TRUNK_TO_LEG.1);
    (ratio != nearest).then(|| {
        let message = format!("the trunk is {ratio:.2} times as long as a leg, where people have about 0.6");
        checked.finding(Kind::Implausible, joints(leg), None, (ratio, nearest), message)
    })
}

fn uneven(checked: &CheckedBody, name: &str, [left, right]: &[Option<Limb>; 2]) -> Option<Finding> {
    let (left, right) = (left.as_ref()?, right.as_ref()?);
    // A limb that is too long only at times is a matter of its bones.
    let excess_over = |long: &Limb, short: &Limb| {
        Some(
            quantile(&mut lengths(checked, long), SELDOM)? / quantile(&mut lengths(checked, short), 1.0 - SELDOM)?
                - 1.0,
        )
    };
    let (of_left, of_right) = (excess_over(left, right)?, excess_over(right, left)?);
    let (excess, side) = if of_left > of_right { (of_left, "left") } else { (of_right, "right") };
    (excess > MOST_ASYMMETRY).then(|| {
        let message = format!("the {side} {name} is {} longer than the other", words::percent(excess));
        let both = [joints(left), joints(right)].concat();
        checked.finding(Kind::Implausible, both, None, (excess, MOST_ASYMMETRY), message)
    })
}

fn out_of_size<'a>(
    checked: &'a CheckedBody,
    what: &'a str,
    ends: &'a Segment,
    (least, most): (f32, f32),
) -> Vec<PoseRule<'a>> {
    let Some(usual) = usual_length(checked, ends) else { return Vec::new() };
    let rule = |limit: f32| PoseRule {
        parts: ends,
        limit,
        beyond: Box::new(move |frame| {
            let share = length(checked, ends, frame)? / usual;
            (if limit < 1.0 { share < limit } else { share > limit }).then_some(share)
        }),
        words: Box::new(move |share| format!("{what} is {} of its usual value", words::percent(share))),
    };
    vec![rule(least), rule(most)]
}

fn folded<'a>(checked: &'a CheckedBody, limb: &'a Limb) -> PoseRule<'a> {
    let tightest = TIGHTEST_FOLD.to_radians().cos();
    let angle = move |frame| {
        let hinge = checked.at(frame, &limb[1])?;
        let (upper, lower) = (checked.at(frame, &limb[0])? - hinge, checked.at(frame, &limb[2])? - hinge);
        (upper.dot(lower) > tightest * upper.length() * lower.length()).then(|| upper.angle_between(lower).to_degrees())
    };
    let name = checked.name(limb[1].0[0]);
    let words = move |angle| format!("{name} is folded to {angle:.0} degrees");
    PoseRule { parts: &limb[1..2], limit: TIGHTEST_FOLD, beyond: Box::new(angle), words: Box::new(words) }
}

fn twisted<'a>(
    checked: &'a CheckedBody,
    trunk: &'a Segment,
    hips: &'a Segment,
    shoulders: &'a Segment,
) -> PoseRule<'a> {
    let twist = move |frame| {
        let along = |[from, to]: &Segment| Some(checked.at(frame, to)? - checked.at(frame, from)?);
        let (lower, upper) = (along(hips)?, along(shoulders)?);
        let axis = (lower.dot(upper) < 0.0).then(|| along(trunk))??;
        Some(lower.cross(axis).angle_between(upper.cross(axis)).to_degrees()).filter(|&twist| twist > MOST_TWIST)
    };
    let words = |twist| format!("the hips are turned {twist:.0} degrees from the shoulders");
    PoseRule { parts: trunk, limit: MOST_TWIST, beyond: Box::new(twist), words: Box::new(words) }
}

/// The length of the path through some landmarks.
#[inline]
pub fn length(checked: &CheckedBody, path: &[Landmark], frame: usize) -> Option<f32> {
    path.array_windows().map(|[from, to]| Some(checked.at(frame, from)?.distance(checked.at(frame, to)?))).sum()
}

pub fn lengths(checked: &CheckedBody, path: &[Landmark]) -> Vec<f32> {
    sampled_frames(checked.body).filter_map(|frame| length(checked, path, frame)).collect()
}

pub fn usual_length(checked: &CheckedBody, path: &[Landmark]) -> Option<f32> {
    median(lengths(checked, path)).filter(|length| length.is_normal())
}

pub fn joints(parts: &[Landmark]) -> Vec<usize> {
    parts.iter().flat_map(|part| part.0.iter().copied()).collect()
}

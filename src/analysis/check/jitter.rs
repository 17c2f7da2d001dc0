//! Joints that shake.

use std::ops::Range;

use super::checked_body::CheckedBody;
use super::rule::{Findings, Rule, TOO_SHORT};
use super::rules::{JITTER_LEAK_SPEED, JITTER_MIN_RATE, JITTER_SHARE_OF_STEP, JITTER_WARNING_LENGTH, WARNING_FACTOR};
use crate::body::extremes::Extremes;
use crate::body::kinematics::Stretch;
use crate::body::noise::{SHAKE_FRAMES, shake, squared_shake};
use crate::body::runs::Spans;
use crate::model::Finding;
use crate::model::stats::median;

/// A spike disturbs five measures of shake, which must stay a minority.
const MIN_WINDOW: usize = 2 * SHAKE_FRAMES + 3;

pub fn find(checked: &CheckedBody, rule: &Rule) -> Findings {
    if checked.body.frames().len() < MIN_WINDOW + SHAKE_FRAMES {
        return Err(TOO_SHORT);
    }
    if checked.kinematics().rate < JITTER_MIN_RATE {
        return Err("the frame rate is too low");
    }
    let leak = JITTER_LEAK_SPEED * checked.size / checked.kinematics().rate as f32;
    let limit = rule.limit_at(checked.noise().peak, checked.size).max(leak.min(rule.max * checked.size));
    Ok(checked.of_each_joint(|joint| of_joint(checked, rule, joint, limit)))
}

fn of_joint(checked: &CheckedBody, rule: &Rule, joint: usize, limit: f32) -> Vec<Finding> {
    let usual = checked.noise().steady[joint];
    // A joint whose steady shake is near the limit would cross it all the time, so its bursts have to stand out.
    let burst_limit = if WARNING_FACTOR * usual > limit { 2.0 * usual } else { limit };
    // The poses of which most have to shake.
    let window = checked.kinematics().poses_in(rule.min_s).max(MIN_WINDOW);
    let (mut measured, mut shaking) = (0, 0);
    let is_suspect = |extremes: &Extremes| usual > limit || extremes.shake > burst_limit;
    let bursts = checked.kinematics().search(joint, window + SHAKE_FRAMES, is_suspect, |stretch| {
        let windows = stretch.points.array_windows().enumerate();
        measured += windows.len();
        let over = windows.filter(|(_, points)| squared_shake(points) > limit * limit);
        let mut over: Vec<_> = over.map(|(start, points)| (start, beyond_movement(points))).collect();
        shaking += over.iter().filter(|&&(_, shake)| shake > limit).count();
        over.retain(|&(_, shake)| shake > burst_limit);
        bursts(stretch, &over, window)
    });
    let findings = bursts.into_iter().map(|(frames, shake)| {
        let (name, value) = (checked.name(joint), shake.max(burst_limit));
        let message = format!("{name} shakes by {} for {}", checked.length(value), checked.lasting(&frames));
        let slight = value < (2.0 * burst_limit).min(JITTER_WARNING_LENGTH * checked.size);
        checked.finding(rule, vec![joint], frames, (value, burst_limit), message).only_a_note_if(slight)
    });
    let mut findings: Vec<Finding> = findings.collect();
    if measured >= MIN_WINDOW && 2 * shaking > measured && usual > limit {
        let message = format!("{} shakes by {} throughout", checked.name(joint), checked.length(usual));
        findings.push(checked.finding(rule, vec![joint], None, (usual, limit), message));
    }
    findings
}

fn beyond_movement(points: &[glam::Vec3; SHAKE_FRAMES]) -> f32 {
    let (shake, step) = (shake(points), points[0].distance(points[SHAKE_FRAMES - 1]) / (SHAKE_FRAMES - 1) as f32);
    if shake > JITTER_SHARE_OF_STEP * step { shake } else { 0.0 }
}

/// The frames and the median shake of each. `over` has the start and the shake of each run of points that is over the limit.
fn bursts(stretch: &Stretch, over: &[(usize, f32)], window: usize) -> Vec<(Range<usize>, f32)> {
    let majorities = over.windows(window / 2 + 1).map(|most| most[0].0..most[most.len() - 1].0 + 1);
    // Padding joins the bursts that have only a short lull between them.
    let padded = majorities.filter(|starts| starts.len() <= window).map(|starts| starts.start..starts.end + window);
    let bursts = Spans::from_iter(padded).into_iter().filter_map(|starts| {
        let (first, last) = (starts.start, starts.end - window - 1);
        let shake = median(stretch.points[first..last + SHAKE_FRAMES].array_windows().map(beyond_movement))?;
        Some((stretch.frames(first + SHAKE_FRAMES / 2..last + SHAKE_FRAMES / 2 + 1), shake))
    });
    bursts.collect()
}

//! One finding for one fault: a cause hides its echoes, and joints that go wrong together are named together.

use std::collections::HashMap;
use std::ops::Range;

use super::checked_body::{CLEARLY, CheckedBody, body_name};
use crate::analysis::runs::Spans;
use crate::analysis::words;
use crate::model::{Finding, Fix, Kind, Severity};

/// Each cause, with the kinds that it brings about in its own joints and frames. Earlier causes are applied first.
const ECHOES: [(Kind, &[Kind]); 5] = [
    (Kind::Frozen, &[Kind::Spike, Kind::Jitter, Kind::BoneLength, Kind::Implausible, Kind::Swap]),
    (Kind::Swap, &[Kind::Spike, Kind::Jitter, Kind::BoneLength, Kind::Implausible]),
    (Kind::Jitter, &[Kind::Spike, Kind::BoneLength]),
    (Kind::BoneLength, &[Kind::Spike, Kind::Implausible]),
    (Kind::Spike, &[Kind::FootSkate]),
];
/// Seconds by which an echo may reach beyond its cause.
const REACH_S: f64 = 0.1;
/// Findings are one fault if this share of the frames in either is in both.
const SAME_FAULT: f32 = 0.5;

pub fn tidy(checked: &CheckedBody, mut findings: Vec<Finding>) -> Vec<Finding> {
    // Another person, or a skeleton that has lost its shape, explains whatever the joints do meanwhile.
    let is_total =
        |finding: &Finding| finding.joints.is_empty() && matches!(finding.kind, Kind::Swap | Kind::Implausible);
    let total = Causes::among(checked, findings.iter().filter(|finding| is_total(finding)));
    findings.retain(|finding| is_total(finding) || finding.kind == Kind::Gap || !total.explain(finding));
    for (cause, echoes) in ECHOES {
        let causes = Causes::among(checked, findings.iter().filter(|finding| finding.kind == cause));
        let is_echo =
            |finding: &Finding| echoes.contains(&finding.kind) && !is_total(finding) && causes.explain(finding);
        findings.retain(|finding| !is_echo(finding) || stands_out(finding, cause));
    }
    let mut findings = merged(checked, findings);
    if checked.take.bodies.len() > 1 {
        for finding in &mut findings {
            finding.message = format!("{}: {}", body_name(checked.take, finding.body), finding.message);
        }
    }
    findings
}

/// A spike's limit rises with the shake around it, so one that is clearly past it is more than that shake.
fn stands_out(echo: &Finding, cause: Kind) -> bool {
    (echo.kind, cause) == (Kind::Spike, Kind::Jitter) && echo.value > CLEARLY * echo.limit
}

/// The frames under some findings, by joint (none for the whole body) and by the severity that they can hide.
struct Causes(HashMap<(Option<usize>, Severity), Spans>);

impl Causes {
    fn among<'a>(checked: &CheckedBody, findings: impl Iterator<Item = &'a Finding>) -> Self {
        let reach = checked.frames_in(REACH_S).max(2);
        let mut spans: HashMap<_, Vec<Range<usize>>> = HashMap::new();
        for finding in findings {
            let Some(frames) = finding.span() else { continue };
            // A swap that fills most of the take gives its bones wrong usual lengths, which show in the good frames.
            let is_usual = finding.kind == Kind::Swap && 2 * frames.len() > checked.body.frames().len();
            let frames = if is_usual && !finding.joints.is_empty() { checked.body.frames() } else { frames };
            let reached = frames.start.saturating_sub(reach)..frames.end + reach;
            let hidden: &[Severity] = match finding.severity {
                Severity::Note => &[Severity::Note],
                Severity::Warning | Severity::Error => &[Severity::Note, Severity::Warning],
            };
            let whole_body = finding.joints.is_empty().then_some(None);
            for joint in finding.joints.iter().copied().map(Some).chain(whole_body) {
                for &severity in hidden {
                    spans.entry((joint, severity)).or_default().push(reached.clone());
                }
            }
        }
        Self(spans.into_iter().map(|(key, spans)| (key, spans.into_iter().collect())).collect())
    }

    fn explain(&self, echo: &Finding) -> bool {
        let Some(frames) = echo.span() else { return false };
        let joints = echo.joints.iter().copied().map(Some).chain([None]);
        joints.filter_map(|joint| self.0.get(&(joint, echo.severity))).any(|spans| spans.covers(frames.clone()))
    }
}

/// Groups findings of one kind over about the same frames under the worst of them.
fn merged(checked: &CheckedBody, mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|finding| (finding.kind, finding.span().map(|frames| (frames.start, frames.end))));
    let mut groups: Vec<Vec<Finding>> = Vec::new();
    // The groups that began recently enough to take the next finding.
    let mut open: Vec<usize> = Vec::new();
    for finding in findings {
        let start = finding.span().map(|frames| frames.start);
        open.retain(|&group| {
            groups[group][0].kind == finding.kind && groups[group][0].span().map(|frames| frames.end - 1) >= start
        });
        match open.iter().find(|&&group| same_fault(&groups[group][0], &finding)) {
            Some(&group) => groups[group].push(finding),
            None => {
                open.push(groups.len());
                groups.push(vec![finding]);
            }
        }
    }
    groups.into_iter().filter_map(|group| united(checked, group)).collect()
}

fn same_fault(first: &Finding, other: &Finding) -> bool {
    let by_joint = [first, other].iter().all(|finding| !finding.joints.is_empty());
    match (first.span(), other.span()) {
        (Some(a), Some(b)) if by_joint && first.kind != Kind::Implausible => {
            let (shared, either) = (b.start..a.end.min(b.end), a.start..a.end.max(b.end));
            shared.len() as f32 >= SAME_FAULT * either.len() as f32
        }
        (None, None) => first.kind == Kind::Jitter,
        _ => false,
    }
}

fn united(checked: &CheckedBody, mut group: Vec<Finding>) -> Option<Finding> {
    let extent = |finding: &Finding| {
        finding.value * (finding.joints.len() * finding.span().map_or(1, |frames| frames.len())) as f32
    };
    group.sort_by(|a, b| b.severity.cmp(&a.severity).then(extent(b).total_cmp(&extent(a))));
    let mut group = group.into_iter();
    let mut worst = group.next()?;
    let mut others = Vec::new();
    for finding in group {
        if let (Some(Fix::FillGaps { seconds }), Some(Fix::FillGaps { seconds: more })) = (&mut worst.fix, finding.fix)
            && finding.severity == worst.severity
        {
            *seconds = seconds.max(more);
        }
        others.extend(finding.joints.iter().filter(|joint| !worst.joints.contains(joint)));
        if let (Some(frames), Some(more)) = (&mut worst.frames, finding.frames)
            && finding.severity == worst.severity
        {
            *frames = *frames.start().min(more.start())..=*frames.end().max(more.end());
        }
    }
    others.sort_unstable();
    others.dedup();
    if !others.is_empty() {
        let everyone = others.len() > 2 && others.len() + worst.joints.len() == checked.body.joint_count();
        let names = if everyone { "every other joint".into() } else { words::joints(checked.body, &others) };
        worst.message = format!("{} (also {names})", worst.message);
        worst.joints.extend(others);
    }
    Some(worst)
}

//! One finding for one fault: joints that go wrong together are named together.

use super::checked_body::CheckedBody;
use crate::analysis::words;
use crate::model::{Finding, Fix, Kind};

/// Groups findings of one kind over about the same frames under the worst of them.
pub fn merged(checked: &CheckedBody, mut findings: Vec<Finding>) -> Vec<Finding> {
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
    groups.into_iter().map(|group| united(checked, group)).collect()
}

/// Whether half of the frames in either are in both.
fn same_fault(first: &Finding, other: &Finding) -> bool {
    let by_joint = !first.joints.is_empty() && !other.joints.is_empty() && first.kind != Kind::Implausible;
    match (first.span(), other.span()) {
        (Some(a), Some(b)) => by_joint && 2 * (b.start..a.end.min(b.end)).len() >= a.end.max(b.end) - a.start,
        (a, b) => a == b && first.kind == Kind::Jitter,
    }
}

fn united(checked: &CheckedBody, mut group: Vec<Finding>) -> Finding {
    let extent = |finding: &Finding| {
        finding.value * (finding.joints.len() * finding.span().map_or(1, |frames| frames.len())) as f32
    };
    group.sort_by(|a, b| b.severity.cmp(&a.severity).then(extent(b).total_cmp(&extent(a))));
    let mut worst = group.remove(0);
    let joints = group.iter().flat_map(|finding| &finding.joints).filter(|joint| !worst.joints.contains(joint));
    let others = Vec::from_iter(joints.copied().collect::<std::collections::BTreeSet<usize>>());
    for finding in group.into_iter().filter(|finding| finding.severity == worst.severity) {
        if let (Some(Fix::FillGaps { seconds }), Some(Fix::FillGaps { seconds: more })) = (&mut worst.fix, finding.fix)
        {
            *seconds = seconds.max(more);
        }
        if let (Some(frames), Some(more)) = (&mut worst.frames, finding.frames) {
            *frames = *frames.start().min(more.start())..=*frames.end().max(more.end());
        }
    }
    if !others.is_empty() {
        let everyone = others.len() > 2 && others.len() + worst.joints.len() == checked.body.joint_count();
        let names = if everyone { "every other joint".into() } else { words::joints(checked.body, &others) };
        worst.message = format!("{} (also {names})", worst.message);
        worst.joints.extend(others);
    }
    worst
}

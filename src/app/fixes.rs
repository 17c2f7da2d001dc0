//! From a selection or a finding to the edits that mend it.

use std::ops::Range;

use itertools::Itertools;

use super::App;
use crate::analysis::edit::{Edit, JointIndex, Operation, Samples};
use crate::api::recipe::Recipe;
use crate::body::Anatomy;
use crate::flags::Flags;
use crate::model::{Finding, Fix, Kind, Recording};
use crate::viewer::is_local;

/// One edit of these joints, or none if it cannot apply to them.
///
/// A swap is of two people if the joints are on two, of the two joints if there are two, and else of each joint
/// with its twin on the other side.
pub fn edits_for(operation: Operation, take: &Recording, joints: &[JointIndex], frames: Range<usize>) -> Vec<Edit> {
    let bodies = Vec::from_iter(joints.iter().map(|&(body, _)| body).sorted().dedup());
    let is_whole = joints.len() == bodies.iter().map(|&body| take.bodies[body].joint_count()).sum::<usize>();
    let samples = match (operation, &bodies[..]) {
        (Operation::Swap, [_, _]) => Samples::of_bodies(take, &bodies, frames),
        (Operation::Swap, [_]) if joints.len() == 2 => Samples::of(take, joints, frames),
        (Operation::Swap, &[body]) => {
            let anatomy = Anatomy::of(&take.bodies[body].skeleton);
            let pairs = joints.iter().filter_map(|&(_, joint)| Some([(body, joint), (body, anatomy.twin(joint)?)]));
            Samples::of(take, &Vec::from_iter(pairs.flatten().unique()), frames)
        }
        (Operation::Swap, _) => return Vec::new(),
        _ if is_whole => Samples::of_bodies(take, &bodies, frames),
        _ => Samples::of(take, joints, frames),
    };
    Vec::from_iter((!samples.names.is_empty()).then_some(Edit { operation, samples }))
}

/// Erases points and fills the gap.
pub fn replacement(take: &Recording, joints: &[JointIndex], frames: Range<usize>) -> Vec<Edit> {
    [Operation::Erase, Operation::Fill].map(|operation| edits_for(operation, take, joints, frames.clone())).concat()
}

impl App {
    /// The joints that a finding of the lead take is about, and its frames as the file counts them.
    pub fn samples_of(&self, finding: &Finding) -> Option<(Vec<JointIndex>, Range<usize>)> {
        let (take, frames) = (self.viewer.lead()?, finding.span()?);
        let recorded = |frame| self.viewer.recorded_frame(take.frame_span(frame).start);
        Some((joints_of(&take.recording, finding), recorded(frames.start)..recorded(frames.end - 1) + 1))
    }

    /// The ways to mend a finding of the lead take, each with its name and the recipe that it leads to.
    pub fn remedies(&self, finding: &Finding) -> Vec<(String, Recipe)> {
        let by_flag = finding.fix.filter(|fix| !matches!(fix, Fix::Trim { .. })).and_then(|fix| {
            let with_flag = fix.flag().parse::<Recipe>().ok()?.or(&self.recipe());
            (with_flag.words() != self.recipe().words()).then(|| (format!("Whole take: {}", fix.flag()), with_flag))
        });
        let by_hand = self.local_remedies(finding).into_iter().flatten().filter(|(_, edits)| !edits.is_empty());
        let with_edits = |(name, edits): (&str, Vec<Edit>)| {
            let mut recipe = self.recipe();
            recipe.edits.0.extend(edits);
            (name.to_owned(), recipe)
        };
        by_hand.map(with_edits).chain(by_flag).collect()
    }

    fn local_remedies(&self, finding: &Finding) -> Option<Vec<(&'static str, Vec<Edit>)>> {
        let (placed, (mut joints, frames)) = (self.viewer.lead()?, self.samples_of(finding)?);
        let take = &**placed.unrepaired();
        let swaps = placed.findings().map(|(_, other)| other).filter(|other| other.kind == Kind::Swap);
        let is_related = |other: &&Finding| other.joints.iter().any(|joint| finding.joints.contains(joint));
        Some(match finding.kind {
            Kind::Swap if finding.fix.is_none() => {
                // The wrong side lasts until the same joints trade places again.
                let trades = swaps.filter(|other| other.body == finding.body).filter(is_related);
                let (trades, here) = (trades.filter_map(|other| Some(self.samples_of(other)?.1)), frames.start);
                let earlier = trades.clone().filter(|other| other.start < here);
                let from = earlier.map(|other| if other.len() > 1 { other.end } else { other.start }).max();
                let to = trades.map(|other| other.start).filter(|&start| start > here).min();
                let (before, after) = (from.unwrap_or(0)..here, here..to.unwrap_or(take.frame_count()));
                let sides = [("Wrong before", before), ("Wrong after", after)].into_iter();
                let sides = sides.filter(|(_, frames)| !frames.is_empty());
                sides.map(|(name, frames)| (name, edits_for(Operation::Swap, take, &joints, frames))).collect()
            }
            Kind::Swap => {
                // Where people are swapped, the other person has a finding about the same frames.
                let mut of_people = swaps.filter(|other| other.joints.is_empty() && finding.joints.is_empty());
                let partner = of_people.find(|other| other.body != finding.body && other.frames == finding.frames);
                joints.extend(partner.map(|other| (other.body, 0)));
                vec![("Swap back", edits_for(Operation::Swap, take, &joints, frames))]
            }
            Kind::Gap if joints.iter().any(|&joint| can_fill(take, joint, &frames)) => {
                vec![("Fill", edits_for(Operation::Fill, take, &joints, frames))]
            }
            _ if frames.start == 0 || frames.end == take.frame_count() => return None,
            Kind::Spike | Kind::Frozen | Kind::Guessed => vec![("Replace", replacement(take, &joints, frames))],
            Kind::BoneLength | Kind::Implausible if is_local(finding) => {
                // Where a bone is wrong, its outer end has strayed as a rule.
                let anatomy = Anatomy::of(&take.bodies[finding.body].skeleton);
                let is_outer = |joint| anatomy.parent(joint).is_some_and(|parent| finding.joints.contains(&parent));
                if joints.iter().any(|&(_, joint)| is_outer(joint)) {
                    joints.retain(|&(_, joint)| is_outer(joint));
                }
                vec![("Replace", replacement(take, &joints, frames))]
            }
            _ => return None,
        })
    }
}

/// Whether a joint is missing in one of these frames, and has a point both before and after that.
fn can_fill(take: &Recording, (body, joint): JointIndex, frames: &Range<usize>) -> bool {
    let body = &take.bodies[body];
    let is_seen = |frame: &usize| body.point(*frame, joint).is_some();
    let Some((first, last)) = body.frames().find(is_seen).zip(body.frames().rfind(is_seen)) else { return false };
    (frames.start.max(first)..frames.end.min(last)).any(|frame| !is_seen(&frame))
}

/// A finding that names no joint is about them all.
pub fn joints_of(take: &Recording, finding: &Finding) -> Vec<JointIndex> {
    let all = (0..take.bodies[finding.body].joint_count()).filter(|_| finding.joints.is_empty());
    finding.joints.iter().copied().chain(all).map(|joint| (finding.body, joint)).collect()
}

//! Bodies whose left and right are the wrong way round for the way that they face.

use glam::Vec3;

use super::checked_body::CheckedBody;
use super::rule::{Findings, Rule};
use super::rules::MIRRORED_SHARE;
use crate::body::landmarks::along;
use crate::body::mean::share;
use crate::body::{Landmark, Measurements, sampled_frames};
use crate::model::{Body, Role, Side};

pub fn find(checked: &CheckedBody, rule: &Rule) -> Findings {
    let message = "the body is a mirror image, or its left and right joints are named the wrong way round";
    let finding = |share| checked.finding(rule, vec![], None, (share, rule.max), message.into());
    Ok(backward_share(checked)?.map(finding).into_iter().collect())
}

/// For a mirror image, how often a sign of it points backwards. It takes two signs that do, one of them from the legs
/// or the face, and none that points forwards.
pub fn backward_share(measured: &Measurements) -> Result<Option<f32>, &'static str> {
    let (anatomy, facings) = (&measured.anatomy, facings(measured).ok_or("the skeleton has no human trunk")?);
    // How often a part is behind, if it clearly is ahead or behind in a tenth of the frames.
    let sign = |ahead, behind: &[_], min_lead: f32| {
        let mut leads = leads(measured.body, &facings, ahead, behind);
        leads.retain(|lead| lead.abs() > min_lead * measured.size);
        let backward = leads.iter().filter(|&&lead| lead < 0.0).count();
        (10 * leads.len() >= facings.len().max(1)).then(|| share(backward, leads.len()))
    };
    // Trackers bend straight knees backwards by a few centimetres, and hands hang a little behind the shoulders.
    let (tip_lead, knee_lead, hand_lead) = (0.02, 0.05, 0.1);
    let head = anatomy.midpoint(Role::Ear, &[Role::Head, Role::Neck]);
    let (mut of_build, mut of_hands) = (Vec::new(), Vec::new());
    for side in Side::BOTH {
        let part = |role| anatomy.landmark(role, side);
        of_build.extend(sign(part(Role::Foot), &[part(Role::Ankle)], tip_lead));
        of_build.extend(sign(part(Role::Knee), &[part(Role::Hip), part(Role::Ankle)], knee_lead));
        let hand = part(Role::Wrist).or_else(|| part(Role::Hand));
        of_hands.extend(sign(hand, &[anatomy.shoulders()], hand_lead));
    }
    of_build.extend(sign(anatomy.landmark(Role::Nose, Side::Centre), &[head], tip_lead));
    if of_build.is_empty() {
        return Err("no toes, nose or bent knees show which way the body faces");
    }
    let is_backward = |share: &f32| *share > MIRRORED_SHARE;
    let all = || of_build.iter().chain(&of_hands).copied();
    let agree = all().filter(is_backward).count() >= 2 && all().all(|share| share > 1.0 - MIRRORED_SHARE);
    Ok(of_build.iter().copied().find(is_backward).filter(|_| agree))
}

/// Sampled frames with the way that the trunk faces, by its left and right. Where the hips and the shoulders disagree,
/// limbs are swapped, and mirroring would not help.
fn facings(Measurements { anatomy, body, .. }: &Measurements) -> Option<Vec<(usize, Vec3)>> {
    let (trunk, [hips, shoulders]) = (anatomy.trunk()?, [Role::Hip, Role::Shoulder].map(|role| anatomy.pair(role)));
    let (lower, upper) = (hips.as_ref().or(shoulders.as_ref())?, shoulders.as_ref().or(hips.as_ref())?);
    let facing = |frame| {
        let along = |ends| along(ends, body, frame);
        let rightward = along(lower)?;
        let agree = rightward.dot(along(upper)?) > 0.0;
        Some((frame, along(&trunk)?.cross(rightward).try_normalize().filter(|_| agree)?))
    };
    Some(sampled_frames(body).filter_map(facing).collect())
}

/// How far a part is ahead of the middle of some others. Guessed parts point anywhere, and do not count.
fn leads(body: &Body, facings: &[(usize, Vec3)], ahead: Option<Landmark>, behind: &[Option<Landmark>]) -> Vec<f32> {
    let leads = facings.iter().filter_map(|&(frame, facing)| {
        let is_seen = |part: &&Landmark| !part.0.iter().any(|&joint| body.is_guessed(frame, joint));
        let at = |part: &Option<Landmark>| part.as_ref().filter(is_seen)?.at(body, frame);
        Some((at(&ahead)? - behind.iter().map(at).sum::<Option<Vec3>>()? / behind.len() as f32).dot(facing))
    });
    leads.collect()
}

//! Bodies whose left and right are the wrong way round for the way that they face.

use glam::Vec3;

use super::Outcome;
use super::checked_body::CheckedBody;
use crate::analysis::floor::needs_depth;
use crate::analysis::landmarks::{Landmark, sampled_frames};
use crate::analysis::mean::share;
use crate::model::{Finding, Fix, Kind, Role, Side, Skeleton};

/// Shares of the body's size by which a part has to stand out to point anywhere. Trackers bend straight knees
/// backwards by a few centimetres, and hands hang a little behind the shoulders.
const TIP_LEAD: f32 = 0.02;
const KNEE_LEAD: f32 = 0.05;
const HAND_LEAD: f32 = 0.1;
/// A sign that points anywhere in less than this share of the frames says nothing.
const LEAST_FRAMES: f32 = 0.1;
/// A sign points one way if it does so this share of the times.
const MOST_TIMES: f32 = 0.8;

/// A part that is ahead of the middle of some others: the toes of the ankle, the nose of the ears, a bent knee.
struct Sign {
    ahead: Landmark,
    behind: Vec<Landmark>,
    least_lead: f32,
}

/// It takes two signs that point backwards, one of them from the legs or face, and none that points forwards.
pub fn check(checked: &CheckedBody) -> Outcome {
    needs_depth(checked.take)?;
    let facings = facings(checked).ok_or("the skeleton has no human trunk")?;
    let backward_shares = |signs: Vec<Sign>| -> Vec<f32> {
        signs.iter().filter_map(|sign| sign.backward_share(checked, &facings)).collect()
    };
    let [of_build, of_hands] = [signs_of_build, signs_of_hands].map(|signs| backward_shares(signs(checked.skeleton())));
    if of_build.is_empty() {
        return Err("no toes, nose or bent knees show which way the body faces");
    }
    let is_backward = |share: &&f32| **share > MOST_TIMES;
    let all = || of_build.iter().chain(&of_hands);
    let agree = all().filter(is_backward).count() >= 2 && all().all(|&share| share > 1.0 - MOST_TIMES);
    Ok(of_build.iter().find(is_backward).filter(|_| agree).map(|&share| finding(checked, share)).into_iter().collect())
}

fn finding(checked: &CheckedBody, share: f32) -> Finding {
    let message = "the body is a mirror image, or its left and right joints are named the wrong way round".into();
    checked.finding(Kind::Mirrored, vec![], None, (share, MOST_TIMES), message).fixed_by(Fix::Mirror)
}

/// Sampled frames with the way that the trunk faces, by its left and right. Where the hips and the shoulders disagree,
/// limbs are swapped, and mirroring would not help.
fn facings(checked: &CheckedBody) -> Option<Vec<(usize, Vec3)>> {
    let skeleton = checked.skeleton();
    let (hips, shoulders) = (Landmark::hips(skeleton)?, Landmark::shoulders(skeleton)?);
    let girdles: Vec<_> =
        [Role::Hip, Role::Shoulder].into_iter().filter_map(|role| Landmark::pair(skeleton, role)).collect();
    let (lower, upper) = (girdles.first()?, girdles.last()?);
    let facing = |frame| {
        let between = |from, to| Some(checked.at(frame, to)? - checked.at(frame, from)?);
        let (leftward, up) = (between(&lower[1], &lower[0])?, between(&hips, &shoulders)?);
        let agree = leftward.dot(between(&upper[1], &upper[0])?) > 0.0;
        Some((frame, leftward.cross(up).try_normalize().filter(|_| agree)?))
    };
    Some(sampled_frames(checked.body).filter_map(facing).collect())
}

fn signs_of_build(skeleton: &Skeleton) -> Vec<Sign> {
    let head = Landmark::midpoint(skeleton, Role::Ear, &[Role::Head, Role::Neck]);
    let nose = Sign::of(Landmark::find(skeleton, &[Role::Nose], Side::Centre), [head], TIP_LEAD);
    let of_legs = Side::BOTH.into_iter().flat_map(|side| {
        let part = |role| Landmark::find(skeleton, &[role], side);
        let knee = Sign::of(part(Role::Knee), [part(Role::Hip), part(Role::Ankle)], KNEE_LEAD);
        [Sign::of(part(Role::Foot), [part(Role::Ankle)], TIP_LEAD), knee]
    });
    of_legs.chain([nose]).flatten().collect()
}

fn signs_of_hands(skeleton: &Skeleton) -> Vec<Sign> {
    let hand = |side| Landmark::find(skeleton, &[Role::Wrist, Role::Hand], side);
    Side::BOTH.into_iter().filter_map(|side| Sign::of(hand(side), [Landmark::shoulders(skeleton)], HAND_LEAD)).collect()
}

impl Sign {
    fn of<const N: usize>(ahead: Option<Landmark>, behind: [Option<Landmark>; N], least_lead: f32) -> Option<Self> {
        Some(Self { ahead: ahead?, behind: behind.into_iter().collect::<Option<_>>()?, least_lead })
    }

    fn backward_share(&self, checked: &CheckedBody, facings: &[(usize, Vec3)]) -> Option<f32> {
        let leads = facings.iter().filter_map(|&(frame, facing)| Some(self.direction(checked, frame)?.dot(facing)));
        let leads: Vec<f32> = leads.filter(|lead| lead.abs() > self.least_lead * checked.size).collect();
        let backward = leads.iter().filter(|&&lead| lead < 0.0).count();
        (share(leads.len(), facings.len()) >= LEAST_FRAMES).then(|| share(backward, leads.len()))
    }

    /// None where the tracker guessed, since guessed parts point anywhere.
    fn direction(&self, checked: &CheckedBody, frame: usize) -> Option<Vec3> {
        let is_seen = |part: &&Landmark| !part.0.iter().any(|&joint| checked.body.is_guessed(frame, joint));
        let at = |part| checked.at(frame, Some(part).filter(is_seen)?);
        let behind: Vec3 = self.behind.iter().map(at).sum::<Option<_>>()?;
        Some(at(&self.ahead)? - behind / self.behind.len() as f32)
    }
}

//! Bodies whose left and right are the wrong way round for the way that they face.

use glam::Vec3;

use super::Outcome;
use super::subject::{Landmark, Subject};
use crate::analysis::words;
use crate::model::{Kind, Role, Side};

/// A share of the body's size. Toes, a nose or a knee that stand out by less point nowhere.
const LEAST_LEAD: f32 = 0.02;
/// This share of the signs has to point backwards.
const MOST_SIGNS: f32 = 0.8;
/// With fewer signs than one for this many frames, nothing can be said.
const FRAMES_FOR_A_SIGN: usize = 4;

/// A part that is ahead of the middle of some others: the toes of the ankle, the nose of the ears, a bent knee.
struct Sign {
    ahead: Landmark,
    behind: Vec<Landmark>,
}

pub fn check(subject: &Subject) -> Outcome {
    subject.needs_depth()?;
    let sides = subject.pair(Role::Hip).or_else(|| subject.pair(Role::Shoulder));
    let (Some([left, right]), Some(hips), Some(shoulders)) = (sides, subject.hips(), subject.shoulders()) else {
        return Err("no human trunk");
    };
    let signs = signs(subject);
    let (mut frames, mut forwards, mut backwards) = (0, 0, 0);
    for frame in subject.sample() {
        let between = |from, to| Some(subject.at(frame, to)? - subject.at(frame, from)?);
        let (Some(leftward), Some(up)) = (between(&right, &left), between(&hips, &shoulders)) else { continue };
        let Some(facing) = leftward.cross(up).try_normalize() else { continue };
        frames += 1;
        for lead in signs.iter().filter_map(|sign| Some(sign.direction(subject, frame)?.dot(facing) / subject.size)) {
            forwards += usize::from(lead > LEAST_LEAD);
            backwards += usize::from(lead < -LEAST_LEAD);
        }
    }
    if (forwards + backwards) * FRAMES_FOR_A_SIGN <= frames {
        return Err("no toes, nose or bent knees show which way the body faces");
    }
    let share = backwards as f32 / (forwards + backwards) as f32;
    let mirrored = (share > MOST_SIGNS).then(|| {
        let how_often = words::percent(share);
        let message =
            format!("the body is a mirror image: {how_often} of toes, nose and knees point backwards; try --mirror");
        subject.finding(Kind::Mirrored, vec![], None, (share, MOST_SIGNS), message)
    });
    Ok(mirrored.into_iter().collect())
}

fn signs(subject: &Subject) -> Vec<Sign> {
    let nose =
        subject.landmark(&[Role::Nose], Side::Centre).zip(subject.midpoint(Role::Ear, &[Role::Head, Role::Neck]));
    let mut signs: Vec<Sign> = nose.into_iter().map(|(ahead, head)| Sign { ahead, behind: vec![head] }).collect();
    for side in Side::BOTH {
        let part = |role| subject.landmark(&[role], side);
        // Guessed legs point anywhere.
        let Some(ankle) = part(Role::Ankle).filter(|ankle| subject.main[ankle.0[0]]) else { continue };
        signs.extend(part(Role::Foot).map(|ahead| Sign { ahead, behind: vec![ankle.clone()] }));
        if let (Some(knee), Some(hip)) = (part(Role::Knee), part(Role::Hip)) {
            signs.push(Sign { ahead: knee, behind: vec![hip, ankle] });
        }
    }
    signs
}

impl Sign {
    fn direction(&self, subject: &Subject, frame: usize) -> Option<Vec3> {
        let behind: Vec3 = self.behind.iter().map(|part| subject.at(frame, part)).sum::<Option<_>>()?;
        Some(subject.at(frame, &self.ahead)? - behind / self.behind.len() as f32)
    }
}

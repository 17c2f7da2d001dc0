//! Carries a whole body back where it slid along the floor or sank into it.

use glam::Vec3;

use super::Feet;
use super::track::Track;
use crate::analysis::repair::scope::Strength;
use crate::model::Finding;
use crate::model::stats::median;

impl Feet<'_> {
    /// Whether the upper foot is at least half as deep as the lower. One foot alone is mended by bending its leg.
    pub(super) fn both_sink_in(&self, finding: &Finding) -> bool {
        let heights = finding.span().into_iter().flatten().filter_map(|frame| self.heights(frame));
        let shares = heights.map(|[left, right]| left.max(right) / left.min(right).min(-f32::MIN_POSITIVE));
        median(shares).is_some_and(|share| share > 0.5)
    }

    /// How far to shift the body in each frame. A slide that is taken out stays out, so it shifts all later frames.
    pub(super) fn carry(&self, sliding: Option<&Strength>, sinking: Option<&Strength>) -> Track {
        let Self { take, body, .. } = *self;
        let share = |strength: Option<&Strength>, frame| strength.map_or(0.0, |strength| strength.at(frame));
        let steadied = |strength, place: &dyn Fn(usize) -> Option<Vec3>| {
            let is_wanted = |&frame: &usize| share(strength, frame) > 0.0;
            Track::of(body.frames(), |frame| Some(frame).filter(is_wanted).and_then(place)).steadied(take)
        };
        let ankles = self.legs.each_ref().map(|leg| steadied(sliding, &|frame| body.point(frame, leg.ankle)));
        let soles = steadied(sinking, &|frame| self.heights(frame).map(|[left, right]| Vec3::Y * left.min(right)));

        let mut slid = Vec3::ZERO;
        Track::of(body.frames(), |frame| {
            let moves = ankles.iter().filter_map(|ankle| {
                let step = ankle.at(frame)? - ankle.at(frame.checked_sub(1)?)?;
                Some((ankle.velocity(take, frame)?.length(), step))
            });
            let planted_step = moves.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec3::ZERO, |(_, step)| step);
            slid += planted_step.reject_from_normalized(self.floor.normal()) * share(sliding, frame);
            let sunk = soles.at(frame).map_or(Vec3::ZERO, |sole| sole.min(Vec3::ZERO)) * share(sinking, frame);
            Some(-slid - sunk)
        })
    }
}

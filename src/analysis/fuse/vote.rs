//! Which of several sensors to believe about one joint at one moment.

use glam::Vec3;

/// Sides of a dispute whose support is within this factor of the best are tied.
const TIE_FACTOR: f32 = 0.9;
/// The more suspect of two observations is believed only within this share of the tolerance.
const SUSPECT_TOLERANCE: f32 = 0.5;
/// What an observation counts for in a dispute, in the order of `Suspicion`.
const VOTE_WEIGHTS: [f32; 3] = [1.0, 0.2, 0.02];

#[derive(Debug, Clone, Copy)]
pub struct Observation {
    pub source: usize,
    pub point: Vec3,
    pub weight: f32,
    pub suspicion: Suspicion,
}

/// What the checks of an observation's own take found at that joint and moment.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Suspicion {
    None,
    /// It shakes, or its bone has the wrong length.
    Unsteady,
    /// It jumped, froze or changed sides.
    Misplaced,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Consensus {
    pub point: Vec3,
    /// Whether the sources disagreed with no majority, so that the previous point had to decide.
    pub tied: bool,
}

/// Leaves in `observations` those that agree with the best-supported one, and gives their weighted mean.
/// A point that its own take's checks call misplaced is believed only if another sensor saw it there too.
pub fn vote(observations: &mut Vec<Observation>, tolerance: f32, previous: Option<Vec3>) -> Option<Consensus> {
    let agree = |a: &Observation, b: &Observation| {
        a.point.distance(b.point) <= tolerance * if a.suspicion == b.suspicion { 1.0 } else { SUSPECT_TOLERANCE }
    };
    let mut tied = false;
    if !observations.iter().enumerate().all(|(index, a)| observations[..index].iter().all(|b| agree(a, b))) {
        let weight = |observation: &Observation| observation.weight * VOTE_WEIGHTS[observation.suspicion as usize];
        let support =
            |anchor: &Observation| observations.iter().filter(|other| agree(anchor, other)).map(weight).sum::<f32>();
        let most = observations.iter().map(support).fold(0.0, f32::max);
        let mut leaders = observations.iter().filter(|anchor| support(anchor) >= TIE_FACTOR * most);
        let step = |observation: &Observation| previous.map_or(0.0, |previous| previous.distance(observation.point));
        let anchor = *leaders.clone().min_by(|a, b| a.suspicion.cmp(&b.suspicion).then(step(a).total_cmp(&step(b))))?;
        tied = leaders.any(|leader| !agree(&anchor, leader));
        observations.retain(|observation| agree(&anchor, observation));
    }
    if let [Observation { suspicion: Suspicion::Misplaced, .. }] = observations[..] {
        return None;
    }
    let total: f32 = observations.iter().map(|observation| observation.weight).sum();
    let point = observations.iter().map(|observation| observation.point * (observation.weight / total)).sum();
    (!observations.is_empty()).then_some(Consensus { point, tied })
}

#[cfg(test)]
mod tests {
    use super::Suspicion::{Misplaced, None as Sound, Unsteady};
    use super::*;

    fn voted(observations: &[(f32, f32, Suspicion)], previous: f32) -> (f32, bool) {
        let observation = |&(x, weight, suspicion)| Observation { source: 0, point: Vec3::X * x, weight, suspicion };
        let outcome = vote(&mut observations.iter().map(observation).collect(), 5.0, Some(Vec3::X * previous)).unwrap();
        (outcome.point.x, outcome.tied)
    }

    #[test]
    fn observations_that_agree_are_weighted_by_confidence() {
        assert_eq!(voted(&[(0.0, 0.25, Sound), (4.0, 0.75, Sound)], 0.0), (3.0, false));
    }

    #[test]
    fn a_majority_leaves_out_the_odd_one() {
        assert_eq!(voted(&[(50.0, 1.0, Sound), (0.0, 1.0, Sound), (2.0, 1.0, Sound)], 50.0), (1.0, false));
    }

    #[test]
    fn between_two_the_one_without_a_finding_wins_and_else_the_one_that_goes_on_smoothly() {
        assert_eq!(voted(&[(50.0, 1.0, Misplaced), (0.0, 1.0, Sound)], 50.0), (0.0, false));
        assert_eq!(voted(&[(50.0, 1.0, Misplaced), (0.0, 1.0, Unsteady)], 50.0), (0.0, false));
        assert_eq!(voted(&[(50.0, 1.0, Sound), (0.0, 1.0, Sound)], 1.0), (0.0, true));
    }
}

//! What each repair tells the user.

use super::Repair;
use crate::analysis::repair::{Edits, Filled, Grounded, Locked, Refusal, Unswapped};
use crate::analysis::words::{Ruler, count, seconds};
use crate::model::Recording;

/// Bodies that are named as left out, before the rest are counted.
const MOST_REFUSALS: usize = 3;

/// What one repair did.
pub enum Outcome {
    Unswapped(Unswapped),
    Despiked(usize),
    Filled {
        filled: Filled,
        lost_frames: usize,
        long_skips: usize,
        longest_s: f64,
    },
    Smoothed {
        cutoff_hz: f64,
    },
    BonesFixed,
    Grounded(Option<Grounded>),
    /// For each body.
    Locked(Vec<Locked>),
}

pub struct Wording<'a> {
    pub take: &'a Recording,
    pub repair: Repair,
    pub edits: &'a Edits,
    /// For a repair that was kept to its findings, how many those are.
    pub places: Option<usize>,
}

impl Wording<'_> {
    /// Each refusal names its body, unless it concerns the whole take.
    pub fn note(&self, outcome: &Outcome, refusals: &[(Option<usize>, Refusal)]) -> String {
        let flag = self.repair.name();
        let is_refused = refusals.len() == self.take.bodies.len() || refusals.iter().any(|(body, _)| body.is_none());
        if let Some((_, why)) = refusals.first().filter(|_| is_refused) {
            return format!("--{flag} changed nothing, because {why}.");
        }
        let left_out = refusals.iter().take(MOST_REFUSALS).filter_map(|&(body, why)| {
            let name = &self.take.bodies[body?].name;
            let name = if name.is_empty() { &format!("body {}", body?) } else { name };
            Some(format!(" --{flag} left {name} alone, because {why}."))
        });
        let others = refusals.len().checked_sub(MOST_REFUSALS).filter(|&others| others > 0);
        let others = others.map(|others| format!(" It also left {others} more bodies alone."));
        [self.sentences(outcome)].into_iter().chain(left_out).chain(others).collect()
    }

    fn sentences(&self, outcome: &Outcome) -> String {
        let (points, is_idle) = (count(self.edits.point_count(), "point"), self.edits.point_count() == 0);
        let ruler = Ruler::of(self.take, &self.take.bodies[0]);
        let [mean, largest] = [self.edits.mean_move, self.edits.largest_move].map(|length| ruler.length(length));
        let moving = format!("moving {points} by {mean} on average and {largest} at most");
        let within = self.places.map(|places| format!(" in {}", count(places, "place"))).unwrap_or_default();
        match *outcome {
            Outcome::Filled { filled, lost_frames, long_skips, longest_s } => {
                gaps_filled(filled, &points, lost_frames) + &gaps_left(filled, long_skips, longest_s)
            }
            Outcome::Unswapped(done) => swaps_undone(done, &points),
            Outcome::Despiked(_) if is_idle => "Found no spikes.".into(),
            Outcome::Despiked(spikes) => {
                format!("Removed {}, moving {points} by up to {largest}.", count(spikes, "spike"))
            }
            Outcome::Smoothed { cutoff_hz } => {
                format!("Smoothed at {} Hz{within}, {moving}.", (cutoff_hz * 100.0).round() / 100.0)
            }
            Outcome::BonesFixed if is_idle => "Each bone has one length already.".into(),
            Outcome::BonesFixed if self.places.is_some() => format!("Restored the length of bones{within}, {moving}."),
            Outcome::BonesFixed => format!("Gave each bone one length, {moving}."),
            Outcome::Grounded(None) => "The floor is level and at y = 0 already.".into(),
            Outcome::Grounded(Some(Grounded { degrees, rise })) => {
                let (way, length) = (if rise < 0.0 { "down" } else { "up" }, ruler.length(rise.abs()));
                let action = match degrees < 0.05 {
                    true => "Moved the take".into(),
                    false => format!("Turned the take by {degrees:.1}° and moved it"),
                };
                format!("{action} {way} by {length}, to put the floor at y = 0.")
            }
            Outcome::Locked(_) if is_idle => "No planted foot slides or sinks.".into(),
            Outcome::Locked(ref bodies) => {
                let contacts = count(bodies.iter().map(|body| body.contacts).sum(), "floor contact");
                let carried = match bodies.iter().map(|body| body.carried).sum() {
                    0 => String::new(),
                    times => format!(" and corrected {} of the whole body", count(times, "slip")),
                };
                format!("Held the feet still in {contacts}{carried}, {moving}.")
            }
        }
    }
}

fn swaps_undone(Unswapped { joints, people, unclear }: Unswapped, points: &str) -> String {
    let swaps = [(joints, "limbs or markers"), (people, "people")].into_iter().filter(|(swaps, _)| *swaps > 0);
    let swaps: Vec<String> = swaps.map(|(swaps, what)| format!("{} of {what}", count(swaps, "swap"))).collect();
    let undone = (!swaps.is_empty()).then(|| format!("Undid {}, relabelling {points}.", swaps.join(" and ")));
    let left = (unclear > 0).then(|| {
        format!("Did not undo {}, because it is unclear which frames are the wrong ones.", count(unclear, "swap"))
    });
    undone.into_iter().chain(left).reduce(|undone, left| undone + " " + &left).unwrap_or("Found no swaps.".into())
}

fn gaps_filled(filled: Filled, points: &str, lost_frames: usize) -> String {
    let gaps = count(filled.from_neighbours + filled.by_curve, "gap");
    let how = match (filled.from_neighbours, filled.by_curve) {
        (0, 0) => return "Filled no gaps.".into(),
        (_, 0) => ", from neighbouring points".into(),
        (0, _) => ", by interpolating along a curve".into(),
        (rigid, curve) => format!(": {rigid} from neighbouring points, and {curve} by interpolating along a curve"),
    };
    let frames = (lost_frames > 0).then(|| format!("Put back {}. ", count(lost_frames, "lost frame")));
    format!("{}Filled {gaps} with {points}{how}.", frames.unwrap_or_default())
}

fn gaps_left(filled: Filled, long_skips: usize, longest_s: f64) -> String {
    let mut text = String::new();
    if filled.too_long + long_skips > 0 {
        let (gaps, longest) = (count(filled.too_long + long_skips, "gap"), seconds(longest_s));
        text += &format!(" Left {gaps} longer than {longest} unfilled; --fill-gaps=SECONDS raises that limit.");
    }
    if filled.at_ends > 0 {
        let gaps = count(filled.at_ends, "gap");
        text += &format!(" Left {gaps} at the start or end of the take unfilled; --from and --to trim them off.");
    }
    text
}

/// For spikes that the named repairs brought out.
pub const LATE_SPIKES: &str = "Removed the spikes that stood out after these repairs.";

/// For a repair that the findings called for, and that was tried and undone.
pub fn withdrawn(repair: Repair) -> String {
    format!(
        "Did not apply --{}, because it would add faults to the take. Add that flag to apply it anyway.",
        repair.name()
    )
}

//! What each repair tells the user.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Repair;
use crate::analysis::repair::{Edits, Filled, Grounded, Refusal, Unswapped};
use crate::analysis::words::{Ruler, capitalised, count, joined, list, seconds};
use crate::model::{Recording, Report};

/// A repair that could not apply: to which body, unless to the whole take, and why.
pub type Refused = (Repair, Option<usize>, Refusal);

/// How many points a repair changed, and how far it moved them, in words.
pub struct Moves {
    points: String,
    /// `moving 3 points by up to 5 cm`.
    pub largest: String,
    /// `moving 3 points by 2 cm on average and 5 cm at most`.
    pub in_full: String,
}

impl Moves {
    /// None if it changed nothing.
    pub fn of(ruler: Ruler, edits: &Edits) -> Option<Self> {
        let points = count(edits.point_count(), "point");
        let [mean, largest] = [edits.mean_move, edits.largest_move].map(|length| ruler.length(length));
        let distances = match edits.point_count() {
            0 => return None,
            1 => [mean, largest],
            _ => [format!("up to {largest}"), format!("{mean} on average and {largest} at most")],
        };
        let [largest, in_full] = distances.map(|distance| format!("moving {points} by {distance}"));
        Some(Self { points, largest, in_full })
    }
}

pub fn swaps_undone(Unswapped { joints, people, unclear }: Unswapped, moves: Option<Moves>) -> Option<String> {
    let swaps = [(joints, "limbs or markers"), (people, "people")].into_iter().filter(|(swaps, _)| *swaps > 0);
    let swaps = swaps.map(|(swaps, what)| format!("{} of {what}", count(swaps, "swap"))).join(" and ");
    let undone = moves.map(|moves| format!("Undid {swaps}, relabelling {}.", moves.points));
    let left = (unclear > 0).then(|| {
        format!("Did not undo {}, because it is unclear which frames are the wrong ones.", count(unclear, "swap"))
    });
    sentences([undone, left])
}

pub fn gaps_filled(filled: Filled, moves: &Moves, lost_frames: usize) -> String {
    let gaps = count(filled.from_neighbours + filled.by_curve, "gap");
    let how = match (filled.from_neighbours, filled.by_curve) {
        (_, 0) => ", from neighbouring points".into(),
        (0, _) => ", by interpolating along a curve".into(),
        (rigid, curve) => format!(": {rigid} from neighbouring points, and {curve} by interpolating along a curve"),
    };
    let frames = (lost_frames > 0).then(|| format!("Put back {}. ", count(lost_frames, "lost frame")));
    format!("{}Filled {gaps} with {}{how}.", frames.unwrap_or_default(), moves.points)
}

pub fn gaps_left(filled: Filled, long_skips: usize, longest_s: f64) -> Option<String> {
    let left = |gaps: usize, which: &str, remedy: &str| {
        (gaps > 0).then(|| format!("Left {} {which} unfilled; {remedy}.", count(gaps, "gap")))
    };
    let longer = format!("longer than {}", seconds(longest_s));
    sentences([
        left(filled.too_long + long_skips, &longer, "--fill-gaps=SECONDS raises that limit"),
        left(filled.at_ends, "at the start or end of the take", "--from and --to trim them off"),
    ])
}

pub fn refined(ruler: Ruler, applied: &[Repair], noise: f32, mean_move: f32) -> String {
    let deed = |repair: &Repair| match repair {
        Repair::Smooth => "smoothed the jitter".to_owned(),
        Repair::FixBones => "gave each bone one length".to_owned(),
        _ => "held planted feet still".to_owned(),
    };
    let deeds = capitalised(&joined(&applied.iter().map(deed).collect::<Vec<_>>(), "and"));
    let [noise, mean_move] = [noise, mean_move].map(|length| ruler.length(length));
    format!("{deeds}, moving the points by {mean_move} on average. The take's noise is {noise}.")
}

pub fn grounded(ruler: Ruler, Grounded { degrees, rise }: Grounded) -> String {
    let (way, length) = (if rise < 0.0 { "down" } else { "up" }, ruler.length(rise.abs()));
    let action = match degrees < 0.05 {
        true => "Moved the take".into(),
        false => format!("Turned the take by {degrees:.1}° and moved it"),
    };
    format!("{action} {way} by {length}, to put the floor at y = 0.")
}

/// One note for all the repairs that were left out for one reason and the same bodies.
pub fn refused(take: &Recording, refusals: &[Refused]) -> Vec<String> {
    let name = |body: usize| match &take.bodies[body].name[..] {
        "" => format!("body {body}"),
        name => name.to_owned(),
    };
    let mut bodies: BTreeMap<(Repair, Refusal), Vec<String>> = BTreeMap::new();
    refusals.iter().for_each(|&(repair, body, why)| bodies.entry((repair, why)).or_default().extend(body.map(name)));
    let mut repairs: BTreeMap<String, Vec<Repair>> = BTreeMap::new();
    for ((repair, why), names) in bodies {
        let is_some_bodies = (1..take.bodies.len()).contains(&names.len());
        let whom = if is_some_bodies { format!(" for {}", list(names.iter().map(String::as_str))) } else { "".into() };
        repairs.entry(format!("{whom}, because {why}")).or_default().push(repair);
    }
    let note = |(reason, repairs): (String, Vec<Repair>)| {
        let flags: Vec<String> = repairs.iter().map(|repair| format!("--{}", repair.name())).collect();
        format!("Did not apply {}{reason}.", joined(&flags, "or"))
    };
    repairs.into_iter().map(note).collect()
}

/// The verdict before and after, and what is still wrong. There is none `after` if no sample was changed.
pub fn verdicts(before: &Report, after: Option<&Report>) -> String {
    let (was, reasons) = (before.verdict.name(), &after.unwrap_or(before).reasons);
    let why = if reasons.is_empty() { String::new() } else { format!(" ({})", reasons.join("; ")) };
    match after {
        Some(after) => {
            format!("The verdict was {was} before the repair, and is {} after it{why}.", after.verdict.name())
        }
        None => format!("No sample was changed, and the verdict stays {was}{why}."),
    }
}

fn sentences<const N: usize>(all: [Option<String>; N]) -> Option<String> {
    all.into_iter().flatten().reduce(|text, next| text + " " + &next)
}

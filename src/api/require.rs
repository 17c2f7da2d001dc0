//! What a take must be known to be, before a job states it as a fact.

use super::shell::shell_word;
use crate::analysis::check::is_mirrored;
use crate::error::{Error, Result};
use crate::model::{Basis, Decision, Recording, Topic};

/// Refuses a doubtful reading, before a job that would make it permanent.
pub fn sure_reading(take: &Recording) -> Result<()> {
    let Some(doubt) = take.reading.doubts().next() else { return Ok(()) };
    let (topic, guess) = (doubt.topic.name(), shell_word(&doubt.value));
    let hint = format!("look at the take in the player, and then add --{topic}; the best guess is --{topic} {guess}");
    refuse(take, format!("unsure of the {}: {}", doubt.topic.description(), doubt.evidence), hint)
}

/// Refuses a frame rate that is only a guess. `job` is what would state it, such as `a .trc file`.
pub fn known_rate(take: &Recording, job: &str) -> Result<()> {
    let is_guess = |decision: &Decision| decision.topic == Topic::Fps && decision.basis == Basis::Assumed;
    let cause = format!("the take does not state its frame rate, which is needed for {job}");
    let hint = "add --fps with the rate of the recording, as in --fps 60";
    if take.reading.decisions.iter().any(is_guess) { refuse(take, cause, hint) } else { Ok(()) }
}

/// Refuses pixels, and other numbers that are no lengths.
pub fn metres(take: &Recording, job: &str) -> Result<()> {
    let cause = format!("the take is in pixels or has no known unit, and real lengths are needed for {job}");
    let hint = "use the tracker's world coordinates; if these are lengths, name their unit, as in --unit cm";
    if take.reading.in_metres() { Ok(()) } else { refuse(take, cause, hint) }
}

/// Refuses a mirror image, whose knees would bend backwards, unless the user has said what to do about its sides.
pub fn true_sides(take: &Recording) -> Result<()> {
    let cause = "unsure of left and right: the body is a mirror image, or its sides are named the wrong way round";
    let hint = "add --mirror if its axes are left-handed, as Unity's are; --swap-sides if the tracker names the sides \
                as a mirror shows them; or --keep-sides to take it as it is";
    if !take.reading.has_settled_sides && is_mirrored(take) { refuse(take, cause, hint) } else { Ok(()) }
}

fn refuse(take: &Recording, cause: impl Into<String>, hint: impl Into<String>) -> Result<()> {
    Err(Error::new(cause).in_file(&take.name).hint(hint))
}

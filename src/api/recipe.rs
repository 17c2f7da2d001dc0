//! All that a user decides about a take, and the one order in which it is applied: read, edit, repair, choose, cut.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use clap::{CommandFactory, Parser};
use serde::{Deserialize, Serialize};

pub use super::mend::Mended;
use super::open::{RATE_RANGE, ReadFlags, open};
use super::repair::RepairFlags;
use super::reviewed::check_frames;
use crate::analysis::edit::EditFlags;
use crate::analysis::resample;
use crate::analysis::select::Kept;
pub use crate::analysis::select::Selection;
use crate::error::{Error, Result};
use crate::flags::{self, Flags};
use crate::model::{Body, Recording, Verdict};
use crate::read::{Moment, ReadOptions, Source};

// It is spelt as flags, on the command line and in a review file. None of them names an output.
#[derive(Debug, Clone, Default, Parser, Serialize, Deserialize)]
#[serde(default)]
pub struct Recipe {
    #[command(flatten)]
    #[serde(flatten)]
    pub reading: ReadFlags,
    #[command(flatten)]
    #[serde(flatten)]
    pub edits: EditFlags,
    #[command(flatten)]
    #[serde(flatten)]
    pub repairs: RepairFlags,
    #[command(flatten)]
    #[serde(flatten)]
    pub selection: Selection,
    /// Interpolate to this many frames a second
    #[arg(long, value_name = "FPS", allow_negative_numbers = true, help_heading = "What to keep")]
    pub resample: Option<f64>,
}

/// A take as a recipe leaves it.
pub struct Prepared {
    pub take: Recording,
    /// What was changed or left out, in whole sentences.
    pub notes: Vec<String>,
    /// Of the frames that are kept, after the repairs, if any were asked for.
    pub verdict: Option<Verdict>,
}

/// What the edits and repairs did to the part of a take that is kept.
pub struct KeptRepairs<'a> {
    pub recorded: &'a Recording,
    pub mended: &'a Mended,
    pub joints: &'a Kept,
    /// Those of the repaired take.
    pub frames: Range<usize>,
}

impl Flags for Recipe {
    fn validate(&self) -> Result<()> {
        self.reading.validate()?;
        self.repairs.validate()?;
        flags::require_within("--resample", self.resample, RATE_RANGE)
    }
}

impl Recipe {
    /// Keeps the frames from `first` to `last`, and does nothing else.
    #[cfg(feature = "internals")]
    pub fn of_frames(first: Option<usize>, last: Option<usize>) -> Self {
        let [from, to] = [first, last].map(|frame| frame.map(Moment::Frame));
        Self { reading: ReadFlags { from, to, ..ReadFlags::default() }, ..Self::default() }
    }

    /// Reads a take and applies everything. `admit` sees the take as it was read, and may refuse it before the long work.
    pub fn prepare(
        &self,
        source: &Source,
        admit: impl FnOnce(&Recording) -> Result<()>,
        list_changes: impl FnOnce(KeptRepairs) -> Result<()>,
    ) -> Result<Prepared> {
        self.validate()?;
        // Where nothing draws on the other frames they are not even read, so a part of any file can be had.
        let is_cut_by_reader = !self.mends() && self.selection.body.is_none() && !matches!(source, Source::Loaded(_));
        let options = self.reading.options()?;
        let options = if is_cut_by_reader { options } else { ReadOptions { from: None, to: None, ..options } };
        let mut take = open(source, &options)?;
        admit(&take)?;
        let joints = self.selection.resolve(&take)?;
        let mut frames = if is_cut_by_reader { 0..take.frame_count() } else { self.frames_of(&take)? };

        let (mut notes, mut verdict) = (Vec::new(), None);
        if self.mends() {
            let mended = self.mend(&take)?;
            frames = same_moments(frames, &take, &mended.take);
            list_changes(KeptRepairs { recorded: &take, mended: &mended, joints: &joints, frames: frames.clone() })?;
            notes.extend(mended.edits.into_iter().map(|edit| edit.note).chain(mended.notes));
            take = mended.take;
            let is_whole = frames.len() == take.frame_count();
            let of_part = || check_frames(&take, frames.clone()).verdict;
            verdict = mended.reports.map(|[_, after]| if is_whole { after.verdict } else { of_part() });
        }
        joints.apply(&mut take);
        notes.extend(joints.notes);
        if frames.len() < take.frame_count() {
            cut(&mut take, frames);
        }
        if let Some(fps) = self.resample {
            take = resample(&take, fps)?;
        }
        Ok(Prepared { take, notes, verdict })
    }

    fn frames_of(&self, whole: &Recording) -> Result<Range<usize>> {
        let frames = Moment::frames_between(whole, self.reading.from, self.reading.to);
        if frames.is_empty() {
            let length = format!("the take has {} frames and lasts {:.2} s", whole.frame_count(), whole.duration());
            return Err(Error::new(format!("no frames lie between --from and --to: {length}")).in_file(&whole.name));
        }
        Ok(frames)
    }
}

/// Keeps `frames`, and the bodies that are seen in them.
fn cut(take: &mut Recording, frames: Range<usize>) {
    take.keep(frames);
    let is_seen = |body: &Body| body.frames().any(|frame| !body.pose(frame).is_empty());
    if take.bodies.iter().any(is_seen) {
        take.bodies.retain(is_seen);
    }
}

/// A repair may put lost frames back, which renumbers the later ones.
fn same_moments(frames: Range<usize>, recorded: &Recording, repaired: &Recording) -> Range<usize> {
    if recorded.frame_count() == repaired.frame_count() {
        return frames;
    }
    let [first, last] = [frames.start, frames.end - 1].map(|frame| repaired.frame_at(recorded.elapsed()[frame]));
    first..last + 1
}

/// Reads flags as a POSIX shell splits them, on every system.
impl FromStr for Recipe {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let words = shlex::split(text).ok_or_else(|| Error::new("a quote in the options is not closed"))?;
        let mut command = Self::command().no_binary_name(true).disable_help_flag(true);
        let words = flags::join_optional_numbers(&command, words.into_iter().map(Into::into));
        let parsed =
            command.try_get_matches_from_mut(words).and_then(|all| clap::FromArgMatches::from_arg_matches(&all));
        let recipe: Self = parsed.map_err(|error| {
            let complaint = error.to_string();
            Error::new(complaint.lines().next().unwrap_or_default().trim_start_matches("error: "))
                .hint("a take's options are the reading, editing, repairing and keeping flags of `skelplay convert`")
        })?;
        recipe.validate().map(|()| recipe)
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<String> = self.words().iter().map(|word| super::shell::posix_word(word)).collect();
        f.write_str(&words.join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recipe_is_spelt_as_it_is_read() {
        let text = "--fps 60 --up=-y --mirror --min-confidence 0.3 --from 2.5s --repair --fill-gaps --smooth 4.5 \
                    --joints 'Knee *' --joints Head --rename Head=Top --resample 29.97";
        assert_eq!(text.parse::<Recipe>().unwrap().to_string(), text);
        assert_eq!("".parse::<Recipe>().unwrap().to_string(), "");
    }

    #[test]
    fn a_recipe_names_no_output_and_no_value_out_of_range() {
        for (text, cause) in [("--changes a.csv", "--changes"), ("-o a.csv", "-o"), ("--fps 0", "--fps must be from")] {
            assert!(text.parse::<Recipe>().unwrap_err().to_string().contains(cause), "{text}");
        }
    }

    #[test]
    fn a_takes_own_flags_go_before_those_for_all_takes() {
        let [own, common] =
            ["--fps 60 --smooth", "--fps 25 --unit cm --repair"].map(|text| text.parse::<Recipe>().unwrap());
        assert_eq!(own.or(&common).to_string(), "--fps 60 --unit cm --repair --smooth");
    }
}

//! All that a user decides about a take, and the one order in which it is applied: read, edit, repair, choose, cut.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use clap::{CommandFactory, Parser};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::change_list::ChangeList;
use super::open::{RATE_RANGE, ReadFlags, open};
pub use super::repair::Mended;
use super::repair::{Repair, RepairFlags, repair};
use super::reviewed::check_frames;
use crate::analysis::edit::EditFlags;
use crate::analysis::resample;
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
    /// A take that was in memory is shared, unless the recipe changes it.
    pub take: Arc<Recording>,
    /// What was changed or left out, in whole sentences.
    pub notes: Vec<String>,
    /// Of the frames that are kept, after the repairs, if any were asked for.
    pub verdict: Option<Verdict>,
}

impl Flags for Recipe {
    fn validate(&self) -> Result<()> {
        self.reading.validate()?;
        self.repairs.validate()?;
        flags::require_within("--resample", self.resample, RATE_RANGE)
    }
}

impl Recipe {
    /// Whether any sample of the take may change.
    pub fn mends(&self) -> bool {
        !self.repairs.is_empty() || !self.edits.0.is_empty()
    }

    pub fn mend(&self, recorded: &Recording) -> Result<Mended> {
        repair(recorded, &self.repairs, &self.edits.0)
    }

    /// What it does to a take, in a few words for each part.
    pub fn purposes(&self) -> Vec<String> {
        let parts = [
            (!self.edits.0.is_empty(), "Make the edits by hand"),
            (self.repairs.clean, "Clean the movement"),
            (self.repairs.as_needed, "Replace points that are lost or impossible"),
        ];
        let repairs = Repair::ALL.map(|repair| (self.repairs.has(repair), repair.purpose()));
        let purposes =
            parts.into_iter().chain(repairs).filter(|(is_on, _)| *is_on).map(|(_, text)| text.to_lowercase());
        let reading = Some(self.reading.words()).filter(|words| !words.is_empty());
        reading.map(|words| format!("read with {}", words.join(" "))).into_iter().chain(purposes).collect()
    }

    /// Reads a take and applies everything. `admit` sees the take as it was read, and may refuse it before the long work.
    pub fn prepare(
        &self,
        source: &Source,
        admit: impl FnOnce(&Recording) -> Result<()>,
        changes: Option<ChangeList>,
    ) -> Result<Prepared> {
        self.validate()?;
        // Where nothing draws on the other frames they are not even read, so a part of any file can be had.
        let is_cut_by_reader = !self.mends() && self.selection.body.is_none() && !matches!(source, Source::Loaded(_));
        let options = self.reading.options()?;
        let options = if is_cut_by_reader { options } else { ReadOptions { from: None, to: None, ..options } };
        let mut take = if let Source::Loaded(take) = source { take.clone() } else { open(source, &options)?.into() };
        admit(&take)?;
        let joints = self.selection.resolve(&take)?;
        let mut frames = if is_cut_by_reader { 0..take.frame_count() } else { self.frames_of(&take)? };

        let (mut notes, mut verdict) = (Vec::new(), None);
        if self.mends() {
            let mended = self.mend(&take)?;
            frames = mended.frames_of(frames);
            changes.map_or(Ok(()), |list| list.add(&take, &mended, &joints, frames.clone()))?;
            notes.extend(mended.edits.into_iter().map(|edit| edit.note).chain(mended.notes));
            take = mended.take.into();
            let is_whole = frames.len() == take.frame_count();
            let of_part = || check_frames(&take, frames.clone()).verdict;
            verdict = mended.reports.map(|[_, after]| if is_whole { after.verdict } else { of_part() });
        }
        if self.selection != Selection::default() {
            joints.apply(Arc::make_mut(&mut take));
        }
        notes.extend(joints.notes);
        if frames.len() < take.frame_count() {
            cut(Arc::make_mut(&mut take), frames);
        }
        if let Some(fps) = self.resample {
            take = resample(&take, fps)?.into();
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
        f.write_str(&self.words().iter().map(|word| super::shell::posix_word(word)).join(" "))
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
    fn a_take_in_memory_is_copied_only_if_it_changes() {
        let take = Arc::new(crate::demo::recording());
        for (text, is_shared) in [("", true), ("--to 9", false), ("--drop Head", false)] {
            let prepared = text.parse::<Recipe>().unwrap().prepare(&Source::Loaded(take.clone()), |_| Ok(()), None);
            assert_eq!(Arc::ptr_eq(&prepared.unwrap().take, &take), is_shared, "{text}");
        }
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

//! A take as a review has it: with the recipe that its options spell, and cut into its clips.

use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;

use super::check::check;
use super::open::{ReadFlags, open};
use super::recipe::Recipe;
use crate::error::Result;
use crate::model::{Basis, Kind, Recording, Report, Severity, Topic, Verdict};
use crate::read::{Moment, Source};
use crate::review::Clip;

/// What the checks make of a take as it would be exported.
#[derive(Debug, Clone, PartialEq)]
pub struct Rating {
    pub verdict: Verdict,
    pub score: f32,
    pub duration_s: f64,
    /// The kinds of its warnings and errors, worst first.
    pub faults: Vec<Kind>,
    /// Whether there is no doubt about how it was read.
    pub is_sure: bool,
    /// What was wrong with its file.
    pub warnings: Vec<String>,
    /// What its file says about itself, so that a choice for other takes must not override it.
    pub declared: Vec<Topic>,
}

impl Rating {
    pub fn of(file: &Path, recipe: &Recipe, clips: &[Clip]) -> Result<Self> {
        let whole = ReadFlags { from: None, to: None, ..recipe.reading.clone() };
        let recorded = open(&Source::File(file.to_owned()), &whole.options()?)?;
        let mended = recipe.mends().then(|| recipe.mend(&recorded)).transpose()?;
        let take = mended.as_ref().map_or(&recorded, |mended| &mended.take);
        let report = check_clips(take, &clip_spans(&recorded, clips, recipe));
        let faults = report.findings.iter().filter(|finding| finding.severity > Severity::Note);
        let own = recorded.reading.decisions.iter().filter(|decision| decision.basis == Basis::Declared);
        let timed = recorded.reading.has_timestamps.then_some(Topic::Fps);
        Ok(Self {
            verdict: report.verdict,
            score: report.score,
            duration_s: take.duration(),
            faults: faults.map(|finding| finding.kind).unique().collect(),
            is_sure: recorded.reading.doubts().next().is_none(),
            warnings: recorded.warnings.clone(),
            declared: own.map(|decision| decision.topic).chain(timed).collect(),
        })
    }
}

/// A skeleton file in the options is named from the review's folder.
pub fn recipe_of(options: &str, folder: &Path) -> Result<Recipe> {
    let mut recipe: Recipe = if options.is_empty() { Recipe::default() } else { options.parse()? };
    if let Some(file) = recipe.reading.files().pop() {
        recipe.reading.skeleton = Some(folder.join(file).to_string_lossy().into_owned());
    }
    Ok(recipe)
}

/// The opposite of `recipe_of`.
pub fn options_of(recipe: &Recipe, folder: &Path) -> String {
    let mut recipe = recipe.clone();
    if let Some(file) = recipe.reading.files().pop().and_then(|file| path_from(folder, &file)) {
        recipe.reading.skeleton = Some(file.to_string_lossy().replace('\\', "/"));
    }
    recipe.to_string()
}

/// The recipe for one clip of a take.
pub fn for_clip(recipe: &Recipe, clip: &Clip) -> Recipe {
    let mut recipe = recipe.clone();
    recipe.reading.from = clip.from.map(Moment::Frame).or(recipe.reading.from);
    recipe.reading.to = clip.to.map(Moment::Frame).or(recipe.reading.to);
    recipe
}

/// The elapsed time that each clip covers, or nothing for a take that is exported whole.
pub fn clip_spans(recorded: &Recording, clips: &[Clip], recipe: &Recipe) -> Vec<Range<f64>> {
    let whole = (clips.is_empty() && recipe.reading.from.or(recipe.reading.to).is_some()).then(Clip::default);
    let start_of = |frame: usize| recorded.elapsed().get(frame).copied().unwrap_or(recorded.span().end);
    let span = |clip: &Clip| {
        let ReadFlags { from, to, .. } = for_clip(recipe, clip).reading;
        let frames = Moment::frames_between(recorded, from, to);
        start_of(frames.start)..start_of(frames.end)
    };
    clips.iter().chain(&whole).map(span).collect()
}

/// Checks each clip as the file that it will be, so that what is cut off does not count. Frames are those of `take`.
pub fn check_clips(take: &Recording, spans: &[Range<f64>]) -> Report {
    let frames = |span: &Range<f64>| take.frame_at(span.start)..take.frame_at(span.end.next_down()) + 1;
    let reports = spans.iter().filter(|span| !span.is_empty()).map(|span| check_frames(take, frames(span)));
    let merged = reports.reduce(|mut all, more| {
        all.findings.extend(more.findings);
        Report { verdict: all.verdict.max(more.verdict), score: all.score.max(more.score), ..all }
    });
    merged.unwrap_or_else(|| check(take, &[]))
}

pub(super) fn check_frames(take: &Recording, frames: Range<usize>) -> Report {
    let (first, mut clip) = (frames.start, take.clone());
    clip.keep(frames);
    let mut report = check(&clip, &[]);
    let placed = report.findings.iter_mut().filter_map(|finding| finding.frames.as_mut());
    placed.for_each(|frames| *frames = frames.start() + first..=frames.end() + first);
    report
}

/// `file` as seen from `folder`, if they are on one disk.
fn path_from(folder: &Path, file: &Path) -> Option<PathBuf> {
    let (folder, file) = (folder.canonicalize().ok()?, file.canonicalize().ok()?);
    let (climb, rest) =
        folder.ancestors().enumerate().find_map(|(up, above)| Some((up, file.strip_prefix(above).ok()?)))?;
    Some(std::iter::repeat_n(Component::ParentDir, climb).chain(rest.components()).collect())
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn a_skeleton_file_is_stored_under_a_relative_name() {
        let folder = tempfile::tempdir().unwrap();
        let (takes, file) = (folder.path().join("takes"), folder.path().join("arms.toml"));
        std::fs::create_dir(&takes).and_then(|()| std::fs::write(&file, "")).unwrap();
        let mut recipe = Recipe::default();
        recipe.reading.skeleton = Some(file.to_string_lossy().into_owned());
        let options = options_of(&recipe, &takes);
        assert_eq!(options, "--skeleton ../arms.toml");
        assert!(recipe_of(&options, &takes).unwrap().reading.files()[0].exists());
    }

    #[test]
    fn a_fault_counts_only_within_a_clip_and_keeps_its_frame() {
        let mut take = crate::demo::recording();
        let knee = take.bodies[0].point(200, 13).unwrap();
        take.bodies[0].set(200, 13, Some(knee + Vec3::X));
        let checked = |from, to| {
            let clips = [Clip { from: Some(from), to: Some(to), ..Clip::default() }];
            check_clips(&take, &clip_spans(&take, &clips, &Recipe::default()))
        };
        assert_eq!(checked(0, 150).verdict, Verdict::Ok);
        assert_eq!(checked(100, 300).findings[0].frames, Some(200..=200));
    }
}

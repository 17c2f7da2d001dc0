//! The takes on show. Whatever changes a take's entry, the picture follows: it is read, mended or cut anew.

use std::time::Duration;

use super::background::Background;
use super::intake::{Intake, Updates};
use super::job::Job;
use super::{App, Row};
use crate::api::open::ReadFlags;
use crate::api::recipe::{Mended, Recipe};
use crate::api::reviewed;
use crate::error::{Error, Result};
use crate::flags::Flags;
use crate::model::{Recording, Report};
use crate::read::{Feed, Source};
use crate::viewer::RepairPreview;

/// How long a newly chosen take may hold up the picture. Most are there by then, and no empty frame flashes.
const SWITCH_PATIENCE: Duration = Duration::from_millis(60);

pub struct ShownTake {
    pub(super) row: usize,
    /// What its entry's options say, with the command line's flags.
    pub recipe: Recipe,
    /// What the edits and repairs did, once they are done.
    pub outcome: Option<Result<MendSummary>>,
    /// The options that `recipe` was read from. `None` has them read again.
    pub(super) options_seen: Option<String>,
    /// Whether the picture has that recipe's edits and repairs, or `job` is making them.
    is_mended: bool,
    job: Option<Job<Result<(RepairPreview, MendSummary)>>>,
}

pub struct MendSummary {
    /// What the repairs did, in whole sentences.
    pub notes: Vec<String>,
    /// What each edit did.
    pub edit_notes: Vec<String>,
    /// What the checks found before the repairs, if there are any.
    pub before: Option<Report>,
}

impl App {
    /// The take that edits and decisions apply to.
    pub fn lead(&self) -> Option<&ShownTake> {
        self.shown.get(self.intake.input_of(self.viewer.lead_index()))
    }

    /// The index of its row. A take that cannot be read has one too, so that its options can be corrected.
    pub fn lead_index(&self) -> Option<usize> {
        self.lead().map(|lead| lead.row).or((!self.list.rows().is_empty()).then_some(self.list.current()))
    }

    pub fn lead_row(&self) -> Option<&Row> {
        self.lead_index().map(|row| &self.list.rows()[row])
    }

    pub fn recipe(&self) -> Recipe {
        self.lead().map(|lead| lead.recipe.clone()).unwrap_or_default()
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.shown.iter().map(|shown| &self.list.rows()[shown.row].source)
    }

    /// Standard input cannot be read twice, and the demo has no file to read.
    pub fn can_reread(&self) -> bool {
        !self.shown.is_empty() && self.sources().all(|source| source.path().is_some())
    }

    /// Whether the picture is still to get the edits and repairs of a recipe.
    pub fn is_mending(&self) -> bool {
        let is_waiting = |shown: &ShownTake| !shown.is_mended && shown.recipe.mends();
        self.shown.iter().any(|shown| shown.job.is_some() || is_waiting(shown) && self.is_reading_a_file())
    }

    pub(super) fn open(&mut self, sources: Vec<Source>) {
        (self.list, self.folder) = (self.list.successor(), None);
        self.list.fill_with_sources(sources);
        self.show_list();
    }

    /// Shows the list's takes, or a folder's current one, with the same layers and speed as the last ones.
    pub(super) fn show_list(&mut self) {
        self.is_from_arguments = false;
        self.clear_stage();
        match self.start_reading() {
            Ok(()) if self.shown.is_empty() => {}
            Ok(()) => _ = self.wait_until_ready(SWITCH_PATIENCE),
            Err(error) => self.fail(error),
        }
    }

    pub(super) fn fail(&mut self, error: Error) {
        self.clear_stage();
        self.failure = Some(error);
    }

    pub(super) fn start_reading(&mut self) -> Result<()> {
        let (current, all) = (self.list.current(), 0..self.list.rows().len());
        let rows = if self.list.is_folder() { current..current + 1 } else { all };
        let recipes = Vec::from_iter(rows.map(|row| (row, self.list.recipe_of(row)())));
        let unread = |(row, recipe): &(usize, Result<Recipe>)| {
            let (recipe, (outcome, options_seen, is_mended, job)) =
                (recipe.clone().unwrap_or_default(), Default::default());
            ShownTake { row: *row, recipe, outcome, options_seen, is_mended, job }
        };
        self.shown = recipes.iter().map(unread).collect();
        let ReadFlags { from, to, .. } = *self.list.flags();
        let feed = |(row, recipe): (usize, Result<Recipe>)| {
            let source = self.list.rows()[row].source.clone();
            let recipe = recipe.map_err(|error| error.in_file(&source))?;
            let feed = Feed::spawn(source.clone(), ReadFlags { from, to, ..recipe.reading }.options()?);
            Ok((source, Box::new(move || feed.poll()) as Updates))
        };
        let feeds = recipes.into_iter().map(feed).collect::<Result<_>>()?;
        self.listen(feeds);
        Ok(())
    }

    pub(super) fn listen(&mut self, feeds: Vec<(Source, Updates)>) {
        self.background = Background::new(feeds.len(), self.play.check, self.viewer.options().align);
        self.intake = Intake::new(feeds, self.play.history_s, &mut self.viewer);
        self.outbox.redraw = true;
    }

    /// Brings the picture into line with the entries of the takes on show.
    pub(super) fn follow_list(&mut self) {
        let mut must_reread = false;
        for shown in &mut self.shown {
            let options = &self.list.rows()[shown.row].entry.options;
            if shown.options_seen.as_ref() != Some(options) {
                // Options that cannot be understood are reported by reading the take with them.
                let (recipe, is_first) = (self.list.recipe_of(shown.row)(), shown.options_seen.is_none());
                must_reread |= !is_first && (recipe.is_err() || self.failure.is_some());
                let recipe = recipe.unwrap_or_default();
                must_reread |= recipe.reading.words() != shown.recipe.reading.words();
                shown.is_mended &= recipe.words() == shown.recipe.words();
                (shown.recipe, shown.options_seen) = (recipe, Some(options.clone()));
            }
        }
        if must_reread && self.can_reread() {
            self.show_list();
        } else if self.viewer.is_read() && !self.background.owes_alignment() {
            (0..self.viewer.takes().len()).for_each(|take| self.follow_entry(take));
        }
    }

    fn follow_entry(&mut self, take: usize) {
        let Some(shown) = self.shown.get_mut(self.intake.input_of(take)) else { return };
        let (placed, entry) = (&self.viewer.takes()[take], &self.list.rows()[shown.row].entry);
        let (mut preview, clips) = (None, reviewed::clip_spans(placed.unrepaired(), &entry.clips, &shown.recipe));
        if !std::mem::replace(&mut shown.is_mended, true) {
            let (recipe, recording) = (shown.recipe.clone(), placed.as_recorded());
            (shown.job, shown.outcome) = (recipe.mends().then(|| Job::start(move || mend(&recording, &recipe))), None);
            preview = (shown.job.is_none() && placed.original.is_some()).then_some(None);
        }
        if let Some(mended) = Job::collect(&mut shown.job) {
            let (picture, summary) =
                mended.map_or_else(|error| (None, Err(error)), |(picture, summary)| (Some(picture), Ok(summary)));
            if let Err(error) = &summary {
                self.outbox.warnings.push(error.to_string());
                self.message = Some(error.clone().into());
            }
            (preview, shown.outcome) = (Some(picture), Some(summary));
        }
        if preview.is_some() || clips != placed.clips {
            self.viewer.takes_mut()[take].clips = clips;
            preview.into_iter().for_each(|preview| self.viewer.preview_repair(take, preview));
            self.background.check_again(take, &mut self.viewer);
            self.outbox.redraw = true;
        }
    }

    /// Lets go of the takes on show.
    fn clear_stage(&mut self) {
        self.viewer = self.viewer.successor(self.play.paused);
        self.failure = None;
        self.shown.iter_mut().for_each(|shown| (shown.job, shown.outcome) = (None, None));
        self.listen(Vec::new());
    }
}

fn mend(recorded: &Recording, recipe: &Recipe) -> Result<(RepairPreview, MendSummary)> {
    let mended = recipe.mend(recorded)?;
    let points = mended.marked_points(recorded);
    let Mended { take, edits, notes, reports, .. } = mended;
    let (edit_notes, before) = (edits.into_iter().map(|edit| edit.note).collect(), reports.map(|[before, _]| before));
    Ok((RepairPreview { recording: take, points }, MendSummary { notes, edit_notes, before }))
}

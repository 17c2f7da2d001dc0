//! The takes on show. Whatever changes a take's entry, the picture follows: it is read, mended or cut anew.

use std::time::Duration;

use super::checker::Checker;
use super::intake::Updates;
use super::job::Job;
use super::{App, Row};
use crate::api::open::ReadFlags;
use crate::api::recipe::{Mended, Recipe};
use crate::api::reviewed;
use crate::error::{Error, Result};
use crate::flags::Flags;
use crate::model::{Recording, Report};
use crate::read::Feed;
use crate::viewer::{PlacedTake, RepairPreview};

/// How long a newly chosen take may hold up the picture. Most are there by then, and no empty frame flashes.
const SWITCH_PATIENCE: Duration = Duration::from_millis(60);

#[derive(Default)]
pub struct ShownTake {
    pub row: usize,
    /// `None` once the input has ended.
    pub(super) feed: Option<Updates>,
    /// Its frames, until every take has begun and the first has reached the frame to start at.
    pub(super) waiting: Option<PlacedTake>,
    pub(super) checker: Checker,
    /// What its entry's options say, with the command line's flags.
    recipe: Recipe,
    /// The options that `recipe` was read from. `None` has them read again.
    pub(super) options_seen: Option<String>,
    /// Whether the picture has that recipe's edits and repairs, or `mending` is making them.
    is_mended: bool,
    mending: Option<Job<Result<(RepairPreview, MendSummary)>>>,
    /// What the edits and repairs did, once they are done.
    pub outcome: Option<Result<MendSummary>>,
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
    /// The take that edits and decisions apply to. One that cannot be read counts, so that its options can be corrected.
    pub fn lead(&self) -> Option<&ShownTake> {
        self.shown.get(self.viewer.lead_index())
    }

    pub fn lead_index(&self) -> Option<usize> {
        self.lead().map(|lead| lead.row)
    }

    pub fn lead_row(&self) -> Option<&Row> {
        self.lead().map(|lead| &self.list.rows[lead.row])
    }

    pub fn recipe(&self) -> Recipe {
        self.lead().map(|lead| lead.recipe.clone()).unwrap_or_default()
    }

    /// Standard input cannot be read twice, and the demo has no file to read.
    pub fn can_reread(&self) -> bool {
        !self.shown.is_empty() && self.list.sources().all(|source| source.path().is_some())
    }

    /// Whether the picture is still to get the edits and repairs of a recipe.
    pub fn is_mending(&self) -> bool {
        let is_waiting = |shown: &ShownTake| !shown.is_mended && shown.recipe.mends();
        self.shown.iter().any(|shown| shown.mending.is_some() || is_waiting(shown) && self.is_reading_a_file())
    }

    /// Shows the list's takes, or a folder's current one, with the same layers and speed as the last ones.
    pub(super) fn show_list(&mut self) {
        self.is_from_arguments = false;
        self.clear_stage(None);
        match self.start_reading() {
            Ok(()) if self.shown.is_empty() => {}
            Ok(()) => _ = self.wait_until_ready(SWITCH_PATIENCE),
            Err(error) => self.clear_stage(Some(error)),
        }
    }

    /// Lets go of the takes on show, and abandons the work on them.
    pub(super) fn clear_stage(&mut self, failure: Option<Error>) {
        self.viewer = self.viewer.successor(self.play.paused);
        for shown in &mut self.shown {
            let ShownTake { row, recipe, options_seen, .. } = std::mem::take(shown);
            *shown = ShownTake { row, recipe, options_seen, ..ShownTake::default() };
        }
        (self.owes_alignment, self.aligning) = (false, None);
        (self.failure, self.needs_redraw) = (failure, true);
    }

    pub(super) fn start_reading(&mut self) -> Result<()> {
        self.shown = self.list.rows_on_show().map(|row| ShownTake { row, ..ShownTake::default() }).collect();
        let ReadFlags { from, to, .. } = self.list.flags.reading;
        for shown in &mut self.shown {
            let source = &self.list.rows[shown.row].source;
            shown.recipe = self.list.recipe_of(shown.row)().map_err(|error| error.in_file(source))?;
            let feed = Feed::spawn(source.clone(), ReadFlags { from, to, ..shown.recipe.reading.clone() }.options()?);
            shown.feed = Some(Box::new(move || feed.poll()));
        }
        self.owes_alignment = self.viewer.options.align && self.shown.len() > 1;
        Ok(())
    }

    /// Brings the picture into line with the entries of the takes on show.
    pub(super) fn follow_list(&mut self) {
        let mut must_reread = false;
        for shown in &mut self.shown {
            let options = &self.list.rows[shown.row].entry.options;
            if shown.options_seen.as_ref() != Some(options) {
                // Options that cannot be understood are reported by reading the take with them.
                let (recipe, is_first) = (self.list.recipe_of(shown.row)(), shown.options_seen.is_none());
                must_reread |= !is_first && (recipe.is_err() || self.failure.is_some());
                let recipe = recipe.unwrap_or_default();
                must_reread |= self.failure.is_none() && recipe.reading.words() != shown.recipe.reading.words();
                shown.is_mended &= recipe.words() == shown.recipe.words();
                (shown.recipe, shown.options_seen) = (recipe, Some(options.clone()));
            }
        }
        if must_reread && self.can_reread() {
            self.show_list();
        } else if self.viewer.is_read() && !self.owes_alignment {
            (0..self.shown.len()).for_each(|take| self.follow_entry(take));
        }
    }

    fn follow_entry(&mut self, take: usize) {
        let (shown, placed) = (&mut self.shown[take], &mut self.viewer.takes[take]);
        let clips = reviewed::clip_spans(placed.unrepaired(), &self.list.rows[shown.row].entry.clips, &shown.recipe);
        let mut has_changed = clips != placed.clips;
        placed.clips = clips;
        if !std::mem::replace(&mut shown.is_mended, true) {
            let (recipe, recorded) = (shown.recipe.clone(), placed.as_recorded());
            shown.mending = recipe.mends().then(|| Job::start(move || mend(&recorded, &recipe)));
            shown.outcome = None;
            if shown.mending.is_none() && placed.original.is_some() {
                self.viewer.preview_repair(take, None);
                has_changed = true;
            }
        }
        if let Some(mended) = Job::collect(&mut shown.mending) {
            let (preview, outcome) = match mended {
                Ok((preview, summary)) => (Some(preview), Ok(summary)),
                Err(error) => {
                    self.warnings.push(error.to_string());
                    self.message = Some(Err(error.clone()));
                    (None, Err(error))
                }
            };
            self.viewer.preview_repair(take, preview);
            (shown.outcome, has_changed) = (Some(outcome), true);
        }
        if has_changed {
            (shown.checker, self.needs_redraw) = (Checker::default(), true);
            // The check starts at once, so that a paused player knows that it has something to wait for.
            self.poll_checks(Duration::ZERO);
        }
    }
}

fn mend(recorded: &Recording, recipe: &Recipe) -> Result<(RepairPreview, MendSummary)> {
    let mended = recipe.mend(recorded)?;
    let points = mended.marked_points();
    let Mended { take, edits, notes, reports, .. } = mended;
    let (edit_notes, before) = (edits.into_iter().map(|edit| edit.note).collect(), reports.map(|[before, _]| before));
    Ok((RepairPreview { recording: take, points }, MendSummary { notes, edit_notes, before }))
}

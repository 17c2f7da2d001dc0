//! Changes to what was decided about takes. Each is stored at once, and can be undone and redone.

use std::path::Path;

use super::{Row, TakeList};
use crate::api::recipe::Recipe;
use crate::api::reviewed;
use crate::error::Result;
use crate::flags::Flags;
use crate::review::{Entry, Review};
use crate::viewer::Direction;

/// Rows, each with an entry to give it.
type Step = Vec<(usize, Entry)>;

#[derive(Default)]
pub struct History {
    /// The first `done` of them undo a change, and the others redo one.
    steps: Vec<Step>,
    done: usize,
    /// The row whose note or labels were changed last, so that what was typed is undone as one.
    typing_in: Option<usize>,
}

impl TakeList {
    /// The review that stores a row's entry. Standard input and the like have none.
    pub fn review_of(&self, row: usize) -> Option<&Review> {
        self.rows.get(row)?.home.as_ref().map(|(review, _)| &self.reviews[*review])
    }

    /// The step of the history that undoes a change, or that redoes one.
    pub fn step_towards(&self, direction: Direction) -> Option<usize> {
        let History { steps, done, .. } = &self.history;
        if direction == Direction::Earlier { done.checked_sub(1) } else { (*done < steps.len()).then_some(*done) }
    }

    /// A row's recipe, to be worked out when it is needed and on any thread.
    pub(super) fn recipe_of(&self, row: usize) -> impl FnOnce() -> Result<Recipe> + Send + use<> {
        let (options, folder) = (self.rows[row].entry.options.clone(), self.folder_of(row).to_owned());
        let is_chosen = self.chosen_options.contains(&(row, options.clone()));
        let flags = if is_chosen { Recipe::default() } else { self.flags_for_whole_takes() };
        let (is_folder, video_fps) = (self.is_folder, self.flags.reading.video_fps);
        move || {
            let own = reviewed::recipe_of(&options, &folder)?;
            // As in `convert`, a take's own options go before those for a whole folder.
            let mut recipe = if is_folder { own.or(&flags) } else { flags.or(&own) };
            recipe.reading.video_fps = video_fps;
            Ok(recipe)
        }
    }

    /// Changes the recipes of some rows, in one step.
    pub(super) fn change_recipes(&mut self, rows: &[usize], change: impl Fn(&Row, &mut Recipe)) -> Result<()> {
        self.change(rows, |list, row, entry| {
            let mut recipe = list.recipe_of(row)().unwrap_or_default();
            change(&list.rows[row], &mut recipe);
            entry.options = reviewed::options_of(&recipe, list.folder_of(row));
        })
    }

    /// Changes the entries of some rows, in one step, and stores the command line's flags with them.
    pub(super) fn change_entries(&mut self, rows: &[usize], change: impl Fn(&mut Entry)) -> Result<()> {
        let has_flags = !self.flags.words().is_empty();
        self.change(rows, |list, row, entry| {
            if has_flags && let Ok(recipe) = list.recipe_of(row)() {
                entry.options = reviewed::options_of(&recipe, list.folder_of(row));
            }
            change(entry);
            entry.drop_idle_clip();
        })
    }

    /// Undoes the last step, or redoes it. Returns the rows that it changed.
    pub(super) fn go(&mut self, direction: Direction) -> Result<Vec<usize>> {
        self.reload()?;
        let Some(index) = self.step_towards(direction) else { return Ok(Vec::new()) };
        self.history.steps[index] = self.store(self.history.steps[index].clone())?;
        (self.history.done, self.history.typing_in) = (index + usize::from(direction == Direction::Later), None);
        Ok(self.history.steps[index].iter().map(|&(row, _)| row).collect())
    }

    /// Takes in what other windows or a spreadsheet have saved, and puts back what an older copy has erased.
    pub(super) fn reload(&mut self) -> Result<()> {
        for review in &mut self.reviews {
            review.reload()?;
            if let Some(restoration) = review.restoration() {
                self.news = Some(Ok(restoration));
                review.save(&[])?;
            }
        }
        self.copy_entries();
        Ok(())
    }

    pub(super) fn copy_entries(&mut self) {
        for row in &mut self.rows {
            let Some((review, path)) = &row.home else { continue };
            let entry = self.reviews[*review].entry(path);
            if !exports_the_same(&entry, &row.entry) {
                (row.is_rated, self.needs_rating) = (false, self.is_folder);
            }
            row.entry = entry;
        }
        self.relist();
    }

    /// Starts from the file, so that another window's note on a take survives a decision here.
    fn change(&mut self, rows: &[usize], change: impl Fn(&Self, usize, &mut Entry)) -> Result<()> {
        self.reload()?;
        let mut step: Step = rows.iter().map(|&row| (row, self.rows[row].entry.clone())).collect();
        step.iter_mut().for_each(|(row, entry)| change(self, *row, entry));
        self.chosen_options.extend(step.iter().map(|(row, entry)| (*row, entry.options.clone())));
        step.retain(|(row, entry)| *entry != self.rows[*row].entry);
        let Some((first, entry)) = step.first() else { return Ok(()) };
        let before = &self.rows[*first].entry;
        let typing_in =
            (step.len() == 1 && entry.choice == before.choice && exports_the_same(entry, before)).then_some(*first);
        let (way_back, history) = (self.store(step)?, &mut self.history);
        history.steps.truncate(history.done);
        if typing_in.is_none() || typing_in != history.typing_in {
            history.steps.push(way_back);
        }
        (history.done, history.typing_in) = (history.steps.len(), typing_in);
        Ok(())
    }

    /// Returns the step that undoes it. The rows of a step are all of one review, or of none.
    fn store(&mut self, step: Step) -> Result<Step> {
        let way_back = step.iter().map(|&(row, _)| (row, self.rows[row].entry.clone())).collect();
        if let Some((review, _)) = self.rows[step[0].0].home {
            let entries = step.into_iter().filter_map(|(row, entry)| Some((self.rows[row].home.clone()?.1, entry)));
            self.reviews[review].save(&Vec::from_iter(entries))?;
        } else {
            step.into_iter().for_each(|(row, entry)| self.rows[row].entry = entry);
        }
        self.copy_entries();
        Ok(way_back)
    }

    /// What paths in a row's options start from.
    fn folder_of(&self, row: usize) -> &Path {
        self.review_of(row).map_or(Path::new(""), Review::folder)
    }
}

/// Whether two entries give the same points, whatever their words.
fn exports_the_same(a: &Entry, b: &Entry) -> bool {
    let ranges = |entry: &Entry| Vec::from_iter(entry.exported_clips().iter().map(|clip| (clip.from, clip.to)));
    a.options == b.options && (a.clips == b.clips || ranges(a) == ranges(b))
}

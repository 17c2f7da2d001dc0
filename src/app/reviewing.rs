//! Decisions about the take on show, or about the selected ones.

use super::{App, clips};
use crate::analysis::words::count;
use crate::api::open::ReadFlags;
use crate::api::recipe::Recipe;
use crate::error::{Error, Result};
use crate::flags::Flags;
use crate::model::Topic;
use crate::review::{Choice, Entry};
use crate::viewer::{Direction, ReviewAction};

/// A part of a recipe that suits other takes too. Edits never do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shared {
    Reading,
    Repairs,
}

impl App {
    pub(super) fn show(&mut self, row: usize) -> Result<()> {
        let reloaded = self.list.reload();
        self.go_to(Some(row), "");
        reloaded
    }

    pub(super) fn change_entry(&mut self, change: impl Fn(&mut Entry)) -> Result<()> {
        self.list.change_entries(self.lead_index().as_slice(), change)
    }

    pub(super) fn set_recipe(&mut self, recipe: &Recipe) -> Result<()> {
        recipe.validate().and_then(|()| recipe.reading.options())?;
        self.list.change_recipes(self.lead_index().as_slice(), |_, own| own.clone_from(recipe))?;
        // Taking back a flag of the command line changes the recipe, and need not change the stored options.
        self.shown.iter_mut().for_each(|shown| shown.options_seen = None);
        if self.failure.is_some() {
            self.show_list();
        }
        Ok(())
    }

    pub(super) fn review(&mut self, action: ReviewAction) -> Result<()> {
        match action {
            ReviewAction::Undo => self.retrace(Direction::Earlier, "There is nothing to undo")?,
            ReviewAction::Redo => self.retrace(Direction::Later, "There is nothing to redo")?,
            ReviewAction::Clip(action) => {
                let Some(take) = self.viewer.lead().filter(|_| self.viewer.is_read()) else { return Ok(()) };
                let (here, count) =
                    (self.viewer.recorded_frame(self.viewer.clock().time), take.unrepaired().frame_count());
                let range = self.viewer.selected_frames();
                self.change_entry(|entry| {
                    entry.clips = clips::changed(&entry.clips, action, here, range.clone(), count)
                })?;
            }
            _ if !self.list.is_folder() => self.say("Open a folder to review its takes"),
            ReviewAction::Keep => self.decide(Choice::Keep, "Kept")?,
            ReviewAction::Reject => self.decide(Choice::Reject, "Rejected")?,
            ReviewAction::Go(direction) => {
                self.list.reload()?;
                self.go_to(self.list.neighbour(direction), "There are no more takes in the list");
            }
        }
        Ok(())
    }

    /// A take keeps the rate, unit and up axis that its own file declares.
    pub(super) fn share(&mut self, part: Shared) -> Result<()> {
        let (model, lead, list) = (self.recipe(), self.lead_index(), &self.list);
        let mut rows =
            Some(list.selected()).filter(|rows| !rows.is_empty()).unwrap_or_else(|| (0..list.rows().len()).collect());
        rows.retain(|&row| Some(row) != lead && list.rows()[row].is_take);
        let ReadFlags { fps, unit, up, .. } = model.reading;
        let given = [(Topic::Fps, fps.is_some()), (Topic::Unit, unit.is_some()), (Topic::Up, up.is_some())];
        let given = given.map(|(topic, is_given)| (is_given && part == Shared::Reading).then_some(topic));
        if given.iter().any(Option::is_some) && rows.iter().any(|&row| list.rows()[row].rating.is_none()) {
            let hint = "try again once they are checked, so that each can keep what its own file declares";
            return Err(Error::new("the other takes have not all been read yet").hint(hint));
        }
        let declares = |row: &super::Row, topic| row.rated().is_some_and(|rating| rating.declared.contains(&topic));
        let kept = Vec::from_iter(
            list.rows().iter().map(|row| given.map(|topic| topic.is_some_and(|topic| declares(row, topic)))),
        );
        self.list.change_recipes(&rows, |row, recipe| match (part, kept[row]) {
            (Shared::Repairs, _) => recipe.repairs = model.repairs.clone(),
            (Shared::Reading, [own_fps, own_unit, own_up]) => {
                let (fps, unit, up) = (fps.filter(|_| !own_fps), unit.filter(|_| !own_unit), up.filter(|_| !own_up));
                let ReadFlags { from, to, .. } = recipe.reading;
                recipe.reading = ReadFlags { fps, unit, up, from, to, ..model.reading.clone() };
            }
        })?;
        let exceptions = match rows.iter().filter(|&&row| kept[row].contains(&true)).count() {
            0 => String::new(),
            takes => format!("\nOf these, {takes} kept the frame rate, unit or up axis that their files declare."),
        };
        self.message = Some(format!("Gave these options to {}.{exceptions}", count(rows.len(), "other take")).into());
        Ok(())
    }

    fn decide(&mut self, choice: Choice, verb: &str) -> Result<()> {
        let selected = self.list.selected();
        if selected.is_empty() {
            let next = self.list.neighbour(Direction::Later).or_else(|| self.list.first_undecided());
            self.change_entry(|entry| entry.choice = Some(choice))?;
            self.go_to(next, &format!("{verb}. Every take in the list is decided"));
        } else {
            self.list.change_entries(&selected, |entry| entry.choice = Some(choice))?;
            self.list.select(&selected, false);
            self.say(&format!("{verb} {}", count(selected.len(), "take")));
        }
        Ok(())
    }

    /// Goes to the take that the step is about, so that the user sees what changes.
    fn retrace(&mut self, direction: Direction, otherwise: &str) -> Result<()> {
        match self.list.go(direction)?[..] {
            [] => self.say(otherwise),
            [row] if self.list.is_folder() && row != self.list.current() => self.go_to(Some(row), ""),
            [_] => {}
            ref rows => self.say(&format!("Changed {}", count(rows.len(), "take"))),
        }
        Ok(())
    }

    fn go_to(&mut self, row: Option<usize>, otherwise: &str) {
        let Some(row) = row else { return self.say(otherwise) };
        self.list.current = row;
        self.show_list();
    }
}

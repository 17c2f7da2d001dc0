//! Decisions about the take on show, or about the selected ones.

use super::{App, Row, clips};
use crate::analysis::words::count;
use crate::api::open::ReadFlags;
use crate::api::recipe::Recipe;
use crate::error::{Error, Result};
use crate::flags::Flags;
use crate::model::Topic;
use crate::review::{Choice, Entry};
use crate::viewer::{Direction, Request};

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

    pub(super) fn grant(&mut self, request: Request) -> Result<()> {
        match request {
            Request::Quit => self.has_quit = true,
            Request::SavePicture => self.wants_picture = true,
            Request::Undo => self.retrace(Direction::Earlier, "There is nothing to undo")?,
            Request::Redo => self.retrace(Direction::Later, "There is nothing to redo")?,
            Request::Clip(action) => {
                let Some(take) = self.viewer.lead().filter(|_| self.viewer.is_read()) else { return Ok(()) };
                let (here, range) = (self.viewer.recorded_frame(self.viewer.clock.time), self.viewer.selected_frames());
                let count = take.unrepaired().frame_count();
                self.change_entry(|entry| entry.clips = clips::changed(&entry.clips, action, here, &range, count))?;
            }
            _ if !self.list.is_folder => self.say("Open a folder to review its takes"),
            Request::Keep => self.decide(Choice::Keep, "Kept")?,
            Request::Reject => self.decide(Choice::Reject, "Rejected")?,
            Request::Go(direction) => {
                self.list.reload()?;
                self.go_to(self.list.neighbour(direction), "There are no more takes in the list");
            }
        }
        Ok(())
    }

    /// A take keeps the rate, unit and up axis that its own file declares.
    pub(super) fn share(&mut self, part: Shared) -> Result<()> {
        let (model, selected) = (self.recipe(), self.list.selected());
        let mut rows = if selected.is_empty() { Vec::from_iter(0..self.list.rows.len()) } else { selected };
        rows.retain(|&row| Some(row) != self.lead_index() && self.list.rows[row].is_take);
        let ReadFlags { fps, unit, up, .. } = model.reading;
        let given = [fps.and(Some(Topic::Fps)), unit.and(Some(Topic::Unit)), up.and(Some(Topic::Up))];
        let given = Vec::from_iter(given.into_iter().flatten().filter(|_| part == Shared::Reading));
        if !given.is_empty() && rows.iter().any(|&row| self.list.rows[row].rating.is_none()) {
            let hint = "try again once they are checked, so that each can keep what its own file declares";
            return Err(Error::new("the other takes have not all been read yet").hint(hint));
        }
        let declares = |row: &Row, topic| row.rated().is_some_and(|rating| rating.declared.contains(&topic));
        self.list.change_recipes(&rows, |row, recipe| match part {
            Shared::Repairs => recipe.repairs = model.repairs.clone(),
            Shared::Reading => {
                let ReadFlags { from, to, .. } = recipe.reading;
                recipe.reading = ReadFlags { from, to, ..model.reading.clone() };
                recipe.reading.fps.take_if(|_| declares(row, Topic::Fps));
                recipe.reading.unit.take_if(|_| declares(row, Topic::Unit));
                recipe.reading.up.take_if(|_| declares(row, Topic::Up));
            }
        })?;
        let exceptions = rows.iter().filter(|&&row| given.iter().any(|&topic| declares(&self.list.rows[row], topic)));
        let exceptions = match exceptions.count() {
            0 => String::new(),
            takes => format!("\nOf these, {takes} kept the frame rate, unit or up axis that their files declare."),
        };
        self.message = Some(Ok(format!("Gave these options to {}.{exceptions}", count(rows.len(), "other take"))));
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
            [row] if self.list.is_folder && row != self.list.current => self.go_to(Some(row), ""),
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

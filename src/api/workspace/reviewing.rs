//! Keeps a folder's list and the take on show in step: decisions, moving on, and the loop range as the trim.

use super::{Folder, Message, Workspace};
use crate::analysis::words::count;
use crate::error::{Error, Result};
use crate::read::Source;
use crate::review::Choice;
use crate::viewer::{Action, Direction, ReviewAction, TakeList};

impl Workspace {
    pub(super) fn list_mut(&mut self) -> Result<&mut TakeList> {
        self.folder.as_mut().and_then(|folder| folder.list.as_mut()).ok_or_else(|| Error::new("no folder is open"))
    }

    pub(super) fn poll_folder(&mut self) -> Result<()> {
        if let Some(listing) = self.folder.as_mut().and_then(Folder::collect_listing) {
            let listing = listing.inspect_err(|_| self.folder = None)?;
            if let [first, ..] = &listing.lost[..] {
                let takes = count(listing.lost.len(), "take");
                let text = format!(
                    "The review file has decisions for {takes} that the folder no longer has, such as {first}. They stay in the file."
                );
                self.message = Some(Message { text, is_error: false });
            }
            let first = listing.list.current();
            self.folder.iter_mut().zip([listing.list]).for_each(|(folder, list)| folder.list = Some(list));
            self.open_row(first)?;
        }
        if let Some(folder) = &mut self.folder
            && folder.poll_checks(&self.usual_flags)?
        {
            self.session.redraw();
        }
        Ok(())
    }

    pub(super) fn show(&mut self, row: usize) -> Result<()> {
        let reloaded = self.list_mut()?.reload();
        self.open_row(row).and(reloaded)
    }

    /// Acts on what the user has done in the scene or by key.
    pub(super) fn follow_session(&mut self) {
        let trimmed = self.follow_trim();
        self.report(trimmed);
        for action in self.session.take_review_actions() {
            let done = self.review(action);
            self.report(done);
        }
    }

    fn open_row(&mut self, row: usize) -> Result<()> {
        let list = self.list_mut()?;
        list.select(row);
        let source = Source::File(list.current_row().path.clone());
        self.load(vec![source], self.usual_flags.clone());
        self.follow_trim()
    }

    fn review(&mut self, action: ReviewAction) -> Result<()> {
        let Ok(list) = self.list_mut() else {
            self.session.say("Open a folder to review its takes");
            return Ok(());
        };
        let next = list.neighbour(Direction::Later).or_else(|| list.first_undecided());
        let (row, otherwise) = match action {
            ReviewAction::Keep => {
                (list.decide(Choice::Keep).map(|()| next)?, "Kept. Every take in the list is decided")
            }
            ReviewAction::Reject => {
                (list.decide(Choice::Reject).map(|()| next)?, "Rejected. Every take in the list is decided")
            }
            ReviewAction::Undo => (list.undo()?, "There is nothing to undo"),
            ReviewAction::Go(direction) => {
                list.reload()?;
                (list.neighbour(direction), "There are no more takes in the list")
            }
        };
        match row {
            Some(row) => self.open_row(row)?,
            None => self.session.say(otherwise),
        }
        Ok(())
    }

    /// Gives a take that has been read its saved trim as the loop range, and from then on saves each change to it.
    fn follow_trim(&mut self) -> Result<()> {
        let Some(Folder { list: Some(list), shown_trim, .. }) = &mut self.folder else { return Ok(()) };
        if !self.session.viewer().is_read() || self.session.is_hands_on() {
            return Ok(());
        }
        if shown_trim.is_none() {
            let entry = &list.current_row().entry;
            self.session.act(Action::SetTrim([entry.from, entry.to]));
        }
        let viewer = self.session.viewer();
        let trim = viewer.trim_of(&viewer.takes()[0]);
        match shown_trim.replace(trim) {
            Some(before) if before != trim => list.trim(trim),
            _ => Ok(()),
        }
    }
}

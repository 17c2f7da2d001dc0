//! All the state of a player: the takes that are open, what was decided about them, and the work on other threads.
//!
//! It needs no window. A front end passes in events, commands and the time that has gone by, and paints what it reads.

mod background;
mod clips;
mod fixes;
mod folder;
mod history;
mod intake;
mod job;
mod list;
mod playing;
pub mod recent;
mod reviewing;
mod row;
mod saving;
mod shown;
#[cfg(test)]
pub mod tests;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::api::dataset::is_data_set;
use crate::api::recipe::Recipe;
use crate::api::save::SaveOptions;
use crate::character::Puppet;
use crate::error::{Error, Result};
use crate::read::Source;
use crate::review::Clip;
use crate::viewer::{Action, Event, Gestures, Request, ViewOptions, Viewer};
use background::Background;
pub use fixes::{edits_for, joints_of, replacement};
use folder::Folder;
use intake::Intake;
pub use list::{Line, Order, TakeList};
pub use playing::PlayOptions;
pub use reviewing::Shared;
pub use row::Row;
use saving::Saving;
pub use shown::{MendSummary, ShownTake};

#[derive(Debug, Clone)]
pub enum Command {
    View(Action),
    /// Opens a take or a folder in place of what is open.
    Open(PathBuf),
    /// Opens a take beside those on show.
    Add(PathBuf),
    /// Opens a row of the folder's list.
    Show(usize),
    Arrange(Order, String),
    /// Selects rows of the list, or deselects them. Decisions then apply to the selected rows.
    Select(Vec<usize>, bool),
    Note(String),
    /// Sets how the take on show is read, edited and repaired.
    Recipe(Box<Recipe>),
    Clips(Vec<Clip>),
    /// Gives a part of that take's recipe to the selected takes, or else to all.
    Share(Shared),
    /// Shows the takes on the character in this file, cleaned, or else as skeletons.
    Character(Option<PathBuf>),
    /// Saves the take on show as its recipe and its clips leave it.
    Save(PathBuf, Box<SaveOptions>),
    /// Converts the kept takes into a folder.
    Export(PathBuf, Box<SaveOptions>),
    /// Shows a message or, with none, dismisses the one on show.
    Tell(Option<Message>),
}

/// The outcome of a job, which stays until it is dismissed. Its first line is the gist.
#[derive(Debug, Clone, PartialEq)]
pub struct Message {
    pub text: String,
    pub is_error: bool,
}

pub struct App {
    viewer: Viewer,
    gestures: Gestures,
    play: PlayOptions,
    /// A folder's takes, or else those that were named.
    list: TakeList,
    folder: Option<Folder>,
    /// One for each input of `intake`.
    shown: Vec<ShownTake>,
    intake: Intake,
    background: Background,
    saving: Option<Saving>,
    /// Whether the command line named what is on show, so that nothing to play is the program's error.
    is_from_arguments: bool,
    /// Why there is nothing on show.
    failure: Option<Error>,
    message: Option<Message>,
    notice_age: Duration,
    outbox: Outbox,
}

/// What the front end has still to act on.
#[derive(Default)]
struct Outbox {
    redraw: bool,
    picture: bool,
    quit: bool,
    warnings: Vec<String>,
}

impl From<Error> for Message {
    fn from(error: Error) -> Self {
        Self { text: error.to_string(), is_error: true }
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self { text, is_error: false }
    }
}

impl App {
    /// Starts to read takes for one timeline. `flags` are those of the command line.
    pub fn of_takes(sources: Vec<Source>, flags: Recipe, view: ViewOptions, play: PlayOptions) -> Result<Self> {
        let mut app = Self::empty(flags, view, play);
        app.list.fill_with_sources(sources);
        app.outbox.warnings = app.stored_options().collect();
        app.start_reading().map_err(|error| app.explained(error))?;
        app.is_from_arguments = true;
        Ok(app)
    }

    /// Starts to list a folder. Decisions go to `review`, or else to the folder's own review file.
    pub fn of_folder(
        path: &Path,
        review: Option<&Path>,
        flags: Recipe,
        view: ViewOptions,
        play: PlayOptions,
    ) -> Result<Self> {
        if flags.reading.from.or(flags.reading.to).is_some() {
            let hint = "leave them out, and trim each take in the window";
            return Err(Error::new("--from and --to cannot be used to review a folder").hint(hint));
        }
        flags.reading.options()?;
        let folder = Some(Folder::open(path, review, &flags.reading));
        Ok(Self { folder, is_from_arguments: true, ..Self::empty(flags, view, play) })
    }

    fn empty(flags: Recipe, view: ViewOptions, play: PlayOptions) -> Self {
        let (viewer, list) = (Viewer::waiting(view, play.clock()), TakeList::new(flags));
        let (gestures, folder, shown, intake, background, saving) = Default::default();
        let (is_from_arguments, failure, message, notice_age, outbox) = Default::default();
        Self {
            viewer,
            gestures,
            play,
            list,
            folder,
            shown,
            intake,
            background,
            saving,
            is_from_arguments,
            failure,
            message,
            notice_age,
            outbox,
        }
    }

    pub fn viewer(&self) -> &Viewer {
        &self.viewer
    }

    pub fn list(&self) -> &TakeList {
        &self.list
    }

    /// The folder under review.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_ref().map(Folder::path)
    }

    /// The file of the character on show.
    pub fn character(&self) -> Option<&Path> {
        self.play.character.as_deref()
    }

    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }

    pub fn message(&self) -> Option<Message> {
        self.saving.as_ref().map(Saving::progress).or_else(|| self.message.clone())
    }

    pub fn handle(&mut self, event: Event) {
        // A mouse that only passes over the picture does not change it.
        if !matches!(event, Event::PointerAt(_)) || self.gestures.follows_pointer(&self.viewer) {
            (self.outbox.redraw, self.notice_age) = (true, Duration::ZERO);
        }
        let request = self.gestures.handle(event, &mut self.viewer);
        let outcome = self.grant(request);
        self.conclude(outcome);
    }

    pub fn run(&mut self, command: Command) {
        self.outbox.redraw = true;
        let outcome = self.try_run(command);
        self.conclude(outcome);
    }

    /// Lets time pass, and takes in the rows and results that have come. Call it before handling the events of the
    /// same moment, so that a key that ends a long rest does not act on all of it.
    ///
    /// It fails only if nothing that the command line named can be played.
    pub fn update(&mut self, elapsed: Duration) -> Result<()> {
        match self.poll_folder().and_then(|()| self.advance(elapsed)) {
            Err(error) if self.is_from_arguments => return Err(self.explained(error)),
            Err(error) => self.fail(error),
            Ok(()) => {}
        }
        self.poll_saving();
        self.conclude(Ok(()));
        Ok(())
    }

    /// Updates for as long as a condition holds, or for `patience`.
    pub fn wait_while(&mut self, patience: Duration, condition: fn(&Self) -> bool) -> Result<()> {
        let start = Instant::now();
        while self.update(Duration::ZERO).map(|()| condition(self))? && start.elapsed() < patience {
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    }

    /// Waits for what is being saved. Fails if that does, or if a take that the command line named did.
    pub fn close(mut self) -> Result<()> {
        // An older copy that was saved since the last decision is brought up to date now. The next start would, too.
        _ = self.list.reload();
        if let Some(message) = self.saving.map(|saving| saving.finish().message).filter(|message| message.is_error) {
            return Err(Error::new(message.text));
        }
        self.viewer.failures().last().filter(|_| self.is_from_arguments).cloned().map_or(Ok(()), Err)
    }

    /// Shows a passing notice.
    pub fn say(&mut self, notice: &str) {
        self.viewer.say(notice);
        (self.outbox.redraw, self.notice_age) = (true, Duration::ZERO);
    }

    /// Sets the picture's size in pixels, and how many of them the screen has to a point.
    pub fn resize(&mut self, width: u32, height: u32, density: f32) {
        self.viewer.resize(width, height);
        self.viewer.set_density(density);
    }

    /// Whether the picture has changed since this was last asked.
    pub fn take_redraw(&mut self) -> bool {
        std::mem::take(&mut self.outbox.redraw)
    }

    /// Whether the user has asked for a picture since this was last asked.
    pub fn take_picture_request(&mut self) -> bool {
        std::mem::take(&mut self.outbox.picture)
    }

    /// The warnings that have come since this was last asked, each with its file.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.outbox.warnings)
    }

    pub fn has_quit(&self) -> bool {
        self.outbox.quit
    }

    fn try_run(&mut self, command: Command) -> Result<()> {
        match command {
            Command::View(action) => {
                let request = self.viewer.act(action);
                self.grant(request)?;
            }
            Command::Open(path) if is_data_set(&path) => {
                self.list = self.list.successor();
                self.folder = Some(Folder::open(&path, None, self.list.flags()));
                self.show_list();
            }
            Command::Open(path) => self.open(vec![Source::File(path)]),
            Command::Add(path) => self.open(self.sources().cloned().chain([Source::File(path)]).collect()),
            Command::Show(row) => self.show(row)?,
            Command::Arrange(order, filter) => self.list.arrange(order, filter),
            Command::Select(rows, is_selected) => self.list.select(&rows, is_selected),
            Command::Note(note) => self.change_entry(|entry| entry.note.clone_from(&note))?,
            Command::Recipe(recipe) => self.set_recipe(&recipe)?,
            Command::Clips(clips) => self.change_entry(|entry| entry.clips.clone_from(&clips))?,
            Command::Share(part) => self.share(part)?,
            Command::Character(file) => self.choose_character(file)?,
            Command::Save(path, options) => self.start_saving(|app| app.save(path, *options))?,
            Command::Export(path, options) => self.start_saving(|app| app.export(path, *options))?,
            Command::Tell(message) => self.message = message,
        }
        Ok(())
    }

    fn choose_character(&mut self, file: Option<PathBuf>) -> Result<()> {
        self.viewer.set_character(file.as_deref().map(Puppet::open).transpose()?.map(Into::into));
        let mut recipe = self.recipe();
        recipe.repairs.clean |= file.is_some();
        self.play.character = file;
        if recipe.repairs == self.recipe().repairs { Ok(()) } else { self.set_recipe(&recipe) }
    }

    /// A sentence for each take that was opened by itself and has options from an earlier time.
    fn stored_options(&self) -> impl Iterator<Item = String> {
        let rows = self.list.rows().iter().enumerate().filter(|(_, row)| !row.entry.options.is_empty());
        rows.filter(|_| !self.list.is_folder()).filter_map(|(index, row)| {
            let file = self.list.review_of(index)?.file().display();
            Some(format!("{} is shown with {}, as stored in {file}", row.name, row.entry.options))
        })
    }

    /// Those options may be why a take cannot be read.
    fn explained(&self, error: Error) -> Error {
        self.stored_options().fold(error, |error, options| Error::new(error.to_string()).hint(options))
    }

    fn grant(&mut self, request: Option<Request>) -> Result<()> {
        match request {
            Some(Request::SavePicture) => self.outbox.picture = true,
            Some(Request::Review(action)) => self.review(action)?,
            Some(Request::Quit) => self.outbox.quit = true,
            None => {}
        }
        Ok(())
    }

    /// Tells the user what went wrong or must be known, and brings the picture into line with the list.
    fn conclude(&mut self, outcome: Result<()>) {
        self.message = outcome.err().map(Message::from).or_else(|| self.list.take_news()).or(self.message.take());
        self.follow_list();
    }
}

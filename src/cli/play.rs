//! The play command, which is the default: takes in a window, or in the terminal.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::print;
use crate::api::dataset::is_data_set;
use crate::api::open::ReadFlags;
use crate::api::output::Outputs;
use crate::api::recipe::Recipe;
use crate::api::shell;
use crate::api::view::ViewFlags;
use crate::app::{App, PlayOptions};
use crate::error::{Error, Result};
use crate::flags::{self, Flags};
use crate::read::Source;
use crate::viewer::AtEnd;
use crate::{terminal, window};

/// How long to read before opening the window. A missing or unrelated file fails by then, with no window flashing up.
const HEAD_START: Duration = Duration::from_millis(30);

// Python's `show` has takes in memory, and gives only the flags that serde does not skip.
#[derive(Debug, Default, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Playing")]
#[serde(default)]
pub struct Args {
    /// Takes to play on one timeline, or a folder to review; - is standard input. With none, a synthetic demo plays
    #[arg(value_name = "FILE", help_heading = "Arguments")]
    #[serde(skip)]
    files: Vec<PathBuf>,
    /// Another way to name a take
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    file: Vec<PathBuf>,
    /// Save the decisions about a folder's takes in this file [default: skelplay-review.csv in the folder]
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    review: Option<PathBuf>,
    /// The playback speed, where 1 is real time [default: 1]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    speed: Option<f64>,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// What to do after the last frame [default: loop]
    #[arg(long, ignore_case = true)]
    at_end: Option<AtEnd>,
    /// Keep reading a file that is still being written; of several, the last
    #[arg(long)]
    #[serde(skip)]
    follow: bool,
    /// How much of a live take to keep [default: 3600]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    #[serde(skip)]
    history: Option<f64>,
    /// Play in the terminal; the default where there is no display
    #[arg(long)]
    terminal: bool,
    /// Open the window, save its first frame and exit
    #[arg(long, value_name = "OUT.png")]
    screenshot: Option<PathBuf>,
    /// Replace the screenshot if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    #[serde(flatten)]
    viewing: ViewFlags,
    #[command(flatten)]
    #[serde(skip)]
    reading: ReadFlags,
}

impl Flags for Args {
    fn validate(&self) -> Result<()> {
        flags::require_within("--speed", self.speed, 0.01..=100.0)?;
        flags::require_within("--history", self.history, 1.0..=1e6)?;
        let screenshot = ("--screenshot", self.screenshot.is_some());
        flags::require_apart([screenshot, ("--terminal", self.terminal)])?;
        flags::require_with(("--force", self.force), screenshot)?;
        self.viewing.validate().and_then(|()| self.reading.validate())
    }
}

pub fn run(args: Args) -> Result<()> {
    play(args.sources()?, &args)
}

/// Plays `sources`, whatever files `args` name.
pub fn play(sources: Vec<Source>, args: &Args) -> Result<()> {
    args.validate()?;
    let (mut flags, defaults) = (args.reading.clone(), PlayOptions::default());
    let view = args.viewing.options(&sources, &mut flags, &mut print::notice)?;
    let outputs = Outputs::new(args.force, &sources, [args.reading.files(), args.viewing.files()].concat());
    let screenshot = outputs.create_as("a screenshot", &["png"], args.screenshot.as_deref())?;
    let play = PlayOptions {
        speed: args.speed.unwrap_or(defaults.speed),
        paused: args.paused,
        at_end: args.at_end.unwrap_or(defaults.at_end),
        history_s: args.history.unwrap_or(defaults.history_s),
        character: args.viewing.character.clone(),
    };
    let flags = Recipe { reading: flags, repairs: args.viewing.repairs(), ..Recipe::default() };
    let mut app = match args.folder(&sources)? {
        Some(folder) => App::of_folder(folder, args.review.as_deref(), flags, view, play)?,
        None => App::of_takes(sources.clone(), flags, view, play)?,
    };
    if window::has_display() && !args.terminal {
        app.wait_until_ready(HEAD_START)?;
        let title = format!("{} - skelplay", print::plain(&sources[0]));
        return window::play(app, title, screenshot, |warning| print::warning(warning));
    }
    if let Some(folder) = app.folder() {
        let hint = format!("list its bad takes here with: {}", shell::command(["check", &shell::path_word(folder)]));
        let error = Error::new("a folder is reviewed in a window, which needs a display");
        return Err(error.in_file(folder.display()).hint(hint));
    }
    // A fault in a file is the first thing to report, and is best reported before the terminal is taken over.
    app.wait_until_ready(if sources.iter().any(Source::is_live) { HEAD_START } else { Duration::MAX })?;
    app.take_warnings().iter().for_each(print::warning);
    if screenshot.is_some() || !std::io::stdout().is_terminal() {
        return Err(args.nowhere_to_play(&sources));
    }
    let played = terminal::play(&mut app);
    app.take_warnings().iter().for_each(print::warning);
    played.and(app.close())
}

impl Args {
    fn sources(&self) -> Result<Vec<Source>> {
        let mut sources: Vec<Source> = self.files.iter().chain(&self.file).map(|p| Source::from_argument(p)).collect();
        if sources.iter().filter(|source| **source == Source::Stdin).count() > 1 {
            return Err(Error::new("standard input can be read only once").hint("give - once"));
        }
        match (sources.pop(), self.follow) {
            (Some(Source::File(path)), true) => sources.push(Source::Growing(path)),
            (None, true) => return Err(Error::new("--follow needs a file").hint("skelplay --follow take.csv")),
            (last, _) => sources.push(last.unwrap_or(Source::Demo)),
        }
        if self.viewing.align && sources.iter().any(|source| matches!(source, Source::Growing(_))) {
            return Err(Error::new("--align needs whole takes, and --follow never ends").hint("leave one of them out"));
        }
        Ok(sources)
    }

    /// The folder to review, if that is what was named.
    fn folder<'a>(&self, sources: &'a [Source]) -> Result<Option<&'a Path>> {
        match sources.iter().filter_map(Source::path).find(|path| is_data_set(path)) {
            Some(folder) if sources.len() > 1 || self.follow => Err(Error::new("a folder is reviewed by itself")
                .in_file(folder.display())
                .hint("name one folder, and leave out other takes and --follow")),
            None if self.review.is_some() => {
                Err(Error::new("--review needs a folder").hint("skelplay takes/ --review decisions.csv"))
            }
            folder => Ok(folder),
        }
    }

    fn nowhere_to_play(&self, sources: &[Source]) -> Error {
        let cause = if self.terminal {
            "--terminal needs standard output to be a terminal"
        } else if self.screenshot.is_some() {
            "--screenshot needs a display, and there is none"
        } else {
            "there is no display, and standard output is not a terminal"
        };
        let paths = sources.iter().filter_map(Source::path);
        let files: String = paths.map(|path| print::shell_word(&path.to_string_lossy()) + " ").collect();
        Error::new(cause).hint(format!("draw to a file instead: skelplay render {files}-o out.png (or .gif, .mp4)"))
    }
}

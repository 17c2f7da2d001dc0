//! Drawing takes to a picture or a film, with no display.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::open::ReadFlags;
use super::output::{self, Outputs};
use super::repair::repair;
use super::view::ViewFlags;
use super::{Notice, Tell, warn};
use crate::analysis::check::check;
use crate::error::{Error, Result};
use crate::export::{self, Film, GIF_RATES, MP4_RATES};
use crate::flags::{self, Flags};
use crate::limits::MAX_SHEET_TILES;
use crate::model::Recording;
use crate::read::{self, Feed, ReadOptions, Source, Update};
use crate::scene;
use crate::viewer::{Arrival, Layer, PlacedTake, Viewer};

/// Times real time.
const SPEED_RANGE: RangeInclusive<f64> = 0.01..=1e4;
const DEFAULT_SHEET_TILES: usize = 12;

#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
pub struct RenderFlags {
    /// Draw a contact sheet of N evenly spaced frames (12 if N is left out)
    #[arg(long, value_name = "N", require_equals = true)]
    #[serde(with = "flags::switch_or_number")]
    pub sheet: Option<Option<usize>>,
    /// The playback speed of a GIF or an MP4: 0.5 is half speed [default: 1]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    pub speed: Option<f64>,
    /// Replace the output if it exists
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub viewing: ViewFlags,
    // Python's takes have been read already.
    #[command(flatten)]
    #[serde(skip)]
    pub reading: ReadFlags,
}

impl Flags for RenderFlags {
    fn validate(&self) -> Result<()> {
        flags::require_within("--speed", self.speed, SPEED_RANGE)?;
        flags::require_within("--sheet", self.sheet.flatten(), 1..=MAX_SHEET_TILES)?;
        self.viewing.validate()
    }
}

/// The extension of `path` chooses the format. No file that is read is replaced, and none of `protected`.
pub fn render(sources: &[Source], path: &Path, flags: &RenderFlags, protected: &[PathBuf], tell: Tell) -> Result<()> {
    flags.validate()?;
    match flags.sheet {
        Some(_) => output::require_extension("a contact sheet", &["png"], path)?,
        None => output::require_extension("a picture or a film", &["png", "gif", "mp4"], path)?,
    }
    let inputs = [flags.reading.files(), flags.viewing.files(), protected.into()].concat();
    let (file, extension) = (Outputs::new(flags.force, sources, inputs).create(path)?, output::extension(path));
    let viewer = viewer(sources, extension == "png" && flags.sheet.is_none(), flags, tell)?;
    match (&*extension, flags.sheet) {
        (_, Some(tiles)) => file.write(|out| export::write_sheet(out, viewer, tiles.unwrap_or(DEFAULT_SHEET_TILES))),
        ("mp4", _) => export::write_mp4(file, Film::new(viewer, MP4_RATES)?, progress(tell)),
        ("gif", _) => {
            let film = Film::new(viewer, GIF_RATES)?;
            file.write(|out| export::write_gif(out, film, progress(tell)))
        }
        _ => viewer.video_picture().and_then(|_| file.write(|out| export::write_picture(out, &scene::draw(&viewer)))),
    }
}

/// The bytes of a looping GIF, for a notebook.
#[cfg(any(test, feature = "internals"))]
pub fn animate(sources: &[Source], flags: &RenderFlags, tell: Tell) -> Result<Vec<u8>> {
    flags.validate()?;
    let (viewer, mut bytes) = (viewer(sources, false, flags, tell)?, Vec::new());
    export::write_gif(&mut bytes, Film::new(viewer, GIF_RATES)?, progress(tell)).map(|()| bytes)
}

fn progress(tell: Tell) -> impl FnMut(usize) {
    move |total| tell(Notice::Advanced { total, items: "frames" })
}

/// Reads as much of the sources as will be shown, and tells why the picture may be wrong.
fn viewer(sources: &[Source], is_one_frame: bool, flags: &RenderFlags, tell: Tell) -> Result<Viewer> {
    let mut reading = flags.reading.clone();
    let view = flags.viewing.options(sources, &mut reading, tell)?;
    let (read, repairs) = (reading.options()?, flags.viewing.repairs());
    // A picture with neither a HUD nor a timeline is meant for showing, not for judging.
    let shows_findings = view.layers.has(Layer::Hud) || view.layers.has(Layer::Timeline);
    let shows_whole_take =
        shows_findings || view.inspect.is_some() || view.layers.has(Layer::Minimap) || view.layers.has(Layer::Solid);
    let mut takes = match sources {
        [file @ Source::File(_)] if is_one_frame && !shows_whole_take && repairs.is_empty() => {
            vec![start_of_take(file, read, view.frame.unwrap_or(0))?]
        }
        _ => sources.iter().map(|source| read::load(source, &read)).collect::<Result<_>>()?,
    };
    takes.iter().for_each(|take| warn(&take.name, &take.warnings, tell));
    for take in takes.iter_mut().filter(|_| !repairs.is_empty()) {
        *take = repair(take, &repairs, &[])?.take;
    }
    let reports = Vec::from_iter(takes.iter().filter(|_| shows_findings).map(check));
    let mut viewer = Viewer::new(takes, view)?;
    reports.into_iter().enumerate().for_each(|(take, report)| viewer.set_report(take, report));
    viewer.character_misfit().map_or(Ok(()), Err)?;
    viewer.clock.speed = flags.speed.unwrap_or(1.0);
    [viewer.alignment_warnings(), viewer.doubt_texts()].concat().into_iter().map(Notice::Warning).for_each(tell);
    Ok(viewer)
}

/// Reads as far as the frame to show, and leaves the rest of a long file alone.
fn start_of_take(source: &Source, read: ReadOptions, frame: usize) -> Result<Recording> {
    let (feed, mut take) = (Feed::spawn(source.clone(), read), None::<PlacedTake>);
    loop {
        match (feed.wait(), &mut take) {
            (Update::Start(start), _) => take = Some(PlacedTake::new(start, Arrival::Loading)),
            (Update::More(batch), Some(take)) => Arc::make_mut(&mut take.recording).append(&batch),
            (Update::Failed(error), _) => return Err(error),
            (_, Some(take)) => take.arrival = Arrival::Complete,
            (_, None) => return Err(Error::new("there are no frames").in_file(source)),
        }
        if let Some(take) = take.take_if(|take| take.reaches(frame)) {
            return Ok(Arc::unwrap_or_clone(take.recording));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::view::Size;

    #[test]
    fn a_gif_in_memory_reports_each_picture() {
        let viewing = ViewFlags { size: Some(Size([32, 24])), ..ViewFlags::default() };
        let (flags, mut pictures) = (RenderFlags { viewing, speed: Some(20.0), ..RenderFlags::default() }, 0);
        let gif = animate(&[Source::Demo], &flags, &mut |notice| {
            pictures += usize::from(matches!(notice, Notice::Advanced { total: 20, .. }));
        });
        assert!(gif.unwrap().starts_with(b"GIF89a"));
        assert_eq!(pictures, 20);
    }
}

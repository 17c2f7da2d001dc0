//! Drawing takes to a picture or a film, with no display.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Notice;
use super::open::{self, ReadFlags};
use super::repair::{RepairFlags, repair};
use super::view::ViewFlags;
use crate::analysis::check::check;
use crate::error::{Error, Result};
use crate::export::{self, Film, GIF_RATES, MP4_RATES};
use crate::flags::{self, Flags};
use crate::limits::MAX_SHEET_TILES;
use crate::read::{self, Feed, ReadOptions, Source, Update};
use crate::scene;
use crate::viewer::{Arrival, Layer, Layers, PlacedTake, ViewOptions, Viewer};
use crate::write::Output;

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
}

#[derive(Clone, Copy, PartialEq)]
enum Product {
    Picture,
    Sheet(usize),
    Gif,
    Mp4,
}

impl Flags for RenderFlags {
    fn validate(&self) -> Result<()> {
        flags::require_within("--speed", self.speed, SPEED_RANGE)?;
        flags::require_within("--sheet", self.sheet.flatten(), 1..=MAX_SHEET_TILES)?;
        self.viewing.validate()
    }
}

/// The extension of `path` chooses the format. No file that is read is replaced, and none of `protected`.
pub fn render(
    sources: &[Source],
    path: &Path,
    flags: &RenderFlags,
    reading: &ReadFlags,
    protected: &[PathBuf],
    mut tell: impl FnMut(Notice),
) -> Result<()> {
    flags.validate()?;
    let sheet = flags.sheet.map(|tiles| tiles.unwrap_or(DEFAULT_SHEET_TILES));
    let product = Product::named(path, sheet).map_err(|error| error.in_file(path.display()))?;
    let takes = sources.iter().filter_map(Source::path).map(Path::to_owned).collect();
    let inputs = [takes, reading.files(), flags.viewing.files(), protected.into()].concat();
    let output = Output::create(path, flags.force, &inputs)?;
    let viewer = viewer(sources, product, flags, reading, &mut tell)?;
    match product {
        Product::Picture => {
            viewer.video_picture()?;
            output.write(|writer| export::write_picture(writer, &scene::draw(&viewer)))
        }
        Product::Sheet(tiles) => output.write(|writer| export::write_sheet(writer, viewer, tiles)),
        Product::Gif => {
            let film = Film::new(viewer, GIF_RATES)?;
            output.write(|writer| export::write_gif(writer, film, progress(tell)))
        }
        Product::Mp4 => export::write_mp4(output, Film::new(viewer, MP4_RATES)?, progress(tell)),
    }
}

/// The bytes of a looping GIF, for a notebook.
#[cfg(any(test, feature = "internals"))]
pub fn animate(sources: &[Source], flags: &RenderFlags, mut tell: impl FnMut(Notice)) -> Result<Vec<u8>> {
    flags.validate()?;
    let (viewer, mut bytes) = (viewer(sources, Product::Gif, flags, &ReadFlags::default(), &mut tell)?, Vec::new());
    export::write_gif(&mut bytes, Film::new(viewer, GIF_RATES)?, progress(tell)).map(|()| bytes)
}

fn progress(mut tell: impl FnMut(Notice)) -> impl FnMut(usize) {
    move |total| tell(Notice::Advanced { total, items: "frames" })
}

impl Product {
    fn named(path: &Path, sheet: Option<usize>) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let (cause, hint) = match (extension.as_str(), sheet) {
            ("png", _) => return Ok(sheet.map_or(Self::Picture, Self::Sheet)),
            ("gif", None) => return Ok(Self::Gif),
            ("mp4", None) => return Ok(Self::Mp4),
            (_, Some(_)) => ("a contact sheet can only be a PNG".to_owned(), "end the name with .png"),
            ("", None) => ("the name has no extension".to_owned(), "end the name with .png, .gif or .mp4"),
            (other, None) => (format!("cannot render to .{other} files"), "end the name with .png, .gif or .mp4"),
        };
        Err(Error::new(cause).hint(hint))
    }
}

/// Reads as much of the sources as `product` will show, and tells why the picture may be wrong.
fn viewer(
    sources: &[Source],
    product: Product,
    flags: &RenderFlags,
    reading: &ReadFlags,
    tell: &mut impl FnMut(Notice),
) -> Result<Viewer> {
    let (mut reading, mut warn) = (reading.clone(), |text| tell(Notice::Warning(text)));
    let view = flags.viewing.options(sources, &mut reading, &mut warn)?;
    let read = reading.options()?;
    let mut viewer = match sources {
        [file @ Source::File(_)] if product == Product::Picture && !shows_whole_take(&view) => {
            start_of_take(file, read, view, &mut warn)?
        }
        _ => whole_takes(sources, &read, &flags.viewing.repairs(), view, &mut warn)?,
    };
    viewer.character_misfit().map_or(Ok(()), Err)?;
    viewer.clock.speed = flags.speed.unwrap_or(1.0);
    [viewer.alignment_warnings(), viewer.doubt_texts()].concat().into_iter().for_each(warn);
    Ok(viewer)
}

/// Checks the takes, if the picture will show what is found.
fn whole_takes(
    sources: &[Source],
    read: &ReadOptions,
    repairs: &RepairFlags,
    view: ViewOptions,
    warn: impl FnMut(String),
) -> Result<Viewer> {
    let mut takes = sources.iter().map(|source| read::load(source, read)).collect::<Result<Vec<_>>>()?;
    takes.iter().flat_map(open::warnings).for_each(warn);
    for take in takes.iter_mut().filter(|_| !repairs.is_empty()) {
        *take = repair(take, repairs, &[])?.take;
    }
    let reports = if shows_findings(view.layers) { takes.iter().map(check).collect() } else { Vec::new() };
    let mut viewer = Viewer::new(takes, view)?;
    for (take, report) in reports.into_iter().enumerate() {
        viewer.set_report(take, report);
    }
    Ok(viewer)
}

/// Reads as far as the frame to show, and leaves the rest of a long file alone.
fn start_of_take(source: &Source, read: ReadOptions, view: ViewOptions, warn: impl FnMut(String)) -> Result<Viewer> {
    let (feed, mut take) = (Feed::spawn(source.clone(), read), None::<PlacedTake>);
    while !take.as_ref().is_some_and(|take| take.reaches(view.frame.unwrap_or(0))) {
        let Some(update) = feed.poll() else {
            std::thread::sleep(Duration::from_millis(1));
            continue;
        };
        match (update, &mut take) {
            (Update::Start(start), _) => take = Some(PlacedTake::new(start, Arrival::Loading)),
            (Update::More(batch), Some(take)) => Arc::make_mut(&mut take.recording).append(&batch),
            (Update::Failed(error), _) => return Err(error),
            (_, Some(take)) => take.arrival = Arrival::Complete,
            (_, None) => return Err(Error::new("there are no frames").in_file(source)),
        }
    }
    take.iter().flat_map(|take| open::warnings(&take.recording)).for_each(warn);
    Viewer::new(take.into_iter().map(|take| Arc::unwrap_or_clone(take.recording)).collect(), view)
}

/// A picture with neither a HUD nor a timeline is meant for showing, not for judging.
fn shows_findings(layers: Layers) -> bool {
    layers.has(Layer::Hud) || layers.has(Layer::Timeline)
}

fn shows_whole_take(view: &ViewOptions) -> bool {
    shows_findings(view.layers)
        || view.layers.has(Layer::Minimap)
        || view.inspect.is_some()
        || view.layers.has(Layer::Solid)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::view::Size;

    #[test]
    fn a_gif_in_memory_reports_each_picture() {
        let viewing = ViewFlags { size: Some(Size([32, 24])), ..ViewFlags::default() };
        let (flags, mut pictures) = (RenderFlags { viewing, speed: Some(20.0), ..RenderFlags::default() }, 0);
        let gif = animate(&[Source::Demo], &flags, |notice| {
            pictures += usize::from(matches!(notice, Notice::Advanced { total: 20, .. }));
        });
        assert!(gif.unwrap().starts_with(b"GIF89a"));
        assert_eq!(pictures, 20);
    }
}

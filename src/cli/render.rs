//! The render command: takes as a picture or a film, with no display.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::print;
use super::progress::Progress;
use super::reading::ReadingArgs;
use super::viewing::{ViewingArgs, number};
use crate::analysis::check::check;
use crate::error::{Error, Result};
use crate::export::{self, Film, GIF_RATES, MP4_RATES, Raster};
use crate::io::{self, Feed, Output, ReadOptions, Source};
use crate::limits::MAX_SHEET_TILES;
use crate::scene;
use crate::viewer::{Layer, Layers, PlayOptions, Session, ViewOptions, Viewer};

const EXAMPLES: &str = "Examples:
  skelplay render take.csv -o pose.png --frame 96
  skelplay render take.csv -o sheet.png --sheet
  skelplay render take.csv -o clip.gif --from 2s --to 6s --size 540x360
  skelplay render take.csv -o slow.mp4 --speed 0.25 --view side";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Takes to draw on one timeline; - is standard input. With none, a synthetic demo
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The .png, .gif or .mp4 file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Draw evenly spaced frames side by side, 12 unless a number is given
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "12")]
    #[arg(value_parser = number(1..=MAX_SHEET_TILES))]
    sheet: Option<usize>,
    /// Times real time, for a GIF or an MP4
    #[arg(long, value_name = "X", default_value = "1", allow_negative_numbers = true, value_parser = number(0.01..=1e4))]
    speed: f64,
    /// Replace the output if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    viewing: ViewingArgs,
    #[command(flatten)]
    reading: ReadingArgs,
}

#[derive(Clone, Copy, PartialEq)]
enum Product {
    Picture,
    Sheet(usize),
    Gif,
    Mp4,
}

pub fn run(args: &Args) -> Result<()> {
    let product = Product::named(&args.output, args.sheet)?;
    let inputs = [args.files.clone(), args.reading.files(), args.viewing.files()].concat();
    let output = Output::create(&args.output, args.force, &inputs)?;
    let mut viewer = args.viewer(product)?;
    viewer.clock.speed = args.speed;
    viewer.warnings.iter().chain(&viewer.doubt_texts()).for_each(print::warning);
    match product {
        Product::Picture => output.write(|writer| Raster::of(&scene::draw(&viewer)).write_png(writer)),
        Product::Sheet(tiles) => output.write(|writer| export::write_sheet(writer, viewer, tiles)),
        Product::Gif => {
            let mut film = Film::new(viewer, GIF_RATES)?;
            let progress = Progress::new(film.picture_count(), "frames");
            output.write(|writer| export::write_gif(writer, &mut film, || progress.advance()))
        }
        Product::Mp4 => {
            let mut film = Film::new(viewer, MP4_RATES)?;
            let progress = Progress::new(film.picture_count(), "frames");
            export::write_mp4(output, &mut film, || progress.advance())
        }
    }
}

impl Product {
    fn named(path: &Path, sheet: Option<usize>) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let (cause, hint) = match (extension.as_str(), sheet) {
            ("png", _) => return Ok(sheet.map_or(Self::Picture, Self::Sheet)),
            ("gif", None) => return Ok(Self::Gif),
            ("mp4", None) => return Ok(Self::Mp4),
            (_, Some(_)) => ("a sheet is a PNG", "end the name with .png"),
            (_, None) => ("this is no format that render writes", "end the name with .png, .gif or .mp4"),
        };
        Err(Error::new(cause).in_file(path.display()).hint(hint))
    }
}

impl Args {
    fn viewer(&self, product: Product) -> Result<Viewer> {
        let (read, view) = (self.reading.options()?, self.viewing.options()?);
        let sources: Vec<_> = self.files.iter().map(|path| Source::from_argument(path)).collect();
        match sources.as_slice() {
            [] => whole_takes(&[Source::Demo], &read, view),
            [file @ Source::File(_)] if product == Product::Picture && !shows_whole_take(&view) => {
                start_of_take(file, read, view)
            }
            sources => whole_takes(sources, &read, view),
        }
    }
}

fn whole_takes(sources: &[Source], read: &ReadOptions, view: ViewOptions) -> Result<Viewer> {
    let takes = sources.iter().map(|source| io::load(source, read).inspect(print::warnings_of));
    let takes = takes.collect::<Result<Vec<_>>>()?;
    let reports = if shows_findings(view.layers) { takes.iter().map(check).collect() } else { Vec::new() };
    let mut viewer = Viewer::new(takes, view)?;
    for (take, report) in reports.into_iter().enumerate() {
        viewer.set_report(take, report);
    }
    // In the player a notice passes, but here it would stay in every picture.
    viewer.notice = None;
    Ok(viewer)
}

/// Reads as far as the frame to show, and leaves the rest of a long file alone.
fn start_of_take(source: &Source, read: ReadOptions, view: ViewOptions) -> Result<Viewer> {
    let feeds = vec![(source.clone(), Feed::spawn(source.clone(), read))];
    // A session waits for a frame only if it is asked for one.
    let view = ViewOptions { frame: view.frame.or(Some(0)), ..view };
    let mut session = Session::new(feeds, view, &PlayOptions { check: false, ..PlayOptions::default() });
    session.wait_until_ready(Duration::MAX)?;
    Ok(session.viewer)
}

/// A picture with neither a HUD nor a timeline is meant for showing, not for judging.
fn shows_findings(layers: Layers) -> bool {
    layers.has(Layer::Hud) || layers.has(Layer::Timeline)
}

fn shows_whole_take(view: &ViewOptions) -> bool {
    shows_findings(view.layers) || view.layers.has(Layer::Minimap) || view.inspect.is_some()
}

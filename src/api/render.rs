//! Drawing takes to a picture or a film, with no display.

use std::fmt::Display;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::analysis::check::check;
use crate::error::{Error, Result};
use crate::export::{self, Film, GIF_RATES, MP4_RATES, Raster};
use crate::limits::{MAX_PICTURE_SIDE, MAX_SHEET_TILES};
use crate::model::Recording;
use crate::read::{self, Feed, ReadOptions, Source};
use crate::scene;
use crate::viewer::{Action, FOV_RANGE, Layer, Layers, PlayOptions, Session, ViewOptions, Viewer};
use crate::write::Output;

/// Times real time.
pub const SPEED_RANGE: RangeInclusive<f64> = 0.01..=1e4;
/// In degrees.
pub const YAW_RANGE: RangeInclusive<f32> = -360.0..=360.0;
pub const PITCH_RANGE: RangeInclusive<f32> = -90.0..=90.0;

#[derive(Debug, Clone)]
pub struct RenderOptions {
    pub view: ViewOptions,
    /// The number of tiles, if a PNG is to be a contact sheet.
    pub sheet: Option<usize>,
    /// Times real time, for a GIF or an MP4.
    pub speed: f64,
}

/// Takes that are ready to be drawn.
pub struct Rendering {
    viewer: Viewer,
    warnings: Vec<String>,
}

/// The file to draw into. Claiming it first lets a refusal come before the long work.
pub struct Target {
    output: Output,
    product: Product,
}

#[derive(Clone, Copy, PartialEq)]
enum Product {
    Picture,
    Sheet(usize),
    Gif,
    Mp4,
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self { view: ViewOptions::default(), sheet: None, speed: 1.0 }
    }
}

impl RenderOptions {
    fn validate(&self) -> Result<()> {
        let view = &self.view;
        require_within("the speed", [self.speed], SPEED_RANGE)?;
        require_within("the number of tiles", self.sheet, 1..=MAX_SHEET_TILES)?;
        require_within("each side of the picture", view.size, 1..=MAX_PICTURE_SIDE)?;
        require_within("the yaw", view.yaw, YAW_RANGE)?;
        require_within("the pitch", view.pitch, PITCH_RANGE)?;
        require_within("the field of view", view.fov, FOV_RANGE)
    }
}

impl Target {
    /// The extension of `path` chooses the format. None of `inputs` is ever replaced.
    pub fn create(path: &Path, options: &RenderOptions, replace: bool, inputs: &[PathBuf]) -> Result<Self> {
        let product = Product::named(path, options.sheet).map_err(|error| error.in_file(path.display()))?;
        Ok(Self { product, output: Output::create(path, replace, inputs)? })
    }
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

impl Rendering {
    /// Checks the takes, if the picture will show what is found.
    pub fn of(takes: Vec<Recording>, options: RenderOptions) -> Result<Self> {
        options.validate()?;
        let reports = if shows_findings(options.view.layers) { takes.iter().map(check).collect() } else { Vec::new() };
        let mut viewer = Viewer::new(takes, options.view)?;
        for (take, report) in reports.into_iter().enumerate() {
            viewer.set_report(take, report);
        }
        viewer.act(Action::SetSpeed(options.speed));
        Ok(Self { viewer, warnings: Vec::new() })
    }

    /// Reads as much of the sources as `target` will show.
    pub fn read(sources: &[Source], read: ReadOptions, options: RenderOptions, target: &Target) -> Result<Self> {
        if let [file @ Source::File(_)] = sources
            && target.product == Product::Picture
            && !shows_whole_take(&options.view)
        {
            options.validate()?;
            return Ok(Self { viewer: start_of_take(file, read, options.view)?, warnings: Vec::new() });
        }
        let takes = sources.iter().map(|source| read::load(source, &read)).collect::<Result<Vec<_>>>()?;
        let warnings = takes.iter().flat_map(|take| take.warnings.iter().map(|text| format!("{}: {text}", take.name)));
        Ok(Self { warnings: warnings.collect(), ..Self::of(takes, options)? })
    }

    /// Why the picture may be wrong, a sentence each.
    pub fn warnings(&self) -> Vec<String> {
        [&self.warnings, self.viewer.warnings(), &self.viewer.doubt_texts()].concat()
    }

    /// After each picture of a film, `progress` is told how many are done, and of how many. If it breaks, the
    /// result is an error and no file is written.
    pub fn save(self, target: Target, progress: impl FnMut(usize, usize) -> ControlFlow<()>) -> Result<()> {
        let (viewer, Target { output, product }) = (self.viewer, target);
        match product {
            Product::Picture => {
                viewer.video_picture()?;
                output.write(|writer| Raster::of(&scene::draw(&viewer)).write_png(writer))
            }
            Product::Sheet(tiles) => output.write(|writer| export::write_sheet(writer, viewer, tiles)),
            Product::Gif => {
                let film = Film::new(viewer, GIF_RATES)?;
                output.write(|writer| export::write_gif(writer, film, progress))
            }
            Product::Mp4 => export::write_mp4(output, Film::new(viewer, MP4_RATES)?, progress),
        }
    }

    /// The bytes of a looping GIF. `progress` is as for `save`.
    #[cfg(any(test, feature = "internals"))]
    pub fn into_gif(self, progress: impl FnMut(usize, usize) -> ControlFlow<()>) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        export::write_gif(&mut bytes, Film::new(self.viewer, GIF_RATES)?, progress)?;
        Ok(bytes)
    }
}

/// Reads as far as the frame to show, and leaves the rest of a long file alone.
fn start_of_take(source: &Source, read: ReadOptions, view: ViewOptions) -> Result<Viewer> {
    let feeds = vec![(source.clone(), Feed::spawn(source.clone(), read))];
    // A session waits for a frame only if it is asked for one.
    let view = ViewOptions { frame: view.frame.or(Some(0)), ..view };
    let mut session = Session::new(feeds, view, &PlayOptions { check: false, ..PlayOptions::default() });
    session.wait_until_ready(Duration::MAX)?;
    session.into_viewer()
}

/// A picture with neither a HUD nor a timeline is meant for showing, not for judging.
fn shows_findings(layers: Layers) -> bool {
    layers.has(Layer::Hud) || layers.has(Layer::Timeline)
}

fn shows_whole_take(view: &ViewOptions) -> bool {
    shows_findings(view.layers) || view.layers.has(Layer::Minimap) || view.inspect.is_some()
}

fn require_within<T: PartialOrd + Display>(
    what: &str,
    values: impl IntoIterator<Item = T>,
    range: RangeInclusive<T>,
) -> Result<()> {
    match values.into_iter().find(|value| !range.contains(value)) {
        Some(value) => {
            Err(Error::new(format!("{what} must be from {} to {}, not {value}", range.start(), range.end())))
        }
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::demo;

    fn small() -> RenderOptions {
        RenderOptions { view: ViewOptions { size: [32, 24], ..Default::default() }, speed: 20.0, sheet: None }
    }

    #[test]
    fn a_gif_in_memory_reports_each_picture() {
        let mut reports = Vec::new();
        let gif = Rendering::of(vec![demo::recording()], small()).unwrap().into_gif(|done, total| {
            reports.push((done, total));
            ControlFlow::Continue(())
        });
        assert!(gif.unwrap().starts_with(b"GIF89a"));
        assert_eq!(reports, (1..=20).map(|done| (done, 20)).collect::<Vec<_>>());
    }

    #[test]
    fn a_cancelled_film_leaves_no_file() {
        let folder = tempfile::tempdir().unwrap();
        let target = Target::create(&folder.path().join("out.gif"), &small(), false, &[]).unwrap();
        let saved =
            Rendering::of(vec![demo::recording()], small()).unwrap().save(target, |_, _| ControlFlow::Break(()));
        assert!(saved.unwrap_err().to_string().contains("cancelled"));
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }

    #[test]
    fn options_out_of_range_are_refused() {
        let huge = RenderOptions { view: ViewOptions { size: [10, 90_000], ..Default::default() }, ..small() };
        for (options, cause) in
            [(huge, "1 to 8192, not 90000"), (RenderOptions { speed: f64::NAN, ..small() }, "speed")]
        {
            assert!(
                Rendering::of(vec![demo::recording()], options).is_err_and(|error| error.to_string().contains(cause))
            );
        }
    }
}

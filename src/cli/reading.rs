//! The flags that say how to read a file, which every command takes.

use std::path::{Path, PathBuf};

use super::print;
use super::viewing::number;
use crate::api::open::{self, ReadFlags};
use crate::detect::LayoutChoice;
use crate::error::Result;
use crate::model::{Recording, Unit, Up};
use crate::read::{Moment, ReadOptions, Separator, Source};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct ReadingArgs {
    /// Frame rate; replaces the file's timestamps [default: the file's own, or 30]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = number(0.001..=100_000.0))]
    fps: Option<f64>,
    /// A preset, such as kinect2, mediapipe33 or coco17, or a skeleton file
    #[arg(long, value_name = "NAME|FILE")]
    skeleton: Option<String>,
    /// The file's up axis: +x, -x, +y, -y, +z or -z
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true)]
    up: Option<Up>,
    /// The file's unit: m, cm, mm, in or none
    #[arg(long)]
    unit: Option<Unit>,
    /// Describe the columns if they are misread, as in skip=1,cells=xyzc,time=1
    #[arg(long, value_name = "SPEC")]
    layout: Option<LayoutChoice>,
    /// The column separator: a character, or the word tab or space
    #[arg(long, value_name = "C")]
    delimiter: Option<Separator>,
    /// How the file's text is encoded, such as windows-1252 or shift_jis [default: UTF-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The array, sheet or key to read, in a file that has several
    #[arg(long, value_name = "NAME")]
    select: Option<String>,
    /// Mirror the take, for left-handed coordinates such as Unity's
    #[arg(long)]
    mirror: bool,
    /// Stand the body upright, if the sensor was tilted
    #[arg(long)]
    level: bool,
    /// Treat joints with less confidence than this, from 0 to 1, as missing [default: 0]
    #[arg(long, value_name = "X", allow_negative_numbers = true, value_parser = number(0.0_f32..=1.0))]
    min_confidence: Option<f32>,
    /// Start at a frame (120) or a time (4s)
    #[arg(long, value_name = "T")]
    from: Option<Moment>,
    /// End with a frame (120) or before a time (4s)
    #[arg(long, value_name = "T")]
    to: Option<Moment>,
}

impl ReadingArgs {
    pub fn flags(&self) -> ReadFlags {
        let Self { fps, up, unit, delimiter, mirror, level, min_confidence, from, to, .. } = *self;
        let (skeleton, layout) = (self.skeleton.clone(), self.layout.clone());
        let (encoding, select) = (self.encoding.clone(), self.select.clone());
        ReadFlags {
            video_fps: None,
            fps,
            skeleton,
            up,
            unit,
            layout,
            delimiter,
            encoding,
            select,
            mirror,
            level,
            min_confidence,
            from,
            to,
        }
    }

    pub fn options(&self) -> Result<ReadOptions> {
        self.flags().options()
    }

    /// The files that these flags name, which are inputs too.
    pub fn files(&self) -> Vec<PathBuf> {
        self.flags().files()
    }

    /// Reads a whole take and prints its warnings.
    pub fn load(&self, path: &Path) -> Result<Recording> {
        open::open(&Source::from_argument(path), &self.options()?).inspect(print::warnings_of)
    }

    /// As `load`, for commands that would make a doubtful reading permanent.
    pub fn load_sure(&self, path: &Path) -> Result<Recording> {
        let take = self.load(path)?;
        open::require_sure(&take).map(|()| take)
    }
}

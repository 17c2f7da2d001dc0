//! Opening a take, and what a user may say about how to read it.

use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytes;
use serde::{Deserialize, Serialize};

use super::Tell;
#[cfg(feature = "internals")]
pub use crate::container::{Dimension, Metadata, Stamps, Tensor, Values};
use crate::detect::{LayoutChoice, Overrides, SkeletonChoice, skeleton_file};
use crate::error::{Error, Result};
use crate::flags::{self, Flags};
use crate::limits::MAX_SKELETON_BYTES;
use crate::model::{Recording, Unit, Up};
pub use crate::read::load as open;
use crate::read::{Moment, ReadOptions, Separator, Source};

/// Frames a second.
pub const RATE_RANGE: RangeInclusive<f64> = 0.001..=100_000.0;

// How to read a file. Every command takes these flags.
#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Reading")]
#[serde(default)]
pub struct ReadFlags {
    /// Frame rate; replaces the file's timestamps [default: the file's own]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub fps: Option<f64>,
    /// The rate of the video that the take is shown over, for a file that has no timing of its own.
    #[arg(skip)]
    #[serde(skip)]
    pub video_fps: Option<f64>,
    /// A preset, such as kinect2, mediapipe33 or coco17, or a skeleton file
    #[arg(long, value_name = "NAME|FILE")]
    pub skeleton: Option<String>,
    /// That skeleton, where many takes share one reading of its file.
    #[arg(skip)]
    #[serde(skip)]
    pub opened_skeleton: Option<SkeletonChoice>,
    /// The file's up axis: +x, -x, +y, -y, +z or -z
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true)]
    #[serde(with = "flags::text")]
    pub up: Option<Up>,
    /// The file's unit: m, cm, mm, in or none
    #[arg(long)]
    #[serde(with = "flags::text")]
    pub unit: Option<Unit>,
    /// Describe the columns if they are misread, as in skip=1,cells=xyzc,time=1
    #[arg(long, value_name = "SPEC")]
    #[serde(with = "flags::text")]
    pub layout: Option<LayoutChoice>,
    /// The column separator: a character, or the word tab or space
    #[arg(long, value_name = "C")]
    #[serde(with = "flags::text")]
    pub delimiter: Option<Separator>,
    /// How the file's text is encoded, such as windows-1252 or shift_jis [default: UTF-8]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,
    /// The array, sheet or key to read, in a file that has several
    #[arg(long, value_name = "NAME")]
    #[serde(with = "flags::text")]
    pub select: Option<String>,
    /// Mirror the take, for left-handed coordinates such as Unity's
    #[arg(long)]
    pub mirror: bool,
    /// Exchange the names of left and right, for a tracker that names the sides as a mirror shows them
    #[arg(long)]
    pub swap_sides: bool,
    /// Take the sides as they are, even if the body looks like a mirror image
    #[arg(long)]
    pub keep_sides: bool,
    /// Stand the body upright, if the sensor was tilted
    #[arg(long)]
    pub level: bool,
    /// Treat joints with less confidence than this, from 0 to 1, as missing [default: 0]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    #[serde(with = "flags::text")]
    pub min_confidence: Option<f32>,
    /// Start at a frame (120) or a time (4s)
    #[arg(long, value_name = "T")]
    #[serde(with = "flags::text", rename = "from_")]
    pub from: Option<Moment>,
    /// End with a frame (120) or before a time (4s)
    #[arg(long, value_name = "T")]
    #[serde(with = "flags::text")]
    pub to: Option<Moment>,
}

impl Flags for ReadFlags {
    fn validate(&self) -> Result<()> {
        flags::require_within("--fps", self.fps, RATE_RANGE)?;
        flags::require_within("--min-confidence", self.min_confidence, 0.0..=1.0)?;
        flags::require_apart([("--keep-sides", self.keep_sides), ("--swap-sides", self.swap_sides)])
    }
}

impl ReadFlags {
    /// Reads the skeleton file, if one is named.
    pub fn options(&self) -> Result<ReadOptions> {
        self.validate()?;
        let Self { fps, up, unit, mirror, swap_sides, keep_sides, level, from, to, video_fps: usual_fps, .. } = *self;
        let choose = |name| self.opened_skeleton.clone().map_or_else(|| choose_skeleton(name), Ok);
        let skeleton = self.skeleton.as_deref().map(choose).transpose()?;
        Ok(ReadOptions {
            overrides: Overrides { fps, skeleton, up, unit, mirror, swap_sides, keep_sides, level, usual_fps },
            layout: self.layout.clone(),
            separator: self.delimiter,
            encoding: self.encoding.as_deref().map(choose_encoding).transpose()?,
            select: self.select.clone(),
            min_confidence: self.min_confidence.unwrap_or(0.0),
            from,
            to,
            ..ReadOptions::default()
        })
    }

    /// The files that these flags name, which are inputs too.
    pub fn files(&self) -> Vec<PathBuf> {
        self.skeleton.iter().filter(|name| SkeletonChoice::by_name(name).is_none()).map(PathBuf::from).collect()
    }
}

/// As `open`, and tells what was wrong with the file.
pub fn open_and_warn(source: &Source, options: &ReadOptions, tell: Tell) -> Result<Recording> {
    open(source, options).inspect(|take| super::warn(&take.name, &take.warnings, tell))
}

fn choose_encoding(name: &str) -> Result<&'static Encoding> {
    // Python spells some names with other hyphens: `latin-1`, `utf_8`.
    let spellings = [name.to_owned(), name.replace('_', "-"), name.replace(['-', '_'], "")];
    spellings.iter().find_map(|label| Encoding::for_label_no_replacement(label.as_bytes())).ok_or_else(|| {
        Error::new(format!("--encoding {name} is not a known encoding"))
            .hint("use a name such as windows-1252, windows-1251, shift_jis, gbk, euc-kr or utf-16le")
    })
}

fn choose_skeleton(name: &str) -> Result<SkeletonChoice> {
    if let Some(choice) = SkeletonChoice::by_name(name) {
        return Ok(choice);
    }
    let file = File::open(name).map_err(|error| {
        let cause =
            format!("--skeleton {name} is neither a preset nor a file that can be opened ({})", Error::from(error));
        Error::new(cause).hint(format!("the presets are {}", SkeletonChoice::names().join(", ")))
    })?;
    let mut bytes = Vec::new();
    let read = DecodeReaderBytes::new(file).take(MAX_SKELETON_BYTES as u64 + 1).read_to_end(&mut bytes);
    let skeleton = read.map_err(Error::from).and_then(|_| skeleton_file::parse(&String::from_utf8_lossy(&bytes)));
    skeleton.map(SkeletonChoice::Given).map_err(|error| error.in_file(name))
}

//! The flags that say how to read a file, which every command takes.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;

use super::print;
use super::viewing::number;
use crate::detect::{LayoutChoice, Overrides, SkeletonChoice, skeleton_file};
use crate::error::{Error, Result};
use crate::io::{self, Moment, ReadOptions, Separator, Source};
use crate::limits::MAX_SKELETON_BYTES;
use crate::model::{Recording, Unit, Up};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct ReadingArgs {
    /// Frames a second, in place of the file's timing [default: the file's, else 30]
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
    /// What the columns are, as in skip=1,cells=xyzc,time=1
    #[arg(long, value_name = "SPEC")]
    layout: Option<LayoutChoice>,
    /// What separates the cells: a character, tab or space
    #[arg(long, value_name = "C")]
    delimiter: Option<Separator>,
    /// Flip left-handed data, such as Unity's
    #[arg(long)]
    mirror: bool,
    /// Undo a sensor's tilt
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
    pub fn options(&self) -> Result<ReadOptions> {
        let Self { fps, up, unit, mirror, level, from, to, .. } = *self;
        let skeleton = self.skeleton.as_deref().map(choose_skeleton).transpose()?;
        Ok(ReadOptions {
            overrides: Overrides { fps, skeleton, up, unit, mirror, level },
            layout: self.layout.clone(),
            separator: self.delimiter,
            min_confidence: self.min_confidence.unwrap_or(0.0),
            from,
            to,
            untransformed: false,
        })
    }

    /// The flags that were given, quoted for a shell, so that a suggested command reads the file the same way.
    pub fn words(&self) -> Vec<String> {
        fn valued(flag: &str, value: &Option<impl ToString>) -> Option<String> {
            Some(format!("--{flag} {}", print::shell_word(&value.as_ref()?.to_string())))
        }
        let words = [
            valued("fps", &self.fps),
            valued("skeleton", &self.skeleton),
            valued("up", &self.up),
            valued("unit", &self.unit),
            valued("layout", &self.layout),
            valued("delimiter", &self.delimiter),
            self.mirror.then(|| "--mirror".into()),
            self.level.then(|| "--level".into()),
            valued("min-confidence", &self.min_confidence),
            valued("from", &self.from),
            valued("to", &self.to),
        ];
        words.into_iter().flatten().collect()
    }

    /// The files that these flags name, which are inputs too.
    pub fn files(&self) -> Vec<PathBuf> {
        self.skeleton.iter().filter(|name| SkeletonChoice::by_name(name).is_none()).map(PathBuf::from).collect()
    }

    /// Reads a whole take and prints its warnings.
    pub fn load(&self, path: &Path) -> Result<Recording> {
        let take = io::load(&Source::from_argument(path), &self.options()?)?;
        print::warnings_of(&take);
        Ok(take)
    }

    /// As `load`, for commands that would make a doubtful reading permanent.
    pub fn load_sure(&self, path: &Path) -> Result<Recording> {
        let take = self.load(path)?;
        if let Some(doubt) = take.reading.doubts().next() {
            let topic = doubt.topic.name();
            return Err(Error::new(format!("unsure of the {topic}: {}", doubt.evidence)).in_file(&take.name).hint(
                format!("settle it with --{topic}; the best guess is --{topic} {}", print::shell_word(&doubt.value)),
            ));
        }
        Ok(take)
    }
}

fn choose_skeleton(name: &str) -> Result<SkeletonChoice> {
    if let Some(choice) = SkeletonChoice::by_name(name) {
        return Ok(choice);
    }
    let file = File::open(name).map_err(|error| {
        let cause = format!("--skeleton {name} is no preset, and no file that opens ({})", Error::from(error));
        Error::new(cause).hint(format!("the presets are {}", SkeletonChoice::names().join(", ")))
    })?;
    let mut bytes = Vec::new();
    let read = DecodeReaderBytes::new(file).take(MAX_SKELETON_BYTES as u64 + 1).read_to_end(&mut bytes);
    let skeleton = read.map_err(Error::from).and_then(|_| skeleton_file::parse(&String::from_utf8_lossy(&bytes)));
    skeleton.map(SkeletonChoice::Given).map_err(|error| error.in_file(name))
}

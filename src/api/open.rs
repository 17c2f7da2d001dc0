//! Opening a take, and what a user may say about how to read it.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytes;

use super::shell::shell_word;
#[cfg(feature = "internals")]
pub use crate::container::{Dimension, Metadata, Stamps, Tensor, Values};
use crate::detect::{LayoutChoice, Overrides, SkeletonChoice, skeleton_file};
use crate::error::{Error, Result};
use crate::limits::MAX_SKELETON_BYTES;
use crate::model::{Recording, Unit, Up};
use crate::read::{self, Moment, ReadOptions, Separator, Source};

/// The reading flags, as the user gave them.
#[derive(Debug, Clone, Default)]
pub struct ReadFlags {
    pub fps: Option<f64>,
    /// The rate of the video that the take is shown over, for a file that has no timing of its own.
    pub video_fps: Option<f64>,
    /// A preset's name, or the path of a skeleton file.
    pub skeleton: Option<String>,
    pub up: Option<Up>,
    pub unit: Option<Unit>,
    pub layout: Option<LayoutChoice>,
    pub delimiter: Option<Separator>,
    /// A label such as `windows-1252` or `shift_jis`.
    pub encoding: Option<String>,
    pub select: Option<String>,
    pub mirror: bool,
    pub level: bool,
    pub min_confidence: Option<f32>,
    pub from: Option<Moment>,
    pub to: Option<Moment>,
}

impl ReadFlags {
    pub fn options(&self) -> Result<ReadOptions> {
        let Self { fps, up, unit, mirror, level, from, to, .. } = *self;
        let skeleton = self.skeleton.as_deref().map(choose_skeleton).transpose()?;
        Ok(ReadOptions {
            overrides: Overrides {
                fps,
                skeleton,
                up,
                unit,
                mirror,
                level,
                usual_fps: self.video_fps,
                ..Overrides::default()
            },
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

    /// The flags as words of a command, so that a suggested command reads the file the same way.
    pub fn words(&self) -> Vec<String> {
        fn valued(flag: &str, value: &Option<impl ToString>) -> Vec<String> {
            value.iter().flat_map(|value| [format!("--{flag}"), value.to_string()]).collect()
        }
        let switch = |flag: &str, is_on: bool| is_on.then(|| format!("--{flag}")).into_iter().collect();
        [
            valued("fps", &self.fps),
            valued("skeleton", &self.skeleton),
            valued("up", &self.up),
            valued("unit", &self.unit),
            valued("layout", &self.layout),
            valued("delimiter", &self.delimiter),
            valued("encoding", &self.encoding),
            valued("select", &self.select),
            switch("mirror", self.mirror),
            switch("level", self.level),
            valued("min-confidence", &self.min_confidence),
            valued("from", &self.from),
            valued("to", &self.to),
        ]
        .concat()
    }

    /// The files that these flags name, which are inputs too.
    pub fn files(&self) -> Vec<PathBuf> {
        self.skeleton.iter().filter(|name| SkeletonChoice::by_name(name).is_none()).map(PathBuf::from).collect()
    }
}

/// Reads a whole take. It has at least one frame and one body.
pub fn open(source: &Source, options: &ReadOptions) -> Result<Recording> {
    read::load(source, options)
}

/// Reads an array in memory as if it were a file called `name`.
#[cfg(feature = "internals")]
pub fn open_tensor(name: &str, tensor: Tensor, options: &ReadOptions) -> Result<Recording> {
    read::load_tensor(name, tensor, options)
}

/// Refuses a doubtful reading, before a job that would make it permanent.
pub fn require_sure(take: &Recording) -> Result<()> {
    let Some(doubt) = take.reading.doubts().next() else { return Ok(()) };
    let topic = doubt.topic.name();
    let hint = format!(
        "look at the take in the player, and then add --{topic}; the best guess is --{topic} {}",
        shell_word(&doubt.value)
    );
    Err(Error::new(format!("unsure of the {}: {}", doubt.topic.description(), doubt.evidence))
        .in_file(&take.name)
        .hint(hint))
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

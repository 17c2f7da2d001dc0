//! The flags that say how to show takes, for playing and for drawing to a file.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::open::{ReadFlags, open};
use super::repair::RepairFlags;
use super::{Notice, Tell};
use crate::character::Puppet;
use crate::error::{Error, Result};
use crate::flags::{self, Flags};
use crate::limits::MAX_PICTURE_SIDE;
use crate::read::Source;
use crate::video::{Clip, Footage, mean_rate};
use crate::viewer::{FOV_RANGE, Layer, Layers, Room, Theme, View, ViewOptions};

/// In degrees.
const YAW_RANGE: RangeInclusive<f32> = -360.0..=360.0;
const PITCH_RANGE: RangeInclusive<f32> = -90.0..=90.0;

#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Viewing")]
#[serde(default)]
pub struct ViewFlags {
    /// The width and height of the picture in pixels [default: 1080x720]
    #[arg(long, value_name = "WxH")]
    #[serde(with = "flags::text")]
    pub size: Option<Size>,
    /// The frame to show first, counting from 0
    #[arg(long, value_name = "N")]
    pub frame: Option<usize>,
    /// Look from this side of the body
    #[arg(long, ignore_case = true)]
    pub view: Option<View>,
    /// Turn the camera this far around the body, from its front towards its left
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
    pub yaw: Option<f32>,
    /// Raise the camera this far above the horizon
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
    pub pitch: Option<f32>,
    /// The horizontal field of view
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
    pub fov: Option<f32>,
    /// Use a parallel projection, with a scale bar
    #[arg(long)]
    pub parallel: bool,
    /// Keep the body centred
    #[arg(long)]
    pub track: bool,
    /// Show the scene as in a mirror; the data stays as it is
    #[arg(long)]
    pub mirror_view: bool,
    /// Draw on a dark or a light background [default: dark]
    #[arg(long, ignore_case = true)]
    pub theme: Option<Theme>,
    /// Show the take, cleaned, on this character: a .glb, .gltf, .vrm or .fbx file, or the word mannequin
    #[arg(long, value_name = "FILE")]
    pub character: Option<PathBuf>,
    /// With --character: do not clean the take
    #[arg(long)]
    pub as_recorded: bool,
    /// Draw the room of this floor plan around the take
    #[arg(long, value_name = "FILE")]
    pub room: Option<PathBuf>,
    /// Show 2D keypoints over the video that they were measured in; this needs the ffmpeg program
    #[arg(long, value_name = "CLIP")]
    pub video: Option<PathBuf>,
    /// Pair each pose with a frame this much later in the video, or earlier if it is negative [default: 0]
    #[arg(long, value_name = "FRAMES", allow_negative_numbers = true)]
    pub video_offset: Option<i32>,
    /// The size of the pictures that the tracker saw, if the video has been resized since
    #[arg(long, value_name = "WxH")]
    #[serde(with = "flags::text")]
    pub video_size: Option<Size>,
    /// Align the other takes with the first, in time and space
    #[arg(long)]
    pub align: bool,
    /// With --align: also speed the other takes up and slow them down, to match two performances of one movement
    #[arg(long)]
    pub warp: bool,
    /// Show the numbers and a plot of this joint, or plot this analog channel or model output of a C3D file
    #[arg(long, value_name = "JOINT")]
    #[serde(with = "flags::text")]
    pub inspect: Option<String>,
    /// Turn layers on
    #[arg(long, value_name = "LAYER,...", value_delimiter = ',', ignore_case = true)]
    pub show: Vec<Layer>,
    /// Turn layers off
    #[arg(long, value_name = "LAYER,...", value_delimiter = ',', ignore_case = true)]
    pub hide: Vec<Layer>,
}

/// A picture's width and height in pixels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Size(pub [u32; 2]);

impl Flags for ViewFlags {
    fn validate(&self) -> Result<()> {
        flags::require_within("--yaw", self.yaw, YAW_RANGE)?;
        flags::require_within("--pitch", self.pitch, PITCH_RANGE)?;
        flags::require_within("--fov", self.fov, FOV_RANGE)?;
        flags::require_with(("--video-offset", self.video_offset.is_some()), ("--video", self.video.is_some()))?;
        flags::require_with(("--video-size", self.video_size.is_some()), ("--video", self.video.is_some()))?;
        flags::require_with(("--as-recorded", self.as_recorded), ("--character", self.character.is_some()))?;
        flags::require_with(("--warp", self.warp), ("--align", self.align))
    }
}

impl ViewFlags {
    /// Reads the character, the room and the video, if there are any. A video lends its frame rate to `reading`.
    pub fn options(&self, sources: &[Source], reading: &mut ReadFlags, tell: Tell) -> Result<ViewOptions> {
        self.validate()?;
        let footage = self.video.as_deref().map(|path| self.footage(path, sources, reading)).transpose()?;
        let room = self.room.as_deref().map(Room::load).transpose()?;
        room.iter().flat_map(|room| room.warnings.clone()).map(Notice::Warning).for_each(tell);
        let character = self.character.as_deref().map(Puppet::open).transpose()?.map(Arc::new);
        let solid = character.as_ref().map(|_| Layer::Solid);
        let layers = Layers::default().with(solid.as_slice()).with(&self.show).without(&self.hide);
        let Self { view, yaw, pitch, fov, parallel, track, mirror_view: mirror, frame, align, warp, .. } = *self;
        let (size, theme) = (self.size.map(|size| size.0), self.theme.unwrap_or_default());
        let camera = ViewOptions { size, view, yaw, pitch, fov, parallel, track, mirror, ..ViewOptions::default() };
        let inspect = self.inspect.clone();
        Ok(ViewOptions { frame, align, warp, theme, room, character, footage, inspect, layers, ..camera })
    }

    /// Fits the video to the first of `sources`, and gives `reading` its rate for takes that have no timing.
    fn footage(&self, video: &Path, sources: &[Source], reading: &mut ReadFlags) -> Result<Arc<Footage>> {
        let Some(source @ (Source::File(_) | Source::Loaded(_))) = sources.first() else {
            return Err(Error::new("--video needs the keypoints in a finished file")
                .hint("name the file, as in: skelplay keypoints.csv --video clip.mp4"));
        };
        let clip = Clip::open(video).map_err(|error| error.in_file(video.display()))?;
        reading.video_fps = mean_rate(&clip.elapsed());
        // The pairing needs the whole take, so that a part of it keeps its place in the video.
        let take = open(source, &ReadFlags { from: None, to: None, ..reading.clone() }.options()?)?;
        Footage::new(clip, &take, self.video_offset.unwrap_or(0), self.video_size.map(|size| size.0)).map(Arc::new)
    }

    /// A character shows a take as `convert` would write it.
    pub fn repairs(&self) -> RepairFlags {
        RepairFlags { clean: self.character.is_some() && !self.as_recorded, ..RepairFlags::default() }
    }

    /// The files that these flags name, which are inputs too.
    pub fn files(&self) -> Vec<PathBuf> {
        self.room.iter().chain(&self.video).chain(&self.character).cloned().collect()
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_PICTURE_SIDE).contains(side));
        let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
        let usage = || format!("use a width and a height from 1 to {MAX_PICTURE_SIDE} pixels, such as 1920x1080");
        size.map(Self).ok_or_else(usage)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.0[0], self.0[1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_is_two_sides_within_the_limit() {
        assert_eq!(["640x480", "1 X 1"].map(str::parse), [Ok(Size([640, 480])), Ok(Size([1, 1]))]);
        for text in ["90000x90000", "0x5", "640", "-1x5", "1x2x3"] {
            assert!(text.parse::<Size>().is_err_and(|error| error.contains("1 to 8192")), "{text}");
        }
    }

    #[test]
    fn what_is_not_a_number_is_in_no_range() {
        for fov in [f32::NAN, f32::INFINITY, 180.0, 0.0] {
            assert!(ViewFlags { fov: Some(fov), ..ViewFlags::default() }.validate().is_err());
        }
    }
}

//! The flags that say how to show takes, for playing and for `render`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::print;
use crate::api::footage::Video;
use crate::api::open::ReadFlags;
use crate::api::render::{PITCH_RANGE, YAW_RANGE};
use crate::error::Result;
use crate::limits::MAX_PICTURE_SIDE;
use crate::read::Source;
use crate::viewer::{FOV_RANGE, Layer, Layers, Room, Theme, View, ViewOptions};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Viewing")]
pub struct ViewingArgs {
    /// The width and height of the picture in pixels [default: 1080x720]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// The frame to show first, counting from 0
    #[arg(long, value_name = "N")]
    frame: Option<usize>,
    /// Look from this side of the body
    #[arg(long, ignore_case = true)]
    view: Option<View>,
    /// Turn the camera this far around the body, from its front towards its left
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = number(YAW_RANGE))]
    yaw: Option<f32>,
    /// Raise the camera this far above the horizon
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = number(PITCH_RANGE))]
    pitch: Option<f32>,
    /// The horizontal field of view
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = number(FOV_RANGE))]
    fov: Option<f32>,
    /// Use a parallel projection, with a scale bar
    #[arg(long)]
    parallel: bool,
    /// Keep the body centred
    #[arg(long)]
    track: bool,
    /// Show the scene as in a mirror; the data stays as it is
    #[arg(long)]
    mirror_view: bool,
    /// Draw on a dark or a light background
    #[arg(long, default_value = "dark", ignore_case = true)]
    theme: Theme,
    /// Draw the room of this floor plan around the take
    #[arg(long, value_name = "FILE")]
    room: Option<PathBuf>,
    /// Show 2D keypoints over the video that they were measured in; this needs the ffmpeg program
    #[arg(long, value_name = "CLIP")]
    video: Option<PathBuf>,
    /// Pair each pose with a frame this much later in the video, or earlier if it is negative
    #[arg(long, value_name = "FRAMES", default_value = "0", allow_negative_numbers = true, requires = "video")]
    video_offset: i32,
    /// The size of the pictures that the tracker saw, if the video has been resized since
    #[arg(long, value_name = "WxH", value_parser = size, requires = "video")]
    video_size: Option<[u32; 2]>,
    /// Align the other takes with the first, in time and space
    #[arg(long)]
    align: bool,
    /// With --align: also speed the other takes up and slow them down, to match two performances of one movement
    #[arg(long, requires = "align")]
    warp: bool,
    /// Show the numbers and a plot of this joint
    #[arg(long, value_name = "JOINT")]
    inspect: Option<String>,
    /// Turn layers on
    #[arg(long, value_name = "LAYER,...", value_delimiter = ',', ignore_case = true)]
    show: Vec<Layer>,
    /// Turn layers off
    #[arg(long, value_name = "LAYER,...", value_delimiter = ',', ignore_case = true)]
    hide: Vec<Layer>,
}

impl ViewingArgs {
    /// Reads the room and the video, if there are any. A video lends its frame rate to `flags`.
    pub fn options(&self, sources: &[Source], flags: &mut ReadFlags) -> Result<ViewOptions> {
        let video = self.video.as_deref().map(|path| Video { path, offset: self.video_offset, size: self.video_size });
        let footage = video.map(|video| video.open_for(sources, flags)).transpose()?;
        let room = self.room.as_deref().map(Room::load).transpose()?;
        room.iter().flat_map(|room| &room.warnings).for_each(print::warning);
        Ok(ViewOptions {
            size: self.size.unwrap_or(ViewOptions::default().size),
            frame: self.frame,
            view: self.view,
            yaw: self.yaw,
            pitch: self.pitch,
            fov: self.fov,
            parallel: self.parallel,
            track: self.track,
            mirror: self.mirror_view,
            theme: self.theme,
            room,
            footage,
            align: self.align,
            warp: self.warp,
            inspect: self.inspect.clone(),
            layers: Layers::default().with(&self.show).without(&self.hide),
        })
    }

    pub fn has_size(&self) -> bool {
        self.size.is_some()
    }

    pub fn aligns(&self) -> bool {
        self.align
    }

    /// The files that these flags name, which are inputs too.
    pub fn files(&self) -> Vec<PathBuf> {
        self.room.iter().chain(&self.video).cloned().collect()
    }
}

/// A parser for a number within a range.
pub fn number<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: std::str::FromStr + std::fmt::Display + PartialOrd + Clone,
{
    move |text| {
        let number = text.trim().parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("use a number from {} to {}", range.start(), range.end()))
    }
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = number(1..=MAX_PICTURE_SIDE);
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width).ok()?, side(height).ok()?]));
    sides.ok_or_else(|| format!("use a width and a height from 1 to {MAX_PICTURE_SIDE} pixels, such as 1920x1080"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_is_two_sides_within_the_limit() {
        assert_eq!([size("640x480"), size("1 X 1")], [Ok([640, 480]), Ok([1, 1])]);
        for text in ["90000x90000", "0x5", "640", "-1x5", "1x2x3"] {
            assert!(size(text).is_err_and(|error| error.contains("1 to 8192")), "{text}");
        }
    }

    #[test]
    fn angles_reach_the_options() {
        use clap::{Args, FromArgMatches};
        let command = ViewingArgs::augment_args(clap::Command::new("skelplay"));
        let matches = command.get_matches_from(["skelplay", "--yaw", "-30", "--pitch", "45", "--fov", "60"]);
        let options = ViewingArgs::from_arg_matches(&matches).unwrap().options(&[], &mut ReadFlags::default()).unwrap();
        assert_eq!([options.yaw, options.pitch, options.fov], [Some(-30.0), Some(45.0), Some(60.0)]);
    }

    #[test]
    fn what_is_not_a_number_is_in_no_range() {
        assert!(["NaN", "inf", "180", "0", "wide"].into_iter().all(|text| number(FOV_RANGE)(text).is_err()));
    }
}

//! Opening the video that a take's keypoints were measured in.

use std::path::Path;
use std::sync::Arc;

use super::open::{ReadFlags, open};
use crate::error::{Error, Result};
use crate::read::Source;
use crate::video::{Clip, Footage, mean_rate};

/// What the user has said about a video.
pub struct Video<'a> {
    pub path: &'a Path,
    /// How many frames later in the video each pose belongs.
    pub offset: i32,
    /// The size of the pictures that the tracker saw, if it is not the video's.
    pub size: Option<[u32; 2]>,
}

impl Video<'_> {
    /// Fits the video to the first of `sources`, and gives `flags` its rate for takes that have no timing.
    pub fn open_for(&self, sources: &[Source], flags: &mut ReadFlags) -> Result<Arc<Footage>> {
        let Some(source @ (Source::File(_) | Source::Loaded(_))) = sources.first() else {
            return Err(Error::new("--video needs the keypoints in a finished file")
                .hint("name the file, as in: skelplay keypoints.csv --video clip.mp4"));
        };
        let clip = Clip::open(self.path).map_err(|error| error.in_file(self.path.display()))?;
        flags.video_fps = mean_rate(&clip.elapsed());
        // The pairing needs the whole take, so that a part of it keeps its place in the video.
        let take = open(source, &ReadFlags { from: None, to: None, ..flags.clone() }.options()?)?;
        Footage::new(clip, &take, self.offset, self.size).map(Arc::new)
    }
}

//! The video that 2D keypoints were measured in, and the `ffmpeg` program through which it is read.

mod clip;
mod decoder;
pub mod ffmpeg;
mod index;
mod pairing;
mod placement;

use glam::{UVec2, Vec2};

use crate::error::{Error, Result};
use crate::model::{Recording, Space};
pub use clip::Clip;
use pairing::Pairing;
pub use pairing::mean_rate;
use placement::Placement;
pub use placement::Plane;

/// An opaque picture.
#[derive(Debug, PartialEq, Eq)]
pub struct Picture {
    pub size: [u32; 2],
    /// Rows of pixels, top row first.
    pub rgba: Vec<u8>,
}

/// A clip, fitted in time and place to the take that was measured in it.
#[derive(Debug)]
pub struct Footage {
    take_name: String,
    pub clip: Clip,
    pairing: Pairing,
    placement: Placement,
    /// Why the keypoints may not lie on their footage, a sentence each.
    pub doubts: Vec<String>,
}

impl Footage {
    /// `take` is the whole of its file. `offset` is in frames of the clip, and `tracked_size` is what the tracker saw.
    pub fn new(mut clip: Clip, take: &Recording, offset: i32, tracked_size: Option<[u32; 2]>) -> Result<Self> {
        if take.reading.space == Space::Solid {
            return Err(Error::new("--video needs 2D keypoints, but this take has 3D positions")
                .in_file(&take.name)
                .hint("open the file in which the tracker saved pixel coordinates, or leave out --video"));
        }
        let (pairing, of_time) = Pairing::new(take, &clip.elapsed(), offset);
        let (placement, of_place) =
            Placement::new(take, clip.size().into(), clip.index.stored_size.into(), tracked_size.map(UVec2::from));
        clip.as_stored = placement.as_stored;
        let doubts = of_time.into_iter().chain(of_place).collect();
        Ok(Self { take_name: take.name.clone(), clip, pairing, placement, doubts })
    }

    pub fn belongs_to(&self, take: &Recording) -> bool {
        take.name == self.take_name
    }

    /// Width and height in pixels.
    pub fn size(&self) -> Vec2 {
        UVec2::from(self.clip.size()).as_vec2()
    }

    pub fn plane(&self, take: &Recording) -> Plane {
        self.placement.plane(&take.reading)
    }

    /// The clip's frame in which a frame of the take was measured, unless the clip does not reach that far.
    pub fn frame_for(&self, take: &Recording, frame: usize) -> Option<usize> {
        self.pairing.frame_for(take, frame).filter(|&frame| frame < self.clip.index.times.len())
    }
}

//! What the user asks of the view before anything is shown.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::room::Room;
use crate::character::Puppet;
use crate::video::Footage;

/// Width and height in pixels.
pub const DEFAULT_SIZE: [u32; 2] = [1080, 720];

#[derive(Debug, Clone, Default)]
pub struct ViewOptions {
    /// Width and height in pixels.
    pub size: Option<[u32; 2]>,
    /// The frame of the first take to start at.
    pub frame: Option<usize>,
    pub view: Option<View>,
    /// Degrees around the body from its front, towards its left.
    pub yaw: Option<f32>,
    /// Degrees above the horizon.
    pub pitch: Option<f32>,
    /// The horizontal field of view in degrees.
    pub fov: Option<f32>,
    pub parallel: bool,
    pub track: bool,
    pub mirror: bool,
    pub theme: Theme,
    pub room: Option<Room>,
    /// What the solid layer shows in place of the mannequin.
    pub character: Option<Arc<Puppet>>,
    /// The video to show behind the first take.
    pub footage: Option<Arc<Footage>>,
    /// Whether to bring the other takes onto the first in time and space.
    pub align: bool,
    /// Whether aligning may also speed a take up and slow it down, to match another performance.
    pub warp: bool,
    /// The name of the joint to select.
    pub inspect: Option<String>,
    pub layers: Layers,
}

/// A side of the body to look from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum View {
    Front,
    Side,
    Top,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    Dark,
    Light,
}

/// In the order of the window's menu, and displayed as it names them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    #[strum(to_string = "Character")]
    Solid,
    #[strum(to_string = "Skeleton over it")]
    Skeleton,
    Floor,
    #[strum(to_string = "Foot pads")]
    Pads,
    #[strum(to_string = "Force plates")]
    Plates,
    Trails,
    Ghosts,
    #[strum(to_string = "Joint names")]
    Names,
    Axes,
    Room,
    Video,
    Minimap,
    #[strum(to_string = "Field of view")]
    Fov,
    #[strum(to_string = "Captions (HUD)")]
    Hud,
    Timeline,
}

/// The layers that are on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Layers(u16);

impl Layers {
    pub const NONE: Self = Self(0);

    pub fn has(self, layer: Layer) -> bool {
        self.0 & (1 << layer as u16) != 0
    }

    pub fn with(self, layers: &[Layer]) -> Self {
        Self(layers.iter().fold(self.0, |bits, &layer| bits | 1 << layer as u16))
    }

    pub fn without(self, layers: &[Layer]) -> Self {
        Self(self.0 & !Self::NONE.with(layers).0)
    }

    pub fn toggle(&mut self, layer: Layer) {
        self.0 ^= 1 << layer as u16;
    }
}

impl Default for Layers {
    fn default() -> Self {
        use Layer::{Axes, Floor, Hud, Pads, Plates, Room, Timeline, Video};
        Self::NONE.with(&[Pads, Plates, Floor, Axes, Hud, Timeline, Room, Video])
    }
}

//! The repairs, and which of them a user asks for.

use serde::{Deserialize, Serialize};
use strum::{EnumMessage, IntoStaticStr};

use crate::analysis::repair::Demand;
use crate::api::open::RATE_RANGE;
use crate::error::Result;
use crate::flags::{self, Flags};

/// One repair. Those that replace single samples come first. Users see each one's comment, as they see a flag's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr, EnumMessage)]
#[strum(serialize_all = "kebab-case")]
pub enum Repair {
    /// Undo swaps of limbs, markers and people
    Unswap,
    /// Remove spikes, where a joint jumps away for a moment
    Despike,
    /// Fill short gaps and lost frames
    FillGaps,
    /// Remove jitter, with no lag
    Smooth,
    /// Give each bone one length
    FixBones,
    /// Level the floor and put it at y = 0
    Ground,
    /// Stop planted feet from sliding or sinking
    LockFeet,
}

impl Repair {
    pub const ALL: [Self; 7] =
        [Self::Unswap, Self::Despike, Self::FillGaps, Self::Smooth, Self::FixBones, Self::Ground, Self::LockFeet];

    /// Its flag, without the dashes in front.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// What it does, in a line of help.
    pub fn purpose(self) -> &'static str {
        self.get_documentation().unwrap_or_default()
    }
}

// The repairs that a user asks for.
#[derive(Debug, Clone, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Repair")]
#[serde(default)]
pub struct RepairFlags {
    /// Bring the take nearest to the true movement: swaps, gaps, spikes, bones, jitter, feet and floor
    #[arg(long)]
    pub clean: bool,
    /// Replace only the points that are lost or that no body could have made
    #[arg(long = "repair")]
    #[serde(rename = "repair")]
    pub as_needed: bool,
    #[arg(long, help = Repair::Unswap.purpose())]
    pub unswap: bool,
    #[arg(long, help = Repair::Despike.purpose())]
    pub despike: bool,
    /// Fill gaps and lost frames of up to this many seconds [default: 0.33]
    #[arg(long, value_name = "SECONDS", require_equals = true)]
    #[serde(with = "flags::switch_or_number")]
    pub fill_gaps: Option<Option<f64>>,
    /// Remove jitter as the noise calls for, or above this frequency with a zero-lag Butterworth filter
    #[arg(long, value_name = "HZ", require_equals = true)]
    #[serde(with = "flags::switch_or_number")]
    pub smooth: Option<Option<f64>>,
    #[arg(long, help = Repair::FixBones.purpose())]
    pub fix_bones: bool,
    #[arg(long, help = Repair::Ground.purpose())]
    pub ground: bool,
    #[arg(long, help = Repair::LockFeet.purpose())]
    pub lock_feet: bool,
}

impl Flags for RepairFlags {
    fn validate(&self) -> Result<()> {
        flags::require_within("--fill-gaps", self.fill_gaps.flatten(), 0.001..=1e6)?;
        flags::require_within("--smooth", self.smooth.flatten(), RATE_RANGE)
    }
}

impl RepairFlags {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn has(&self, repair: Repair) -> bool {
        match repair {
            Repair::Unswap => self.unswap,
            Repair::Despike => self.despike,
            Repair::FillGaps => self.fill_gaps.is_some(),
            Repair::Smooth => self.smooth.is_some(),
            Repair::FixBones => self.fix_bones,
            Repair::Ground => self.ground,
            Repair::LockFeet => self.lock_feet,
        }
    }

    /// Whether a repair is to be applied, and why. `--repair` includes those that replace single samples.
    pub(super) fn demand(&self, repair: Repair) -> Option<Demand> {
        let is_implied = self.clean || (self.as_needed && repair <= Repair::FillGaps);
        self.has(repair).then_some(Demand::Named).or(is_implied.then_some(Demand::Implied))
    }

    pub fn set(&mut self, repair: Repair, is_on: bool) {
        match repair {
            Repair::Unswap => self.unswap = is_on,
            Repair::Despike => self.despike = is_on,
            Repair::FillGaps => self.fill_gaps = is_on.then_some(None),
            Repair::Smooth => self.smooth = is_on.then_some(None),
            Repair::FixBones => self.fix_bones = is_on,
            Repair::Ground => self.ground = is_on,
            Repair::LockFeet => self.lock_feet = is_on,
        }
    }
}

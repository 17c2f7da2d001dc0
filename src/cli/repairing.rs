//! The flags that repair a take.

use crate::api::repair::{Repair, RepairFlags};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Repair")]
pub struct RepairArgs {
    /// Bring the take nearest to the true movement: swaps, gaps, spikes, bones, jitter, feet and floor
    #[arg(long)]
    clean: bool,
    /// Replace only the points that are lost or that no body could have made
    #[arg(long)]
    repair: bool,
    #[arg(long, help = Repair::Unswap.purpose())]
    unswap: bool,
    #[arg(long, help = Repair::Despike.purpose())]
    despike: bool,
    /// Fill gaps and lost frames of up to this many seconds [default: 0.33]
    #[arg(long, value_name = "SECONDS", require_equals = true, value_parser = above_zero)]
    fill_gaps: Option<Option<f64>>,
    /// Remove jitter above this frequency with a zero-lag Butterworth filter [default: 6]
    #[arg(long, value_name = "HZ", require_equals = true, value_parser = above_zero)]
    smooth: Option<Option<f64>>,
    #[arg(long, help = Repair::FixBones.purpose())]
    fix_bones: bool,
    #[arg(long, help = Repair::Ground.purpose())]
    ground: bool,
    #[arg(long, help = Repair::LockFeet.purpose())]
    lock_feet: bool,
}

impl RepairArgs {
    pub fn flags(&self) -> RepairFlags {
        let is_chosen = |repair: &Repair| match repair {
            Repair::Unswap => self.unswap,
            Repair::Despike => self.despike,
            Repair::FillGaps => self.fill_gaps.is_some(),
            Repair::Smooth => self.smooth.is_some(),
            Repair::FixBones => self.fix_bones,
            Repair::Ground => self.ground,
            Repair::LockFeet => self.lock_feet,
        };
        RepairFlags {
            clean: self.clean,
            as_needed: self.repair,
            chosen: Repair::ALL.into_iter().filter(is_chosen).collect(),
            longest_gap_s: self.fill_gaps.flatten(),
            cutoff_hz: self.smooth.flatten(),
        }
    }
}

fn above_zero(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite() && *number > 0.0).ok_or("give a number above 0")
}

//! The flags that repair a take.

use super::print;
use crate::analysis::repair::{self, DEFAULT_GAP_S};
use crate::analysis::words::{Ruler, count, seconds};
use crate::error::Result;
use crate::model::Recording;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Repair")]
pub struct RepairArgs {
    /// Put back joints that jump away for a moment
    #[arg(long)]
    despike: bool,
    /// Bridge gaps of up to this long [default: a third of a second]
    #[arg(long, value_name = "SECONDS", require_equals = true, value_parser = above_zero)]
    fill_gaps: Option<Option<f64>>,
    /// Filter out what is faster than this, with no lag [default: 6]
    #[arg(long, value_name = "HZ", require_equals = true, value_parser = above_zero)]
    smooth: Option<Option<f64>>,
}

impl RepairArgs {
    /// Makes the repairs that were asked for, and says on standard error what each changed.
    pub fn apply(&self, take: &mut Recording) -> Result<()> {
        let Some(ruler) = take.bodies.first().map(|body| Ruler::of(take, body)) else { return Ok(()) };
        if self.despike {
            let done = repair::despike(take);
            let (spikes, points) = (count(done.spikes, "spike"), count(done.points, "point"));
            let largest = ruler.length(done.largest);
            match done.spikes {
                0 => print::note("found no spikes"),
                _ => print::note(format_args!("removed {spikes}, moving {points} by up to {largest}")),
            }
        }
        if let Some(longest_s) = self.fill_gaps {
            let longest_s = longest_s.unwrap_or(DEFAULT_GAP_S);
            let done = repair::fill_gaps(take, longest_s);
            let mut text = match done.gaps {
                0 => "filled no gaps".into(),
                gaps => format!("filled {} with {}", count(gaps, "gap"), count(done.points, "point")),
            };
            if done.too_long > 0 {
                text += &format!("; left {} longer than {}", done.too_long, seconds(longest_s));
            }
            if done.at_ends > 0 {
                text += &format!("; left {} at the start or end", done.at_ends);
            }
            print::note(text);
        }
        if let Some(cutoff_hz) = self.smooth {
            let done = repair::smooth(take, cutoff_hz)?;
            let (hertz, change) = ((done.cutoff_hz * 100.0).round() / 100.0, ruler.length(done.mean_change));
            print::note(format_args!("smoothed at {hertz} Hz, moving points by {change} on average"));
        }
        Ok(())
    }
}

fn above_zero(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite() && *number > 0.0).ok_or("give a number above 0")
}

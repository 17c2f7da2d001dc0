//! What the user says about how to read a file.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use encoding_rs::Encoding;

use super::Separator;
use crate::detect::{LayoutChoice, Overrides};
use crate::error::Result;
use crate::model::Recording;

#[derive(Debug, Clone, Default)]
pub struct ReadOptions {
    pub overrides: Overrides,
    pub layout: Option<LayoutChoice>,
    pub separator: Option<Separator>,
    pub encoding: Option<&'static Encoding>,
    /// The array, sheet or key to read, in a file that has several.
    pub select: Option<String>,
    /// A point with less confidence than this is missing.
    pub min_confidence: f32,
    pub from: Option<Moment>,
    pub to: Option<Moment>,
    /// Leaves the points in the file's own numbers, for showing them exactly.
    pub untransformed: bool,
    /// Reads all the rows before the first frame, to sort them by time.
    pub sorts_rows: bool,
    /// Whether the input can be read a second time, if its later rows call for that.
    pub can_start_over: bool,
    /// The joints that the first reading met only after it had fixed the skeleton.
    pub late_joints: Vec<String>,
}

/// A place in a take.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Moment {
    Frame(usize),
    /// On the clock of a C3D or TRC file, and in other takes since the first frame.
    Seconds(f64),
}

impl Moment {
    /// Times are rounded in files, so a frame this near to a moment is at it.
    const TOLERANCE_S: f64 = 1e-4;

    /// The frames that reading with these two moments would keep. There may be none.
    pub fn frames_between(take: &Recording, from: Option<Self>, to: Option<Self>) -> Range<usize> {
        let seconds = take.elapsed().iter().map(|elapsed| take.clock_start() + elapsed).enumerate();
        let start =
            seconds.clone().take_while(|(frame, at)| from.is_some_and(|from| !from.has_begun(*frame, *at))).count();
        start..seconds.take_while(|(frame, at)| to.is_none_or(|to| !to.has_ended(*frame, *at))).count().max(start)
    }

    /// Whether a range that starts here has begun by this frame.
    pub(super) fn has_begun(self, frame: usize, seconds: f64) -> bool {
        match self {
            Self::Frame(first) => frame >= first,
            Self::Seconds(start) => seconds >= start - Self::TOLERANCE_S,
        }
    }

    /// Whether a range that ends here is over by this frame. It holds its last frame, and stops short of a time.
    pub(super) fn has_ended(self, frame: usize, seconds: f64) -> bool {
        match self {
            Self::Frame(last) => frame > last,
            Self::Seconds(_) => self.has_begun(frame, seconds),
        }
    }
}

impl FromStr for Moment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_lowercase().replace(',', ".");
        let moment = match text.strip_suffix('s') {
            Some(seconds) => seconds.trim().parse().ok().filter(|s| (0.0..f64::MAX).contains(s)).map(Self::Seconds),
            None => text.parse().ok().map(Self::Frame),
        };
        moment.ok_or("give a frame, such as 120, or a time, such as 4.5s")
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Frame(frame) => write!(f, "{frame}"),
            Self::Seconds(seconds) => write!(f, "{seconds}s"),
        }
    }
}

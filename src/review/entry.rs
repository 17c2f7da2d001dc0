//! What the reviewer decided about one take.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    Keep,
    Reject,
}

/// The default is a take that nobody has looked at.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub choice: Option<Choice>,
    pub note: String,
    /// The take's recipe, as flags.
    pub options: String,
    /// With none, the take is exported whole. A single clip with no label is a trim.
    pub clips: Vec<Clip>,
}

/// A range of a take that is exported as a file of its own.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clip {
    /// The first frame, if it is not the take's.
    pub from: Option<usize>,
    /// The last frame, if it is not the take's.
    pub to: Option<usize>,
    pub label: String,
    /// The note and the added cells that were typed into its row, if that is not the take's first.
    pub remarks: Vec<String>,
}

impl Entry {
    /// At least one.
    pub fn exported_clips(&self) -> &[Clip] {
        static WHOLE: [Clip; 1] = [Clip { from: None, to: None, label: String::new(), remarks: Vec::new() }];
        if self.clips.is_empty() { &WHOLE } else { &self.clips }
    }

    /// Gives a take that is exported whole its one spelling.
    pub fn drop_idle_clip(&mut self) {
        if self.clips == [Clip::default()] {
            self.clips.clear();
        }
    }
}

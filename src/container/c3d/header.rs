//! The first block of a C3D file. Its specification counts 16-bit words from 1.

use super::numbers::Processor;
use crate::model::{Event, Parameters};

/// The header has room for this many events, each with a name of four letters.
const MAX_EVENTS: u16 = 18;

pub struct Header {
    pub points: usize,
    /// The analog values that follow each frame's points.
    pub analog_values: usize,
    analog_samples: usize,
    first_frame: u16,
    last_frame: u16,
    /// Negative where the file stores floats.
    pub scale: f32,
    pub data_block: usize,
    pub rate: f32,
    pub events: Vec<Event>,
}

impl Header {
    pub fn parse(bytes: &[u8], processor: Processor) -> Option<Self> {
        let word = |number: usize| processor.word(bytes, 2 * (number - 1));
        let float = |number: usize| processor.float(bytes, 2 * (number - 1));
        let event = |index: usize| {
            let name = String::from_utf8_lossy(bytes.get(2 * 198 + 4 * index..)?.get(..4)?);
            let time = float(153 + 2 * index).filter(|time| time.is_finite())?.into();
            Some(Event { name: name.trim_matches([' ', '\0']).into(), context: String::new(), time })
        };
        let events = word(151).filter(|count| *count <= MAX_EVENTS).unwrap_or(0);
        Some(Self {
            points: word(2)?.into(),
            analog_values: word(3)?.into(),
            analog_samples: word(10)?.into(),
            first_frame: word(4)?,
            last_frame: word(5)?,
            scale: float(7).filter(|scale| scale.is_normal())?,
            data_block: word(9)?.into(),
            rate: float(11)?,
            events: (0..events.into()).filter_map(event).collect(),
        })
    }

    /// The samples in a frame, and the channels. Old writers leave the samples out of the header.
    pub fn analog_shape(&self, parameters: &Parameters) -> [usize; 2] {
        let used = parameters.number("ANALOG", "USED").map(|used| used as usize);
        let mut channels = used.into_iter().chain(self.analog_values.checked_div(self.analog_samples));
        let channels = channels.find(|&count| count > 0 && self.analog_values.is_multiple_of(count));
        let channels = channels.filter(|_| self.analog_values > 0).unwrap_or(self.analog_values);
        [self.analog_values / channels.max(1), channels]
    }

    /// `None` where the file has outgrown its 16-bit count and gives no other.
    pub fn frame_count(&self, parameters: &Parameters) -> Option<usize> {
        let field = |name| parameters.number("TRIAL", name);
        let trial = field("ACTUAL_END_FIELD").zip(field("ACTUAL_START_FIELD")).map(|(end, start)| end - start + 1.0);
        let counts = [parameters.number("POINT", "LONG_FRAMES"), parameters.number("POINT", "FRAMES"), trial];
        let long = counts.into_iter().flatten().find(|count| *count > f64::from(u16::MAX));
        let span = usize::from(self.last_frame.saturating_sub(self.first_frame)) + 1;
        if long.is_none() && (self.first_frame..u16::MAX).contains(&self.last_frame) {
            return Some(span);
        }
        // The last frame's number has overflowed, though the count may not have.
        let is_whole = |count: &f64| (span as f64..f64::from(u16::MAX)).contains(count) && self.first_frame > 1;
        long.or(counts.into_iter().flatten().find(is_whole)).map(|count| count as usize)
    }

    /// How many frames of the capture were cut off before the first. Frame 1 is at time 0.
    pub fn frames_before(&self, parameters: &Parameters) -> usize {
        let long = parameters.number("TRIAL", "ACTUAL_START_FIELD").filter(|first| *first > f64::from(u16::MAX));
        long.map_or(self.first_frame.into(), |first| first as u32 as usize).saturating_sub(1)
    }
}

//! A lab's analog channels and model outputs, to be plotted in place of a joint.

use std::ops::Range;

use super::{Bucket, MAX_BUCKETS, MAX_ZOOMED_FRAMES};
use crate::model::{Channel, Lab, MODEL_OUTPUTS, without_prefix};
use crate::viewer::Viewer;

#[derive(Debug, Clone)]
pub struct Signal {
    pub name: String,
    pub unit: String,
    /// A channel, or the place of a model output among the file's points.
    source: Result<Channel, usize>,
}

impl Viewer {
    fn lab(&self) -> Option<&Lab> {
        self.takes.first()?.recording.lab.as_ref()
    }

    /// Those of the first take, with the model outputs first.
    pub fn signals(&self) -> Vec<Signal> {
        let Some(Lab { file, .. }) = self.lab() else { return Vec::new() };
        let outputs = MODEL_OUTPUTS.iter().flat_map(|list| {
            let unit = file.parameters.long_text("POINT", &format!("{}_UNITS", list.trim_end_matches('S')));
            let signal =
                move |(point, name)| Signal { name, unit: unit.clone().unwrap_or_default(), source: Err(point) };
            file.listed(list).into_iter().map(signal)
        });
        let analog = |own: Channel| Signal { name: own.name.clone(), unit: own.unit.clone(), source: Ok(own) };
        outputs.chain(file.channels().into_iter().map(analog)).collect()
    }

    /// The one that is plotted, in place of a joint.
    pub fn signal(&self) -> Option<Signal> {
        let name = self.signal.as_ref()?;
        let is_named =
            |own: &Signal| [&own.name, without_prefix(&own.name)].iter().any(|own| own.eq_ignore_ascii_case(name));
        self.signals().into_iter().find(is_named)
    }

    /// By its place among the `signals`.
    pub(in crate::viewer) fn plot_signal(&mut self, place: Option<usize>) {
        self.signal = place.and_then(|place| Some(self.signals().get(place)?.name.clone()));
        self.inspector = None;
    }

    /// A signal over a span of the timeline: one lane for a channel, and three for a model output.
    pub fn signal_lanes(&self, signal: &Signal, span: &Range<f64>) -> Vec<Vec<Option<Bucket>>> {
        let Some(lab) = self.lab() else { return Vec::new() };
        let (file, take) = (&*lab.file, &self.takes[0]);
        let (rate, count, lanes) = match signal.source {
            Ok(_) => (lab.analog_rate(), file.sample_count(), 1),
            Err(_) => (lab.fps, file.frame_count(), 3),
        };
        let start = lab.start - take.recording.times().first().unwrap_or(&0.0) + take.span().start;
        let [from, to] = [span.start, span.end].map(|time| ((time - start) * rate) as usize);
        let samples = from..to.saturating_add(2).min(count);
        let (run, skip) = (samples.len().div_ceil(MAX_BUCKETS).max(1), samples.len().div_ceil(8 * MAX_ZOOMED_FRAMES));
        let read = |lane: usize, sample| match &signal.source {
            Ok(channel) => Some(file.analog(sample, channel)),
            Err(point) => file.point(sample, *point).map(|values| values[lane]),
        };
        let bucket = |lane: usize, first: usize| {
            let own = (first..samples.end.min(first + run)).step_by(skip.max(1));
            Bucket::of(start + (first + run / 2) as f64 / rate, own.filter_map(|sample| read(lane, sample)))
        };
        (0..lanes).map(|lane| samples.clone().step_by(run).map(|first| bucket(lane, first)).collect()).collect()
    }
}

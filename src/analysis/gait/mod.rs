//! A walk as a gait lab reports it: events, strides, and each stride's angles and forces from 0 to 100%.

mod cycles;
mod events;
mod legs;
mod strides;
mod summary;

use serde::{Serialize, Serializer};

pub use cycles::{Cycle, FORCE_NAMES};
pub use events::{EventKind, EventSource, GaitEvent};
pub use strides::{FOOT_OFF, LeftOutStride, MEASURES, Stride};
pub use summary::{Sides, Spread};

use super::angles::{Conventional, Goniometer, Model};
use super::forces::GroundForces;
use crate::body::Measurements;
use crate::error::{Error, Kind, Result};
use crate::model::{Body, Recording};
use cycles::Cycles;
use legs::Legs;

/// One person's walk in one take. It has at least one stride.
#[derive(Debug, Clone, Serialize)]
pub struct Gait {
    pub file: String,
    pub body: String,
    /// Of the angles.
    pub model: Model,
    /// The point of the foot at which lengths are measured.
    pub measured_at: &'static str,
    pub mass_kg: Option<f64>,
    pub events: Vec<GaitEvent>,
    pub strides: Vec<Stride>,
    pub left_out: Vec<LeftOutStride>,
    #[serde(serialize_with = "by_measure")]
    pub summary: [Sides; MEASURES.len()],
    pub warnings: Vec<String>,
}

impl Gait {
    /// The take is in metres. With no `model`, the conventional one is used where it can be. The strides' cycles are
    /// left empty unless they are wanted.
    pub fn of(take: &Recording, body: &Body, model: Option<Model>, wants_cycles: bool) -> Result<Self> {
        let measured = Measurements::of(take, body);
        let legs = Legs::of(&measured).ok_or_else(|| {
            Error::new("there is no stride to measure, as the take lacks the hips or a foot")
                .hint("if this is a whole person, say which joint is which with --skeleton")
        })?;
        let forces = GroundForces::of(take, body);
        let events = events::find(&legs, forces.as_ref());
        let (mut strides, left_out) = strides::find(&legs, &events);
        if strides.is_empty() {
            let kind = if events::from_points(&legs).is_empty() { Kind::NoSteps } else { Kind::Other };
            let error = Error::of_kind(kind, "the take has no whole stride, from one strike of a foot to its next");
            let advice = "give a take in which someone walks at least three steps";
            return Err(error.hint(left_out.first().map_or(advice.into(), LeftOutStride::to_string)));
        }

        let mut warnings = forces.as_ref().map_or(Vec::new(), |forces| forces.warnings.clone());
        let conventional = match (model, Conventional::of(take, body)) {
            (Some(Model::Geometric), _) => None,
            (Some(Model::Conventional), found) => Some(found?),
            (None, Err(lack)) if Conventional::has_markers(body) => {
                warnings.push(format!("{lack}, so the angles are geometric"));
                None
            }
            (None, found) => found.ok(),
        };
        if wants_cycles {
            let curves = match &conventional {
                Some(model) => model.curves(&legs.course),
                None => Goniometer::of(body).curves(body, take.frame_count()),
            };
            for stride in &mut strides {
                stride.cycles = Cycles::of(stride, &legs.course, &curves, forces.as_ref());
            }
        }
        let mass = take.lab.as_ref().and_then(|lab| lab.file.parameters.number("PROCESSING", "Bodymass"));
        Ok(Self {
            file: take.name.clone(),
            body: body.name.clone(),
            model: if conventional.is_some() { Model::Conventional } else { Model::Geometric },
            measured_at: legs.print_name,
            mass_kg: mass.filter(|mass| *mass > 0.0).map(|mass| (mass * 100.0).round() / 100.0),
            summary: Sides::of(strides.iter()),
            events,
            strides,
            left_out,
            warnings,
        })
    }
}

impl Stride {
    /// Each of the `MEASURES`, as it is shown.
    pub fn texts(&self) -> [String; MEASURES.len()] {
        std::array::from_fn(|index| Spread::of([self.values[index]].into_iter()).text(MEASURES[index].decimals))
    }
}

/// Four decimals are a tenth of a millimetre or of a millisecond.
fn round(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}

fn rounded<S: Serializer>(value: &f64, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_f64(round(*value))
}

/// As a map from each measure's key.
pub fn by_measure<S: Serializer>(values: &[impl Serialize; MEASURES.len()], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(MEASURES.iter().map(|measure| measure.key).zip(values))
}

//! One row of the table of checks.

use super::checked_body::CheckedBody;
use crate::body::floor::needs_depth;
use crate::body::noise::SHAKE_FRAMES;
use crate::model::{Finding, Fix, Kind};

/// What one rule found, or why it cannot apply.
pub type Findings = Result<Vec<Finding>, &'static str>;

pub const TOO_SHORT: &str = "the take is too short";

pub struct Rule {
    pub kind: Kind,
    needs: Needs,
    find: fn(&CheckedBody, &Rule) -> Findings,
    /// The limit; or the range that a value has to stay in; or the range within which the limit follows the noise.
    pub min: f32,
    pub max: f32,
    noise_factor: f32,
    /// Seconds for which the limit has to be passed.
    pub min_s: f64,
    pub fix: Option<Fix>,
    pub masks: bool,
}

/// What a take must have for a rule to apply.
#[derive(Clone, Copy)]
pub enum Needs {
    Nothing,
    Motion,
    Depth,
    /// Depth, and a person's trunk or a limb.
    Limbs,
}

pub const fn rule(kind: Kind, needs: Needs, find: fn(&CheckedBody, &Rule) -> Findings) -> Rule {
    Rule { kind, needs, find, min: 0.0, max: 0.0, noise_factor: 0.0, min_s: 0.0, fix: None, masks: false }
}

impl Rule {
    pub const fn limit(self, limit: f32) -> Self {
        self.between(limit, limit)
    }

    pub const fn between(self, min: f32, max: f32) -> Self {
        Self { min, max, ..self }
    }

    /// The limit is a multiple of the take's noise, held between two values.
    pub const fn noise(self, noise_factor: f32, min: f32, max: f32) -> Self {
        Self { noise_factor, min, max, ..self }
    }

    pub const fn lasting(self, min_s: f64) -> Self {
        Self { min_s, ..self }
    }

    pub const fn fix(self, fix: Fix) -> Self {
        Self { fix: Some(fix), ..self }
    }

    pub const fn masks(self) -> Self {
        Self { masks: true, ..self }
    }

    /// The limit at this noise. Both are in the unit of `size`.
    pub fn limit_at(&self, noise: f32, size: f32) -> f32 {
        (self.noise_factor * noise).max(self.min * size).min(self.max * size)
    }

    pub fn apply(&self, checked: &CheckedBody) -> Findings {
        let is_person = || checked.anatomy.trunk().is_some() || checked.anatomy.limbs().next().is_some();
        match (self.needs, needs_depth(checked.take)) {
            (Needs::Motion, _) if checked.body.frames().len() < SHAKE_FRAMES => Err(TOO_SHORT),
            (Needs::Depth | Needs::Limbs, Err(why)) => Err(why),
            (Needs::Limbs, _) if !is_person() => Err("the skeleton has no human trunk or limbs"),
            _ => (self.find)(checked, self),
        }
    }
}

//! What a file and its user say, before anything is inferred.

use super::signature::Signature;
use super::skeleton::SkeletonChoice;
use crate::container::Metadata;
use crate::error::Result;
use crate::model::{Decision, Skeleton, Unit, Up};

/// What a file says about itself, and how its points were found.
#[derive(Debug, Clone)]
pub struct Declared {
    pub format: &'static str,
    pub layout: Decision,
    /// How many bodies share a pose's points equally, where the layout says and the names need not.
    pub bodies: Option<usize>,
    pub metadata: Metadata,
    /// What skelplay wrote at the top of the file, which is believed like a flag.
    pub signature: Option<Signature>,
    /// What was decided on the way here, beside the layout.
    pub decisions: Vec<Decision>,
}

impl Declared {
    pub fn new(format: &'static str, layout: Decision, bodies: Option<usize>, metadata: Metadata) -> Result<Self> {
        let signature = metadata.signature.as_deref().map(Signature::find).transpose()?.flatten();
        Ok(Self { format, layout, bodies, metadata, signature, decisions: Vec::new() })
    }

    pub fn is_rig(&self) -> bool {
        !self.metadata.rest_pose.is_empty()
    }
}

/// What the user says about a file.
#[derive(Debug, Clone, Default)]
pub struct Overrides {
    pub fps: Option<f64>,
    /// The rate to assume if the file has no timing, such as that of its video.
    pub usual_fps: Option<f64>,
    pub skeleton: Option<SkeletonChoice>,
    pub up: Option<Up>,
    pub unit: Option<Unit>,
    pub mirror: bool,
    /// Exchanges the points of left and right twins, for a file that has their names the wrong way round.
    pub swap_sides: bool,
    /// Takes a mirror image as it is.
    pub keep_sides: bool,
    pub level: bool,
}

impl Overrides {
    pub fn given_skeleton(&self) -> Option<&Skeleton> {
        if let Some(SkeletonChoice::Given(skeleton)) = &self.skeleton { Some(skeleton) } else { None }
    }
}

//! The public API. It is small because every part of it is kept working in later releases.

use std::path::Path;

use crate::error::Error;
use crate::model::{self, Recording};
use crate::read::{self, ReadOptions, Source};

/// A recording, in a right-handed world with +Y up, in metres where the file has a unit.
#[derive(Debug, Clone)]
pub struct Take(Recording);

/// One person, animal or marker set in a [`Take`].
#[derive(Debug, Clone, Copy)]
pub struct Body<'a>(&'a model::Body);

impl Take {
    /// Reads a whole file, and tells its format, skeleton, up axis and unit from its content.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or holds no joint positions.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        read::load(&Source::File(path.as_ref().to_owned()), &ReadOptions::default()).map(Self)
    }

    /// Each frame's time in seconds, on the file's own clock. There is at least one.
    pub fn times(&self) -> &[f64] {
        self.0.times()
    }

    /// The bodies, in the file's order. There is at least one.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = Body<'_>> {
        self.0.bodies.iter().map(Body)
    }

    /// False where another reading of the file fits about as well; `skelplay info` says which.
    pub fn is_sure(&self) -> bool {
        self.0.reading.doubts().next().is_none()
    }

    /// What was wrong with the file, worded for a person.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }
}

impl<'a> Body<'a> {
    /// Empty where the file has one unnamed body.
    pub fn name(self) -> &'a str {
        &self.0.name
    }

    /// The joints' names. Their places in this list are the indices that the other methods use.
    pub fn joints(self) -> impl ExactSizeIterator<Item = &'a str> {
        self.0.skeleton.joints.iter().map(|joint| joint.name.as_str())
    }

    /// The pairs of joints that a bone joins.
    pub fn bones(self) -> impl ExactSizeIterator<Item = [usize; 2]> + 'a {
        self.0.skeleton.bones.iter().map(|bone| bone.ends)
    }

    /// A joint's x, y and z, or `None` where it is missing or there is no such frame or joint.
    pub fn point(self, frame: usize, joint: usize) -> Option<[f32; 3]> {
        self.0.point(frame, joint).map(Into::into)
    }
}

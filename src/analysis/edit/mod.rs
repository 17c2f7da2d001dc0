//! Edits by hand: swapping, erasing and filling chosen joints in chosen frames.

mod fill;
mod flags;
mod samples;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::Range;

use itertools::{Itertools, iproduct};
use serde::{Deserialize, Serialize};

use super::repair::{self, Editor};
use super::words::count;
use crate::body::Anatomy;
use crate::error::{Error, Result};
use crate::model::Recording;
use fill::fill;
pub use flags::EditFlags;
use samples::joints_named;
pub use samples::{JointIndex, Samples};

/// Each is described by the help of its flag.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumIter, strum::EnumMessage, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Operation {
    /// Exchange two joints, limbs or people in these frames, as in left-leg,right-leg@120-180
    Swap,
    /// Make these joints missing in these frames, as in '*Left@70-75'
    Erase,
    /// Fill the gaps of these joints in these frames, however long they are
    Fill,
    /// Keep the repairs away from these joints in these frames
    Leave,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "flags::Keyword", into = "flags::Keyword")]
pub struct Edit {
    pub operation: Operation,
    pub samples: Samples,
}

/// What one edit did.
#[derive(Debug, Clone)]
pub struct Applied {
    pub operation: Operation,
    /// What it named.
    pub joints: Vec<JointIndex>,
    pub frames: Range<usize>,
    pub changed: repair::Edits,
    /// One or two whole sentences.
    pub note: String,
}

impl Operation {
    /// Its flag, without the dashes in front.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Applied {
    /// The body, frame and joint of each.
    pub fn changed_samples(&self) -> impl Iterator<Item = [usize; 3]> {
        let named = iproduct!(&self.joints, self.frames.clone()).map(|(&(body, joint), frame)| [body, frame, joint]);
        named.filter(|&[body, frame, joint]| self.changed.includes(body, frame, joint))
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--{} {}", self.operation.name(), self.samples)
    }
}

/// Makes the edits one after another. A name or a frame that the take does not have is an error.
pub fn apply(take: &mut Recording, edits: &[Edit]) -> Result<Vec<Applied>> {
    let name = take.name.clone();
    edits.iter().map(|edit| edit.apply(take).map_err(|error| error.in_file(&name))).collect()
}

impl Edit {
    /// The body and joint of everything that it names.
    pub fn joints(&self, take: &Recording) -> Result<Vec<JointIndex>> {
        Ok(self.named(take)?.concat().into_iter().sorted().dedup().collect())
    }

    pub fn frames(&self, take: &Recording) -> Result<Range<usize>> {
        let (Samples { from, to, .. }, count) = (&self.samples, take.frame_count());
        if *from >= count {
            return Err(Error::new(format!("{self}: the take has no frame {from}"))
                .hint(format!("its frames are 0 to {}", count.saturating_sub(1))));
        }
        Ok(*from..to.map_or(count, |last| last.saturating_add(1).min(count)))
    }

    fn named(&self, take: &Recording) -> Result<Vec<Vec<JointIndex>>> {
        let flag = format!("--{}", self.operation.name());
        self.samples.names.iter().map(|name| joints_named(take, &flag, name)).collect()
    }

    fn apply(&self, take: &mut Recording) -> Result<Applied> {
        let (frames, joints) = (self.frames(take)?, self.joints(take)?);
        let (samples, mut editor) = (iproduct!(frames.clone(), joints.iter().copied()), Editor::new(take));
        match self.operation {
            Operation::Swap => {
                iproduct!(frames.clone(), self.pairs(editor.take())?).for_each(|(at, pair)| editor.exchange(at, pair));
            }
            Operation::Erase => samples.clone().for_each(|(frame, (body, joint))| editor.set(body, frame, joint, None)),
            Operation::Fill => joints.chunk_by(|a, b| a.0 == b.0).for_each(|own| fill(&mut editor, own, &frames)),
            Operation::Leave => {}
        }
        let (changed, named) = (editor.finish(), frames.len() * joints.len());
        let mut note = match self.operation {
            Operation::Leave => format!("{self} kept the repairs away from {}.", count(named, "point")),
            _ => format!("{self} changed {}.", count(changed.point_count(), "point")),
        };
        let missing = samples.filter(|&(frame, (body, joint))| take.bodies[body].point(frame, joint).is_none());
        if let (Operation::Fill, left @ 1..) = (self.operation, missing.count()) {
            note += &format!(" It left {}, since a joint must be seen on both sides of a gap.", count(left, "point"));
        }
        Ok(Applied { operation: self.operation, joints, frames, changed, note })
    }

    /// The names come in twos. What one name stands for goes with its twin or its namesake among the other's, or
    /// else in order.
    fn pairs(&self, take: &Recording) -> Result<Vec<[JointIndex; 2]>> {
        let anatomies = Vec::from_iter(take.bodies.iter().map(|body| Anatomy::of(&body.skeleton)));
        let name = |(body, joint): JointIndex| take.bodies[body].skeleton.joints[joint].key();
        let are_partners = |a: JointIndex, b: JointIndex| match a.0 == b.0 {
            true => anatomies[a.0].twin(a.1) == Some(b.1),
            false => name(a) == name(b),
        };
        let mut pairs = Vec::new();
        for [first, second] in self.named(take)?.as_chunks().0 {
            if first.len() != second.len() || first.iter().any(|joint| second.contains(joint)) {
                let [first, second] = [first, second].map(|joints| count(joints.len(), "joint"));
                return Err(Error::new(format!("{self}: cannot pair {first} with {second}"))
                    .hint("name equally many different joints on each side of the comma"));
            }
            let partners = first.iter().map(|&a| second.iter().copied().find(|&b| are_partners(a, b)));
            let partners = partners.collect::<Option<Vec<_>>>().filter(|all| second.iter().all(|b| all.contains(b)));
            pairs.extend(first.iter().zip(partners.as_ref().unwrap_or(second)).map(|(&a, &b)| [a, b]));
        }
        Ok(pairs)
    }
}

//! A character that can be asked for its pose at any frame of any take, as a player needs it.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};

use glam::Affine3A;

use super::{Character, Humanoid};
use crate::analysis::rig::Motion;
use crate::body::Anatomy;
use crate::error::{Error, Result};
use crate::model::{Recording, Role, Side};

/// A take is solved in stretches of this many frames, so that a long one shows at once and takes little memory.
const STRETCH_FRAMES: usize = 4096;
/// A take that grows has to be solved again with every row, so its stretches are short.
const GROWING_STRETCH_FRAMES: usize = 32;
/// Frames that are solved on either side of a stretch, so that a planted foot stays put from one to the next.
const MARGIN_FRAMES: usize = 256;

#[derive(Debug)]
pub struct Puppet {
    humanoid: Humanoid,
    /// Its height, for that of a person with legs of the same length.
    pub stature: f32,
    /// The last one for each person.
    solved: Mutex<Vec<Stretch>>,
}

#[derive(Debug)]
struct Stretch {
    /// A take that is changed moves to a new place in memory, since this holds on to the old one.
    take: Weak<Recording>,
    body: usize,
    frames: Range<usize>,
    motion: Result<Motion>,
}

impl Puppet {
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(Humanoid::open(path)?).map_err(|error| error.in_file(path.display()))
    }

    pub fn mannequin() -> &'static Self {
        static MANNEQUIN: LazyLock<Puppet> =
            LazyLock::new(|| Puppet::open(Path::new(Character::MANNEQUIN)).expect("a test poses the mannequin"));
        &MANNEQUIN
    }

    pub fn new(humanoid: Humanoid) -> Result<Self> {
        let character = &humanoid.character;
        if character.mesh.triangles.is_empty() {
            return Err(Error::new("the character has no mesh that can be drawn: there is none, or it is compressed")
                .hint("export it with its mesh, and without Draco or meshopt compression"));
        }
        let heights = character.mesh.posed(&character.in_world(&character.rest())).map(|(place, _)| place.y);
        let (low, high) = heights.fold((f32::MAX, f32::MIN), |(low, high), y| (low.min(y), high.max(y)));
        Ok(Self { stature: (high - low) / humanoid.target.size, humanoid, solved: Mutex::default() })
    }

    pub fn character(&self) -> &Character {
        &self.humanoid.character
    }

    /// The node at which a part of the body starts.
    pub fn node_of(&self, role: Role, side: Side) -> Option<usize> {
        Anatomy::of(&self.humanoid.skeleton).joint(role, side).map(|bone| self.humanoid.nodes[bone])
    }

    /// Where each node is in the take's world, with the character as large as the person. The error names what the
    /// take lacks.
    pub fn pose(&self, take: &Arc<Recording>, body: usize, frame: usize, is_growing: bool) -> Result<Vec<Affine3A>> {
        let length = if is_growing { GROWING_STRETCH_FRAMES } else { STRETCH_FRAMES };
        let start = frame - frame % length;
        let seen = take.bodies[body].frames();
        let frames =
            start.saturating_sub(MARGIN_FRAMES).max(seen.start)..(start + length + MARGIN_FRAMES).min(seen.end);

        let mut solved = self.solved.lock().unwrap_or_else(PoisonError::into_inner);
        let is_theirs = |stretch: &Stretch| stretch.take.as_ptr() == Arc::as_ptr(take) && stretch.body == body;
        solved.retain(|stretch| stretch.take.strong_count() > 0 && (!is_theirs(stretch) || stretch.frames == frames));
        let index = solved.iter().position(is_theirs).unwrap_or_else(|| {
            let motion = self.humanoid.perform(take, &take.bodies[body], frames.clone());
            solved.push(Stretch { take: Arc::downgrade(take), body, frames, motion });
            solved.len() - 1
        });
        solved[index].motion.as_ref().map(|motion| self.humanoid.in_take(motion, frame)).map_err(Error::clone)
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::demo;

    fn hand(puppet: &Puppet, take: &Arc<Recording>, frame: usize, is_growing: bool) -> Vec3 {
        let node = puppet.character().nodes.iter().position(|node| node.name == "RightHand").unwrap();
        puppet.pose(take, 0, frame, is_growing).unwrap()[node].translation.into()
    }

    #[test]
    fn a_take_that_is_still_growing_is_posed_as_the_whole_one_will_be() {
        let (puppet, whole) = (Puppet::mannequin(), Arc::new(demo::recording()));
        for frames in [1, 2, 33, 200, 330] {
            let mut so_far = demo::recording();
            so_far.keep(0..frames);
            let gap =
                hand(puppet, &Arc::new(so_far), frames - 1, true).distance(hand(puppet, &whole, frames - 1, false));
            assert!(gap < 0.05, "{gap} m after {frames} frames");
        }
    }

    #[test]
    fn a_frame_long_after_the_person_has_left_is_an_error() {
        assert!(Puppet::mannequin().pose(&Arc::new(demo::recording()), 0, 1000, true).is_err());
    }

    #[test]
    fn a_take_that_is_changed_is_solved_again() {
        let (puppet, mut take) = (Puppet::mannequin(), Arc::new(demo::recording()));
        let before = hand(puppet, &take, 9, false);
        Arc::make_mut(&mut take).move_world(Affine3A::from_translation(Vec3::X));
        assert!((hand(puppet, &take, 9, false) - before).abs_diff_eq(Vec3::X, 0.01));
    }
}

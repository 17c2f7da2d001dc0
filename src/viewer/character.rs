//! The character that the people on show wear.

use std::sync::Arc;

use glam::Affine3A;

use super::takes::{Arrival, actors};
use super::{Actor, Layer, Viewer};
use crate::character::Puppet;
use crate::error::{Error, Result};

impl Viewer {
    /// The chosen character, or else the mannequin, while its layer is on.
    pub fn puppet(&self) -> Option<&Puppet> {
        self.layers.has(Layer::Solid).then(|| self.options.character.as_deref().unwrap_or_else(|| Puppet::mannequin()))
    }

    /// Where the character's nodes are on a person, or why it does not fit them.
    pub fn character_pose(&self, actor: &Actor) -> Option<Result<Vec<Affine3A>>> {
        let take = &self.takes[actor.id.take];
        Some(self.puppet()?.pose(&take.recording, actor.id.body, actor.frame, take.arrival != Arrival::Complete))
    }

    /// Why a character that the user chose fits none of the people on show, or else not the first of the take.
    pub fn character_misfit(&self) -> Option<Error> {
        let (take, _) = self.lead().zip(self.options.character.as_ref())?;
        let first_seen = || take.recording.bodies.iter().flat_map(|body| body.frames().next()).min();
        let time =
            self.actors().next().map(|_| self.clock.time).or_else(|| Some(take.frame_span(first_seen()?).start))?;
        let error = |actor: Actor| Some(self.character_pose(&actor)?.err()?.in_file(&actor.recording.name));
        actors(&self.takes, time).map(error).collect::<Option<Vec<_>>>()?.into_iter().next()
    }

    /// Shows a character, or with `None` the skeleton again.
    pub fn set_character(&mut self, character: Option<Arc<Puppet>>) {
        let solid = [Layer::Solid];
        self.layers = if character.is_some() { self.layers.with(&solid) } else { self.layers.without(&solid) };
        self.options.character = character;
        self.frame_target();
    }
}

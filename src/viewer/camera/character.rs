//! The character that the people on show wear.

use std::sync::Arc;

use glam::Affine3A;

use crate::character::Puppet;
use crate::error::Result;
use crate::viewer::takes::Arrival;
use crate::viewer::{Actor, Layer, Viewer};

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

    /// Why a character that the user chose fits nobody on show. The mannequin alone gives way to thick bones unasked.
    pub fn character_misfit(&self) -> Option<crate::Error> {
        self.options.character.as_ref()?;
        let errors: Option<Vec<_>> = self.actors().map(|actor| self.character_pose(&actor)?.err()).collect();
        errors?.into_iter().next()
    }

    /// Shows a character, or with `None` the skeleton again.
    pub fn set_character(&mut self, character: Option<Arc<Puppet>>) {
        let solid = [Layer::Solid];
        self.layers = if character.is_some() { self.layers.with(&solid) } else { self.layers.without(&solid) };
        self.options.character = character;
        self.frame_target();
    }
}

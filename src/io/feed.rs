//! Reading on a thread, so that a player shows frames while more arrive.

use std::sync::mpsc::{Receiver, sync_channel};

use super::{ReadOptions, Source};
use crate::error::Error;
use crate::model::Recording;

/// Batches that may wait for the player before the reader does.
const BACKLOG: usize = 64;

#[derive(Debug)]
pub enum Update {
    /// The first frames. It comes again, and replaces the take, when a growing file is truncated.
    Start(Recording),
    /// The next frames, for `Recording::append`.
    More(Recording),
    /// The input is over. Nothing follows.
    End,
    /// Reading stopped. Nothing follows.
    Failed(Error),
}

pub struct Feed(Receiver<Update>);

impl Feed {
    pub fn spawn(source: Source, options: ReadOptions) -> Self {
        let (sender, receiver) = sync_channel(BACKLOG);
        std::thread::spawn(move || match super::load(&source, &options) {
            Ok(take) => _ = (sender.send(Update::Start(take)), sender.send(Update::End)),
            Err(error) => _ = sender.send(Update::Failed(error)),
        });
        Self(receiver)
    }

    /// The next update, if one is ready.
    pub fn poll(&self) -> Option<Update> {
        self.0.try_recv().ok()
    }

    /// Waits for the next update.
    pub fn wait(&self) -> Update {
        self.0.recv().unwrap_or(Update::End)
    }
}

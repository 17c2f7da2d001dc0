//! Reading on a thread, so that a player shows frames while more arrive.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use super::stream::{Stream, starting_over_if_need_be};
use super::{ReadOptions, Source};
use crate::error::{Error, Kind, Result};
use crate::model::Recording;

/// Batches that may wait for the player before the reader does. More would only slow the opening of the window.
const BACKLOG: usize = 16;

#[derive(Debug)]
pub enum Update {
    /// The first frames. It comes again, and replaces the take, when a growing file is truncated or the rows
    /// turn out to need a second reading.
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
        std::thread::spawn(move || {
            let last = loop {
                match starting_over_if_need_be(&source, &options, |options| relay(&source, options, &sender)) {
                    Ok(()) => break Update::End,
                    Err(error) if error.kind() == Kind::Truncated => {}
                    Err(error) => break Update::Failed(error),
                }
            };
            _ = sender.send(last);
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

/// Sends frames until the input ends or nobody listens.
fn relay(source: &Source, options: &ReadOptions, sender: &SyncSender<Update>) -> Result<()> {
    if let Source::Loaded(take) = source {
        _ = sender.send(Update::Start(Recording::clone(take)));
        return Ok(());
    }
    let mut stream = Stream::open(source, options, source.is_live())?;
    // With `--from`, the frames that set the floor and the framing come after those that detection saw.
    let wanted = if source.is_live() { 1 } else { stream.assembler.recording.reading.sample_frames };
    let is_ready = |take: &Recording| take.frame_count() >= wanted && !take.bodies.is_empty();
    while stream.is_open && !is_ready(&stream.assembler.recording) {
        stream.advance()?;
    }
    let mut is_heard = sender.send(Update::Start(stream.assembler.take())).is_ok();
    while is_heard && stream.is_open {
        stream.advance()?;
        is_heard = sender.send(Update::More(stream.assembler.take())).is_ok();
    }
    Ok(())
}

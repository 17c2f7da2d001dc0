//! Work on a thread of its own. Dropping the job abandons its result.

use std::thread::{self, JoinHandle};

pub struct Job<T>(JoinHandle<T>);

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(thread::spawn(work))
    }

    pub fn is_done(&self) -> bool {
        self.0.is_finished()
    }

    pub fn wait(self) -> T {
        self.0.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    /// The result of the job in `slot`, if it has one by now.
    pub fn collect(slot: &mut Option<Self>) -> Option<T> {
        slot.take_if(|job| job.is_done()).map(Self::wait)
    }
}

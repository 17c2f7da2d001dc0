//! Runs a job on other threads, while the calling one lets go of the GIL and watches for Ctrl-C.

use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use skelplay::internals::interrupt::Cancellation;

use crate::errors::{bug, failure};

/// How late Ctrl-C may be noticed.
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// How long a cancelled job is waited for. One that is stuck, as on a pipe, is left behind.
const PATIENCE: Duration = Duration::from_millis(200);
/// What the command's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// Rayon's global pool would not do: a forked process inherits it without its threads, and waits for ever.
struct Pool {
    process: u32,
    threads: ThreadPool,
}

pub fn run<T: Send + 'static>(py: Python, job: impl FnOnce() -> PyResult<T> + Send + 'static) -> PyResult<T> {
    let (cancellation, (sender, mut outcome)) = (Cancellation::default(), mpsc::channel());
    let own_cancellation = cancellation.clone();
    spawn(py, move || _ = sender.send(own_cancellation.run(job)))?;
    loop {
        if let Some(outcome) = wait(py, &mut outcome, POLL_INTERVAL) {
            return outcome.map_err(bug)?;
        }
        if let Err(interrupt) = py.check_signals() {
            cancellation.cancel();
            if wait(py, &mut outcome, PATIENCE).is_none() {
                // Later calls must not queue behind it. The old threads end when their jobs do.
                pool(py).take();
            }
            return Err(interrupt);
        }
    }
}

fn wait<T: Send>(py: Python, outcome: &mut Receiver<T>, longest: Duration) -> Option<T> {
    py.detach(move || outcome.recv_timeout(longest).ok())
}

fn spawn(py: Python, job: impl FnOnce() + Send + 'static) -> PyResult<()> {
    let (mut pool, process) = (pool(py), std::process::id());
    // Dropping a parent's pool would signal threads that do not exist here.
    std::mem::forget(pool.take_if(|pool| pool.process != process));
    if pool.is_none() {
        *pool =
            Some(Pool { process, threads: ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().map_err(failure)? });
    }
    pool.as_ref().expect("it has just been made").threads.spawn(job);
    Ok(())
}

/// It is locked only with the GIL, which `os.fork` holds too, so no child inherits it locked.
fn pool(_: Python) -> MutexGuard<'static, Option<Pool>> {
    static POOL: Mutex<Option<Pool>> = Mutex::new(None);
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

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

/// Threads that run one job at a time, so that all of them can be told to stop. Rayon's global pool would not do
/// either way: a forked process inherits it without its threads, and waits for ever.
struct Pool {
    process: u32,
    cancellation: Cancellation,
    threads: ThreadPool,
}

pub fn run<T: Send + 'static>(py: Python, job: impl FnOnce() -> PyResult<T> + Send + 'static) -> PyResult<T> {
    let (pool, (sender, mut outcome)) = (idle_pool(py)?, mpsc::channel());
    pool.threads.spawn(move || _ = sender.send(std::panic::catch_unwind(std::panic::AssertUnwindSafe(job))));
    loop {
        if let Some(outcome) = wait(py, &mut outcome, POLL_INTERVAL) {
            idle_pools(py).push(pool);
            return outcome.map_err(bug)?;
        }
        if let Err(interrupt) = py.check_signals() {
            pool.cancellation.cancel();
            wait(py, &mut outcome, PATIENCE);
            return Err(interrupt);
        }
    }
}

fn wait<T: Send>(py: Python, outcome: &mut Receiver<T>, longest: Duration) -> Option<T> {
    py.detach(move || outcome.recv_timeout(longest).ok())
}

fn idle_pool(py: Python) -> PyResult<Pool> {
    let (mut idle, process) = (idle_pools(py), std::process::id());
    // Dropping a parent's pool would signal threads that do not exist here.
    idle.extract_if(.., |pool| pool.process != process).for_each(std::mem::forget);
    if let Some(pool) = idle.pop() {
        return Ok(pool);
    }
    let cancellation = Cancellation::default();
    let shared = cancellation.clone();
    let threads = ThreadPoolBuilder::new().stack_size(STACK_BYTES).start_handler(move |_| shared.govern_this_thread());
    Ok(Pool { process, cancellation, threads: threads.build().map_err(failure)? })
}

/// They are locked only with the GIL, which `os.fork` holds too, so no child inherits them locked.
fn idle_pools(_: Python) -> MutexGuard<'static, Vec<Pool>> {
    static POOLS: Mutex<Vec<Pool>> = Mutex::new(Vec::new());
    POOLS.lock().unwrap_or_else(PoisonError::into_inner)
}

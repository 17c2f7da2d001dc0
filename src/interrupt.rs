//! Ending work early: the whole program on Ctrl-C or a termination signal, or one job of a program that goes on.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

thread_local! {
    /// That of the job which this thread works for.
    static CANCELLATION: RefCell<Option<Cancellation>> = const { RefCell::new(None) };
}

struct CleanUp {
    #[cfg_attr(not(any(test, feature = "internals")), allow(dead_code))]
    job: Option<Cancellation>,
    run: Box<dyn FnOnce() + Send>,
}

/// Keeps a clean-up registered until it is dropped.
#[must_use]
pub struct Guard(u64);

/// Lets another thread end one job, as Python does on Ctrl-C.
#[derive(Clone, Default)]
pub struct Cancellation(Arc<AtomicBool>);

/// Runs `clean_up` if the program is interrupted, or this thread's job cancelled, while the guard lives. The latest
/// one runs first.
pub fn on_interrupt(clean_up: impl FnOnce() + Send + 'static) -> Guard {
    static NEXT_KEY: AtomicU64 = AtomicU64::new(0);
    let key = NEXT_KEY.fetch_add(1, Ordering::Relaxed);
    clean_ups().insert(key, CleanUp { job: CANCELLATION.with_borrow(Clone::clone), run: Box::new(clean_up) });
    Guard(key)
}

impl Drop for Guard {
    fn drop(&mut self) {
        clean_ups().remove(&self.0);
    }
}

/// For a program's signal handler. The library installs none.
pub fn clean_up_and(exit: impl FnOnce()) {
    // The lock is held to the end, so other threads cannot report what the clean-up breaks.
    let mut pending = clean_ups();
    while let Some((_, clean_up)) = pending.pop_last() {
        (clean_up.run)();
    }
    exit();
}

/// Ends a cancelled job here, from any of its threads, by unwinding. Long work calls this every so often.
pub fn checkpoint() {
    let is_cancelled = CANCELLATION.with_borrow(|job| job.as_ref().is_some_and(|job| job.0.load(Ordering::Relaxed)));
    // Encoders write their last bytes as they are dropped, and to unwind a second time would abort the program.
    if is_cancelled && !std::thread::panicking() {
        std::panic::resume_unwind(Box::new("the job was cancelled"));
    }
}

#[cfg(any(test, feature = "internals"))]
impl Cancellation {
    /// From now on this thread works for the job.
    pub fn govern_this_thread(&self) {
        CANCELLATION.set(Some(self.clone()));
    }

    /// Runs the job's clean-ups at once. The job itself ends at its next `checkpoint`.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
        let is_own = |clean_up: &CleanUp| clean_up.job.as_ref().is_some_and(|job| Arc::ptr_eq(&job.0, &self.0));
        let own: Vec<_> = clean_ups().extract_if(.., |_, clean_up| is_own(clean_up)).collect();
        own.into_iter().rev().for_each(|(_, clean_up)| (clean_up.run)());
    }
}

fn clean_ups() -> MutexGuard<'static, BTreeMap<u64, CleanUp>> {
    static CLEAN_UPS: Mutex<BTreeMap<u64, CleanUp>> = Mutex::new(BTreeMap::new());
    CLEAN_UPS.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cancelled_job_ends_once_even_if_it_passes_a_checkpoint_on_its_way_out() {
        struct Encoder;
        impl Drop for Encoder {
            fn drop(&mut self) {
                checkpoint();
            }
        }
        let job = std::thread::spawn(|| {
            let (_encoder, cancellation) = (Encoder, Cancellation::default());
            cancellation.govern_this_thread();
            cancellation.cancel();
            checkpoint();
        });
        assert!(job.join().is_err());
    }
}

//! Clean-up that must also happen when Ctrl-C or a termination signal ends the program.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

type CleanUps = BTreeMap<u64, Box<dyn FnOnce() + Send>>;

/// What shells report for a program that Ctrl-C ended.
const INTERRUPTED_STATUS: i32 = 130;

/// Keeps a clean-up registered until it is dropped.
#[must_use]
pub struct Guard(u64);

/// Runs `clean_up` if the program is interrupted while the guard lives. The latest one runs first.
pub fn on_interrupt(clean_up: impl FnOnce() + Send + 'static) -> Guard {
    static HANDLER: Once = Once::new();
    static NEXT_KEY: AtomicU64 = AtomicU64::new(0);
    // Without the handler the job still works, and an interrupt only leaves a hidden temporary file.
    HANDLER.call_once(|| _ = ctrlc::set_handler(clean_up_and_exit));
    let key = NEXT_KEY.fetch_add(1, Ordering::Relaxed);
    clean_ups().insert(key, Box::new(clean_up));
    Guard(key)
}

impl Drop for Guard {
    fn drop(&mut self) {
        clean_ups().remove(&self.0);
    }
}

fn clean_up_and_exit() {
    // The lock is held to the end, so other threads cannot report what the clean-up breaks.
    let mut pending = clean_ups();
    while let Some((_, clean_up)) = pending.pop_last() {
        clean_up();
    }
    std::process::exit(INTERRUPTED_STATUS);
}

fn clean_ups() -> MutexGuard<'static, CleanUps> {
    static CLEAN_UPS: Mutex<CleanUps> = Mutex::new(BTreeMap::new());
    CLEAN_UPS.lock().unwrap_or_else(PoisonError::into_inner)
}

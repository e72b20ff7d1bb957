//! Locking, for every layer.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Ignores poisoning: a panic stops the run and reaches the caller anyway.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

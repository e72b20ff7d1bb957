//! Lets workers through to shared state one at a time, in the order of their chunks.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard};
use std::thread;

use crate::error::Error;
use crate::sync::lock;

/// Most waits are shorter than falling asleep and waking again, so a waiter first yields this often.
const YIELDS: usize = 200;

/// Why a chunk ends the run early.
pub enum Stop {
    /// There is nothing more to do, or an earlier chunk has ended the run already.
    Done,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// State that passes from each chunk to the next. Every chunk must visit it exactly once.
pub struct Relay<T> {
    next_ticket: AtomicU64,
    state: Mutex<T>,
}

impl<T> Relay<T> {
    pub fn new(state: T) -> Self {
        Self { next_ticket: AtomicU64::new(0), state: Mutex::new(state) }
    }

    /// Only the last chunk may come back for more, since no other is waiting behind it.
    pub fn visit_last(&self, visit: impl FnOnce(&mut T)) {
        visit(&mut lock(&self.state));
    }
}

pub struct Schedule<'s, S> {
    sink: Relay<&'s mut S>,
    stopped: AtomicBool,
    /// Also the lock that sleepers wait on.
    failure: Mutex<Option<Error>>,
    /// Tickets in flight are consecutive, so `ticket % threads` gives each its own bell.
    bells: Vec<Condvar>,
}

impl<'s, S> Schedule<'s, S> {
    pub fn new(sink: &'s mut S, threads: usize) -> Self {
        let bells = (0..threads).map(|_| Condvar::new()).collect();
        Self { sink: Relay::new(sink), stopped: AtomicBool::new(false), failure: Mutex::new(None), bells }
    }

    pub fn turn(&self, ticket: u64) -> Turn<'_, 's, S> {
        Turn { schedule: self, ticket, sink: None }
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Acquire)
    }

    pub fn result(&self) -> Result<(), Error> {
        lock(&self.failure).take().map_or(Ok(()), Err)
    }

    fn bell(&self, ticket: u64) -> &Condvar {
        &self.bells[(ticket % self.bells.len() as u64) as usize]
    }

    fn enter<'r, T>(&self, relay: &'r Relay<T>, ticket: u64) -> Result<MutexGuard<'r, T>, Stop> {
        let must_wait = || relay.next_ticket.load(Ordering::Acquire) != ticket && !self.is_stopped();
        (0..YIELDS).take_while(|_| must_wait()).for_each(|_| thread::yield_now());
        if must_wait() {
            drop(self.bell(ticket).wait_while(lock(&self.failure), |_| must_wait()));
        }
        if self.is_stopped() { Err(Stop::Done) } else { Ok(lock(&relay.state)) }
    }

    fn leave<T>(&self, relay: &Relay<T>, ticket: u64) {
        relay.next_ticket.store(ticket + 1, Ordering::Release);
        // A lone worker has no one to wake, and ringing is a system call.
        if self.bells.len() > 1 {
            // Taking the lock keeps the ring from falling between a sleeper's check and its sleep.
            drop(lock(&self.failure));
            self.bell(ticket + 1).notify_all();
        }
    }

    fn stop(&self, failure: Option<Error>) {
        let mut slot = lock(&self.failure);
        *slot = failure;
        self.stopped.store(true, Ordering::Release);
        self.bells.iter().for_each(Condvar::notify_all);
    }
}

/// One chunk's place in the order.
pub struct Turn<'t, 's, S> {
    schedule: &'t Schedule<'s, S>,
    ticket: u64,
    sink: Option<MutexGuard<'t, &'s mut S>>,
}

impl<S> Turn<'_, '_, S> {
    /// Waits until all earlier chunks are finished. The sink is then this chunk's until it is too.
    pub fn sink(&mut self) -> Result<&mut S, Stop> {
        let sink = match self.sink.take() {
            Some(sink) => sink,
            None => self.schedule.enter(&self.schedule.sink, self.ticket)?,
        };
        Ok(self.sink.insert(sink))
    }

    /// Waits until all earlier chunks have visited `relay`, and visits it.
    pub fn relay<T, R>(&self, relay: &Relay<T>, visit: impl FnOnce(&mut T) -> R) -> Result<R, Stop> {
        let result = visit(&mut *self.schedule.enter(relay, self.ticket)?);
        self.schedule.leave(relay, self.ticket);
        Ok(result)
    }

    /// Whether an earlier chunk has ended the run, so that this one's work is wasted.
    pub fn is_cancelled(&self) -> bool {
        self.schedule.is_stopped()
    }

    pub(super) fn finish(mut self, result: Result<(), Stop>) {
        if self.sink().is_err() {
            return;
        }
        self.sink = None;
        match result {
            Ok(()) => self.schedule.leave(&self.schedule.sink, self.ticket),
            Err(Stop::Done) => self.schedule.stop(None),
            Err(Stop::Failed(error)) => self.schedule.stop(Some(error)),
        }
    }
}

impl<S> Drop for Turn<'_, '_, S> {
    /// The other workers would wait for a panicking one for ever.
    fn drop(&mut self) {
        if thread::panicking() {
            self.schedule.stop(None);
        }
    }
}

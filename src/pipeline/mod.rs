//! Chunks in, ordered results out, in bounded memory. Every parallel job runs on this.
//!
//! Each worker takes a chunk, works on it, and waits for its turn at the sink. There is no queue of
//! results: a slow sink stalls the workers, so memory is one chunk and one buffer per thread.

mod files;
mod games;
mod summary;
mod turn;

use std::num::NonZeroUsize;
use std::sync::{Mutex, OnceLock};
use std::thread;

pub use games::{GameReader, InputLog, Observer, Silent, Totals};
pub use summary::{Summary, summarise};
use turn::Schedule;
pub use turn::{Relay, Stop, Turn};

use crate::error::Error;
use crate::input::{Blocks, Claim};
use crate::limits;
use crate::output::{Buffer, Compression, Output};
use crate::simd::Kernel;
use crate::sync::lock;

/// More threads than this only add memory.
const MAX_THREADS: usize = 256;

/// The means that a run works with. None of them changes its results.
pub struct Engine {
    pub kernel: Kernel,
    pub may_map: bool,
    /// Overrides the size of input blocks, so that tests can put a cut at every offset.
    pub block_size: Option<usize>,
    threads: usize,
    pool: OnceLock<Option<rayon::ThreadPool>>,
}

impl Engine {
    /// A file of this size or less is never mapped.
    pub const SMALLEST_BLOCK: usize = 32 << 10;

    pub fn new(threads: Option<NonZeroUsize>, kernel: Kernel) -> Self {
        let threads = threads
            .or_else(|| thread::available_parallelism().ok())
            .map_or(1, |threads| threads.get().min(MAX_THREADS));
        let (threads, may_map) =
            (threads.min(limits::most_threads(0, 0)), !limits::is_address_space_limited());
        Self { kernel, may_map, block_size: None, threads, pool: OnceLock::new() }
    }

    /// An engine for work that holds this many `files` open on each thread, and runs other `tasks`.
    pub fn with_room_for(&self, files: u64, tasks: u64) -> Self {
        let threads = self.threads.min(limits::most_threads(files, tasks));
        Self { threads, pool: OnceLock::new(), ..*self }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Small enough to stay in a core's cache between steps, and for all threads to fit in memory.
    pub fn block_size(&self) -> usize {
        self.share_of(2 << 20)
    }

    /// The size of a block if all threads' blocks together should have about `total` bytes.
    fn share_of(&self, total: usize) -> usize {
        self.block_size.unwrap_or_else(|| {
            (total / self.threads().next_power_of_two()).clamp(Self::SMALLEST_BLOCK, 512 << 10)
        })
    }

    /// How much output a worker gathers before it must wait for its turn to hand it over.
    pub fn output_limit(&self) -> usize {
        8 * self.block_size()
    }

    /// The calling thread is a worker too. If no more can be started, it does everything.
    fn helpers(&self) -> Option<&rayon::ThreadPool> {
        self.pool
            .get_or_init(|| rayon::ThreadPoolBuilder::new().num_threads(self.threads() - 1).build().ok())
            .as_ref()
    }

    /// Calls `work` on every chunk, with a scratch value per thread, and returns those values.
    /// The first chunk in order that returns a [`Stop`] ends the run; later ones never reach `sink`.
    pub fn run<C: Chunks, S: Send, L: Default + Send>(
        &self,
        chunks: &mut C,
        sink: &mut S,
        work: impl Fn(&mut L, C::Chunk, &mut Turn<'_, '_, S>) -> Result<(), Stop> + Sync,
    ) -> Result<Vec<L>, Error> {
        let schedule = Schedule::new(sink, self.threads());
        let source = Mutex::new((chunks, 0..));
        let step = |scratch: &mut L| {
            let mut source = lock(&source);
            let (chunks, tickets) = &mut *source;
            let cancelled = || schedule.is_stopped();
            let Some(chunk) = (!cancelled()).then(|| chunks.next_chunk(&cancelled)).flatten() else {
                return false;
            };
            let mut turn = schedule.turn(tickets.next().expect("tickets never run out"));
            drop(source);
            let result = work(scratch, chunk, &mut turn);
            turn.finish(result);
            true
        };
        let scratches = Mutex::new(Vec::new());
        let work_to_the_end = |mut scratch: L| {
            while step(&mut scratch) {}
            lock(&scratches).push(scratch);
        };

        // A small job is over before threads would have started.
        let mut scratch = L::default();
        let mut parallel = false;
        while !parallel {
            parallel = self.threads() > 1 && lock(&source).0.go_parallel();
            if !parallel && !step(&mut scratch) {
                break;
            }
        }
        match parallel.then(|| self.helpers()).flatten() {
            Some(pool) => pool.in_place_scope(|scope| {
                scope.spawn_broadcast(|_, _| work_to_the_end(L::default()));
                work_to_the_end(scratch);
            }),
            None => work_to_the_end(scratch),
        }
        schedule.result().map(|()| std::mem::take(&mut *lock(&scratches)))
    }
}

/// The work of a run, in order.
pub trait Chunks: Send {
    type Chunk;

    /// A source that waits for input gives up when `cancelled` says so.
    fn next_chunk(&mut self, cancelled: &dyn Fn() -> bool) -> Option<Self::Chunk>;

    /// Whether enough is left to be worth starting threads for.
    fn go_parallel(&mut self) -> bool;
}

impl<I: Iterator + Send> Chunks for I {
    type Chunk = I::Item;

    fn next_chunk(&mut self, _cancelled: &dyn Fn() -> bool) -> Option<I::Item> {
        self.next()
    }

    fn go_parallel(&mut self) -> bool {
        self.size_hint().1.is_none_or(|most| most > 1)
    }
}

impl Chunks for Blocks<'_> {
    type Chunk = Result<Claim, Error>;

    fn next_chunk(&mut self, cancelled: &dyn Fn() -> bool) -> Option<Self::Chunk> {
        self.claim(cancelled)
    }

    fn go_parallel(&mut self) -> bool {
        Blocks::go_parallel(self)
    }
}

impl Turn<'_, '_, Output<'_>> {
    pub fn hand_over(&mut self, buffer: &mut Buffer, compression: Compression) -> Result<(), Stop> {
        self.hand_over_to(|output| output, buffer, compression)
    }
}

impl<S> Turn<'_, '_, S> {
    /// Empties `buffer` into an `output` of the sink. It is compressed first, while others still have their turn.
    pub fn hand_over_to<'o>(
        &mut self,
        output: impl FnOnce(&mut S) -> &mut Output<'o>,
        buffer: &mut Buffer,
        compression: Compression,
    ) -> Result<(), Stop> {
        if !buffer.is_empty() {
            let packed = compression.pack(buffer);
            output(self.sink()?).write_packed(packed)?;
            buffer.clear();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn engine(threads: usize) -> Engine {
        Engine::new(NonZeroUsize::new(threads), Kernel::Scalar)
    }

    #[test]
    fn relays_and_the_sink_see_chunks_in_order() {
        for threads in [1, 2, 7] {
            let (sum, mut seen) = (Relay::new(0), Vec::new());
            let run = engine(threads).run(&mut (0..500u64), &mut seen, |(), chunk, turn| {
                let before = turn.relay(&sum, |sum| std::mem::replace(sum, *sum + chunk))?;
                turn.sink()?.push(before + chunk);
                Ok(())
            });
            run.unwrap();
            assert!(seen.into_iter().eq((0..500).map(|n| n * (n + 1) / 2)));
        }
    }

    #[test]
    fn the_first_failure_in_order_ends_an_endless_run() {
        for threads in [1, 2, 7] {
            let mut seen = Vec::new();
            let run = engine(threads).run(&mut (0u64..), &mut seen, |(), chunk, turn| {
                if chunk >= 100 {
                    return Err(Error::usage(chunk.to_string()).into());
                }
                turn.sink()?.push(chunk);
                Ok(())
            });
            assert_eq!(run.unwrap_err().to_string(), "100");
            assert!(seen.into_iter().eq(0..100));
        }
    }
}

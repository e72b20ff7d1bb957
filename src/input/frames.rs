//! A zstd file of many frames, as `gen` and `pzstd` write it, with several decoded at once.
//!
//! This is a fast path: it only gives out frames that are whole, sound and small. From the first other frame on, the
//! streaming decoder takes over, so the text before a fault and the fault itself are always that decoder's.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::mem;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use rayon::{ThreadPool, ThreadPoolBuilder};
use zstd::zstd_safe::{find_frame_compressed_size, get_frame_content_size};

use super::ByteStream;
use crate::codec::Packing;

/// The most text in one job. It is that of a frame of `pzstd` at its default level.
const LARGEST_TEXT: usize = 8 << 20;

/// Frames share a job until it has this many bytes.
const SMALLEST_JOB: usize = 32 << 10;

/// A frame of more bytes than this is streamed.
const LARGEST_FRAME: usize = 4 << 20;

/// More would outrun the one thread that gives their text out.
const MAX_THREADS: usize = 8;

/// The most text of all jobs together.
const BUDGET: usize = 2 * LARGEST_TEXT;

pub struct Frames<'a> {
    /// `None` once the `stream` has it.
    packed: Option<Packed<'a>>,
    packing: &'static Packing,
    stream: ByteStream<'a>,
    threads: usize,
    /// Started for the first job.
    pool: Option<ThreadPool>,
    jobs: VecDeque<Job>,
    /// Set when the bytes after the last job make no job.
    is_stuck: bool,
    text: io::Cursor<Vec<u8>>,
}

/// Some frames in the hands of a thread, which has `room` for so much text.
struct Job {
    frames: Arc<Vec<u8>>,
    room: usize,
    text: Receiver<Option<Vec<u8>>>,
}

impl<'a> Frames<'a> {
    pub fn new(packed: impl BufRead + Send + 'a, packing: &'static Packing, threads: usize) -> Self {
        let (jobs, text, held, reads) = Default::default();
        let packed = Some(Packed { source: Box::new(packed), held, reads, window: None });
        let threads = threads.min(MAX_THREADS);
        Self {
            packed,
            packing,
            stream: Box::new(io::empty()),
            threads,
            pool: None,
            jobs,
            is_stuck: false,
            text,
        }
    }

    /// Takes the text of the next job. `None` if the rest must be streamed.
    fn next_text(&mut self) -> Option<()> {
        let mut spare = mem::take(&mut self.text).into_inner();
        // Jobs that are waiting keep the threads busy while a text is given out.
        while !self.is_stuck
            && self.jobs.len() < 2 * self.threads
            && self.jobs.iter().map(|job| job.room.max(job.frames.len())).sum::<usize>() + LARGEST_TEXT
                <= BUDGET
        {
            let job = self.start_job(mem::take(&mut spare));
            self.is_stuck = job.is_none();
            self.jobs.extend(job);
        }
        self.text = io::Cursor::new(self.jobs.front()?.text.recv().ok()??);
        self.packed.as_mut()?.forget_reads(self.jobs.pop_front()?.frames.len());
        Some(())
    }

    fn start_job(&mut self, text: Vec<u8>) -> Option<Job> {
        let (packed, mut end, mut room) = (self.packed.as_mut()?, 0, 0);
        while end < SMALLEST_JOB
            && let Some((length, size)) = packed.frame(end)
        {
            if size.is_some_and(|size| room + size > LARGEST_TEXT) {
                break;
            }
            (end, room) = (end + length, size.map_or(LARGEST_TEXT, |size| room + size));
        }
        // A job with none before it and none after it gains nothing from a thread.
        if end == 0 || self.jobs.is_empty() && packed.frame(end).is_none() {
            return None;
        }
        let start_pool = || ThreadPoolBuilder::new().num_threads(self.threads).build().ok();
        let pool = self.pool.take().or_else(start_pool)?;
        let (frames, (sender, receiver)) = (Arc::new(packed.take_held(end)), mpsc::channel());
        let shared = frames.clone();
        self.pool.insert(pool).spawn_fifo(move || _ = sender.send(decode(&shared, text, room)));
        Some(Job { frames, room, text: receiver })
    }

    /// Hands all that has not been given out as text to the streaming decoder.
    fn stream_the_rest(&mut self) -> io::Result<()> {
        let Some(mut packed) = self.packed.take() else { return Ok(()) };
        for job in self.jobs.drain(..).rev() {
            packed.held.get_mut().splice(..0, job.frames.iter().copied());
        }
        // Given no bytes, a new decoder would report a cut frame.
        if !packed.fill_buf()?.is_empty() {
            self.stream = self.packing.unpack(packed)?;
        }
        Ok(())
    }
}

/// `None` if the `frames` are damaged, or have more text than there is `room` for.
fn decode(frames: &[u8], mut text: Vec<u8>, room: usize) -> Option<Vec<u8>> {
    text.clear();
    text.shrink_to(2 * room);
    text.try_reserve_exact(room).ok()?;
    zstd::zstd_safe::decompress(&mut text, frames).ok().map(|_| text)
}

impl Read for Frames<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.packed.is_some() && self.text.fill_buf()?.is_empty() {
            if self.next_text().is_none() {
                self.stream_the_rest()?;
            }
        }
        if self.packed.is_some() { self.text.read(buffer) } else { self.stream.read(buffer) }
    }
}

/// The packed bytes that no job has. As a reader, it gives out those that are `held` first.
struct Packed<'a> {
    source: Box<dyn BufRead + Send + 'a>,
    held: io::Cursor<Vec<u8>>,
    /// The length of each read from the source whose text has not been given out. The streaming decoder gets the bytes in the
    /// same pieces, since those decide how much text it gives out before a fault.
    reads: VecDeque<usize>,
    /// How the first frame with a window states its size.
    window: Option<u8>,
}

impl Packed<'_> {
    /// The length of the frame at `start` among the held bytes, and the size of its text if it states that.
    /// `None` if it is not whole, or not for a job.
    fn frame(&mut self, start: usize) -> Option<(usize, Option<usize>)> {
        loop {
            let frame = &self.held.get_ref()[start..];
            let size = get_frame_content_size(frame).ok().flatten();
            if size.is_some_and(|size| size > LARGEST_TEXT as u64) {
                return None;
            } else if let Ok(length) = find_frame_compressed_size(frame) {
                // Only the streaming decoder heeds a frame's window, and no checksum covers that. So it gets any frame
                // whose window is unlike the first, or past 128 MiB.
                let is_usual = match *frame {
                    [0x28, _, _, _, flags, window, ..] if flags & 0x20 == 0 => {
                        window == *self.window.get_or_insert(window) && window <= 0x88
                    }
                    _ => true,
                };
                return is_usual.then_some((length, size.map(|size| size as usize)));
            } else if frame.len() > LARGEST_FRAME {
                return None;
            }
            let more = self.source.fill_buf().ok().filter(|more| !more.is_empty())?;
            let length = more.len();
            self.held.get_mut().extend(more);
            self.reads.push_back(length);
            self.source.consume(length);
        }
    }

    fn take_held(&mut self, length: usize) -> Vec<u8> {
        self.held.get_mut().drain(..length).as_slice().to_vec()
    }

    /// Drops so many `bytes` from the first reads.
    fn forget_reads(&mut self, mut bytes: usize) {
        while let Some(length) = self.reads.pop_front_if(|length| *length <= bytes) {
            bytes -= length;
        }
        self.reads.front_mut().into_iter().for_each(|length| *length -= bytes);
    }
}

impl BufRead for Packed<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        match self.reads.front() {
            Some(&length) => Ok(&self.held.fill_buf()?[..length]),
            None => self.source.fill_buf(),
        }
    }

    fn consume(&mut self, bytes: usize) {
        if self.reads.is_empty() {
            return self.source.consume(bytes);
        }
        self.held.consume(bytes);
        self.forget_reads(bytes);
    }
}

impl Read for Packed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

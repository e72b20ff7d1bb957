//! A progress bar on a terminal, or a plain line now and then for a log.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::bar::WithMargin;
use super::options::When;
use super::{signals, terminal};
use crate::text::{grouped, plural};

const TICK: Duration = Duration::from_millis(100);

/// A run that is over by then needs no bar.
const BAR_DELAY: Duration = Duration::from_millis(500);

const LINE_INTERVAL: Duration = Duration::from_secs(3);

/// What workers add to. Only the drawing thread reads it, so they never wait for a terminal.
#[derive(Clone, Default)]
pub struct Counters {
    /// The work done, in the unit of the total: bytes on disk, or games.
    pub done: Arc<AtomicU64>,
    pub games: Arc<AtomicU64>,
}

impl Counters {
    /// For work that is measured in games.
    pub fn add_games(&self, games: u64) {
        self.done.fetch_add(games, Ordering::Relaxed);
        self.games.fetch_add(games, Ordering::Relaxed);
    }
}

/// Shows progress until it is dropped.
pub struct Progress(Option<(Sender<()>, JoinHandle<()>)>);

impl Progress {
    /// `streams_results` says that results go to standard output while the run lasts.
    pub fn start(
        when: When,
        streams_results: bool,
        counters: &Counters,
        total: impl FnOnce() -> Option<u64>,
    ) -> Self {
        let has_terminal = when != When::Never
            && io::stderr().is_terminal()
            && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
        if when != When::Always && (!has_terminal || streams_results && io::stdout().is_terminal()) {
            return Self(None);
        }
        signals::install();
        let meter = Meter { counters: counters.clone(), total: total(), started: Instant::now() };
        let (stop, stopped) = mpsc::channel();
        let wait = move |time| stopped.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
        let drawer = thread::Builder::new().spawn(move || match (has_terminal, when) {
            (true, When::Always) => meter.draw_bar(wait),
            (true, _) if wait(BAR_DELAY) => meter.draw_bar(wait),
            (true, _) => {}
            (false, _) => meter.print_lines(wait),
        });
        Self(drawer.ok().map(|drawer| (stop, drawer)))
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((stop, drawer)) = self.0.take() {
            drop(stop);
            _ = drawer.join();
        }
    }
}

struct Meter {
    counters: Counters,
    total: Option<u64>,
    started: Instant,
}

impl Meter {
    fn draw_bar(&self, wait: impl Fn(Duration) -> bool) {
        let template = if self.total.is_some() { "{wide_bar} {msg}" } else { "{spinner} {wide_msg}" };
        let style =
            ProgressStyle::with_template(template).expect("the template is valid").progress_chars("━╸ ");
        let target = ProgressDrawTarget::term_like_with_hz(Box::new(WithMargin::stderr()), 20);
        let bar = ProgressBar::with_draw_target(Some(self.total.unwrap_or(0)), target).with_style(style);
        terminal::show_bar(bar.clone());
        loop {
            if !bar.is_finished() {
                bar.set_position(self.counters.done.load(Ordering::Relaxed));
                bar.set_message(self.status());
                bar.tick();
            }
            if !wait(TICK) {
                break;
            }
        }
        terminal::clear_bar();
    }

    fn print_lines(&self, wait: impl Fn(Duration) -> bool) {
        loop {
            let goes_on = wait(LINE_INTERVAL);
            terminal::say(&format!("progress: {}\n", self.status()));
            if !goes_on {
                break;
            }
        }
    }

    /// `42%, 21,000,000 games, 9,500,000 games/s, 3 seconds left`, or as much of it as is known.
    fn status(&self) -> String {
        let done = self.counters.done.load(Ordering::Relaxed);
        let games = self.counters.games.load(Ordering::Relaxed);
        let seconds = self.started.elapsed().as_secs_f64();
        let pace = format!("{}, {} games/s", plural(games, "game"), grouped((games as f64 / seconds) as u64));
        let Some(total) = self.total else { return pace };
        let share = if done >= total { 1.0 } else { done as f64 / total as f64 };
        let left = Duration::try_from_secs_f64(seconds * (1.0 - share) / share).ok().filter(|_| share < 1.0);
        let left = left.map(|left| format!(", {} left", HumanDuration(left))).unwrap_or_default();
        format!("{}%, {pace}{left}", (100.0 * share) as u8)
    }
}

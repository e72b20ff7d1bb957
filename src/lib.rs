//! Judges tic-tac-toe positions in bulk: the puzzles "Complete Tic-Tac-Toe" and "Scaleable
//! TicTacToe", datasets of boards, and games as lists of moves. This is the library behind the `xojudge` command.
//!
//! | to judge | call |
//! |---|---|
//! | a stream, as the command does | [`judge()`] for text, [`read_games`] or [`read_boards`] for typed values |
//! | many boards in memory | [`judge_slice`], [`judge_complete_slice`], [`analyse_slice`], [`tactics_slice`] |
//! | many games in memory | [`replay_slices`] |
//! | one [`Board`] | [`judge_scaleable`], [`judge_complete`], [`analyse`] |
//!
//! ```
//! use xojudge::{Options, OutputFormat};
//!
//! let mut options = Options::default();
//! options.output_format = OutputFormat::Append;
//!
//! let mut labelled = Vec::new();
//! xojudge::judge(&b"id,board\n1,XXXOO....\n2,XO.......\n"[..], &mut labelled, &options)?;
//! assert_eq!(labelled, b"id,board,verdict\n1,XXXOO....,x-wins\n2,XO.......,not-over\n");
//! # Ok::<(), xojudge::Error>(())
//! ```

mod audit;
mod batch;
mod check;
mod cli;
mod codec;
mod error;
mod generate;
mod input;
mod judge;
mod limits;
mod missing;
mod options;
mod output;
mod pipeline;
mod positions;
mod read;
mod report;
mod rules;
mod search;
mod simd;
mod slice;
mod stats;
mod stdio;
mod stream;
mod sync;
#[doc(hidden)]
pub mod testing;
mod text;
mod write;

#[doc(hidden)]
pub use cli::{main as run_command_line, run as run_command_line_with};
pub use error::{Error, Fault};
pub use judge::judge;
pub use options::{HeaderLine, InputFormat, Notation, Options, OutputFormat, Separator};
pub use pipeline::Summary;
pub use rules::complete::{Rules, judge_complete};
pub use rules::scaleable::{Outcome, judge_scaleable};
pub use rules::{Analysis, Player, Turns, Unreachable, analyse};
pub use rules::{Board, BoardError, Cell, Direction, Path, Verdict};
pub use slice::{CellTactics, IllegalAt, Replays, SliceOptions, built_in_boards};
pub use slice::{analyse_slice, judge_complete_slice, judge_slice, replay_slices, tactics_slice};
pub use stream::{JudgedGame, read_boards, read_games};

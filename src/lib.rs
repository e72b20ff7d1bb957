//! Judges tic-tac-toe positions in bulk: the puzzles "Complete Tic-Tac-Toe" and "Scaleable
//! TicTacToe", and tables of boards. This is the library behind the `xojudge` command.
//!
//! [`judge()`] reads a whole stream. [`judge_complete`] and [`judge_scaleable`] judge one [`Board`].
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

mod check;
mod cli;
mod codec;
mod error;
mod generate;
mod input;
mod judge;
mod options;
mod output;
mod pipeline;
mod read;
mod report;
mod rules;
mod simd;
mod stats;
mod sync;
#[doc(hidden)]
pub mod testing;
mod text;

#[doc(hidden)]
pub use cli::main as run_command_line;
pub use error::{Error, Fault};
pub use judge::{Summary, judge};
pub use options::{InputFormat, Options, OutputFormat};
pub use rules::complete::{Rules, judge_complete};
pub use rules::scaleable::{Outcome, judge_scaleable};
pub use rules::{Board, BoardError, Direction, Path, Verdict};

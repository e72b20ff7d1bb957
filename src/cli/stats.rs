//! `xojudge stats`.

use std::path::PathBuf;

use anstyle::AnsiColor;

use super::options::{DatasetOptions, General};
use super::session::Session;
use super::terminal::{self, BOLD, FAINT};
use super::{Status, short_help};
use crate::options::Options;
use crate::rules::Verdict;
use crate::stats::{self, Counts, Tally};
use crate::text::{grouped, share};

const BAR_WIDTH: usize = 40;

/// Count the verdicts
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  xojudge stats games.txt                          A table of verdicts, by board size too
  xojudge stats --json part-*.zst | jq .verdicts   Totals over several files")]
pub struct Args {
    /// Files of games; none, or `-`, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Print one JSON object instead of tables
    #[arg(long)]
    json: bool,

    /// Count bad games as invalid and go on; the exit status is then 1
    #[arg(long)]
    keep_going: bool,

    #[command(flatten)]
    reading: DatasetOptions,

    #[command(flatten)]
    general: General,
}

pub fn run(args: Args) -> Status {
    let Some(files) = terminal::files_or_stdin(args.files) else { return short_help("stats") };
    let options = Options { keep_going: args.keep_going, ..args.reading.options_without_analysis()? };
    let session = Session::new(&args.general, options, args.reading.source.handling, &files)?;
    let progress = session.show_progress(&args.general, false);
    let tally = stats::tally(session.reader(), &files)?;
    drop(progress);
    terminal::print_unless_closed(&if args.json {
        json(&tally)
    } else {
        verdict_table(&tally) + &size_table(&tally)
    })?;
    Ok(session.conclude(tally.totals))
}

fn json(tally: &Tally) -> String {
    let verdicts = |counts: &Counts| {
        Verdict::ALL.map(|verdict| format!(r#""{}":{}"#, verdict.name(), counts[verdict as usize])).join(",")
    };
    let size = |(side, win_length, counts): (usize, usize, &Counts)| {
        format!(
            r#"{{"n":{side},"g":{win_length},"games":{},"verdicts":{{{}}}}}"#,
            counts.iter().sum::<u64>(),
            verdicts(counts)
        )
    };
    let sizes = tally.sizes().map(size).collect::<Vec<_>>().join(",");
    format!(
        "{{\"games\":{},\"verdicts\":{{{}}},\"sizes\":[{sizes}]}}\n",
        tally.totals.games,
        verdicts(&tally.verdicts())
    )
}

fn verdict_table(tally: &Tally) -> String {
    let (counts, games) = (tally.verdicts(), tally.totals.games);
    let (width, most) = (grouped(games).len().max("games".len()), counts.iter().copied().max().unwrap_or(0));
    let mut table = format!("{FAINT}{:11}  {:>width$}   share{FAINT:#}\n", "verdict", "games");
    for (verdict, count) in Verdict::ALL.into_iter().zip(counts).filter(|&(_, count)| count > 0) {
        let colour = match verdict {
            Verdict::XWins => AnsiColor::Cyan,
            Verdict::OWins => AnsiColor::Magenta,
            Verdict::BothWin | Verdict::NotOver => AnsiColor::Yellow,
            Verdict::NoOneWins | Verdict::Draw => AnsiColor::Green,
            Verdict::Invalid => AnsiColor::Red,
        };
        let (style, share) = (colour.on_default(), share(count, games));
        table += &format!(
            "{:11}  {:>width$}  {share:>6}  {style}{}{style:#}\n",
            verdict.name(),
            grouped(count),
            bar(count, most)
        );
    }
    table + &format!("{BOLD}{:11}  {:>width$}{BOLD:#}\n", "total", grouped(games))
}

/// In eighths of a character, and never nothing.
fn bar(count: u64, most: u64) -> String {
    let eighths = ((count as f64 / most as f64 * (8 * BAR_WIDTH) as f64).round() as usize).max(1);
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

fn size_table(tally: &Tally) -> String {
    if tally.sizes().nth(1).is_none() {
        return String::new();
    }
    let all = tally.verdicts();
    let verdicts: Vec<_> = Verdict::ALL
        .into_iter()
        .filter(|&verdict| verdict != Verdict::Invalid && all[verdict as usize] > 0)
        .collect();
    let width = grouped(tally.totals.games).len().max("games".len());
    let row = |side: &str, win_length: &str, games: &str, cell: &dyn Fn(Verdict) -> String| {
        let cells = verdicts
            .iter()
            .map(|&verdict| format!("  {:>1$}", cell(verdict), width.max(verdict.name().len())));
        format!("{side:>4}  {win_length:>4}  {games:>width$}{}", cells.collect::<String>())
    };
    let mut table =
        format!("\n{FAINT}{}{FAINT:#}\n", row("n", "g", "games", &|verdict| verdict.name().into()));
    for (side, win_length, counts) in tally.sizes() {
        table +=
            &row(&side.to_string(), &win_length.to_string(), &grouped(counts.iter().sum()), &|verdict| {
                grouped(counts[verdict as usize])
            });
        table += "\n";
    }
    table
}

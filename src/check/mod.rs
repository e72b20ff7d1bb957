//! Holds solvers and input files to the truth.

mod answers;
mod compare;
mod hunt;
mod pattern;
pub mod report;
mod rounds;
mod shrink;
pub mod solver;
mod trial;
mod validate;

use memchr::{memchr, memchr_iter};

pub use compare::is_like_row;
pub use hunt::Hunt;
pub use rounds::Supply;
pub use trial::Examiner;
pub use validate::validate;

use crate::batch::Batch;
use crate::error::Error;
use crate::input::Input;
use crate::options::InputFormat;
use crate::output::Buffer;
use crate::pipeline::GameReader;
use crate::report::Place;
use crate::rules::complete::Rules;
use crate::write::write_answers;
use answers::Answers;
use report::{Failure, Kind, Report};

/// How to compare, and how much to keep of what is wrong.
#[derive(Clone, Copy)]
pub struct Standard {
    /// Accept only the very bytes that the judge prints.
    pub exact: bool,
    pub max_shown: usize,
}

/// Judges `input` and compares `output`, which is not decompressed here, with the result.
///
/// Workers render the right answers in parallel. In its turn, each compares its bytes with the
/// output's, and goes game by game only if they differ.
pub fn check(
    reader: GameReader<'_>,
    input: Input<'_>,
    output: Input<'_>,
    standard: Standard,
) -> Result<Report, Error> {
    let (engine, limit) = (reader.engine, reader.engine.output_limit());
    let mut checker = Checker {
        input_name: input.name.clone(),
        output_name: output.name.clone(),
        answers: Answers::new(output, standard.exact, engine.block_size(), engine.may_map),
        rules: reader.options.rules,
        standard,
        report: Report::default(),
    };
    let (totals, _) = reader.read(input, &mut checker, |portions: &mut Vec<Portion>, batches, turn| {
        portions.resize_with(batches.len(), Portion::default);
        portions.iter_mut().zip(batches).for_each(|(portion, batch)| portion.render(batch, 0, limit));
        let checker = turn.sink()?;
        for (portion, batch) in portions.iter_mut().zip(batches) {
            checker.compare(portion, batch)?;
            while portion.games.end < batch.len {
                portion.render(batch, portion.games.end, limit);
                checker.compare(portion, batch)?;
            }
        }
        Ok(())
    })?;
    checker.finish(totals.games)
}

/// The right answers to some of a batch's games.
#[derive(Default)]
struct Portion {
    games: std::ops::Range<usize>,
    text: Buffer,
    lines: u64,
}

impl Portion {
    fn render(&mut self, batch: &Batch<'_>, from: usize, limit: usize) {
        self.text.clear();
        self.games = from..write_answers(batch, from, true, &mut self.text, limit);
        self.lines = memchr_iter(b'\n', &self.text).count() as u64;
    }
}

struct Checker<'a> {
    input_name: String,
    output_name: String,
    answers: Answers<'a>,
    rules: Rules,
    standard: Standard,
    report: Report,
}

impl Checker<'_> {
    fn compare(&mut self, portion: &Portion, batch: &Batch<'_>) -> Result<(), Error> {
        if self.answers.skip_if_next(&portion.text, portion.lines)? {
            return Ok(());
        }
        let has_rows = batch.format == InputFormat::Scaleable;
        let (mut rest, mut input_lines) = (&portion.text[..], None);
        for index in portion.games.clone() {
            let board_size = if has_rows { batch.side(index) * (batch.side(index) + 1) } else { 0 };
            let expected;
            (expected, rest) = rest
                .split_at(memchr(b'\n', &rest[board_size..]).map_or(rest.len(), |end| board_size + end + 1));
            let output_line = self.answers.line();
            let actual = self.answers.next(has_rows)?;
            if compare::is_same(expected, actual, self.standard.exact) {
                continue;
            }
            let wrong = batch
                .game(index)
                .filter(|game| self.standard.exact || !compare::marks_another_path(game, actual));
            let Some(game) = wrong else { continue };
            self.report.wrong += 1;
            self.report.patterns.add(&game, expected, actual, self.rules);
            if self.report.failures.len() < self.standard.max_shown {
                let line = input_lines.get_or_insert_with(|| batch.lines())[index];
                self.report.failures.push(Failure {
                    place: Some(Place { file: self.input_name.clone(), line }),
                    output_place: Some(Place { file: self.output_name.clone(), line: output_line }),
                    ..Failure::new(
                        Kind::WrongAnswer,
                        batch.first_game + index as u64,
                        game.puzzle(),
                        vec![game],
                        actual,
                    )
                });
            }
        }
        Ok(())
    }

    fn finish(mut self, games: u64) -> Result<Report, Error> {
        self.report.games = games;
        self.report.right = games - self.report.wrong;
        if let Some((line, extra)) = self.answers.extra()? {
            self.report.wrong += 1;
            self.report.has_extra_output = true;
            if self.report.failures.len() < self.standard.max_shown {
                let output_place = Some(Place { file: self.output_name, line });
                self.report
                    .failures
                    .push(Failure { output_place, ..Failure::extra_output(games + 1, &extra) });
            }
        }
        if self.report.wrong > 0 {
            self.answers.rule_out_damage()?;
        }
        Ok(self.report)
    }
}

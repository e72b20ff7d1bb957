//! Compares a solver's saved output with the truth, as two streams.

use std::sync::Mutex;

use memchr::{memchr, memchr_iter};

use super::answers::Answers;
use super::compare::{self, Standard};
use super::form::Form;
use super::pattern::{Patterns, WrongAnswer};
use super::report::{Failure, FailureKind, Report};
use super::style::Style;
use crate::batch::{Batch, Game, Group};
use crate::error::Error;
use crate::input::Input;
use crate::options::InputFormat;
use crate::output::Buffer;
use crate::pipeline::GameReader;
use crate::report::Place;
use crate::rules::complete::Rules;
use crate::simd::vectorize;
use crate::sync::lock;
use crate::write::write_answers;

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
        report: Report { is_graded: true, ..Report::default() },
        last_game: None,
    };
    let style = Mutex::new(Style::default());
    let (totals, _) = reader.read(input, &mut checker, |portions: &mut Vec<Portion>, batches, turn| {
        let render = |portion: &mut Portion, batch, from| {
            let style = *lock(&style);
            portion.render(batch, from, !standard.verdict_only, style, limit);
        };
        portions.resize_with(batches.len(), Portion::default);
        portions.iter_mut().zip(batches).for_each(|(portion, batch)| render(portion, batch, 0));
        let groups: Vec<_> = batches.iter().map(Batch::count_groups).collect();
        let checker = turn.sink()?;
        for ((portion, batch), groups) in portions.iter_mut().zip(batches).zip(groups) {
            checker.report.games_by_group.iter_mut().zip(groups).for_each(|(all, games)| *all += games);
            checker.compare(portion, batch, &style)?;
            while portion.games.end < batch.len {
                render(portion, batch, portion.games.end);
                checker.compare(portion, batch, &style)?;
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
    /// The same in the output's style, unless that is the judge's own.
    styled: Buffer,
    style: Style,
    lines: u64,
}

impl Portion {
    fn render(&mut self, batch: &Batch<'_>, from: usize, with_boards: bool, style: Style, limit: usize) {
        self.text.clear();
        self.styled.clear();
        self.games = from..write_answers(batch, from, with_boards, &mut self.text, limit);
        self.lines = memchr_iter(b'\n', &self.text).count() as u64;
        self.style = style;
        if let Some((boards, _)) = batch.dataset().filter(|_| style.has_names) {
            style.write_names(
                boards.flags[self.games.clone()].iter().map(|flags| flags.verdict()),
                &mut self.styled,
            );
        } else if style != Style::default() {
            vectorize!(batch.kernel, simd => style.apply(simd, &self.text, &mut self.styled));
        }
    }
}

struct Checker<'a> {
    input_name: String,
    output_name: String,
    answers: Answers<'a>,
    rules: Rules,
    standard: Standard,
    report: Report,
    /// The last game so far, and whether its answer was right.
    last_game: Option<(Game, bool)>,
}

impl Checker<'_> {
    fn compare(&mut self, portion: &Portion, batch: &Batch<'_>, style: &Mutex<Style>) -> Result<(), Error> {
        let Some(last) = portion.games.clone().next_back().and_then(|index| batch.game(index)) else {
            return Ok(());
        };
        let styled = if portion.styled.is_empty() { &portion.text } else { &portion.styled };
        let is_right = if self.answers.skip_if_next(styled, portion.lines)? {
            // A portion is rendered ahead of its turn, so its style may not be the one that was learnt last.
            lock(style).has_names = portion.style.has_names;
            true
        } else {
            let mut learnt = *lock(style);
            let is_right = self.compare_each(portion, batch, &mut learnt)?;
            *lock(style) = learnt;
            is_right
        };
        self.last_game = Some((last, is_right));
        Ok(())
    }

    /// Goes game by game, and says whether the last answer is right.
    fn compare_each(
        &mut self,
        portion: &Portion,
        batch: &Batch<'_>,
        style: &mut Style,
    ) -> Result<bool, Error> {
        let (form, exact) = (self.standard.form(batch.format), self.standard.exact);
        let takes_names = batch.format.is_dataset() && !exact;
        let (mut rest, mut input_lines, mut is_right) = (&portion.text[..], None, true);
        let verdict = |index| batch.view(index).map(|view| view.verdict);
        for index in portion.games.clone() {
            let board_size =
                if form == Form::Board { batch.side(index) * (batch.side(index) + 1) } else { 0 };
            let expected;
            (expected, rest) = rest
                .split_at(memchr(b'\n', &rest[board_size..]).map_or(rest.len(), |end| board_size + end + 1));
            let output_line = self.answers.line();
            is_right = true;
            if *style == Style::default()
                && self.answers.skip_if_next(expected, 1 + board_size.isqrt() as u64)?
            {
                continue;
            }
            let actual = self.answers.next(expected, form)?;
            let has_name = takes_names
                && verdict(index)
                    .is_some_and(|verdict| verdict.name().as_bytes() == actual.text.trim_ascii_end());
            if has_name || compare::is_same(expected, actual.text, exact) {
                style.learn(expected, actual.text);
                style.has_names = has_name;
                continue;
            }
            let is_wrong = |game: &Game| !self.standard.is_right(game, form, expected, actual.text);
            let Some(game) = batch.game(index).filter(is_wrong) else { continue };
            is_right = false;
            self.report.wrong += 1;
            self.report.wrong_by_group[Group::of(&game).index()] += 1;

            // It is shown beside the right answer in the solver's own spelling.
            let usual = if style.has_names { Form::Name } else { form };
            let form = takes_names.then(|| Form::meant_by(actual.text)).flatten().unwrap_or(usual);
            let name = (form == Form::Name).then(|| form.answer(&game));
            let expected = name.as_ref().map_or(expected, String::as_bytes);
            let last_verdict = self.last_game.as_ref().map(|(game, _)| game.outcome.verdict);
            let before = index.checked_sub(1).map_or(last_verdict, verdict);
            self.report
                .patterns
                .add(&WrongAnswer { game: &game, form, before, expected, actual }, self.rules);
            if self.report.failures.len() < self.standard.max_shown {
                let line = input_lines.get_or_insert_with(|| batch.lines())[index];
                let number = batch.first_game + index as u64;
                let protocol = game.puzzle().into();
                self.report.failures.push(Failure {
                    place: Some(Place { file: self.input_name.clone(), line }),
                    output_place: Some(Place { file: self.output_name.clone(), line: output_line }),
                    ..Failure::new(
                        FailureKind::WrongAnswer,
                        number,
                        (protocol, form),
                        vec![game],
                        actual.text,
                    )
                });
            }
        }
        Ok(is_right)
    }

    fn finish(mut self, games: u64) -> Result<Report, Error> {
        let report = &mut self.report;
        report.games = games;
        report.right = games - report.wrong;
        let extra = self.answers.extra()?;
        report.patterns.finish(extra.is_some());
        // Stray text costs one Scaleable game, wherever it stands.
        let charged = self.last_game.filter(|(game, _)| game.format == InputFormat::Scaleable);
        if let Some((line, extra)) = extra.filter(|_| charged.as_ref().is_none_or(|&(_, is_right)| is_right))
        {
            if let Some((game, _)) = charged {
                report.right -= 1;
                report.wrong_by_group[Group::of(&game).index()] += 1;
                report.patterns = Patterns::none_fits();
            }
            report.wrong += 1;
            report.has_extra_output = true;
            if report.failures.len() < self.standard.max_shown {
                let output_place = Some(Place { file: self.output_name, line });
                report.failures.push(Failure { output_place, ..Failure::extra_output(games + 1, &extra) });
            }
        }
        if self.report.wrong > 0 {
            self.answers.rule_out_damage()?;
        }
        Ok(self.report)
    }
}

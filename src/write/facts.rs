//! What `judge` adds to a record: its verdict, the fields of `--analyse`, and those of `--tactics`.

use std::collections::HashMap;
use std::ops::Range;

use super::fields::{Additions, FieldStyle, MoreFields, Suffix, Title, suffix};
use crate::batch::{Analyser, AnalysisId, Batch};
use crate::output::Buffer;
use crate::rules::{Analysis, Player, Verdict};
use crate::search::planes::{Planes, cells_in};
use crate::search::{Flags, add_winning_cells};

pub struct Facts {
    pub analyser: Analyser,
    /// The number of the top left cell.
    pub first_cell: u8,
    pub has_tactics: bool,
}

/// The titles of the verdict and of the `facts`.
pub fn titles(facts: Option<&Facts>) -> Vec<Title> {
    let names = ["reachable", "to_move", "value", "best", "wins", "blocks"];
    let count = facts.map_or(0, |facts| if facts.has_tactics { 6 } else { 4 });
    let verdicts = [Verdict::XWins, Verdict::OWins, Verdict::Draw, Verdict::NotOver, Verdict::Invalid];
    let verdict = Title { name: "verdict", words: verdicts.map(Verdict::name).into() };
    [verdict]
        .into_iter()
        .chain(names[..count].iter().map(|&name| Title { name, words: Vec::new() }))
        .collect()
}

/// Works out one worker's additions to one input.
#[derive(Default)]
pub struct FactWriter {
    codes: Vec<u16>,
    suffixes: Vec<Option<Suffix>>,
    /// The code of each analysis that has occurred, and the same by its id, where 0 stands for none yet.
    by_analysis: HashMap<Option<Analysis>, u16>,
    by_id: Vec<u16>,
    ids: Vec<AnalysisId>,
    scratch: Vec<u8>,
    wins: WinningCells,
}

impl FactWriter {
    /// The verdicts of a dataset's games.
    pub fn verdicts(&mut self, batch: &Batch<'_>, style: FieldStyle) -> Additions<'_> {
        if self.suffixes.is_empty() {
            let field =
                |verdict: Verdict| Some(suffix(|out| style.word("verdict", Some(verdict.name()), out)));
            self.suffixes.extend(Flags::VERDICTS.map(field));
        }
        let flags = batch.dataset().map_or(&[][..], |(boards, _)| &boards.flags);
        self.codes.clear();
        self.codes.extend(flags.iter().map(|flags| flags.index() as u16));
        Additions { codes: &self.codes, suffixes: &self.suffixes, more: None }
    }

    /// The `facts` of any games, with `has_verdict` after their verdicts.
    pub fn facts<'a>(
        &'a mut self,
        batch: &'a Batch<'a>,
        facts: &'a Facts,
        (style, has_verdict): (FieldStyle, bool),
    ) -> Additions<'a> {
        let Self { codes, suffixes, by_analysis, by_id, ids, scratch, wins } = self;
        let catalogue = facts.analyser.catalogue();
        batch.analysis_ids(scratch, ids);
        by_id.resize(AnalysisId::COUNT, 0);
        suffixes.resize(suffixes.len().max(1), None);
        codes.clear();
        codes.extend(ids.iter().map(|id| {
            let code = &mut by_id[id.index()];
            if *code == 0 {
                *code = *by_analysis.entry(catalogue[id.index()]).or_insert_with_key(|&analysis| {
                    suffixes.push(Some(suffix(|out| facts.write(analysis, (style, has_verdict), out))));
                    suffixes.len() as u16 - 1
                });
            }
            *code
        }));
        wins.games = 0..0;
        let tactics = move |index: usize, out: &mut Buffer| {
            let to_move = catalogue[ids[index].index()].and_then(|analysis| analysis.to_move);
            for (title, player) in [("wins", to_move), ("blocks", to_move.map(Player::other))] {
                let cells = player.map_or(&[][..], |player| wins.of(batch, index, player, scratch));
                style.numbers(title, cells_in(cells).map(|cell| cell + usize::from(facts.first_cell)), out);
            }
        };
        Additions { codes, suffixes, more: facts.has_tactics.then(|| Box::new(tactics) as MoreFields<'a>) }
    }
}

impl Facts {
    /// `analysis` is `None` for a game that could not be read.
    fn write(&self, analysis: Option<Analysis>, (style, has_verdict): (FieldStyle, bool), out: &mut Buffer) {
        if has_verdict {
            style.word(
                "verdict",
                Some(analysis.map_or(Verdict::Invalid, |analysis| analysis.verdict).name()),
                out,
            );
        }
        style.flag("reachable", analysis.map(Analysis::is_reachable), out);
        style.word("to_move", analysis.and_then(|analysis| analysis.to_move).map(Player::name), out);
        style.word("value", analysis.and_then(|analysis| analysis.value).map(Verdict::name), out);
        let best = analysis.into_iter().flat_map(Analysis::best_moves);
        style.numbers("best", best.map(|cell| cell + usize::from(self.first_cell)), out);
    }
}

/// Those of some consecutive `games` of a batch, as planes.
#[derive(Default)]
struct WinningCells {
    games: Range<usize>,
    planes: Vec<u8>,
    room: Vec<u8>,
}

impl WinningCells {
    /// A player's plane in a game that could be read.
    fn of(&mut self, batch: &Batch<'_>, index: usize, player: Player, scratch: &mut Vec<u8>) -> &[u8] {
        let Some((boards, search)) = batch.dataset() else {
            // Scaleable games differ in size, so they cannot be searched together.
            self.planes.clear();
            batch.view(index).inspect(|view| {
                add_winning_cells(view.variant, &view.cells.to_board(), player, &mut self.planes)
            });
            return &self.planes;
        };
        let (side, size) = (search.variant.side(), search.board_size());
        if !self.games.contains(&index) {
            search.winning_cells(
                boards.planes_of(index..batch.len, side, &mut self.room),
                scratch,
                &mut self.planes,
            );
            self.games = index..index + self.planes.len() / size;
        }
        Planes::new(side, &self.planes[(index - self.games.start) * size..][..size]).of(player)
    }
}

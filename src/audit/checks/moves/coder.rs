//! Classes the moves of a batch, many boards at a time.

use std::sync::LazyLock;

use super::classes::{CODES, MoveClass, Stance, Tactic, UNCLASSED};
use super::played::{MoveColumns, Played};
use super::{MoveCheck, reasons};
use crate::audit::check::{Coder, FindingKind, Reason, ShownRow};
use crate::batch::{Analyser, AnalysisId, Batch, Cells};
use crate::error::Error;
use crate::rules::{Player, Turns};
use crate::search::planes::{PlaneSearch, Planes, has};

/// For boards on which X has the move whenever that is possible.
static WITH_X_TO_MOVE: LazyLock<Vec<Stance>> =
    LazyLock::new(|| Analyser::new(Turns::default()).table(Stance::of));

pub struct MoveCoder<'a> {
    check: &'a MoveCheck,
    /// `None` for whole games with no `--move`.
    columns: Option<MoveColumns>,
    moves: Vec<Played>,
    planes: Vec<u8>,
    classer: Classer,
    earlier: Earlier,
}

/// Some consecutive boards with their moves.
#[derive(Clone, Copy)]
struct BoardsWithMoves<'a> {
    search: &'a PlaneSearch,
    planes: &'a [u8],
    ids: &'a [AnalysisId],
    stances: &'a [Stance],
    moves: &'a [Played],
}

impl BoardsWithMoves<'_> {
    #[inline(always)]
    fn class(&self, size: usize, codes: &mut [u8]) {
        let (table, side) = (&*CODES, self.search.variant.side());
        for (((code, id), &played), both) in
            codes.iter_mut().zip(self.ids).zip(self.moves).zip(self.planes.chunks_exact(size))
        {
            *code = table[self.stances[id.index()].place(played, Planes::new(side, both))];
        }
    }

    #[inline(always)]
    fn rows(&self) -> impl Iterator<Item = (Stance, Played, Planes<'_>)> {
        let (side, stances) = (self.search.variant.side(), self.stances);
        let boards =
            self.planes.chunks_exact(self.search.board_size()).map(move |both| Planes::new(side, both));
        self.ids
            .iter()
            .zip(self.moves)
            .zip(boards)
            .map(move |((id, &played), board)| (stances[id.index()], played, board))
    }
}

impl<'a> MoveCoder<'a> {
    pub fn new(check: &'a MoveCheck, columns: Option<MoveColumns>) -> Self {
        let classer = Classer { checks_tactics: check.checks_tactics, wins: Vec::new(), scratch: Vec::new() };
        Self { check, columns, moves: Vec::new(), planes: Vec::new(), classer, earlier: Earlier::default() }
    }
}

impl Coder for MoveCoder<'_> {
    fn code(&mut self, batch: &Batch<'_>, ids: &[AnalysisId], codes: &mut [u8]) -> Result<(), Error> {
        let Self { check, columns, moves, planes, classer, earlier } = self;
        if let Some((columns, (boards, search))) = columns.as_mut().zip(batch.dataset()) {
            columns.read(batch, moves);
            codes.fill(UNCLASSED);
            let mut start = 0;
            while start < batch.len {
                let planes = boards.planes_of(start..batch.len, search.variant.side(), planes);
                let games = start..start + planes.len() / search.board_size();
                let moved = BoardsWithMoves {
                    search,
                    planes,
                    ids: &ids[games.clone()],
                    stances: check.stances(),
                    moves: &moves[games.clone()],
                };
                start = games.end.max(start + 1);
                if check.is_after_move {
                    earlier.class(moved, check.turns, classer, &mut codes[games]);
                } else {
                    classer.class(moved, &mut codes[games]);
                }
            }
        } else {
            for (code, &id) in codes.iter_mut().zip(ids) {
                *code = if id == AnalysisId::UNREADABLE { UNCLASSED } else { MoveClass::Legal as u8 };
            }
        }
        for illegal in batch.illegal_moves() {
            codes[illegal.game as usize] = MoveClass::of_illegal(illegal.reason) as u8;
        }
        Ok(())
    }

    fn explain(&self, row: &ShownRow<'_>, kind: FindingKind) -> Reason {
        match row.batch.view(row.index).zip(self.columns.as_ref()) {
            Some((view, columns)) => reasons::of_move(self.check, columns, (row, view), kind),
            None => reasons::of_illegal_game(row).unwrap_or_default(),
        }
    }
}

struct Classer {
    checks_tactics: bool,
    wins: Vec<u8>,
    scratch: Vec<u8>,
}

impl Classer {
    /// For boards that were saved before their moves.
    fn class(&mut self, moved: BoardsWithMoves<'_>, codes: &mut [u8]) {
        let search = moved.search;
        // A size that the compiler knows spares the commonest boards their bounds checks.
        match search.board_size() {
            4 => moved.class(4, codes),
            size => moved.class(size, codes),
        }
        if self.checks_tactics {
            search.winning_cells(moved.planes, &mut self.scratch, &mut self.wins);
            let wins = BoardsWithMoves { planes: &self.wins, ..moved };
            for (code, (stance, played, wins)) in codes.iter_mut().zip(wins.rows()) {
                let cell =
                    played.cell().filter(|_| MoveClass::of_code(*code).is_some_and(MoveClass::is_legal));
                *code |= cell.map_or(0, |cell| Tactic::bits(cell, stance.mover(), wins));
            }
        }
    }
}

/// The boards before their moves. Each has its mover's marks in X's plane, so that X is to move in all.
#[derive(Default)]
struct Earlier {
    planes: Vec<u8>,
    ids: Vec<AnalysisId>,
    /// The codes of the moves that cannot be taken back.
    settled: Vec<Option<u8>>,
}

impl Earlier {
    /// For boards that were saved after their moves.
    fn class(&mut self, saved: BoardsWithMoves<'_>, turns: Turns, classer: &mut Classer, codes: &mut [u8]) {
        let Self { planes, ids, settled } = self;
        planes.clear();
        settled.clear();
        for (stance, played, board) in saved.rows() {
            let (start, mover) = (planes.len(), last_mover(board, played, turns));
            let own = mover.unwrap_or(Player::X);
            planes.extend_from_slice(board.of(own));
            planes.extend_from_slice(board.of(own.other()));
            settled.push(match played.cell() {
                _ if !stance.is_reachable() => Some(UNCLASSED),
                Some(cell) if mover.is_some() => {
                    planes[start + cell / 8] ^= 1 << (cell % 8);
                    None
                }
                Some(_) => Some(MoveClass::Absent as u8),
                None if played == Played::MISSING && planes[start..].iter().all(|&byte| byte == 0) => {
                    Some(MoveClass::None as u8)
                }
                None => Some(MoveClass::OffBoard as u8),
            });
        }
        ids.clear();
        AnalysisId::add_all(planes, saved.search, &mut classer.scratch, ids);
        classer.class(BoardsWithMoves { planes, ids, stances: &WITH_X_TO_MOVE, ..saved }, codes);
        for (code, settled) in codes.iter_mut().zip(settled) {
            // The players took turns up to an earlier board, so it can only be unreachable for a win.
            *code = settled.unwrap_or(if *code == UNCLASSED { MoveClass::GameOver as u8 } else { *code });
        }
    }
}

/// Who holds the move's cell, if that player can have moved last.
fn last_mover(board: Planes<'_>, played: Played, turns: Turns) -> Option<Player> {
    let cell = played.cell()?;
    let owner = if has(board.xs, cell) { Player::X } else { Player::O };
    (has(board.of(owner), cell) && turns.can_end_with(owner, Cells::Planes(board).lead())).then_some(owner)
}

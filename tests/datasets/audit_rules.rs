//! Reachability and perfect play, against searches that play the game out.

use std::collections::{HashMap, HashSet};

use xojudge::{Analysis, Board, Player, Turns, Unreachable, Verdict, analyse};

/// The cells of X and of O, a bit for each.
type Marks = [u16; 2];

/// A game small enough to play out. It shares no code with the library.
struct SmallGame {
    side: usize,
    win_length: usize,
    /// For each set of cells, whether it holds a path.
    wins: Vec<bool>,
}

impl SmallGame {
    fn new(side: usize, win_length: usize) -> Self {
        let edge = side as i32;
        let path = |start: i32, (down, right): (i32, i32)| -> Option<usize> {
            let cells =
                (0..win_length as i32).map(|at| (start / edge + down * at, start % edge + right * at));
            let fits = |row, column| row < edge && (0..edge).contains(&column);
            cells.map(|(row, column)| fits(row, column).then(|| 1 << (row * edge + column))).sum()
        };
        let directions = [(0, 1), (1, 0), (1, 1), (1, -1)];
        let paths: Vec<_> =
            (0..edge * edge).flat_map(|start| directions.map(|step| path(start, step))).flatten().collect();
        let wins = (0..1 << (side * side)).map(|cells| paths.iter().any(|path| path & !cells == 0)).collect();
        Self { side, win_length, wins }
    }

    fn is_won(&self, marks: Marks) -> bool {
        marks.iter().any(|&cells| self.wins[usize::from(cells)])
    }

    /// Each cell that `player` may take, and the board after that.
    fn moves(&self, marks: Marks, player: usize) -> impl Iterator<Item = (usize, Marks)> {
        let cells = if self.is_won(marks) { 0 } else { self.side * self.side };
        (0..cells).filter(move |cell| (marks[0] | marks[1]) >> cell & 1 == 0).map(move |cell| {
            let mut after = marks;
            after[player] |= 1 << cell;
            (cell, after)
        })
    }

    /// Whether some game that `first` starts has `target` in it. Marks stay, so only its own are tried.
    fn leads_to(&self, target: Marks, first: usize) -> bool {
        let (mut seen, mut open) = (HashSet::new(), vec![([0, 0], first)]);
        while let Some((marks, player)) = open.pop() {
            if marks == target {
                return true;
            }
            let towards = self.moves(marks, player).filter(|(cell, _)| target[player] >> cell & 1 == 1);
            open.extend(
                towards.filter(|(_, after)| seen.insert(*after)).map(|(_, after)| (after, 1 - player)),
            );
        }
        false
    }

    /// 1, 0 or -1 for the player who is to move.
    fn score(&self, marks: Marks, player: usize, known: &mut HashMap<(Marks, usize), i8>) -> i8 {
        if let Some(&score) = known.get(&(marks, player)) {
            return score;
        }
        let best = self.moves(marks, player).map(|(_, after)| -self.score(after, 1 - player, known)).max();
        *known.entry((marks, player)).or_insert(best.unwrap_or(-i8::from(self.is_won(marks))))
    }

    fn analyse(&self, marks: Marks, turns: Turns) -> Analysis {
        let cell = |at: usize| ['.', 'X', 'O'][usize::from((marks[0] >> at & 1) + 2 * (marks[1] >> at & 1))];
        let board: Board = (0..self.side * self.side).map(cell).collect::<String>().parse().unwrap();
        analyse(&board, self.win_length, turns).unwrap()
    }

    /// Returns the reason that is given when either player may start.
    fn assert_reachability(&self, marks: Marks) -> Option<Unreachable> {
        let [by_x, by_o] = [0, 1].map(|first| self.leads_to(marks, first));
        let [x_first, o_first, either] =
            [Some(Player::X), Some(Player::O), None].map(|first| self.analyse(marks, turns(first, None)));
        let found = [x_first, o_first, either].map(Analysis::is_reachable);
        assert_eq!(found, [by_x, by_o, by_x || by_o], "{marks:?} with g = {}", self.win_length);
        either.unreachable
    }
}

pub fn turns(first: Option<Player>, to_move: Option<Player>) -> Turns {
    let mut turns = Turns::default();
    turns.first = first;
    turns.to_move = to_move;
    turns
}

fn all_3x3() -> impl Iterator<Item = Marks> {
    (0..512).flat_map(|xs| (0..512).filter(move |os| xs & os == 0).map(move |os| [xs, os]))
}

#[test]
fn the_known_figures_hold() {
    let game = SmallGame::new(3, 3);
    let reachable = |first| -> Vec<_> {
        all_3x3().map(|marks| game.analyse(marks, turns(first, None))).filter(|a| a.is_reachable()).collect()
    };
    let x_first = reachable(Some(Player::X));
    assert_eq!([all_3x3().count(), x_first.len(), reachable(None).len()], [19_683, 5_478, 8_533]);
    let count = |value| x_first.iter().filter(|analysis| analysis.value == Some(value)).count();
    assert_eq!([Verdict::XWins, Verdict::OWins, Verdict::Draw].map(count), [2_936, 1_474, 1_068]);
}

#[test]
fn reachability_equals_playing_out_every_3x3_board() {
    for game in [SmallGame::new(3, 2), SmallGame::new(3, 3)] {
        all_3x3().for_each(|marks| _ = game.assert_reachability(marks));
    }
}

#[test]
fn reachability_equals_playing_out_4x4_boards() {
    let games = [2, 3, 4].map(|win_length| SmallGame::new(4, win_length));
    let mut reasons = HashSet::new();
    for mut dice in crate::common::Dice::cases(3000) {
        // Nearly taking turns, and on past any win, gives the boards that are hard to tell apart.
        let (mut marks, mut free, mut player) = ([0, 0], Vec::from_iter(0..16), dice.below(2));
        for _ in 0..dice.within(0..=16) {
            marks[player] |= 1 << free.swap_remove(dice.below(free.len()));
            player ^= usize::from(!dice.one_in(30));
        }
        reasons.insert(games[dice.below(3)].assert_reachability(marks));
    }
    assert_eq!(reasons.len(), 4, "{reasons:?}");
}

#[test]
fn values_and_best_moves_equal_a_search_for_either_player() {
    let (game, mut known) = (SmallGame::new(3, 3), HashMap::new());
    for (marks, level) in all_3x3().flat_map(|marks| [(marks, Player::X), (marks, Player::O)]) {
        let analysis = game.analyse(marks, turns(None, Some(level)));
        if !analysis.is_reachable() || analysis.verdict != Verdict::NotOver {
            let value = analysis.is_reachable().then_some(analysis.verdict);
            assert_eq!((analysis.to_move, analysis.value, analysis.best_moves().count()), (None, value, 0));
            continue;
        }
        let [xs, os] = marks.map(u16::count_ones);
        let player = if xs == os { level as usize } else { usize::from(xs > os) };
        let score = game.score(marks, player, &mut known);
        let for_x = if player == 0 { score } else { -score };
        let value = [Verdict::OWins, Verdict::Draw, Verdict::XWins][(for_x + 1) as usize];
        assert_eq!((analysis.to_move, analysis.value), (Some([Player::X, Player::O][player]), Some(value)));
        let keeps = |&(_, after): &(usize, Marks)| -game.score(after, 1 - player, &mut known) == score;
        let best = game.moves(marks, player).filter(keeps).map(|(cell, _)| cell);
        assert!(analysis.best_moves().eq(best), "{marks:?}");
    }
}

#[test]
fn the_first_reason_that_applies_is_given() {
    for (board, win_length, reason) in [
        ("XXXOOOXXX", 3, Some(Unreachable::BothWon)),
        ("XXX......", 3, Some(Unreachable::Counts)),
        ("XXXOO.OO.", 3, Some(Unreachable::PlayedOn)),
        ("XXX.OO.OXXX..O.O", 3, Some(Unreachable::PlayedOn)),
        // A run of 2g - 1 can be closed in its middle, and one of 2g cannot.
        ("XXX.\n....\nO..O\n....", 2, None),
        ("XXXX\n....\nO.O.\n....", 2, Some(Unreachable::Counts)),
        ("XXXX\nO..O\n....\n.O..", 2, Some(Unreachable::PlayedOn)),
    ] {
        let analysis = analyse(&board.parse().unwrap(), win_length, Turns::default()).unwrap();
        assert_eq!(analysis.unreachable, reason, "{board}");
    }
    assert!(analyse(&"X...".parse().unwrap(), 3, Turns::default()).is_err());
}

//! The plain judges give the totals that are known for tic-tac-toe.

use std::collections::HashMap;

use xojudge::Verdict::{BothWin, Draw, NoOneWins, NotOver, OWins, XWins};
use xojudge::{BoardError, Direction, Outcome, Rules, judge_complete, judge_scaleable};

use crate::support::games::{Game, complete_verdict};

fn judge(cells: &str, win_length: usize) -> Result<Outcome, BoardError> {
    judge_scaleable(&cells.parse()?, win_length)
}

#[test]
fn all_512_complete_boards() {
    for (rules, expected) in [(Rules::ExactlyOne, [74, 74, 72, 292]), (Rules::AtLeastOne, [198, 198, 84, 32])]
    {
        let count = |verdict| (0..512).filter(|&board| complete_verdict(board, rules) == verdict).count();
        assert_eq!([XWins, OWins, BothWin, NoOneWins].map(count), expected);
    }
}

#[test]
fn a_complete_board_is_full_and_3_by_3() {
    for cells in ["XOXOXOXO.", "XOXO", "XOXOXOXOXOXOXOXO"] {
        assert_eq!(judge_complete(&cells.parse().unwrap(), Rules::default()), Err(BoardError::NotComplete));
    }
}

#[test]
fn all_small_scaleable_boards_match_a_list_of_the_eight_lines() {
    const LINES: [[usize; 3]; 8] =
        [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];
    for number in 0..3usize.pow(9) {
        let cells = String::from_utf8(Game::small(number, 3).cells).unwrap();
        let has_line =
            |player| LINES.iter().any(|line| line.iter().all(|&at| cells.as_bytes()[at] == player));
        let expected = match (has_line(b'X'), has_line(b'O')) {
            (true, true) => Err(BoardError::BothHavePaths),
            (true, false) => Ok(XWins),
            (false, true) => Ok(OWins),
            (false, false) => Ok(if cells.contains(' ') { NotOver } else { Draw }),
        };
        assert_eq!(judge(&cells, 3).map(|outcome| outcome.verdict), expected, "{cells:?}");
    }
}

#[test]
fn playing_the_game_out_reaches_5478_positions() {
    let (mut verdicts, mut to_visit) = (HashMap::new(), vec![(".........".to_owned(), ["X", "O"])]);
    while let Some((cells, [mover, other])) = to_visit.pop() {
        let verdict = judge(&cells, 3).unwrap().verdict;
        if verdicts.insert(cells.clone(), verdict).is_none() && verdict == NotOver {
            let play = |(at, _)| ([&cells[..at], mover, &cells[at + 1..]].concat(), [other, mover]);
            to_visit.extend(cells.match_indices('.').map(play));
        }
    }
    let count = |verdict| verdicts.values().filter(|&&found| found == verdict).count();
    assert_eq!(verdicts.len(), 5478);
    assert_eq!([XWins, OWins, Draw, NotOver].map(count), [626, 316, 16, 5478 - 958]);
}

#[test]
fn of_several_paths_the_first_in_reading_order_is_marked() {
    for (cells, expected) in [
        ("XXXX\nX...\nX...\n....", (0, 0, Direction::Row)),
        ("X...\nXX..\nX.X.\n....", (0, 0, Direction::Column)),
        ("....\nXXX.\n..X.\n..X.", (1, 0, Direction::Row)),
        ("..X.\nXXX.\nX...\n....", (0, 2, Direction::AntiDiagonal)),
        ("..X..\n.X.X.\nX...X\n.....\n.....", (0, 2, Direction::Diagonal)),
    ] {
        let path = judge(cells, 3).unwrap().path.unwrap();
        assert_eq!((path.row, path.column, path.direction), expected, "{cells:?}");
    }
}

#[test]
fn the_win_length_is_from_2_to_the_side() {
    for win_length in [0, 1, 4] {
        assert_eq!(judge("XO.......", win_length), Err(BoardError::WinLength(win_length)));
    }
}

#[test]
fn rows_of_the_wrong_length_are_not_regrouped_into_a_board() {
    for (text, row) in [("XXX\nO\n\n", 2), ("XO\nXOX\nXOXO", 1), ("XXXOO...\n........", 1)] {
        assert_eq!(judge(text, 2), Err(BoardError::UnevenRow(row)), "{text:?}");
    }
    assert_eq!(judge("XXX\r\nOO \r\n   \r\n", 3), judge("XXXOO....\n", 3));
}

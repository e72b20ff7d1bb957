//! A game's win check behind the protocol of `test play`: `solver play G BUG [exact]`. It shares no code with xojudge.
//!
//! Each bug is a mistake that real games make. With `exact`, an overline is not meant to win.

type Place = (isize, isize);

const STEPS: [Place; 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

struct Check<'a> {
    cells: Vec<u8>,
    n: isize,
    g: isize,
    bug: &'a str,
    is_exact: bool,
}

pub fn answers(input: &str, g: isize, bug: &str, is_exact: bool) -> String {
    let check = |line: &str| Check { cells: line.into(), n: line.len().isqrt() as isize, g, bug, is_exact };
    let mut winner = None;
    let answer = |check: Check<'_>| {
        winner = check.winner().or(winner.filter(|_| bug == "keeps-winner"));
        check.verdict(winner).to_owned() + "\n"
    };
    input.lines().map(check).map(answer).collect()
}

impl Check<'_> {
    fn verdict(&self, winner: Option<u8>) -> &'static str {
        let (n, last) = (self.n as usize, self.cells.len() - 1);
        let is_full = match self.bug {
            "never-draws" => false,
            "draw-skips-last-cell" => !self.cells[..last].contains(&b'.'),
            "draw-skips-the-centre" => self.count(b'.') == isize::from(self.cells[last / 2] == b'.'),
            "draw-one-move-early" => self.count(b'.') <= 1,
            "draw-by-top-row" => !self.cells[..n].contains(&b'.'),
            _ => self.count(b'.') == 0,
        };
        match winner {
            _ if is_full && self.bug == "draw-before-win" => "draw",
            None if self.bug == "exact-draws-at-two-overlines"
                && b"XO".iter().all(|&player| self.has_overline(player)) =>
            {
                "draw"
            }
            Some(b'X') => "x-wins",
            Some(_) => "o-wins",
            None if is_full => "draw",
            None => "not-over",
        }
    }

    fn winner(&self) -> Option<u8> {
        let mover = if self.count(b'X') > self.count(b'O') { b'X' } else { b'O' };
        let windows =
            |player| self.windows().filter(|&(start, step)| self.holds(player, start, step)).count();
        let has_won = match self.bug {
            "checks-x-only" => mover == b'X' && windows(mover) > 0,
            "waits-a-move-too-long" => {
                self.count(b'X') + self.count(b'O') >= 2 * self.g && windows(mover) > 0
            }
            "moves-in-a-small-counter" => {
                (self.count(b'X') + self.count(b'O')) % 32 >= 7 && windows(mover) > 0
            }
            "lines-cancel-in-pairs" => windows(mover) % 2 == 1,
            "lines-must-sum-to-one" => windows(mover) == 1,
            "at-most-three-lines" => (1..=3).contains(&windows(mover)),
            bug if bug.starts_with("round-") => self.wins_round_last_move(mover),
            bug if bug.starts_with("counter-") || bug.starts_with("sum-") => self.wins_along_lines(mover),
            _ => windows(mover) > 0,
        };
        has_won.then_some(mover)
    }

    fn count(&self, cell: u8) -> isize {
        self.cells.iter().filter(|&&other| other == cell).count() as isize
    }

    fn places(&self) -> impl Iterator<Item = Place> {
        (0..self.n * self.n).map(|at| (at / self.n, at % self.n))
    }

    fn windows(&self) -> impl Iterator<Item = (Place, Place)> {
        self.places().flat_map(|start| STEPS.map(|step| (start, step)))
    }

    fn at(&self, (row, column): Place, (down, right): Place, steps: isize) -> Option<u8> {
        let (n, row, column) = (self.n, row + steps * down, column + steps * right);
        let (row, column) = match self.bug {
            "wraps-in-a-flat-array" => (row + column.div_euclid(n), column.rem_euclid(n)),
            "wraps-at-negative-column" | "exact-wraps-before-the-run" if column < 0 => (row, column + n),
            "wraps-at-the-bottom" if right != 0 => (row % n, column),
            "wraps-like-a-torus" => (row % n, column.rem_euclid(n)),
            "clamps-to-the-edge" if steps < self.g => (row.min(n - 1), column),
            _ => (row, column),
        };
        ((0..n).contains(&row) && (0..n).contains(&column)).then(|| self.cells[(row * n + column) as usize])
    }

    fn has_overline(&self, player: u8) -> bool {
        self.windows()
            .any(|(start, step)| (0..=self.g).all(|steps| self.at(start, step, steps) == Some(player)))
    }

    /// The usual check, of one window.
    fn holds(&self, player: u8, start: Place, step: Place) -> bool {
        let (n, g, at) = (self.n, self.g, |steps| self.at(start, step, steps));
        let end = (start.0 + step.0 * (g - 1), start.1 + step.1 * (g - 1));
        let opponent = Some(b'X' + b'O' - player);
        let is_missed = match self.bug {
            "no-rows" => step == STEPS[0],
            "no-columns" => step == STEPS[1],
            "no-diagonals" => step == STEPS[2],
            "no-anti-diagonals" => step == STEPS[3],
            "no-diagonals-below-the-main" => step == STEPS[2] && start.0 > start.1,
            "no-shortest-diagonal" => step == STEPS[3] && start == (0, g - 1),
            "no-last-column" => end.1 == n - 1,
            "no-last-row" => end.0 == n - 1,
            "no-first-column-for-o" => step == STEPS[3] && end.1 == 0 && player == b'O',
            "no-far-corner" => step == STEPS[2] && end == (n - 1, n - 1),
            "no-win-if-shut-in" => at(-1) == opponent && at(g) == opponent,
            "exact-wraps-before-the-run" => step == STEPS[3] && end.1 < 0,
            "exact-gives-up-at-an-overline" => {
                (0..g).all(|steps| at(steps) == Some(player)) && self.has_overline(b'X' + b'O' - player)
            }
            _ => false,
        };
        let is_own = |steps| match self.bug {
            "short-slice-at-the-edge" => at(steps).is_none_or(|cell| cell == player) && at(g - 2).is_some(),
            "skips-the-middle" if steps == g / 2 => true,
            _ => at(steps) == Some(player),
        };
        let is_too_long = match self.bug {
            "exact-looks-ahead-only" => at(g) == Some(player),
            "exact-looks-past-a-gap" => [-1, g, g + 1].iter().any(|&steps| at(steps) == Some(player)),
            _ => at(-1) == Some(player) || at(g) == Some(player),
        };
        (0..g).all(is_own) && !is_missed && !(self.is_exact && is_too_long)
    }

    /// A win's last move is a stone on all of its lines. Any stone may be the last of another board.
    fn wins_round_last_move(&self, player: u8) -> bool {
        let lines: Vec<_> = self.windows().filter(|&(start, step)| self.holds(player, start, step)).collect();
        let is_on = |place: Place, &((row, column), (down, right)): &(Place, Place)| {
            (0..self.g).any(|steps| (row + steps * down, column + steps * right) == place)
        };
        let stones = self.places().filter(|&place| self.at(place, (0, 0), 0) == Some(player));
        let lasts: Vec<_> = stones.filter(|&place| lines.iter().all(|line| is_on(place, line))).collect();
        let chosen = if self.bug == "round-looks-too-near" { 0 } else { lasts.len() / 2 };
        lasts.get(chosen).is_some_and(|&last| self.wins_round(last, player))
    }

    fn wins_round(&self, last: Place, player: u8) -> bool {
        let reach = |step: Place, sign: isize| {
            let far = if self.bug == "round-looks-too-near" { self.g - 2 } else { self.n };
            let cells = (1..=far).map_while(|steps| self.at(last, step, sign * steps));
            let cells = cells.filter(|&cell| self.bug != "round-steps-over-gaps" || cell != b'.');
            cells.take_while(|&cell| cell == player).count() as isize
        };
        let mut total = 1;
        let runs = STEPS.map(|step| match self.bug {
            "round-forwards-only" => 1 + reach(step, 1),
            "round-longer-side" => 1 + reach(step, 1).max(reach(step, -1)),
            "round-counts-the-stone-twice" => 2 + reach(step, 1) + reach(step, -1),
            "round-forgets-the-stone" => reach(step, 1) + reach(step, -1),
            "round-turns-one-sign-only" => 1 + reach(step, 1) + reach((-step.0, step.1), 1),
            "round-never-resets" => {
                total += reach(step, 1) + reach(step, -1);
                total
            }
            _ => 1 + reach(step, 1) + reach(step, -1),
        });
        match self.bug {
            "round-must-equal-g" => runs.contains(&self.g),
            "round-longest-must-equal-g-or-one-more" => {
                (self.g..=self.g + 1).contains(runs.iter().max().unwrap())
            }
            "round-one-direction-only" => runs.iter().filter(|&&run| run >= self.g).count() == 1,
            "round-first-direction-with-a-neighbour" => runs.iter().find(|&&run| run > 1) >= Some(&self.g),
            _ => runs.iter().any(|&run| run >= self.g),
        }
    }

    /// Goes along each whole line, with a counter or with sums.
    fn wins_along_lines(&self, player: u8) -> bool {
        let g = self.g as usize;
        let value = |&cell: &u8| {
            if cell == b'.' {
                0
            } else if cell == player {
                1
            } else {
                -1
            }
        };
        let sum = |cells: &[u8]| cells.iter().map(value).sum::<isize>();
        let has_run = |cells: &[u8]| cells.windows(g).any(|window| sum(window) == self.g);
        STEPS.into_iter().any(|step| {
            let firsts = self.places().filter(|&place| self.at(place, step, -1).is_none());
            let line = |first| Vec::from_iter((0..).map_while(|steps| self.at(first, step, steps)));
            let lines: Vec<_> = firsts.map(line).collect();
            let carries = [
                "counter-kept-between-rows",
                "counter-kept-between-columns",
                "counter-kept-between-diagonals",
            ];
            if carries.iter().zip(STEPS).any(|(&bug, own)| bug == self.bug && own == step) {
                return has_run(&lines.concat());
            }
            lines.iter().any(|line| match self.bug {
                "counter-kept-over-the-opponent" => {
                    has_run(&Vec::from_iter(line.iter().copied().filter(|cell| value(cell) >= 0)))
                }
                "counter-read-only-when-a-run-ends" => has_run(line) && has_run(&line[..line.len() - 1]),
                "sum-of-the-whole-line" => has_run(line) && sum(line) >= self.g,
                "sum-of-one-cell-too-many" => {
                    has_run(line)
                        && line
                            .windows((g + 1).min(line.len()))
                            .all(|cells| !has_run(cells) || sum(cells) >= self.g)
                }
                "sum-of-ones-and-twos" => {
                    let code = |&cell: &u8| b".XO".iter().position(|&other| other == cell).unwrap();
                    has_run(line) || line.windows(g).any(|cells| cells.iter().map(code).sum::<usize>() == g)
                }
                _ => has_run(line),
            })
        })
    }
}

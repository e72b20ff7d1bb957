//! A game on any board, played near the latest stones.
//!
//! Most of the time would go on mispredicted branches. So free places are drawn many at a time, and each line of the
//! board keeps a word with a bit for each of a player's stones. A line is searched for a win or a threat only if
//! it is *crowded*: it has `g - 1` of them within reach of the new one.

use super::{LAPSE_ODDS, won_after};
use crate::generate::dice::Dice;
use crate::rules::{Direction, Variant, Verdict};

/// What a place holds, as bits. A player's stone is `STONE` shifted by the player's number.
const FREE: u8 = 0;
const PLANNED: u8 = 1;
const WALL: u8 = 2;
const STONE: u8 = 4;

/// How thick the wall round the board is, which is as far as a move strays from a stone.
const REACH: usize = 3;

/// How many places near the latest stones are drawn at a time.
const DRAWS: usize = 16;

/// Two lines through one stone take a missed win and two missed blocks, which chance alone nearly never gives. So
/// once in this many games a player sets out to make them, and the other does not notice.
const CROSS_ODDS: usize = 64;

pub struct LargeBoard {
    variant: Variant,
    /// A place is a row and a column, the wall included. The column has this many bits.
    column_bits: u32,
    places: Vec<u8>,
    empty_board: Vec<u8>,
    /// From one place to the next, in each direction.
    distances: [isize; 4],
    /// The distances to the places near a stone. Its neighbours are listed three times, and so are likelier.
    nearby: [isize; 64],
    /// For each place; or `None` if a line of the board, with its walls, has more places than a word has bits.
    crossings: Option<Box<[Crossing; 32 * 32]>>,
    /// For each player and line, a bit for each stone.
    lines: [[u32; 256]; 2],
    /// For each player, the places that have been seen to win.
    threats: [Places; 2],
    /// The stones' places while a game is played, and then their cells' numbers.
    pub moves: Vec<u32>,
}

/// The lines through a place, in the order of `Direction::ALL`.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Crossing {
    lines: [u8; 4],
    /// The place's bit in its row, and in each of the other three lines.
    bits: [u32; 2],
    /// The same for the places that could share a path with it.
    within_reach: [u32; 2],
}

impl Crossing {
    fn new(row: usize, column: usize, win_length: usize) -> Self {
        let within_reach = |along: usize| {
            (1_u64 << (along + win_length).min(32)) - (1 << (along + 1).saturating_sub(win_length))
        };
        Self {
            lines: [row, 32 + column, 96 + row - column, 128 + row + column].map(|line| line as u8),
            bits: [1 << column, 1 << row],
            within_reach: [column, row].map(|along| within_reach(along) as u32),
        }
    }
}

/// A stack that is pushed to without a branch. If it is full, the oldest place is forgotten.
#[derive(Clone, Copy, Default)]
struct Places {
    places: [u32; 2 * DRAWS],
    count: usize,
}

impl Places {
    #[inline(always)]
    fn push_if(&mut self, is_wanted: bool, place: usize) {
        self.places[self.count % (2 * DRAWS)] = place as u32;
        self.count += usize::from(is_wanted);
    }

    /// The latest place that has no stone yet. Later ones are dropped.
    #[inline(always)]
    fn latest_open(&mut self, board: &[u8]) -> Option<usize> {
        while self.count > 0 {
            let place = self.places[(self.count - 1) % (2 * DRAWS)] as usize;
            if board[place] < WALL {
                return Some(place);
            }
            self.count -= 1;
        }
        None
    }
}

impl LargeBoard {
    pub fn new(variant: Variant) -> Self {
        let (side, win_length) = (variant.side(), variant.win_length());
        let stride = (side + 2 * REACH).next_power_of_two();
        let mut empty_board = vec![WALL; stride * (side + 2 * REACH)];
        empty_board.chunks_mut(stride).skip(REACH).take(side).for_each(|row| row[REACH..][..side].fill(FREE));
        let within = |reach: isize| {
            (-reach..=reach)
                .flat_map(move |down| (-reach..=reach).map(move |right| down * stride as isize + right))
        };
        let nearby: Vec<_> =
            [1, 1, REACH as isize].into_iter().flat_map(within).filter(|&distance| distance != 0).collect();
        let crossing = |place: usize| Crossing::new(place / stride % 32, place % stride, win_length);
        Self {
            variant,
            column_bits: stride.ilog2(),
            places: empty_board.clone(),
            empty_board,
            distances: Direction::ALL.map(|direction| direction.distance(stride) as isize),
            nearby: std::array::from_fn(|index| nearby[index]),
            crossings: (stride <= 32).then(|| Box::new(std::array::from_fn(crossing))),
            lines: [[0; _]; _],
            threats: Default::default(),
            moves: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn play(&mut self, mut dice: Dice) -> Verdict {
        self.places.copy_from_slice(&self.empty_board);
        self.lines = [[0; _]; _];
        self.threats.iter_mut().for_each(|threats| threats.count = 0);
        self.moves.clear();
        let (first, mut plans, mut verdict) = (self.anywhere(dice.bits()), Places::default(), Verdict::Draw);
        let (mut latest, crosser) = ([first; 4], dice.below(2));
        let mut cross = (dice.below(CROSS_ODDS) == 0)
            .then(|| self.plan_cross(first, &mut dice))
            .flatten()
            .unwrap_or_default();
        plans.push_if(cross.is_empty(), first);
        for ply in 0..self.variant.cells() {
            let chosen = if cross.is_empty() {
                self.urgent(ply % 2, &mut dice)
            } else {
                cross.pop_if(|_| ply % 2 == crosser)
            };
            let place = match chosen {
                Some(place) => place,
                None => self.next_plan(&mut plans, &latest, &mut dice),
            };
            latest[ply % 4] = place;
            if self.put(place, ply % 2) {
                verdict = won_after(ply + 1);
                break;
            }
        }
        let (bits, side) = (self.column_bits, self.variant.side() as u32);
        for place in &mut self.moves {
            *place = ((*place >> bits) - REACH as u32) * side + *place % (1 << bits) - REACH as u32;
        }
        verdict
    }

    /// The player's own win, or else a block, unless the player overlooks them.
    #[inline(always)]
    fn urgent(&mut self, player: usize, dice: &mut Dice) -> Option<usize> {
        if self.threats[0].count + self.threats[1].count == 0 || dice.below(LAPSE_ODDS) == 0 {
            return None;
        }
        for owner in [player, 1 - player] {
            if let Some(place) = self.threats[owner].latest_open(&self.places) {
                self.threats[owner].count -= 1;
                return Some(place);
            }
        }
        None
    }

    #[inline(always)]
    fn next_plan(&mut self, plans: &mut Places, latest: &[usize; 4], dice: &mut Dice) -> usize {
        loop {
            if let Some(place) = plans.latest_open(&self.places) {
                plans.count -= 1;
                return place;
            }
            let places = &mut self.places[..];
            for _ in 0..DRAWS / 8 {
                for draw in dice.bits().to_le_bytes().map(usize::from) {
                    let place = latest[draw % 4].wrapping_add_signed(self.nearby[draw / 4]);
                    plans.push_if(places[place] == FREE, place);
                    places[place] |= PLANNED;
                }
            }
            if plans.count == 0 {
                plans.push_if(true, self.anywhere(dice.bits()));
            }
        }
    }

    /// Plans two paths that cross at `centre`, and gives their places, those to play last first. `None` if they
    /// do not fit, or would leave the other player no room.
    #[cold]
    fn plan_cross(&mut self, centre: usize, dice: &mut Dice) -> Option<Vec<usize>> {
        let (others, first) = (self.variant.win_length() - 1, dice.below(4));
        let [one, two] = [first, (first + 1 + dice.below(3)) % 4].map(|direction| {
            let arm = |step: isize| {
                let places = (1..).map(move |steps| centre.wrapping_add_signed(steps * step));
                places.take_while(|&place| self.places[place] == FREE)
            };
            let (distance, ahead) = (self.distances[direction], dice.within(0..=others));
            Vec::from_iter(arm(distance).take(ahead).chain(arm(-distance)).take(others))
        });
        let cross =
            Vec::from_iter([centre].into_iter().chain(one.into_iter().zip(two).flat_map(<[_; 2]>::from)));
        (cross.len() > 2 * others && self.variant.side() > 3).then(|| {
            cross.iter().for_each(|&place| self.places[place] = PLANNED);
            cross
        })
    }

    /// Plans the first free place from a random cell on. The board must have one.
    fn anywhere(&mut self, random: u64) -> usize {
        let [row, column] = [random >> 32, random % (1 << 32)]
            .map(|bits| REACH + ((bits * self.variant.side() as u64) >> 32) as usize);
        let from = |start: usize| Some(start + memchr::memchr(FREE, &self.places[start..])?);
        let place =
            from(row << self.column_bits | column).or_else(|| from(0)).expect("the board is not full");
        self.places[place] = PLANNED;
        place
    }

    /// Says whether the stone wins.
    #[inline(always)]
    fn put(&mut self, place: usize, player: usize) -> bool {
        self.places[place] = STONE << player;
        self.moves.push(place as u32);
        let Some(crossings) = &self.crossings else { return self.put_on_long_lines(place, player) };
        let (Crossing { lines, bits, within_reach }, mut crowds) = (crossings[place % (32 * 32)], [0; 4]);
        for (direction, line) in lines.into_iter().enumerate() {
            let stones = &mut self.lines[player][usize::from(line)];
            *stones |= bits[direction.min(1)];
            crowds[direction] = (*stones & within_reach[direction.min(1)]).count_ones() as usize;
        }
        let is_crowded = |crowd: usize| crowd + 1 >= self.variant.win_length();
        if !is_crowded(crowds.into_iter().fold(0, usize::max)) {
            return false;
        }
        let mut crowded =
            crowds.into_iter().rev().fold(0_u32, |bits, crowd| bits << 1 | u32::from(is_crowded(crowd)));
        let mut wins = false;
        while crowded != 0 {
            let direction = crowded.trailing_zeros() as usize % 4;
            let (stones, along) =
                (self.lines[player][usize::from(lines[direction])], bits[direction.min(1)].ilog2());
            let (after, before) = (stones >> (along + 1), stones << (32 - along));
            let (next, last) = (after.trailing_ones(), before.leading_ones());
            let sides = [
                [next, (after >> (next + 1)).trailing_ones()],
                [last, (before << (last + 1)).leading_ones()],
            ];
            let sides = sides.map(|runs| runs.map(|run| run as usize));
            wins |= self.weigh(place, player, self.distances[direction], sides);
            crowded &= crowded - 1;
        }
        wins
    }

    /// The same where lines have no bits: it looks at the places themselves, in every direction.
    fn put_on_long_lines(&mut self, place: usize, player: usize) -> bool {
        self.distances.into_iter().any(|distance| {
            let sides = [distance, -distance].map(|step| {
                let at = |steps: usize| self.places[place.wrapping_add_signed(steps as isize * step)];
                let run =
                    |from: usize| (from..).take_while(|&steps| at(steps) & STONE << player != 0).count();
                [run(1), run(run(1) + 2)]
            });
            self.weigh(place, player, distance, sides)
        })
    }

    /// Notes the threats at the ends of the run through `place`, and says whether that run wins. For each of its
    /// `sides`, there are the player's stones next to the place, and those beyond the gap after them.
    #[inline(always)]
    fn weigh(&mut self, place: usize, player: usize, distance: isize, sides: [[usize; 2]; 2]) -> bool {
        let run = 1 + sides[0][0] + sides[1][0];
        for ([next, beyond], step) in sides.into_iter().zip([distance, -distance]) {
            let gap = place.wrapping_add_signed((next as isize + 1) * step);
            self.threats[player]
                .push_if((self.places[gap] < WALL) & self.variant.wins_with(run + 1 + beyond), gap);
        }
        self.variant.wins_with(run)
    }
}

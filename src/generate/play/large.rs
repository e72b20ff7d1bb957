//! A game on any board. The players stay in one *area*, a little wider than a path, unless a threat leads them out.
//!
//! Each line of the board keeps a word with a bit for each of a player's stones. A line is searched for a win or a
//! threat only if it is *crowded*: it has `g - 1` of them within reach of the new one.

use std::hint::select_unpredictable;

use super::{LAPSE_ODDS, won_after};
use crate::generate::dice::Dice;
use crate::rules::{Direction, Variant, Verdict};

/// What a place holds. A player's stone is `STONE` plus the player's number.
const FREE: u8 = 0;
const WALL: u8 = 1;
const STONE: u8 = 2;

/// How thick the wall round the board is. A search looks one place past the end of a run, and at the next.
const MARGIN: usize = 2;

/// How much wider than a path the area is.
const ROOM: usize = 6;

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
    /// The places of an area in the top left corner.
    area: Vec<u32>,
    /// The places that a move is drawn from. An urgent move may have taken some.
    choices: Vec<u32>,
    /// For each place; or `None` if a line of the board, with its walls, has more places than a word has bits.
    crossings: Option<Box<[Crossing; 32 * 32]>>,
    /// For each player and line, a bit for each stone.
    lines: [[u32; 256]; 2],
    /// For each player, the places that have been seen to win.
    threats: [Threats; 2],
    /// The stones' places while a game is played, and then their cells' numbers.
    pub moves: Vec<u32>,
}

/// A stack of places that is pushed to without a branch. If it is full, the oldest is forgotten.
#[derive(Default)]
struct Threats {
    places: [u32; 16],
    count: usize,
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

impl LargeBoard {
    pub fn new(variant: Variant) -> Self {
        let (side, win_length) = (variant.side(), variant.win_length());
        let stride = (side + 2 * MARGIN).next_power_of_two();
        let square = |width: usize| {
            (0..width)
                .flat_map(move |row| (0..width).map(move |column| (MARGIN + row) * stride + MARGIN + column))
        };
        let mut empty_board = vec![WALL; stride * (side + 2 * MARGIN)];
        square(side).for_each(|place| empty_board[place] = FREE);
        let crossing = |place: usize| Crossing::new(place / stride % 32, place % stride, win_length);
        Self {
            variant,
            column_bits: stride.ilog2(),
            places: empty_board.clone(),
            empty_board,
            distances: Direction::ALL.map(|direction| direction.distance(stride) as isize),
            area: square(side.min(win_length + ROOM)).map(|place| place as u32).collect(),
            choices: Vec::new(),
            crossings: (stride <= 32).then(|| Box::new(std::array::from_fn(crossing))),
            lines: [[0; _]; _],
            threats: Default::default(),
            moves: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn play(&mut self, mut dice: Dice) -> Verdict {
        self.start(&mut dice);
        if dice.below(CROSS_ODDS) == 0 && self.play_cross(&mut dice) {
            return self.finish(won_after(self.moves.len()));
        }
        while self.moves.len() < self.variant.cells() {
            let (player, random) = (self.moves.len() % 2, dice.bits());
            let place = match self.urgent(player, random.is_multiple_of(LAPSE_ODDS as u64)) {
                Some(place) => place,
                None => self.draw((random >> 32) as u32),
            };
            if self.put(place, player) {
                return self.finish(won_after(self.moves.len()));
            }
        }
        self.finish(Verdict::Draw)
    }

    /// Empties the board, and places the area. It lies against an edge more often than chance would have it.
    #[inline(always)]
    fn start(&mut self, dice: &mut Dice) {
        self.places.copy_from_slice(&self.empty_board);
        self.lines = [[0; _]; _];
        self.threats = Default::default();
        self.moves.clear();
        self.choices.clear();
        let slack = self.slack();
        self.place_area([(); 2].map(|()| dice.within(0..=slack + slack / 2).saturating_sub(slack / 4)));
    }

    /// How much narrower than the board the area is.
    fn slack(&self) -> usize {
        self.variant.side().saturating_sub(self.variant.win_length() + ROOM)
    }

    /// Its top left cell is in this row and column, or as near to them as fits.
    #[inline(always)]
    fn place_area(&mut self, corner: [usize; 2]) {
        let [down, right] = corner.map(|steps| steps.min(self.slack()) as u32);
        self.choices.extend(self.area.iter().map(|place| place + (down << self.column_bits) + right));
    }

    #[inline(always)]
    fn finish(&mut self, verdict: Verdict) -> Verdict {
        let (bits, side) = (self.column_bits, self.variant.side() as u32);
        for place in &mut self.moves {
            *place = ((*place >> bits) - MARGIN as u32) * side + *place % (1 << bits) - MARGIN as u32;
        }
        verdict
    }

    /// The player's own win, or else a block; unless the player overlooks them.
    #[inline(always)]
    fn urgent(&mut self, player: usize, is_lapse: bool) -> Option<usize> {
        // A lapse cannot be predicted, so it has no branch of its own.
        let overlooked = select_unpredictable(is_lapse, usize::MAX, 0);
        while self.threats[0].count + self.threats[1].count > overlooked {
            let threats = &mut self.threats[player ^ usize::from(self.threats[player].count == 0)];
            threats.count -= 1;
            let place = threats.places[threats.count % 16] as usize;
            if self.places[place] == FREE {
                return Some(place);
            }
        }
        None
    }

    /// A free place of the area, which moves on once it is full.
    #[inline(always)]
    fn draw(&mut self, random: u32) -> usize {
        loop {
            if self.choices.is_empty() {
                self.move_area();
            }
            let place =
                self.choices.swap_remove(((u64::from(random) * self.choices.len() as u64) >> 32) as usize);
            if self.places[place as usize] == FREE {
                return place as usize;
            }
        }
    }

    /// Puts the area on the first free place after the latest stone. The board must have one.
    #[cold]
    fn move_area(&mut self) {
        let from = |start: usize| Some(start + memchr::memchr(FREE, &self.places[start..])?);
        let place = self.moves.last().and_then(|&latest| from(latest as usize)).or_else(|| from(0));
        let place = place.expect("the board is not full");
        self.place_area(
            [place >> self.column_bits, place % (1 << self.column_bits)].map(|steps| steps - MARGIN),
        );
    }

    /// Plays a game in which one player completes two paths with one stone, and says whether it is won. It plays
    /// nothing if those paths do not fit, or would leave the other player no room.
    #[cold]
    fn play_cross(&mut self, dice: &mut Dice) -> bool {
        let (centre, others, first) =
            (dice.pick(&self.choices) as usize, self.variant.win_length() - 1, dice.below(4));
        let [one, two] = [first, (first + 1 + dice.below(3)) % 4].map(|direction| {
            let arm = |step: isize| {
                let places = (1..).map(move |steps| centre.wrapping_add_signed(steps * step));
                places.take_while(|&place| self.places[place] == FREE)
            };
            let (distance, ahead) = (self.distances[direction], dice.within(0..=others));
            Vec::from_iter(arm(distance).take(ahead).chain(arm(-distance)).take(others))
        });
        if one.len().min(two.len()) < others || self.variant.side() <= 3 {
            return false;
        }
        let mut cross =
            Vec::from_iter([centre].into_iter().chain(one.into_iter().zip(two).flat_map(<[_; 2]>::from)));
        // To the other player they are walls.
        cross.iter().for_each(|&place| self.places[place] = WALL);
        let crosser = dice.below(2);
        (0..).any(|ply| {
            let place = cross.pop_if(|_| ply % 2 == crosser).unwrap_or_else(|| self.draw(dice.bits() as u32));
            self.put(place, ply % 2)
        })
    }

    /// Says whether the stone wins.
    #[inline(always)]
    fn put(&mut self, place: usize, player: usize) -> bool {
        self.places[place] = STONE + player as u8;
        self.moves.push(place as u32);
        let Some(crossings) = &self.crossings else { return self.search_places(place, player) };
        let (Crossing { lines, bits, within_reach }, mut crowds) = (&crossings[place % (32 * 32)], 0);
        for (direction, &line) in lines.iter().enumerate() {
            let stones = &mut self.lines[player][usize::from(line)];
            *stones |= bits[direction.min(1)];
            crowds |= (*stones & within_reach[direction.min(1)]).count_ones() << (8 * direction);
        }
        // Each direction's byte gets its top bit if its line is crowded.
        let mut crowded = (crowds + (129 - self.variant.win_length() as u32) * 0x0101_0101) & 0x8080_8080;
        let mut wins = false;
        while crowded != 0 {
            wins |= self.search_line(place, player, crowded.trailing_zeros() as usize / 8);
            crowded &= crowded - 1;
        }
        wins
    }

    /// Finds the runs on each side of a stone from its line's bits.
    #[inline(always)]
    fn search_line(&mut self, place: usize, player: usize, direction: usize) -> bool {
        let Some(crossings) = &self.crossings else { return false };
        let Crossing { lines, bits, .. } = &crossings[place % (32 * 32)];
        let (stones, along) =
            (self.lines[player][usize::from(lines[direction])], bits[direction.min(1)].trailing_zeros());
        let (after, before) = (stones >> (along + 1), stones << (32 - along));
        let (next, last) = (after.trailing_ones(), before.leading_ones());
        let sides =
            [[next, (after >> (next + 1)).trailing_ones()], [last, (before << (last + 1)).leading_ones()]];
        self.weigh(place, player, self.distances[direction], sides.map(|runs| runs.map(|run| run as usize)))
    }

    /// The same where lines have no bits: it looks at the places themselves, in every direction.
    #[inline(never)]
    fn search_places(&mut self, place: usize, player: usize) -> bool {
        self.distances.into_iter().any(|distance| {
            let sides = [distance, -distance].map(|step| {
                let at = |steps: usize| self.places[place.wrapping_add_signed(steps as isize * step)];
                let run =
                    |from: usize| (from..).take_while(|&steps| at(steps) == STONE + player as u8).count();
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
        let threats = &mut self.threats[player];
        for ([next, beyond], step) in sides.into_iter().zip([distance, -distance]) {
            let gap = place.wrapping_add_signed((next as isize + 1) * step);
            threats.places[threats.count % 16] = gap as u32;
            threats.count +=
                usize::from(self.variant.wins_with(run + 1 + beyond) & (self.places[gap] == FREE));
        }
        self.variant.wins_with(run)
    }
}

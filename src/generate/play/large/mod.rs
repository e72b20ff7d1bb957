//! A game on any board. The players stay in one *area*, a little wider than a path, unless a threat leads them out.

mod threats;

use std::hint::select_unpredictable;

use super::{LAPSE_ODDS, won_after};
use crate::generate::dice::Dice;
use crate::rules::{Direction, Variant, Verdict};
use threats::{Crossing, Threats};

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
    /// Added to a byte that counts a line's stones, it sets the top bit if the line is crowded. There are four of them.
    crowding: u32,
    /// For each player and line, a bit for each stone.
    lines: [[u32; 256]; 2],
    /// For each player, the places that have been seen to win.
    threats: [Threats; 2],
    /// The stones' places while a game is played, and then their cells' numbers.
    pub moves: Vec<u32>,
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
            crowding: 129_usize.saturating_sub(win_length) as u32 * 0x0101_0101,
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
        let mut random = dice.bits();
        for ply in 0..self.variant.cells() {
            // A step of Knuth's MMIX generator costs a fraction of the dice, and its high bits are random enough.
            random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            let place = match self.urgent(ply % 2, (random >> 32).is_multiple_of(LAPSE_ODDS as u64)) {
                Some(place) => place,
                None => self.draw((random >> 32) as u32),
            };
            if self.put(place, ply % 2) {
                return self.finish(won_after(ply + 1));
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
}

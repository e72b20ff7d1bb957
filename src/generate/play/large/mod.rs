//! A game on any board. The players stay in one *area*, a little wider than a path, unless a threat leads them out.

mod threats;

use super::{LAPSE_ODDS, won_after};
use crate::generate::dice::Dice;
use crate::rules::{Direction, Variant, Verdict};
use threats::{NEIGHBOURHOODS, Threats, crowded_neighbourhoods};

/// What a place holds. A player's stone is `STONE` plus the player's number.
const FREE: u8 = 0;
const WALL: u8 = 1;
const STONE: u8 = 2;

/// How thick the wall round the board is, and how far from a new stone a line is looked at first. The wall before
/// a row is also the wall after the row above.
const MARGIN: usize = 4;

/// The bits of a word. If a line of the board and its wall fit one, a row has this many places.
const WORD: usize = 32;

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
    is_crowded: [u8; NEIGHBOURHOODS],
    /// For each player and line, a bit for each stone.
    lines: [[u32; 6 * WORD]; 2],
    /// For each player, the places that have been seen to win.
    threats: [Threats; 2],
    /// The stones' places while a game is played, and then their cells' numbers.
    pub moves: Vec<u32>,
}

impl LargeBoard {
    pub fn new(variant: Variant) -> Self {
        Self::with_stride(variant, (variant.side() + MARGIN).next_power_of_two().max(WORD))
    }

    fn with_stride(variant: Variant, stride: usize) -> Self {
        let (side, win_length) = (variant.side(), variant.win_length());
        let square = |width: usize| {
            (0..width)
                .flat_map(move |row| (0..width).map(move |column| (MARGIN + row) * stride + MARGIN + column))
        };
        let mut empty_board = vec![WALL; stride * (side + 2 * MARGIN)];
        square(side).for_each(|place| empty_board[place] = FREE);
        Self {
            variant,
            column_bits: stride.ilog2(),
            places: empty_board.clone(),
            empty_board,
            distances: Direction::ALL.map(|direction| direction.distance(stride) as isize),
            area: square(side.min(win_length + ROOM)).map(|place| place as u32).collect(),
            choices: Vec::new(),
            is_crowded: crowded_neighbourhoods(win_length),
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
        let cells = self.variant.cells();
        // Each player gets a copy of the code, in which the player is a constant.
        for _ in 0..cells / 2 {
            if self.take_turn(0, &mut random) {
                return self.finish(Verdict::XWins);
            } else if self.take_turn(1, &mut random) {
                return self.finish(Verdict::OWins);
            }
        }
        let wins = cells % 2 == 1 && self.take_turn(0, &mut random);
        self.finish(if wins { Verdict::XWins } else { Verdict::Draw })
    }

    /// Says whether the move wins.
    #[inline(always)]
    fn take_turn(&mut self, player: usize, random: &mut u64) -> bool {
        // A step of a linear congruential generator costs a fraction of the dice, and its high bits are random enough.
        *random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let random = (*random >> 32) as u32;
        let place = match self.urgent(player, random as usize % LAPSE_ODDS) {
            Some(place) => place,
            None => self.draw(random),
        };
        self.put(place, player)
    }

    /// Empties the board, and places the area. It lies against an edge more often than chance would have it.
    #[inline(always)]
    fn start(&mut self, dice: &mut Dice) {
        self.places.copy_from_slice(&self.empty_board);
        self.lines = [[0; _]; _];
        self.threats = Default::default();
        self.moves.clear();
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
        let shift = (down << self.column_bits) + right;
        self.choices.clear();
        self.choices.extend(self.area.iter().map(|place| place + shift));
    }

    #[inline(always)]
    fn finish(&mut self, verdict: Verdict) -> Verdict {
        let (bits, side) = (self.column_bits, self.variant.side() as u32);
        for place in &mut self.moves {
            *place = ((*place >> bits) - MARGIN as u32) * side + *place % (1 << bits) - MARGIN as u32;
        }
        verdict
    }

    /// The player's own win, or else a block. A player whose `attention` is 0 overlooks them.
    #[inline(always)]
    fn urgent(&mut self, player: usize, attention: usize) -> Option<usize> {
        // A lapse cannot be predicted, so it has no branch of its own.
        while (self.threats[0].count | self.threats[1].count) * attention != 0 {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bits_of_lines_give_the_same_games_as_the_places() {
        for (side, win_length) in [(3, 2), (4, 3), (7, 4), (15, 5), (12, 6), (28, 7)] {
            for overlines_win in [false, true] {
                let variant = Variant::new(side, win_length).unwrap().with_overlines(overlines_win);
                let mut boards = [WORD, 2 * WORD].map(|stride| LargeBoard::with_stride(variant, stride));
                for number in 0..200 {
                    let [by_bits, by_places] = boards
                        .each_mut()
                        .map(|board| (board.play(Dice::new(0, number)), board.moves.clone()));
                    assert_eq!(by_bits, by_places, "game {number} of {side}×{side}");
                }
            }
        }
    }
}

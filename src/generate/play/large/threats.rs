//! Puts a stone on the board, and finds the win or the threats that it makes.
//!
//! Each line of the board keeps a word with a bit for each of a player's stones. A line is searched for a win or a
//! threat only if it is *crowded*: the new stone is among four of them in five places, or the like for a shorter path.

use super::{FREE, LargeBoard, MARGIN, STONE, WORD};

/// A stack of places that is pushed to without a branch. If it is full, the oldest is forgotten.
#[derive(Default)]
pub struct Threats {
    pub places: [u32; 16],
    pub count: usize,
}

/// The bits of a stone and of the `MARGIN` places on each side of it.
pub const NEIGHBOURHOODS: usize = 1 << (2 * MARGIN + 1);

/// For each neighbourhood, 1 if it is crowded.
pub fn crowded_neighbourhoods(win_length: usize) -> [u8; NEIGHBOURHOODS] {
    let length = win_length.min(MARGIN + 1);
    std::array::from_fn(|bits| {
        let stones = |before: usize| (bits >> (MARGIN - before)) % (1 << length);
        (0..length).any(|before| stones(before).count_ones() as usize + 1 >= length).into()
    })
}

/// The lines through a place, in the order of `Direction::ALL`, and the place's bit in each.
#[inline(always)]
fn lines_through(place: usize) -> [(usize, usize); 4] {
    let (row, column) = (place / WORD % WORD, place % WORD);
    [(row, column), (WORD + column, row), (3 * WORD + row - column, row), (4 * WORD + row + column, row)]
}

impl LargeBoard {
    /// Says whether the stone wins.
    #[inline(always)]
    pub(super) fn put(&mut self, place: usize, player: usize) -> bool {
        self.places[place] = STONE + player as u8;
        self.moves.push(place as u32);
        if self.column_bits != WORD.ilog2() {
            return self.search_places(place, player);
        }
        let mut crowded = [0; 4];
        for (direction, (line, along)) in lines_through(place).into_iter().enumerate() {
            let stones = &mut self.lines[player][line];
            *stones |= 1 << along;
            let near = stones.wrapping_shr((along as u32).wrapping_sub(MARGIN as u32));
            crowded[direction] = self.is_crowded[near as usize % NEIGHBOURHOODS];
        }
        // Most moves end here, before the cost of packing the four into a word.
        if crowded[0] | crowded[1] | crowded[2] | crowded[3] == 0 {
            return false;
        }
        let (mut crowded, mut wins) = (u32::from_le_bytes(crowded), false);
        while crowded != 0 {
            wins |= self.search_line(place, player, crowded.trailing_zeros() as usize / 8 % 4);
            crowded &= crowded - 1;
        }
        wins
    }

    /// Finds the runs on each side of a stone from its line's bits.
    #[inline(always)]
    fn search_line(&mut self, place: usize, player: usize, direction: usize) -> bool {
        let (line, along) = lines_through(place)[direction];
        let stones = self.lines[player][line];
        let (after, before) = (stones >> along >> 1, stones << (WORD - along));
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

//! The traps that only play has. Its boards have one size and go to the solver by the thousand, so each *figure*
//! gets a board to itself, and is drawn wherever it fits.

use super::shapes::{Shapes, Stones};
use super::sketch::Sketch;
use crate::batch::Game;
use crate::generate::dice::Dice;
use crate::rules::{Direction, Player, Variant};

/// One in so many figures of several lines is also drawn on a crowded board, and on a full one.
const SAMPLE_STEP: usize = 7;

/// The boards with no figure: crowded ones for each player, and full ones.
const CROWDS: usize = 30;
const DRAWS: usize = 12;

pub struct Figure {
    stones: Stones,
    player: Player,
    ground: Ground,
}

/// What the rest of a figure's board holds.
#[derive(Clone, Copy, PartialEq)]
enum Ground {
    /// The fewest stones that let the players take turns.
    Bare,
    Crowded,
    Full,
}

impl Figure {
    /// `None` if play cannot lead to it, like five and five apart, or if no other stones were found to go with it.
    pub fn draw(&self, variant: Variant, dice: &mut Dice) -> Option<Game> {
        // A full board is a matter of luck, above all if a short run wins.
        let attempts = if self.ground == Ground::Full { 4 + 2000 / variant.cells() } else { 1 };
        (0..attempts).find_map(|_| {
            let mut sketch = Sketch::new(variant.side(), variant.win_length(), Direction::Row, self.player);
            self.stones.iter().for_each(|&(place, letter)| sketch.put(place, letter));
            match self.ground {
                Ground::Bare => {}
                Ground::Crowded => sketch.crowd(None, dice),
                Ground::Full => sketch.fill_up(dice),
            }
            sketch.into_play(variant, dice)
        })
    }
}

pub fn figures(variant: Variant) -> Vec<Figure> {
    let shapes = Shapes { side: variant.side(), win_length: variant.win_length() };
    let mut figures = Vec::new();
    let mut add = |all: &[Stones], players: &[Player], ground| {
        for (stones, player) in
            all.iter().flat_map(|stones| players.iter().map(move |&player| (stones, player)))
        {
            figures.push(Figure { stones: stones.clone(), player, ground });
        }
    };
    let both = [Player::X, Player::O];
    let several = [shapes.overlines(), shapes.crosses(shapes.win_length), shapes.apart()].concat();
    add(&shapes.wins(), &both, Ground::Bare);
    add(&several, &both, Ground::Bare);
    // These are many, and a bug in them seldom depends on the player.
    let misses =
        [shapes.short_runs(), shapes.crosses(shapes.win_length - 1), shapes.wraps(), shapes.carries()]
            .concat();
    for (number, stones) in misses.into_iter().enumerate() {
        add(&[stones], &[both[number.count_ones() as usize % 2]], Ground::Bare);
    }
    let wins = shapes.at_spots(&"P".repeat(shapes.win_length));
    let some_several: Vec<_> = several.into_iter().step_by(SAMPLE_STEP).collect();
    add(&[&wins[..], &some_several, &vec![Vec::new(); CROWDS]].concat(), &both, Ground::Crowded);

    // Who fills the last cell is fixed, so the other player can only win with a cell left.
    let last = Player::O.after(variant.cells());
    let holes = shapes.holes();
    let with_hole = |(win, hole): (&Stones, &Stones)| [&hole[..], win].concat();
    let late_wins = wins.iter().zip(holes.iter().rev().cycle()).map(with_hole).collect();
    add(&[&vec![Vec::new(); DRAWS][..], &wins, &some_several].concat(), &[last], Ground::Full);
    add(&[holes, late_wins].concat(), &[last.other()], Ground::Full);
    figures
}

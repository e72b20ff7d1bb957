//! What decides whether a game leads to a board, for many boards of one size: who has a path, who has
//! more marks, and whether one move can have made all of the winner's paths.
//!
//! Paths that start on one cell share it, and most won boards have no others. So the search of
//! [`super::planes`] is enough for those, and only the rest have their paths compared.

use fearless_simd::prelude::*;

use super::Flags;
use super::planes::{PlaneSearch, Planes, cells_in, count};
use crate::rules::{Direction, Verdict};
use crate::simd::vectorize;

/// A board's [`Flags`], its lead and whether its paths lie apart, as a number below [`Self::COUNT`].
#[derive(Clone, Copy)]
pub struct Survey(pub u8);

impl Survey {
    pub const COUNT: u8 = 128;

    /// X has `lead` marks more than O. `lie_apart` means that no cell is on all the winner's paths.
    #[inline(always)]
    pub fn new(flags: Flags, lead: isize, lie_apart: bool) -> Self {
        Self(flags.index() as u8 | ((lead.clamp(-2, 2) + 2) as u8) << 3 | u8::from(lie_apart) << 6)
    }

    pub fn verdict(self) -> Verdict {
        Flags::VERDICTS[usize::from(self.0 & 7)]
    }

    /// Any lead of two or more is as unreachable as that of two.
    pub fn lead(self) -> isize {
        isize::from(self.0 >> 3 & 7) - 2
    }

    pub fn paths_lie_apart(self) -> bool {
        self.0 >> 6 == 1
    }
}

impl PlaneSearch {
    /// Surveys each board in `planes`. `scratch` only saves an allocation.
    pub fn survey(&self, planes: &[u8], scratch: &mut Vec<u8>, mut visit: impl FnMut(Survey)) {
        for piece in planes.chunks(self.piece_size) {
            vectorize!(self.kernel, simd => self.survey_piece(simd, piece, scratch, &mut visit));
        }
    }

    #[inline(always)]
    fn survey_piece<S: Simd>(
        &self,
        simd: S,
        piece: &[u8],
        scratch: &mut Vec<u8>,
        visit: &mut impl FnMut(Survey),
    ) {
        let starts = self.find_paths(simd, piece, scratch);
        // A size that the compiler knows turns each count into one instruction.
        match self.board_size() {
            4 => self.survey_boards(4, piece, starts, visit),
            16 => self.survey_boards(16, piece, starts, visit),
            size => self.survey_boards(size, piece, starts, visit),
        }
    }

    /// `starts` has the first cell of every path, in planes like those of the `marks`.
    #[inline(always)]
    fn survey_boards(&self, size: usize, marks: &[u8], starts: &[u8], visit: &mut impl FnMut(Survey)) {
        let side = self.variant.side();
        for (marks, starts) in marks.chunks_exact(size).zip(starts.chunks_exact(size)) {
            let (marks, starts) = (Planes::new(side, marks), Planes::new(side, starts));
            let (xs, os, x_starts, o_starts) =
                (count(marks.xs), count(marks.os), count(starts.xs), count(starts.os));
            let flags = Flags::new(x_starts > 0, o_starts > 0, xs + os == self.variant.cells());
            let lead = xs as isize - os as isize;
            // One test, which is seldom true, is predicted better than three.
            let may_lie_apart = (x_starts + o_starts) * usize::from(flags.is_valid() & (lead.abs() < 2)) > 1;
            let (marks, starts) = if x_starts > 0 { (marks.xs, starts.xs) } else { (marks.os, starts.os) };
            visit(Survey::new(flags, lead, may_lie_apart && !self.paths_share_a_cell(marks, starts)));
        }
    }

    /// The cells that all paths so far share are a stretch of the first, which each further one narrows.
    fn paths_share_a_cell(&self, marks: &[u8], starts: &[u8]) -> bool {
        let (side, length) = (self.variant.side(), self.variant.win_length());
        let (mut first, mut shared) = (None, 0..length);
        for start in cells_in(starts) {
            for direction in
                Direction::ALL.into_iter().filter(|&direction| self.wins_from(marks, start, direction))
            {
                let distance = direction.distance(side);
                let (first_start, first_distance) = *first.get_or_insert((start, distance));
                let is_on_path = |step: usize| {
                    let offset = (first_start + step * first_distance).wrapping_sub(start);
                    offset < length * distance && (offset as u32).is_multiple_of(distance as u32)
                };
                let Some(from) = shared.clone().find(|&step| is_on_path(step)) else { return false };
                shared = from..(from + 1..shared.end).find(|&step| !is_on_path(step)).unwrap_or(shared.end);
            }
        }
        true
    }
}

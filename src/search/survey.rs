//! What decides whether a game leads to a board, for many boards of one size: who has a path, who has
//! more marks, and whether one move can have made all of the winner's paths.
//!
//! Paths that start on one cell share it, and most won boards have no others. So the search of
//! [`super::planes`] is enough for those, and only the rest have their paths compared.

use super::Flags;
use super::planes::{PIECE, PlaneSearch, Planes, cells_in, count};
use crate::rules::{Direction, Verdict};
use crate::simd::vectorize;

/// A board's [`Flags`], its lead and whether its paths lie apart, as a number below [`Self::COUNT`].
#[derive(Clone, Copy)]
pub struct Survey(pub u8);

impl Survey {
    pub const COUNT: u8 = 128;
    const APART: u8 = 64;

    /// X has `lead` marks more than O. `lie_apart` means that no cell is on all the winner's paths.
    #[inline(always)]
    pub fn new(flags: Flags, lead: i32, lie_apart: bool) -> Self {
        Self(flags.index() as u8 | ((lead.clamp(-2, 2) + 2) as u8) << 3 | (u8::from(lie_apart) * Self::APART))
    }

    pub fn verdict(self) -> Verdict {
        Flags::VERDICTS[usize::from(self.0 & 7)]
    }

    /// Any lead of two or more is as unreachable as that of two.
    pub fn lead(self) -> isize {
        isize::from(self.0 >> 3 & 7) - 2
    }

    #[inline(always)]
    pub fn paths_lie_apart(self) -> bool {
        self.0 & Self::APART != 0
    }
}

impl PlaneSearch {
    /// Surveys each board in `planes`, and gives the results a few at a time. `scratch` only saves an allocation.
    pub fn survey(&self, planes: &[u8], scratch: &mut Vec<u8>, mut visit: impl FnMut(&[Survey])) {
        let (size, mut surveys) = (self.board_size(), [Survey(0); PIECE / 4]);
        for piece in planes.chunks(self.piece_size) {
            let surveys = &mut surveys[..piece.len() / size];
            vectorize!(self.kernel, simd => {
                let starts = self.find_paths(simd, piece, scratch);
                // A size that the compiler knows lets it take many boards at once.
                match size {
                    4 => self.survey_roughly(4, piece, starts, surveys),
                    16 => self.survey_roughly(16, piece, starts, surveys),
                    _ => self.survey_roughly(size, piece, starts, surveys),
                }
                self.compare_paths(piece, starts, surveys);
            });
            visit(surveys);
        }
    }

    /// Takes all paths to lie apart that have different `starts`, which are planes like those of the `marks`.
    #[inline(always)]
    fn survey_roughly(&self, size: usize, marks: &[u8], starts: &[u8], surveys: &mut [Survey]) {
        let (side, cells) = (self.variant.side(), self.variant.cells() as u32);
        for ((survey, marks), starts) in
            surveys.iter_mut().zip(marks.chunks_exact(size)).zip(starts.chunks_exact(size))
        {
            let (marks, starts) = (Planes::new(side, marks), Planes::new(side, starts));
            let (xs, os, x_starts, o_starts) =
                (count(marks.xs), count(marks.os), count(starts.xs), count(starts.os));
            let (flags, lead) =
                (Flags::new(x_starts > 0, o_starts > 0, xs + os == cells), xs as i32 - os as i32);
            // The paths of a board that is unreachable anyway are not worth comparing.
            *survey =
                Survey::new(flags, lead, (x_starts + o_starts > 1) & flags.is_valid() & (lead.abs() < 2));
        }
    }

    #[inline(always)]
    fn compare_paths(&self, marks: &[u8], starts: &[u8], surveys: &mut [Survey]) {
        let size = self.board_size() / 2;
        for (first, some) in (0..).step_by(16).zip(surveys.chunks_mut(16)) {
            // Folding has no early exit, so it is vectorised.
            if !some.iter().fold(false, |any, survey| any | survey.paths_lie_apart()) {
                continue;
            }
            for (board, survey) in (first..).zip(some).filter(|(_, survey)| survey.paths_lie_apart()) {
                let at = size * (2 * board + usize::from(survey.verdict() == Verdict::OWins));
                survey.0 ^= Survey::APART
                    * u8::from(self.paths_share_a_cell(&marks[at..][..size], &starts[at..][..size]));
            }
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

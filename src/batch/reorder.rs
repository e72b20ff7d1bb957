//! Moves the cells of boards that were read in the file's order to their places.

use crate::output::Buffer;
use crate::search::planes::plane_size;

pub struct Reorder {
    /// For each cell as it was read, its place in reading order.
    places: Vec<u32>,
    /// For planes of two bytes: what each value of the first and of the second byte becomes.
    by_byte: Box<[[u16; 256]; 2]>,
}

impl Reorder {
    /// `columns` has each cell's column, in reading order.
    pub fn new(columns: impl Iterator<Item = usize>) -> Self {
        let mut cells: Vec<_> = columns.zip(0..).collect();
        cells.sort_unstable();
        let places: Vec<u32> = cells.into_iter().map(|(_, place)| place).collect();
        let moved = |first: usize, byte: usize| {
            let set = places.iter().skip(first).take(8).enumerate().filter(|&(bit, _)| byte >> bit & 1 == 1);
            set.fold(0, |plane, (_, place)| plane | 1 << (place % 16))
        };
        Self { by_byte: Box::new([0, 8].map(|first| std::array::from_fn(|byte| moved(first, byte)))), places }
    }

    pub fn apply(&self, planes: &mut Buffer) {
        let size = plane_size(self.places.len().isqrt());
        if size == 2 {
            for plane in planes.as_mut().as_chunks_mut::<2>().0 {
                *plane = (self.by_byte[0][usize::from(plane[0])] | self.by_byte[1][usize::from(plane[1])])
                    .to_le_bytes();
            }
            return;
        }
        let mut moved = vec![0; size];
        for plane in planes.as_mut().chunks_exact_mut(size) {
            moved.fill(0);
            for (index, &word) in plane.as_chunks::<8>().0.iter().enumerate() {
                let mut bits = u64::from_le_bytes(word);
                while bits != 0 {
                    let place = self.places[64 * index + bits.trailing_zeros() as usize] as usize;
                    moved[place / 8] |= 1 << (place % 8);
                    bits &= bits - 1;
                }
            }
            plane.copy_from_slice(&moved);
        }
    }
}

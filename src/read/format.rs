//! What every input format does.

use crate::batch::Batch;

/// Reads blocks that are cut anywhere, in three steps of which only the short middle one is serial.
pub trait Format: Sync {
    /// What a worker finds in a block. It is reused from block to block.
    type Scan: Default + Send;
    /// What one block leaves for the next: the totals so far and any unfinished game.
    type Carry: Send;

    fn start(&self) -> Self::Carry;

    /// In parallel: does all that can be done without knowing what came before.
    fn scan(&self, block: &[u8], scan: &mut Self::Scan);

    /// In order: reads the seam with the block before, and numbers the lines and games.
    /// An empty block is the end of the input.
    fn link(&self, carry: &mut Self::Carry, block: &[u8], scan: &mut Self::Scan);

    /// Whether linking the empty block left text unread, so that it must be linked once more.
    fn is_behind(&self, _scan: &Self::Scan) -> bool {
        false
    }

    /// In parallel: the games that end in this block.
    fn batches<'a>(&'a self, block: &'a [u8], scan: &'a Self::Scan) -> Vec<Batch<'a>>;
}

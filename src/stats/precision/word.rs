//! Draws as bits, 64 at a time.

use crate::kernels::compare::first_bits;

/// Up to 64 consecutive draws, the first in the lowest bit.
/// A draw in none of the three sets is NaN.
#[derive(Clone, Copy)]
pub(crate) struct Word {
    pub below: u64,
    pub within: u64,
    pub above: u64,
    pub len: usize,
}

/// What is kept of a stream of words.
pub(crate) trait Sink: Send + Sync {
    fn push(&mut self, word: Word);
    /// Takes several words in turn.
    #[inline(always)]
    fn extend(&mut self, words: impl Iterator<Item = Word> + Clone) {
        for word in words {
            self.push(word);
        }
    }
    /// Adds the draws that came next.
    fn append(&mut self, next: Self);
}

impl Word {
    /// `len` draws that are all within.
    pub fn within(len: usize) -> Self {
        Self {
            below: 0,
            within: first_bits(len),
            above: 0,
            len,
        }
    }

    /// The draws that are not NaN.
    #[inline(always)]
    pub fn valid(&self) -> u64 {
        self.below | self.within | self.above
    }

    /// Takes in another time of the same curves. A curve is NaN if it ever is, or else below if it
    /// ever is, or else above if it ever is.
    #[inline(always)]
    pub fn intersect(&mut self, other: Self) {
        let valid = self.valid() & other.valid();
        self.below = (self.below | other.below) & valid;
        self.within &= other.within;
        self.above = valid & !(self.below | self.within);
    }
}

/// The bits of `bits` at the places set in `keep`, moved down to close the holes.
#[inline(always)]
pub(crate) fn compact(mut bits: u64, keep: u64) -> u64 {
    bits &= keep;
    let mut holes = !keep & first_bits(64 - keep.leading_zeros() as usize);
    while holes != 0 {
        let under = first_bits(holes.ilog2() as usize);
        bits = (bits & under) | (bits >> 1 & !under);
        holes &= under;
    }
    bits
}

impl<A: Sink, B: Sink> Sink for (A, B) {
    #[inline(always)]
    fn push(&mut self, word: Word) {
        self.0.push(word);
        self.1.push(word);
    }

    #[inline(always)]
    fn extend(&mut self, words: impl Iterator<Item = Word> + Clone) {
        self.0.extend(words.clone());
        self.1.extend(words);
    }

    fn append(&mut self, next: Self) {
        self.0.append(next.0);
        self.1.append(next.1);
    }
}

//! Draws as bits, 64 at a time.

use serde::{Deserialize, Serialize};

use crate::kernels::compare::{WORD, first_bits};

/// Up to 64 consecutive draws, the first in the lowest bit.
/// A draw in none of the three sets is NaN.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub(crate) struct Word {
    pub below: u64,
    pub within: u64,
    pub above: u64,
    pub len: usize,
}

/// Consecutive draws as the outcomes of two comparisons. Bits past the last draw are 0.
#[derive(Clone, Copy)]
pub(crate) struct Words<'a> {
    pub at_least: &'a [u64],
    pub at_most: &'a [u64],
    /// For a target that holds no value: all ones if draws that pass both comparisons are really
    /// below, or really above.
    pub empty: (u64, u64),
    pub len: usize,
}

impl Words<'_> {
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Word> + Clone {
        let sides = self.at_least.iter().zip(self.at_most).enumerate();
        sides.map(move |(index, (&at_least, &at_most))| {
            Word::new(
                at_least,
                at_most,
                self.empty,
                WORD.min(self.len - index * WORD),
            )
        })
    }

    /// The first `words` words, and the rest.
    #[inline(always)]
    pub fn split_at(self, words: usize) -> [Self; 2] {
        let (at_least, at_most) = (self.at_least.split_at(words), self.at_most.split_at(words));
        let len = self.len.min(words * WORD);
        [
            (at_least.0, at_most.0, len),
            (at_least.1, at_most.1, self.len - len),
        ]
        .map(|(at_least, at_most, len)| Self {
            at_least,
            at_most,
            len,
            ..self
        })
    }
}

/// What is kept of a stream of words.
pub(crate) trait Sink: Send + Sync {
    fn push(&mut self, word: Word);
    /// Takes several words in turn.
    #[inline(always)]
    fn extend(&mut self, words: Words<'_>) {
        for word in words.iter() {
            self.push(word);
        }
    }
    /// Adds the draws that came next.
    fn append(&mut self, next: Self);
}

impl Word {
    /// One word of [`Words`].
    #[inline(always)]
    pub fn new(at_least: u64, at_most: u64, (is_below, is_above): (u64, u64), len: usize) -> Self {
        Self {
            below: at_most & (!at_least | is_below),
            within: at_least & at_most & !(is_below | is_above),
            above: at_least & (!at_most | is_above),
            len,
        }
    }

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
    fn extend(&mut self, words: Words<'_>) {
        self.0.extend(words);
        self.1.extend(words);
    }

    fn append(&mut self, next: Self) {
        self.0.append(next.0);
        self.1.append(next.1);
    }
}

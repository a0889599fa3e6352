//! Counts an indicator and, from the same words, notices whether its draws are dependent.
//!
//! One test asks whether neighbours agree too often. Noise on top of a slow drift, as in
//! predictive draws, hides from that one, so another asks whether the counts of blocks of 64
//! draws vary too much.

use super::inflation::chi_square_limit;
use super::word::{Sink, Word, Words, compact};
use crate::kernels::compare::WORD;

/// Each one-sided test flags about 1 in 5,000 independent samples.
pub(super) const CRITICAL_Z: f64 = 3.54;

/// The draws of one result, by where they fall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Under the lower limit, or on it if it is excluded.
    pub below: usize,
    /// Inside the target.
    pub within: usize,
    /// Over the upper limit, or on it if it is excluded.
    pub above: usize,
    /// NaN.
    pub omitted: usize,
}

impl Counts {
    /// The number of draws that are not NaN.
    #[inline(always)]
    pub fn n(&self) -> usize {
        self.below + self.within + self.above
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Screen {
    pub counts: Counts,
    /// Neighbours that are both within.
    pub pairs: usize,
    /// Whether the first and the last draw are within, if there are any.
    pub ends: Option<[bool; 2]>,
    /// Over blocks with `c` of `m` draws within: the sums of c c, c m and m m.
    pub blocks: [usize; 3],
}

impl Sink for Screen {
    #[inline(always)]
    fn push(&mut self, word: Word) {
        let (below, valid) = (
            word.below.count_ones() as usize,
            word.valid().count_ones() as usize,
        );
        let bits = if valid == word.len {
            word.within
        } else {
            compact(word.within, word.valid())
        };
        let within = bits.count_ones() as usize;
        self.append(Self {
            counts: Counts {
                below,
                within,
                above: valid - below - within,
                omitted: word.len - valid,
            },
            pairs: (bits & bits >> 1).count_ones() as usize,
            ends: (valid > 0).then(|| [bits & 1 == 1, bits >> (valid - 1) == 1]),
            blocks: [within * within, within * valid, valid * valid],
        });
    }

    /// Whole words without NaN, which are nearly all, need only running sums, and those vectorise.
    #[inline(always)]
    fn extend(&mut self, mut words: Words<'_>) {
        let [whole, rest] = words.split_at(words.len / WORD);
        let (mut valid, mut last) = (u64::MAX, 0);
        let (mut below, mut within, mut squares, mut pairs) = (0, 0, 0, 0);
        for word in whole.iter() {
            let count = word.within.count_ones() as usize;
            (within, squares) = (within + count, squares + count * count);
            below += word.below.count_ones() as usize;
            pairs += (word.within & (word.within << 1 | last >> (WORD - 1))).count_ones() as usize;
            (valid, last) = (valid & word.valid(), word.within);
        }
        if let (u64::MAX, Some(first)) = (valid, whole.iter().next()) {
            self.append(Self {
                counts: Counts {
                    below,
                    within,
                    above: whole.len - below - within,
                    omitted: 0,
                },
                pairs,
                ends: Some([first.within & 1 == 1, last >> (WORD - 1) == 1]),
                blocks: [squares, WORD * within, WORD * whole.len],
            });
            words = rest;
        }
        for word in words.iter() {
            self.push(word);
        }
    }

    #[inline(always)]
    fn append(&mut self, next: Self) {
        self.counts.below += next.counts.below;
        self.counts.within += next.counts.within;
        self.counts.above += next.counts.above;
        self.counts.omitted += next.counts.omitted;
        self.pairs += next.pairs;
        for (sum, more) in self.blocks.iter_mut().zip(next.blocks) {
            *sum += more;
        }
        if let Some([first, last]) = next.ends {
            let [start, before] = self.ends.unwrap_or([first, false]);
            self.pairs += usize::from(before & first);
            self.ends = Some([start, last]);
        }
    }
}

impl Screen {
    /// Whether the draws within follow one another in a single run, as they do when sorted.
    pub fn is_one_run(&self) -> bool {
        self.counts.within <= self.pairs + 1
    }

    /// Whether every draw is within, or none is.
    #[inline(always)]
    pub fn is_constant(&self) -> bool {
        self.counts.within == 0 || self.counts.within == self.counts.n()
    }

    /// The lag-1 correlation, with the draws taken as a ring.
    pub fn lag_one(&self) -> f64 {
        let n = self.counts.n() as f64;
        let p = self.counts.within as f64 / n;
        (self.ring_pairs() / n - p * p) / (p * (1.0 - p))
    }

    fn ring_pairs(&self) -> f64 {
        (self.pairs + usize::from(self.ends == Some([true, true]))) as f64
    }

    pub fn shows_dependence(&self) -> bool {
        self.neighbours_agree() || self.dispersion().exceeds(1.0)
    }

    pub fn dispersion(&self) -> Dispersion {
        Dispersion::of_counts(&self.counts, self.blocks.map(|sum| sum as f64))
    }

    /// The likelihood-ratio test on the table of transitions, which holds for rare events too.
    fn neighbours_agree(&self) -> bool {
        let (n, k) = (self.counts.n() as f64, self.counts.within as f64);
        let (both, rest) = (self.ring_pairs(), n - k);
        let term = |seen: f64, expected: f64| {
            if seen > 0.0 {
                seen * libm::log(seen * n / expected)
            } else {
                0.0
            }
        };
        let ratio = || {
            term(both, k * k) + 2.0 * term(k - both, k * rest) + term(rest - k + both, rest * rest)
        };
        self.lag_one() * n.sqrt() > CRITICAL_Z && 2.0 * ratio() > CRITICAL_Z * CRITICAL_Z
    }
}

/// How much block means vary, as a multiple of what independent draws would give.
#[derive(Clone, Copy)]
pub(crate) struct Dispersion {
    pub ratio: f64,
    pub freedom: f64,
    /// False if the excess rests on too few coincidences of a rare outcome to be believed.
    pub credible: bool,
}

impl Dispersion {
    /// From the sums of c c, c m and m m over blocks with `c` of `m` draws within.
    pub fn of_counts(counts: &Counts, [cc, cm, mm]: [f64; 3]) -> Self {
        let (n, k) = (counts.n() as f64, counts.within as f64);
        let p = k / n;
        // Pairs of the rarer outcome in one block are a Poisson count, whose root is normal.
        let (rare, squares) = if p <= 0.5 {
            (k, cc)
        } else {
            (n - k, mm - 2.0 * cm + cc)
        };
        let expected = (mm - n) / 2.0 * (rare / n) * ((rare - 1.0) / (n - 1.0));
        let excess = 2.0 * (((squares - rare) / 2.0).sqrt() - expected.sqrt());
        Self {
            ratio: (cc - 2.0 * p * cm + p * p * mm) / (p * (1.0 - p) * (n - mm / n)),
            freedom: n * n / mm - 1.0,
            credible: excess > CRITICAL_Z * (1.0 - rare / n),
        }
    }

    /// Whether the ratio is more than chance above `expected`, by Wilson and Hilferty's cube root.
    pub fn exceeds(&self, expected: f64) -> bool {
        let limit = chi_square_limit(self.freedom, CRITICAL_Z);
        self.credible && self.freedom > 0.5 && self.ratio > expected * limit
    }
}

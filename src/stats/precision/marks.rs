//! One bit for each draw. The order of the draws is studied on these, whatever is being averaged,
//! because comparing 64 pairs of draws is then one AND and one count.

use std::borrow::Cow;
use std::ops::Range;

use fearless_simd::{Simd, dispatch};

use super::bits::{Bits, extract, ones};
use crate::Result;
use crate::kernels::compare::{WORD, first_bits};
use crate::kernels::pairs::table;
use crate::kernels::with_best_instructions;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory;
use crate::runtime::simd::level;

/// Draws that are marked, unmarked or missing. Bits past the last draw are 0.
#[derive(Clone)]
pub(crate) struct Marks<'a> {
    pub set: Cow<'a, [u64]>,
    /// The draws that are not missing, unless that is all of them.
    pub valid: Option<Cow<'a, [u64]>>,
    pub len: usize,
    /// How many draws are not missing. For a sample, this and `marked` are of all the draws.
    pub count: usize,
    /// How many are marked.
    pub marked: usize,
}

impl<'a> From<&'a Bits> for Marks<'a> {
    fn from(bits: &'a Bits) -> Self {
        let valid = Some(Cow::Borrowed(&bits.valid[..]));
        Self::new(Cow::Borrowed(&bits.within), valid, bits.len)
    }
}

impl From<Bits> for Marks<'static> {
    fn from(bits: Bits) -> Self {
        Self::new(bits.within.into(), Some(bits.valid.into()), bits.len)
    }
}

impl<'a> Marks<'a> {
    pub fn new(set: Cow<'a, [u64]>, valid: Option<Cow<'a, [u64]>>, len: usize) -> Self {
        let tally = |words: &[u64]| with_best_instructions!(ones(words)) as usize;
        let count = valid.as_deref().map_or(len, tally);
        Self {
            marked: tally(&set),
            valid: valid.filter(|_| count < len),
            set,
            len,
            count,
        }
    }

    /// Marks the values over `middle`. NaN is missing.
    pub fn over(values: &[f64], middle: f64) -> Result<Self> {
        let set = packed(values, |value| value > middle)?;
        let valid = packed(values, |value| !value.is_nan())?;
        Ok(Self::new(set.into(), Some(valid.into()), values.len()))
    }

    pub fn borrowed(&self) -> Marks<'_> {
        Marks {
            set: Cow::Borrowed(&self.set),
            valid: self.valid.as_deref().map(Cow::Borrowed),
            ..*self
        }
    }

    /// The share of the draws that are marked.
    pub fn share(&self) -> f64 {
        self.marked as f64 / self.count as f64
    }

    /// How many draws have the rarer outcome.
    pub fn rare(&self) -> usize {
        self.marked.min(self.count - self.marked)
    }

    #[inline(always)]
    pub fn is_set(&self, row: usize) -> bool {
        bit(&self.set, row)
    }

    #[inline(always)]
    pub fn is_valid(&self, row: usize) -> bool {
        self.valid.as_ref().is_none_or(|valid| bit(valid, row))
    }

    /// How many of these rows are marked, and how many are not missing.
    #[inline(always)]
    pub fn tally(&self, rows: Range<usize>) -> [usize; 2] {
        let count = match &self.valid {
            Some(valid) => ones_in(valid, rows.clone()),
            None => rows.len(),
        };
        [ones_in(&self.set, rows), count]
    }

    /// These rows, in this order.
    pub fn gather(&self, rows: impl Iterator<Item = usize> + Clone) -> Result<Marks<'static>> {
        let (set, len) = gathered(&self.set, rows.clone())?;
        let valid = self.valid.as_ref().map(|valid| gathered(valid, rows));
        let valid = valid.transpose()?.map(|(words, _)| words.into());
        Ok(Marks::new(set.into(), valid, len))
    }

    /// Compares the first `pairs` rows, or as many whole words of them as there are, with the rows
    /// `lag` later.
    pub fn agreement(&self, lag: usize, pairs: usize) -> Agreement {
        dispatch!(level(), simd => self.agreement_with(simd, lag, pairs, self.share()))
    }

    /// Whether the draws agree by `critical` standard errors at any of these lags.
    pub fn agree_at_any(&self, lags: &[Lag], critical: f64) -> bool {
        let share = self.share();
        dispatch!(level(), simd => {
            for &Lag { distance, pairs } in lags {
                if self.agreement_with(simd, distance, pairs, share).exceeds(0.0, share, critical) {
                    return true;
                }
            }
            false
        })
    }

    #[inline(always)]
    fn agreement_with<S: Simd>(&self, simd: S, lag: usize, pairs: usize, share: f64) -> Agreement {
        let words = pairs.min(self.len.saturating_sub(lag)) / WORD;
        let (mut found, mut pairs) = (
            table(simd, &self.set, &self.set, lag, words),
            (words * WORD) as u32,
        );
        if let Some(valid) = &self.valid {
            found.first = table(simd, &self.set, valid, lag, words).both;
            found.second = table(simd, valid, &self.set, lag, words).both;
            pairs = table(simd, valid, valid, lag, words).both;
        }
        let (either, pairs) = (f64::from(found.first + found.second), f64::from(pairs));
        Agreement {
            excess: f64::from(found.both) - share * (either - share * pairs),
            pairs,
        }
    }
}

/// A comparison of the first `pairs` draws with those that are `distance` later.
#[derive(Clone, Copy)]
pub(crate) struct Lag {
    pub distance: usize,
    pub pairs: usize,
}

/// How much more alike some pairs of draws are than chance would make them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Agreement {
    /// The sum of the products of the two draws, each less the share.
    pub excess: f64,
    pub pairs: f64,
}

impl Agreement {
    pub fn and(self, other: Self) -> Self {
        Self {
            excess: self.excess + other.excess,
            pairs: self.pairs + other.pairs,
        }
    }

    pub fn correlation(&self, share: f64) -> f64 {
        self.excess / (self.pairs.max(1.0) * share * (1.0 - share))
    }

    /// Whether the correlation is over `baseline` by `critical` standard errors. Coincidences of a
    /// rare outcome are a Poisson count, so it is their root that is taken as normal.
    #[inline(always)]
    pub fn exceeds(&self, baseline: f64, share: f64, critical: f64) -> bool {
        let variance = share * (1.0 - share);
        let granted = baseline * variance * self.pairs;
        let (over, margin) = (self.excess - granted, critical * variance);
        // One comparison, since the sign alone would be a branch that cannot be predicted.
        over * over.abs() > margin * margin * self.pairs
            && self.exceeds_by_roots(granted, share, critical)
    }

    #[cold]
    #[inline(never)]
    fn exceeds_by_roots(self, granted: f64, share: f64, critical: f64) -> bool {
        let rare = share.min(1.0 - share);
        let chance = self.pairs * rare * rare;
        2.0 * ((chance + self.excess).sqrt() - (chance + granted).sqrt()) > critical * (1.0 - rare)
    }
}

#[inline(always)]
fn bit(words: &[u64], at: usize) -> bool {
    words[at / WORD] >> (at % WORD) & 1 == 1
}

#[inline(always)]
fn ones_in(words: &[u64], rows: Range<usize>) -> usize {
    if rows.len() <= WORD {
        return extract(words, rows.start, rows.len()).count_ones() as usize;
    }
    let before = |at: usize| {
        let word = words.get(at / WORD).copied().unwrap_or(0);
        (word & first_bits(at % WORD)).count_ones() as usize
    };
    ones(&words[rows.start / WORD..rows.end / WORD]) as usize + before(rows.end)
        - before(rows.start)
}

fn packed(values: &[f64], test: impl Fn(f64) -> bool) -> Result<Vec<u64>> {
    let mut words = memory::filled(0, values.len().div_ceil(WORD))?;
    with_best_instructions!({
        for (word, values) in words.iter_mut().zip(values.chunks(WORD)) {
            for (at, &value) in values.iter().enumerate() {
                *word |= u64::from(test(value)) << at;
            }
        }
    });
    Ok(words)
}

fn gathered(words: &[u64], rows: impl Iterator<Item = usize>) -> Result<(Vec<u64>, usize)> {
    let mut result = memory::with_capacity(words.len())?;
    checkpoint(8 * WORD * words.len())?;
    let (word, len) = rows.fold((0, 0), |(word, len), row| {
        let word = word | u64::from(bit(words, row)) << (len % WORD);
        if len % WORD < WORD - 1 {
            return (word, len + 1);
        }
        result.push(word);
        (0, len + 1)
    });
    result.extend((len % WORD > 0).then_some(word));
    Ok((result, len))
}

//! A whole indicator as packed bits, on which an autocovariance is shift, AND and count.

use std::ops::Range;

use super::geyer::{self, Mixing};
use super::lagged::lagged_products;
use super::terms::Terms;
use super::word::{Sink, Word, Words};
use crate::Result;
use crate::kernels::compare::{WORD, first_bits};
use crate::kernels::with_best_instructions;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory;
use crate::runtime::threads::pieces;

/// Past this lag, one Fourier transform is quicker than going on lag by lag.
const DIRECT_LAGS: usize = 2048;

#[derive(Clone, Debug, Default)]
pub(crate) struct Bits {
    pub within: Vec<u64>,
    pub valid: Vec<u64>,
    pub len: usize,
}

impl Sink for Bits {
    #[inline(always)]
    fn push(&mut self, word: Word) {
        self.within.push(word.within);
        self.valid.push(word.valid());
        self.len += word.len;
    }

    #[inline(always)]
    fn extend(&mut self, words: Words<'_>) {
        self.within.extend(words.iter().map(|word| word.within));
        self.valid.extend(words.iter().map(|word| word.valid()));
        self.len += words.len;
    }

    fn append(&mut self, next: Self) {
        self.within.extend_from_slice(&next.within);
        self.valid.extend_from_slice(&next.valid);
        self.len += next.len;
    }
}

/// The `len <= 64` bits from `start` on.
#[inline(always)]
pub(super) fn extract(words: &[u64], start: usize, len: usize) -> u64 {
    let word = |index: usize| u128::from(words.get(index).copied().unwrap_or(0));
    ((word(start / WORD) | word(start / WORD + 1) << WORD) >> (start % WORD)) as u64
        & first_bits(len)
}

impl Bits {
    /// Room for `rows` draws.
    pub fn new(rows: usize) -> Result<Self> {
        Ok(Self {
            within: memory::with_capacity(rows.div_ceil(WORD))?,
            valid: memory::with_capacity(rows.div_ceil(WORD))?,
            len: 0,
        })
    }

    /// Fails unless `count` indicators of `rows` draws would fit.
    pub fn require_room(count: usize, rows: usize) -> Result<()> {
        memory::require_room::<u64>(count.saturating_mul(2 * rows.div_ceil(WORD) + 16))
    }
}

/// Geyer's ESS and the R-hat of the marks of some terms.
pub(super) fn mixing(terms: &Terms<'_>, chains: &[Range<usize>]) -> Result<Mixing> {
    terms.closed_up(chains, |terms, chains| {
        with_best_instructions!(split_and_mix(&terms.marks.set, chains))
    })
}

#[inline(always)]
fn split_and_mix(words: &[u64], chains: &[Range<usize>]) -> Result<Mixing> {
    let (starts, len) = geyer::halves(chains)?;
    // A spare word after each half chain lets a shift read past its end.
    let stride = len.div_ceil(WORD) + 1;
    let mut halves = memory::filled(0, starts.len() * stride)?;
    for (half, &start) in halves.chunks_mut(stride).zip(&starts) {
        for (word, bits) in half.iter_mut().zip(pieces(start..start + len, WORD)) {
            *word = extract(words, bits.start, bits.len());
        }
    }
    let mut mixing = split_mixing(&halves, stride, len)?;
    mixing.ess /= geyer::share_covered(chains, starts.len(), len);
    Ok(mixing)
}

#[inline(always)]
pub(crate) fn ones(words: &[u64]) -> u64 {
    words.iter().map(|word| u64::from(word.count_ones())).sum()
}

#[inline(always)]
fn split_mixing(halves: &[u64], stride: usize, len: usize) -> Result<Mixing> {
    let bit = |half: &[u64], at: usize| (half[at / WORD] >> (at % WORD) & 1) as f64;
    let (n, mut means) = (len as f64, memory::with_capacity(halves.len() / stride)?);
    for half in halves.chunks(stride) {
        means.push(ones(half) as f64 / n);
    }
    let squares: f64 = means.iter().map(|mean| mean * mean).sum();
    // Each lag leaves one more draw at either end of a chain without a partner.
    let (mut unpaired, mut transformed) = (0.0, Vec::new());
    geyer::mixing(&means, len, |lag| {
        if lag == DIRECT_LAGS {
            let value = |chain: usize, at| bit(&halves[chain * stride..], at);
            transformed = lagged_products(means.len(), len, value)?;
        }
        checkpoint(if lag < DIRECT_LAGS {
            halves.len()
        } else {
            means.len()
        })?;
        let products = match transformed.get(lag) {
            Some(products) => products.round(),
            None => with_best_instructions!(products(halves, stride, lag)) as f64,
        };
        let centred = products + unpaired - (n + lag as f64) * squares;
        for (half, mean) in halves.chunks_exact(stride).zip(&means) {
            unpaired += mean * (bit(half, lag) + bit(half, len - 1 - lag));
        }
        Ok(centred / (n * means.len() as f64))
    })
}

/// How many draws are within along with the draw `lag` later in the same half chain.
#[inline(always)]
fn products(halves: &[u64], stride: usize, lag: usize) -> u64 {
    let (skip, shift) = (lag / WORD, lag % WORD);
    // Under one word, the spare words already keep the half chains apart.
    let mut count = 0;
    for run in halves.chunks(if skip == 0 { halves.len() } else { stride }) {
        for ((word, low), high) in run.iter().zip(&run[skip..]).zip(&run[skip + 1..]) {
            count +=
                u64::from((word & (low >> shift | high << 1 << (WORD - 1 - shift))).count_ones());
        }
    }
    count
}

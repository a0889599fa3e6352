//! Compares a series of bits with itself some places later, 512 pairs at a time.

use fearless_simd::{dispatch, mask64x8, prelude::*, u64x8};

use super::compare::{WORD, first_bits};
use crate::runtime::simd::level;

const LANES: usize = 8;
/// Three counts share one lane, so this many pairs is the most that one table takes.
pub(crate) const MOST_PAIRS: usize = 1 << 20;
const FIELD: usize = MOST_PAIRS.ilog2() as usize + 1;

/// Of some pairs of bits: how many have both set, the first set, and the second set.
#[derive(Clone, Copy, Default)]
pub(crate) struct Table {
    pub both: u32,
    pub first: u32,
    pub second: u32,
}

/// The first `words` words of `first`, paired with the bits of `second` from `lag` on.
#[inline(always)]
pub(crate) fn table<S: Simd>(
    simd: S,
    first: &[u64],
    second: &[u64],
    lag: usize,
    words: usize,
) -> Table {
    if words == 0 {
        return Table::default();
    }
    let (skip, shift) = (lag / WORD, (lag % WORD) as u32);
    let (first, low) = (&first[..words], &second[skip..][..words]);
    // With no shift the next word is not needed, and may not be there.
    let high = &second[skip + usize::from(shift > 0)..][..words];
    let mut total = 0;
    if words < LANES {
        for at in 0..words {
            let later = ((u128::from(high[at]) << WORD | u128::from(low[at])) >> shift) as u64;
            let ones =
                [first[at] & later, first[at], later].map(|word| u64::from(word.count_ones()));
            total += ones[0] | ones[1] << FIELD | ones[2] << (2 * FIELD);
        }
    } else {
        let (mut totals, mut at) = (u64x8::splat(simd, 0), 0);
        while at + LANES <= words {
            totals += counts(simd, [first, low, high], at, shift);
            at += LANES;
        }
        if at < words {
            // The last block overlaps the one before, and skips the words that they have in common.
            let new = mask64x8::from_bitmask(simd, 0xff << (at + LANES - words) & 0xff);
            totals = new.select(
                totals + counts(simd, [first, low, high], words - LANES, shift),
                totals,
            );
        }
        total = totals.reduce_sum();
    }
    let field = |index: usize| (total >> (index * FIELD) & first_bits(FIELD)) as u32;
    Table {
        both: field(0),
        first: field(1),
        second: field(2),
    }
}

#[inline(always)]
fn counts<S: Simd>(simd: S, [first, low, high]: [&[u64]; 3], at: usize, shift: u32) -> u64x8<S> {
    let first = u64x8::from_slice(simd, &first[at..at + LANES]);
    let low = u64x8::from_slice(simd, &low[at..at + LANES]);
    let high = u64x8::from_slice(simd, &high[at..at + LANES]);
    let later = low >> shift | (high + high) << (WORD as u32 - 1 - shift);
    (first & later).count_ones()
        | first.count_ones() << FIELD as u32
        | later.count_ones() << (2 * FIELD as u32)
}

/// Of the 64 lags from `64 * block` on, the one at which the first words differ least from those
/// that much later. Comparing them all costs about as much as two tables.
pub(crate) fn likeliest_lag(words: &[u64], block: usize) -> usize {
    const COMPARED: usize = 16;
    let later = words.get(block..).unwrap_or_default();
    dispatch!(level(), _ => {
        let mut differences: [u64; WORD] = std::array::from_fn(|shift| shift as u64);
        for (first, later) in words.iter().zip(later.windows(2)).take(COMPARED) {
            for (shift, total) in differences.iter_mut().enumerate() {
                let later = later[0] >> shift | later[1] << 1 << (WORD - 1 - shift);
                *total += u64::from((first ^ later).count_ones()) * WORD as u64;
            }
        }
        block * WORD + differences.into_iter().fold(u64::MAX, u64::min) as usize % WORD
    })
}

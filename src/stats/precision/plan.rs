//! Which draws of a flat series are kept, and at which lags they are compared, to see whether
//! the series has a period. The cost and the memory are bounded, however long it is.
//!
//! Chains that take turns and tiled draws have a period that divides the number of draws, so those
//! lags are tried. A period too long for the first draws to show still divides rows / q for some
//! prime q, so a window is kept there too.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use super::inflation::chi_square_limit;
use super::marks::Lag;
use crate::kernels::compare::WORD;

/// Lags up to this are tried within the first draws.
pub(super) const REACH: usize = 1 << 14;
/// Each lag compares this many pairs at least, which shows a correlation of 0.07.
pub(super) const FEWEST_PAIRS: usize = 1 << 12;
const MOST_PAIRS: usize = 1 << 16;
pub(crate) const LONGEST_PILOT: usize = 1024;
/// Each of about ten folds flags 1 in 50,000 independent samples.
const FOLD_Z: f64 = 4.1;
/// Long series are also summed in about this many batches.
pub(super) const BATCHES: usize = 64;

pub(crate) struct Plan {
    pub rows: usize,
    /// The most pairs that a lag compares.
    pairs: usize,
    /// The words to keep, ascending and apart.
    pub(super) kept: Vec<Range<usize>>,
    /// The words in a batch, unless every word is kept.
    pub(super) batch: Option<usize>,
    /// The lags that divide `rows`, each as a distance within the kept words.
    pub(super) lags: Vec<Lag>,
    /// The same as distances within all the draws.
    pub(super) divisors: Vec<Lag>,
    /// The lags of a pilot, which has only the first [`pilot_length`] draws.
    pub pilot: Vec<Lag>,
    /// Blocks of 64 lags, for a series whose start or end was cut off. Every smaller period divides
    /// one of those lags.
    pub(super) uneven: Range<usize>,
    /// Short periods that divide `rows`. Each folds the draws, or the fold of an earlier one.
    pub(super) folds: Vec<Fold>,
}

/// The sums of all the folds share one buffer of this many.
pub(super) const FOLD_ROOM: usize = 1024;

pub(super) struct Fold {
    /// Where its sums go. There is one for each place in the period.
    pub sums: Range<usize>,
    /// Where those of a multiple of the period are.
    pub from: Option<Range<usize>>,
    /// The most that independent draws vary there, as a multiple of what is expected.
    pub limit: f64,
}

impl Plan {
    /// The plan for this many draws. Calls tend to repeat a size, so the last few are remembered.
    pub fn of(rows: usize) -> Arc<Self> {
        thread_local!(static RECENT: RefCell<Vec<Arc<Plan>>> = const { RefCell::new(Vec::new()) });
        RECENT.with_borrow_mut(|recent| {
            let at = recent.iter().position(|plan| plan.rows == rows);
            if at.is_none() {
                recent.truncate(7);
                recent.insert(0, Arc::new(Self::new(rows)));
            }
            recent[at.unwrap_or(0)].clone()
        })
    }

    /// About the work of looking for signs in one sketch.
    pub fn work(&self) -> usize {
        1000 + self.pairs.min(self.rows)
    }

    fn new(rows: usize) -> Self {
        let (pairs, words) = (
            (rows / 128).clamp(FEWEST_PAIRS, MOST_PAIRS),
            rows.div_ceil(WORD),
        );
        let head = (REACH + pairs).div_ceil(WORD).min(words);
        let (mut kept, mut dropped) = (Vec::from([0..head; 1]), 0);
        // Chains that take turns are few, and tiles agree at the longest lags as well as at any.
        let sample = |lag: usize| Lag {
            distance: lag,
            pairs: if lag <= 16 || lag >= rows / 8 {
                pairs
            } else {
                pairs / 2
            },
        };
        let near = divisors(rows, REACH.min(rows.saturating_sub(WORD)));
        let mut lags: Vec<Lag> = near.iter().copied().map(sample).collect();
        let mut all = lags.clone();
        let in_pilot = [1]
            .iter()
            .chain(&near)
            .filter(|&lag| lag + WORD <= pilot_length(rows));
        for lag in prime_factors(rows, rows / REACH)
            .iter()
            .rev()
            .map(|prime| rows / prime)
        {
            let (start, end) = (lag / WORD, (lag + pairs).div_ceil(WORD).min(words));
            match kept.last_mut() {
                Some(last) if start <= last.end => last.end = last.end.max(end),
                last => {
                    dropped += start - last.map_or(0, |last| last.end);
                    kept.push(start..end);
                }
            }
            all.extend((lag > REACH).then_some(Lag {
                distance: lag,
                pairs,
            }));
            lags.extend((lag > REACH).then_some(Lag {
                distance: lag - dropped * WORD,
                pairs,
            }));
        }
        let blocks = if rows < 2048 {
            0
        } else {
            (rows / 16384).clamp(1, 16)
        };
        Self {
            rows,
            pairs,
            batch: (head < words).then(|| words.div_ceil(BATCHES)),
            kept,
            pilot: in_pilot.copied().map(sample).collect(),
            lags,
            divisors: all,
            uneven: blocks..2 * blocks,
            folds: folds(rows),
        }
    }
}

/// How many of `rows` draws have their values looked at, if their outcome is too rare to show signs.
pub(crate) fn pilot_length(rows: usize) -> usize {
    (rows / 32).clamp(3 * WORD, LONGEST_PILOT).min(rows) / WORD * WORD
}

/// Weak tiling costs most when the period is short, so two passes over the draws serve as many
/// short periods as they can. One under 8 shows well enough in its multiples.
fn folds(rows: usize) -> Vec<Fold> {
    let (all, mut folds) = (divisors(rows, 256.min(rows / 8)), Vec::<Fold>::new());
    let mut wanted: Vec<usize> = all
        .iter()
        .rev()
        .copied()
        .filter(|it| (8..=128).contains(it))
        .collect();
    for _ in 0..if rows < 2048 { 0 } else { 2 } {
        let serves = |root: &usize| wanted.iter().filter(|&&it| root.is_multiple_of(it)).count();
        let Some(root) = all
            .iter()
            .copied()
            .max_by_key(serves)
            .filter(|root| serves(root) > 0)
        else {
            break;
        };
        let served = wanted.extract_if(.., |period| root.is_multiple_of(*period));
        for period in [root]
            .into_iter()
            .chain(served.filter(|&period| period < root))
        {
            // Whole vectors are read and written, so each fold leaves one spare.
            let start = folds
                .last()
                .map_or(0, |fold| fold.sums.end.next_multiple_of(8) + 8);
            let from = folds
                .iter()
                .rfind(|fold| fold.sums.len().is_multiple_of(period));
            let (from, df) = (from.map(|fold| fold.sums.clone()), period as f64 - 1.0);
            let limit = chi_square_limit(df, FOLD_Z) * df / period as f64;
            folds.extend((start + period + 8 <= FOLD_ROOM).then_some(Fold {
                sums: start..start + period,
                from,
                limit,
            }));
        }
    }
    folds
}

/// The divisors of `n` from 2 to `most`, other than `n`, ascending.
pub(super) fn divisors(n: usize, most: usize) -> Vec<usize> {
    let small = (2..=n.isqrt().min(most)).filter(|&divisor| n.is_multiple_of(divisor));
    let mut all: Vec<usize> = small.flat_map(|divisor| [divisor, n / divisor]).collect();
    all.retain(|&divisor| divisor <= most);
    all.sort_unstable();
    all.dedup();
    all
}

/// The distinct primes up to `most` that divide `n`, ascending. One of over 4,096 would make a
/// count of tiles that nobody has.
fn prime_factors(mut n: usize, most: usize) -> Vec<usize> {
    let mut primes = Vec::new();
    for factor in 2..=most.min(4096) {
        if n.is_multiple_of(factor) {
            primes.push(factor);
        }
        while n.is_multiple_of(factor) {
            n /= factor;
        }
    }
    primes
}

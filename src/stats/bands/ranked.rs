//! Simultaneous bands made from ranks alone. Their limits are draws, so they never leave the
//! range of the data, and no change of scale moves them.
//!
//! Both start from each curve's depth: its most extreme rank at any time. Only ranks in the tails
//! can decide the band, so only the tails are sorted.

use std::ops::Range;

use crate::error::{CHANGED, ensure};
use crate::kernels::compare::{has_missing, tally};
use crate::layout::{Matrix, transposed};
use crate::runtime::interrupt::{checkpoint, sort_by};
use crate::runtime::{memory, threads};
use crate::select::select;
use crate::stats::probability::curves::complete_rows;
use crate::{BandOptions, Center, Draws, Element, Result, Side, nearest_rank};

/// With up to this many curves to rank, counting past each beats sorting the column.
const FEW_CURVES: usize = 40;

/// How curves are ordered from the most extreme to the most central.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ranking {
    /// The narrowest pair of order statistics that holds enough whole curves, after Montiel Olea
    /// and Plagborg-Møller.
    Calibrated,
    /// The envelope of the curves that are least extreme by their sorted ranks, after Myllymäki
    /// et al.
    ExtremeRankLength,
}

/// A band for each level whose limits are draws.
#[derive(Clone, Debug)]
pub struct RankedBand<T> {
    /// The limits, in the order that [`BandOptions`] gives.
    pub limits: Vec<T>,
    /// For a calibrated band, where the limits are among the sorted draws, counted from 1.
    pub ranks: Vec<usize>,
    /// The reference curve, which plays no part in the limits.
    pub center: Vec<f64>,
    /// How many curves were used.
    pub n: usize,
    /// The highest level that leaves out less than one draw, and the number of draws.
    pub unresolved: Option<(f64, usize)>,
}

/// The bands that hold each level's share of the curves, by `ranking`. On the `log` scale only
/// the centre differs.
pub fn ranked_band<T: Element>(
    draws: &Draws<'_, T>,
    options: &BandOptions<'_>,
    ranking: Ranking,
    (center, log): (Center<'_>, bool),
) -> Result<RankedBand<T>> {
    options.check(draws)?;
    ensure!(
        options.weights.is_none(),
        "bands from ranks cannot take weights; use method=\"max_deviation\""
    );
    ensure!(
        draws.rows() < 1 << 30,
        "bands from ranks take fewer than 2^30 draws"
    );
    let rows = complete_rows(draws)?;
    options
        .nan_policy
        .permit(draws, rows.len() < draws.rows())?;
    let (n, draws) = (rows.len(), &draws.with_rows(rows));
    // For each level, the curve at this place in order of depth is the first that must be inside.
    let firsts: Vec<usize> = options
        .levels
        .iter()
        .map(|&level| n - nearest_rank(level, n))
        .collect();
    let ranker = Ranker {
        n,
        side: options.side,
        ranking,
    };
    let depths = ranker.depths(draws, firsts.iter().copied().max().unwrap_or(0) + 1)?;
    let mut ordered = memory::copy(&depths)?;
    sort_by(&mut ordered, Ord::cmp)?;

    let ends = options.side.ends();
    let (mut limits, mut ranks) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
    for first in firsts {
        let (inside, rank) = match ranking {
            Ranking::Calibrated => {
                let deepest = if options.side == Side::Both {
                    n.div_ceil(2)
                } else {
                    n
                };
                (
                    draws.clone(),
                    (ordered[first] as usize / 2).min(first + 1).min(deepest),
                )
            }
            Ranking::ExtremeRankLength => {
                let cut = ordered[first];
                let surplus = first - ordered.partition_point(|&depth| depth < cut);
                (
                    draws.with_rows(ranker.least_extreme(draws, &depths, cut, surplus)?),
                    1,
                )
            }
        };
        let found = select(&inside, &|n, ranks| {
            ranks.extend([rank.min(n) - 1, n.saturating_sub(rank)])
        })?;
        for end in (0..2).filter(|&end| ends[end]) {
            memory::extend(
                &mut limits[end],
                found.values.chunks(2).map(|pair| pair[end]),
            )?;
            ranks[end]
                .extend((ranking == Ranking::Calibrated).then_some([rank, n + 1 - rank][end]));
        }
    }
    Ok(RankedBand {
        limits: memory::concat(limits.into())?,
        ranks: ranks.concat(),
        center: options.center(draws, center, log)?,
        n,
        unresolved: options.unresolved(1.0, n),
    })
}

#[derive(Clone, Copy)]
struct Ranker {
    n: usize,
    side: Side,
    ranking: Ranking,
}

impl Ranker {
    /// Twice the rank, from one end, of tied values at the places `ties` from that end. A band of
    /// order statistics holds them all down to the last place; an envelope averages the places.
    fn doubled(&self, ties: Range<usize>) -> u32 {
        match self.ranking {
            Ranking::Calibrated => 2 * ties.end as u32,
            Ranking::ExtremeRankLength => (ties.start + ties.end + 1) as u32,
        }
    }

    /// Twice each curve's depth, where that is at most `reach`, and more than that elsewhere.
    fn depths<T: Element>(&self, draws: &Draws<'_, T>, reach: usize) -> Result<Vec<u32>> {
        let cuts = select(draws, &|n, ranks| {
            ranks.extend([reach.min(n) - 1, n.saturating_sub(reach)])
        })?
        .values;
        let beyond = 2 * reach as u32 + 1;
        let work = 20 * draws.size();
        let strips = threads::split(
            draws.columns(),
            threads::threads_for(work),
            Matrix::<T>::LINE,
        );
        let parts = threads::map(strips, work, |scratch, strip| {
            let (mut depths, mut tail) = (
                memory::filled(beyond, self.n)?,
                memory::filled((T::default(), 0), self.n + 1)?,
            );
            for group in threads::pieces(strip, Matrix::<T>::LINE) {
                for (column, list) in group.clone().zip(draws.by_column().read(group, scratch)?) {
                    for end in (0..2).filter(|&end| self.side.ends()[end]) {
                        let inwards = |value: T| if end == 0 { value } else { T::MIRROR - value };
                        let (cut, mut len) = (inwards(cuts[2 * column + end]), 0);
                        for (row, &value) in list.iter().enumerate() {
                            tail[len] = (inwards(value), row);
                            len += usize::from(inwards(value) <= cut);
                        }
                        checkpoint(list.len())?;
                        sort_by(&mut tail[..len], |a, b| a.0.order(&b.0))?;
                        let mut place = 0;
                        for ties in tail[..len].chunk_by(|a, b| a.0 == b.0) {
                            let depth = self.doubled(place..place + ties.len());
                            ties.iter()
                                .for_each(|&(_, row)| depths[row] = depths[row].min(depth));
                            place += ties.len();
                        }
                    }
                }
            }
            Ok(depths)
        })?;
        let least = |mut a: Vec<u32>, b: Vec<u32>| {
            a.iter_mut().zip(b).for_each(|(a, b)| *a = b.min(*a));
            a
        };
        Ok(parts.into_iter().reduce(least).unwrap_or_default())
    }

    /// The curves deeper than `cut`, and those at it but for the `surplus` most extreme by their
    /// whole sorted ranks. Any that tie with a curve that is kept are kept too.
    fn least_extreme<T: Element>(
        &self,
        draws: &Draws<'_, T>,
        depths: &[u32],
        cut: u32,
        surplus: usize,
    ) -> Result<Vec<usize>> {
        let mut kept = memory::collect(depths.iter().map(|&depth| depth >= cut))?;
        if surplus > 0 {
            let tied = memory::collect((0..self.n).filter(|&row| depths[row] == cut))?;
            let mut ranks = self.all_ranks(draws, &tied)?;
            let work = 50 * ranks.len();
            let vectors = threads::map(
                ranks.chunks_mut(draws.columns()),
                work,
                |(): &mut (), vector| {
                    vector.sort_unstable();
                    Ok(&*vector)
                },
            )?;
            let last = *memory::copy(&vectors)?.select_nth_unstable(surplus).1;
            tied.iter()
                .zip(vectors)
                .for_each(|(&row, vector)| kept[row] = vector >= last);
        }
        memory::collect((0..self.n).filter(|&row| kept[row]))
    }

    /// Twice the rank of each of `rows` at every column, row by row.
    fn all_ranks<T: Element>(&self, draws: &Draws<'_, T>, rows: &[usize]) -> Result<Vec<u32>> {
        memory::require_room::<u32>(2 * rows.len() * draws.columns())?;
        let groups = threads::pieces(0..draws.columns(), Matrix::<T>::LINE);
        let parts = threads::map(
            groups,
            draws.size() * rows.len().min(FEW_CURVES) * 2,
            |scratch, group| {
                let mut ranks = memory::with_capacity(rows.len() * group.len())?;
                for mut list in draws.by_column().read(group, scratch)? {
                    checkpoint(list.len())?;
                    // Sorting could panic on a NaN that another thread has just written.
                    ensure!(!has_missing(&list), "{CHANGED}");
                    let values = memory::collect(rows.iter().map(|&row| list[row]))?;
                    if rows.len() > FEW_CURVES {
                        sort_by(&mut list, T::order)?;
                    }
                    ranks.extend(values.into_iter().map(|value| {
                        let (at_least, at_most) = match rows.len() > FEW_CURVES {
                            true => (
                                self.n - list.partition_point(|&v| v < value),
                                list.partition_point(|&v| v <= value),
                            ),
                            false => tally(&list, value, value),
                        };
                        let ends = [self.n - at_least..at_most, self.n - at_most..at_least]
                            .map(|ties| self.doubled(ties));
                        let ends = ends.into_iter().zip(self.side.ends());
                        ends.filter(|end| end.1).map(|end| end.0).min().unwrap_or(0)
                    }));
                }
                Ok(ranks)
            },
        )?;
        transposed(&memory::concat(parts)?, rows.len())
    }
}

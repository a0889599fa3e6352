//! Orders whole curves from the most extreme to the most central, by ranks alone.
//!
//! Both orders start from each curve's depth: its most extreme rank at any time. Only ranks in the
//! tails can decide a band, so only the tails are sorted.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::error::{CHANGED, ensure};
use crate::kernels::compare::{has_missing, tally};
use crate::layout::{Matrix, Place, transposed};
use crate::runtime::interrupt::{checkpoint, sort_by};
use crate::runtime::{memory, threads};
use crate::stats::method::Rank;
use crate::stats::source::{Each, Pass, Read, merge_each, only};
use crate::{Draws, Element, Result, Side, Source};

/// With up to this many curves to rank, counting past each beats sorting the column.
const FEW_CURVES: usize = 40;

/// How curves are ordered from the most extreme to the most central.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum Ranking {
    /// The narrowest pair of order statistics that holds enough whole curves, after Montiel Olea
    /// and Plagborg-Møller.
    Calibrated,
    /// The envelope of the curves that are least extreme by their sorted ranks, after Myllymäki
    /// et al.
    ExtremeRankLength,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub(crate) struct Ranker {
    /// The number of curves.
    pub n: usize,
    pub side: Side,
    pub ranking: Ranking,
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
    pub fn depths<T: Element>(self, draws: &impl Source<T>, reach: usize) -> Result<Vec<u32>> {
        draws.run(Depths {
            ranker: self,
            reach,
        })
    }

    fn depths_in<T: Element>(&self, draws: &Draws<'_, T>, reach: usize) -> Result<Vec<u32>> {
        let cuts = draws
            .select(&[Rank::FromBottom(reach - 1), Rank::FromTop(reach - 1)])?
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
        Ok(least(parts))
    }

    /// The curves deeper than `cut`, and those at it but for the `surplus` most extreme by their
    /// whole sorted ranks. Any that tie with a curve that is kept are kept too.
    pub fn least_extreme<T: Element>(
        self,
        draws: &impl Source<T>,
        depths: &[u32],
        cut: u32,
        surplus: usize,
    ) -> Result<Vec<usize>> {
        let mut kept = memory::collect(depths.iter().map(|&depth| depth >= cut))?;
        if surplus > 0 {
            let tied = memory::collect((0..self.n).filter(|&row| depths[row] == cut))?;
            let ranks = self.sorted_ranks(draws, &tied)?;
            let vectors = memory::collect(ranks.chunks(draws.columns()))?;
            let last = *memory::copy(&vectors)?.select_nth_unstable(surplus).1;
            tied.iter()
                .zip(vectors)
                .for_each(|(&row, vector)| kept[row] = vector >= last);
        }
        memory::collect((0..self.n).filter(|&row| kept[row]))
    }

    /// How many curves are at least as extreme as the one in `row`, itself included.
    pub fn count_as_extreme(self, draws: &Draws<'_, f64>, row: usize) -> Result<usize> {
        let own = self.sorted_ranks(draws, &[row])?[0];
        let depths = self.depths(draws, own.div_ceil(2) as usize)?;
        let others = (0..self.n).filter(|&other| depths[other] == own && other != row);
        let ranks = self.sorted_ranks(draws, &memory::collect([row].into_iter().chain(others))?)?;
        let vectors = ranks.chunks(draws.columns());
        let tied = vectors.filter(|&vector| vector <= &ranks[..draws.columns()]);
        Ok(depths.iter().filter(|&&depth| depth < own).count() + tied.count())
    }

    /// For each of `rows`, twice its rank at every column, from the most extreme on.
    fn sorted_ranks<T: Element>(self, draws: &impl Source<T>, rows: &[usize]) -> Result<Vec<u32>> {
        let pass = RanksOf {
            ranker: self,
            rows: memory::copy(rows)?,
        };
        let mut ranks = transposed(&draws.run(pass)?, rows.len())?;
        let work = 50 * ranks.len();
        threads::map(
            ranks.chunks_mut(draws.columns()),
            work,
            |(): &mut (), vector| {
                vector.sort_unstable();
                Ok(())
            },
        )?;
        Ok(ranks)
    }

    /// Twice the rank of each of `rows` at every column, column by column.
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
        memory::concat(parts)
    }
}

fn least(parts: Vec<Vec<u32>>) -> Vec<u32> {
    merge_each(parts, |a, b| *a = b.min(*a))
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Depths {
    ranker: Ranker,
    reach: usize,
}

impl<T: Element> Pass<T> for Depths {
    const NAME: &'static str = "depths";
    const EACH: Each = Each::Row;
    const WHOLE_COLUMNS: bool = true;
    type Part = Vec<u32>;
    type Output = u32;

    fn cut(&self, _: Place<'_>) -> Result<Self> {
        Ok(Self { ..*self })
    }

    fn partial(&self, chunk: &Draws<'_, T>) -> Result<Vec<u32>> {
        self.ranker.depths_in(chunk, self.reach)
    }

    fn merge(&self, parts: Vec<Vec<u32>>) -> Result<Vec<u32>> {
        Ok(least(parts))
    }
}

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct RanksOf {
    ranker: Ranker,
    rows: Vec<usize>,
}

impl<T: Element> Pass<T> for RanksOf {
    const NAME: &'static str = "ranks of rows";
    const WHOLE_COLUMNS: bool = true;
    type Part = Vec<u32>;
    type Output = u32;

    fn cut(&self, _: Place<'_>) -> Result<Self> {
        Ok(self.clone())
    }

    fn partial(&self, chunk: &Draws<'_, T>) -> Result<Vec<u32>> {
        self.ranker.all_ranks(chunk, &self.rows)
    }

    fn merge(&self, parts: Vec<Vec<u32>>) -> Result<Vec<u32>> {
        only(parts)
    }
}

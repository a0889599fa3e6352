//! The exact pointwise band of curves that arrive in parts, from their tails alone.

use serde::{Deserialize, Serialize};

use super::new_draw::neighbours;
use super::pointwise::misses;
use crate::error::ensure;
use crate::kernels::compare::has_missing;
use crate::layout::{Matrix, Place, transposed};
use crate::runtime::{memory, threads};
use crate::select::place;
use crate::stats::flaws::Flaw;
use crate::stats::method::Rank;
use crate::stats::source::{Pass, only};
use crate::{
    BandOptions, Draws, Element, Method, PointwiseBand, Result, Source, Values, nearest_rank,
};

/// Up to this many values of a column are quickest found rank by rank, which also sorts them.
const SHALLOW: usize = 256;

/// How much of each column can matter to the band of a known number of curves.
///
/// [`Tails::keep`] of a part is its partial result. Of several such results stacked, it is their
/// merge, and [`Tails::finish`] then gives the band.
#[derive(Clone, Copy, Debug)]
pub struct Tails<'a> {
    options: BandOptions<'a>,
    n: usize,
    low: usize,
    high: usize,
}

impl<'a> Tails<'a> {
    /// The tails for `n` curves in all, which have no weights and no NaN.
    pub fn new(options: BandOptions<'a>, n: usize) -> Result<Self> {
        options.check_levels()?;
        ensure!(n > 0, "n is the number of curves in all, so it cannot be 0");
        let mut tails = Self {
            options,
            n,
            low: 0,
            high: 0,
        };
        for rank in tails.ranks().into_iter().chain(tails.neighbours()) {
            match rank {
                Rank::FromTop(places) => tails.high = tails.high.max(places + 1),
                rank => tails.low = tails.low.max(rank.among(n) + 1),
            }
        }
        Ok(tails)
    }

    /// Each limit, counted from the nearer end.
    fn ranks(&self) -> Vec<Rank> {
        let places = self
            .options
            .probabilities()
            .into_iter()
            .map(|p| nearest_rank(p, self.n) - 1);
        places
            .map(|place| self.counted_from_nearer_end(place))
            .collect()
    }

    fn neighbours(&self) -> Vec<Rank> {
        let places = neighbours(&self.options, Method::NearestRank).map(|rank| rank.among(self.n));
        places
            .map(|place| self.counted_from_nearer_end(place))
            .collect()
    }

    fn counted_from_nearer_end(&self, place: usize) -> Rank {
        match place < self.n / 2 {
            true => Rank::FromBottom(place),
            false => Rank::FromTop(self.n - 1 - place),
        }
    }

    /// The most rows that are kept.
    pub fn rows(&self) -> usize {
        self.low + self.high
    }

    /// The lowest and then the highest values of each column, as rows in no set order.
    pub fn keep<T: Element>(&self, draws: &impl Source<T>) -> Result<Vec<T>> {
        draws.require_values()?;
        let (low, high) = match draws.rows() > self.rows() {
            true => (self.low, self.high),
            false => (draws.rows(), 0),
        };
        let missing = || Flaw::Missing.error(draws, "find out why these draws failed");
        if low + high > SHALLOW {
            let found = draws.run(Ends { low, high })?;
            return match has_missing(&found) {
                true => Err(missing()),
                false => transposed(&found, low + high),
            };
        }
        let ranks = (0..low)
            .map(Rank::FromBottom)
            .chain((0..high).map(Rank::FromTop));
        let found = draws.select(&Vec::from_iter(ranks))?;
        if found.valid.iter().any(|&valid| valid < draws.rows()) {
            return Err(missing());
        }
        transposed(&found.values, low + high)
    }

    /// The band, given what was kept of all the curves.
    pub fn finish<T: Element>(&self, kept: &impl Source<T>) -> Result<PointwiseBand<T>> {
        kept.require_values()?;
        let ranks = self.ranks();
        let limits = Values::Selected(transposed(&kept.select(&ranks)?.values, ranks.len())?);
        let on_its_own_side = |limit: usize| {
            self.options.is_lower(limit) == matches!(ranks[limit], Rank::FromBottom(_))
        };
        let mut found = kept.select(&self.neighbours())?;
        found.valid.fill(self.n);
        let misses = misses(
            kept,
            &self.options,
            Method::NearestRank,
            &limits,
            &found,
            on_its_own_side,
        )?;
        PointwiseBand::finish(
            limits,
            None,
            found.valid,
            &misses,
            &self.options,
            Method::NearestRank,
        )
    }
}

/// The lowest and highest values of each column, by two cuts. A column with NaN gives that.
#[derive(Deserialize, Serialize)]
pub(crate) struct Ends {
    low: usize,
    high: usize,
}

impl<T: Element> Pass<T> for Ends {
    const NAME: &'static str = "ends";
    const WHOLE_COLUMNS: bool = true;
    type Part = Vec<T>;
    type Output = T;

    fn cut(&self, _: Place<'_>) -> Result<Self> {
        Ok(Self { ..*self })
    }

    fn partial(&self, chunk: &Draws<'_, T>) -> Result<Vec<T>> {
        let (n, strips) = (
            chunk.rows(),
            threads::pieces(0..chunk.columns(), Matrix::<T>::LINE),
        );
        memory::concat(threads::map(
            strips,
            10 * chunk.size(),
            |scratch, strip| {
                let mut ends = memory::with_capacity(strip.len() * (self.low + self.high))?;
                for mut list in chunk.by_column().read_valid(strip, scratch)? {
                    if list.len() < n {
                        list = memory::filled(T::NAN.unwrap_or_default(), n)?;
                    } else if self.low + self.high < n {
                        place(&mut list, [self.low, n - 1 - self.high].into_iter())?;
                    }
                    memory::append(&mut ends, &list[..self.low])?;
                    memory::append(&mut ends, &list[n - self.high..])?;
                }
                Ok(ends)
            },
        )?)
    }

    fn merge(&self, parts: Vec<Vec<T>>) -> Result<Vec<T>> {
        only(parts)
    }
}

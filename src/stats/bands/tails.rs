//! The exact pointwise band of curves that arrive in parts, from their tails alone.

use super::new_draw::neighbours;
use super::pointwise::misses;
use crate::error::ensure;
use crate::layout::transposed;
use crate::runtime::memory;
use crate::stats::flaws::Flaw;
use crate::stats::method::Rank;
use crate::{BandOptions, Element, Method, PointwiseBand, Result, Source, Values, nearest_rank};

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

    /// The lowest and then the highest values of each column, as ascending rows.
    pub fn keep<T: Element>(&self, draws: &impl Source<T>) -> Result<Vec<T>> {
        draws.require_values()?;
        let (low, high) = match draws.rows() > self.rows() {
            true => (self.low, self.high),
            false => (draws.rows(), 0),
        };
        // Selection keeps a few lists of the ranks.
        memory::require_room::<usize>(10 * (low + high))?;
        let ranks = (0..low)
            .map(Rank::FromBottom)
            .chain((0..high).rev().map(Rank::FromTop));
        let found = draws.select(&memory::collect(ranks)?)?;
        if found.valid.iter().any(|&valid| valid < draws.rows()) {
            return Err(Flaw::Missing.error(draws, "find out why these draws failed"));
        }
        transposed(&found.values, low + high)
    }

    /// The band, given what was kept of all the curves.
    pub fn finish<T: Element>(&self, kept: &impl Source<T>) -> Result<PointwiseBand<T>> {
        kept.require_values()?;
        let ranks = self.ranks();
        let limits = Values::Selected(transposed(&kept.select(&ranks)?.values, ranks.len())?);
        let mut found = kept.select(&self.neighbours())?;
        found.valid.fill(self.n);
        let misses = misses(kept, &self.options, Method::NearestRank, &limits, &found)?;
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

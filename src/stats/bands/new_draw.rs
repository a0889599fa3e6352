//! How often a pointwise band would hold one more draw.
//!
//! A new draw is equally likely to fall in each of the n + 1 gaps among n sorted draws, so the
//! places of the limits give the answer. Two things spoil that, and only they cost another read:
//! ties on a limit, and draws that come in clusters.

use super::clusters::LeaveClusterOut;
use crate::layout::transposed;
use crate::runtime::memory;
use crate::stats::indicator::Indicator;
use crate::stats::method::Rank;
use crate::{BandOptions, Closed, Element, Method, Numbers, Result, Source, Target};

/// With this many clusters, they cost the band under a point on each side even if all the draws of
/// each are the same.
const MANY_CLUSTERS: usize = 50;

/// The chance that a new draw is beyond each limit, in the order of
/// [`BandOptions::probabilities`]. Each limit has one for every column, or one for them all.
pub(super) struct Misses {
    shares: Vec<f64>,
    limits: usize,
}

/// The places next to the limits, whose values show whether a limit is tied.
pub(super) fn neighbours(options: &BandOptions<'_>, method: Method) -> impl Iterator<Item = Rank> {
    let probabilities = options.probabilities().into_iter().enumerate();
    probabilities.map(move |(limit, p)| match options.is_lower(limit) {
        true => Rank::Under(method, p),
        false => Rank::Over(method, p),
    })
}

impl Misses {
    pub fn new(shares: Vec<f64>, limits: usize) -> Self {
        Self { shares, limits }
    }

    /// For distinct, independent draws, of which each column has `n`.
    pub fn by_place(options: &BandOptions<'_>, method: Method, n: &[usize]) -> Result<Self> {
        let sizes = if n.iter().all(|&size| size == n[0]) {
            &n[..1]
        } else {
            n
        };
        let probabilities = options.probabilities();
        let mut shares = memory::with_capacity(probabilities.len() * sizes.len())?;
        for (limit, &p) in probabilities.iter().enumerate() {
            shares.extend(sizes.iter().map(|&n| {
                let under = (method.position(p, n.max(1)) + 1.0) / (n + 1) as f64;
                match n {
                    0 => f64::NAN,
                    _ if options.is_lower(limit) => under,
                    _ => 1.0 - under,
                }
            }));
        }
        Ok(Self::new(shares, probabilities.len()))
    }

    fn for_each_column(&mut self, columns: usize) -> Result<&mut [f64]> {
        if self.shares.len() < self.limits * columns {
            let shares = (0..self.limits * columns).map(|at| self.shares[at / columns]);
            self.shares = memory::collect(shares)?;
        }
        Ok(&mut self.shares)
    }

    /// Counts the draws that are strictly beyond each limit that is tied. `tied` gives the value
    /// of such a limit in a column. `draws` has all of those beyond, out of `n` in each column.
    pub fn allow_for_ties<T: Element>(
        &mut self,
        draws: &impl Source<T>,
        options: &BandOptions<'_>,
        n: &[usize],
        tied: impl Fn(usize, usize) -> Option<f64>,
    ) -> Result<()> {
        let (limits, width) = (self.limits, n.len());
        let tied = |limit, column: usize| tied(limit, column).filter(|_| n[column] > 1);
        let any_tied = |&column: &usize| (0..limits).any(|limit| tied(limit, column).is_some());
        let columns = memory::collect((0..width).filter(any_tied))?;
        if columns.is_empty() {
            return Ok(());
        }
        let levels = options.levels.len();
        let cells = || (0..levels).flat_map(|level| columns.iter().map(move |&c| (level, c)));
        let side = |first: Option<usize>, none: f64| {
            let value = |(level, column)| first.and_then(|first| tied(first + level, column));
            memory::collect(cells().map(|cell| value(cell).unwrap_or(none)))
        };
        let [has_lower, has_upper] = options.side.ends();
        let firsts = [has_lower.then_some(0), has_upper.then_some(limits - levels)];
        let (lower, upper) = (
            side(firsts[0], f64::NEG_INFINITY)?,
            side(firsts[1], f64::INFINITY)?,
        );
        let [lower, upper] = [&lower, &upper].map(|limits| Some(Numbers::Floats(limits)));
        let target = Target::new(lower, upper, Closed::BOTH, levels * columns.len())?;
        let indicator = Indicator::new(&target, columns.len(), 1)?;
        let screens = draws
            .with_columns(memory::copy(&columns)?)
            .screens(&indicator)?;
        let shares = self.for_each_column(width)?;
        for ((level, column), screen) in cells().zip(screens) {
            for (first, beyond) in firsts
                .into_iter()
                .zip([screen.counts.below, screen.counts.above])
            {
                if let Some(limit) = first
                    .map(|it| it + level)
                    .filter(|&it| tied(it, column).is_some())
                {
                    let gaps = beyond + usize::from(beyond > 0);
                    shares[limit * width + column] = gaps as f64 / (n[column] + 1) as f64;
                }
            }
        }
        Ok(())
    }

    /// Leaves out each cluster in turn, if there are few.
    pub fn allow_for_clusters<T: Element>(
        &mut self,
        draws: &impl Source<T>,
        options: &BandOptions<'_>,
        method: Method,
    ) -> Result<()> {
        let size = options.cluster_size;
        if size > 1
            && options.weights.is_none()
            && (2..MANY_CLUSTERS).contains(&(draws.rows() / size))
        {
            let limits = options.probabilities().into_iter().enumerate();
            let limits = limits
                .map(|(limit, p)| (p, options.is_lower(limit)))
                .collect();
            self.shares = transposed(
                &draws.run(LeaveClusterOut {
                    size,
                    method,
                    limits,
                })?,
                self.limits,
            )?;
        }
        Ok(())
    }

    /// The chance of being inside, for each level: one for every column, or one for them all.
    pub fn coverage(&self, levels: usize) -> Result<Vec<f64>> {
        let (first, second) = self
            .shares
            .split_at(self.shares.len() / self.limits * levels);
        let other = second.iter().copied().chain(std::iter::repeat(0.0));
        memory::collect(
            first
                .iter()
                .zip(other)
                .map(|(a, b)| (1.0 - a - b).clamp(0.0, 1.0)),
        )
    }
}

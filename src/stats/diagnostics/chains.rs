//! The R-hat and effective sample size of one series.

use std::ops::Range;

use super::Grouping;
use crate::error::ensure;
use crate::kernels::lags::{LAGS, centre, lagged_sums, stride};
use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory::{self, Scratch};
use crate::stats::precision::geyer;
use crate::stats::precision::lagged::lagged_products;
use crate::{Convention, Result};

/// Past this lag, one Fourier transform is quicker than going on lag by lag.
const DIRECT_LAGS: usize = 64 * LAGS;

/// The stretches of a column that count as chains, all of one length.
pub(super) struct Stretches {
    starts: Vec<usize>,
    pub len: usize,
    /// Which draws they hold, if not all.
    pub counted: Option<Vec<bool>>,
    /// The share of the draws that they stand for, which is under 1 if the chains were unequal.
    share: f64,
    /// The stretches in each superchain, one superchain after another, and how many each has.
    nesting: Option<(Vec<usize>, usize)>,
}

impl Stretches {
    pub fn new(grouping: &Grouping<'_>, rows: usize) -> Result<Self> {
        let (lengths, mut end) = (grouping.lengths, 0usize);
        let chains: Vec<Range<usize>> = memory::collect(lengths.iter().map(|&len| {
            let start = end;
            end = end.saturating_add(len);
            start..end
        }))?;
        ensure!(
            end == rows && !lengths.contains(&0),
            "the lengths of the chains must be positive and add up to the {rows} draws"
        );
        let (starts, len, share) = if grouping.split {
            let (starts, len) = geyer::halves(&chains)?;
            let share = geyer::share_covered(&chains, starts.len(), len);
            (starts, len, share)
        } else {
            let len = lengths.iter().copied().min().unwrap_or(0);
            let starts = memory::collect(chains.iter().map(|chain| chain.start))?;
            (starts, len, (len * chains.len()) as f64 / rows as f64)
        };
        let mut counted = None;
        if starts.len() * len < rows {
            let counted = counted.insert(memory::filled(false, rows)?);
            (starts.iter()).for_each(|&start| counted[start..start + len].fill(true));
        }
        let nest = |superchains| nesting(superchains, chains.len(), starts.len());
        Ok(Self {
            nesting: grouping.superchains.map(nest).transpose()?,
            starts,
            len,
            counted,
            share,
        })
    }

    /// How many draws they hold.
    pub fn draws(&self) -> usize {
        self.starts.len() * self.len
    }

    /// Whether there are enough draws and chains for an R-hat.
    pub fn have_rhat(&self) -> bool {
        match self.nesting {
            Some((_, each)) => self.starts.len() > each && self.len * each > 1,
            None => self.starts.len() > 1 && self.len > 1,
        }
    }
}

fn nesting(superchains: &[usize], chains: usize, stretches: usize) -> Result<(Vec<usize>, usize)> {
    ensure!(
        superchains.len() == chains,
        "superchains must name one superchain for each of the {chains} chains, not {}",
        superchains.len()
    );
    let superchain = |stretch: &usize| superchains[stretch / (stretches / chains)];
    let mut order = memory::collect(0..stretches)?;
    order.sort_unstable_by_key(|stretch| (superchain(stretch), *stretch));
    let mut sizes = (order.chunk_by(|a, b| superchain(a) == superchain(b))).map(<[usize]>::len);
    let each = sizes.next().unwrap_or(0);
    ensure!(
        sizes.all(|size| size == each),
        "every superchain must have the same number of chains"
    );
    Ok((order, each))
}

/// A series cut into chains, each less its mean.
#[derive(Default)]
pub(super) struct Centred {
    deviations: Scratch<f64>,
    means: Vec<f64>,
    /// The first value, from which the means are measured.
    pub origin: f64,
    /// The mean square of the deviations.
    pub within: f64,
    /// The variance of the means.
    pub between: f64,
}

impl Centred {
    pub fn load(&mut self, series: &[f64], chains: &Stretches) -> Result<()> {
        checkpoint(series.len())?;
        let Stretches { starts, len, .. } = chains;
        if self.means.len() != starts.len() {
            self.means = memory::filled(0.0, starts.len())?;
        }
        let deviations = self.deviations.try_take(starts.len() * stride(*len))?;
        let squares = centre(series, starts, *len, deviations, &mut self.means);
        self.origin = series[0];
        self.within = squares / chains.draws() as f64;
        self.between = mean_and_variance(self.means.iter().copied()).1;
        Ok(())
    }

    pub fn rhat(&self, chains: &Stretches) -> Result<f64> {
        let n = chains.len as f64;
        let within = self.within * n / (n - 1.0).max(1.0);
        let Some((order, each)) = &chains.nesting else {
            return Ok(((n - 1.0) / n + self.between / within).sqrt());
        };
        // Margossian et al. (2024): the chains of one superchain may differ among themselves.
        let of = |stretches: &[usize]| mean_and_variance(stretches.iter().map(|&i| self.means[i]));
        let groups = memory::collect(order.chunks(*each).map(of))?;
        let between = mean_and_variance(groups.iter().map(|group| group.0)).1;
        let among = groups.iter().map(|group| group.1).sum::<f64>() / groups.len() as f64;
        Ok((1.0 + between / (within + among)).sqrt())
    }

    pub fn ess(&self, chains: &Stretches, convention: Convention) -> Result<f64> {
        let (count, len, draws) = (self.means.len(), chains.len, chains.draws());
        let deviations = &self.deviations.last()[..count * stride(len)];
        let (mut batch, mut transformed) = ([0.0; LAGS], Vec::new());
        let mixing = geyer::mixing_by(convention, &self.means, len, |lag| {
            let Some(step) = lag.checked_sub(1) else {
                return Ok(self.within);
            };
            if step == DIRECT_LAGS {
                let stride = stride(len);
                transformed = lagged_products(count, len, |i, at| deviations[i * stride + at])?;
            } else if step < DIRECT_LAGS && step % LAGS == 0 {
                checkpoint(LAGS * draws)?;
                batch = lagged_sums(deviations, len, lag);
            }
            Ok(transformed.get(lag).unwrap_or(&batch[step % LAGS]) / draws as f64)
        })?;
        Ok(mixing.ess / chains.share)
    }
}

/// The variance has divisor n - 1, and is exactly 0 for one value or equal ones.
fn mean_and_variance(values: impl ExactSizeIterator<Item = f64> + Clone) -> (f64, f64) {
    let (n, first) = (values.len() as f64, values.clone().next().unwrap_or(0.0));
    let mean = first + values.clone().map(|value| value - first).sum::<f64>() / n;
    let squares: f64 = values.map(|value| (value - mean) * (value - mean)).sum();
    (mean, squares / (n - 1.0).max(1.0))
}

//! Counting a stream of draws in constant memory.

use crate::error::{Tuple, ensure};
use crate::layout::PerAxis;
use crate::runtime::memory;
use crate::stats::indicator::Indicator;
use crate::stats::nan::require_some;
use crate::stats::precision::batches::{self, BATCHES, Batch, Batcher, batch_size};
use crate::stats::precision::geyer::Mixing;
use crate::stats::precision::screen::Screen;
use crate::stats::precision::trend::Trend;
use crate::stats::precision::word::Sink;
use crate::stats::sorted::trends;
use crate::{Dependence, Element, Estimate, NanPolicy, Probability, Result, Source, Target};

/// What is kept of the draws that were counted against one target.
#[derive(Clone, Debug, Default)]
pub struct Counter {
    /// The shape of one draw.
    pub(super) shape: PerAxis<usize>,
    pub(super) results: Vec<(Screen, Vec<Batch>)>,
    /// For each column.
    pub(super) trends: Vec<Trend>,
}

impl Counter {
    /// Counts one chunk, as [`crate::target_probability`] does.
    pub fn of<T: Element>(
        draws: &impl Source<T>,
        target: &Target<'_>,
        nan_policy: NanPolicy,
    ) -> Result<Self> {
        if draws.size() == 0 {
            return Ok(Self::default());
        }
        let size = batch_size(draws.rows());
        let batches = draws.rows().div_ceil(size).min(BATCHES);
        memory::require_room::<Batch>(target.cells().saturating_mul(batches))?;
        let sink = |rows| Ok((Screen::default(), Batcher::new(size, rows)?));
        let sinks = draws.read(&Indicator::new(target, draws.columns(), 1)?, size, sink)?;
        nan_policy.permit(draws, sinks.iter().any(|sink| sink.0.counts.omitted > 0))?;
        // Only a single run can be sorted, so the values of other columns need no look.
        let one_run = (0..draws.columns()).filter(|&column| sinks[column].0.is_one_run());
        Ok(Self {
            shape: draws.kept_shape(),
            trends: trends(draws, memory::collect(one_run)?)?,
            results: memory::collect(
                sinks
                    .into_iter()
                    .map(|(screen, sink)| (screen, sink.batches)),
            )?,
        })
    }

    /// Adds the draws of `next`, which was counted against the same target. On failure nothing
    /// has changed.
    pub fn merge(&mut self, next: &Self) -> Result<()> {
        if self.results.is_empty() {
            let copy = |(screen, batches): &(Screen, Vec<_>)| Ok((*screen, memory::copy(batches)?));
            *self = Self {
                shape: next.shape.clone(),
                results: memory::try_collect(next.results.iter().map(copy))?,
                trends: memory::copy(&next.trends)?,
            };
            return Ok(());
        }
        if next.results.is_empty() {
            return Ok(());
        }
        ensure!(
            self.shape == next.shape,
            "each draw so far had shape {}, but these have shape {}",
            Tuple(&self.shape),
            Tuple(&next.shape)
        );
        ensure!(
            self.results.len() == next.results.len(),
            "the counters have different targets"
        );
        ensure!(
            (self.draws() + next.draws()) as u64 <= MAX_DRAWS,
            "a counter holds at most 2^56 draws"
        );
        for (own, next) in self.results.iter_mut().zip(&next.results) {
            memory::reserve(&mut own.1, next.1.len())?;
        }
        for ((screen, batches), next) in self.results.iter_mut().zip(&next.results) {
            screen.append(next.0);
            batches::extend(batches, &next.1, screen.counts.n());
        }
        for (trend, &next) in self.trends.iter_mut().zip(&next.trends) {
            trend.append(next);
        }
        Ok(())
    }

    /// The number of draws so far, NaN included.
    pub fn draws(&self) -> usize {
        (self.results.first()).map_or(0, |(screen, _)| screen.counts.n() + screen.counts.omitted)
    }

    /// The shape of one draw, once there are any.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The probabilities so far. Dependence is allowed for by batch means.
    pub fn probabilities(&self, dependence: Dependence) -> Result<Vec<Probability>> {
        ensure!(
            self.draws() > 0,
            "there are no draws: every chunk so far was empty"
        );
        require_some(self.results.iter().any(|(screen, _)| screen.counts.n() > 0))?;
        let results = self.results.iter().enumerate();
        memory::collect(results.map(|(result, (screen, batches))| {
            let shows = || {
                screen.shows_dependence()
                    || batches::dispersion(batches, &screen.counts).exceeds(1.0)
            };
            let dependent = match dependence {
                Dependence::Auto => !self.trends[result % self.trends.len()].is_sorted() && shows(),
                dependence => dependence == Dependence::Mcmc,
            };
            let mut probability = Probability::independent(screen);
            if dependent && screen.counts.n() > 0 {
                probability.estimate = with_batch_means(probability.estimate, screen, batches);
            }
            probability
        }))
    }
}

/// The screen's sums are up to 64 times the number of draws.
const MAX_DRAWS: u64 = 1 << 56;

fn with_batch_means(estimate: Estimate, screen: &Screen, batches: &[Batch]) -> Estimate {
    // A short stream has few batches, and then its first lag says more.
    let markov = (1.0 + screen.lag_one()) / (1.0 - screen.lag_one());
    let time = batches::autocorrelation_time(batches, &screen.counts).max(markov);
    let n = screen.counts.n();
    let ess = n as f64 / if time < 1.0 { 1.0 } else { time };
    estimate.with_mixing(
        n,
        Mixing {
            ess,
            rhat: f64::NAN,
        },
    )
}

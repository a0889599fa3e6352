//! Counting a stream of draws in constant memory.

use super::indicator::Indicator;
use crate::error::ensure;
use crate::stats::precision::batches::{self, Batch, batch_size};
use crate::stats::precision::geyer::Mixing;
use crate::stats::precision::screen::Screen;
use crate::stats::precision::trend::Trend;
use crate::stats::precision::word::{Sink, Word};
use crate::{Counts, Dependence, Draws, Element, Estimate, NanPolicy, Probability, Result, Target};

/// What is kept of the draws that were counted against one target.
#[derive(Clone, Debug, Default)]
pub struct Counter {
    results: Vec<(Screen, Vec<Batch>)>,
    /// For each column.
    trends: Vec<Trend>,
}

/// Cuts one chunk into batches of `size` draws.
struct Batcher {
    size: usize,
    open: usize,
    batches: Vec<Batch>,
}

impl Sink for Batcher {
    #[inline(always)]
    fn push(&mut self, word: Word) {
        let batch = [word.within, word.valid()].map(|bits| bits.count_ones() as usize);
        match self.batches.last_mut() {
            Some(last) if self.open < self.size => {
                *last = [last[0] + batch[0], last[1] + batch[1]];
                self.open += word.len;
            }
            _ => {
                self.batches.push(batch);
                self.open = word.len;
            }
        }
    }

    fn append(&mut self, next: Self) {
        self.batches.extend(next.batches);
    }
}

/// A counter as plain numbers: for each result its counts and screen, then its batches; and for
/// each column its first and last value, whether it rose and whether it fell.
pub type CounterState = (
    Vec<(Vec<usize>, Vec<Batch>)>,
    Vec<(Option<[f64; 2]>, bool, bool)>,
);

impl Counter {
    /// Counts one chunk, as [`crate::target_probability`] does.
    pub fn of<T: Element>(
        draws: &Draws<'_, T>,
        target: &Target<'_>,
        nan_policy: NanPolicy,
    ) -> Result<Self> {
        if draws.size() == 0 {
            return Ok(Self::default());
        }
        let size = batch_size(draws.rows());
        let sinks = Indicator::new(target, draws.columns(), 1)?.read(draws, size, |rows| {
            let batches = Vec::with_capacity(rows.div_ceil(size));
            Ok((
                Screen::default(),
                Batcher {
                    size,
                    open: 0,
                    batches,
                },
            ))
        })?;
        nan_policy.permit(draws, sinks.iter().any(|sink| sink.0.counts.omitted > 0))?;
        // Only a single run can be sorted, so the values of other columns need no look.
        let trend = |column: usize| match sinks[column].0.is_one_run() {
            true => Trend::of(draws, column),
            false => Trend {
                ends: None,
                rose: true,
                fell: true,
            },
        };
        Ok(Self {
            trends: (0..draws.columns()).map(trend).collect(),
            results: sinks
                .into_iter()
                .map(|(screen, sink)| (screen, sink.batches))
                .collect(),
        })
    }

    /// Adds the draws of `next`, which was counted against the same target. On failure nothing
    /// has changed.
    pub fn merge(&mut self, next: &Self) -> Result<()> {
        if self.results.is_empty() {
            self.clone_from(next);
            return Ok(());
        }
        let shape = |counter: &Self| (counter.results.len(), counter.trends.len());
        ensure!(
            next.results.is_empty() || shape(self) == shape(next),
            "the counters differ in shape"
        );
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

    /// The probabilities so far. Dependence is allowed for by batch means.
    pub fn probabilities(&self, dependence: Dependence) -> Result<Vec<Probability>> {
        ensure!(self.draws() > 0, "there are no draws yet");
        let empty = self
            .results
            .iter()
            .position(|(screen, _)| screen.counts.n() == 0);
        ensure!(
            empty.is_none(),
            "every draw is NaN or masked for result {}",
            empty.unwrap_or(0)
        );
        let results = self.results.iter().zip(self.trends.iter().cycle());
        let probability = |((screen, batches), trend): (&(Screen, Vec<Batch>), &Trend)| {
            let (counts, n) = (screen.counts, screen.counts.n());
            let shows =
                || screen.shows_dependence() || batches::dispersion(batches, &counts).exceeds(1.0);
            let mut estimate = Estimate::binomial(counts.within, n);
            if dependence == Dependence::Mcmc
                || (dependence == Dependence::Auto && !trend.is_sorted() && shows())
            {
                // A short stream has few batches, and then its first lag says more.
                let markov = (1.0 + screen.lag_one()) / (1.0 - screen.lag_one());
                let time = batches::autocorrelation_time(batches, &counts).max(markov);
                let ess = n as f64 / if time < 1.0 { 1.0 } else { time };
                estimate = estimate.with_mixing(
                    n,
                    Mixing {
                        ess,
                        rhat: f64::NAN,
                    },
                );
            }
            Probability { counts, estimate }
        };
        Ok(results.map(probability).collect())
    }

    /// The counter as plain numbers, for storing.
    pub fn state(&self) -> CounterState {
        let result = |(screen, batches): &(Screen, Vec<Batch>)| {
            let Counts {
                below,
                within,
                above,
                omitted,
            } = screen.counts;
            let ends = screen.ends.into_iter().flatten().map(usize::from);
            let numbers = [below, within, above, omitted, screen.pairs].into_iter();
            (
                numbers.chain(screen.blocks).chain(ends).collect(),
                batches.clone(),
            )
        };
        let trends = self
            .trends
            .iter()
            .map(|trend| (trend.ends, trend.rose, trend.fell));
        (self.results.iter().map(result).collect(), trends.collect())
    }

    /// The counter whose [`Self::state`] this is.
    pub fn from_state((results, trends): CounterState) -> Result<Self> {
        let result = |(numbers, batches): (Vec<usize>, Vec<Batch>)| {
            ensure!(
                matches!(numbers.len(), 8 | 10),
                "this is not the state of a counter"
            );
            let (below, within, above, omitted) = (numbers[0], numbers[1], numbers[2], numbers[3]);
            let screen = Screen {
                counts: Counts {
                    below,
                    within,
                    above,
                    omitted,
                },
                pairs: numbers[4],
                blocks: [numbers[5], numbers[6], numbers[7]],
                ends: numbers.get(9).map(|&last| [numbers[8] == 1, last == 1]),
            };
            Ok((screen, batches))
        };
        Ok(Self {
            results: results.into_iter().map(result).collect::<Result<_>>()?,
            trends: (trends
                .into_iter()
                .map(|(ends, rose, fell)| Trend { ends, rose, fell }))
            .collect(),
        })
    }
}

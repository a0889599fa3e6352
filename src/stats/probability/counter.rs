//! Counting a stream of draws in constant memory.

use super::rare;
use crate::error::{Tuple, ensure};
use crate::layout::PerAxis;
use crate::runtime::{memory, threads};
use crate::stats::indicator::Indicator;
use crate::stats::nan::require_some;
use crate::stats::precision::assessment::Assessment;
use crate::stats::precision::batches::{BATCHES, Batch, Batcher, batch_size};
use crate::stats::precision::design::Design;
use crate::stats::precision::screen::Screen;
use crate::stats::precision::stream::{HEAD, Head, Stream};
use crate::stats::precision::trend::Trend;
use crate::stats::sorted::trends;
use crate::{Dependence, Element, NanPolicy, Probability, Result, Source, Target};

/// A chunk shorter than this is not searched for the memory of its rare outcomes.
const FEWEST_EXAMINED: usize = 200;

/// What is kept of the draws that were counted against one target.
#[derive(Clone, Debug, Default)]
pub struct Counter {
    /// The shape of one draw.
    pub(super) shape: PerAxis<usize>,
    pub(super) results: Vec<Stream>,
    /// For each column.
    pub(super) trends: Vec<Trend>,
    /// The length of the longest chunk that was searched for the memory of its rare outcomes.
    pub(super) examined: usize,
}

/// What a counter can still use from a chunk, besides its counts.
#[derive(Clone, Copy)]
pub(crate) struct Needs {
    first_draws: usize,
    fewest_examined: usize,
}

impl Counter {
    /// Counts one chunk, as [`crate::target_probability`] does.
    pub fn of<T: Element>(
        draws: &impl Source<T>,
        target: &Target<'_>,
        nan_policy: NanPolicy,
    ) -> Result<Self> {
        Self::for_needs(draws, target, nan_policy, Self::default().needs())
    }

    pub(crate) fn needs(&self) -> Needs {
        Needs {
            first_draws: HEAD - self.results.first().map_or(0, |stream| stream.head.len),
            fewest_examined: FEWEST_EXAMINED.max(2 * self.examined),
        }
    }

    /// [`Self::of`], for a chunk that will only be merged into the counter with these needs.
    pub(crate) fn for_needs<T: Element>(
        draws: &impl Source<T>,
        target: &Target<'_>,
        nan_policy: NanPolicy,
        needs: Needs,
    ) -> Result<Self> {
        if draws.size() == 0 {
            return Ok(Self::default());
        }
        let (rows, size) = (draws.rows(), batch_size(draws.rows()));
        let room = rows.div_ceil(size).min(BATCHES) + rows.min(needs.first_draws) / 64;
        memory::require_room::<Batch>(target.cells().saturating_mul(room))?;
        let indicator = Indicator::new(target, draws.columns(), 1)?;
        let sinks = draws.read(&indicator, size, |rows| {
            let batcher = Batcher::new(size, rows.len())?;
            Ok((
                (Screen::default(), batcher),
                Head::new(rows, needs.first_draws)?,
            ))
        })?;
        let mut results =
            memory::collect(sinks.into_iter().map(|((screen, batcher), head)| Stream {
                screen,
                batches: batcher.batches,
                head: head.bits,
                near: None,
            }))?;
        nan_policy.permit(draws, results.iter().any(|it| it.screen.counts.omitted > 0))?;
        let examined = if rows >= needs.fewest_examined {
            rows
        } else {
            0
        };
        if examined > 0 {
            let screens = memory::collect(results.iter().map(|stream| stream.screen))?;
            let (design, counts) = (
                Design::flat(Dependence::Auto, rows),
                screens.iter().map(|it| it.counts),
            );
            let all = memory::collect(counts.map(|it| Assessment::binomial(it.within, it.n())))?;
            let wanted = rare::wanted(&all, &design)?;
            let near = rare::inflations(draws, &indicator, &screens, &wanted, &design)?;
            (wanted.iter().zip(near)).for_each(|(it, near)| results[it.result].near = near);
        }
        // Only a single run can be sorted, so the values of other columns need no look.
        let one_run = (0..draws.columns()).filter(|&column| results[column].screen.is_one_run());
        Ok(Self {
            shape: draws.kept_shape(),
            trends: trends(draws, memory::collect(one_run)?)?,
            results,
            examined,
        })
    }

    /// Adds the draws of `next`, which was counted against the same target. On failure nothing
    /// has changed.
    pub fn merge(&mut self, next: &Self) -> Result<()> {
        if self.results.is_empty() {
            let copy = |next: &Stream| {
                let mut stream = Stream {
                    near: next.near,
                    ..Stream::default()
                };
                stream.reserve(next).map(|()| stream.append(next))?;
                Ok(stream)
            };
            *self = Self {
                shape: next.shape.clone(),
                results: memory::try_collect(next.results.iter().map(copy))?,
                trends: memory::copy(&next.trends)?,
                examined: next.examined,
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
            own.reserve(next)?;
        }
        let is_longer = next.examined > self.examined;
        for (own, next) in self.results.iter_mut().zip(&next.results) {
            own.append(next);
            own.near = if is_longer {
                next.near.or(own.near)
            } else {
                own.near.or(next.near)
            };
        }
        self.examined = self.examined.max(next.examined);
        for (trend, &next) in self.trends.iter_mut().zip(&next.trends) {
            trend.append(next);
        }
        Ok(())
    }

    /// The number of draws so far, NaN included.
    pub fn draws(&self) -> usize {
        (self.results.first()).map_or(0, |it| it.screen.counts.n() + it.screen.counts.omitted)
    }

    /// The shape of one draw, once there are any.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The probabilities so far.
    pub fn probabilities(&self, dependence: Dependence) -> Result<Vec<Probability>> {
        ensure!(
            self.draws() > 0,
            "there are no draws: every chunk so far was empty"
        );
        require_some(self.results.iter().any(|it| it.screen.counts.n() > 0))?;
        let work = self
            .results
            .len()
            .saturating_mul(4 * self.draws().min(HEAD));
        let mut all = threads::map(
            self.results.iter().enumerate(),
            work,
            |(): &mut (), (at, stream)| {
                let is_sorted = dependence == Dependence::Auto
                    && self.trends[at % self.trends.len()].is_sorted();
                let dependence = if is_sorted {
                    Dependence::Independent
                } else {
                    dependence
                };
                let mut found = stream.assess(dependence)?;
                if dependence != Dependence::Independent
                    && found.is_rare()
                    && (!found.geyer || found.events == 0.0)
                {
                    found.borrow(stream.near);
                }
                Ok(found)
            },
        )?;
        Assessment::stand_in_for_constants(&mut all, 1);
        Probability::all(self.results.iter().map(|stream| stream.screen), &all)
    }
}

/// The screen's sums are up to 64 times the number of draws.
const MAX_DRAWS: u64 = 1 << 56;

//! A counter as plain numbers. Users keep these, so a change needs a new format version.

use crate::error::ensure;
use crate::runtime::memory;
use crate::stats::precision::screen::Screen;
use crate::stats::precision::trend::Trend;
use crate::{Counter, Counts, Error, Result};

const DAMAGED: &str = "this is not the state of a counter";

/// All that a [`Counter`] holds.
#[derive(Clone, Debug, PartialEq)]
pub struct CounterState {
    /// The shape of one draw.
    pub shape: Vec<usize>,
    /// For each result: the draws below, within, above and omitted; the neighbours both within;
    /// three sums over blocks; whether the first and the last draw are within; the number of
    /// batches; and for each batch, the draws within and not NaN.
    pub counts: Vec<u64>,
    /// For each column: its first and last value, or NaN; whether it rose; whether it fell.
    pub trends: Vec<f64>,
}

impl Counter {
    /// The counter as plain numbers, for storing.
    pub fn state(&self) -> Result<CounterState> {
        let mut counts = Vec::new();
        for (screen, batches) in &self.results {
            let (c, [cc, cm, mm]) = (screen.counts, screen.blocks);
            let [first, last] = screen.ends.unwrap_or_default().map(usize::from);
            let head = [
                c.below,
                c.within,
                c.above,
                c.omitted,
                screen.pairs,
                cc,
                cm,
                mm,
                first,
                last,
                batches.len(),
            ];
            let all = head.iter().chain(batches.as_flattened());
            memory::extend(&mut counts, all.map(|&count| count as u64))?;
        }
        let trends = self.trends.iter().flat_map(|trend| {
            let [first, last] = trend.ends.unwrap_or([f64::NAN; 2]);
            [first, last, trend.rose.into(), trend.fell.into()]
        });
        Ok(CounterState {
            shape: self.shape.to_vec(),
            counts,
            trends: memory::collect(trends)?,
        })
    }

    /// The counter whose [`Self::state`] this is.
    pub fn from_state(state: &CounterState) -> Result<Self> {
        let damaged = || Error::Invalid(DAMAGED.into());
        let (mut rest, mut results) = (&state.counts[..], Vec::new());
        while !rest.is_empty() {
            let (head, tail) = rest.split_first_chunk().ok_or_else(damaged)?;
            let [
                below,
                within,
                above,
                omitted,
                pairs,
                cc,
                cm,
                mm,
                first,
                last,
                batches,
            ] = head.map(|count| count as usize);
            let (batches, tail) = tail
                .split_at_checked(batches.saturating_mul(2))
                .ok_or_else(damaged)?;
            let counts = Counts {
                below,
                within,
                above,
                omitted,
            };
            let screen = Screen {
                counts,
                pairs,
                blocks: [cc, cm, mm],
                ends: (below | within | above > 0).then_some([first == 1, last == 1]),
            };
            let batches = batches
                .as_chunks()
                .0
                .iter()
                .map(|batch| batch.map(|n| n as usize));
            memory::push(&mut results, (screen, memory::collect(batches)?))?;
            rest = tail;
        }
        let trends = state
            .trends
            .as_chunks()
            .0
            .iter()
            .map(|&[first, last, rose, fell]| Trend {
                ends: (!first.is_nan()).then_some([first, last]),
                rose: rose == 1.0,
                fell: fell == 1.0,
            });
        let trends = memory::collect(trends)?;
        let columns = state
            .shape
            .iter()
            .try_fold(1, |size: usize, &len| size.checked_mul(len));
        let fits = columns == Some(trends.len()) && results.len().is_multiple_of(trends.len());
        ensure!(fits || results.len() + trends.len() == 0, "{DAMAGED}");
        Ok(Self {
            shape: state.shape[..].into(),
            results,
            trends,
        })
    }
}

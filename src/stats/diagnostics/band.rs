//! Pointwise bands from the shortest interval at each time.

use serde::{Deserialize, Serialize};

use super::copies::{each_column, require_size};
use super::shortest;
use crate::error::ensure;
use crate::kernels::compare::has_missing;
use crate::layout::Place;
use crate::runtime::memory::{self, Scratch};
use crate::select::sort_ends;
use crate::stats::bands::options::require_center;
use crate::stats::source::{Pass, only};
use crate::{
    BandOptions, Center, Convention, Draws, Element, Limits, Number, PointwiseBand, Result, Side,
    Source, Values,
};

/// Integers from here on are not all exact as `f64`.
const EXACT: f64 = (1u64 << 53) as f64;

/// The shortest interval that holds each level's share of each column. For one mode it estimates
/// the highest-density interval. Its ends are draws.
pub fn hdi_band<T: Element>(
    draws: &impl Source<T>,
    options: &BandOptions<'_>,
    center: Option<Center<'_>>,
) -> Result<PointwiseBand<T>> {
    options.check(draws)?;
    ensure!(
        options.weights.is_none() && options.side == Side::Both,
        "method=\"hdi\" has two sides and cannot take weights; use \"nearest_rank\""
    );
    let (levels, columns) = (options.levels.len(), draws.columns());
    let found = draws.run(Shortest {
        levels: options.levels.to_vec(),
    })?;
    let n = memory::collect(found.iter().step_by(levels).map(|interval| interval.n))?;
    options.nan_policy.permit_counts(draws, &n)?;
    ensure!(
        T::NAN.is_some()
            || found
                .iter()
                .flat_map(|it| it.ends)
                .all(|end| end.abs() < EXACT),
        "method=\"hdi\" takes integers under 2^53; subtract an offset or convert them to floats"
    );
    let side = |end: usize| {
        let draw = |value: f64| match value.is_nan() {
            true => T::NAN,
            false => T::neighbours(Number::Float(value)).0,
        };
        let cells = (0..levels * columns).map(|cell| cell % columns * levels + cell / columns);
        let limits = cells.map(|cell| draw(found[cell].ends[end]).unwrap_or_default());
        memory::collect(limits).map(|limits| Some(Values::Selected(limits)))
    };
    if let Some(Center::Curve(given)) = center {
        require_center(draws, given, |column| n[column] > 0)?;
    }
    let fewest = n.iter().copied().filter(|&n| n > 0).min().unwrap_or(0);
    Ok(PointwiseBand {
        limits: Limits {
            lower: side(0)?,
            upper: side(1)?,
        },
        ranks: None,
        center: center
            .map(|it| options.center(draws, it, false))
            .transpose()?,
        unresolved: options.unresolved(options.side.tails(), fewest),
        n,
    })
}

/// The shortest interval at each level, among each column's values that are not NaN.
#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct Shortest {
    levels: Vec<f64>,
}

#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub(crate) struct Interval {
    ends: [f64; 2],
    n: usize,
}

#[derive(Default)]
struct Workspace {
    valid: Vec<f64>,
    sorted: Scratch<f64>,
    network: Scratch<f64>,
}

impl Shortest {
    /// Sets both ends for each level, and returns how many values are not NaN.
    fn of(&self, space: &mut Workspace, column: &[f64], ends: &mut [f64]) -> Result<usize> {
        let mut values = column;
        if has_missing(column) {
            space.valid.clear();
            memory::extend(
                &mut space.valid,
                column.iter().copied().filter(|it| !it.is_nan()),
            )?;
            values = &space.valid;
        }
        let n = values.len();
        if n > 0 {
            let spans =
                (self.levels.iter()).map(|&level| shortest::span(level, n, Convention::Posterior));
            let (depth, sorted) = (
                n - spans.clone().min().unwrap_or(0),
                space.sorted.try_take(n)?,
            );
            sort_ends(values, [depth; 2], sorted, &mut space.network)?;
            for (ends, span) in ends.chunks_mut(2).zip(spans) {
                let start = shortest::start(sorted, span);
                ends.copy_from_slice(&[sorted[start], sorted[start + span]]);
            }
        }
        Ok(n)
    }
}

impl<T: Element> Pass<T> for Shortest {
    const NAME: &'static str = "shortest";
    const WHOLE_COLUMNS: bool = true;
    type Part = Vec<Interval>;
    type Output = Interval;

    fn cut(&self, _: Place<'_>) -> Result<Self> {
        Ok(self.clone())
    }

    fn partial(&self, chunk: &Draws<'_, T>) -> Result<Self::Part> {
        require_size(chunk)?;
        let levels = self.levels.len();
        let mut ends = memory::filled(f64::NAN, 2 * levels * chunk.columns())?;
        let n = each_column(chunk, 10, &mut ends, |space, _, column, ends| {
            self.of(space, column, ends)
        })?;
        let intervals = ends.as_chunks().0.iter().enumerate();
        memory::collect(intervals.map(|(cell, &ends)| Interval {
            ends,
            n: n[cell / levels],
        }))
    }

    fn merge(&self, parts: Vec<Self::Part>) -> Result<Self::Part> {
        only(parts)
    }
}

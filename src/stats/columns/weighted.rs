//! Nearest-rank quantiles of weighted draws.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::kernels::compare::tally;
use crate::layout::{Matrix, Place};
use crate::rank::weighted_rank;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::{memory, threads};
use crate::stats::source::{Pass, only};
use crate::{Draws, Element, Result, Source, Weights};

/// Weighted quantiles as rows of columns, one row for each probability.
pub(crate) struct Weighted<T> {
    pub values: Vec<T>,
    pub reaches: Vec<Reach>,
    /// How many draws of each column are not NaN.
    pub valid: Vec<usize>,
}

/// The share of the weight that is under a value, and that is at or under it.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub(crate) struct Reach {
    pub before: f64,
    pub after: f64,
    /// Whether several draws have the value.
    pub tied: bool,
}

impl Reach {
    fn new([before, after]: [u128; 2], whole: u128, tied: bool) -> Self {
        let [before, after] = [before, after].map(|weight| weight as f64 / whole as f64);
        Self {
            before,
            after,
            tied,
        }
    }
}

/// For each probability and column, the smallest draw whose share of the weight, with all smaller
/// draws, reaches the probability. Draws of weight 0 and NaN are passed over.
pub(crate) fn weighted_quantiles<T: Element>(
    draws: &impl Source<T>,
    probabilities: &[f64],
    weights: &Weights,
) -> Result<Weighted<T>> {
    draws.require_values()?;
    // As integers the weights add exactly, so no rounding can move a rank.
    let units = |&weight: &f64| (weight * (1u64 << 62) as f64).ceil() as u64;
    let found = draws.run(WeightedQuantiles {
        probabilities: probabilities.into(),
        weights: memory::collect(weights.of(draws)?.iter().map(units))?,
    })?;
    if let Some(column) = found.iter().position(|it| it.valid > 0 && it.weightless) {
        let problem = "every draw that is not NaN has weight 0";
        return Err(draws.column_error(column, problem, "nothing is left to summarise"));
    }
    let cells = || {
        (0..probabilities.len() * found.len())
            .map(|at| found[at % found.len()].values[at / found.len()])
    };
    Ok(Weighted {
        values: memory::collect(cells().map(|it| it.value))?,
        reaches: memory::collect(cells().map(|it| it.reach))?,
        valid: memory::collect(found.iter().map(|it| it.valid))?,
    })
}

#[derive(Clone, Copy, Deserialize, Serialize)]
struct Quantile<T> {
    value: T,
    reach: Reach,
}

#[derive(Deserialize, Serialize)]
pub(crate) struct WeightedQuantiles<'a> {
    probabilities: Cow<'a, [f64]>,
    weights: Vec<u64>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) struct Column<T> {
    values: Vec<Quantile<T>>,
    valid: usize,
    weightless: bool,
}

impl<T: Element> Pass<T> for WeightedQuantiles<'_> {
    const NAME: &'static str = "weighted quantiles";
    const WHOLE_COLUMNS: bool = true;
    type Part = Vec<Column<T>>;
    type Output = Column<T>;

    fn cut(&self, place: Place<'_>) -> Result<Self> {
        Ok(Self {
            probabilities: self.probabilities.clone(),
            weights: place.rows.pick(&self.weights, 1)?,
        })
    }

    fn partial(&self, chunk: &Draws<'_, T>) -> Result<Self::Part> {
        let work = 80 * chunk.size();
        let size = (chunk.columns() / threads::tasks_for(work)).clamp(1, Matrix::<T>::LINE);
        let strips = threads::pieces(0..chunk.columns(), size);
        let parts = threads::map(strips, work, |scratch, strip| {
            let mut pairs = memory::with_capacity(chunk.rows())?;
            let lists = chunk.by_column().read(strip, scratch)?;
            memory::try_collect(lists.into_iter().map(|list| {
                let valid = list.iter().filter(|value| !value.is_missing()).count();
                pairs.clear();
                memory::extend(
                    &mut pairs,
                    list.iter().copied().zip(self.weights.iter().copied()),
                )?;
                pairs.retain(|&(value, weight)| weight > 0 && !value.is_missing());
                let total = weight_of(&pairs);
                let ranks = self.probabilities.iter().map(|&p| weighted_rank(p, total));
                let mut wanted = memory::collect(ranks.zip(0..))?;
                wanted.sort_unstable();
                let missing = Quantile {
                    value: T::NAN.unwrap_or_default(),
                    reach: Reach::new([0; 2], 0, false),
                };
                let mut values = memory::filled(missing, wanted.len())?;
                select(&mut pairs, 0..total, total, &wanted, &mut values)?;
                for Quantile { value, reach } in &mut values {
                    let (at_least, at_most) = tally(&list, *value, *value);
                    if total > 0 && at_least + at_most > valid + 1 {
                        let side = |pair: &(T, u64)| {
                            [pair.0 < *value, pair.0 <= *value]
                                .map(|is| u128::from(pair.1) * u128::from(is))
                        };
                        let sums = pairs
                            .iter()
                            .map(side)
                            .fold([0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
                        *reach = Reach::new(sums, total, true);
                    }
                }
                Ok(Column {
                    values,
                    valid,
                    weightless: total == 0,
                })
            }))
        })?;
        memory::collect(parts.into_iter().flatten())
    }

    fn merge(&self, parts: Vec<Self::Part>) -> Result<Self::Part> {
        only(parts)
    }
}

fn weight_of<T>(pairs: &[(T, u64)]) -> u128 {
    pairs.iter().map(|pair| u128::from(pair.1)).sum()
}

/// Finds the values at `wanted` running totals, each with its place in `results`. The totals of
/// `pairs` are those after `totals.start`, up to `totals.end`.
fn select<T: Element>(
    pairs: &mut [(T, u64)],
    totals: std::ops::Range<u128>,
    whole: u128,
    wanted: &[(u128, usize)],
    results: &mut [Quantile<T>],
) -> Result<()> {
    if wanted.is_empty() || pairs.is_empty() {
        return Ok(());
    }
    checkpoint(pairs.len())?;
    // Cutting a little to the middle of the target usually leaves it in a short part, and never
    // cutting at the very ends keeps the whole linear.
    let share =
        (wanted[wanted.len() / 2].0 - totals.start) as f64 / (totals.end - totals.start) as f64;
    let cut = (pairs.len() as f64 * (0.0625 + 0.875 * share)) as usize;
    let (front, &mut (value, weight), back) =
        pairs.select_nth_unstable_by(cut, |a, b| a.0.order(&b.0));
    let before = match front.len() < back.len() {
        true => totals.start + weight_of(front),
        false => totals.end - weight_of(back) - u128::from(weight),
    };
    let after = before + u128::from(weight);
    let (low, high) = (
        wanted.partition_point(|w| w.0 <= before),
        wanted.partition_point(|w| w.0 <= after),
    );
    let found = Quantile {
        // Adding 0 gives equal zeros one sign.
        value: value + T::default(),
        reach: Reach::new([before, after], whole, false),
    };
    wanted[low..high].iter().for_each(|w| results[w.1] = found);
    select(front, totals.start..before, whole, &wanted[..low], results)?;
    select(back, after..totals.end, whole, &wanted[high..], results)
}

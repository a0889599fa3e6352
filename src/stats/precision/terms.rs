//! What each draw adds to the error of a mean. The variance of the sum of these terms, over the
//! sum of their squares, is the factor that dependence costs.

use std::ops::Range;

use super::folds;
use super::marks::Marks;
use crate::Result;
use crate::kernels::sums::dot;
use crate::kernels::with_best_instructions;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory;

/// One term for each draw. They sum to 0, and that of a missing draw is 0.
pub(crate) struct Terms<'a> {
    pub marks: Marks<'a>,
    /// Without these, each term is the draw's mark less the share that is marked.
    pub values: Option<Vec<f64>>,
    pub powers: Powers,
}

/// Sums of powers of some terms.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Powers {
    pub squares: f64,
    /// The sum of fourth powers over the square of `squares`. Its inverse is the number of terms
    /// that the variance effectively rests on: n / 3 of n normal ones, and 1 if one dominates.
    pub concentration: f64,
}

impl Powers {
    /// Those of `count` draws of which this share are 1 and the rest 0, each less the share.
    pub fn of_share(share: f64, count: usize) -> Self {
        let variance = share * (1.0 - share);
        Self {
            squares: count as f64 * variance,
            concentration: (1.0 - 3.0 * variance) / (count as f64 * variance),
        }
    }

    pub fn of(terms: &[f64]) -> Self {
        let squares = dot(terms, terms);
        // Scaling first keeps the fourth powers of tiny terms from underflowing.
        let (scale, mut totals) = (squares.sqrt().recip(), [0.0; 8]);
        with_best_instructions!({
            let (blocks, rest) = terms.as_chunks::<8>();
            let mut add = |terms: &[f64]| {
                for (total, term) in totals.iter_mut().zip(terms) {
                    let square = (term * scale) * (term * scale);
                    *total += square * square;
                }
            };
            blocks.iter().for_each(|block| add(block));
            add(rest);
        });
        Self {
            squares,
            concentration: totals.iter().sum(),
        }
    }
}

impl<'a> Terms<'a> {
    /// The terms of the share that is marked.
    pub fn of_share(marks: Marks<'a>) -> Self {
        Self {
            powers: Powers::of_share(marks.share(), marks.count),
            marks,
            values: None,
        }
    }

    /// Any terms, with marks that show the order of the draws behind them.
    pub fn of_values(values: Vec<f64>, marks: Marks<'a>) -> Self {
        Self {
            powers: Powers::of(&values),
            marks,
            values: Some(values),
        }
    }

    #[inline(always)]
    pub fn get(&self, row: usize, share: f64) -> f64 {
        match &self.values {
            Some(values) => values[row],
            None if self.marks.is_valid(row) => f64::from(self.marks.is_set(row)) - share,
            None => 0.0,
        }
    }

    /// The sum over each run of rows.
    pub fn sums(&self, runs: impl ExactSizeIterator<Item = Range<usize>>) -> Result<Vec<f64>> {
        let (mut sums, share) = (memory::filled(0.0, runs.len())?, self.marks.share());
        checkpoint(self.marks.len)?;
        with_best_instructions!({
            for (total, rows) in sums.iter_mut().zip(runs) {
                *total = match &self.values {
                    Some(values) => crate::kernels::sums::sum(&values[rows]),
                    None => {
                        let [marked, count] = self.marks.tally(rows);
                        marked as f64 - share * count as f64
                    }
                };
            }
        });
        Ok(sums)
    }

    /// The sum of squares over a run of rows that sum to `sum`, with none missing.
    pub fn squares(&self, rows: Range<usize>, sum: f64) -> f64 {
        let share = self.marks.share();
        match &self.values {
            Some(values) => dot(&values[rows.clone()], &values[rows]),
            None => sum * (1.0 - 2.0 * share) + rows.len() as f64 * share * (1.0 - share),
        }
    }

    /// The sum for each remainder of the row by `period`.
    pub fn fold(&self, period: usize) -> Result<Vec<f64>> {
        match &self.values {
            Some(values) => folds::of_values(values, period),
            None => folds::of_marks(&self.marks, period),
        }
    }

    /// All the terms in another order, in which missing draws may be left out.
    pub fn reordered(&self, rows: impl Iterator<Item = usize> + Clone) -> Result<Terms<'static>> {
        let values = self.values.as_ref();
        let values = values.map(|values| memory::collect(rows.clone().map(|row| values[row])));
        Ok(Terms {
            values: values.transpose()?,
            marks: self.marks.gather(rows)?,
            powers: self.powers,
        })
    }

    /// Runs `task` on the terms without the missing draws, and on the chains that have any left.
    pub fn closed_up<R>(
        &self,
        chains: &[Range<usize>],
        task: impl FnOnce(&Terms<'_>, &[Range<usize>]) -> Result<R>,
    ) -> Result<R> {
        if self.marks.valid.is_none() && chains.iter().all(|chain| !chain.is_empty()) {
            return task(self, chains);
        }
        let mut end = 0;
        let chains = chains.iter().map(|chain| {
            let start = end;
            end += self.marks.tally(chain.clone())[1];
            start..end
        });
        let chains = memory::collect(chains.filter(|chain| !chain.is_empty()))?;
        let rows = (0..self.marks.len).filter(|&row| self.marks.is_valid(row));
        task(&self.reordered(rows)?, &chains)
    }
}

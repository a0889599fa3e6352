//! The pass that finds brackets which cannot miss, from evenly spaced order statistics of each
//! chunk. Each of those stands for the draws between it and the one before.

use serde::{Deserialize, Serialize};

use crate::layout::Place;
use crate::runtime::memory;
use crate::select::select;
use crate::stats::method::Rank;
use crate::stats::source::Pass;
use crate::{Draws, Element, Result};

/// Gives each column one bracket for each group of ranks.
#[derive(Clone, Deserialize, Serialize)]
pub(super) struct Sketch {
    pub groups: Vec<Vec<Rank>>,
}

#[derive(Deserialize, Serialize)]
pub(super) struct Part<T> {
    /// Equally many for each column.
    values: Vec<T>,
    valid: Vec<usize>,
}

impl Sketch {
    /// This many values make the sketch about as large as what its brackets keep.
    pub fn size(rows: usize) -> usize {
        (2 * rows).isqrt().clamp(1, rows.max(1))
    }
}

/// How many of `valid` draws the first `steps` of `size` sketched values stand for.
fn covered(steps: usize, size: usize, valid: usize) -> usize {
    (steps * valid).div_ceil(size)
}

impl<T: Element> Pass<T> for Sketch {
    const NAME: &'static str = "sketch";
    type Part = Part<T>;
    type Output = [T; 2];

    fn cut(&self, _: Place<'_>) -> Result<Self> {
        Ok(self.clone())
    }

    fn partial(&self, chunk: &Draws<'_, T>) -> Result<Part<T>> {
        let size = Self::size(chunk.rows());
        let found = select(chunk, &|n, ranks| {
            ranks.extend((1..=size).map(|steps| covered(steps, size, n) - 1))
        })?;
        Ok(Part {
            values: found.values,
            valid: found.valid,
        })
    }

    fn merge(&self, parts: Vec<Part<T>>) -> Result<Vec<[T; 2]>> {
        let columns = parts[0].valid.len();
        let mut ends = memory::with_capacity(columns * self.groups.len())?;
        for column in 0..columns {
            // Under a sketched value lie at most the draws that lower ones stand for, plus the
            // slack of one step in each part.
            let (mut steps, mut slack) = (Vec::new(), 0);
            for part in &parts {
                let (size, valid) = (part.values.len() / columns, part.valid[column]);
                let values = part.values[column * size..][..size].iter().zip(0..);
                let step = |at| covered(at + 1, size, valid) - covered(at, size, valid);
                let values = values.map(|(&value, at)| (value, step(at)));
                memory::extend(
                    &mut steps,
                    values.filter(|&(value, step)| step > 0 && !value.is_missing()),
                )?;
                slack += valid.div_ceil(size);
            }
            steps.sort_unstable_by(|a, b| a.0.order(&b.0));
            let mut total = 0;
            for step in &mut steps {
                total += step.1;
                step.1 = total;
            }
            for group in &self.groups {
                let ranks = group.iter().map(|rank| rank.among(total.max(1)));
                let (first, last) = (ranks.clone().min().unwrap_or(0), ranks.max().unwrap_or(0));
                let under = &steps[..steps.partition_point(|step| step.1 + slack <= first)];
                let over = &steps[steps.partition_point(|step| step.1 <= last)..];
                ends.push([
                    under.last().map_or(T::LOWEST, |step| step.0),
                    over.first().map_or(T::HIGHEST, |step| step.0),
                ]);
            }
        }
        Ok(ends)
    }
}

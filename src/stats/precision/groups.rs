//! The parent of each draw.

use crate::Result;
use crate::error::ensure;
use crate::runtime::memory;

/// For each draw, the parent that it shares with others: its parameter draw, or its index before
/// resampling. Draws of different parents are independent, unless the parents, in the order of
/// their labels, show that they are a chain.
#[derive(Clone, Debug)]
pub struct Groups {
    codes: Vec<usize>,
    count: usize,
}

impl Groups {
    /// Takes any integer as the label of each draw's parent.
    pub fn new(labels: &[i64]) -> Result<Self> {
        let lowest = labels.iter().copied().min().unwrap_or(0);
        let span = labels
            .iter()
            .map(|label| label.abs_diff(lowest))
            .max()
            .unwrap_or(0);
        let (codes, count) = if span / 2 <= labels.len() as u64 {
            let place = |label: &i64| label.abs_diff(lowest) as usize;
            let (mut ranks, mut count) = (memory::filled(0, span as usize + 1)?, 0);
            labels.iter().for_each(|label| ranks[place(label)] = 1);
            for rank in &mut ranks {
                count += std::mem::replace(rank, count);
            }
            (
                memory::collect(labels.iter().map(|label| ranks[place(label)]))?,
                count,
            )
        } else {
            let mut distinct = memory::copy(labels)?;
            distinct.sort_unstable();
            distinct.dedup();
            let rank = |label| distinct.partition_point(|other| other < label);
            (memory::collect(labels.iter().map(rank))?, distinct.len())
        };
        ensure!(
            count > 1 || labels.len() < 2,
            "groups gives every draw the same parent, which leaves nothing to estimate an error from"
        );
        Ok(Self { codes, count })
    }

    /// For each draw, the rank of its label among the distinct ones.
    pub(crate) fn codes(&self) -> &[usize] {
        &self.codes
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }
}

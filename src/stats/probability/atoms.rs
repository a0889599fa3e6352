//! Interval probabilities of a distribution on finitely many values.
//!
//! A difference of running totals would lose a small atom that lies among large ones. A binary
//! tree of partial sums answers in the same O(log n) by adding alone.

use crate::error::ensure;
use crate::runtime::{memory, threads};
use crate::{Element, Result, Target};

/// One query costs about this many comparisons.
const WORK: usize = 400;

/// The masses of a distribution on finitely many values, in ascending order of those values.
#[derive(Clone, Debug)]
pub struct Masses {
    /// Node `i` is the sum of nodes `2i` and `2i + 1`, and the masses are the second half.
    tree: Vec<f64>,
}

impl Masses {
    /// Takes masses that add up to 1.
    pub fn new(masses: &[f64]) -> Result<Self> {
        let mut tree = memory::filled(0.0, 2 * masses.len())?;
        tree[masses.len()..].copy_from_slice(masses);
        for node in (1..masses.len()).rev() {
            tree[node] = tree[2 * node] + tree[2 * node + 1];
        }
        Ok(Self { tree })
    }

    /// The probability of each cell of `target`, given the ascending `values` that have the masses.
    pub fn probability<T: Element>(&self, values: &[T], target: &Target<'_>) -> Result<Vec<f64>> {
        let (len, tree) = (values.len(), &self.tree);
        ensure!(len > 0 && tree.len() == 2 * len, "each atom needs one mass");
        let probability = |cell: usize| {
            let (first, last) = target.interval(cell).bounds::<T>().within();
            let mut from = len + values.partition_point(|&value| value < first);
            let mut to = len + values.partition_point(|&value| value <= last);
            if (from, to) == (len, 2 * len) {
                return 1.0;
            }
            let mut mass = 0.0;
            while from < to {
                mass += tree[from] * (from % 2) as f64 + tree[to - 1] * (to % 2) as f64;
                (from, to) = (from.div_ceil(2), to / 2);
            }
            mass.min(1.0)
        };
        threads::fill(
            memory::filled(0.0, target.cells())?,
            WORK,
            |(): &mut (), first, results| {
                for (cell, result) in (first..).zip(results) {
                    *result = probability(cell);
                }
                Ok(())
            },
        )
    }
}

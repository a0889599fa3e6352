//! The pass that finds how many draws are beyond a limit that was made without their cluster.

use serde::{Deserialize, Serialize};

use crate::layout::{Matrix, Place};
use crate::runtime::interrupt::sort_by;
use crate::runtime::{memory, threads};
use crate::select::place;
use crate::stats::source::{Pass, only};
use crate::{Draws, Element, Method, Result};

/// Gives that share for each limit of each column. Clusters are `size` neighbouring rows.
#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct LeaveClusterOut {
    pub size: usize,
    pub method: Method,
    /// The probability of each limit, and whether it is a lower one.
    pub limits: Vec<(f64, bool)>,
}

impl LeaveClusterOut {
    fn share_beyond<T: Element>(
        &self,
        column: &[T],
        valid: &mut [T],
        (p, is_lower): (f64, bool),
    ) -> Result<f64> {
        let (n, clusters) = (valid.len(), column.len().div_ceil(self.size));
        if n == 0 {
            return Ok(f64::NAN);
        }
        // The limit of the other clusters is this many of their draws in from the end.
        let others = n - n / clusters;
        let position = self.method.position(p, others).round() as usize;
        let depth = if is_lower {
            position + 1
        } else {
            others - position
        };
        let reach = (depth + self.size).min(n) - 1;
        let last = if is_lower { reach } else { n - 1 - reach };
        place(valid, std::iter::once(last))?;
        let inwards = |value: T| if is_lower { value } else { T::MIRROR - value };
        let rows = column
            .iter()
            .enumerate()
            .filter(|(_, value)| inwards(**value) < inwards(valid[last]));
        let mut tail =
            memory::collect(rows.map(|(row, &value)| (inwards(value), row / self.size)))?;
        sort_by(&mut tail, |a, b| a.0.order(&b.0))?;
        let (mut own, mut seen, mut beyond) = (vec![0; clusters], 0, 0);
        for ties in tail.chunk_by(|a, b| a.0 == b.0) {
            ties.iter().for_each(|&(_, cluster)| own[cluster] += 1);
            seen += ties.len();
            beyond += ties
                .iter()
                .filter(|&&(_, cluster)| seen - own[cluster] < depth)
                .count();
        }
        Ok(beyond as f64 / n as f64)
    }
}

impl<T: Element> Pass<T> for LeaveClusterOut {
    const NAME: &'static str = "leave a cluster out";
    const WHOLE_COLUMNS: bool = true;
    type Part = Vec<f64>;
    type Output = f64;

    fn cut(&self, _: Place<'_>) -> Result<Self> {
        Ok(self.clone())
    }

    fn partial(&self, chunk: &Draws<'_, T>) -> Result<Vec<f64>> {
        let strips = threads::pieces(0..chunk.columns(), Matrix::<T>::LINE);
        memory::concat(threads::map(
            strips,
            20 * chunk.size(),
            |scratch, strip| {
                let mut shares = memory::with_capacity(strip.len() * self.limits.len())?;
                for column in chunk.by_column().read(strip, scratch)? {
                    let mut valid = memory::copy(&column)?;
                    crate::kernels::partition::remove_missing(&mut valid, 0);
                    for &limit in &self.limits {
                        shares.push(self.share_beyond(&column, &mut valid, limit)?);
                    }
                }
                Ok(shares)
            },
        )?)
    }

    fn merge(&self, parts: Vec<Vec<f64>>) -> Result<Vec<f64>> {
        only(parts)
    }
}

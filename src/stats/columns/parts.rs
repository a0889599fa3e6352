//! What one part of the draws contributes to a quantile of them all.

use crate::error::ensure;
use crate::kernels::compare::tally;
use crate::kernels::partition::partition;
use crate::layout::Matrix;
use crate::runtime::{memory, threads};
use crate::{Draws, Element, Result};

/// The draws of a part, as seen from brackets that should each hold a wanted rank.
#[derive(Clone, Debug)]
pub struct Bracketed<T> {
    /// For each column and bracket, how many draws are under its low end, at most its low end,
    /// under its high end, at most its high end, and not NaN.
    pub counts: Vec<[usize; 5]>,
    /// The draws strictly inside each bracket, one bracket after another.
    pub inside: Vec<T>,
}

/// Counts and collects the draws for each pair of `ends`. Every column has equally many pairs.
pub fn bracketed<T: Element>(draws: &Draws<'_, T>, ends: &[[T; 2]]) -> Result<Bracketed<T>> {
    draws.require_values()?;
    ensure!(
        !ends.is_empty() && ends.len().is_multiple_of(draws.columns()),
        "the brackets do not fit the columns"
    );
    let mut brackets = ends.chunks(ends.len() / draws.columns());
    let (mut counts, mut inside) = (memory::with_capacity(ends.len())?, Vec::new());
    let scratch = &mut Default::default();
    for group in threads::pieces(0..draws.columns(), Matrix::<T>::LINE) {
        for (mut list, brackets) in draws
            .by_column()
            .read_valid(group, scratch)?
            .into_iter()
            .zip(&mut brackets)
        {
            for &[low, high] in brackets {
                let (n, to_low) = (list.len(), partition(&mut list, low));
                let (under, over) = list.split_at_mut(to_low);
                let to_high = partition(over, high);
                let kept = high
                    .predecessor()
                    .map_or(0, |last| partition(&mut over[..to_high], last));
                memory::append(&mut inside, &over[..kept])?;
                counts.push([
                    to_low - tally(under, low, low).0,
                    to_low,
                    to_low + kept,
                    to_low + to_high,
                    n,
                ]);
            }
        }
    }
    Ok(Bracketed { counts, inside })
}

//! Cumulative response from draws that differ by MIC.

use super::comparison::Along;
use super::outcomes::{self, Evidence};
use crate::error::ensure;
use crate::kernels::compare::WORD;
use crate::kernels::with_best_instructions;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::{memory, threads};
use crate::stats::nan::require_some;
use crate::stats::precision::assessment::Assessment;
use crate::{Average, Element, Result, Sampling, Source, Target, Weights};

/// The probability of being inside `target` at a position of `along` that is picked with the given
/// `frequencies`. A draw that is missing at any position that can be picked is left out.
pub fn cumulative_response_along<T: Element>(
    draws: &impl Source<T>,
    target: &Target<'_>,
    along: Along,
    frequencies: &[f64],
    sampling: &Sampling<'_>,
) -> Result<Vec<Average>> {
    let (design, rows) = (sampling.check(draws)?, draws.rows());
    let lines = along.lines(target.cells())?;
    ensure!(
        frequencies.len() == along.len,
        "there are {} frequencies for {} positions",
        frequencies.len(),
        along.len
    );
    Weights::new(frequencies)?;
    let total: f64 = frequencies.iter().sum();
    let cells = outcomes::read(draws, target, &design, sampling.nan_policy, false)?;
    let work = lines.saturating_mul(rows).saturating_mul(8 + along.len / 4);
    let found = threads::map(0..lines, work, |(): &mut (), line| {
        let (mut shares, mut evidence) = (memory::filled(0.0, rows)?, Evidence::default());
        for (at, &frequency) in frequencies.iter().enumerate().filter(|it| *it.1 > 0.0) {
            checkpoint(rows)?;
            let cell = &cells[along.cell(line, at)];
            with_best_instructions!(add_where(&mut shares, &cell.within.set, [0.0, frequency]));
            if let Some(valid) = &cell.within.valid {
                with_best_instructions!(add_where(&mut shares, valid, [f64::NAN, 0.0]));
            }
            evidence = evidence.and(cell.evidence);
        }
        with_best_instructions!(shares.iter_mut().for_each(|share| *share /= total));
        let found = evidence.assess(&design, |design| Assessment::of_mean(shares, design))?;
        Ok(Average::of(&found, &design))
    })?;
    require_some(found.iter().any(|it| it.n > 0))?;
    Ok(found)
}

/// Adds to each sum one number if its bit is 0, and another if it is 1.
#[inline(always)]
fn add_where(sums: &mut [f64], words: &[u64], [unset, set]: [f64; 2]) {
    let add = |sums: &mut [f64], word: u64| {
        for (bit, sum) in sums.iter_mut().enumerate() {
            *sum += if word & (1 << bit) == 0 { unset } else { set };
        }
    };
    let (whole, rest) = sums.as_chunks_mut::<WORD>();
    for (sums, &word) in whole.iter_mut().zip(words) {
        add(sums, word);
    }
    add(rest, words.last().copied().unwrap_or(0));
}

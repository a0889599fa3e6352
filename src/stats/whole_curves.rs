//! Questions about each draw as a whole curve.

use super::indicator::{Indicator, Word};
use crate::error::ensure;
use crate::kernels::compare::{WORD, first_bits};
use crate::layout::Scanner;
use crate::runtime::{memory, threads};
use crate::{Closed, Draws, Element, NanPolicy, Result, Target};

/// How many curves are within the target in every column, and how many curves have no NaN.
pub fn curves_within<T: Element>(
    draws: &Draws<'_, T>,
    target: &Target<'_>,
    nan_policy: NanPolicy,
) -> Result<(usize, usize)> {
    draws.require_values()?;
    let words = classify(draws, target)?;
    let count = |bits: fn(&Word) -> u64| words.iter().map(|w| bits(w).count_ones() as usize).sum();
    let complete = count(Word::valid);
    nan_policy.permit(draws, complete < draws.rows())?;
    require_a_curve(complete)?;
    Ok((count(|word| word.within), complete))
}

/// The same draws without the curves that have a NaN.
pub(crate) fn complete_curves<'a, T: Element>(draws: &Draws<'a, T>) -> Result<Draws<'a, T>> {
    let anywhere = Target::new(None, None, Closed::BOTH, draws.columns())?;
    let words = classify(draws, &anywhere)?;
    let mut rows = memory::with_capacity(draws.rows())?;
    rows.extend((0..draws.rows()).filter(|row| words[row / WORD].within >> (row % WORD) & 1 == 1));
    require_a_curve(rows.len())?;
    Ok(draws.with_rows(rows))
}

fn require_a_curve(complete: usize) -> Result<()> {
    ensure!(
        complete > 0,
        "every curve has a NaN or masked value, so none is left; drop the times that are missing"
    );
    Ok(())
}

/// Classifies each curve: NaN if any value is, or else below if any is, or else above if any is.
pub(crate) fn classify<T: Element>(draws: &Draws<'_, T>, target: &Target<'_>) -> Result<Vec<Word>> {
    let (cells, columns) = (target.cells(), draws.columns());
    ensure!(
        cells == columns,
        "{cells} limits do not fit {columns} columns"
    );
    let indicator = Indicator::new(target, columns)?;
    let no_columns = |rows: std::ops::Range<usize>| {
        memory::collect(threads::pieces(rows, WORD).map(|rows| Word {
            below: 0,
            within: first_bits(rows.len()),
            above: 0,
            len: rows.len(),
        }))
    };
    let blocks = draws.blocks(draws.size(), WORD);
    let parts = threads::map(blocks, draws.size(), |scanner: &mut Scanner<T>, block| {
        let mut curves = no_columns(block.lines.clone())?;
        scanner.scan(draws, &block, indicator.thresholds(), &mut |patch| {
            let curves = &mut curves[(patch.rows.start - block.lines.start) / WORD..];
            for column in 0..patch.columns.len() {
                for (curves, word) in curves.iter_mut().zip(indicator.words(patch, column)) {
                    join(curves, word);
                }
            }
            Ok(())
        })?;
        Ok((block.lines.start / WORD, curves))
    })?;
    let mut curves = no_columns(0..draws.rows())?;
    for (first, part) in parts {
        for (curves, part) in curves[first..].iter_mut().zip(part) {
            join(curves, part);
        }
    }
    Ok(curves)
}

#[inline]
fn join(curves: &mut Word, more: Word) {
    let valid = curves.valid() & more.valid();
    curves.below = (curves.below | more.below) & valid;
    curves.within &= more.within;
    curves.above = valid & !(curves.below | curves.within);
}

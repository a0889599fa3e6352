//! Questions about each draw as a whole curve.

use crate::error::ensure;
use crate::kernels::inside::{MISSING, OUTSIDE, flag_rows};
use crate::runtime::memory;
use crate::{Closed, Draws, Element, NanPolicy, Result, Target};

/// How many curves are within the target in every column, and how many curves have no NaN.
pub fn curves_within<T: Element>(
    draws: &Draws<'_, T>,
    target: &Target<'_>,
    nan_policy: NanPolicy,
) -> Result<(usize, usize)> {
    draws.require_values()?;
    let flags = flags(draws, target)?;
    let without = |flag: u8| flags.iter().filter(|&&flags| flags & flag == 0).count();
    let complete = without(MISSING);
    nan_policy.permit(draws, complete < draws.rows())?;
    require_a_curve(complete)?;
    Ok((without(OUTSIDE), complete))
}

/// The same draws without the curves that have a NaN.
pub(crate) fn complete_curves<'a, T: Element>(draws: &Draws<'a, T>) -> Result<Draws<'a, T>> {
    let flags = flags(
        draws,
        &Target::new(None, None, Closed::BOTH, draws.columns())?,
    )?;
    let mut rows = memory::with_capacity(flags.len())?;
    rows.extend((0..flags.len()).filter(|&row| flags[row] & MISSING == 0));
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

fn flags<T: Element>(draws: &Draws<'_, T>, target: &Target<'_>) -> Result<Vec<u8>> {
    let (cells, columns) = (target.cells(), draws.columns());
    ensure!(
        cells == columns,
        "{cells} limits do not fit {columns} columns"
    );
    let bounds = target.bounds::<T>()?;
    let low = memory::collect(bounds.iter().map(|bounds| bounds.within().0))?;
    let high = memory::collect(bounds.iter().map(|bounds| bounds.within().1))?;
    let flags = memory::filled(0, draws.rows())?;
    draws
        .by_row()
        .fold_lines(flags, draws.size(), |items, tile, flags| {
            flag_rows(tile, &low[items.clone()], &high[items], flags);
        })
}

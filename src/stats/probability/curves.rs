//! The draws that can be used as whole curves.

use super::indicator::Indicator;
use crate::error::ensure;
use crate::kernels::compare::WORD;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory;
use crate::runtime::threads::pieces;
use crate::{Closed, Draws, Element, Result, Target};

/// The rows that have no NaN.
pub(crate) fn complete_rows<T: Element>(draws: &Draws<'_, T>) -> Result<Vec<usize>> {
    let anywhere = Target::new(None, None, Closed::BOTH, draws.columns())?;
    let indicator = Indicator::new(&anywhere, draws.columns(), draws.columns())?;
    let mut rows = memory::with_capacity(draws.rows())?;
    let bits = indicator.bits(draws)?.swap_remove(0);
    for part in pieces(0..draws.rows(), 1 << 16) {
        checkpoint(part.len())?;
        rows.extend(part.filter(|row| bits.valid[row / WORD] >> (row % WORD) & 1 == 1));
    }
    ensure!(
        !rows.is_empty(),
        "every curve has a NaN or masked value, so none is left; drop the times that are missing"
    );
    Ok(rows)
}

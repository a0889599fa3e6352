//! The draws that can be used as whole curves.

use super::indicator::Indicator;
use crate::error::ensure;
use crate::kernels::compare::WORD;
use crate::runtime::memory;
use crate::{Closed, Draws, Element, Result, Target};

/// The rows that have no NaN.
pub(crate) fn complete_rows<T: Element>(draws: &Draws<'_, T>) -> Result<Vec<usize>> {
    let anywhere = Target::new(None, None, Closed::BOTH, draws.columns())?;
    let indicator = Indicator::new(&anywhere, draws.columns(), draws.columns())?;
    let mut rows = memory::with_capacity(draws.rows())?;
    let bits = indicator.bits(draws)?.swap_remove(0);
    let complete = |row: &usize| bits.valid[row / WORD] >> (row % WORD) & 1 == 1;
    memory::extend(&mut rows, (0..draws.rows()).filter(complete))?;
    ensure!(
        !rows.is_empty(),
        "every curve has a NaN or masked value, so none is left; drop the times that are missing"
    );
    Ok(rows)
}

//! The part of the draws that can be used as whole curves.

use super::options::Center;
use crate::error::ensure;
use crate::kernels::compare::WORD;
use crate::runtime::memory;
use crate::stats::indicator::Indicator;
use crate::stats::nan::empty_columns;
use crate::{Element, NanPolicy, Result, Source};

/// The columns that have any value, and the rows that have a value in all of those.
pub(super) struct Complete {
    pub rows: Vec<usize>,
    /// The columns, unless they are all of them.
    columns: Option<Vec<usize>>,
    width: usize,
}

impl Complete {
    pub fn find<T: Element>(draws: &impl Source<T>, nan_policy: NanPolicy) -> Result<Self> {
        let (mut rows, mut columns) = (complete_rows(draws)?, None);
        nan_policy.permit(draws, rows.len() < draws.rows())?;
        if rows.is_empty() {
            let empty = empty_columns(draws)?;
            let kept = memory::collect((0..empty.len()).filter(|&column| !empty[column]))?;
            rows = complete_rows(&draws.with_columns(memory::copy(&kept)?))?;
            columns = Some(kept);
        }
        ensure!(
            !rows.is_empty(),
            "every curve has a NaN or masked value, so none is left; drop the times that are missing"
        );
        Ok(Self {
            rows,
            columns,
            width: draws.columns(),
        })
    }

    pub fn view<T: Element, S: Source<T>>(&self, draws: &S) -> Result<S> {
        let draws = draws.with_rows(memory::copy(&self.rows)?);
        match &self.columns {
            Some(columns) => Ok(draws.with_columns(memory::copy(columns)?)),
            None => Ok(draws),
        }
    }

    /// The values of `curve` at the complete columns, which are put in `room` if need be.
    pub fn narrow<'a>(&self, curve: &'a [f64], room: &'a mut Vec<f64>) -> Result<&'a [f64]> {
        let Some(columns) = self.columns.as_ref().filter(|_| curve.len() == self.width) else {
            return Ok(curve);
        };
        memory::extend(room, columns.iter().map(|&column| curve[column]))?;
        Ok(room)
    }

    pub fn narrow_center<'a>(
        &self,
        center: Center<'a>,
        room: &'a mut Vec<f64>,
    ) -> Result<Center<'a>> {
        match center {
            Center::Curve(curve) => self.narrow(curve, room).map(Center::Curve),
            statistic => Ok(statistic),
        }
    }

    /// Turns rows of the complete columns into rows of all of them, with NaN for the others.
    pub fn widen<V: Element>(&self, values: &mut Vec<V>) -> Result<()> {
        if let Some(columns) = &self.columns {
            let len = values.len() / columns.len() * self.width;
            let mut wide = memory::filled(V::NAN.unwrap_or_default(), len)?;
            for (wide, row) in (wide.chunks_mut(self.width)).zip(values.chunks(columns.len())) {
                (columns.iter().zip(row)).for_each(|(&column, &value)| wide[column] = value);
            }
            *values = wide;
        }
        Ok(())
    }
}

fn complete_rows<T: Element>(draws: &impl Source<T>) -> Result<Vec<usize>> {
    let mut rows = memory::with_capacity(draws.rows())?;
    let bits = draws.bits(&Indicator::anywhere(draws.columns(), draws.columns())?)?;
    let complete = |row: &usize| bits[0].valid[row / WORD] >> (row % WORD) & 1 == 1;
    memory::extend(&mut rows, (0..draws.rows()).filter(complete))?;
    Ok(rows)
}

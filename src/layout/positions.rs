//! Where one chunk lies among all the rows and columns.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::runtime::memory;

/// Rows or columns in ascending order, as runs of neighbours.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(crate) struct Positions(Vec<Range<usize>>);

impl Positions {
    pub fn all(len: usize) -> Self {
        Self(std::iter::once(0..len).collect())
    }

    /// Adds positions that come after those so far.
    pub fn push(&mut self, run: Range<usize>) -> Result<()> {
        match self.0.last_mut() {
            _ if run.is_empty() => {}
            Some(last) if last.end == run.start => last.end = run.end,
            _ => memory::push(&mut self.0, run)?,
        }
        Ok(())
    }

    pub fn runs(&self) -> &[Range<usize>] {
        &self.0
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(Range::len).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().cloned().flatten()
    }

    /// The share of these positions in `values`, which has `each` for every position.
    pub fn pick<V: Copy>(&self, values: &[V], each: usize) -> Result<Vec<V>> {
        let mut picked = memory::with_capacity(self.len() * each)?;
        for run in &self.0 {
            memory::append(&mut picked, &values[run.start * each..run.end * each])?;
        }
        Ok(picked)
    }
}

/// The rows and columns of one chunk.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub rows: &'a Positions,
    pub columns: &'a Positions,
}

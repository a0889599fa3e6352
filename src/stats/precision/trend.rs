//! Whether draws are sorted. Sorting destroys the order in which they were made, so what looks
//! like dependence in them says nothing.

use serde::{Deserialize, Serialize};

use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory::Scratch;
use crate::runtime::threads::pieces;
use crate::{Draws, Element, Result};

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub(crate) struct Trend {
    /// The first and last values, if there are any.
    pub ends: Option<[f64; 2]>,
    pub rose: bool,
    pub fell: bool,
}

impl Trend {
    pub const UNSORTED: Self = Self {
        ends: None,
        rose: true,
        fell: true,
    };

    /// The trend of one column, which is read only until it has gone both ways.
    pub fn of<T: Element>(draws: &Draws<'_, T>, column: usize) -> Result<Self> {
        let (mut trend, scratch) = (Self::default(), &mut Scratch::default());
        for rows in pieces(0..draws.rows(), 64) {
            checkpoint(rows.len())?;
            let tile = draws.by_column().tile(column..column + 1, rows, scratch);
            for value in tile.line(0).iter().filter(|value| !value.is_missing()) {
                trend.append(Self {
                    ends: Some([value.to_f64(); 2]),
                    ..Self::default()
                });
                if !trend.is_sorted() {
                    return Ok(trend);
                }
            }
        }
        Ok(trend)
    }

    pub fn is_sorted(&self) -> bool {
        !(self.rose && self.fell)
    }

    #[inline]
    pub fn append(&mut self, next: Self) {
        self.rose |= next.rose;
        self.fell |= next.fell;
        match (&mut self.ends, next.ends) {
            (Some([_, last]), Some([first, new_last])) => {
                self.rose |= first > *last;
                self.fell |= first < *last;
                *last = new_last;
            }
            (ends, next) => *ends = ends.or(next),
        }
    }
}

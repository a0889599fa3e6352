//! The least and greatest value of each column.

use serde::{Deserialize, Serialize};

use crate::layout::{Block, Place, WIDE};
use crate::runtime::memory::{self, Scratch};
use crate::stats::source::{Pass, merge_each};
use crate::{Draws, Element, Result};

#[derive(Deserialize, Serialize)]
pub(crate) struct Envelope;

#[inline]
fn widen(ends: &mut [f64; 2], [low, high]: [f64; 2]) {
    ends[0] = if low < ends[0] { low } else { ends[0] };
    ends[1] = if high > ends[1] { high } else { ends[1] };
}

impl<T: Element> Pass<T> for Envelope {
    const NAME: &'static str = "envelope";
    type Part = Vec<[f64; 2]>;
    type Output = [f64; 2];

    fn cut(&self, _: Place<'_>) -> Result<Self> {
        Ok(Self)
    }

    fn partial(&self, chunk: &Draws<'_, T>) -> Result<Self::Part> {
        let mut all = memory::filled([f64::INFINITY, f64::NEG_INFINITY], chunk.columns())?;
        let block = Block {
            lines: 0..chunk.rows(),
            items: 0..chunk.columns(),
        };
        let shape = (WIDE.div_ceil(chunk.columns()), WIDE);
        (chunk.by_row()).visit(&block, shape, &mut Scratch::default(), |at, tile| {
            for line in tile.lines() {
                let pairs = all[at.items.clone()].iter_mut().zip(line);
                pairs.for_each(|(ends, value)| widen(ends, [value.to_f64(); 2]));
            }
            Ok(())
        })?;
        Ok(all)
    }

    fn merge(&self, parts: Vec<Self::Part>) -> Result<Self::Part> {
        Ok(merge_each(parts, widen))
    }
}

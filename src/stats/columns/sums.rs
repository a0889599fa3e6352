//! The pass behind every mean and SD.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::kernels::math::logarithms;
use crate::kernels::moments::{self, BLOCK, Moments, add_block};
use crate::kernels::sums::sum;
use crate::layout::{Block, Place, WIDE};
use crate::runtime::interrupt::checkpoint;
use crate::runtime::{memory, threads};
use crate::stats::source::Pass;
use crate::{Draws, Element, Result};

/// Rows are summed in at most this many chunks, whose boundaries depend on their number alone.
const MAX_CHUNKS: usize = 64;

/// The [`Moments`] of each column.
#[derive(Deserialize, Serialize)]
pub(crate) struct Sums<'a> {
    /// What each value is multiplied by.
    pub unit: f64,
    pub log: bool,
    /// The positive weight of each row, if they are not all 1.
    pub weights: Option<Cow<'a, [f64]>>,
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Part {
    columns: Vec<Moments>,
    weight: f64,
}

pub(super) fn cut_weights<'a>(
    all: Option<&[f64]>,
    place: Place<'_>,
) -> Result<Option<Cow<'a, [f64]>>> {
    all.map(|all| place.rows.pick(all, 1).map(Cow::Owned))
        .transpose()
}

impl<T: Element> Pass<T> for Sums<'_> {
    const NAME: &'static str = "sums";
    type Part = Part;
    type Output = Moments;

    fn cut(&self, place: Place<'_>) -> Result<Self> {
        let weights = cut_weights(self.weights.as_deref(), place)?;
        Ok(Self { weights, ..*self })
    }

    fn partial(&self, chunk: &Draws<'_, T>) -> Result<Part> {
        accumulate(chunk, self.unit, self.log, self.weights.as_deref())
    }

    fn merge(&self, parts: Vec<Part>) -> Result<Vec<Moments>> {
        Ok(joined(parts, 1)?.columns)
    }
}

/// Joins stretches of rows, each of which is `strips` parts side by side.
fn joined(mut parts: Vec<Part>, strips: usize) -> Result<Part> {
    if parts.len() == 1 {
        return Ok(parts.swap_remove(0));
    }
    let width = parts[..strips].iter().map(|part| part.columns.len()).sum();
    let (mut columns, mut weight) = (memory::filled(Moments::default(), width)?, 0.0);
    for stretch in parts.chunks(strips) {
        let added = stretch.iter().flat_map(|part| &part.columns);
        for (column, &added) in columns.iter_mut().zip(added) {
            column.join(weight, added, stretch[0].weight);
        }
        weight += stretch[0].weight;
    }
    Ok(Part { columns, weight })
}

fn accumulate<T: Element>(
    draws: &Draws<'_, T>,
    unit: f64,
    log: bool,
    weights: Option<&[f64]>,
) -> Result<Part> {
    let (matrix, work) = (draws.by_row(), draws.size() * if log { 16 } else { 2 });
    let chunks = threads::split(draws.rows(), MAX_CHUNKS, 4 * BLOCK);
    let strips = threads::split(
        draws.columns(),
        threads::tasks_for(work).div_ceil(chunks.len()),
        16,
    );
    let blocks = Block::grid(&chunks, &strips);
    memory::require_room::<Moments>((chunks.len() + 1) * draws.columns())?;
    let width = if matrix.is_contiguous() && !log {
        WIDE
    } else {
        32
    };
    let weight =
        |rows: std::ops::Range<usize>| weights.map_or(rows.len() as f64, |w| sum(&w[rows]));
    let parts = threads::map(
        blocks,
        work,
        |(copy, logs, state), Block { lines, items }| {
            let (mut columns, mut before) = (memory::filled(Moments::default(), items.len())?, 0.0);
            for strip in matrix.strips(items.clone(), width) {
                let columns = &mut columns[strip.start - items.start..];
                before = 0.0;
                for rows in threads::pieces(lines.clone(), BLOCK) {
                    checkpoint(rows.len() * strip.len())?;
                    let tile = matrix.tile(rows.clone(), strip.clone(), copy);
                    let totals = (before, weight(rows.clone()));
                    let block = moments::Block {
                        unit,
                        weights: weights.map(|w| &w[rows]),
                        totals,
                    };
                    match log {
                        true => add_block(logarithms(tile, logs), block, columns, state),
                        false => add_block(tile, block, columns, state),
                    }
                    before += totals.1;
                }
            }
            Ok(Part {
                columns,
                weight: before,
            })
        },
    )?;
    joined(parts, strips.len())
}

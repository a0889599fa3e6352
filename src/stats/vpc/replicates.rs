//! The percentiles and censored shares of each replicate, in each cell.

use super::{CheckOptions, Correction, Study};
use crate::error::ensure;
use crate::kernels::compare::tally;
use crate::kernels::tile::Tile;
use crate::runtime::memory::{self, Scratch};
use crate::runtime::threads;
use crate::stats::flaws::Flaw;
use crate::table::cells::Cells;
use crate::{Draws, Element, Error, Method, NanPolicy, Result, quantiles};

/// What becomes of a value beyond a limit of quantification. Either way its share is counted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Censoring {
    /// It is taken as infinite.
    Applied,
    /// It stays as it is.
    Counted,
}

pub(super) struct Summariser<'a> {
    study: &'a Study<'a>,
    options: &'a CheckOptions<'a>,
    cells: Cells,
    /// The cell of each observation.
    pub members: Vec<u32>,
    sizes: Vec<f64>,
    items: Vec<Item>,
}

/// What is done to the values of one observation.
#[derive(Clone, Copy)]
struct Item {
    factor: f64,
    shift: f64,
    limits: [f64; 2],
}

impl Item {
    #[inline(always)]
    fn corrected(&self, value: f64) -> f64 {
        value * self.factor + self.shift
    }

    #[inline(always)]
    fn censored(&self, value: f64) -> f64 {
        match self.limits {
            [lower, _] if value < lower => f64::NEG_INFINITY,
            [_, upper] if value > upper => f64::INFINITY,
            _ => self.corrected(value),
        }
    }
}

impl<'a> Summariser<'a> {
    pub fn new(
        study: &'a Study<'a>,
        members: Vec<u32>,
        cells: usize,
        options: &'a CheckOptions<'a>,
    ) -> Result<Self> {
        let mut sizes = memory::zeroed(cells)?;
        members.iter().for_each(|&cell| sizes[cell as usize] += 1.0);
        let cells = Cells::new(memory::copy(&members)?, cells)?;
        let mut medians = Vec::new();
        if let Some(predictions) = study.predictions() {
            if let Some(row) = predictions.iter().position(|it| !it.is_finite()) {
                ensure!(
                    false,
                    "prediction must be finite, but observation {row} has {}",
                    predictions[row]
                );
            }
            let median = |draws: &Draws<'_, f64>| percentiles(draws, &[0.5], Method::Median);
            cells.summarise(predictions, &median, &mut Vec::new(), &mut medians)?;
        }
        let item = |(row, &cell): (usize, &u32)| {
            let (factor, shift) = match study.correction {
                None => (1.0, 0.0),
                Some(Correction::Difference(own)) => (1.0, medians[cell as usize] - own[row]),
                Some(Correction::Ratio(own)) => {
                    (ratio(medians[cell as usize], own[row], row)?, 0.0)
                }
            };
            let limits = [
                study.lower_limits.map_or(f64::NEG_INFINITY, |it| it[row]),
                study.upper_limits.map_or(f64::INFINITY, |it| it[row]),
            ];
            Ok(Item {
                factor,
                shift,
                limits,
            })
        };
        let items = memory::try_collect(members.iter().enumerate().map(item))?;
        Ok(Self {
            study,
            options,
            cells,
            members,
            sizes,
            items,
        })
    }

    /// The observations as they are summarised.
    pub fn observations(&self) -> Result<Vec<f64>> {
        let pairs = self.items.iter().zip(self.study.observed);
        memory::collect(pairs.map(|(item, &value)| item.censored(value)))
    }

    /// For each replicate, a row of cells for each percentile and then for each censored share.
    pub fn of<T: Element>(
        &self,
        replicates: &Draws<'_, T>,
        censoring: Censoring,
    ) -> Result<Vec<f64>> {
        let sides = [
            self.study.lower_limits.is_some(),
            self.study.upper_limits.is_some(),
        ];
        let is_censored = sides != [false; 2];
        let statistics = |draws: &Draws<'_, f64>| {
            percentiles(draws, self.options.percentiles, self.options.method)
        };
        let batches = threads::pieces(0..replicates.rows(), self.cells.batch());
        type Buffers<T> = (Scratch<T>, Vec<f64>);
        let parts = threads::map(
            batches,
            16 * replicates.size(),
            |(copy, buffer): &mut Buffers<T>, rows| {
                replicates.by_row().reserve_tile(rows.len(), copy)?;
                let tile = replicates
                    .by_row()
                    .tile(rows, 0..replicates.columns(), copy);
                let (items, mut found) = (&self.items[..tile.width()], Vec::new());
                let corrected = |item: usize, value| items[item].corrected(value);
                if is_censored && censoring == Censoring::Applied {
                    let censored = |item: usize, value| items[item].censored(value);
                    self.cells
                        .summarise_with(tile, censored, &statistics, buffer, &mut found)?;
                    // Between a value under the one limit and one over the other.
                    found
                        .iter_mut()
                        .filter(|it| it.is_nan())
                        .for_each(|it| *it = f64::NEG_INFINITY);
                } else {
                    self.cells
                        .summarise_with(tile, corrected, &statistics, buffer, &mut found)?;
                    let copied = &buffer[..tile.height() * tile.width()];
                    ensure!(
                        tally(copied, f64::MIN, f64::MAX) == (copied.len(), copied.len()),
                        "{OVERFLOW}"
                    );
                }
                match is_censored {
                    true => self.with_shares(tile, &found, sides),
                    false => Ok(found),
                }
            },
        );
        match parts {
            Ok(parts) => memory::concat(parts),
            // That error is about a copy, so the value is looked for in the caller's array.
            Err(Error::Invalid(_) | Error::Column { .. }) => {
                let advice = "find out why the simulation failed there";
                Flaw::Missing.refuse(replicates, advice)?;
                Flaw::Infinite.refuse(replicates, advice)?;
                Err(Error::Invalid(OVERFLOW.into()))
            }
            Err(error) => Err(error),
        }
    }

    /// Each line's `percentiles`, followed by its shares beyond the limits on the given `sides`.
    fn with_shares<T: Element>(
        &self,
        tile: Tile<'_, T>,
        percentiles: &[f64],
        sides: [bool; 2],
    ) -> Result<Vec<f64>> {
        let (mut found, mut counts) = (Vec::new(), memory::zeroed::<[u32; 2]>(self.sizes.len())?);
        for (line, percentiles) in tile
            .lines()
            .zip(percentiles.chunks(percentiles.len() / tile.height()))
        {
            counts.fill([0; 2]);
            for ((value, item), &cell) in line.iter().zip(&self.items).zip(&self.members) {
                let [under, over] = &mut counts[cell as usize];
                *under += u32::from(value.to_f64() < item.limits[0]);
                *over += u32::from(value.to_f64() > item.limits[1]);
            }
            memory::append(&mut found, percentiles)?;
            for side in (0..2).filter(|&side| sides[side]) {
                let shares = counts.iter().zip(&self.sizes);
                memory::extend(
                    &mut found,
                    shares.map(|(count, size)| f64::from(count[side]) / size),
                )?;
            }
        }
        Ok(found)
    }
}

const OVERFLOW: &str = "a corrected value overflows; rescale the values or the predictions";

fn percentiles(draws: &Draws<'_, f64>, probabilities: &[f64], method: Method) -> Result<Vec<f64>> {
    quantiles(draws, probabilities, method, None, Some(NanPolicy::Raise))?.into_f64()
}

/// The factor that brings a value to the `median` prediction from its `own`.
fn ratio(median: f64, own: f64, row: usize) -> Result<f64> {
    // A whole bin of zeros, as before the first dose, needs no correction.
    if own == 0.0 && median == 0.0 {
        return Ok(1.0);
    }
    ensure!(
        own > 0.0 && median > 0.0,
        "prediction must be positive, but observation {row} has {own} in a bin whose median is \
         {median}; give samples from before the first dose a bin of their own or drop them, and \
         for logarithms pass log=True"
    );
    Ok(median / own)
}

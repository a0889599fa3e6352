//! The largest scaled distance of each curve from a centre.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::options::{require_center, require_len};
use crate::kernels::deviation::{Reference, raise_maxima};
use crate::kernels::math::logarithms;
use crate::kernels::tile::Tile;
use crate::layout::{Block, Matrix, Place, WIDE};
use crate::runtime::{memory, threads};
use crate::stats::columns::moments::{Reading, Summary, summarise};
use crate::stats::flaws::Flaw;
use crate::stats::nan::OMIT_ADVICE;
use crate::stats::source::{Each, Pass, merge_each};
use crate::{Draws, Element, Error, Number, Outline, Result, Side, Source};

/// For each draw, the maximum over columns of `|value - center| / scale`.
///
/// A column with scale 0 is left out, and is an error unless every draw equals its centre.
pub fn max_deviation<T: Element>(
    draws: &impl Source<T>,
    center: &[f64],
    scale: &[f64],
) -> Result<Vec<f64>> {
    draws.require_values()?;
    require_center(draws, center, |_| true)?;
    require_scale(draws, scale)?;
    let mut center = memory::copy(center)?;
    let unscaled = memory::collect((0..scale.len()).filter(|&c| scale[c] == 0.0))?;
    if !unscaled.is_empty() {
        let summaries = summarise(
            &draws.with_columns(memory::copy(&unscaled)?),
            Reading::default(),
        )?;
        for (column, summary) in unscaled.into_iter().zip(summaries) {
            if !summary.mean.is_finite() {
                refuse_not_finite(draws)?;
            }
            let constant = constant_on::<T>(center[column], &summary);
            center[column] = constant.ok_or_else(|| zero_scale_error(draws, column))?;
        }
    }
    maxima(draws, &center, scale, Side::Both, false)
}

pub(crate) fn require_scale(draws: &Outline, scale: &[f64]) -> Result<()> {
    require_len(draws, "scale", scale)?;
    match scale.iter().position(|s| !(0.0..f64::INFINITY).contains(s)) {
        Some(column) => Err(draws.column_error(
            column,
            &format!("the scale is {}", scale[column]),
            "it must be finite and not negative",
        )),
        None => Ok(()),
    }
}

/// The value of a column whose every draw equals `center`, at the precision of the draws.
pub(crate) fn constant_on<T: Element>(center: f64, summary: &Summary) -> Option<f64> {
    let (below, above) = T::neighbours(Number::Float(center));
    let center = below.filter(|_| below == above).map(T::to_f64);
    summary.constant.filter(|&value| Some(value) == center)
}

pub(crate) fn zero_scale_error(draws: &Outline, column: usize) -> Error {
    draws.column_error(
        column,
        "the scale is 0 but draws differ from the center",
        "pass a scale that is positive there, or leave that time out",
    )
}

/// Names the NaN among the draws or, if there is none, the infinities.
pub(crate) fn refuse_not_finite<T: Element>(draws: &impl Source<T>) -> Result<()> {
    Flaw::Missing.refuse(draws, OMIT_ADVICE)?;
    Flaw::Infinite.refuse(draws, "a deviation needs finite curves")
}

/// The maxima, given that the draws equal `center` wherever `scale` is 0. For one `side` they are
/// signed, and positive towards it. With `log`, the centre is that of the logarithms.
pub(crate) fn maxima<T: Element>(
    draws: &impl Source<T>,
    center: &[f64],
    scale: &[f64],
    side: Side,
    log: bool,
) -> Result<Vec<f64>> {
    if side != Side::Both && scale.contains(&0.0) && scale.iter().any(|&scale| scale > 0.0) {
        // A deviation of 0 could be the largest signed one, so these columns must really go.
        let columns = memory::collect((0..scale.len()).filter(|&column| scale[column] > 0.0))?;
        let kept = |all: &[f64]| memory::collect(columns.iter().map(|&column| all[column]));
        let (center, scale) = (kept(center)?, kept(scale)?);
        return maxima(&draws.with_columns(columns), &center, &scale, side, log);
    }
    let sign = if side == Side::Lower { -1.0 } else { 1.0 };
    let divisors = memory::collect(scale.iter().map(|&s| if s == 0.0 { 1.0 } else { sign * s }))?;
    let maxima = draws.run(Maxima {
        center: center.into(),
        divisors,
        signed: side != Side::Both,
        log,
    })?;
    let Some(row) = maxima.iter().position(|maximum| maximum.is_infinite()) else {
        return Ok(maxima);
    };
    refuse_not_finite(draws)?;
    Err(Error::Invalid(format!(
        "the deviation of draw {row} overflows; rescale the curves or use a larger scale"
    )))
}

/// The largest of `(value - center) / divisor` in each row, or of its size unless `signed`.
#[derive(Deserialize, Serialize)]
pub(crate) struct Maxima<'a> {
    center: Cow<'a, [f64]>,
    divisors: Vec<f64>,
    signed: bool,
    log: bool,
}

impl<T: Element> Pass<T> for Maxima<'_> {
    const NAME: &'static str = "maxima";
    const EACH: Each = Each::Row;
    type Part = Vec<f64>;
    type Output = f64;

    fn cut(&self, place: Place<'_>) -> Result<Self> {
        Ok(Self {
            center: place.columns.pick(&self.center, 1)?.into(),
            divisors: place.columns.pick(&self.divisors, 1)?,
            ..*self
        })
    }

    fn partial(&self, chunk: &Draws<'_, T>) -> Result<Vec<f64>> {
        row_maxima(chunk, self)
    }

    fn merge(&self, parts: Vec<Vec<f64>>) -> Result<Vec<f64>> {
        Ok(merge_each(parts, |a, b| *a = a.max(b)))
    }
}

fn row_maxima<T: Element>(draws: &Draws<'_, T>, pass: &Maxima<'_>) -> Result<Vec<f64>> {
    let (center, divisors, log) = (&pass.center[..], &pass.divisors, pass.log);
    let ordinary = divisors
        .iter()
        .all(|scale| (1e-100..1e100).contains(&scale.abs()));
    let inverses = memory::collect(divisors.iter().map(|scale| scale.recip()))?;
    let reference = |first: usize| Reference {
        center: &center[first..],
        scale: &divisors[first..],
        inverse: ordinary.then(|| &inverses[first..]),
        signed: pass.signed,
    };
    let (by_row, by_column, work) = (
        draws.by_row(),
        draws.by_column(),
        draws.size() * if log { 16 } else { 2 },
    );
    let mut blocks = draws.blocks(work, Matrix::<T>::LINE, 1);
    if blocks.iter().any(|block| block.lines.len() > 4096) {
        // Strips of columns each need their own maxima, so many rows are shared out instead.
        let rows = threads::split(draws.rows(), blocks.len(), Matrix::<T>::LINE);
        blocks = Block::grid(&rows, &threads::split(draws.columns(), 1, 1));
    }
    memory::require_room::<f64>(
        blocks.iter().map(|block| block.lines.len()).sum::<usize>() + draws.rows(),
    )?;
    let parts = threads::map(blocks, work, |(scratch, logs), block| {
        let (first, mut maxima) = (
            block.lines.start,
            memory::filled(f64::NEG_INFINITY, block.lines.len())?,
        );
        let mut raise = |at: Block, tile: Tile<'_, T>, across: bool| {
            let maxima = &mut maxima[at.lines.start - first..at.lines.end - first];
            match log {
                true => raise_maxima(
                    logarithms(tile, logs),
                    across,
                    reference(at.items.start),
                    maxima,
                ),
                false => raise_maxima(tile, across, reference(at.items.start), maxima),
            }
            Ok(())
        };
        if draws.prefers_columns(block.items.len(), 8) {
            let shape = if by_column.is_contiguous() && !log {
                (64, 1024)
            } else {
                by_column.long_tiles()
            };
            by_column.visit(&block.transposed(), shape, scratch, |at, tile| {
                raise(at.transposed(), tile, false)
            })?;
        } else {
            let shape = (
                if by_row.is_contiguous() && !log {
                    256
                } else {
                    8
                },
                WIDE,
            );
            by_row.visit(&block, shape, scratch, |at, tile| raise(at, tile, true))?;
        }
        Ok((first, maxima))
    })?;
    let mut maxima: Vec<f64> = Vec::new();
    for (first, part) in parts {
        match maxima.len() {
            0 => maxima = part,
            len if len == first => memory::append(&mut maxima, &part)?,
            _ => (maxima[first..].iter_mut().zip(part)).for_each(|(a, b)| *a = a.max(b)),
        }
    }
    Ok(maxima)
}

//! Bands that hold whole curves: a centre, plus or minus a multiple of a scale.

use std::ops::Range;

use super::deviation::{constant_on, maxima, not_finite_error, require_scale, zero_scale_error};
use super::options::require_center;
use crate::error::ensure;
use crate::kernels::compare::tally;
use crate::kernels::math::logarithm;
use crate::layout::{Block, Matrix};
use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory::{self, Scratch};
use crate::runtime::threads;
use crate::stats::columns::moments::{Reading, Summary, summarise, zeros};
use crate::stats::probability::curves::complete_rows;
use crate::{BandOptions, Center, Draws, Element, Method, NanPolicy, Result, Side, quantiles};

/// Makes the median absolute deviation of normal draws estimate their SD. R's `mad` has it too.
const MAD_TO_SD: f64 = 1.4826;

/// The spread that a simultaneous band is a multiple of.
#[derive(Clone, Copy, Debug)]
pub enum Scale<'a> {
    /// The SD of the draws about their mean, with divisor n - 1.
    Sd,
    /// 1.4826 times their median absolute deviation from their median.
    Mad,
    /// One value for each column.
    Curve(&'a [f64]),
}

/// How deviations are measured.
#[derive(Clone, Copy, Debug)]
pub struct Deviation<'a> {
    /// What they are measured from, in the units of the draws.
    pub center: Center<'a>,
    /// What they are divided by.
    pub scale: Scale<'a>,
    /// Whether they and the scale are differences of logarithms.
    pub log: bool,
}

/// A band for each level, and what it was made from.
#[derive(Clone, Debug)]
pub struct SimultaneousBand {
    /// The limits, in the order that [`BandOptions`] gives.
    pub limits: Vec<f64>,
    /// The reference curve.
    pub center: Vec<f64>,
    /// The scale, which is 0 where every draw equals the centre.
    pub scale: Vec<f64>,
    /// The multiple of the scale for each level.
    pub critical_values: Vec<f64>,
    /// The largest deviation of each curve that was used.
    pub max_deviations: Vec<f64>,
    /// How many curves were left out for having a NaN.
    pub omitted: usize,
    /// The highest level that leaves out less than one draw, and the number of draws.
    pub unresolved: Option<(f64, usize)>,
}

/// The bands that hold each level's share of the curves at every column at once.
pub fn simultaneous_band<T: Element>(
    draws: &Draws<'_, T>,
    options: &BandOptions<'_>,
    deviation: &Deviation<'_>,
) -> Result<SimultaneousBand> {
    options.check(draws)?;
    if options.nan_policy == NanPolicy::Raise && options.weights.is_none() {
        return band(draws, options, deviation);
    }
    let mut rows = complete_rows(draws)?;
    let omitted = draws.rows() - rows.len();
    options.nan_policy.permit(draws, omitted > 0)?;
    if let Some(weights) = options.weights {
        let weights = weights.of(draws)?;
        rows.retain(|&row| weights[row] > 0.0);
    }
    let weights = options
        .weights
        .map(|weights| weights.at(&rows))
        .transpose()?;
    let options = BandOptions {
        weights: weights.as_ref(),
        nan_policy: NanPolicy::Raise,
        ..*options
    };
    let band = band(&draws.with_rows(rows), &options, deviation)?;
    Ok(SimultaneousBand { omitted, ..band })
}

fn band<T: Element>(
    draws: &Draws<'_, T>,
    options: &BandOptions<'_>,
    &Deviation { center, scale, log }: &Deviation<'_>,
) -> Result<SimultaneousBand> {
    if log {
        require_positive(draws)?;
    }
    let summaries = summarise(
        draws,
        Reading {
            log,
            weights: options.weights,
        },
    )?;
    if summaries.iter().any(|column| !column.mean.is_finite()) {
        return Err(not_finite_error(draws));
    }
    ensure!(
        draws.rows() > 1 || matches!(scale, Scale::Curve(_)),
        "one draw has no spread to estimate; pass more draws, or a scale"
    );
    let mut scale = match scale {
        Scale::Sd => memory::collect(summaries.iter().map(|column| column.sd))?,
        Scale::Mad => mads(draws, options, log)?,
        Scale::Curve(curve) => memory::copy(curve)?,
    };
    let mut center = match center {
        Center::Mean => memory::collect(summaries.iter().map(|column| column.mean))?,
        center => options.center(draws, center, log)?,
    };
    require_center(draws, &center)?;
    require_scale(draws, &scale)?;
    pin_constants(draws, &summaries, log, &mut center, &mut scale)?;

    let origin = memory::collect(center.iter().map(|&c| if log { logarithm(c) } else { c }))?;
    let max_deviations = maxima(draws, &origin, &scale, options.side, log)?;
    let all = Draws::from_slice(&max_deviations)?;
    let critical_values = quantiles(
        &all,
        options.levels,
        Method::NearestRank,
        options.weights,
        None,
    )?;
    let mut band = SimultaneousBand {
        limits: Vec::new(),
        critical_values: critical_values.into_f64()?,
        unresolved: options.unresolved(1.0, draws.rows()),
        omitted: 0,
        center,
        scale,
        max_deviations,
    };
    band.set_limits(draws, options.side, log)?;
    if let Some(at) = band.limits.iter().position(|limit| !limit.is_finite()) {
        let column = at % draws.columns();
        return Err(draws.column_error(column, "a limit overflows", "rescale the curves"));
    }
    Ok(band)
}

/// A logarithm needs positive draws, but a time at which all of them are 0 can be left out.
fn require_positive<T: Element>(draws: &Draws<'_, T>) -> Result<()> {
    let advice =
        "use the plain scale, or method=\"rank\", which also keeps a band from going negative";
    let zeros = zeros(draws, advice)?;
    match zeros
        .iter()
        .position(|counts| counts.within > 0 && counts.above > 0)
    {
        Some(column) => {
            Err(draws.column_error(column, "some draws are 0, which has no logarithm,", advice))
        }
        None => Ok(()),
    }
}

/// Gives no width to the columns where every draw equals the centre.
fn pin_constants<T: Element>(
    draws: &Draws<'_, T>,
    summaries: &[Summary],
    log: bool,
    center: &mut [f64],
    scale: &mut [f64],
) -> Result<()> {
    for (column, summary) in summaries.iter().enumerate() {
        match constant_on::<T>(center[column], summary) {
            Some(value) => (center[column], scale[column]) = (value, 0.0),
            None if scale[column] == 0.0 => return Err(zero_scale_error(draws, column)),
            None if log && (center[column] <= 0.0 || summary.constant == Some(0.0)) => {
                let advice = "on the log scale they must be both positive or both 0";
                return Err(draws.column_error(
                    column,
                    "the center does not fit the draws",
                    advice,
                ));
            }
            None => {}
        }
    }
    Ok(())
}

impl SimultaneousBand {
    /// Sets the limits to centre -/+ critical value x scale, moved out by the last place or so
    /// where rounding would leave out a curve that counts as inside.
    fn set_limits<T: Element>(
        &mut self,
        draws: &Draws<'_, T>,
        side: Side,
        log: bool,
    ) -> Result<()> {
        let (columns, scratch) = (self.center.len(), &mut Scratch::default());
        let signs = [-1.0, 1.0].into_iter().zip(side.ends()).filter(|end| end.1);
        self.limits = memory::with_capacity(2 * self.critical_values.len() * columns)?;
        for (sign, _) in signs {
            for &critical in &self.critical_values {
                // A value beyond a limit has at least the deviation of that column's half-width,
                // less what the logarithm and its inverse can lose.
                let (start, mut on_the_edge) = (self.limits.len(), critical);
                self.limits
                    .extend(self.center.iter().zip(&self.scale).map(|(center, &scale)| {
                        let half_width = critical * scale;
                        if scale > 0.0 {
                            on_the_edge = on_the_edge
                                .min((half_width - if log { 1e-12 } else { 0.0 }) / scale);
                        }
                        if log {
                            center * libm::exp(sign * half_width)
                        } else {
                            center + sign * half_width
                        }
                    }));
                for row in positions_within(&self.max_deviations, on_the_edge, critical) {
                    let curve = Block {
                        lines: row..row + 1,
                        items: 0..columns,
                    };
                    draws
                        .by_row()
                        .visit(&curve, (1, 4096), scratch, |at, tile| {
                            let limits = &mut self.limits[start + at.items.start..];
                            for (limit, value) in limits.iter_mut().zip(tile.line(0)) {
                                let beyond = sign * value.to_f64() > sign * *limit;
                                *limit = if beyond { value.to_f64() } else { *limit };
                            }
                            Ok(())
                        })?;
                }
            }
        }
        Ok(())
    }
}

/// Where `values` are from `low` to `high`, which is seldom.
fn positions_within(values: &[f64], low: f64, high: f64) -> impl Iterator<Item = usize> {
    let has_one = move |part: &Range<usize>| {
        let (at_least, at_most) = tally(&values[part.clone()], low, high);
        at_least + at_most > part.len()
    };
    let near = threads::pieces(0..values.len(), 128)
        .filter(has_one)
        .flatten();
    near.filter(move |&at| (low..=high).contains(&values[at]))
}

/// The scaled median absolute deviation of each column, a few columns at a time.
fn mads<T: Element>(
    draws: &Draws<'_, T>,
    options: &BandOptions<'_>,
    log: bool,
) -> Result<Vec<f64>> {
    ensure!(
        options.weights.is_none(),
        "scale=\"mad\" cannot take weights; use \"sd\" or pass a scale"
    );
    let centers = options.center(draws, Center::Median, log)?;
    let read = |value: f64| if log { logarithm(value) } else { value };
    let groups = threads::pieces(0..draws.columns(), Matrix::<f64>::LINE);
    let parts = threads::map(groups, 16 * draws.size(), |scratch, group| {
        let lists = draws.by_column().read(group.clone(), scratch)?;
        let mut distances = memory::with_capacity(draws.rows() * group.len())?;
        for (list, center) in lists
            .into_iter()
            .zip(centers[group.clone()].iter().map(|&c| read(c)))
        {
            checkpoint(list.len())?;
            distances.extend(
                list.into_iter()
                    .map(|value| (read(value.to_f64()) - center).abs()),
            );
        }
        let (shape, strides) = ([group.len(), draws.rows()], [draws.rows() as isize, 1]);
        let distances = Draws::strided(&distances, &shape, &strides, &[1])?;
        let medians = options.center(&distances, Center::Median, false)?;
        Ok(medians.iter().map(|median| MAD_TO_SD * median).collect())
    })?;
    memory::concat(parts)
}

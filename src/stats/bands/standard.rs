//! The centre and scale of a simultaneous band, and the limits that a multiple of them gives.

use std::ops::Range;

use super::deviation::{constant_on, maxima, refuse_not_finite, require_scale, zero_scale_error};
use super::options::require_center;
use super::scale::mads;
use crate::error::ensure;
use crate::kernels::compare::tally;
use crate::kernels::math::logarithm;
use crate::runtime::{memory, threads};
use crate::stats::columns::envelope::Envelope;
use crate::stats::columns::moments::{Reading, Summary, summarise, zeros};
use crate::{
    BandOptions, Bounds, Center, Deviation, Element, Limits, Result, Scale, Side, SimultaneousBand,
    Source,
};

pub(super) struct Standard {
    center: Vec<f64>,
    scale: Vec<f64>,
    log: bool,
    /// The mean distance of the centre from the mean of the draws, in units of the scale.
    pub offset: f64,
}

impl Standard {
    pub fn new<T: Element>(
        draws: &impl Source<T>,
        options: &BandOptions<'_>,
        &Deviation {
            center, scale, log, ..
        }: &Deviation<'_>,
    ) -> Result<Self> {
        let on_the_mean = matches!(center, Center::Mean);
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
            refuse_not_finite(draws)?;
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
        require_center(draws, &center, |_| true)?;
        require_scale(draws, &scale)?;
        pin_constants(draws, &summaries, log, &mut center, &mut scale)?;

        let read = |value: f64| if log { logarithm(value) } else { value };
        let apart = |c: usize| (read(center[c]) - read(summaries[c].mean)).abs() / scale[c];
        let scaled = (0..scale.len()).filter(|&c| !on_the_mean && scale[c] > 0.0);
        let offset = scaled.clone().map(apart).sum::<f64>() / scaled.count().max(1) as f64;
        Ok(Self {
            center,
            scale,
            log,
            offset,
        })
    }

    /// Each curve's largest deviation towards `side`.
    pub fn maxima<T: Element>(&self, draws: &impl Source<T>, side: Side) -> Result<Vec<f64>> {
        if !self.log {
            return maxima(draws, &self.center, &self.scale, side, false);
        }
        let origin = memory::collect(self.center.iter().copied().map(logarithm))?;
        maxima(draws, &origin, &self.scale, side, true)
    }

    /// A band with room for its limits, and nothing in it yet.
    pub fn band(&self, options: &BandOptions<'_>) -> Result<SimultaneousBand> {
        let room = || memory::with_capacity(options.levels.len() * self.center.len());
        Ok(SimultaneousBand {
            limits: Limits::of([room()?, room()?], options.side.ends()),
            center: Vec::new(),
            scale: Vec::new(),
            critical_values: Vec::new(),
            multiples: None,
            new_draw_coverage: Vec::new(),
            passes_below_zero: false,
            max_deviations: Vec::new(),
            omitted: 0,
            unresolved: None,
        })
    }

    /// Adds centre -/+ multiple x scale to these `ends` of the limits, moved out by the last place
    /// or so where rounding would leave out a curve whose deviation counts as inside.
    pub fn add_limits<T: Element>(
        &self,
        draws: &impl Source<T>,
        ends: [bool; 2],
        maxima: &[f64],
        multiple: f64,
        limits: &mut Limits<Vec<f64>>,
    ) -> Result<()> {
        // A value beyond a limit has at least the deviation of that column's half-width, less what
        // the logarithm and its inverse can lose.
        let slack = if self.log { 1e-12 } else { 0.0 };
        let scales = self.scale.iter().filter(|&&scale| scale > 0.0);
        let edge = scales
            .map(|scale| (multiple * scale - slack) / scale)
            .fold(multiple, f64::min);
        let rows = memory::collect(positions_within(maxima, edge, multiple))?;
        let reached = if rows.is_empty() {
            Vec::new()
        } else {
            draws.with_rows(rows).run(Envelope)?
        };
        let sides = [(&mut limits.lower, -1.0), (&mut limits.upper, 1.0)];
        for (end, (limits, sign)) in sides.into_iter().enumerate() {
            let Some(limits) = limits.as_mut().filter(|_| ends[end]) else {
                continue;
            };
            for (column, (center, scale)) in self.center.iter().zip(&self.scale).enumerate() {
                let limit = match self.log {
                    true => center * libm::exp(sign * multiple * scale),
                    false => center + sign * multiple * scale,
                };
                if !limit.is_finite() {
                    return Err(draws.column_error(
                        column,
                        "a limit overflows",
                        "rescale the curves",
                    ));
                }
                let reached = reached.get(column).map_or(limit, |ends| ends[end]);
                limits.push(if sign * reached > sign * limit {
                    reached
                } else {
                    limit
                });
            }
        }
        Ok(())
    }

    /// Cuts the limits to `bounds`, and hands over the centre and scale.
    pub fn finish<T: Element>(
        self,
        draws: &impl Source<T>,
        mut band: SimultaneousBand,
        bounds: Bounds,
    ) -> Result<SimultaneousBand> {
        if bounds != Bounds::NONE {
            band.limits
                .iter_mut()
                .flatten()
                .for_each(|limit| *limit = bounds.cut(*limit));
        }
        if let Some(lower) = &band.limits.lower {
            band.passes_below_zero = self.passes_below_zero(draws, lower)?;
        }
        Ok(SimultaneousBand {
            center: self.center,
            scale: self.scale,
            ..band
        })
    }

    /// Only the column whose limit is furthest under 0 is read, since it is the likeliest to have
    /// a negative draw.
    fn passes_below_zero<T: Element>(&self, draws: &impl Source<T>, lower: &[f64]) -> Result<bool> {
        if !lower.iter().any(|&limit| limit < 0.0) || self.center.iter().any(|&center| center < 0.0)
        {
            return Ok(false);
        }
        let reach = |&column: &usize| self.center[column] / self.scale[column];
        let scaled = (0..self.scale.len()).filter(|&column| self.scale[column] > 0.0);
        let Some(column) = scaled.min_by(|a, b| reach(a).total_cmp(&reach(b))) else {
            return Ok(false);
        };
        let least = draws.with_columns(vec![column]).run(Envelope)?[0][0];
        Ok(least >= 0.0)
    }
}

/// A logarithm needs positive draws, but a time at which all of them are 0 can be left out.
fn require_positive<T: Element>(draws: &impl Source<T>) -> Result<()> {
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
    draws: &impl Source<T>,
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

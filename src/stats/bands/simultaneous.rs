//! Bands that hold whole curves: a centre, plus or minus a multiple of a scale.

use std::ops::Range;

use super::complete::Complete;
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
    BandOptions, Center, Draws, Element, Limits, Method, NanPolicy, Result, Scale, Side, Source,
    Unresolved, Weights, quantiles,
};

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
    /// The limits.
    pub limits: Limits<Vec<f64>>,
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
    /// A level that the draws are too few for.
    pub unresolved: Option<Unresolved>,
}

/// The bands that hold each level's share of the curves at every column at once. Where NaN is
/// omitted, a column that has nothing else gets NaN limits and costs no curve.
pub fn simultaneous_band<T: Element>(
    draws: &impl Source<T>,
    options: &BandOptions<'_>,
    deviation: &Deviation<'_>,
) -> Result<SimultaneousBand> {
    options.check(draws)?;
    if options.nan_policy == NanPolicy::Raise && options.weights.is_none() {
        return band(draws, options, deviation);
    }
    let mut complete = Complete::find(draws, options.nan_policy)?;
    let omitted = draws.rows() - complete.rows.len();
    let weights = options.weights.map(|weights| {
        let all = weights.of(draws)?;
        complete.rows.retain(|&row| all[row] > 0.0);
        Weights::at(all, &complete.rows)
    });
    let weights = weights.transpose()?;
    let options = BandOptions {
        weights: weights.as_ref(),
        nan_policy: NanPolicy::Raise,
        ..*options
    };
    let (center, scale) = (&mut Vec::new(), &mut Vec::new());
    let deviation = Deviation {
        center: complete.narrow_center(deviation.center, center)?,
        scale: match deviation.scale {
            Scale::Curve(curve) => Scale::Curve(complete.narrow(curve, scale)?),
            statistic => statistic,
        },
        log: deviation.log,
    };
    let mut band = band(&complete.view(draws)?, &options, &deviation)?;
    for curves in band
        .limits
        .iter_mut()
        .chain([&mut band.center, &mut band.scale])
    {
        complete.widen(curves)?;
    }
    Ok(SimultaneousBand { omitted, ..band })
}

fn band<T: Element>(
    draws: &impl Source<T>,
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
        limits: Limits {
            lower: None,
            upper: None,
        },
        critical_values: critical_values.into_f64()?,
        unresolved: options.unresolved(1.0, draws.rows()),
        omitted: 0,
        center,
        scale,
        max_deviations,
    };
    band.set_limits(draws, options.side, log)?;
    Ok(band)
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

impl SimultaneousBand {
    /// Sets the limits to centre -/+ critical value x scale, moved out by the last place or so
    /// where rounding would leave out a curve that counts as inside.
    fn set_limits<T: Element>(
        &mut self,
        draws: &impl Source<T>,
        side: Side,
        log: bool,
    ) -> Result<()> {
        let len = self.critical_values.len() * self.center.len();
        let [lower, upper] = side
            .ends()
            .map(|has| has.then(|| memory::with_capacity(len)));
        let mut sides = [lower.transpose()?, upper.transpose()?];
        for &critical in &self.critical_values {
            // A value beyond a limit has at least the deviation of that column's half-width, less
            // what the logarithm and its inverse can lose.
            let slack = if log { 1e-12 } else { 0.0 };
            let scales = self.scale.iter().filter(|&&scale| scale > 0.0);
            let edge = scales.map(|scale| (critical * scale - slack) / scale);
            let rows = positions_within(
                &self.max_deviations,
                edge.fold(critical, f64::min),
                critical,
            );
            let reached = draws.with_rows(memory::collect(rows)?).run(Envelope)?;
            for (end, (limits, sign)) in sides.iter_mut().zip([-1.0, 1.0]).enumerate() {
                let Some(limits) = limits else { continue };
                let columns = self.center.iter().zip(&self.scale).zip(&reached);
                for (column, ((center, scale), reached)) in columns.enumerate() {
                    let limit = match log {
                        true => center * libm::exp(sign * critical * scale),
                        false => center + sign * critical * scale,
                    };
                    if !limit.is_finite() {
                        return Err(draws.column_error(
                            column,
                            "a limit overflows",
                            "rescale the curves",
                        ));
                    }
                    let beyond = sign * reached[end] > sign * limit;
                    limits.push(if beyond { reached[end] } else { limit });
                }
            }
        }
        let [lower, upper] = sides;
        self.limits = Limits { lower, upper };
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

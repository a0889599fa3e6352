//! Bands that hold whole curves: a centre, plus or minus a multiple of a scale.

use super::complete::Complete;
use super::left_out::Influence;
use super::standard::Standard;
use crate::{
    BandOptions, Bounds, Center, Draws, Element, Limits, Method, NanPolicy, Result, Scale, Source,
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
    /// What the limits are cut to.
    pub bounds: Bounds,
}

impl Default for Deviation<'_> {
    fn default() -> Self {
        Self {
            center: Center::Mean,
            scale: Scale::Sd,
            log: false,
            bounds: Bounds::NONE,
        }
    }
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
    /// The multiple of the scale for each level. A conformal band has `multiples` instead.
    pub critical_values: Vec<f64>,
    /// For a conformal band, each side's own multiple for each level.
    pub multiples: Option<Limits<Vec<f64>>>,
    /// For each level, the chance that the band holds a new curve.
    pub new_draw_coverage: Vec<f64>,
    /// Whether a lower limit is under 0 at a time at which no draw is.
    pub passes_below_zero: bool,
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
    on_complete_curves(draws, options, deviation, band)
}

/// Makes a `band` from the curves that have no NaN and some weight.
pub(super) fn on_complete_curves<T: Element, S: Source<T>>(
    draws: &S,
    options: &BandOptions<'_>,
    deviation: &Deviation<'_>,
    band: fn(&S, &BandOptions<'_>, &Deviation<'_>) -> Result<SimultaneousBand>,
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
        ..*deviation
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
    deviation: &Deviation<'_>,
) -> Result<SimultaneousBand> {
    let (standard, kept) = (
        Standard::new(draws, options, deviation)?,
        deviation.bounds.kept_by(draws)?,
    );
    let (mut band, maxima) = (
        standard.band(options)?,
        standard.maxima(draws, options.side)?,
    );
    let all = Draws::from_slice(&maxima)?;
    band.critical_values = quantiles(
        &all,
        options.levels,
        Method::NearestRank,
        options.weights,
        None,
    )?
    .into_f64()?;
    let influence = Influence {
        deviation,
        offset: standard.offset,
    };
    let weights = options
        .weights
        .map(|weights| weights.of(draws))
        .transpose()?;
    for &critical in &band.critical_values {
        standard.add_limits(
            draws,
            options.side.ends(),
            &maxima,
            critical,
            &mut band.limits,
        )?;
        band.new_draw_coverage
            .push(influence.coverage(&maxima, weights, &kept, critical)?);
    }
    band.unresolved = options.unresolved(1.0, draws.rows());
    band.max_deviations = maxima;
    standard.finish(draws, band, deviation.bounds)
}

//! The visual predictive check: percentiles of the observations in bins of time, beside the same
//! percentiles of each replicate of the study that a model simulated.
//!
//! The observations are treated as one more replicate, by the same arithmetic. If the model is
//! right they are then exchangeable with the others, which is what makes the p-value exact.

mod design;
mod replicates;

pub use design::CheckCell;

use self::replicates::{Censoring, Summariser};
use crate::error::ensure;
use crate::runtime::memory;
use crate::stats::bands::ranker::Ranker;
use crate::stats::columns::quantile::require_probabilities;
use crate::table::Binning;
use crate::{
    BandOptions, Center, Draws, Element, Method, NanPolicy, Ranked, Ranking, Result, Side,
    quantiles, ranked_band,
};

/// The observations of a study. Every slice has one value for each.
#[derive(Clone, Copy, Debug)]
pub struct Study<'a> {
    /// What was measured.
    pub observed: &'a [f64],
    /// When.
    pub times: &'a [f64],
    /// The stratum of each, if there are several.
    pub strata: Option<&'a [u32]>,
    /// The prediction correction, if any.
    pub correction: Option<Correction<'a>>,
    /// An observation under this limit is censored.
    pub lower_limits: Option<&'a [f64]>,
    /// An observation over this limit is censored.
    pub upper_limits: Option<&'a [f64]>,
}

/// Population predictions, which bring each value to the median prediction of its cell.
#[derive(Clone, Copy, Debug)]
pub enum Correction<'a> {
    /// By a factor.
    Ratio(&'a [f64]),
    /// By a difference, for values that are logarithms.
    Difference(&'a [f64]),
}

/// What a check shows.
#[derive(Clone, Copy, Debug)]
pub struct CheckOptions<'a> {
    /// How times are pooled, in each stratum.
    pub binning: Binning<'a>,
    /// The percentiles, as probabilities.
    pub percentiles: &'a [f64],
    /// The share of the replicates that the bands hold.
    pub level: f64,
    /// The definition of the percentiles, and of the limits of the pointwise bands.
    pub method: Method,
}

/// The result of [`predictive_check`]. From `observed` on, each list has a row of cells for each percentile,
/// then one for the share under the lower limit and one for that over the upper, where given.
#[derive(Clone, Debug)]
pub struct PredictiveCheck {
    /// The bins of each stratum that have observations.
    pub cells: Vec<CheckCell>,
    /// The cell of each observation.
    pub members: Vec<u32>,
    /// Each observation after any correction, or an infinity if it is censored.
    pub values: Vec<f64>,
    /// The observations' values. A percentile that touches a censored one is NaN.
    pub observed: Vec<f64>,
    /// The lower limit of the pointwise band.
    pub lower: Vec<f64>,
    /// The median of the replicates.
    pub median: Vec<f64>,
    /// The upper limit of the pointwise band.
    pub upper: Vec<f64>,
    /// The lower limit of the simultaneous envelope; infinite where it touches censored values.
    pub envelope_lower: Vec<f64>,
    /// Its upper limit.
    pub envelope_upper: Vec<f64>,
    /// The share of the replicates and the observations that are at least as extreme as the
    /// observations, by extreme rank length over all the rows and cells.
    pub p_value: f64,
}

/// Checks a study against its replicates, which are the rows of `simulated`.
pub fn predictive_check<T: Element>(
    study: &Study<'_>,
    simulated: &Draws<'_, T>,
    options: &CheckOptions<'_>,
) -> Result<PredictiveCheck> {
    let levels = [options.level];
    let band = BandOptions::new(&levels);
    band.check_levels()?;
    require_probabilities(options.percentiles)?;
    simulated.require_values()?;
    study.check(simulated.columns())?;
    let (cells, members) = design::cells(study, options.binning)?;
    let summariser = Summariser::new(study, members, cells.len(), options)?;

    // The test needs the replicates censored as the observations are. The picture leaves them be.
    let observed = summariser.of(
        &Draws::from_rows(study.observed, 1, study.times.len())?,
        Censoring::Applied,
    )?;
    let mut curves = summariser.of(simulated, Censoring::Applied)?;
    let (replicates, width) = (simulated.rows(), observed.len());
    let uncensored = match study.lower_limits.or(study.upper_limits) {
        Some(_) => Some(summariser.of(simulated, Censoring::Counted)?),
        None => None,
    };
    let shown = Draws::from_rows(uncensored.as_ref().unwrap_or(&curves), replicates, width)?;
    let probabilities = [
        (1.0 - options.level) / 2.0,
        0.5,
        (1.0 + options.level) / 2.0,
    ];
    let limits = quantiles(
        &shown,
        &probabilities,
        options.method,
        None,
        Some(NanPolicy::Raise),
    )?
    .into_f64()?;

    memory::append(&mut curves, &observed)?;
    let curves = Draws::from_rows(&curves, replicates + 1, width)?;
    let (ranking, center) = (
        Ranking::ExtremeRankLength,
        Center::Curve(&limits[width..2 * width]),
    );
    let envelope = ranked_band(
        &curves,
        &band,
        &Ranked {
            ranking,
            center,
            log: false,
            bounds: crate::Bounds::NONE,
        },
    )?
    .limits;
    let ranker = Ranker {
        n: curves.rows(),
        side: Side::Both,
        ranking,
    };
    let visible = |&value: &f64| if value.is_finite() { value } else { f64::NAN };
    Ok(PredictiveCheck {
        cells,
        values: summariser.observations()?,
        members: summariser.members,
        observed: memory::collect(observed.iter().map(visible))?,
        lower: memory::copy(&limits[..width])?,
        median: memory::copy(&limits[width..2 * width])?,
        upper: memory::copy(&limits[2 * width..])?,
        envelope_lower: envelope.lower.unwrap_or_default(),
        envelope_upper: envelope.upper.unwrap_or_default(),
        p_value: ranker.count_as_extreme(&curves, replicates)? as f64 / curves.rows() as f64,
    })
}

impl Study<'_> {
    fn predictions(&self) -> Option<&[f64]> {
        (self.correction).map(|(Correction::Ratio(them) | Correction::Difference(them))| them)
    }

    fn check(&self, len: usize) -> Result<()> {
        let lists = [
            Some(self.observed),
            Some(self.times),
            self.predictions(),
            self.lower_limits,
            self.upper_limits,
        ];
        let mut lens =
            (lists.iter().flatten().map(|it| it.len())).chain(self.strata.map(<[u32]>::len));
        ensure!(
            lens.all(|it| it == len) && len < u32::MAX as usize,
            "each replicate has {len} values, and the study needs as many of everything"
        );
        for (row, &value) in self.observed.iter().enumerate() {
            let lower = self.lower_limits.map_or(f64::NEG_INFINITY, |it| it[row]);
            let upper = self.upper_limits.map_or(f64::INFINITY, |it| it[row]);
            ensure!(
                lower < upper,
                "lloq must be under uloq and neither may be NaN, but observation {row} has {lower} and {upper}"
            );
            ensure!(
                value.is_finite() || value < lower || value > upper,
                "observation {row} is {value}; if it was under the limit of quantification, give \
                 it any value under that limit and pass lloq; if it was not measured, drop it \
                 from the observations and the simulations"
            );
        }
        Ok(())
    }
}

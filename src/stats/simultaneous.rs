//! Bands that hold whole curves: a centre, plus or minus a multiple of a scale.

use super::deviation::{constant_on, maxima, not_finite_error, require_scale, zero_scale_error};
use super::moments::summarise;
use super::pointwise::{require_center, require_levels, unresolved};
use super::quantile::medians;
use super::whole_curves::complete_curves;
use crate::error::ensure;
use crate::layout::Matrix;
use crate::runtime::memory::{self, Scratch};
use crate::runtime::threads;
use crate::{Center, Draws, Element, Method, NanPolicy, Result, quantiles};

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

/// A band for each level, and what it was made from.
#[derive(Clone, Debug)]
pub struct SimultaneousBand {
    /// The lower limits of every level, then the upper limits.
    pub limits: Vec<f64>,
    /// The reference curve.
    pub center: Vec<f64>,
    /// The scale, which is 0 where every draw equals the centre.
    pub scale: Vec<f64>,
    /// The multiple of the scale for each level.
    pub critical_values: Vec<f64>,
    /// The largest deviation of each curve that was not omitted.
    pub max_deviations: Vec<f64>,
    /// The highest level that leaves out less than one draw, if there is one.
    pub unresolved: Option<f64>,
}

/// The bands that hold the share `levels` of the curves at every column at once.
pub fn simultaneous_band<T: Element>(
    draws: &Draws<'_, T>,
    levels: &[f64],
    center: Center<'_>,
    scale: Scale<'_>,
    nan_policy: NanPolicy,
) -> Result<SimultaneousBand> {
    require_levels(levels)?;
    draws.require_values()?;
    let summaries = summarise(draws)?;
    if summaries.iter().any(|column| !column.mean.is_finite()) {
        if nan_policy == NanPolicy::Raise {
            return Err(not_finite_error(draws));
        }
        let complete = complete_curves(draws)?;
        return simultaneous_band(&complete, levels, center, scale, NanPolicy::Raise);
    }
    ensure!(
        draws.rows() > 1 || matches!(scale, Scale::Curve(_)),
        "one draw has no spread to estimate; pass more draws, or a scale"
    );
    let medians = match (center, scale) {
        (Center::Median, _) | (_, Scale::Mad) => medians(draws)?,
        _ => Vec::new(),
    };
    let mut scale = match scale {
        Scale::Sd => memory::collect(summaries.iter().map(|column| column.sd))?,
        Scale::Mad => mads(draws, &medians)?,
        Scale::Curve(curve) => curve.to_vec(),
    };
    let mut center = match center {
        Center::Mean => memory::collect(summaries.iter().map(|column| column.mean))?,
        Center::Median => medians,
        Center::Curve(curve) => curve.to_vec(),
    };
    require_center(draws, &center)?;
    require_scale(draws, &scale)?;
    for (column, summary) in summaries.iter().enumerate() {
        match constant_on::<T>(center[column], summary) {
            Some(value) => (center[column], scale[column]) = (value, 0.0),
            None if scale[column] == 0.0 => return Err(zero_scale_error(draws, column)),
            None => {}
        }
    }

    let max_deviations = maxima(draws, &center, &scale)?;
    let all = Draws::from_slice(&max_deviations)?;
    let mut band = SimultaneousBand {
        limits: memory::filled(0.0, 2 * levels.len() * center.len())?,
        critical_values: quantiles(&all, levels, Method::NearestRank, None)?.into_f64(),
        unresolved: unresolved(levels, 1.0, draws.rows()),
        center,
        scale,
        max_deviations,
    };
    band.set_limits(draws);
    Ok(band)
}

impl SimultaneousBand {
    /// Sets the limits to centre -/+ critical value x scale, moved out by the last place or so
    /// where rounding would leave out a curve that counts as inside.
    fn set_limits<T: Element>(&mut self, draws: &Draws<'_, T>) {
        let columns = self.center.len();
        let (lower, upper) = self
            .limits
            .split_at_mut(self.critical_values.len() * columns);
        let limits = lower.chunks_mut(columns).zip(upper.chunks_mut(columns));
        let scratch = &mut Scratch::default();
        for (&critical, (lower, upper)) in self.critical_values.iter().zip(limits) {
            // A value beyond a limit has at least the deviation of that column's half-width.
            let mut on_the_edge = critical;
            for (column, (center, &scale)) in self.center.iter().zip(&self.scale).enumerate() {
                let half_width = critical * scale;
                (lower[column], upper[column]) = (center - half_width, center + half_width);
                on_the_edge = on_the_edge.min(half_width / scale);
            }
            for (row, deviation) in self.max_deviations.iter().enumerate() {
                if (on_the_edge..=critical).contains(deviation) {
                    let curve = draws.by_row().tile(row..row + 1, 0..columns, scratch);
                    for ((value, lower), upper) in
                        curve.line(0).iter().zip(&mut *lower).zip(&mut *upper)
                    {
                        (*lower, *upper) = (lower.min(value.to_f64()), upper.max(value.to_f64()));
                    }
                }
            }
        }
    }
}

/// The scaled median absolute deviation of each column, a few columns at a time.
fn mads<T: Element>(draws: &Draws<'_, T>, centers: &[f64]) -> Result<Vec<f64>> {
    let groups = threads::pieces(0..draws.columns(), Matrix::<f64>::LINE).collect();
    let parts = threads::map(groups, 16 * draws.size(), |scratch, group| {
        let lists = draws.by_column().read_valid(group.clone(), scratch)?;
        let mut distances = memory::filled(0.0, draws.rows() * group.len())?;
        let columns = distances
            .chunks_mut(draws.rows())
            .zip(&centers[group.clone()]);
        for (list, (distances, center)) in lists.into_iter().zip(columns) {
            for (distance, value) in distances.iter_mut().zip(list) {
                *distance = (value.to_f64() - center).abs();
            }
        }
        let (shape, strides) = ([group.len(), draws.rows()], [draws.rows() as isize, 1]);
        let medians = medians(&Draws::strided(&distances, &shape, &strides, &[1])?)?;
        Ok(medians.iter().map(|median| MAD_TO_SD * median).collect())
    })?;
    memory::concat(parts)
}

//! One column of draws, and the series that are made from it.

use super::Plan;
use super::chains::Centred;
use super::measure::Series;
use super::order::{Order, distances};
use crate::kernels::lags::{centre, stride};
use crate::kernels::sums::dot;
use crate::kernels::with_best_instructions;
use crate::runtime::memory::Scratch;
use crate::stats::method::Arithmetic;
use crate::{Convention, Method, Result};

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Workspace {
    pub order: Order,
    centred: Centred,
    /// The series that is being made.
    series: Scratch<f64>,
    /// Room for the rare steps that need a second list.
    spare: Scratch<f64>,
}

pub(super) struct Column<'a> {
    pub values: &'a [f64],
    pub plan: &'a Plan,
    pub space: &'a mut Workspace,
    /// A power of two that brings the values to where their fourth powers fit in an `f64`.
    scale: f64,
    moments: Option<Moments>,
    /// The series that `space.centred` holds.
    loaded: Option<Series>,
}

/// Those of the scaled values.
#[derive(Clone, Copy)]
struct Moments {
    mean: f64,
    /// The sum of the squared deviations.
    squares: f64,
}

impl<'a> Column<'a> {
    /// `size` is the greatest absolute value.
    pub fn new(values: &'a [f64], size: f64, plan: &'a Plan, space: &'a mut Workspace) -> Self {
        space.order.reset();
        Self {
            values,
            plan,
            space,
            scale: match size {
                1e-30..1e30 | 0.0 | f64::INFINITY => 1.0,
                _ => libm::ldexp(1.0, -libm::ilogb(size).clamp(-1000, 1000)),
            },
            moments: None,
            loaded: None,
        }
    }

    pub fn mean(&mut self) -> Result<f64> {
        Ok(self.moments()?.mean / self.scale)
    }

    pub fn sd(&mut self) -> Result<f64> {
        Ok((self.moments()?.squares / (self.values.len() - 1) as f64).sqrt() / self.scale)
    }

    /// The error of the SD from one independent draw: the delta method, on the variance of the
    /// squared deviations. It leaves those loaded.
    pub fn spread_of_sd(&mut self) -> Result<f64> {
        let (len, n) = (self.values.len(), self.values.len() as f64);
        let variance = self.square()? / n;
        self.centre(Series::Squared)?;
        let squares = &self.space.series.last()[..len];
        let spread = (dot(squares, squares) / n - variance * variance).max(0.0);
        Ok((spread / variance).sqrt() / 2.0 / self.scale)
    }

    /// A series cut into chains. It is made afresh unless it was the last one asked for.
    pub fn series(&mut self, series: Series) -> Result<&Centred> {
        if self.loaded != Some(series) {
            self.load(series)?;
        }
        Ok(&self.space.centred)
    }

    fn moments(&mut self) -> Result<Moments> {
        self.moments.map_or_else(|| self.deviate(), Ok)
    }

    /// Writes the deviations of the scaled values from their mean as the series.
    fn deviate(&mut self) -> Result<Moments> {
        let values = scaled(self.values, self.scale, &mut self.space.spare)?;
        let (deviations, mut offset) = (self.space.series.try_take(stride(values.len()))?, [0.0]);
        let squares = centre(values, &[0], values.len(), deviations, &mut offset);
        let mean = values[0] + offset[0];
        Ok(*self.moments.insert(Moments { mean, squares }))
    }

    /// Writes the squared deviations as the series, and returns their sum.
    fn square(&mut self) -> Result<f64> {
        let squares = self.deviate()?.squares;
        let deviations = self.space.series.take(self.values.len());
        with_best_instructions!(deviations.iter_mut().for_each(|value| *value *= *value));
        Ok(squares)
    }

    /// The quantile that an indicator compares the draws with.
    fn cut(&mut self, p: f64, single: Arithmetic) -> Result<f64> {
        let (values, order) = (self.values, &mut self.space.order);
        match (self.plan.convention, self.plan.single) {
            // Nothing is over the maximum, so the indicator for 1 is taken just under it.
            (Convention::Posterior, _) if p == 1.0 => {
                order.quantile_as_in_r(values, 1.0 - 0.5 / values.len() as f64)
            }
            (Convention::Posterior, _) => order.quantile_as_in_r(values, p),
            (_, false) => order.quantile(values, p, Method::Linear, Arithmetic::Double),
            (_, true) => {
                let cut = order.quantile(values, p, Method::Linear, single)?;
                Ok(if single == Arithmetic::Single {
                    (cut as f32).into()
                } else {
                    cut
                })
            }
        }
    }

    fn load(&mut self, series: Series) -> Result<()> {
        let (values, plan) = (self.values, self.plan);
        self.space.series.try_take(values.len())?;
        match series {
            Series::Plain => {
                self.loaded = Some(series);
                let values = scaled(values, self.scale, &mut self.space.spare)?;
                return self.space.centred.load(values, &plan.chains);
            }
            Series::Squared => drop(self.square()?),
            Series::Ranked => {
                (self.space.order).scores(plan, self.space.series.take(values.len()))?
            }
            Series::Folded => {
                (self.space.order).folded_scores(plan, self.space.series.take(values.len()))?;
            }
            Series::AtMost(p) => {
                let limits = [f64::NEG_INFINITY, self.cut(p, Arithmetic::Single)?];
                indicate(values, limits, self.space.series.take(values.len()));
            }
            Series::Between([low, high]) => {
                let single = Arithmetic::SingleDifference;
                let limits = [self.cut(low, single)?, self.cut(high, single)?];
                indicate(values, limits, self.space.series.take(values.len()));
            }
            Series::NearMedian => {
                let Workspace {
                    order,
                    series,
                    spare,
                    ..
                } = self.space;
                let median = |order: &mut Order, values: &[f64]| {
                    order.quantile(values, 0.5, Method::Median, Arithmetic::Double)
                };
                let apart = spare.try_take(values.len())?;
                distances(values, median(order, values)?, plan, apart);
                let limit = median(&mut Order::default(), apart)?;
                let limit = if plan.single {
                    (limit as f32).into()
                } else {
                    limit
                };
                indicate(apart, [0.0, limit], series.take(values.len()));
            }
        }
        self.centre(series)
    }

    /// Cuts the series that was just made into chains.
    fn centre(&mut self, series: Series) -> Result<()> {
        self.loaded = Some(series);
        let made = &self.space.series.last()[..self.values.len()];
        self.space.centred.load(made, &self.plan.chains)
    }
}

fn scaled<'a>(values: &'a [f64], scale: f64, room: &'a mut Scratch<f64>) -> Result<&'a [f64]> {
    if scale == 1.0 {
        return Ok(values);
    }
    let scaled = room.try_take(values.len())?;
    (scaled.iter_mut().zip(values)).for_each(|(to, value)| *to = value * scale);
    Ok(scaled)
}

/// Writes 1 for each value within the limits and 0 for the rest.
fn indicate(values: &[f64], [low, high]: [f64; 2], to: &mut [f64]) {
    with_best_instructions!({
        for (to, &value) in to.iter_mut().zip(values) {
            *to = if (low <= value) & (value <= high) {
                1.0
            } else {
                0.0
            };
        }
    });
}

//! The spread that a simultaneous band is a multiple of.

use serde::{Deserialize, Serialize};

use crate::error::ensure;
use crate::kernels::math::logarithm;
use crate::layout::{Matrix, Place};
use crate::runtime::interrupt::checkpoint;
use crate::runtime::{memory, threads};
use crate::stats::source::{Pass, only};
use crate::{BandOptions, Center, Draws, Element, Result, Source};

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

pub(super) fn mads<T: Element>(
    draws: &impl Source<T>,
    options: &BandOptions<'_>,
    log: bool,
) -> Result<Vec<f64>> {
    ensure!(
        options.weights.is_none(),
        "scale=\"mad\" cannot take weights; use \"sd\" or pass a scale"
    );
    draws.run(Mads { log })
}

/// The scaled median absolute deviation of each column, a few columns at a time.
#[derive(Deserialize, Serialize)]
pub(crate) struct Mads {
    log: bool,
}

impl<T: Element> Pass<T> for Mads {
    const NAME: &'static str = "MADs";
    const WHOLE_COLUMNS: bool = true;
    type Part = Vec<f64>;
    type Output = f64;

    fn cut(&self, _: Place<'_>) -> Result<Self> {
        Ok(Self { ..*self })
    }

    fn partial(&self, chunk: &Draws<'_, T>) -> Result<Vec<f64>> {
        let plain = BandOptions::new(&[]);
        let centers = plain.center(chunk, Center::Median, self.log)?;
        let read = |value: f64| if self.log { logarithm(value) } else { value };
        let groups = threads::pieces(0..chunk.columns(), Matrix::<f64>::LINE);
        let parts = threads::map(groups, 16 * chunk.size(), |scratch, group| {
            let lists = chunk.by_column().read(group.clone(), scratch)?;
            let mut distances = memory::with_capacity(chunk.rows() * group.len())?;
            for (list, &center) in lists.into_iter().zip(&centers[group.clone()]) {
                checkpoint(list.len())?;
                let center = read(center);
                distances.extend(
                    list.iter()
                        .map(|value| (read(value.to_f64()) - center).abs()),
                );
            }
            let (shape, strides) = ([group.len(), chunk.rows()], [chunk.rows() as isize, 1]);
            let distances = Draws::strided(&distances, &shape, &strides, &[1])?;
            let medians = plain.center(&distances, Center::Median, false)?;
            Ok(medians.iter().map(|median| MAD_TO_SD * median).collect())
        })?;
        memory::concat(parts)
    }

    fn merge(&self, parts: Vec<Vec<f64>>) -> Result<Vec<f64>> {
        only(parts)
    }
}

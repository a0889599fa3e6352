//! Summaries over the subjects of each draw.

use super::moments::{Reading, Summary, means};
use super::quantile::{Request, answer, require_probabilities};
use crate::runtime::memory;
use crate::stats::method::Arithmetic;
use crate::{Element, Method, NanPolicy, Result, Source};

/// One number from the values of a column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Statistic {
    /// The arithmetic mean.
    Mean,
    /// The geometric mean, which is 0 if any value is.
    GeometricMean,
    /// The median, which for an even number is the mean of the middle two.
    Median,
    /// The quantile at a probability.
    Quantile(f64),
    /// The SD, with divisor n - 1.
    Sd,
}

/// Each statistic of each column, as rows of columns, with quantiles by `method`. All the order
/// statistics take one read.
pub fn column_statistics<T: Element>(
    draws: &impl Source<T>,
    statistics: &[Statistic],
    method: Method,
    nan_policy: NanPolicy,
) -> Result<Vec<f64>> {
    draws.require_values()?;
    let probability = |statistic: &Statistic| match statistic {
        Statistic::Quantile(p) => Some(*p),
        _ => None,
    };
    let probabilities: Vec<f64> = statistics.iter().filter_map(probability).collect();
    let median = Request::median_if(statistics.contains(&Statistic::Median));
    let (mut quantiles, mut medians) = (Vec::new(), Vec::new());
    if probabilities.len() + median.probabilities.len() > 0 {
        require_probabilities(&[&probabilities, median.probabilities].concat())?;
        let probabilities = &probabilities[..];
        let (found, valid) = answer(
            draws,
            [
                Request {
                    probabilities,
                    method,
                },
                median,
            ],
            Arithmetic::Double,
        )?;
        nan_policy.permit_counts(draws, &valid)?;
        let [selected, middle] = found;
        (quantiles, medians) = (selected.into_f64()?, middle.into_f64()?);
    }
    let mut quantiles = quantiles.chunks(draws.columns());
    let mut results = memory::with_capacity(statistics.len().saturating_mul(draws.columns()))?;
    for statistic in statistics {
        let mut moment = |log, pick: fn(&Summary) -> f64| {
            let summaries = means(draws, Reading { log, weights: None }, nan_policy)?;
            memory::extend(&mut results, summaries.iter().map(pick))
        };
        match statistic {
            Statistic::Mean => moment(false, |column| column.mean),
            Statistic::Sd => moment(false, |column| column.sd),
            Statistic::GeometricMean => moment(true, |column| column.mean),
            Statistic::Median => memory::append(&mut results, &medians),
            Statistic::Quantile(_) => memory::append(&mut results, quantiles.next().unwrap_or(&[])),
        }?;
    }
    Ok(results)
}

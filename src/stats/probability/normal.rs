//! Interval probabilities of normal and log-normal distributions.

use crate::error::ensure;
use crate::kernels::compare::tally;
use crate::kernels::normal::{Intervals, probabilities};
use crate::runtime::{memory, threads};
use crate::{Numbers, Result, Target};

/// One probability costs about this many comparisons.
pub(crate) const WORK: usize = 60;

/// The scale on which a distribution is normal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// The values are normal; the location is their mean.
    Normal,
    /// Their logarithms are normal; the location is their median.
    LogNormal,
}

/// The probability of each cell of `target`. An SD of 0 is an atom at the location.
pub fn normal_probability(
    family: Family,
    location: Numbers<'_>,
    sd: Numbers<'_>,
    target: &Target<'_>,
) -> Result<Vec<f64>> {
    location.require_len(target.cells())?;
    sd.require_len(target.cells())?;
    let results = memory::filled(0.0, target.cells())?;
    threads::fill(
        results,
        WORK,
        |scratch: &mut [Vec<f64>; 2], first, results| {
            let cells = first..first + results.len();
            let [locations, sds] = scratch;
            let (location, sd) = (
                location.floats(cells.clone(), locations),
                sd.floats(cells, sds),
            );
            family.probabilities(location, sd, target, first, results)
        },
    )
}

impl Family {
    /// Sets `results` to the probabilities of the cells of `target` from `first` on.
    fn probabilities(
        self,
        location: &[f64],
        sd: &[f64],
        target: &Target<'_>,
        first: usize,
        results: &mut [f64],
    ) -> Result<()> {
        let log = self == Self::LogNormal;
        let least = if log { 0.0 } else { f64::NEG_INFINITY };
        let all = |values: &[f64], least: f64| {
            tally(values, least.next_up(), f64::MAX) == (values.len(), values.len())
        };
        ensure!(
            all(location, least),
            "a mean must be finite, and a median positive too"
        );
        let (lower, upper) = (&mut Vec::new(), &mut Vec::new());
        let (lower, upper) = target.floats(first..first + results.len(), lower, upper);
        let intervals = Intervals {
            location,
            sd,
            lower,
            upper,
        };
        probabilities(log, intervals, results);
        if all(sd, 0.0) {
            return Ok(());
        }
        for (index, result) in results.iter_mut().enumerate() {
            ensure!(
                (0.0..f64::INFINITY).contains(&sd[index]),
                "an SD must be finite and at least 0"
            );
            if sd[index] == 0.0 {
                let (low, high) = target.interval(first + index).bounds::<f64>().within();
                *result = (low..=high).contains(&location[index]).into();
            }
        }
        Ok(())
    }
}

//! Regimens compared on their shared draws.

use super::difference::{Pairs, difference, none};
use super::outcomes::{self, Outcome};
use crate::error::ensure;
use crate::runtime::{memory, threads};
use crate::stats::student::Confidence;
use crate::{Average, Element, Probability, Result, Sampling, Source, Target};

/// One axis of some cells that are in C order.
#[derive(Clone, Copy, Debug)]
pub struct Along {
    /// Its length.
    pub len: usize,
    /// How many cells lie between its neighbours.
    pub stride: usize,
}

impl Along {
    /// The number of lines along the axis among so many cells.
    pub(super) fn lines(self, cells: usize) -> Result<usize> {
        let block = self.len.saturating_mul(self.stride);
        ensure!(
            block > 0 && cells.is_multiple_of(block),
            "{self:?} is not an axis of {cells} cells"
        );
        Ok(cells / self.len)
    }

    /// The cell at some position of a line.
    pub(super) fn cell(self, line: usize, at: usize) -> usize {
        (line / self.stride * self.len + at) * self.stride + line % self.stride
    }

    fn line_of(self, cell: usize) -> usize {
        cell / (self.len * self.stride) * self.stride + cell % self.stride
    }
}

/// What is compared with what.
#[derive(Clone, Copy, Debug)]
pub struct Contrast {
    /// The axis of regimens.
    pub along: Along,
    /// The position of the regimen that the others are measured from, or `None` for the best.
    pub reference: Option<usize>,
    /// The least chance that the true best is among the tied.
    pub level: f64,
}

/// One regimen in a comparison.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Compared {
    /// Its own probability.
    pub probability: Probability,
    /// That less the reference's, on the draws that both have.
    pub difference: Average,
    /// Whether it is the first with the highest estimate.
    pub is_best: bool,
    /// Whether it cannot be told from the best.
    pub tied: bool,
}

/// Compares the cells of `target` along one axis. They belong to columns as in
/// [`crate::target_probability`].
///
/// The true best is left out of the tied only if one of the other k - 1 regimens beats it by a
/// one-sided test, whichever of them came out on top. So each test has a level of
/// `(1 - level) / (k - 1)`. It is never over half of `1 - level`, so that a regimen whose interval
/// holds 0 is always tied.
pub fn compare_probabilities<T: Element>(
    draws: &impl Source<T>,
    target: &Target<'_>,
    contrast: &Contrast,
    sampling: &Sampling<'_>,
) -> Result<Vec<Compared>> {
    let (design, along) = (sampling.check(draws)?, contrast.along);
    Confidence::new(contrast.level)?;
    let two_sided_risk = 2.0 * (1.0 - contrast.level) / (along.len.max(3) - 1) as f64;
    let confidence = Confidence::new((1.0 - two_sided_risk).min(1.0_f64.next_down()))?;
    let lines = along.lines(target.cells())?;
    ensure!(
        contrast.reference.is_none_or(|at| at < along.len),
        "the reference is not among the {} regimens",
        along.len
    );
    let cells = outcomes::read(draws, target, &design, sampling.nan_policy, false)?;
    let best = memory::collect((0..lines).map(|line| highest(&cells, along, line)))?;
    let work = cells
        .len()
        .saturating_mul(2 * outcomes::work(&design, draws.rows()));
    threads::map(0..cells.len(), work, |(): &mut (), cell| {
        let (line, own) = (along.line_of(cell), &cells[cell]);
        let less = |other: usize| match other == cell {
            true => Ok(none(own)),
            false => difference(own, &cells[other], &design),
        };
        let (behind, best) = (less(best[line])?, best[line]);
        let gap = behind.estimate;
        let is_beaten = gap.value < 0.0
            && Pairs::new(gap.value, gap.se, gap.trials).rejects(0.0, confidence.t(gap.df));
        let reference = contrast.reference.map_or(best, |at| along.cell(line, at));
        Ok(Compared {
            probability: own.probability,
            difference: if reference == best {
                behind
            } else {
                less(reference)?
            },
            is_best: cell == best,
            tied: !is_beaten,
        })
    })
}

/// The first cell of a line that has its highest estimate.
fn highest(cells: &[Outcome], along: Along, line: usize) -> usize {
    // A regimen that has no draws comes last.
    let value = |cell: usize| cells[cell].probability.estimate.value.max(-1.0);
    let others = (1..along.len).map(|at| along.cell(line, at));
    others.fold(along.cell(line, 0), |best, cell| {
        if value(cell) > value(best) {
            cell
        } else {
            best
        }
    })
}

//! The probability that a draw meets several criteria at once.

use super::outcomes::{self, Evidence, Outcome};
use crate::error::ensure;
use crate::kernels::with_best_instructions;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::{memory, threads};
use crate::stats::nan::require_some;
use crate::stats::precision::assessment::Assessment;
use crate::stats::precision::bits::ones;
use crate::stats::precision::design::Design;
use crate::stats::precision::marks::Marks;
use crate::{Counts, Element, Probability, Result, Sampling, Source, Target};

/// Criteria on the same draws, which are taken in one at a time and may differ in type.
///
/// A draw is missing if it is so in any criterion, or else below if it is so in any, or else above
/// if it is so in any.
///
/// ```
/// use drawband::{Closed, Draws, Joint, Sampling, Target};
///
/// let (sampling, under) = (Sampling::default(), |limit: f64| {
///     Target::new(None, Some(limit.into()), Closed::BOTH, 1)
/// });
/// let mut joint = Joint::new(&sampling);
/// joint.add(&Draws::from_slice(&[450.0, 700.0, 500.0, 420.0])?, &under(600.0)?, &[0])?;
/// joint.add(&Draws::from_slice(&[12.0, 15.0, 22.0, 11.0])?, &under(20.0)?, &[0])?;
/// assert_eq!(joint.finish()?[0].estimate.value, 0.5);
/// # Ok::<(), drawband::Error>(())
/// ```
pub struct Joint<'a> {
    sampling: &'a Sampling<'a>,
    design: Option<Design<'a>>,
    cells: Vec<Cell>,
}

/// The criteria so far, in one cell of the result.
struct Cell {
    within: Marks<'static>,
    below: Vec<u64>,
    evidence: Evidence,
}

impl<'a> Joint<'a> {
    /// Starts with no criterion.
    pub fn new(sampling: &'a Sampling<'a>) -> Self {
        Self {
            sampling,
            design: None,
            cells: Vec::new(),
        }
    }

    /// Takes in a criterion. `cells` has, for each cell of the result, the cell of `target` that
    /// applies there. Returns the criterion's own probability in each cell of the result.
    pub fn add<T: Element>(
        &mut self,
        draws: &impl Source<T>,
        target: &Target<'_>,
        cells: &[usize],
    ) -> Result<Vec<Probability>> {
        let design = self.sampling.check(draws)?;
        let fits = |cell: &Cell| (cell.within.len, self.cells.len()) == (draws.rows(), cells.len());
        ensure!(
            self.cells.first().is_none_or(fits) && cells.iter().all(|&it| it < target.cells()),
            "the criteria differ in their draws or their cells"
        );
        let own = outcomes::read(draws, target, &design, self.sampling.nan_policy, true)?;
        let parts = memory::collect(cells.iter().map(|&cell| own[cell].probability))?;
        if self.design.is_some() {
            for (joint, &cell) in self.cells.iter_mut().zip(cells) {
                checkpoint(draws.rows())?;
                joint.intersect(&own[cell])?;
            }
        } else if cells.iter().copied().eq(0..own.len()) {
            self.cells = memory::collect(own.into_iter().map(Cell::from))?;
        } else {
            self.cells = memory::try_collect(cells.iter().map(|&cell| Cell::copy(&own[cell])))?;
        }
        self.design = Some(design);
        Ok(parts)
    }

    /// The probability of meeting every criterion, in each cell.
    pub fn finish(self) -> Result<Vec<Probability>> {
        ensure!(self.design.is_some(), "no criterion was given");
        let design = self.design.expect("it was just checked");
        let rows = self.cells.first().map_or(0, |cell| cell.within.len);
        let work = self
            .cells
            .len()
            .saturating_mul(outcomes::work(&design, rows));
        let found = threads::map(self.cells, work, |(): &mut (), cell| cell.finish(&design))?;
        require_some(found.iter().any(|cell| cell.counts.n() > 0))?;
        Ok(found)
    }
}

impl From<Outcome> for Cell {
    fn from(outcome: Outcome) -> Self {
        Self {
            within: outcome.within,
            below: outcome.below,
            evidence: outcome.evidence,
        }
    }
}

impl Cell {
    fn copy(outcome: &Outcome) -> Result<Self> {
        let Outcome { within, below, .. } = outcome;
        let valid = within.valid.as_deref().map(memory::copy).transpose()?;
        Ok(Self {
            within: Marks {
                set: memory::copy(&within.set)?.into(),
                valid: valid.map(Into::into),
                ..*within
            },
            below: memory::copy(below)?,
            evidence: outcome.evidence,
        })
    }

    /// This leaves the counts of the marks for `finish` to redo.
    fn intersect(&mut self, other: &Outcome) -> Result<()> {
        and(self.within.set.to_mut(), &other.within.set);
        match (&mut self.within.valid, &other.within.valid) {
            (Some(valid), Some(other)) => and(valid.to_mut(), other),
            (valid @ None, Some(other)) => *valid = Some(memory::copy(other)?.into()),
            (_, None) => {}
        }
        (self.below.iter_mut().zip(&other.below)).for_each(|(word, other)| *word |= other);
        let further = other.below.get(self.below.len()..).unwrap_or_default();
        self.evidence = self.evidence.and(other.evidence);
        memory::append(&mut self.below, further)
    }

    fn finish(mut self, design: &Design<'_>) -> Result<Probability> {
        let marks = Marks::new(self.within.set, self.within.valid, self.within.len);
        if let Some(valid) = &marks.valid {
            and(&mut self.below, valid);
        }
        let below = with_best_instructions!(ones(&self.below)) as usize;
        let counts = Counts {
            below,
            within: marks.marked,
            above: marks.count - marks.marked - below,
            omitted: marks.len - marks.count,
        };
        let found = match marks.count {
            0 => Assessment::binomial(0, 0),
            _ => (self.evidence).assess(design, |design| Assessment::of_share(marks, design))?,
        };
        Ok(Probability {
            counts,
            estimate: found.estimate(),
        })
    }
}

fn and(words: &mut [u64], others: &[u64]) {
    with_best_instructions!(
        (words.iter_mut().zip(others)).for_each(|(word, other)| *word &= other)
    );
}

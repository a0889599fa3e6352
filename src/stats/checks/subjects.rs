//! How a summary over subjects varies from draw to draw.

use crate::error::ensure;
use crate::runtime::memory;
use crate::stats::columns::moments::{Reading, Summary, means};
use crate::{Draws, Element, NanPolicy, Result, Source, Statistic, column_statistics};

/// The spread of a summary of all the subjects of each draw, and of each half of them.
#[derive(Clone, Debug)]
pub struct SubjectSpread {
    pub(super) subjects: usize,
    pub(super) whole: Vec<Summary>,
    halves: [Vec<Summary>; 2],
}

impl SubjectSpread {
    /// The rows of `subjects` are the subjects, and its columns are draws by `times`.
    pub fn new<T: Element>(
        subjects: &impl Source<T>,
        times: usize,
        summary: Statistic,
    ) -> Result<Self> {
        let count = subjects.rows();
        ensure!(
            count >= 2 && subjects.columns().is_multiple_of(times),
            "each draw needs at least 2 subjects, with a value at every time"
        );
        let spread = |first: usize, step: usize| {
            let part = subjects.with_rows(memory::collect((first..count).step_by(step))?);
            let curves = column_statistics(
                &part,
                &[summary],
                crate::Method::NearestRank,
                NanPolicy::Raise,
            )?;
            let curves = Draws::from_rows(&curves, curves.len() / times, times)?;
            means(&curves, Reading::default(), NanPolicy::Raise)
        };
        Ok(Self {
            subjects: count,
            whole: spread(0, 1)?,
            halves: [spread(0, 2)?, spread(1, 2)?],
        })
    }

    /// The share of the SD at one time that is noise. Half the subjects have twice the noise
    /// variance, so the excess is the noise itself.
    pub(super) fn noise(&self, column: usize) -> f64 {
        let whole = self.whole[column].sd;
        let ratio = |half: &Vec<Summary>| {
            if whole > 0.0 {
                (half[column].sd / whole).powi(2)
            } else {
                0.0
            }
        };
        let excess = self.halves.iter().map(ratio).sum::<f64>() / 2.0 - 1.0;
        1.0 - (1.0 - excess.clamp(0.0, 1.0)).sqrt()
    }
}

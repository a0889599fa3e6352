//! How many draws are below, within and above a target.

use super::indicator::{Indicator, Sink, Word};
use crate::{Draws, Element, NanPolicy, Result, Target};

/// The draws of one cell, by where they fall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Under the lower limit, or on it if it is excluded.
    pub below: usize,
    /// Inside the target.
    pub within: usize,
    /// Over the upper limit, or on it if it is excluded.
    pub above: usize,
    /// NaN.
    pub omitted: usize,
}

impl Sink for Counts {
    #[inline(always)]
    fn push(&mut self, word: Word) {
        let [below, within, above] =
            [word.below, word.within, word.above].map(|bits| bits.count_ones() as usize);
        self.append(Self {
            below,
            within,
            above,
            omitted: word.len - below - within - above,
        });
    }

    #[inline(always)]
    fn append(&mut self, next: Self) {
        self.below += next.below;
        self.within += next.within;
        self.above += next.above;
        self.omitted += next.omitted;
    }
}

/// Counts the draws of each column against its targets, in one read.
///
/// Cell `i` of `target` belongs to column `i % draws.columns()`, so a column can have several.
pub fn count<T: Element>(
    draws: &Draws<'_, T>,
    target: &Target<'_>,
    nan_policy: NanPolicy,
) -> Result<Vec<Counts>> {
    if target.cells() == 0 {
        return Ok(Vec::new());
    }
    let counts: Vec<Counts> = Indicator::new(target, draws.columns())?.read(draws)?;
    nan_policy.permit(draws, counts.iter().any(|counts| counts.omitted > 0))?;
    Ok(counts)
}

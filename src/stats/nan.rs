//! What to do about missing draws.

use std::str::FromStr;

use super::flaws::Flaw;
use super::indicator::Indicator;
use crate::error::{choose, ensure};
use crate::runtime::memory;
use crate::{Element, Error, Result, Source};

pub(crate) const OMIT_ADVICE: &str =
    "find out why these draws failed, or pass nan_policy=\"omit\" to leave them out";

/// How NaN among the draws is treated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NanPolicy {
    /// An error says how many there are and where the first is.
    #[default]
    Raise,
    /// They are left out. A column that has nothing else gives NaN, unless every column does.
    Omit,
}

impl FromStr for NanPolicy {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        choose(
            "nan_policy",
            name,
            &[("raise", Self::Raise), ("omit", Self::Omit)],
        )
    }
}

impl NanPolicy {
    /// Fails if NaN was `found` and may not be left out.
    pub(crate) fn permit<T: Element>(self, draws: &impl Source<T>, found: bool) -> Result<()> {
        if found && self == Self::Raise {
            return Err(Flaw::Missing.error(draws, OMIT_ADVICE));
        }
        Ok(())
    }

    /// As [`Self::permit`], given how many values of each result are not NaN. Also fails if no
    /// result has any.
    pub(crate) fn permit_counts<T: Element>(
        self,
        draws: &impl Source<T>,
        valid: &[usize],
    ) -> Result<()> {
        self.permit(draws, valid.iter().any(|&valid| valid != draws.rows()))?;
        require_some(valid.iter().any(|&valid| valid > 0))
    }
}

/// Fails unless `any` draw is not NaN.
pub(crate) fn require_some(any: bool) -> Result<()> {
    ensure!(
        any,
        "every draw is NaN or masked; nothing is left to summarise"
    );
    Ok(())
}

/// Whether each column is NaN in every draw. It fails if they all are.
pub(crate) fn empty_columns<T: Element>(draws: &impl Source<T>) -> Result<Vec<bool>> {
    let screens = draws.screens(&Indicator::anywhere(draws.columns(), 1)?)?;
    let empty = memory::collect(screens.iter().map(|screen| screen.counts.n() == 0))?;
    require_some(empty.contains(&false)).map(|()| empty)
}

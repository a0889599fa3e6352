//! What to do about missing draws.

use std::str::FromStr;

use crate::error::choose;
use crate::{Draws, Element, Error, Result};

/// How NaN among the draws is treated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NanPolicy {
    /// An error says how many there are and where the first is.
    #[default]
    Raise,
    /// They are left out.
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
    /// Says how many values are NaN and where the first is.
    pub(crate) fn error<T: Element>(draws: &Draws<'_, T>, advice: &'static str) -> Error {
        draws.value_error(T::is_missing, "NaN or masked", advice)
    }

    /// Fails if NaN was `found` and may not be left out.
    pub(crate) fn permit<T: Element>(self, draws: &Draws<'_, T>, found: bool) -> Result<()> {
        if found && self == Self::Raise {
            let advice =
                "find out why these draws failed, or pass nan_policy=\"omit\" to leave them out";
            return Err(Self::error(draws, advice));
        }
        Ok(())
    }

    /// As [`Self::permit`], given how many values of each column are not NaN. Also fails if a
    /// column has none.
    pub(crate) fn permit_counts<T: Element>(
        self,
        draws: &Draws<'_, T>,
        valid: &[usize],
    ) -> Result<()> {
        self.permit(draws, valid.iter().any(|&valid| valid != draws.rows()))?;
        match valid.iter().position(|&valid| valid == 0) {
            Some(column) => Err(draws.all_missing_error(column)),
            None => Ok(()),
        }
    }
}

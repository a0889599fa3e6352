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
    /// Fails if NaN was `found` and may not be left out.
    pub(crate) fn permit<T: Element>(self, draws: &Draws<'_, T>, found: bool) -> Result<()> {
        if found && self == Self::Raise {
            return Err(draws.value_error(
                T::is_missing,
                "NaN or masked",
                "find out why these draws failed, or pass nan_policy=\"omit\" to leave them out",
            ));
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
            Some(column) => Err(draws.column_error(
                column,
                "every draw is NaN or masked",
                "nothing is left to summarise",
            )),
            None => Ok(()),
        }
    }
}

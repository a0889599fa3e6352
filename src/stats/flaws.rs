//! Finding the values that a statistic cannot use, to say how many there are and where.

use serde::{Deserialize, Serialize};

use super::source::{Pass, merge_each};
use crate::error::{CHANGED, Problem};
use crate::layout::{Block, Place, Positions};
use crate::runtime::memory::{self, Scratch};
use crate::{Draws, Element, Error, Result, Source};

/// What is wrong with a value.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub(crate) enum Flaw {
    Missing,
    Infinite,
    Negative,
    LargerThan(f64),
}

impl Flaw {
    pub fn name(self) -> &'static str {
        match self {
            Self::Missing => "NaN or masked",
            Self::Infinite => "infinite",
            Self::Negative => "negative",
            Self::LargerThan(_) => "too large",
        }
    }

    #[inline]
    pub fn is_in(self, value: f64) -> bool {
        match self {
            Self::Missing => value.is_nan(),
            Self::Infinite => value.is_infinite(),
            Self::Negative => value < 0.0,
            Self::LargerThan(most) => value.abs() > most,
        }
    }

    /// Fails if any value has this flaw, saying how many do and where the earliest draw has one.
    pub fn refuse<T: Element>(self, draws: &impl Source<T>, advice: &'static str) -> Result<()> {
        let rows = Positions::all(draws.rows());
        let found = draws.run(Search { flaw: self, rows })?;
        let places = found.iter().enumerate().filter(|(_, it)| it.count > 0);
        let Some((row, column)) = places.map(|(column, it)| (it.first, column)).min() else {
            return Ok(());
        };
        let (count, kind) = (found.iter().map(|it| it.count).sum(), self.name().into());
        Err(draws.error(Some(row), column, Problem::Values { count, kind }, advice))
    }

    /// The error for draws that are known to have this flaw.
    pub fn error<T: Element>(self, draws: &impl Source<T>, advice: &'static str) -> Error {
        (self.refuse(draws, advice).err()).unwrap_or_else(|| Error::Invalid(CHANGED.into()))
    }
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Search {
    flaw: Flaw,
    rows: Positions,
}

/// How many values of a column are flawed, and if any are, the row of the first.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub(crate) struct Found {
    count: usize,
    first: usize,
}

impl Found {
    fn add(&mut self, other: Self) {
        if other.count > 0 && (self.count == 0 || other.first < self.first) {
            self.first = other.first;
        }
        self.count += other.count;
    }
}

impl<T: Element> Pass<T> for Search {
    const NAME: &'static str = "search";
    type Part = Vec<Found>;
    type Output = Found;

    fn cut(&self, place: Place<'_>) -> Result<Self> {
        let rows = place.rows.clone();
        Ok(Self { rows, ..*self })
    }

    fn partial(&self, chunk: &Draws<'_, T>) -> Result<Vec<Found>> {
        let mut found = memory::filled(Found::default(), chunk.columns())?;
        let (matrix, scratch) = (chunk.by_column(), &mut Scratch::default());
        let all = Block {
            lines: 0..chunk.columns(),
            items: 0..chunk.rows(),
        };
        let flawed = |value: &T| self.flaw.is_in(value.to_f64());
        matrix.visit(&all, matrix.long_tiles(), scratch, |at, tile| {
            for (column, run) in at.lines.zip(tile.lines()) {
                // Each value is read once, since another thread may be changing it.
                if let Some(row) = run.iter().position(flawed) {
                    found[column].add(Found {
                        count: 1 + run[row + 1..].iter().filter(|&value| flawed(value)).count(),
                        first: at.items.start + row,
                    });
                }
            }
            Ok(())
        })?;
        for found in found.iter_mut().filter(|found| found.count > 0) {
            found.first = self.rows.iter().nth(found.first).unwrap_or(0);
        }
        Ok(found)
    }

    fn merge(&self, parts: Vec<Vec<Found>>) -> Result<Vec<Found>> {
        Ok(merge_each(parts, Found::add))
    }
}

//! A column that says which group, draw, subject or time a row belongs to.

use std::ops::Range;

use super::column::{Column, Rows};
use super::{BLOCK, Cell};
use crate::error::{CHANGED, ensure};
use crate::kernels::with_best_instructions;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::threads::pieces;
use crate::{Error, Result};

/// A key of a table.
#[derive(Clone, Debug)]
pub struct Key<'a> {
    /// What errors call it.
    pub name: String,
    /// Numbers, or the codes of categories.
    pub column: Column<'a>,
    /// For codes, the place of each category in order. Any other code is a null.
    pub ranks: Option<&'a [u32]>,
}

impl Key<'_> {
    /// The number of rows that all of `keys` have. There is at least one key.
    pub(super) fn rows<'k>(keys: impl IntoIterator<Item = &'k Key<'k>>) -> Result<usize> {
        let mut lens = keys.into_iter().map(|key| key.column.rows());
        let rows = lens.next().unwrap_or(0);
        ensure!(
            rows > 0 && lens.all(|len| len == rows),
            "a table needs keys of one length"
        );
        Ok(rows)
    }

    /// Integers that order and equate as the keys of `rows` do. A null is an error.
    pub(super) fn words<'w>(&self, rows: Rows<'_>, to: &'w mut [u64]) -> Result<&'w mut [u64]> {
        let to = &mut to[..rows.len()];
        match self.read(rows, to) {
            true => Ok(to),
            false => Err(self.null_error()),
        }
    }

    /// Returns whether there was no null. The word of a null is `u64::MAX`.
    fn read(&self, rows: Rows<'_>, to: &mut [u64]) -> bool {
        self.column.words(rows, to);
        if let Some(ranks) = self.ranks {
            // The words of signed and unsigned codes differ in the top bit alone. That of a
            // negative code is out of range without it too.
            for word in to.iter_mut() {
                let code = usize::try_from(*word & !0i64.word()).ok();
                let rank = code.and_then(|code| ranks.get(code));
                *word = rank.map_or(u64::MAX, |&rank| rank.into());
            }
        } else if !self.column.holds_floats() {
            return true;
        }
        with_best_instructions!(to.iter().fold(true, |all, &word| all & (word != u64::MAX)))
    }

    #[cold]
    fn null_error(&self) -> Error {
        let mut words = [0; BLOCK];
        for rows in pieces(0..self.column.rows(), BLOCK) {
            if let Err(error) = checkpoint(BLOCK) {
                return error;
            }
            let words = &mut words[..rows.len()];
            if !self.read(Rows::Run(rows.clone()), words) {
                let row = rows.start + words.iter().take_while(|&&it| it != u64::MAX).count();
                return Error::Invalid(format!(
                    "column {} is null or NaN at row {row}; every row needs one, so fill it in \
                     or drop the row",
                    self.name
                ));
            }
        }
        Error::Invalid(CHANGED.into())
    }

    /// Sets the flag of each of `rows` whose key is not that of the row before. They are at most
    /// a block, and do not include row 0.
    pub(super) fn mark_changes(&self, rows: Range<usize>, words: &mut Words, flags: &mut [u8]) {
        let words = &mut words.0[..=rows.len()];
        self.column
            .words(Rows::Run(rows.start - 1..rows.end), words);
        let steps = flags.iter_mut().zip(words.iter().zip(&words[1..]));
        with_best_instructions!(steps.for_each(|(flag, (a, b))| *flag |= u8::from(a != b)));
    }
}

/// Room for the words of a block and of the row before it.
pub(super) struct Words(pub [u64; BLOCK + 1]);

impl Default for Words {
    fn default() -> Self {
        Self([0; BLOCK + 1])
    }
}

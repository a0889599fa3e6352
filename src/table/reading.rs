//! Reading a column in the order of the lines, and comparing one line with the next.

use super::BLOCK;
use super::column::{Column, Rows, room};
use super::key::Key;
use super::lines::Lines;
use crate::Result;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::{memory, threads};
use crate::times::Rounding;

/// How the times of a line compare with those of the line before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    /// They are equal.
    Same,
    /// They differ by rounding alone.
    Rounded,
    /// They differ, or it is the first line.
    Different,
}

impl Lines {
    /// Copies a column to `to`, one line after another.
    pub fn gather(&self, column: &Column<'_>, to: &mut [f64]) -> Result<()> {
        column.require_rows(self.rows)?;
        column.require_rows(to.len())?;
        let work = 10 * self.rows;
        threads::map(
            Self::share(&self.lens, to, work),
            work,
            |(): &mut (), (lines, mut to)| {
                for (_, rows) in self.batches(lines, 64 * BLOCK) {
                    checkpoint(10 * rows.len())?;
                    let to = to.split_off_mut(..rows.len()).unwrap_or_default();
                    column.copy_doubles(rows, to);
                }
                Ok(())
            },
        )
        .map(drop)
    }

    /// The table's rows for some lines, one line after another.
    pub fn rows_of(&self, lines: impl Iterator<Item = usize>) -> Result<Vec<u32>> {
        let mut found = Vec::new();
        for rows in lines.map(|line| self.line(line)) {
            checkpoint(rows.len())?;
            memory::extend(&mut found, (0..rows.len()).map(|it| rows.get(it) as u32))?;
        }
        Ok(found)
    }

    /// How each line's `times` compare with those of the line before.
    pub fn likeness(&self, times: &Column<'_>) -> Result<Vec<Likeness>> {
        times.require_rows(self.rows)?;
        let found = memory::filled(Likeness::Different, self.len())?;
        let work = 50 + 2 * self.rows / self.len();
        threads::fill(
            found,
            work,
            |(these, those): &mut (Vec<f64>, Vec<f64>), first, found| {
                for (line, found) in (first..).zip(found) {
                    if line == 0 || self.lens[line] != self.lens[line - 1] {
                        continue;
                    }
                    let these = times.doubles(self.line(line), these)?;
                    let those = times.doubles(self.line(line - 1), those)?;
                    let rounding = Rounding::between(these[0], these[these.len() - 1]);
                    if same_bits(these, those) {
                        *found = Likeness::Same;
                    } else if these.iter().zip(those).all(|(&a, &b)| rounding.same(a, b)) {
                        *found = Likeness::Rounded;
                    }
                }
                Ok(())
            },
        )
    }

    /// The earliest row that has the `inner` key of an earlier row in its line, if there is one.
    pub fn first_repeat(&self, inner: &Key<'_>) -> Result<Option<usize>> {
        inner.column.require_rows(self.rows)?;
        let work = 10 * self.rows;
        let parts = threads::split(self.len(), threads::tasks_for(work), 1);
        let found = threads::map(parts, work, |buffer: &mut Vec<u64>, lines| {
            let mut first = None;
            for (lines, rows) in self.batches(lines, BLOCK) {
                checkpoint(10 * rows.len())?;
                let mut rest = &*inner.words(rows.clone(), room(buffer, rows.len())?)?;
                for line in lines {
                    let rows: Rows<'_> = self.line(line);
                    let words = rest.split_off(..rows.len()).unwrap_or_default();
                    let repeats = (1..words.len()).filter(|&it| words[it] == words[it - 1]);
                    first = repeats.map(|place| rows.get(place)).chain(first).min();
                }
            }
            Ok(first)
        })?;
        Ok(found.into_iter().flatten().min())
    }
}

/// A comparison of memory, which is quicker than one of numbers.
#[inline]
pub(super) fn same_bits(a: &[f64], b: &[f64]) -> bool {
    bytemuck::cast_slice::<f64, u8>(a) == bytemuck::cast_slice::<f64, u8>(b)
}

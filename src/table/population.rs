//! Summaries over the subjects of each draw, for subjects with their own times.

use std::ops::Range;

use super::bins::{Bins, Tally};
use super::cells::Cells;
use super::column::{Column, Rows, room};
use super::lines::Lines;
use super::reading::same_bits;
use super::{BLOCK, row_error};
use crate::error::{CHANGED, ensure};
use crate::runtime::interrupt::checkpoint;
use crate::runtime::{memory, threads};
use crate::stats::source::Read;
use crate::times::Rounding;
use crate::{Draws, Error, Method, NanPolicy, Result, Statistic, column_statistics};

/// A table whose lines are subjects, or whose lines are draws if it has no times.
#[derive(Clone, Copy)]
pub struct Population<'a> {
    /// The table.
    pub lines: &'a Lines,
    /// How many of the outer keys name a draw of a group.
    pub depth: usize,
    /// The inner key of the lines, if it is time.
    pub times: Option<&'a Column<'a>>,
    /// The bins that pool the times. Without them, each distinct time is summarised.
    pub bins: Option<&'a Bins>,
    /// The values.
    pub values: &'a Column<'a>,
}

/// Statistics of the subjects at each time of each draw.
#[derive(Clone, Debug, Default)]
pub struct Summaries {
    /// How many times each draw has.
    pub lens: Vec<u32>,
    /// Those times, one draw after another.
    pub times: Vec<f64>,
    /// The results by draw, then statistic, then time.
    pub values: Vec<f64>,
}

/// The times of one draw's rows, and the cells that they make. The next draw usually has the same.
#[derive(Default)]
struct Design {
    times: Vec<f64>,
    lens: Vec<u32>,
    cells: Cells,
    cell_times: Vec<f64>,
}

#[derive(Default)]
struct Workspace {
    design: Design,
    /// The values of the draws that wait to be summarised.
    batch: Vec<f64>,
    buffer: Vec<f64>,
}

impl Population<'_> {
    /// As [`column_statistics`], for the subjects at each time of each draw. An [`Error::Column`]
    /// gives a row of the table, such as one that repeats a subject's time.
    pub fn statistics(
        &self,
        statistics: &[Statistic],
        method: Method,
        nan_policy: NanPolicy,
    ) -> Result<Summaries> {
        let of = |draws: &Draws<'_, f64>| column_statistics(draws, statistics, method, nan_policy);
        let found = self.summarise(|draws| match of(draws) {
            // These few cells have no value, though others may.
            Err(_) if nan_policy == NanPolicy::Omit && is_all_missing(draws) => {
                memory::filled(f64::NAN, statistics.len() * draws.columns())
            }
            found => found,
        });
        match found {
            // That error is about a copy of some values. The whole column has the same fault.
            Err(Error::Column { advice, .. }) if advice != KEEP_SAMPLES => {
                let mut buffer = Vec::new();
                let values = self
                    .values
                    .doubles(Rows::Run(0..self.lines.rows), &mut buffer)?;
                Err(match of(&Draws::from_slice(values)?) {
                    Err(Error::Column {
                        problem,
                        index,
                        advice,
                        ..
                    }) => row_error(
                        index.0.first().copied().unwrap_or(0),
                        problem.to_string(),
                        advice,
                    ),
                    other => other.err().unwrap_or(Error::Invalid(CHANGED.into())),
                })
            }
            found => found,
        }
    }

    /// Applies `statistics`, which gives rows of columns, to the cells of each draw.
    fn summarise(
        &self,
        statistics: impl Fn(&Draws<'_, f64>) -> Result<Vec<f64>> + Sync,
    ) -> Result<Summaries> {
        let (lines, work) = (self.lines, 20 * self.lines.rows);
        for column in self.times.into_iter().chain([self.values]) {
            column.require_rows(lines.rows)?;
        }
        ensure!(
            self.bins.is_none() || self.times.is_some(),
            "bins need times"
        );
        let is_first = |&line: &usize| line == 0 || usize::from(lines.depths()[line]) < self.depth;
        let firsts = memory::collect((0..lines.len()).filter(is_first).chain([lines.len()]))?;
        // Each task plans the design again, and fills its own last batch.
        let tasks = threads::tasks_for(work).min(4 * threads::threads_for(work));
        let tasks = threads::split(firsts.len() - 1, tasks, 8);
        let parts = threads::map(tasks, work, |space: &mut Workspace, draws| {
            let (mut found, mut filled, mut waiting) = (Summaries::default(), 0, 0);
            let flush = |space: &mut Workspace, filled: &mut usize, values: &mut Vec<f64>| {
                let batch = &space.batch[..std::mem::take(filled)];
                match batch.is_empty() {
                    true => Ok(()),
                    false => (space.design.cells).summarise(
                        batch,
                        &statistics,
                        &mut space.buffer,
                        values,
                    ),
                }
            };
            for subjects in draws.map(|draw| firsts[draw]..firsts[draw + 1]) {
                let fits = self.has_design(subjects.clone(), &space.design, &mut space.buffer)?;
                if !fits || waiting == space.design.cells.batch() {
                    flush(space, &mut filled, &mut found.values)?;
                    waiting = 0;
                }
                if !fits {
                    space.design = self.design(subjects.clone())?;
                }
                filled = self.append(self.values, subjects, &mut space.batch, filled)?;
                waiting += 1;
                memory::push(&mut found.lens, space.design.cells.count() as u32)?;
                memory::append(&mut found.times, &space.design.cell_times)?;
            }
            flush(space, &mut filled, &mut found.values).map(|()| found)
        })?;
        let mut parts = parts.into_iter();
        let mut all = parts.next().unwrap_or_default();
        for part in parts {
            memory::append(&mut all.lens, &part.lens)?;
            memory::append(&mut all.times, &part.times)?;
            memory::append(&mut all.values, &part.values)?;
        }
        Ok(all)
    }

    /// Copies some lines of a column to `to`, from `filled` on, and returns where they end.
    fn append(
        &self,
        column: &Column<'_>,
        lines: Range<usize>,
        to: &mut Vec<f64>,
        mut filled: usize,
    ) -> Result<usize> {
        for (_, rows) in self.lines.batches(lines, 64 * BLOCK) {
            checkpoint(rows.len())?;
            let (start, end) = (filled, filled + rows.len());
            column.copy_doubles(rows, &mut room(to, end)?[start..]);
            filled = end;
        }
        Ok(filled)
    }

    fn has_design(
        &self,
        subjects: Range<usize>,
        design: &Design,
        buffer: &mut Vec<f64>,
    ) -> Result<bool> {
        if self.lines.lens[subjects.clone()] != design.lens {
            return Ok(false);
        }
        let (Some(times), mut rest) = (self.times, &design.times[..]) else {
            return Ok(true);
        };
        for (_, rows) in self.lines.batches(subjects, 4 * BLOCK) {
            let expected = rest.split_off(..rows.len()).unwrap_or_default();
            if !same_bits(times.doubles(rows, buffer)?, expected) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn design(&self, subjects: Range<usize>) -> Result<Design> {
        let lens = memory::copy(&self.lines.lens[subjects.clone()])?;
        let Some(column) = self.times else {
            let items = lens.iter().map(|&len| len as usize).sum();
            let cells = Cells::new(memory::filled(0, items)?, 1)?;
            return Ok(Design {
                lens,
                cells,
                ..Design::default()
            });
        };
        let mut times = Vec::new();
        self.append(column, subjects.clone(), &mut times, 0)?;
        self.require_no_repeat(subjects, &times)?;
        let (mut cells, cell_times): (Vec<u32>, Vec<f64>);
        if let Some(bins) = self.bins {
            cells = memory::collect(times.iter().map(|&time| bins.of(time) as u32))?;
            cell_times = memory::collect(
                (drop_unused(&mut cells)?.iter()).map(|&bin| bins.medians()[bin as usize]),
            )?;
        } else {
            let tally = Tally::new(&Column::new(&[&times])?)?;
            let cell = |&time: &f64| tally.lowest.partition_point(|&it| it <= time) as u32 - 1;
            (cells, cell_times) = (memory::collect(times.iter().map(cell))?, tally.times);
        }
        let cells = Cells::new(cells, cell_times.len())?;
        Ok(Design {
            times,
            lens,
            cells,
            cell_times,
        })
    }

    fn require_no_repeat(&self, subjects: Range<usize>, mut times: &[f64]) -> Result<()> {
        for line in subjects {
            let times = (times.split_off(..self.lines.lens[line] as usize)).unwrap_or_default();
            let rounding = Rounding::between(times[0], times[times.len() - 1]);
            if let Some(place) = times.windows(2).position(|it| rounding.same(it[0], it[1])) {
                let row = self
                    .lines
                    .row(line, place)
                    .max(self.lines.row(line, place + 1));
                return Err(row_error(
                    row,
                    "a subject has two rows at one time, one".into(),
                    KEEP_SAMPLES,
                ));
            }
        }
        Ok(())
    }
}

fn is_all_missing(draws: &Draws<'_, f64>) -> bool {
    (draws.dense()).is_some_and(|values| values.iter().all(|value| value.is_nan()))
}

const KEEP_SAMPLES: &str = "if one is a dose, keep only the sample rows (such as EVID == 0); if \
                            they are of different groups, name that column in by";

/// Renumbers `codes` so that none is unused, and returns what the new ones stood for.
fn drop_unused(codes: &mut [u32]) -> Result<Vec<u32>> {
    let (low, high) = (codes.iter()).fold((u32::MAX, 0), |(low, high), &it| {
        (low.min(it), high.max(it))
    });
    let mut places = memory::filled(0, high.saturating_sub(low) as usize + 1)?;
    codes
        .iter()
        .for_each(|&code| places[(code - low) as usize] = 1);
    let mut used = Vec::new();
    for (code, place) in (low..).zip(&mut places).filter(|it| *it.1 == 1) {
        *place = used.len() as u32;
        memory::push(&mut used, code)?;
    }
    codes
        .iter_mut()
        .for_each(|code| *code = places[(*code - low) as usize]);
    Ok(used)
}

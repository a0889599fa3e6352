//! Arrays that are held in chunks, perhaps on other machines.
//!
//! Implement [`Scheduler`] and pass a [`Chunked`] to any statistic that takes a [`Source`]. The
//! scheduler only moves bytes: it calls [`partial`] on chunks and [`merge`] on what they give.
//! Counts and order statistics equal those of the array in memory, and sums agree to rounding.

mod brackets;
mod grid;
mod select;
mod sketch;
mod tasks;
#[cfg(test)]
mod tests;
mod words;

use std::marker::PhantomData;
use std::ops::Deref;

use self::grid::{Grid, Stretch};
pub use self::tasks::{merge, partial};
use crate::layout::{Place, Positions};
use crate::runtime::memory;
use crate::select::Selection;
use crate::stats::indicator::Indicator;
use crate::stats::method::Rank;
use crate::stats::precision::word::Sink;
use crate::stats::source::{Each, Pass, Read};
use crate::{Element, Outline, Result, Source};

/// How the array is to be cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    /// As it is held.
    AsGiven,
    /// So that each chunk has all the draws of its columns.
    WholeColumns,
}

/// Work on one chunk.
#[derive(Clone, Debug)]
pub struct Step {
    /// Which chunk it is along each axis.
    pub chunk: Vec<usize>,
    /// What to pass to [`partial`] with it.
    pub task: Vec<u8>,
}

/// Work on some chunks whose results are merged.
#[derive(Clone, Debug)]
pub struct Job {
    /// The work on each.
    pub steps: Vec<Step>,
    /// What to pass to [`merge`] with their results, in order.
    pub task: Vec<u8>,
}

/// Whatever holds the chunks. It must give the same values each time that it is asked.
pub trait Scheduler: Sync {
    /// The sizes of the chunks along each axis.
    fn chunks(&self, cut: Cut) -> Result<Vec<Vec<usize>>>;
    /// What [`merge`] gives for each job.
    fn run(&self, cut: Cut, jobs: Vec<Job>) -> Result<Vec<Vec<u8>>>;
}

/// Draws of type `T` that a [`Scheduler`] holds.
#[derive(Clone)]
pub struct Chunked<'a, T> {
    scheduler: &'a dyn Scheduler,
    outline: Outline,
    values: PhantomData<T>,
}

impl<T> Deref for Chunked<'_, T> {
    type Target = Outline;

    fn deref(&self) -> &Outline {
        &self.outline
    }
}

impl<'a, T: Element> Chunked<'a, T> {
    /// Marks some axes of the scheduler's array as draws.
    pub fn new(scheduler: &'a dyn Scheduler, draw_axes: &[usize]) -> Result<Self> {
        let sizes = scheduler.chunks(Cut::AsGiven)?;
        let shape: Vec<usize> = sizes.iter().map(|sizes| sizes.iter().sum()).collect();
        Ok(Self {
            scheduler,
            outline: Outline::new(&shape, &vec![0; shape.len()], draw_axes)?,
            values: PhantomData,
        })
    }

    fn grid(&self, cut: Cut) -> Result<Grid> {
        Grid::new(self, &self.scheduler.chunks(cut)?)
    }

    /// The step that does `pass`, which has been cut, on one chunk.
    fn step<P: Pass<T>>(&self, pass: &P, rows: &Stretch, columns: &Stretch) -> Result<Step> {
        let mut chunk = vec![0; rows.chunk.len() + columns.chunk.len()];
        let axes = self.draw_axes().iter().copied().chain(self.kept_axes());
        (axes.zip(rows.chunk.iter().chain(&columns.chunk)))
            .for_each(|(axis, &at)| chunk[axis] = at);
        let view = tasks::View {
            draw_axes: self.draw_axes().to_vec(),
            rows: rows.kept.as_deref().map(memory::copy).transpose()?,
            columns: columns.kept.as_deref().map(memory::copy).transpose()?,
        };
        let task = tasks::encode(&(P::NAME, view, pass))?;
        Ok(Step { chunk, task })
    }

    fn job<P: Pass<T>>(pass: &P, steps: Vec<Step>) -> Result<Job> {
        let task = tasks::encode(&(P::NAME, pass))?;
        Ok(Job { steps, task })
    }
}

impl<T: Element> Source<T> for Chunked<'_, T> {}

impl<T: Element> Read<T> for Chunked<'_, T> {
    fn outline_mut(&mut self) -> &mut Outline {
        &mut self.outline
    }

    fn run<P: Pass<T>>(&self, pass: P) -> Result<Vec<P::Output>> {
        let (mut cut, mut grid) = (Cut::AsGiven, self.grid(Cut::AsGiven)?);
        if P::WHOLE_COLUMNS && grid.rows.len() > 1 {
            (cut, grid) = (Cut::WholeColumns, self.grid(Cut::WholeColumns)?);
        }
        let (shared, merged, len) = match P::EACH {
            Each::Column => (&grid.columns, &grid.rows, self.columns()),
            Each::Row => (&grid.rows, &grid.columns, self.rows()),
        };
        fn rows_first<V>(each: Each, shared: V, other: V) -> [V; 2] {
            if each == Each::Row {
                [shared, other]
            } else {
                [other, shared]
            }
        }
        let cut_to = |[rows, columns]: [&Positions; 2]| pass.cut(Place { rows, columns });
        let job = |own: &Stretch| {
            let step = |other| {
                let [rows, columns] = rows_first(P::EACH, own, other);
                self.step(
                    &cut_to([&rows.positions, &columns.positions])?,
                    rows,
                    columns,
                )
            };
            let common = cut_to(rows_first(P::EACH, &own.positions, &Positions::default()))?;
            Self::job(&common, memory::try_collect(merged.iter().map(step))?)
        };
        let results = self
            .scheduler
            .run(cut, memory::try_collect(shared.iter().map(job))?)?;
        let mut all = Vec::new();
        for (own, result) in shared.iter().zip(results) {
            let outputs: Vec<P::Output> = tasks::decode(&result)?;
            let each = outputs.len() / own.positions.len();
            if all.is_empty() {
                all = memory::filled(P::Output::default(), len * each)?;
            }
            let places = own
                .positions
                .iter()
                .flat_map(|at| at * each..(at + 1) * each);
            places
                .zip(outputs)
                .for_each(|(at, output)| all[at] = output);
        }
        Ok(all)
    }

    fn select(&self, ranks: &[Rank]) -> Result<Selection<T>> {
        select::select(self, ranks)
    }

    fn read<K: Sink>(
        &self,
        indicator: &Indicator<T>,
        _: usize,
        sink: impl Fn(std::ops::Range<usize>) -> Result<K> + Sync,
    ) -> Result<Vec<K>> {
        let mut sinks =
            memory::try_collect((0..indicator.results()).map(|_| sink(0..self.rows())))?;
        words::read(
            self,
            indicator,
            words::BITS_IN_A_ROUND,
            &mut |result, words| {
                words.iter().for_each(|&word| sinks[result].push(word));
            },
        )?;
        Ok(sinks)
    }
}

//! Where draws come from: one array in memory, or many chunks that are never joined.
//!
//! A statistic is written once, against [`Source`]. All that it reads of the draws, it asks for as
//! a [`Pass`]: a `partial` result for each chunk, and a `merge` of those. An array in memory is a
//! single chunk. The statistic then finishes the job, so its checks and errors are the same for
//! every source.

use std::ops::{Deref, Range};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::indicator::Indicator;
use super::method::Rank;
use super::precision::bits::Bits;
use super::precision::screen::Screen;
use super::precision::word::Sink;
use crate::kernels::compare::WORD;
use crate::layout::Place;
use crate::select::{Selection, select};
use crate::{Draws, Element, Outline, Result};

/// Draws that a statistic can read: [`Draws`] in memory, or [`crate::chunks::Chunked`] ones.
#[expect(private_bounds, reason = "how a source is read is free to change")]
pub trait Source<T: Element>: Read<T> {}

impl<T: Element> Source<T> for Draws<'_, T> {}

/// What can be sent to a worker and back.
pub(crate) trait Wire: Serialize + DeserializeOwned {}

impl<V: Serialize + DeserializeOwned> Wire for V {}

/// Which chunks a pass merges, and so what its results belong to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Each {
    /// Those with the same columns.
    Column,
    /// Those with the same rows.
    Row,
}

/// One read of the draws. Workers find a pass in the list in `chunks/tasks.rs`.
pub(crate) trait Pass<T: Element>: Wire {
    const NAME: &'static str;
    const EACH: Each = Each::Column;
    /// Whether a chunk must have all the draws of its columns.
    const WHOLE_COLUMNS: bool = false;
    type Part: Wire;
    /// The result of the pass is equally many of these for each column, or each row.
    type Output: Wire + Clone + Default;

    /// The pass with only the arguments that belong to one chunk.
    fn cut(&self, place: Place<'_>) -> Result<Self>;
    fn partial(&self, chunk: &Draws<'_, T>) -> Result<Self::Part>;
    /// There is at least one part. The pass has been cut to what the parts share.
    fn merge(&self, parts: Vec<Self::Part>) -> Result<Vec<Self::Output>>;
}

/// Merges parts that have a value for each of the same positions.
pub(crate) fn merge_each<V>(parts: Vec<Vec<V>>, merge: impl Fn(&mut V, V)) -> Vec<V> {
    let mut parts = parts.into_iter();
    let mut merged = parts.next().unwrap_or_default();
    for part in parts {
        (merged.iter_mut().zip(part)).for_each(|(value, next)| merge(value, next));
    }
    merged
}

/// The merge of a pass over whole columns, which has a single part.
pub(crate) fn only<V>(mut parts: Vec<Vec<V>>) -> Result<Vec<V>> {
    Ok(parts.swap_remove(0))
}

pub(crate) trait Read<T: Element>: Deref<Target = Outline> + Clone {
    fn outline_mut(&mut self) -> &mut Outline;

    fn run<P: Pass<T>>(&self, pass: P) -> Result<Vec<P::Output>>;

    /// The order statistics of each column. There is at least one rank.
    fn select(&self, ranks: &[Rank]) -> Result<Selection<T>>;

    /// Passes the draws of each result through a sink, in order. `sink` makes one for some of the
    /// rows, and the draws are only ever shared among sinks at multiples of `unit`.
    fn read<K: Sink>(
        &self,
        indicator: &Indicator<T>,
        unit: usize,
        sink: impl Fn(Range<usize>) -> Result<K> + Sync,
    ) -> Result<Vec<K>>;

    /// Memory that holds every value and not many others, if there is such a stretch.
    fn dense(&self) -> Option<&[T]> {
        None
    }

    /// The same draws with only these rows, which ascend.
    fn with_rows(&self, rows: Vec<usize>) -> Self {
        let mut view = self.clone();
        view.outline_mut().keep_rows(rows);
        view
    }

    /// The same draws with only these columns, which ascend.
    fn with_columns(&self, columns: Vec<usize>) -> Self {
        let mut view = self.clone();
        if columns.len() < self.columns() {
            view.outline_mut().keep_columns(columns);
        }
        view
    }

    fn screens(&self, indicator: &Indicator<T>) -> Result<Vec<Screen>> {
        self.read(indicator, WORD, |_| Ok(Screen::default()))
    }

    fn bits(&self, indicator: &Indicator<T>) -> Result<Vec<Bits>> {
        Bits::require_room(indicator.results(), self.rows())?;
        self.read(indicator, WORD, |rows| Bits::new(rows.len()))
    }

    fn screens_and_bits(&self, indicator: &Indicator<T>) -> Result<Vec<(Screen, Bits)>> {
        Bits::require_room(indicator.results(), self.rows())?;
        self.read(indicator, WORD, |rows| {
            Ok((Screen::default(), Bits::new(rows.len())?))
        })
    }
}

impl<T: Element> Read<T> for Draws<'_, T> {
    fn outline_mut(&mut self) -> &mut Outline {
        &mut self.outline
    }

    fn run<P: Pass<T>>(&self, pass: P) -> Result<Vec<P::Output>> {
        pass.merge(vec![pass.partial(self)?])
    }

    fn select(&self, ranks: &[Rank]) -> Result<Selection<T>> {
        select(self, &|n, found| {
            found.extend(ranks.iter().map(|rank| rank.among(n)))
        })
    }

    fn read<K: Sink>(
        &self,
        indicator: &Indicator<T>,
        unit: usize,
        sink: impl Fn(Range<usize>) -> Result<K> + Sync,
    ) -> Result<Vec<K>> {
        indicator.read(self, unit, sink)
    }

    fn dense(&self) -> Option<&[T]> {
        self.memory()
            .filter(|memory| memory.len() <= 2 * self.size())
    }
}

//! What a worker does with the bytes that it is sent.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::brackets::Brackets;
use super::select::Select;
use super::sketch::Sketch;
use super::words::Classify;
use crate::runtime::memory;
use crate::stats::bands::clusters::LeaveClusterOut;
use crate::stats::bands::deviation::Maxima;
use crate::stats::bands::ranker::{Depths, RanksOf};
use crate::stats::bands::scale::Mads;
use crate::stats::bands::tails::Ends;
use crate::stats::columns::envelope::Envelope;
use crate::stats::columns::moments::WithoutNan;
use crate::stats::columns::sums::Sums;
use crate::stats::columns::weighted::WeightedQuantiles;
use crate::stats::diagnostics::band::Shortest;
use crate::stats::flaws::Search;
use crate::stats::pilot::Pilot;
use crate::stats::quantile_se::HalfDistances;
use crate::stats::sorted::Trends;
use crate::stats::source::{Pass, Read};
use crate::{Draws, Element, Error, Result};

/// Calls `$work` for the pass that `$task` names, with the rest of the task and `$argument`.
macro_rules! with_pass {
    ($task:expr, $work:ident($argument:expr)) => {
        with_pass!(
            $task, $work($argument),
            Ends, LeaveClusterOut,
            Brackets<T>, Classify<T>, Depths, Envelope, HalfDistances, Mads, Maxima, Pilot, RanksOf,
            Search, Select, Shortest, Sketch, Sums, Trends, WeightedQuantiles, WithoutNan
        )
    };
    ($task:expr, $work:ident($argument:expr), $($pass:ty),+) => {
        match postcard::take_from_bytes::<&str>($task).map_err(damaged)? {
            $((name, rest) if name == <$pass as Pass<T>>::NAME => $work::<T, $pass>(rest, $argument),)+
            (name, _) => Err(damaged(format!("no pass is named {name:?}"))),
        }
    };
}

/// Which part of a chunk a pass reads.
#[derive(Deserialize, Serialize)]
pub(super) struct View {
    pub draw_axes: Vec<usize>,
    pub rows: Option<Vec<usize>>,
    pub columns: Option<Vec<usize>>,
}

/// Does a [`super::Step`]. `chunk` views the step's chunk with the given axes as draws.
pub fn partial<'a, T: Element>(
    task: &[u8],
    chunk: &dyn Fn(&[usize]) -> Result<Draws<'a, T>>,
) -> Result<Vec<u8>> {
    fn work<'a, T: Element, P: Pass<T>>(
        task: &[u8],
        chunk: &dyn Fn(&[usize]) -> Result<Draws<'a, T>>,
    ) -> Result<Vec<u8>> {
        let (view, pass): (View, P) = decode(task)?;
        let mut draws = chunk(&view.draw_axes)?;
        view.rows
            .into_iter()
            .for_each(|rows| draws.outline_mut().keep_rows(rows));
        view.columns
            .into_iter()
            .for_each(|columns| draws.outline_mut().keep_columns(columns));
        encode(&pass.partial(&draws)?)
    }
    with_pass!(task, work(chunk))
}

/// Finishes a [`super::Job`] on draws of type `T`, given what its steps gave.
pub fn merge<T: Element>(task: &[u8], parts: &[&[u8]]) -> Result<Vec<u8>> {
    fn work<T: Element, P: Pass<T>>(task: &[u8], parts: &[&[u8]]) -> Result<Vec<u8>> {
        let parts = memory::try_collect(parts.iter().map(|part| decode(part)))?;
        encode(&decode::<P>(task)?.merge(parts)?)
    }
    with_pass!(task, work(parts))
}

pub(super) fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    postcard::to_allocvec(value).map_err(damaged)
}

pub(super) fn decode<V: DeserializeOwned>(bytes: &[u8]) -> Result<V> {
    postcard::from_bytes(bytes).map_err(damaged)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Invalid(format!(
        "a chunk's task cannot be read ({cause}); every worker needs the same version of drawband"
    ))
}

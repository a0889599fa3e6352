//! Summaries and convergence diagnostics of Markov chains, after Vehtari, Gelman, Simpson,
//! Carpenter and Bürkner (2021).
//!
//! Each thread copies a few columns as `f64` and takes them one at a time. One sort of a column
//! gives its ranks, quantiles and shortest interval, and its folded ranks by a merge. Every ESS and
//! R-hat is then that of some [`Series`](measure::Series) made from the draws.

pub(crate) mod band;
mod chains;
mod column;
mod copies;
mod evaluate;
pub(crate) mod measure;
mod order;
pub(crate) mod pareto;
pub(crate) mod ranking;
mod scores;
mod shortest;

use self::chains::Stretches;
use self::column::Workspace;
use self::evaluate::evaluate;
use self::measure::Diagnostic;
use crate::layout::transposed;
use crate::runtime::memory;
use crate::{Convention, Draws, Element, Result};

/// How the draws make up chains.
#[derive(Clone, Copy, Debug)]
pub struct Grouping<'a> {
    /// The length of each chain. They follow one another in the draws.
    pub lengths: &'a [usize],
    /// Whether each chain counts as two halves, so that a drift within it shows.
    pub split: bool,
    /// For nested R-hat, the superchain of each chain, numbered from 0.
    pub superchains: Option<&'a [usize]>,
}

/// Why some results of a column are NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// A draw is NaN.
    Missing = 1,
    /// A draw is infinite.
    Infinite,
    /// Every draw is the same.
    Constant,
    /// The chains are too short or too few.
    TooShort,
    /// So many draws tie that a series made from them is constant, or a tail has no shape.
    Tied,
    /// Under [`Convention::Arviz`], the result would hang on ArviZ's rounding errors.
    Rounding,
}

/// The results of [`diagnose`].
#[derive(Clone, Debug)]
pub struct Diagnosis {
    /// A row of columns for each diagnostic.
    pub values: Vec<f64>,
    /// For each column that has a NaN among its results, the first reason.
    pub reasons: Vec<Option<Reason>>,
}

/// What the columns of one call share.
struct Plan {
    chains: Stretches,
    convention: Convention,
    /// Whether to round as ArviZ does on `f32` draws, where that decides a comparison.
    single: bool,
    /// The normal score of each doubled rank; empty if nothing is ranked.
    scores: Vec<f64>,
}

/// Each of the `wanted` diagnostics for each column. A column that cannot have one gets NaN and a
/// [`Reason`]. Neighbours in the list that concern the same series share its making.
///
/// ```
/// use drawband::{Convention, Diagnostic, Draws, Grouping, diagnose};
///
/// let drifting: Vec<f64> = (0..100).map(f64::from).collect();
/// let grouping = Grouping { lengths: &[50, 50], split: true, superchains: None };
/// let wanted = [Diagnostic::Mean, Diagnostic::RankRhat];
/// let found = diagnose(&Draws::from_slice(&drifting)?, &grouping, &wanted, Convention::Posterior)?;
/// assert!(found.values[0] == 49.5 && found.values[1] > 2.0);
/// # Ok::<(), drawband::Error>(())
/// ```
pub fn diagnose<T: Element>(
    draws: &Draws<'_, T>,
    grouping: &Grouping<'_>,
    wanted: &[Diagnostic],
    convention: Convention,
) -> Result<Diagnosis> {
    copies::require_size(draws)?;
    measure::check(wanted)?;
    let chains = Stretches::new(grouping, draws.rows())?;
    let ranked = wanted.iter().any(|wanted| wanted.needs_ranks());
    let plan = Plan {
        scores: scores::normal_scores(if ranked { chains.draws() } else { 0 })?,
        chains,
        convention,
        single: convention == Convention::Arviz && size_of::<T>() == size_of::<f32>(),
    };
    let work = wanted.iter().map(|wanted| wanted.work()).sum();
    let mut values = memory::filled(f64::NAN, wanted.len() * draws.columns())?;
    let task = |space: &mut Workspace, _, column: &[f64], results: &mut [f64]| {
        evaluate(column, &plan, space, wanted, results)
    };
    let reasons = copies::each_column(draws, work, &mut values, task)?;
    Ok(Diagnosis {
        values: transposed(&values, wanted.len())?,
        reasons,
    })
}

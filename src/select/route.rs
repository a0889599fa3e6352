//! Which way to select. Each threshold is about where two routes take equal time, and
//! `cargo bench --features tuning` finds those places again.

use super::{Job, gaps, network};
use crate::Element;
use crate::kernels::schedule::{Depths, Schedule};
use crate::runtime::simd::{lanes, level};

/// A tournament saves by dropping the middle of each list, so the ranks must be within one part in
/// this many of an end.
pub(super) const TAIL_PARTS: usize = 6;
/// A tournament's cost for each value grows with the rows, and full lanes share it. Past this many
/// rows for each lane in use, a sample is quicker.
pub(super) const TOURNAMENT_ROWS: usize = 768;
/// A sorting network's cost for each value also grows with the rows, and quickselect's with the
/// ranks. The network wins up to this many rows for each lane in use and each rank.
pub(super) const NETWORK_ROWS: usize = 64;
/// Quickselect shares its first cuts among the ranks, so past this many each costs little more.
const COSTLY_RANKS: usize = 16;
/// A sample costs some microseconds to take and sort, which fewer values than this do not repay.
pub(super) const SAMPLED_VALUES: usize = 2048;
/// If a sample would keep a larger share than this, selecting from everything is as quick.
pub(super) const MAX_KEPT: f64 = 0.55;

/// How a selection is made.
pub(super) enum Route {
    /// Short columns, sorted side by side in vector lanes. This holds where the rows start.
    Sort(Vec<isize>),
    /// Ranks near the ends, by a tournament in vector lanes. This holds the shuffled rows.
    Tails(Vec<isize>),
    /// Long columns, through a sample.
    Sampled(gaps::Plan),
    /// Anything else, one whole column at a time.
    Whole,
}

impl Route {
    pub fn new<T: Element>(job: &Job<'_, T>) -> Self {
        let (draws, rows) = (job.draws, job.draws.rows());
        let lists = lanes::<T>(level()).min(draws.columns());
        let depths = Depths::default().reaching(&job.ranks, rows);
        if TAIL_PARTS * depths.deepest() <= rows
            && rows <= TOURNAMENT_ROWS * lists
            && lists > 1
            && Schedule::new(rows, depths).is_some()
        {
            return Self::tails(job);
        }
        if sort_is_quicker(rows, lists, &[]) {
            return Self::sort(job);
        }
        let plan = (rows * lists >= SAMPLED_VALUES).then(|| gaps::Plan::new(draws, &job.ranks));
        match plan.filter(|plan| plan.kept <= MAX_KEPT) {
            Some(plan) => Self::Sampled(plan),
            None if sort_is_quicker(rows, lists, &job.ranks) => Self::sort(job),
            None => Self::Whole,
        }
    }

    pub fn sort<T: Element>(job: &Job<'_, T>) -> Self {
        Self::Sort(job.draws.by_row().starts(0..job.draws.rows()))
    }

    pub fn tails<T: Element>(job: &Job<'_, T>) -> Self {
        Self::Tails(
            job.draws
                .by_row()
                .starts(network::shuffled(job.draws.rows())),
        )
    }
}

/// Whether sorting `lists` lists of `len` side by side beats selecting `ranks` from each.
pub(super) fn sort_is_quicker(len: usize, lists: usize, ranks: &[usize]) -> bool {
    // A rank beside an earlier one comes almost free.
    let ranks = &ranks[..ranks.len().min(4 * COSTLY_RANKS)];
    let is_apart = |at: &usize| {
        ranks[..*at]
            .iter()
            .all(|rank| rank.abs_diff(ranks[*at]) > 1)
    };
    let apart = if ranks.len() == 4 * COSTLY_RANKS {
        COSTLY_RANKS
    } else {
        (0..ranks.len()).filter(is_apart).count()
    };
    len <= NETWORK_ROWS * lists * apart.clamp(2, COSTLY_RANKS)
}

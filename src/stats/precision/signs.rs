//! Signs that a flat series is not independent. They only decide whether its error needs a closer
//! look, so they are cheap. Together they flag about 1 in 1,000 independent samples.
//!
//! | Sign | Shows |
//! | --- | --- |
//! | Neighbours agree, or alternate | a chain; an antithetic one |
//! | Sums over long windows vary too much | a slow chain under noise, or chains that take turns |
//! | They vary too little | repeated or quasi-random draws |
//! | Draws agree at one of the plan's lags | chains that take turns, or tiled draws |
//! | Sums over the places of a short period vary too much | the same, under much noise |

use fearless_simd::dispatch;

use super::batches::Batch;
use super::folds::{add_marks, refold};
use super::marks::{Lag, Marks};
use super::plan::{BATCHES, FEWEST_PAIRS, FOLD_ROOM, Plan, REACH};
use super::screen::{CRITICAL_Z, Counts, Screen};
use super::sketch::Sketch;
use super::terms::{Powers, Terms};
use super::windows::Windows;
use crate::Result;
use crate::kernels::compare::WORD;
use crate::kernels::pairs::likeliest_lag;
use crate::kernels::sums::{dot, sum};
use crate::kernels::with_best_instructions;
use crate::runtime::simd::level;
use crate::runtime::threads::pieces;

/// For a test that is made once or a few times: 1 in 14,000.
pub(super) const FEW_Z: f64 = 3.8;
/// For one that is made at tens of lags: 1 in 120,000.
pub(super) const LAG_Z: f64 = 4.3;
/// For one that picks among hundreds: 1 in 1,200,000.
pub(super) const UNEVEN_Z: f64 = 4.8;
/// With fewer of the rarer outcome, sums are too far from normal for these tests.
pub(super) const FEWEST_EVENTS: usize = 10;

/// Whether an indicator shows dependence. `kept` has the words that the plan keeps, with the counts
/// of all the draws, and if that is not all of them, `totals` has the running counts of batches.
#[inline(always)]
pub(crate) fn in_indicator(
    screen: &Screen,
    kept: &Marks<'_>,
    totals: &[Batch],
    plan: &Plan,
) -> bool {
    if screen.is_constant() {
        return false;
    }
    if screen.shows_dependence() || at_lags(kept, &plan.lags, plan) {
        return true;
    }
    if kept.rare() < FEWEST_EVENTS {
        return false;
    }
    let (share, n) = (kept.share(), kept.count as f64);
    let head = kept.len.min(REACH + FEWEST_PAIRS);
    let (words, mut windows) = (head.div_ceil(WORD), Windows::new());
    let (each, mut marked, mut count) = (words.div_ceil(BATCHES), 0, 0);
    let mut left = each;
    for (at, word) in kept.set[..words].iter().enumerate() {
        marked += word.count_ones();
        count += match &kept.valid {
            Some(valid) => valid[at].count_ones(),
            None => WORD.min(head - at * WORD) as u32,
        };
        left -= 1;
        if left == 0 || at + 1 == words {
            windows.push(f64::from(marked) - share * f64::from(count));
            left = each;
        }
    }
    let squares = f64::from(marked) * f64::from(count - marked) / f64::from(count);
    let in_head = marked.min(count - marked) as usize >= FEWEST_EVENTS
        && (windows.show_dependence(squares) || in_folds(kept, head, squares, plan));
    in_head
        || screen.lag_one() * n.sqrt() < -FEW_Z
        || (!totals.is_empty() && in_totals(totals.iter().copied(), screen.counts))
}

/// Whether batches show dependence, given the running counts at the end of each. The last batch
/// may be left out.
#[inline(always)]
pub(super) fn in_totals(totals: impl Iterator<Item = Batch>, counts: Counts) -> bool {
    let (n, mut windows) = (counts.n(), Windows::new());
    let share = counts.within as f64 / n as f64;
    for [within, count] in totals.filter(|total| total[1] < n) {
        windows.push(within as f64 - share * count as f64);
    }
    windows.push(0.0);
    windows.show_dependence(n as f64 * share * (1.0 - share))
}

/// Whether any terms show dependence.
pub(crate) fn in_terms(terms: &Terms<'_>) -> Result<bool> {
    let (marks, plan) = (&terms.marks, Plan::of(terms.marks.len));
    // The values say more than their marks, unless a few of them dominate.
    if terms.values.is_none() || terms.powers.concentration * marks.count as f64 > 12.0 {
        return with_best_instructions!(Ok(Sketch::of(marks, &plan)?.shows_dependence()));
    }
    if marks.rare() > 0 && has_period(marks, &plan.divisors, &plan) {
        return Ok(true);
    }
    terms.closed_up(&[0..marks.len; 1], |terms, _| {
        let (values, squares) = (
            terms.values.as_deref().unwrap_or_default(),
            terms.powers.squares,
        );
        let (n, later) = (values.len(), values.get(1..).unwrap_or_default());
        let neighbours = dot(values, later) / squares * (n as f64).sqrt();
        let mut shows = !(-FEW_Z..=CRITICAL_Z).contains(&neighbours);
        // Memories of every length show in the batches of some first part of the series.
        let mut len = n;
        while !shows && len >= WORD {
            let sums = terms.sums(pieces(0..len, len.div_ceil(BATCHES).max(8)))?;
            let squares = if len == n {
                squares
            } else {
                dot(&values[..len], values)
            };
            let (mut windows, mut total) = (Windows::new(), 0.0);
            for sum in sums {
                total += sum;
                windows.push(total);
            }
            shows = windows.show_dependence(squares);
            len = if len > 4 * FEWEST_PAIRS { len / 16 } else { 0 };
        }
        Ok(shows)
    })
}

/// Whether all of `marks` show one of the plan's periods, or agree at one of `lags`.
pub(super) fn has_period(marks: &Marks<'_>, lags: &[Lag], plan: &Plan) -> bool {
    let squares = Powers::of_share(marks.share(), marks.count).squares;
    with_best_instructions!(at_lags(marks, lags, plan) || in_folds(marks, marks.len, squares, plan))
}

/// Whether draws agree at any of these lags, or at the plan's uneven ones.
#[inline(always)]
fn at_lags(marks: &Marks<'_>, lags: &[Lag], plan: &Plan) -> bool {
    let at_likeliest = |block| {
        let distance = likeliest_lag(&marks.set, block);
        marks.agree_at_any(
            &[Lag {
                distance,
                pairs: FEWEST_PAIRS / 2,
            }],
            UNEVEN_Z,
        )
    };
    marks.agree_at_any(lags, LAG_Z) || plan.uneven.clone().any(at_likeliest)
}

/// Whether the first `len` marks, which have this sum of squares, vary too much between the places
/// of one of the plan's periods.
#[inline(always)]
fn in_folds(marks: &Marks<'_>, len: usize, squares: f64, plan: &Plan) -> bool {
    if plan.folds.is_empty() {
        return false;
    }
    let mut room = [0.0; FOLD_ROOM];
    dispatch!(level(), simd => {
        for fold in &plan.folds {
            let (earlier, sums) = room.split_at_mut(fold.sums.start);
            let own = match fold.from.clone() {
                Some(from) => refold(simd, earlier, from, fold.sums.len(), sums),
                None => {
                    let sums = &mut sums[..fold.sums.len()];
                    sums.fill(0.0);
                    add_marks(marks, len, sums);
                    dot(sums, sums)
                }
            };
            // With few events in each place, their sums are far from normal.
            let (sums, period) = (&sums[..fold.sums.len()], fold.sums.len() as f64);
            if own > fold.limit * squares
                && squares > period
                && own - sum(sums).powi(2) / period > fold.limit * squares
            {
                return true;
            }
        }
        false
    })
}

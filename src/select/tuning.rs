//! Finds again where two routes take equal time, by timing both as one thing varies.

use std::hint::black_box;
use std::time::{Duration, Instant};

use super::gaps::Plan;
use super::route::{MAX_KEPT, NETWORK_ROWS, Route, SAMPLED_VALUES, TAIL_PARTS, TOURNAMENT_ROWS};
use super::{Job, select_by};
use crate::runtime::simd::{lanes, level};
use crate::{Draws, Result, num_threads, set_num_threads};

/// A threshold beside its measurement.
pub struct Threshold {
    /// The name of the constant.
    pub name: &'static str,
    /// Its value.
    pub in_use: f64,
    /// Where the routes cross on this machine, if they do in the range that was tried.
    pub measured: Option<f64>,
}

type Choice = fn(&Job<'_, f64>) -> Route;
const SAMPLED: Choice = |job| Route::Sampled(Plan::new(job.draws, &job.ranks));
const WHOLE: Choice = |_| Route::Whole;

/// The time of the first route over that of the second, for ranks at these `shares`.
fn ratio([rows, columns]: [usize; 2], shares: &[f64], routes: [Choice; 2]) -> Result<f64> {
    // Several arrays take turns, so that no route's branches are learnt by heart.
    let arrays = (400_000 / (rows * columns)).max(1);
    let values = Vec::from_iter(
        (0..arrays * rows * columns).map(|at| crate::runtime::mix(at as u64) as f64),
    );
    let rule = |n: usize, ranks: &mut Vec<usize>| {
        ranks.extend(shares.iter().map(|p| (p * (n - 1) as f64) as usize))
    };
    let mut best = [Duration::MAX; 2];
    for turn in 0..14 {
        let start = Instant::now();
        for array in values.chunks(rows * columns) {
            black_box(select_by(
                &Draws::from_rows(array, rows, columns)?,
                &rule,
                routes[turn % 2],
            )?);
        }
        best[turn % 2] = best[turn % 2].min(start.elapsed());
    }
    Ok(best[0].div_duration_f64(best[1]))
}

/// Where the first route stops being the quicker, as `measure` gives a value and a ratio for each
/// of twenty steps from `first` to `last`. It is the cut that loses the least time over all steps.
fn crossing(
    [first, last]: [f64; 2],
    measure: impl Fn(f64) -> Result<(f64, f64)>,
) -> Result<Option<f64>> {
    let steps = (0..20).map(|step| measure(first * (last / first).powf(f64::from(step) / 19.0)));
    let steps = steps.collect::<Result<Vec<_>>>()?;
    let loss = |cut: usize| steps[..cut].iter().map(|step| step.1.ln()).sum::<f64>();
    let cut = (0..=steps.len()).min_by(|&a, &b| loss(a).total_cmp(&loss(b)));
    Ok(cut
        .filter(|cut| (1..steps.len()).contains(cut))
        .map(|cut| (steps[cut - 1].0 * steps[cut].0).sqrt()))
}

/// Measures each threshold of the routes, for `f64` on one thread.
pub fn thresholds() -> Result<Vec<Threshold>> {
    let (threads, lanes, band) = (num_threads(), lanes::<f64>(level()) as f64, [0.025, 0.975]);
    set_num_threads(1)?;
    let tail_parts = crossing([40.0, 2.5], |parts| {
        let shares = [1.0 / parts, 1.0 - 1.0 / parts];
        Ok((
            parts,
            ratio([500, 64], &shares, [Route::tails, Route::sort])?,
        ))
    })?;
    let tournament_rows = crossing([1000.0, 60_000.0], |rows| {
        Ok((
            rows / lanes,
            ratio([rows as usize, 64], &band, [Route::tails, SAMPLED])?,
        ))
    })?;
    let network_rows = crossing([200.0, 12_000.0], |rows| {
        Ok((
            rows / lanes / 2.0,
            ratio([rows as usize, 64], &[0.25, 0.75], [Route::sort, WHOLE])?,
        ))
    })?;
    let sampled_values = crossing([200.0, 30_000.0], |rows| {
        Ok((rows, ratio([rows as usize, 1], &band, [WHOLE, SAMPLED])?))
    })?;
    let max_kept = crossing([0.03, 0.9], |spread| {
        let shares = Vec::from_iter((0..16).map(|at| 0.5 + spread * (f64::from(at) / 15.0 - 0.5)));
        let ranks = Vec::from_iter(shares.iter().map(|p| (p * 20_000.0) as usize));
        let kept = Plan::new(
            &Draws::strided(&[0.0], &[20_000, 16], &[0, 0], &[0])?,
            &ranks,
        )
        .kept;
        Ok((kept, ratio([20_000, 16], &shares, [SAMPLED, WHOLE])?))
    })?;
    set_num_threads(threads)?;
    let all = [
        ("TAIL_PARTS", TAIL_PARTS as f64, tail_parts),
        ("TOURNAMENT_ROWS", TOURNAMENT_ROWS as f64, tournament_rows),
        ("NETWORK_ROWS", NETWORK_ROWS as f64, network_rows),
        ("SAMPLED_VALUES", SAMPLED_VALUES as f64, sampled_values),
        ("MAX_KEPT", MAX_KEPT, max_kept),
    ];
    Ok(all
        .map(|(name, in_use, measured)| Threshold {
            name,
            in_use,
            measured,
        })
        .into())
}

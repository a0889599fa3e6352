//! Simultaneous bands made from ranks alone. Their limits are draws, so they never leave the
//! range of the data, and no change of scale moves them.

use super::complete::Complete;
use super::left_out::Inside;
use super::options::require_center;
use super::ranker::Ranker;
use crate::error::ensure;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory;
use crate::stats::method::Rank;
use crate::{
    BandOptions, Bounds, Center, Element, Limits, Numbers, Ranking, Result, Side, Source,
    Unresolved, nearest_rank,
};

/// How a band is made from ranks.
#[derive(Clone, Copy, Debug)]
pub struct Ranked<'a> {
    /// How the curves are ordered.
    pub ranking: Ranking,
    /// The reference curve, which plays no part in the limits.
    pub center: Center<'a>,
    /// Whether a mean or median for the centre is that of the logarithms.
    pub log: bool,
    /// What the limits are cut to.
    pub bounds: Bounds,
}

/// A band for each level whose limits are draws.
#[derive(Clone, Debug)]
pub struct RankedBand<T> {
    /// The limits.
    pub limits: Limits<Vec<T>>,
    /// For a calibrated band, where the limits are among the sorted draws, counted from 1.
    pub ranks: Option<Limits<Vec<usize>>>,
    /// The reference curve, which plays no part in the limits.
    pub center: Vec<f64>,
    /// For each level, the chance that the band holds a new curve.
    pub new_draw_coverage: Vec<f64>,
    /// How many curves were used.
    pub n: usize,
    /// A level that the draws are too few for.
    pub unresolved: Option<Unresolved>,
}

/// The bands that hold each level's share of the curves.
pub fn ranked_band<T: Element>(
    draws: &impl Source<T>,
    options: &BandOptions<'_>,
    &Ranked {
        ranking,
        center,
        log,
        bounds,
    }: &Ranked<'_>,
) -> Result<RankedBand<T>> {
    options.check(draws)?;
    ensure!(
        options.weights.is_none(),
        "bands from ranks cannot take weights; use method=\"max_deviation\""
    );
    ensure!(
        draws.rows() < 1 << 30,
        "bands from ranks take fewer than 2^30 draws"
    );
    let complete = Complete::find(draws, options.nan_policy)?;
    let (n, draws, room) = (complete.rows.len(), &complete.view(draws)?, &mut Vec::new());
    // For each level, the curve at this place in order of depth is the first that must be inside.
    let firsts: Vec<usize> = options
        .levels
        .iter()
        .map(|&level| n - nearest_rank(level, n))
        .collect();
    let ranker = Ranker {
        n,
        side: options.side,
        ranking,
    };
    let depths = ranker.depths(draws, firsts.iter().copied().max().unwrap_or(0) + 1)?;
    let shallower = shallower_than_each(&depths)?;

    let (ends, kept, mut new_draw_coverage) =
        (options.side.ends(), bounds.kept_by(draws)?, Vec::new());
    let (mut limits, mut ranks) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
    for first in firsts {
        let cut = shallower.partition_point(|&count| count as usize <= first) - 1;
        let (inside, rank) = match ranking {
            Ranking::Calibrated => {
                let deepest = if options.side == Side::Both {
                    n.div_ceil(2)
                } else {
                    n
                };
                (draws.clone(), (cut / 2).min(first + 1).min(deepest))
            }
            Ranking::ExtremeRankLength => {
                let (surplus, cut) = (first - shallower[cut] as usize, cut as u32);
                (
                    draws.with_rows(ranker.least_extreme(draws, &depths, cut, surplus)?),
                    1,
                )
            }
        };
        // The next values in are the limits that a curve on the band would leave behind it.
        let places = [
            Rank::FromBottom(rank - 1),
            Rank::FromTop(rank - 1),
            Rank::FromBottom(rank),
            Rank::FromTop(rank),
        ];
        let found = inside.select(&places)?;
        let next =
            |end: usize| memory::collect(found.values.chunks(4).map(|it| it[2 + end].to_f64()));
        let (lower, upper) = (next(0)?, next(1)?);
        let crossed = inside.rows() <= rank
            || (ends == [true; 2] && lower.iter().zip(&upper).any(|(low, high)| low > high));
        let stay = match ranking {
            _ if crossed => 0,
            Ranking::Calibrated => (0..n)
                .filter(|&row| depths[row] as usize > 2 * rank && kept.has(row))
                .count(),
            Ranking::ExtremeRankLength => {
                let limits = Limits::of([&lower, &upper].map(|it| Numbers::Floats(it)), ends);
                let inner = Inside::of(draws, limits.lower, limits.upper)?;
                (0..n)
                    .filter(|&row| inner.has(row) && kept.has(row))
                    .count()
            }
        };
        new_draw_coverage.push(stay as f64 / n as f64);
        for end in (0..2).filter(|&end| ends[end]) {
            memory::extend(
                &mut limits[end],
                found.values.chunks(4).map(|it| bounds.cut(it[end])),
            )?;
            ranks[end].push([rank, n + 1 - rank][end]);
        }
    }
    let mut curve = options.center(draws, complete.narrow_center(center, room)?, log)?;
    if let Center::Curve(_) = center {
        require_center(draws, &curve, |_| true)?;
    }
    complete.widen(&mut curve)?;
    let mut limits = Limits::of(limits, ends);
    limits
        .iter_mut()
        .try_for_each(|side| complete.widen(side))?;
    Ok(RankedBand {
        limits,
        ranks: (ranking == Ranking::Calibrated).then(|| Limits::of(ranks, ends)),
        center: curve,
        new_draw_coverage,
        n,
        unresolved: options.unresolved(1.0, n),
    })
}

/// For each depth from 0 to the greatest, how many curves are not so deep.
fn shallower_than_each(depths: &[u32]) -> Result<Vec<u32>> {
    let deepest = depths.iter().copied().max().unwrap_or(0) as usize;
    let (mut counts, mut total) = (memory::filled(0, deepest + 1)?, 0);
    for run in depths.chunks(1 << 16) {
        checkpoint(run.len())?;
        run.iter().for_each(|&depth| counts[depth as usize] += 1);
    }
    for count in &mut counts {
        total += std::mem::replace(count, total);
    }
    Ok(counts)
}

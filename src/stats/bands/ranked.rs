//! Simultaneous bands made from ranks alone. Their limits are draws, so they never leave the
//! range of the data, and no change of scale moves them.

use super::complete::Complete;
use super::options::require_center;
use super::ranker::Ranker;
use crate::error::ensure;
use crate::runtime::interrupt::sort_by;
use crate::runtime::memory;
use crate::stats::method::Rank;
use crate::{
    BandOptions, Center, Element, Limits, Ranking, Result, Side, Source, Unresolved, nearest_rank,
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
    let mut ordered = memory::copy(&depths)?;
    sort_by(&mut ordered, Ord::cmp)?;

    let ends = options.side.ends();
    let (mut limits, mut ranks) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
    for first in firsts {
        let (inside, rank) = match ranking {
            Ranking::Calibrated => {
                let deepest = if options.side == Side::Both {
                    n.div_ceil(2)
                } else {
                    n
                };
                (
                    draws.clone(),
                    (ordered[first] as usize / 2).min(first + 1).min(deepest),
                )
            }
            Ranking::ExtremeRankLength => {
                let cut = ordered[first];
                let surplus = first - ordered.partition_point(|&depth| depth < cut);
                (
                    draws.with_rows(ranker.least_extreme(draws, &depths, cut, surplus)?),
                    1,
                )
            }
        };
        let found = inside.select(&[Rank::FromBottom(rank - 1), Rank::FromTop(rank - 1)])?;
        for end in (0..2).filter(|&end| ends[end]) {
            memory::extend(
                &mut limits[end],
                found.values.chunks(2).map(|pair| pair[end]),
            )?;
            ranks[end].push([rank, n + 1 - rank][end]);
        }
    }
    let mut curve = options.center(draws, complete.narrow_center(center, room)?, log)?;
    if let Center::Curve(_) = center {
        require_center(draws, &curve, |_| true)?;
    }
    complete.widen(&mut curve)?;
    let mut limits = sides(limits, ends);
    limits
        .iter_mut()
        .try_for_each(|side| complete.widen(side))?;
    Ok(RankedBand {
        limits,
        ranks: (ranking == Ranking::Calibrated).then(|| sides(ranks, ends)),
        center: curve,
        n,
        unresolved: options.unresolved(1.0, n),
    })
}

fn sides<V>([lower, upper]: [V; 2], ends: [bool; 2]) -> Limits<V> {
    Limits {
        lower: ends[0].then_some(lower),
        upper: ends[1].then_some(upper),
    }
}

//! The period of a flat series: the number of chains that take turns in it, or of draws that are
//! tiled.

use super::folds;
use super::inflation::chi_square_limit;
use super::marks::Marks;
use super::plan::{FEWEST_PAIRS, REACH, divisors};
use super::signs::{LAG_Z, UNEVEN_Z};
use super::terms::Powers;
use crate::Result;
use crate::kernels::compare::WORD;
use crate::kernels::pairs::{MOST_PAIRS, likeliest_lag};
use crate::kernels::sums::dot;
use crate::runtime::interrupt::checkpoint;

/// Lags that do not divide the number of draws are tried up to this at least.
const UNEVEN_REACH: usize = 1024;
/// A multiple of a period agrees as well as the period does, to within this many standard errors.
const SAME_Z: f64 = 4.0;
/// Weak tiling is sought among periods up to this. A longer one needs many draws to cost anything.
const LONGEST_FOLD: usize = 4096;
const FOLD_Z: f64 = 3.7;
/// A correlation under this is weak.
const WEAK: f64 = 0.12;

/// The period of `marks`, the first draws of a series of `rows`, if they show one. `time` is the
/// autocorrelation time of the series taken as one chain.
pub(super) fn find(marks: &Marks<'_>, rows: usize, time: f64) -> Result<Option<usize>> {
    if marks.rare() == 0 {
        return Ok(None);
    }
    let mut search = Search {
        marks,
        share: marks.share(),
        pairs: (marks.len / 16).clamp(FEWEST_PAIRS, MOST_PAIRS),
        noise: 1.0,
    };
    let neighbours = search.correlation(1);
    search.noise = (1.0 + neighbours.max(0.0) * (time - 1.0).max(0.0)).sqrt();
    let even = divisors(
        rows,
        marks.len.saturating_sub(FEWEST_PAIRS).max(marks.len / 2),
    );
    // Among weak peaks the highest is a matter of chance, and the folds tell better.
    let found = match search.by_lags(&even, rows)? {
        Some(period) if search.correlation(period) > WEAK => Some(period),
        weak => search.by_folds(&even, neighbours)?.or(weak),
    };
    Ok(found.filter(|&period| !search.is_balance(period, &even, rows, time)))
}

struct Search<'a> {
    marks: &'a Marks<'a>,
    share: f64,
    /// How many pairs each lag compares.
    pairs: usize,
    /// How much noisier the series' own memory makes each correlation.
    noise: f64,
}

#[derive(Clone, Copy)]
struct Peak {
    lag: usize,
    correlation: f64,
    pairs: f64,
}

impl Search<'_> {
    fn correlation(&self, lag: usize) -> f64 {
        self.marks
            .agreement(lag, self.pairs)
            .correlation(self.share)
    }

    /// A lag at which draws agree more than at a shorter one, as they do in no chain whose
    /// autocorrelation only falls.
    fn peak(&self, lag: usize, critical: f64) -> Option<Peak> {
        let found = self.marks.agreement(lag, self.pairs);
        let over =
            |baseline: f64| found.exceeds(baseline.max(0.0), self.share, critical * self.noise);
        (over(0.0) && over(self.correlation(lag / 2).min(self.correlation(lag - 1)))).then(|| {
            Peak {
                lag,
                correlation: found.correlation(self.share),
                pairs: found.pairs,
            }
        })
    }

    fn strongest(&self, lags: impl Iterator<Item = usize>, critical: f64) -> Result<Option<Peak>> {
        let mut best: Option<Peak> = None;
        for lag in lags {
            checkpoint(self.pairs / 16)?;
            let higher = |peak: &Peak| best.is_none_or(|best| peak.correlation > best.correlation);
            best = self.peak(lag, critical).filter(higher).or(best);
        }
        Ok(best)
    }

    /// Whether only chance puts one peak under the best.
    fn rivals(&self, peak: Peak, best: Peak) -> bool {
        let square = best.correlation.min(1.0).powi(2);
        // A rare outcome's correlation also varies with how many events the pairs happen to hold.
        let variance = 1.0 - square + square * 0.5 / self.share.min(1.0 - self.share);
        let error = self.noise * (variance / peak.pairs.min(best.pairs)).sqrt();
        peak.correlation >= best.correlation - SAME_Z * error
    }

    fn by_lags(&self, even: &[usize], rows: usize) -> Result<Option<usize>> {
        let reach = (rows / 32)
            .clamp(UNEVEN_REACH, REACH)
            .min(self.marks.len / 2);
        let blocks = (1..reach / WORD).map(|block| likeliest_lag(&self.marks.set, block));
        // Tiles of a short period show in the blocks too, but chains may have forgotten by then.
        let uneven = self.strongest((3..WORD.min(reach)).chain(blocks), UNEVEN_Z)?;
        let best = match (self.strongest(even.iter().copied(), LAG_Z)?, uneven) {
            (Some(even), Some(uneven)) if !self.rivals(even, uneven) => uneven,
            (Some(peak), _) | (None, Some(peak)) => peak,
            (None, None) => return Ok(None),
        };
        let is_period = |&lag: &usize| {
            self.peak(lag, LAG_Z)
                .is_some_and(|peak| self.rivals(peak, best))
        };
        Ok(divisors(best.lag, best.lag)
            .into_iter()
            .find(is_period)
            .or(Some(best.lag)))
    }

    /// `neighbours` is the correlation at lag 1.
    fn by_folds(&self, periods: &[usize], neighbours: f64) -> Result<Option<usize>> {
        let squares = Powers::of_share(self.share, self.marks.count).squares;
        // A chain's memory makes the sums vary together, but hardly their differences.
        let (smooth, longest) = (self.noise > 1.1, LONGEST_FOLD.min(self.marks.len / 4));
        let tried = |period: &&usize| (if smooth { 8 } else { 2 }..=longest).contains(*period);
        let (mut earlier, mut best) = (Vec::<Vec<f64>>::new(), (0.0, None));
        for &period in periods.iter().rev().filter(tried) {
            let sums = match earlier
                .iter()
                .rfind(|sums| sums.len().is_multiple_of(period))
            {
                Some(longer) => folds::of_values(longer, period)?,
                None => folds::of_marks(self.marks, period)?,
            };
            let (places, own) = (period as f64, dot(&sums, &sums));
            let (found, expected, df) = if smooth {
                let beside = dot(&sums, &sums[1..]) + sums[0] * sums[period - 1];
                (own - beside, squares * (1.0 - neighbours), places / 2.0)
            } else {
                (own, squares * (places - 1.0) / places, places - 1.0)
            };
            let score = (found / expected - 1.0) * df.sqrt();
            let is_normal = expected > (places / 2.0).max(20.0);
            if is_normal && score > best.0 && found > expected * chi_square_limit(df, FOLD_Z) {
                best = (score, Some(period));
            }
            earlier.push(sums);
        }
        Ok(best.1)
    }

    /// Whether draws agree at `period` only because they balance one another in between, as
    /// antithetic and quasi-random draws do. Their mean is then the more precise for it.
    fn is_balance(&self, period: usize, even: &[usize], rows: usize, time: f64) -> bool {
        let peak = self.correlation(period);
        // Whatever does not repeat is noise or memory, and neither cancels over a batch.
        let unexplained = time / (1.0 - peak);
        if peak < 0.97 && unexplained < 0.35 {
            return true;
        }
        let lags = even
            .iter()
            .copied()
            .filter(|&lag| lag < period)
            .chain(1..period.min(5));
        let trough = lags.map(|lag| self.correlation(lag)).fold(0.0, f64::min);
        let far = (self.marks.len / 4 / period).clamp(1, 64) * period;
        // A few parents can balance by chance, but then they do so for ever.
        let lasts = self.correlation(far) > peak / 2.0;
        let is_net = rows.is_power_of_two() && unexplained < 0.8;
        let chance = LAG_Z / (self.pairs.min(self.marks.len / 2) as f64).sqrt();
        -trough > chance.max(0.75 * peak) && (period >= 32 || !lasts || is_net)
    }
}

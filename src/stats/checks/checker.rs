//! Each check records what it measured, and adds a finding if that is too large.

use super::{BandCheck, Fault, Finding, SubjectSpread};
use crate::error::ensure;
use crate::kernels::math::logarithm;
use crate::runtime::memory;
use crate::stats::bands::deviation::maxima;
use crate::stats::bands::options::draws_needed;
use crate::stats::columns::envelope::Envelope;
use crate::stats::columns::quantile::selected;
use crate::{
    BandOptions, Center, Closed, Deviation, Draws, Element, Method, Numbers, Result, Sampling,
    Side, SimultaneousBand, Source, Target, quantile_se, simultaneous_band, target_probability,
};

const TAIL_DRAWS: f64 = 10.0;
/// Of the width; 1,000 independent normal draws give 0.02 at 95%.
const LIMIT_ERROR: f64 = 0.06;
/// Of the critical value; they give about 0.04.
const CRITICAL_ERROR: f64 = 0.1;
/// Slow chains seldom visit their tails, so the errors above look smaller than they are.
const LEAST_ESS: f64 = 100.0;
const GRID_CRITICAL: f64 = 0.04;
/// Of the width.
const GRID_SHIFT: f64 = 0.5;
const SPIKE: f64 = 2.0;
/// In robust SDs.
const EXTREME: f64 = 10.0;
/// The distance from the 5th to the 95th percentile of a normal distribution, in SDs.
const NINETY_PERCENT: f64 = 3.29;
/// In SDs of the curves. Rounding moves a summary by far less.
const MISMATCH: f64 = 0.1;
/// Of the width.
const NOISE: f64 = 0.1;

/// Looks for reasons not to trust the band of `curves` at `level`. `times` ascend.
pub fn check_band<T: Element>(
    curves: &impl Source<T>,
    level: f64,
    times: &[f64],
    subjects: Option<&SubjectSpread>,
) -> Result<BandCheck> {
    let (levels, columns) = ([level], curves.columns());
    let whole = simultaneous_band(curves, &BandOptions::new(&levels), &Deviation::default())?;
    ensure!(
        times.len() == columns && subjects.is_none_or(|it| it.whole.len() == columns),
        "the times and subjects must have one value for each of {columns} columns"
    );
    let fall = times.windows(2).position(|pair| pair[0] >= pair[1]);
    ensure!(
        fall.is_none(),
        "times must increase, but index {} does not",
        fall.unwrap_or(0) + 1
    );
    let tails = [(1.0 - level) / 2.0, (1.0 + level) / 2.0];
    let wanted = [tails[0], tails[1], 0.0, 0.05, 0.5, 0.95, 1.0];
    let found = nearest_ranks(curves, &wanted)?;
    let [lower, upper, spread @ ..]: [&[f64]; 7] =
        std::array::from_fn(|at| &found[at * columns..][..columns]);
    let mut checker = Checker {
        level,
        widths: memory::collect(upper.iter().zip(lower).map(|(high, low)| high - low))?,
        whole,
        report: BandCheck::default(),
    };
    checker.few_draws(curves.rows())?;
    checker.limit_error(curves, tails, spread[2])?;
    checker.critical_value_error()?;
    checker.coarse_grid(curves, times, [lower, upper])?;
    checker.width_spikes()?;
    checker.below_zero(spread[0])?;
    checker.extreme_draws(curves, spread)?;
    subjects.map(|it| checker.subjects(it)).transpose()?;
    Ok(checker.report)
}

fn nearest_ranks<T: Element>(draws: &impl Source<T>, probabilities: &[f64]) -> Result<Vec<f64>> {
    let found = selected(draws, probabilities, Method::NearestRank)?;
    memory::collect(found.into_iter().map(T::to_f64))
}

fn nearest_rank_of(values: &[f64], p: f64) -> Result<f64> {
    Ok(nearest_ranks(&Draws::from_slice(values)?, &[p])?[0])
}

/// How many independent draws each column is worth, judged by being under its median.
fn worth<T: Element>(draws: &impl Source<T>, medians: &[f64]) -> Result<Vec<f64>> {
    let under = Target::new(
        None,
        Some(Numbers::Floats(medians)),
        Closed::BOTH,
        medians.len(),
    )?;
    let found = target_probability(draws, &under, &Sampling::default())?;
    memory::collect(found.iter().map(|it| it.estimate.ess))
}

fn largest(values: &[f64]) -> f64 {
    values.iter().copied().fold(0.0, f64::max)
}

struct Checker {
    level: f64,
    /// Those of the pointwise band.
    widths: Vec<f64>,
    whole: SimultaneousBand,
    report: BandCheck,
}

impl Checker {
    fn each(&self, value: impl Fn(usize) -> f64) -> Result<Vec<f64>> {
        memory::collect((0..self.widths.len()).map(value))
    }

    fn find(&mut self, fault: Fault, concerns: impl Fn(usize) -> bool) -> Result<()> {
        let columns = memory::collect((0..self.widths.len()).filter(|&column| concerns(column)))?;
        self.report.findings.push(Finding { fault, columns });
        Ok(())
    }

    /// The median over the times at which the band has a width.
    fn typical(&self, values: &[f64]) -> Result<Option<f64>> {
        let pairs = values.iter().zip(&self.widths).filter(|pair| *pair.1 > 0.0);
        let values = memory::collect(pairs.map(|pair| *pair.0))?;
        let median =
            || BandOptions::new(&[]).center(&Draws::from_slice(&values)?, Center::Median, false);
        (!values.is_empty()).then(|| Ok(median()?[0])).transpose()
    }

    fn few_draws(&mut self, n: usize) -> Result<()> {
        let tail = (1.0 - self.level) / 2.0;
        let draws = (n as f64 * tail * 1e6).round() / 1e6;
        self.report.measures.tail_draws = draws;
        if draws > 0.0 && draws < TAIL_DRAWS {
            let needed = draws_needed(TAIL_DRAWS, tail);
            self.find(Fault::FewDraws { needed }, |_| false)?;
        }
        Ok(())
    }

    fn limit_error<T: Element>(
        &mut self,
        curves: &impl Source<T>,
        tails: [f64; 2],
        medians: &[f64],
    ) -> Result<()> {
        let errors = quantile_se(curves, &tails, &Sampling::default())?;
        let shares = self.each(|c| match self.widths[c] {
            0.0 => 0.0,
            width => errors[c].midpoint(errors[medians.len() + c]) / width,
        })?;
        let sizes = worth(curves, medians)?;
        let share = self.typical(&shares)?.unwrap_or(0.0);
        let ess = self.typical(&sizes)?.unwrap_or(curves.rows() as f64);
        (self.report.measures.limit_error, self.report.measures.ess) = (share, ess);
        if share > LIMIT_ERROR || ess < LEAST_ESS {
            self.find(Fault::LimitError, |c| {
                shares[c] > LIMIT_ERROR || sizes[c] < LEAST_ESS
            })?;
        }
        Ok(())
    }

    fn critical_value_error(&mut self) -> Result<()> {
        let (value, all) = (self.whole.critical_values[0], &self.whole.max_deviations);
        if value == 0.0 {
            return Ok(());
        }
        let maxima = Draws::from_slice(all)?;
        let se = quantile_se(&maxima, &[self.level], &Sampling::default())?[0];
        let ess = worth(&maxima, &[nearest_rank_of(all, 0.5)?])?[0];
        self.report.measures.critical_value_error = se / value;
        if se / value > CRITICAL_ERROR || ess < LEAST_ESS {
            self.find(Fault::CriticalValueError { value, se, ess }, |_| false)?;
        }
        Ok(())
    }

    fn coarse_grid<T: Element>(
        &mut self,
        curves: &impl Source<T>,
        times: &[f64],
        limits: [&[f64]; 2],
    ) -> Result<()> {
        let critical = self.whole.critical_values[0];
        if times.len() < 3 || critical == 0.0 {
            return Ok(());
        }
        // An infinite scale leaves a time out without the cost of gathering the others.
        let scale = self.each(|c| {
            if c % 2 == 0 {
                self.whole.scale[c]
            } else {
                f64::INFINITY
            }
        })?;
        let coarse = maxima(curves, &self.whole.center, &scale, Side::Both, false)?;
        let change = 1.0 - nearest_rank_of(&coarse, self.level)? / critical;
        // Against the typical width, so that a band closing to a point is not magnified.
        let usual = self.typical(&self.widths)?.unwrap_or(f64::INFINITY);
        let shifts = self.each(|c| {
            if c % 2 == 0 || c + 1 == times.len() {
                return 0.0;
            }
            let share = (times[c] - times[c - 1]) / (times[c + 1] - times[c - 1]);
            let moved =
                limits.map(|it| (it[c - 1] + share * (it[c + 1] - it[c - 1]) - it[c]).abs());
            largest(&moved) / self.widths[c].max(usual)
        })?;
        let measures = &mut self.report.measures;
        (measures.grid_critical_change, measures.grid_shift) =
            (Some(change), Some(largest(&shifts)));
        if change > GRID_CRITICAL.max(2.0 * measures.critical_value_error)
            || largest(&shifts) > GRID_SHIFT
        {
            self.find(Fault::CoarseGrid, |c| shifts[c] > GRID_SHIFT)?;
        }
        Ok(())
    }

    fn width_spikes(&mut self) -> Result<()> {
        let last = self.widths.len() - 1;
        if last < 4 {
            return Ok(());
        }
        let mirrored = |at: isize| self.widths[last - last.abs_diff(at.unsigned_abs())];
        let ratios = self.each(|c| {
            // The second widest neighbour lets two times spike together, and a width rise or fall.
            let mut around = [-2, -1, 1, 2].map(|step| mirrored(c as isize + step));
            around.sort_unstable_by(f64::total_cmp);
            let allowance = if c == 0 || c == last { SPIKE } else { 1.0 };
            if around[2] > 0.0 {
                self.widths[c] / around[2] / allowance
            } else {
                0.0
            }
        })?;
        self.report.measures.width_spike = Some(largest(&ratios));
        if largest(&ratios) > SPIKE {
            self.find(Fault::WidthSpike, |c| ratios[c] > SPIKE)?;
        }
        Ok(())
    }

    fn below_zero(&mut self, least: &[f64]) -> Result<()> {
        let lower = self.whole.limits.lower.take().unwrap_or_default();
        if self.whole.passes_below_zero && least.iter().all(|&least| least >= 0.0) {
            self.find(Fault::BelowZero, |c| lower[c] < 0.0)?;
        }
        Ok(())
    }

    fn extreme_draws<T: Element>(
        &mut self,
        curves: &impl Source<T>,
        [least, low, middle, high, most]: [&[f64]; 5],
    ) -> Result<()> {
        let varying = || (0..low.len()).filter(|&c| high[c] > low[c]);
        let skew = |read: fn(f64) -> f64| {
            let of_column = |c: usize| {
                let [a, b, c] = [low[c], middle[c], high[c]].map(read);
                (a + c - 2.0 * b).abs() / (c - a)
            };
            varying().map(of_column).sum::<f64>()
        };
        // Skewed concentrations are judged on the scale where they are nearer symmetric.
        let positive =
            (0..low.len()).all(|c| least[c] > 0.0 || (least[c] == 0.0 && most[c] == 0.0));
        let log = positive && skew(logarithm) < skew(|value| value);
        let read = |value: f64| if log { logarithm(value) } else { value };
        // Where nine draws in ten are equal, nothing says how far is too far.
        let scale = self.each(|c| match read(high[c]) - read(low[c]) {
            0.0 => f64::INFINITY,
            spread => spread / NINETY_PERCENT,
        })?;
        let center = self.each(|c| read(middle[c]))?;
        let far = maxima(curves, &center, &scale, Side::Both, log)?;
        self.report.measures.extreme_deviation = largest(&far);
        // A long but smooth tail moves the fence out.
        let fence = EXTREME.max(5.0 * nearest_rank_of(&far, 0.9)?);
        let mut draws = memory::collect((0..far.len()).filter(|&row| far[row] > fence))?;
        draws.sort_unstable_by(|&a, &b| far[b].total_cmp(&far[a]).then(a.cmp(&b)));
        if let Some(&worst) = draws.first() {
            let curve = curves.with_rows(vec![worst]).run(Envelope)?;
            let beyond = |c: usize| (read(curve[c][0]) - center[c]).abs() > fence * scale[c];
            self.find(Fault::ExtremeDraws { fence, draws }, beyond)?;
        }
        Ok(())
    }

    fn subjects(&mut self, spread: &SubjectSpread) -> Result<()> {
        let (center, scale) = (&self.whole.center, &self.whole.scale);
        let distances = self.each(|c| {
            let summary = spread.whole[c];
            (summary.mean - center[c])
                .abs()
                .max((summary.sd - scale[c]).abs())
                / scale[c]
        })?;
        let distance = self.typical(&distances)?.unwrap_or(0.0);
        if distance > MISMATCH {
            return self.find(Fault::SubjectMismatch { distance }, |c| {
                distances[c] > MISMATCH
            });
        }
        let shares = self.each(|c| spread.noise(c))?;
        let share = self.typical(&shares)?.unwrap_or(0.0);
        self.report.measures.subject_noise = Some(share);
        if share > NOISE {
            let subjects = spread.subjects;
            self.find(Fault::SubjectNoise { subjects }, |c| shares[c] > NOISE)?;
        }
        Ok(())
    }
}

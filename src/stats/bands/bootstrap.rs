//! A confidence band for the mean curve of a few subjects, by the studentised bootstrap.
//!
//! The spread of resampled means is too small when subjects are few, since it treats their SD as
//! known. Dividing each resample's deviation by its own standard error puts that uncertainty back.

use super::deviation::refuse_not_finite;
use crate::error::ensure;
use crate::kernels::math::logarithms;
use crate::kernels::resample::{STRIP, counted_sums};
use crate::kernels::tile::Tile;
use crate::kernels::with_best_instructions;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory::{self, Scratch};
use crate::runtime::threads;
use crate::stats::columns::envelope::Envelope;
use crate::stats::columns::moments::{Reading, Summary, summarise};
use crate::stats::flaws::Flaw;
use crate::stats::method::Rank;
use crate::stats::source::Read;
use crate::{BandOptions, Draws, Element, Limits, Result, nearest_rank};

/// How the subjects are resampled.
#[derive(Clone, Copy, Debug)]
pub struct Bootstrap<'a> {
    /// The chances that the band holds the true mean, each in (0, 1).
    pub levels: &'a [f64],
    /// Whether that is at every time at once, or at each time alone.
    pub simultaneous: bool,
    /// Whether to work on the logarithm of the mean. By default it does for positive curves.
    pub log: Option<bool>,
    /// How many resamples to make.
    pub resamples: usize,
    /// The same seed gives the same band.
    pub seed: u64,
}

/// A band for each level, and what it was made from.
#[derive(Clone, Debug)]
pub struct BootstrapBand {
    /// The limits.
    pub limits: Limits<Vec<f64>>,
    /// The mean of the subjects.
    pub center: Vec<f64>,
    /// Its standard error, or on the `log` scale that over the mean.
    pub scale: Vec<f64>,
    /// Whether the band is on logarithms.
    pub log: bool,
    /// The multiple of the scale for each level and, unless simultaneous, each column.
    pub critical_values: Vec<f64>,
    /// The share of resampled means that each of those holds.
    pub new_draw_coverage: Vec<f64>,
}

/// The band for the mean over the rows of `subjects`.
pub fn bootstrap_band<T: Element>(
    subjects: &Draws<'_, T>,
    options: &Bootstrap<'_>,
) -> Result<BootstrapBand> {
    let (n, columns, resamples) = (subjects.rows(), subjects.columns(), options.resamples);
    BandOptions::new(options.levels).check(subjects)?;
    ensure!(
        (3..1 << 32).contains(&n),
        "a bootstrap needs from 3 to 2^32 subjects, not {n}"
    );
    ensure!(resamples < 1 << 32, "n_resamples must be under 2^32");
    let ranks = Vec::from_iter(
        options
            .levels
            .iter()
            .map(|&level| nearest_rank(level, resamples + 1) - 1),
    );
    ensure!(
        ranks.iter().all(|&rank| rank < resamples),
        "{resamples} resamples are too few for that level, which must be under 1; raise n_resamples"
    );
    let summaries = summarise(subjects, Reading::default())?;
    if summaries.iter().any(|column| !column.mean.is_finite()) {
        Flaw::Missing.refuse(subjects, "a mean needs every subject at every time")?;
        refuse_not_finite(subjects)?;
    }
    let extremes = subjects.run(Envelope)?;
    let positive = extremes
        .iter()
        .all(|&[least, most]| least > 0.0 || (least == 0.0 && most == 0.0));
    let log = options.log.unwrap_or(positive);
    if log && !positive {
        Flaw::Negative.refuse(subjects, "pass log=False")?;
    }

    let ranks = Vec::from_iter(ranks.into_iter().map(Rank::FromBottom));
    let (mut critical, mut coverage) = (Vec::new(), Vec::new());
    let mut largest = memory::filled(Deviations::default(), resamples)?;
    for strip in threads::pieces(0..columns, STRIP) {
        let rows = standardised(subjects, strip.clone(), &summaries)?;
        let found = resample(&rows, &summaries[strip.clone()], log, options)?;
        if options.simultaneous {
            largest
                .iter_mut()
                .zip(found)
                .for_each(|(all, strip)| all.raise(strip));
        } else {
            for column in 0..strip.len() {
                let of_column = memory::collect(found[column..].iter().copied().step_by(STRIP))?;
                calibrate(&of_column, &ranks, &mut critical, &mut coverage)?;
            }
        }
    }
    if options.simultaneous {
        calibrate(&largest, &ranks, &mut critical, &mut coverage)?;
    }
    let critical = crate::layout::transposed(&critical, ranks.len())?;
    if critical.iter().any(|value| value.is_infinite()) {
        return Err(too_alike(subjects)?);
    }

    let error = |it: &Summary| match it.constant {
        Some(_) => 0.0,
        None => it.sd / (n as f64).sqrt() / if log { it.mean } else { 1.0 },
    };
    let center = memory::collect(summaries.iter().map(|it| it.constant.unwrap_or(it.mean)))?;
    let scale = memory::collect(summaries.iter().map(error))?;
    let side = |sign: f64| {
        memory::collect((0..ranks.len() * columns).map(|at| {
            let (critical, column) = (
                critical[if options.simultaneous {
                    at / columns
                } else {
                    at
                }],
                at % columns,
            );
            let reach = sign * critical * scale[column];
            if log {
                center[column] * libm::exp(reach)
            } else {
                center[column] + reach
            }
        }))
    };
    let (lower, upper) = (side(-1.0)?, side(1.0)?);
    if let Some(at) = lower
        .iter()
        .zip(&upper)
        .position(|(low, high)| !(high - low).is_finite())
    {
        let advice = "rescale the curves, or leave out the times at which few subjects differ";
        return Err(subjects.column_error(at % columns, "a limit overflows", advice));
    }
    Ok(BootstrapBand {
        limits: Limits::of([lower, upper], [true; 2]),
        center,
        scale,
        log,
        critical_values: critical,
        new_draw_coverage: crate::layout::transposed(&coverage, ranks.len())?,
    })
}

/// How far a resample's mean is from the mean, in its own standard errors and in the sample's.
#[derive(Clone, Copy, Default)]
struct Deviations {
    studentised: f64,
    plain: f64,
}

impl Deviations {
    #[inline(always)]
    fn raise(&mut self, other: Self) {
        self.studentised = self.studentised.max(other.studentised);
        self.plain = self.plain.max(other.plain);
    }
}

/// Adds the critical value at each rank, and the share of resampled means within it.
fn calibrate(
    found: &[Deviations],
    ranks: &[Rank],
    critical: &mut Vec<f64>,
    coverage: &mut Vec<f64>,
) -> Result<()> {
    let studentised = memory::collect(found.iter().map(|it| it.studentised))?;
    for value in Draws::from_slice(&studentised)?.select(ranks)?.values {
        let inside = found.iter().filter(|it| it.plain <= value).count();
        memory::push(critical, value)?;
        memory::push(coverage, inside as f64 / found.len() as f64)?;
    }
    Ok(())
}

/// Some columns with mean 0 and SD 1, so that no sum of squares can overflow or cancel. Constant
/// columns and the padding are 0.
fn standardised<T: Element>(
    subjects: &Draws<'_, T>,
    strip: std::ops::Range<usize>,
    summaries: &[Summary],
) -> Result<Vec<[f64; STRIP]>> {
    let mut rows = memory::filled([0.0; STRIP], subjects.rows())?;
    let lists = subjects
        .by_column()
        .read(strip.clone(), &mut Scratch::default())?;
    for (lane, (list, column)) in lists.iter().zip(&summaries[strip]).enumerate() {
        for (row, value) in rows
            .iter_mut()
            .zip(list)
            .filter(|_| column.constant.is_none())
        {
            row[lane] = (value.to_f64() - column.mean) / column.sd;
        }
    }
    Ok(rows)
}

/// The deviations of each resample: the largest over the strip if simultaneous, or one a lane.
fn resample(
    rows: &[[f64; STRIP]],
    columns: &[Summary],
    log: bool,
    options: &Bootstrap<'_>,
) -> Result<Vec<Deviations>> {
    let (n, each) = (
        rows.len() as f64,
        if options.simultaneous { 1 } else { STRIP },
    );
    let mut variation = [0.0; STRIP];
    for (variation, column) in variation
        .iter_mut()
        .zip(columns)
        .filter(|it| it.1.constant.is_none())
    {
        *variation = column.sd / column.mean;
    }
    let mut found = memory::filled(Deviations::default(), options.resamples * each)?;
    let work = options
        .resamples
        .saturating_mul(rows.len() + 40)
        .saturating_mul(STRIP);
    let size = options.resamples.div_ceil(threads::tasks_for(work));
    let parts = found.chunks_mut(size * each).enumerate();
    threads::map(parts, work, |logs: &mut Scratch<f64>, (part, found)| {
        let mut counts = memory::filled(0, rows.len())?;
        for (index, found) in (part * size..).zip(found.chunks_mut(each)) {
            checkpoint(rows.len() * STRIP)?;
            draw_counts(options.seed, index as u64, &mut counts);
            let [sums, squares] = counted_sums(rows, &counts);
            let ratios: [f64; STRIP] =
                std::array::from_fn(|lane| (1.0 + variation[lane] * sums[lane] / n).max(1e-300));
            let ratios_as_logs = log.then(|| logarithms(Tile::new(&ratios, 0, 0, 1, STRIP), logs));
            let logs = ratios_as_logs.as_ref().map(|tile| tile.line(0));
            let mut lanes = [Deviations::default(); STRIP];
            with_best_instructions!(for (lane, found) in lanes.iter_mut().enumerate() {
                let shift = sums[lane] / n;
                let spread = squares[lane] - shift * sums[lane];
                // What is left of a resample of equal values is rounding.
                let error = if spread > 1e-12 * squares[lane] {
                    (spread / (n * (n - 1.0))).sqrt()
                } else {
                    0.0
                };
                let (distance, ratio) = match logs {
                    Some(logs) if variation[lane] > 1e-6 => {
                        (logs[lane].abs() / variation[lane], ratios[lane])
                    }
                    _ => (shift.abs(), 1.0),
                };
                let studentised = if squares[lane] == 0.0 {
                    0.0
                } else {
                    distance * ratio / error
                };
                *found = Deviations {
                    studentised,
                    plain: distance * n.sqrt(),
                };
            });
            match found {
                [largest] => lanes.into_iter().for_each(|lane| largest.raise(lane)),
                _ => found.copy_from_slice(&lanes),
            }
        }
        Ok(())
    })?;
    Ok(found)
}

/// How often one resample picks each subject. It depends on the seed and the index alone, so every
/// strip and every thread sees the same resamples. The generator is SplitMix64.
fn draw_counts(seed: u64, index: u64, counts: &mut [u32]) {
    const STEP: u64 = 0x9e37_79b9_7f4a_7c15;
    let n = counts.len() as u64;
    counts.fill(0);
    for pick in index * n..(index + 1) * n {
        let random = crate::runtime::mix(seed.wrapping_add(pick.wrapping_mul(STEP)));
        counts[((u128::from(random) * u128::from(n)) >> 64) as usize] += 1;
    }
}

/// The error for resamples that too often have no spread. It names the column with the most ties.
fn too_alike<T: Element>(subjects: &Draws<'_, T>) -> Result<crate::Error> {
    let medians = subjects
        .select(&[Rank::FromBottom(subjects.rows() / 2)])?
        .values;
    let mut worst = (0, 0);
    for (column, median) in medians.into_iter().enumerate() {
        let list = subjects
            .by_column()
            .read(column..column + 1, &mut Scratch::default())?;
        let ties = list[0].iter().filter(|&&value| value == median).count();
        if ties > worst.0 && ties < subjects.rows() {
            worst = (ties, column);
        }
    }
    let advice = "many resamples have no spread there, so leave out that time or add subjects";
    Ok(subjects.column_error(worst.1, "too few subjects differ", advice))
}

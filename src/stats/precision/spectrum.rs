//! The autocorrelation time of chains, from the lowest frequencies of their batch sums.
//!
//! The time is the spectrum at frequency 0, which the estimate of the mean uses up. Summing
//! autocorrelations misses it when a slow chain lies under noise, since each of them is then too
//! small to see. So, in the manner of Müller's low-frequency inference:
//!
//! ```text
//! cut the chains into 64 batches in all, and take the cosine transform of each chain's sums
//! for each shape in a small family of spectra (white noise plus an AR(1)):
//!     fit its level, which gives a time, and weigh that by the shape's prior and likelihood
//! the time is the weighted mean on the log scale; the spread sets the degrees of freedom
//! ```
//!
//! The constants were chosen together, for 95% coverage on AR(1) chains with and without noise and
//! for narrow intervals on easy ones. `benches/intervals.py` scores them on other settings.

use std::f64::consts::PI;
use std::ops::Range;
use std::sync::OnceLock;

use super::inflation::{Inflation, burstiness};
use super::terms::{Powers, Terms};
use crate::Result;
use crate::kernels::with_best_instructions;

const BATCHES: usize = 64;
/// The most batches of one chain that [`of_batches`] takes.
pub(crate) const MOST_BATCHES: usize = 128;
/// This many chains say enough by their means alone.
pub(super) const MANY_CHAINS: usize = 16;

/// How many lengths of the AR(1)'s memory fit into all the draws.
const MEMORIES: [f64; 5] = [2.0, 6.0, 18.0, 54.0, 162.0];
/// Its spectrum at frequency 0, over that of the noise.
const HEIGHTS: [f64; 5] = [0.0, 1.5, 6.0, 30.0, 400.0];
/// Every shape falls from frequency 0, so on white noise their mean is too high by about this.
const SHRINK: f64 = 0.84;
/// The degrees of freedom are discounted, since a time that is too low also looks more certain.
const DF_DISCOUNT: f64 = 0.5;
/// Chains whose means differ by this many standard errors more than their spectrum explains have
/// not mixed.
pub(super) const DISAGREEMENT_Z: f64 = 2.3;

/// Several chains may also differ by a constant, as subjects or stuck walkers do. These are its
/// heights, and the memory that gives it its prior.
const OFFSETS: [f64; 3] = [6.0, 30.0, 400.0];
const OFFSET_MEMORY: f64 = 6.0;

const SHAPES: usize = 1 + MEMORIES.len() * (HEIGHTS.len() - 1) + OFFSETS.len();
const LANES: usize = 8;

/// Short memories and low peaks are the likelier.
fn prior(memory: f64, height: f64) -> f64 {
    libm::pow(memory, 0.75) / height.max(0.1).sqrt()
}

/// The inflation of independent chains, none of which is empty or has a missing draw.
pub(super) fn of_chains(terms: &Terms<'_>, chains: &[Range<usize>]) -> Result<Inflation> {
    let (count, shortest) = (terms.marks.count, chains.iter().map(Range::len).min());
    let each = (BATCHES / chains.len()).min(shortest.unwrap_or(0));
    let between = |sums: &[f64]| Inflation::of_clusters(sums, terms.powers, count);
    if chains.len() >= MANY_CHAINS || each < 2 {
        return Ok(between(&terms.sums(chains.iter().cloned())?));
    }
    let mut batches = Vec::with_capacity(BATCHES);
    for chain in chains {
        let (size, longer, mut start) = (chain.len() / each, chain.len() % each, chain.start);
        for at in 0..each {
            let end = start + size + usize::from(at < longer);
            batches.push(std::mem::replace(&mut start, end)..end);
        }
    }
    let sums = terms.sums(batches.iter().cloned())?;
    let sizes = batches.iter().map(Range::len);
    let within = of_batches(&sums, sizes, chains.len(), terms.powers, count);
    if chains.len() == 1 {
        return Ok(within);
    }
    let totals: Vec<f64> = sums.chunks(each).map(|sums| sums.iter().sum()).collect();
    let (between, known) = (
        between(&totals),
        Inflation {
            df: f64::INFINITY,
            ..within
        },
    );
    Ok(if within.shared || between.exceeds(known, DISAGREEMENT_Z) {
        between
    } else {
        within
    })
}

/// The inflation of `count` terms with these powers, from their sums over batches of these sizes.
/// The batches are those of under [`MANY_CHAINS`] chains in turn, with at least two for each.
pub(super) fn of_batches(
    sums: &[f64],
    sizes: impl Iterator<Item = usize>,
    chains: usize,
    terms: Powers,
    count: usize,
) -> Inflation {
    let (family, variance) = (
        Family::get(chains, sums.len() / chains),
        terms.squares / count as f64,
    );
    let mut scaled = [0.0; MOST_BATCHES];
    for ((scaled, sum), size) in scaled.iter_mut().zip(sums).zip(sizes) {
        *scaled = sum / (size as f64 * variance).sqrt();
    }
    let scaled = &scaled[..sums.len()];
    let freedom = sums.len() as f64 - 1.0;
    let times = with_best_instructions!(family.levels(scaled));
    let logs: [f64; SHAPES] = std::array::from_fn(|at| libm::log(times[at] / freedom + 1e-300));
    let scores: [f64; SHAPES] =
        std::array::from_fn(|at| family.log_weights[at] - freedom / 2.0 * logs[at]);
    let best = scores.iter().copied().fold(f64::MIN, f64::max);
    let weights = scores.map(|score| {
        if score < best - 20.0 {
            0.0
        } else {
            libm::exp(score - best)
        }
    });
    let total: f64 = weights.iter().sum();
    let average = |of: &dyn Fn(f64) -> f64| {
        weights
            .iter()
            .zip(logs)
            .map(|(weight, log)| weight * of(log))
            .sum::<f64>()
            / total
    };
    let mean = average(&|log| log);
    let spread = average(&|log| (log - mean) * (log - mean));
    let burstiness = burstiness(Powers::of(scaled), sums.len(), terms);
    Inflation {
        time: SHRINK * libm::exp(mean),
        df: DF_DISCOUNT / (freedom.recip() + spread / 2.0 + burstiness),
        burstiness,
        shared: weights[SHAPES - OFFSETS.len()..].iter().sum::<f64>() > 0.8 * total,
    }
}

/// What is fixed by the number of chains and of batches in each.
struct Family {
    batches: usize,
    /// For each block of frequencies and each batch, its cosines.
    cosines: Vec<[f64; LANES]>,
    /// For each frequency, each shape's spectrum at 0 over its spectrum there.
    ratios: Vec<[f64; SHAPES]>,
    /// The part of each shape's log posterior that does not depend on the draws.
    log_weights: [f64; SHAPES],
}

impl Family {
    fn get(chains: usize, batches: usize) -> &'static Self {
        type Row = [OnceLock<Box<Family>>; MOST_BATCHES + 1];
        static FAMILIES: [Row; MANY_CHAINS] =
            [const { [const { OnceLock::new() }; MOST_BATCHES + 1] }; MANY_CHAINS];
        FAMILIES[chains][batches].get_or_init(|| Box::new(Self::new(chains as f64, batches)))
    }

    fn new(chains: f64, batches: usize) -> Self {
        let size = batches as f64;
        let cosine = |frequency: usize, batch: usize| {
            let scale = if frequency == 0 { 1.0 } else { 2.0 } / size;
            scale.sqrt() * libm::cos(PI * frequency as f64 * (batch as f64 + 0.5) / size)
        };
        let blocks = (0..batches).step_by(LANES).flat_map(|first| {
            (0..batches).map(move |batch| std::array::from_fn(|lane| cosine(first + lane, batch)))
        });
        let mut family = Self {
            batches,
            cosines: blocks.collect(),
            ratios: vec![[0.0; _]; batches],
            log_weights: [0.0; SHAPES],
        };
        // With no peak, every memory gives the same shape.
        let white = (
            1.0,
            0.0,
            MEMORIES.iter().map(|&memory| prior(memory, 0.0)).sum(),
        );
        let peaked = HEIGHTS[1..].iter().flat_map(|&height| {
            MEMORIES.map(|memory| (memory / chains, height, prior(memory, height)))
        });
        let possible = f64::from(chains > 1.0);
        let offsets = OFFSETS.map(|height| (1e-3, height, possible * prior(OFFSET_MEMORY, height)));
        let shapes = [white].into_iter().chain(peaked).chain(offsets);
        for (shape, (memory, height, prior)) in shapes.enumerate() {
            family.log_weights[shape] = libm::log(prior);
            for (frequency, ratios) in family.ratios.iter_mut().enumerate() {
                let peak = height * expected_power(memory, frequency) / expected_power(memory, 0);
                ratios[shape] = (1.0 + height) / (1.0 + peak);
                family.log_weights[shape] += chains / 2.0 * libm::log(ratios[shape]);
            }
        }
        family
    }

    /// For each shape, the sum over the frequencies of the time that each one implies.
    #[inline(always)]
    fn levels(&self, sums: &[f64]) -> [f64; SHAPES] {
        let mut levels = [0.0; _];
        for (cosines, ratios) in self
            .cosines
            .chunks(self.batches)
            .zip(self.ratios.chunks(LANES))
        {
            let mut powers = [0.0; LANES];
            for chain in sums.chunks(self.batches) {
                let mut coefficients = [0.0; LANES];
                for (sum, cosines) in chain.iter().zip(cosines) {
                    (0..LANES).for_each(|lane| coefficients[lane] += sum * cosines[lane]);
                }
                (0..LANES).for_each(|lane| powers[lane] += coefficients[lane] * coefficients[lane]);
            }
            for (power, ratios) in powers.iter().zip(ratios) {
                levels
                    .iter_mut()
                    .zip(ratios)
                    .for_each(|(level, ratio)| *level += power * ratio);
            }
        }
        levels
    }
}

/// The variance of a cosine coefficient of an AR(1) chain that is `memory` times as long as its
/// memory, in continuous time. The second term is for the chain's two ends.
fn expected_power(memory: f64, frequency: usize) -> f64 {
    let size = memory * memory + (PI * frequency as f64).powi(2);
    let sign = if frequency.is_multiple_of(2) {
        1.0
    } else {
        -1.0
    };
    let ends = 2.0 * memory * memory * (1.0 - sign * libm::exp(-memory)) / (size * size);
    2.0 * memory / size - if frequency == 0 { ends } else { 2.0 * ends }
}

//! The distinct times of a column, and bins that pool them.

use super::column::{Column, Rows};
use super::levels::Distinct;
use crate::Result;
use crate::error::ensure;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory;
use crate::times::{Rounding, clusters, plainest};

/// Automatic bins hold at least about this many rows, since a tail percentile of fewer is noise.
const FEWEST_IN_A_BIN: usize = 10;
/// More automatic bins than this crowd a plot, unless they are the times of a protocol.
const MOST_BINS: usize = 12;
const MOST_PROTOCOL_TIMES: usize = 30;

/// The distinct times of a column, ascending. Those that differ by rounding alone count as one.
#[derive(Clone, Debug)]
pub struct Tally {
    /// Each time, in the form with the fewest digits.
    pub times: Vec<f64>,
    /// The lowest form of each.
    pub lowest: Vec<f64>,
    /// How many rows have each time or an earlier one.
    totals: Vec<usize>,
}

impl Tally {
    /// The times of `column`, which are finite.
    pub fn new(column: &Column<'_>) -> Result<Self> {
        let distinct = Distinct::of(column.rows(), &|rows, words| {
            column.words(Rows::Run(rows), words);
            Ok(())
        })?;
        let levels = distinct.into_levels()?;
        let rows = memory::collect(levels.iter().map(|level| level.first))?;
        let mut all = memory::filled(0.0, rows.len())?;
        column.copy_doubles(Rows::Listed(&rows), &mut all);
        for end in [0, all.len() - 1] {
            let (time, row) = (all[end], rows[end]);
            ensure!(
                time.is_finite(),
                "times must be finite, but row {row} has {time}"
            );
        }
        let (mut times, mut lowest, mut totals, mut total) = (vec![], vec![], vec![], 0);
        for cluster in clusters(&all) {
            total += (levels[cluster.clone()].iter()).fold(0, |sum, it| sum + it.count as usize);
            memory::push(&mut totals, total)?;
            memory::push(&mut lowest, all[cluster.start])?;
            memory::push(&mut times, plainest(&all[cluster]) + 0.0)?;
        }
        Ok(Self {
            times,
            lowest,
            totals,
        })
    }

    fn rows(&self) -> usize {
        self.before(self.times.len())
    }

    /// How many rows are earlier than time number `place`.
    fn before(&self, place: usize) -> usize {
        place.checked_sub(1).map_or(0, |place| self.totals[place])
    }

    /// The time of a row, with rows counted from 0 in order of time.
    fn time_of(&self, row: usize) -> f64 {
        self.times[self
            .totals
            .partition_point(|&total| total <= row)
            .min(self.times.len() - 1)]
    }

    /// The times that start every bin but the first, for at most `bins` of about equal counts.
    /// `seek_gaps` lets a cut move by up to half a bin, to where the times have a gap.
    fn cuts(&self, bins: usize, seek_gaps: bool) -> Result<Vec<usize>> {
        let (len, rows) = (self.times.len(), self.rows());
        let (mut cuts, mut start) = (Vec::new(), 0);
        for left in (2..=bins.min(len)).rev() {
            checkpoint(100)?;
            let size = (rows - self.before(start)) as f64 / left as f64;
            let ideal = self.before(start) as f64 + size;
            let miss = |cut: usize| (self.before(cut) as f64 - ideal).abs() / size;
            let near = |rows: f64| self.totals.partition_point(|&total| (total as f64) < rows) + 1;
            // Each bin that is left needs a time of its own.
            let allowed = |cut: usize| cut.clamp(start + 1, len + 1 - left);
            let [below, above] = [near(ideal) - 1, near(ideal)].map(allowed);
            let mut best = if miss(below) < miss(above) {
                below
            } else {
                above
            };
            if seek_gaps {
                // Samples spread out with time, so a gap is judged against the times around it.
                let score = |cut: usize| {
                    let (row, reach) = (self.before(cut), (size / 2.0) as usize);
                    let around =
                        self.time_of(row + reach) - self.time_of(row.saturating_sub(reach + 1));
                    (self.times[cut] - self.times[cut - 1]) / around * (1.0 - miss(cut))
                };
                let reach =
                    allowed(near(ideal - size / 2.0))..=allowed(near(ideal + size / 2.0) - 1);
                best = reach.fold(
                    best,
                    |best, cut| if score(cut) > score(best) { cut } else { best },
                );
            }
            memory::push(&mut cuts, best)?;
            start = best;
        }
        Ok(cuts)
    }

    fn automatic_cuts(&self) -> Result<Vec<usize>> {
        let (len, rows) = (self.times.len(), self.rows());
        let counts = (0..len).map(|place| self.before(place + 1) - self.before(place));
        if len <= MOST_PROTOCOL_TIMES && counts.min() >= Some(FEWEST_IN_A_BIN) {
            return Ok((1..len).collect());
        }
        self.cuts(
            rows.isqrt().min(rows / FEWEST_IN_A_BIN).min(MOST_BINS),
            true,
        )
    }
}

/// How times are pooled.
#[derive(Clone, Copy, Debug)]
pub enum Binning<'a> {
    /// Between these edges, which ascend.
    Edges(&'a [f64]),
    /// In this many bins of about equal counts, or one for each time if there are fewer times.
    Count(usize),
    /// In as many bins as the rows support, cut where the times have gaps.
    Automatic,
}

/// Bins of time. Each includes its left edge, and the last its right edge too.
#[derive(Clone, Debug)]
pub struct Bins {
    edges: Vec<f64>,
    medians: Vec<f64>,
    rounding: Rounding,
}

impl Bins {
    /// The bins for some times. A time outside given edges is an error.
    pub fn new(tally: &Tally, binning: Binning<'_>) -> Result<Self> {
        let times = &tally.times;
        let (first, last) = (times[0], times[times.len() - 1]);
        let around = |cuts: Vec<usize>| {
            let between = cuts
                .into_iter()
                .map(|cut| times[cut - 1].midpoint(times[cut]));
            memory::collect([first].into_iter().chain(between).chain([last]))
        };
        let edges = match binning {
            Binning::Edges(edges) => {
                ensure!(
                    edges.len() > 1 && edges.is_sorted_by(|a, b| a < b),
                    "bins needs at least two edges, and they must increase"
                );
                memory::copy(edges)?
            }
            Binning::Count(bins) => {
                ensure!(bins > 0, "the number of bins must be at least 1");
                around(tally.cuts(bins, false)?)?
            }
            Binning::Automatic => around(tally.automatic_cuts()?)?,
        };
        let rounding = Rounding::between(first, last);
        let (low, high) = (edges[0], edges[edges.len() - 1]);
        for (time, edge, is_inside) in [(first, low, first >= low), (last, high, last <= high)] {
            ensure!(
                is_inside || rounding.same(time, edge),
                "time {time} is outside the bins, which run from {low} to {high}; widen them, or \
                 drop those rows first"
            );
        }
        let mut bins = Self {
            medians: memory::filled(f64::NAN, edges.len() - 1)?,
            edges,
            rounding,
        };
        let mut start = 0;
        while start < times.len() {
            checkpoint(100)?;
            let bin = bins.of(times[start]);
            let end = start + times[start..].partition_point(|&time| bins.of(time) == bin);
            let middle = tally.before(start) + tally.before(end);
            bins.medians[bin] = tally
                .time_of((middle - 1) / 2)
                .midpoint(tally.time_of(middle / 2));
            start = end;
        }
        Ok(bins)
    }

    /// One more than there are bins.
    pub fn edges(&self) -> &[f64] {
        &self.edges
    }

    /// The median of the times in each bin, or NaN if it has none.
    pub fn medians(&self) -> &[f64] {
        &self.medians
    }

    /// The bin of one of the times. One that misses an edge only by rounding is on it.
    #[inline]
    pub fn of(&self, time: f64) -> usize {
        let inner = &self.edges[1..self.edges.len() - 1];
        let bin = inner.partition_point(|&edge| edge <= time);
        bin + usize::from((inner.get(bin)).is_some_and(|&edge| self.rounding.same(edge, time)))
    }
}

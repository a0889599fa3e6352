//! The value of each curve at some times.

use super::arrays::{ArrayProfiles, Windows};
use super::profiles::{Profiles, Reader, Redo};
use super::window::Span;
use super::{Joining, Times};
use crate::error::ensure;
use crate::kernels::compare::has_missing;
use crate::kernels::exposure::along::{Between, Path, interpolate};
use crate::kernels::lanes::Lists;
use crate::layout::ListRoom;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::{memory, threads};
use crate::{Draws, Element, Result};

/// Values are interpolated this many at a time, which is a whole number of any vector.
const BATCH: usize = 64;

/// The value of each curve at each `wanted` time, curve by curve. At a jump it is the value after.
/// The rows of `curves` are its points and its columns are the curves.
pub fn values_at<T: Element>(
    curves: &Draws<'_, T>,
    times: Times<'_>,
    wanted: &[f64],
    joining: Joining,
) -> Result<Vec<f64>> {
    let profiles = ArrayProfiles::new(curves, times, Windows::At(wanted))?;
    let mut results = room(curves.columns(), wanted)?;
    if let Times::Shared(times) = times {
        let stops = memory::try_collect(wanted.iter().map(|&time| Stop::new(times, time)))?;
        let work = results.len().saturating_mul(WORK_ON_A_GRID);
        by_curves(
            &mut results,
            wanted.len(),
            work,
            |(): &mut (), first, results| on_grid(curves, first, &stops, joining.log_down, results),
        )?;
        if has_missing(&results) {
            find_each(&profiles, wanted, joining, Redo::Spoilt, &mut results)?;
        }
    } else {
        find_each(&profiles, wanted, joining, Redo::All, &mut results)?;
    }
    Ok(results)
}

/// As [`values_at`], for curves from anywhere.
pub(crate) fn profiles_at(
    profiles: &impl Profiles,
    wanted: &[f64],
    joining: Joining,
) -> Result<Vec<f64>> {
    let mut results = room(profiles.curves(), wanted)?;
    find_each(profiles, wanted, joining, Redo::All, &mut results).map(|()| results)
}

/// A value costs a miss in the cache, which is worth this many comparisons.
const WORK_ON_A_GRID: usize = 20;

fn room(curves: usize, wanted: &[f64]) -> Result<Vec<f64>> {
    ensure!(!wanted.is_empty(), "no time was given");
    memory::zeroed(curves.saturating_mul(wanted.len()))
}

/// Shares out `results`, which are `each` to a curve. `task` is told its first curve.
fn by_curves<S: Default>(
    results: &mut [f64],
    each: usize,
    work: usize,
    task: impl Fn(&mut S, usize, &mut [f64]) -> Result<()> + Sync,
) -> Result<()> {
    let curves = (results.len() / each).div_ceil(threads::tasks_for(work));
    let parts = results.chunks_mut(curves * each).enumerate();
    threads::map(parts, work, |scratch, (part, results)| {
        task(scratch, part * curves, results)
    })
    .map(drop)
}

/// A time, as a share of the way between two points.
#[derive(Clone, Copy)]
struct Stop {
    points: [usize; 2],
    share: f64,
}

impl Stop {
    #[inline]
    fn new(times: &[f64], time: f64) -> Result<Self> {
        let span =
            Span::new(times, [Some(time); 2]).map_err(|misfit| misfit.fault(times).unplaced())?;
        Ok(Self::of(span, times))
    }

    #[inline]
    fn of(span: Span, times: &[f64]) -> Self {
        Self {
            points: [*span.points().start(), *span.points().end()],
            share: span.segments(times).next().map_or(0.0, |it| it.shares[0]),
        }
    }
}

/// Fills the results of the curves from `first` on. A value that needs a closer look is NaN.
fn on_grid<T: Element>(
    curves: &Draws<'_, T>,
    first: usize,
    stops: &[Stop],
    log_down: bool,
    results: &mut [f64],
) -> Result<()> {
    let (matrix, each) = (curves.by_row(), stops.len());
    memory::require_room::<isize>(4 * each)?;
    let starts = matrix.starts(stops.iter().flat_map(|stop| stop.points));
    let (mut room, mut batch) = (
        ListRoom::default(),
        Batch {
            from: [0.0; BATCH],
            to: [0.0; BATCH],
            shares: [0.0; BATCH],
        },
    );
    for (first, results) in (first..)
        .step_by(BATCH)
        .zip(results.chunks_mut(BATCH * each))
    {
        checkpoint(results.len() * WORK_ON_A_GRID)?;
        let Lists {
            data,
            rows,
            lists: curves,
        } = matrix.lists(&starts, first..first + results.len() / each, &mut room);
        let pair = |curve: isize, rows: &[isize]| {
            (
                data[(curve + rows[0]) as usize].to_f64(),
                data[(curve + rows[1]) as usize].to_f64(),
            )
        };
        // The longer of the two loops goes inside.
        if each > curves.len().min(BATCH / 2) {
            for (&curve, results) in curves.iter().zip(results.chunks_mut(each)) {
                for ((stops, rows), results) in stops
                    .chunks(BATCH)
                    .zip(rows.chunks(2 * BATCH))
                    .zip(results.chunks_mut(BATCH))
                {
                    let points = stops.iter().zip(rows.chunks_exact(2));
                    batch.run(
                        points.map(|(stop, rows)| (pair(curve, rows), stop.share)),
                        log_down,
                        results,
                    );
                }
            }
            continue;
        }
        for (place, (stop, rows)) in stops.iter().zip(rows.chunks_exact(2)).enumerate() {
            let points = curves.iter().map(|&curve| (pair(curve, rows), stop.share));
            if each == 1 {
                batch.run(points, log_down, results);
                continue;
            }
            let mut found = [0.0; BATCH];
            batch.run(points, log_down, &mut found);
            (results.chunks_exact_mut(each).zip(found))
                .for_each(|(curve, value)| curve[place] = value);
        }
    }
    Ok(())
}

struct Batch {
    from: [f64; BATCH],
    to: [f64; BATCH],
    shares: [f64; BATCH],
}

impl Batch {
    /// Interpolates each pair of values at its share.
    #[inline(always)]
    fn run(
        &mut self,
        points: impl Iterator<Item = ((f64, f64), f64)>,
        log_down: bool,
        results: &mut [f64],
    ) {
        for (i, (pair, share)) in (0..BATCH).zip(points) {
            ((self.from[i], self.to[i]), self.shares[i]) = (pair, share);
        }
        let Self { from, to, shares } = self;
        interpolate(Between { from, to, shares }, log_down, results);
    }
}

fn find_each<P: Profiles>(
    profiles: &P,
    wanted: &[f64],
    joining: Joining,
    redo: Redo,
    results: &mut [f64],
) -> Result<()> {
    let value = |path: Path<'_>| {
        let Stop { points, share } = Stop::of(Span::of(path), path.times);
        let ([from, to], mut found) = (points.map(|point| [path.values[point]; 8]), [0.0]);
        let between = Between {
            from: &from,
            to: &to,
            shares: &[share; 8],
        };
        interpolate(between, joining.log_down, &mut found);
        Ok(found[0])
    };
    let (each, work) = (
        wanted.len(),
        results.len().saturating_mul(200) + profiles.points(),
    );
    by_curves(
        results,
        each,
        work,
        |(scratch, reader): &mut (P::Scratch, Reader), first, results| {
            profiles.visit(
                first..first + results.len() / each,
                scratch,
                &mut |curve, profile| {
                    checkpoint(profile.values.len() + 200 * each)?;
                    reader.start(profiles, profile)?;
                    for (result, &time) in results[(curve - first) * each..].iter_mut().zip(wanted)
                    {
                        if redo == Redo::All || result.is_nan() {
                            let found = reader.read(profile, [Some(time); 2], joining.gaps, value);
                            *result = found.map_err(|fault| profiles.error(curve, *fault))?;
                        }
                    }
                    Ok(())
                },
            )
        },
    )
}

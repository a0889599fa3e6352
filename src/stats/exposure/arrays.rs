//! The curves of an array, one at a time.

use std::any::TypeId;
use std::ops::Range;

use super::profiles::{Fault, Profile, Profiles};
use super::window::{Span, require_order};
use super::{Exposure, Times, at_precision};
use crate::error::ensure;
use crate::kernels::tile::Tile;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory::{self, Scratch};
use crate::runtime::threads::pieces;
use crate::stats::flaws::Flaw;
use crate::{Draws, Element, Error, Number, Problem, Result};

/// A tile of whole curves has about this many points, to stay in the first-level cache.
const TILE_POINTS: usize = 2048;

pub(super) struct ArrayProfiles<'a, T> {
    curves: &'a Draws<'a, T>,
    times: Times<'a>,
    windows: Windows<'a>,
}

/// The windows that a call measures.
#[derive(Clone, Copy)]
pub(super) enum Windows<'a> {
    Of(&'a Exposure<'a>),
    At(&'a [f64]),
}

impl<'a, T: Element> ArrayProfiles<'a, T> {
    pub fn new(curves: &'a Draws<'a, T>, times: Times<'a>, windows: Windows<'a>) -> Result<Self> {
        curves.require_values()?;
        let (len, grids) = match times {
            Times::Shared(times) => (times.len(), curves.columns()),
            Times::Own(times) => (times.rows(), times.columns()),
        };
        let points = curves.rows();
        ensure!(
            len == points,
            "there are {len} times for curves of {points} points"
        );
        ensure!(grids == curves.columns(), "the times do not fit the curves");
        if let Times::Shared(times) = times {
            require_order(times).map_err(|fault| fault.unplaced())?;
        }
        Ok(Self {
            curves,
            times,
            windows,
        })
    }

    /// How many values inside their curves' windows have `flaw`, and the earliest point and curve
    /// with one. `known` is one of them.
    #[cold]
    fn count(&self, flaw: Flaw, known: (usize, usize)) -> Result<(usize, (usize, usize))> {
        let (curves, mut count, mut first, mut spans) = (self.curves(), 1, known, Vec::new());
        self.visit(
            0..curves,
            &mut Buffers::default(),
            &mut |curve, Profile { times, values }| {
                checkpoint(values.len())?;
                let mut flawed = (0..values.len())
                    .filter(|&point| flaw.is_in(values[point]))
                    .peekable();
                if flawed.peek().is_none() {
                    return Ok(());
                }
                spans.clear();
                let points = |window| Span::new(times, window).ok().map(|span| span.points());
                match self.windows {
                    Windows::Of(request) => {
                        let windows =
                            (0..request.passes).map(|pass| request.window(pass * curves + curve));
                        memory::extend(&mut spans, windows.filter_map(points))
                    }
                    Windows::At(wanted) => memory::extend(
                        &mut spans,
                        wanted.iter().filter_map(|&time| points([Some(time); 2])),
                    ),
                }?;
                for point in flawed.filter(|&point| (point, curve) != known) {
                    checkpoint(spans.len())?;
                    if spans.iter().any(|span| span.contains(&point)) {
                        (count, first) = (count + 1, first.min((point, curve)));
                    }
                }
                Ok(())
            },
        )?;
        Ok((count, first))
    }
}

#[derive(Default)]
pub(super) struct Buffers<T> {
    curves: Scratch<T>,
    times: Scratch<f64>,
    converted: Vec<f64>,
}

impl<T: Element> Profiles for ArrayProfiles<'_, T> {
    type Scratch = Buffers<T>;

    fn curves(&self) -> usize {
        self.curves.columns()
    }

    fn points(&self) -> usize {
        self.curves.size()
    }

    fn is_ordered(&self) -> bool {
        matches!(self.times, Times::Shared(_))
    }

    fn visit(
        &self,
        curves: Range<usize>,
        buffers: &mut Buffers<T>,
        visitor: &mut dyn FnMut(usize, Profile<'_>) -> Result<()>,
    ) -> Result<()> {
        let points = self.curves.rows();
        self.curves
            .by_column()
            .reserve_tile(1, &mut buffers.curves)?;
        if let Times::Own(times) = self.times {
            times.by_column().reserve_tile(1, &mut buffers.times)?;
        }
        for group in pieces(curves, TILE_POINTS / points) {
            let tile =
                (self.curves.by_column()).tile(group.clone(), 0..points, &mut buffers.curves);
            let times = match self.times {
                Times::Shared(times) => Tile::new(times, 0, 0, group.len(), points),
                Times::Own(times) => {
                    (times.by_column()).tile(group.clone(), 0..points, &mut buffers.times)
                }
            };
            for ((curve, values), times) in group.zip(tile.lines()).zip(times.lines()) {
                let values = as_doubles(values, &mut buffers.converted)?;
                visitor(curve, Profile { times, values })?;
            }
        }
        Ok(())
    }

    fn level(&self, threshold: Number) -> f64 {
        at_precision::<T>(threshold)
    }

    fn error(&self, curve: usize, fault: Fault) -> Error {
        if let (Some(flaw), Some(point)) = (fault.flaw, fault.point) {
            return match self.count(flaw, (point, curve)) {
                Ok((count, (point, curve))) => {
                    let kind = flaw.name().into();
                    (self.curves).error(
                        Some(point),
                        curve,
                        Problem::Values { count, kind },
                        fault.advice,
                    )
                }
                Err(error) => error,
            };
        }
        if self.curves.kept_shape().is_empty() {
            return fault.unplaced();
        }
        let problem = format!("{}, for the curve", fault.problem.trim_end_matches(','));
        self.curves.column_error(curve, &problem, fault.advice)
    }
}

/// The values as `f64`, converted into `buffer` unless they are that already.
#[inline]
fn as_doubles<'a, T: Element>(values: &'a [T], buffer: &'a mut Vec<f64>) -> Result<&'a [f64]> {
    if TypeId::of::<T>() == TypeId::of::<f64>() {
        return Ok(bytemuck::cast_slice(values));
    }
    buffer.clear();
    memory::extend(buffer, values.iter().map(|value| value.to_f64()))?;
    Ok(buffer)
}

//! Products at every lag at once, which keeps chains that never mix at O(n log n).
//!
//! One long transform could be neither interrupted nor refused its memory, so it is made of short
//! ones over the rows and columns of a grid (Bailey's four steps).

use std::f64::consts::TAU;
use std::sync::Arc;

use rustfft::num_complex::Complex64;
use rustfft::{Fft, FftPlanner};

use crate::Result;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory;

/// A transform this long or shorter is one row.
const ONE_ROW: usize = 1 << 12;
/// Columns are copied out this many at a time, to read whole cache lines.
const COLUMNS: usize = 8;

/// For every lag under `len`, the sum over the `chains` of the products of values that far
/// apart. `value` takes a chain and a place in it.
pub(crate) fn lagged_products(
    chains: usize,
    len: usize,
    value: impl Fn(usize, usize) -> f64,
) -> Result<Vec<f64>> {
    let size = (2 * len).next_power_of_two();
    let mut grid = Grid::new(size)?;
    let mut signal = memory::filled(Complex64::ZERO, size)?;
    let mut power = memory::filled(0.0, size)?;
    // Two chains go as one complex signal, whose products have their sum as the real part.
    for chain in (0..chains).step_by(2) {
        grid.each(&mut signal, |at, term| {
            *term = match at < len {
                true if chain + 1 == chains => value(chain, at).into(),
                true => Complex64::new(value(chain, at), value(chain + 1, at)),
                false => Complex64::ZERO,
            }
        })?;
        grid.columns(&mut signal)?;
        grid.twiddle(&mut signal)?;
        grid.rows(&mut signal)?;
        grid.each(&mut signal, |at, term| power[at] += term.norm_sqr())?;
    }
    // The same steps backwards undo the spectrum's order. On real input they differ from the
    // inverse transform only by the sign of the imaginary part.
    grid.each(&mut signal, |at, term| *term = power[at].into())?;
    grid.rows(&mut signal)?;
    grid.twiddle(&mut signal)?;
    grid.columns(&mut signal)?;
    power.truncate(len);
    grid.each(&mut signal[..len], |at, term| {
        power[at] = term.re / size as f64
    })?;
    Ok(power)
}

struct Grid {
    along_rows: Arc<dyn Fft<f64>>,
    along_columns: Arc<dyn Fft<f64>>,
    /// The powers of the root of unity under the width, and those at multiples of the width.
    roots: [Vec<Complex64>; 2],
    strip: Vec<Complex64>,
    scratch: Vec<Complex64>,
}

impl Grid {
    fn new(size: usize) -> Result<Self> {
        let width = size.min(ONE_ROW.max(1 << size.ilog2().div_ceil(2)));
        let (height, mut planner) = (size / width, FftPlanner::new());
        let [along_rows, along_columns] = [width, height].map(|len| planner.plan_fft_forward(len));
        let roots = |count: usize, step: usize| {
            memory::collect((0..if height > 1 { count } else { 0 }).map(|power| {
                let (sin, cos) = libm::sincos(-TAU * (power * step) as f64 / size as f64);
                Complex64::new(cos, sin)
            }))
        };
        let scratch = [&along_rows, &along_columns].map(|plan| plan.get_inplace_scratch_len());
        Ok(Self {
            roots: [roots(width, 1)?, roots(height, width)?],
            strip: memory::filled(Complex64::ZERO, COLUMNS * height)?,
            scratch: memory::filled(Complex64::ZERO, scratch[0].max(scratch[1]))?,
            along_rows,
            along_columns,
        })
    }

    fn each(
        &self,
        signal: &mut [Complex64],
        mut task: impl FnMut(usize, &mut Complex64),
    ) -> Result<()> {
        for (first, run) in (0..).step_by(ONE_ROW).zip(signal.chunks_mut(ONE_ROW)) {
            checkpoint(run.len())?;
            (first..).zip(run).for_each(|(at, term)| task(at, term));
        }
        Ok(())
    }

    fn rows(&mut self, signal: &mut [Complex64]) -> Result<()> {
        for row in signal.chunks_mut(self.along_rows.len()) {
            checkpoint(row.len())?;
            self.along_rows.process_with_scratch(row, &mut self.scratch);
        }
        Ok(())
    }

    fn twiddle(&self, signal: &mut [Complex64]) -> Result<()> {
        let (width, [fine, coarse]) = (self.along_rows.len(), &self.roots);
        let shift = width.ilog2();
        self.each(&mut signal[width..], |at, term| {
            let power = (1 + (at >> shift)) * (at & (width - 1));
            *term *= coarse[power >> shift] * fine[power & (width - 1)];
        })
    }

    fn columns(&mut self, signal: &mut [Complex64]) -> Result<()> {
        let (width, height) = (self.along_rows.len(), self.along_columns.len());
        for first in (0..width).step_by(COLUMNS).filter(|_| height > 1) {
            checkpoint(self.strip.len())?;
            let places = (0..height).flat_map(|row| {
                (0..COLUMNS).map(move |i| (row * width + first + i, i * height + row))
            });
            places
                .clone()
                .for_each(|(from, to)| self.strip[to] = signal[from]);
            (self.along_columns).process_with_scratch(&mut self.strip, &mut self.scratch);
            places.for_each(|(to, from)| signal[to] = self.strip[from]);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_equal_those_of_plain_loops() {
        let value = |chain: usize, at: usize| ((chain + 3) * at * at % 11) as f64 - 4.0;
        for len in [3, 100, 2048, 2049, 40_000] {
            let found = lagged_products(4, len, value).unwrap();
            assert_eq!(found.len(), len);
            for lag in (0..len).step_by(len / 90 + 1).chain([len - 1]) {
                let pairs = (0..4).flat_map(|chain| (lag..len).map(move |at| (chain, at)));
                let expected: f64 = pairs.map(|(c, at)| value(c, at) * value(c, at - lag)).sum();
                assert!((found[lag] - expected).abs() < 1e-7, "lag {lag} of {len}");
            }
        }
    }
}

//! The rectangle of values that kernels work on.

use fearless_simd::{Simd, SimdBase};

use crate::Element;

/// Equally spaced slices of equal length.
#[derive(Clone, Copy)]
pub(crate) struct Tile<'a, T> {
    data: &'a [T],
    start: isize,
    pub(super) stride: isize,
    pub height: usize,
    pub width: usize,
}

impl<'a, T: Element> Tile<'a, T> {
    #[inline]
    pub fn new(data: &'a [T], start: isize, stride: isize, height: usize, width: usize) -> Self {
        Self {
            data,
            start,
            stride,
            height,
            width,
        }
    }

    #[inline(always)]
    pub fn line(&self, line: usize) -> &'a [T] {
        self.items(line, 0, self.width)
    }

    #[inline(always)]
    pub(super) fn items(&self, line: usize, first: usize, len: usize) -> &'a [T] {
        let start = (self.start + line as isize * self.stride) as usize + first;
        &self.data[start..start + len]
    }

    pub fn lines(self) -> impl Iterator<Item = &'a [T]> {
        (0..self.height).map(move |line| self.line(line))
    }
}

/// Where vectors of `lanes` start in order to cover `len` values. The last one steps back to
/// overlap its neighbour, so no kernel that tolerates repeats needs a scalar tail.
#[inline(always)]
pub(super) fn covering(len: usize, lanes: usize) -> impl Iterator<Item = usize> {
    let last = len.saturating_sub(lanes);
    (0..len.div_ceil(lanes)).map(move |vector| last.min(vector * lanes))
}

/// The start of `values` as a vector of `f64`. Too few values are padded by repeating the last.
#[inline(always)]
pub(super) fn widened<S: Simd, V: SimdBase<S, Element = f64>, T: Element>(
    simd: S,
    values: &[T],
) -> V {
    let mut lanes = [0.0; 8];
    if let Some(values) = values.get(..V::LEN) {
        for (lane, value) in lanes.iter_mut().zip(values) {
            *lane = value.to_f64();
        }
    } else {
        for (i, lane) in lanes.iter_mut().enumerate().take(V::LEN) {
            *lane = values[i.min(values.len() - 1)].to_f64();
        }
    }
    V::from_slice(simd, &lanes[..V::LEN])
}

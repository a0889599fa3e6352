//! The rectangle of values that kernels work on.

use fearless_simd::{Simd, SimdBase};

use crate::Element;

/// Equally spaced slices of equal length. Every one lies inside `data`.
#[derive(Clone, Copy)]
pub(crate) struct Tile<'a, T> {
    data: &'a [T],
    start: isize,
    stride: isize,
    height: usize,
    width: usize,
}

impl<'a, T: Element> Tile<'a, T> {
    /// # Panics
    /// If the tile is empty or reaches outside `data`.
    #[inline]
    pub fn new(data: &'a [T], start: isize, stride: isize, height: usize, width: usize) -> Self {
        let last = start as i128 + (height as i128 - 1) * stride as i128;
        let inside = |start: i128| start >= 0 && start + width as i128 <= data.len() as i128;
        assert!(height > 0 && width > 0 && inside(start as i128) && inside(last));
        Self {
            data,
            start,
            stride,
            height,
            width,
        }
    }

    /// A tile one item wide, of `len` values from `(line, item)` on. They go `down` the lines or
    /// else along that line.
    #[inline(always)]
    pub fn strand(&self, (line, item): (usize, usize), down: bool, len: usize) -> Self {
        let (lines, items) = if down { (len, 1) } else { (1, len) };
        assert!(len > 0 && line < self.height && item < self.width);
        assert!(lines <= self.height - line && items <= self.width - item);
        Self {
            data: self.data,
            start: self.start + line as isize * self.stride + item as isize,
            stride: if down { self.stride } else { 1 },
            height: len,
            width: 1,
        }
    }

    #[inline(always)]
    pub fn height(&self) -> usize {
        self.height
    }

    #[inline(always)]
    pub fn width(&self) -> usize {
        self.width
    }

    #[inline(always)]
    pub fn stride(&self) -> isize {
        self.stride
    }

    /// Checking the corners once, rather than each slice, doubles the speed of several kernels.
    #[inline(always)]
    pub fn line(&self, line: usize) -> &'a [T] {
        assert!(line < self.height);
        let start = (self.start + line as isize * self.stride) as usize;
        // SAFETY: `new` checked the first and last lines and this one lies between them, while
        // `strand` only makes tiles that lie inside a checked one.
        unsafe { self.data.get_unchecked(start..start + self.width) }
    }

    pub fn lines(self) -> impl Iterator<Item = &'a [T]> {
        (0..self.height).map(move |line| self.line(line))
    }

    /// `N` lines from `first` on. Past the end, the last line repeats.
    #[inline(always)]
    pub(super) fn group<const N: usize>(&self, first: usize) -> [&'a [T]; N] {
        let mut lines = [self.line(0); N];
        for (i, line) in lines.iter_mut().enumerate() {
            *line = self.line((first + i).min(self.height - 1));
        }
        lines
    }
}

/// Where vectors of `lanes` start in order to cover `len` values. The last one steps back to
/// overlap its neighbour, so no kernel that tolerates repeats needs a scalar tail.
#[inline(always)]
pub(super) fn covering(len: usize, lanes: usize) -> impl Iterator<Item = usize> {
    let last = len.saturating_sub(lanes);
    (0..len.div_ceil(lanes)).map(move |vector| last.min(vector * lanes))
}

/// The vector at `first`, converted. In a slice shorter than a vector, the last value repeats.
#[inline(always)]
pub(super) fn load<S: Simd, V: SimdBase<S>, T: Copy, const SHORT: bool>(
    simd: S,
    values: &[T],
    first: usize,
    convert: impl Fn(T) -> V::Element,
) -> V {
    if SHORT {
        return V::from_fn(simd, |lane| convert(values[lane.min(values.len() - 1)]));
    }
    let values = &values[first..first + V::LEN];
    V::from_fn(simd, |lane| convert(values[lane]))
}

//! A group of array axes counted as one, in C order.

use std::ops::Range;
use std::sync::Arc;

/// Positions that follow one another at a fixed stride.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub position: usize,
    pub offset: isize,
    pub len: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Axes {
    /// Length and stride of the axis that varies fastest.
    inner: (usize, isize),
    /// The axes that could not be merged into it, fastest first.
    outer: Vec<(usize, isize)>,
    /// When present, the only positions that exist, ascending.
    subset: Option<Arc<Vec<usize>>>,
}

impl Axes {
    /// Takes each axis's length and stride, slowest axis first.
    pub fn new(axes: impl DoubleEndedIterator<Item = (usize, isize)>) -> Self {
        let mut axes = axes.rev().filter(|&(len, _)| len != 1);
        let mut inner = axes.next().unwrap_or((1, 0));
        let mut outer = Vec::new();
        for (len, stride) in axes {
            let last = outer.last_mut().unwrap_or(&mut inner);
            if last.1.checked_mul(last.0 as isize) == Some(stride) {
                last.0 *= len;
            } else {
                outer.push((len, stride));
            }
        }
        Self {
            inner,
            outer,
            subset: None,
        }
    }

    /// Keeps the given positions, which ascend.
    pub fn keep(&mut self, mut positions: Vec<usize>) {
        if positions.len() == self.len() {
            return;
        }
        for position in &mut positions {
            *position = self.original(*position);
        }
        self.subset = Some(Arc::new(positions));
    }

    pub fn kept(&self) -> Option<&[usize]> {
        self.subset.as_deref().map(Vec::as_slice)
    }

    /// What `position` was before any were left out.
    #[inline]
    pub fn original(&self, position: usize) -> usize {
        self.subset.as_ref().map_or(position, |kept| kept[position])
    }

    #[inline]
    pub fn len(&self) -> usize {
        match &self.subset {
            Some(kept) => kept.len(),
            None => (self.outer.iter()).fold(self.inner.0, |len, axis| len * axis.0),
        }
    }

    /// The stride within a [`Run`].
    #[inline]
    pub fn stride(&self) -> isize {
        self.inner.1
    }

    /// The length of a full [`Run`].
    pub fn run_len(&self) -> usize {
        self.inner.0
    }

    #[inline]
    pub fn offset(&self, position: usize) -> isize {
        let mut rest = self.original(position);
        if self.outer.is_empty() {
            return rest as isize * self.inner.1;
        }
        let mut offset = 0;
        for &(len, stride) in std::iter::once(&self.inner).chain(&self.outer) {
            offset += (rest % len) as isize * stride;
            rest /= len;
        }
        offset
    }

    /// The longest run at the start of a range that is not empty.
    #[inline]
    pub fn first_run(&self, range: Range<usize>) -> Run {
        let (position, mut len) = (range.start, range.len());
        let first = self.original(position);
        if !self.outer.is_empty() {
            len = len.min(self.inner.0 - first % self.inner.0);
        }
        if let Some(kept) = &self.subset {
            let kept = kept[position..position + len].iter().zip(first..);
            len = kept.take_while(|&(&kept, next)| kept == next).count();
        }
        Run {
            position,
            offset: self.offset(position),
            len,
        }
    }

    /// Cuts `range` into pieces of at most `size`. If runs are long enough to be read in place,
    /// no piece crosses from one to the next.
    pub fn strips(
        &self,
        mut range: Range<usize>,
        size: usize,
    ) -> impl Iterator<Item = Range<usize>> {
        let in_place = self.inner.1 == 1
            && self.inner.0 >= 16
            && !self.outer.is_empty()
            && self.subset.is_none();
        std::iter::from_fn(move || {
            let mut strip = range.start..range.end.min(range.start + size);
            if in_place && !strip.is_empty() {
                strip.end = strip.start + self.first_run(strip.clone()).len;
            }
            range.start = strip.end;
            (!strip.is_empty()).then_some(strip)
        })
    }

    pub fn runs(&self, mut range: Range<usize>) -> impl Iterator<Item = Run> {
        std::iter::from_fn(move || {
            let run = (!range.is_empty()).then(|| self.first_run(range.clone()))?;
            range.start += run.len;
            Some(run)
        })
    }
}

//! Which rows and columns each chunk has.

use std::ops::Range;

use crate::layout::Positions;
use crate::runtime::memory;
use crate::{Outline, Result};

/// The rows, or the columns, that some chunks have in common.
pub(super) struct Stretch {
    /// Which chunk it is along each of their axes.
    pub chunk: Vec<usize>,
    pub positions: Positions,
    /// Which of a chunk's own rows or columns those are, unless they are all of them.
    pub kept: Option<Vec<usize>>,
}

/// Every pairing of a stretch of rows with one of columns is a chunk. None is empty.
pub(super) struct Grid {
    pub rows: Vec<Stretch>,
    pub columns: Vec<Stretch>,
}

impl Grid {
    pub fn new(outline: &Outline, sizes: &[Vec<usize>]) -> Result<Self> {
        let of = |axis: usize| &sizes[axis][..];
        Ok(Self {
            rows: stretches(
                outline.draw_axes().iter().copied().map(of),
                outline.kept_rows(),
            )?,
            columns: stretches(outline.kept_axes().map(of), outline.kept_columns())?,
        })
    }
}

fn stretches<'a>(
    axes: impl Iterator<Item = &'a [usize]>,
    kept: Option<&[usize]>,
) -> Result<Vec<Stretch>> {
    let mut all = vec![Stretch {
        chunk: Vec::new(),
        positions: Positions::all(1),
        kept: None,
    }];
    for sizes in axes {
        let (len, mut finer) = (sizes.iter().sum(), Vec::new());
        for stretch in &all {
            let mut end = 0;
            for (at, size) in sizes.iter().enumerate() {
                end += size;
                memory::push(&mut finer, stretch.along(at, end - size..end, len)?)?;
            }
        }
        all = finer;
    }
    if let Some(kept) = kept {
        all.iter_mut().try_for_each(|stretch| stretch.keep(kept))?;
    }
    all.retain(|stretch| !stretch.positions.runs().is_empty());
    Ok(all)
}

impl Stretch {
    /// Adds a faster axis of length `len`, of which chunk `at` has `part`.
    fn along(&self, at: usize, part: Range<usize>, len: usize) -> Result<Self> {
        let mut positions = Positions::default();
        for run in self.positions.runs() {
            match part.len() == len {
                true => positions.push(run.start * len..run.end * len),
                false => (run.clone()).try_for_each(|slow| {
                    positions.push(slow * len + part.start..slow * len + part.end)
                }),
            }?;
        }
        let chunk = [&self.chunk[..], &[at]].concat();
        Ok(Self {
            chunk,
            positions,
            kept: None,
        })
    }

    /// Drops the positions that are not `kept`, and counts the rest among those.
    fn keep(&mut self, kept: &[usize]) -> Result<()> {
        let (mut positions, mut own, mut before) = (Positions::default(), Vec::new(), 0);
        for run in self.positions.runs() {
            let [from, to] = [run.start, run.end].map(|end| kept.partition_point(|&at| at < end));
            positions.push(from..to)?;
            memory::extend(
                &mut own,
                kept[from..to].iter().map(|at| before + at - run.start),
            )?;
            before += run.len();
        }
        (self.positions, self.kept) = (positions, (own.len() < before).then_some(own));
        Ok(())
    }
}

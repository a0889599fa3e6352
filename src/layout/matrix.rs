//! Cuts a strided array into tiles whose lines are plain slices.

use std::ops::Range;

use super::axes::Axes;
use super::values::Values;
use crate::kernels::gather::Strided;
use crate::kernels::lanes::Lists;
use crate::kernels::partition::remove_missing;
use crate::kernels::tile::Tile;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory::{self, CACHE_LINE, Scratch};
use crate::runtime::threads::pieces;
use crate::{Element, Result};

/// A tile that has to be copied is this large, to stay in the first-level cache.
const COPIED_TILE_BYTES: usize = 16 * 1024;

/// A rectangle of a [`Matrix`].
#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub lines: Range<usize>,
    pub items: Range<usize>,
}

impl Block {
    pub fn transposed(&self) -> Self {
        Self {
            lines: self.items.clone(),
            items: self.lines.clone(),
        }
    }

    /// Every pairing of a range of lines with a range of items, the items varying fastest.
    pub fn grid(lines: &[Range<usize>], items: &[Range<usize>]) -> Vec<Self> {
        let pairs = lines.iter().flat_map(|lines| {
            items.iter().map(|items| Self {
                lines: lines.clone(),
                items: items.clone(),
            })
        });
        pairs.collect()
    }
}

/// The draws as lines of items: either rows of columns or columns of rows.
#[derive(Clone, Copy)]
pub(crate) struct Matrix<'a, T> {
    data: Values<'a, T>,
    origin: isize,
    lines: &'a Axes,
    items: &'a Axes,
}

impl<'a, T: Element> Matrix<'a, T> {
    /// Values in a cache line, which is also the widest vector.
    pub const LINE: usize = CACHE_LINE / size_of::<T>();

    pub(super) fn new(
        data: Values<'a, T>,
        origin: usize,
        lines: &'a Axes,
        items: &'a Axes,
    ) -> Self {
        Self {
            data,
            origin: origin as isize,
            lines,
            items,
        }
    }

    /// Whether the items of a line lie side by side, so that tiles need no copy.
    pub fn is_contiguous(&self) -> bool {
        matches!(self.data, Values::Own(_))
            && self.items.stride() == 1
            && self.items.run_len() >= Self::LINE.min(self.items.len())
    }

    /// Whether a step along a line moves less far in memory than a step to the next line.
    pub fn follows_memory(&self) -> bool {
        let step = |axes: &Axes| axes.stride().unsigned_abs();
        self.lines.len() == 1 || (self.items.len() > 1 && step(self.items) <= step(self.lines))
    }

    /// One tile, borrowed where the layout allows it and copied to `scratch` where not.
    /// Neither range may be empty.
    #[inline]
    pub fn tile<'t>(
        &self,
        lines: Range<usize>,
        items: Range<usize>,
        scratch: &'t mut Scratch<T>,
    ) -> Tile<'t, T>
    where
        'a: 't,
    {
        let (height, width) = (lines.len(), items.len());
        if let Values::Own(data) = self.data
            && (self.items.stride() == 1 || width == 1)
        {
            let line = self.lines.first_run(lines.clone());
            let item = self.items.first_run(items.clone());
            if (line.len, item.len) == (height, width) {
                let start = self.origin + line.offset + item.offset;
                return Tile::new(data, start, self.lines.stride(), height, width);
            }
        }
        // An odd number of cache lines keeps the copy's lines in different cache sets.
        let stride = (width.div_ceil(Self::LINE) | 1) * Self::LINE;
        let copy = scratch.take(height * stride);
        for line in self.lines.runs(lines.clone()) {
            for item in self.items.runs(items.clone()) {
                let source = Strided {
                    data: &[],
                    start: self.origin + line.offset + item.offset,
                    lines: (line.len, self.lines.stride()),
                    items: (item.len, self.items.stride()),
                };
                let corner = (line.position - lines.start) * stride + item.position - items.start;
                self.data.copy(source, &mut copy[corner..], stride);
            }
        }
        Tile::new(copy, 0, stride as isize, height, width)
    }

    /// Makes room for a tile of whole lines, which unlike other tiles may be too large to have.
    pub fn reserve_tile(&self, lines: usize, scratch: &mut Scratch<T>) -> Result<()> {
        if self.items.stride() != 1 || self.items.run_len() < self.items.len() {
            scratch.try_take(lines * (self.items.len() + 2 * Self::LINE))?;
        }
        Ok(())
    }

    /// Visits a block in tiles of at most `shape` (lines, items), in the order of memory.
    #[inline]
    pub fn visit(
        &self,
        block: &Block,
        shape: (usize, usize),
        scratch: &mut Scratch<T>,
        mut visitor: impl FnMut(Block, Tile<'_, T>) -> Result<()>,
    ) -> Result<()> {
        let mut visit = |lines: Range<usize>, items: Range<usize>| {
            checkpoint(lines.len() * items.len())?;
            let tile = self.tile(lines.clone(), items.clone(), scratch);
            visitor(Block { lines, items }, tile)
        };
        let mut lines = pieces(block.lines.clone(), shape.0);
        let mut items = pieces(block.items.clone(), shape.1);
        if self.follows_memory() {
            lines.try_for_each(|l| items.clone().try_for_each(|i| visit(l.clone(), i)))
        } else {
            items.try_for_each(|i| lines.clone().try_for_each(|l| visit(l, i.clone())))
        }
    }

    /// A copy of each of these lines without its NaN, in any order.
    pub fn read_valid(&self, lines: Range<usize>, scratch: &mut Scratch<T>) -> Result<Vec<Vec<T>>> {
        self.read_by(lines, scratch, |list, run| {
            let start = list.len();
            list.extend_from_slice(run);
            remove_missing(list, start);
        })
    }

    /// A copy of each of these lines.
    pub fn read(&self, lines: Range<usize>, scratch: &mut Scratch<T>) -> Result<Vec<Vec<T>>> {
        self.read_by(lines, scratch, Vec::extend_from_slice)
    }

    fn read_by(
        &self,
        lines: Range<usize>,
        scratch: &mut Scratch<T>,
        append: impl Fn(&mut Vec<T>, &[T]),
    ) -> Result<Vec<Vec<T>>> {
        let items = 0..self.items.len();
        memory::require_room::<T>(lines.len() * items.len())?;
        let mut lists =
            memory::try_collect(lines.clone().map(|_| memory::with_capacity(items.len())))?;
        let block = Block { lines, items };
        self.visit(&block, self.long_tiles(), scratch, |at, tile| {
            let lists = &mut lists[at.lines.start - block.lines.start..];
            lists
                .iter_mut()
                .zip(tile.lines())
                .for_each(|(list, run)| append(list, run));
            Ok(())
        })?;
        Ok(lists)
    }

    /// Cuts `items` into strips of at most `size` that can be read in place where possible.
    pub fn strips(&self, items: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
        self.items.strips(items, size)
    }

    /// The tile shape for a kernel that takes one line at a time and wants it long.
    pub fn long_tiles(&self) -> (usize, usize) {
        let values = COPIED_TILE_BYTES / size_of::<T>();
        if self.follows_memory() {
            let items = self.items.len().clamp(1, values);
            (values / items, items)
        } else {
            (Self::LINE, values / Self::LINE)
        }
    }

    /// Where these lines start, for [`Self::lists`].
    pub fn starts(&self, lines: impl Iterator<Item = usize>) -> Vec<isize> {
        (lines.map(|line| self.origin + self.lines.offset(line))).collect()
    }

    /// Each of `items` as a list down the lines at `starts`.
    pub fn lists<'t>(
        &self,
        starts: &'t [isize],
        items: Range<usize>,
        room: &'t mut ListRoom<T>,
    ) -> Lists<'t, T>
    where
        'a: 't,
    {
        let width = items.len();
        room.offsets.clear();
        let Values::Own(data) = self.data else {
            let copy = room.values.take(starts.len() * width);
            for run in self.items.runs(items.clone()) {
                for (start, to) in starts.iter().zip(copy.chunks_mut(width)) {
                    let from = Strided {
                        data: &[],
                        start: start + run.offset,
                        lines: (1, 0),
                        items: (run.len, self.items.stride()),
                    };
                    self.data
                        .copy(from, &mut to[run.position - items.start..], 0);
                }
            }
            room.offsets.extend(
                (0..width)
                    .chain((0..starts.len()).map(|row| row * width))
                    .map(|at| at as isize),
            );
            let (lists, rows) = room.offsets.split_at(width);
            return Lists {
                data: copy,
                rows,
                lists,
            };
        };
        room.offsets
            .extend(items.map(|item| self.items.offset(item)));
        Lists {
            data,
            rows: starts,
            lists: &room.offsets,
        }
    }
}

/// Scratch for [`Matrix::lists`].
#[derive(Default)]
pub(crate) struct ListRoom<T> {
    offsets: Vec<isize>,
    /// Narrow values, widened.
    values: Scratch<T>,
}

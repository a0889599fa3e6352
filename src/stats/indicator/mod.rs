//! Reads draws as one bit each: inside the target or not.

pub(crate) mod target;

use std::borrow::Cow;
use std::ops::Range;

use self::target::Bounds;
use crate::error::ensure;
use crate::kernels::compare::{Side, WORD, compare_columns};
use crate::kernels::tile::Tile;
use crate::kernels::with_best_instructions;
use crate::layout::{Patch, Scanner, Thresholds};
use crate::runtime::{memory, threads};
use crate::stats::precision::marks::Marks;
use crate::stats::precision::plan::Plan;
use crate::stats::precision::screen::Screen;
use crate::stats::precision::signs;
use crate::stats::precision::word::{Sink, Word, Words};
use crate::{Draws, Element, Result, Target};

/// Whole curves are classified this many words of draws at a time.
const SLAB_WORDS: usize = 32;
pub(crate) const SHORT: usize = 4096;

/// A target as thresholds for draws of one type.
///
/// The limits come in passes, each with one pair for each column. A result is for `span`
/// neighbouring columns in one pass: a draw is within if it is so in all of them.
pub(crate) struct Indicator<T> {
    pub bounds: Vec<Bounds<T>>,
    thresholds: Thresholds<T>,
    pub columns: usize,
    pub span: usize,
    /// Whether each column is left out of its result, or nothing if none is.
    pub ignored: Vec<bool>,
}

impl<T: Element> Indicator<T> {
    /// Cell `i` of `target` belongs to column `i % columns`.
    pub fn new(target: &Target<'_>, columns: usize, span: usize) -> Result<Self> {
        let cells = target.cells();
        ensure!(
            cells > 0 && cells.is_multiple_of(columns) && columns.is_multiple_of(span),
            "{cells} targets cannot be shared among {columns} columns"
        );
        Self::from_bounds(target.bounds()?, columns, span)
    }

    pub fn from_bounds(bounds: Vec<Bounds<T>>, columns: usize, span: usize) -> Result<Self> {
        Ok(Self {
            thresholds: Thresholds::new(bounds.iter().map(thresholds), 0..columns)?,
            bounds,
            columns,
            span,
            ignored: Vec::new(),
        })
    }

    /// The indicator of not being NaN.
    pub fn anywhere(columns: usize, span: usize) -> Result<Self> {
        let all = memory::filled(Bounds::between(T::LOWEST, T::HIGHEST), columns)?;
        Self::from_bounds(all, columns, span)
    }

    /// The number of results in all the passes.
    pub fn results(&self) -> usize {
        self.bounds.len() / self.span
    }

    /// The number of results in one pass.
    pub fn groups(&self) -> usize {
        self.columns / self.span
    }

    /// The columns behind a result.
    pub fn columns_of(&self, result: usize) -> Range<usize> {
        let first = result % self.groups() * self.span;
        first..first + self.span
    }

    /// The columns behind any of these results, ascending.
    pub fn columns_of_all(&self, results: impl Iterator<Item = usize>) -> Result<Vec<usize>> {
        let mut columns = memory::collect(results.flat_map(|result| self.columns_of(result)))?;
        columns.sort_unstable();
        columns.dedup();
        Ok(columns)
    }

    /// The indicator of only these columns, which ascend, with `span` of them to a result.
    pub fn subset(&self, columns: &[usize], span: usize) -> Result<Self> {
        let passes = self.bounds.chunks(self.columns);
        let bounds = passes.flat_map(|bounds| columns.iter().map(|&column| bounds[column]));
        let ignored = columns.iter().filter_map(|&c| self.ignored.get(c).copied());
        Ok(Self {
            ignored: memory::collect(ignored)?,
            ..Self::from_bounds(memory::collect(bounds)?, columns.len(), span)?
        })
    }

    /// The same indicator for draws that are bytes, of which a vector compares eight times as many.
    fn for_bytes(&self) -> Result<Indicator<u8>> {
        let near = |limit: T| u8::neighbours(crate::Number::Float(limit.to_f64()));
        let bounds = self.bounds.iter().map(|bounds| Bounds {
            first: bounds.first.and_then(|first| near(first).1),
            last: bounds.last.and_then(|last| near(last).0),
        });
        Ok(Indicator {
            ignored: memory::copy(&self.ignored)?,
            ..Indicator::from_bounds(memory::collect(bounds)?, self.columns, self.span)?
        })
    }

    /// The indicator of only these passes.
    pub fn with_passes(&self, passes: impl Iterator<Item = usize>) -> Result<Self> {
        let bounds = passes.flat_map(|pass| &self.bounds[pass * self.columns..][..self.columns]);
        Ok(Self {
            ignored: memory::copy(&self.ignored)?,
            ..Self::from_bounds(memory::collect(bounds.copied())?, self.columns, self.span)?
        })
    }

    /// The words of one column of a patch, counted within it.
    #[inline(always)]
    fn words<'a>(&self, patch: &Patch<'a, T>, column: usize) -> Words<'a> {
        let bounds = &self.bounds[patch.pass * self.columns + patch.columns.start + column];
        let words = column * patch.words..(column + 1) * patch.words;
        Words {
            at_least: &patch.at_least[words.clone()],
            at_most: &patch.at_most[words],
            empty: emptiness(bounds),
            len: patch.rows.len(),
        }
    }

    /// [`crate::stats::source::Read::read`] for draws in memory.
    pub fn read<K: Sink>(
        &self,
        draws: &Draws<'_, T>,
        unit: usize,
        sink: impl Fn(Range<usize>) -> Result<K> + Sync,
    ) -> Result<Vec<K>> {
        if let Some(bytes) = draws.as_bytes() {
            return self.for_bytes()?.read(&bytes, unit, sink);
        }
        let passes = self.thresholds.passes();
        let sinks =
            |count, rows: Range<usize>| memory::try_collect((0..count).map(|_| sink(rows.clone())));
        let across = !draws.by_column().follows_memory();
        let work = (draws.size()).saturating_mul(passes + usize::from(across));
        let blocks = draws.blocks(work, unit, self.span);
        let all: usize = blocks
            .iter()
            .map(|block| block.items.len() / self.span)
            .sum();
        memory::require_room::<K>((all + self.groups()).saturating_mul(passes))?;
        let mut parts = threads::map(blocks, work, |scanner: &mut Scanner<T>, block| {
            let groups = block.items.start / self.span..block.items.end / self.span;
            // The sinks of the first rows take in the later ones.
            let room = if block.lines.start == 0 {
                0..draws.rows()
            } else {
                block.lines.clone()
            };
            let mut sinks: Vec<K> = sinks(passes * groups.len(), room)?;
            if self.span == 1 && self.ignored.is_empty() {
                scanner.scan(draws, &block, &self.thresholds, &mut |patch| {
                    let first = patch.pass * groups.len() + patch.columns.start - groups.start;
                    with_best_instructions!(self.feed(patch, &mut sinks[first..]));
                    Ok(())
                })?;
                return Ok((groups, sinks));
            }
            let mut curves = Vec::new();
            for rows in threads::pieces(block.lines.clone(), SLAB_WORDS * WORD) {
                let all =
                    || threads::pieces(rows.clone(), WORD).map(|rows| Word::within(rows.len()));
                let (words, mut slab) = (all().len(), block.clone());
                curves.clear();
                memory::reserve(&mut curves, sinks.len() * words)?;
                curves.extend(sinks.iter().flat_map(|_| all()));
                slab.lines = rows.clone();
                scanner.scan(draws, &slab, &self.thresholds, &mut |patch| {
                    let curves = &mut curves[patch.pass * groups.len() * words..];
                    let first = (
                        patch.columns.start - slab.items.start,
                        patch.rows.start - rows.start,
                    );
                    self.intersect(patch, first, words, curves);
                    Ok(())
                })?;
                for (sink, curves) in sinks.iter_mut().zip(curves.chunks(words)) {
                    curves.iter().for_each(|&word| sink.push(word));
                }
            }
            Ok((groups, sinks))
        })?;
        if parts.len() == 1 {
            return Ok(parts.swap_remove(0).1);
        }
        let mut strips: Vec<(Range<usize>, Vec<K>)> = Vec::new();
        for (groups, later) in parts {
            match strips.iter_mut().find(|strip| strip.0 == groups) {
                Some(strip) => strip
                    .1
                    .iter_mut()
                    .zip(later)
                    .for_each(|(sink, later)| sink.append(later)),
                None => strips.push((groups, later)),
            }
        }
        let strips = strips
            .into_iter()
            .map(|(groups, sinks)| (groups.len(), sinks.into_iter()));
        let (mut strips, mut results) = (
            strips.collect::<Vec<_>>(),
            memory::with_capacity(passes * self.groups())?,
        );
        for _ in 0..passes {
            for (width, sinks) in &mut strips {
                results.extend(sinks.take(*width));
            }
        }
        Ok(results)
    }

    #[inline(always)]
    fn feed<K: Sink>(&self, patch: &Patch<'_, T>, sinks: &mut [K]) {
        let sinks = sinks[..patch.columns.len()].iter_mut().enumerate();
        if patch.words > 1 {
            for (column, sink) in sinks {
                sink.extend(self.words(patch, column));
            }
            return;
        }
        let bounds = &self.bounds[patch.pass * self.columns + patch.columns.start..];
        let sides = patch.at_least.iter().zip(patch.at_most).zip(bounds);
        for ((_, sink), ((&at_least, &at_most), bounds)) in sinks.zip(sides) {
            sink.push(Word::new(
                at_least,
                at_most,
                emptiness(bounds),
                patch.rows.len(),
            ));
        }
    }

    /// Joins a patch that starts at `(column, row)` into `curves`, which has `words` a group.
    fn intersect(
        &self,
        patch: &Patch<'_, T>,
        first: (usize, usize),
        words: usize,
        curves: &mut [Word],
    ) {
        let (mut group, mut place) = (first.0 / self.span, first.0 % self.span);
        for column in 0..patch.columns.len() {
            let curves = &mut curves[group * words + first.1 / WORD..];
            if self.ignored.get(patch.columns.start + column) != Some(&true) {
                for (curves, word) in curves.iter_mut().zip(self.words(patch, column).iter()) {
                    curves.intersect(word);
                }
            }
            (group, place) = if place + 1 == self.span {
                (group + 1, 0)
            } else {
                (group, place + 1)
            };
        }
    }
}

/// The [`Screen`] of up to [`SHORT`] draws that lie side by side, if they have neither NaN nor any
/// sign of dependence. It does not allocate.
pub(crate) fn screen_short<T: Element>(
    values: &[T],
    bounds: &Bounds<T>,
    plan: &Plan,
) -> Option<Screen> {
    let (mut screen, (low, high), len) = (Screen::default(), thresholds(bounds), values.len());
    let mut words = [[0; SHORT / WORD]; 2];
    let [at_least, at_most] = words.each_mut().map(|side| &mut side[..len.div_ceil(WORD)]);
    compare_columns(
        Tile::new(values, 0, 0, 1, len),
        Some(Side {
            thresholds: &[low],
            words: at_least,
        }),
        Some(Side {
            thresholds: &[high],
            words: at_most,
        }),
    );
    with_best_instructions!({
        screen.extend(Words {
            at_least,
            at_most,
            empty: emptiness(bounds),
            len,
        });
        (at_least.iter_mut().zip(&*at_most)).for_each(|(word, other)| *word &= other);
        let marks = Marks {
            set: Cow::Borrowed(at_least),
            valid: None,
            len,
            count: len,
            marked: screen.counts.within,
        };
        (screen.counts.omitted == 0 && !signs::in_indicator(&screen, &marks, &[], plan))
            .then_some(screen)
    })
}

/// A target that holds no value gets one, and [`emptiness`] moves its draws to the right side.
fn thresholds<T: Element>(bounds: &Bounds<T>) -> (T, T) {
    let first = bounds.first.unwrap_or(T::HIGHEST);
    (
        first,
        bounds.last.filter(|&last| last > first).unwrap_or(first),
    )
}

/// For a target that holds no value: all ones if its stand-in is really below, or really above.
#[inline(always)]
fn emptiness<T: Element>(bounds: &Bounds<T>) -> (u64, u64) {
    match (bounds.first, bounds.last) {
        (Some(first), Some(last)) if first <= last => (0, 0),
        (Some(_), _) => (0, !0),
        (None, _) => (!0, 0),
    }
}

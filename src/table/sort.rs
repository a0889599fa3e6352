//! Sorts row numbers by their keys: dense codes first, and then one counting sort.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::BLOCK;
use super::column::{Rows, room};
use super::key::{Key, Words};
use super::levels::{HASH_WORK, Levels, Reader};
use crate::Result;
use crate::error::{CHANGED, ensure};
use crate::kernels::with_best_instructions;
use crate::runtime::interrupt::{checkpoint, sort_by};
use crate::runtime::{memory, threads};

/// Items in order of their keys, and in their own order where those are equal.
pub(super) struct Sorted {
    pub order: Vec<u32>,
    /// Where each distinct combination of keys starts in `order`.
    pub starts: Vec<u32>,
}

/// Sorts the places in a list of `rows`, or without one, the `len` rows of the table.
pub(super) fn by_keys(keys: &[Key<'_>], rows: Option<&[u32]>, len: usize) -> Result<Sorted> {
    let mut codes = Codes {
        codes: memory::zeroed(len)?,
        count: 1,
    };
    for key in keys {
        codes.append(&|places, to| key.words(Rows::of(rows, places), to).map(drop))?;
    }
    // Most combinations may never occur, as when each draw has its own subjects.
    if codes.count > len / 2 + BLOCK {
        codes = Codes::of_words(len, &|places, to| codes.read(places, 1, to))?;
    }
    codes.sort()
}

/// For each item, a number under `count` that orders as its keys do.
struct Codes {
    codes: Vec<u32>,
    count: usize,
}

impl Codes {
    /// Codes with none unused.
    fn of_words(len: usize, read: Reader<'_>) -> Result<Self> {
        let mut codes = Self {
            codes: memory::zeroed(len)?,
            count: 1,
        };
        codes.append(read).map(|()| codes)
    }

    fn read(&self, places: Range<usize>, factor: usize, to: &mut [u64]) -> Result<()> {
        let pairs = to.iter_mut().zip(&self.codes[places]);
        pairs.for_each(|(word, &code)| *word = u64::from(code) * factor as u64);
        Ok(())
    }

    /// Adds a key, which decides between items whose codes were equal.
    fn append(&mut self, read: Reader<'_>) -> Result<()> {
        let len = self.codes.len();
        let levels = Levels::of(len, read)?;
        let encode = |places: Range<usize>, to: &mut [u64]| {
            read(places, to)?;
            ensure!(levels.encode(to), "{CHANGED}");
            Ok(())
        };
        if self.count as u64 * levels.len() as u64 > u32::MAX.into() {
            *self = Self::of_words(len, &|places, to| {
                let mut outer = Words::default();
                self.read(places.clone(), levels.len(), &mut outer.0)?;
                encode(places, to)?;
                (to.iter_mut().zip(outer.0)).for_each(|(word, outer)| *word += outer);
                Ok(())
            })?;
            return Ok(());
        }
        let (codes, factor) = (std::mem::take(&mut self.codes), levels.len() as u32);
        self.codes = threads::fill(codes, HASH_WORK, |words: &mut Words, first, codes| {
            let places = &mut words.0[..codes.len()];
            encode(first..first + codes.len(), places)?;
            let pairs = codes.iter_mut().zip(places);
            with_best_instructions!(
                pairs.for_each(|(code, new)| *code = *code * factor + *new as u32)
            );
            Ok(())
        })?;
        self.count *= levels.len();
        Ok(())
    }

    fn sort(self) -> Result<Sorted> {
        let (len, work) = (self.codes.len(), self.codes.len() * HASH_WORK);
        // Each part counts every code, so many codes leave room for few parts.
        let parts = threads::threads_for(work).min(len / self.count / 2);
        let parts = threads::split(len, parts, BLOCK);
        let mut places = threads::map(&parts, work, |(): &mut (), part| {
            let mut counts = memory::filled(0u32, self.count)?;
            for codes in self.codes[part.clone()].chunks(BLOCK) {
                checkpoint(BLOCK * HASH_WORK)?;
                codes.iter().for_each(|&code| counts[code as usize] += 1);
            }
            Ok(counts)
        })?;
        let (mut starts, mut next) = (Vec::new(), 0);
        for code in 0..self.count {
            let start = next;
            for places in &mut places {
                next += std::mem::replace(&mut places[code], next);
            }
            if next > start {
                memory::push(&mut starts, start)?;
            }
        }
        let order = memory::collect((0..len).map(|_| AtomicU32::new(0)))?;
        threads::map(
            parts.into_iter().zip(places),
            work,
            |(): &mut (), (part, mut places)| {
                for block in threads::pieces(part, BLOCK) {
                    checkpoint(BLOCK * HASH_WORK)?;
                    for (item, &code) in block.clone().zip(&self.codes[block]) {
                        let place = &mut places[code as usize];
                        order[*place as usize].store(item as u32, Relaxed);
                        *place += 1;
                    }
                }
                Ok(())
            },
        )?;
        // This reuses the buffer.
        let order = order.into_iter().map(AtomicU32::into_inner).collect();
        Ok(Sorted { order, starts })
    }
}

/// Buffers for [`Self::sort`].
#[derive(Default)]
pub(super) struct LineSorter {
    places: Vec<u32>,
}

impl LineSorter {
    /// Up to this length, counting the words under each one beats a sort, since it has no branch.
    const SHORT: usize = 192;

    /// Sorts `rows`, which ascend, by their `words`. Rows with equal words keep their order.
    pub fn sort(&mut self, rows: &mut [u32], words: &[u64]) -> Result<()> {
        let sorted = room(&mut self.places, rows.len())?;
        if rows.len() <= Self::SHORT {
            sorted.fill(u32::MAX);
            let mut ranks = [0u64; Self::SHORT];
            let ranks = &mut ranks[..rows.len()];
            with_best_instructions!(count_under(words, ranks));
            for (&row, &rank) in rows.iter().zip(&*ranks) {
                let ties = sorted[rank as usize..]
                    .iter()
                    .take_while(|&&it| it != u32::MAX);
                sorted[rank as usize + ties.count()] = row;
            }
        } else {
            (sorted.iter_mut().zip(0..)).for_each(|(slot, place)| *slot = place);
            sort_by(sorted, |&a, &b| {
                (words[a as usize], a).cmp(&(words[b as usize], b))
            })?;
            sorted
                .iter_mut()
                .for_each(|slot| *slot = rows[*slot as usize]);
        }
        rows.copy_from_slice(sorted);
        Ok(())
    }
}

/// For each word, how many are smaller. Eight words are counted at once, as one vector.
#[inline(always)]
fn count_under(words: &[u64], ranks: &mut [u64]) {
    for (some, ranks) in words.chunks(8).zip(ranks.chunks_mut(8)) {
        let (some, mut counts): ([u64; 8], _) = (
            std::array::from_fn(|lane| some[lane.min(some.len() - 1)]),
            [0; 8],
        );
        for &word in words {
            for lane in 0..8 {
                counts[lane] += u64::from(word < some[lane]);
            }
        }
        ranks.copy_from_slice(&counts[..ranks.len()]);
    }
}

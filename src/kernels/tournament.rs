//! The lowest and highest few values of many columns, by a tournament of sorted lists.
//!
//! A 95% band of 1,000 draws needs only the 25th value from each end of a column, so sorting the
//! column would be mostly waste. For the low end:
//!
//! 1. Shuffle the rows, cut them into short lists, and sort each list.
//! 2. Merge the lists in pairs, round after round, until one is left.
//! 3. After a merge, throw away the upper half if the lower half is long enough. The lowest 25
//!    values are spread over all the lists, so any one list is likely to hold only a few of them.
//!    The [`Schedule`] says how long is enough in each round.
//! 4. Remember the least value that was ever thrown away. Up to that value nothing is missing from
//!    the last list, so its 25th entry is the answer if it is no greater. Otherwise no answer is
//!    reported, and the caller does that column another way.
//!
//! Luck thus decides the speed, and never the result. The high end is found in the same way, as
//! the low end of the values' mirror images.
//!
//! Each sort and merge is a fixed sequence of `min` and `max`, with no branch on the data. So each
//! lane of a vector can hold a different column, and they all play at once.

use fearless_simd::{Level, dispatch, prelude::*};

use super::Vector;
use super::lanes::{Lists, load};
use super::network::{BASE, merge, merge_up_to, sort_bitonic_four, with_rows};
use super::schedule::{CHUNK, Schedule};
use crate::runtime::memory::Scratch;
use crate::runtime::simd::{lanes, level};
use crate::{Element, Result};

/// The buffers of a tournament, and its results until the next.
pub(crate) struct Tournament<T> {
    level: Level,
    width: usize,
    rows: usize,
    work: Scratch<T>,
    /// For each vector of columns and each end: the least discarded row, then the lists.
    ends: Scratch<T>,
    /// The rows that each end takes in `ends`, and how many of them are its final list.
    room: usize,
    lens: [usize; 2],
    valid: Vec<usize>,
}

impl<T: Element> Default for Tournament<T> {
    fn default() -> Self {
        let level = level();
        Self {
            level,
            width: lanes::<T>(level),
            rows: 0,
            work: Scratch::default(),
            ends: Scratch::default(),
            room: 0,
            lens: [0; 2],
            valid: Vec::new(),
        }
    }
}

impl<T: Element> Tournament<T> {
    /// Plays out `schedule` on every list. The rows are shuffled. NaN counts as the highest value.
    pub fn run(&mut self, lists: Lists<'_, T>, schedule: &Schedule) -> Result<()> {
        let longest = schedule.len(0, CHUNK).max(schedule.len(1, CHUNK));
        (self.rows, self.room) = (schedule.rows, 1 + schedule.rows.div_ceil(CHUNK) * longest);
        // This can pass a megabyte, so it is reserved where a refusal can be reported.
        let columns = lists.lists.len().next_multiple_of(self.width);
        self.ends.try_take(2 * columns * self.room)?;
        self.valid.clear();
        self.valid.resize(lists.lists.len(), 0);
        dispatch!(self.level, simd => with_rows!(T, simd, play(self, lists, schedule)));
        Ok(())
    }

    /// How many values of each list are not NaN.
    pub fn valid(&self) -> &[usize] {
        &self.valid
    }

    /// The value of a rank in one list, if the tournament settled it.
    #[inline]
    pub fn get(&self, list: usize, rank: usize) -> Option<T> {
        let (lane, shift) = (list & (self.width - 1), self.width.ilog2());
        let settled = |end: usize, depth: usize| {
            let rows = &self.ends.last()[((2 * (list >> shift) + end) * self.room) << shift..];
            let value = (depth < self.lens[end]).then(|| rows[((1 + depth) << shift) + lane]);
            value.filter(|&value| value <= rows[lane])
        };
        settled(0, rank).or_else(|| Some(mirrored(settled(1, self.rows - 1 - rank)?)))
    }
}

fn mirrored<T: Element>(value: T) -> T {
    T::MIRROR - value
}

#[inline(always)]
fn play<T: Element, S: Simd, const LANES: usize>(
    simd: S,
    this: &mut Tournament<T>,
    lists: Lists<'_, T>,
    schedule: &Schedule,
) {
    let (room, groups) = (this.room, lists.lists.len().div_ceil(LANES));
    let ends = this
        .ends
        .take(2 * groups * room * LANES)
        .as_chunks_mut::<LANES>()
        .0;
    let work = this.work.take(2 * CHUNK * LANES).as_chunks_mut::<LANES>().0;
    let (blocks, halves) = work.split_at_mut(CHUNK);
    let (lows, highs) = halves.split_at_mut(CHUNK / 2);
    for end in ends.chunks_mut(room) {
        end[0] = [T::HIGHEST; LANES];
    }
    let mut filled = [1; 2];
    // Each chunk of rows crosses all the columns, so a cache line is fetched once.
    for rows in lists.rows.chunks(CHUNK) {
        let blocks = &mut blocks[..rows.len().next_multiple_of(BASE)];
        let mut added = [0; 2];
        for (group, ends) in ends.chunks_mut(2 * room).enumerate() {
            let (data, lists) = (lists.data, &lists.lists[group * LANES..]);
            load(
                simd,
                Lists { data, rows, lists },
                blocks,
                &mut this.valid[group * LANES..],
            );
            merge_up_to(simd, blocks, schedule.shared);
            let (kept, discarded) = split(simd, blocks, rows.len(), schedule.shared, lows, highs);
            for (end, to) in ends.chunks_mut(room).enumerate() {
                let half = &mut [&mut *lows, &mut *highs][end][..kept];
                let mut least = discarded[end].min(Vector::<T, S>::from_slice(simd, &to[0]));
                added[end] = reduce(
                    simd,
                    half,
                    schedule,
                    end,
                    schedule.shared..CHUNK,
                    &mut least,
                );
                to[filled[end]..][..added[end]].copy_from_slice(&half[..added[end]]);
                least.store_slice(&mut to[0]);
            }
        }
        filled = [filled[0] + added[0], filled[1] + added[1]];
    }
    for (index, rows) in ends.chunks_mut(room).enumerate() {
        let (end, mut least) = (index % 2, Vector::<T, S>::from_slice(simd, &rows[0]));
        let rounds = CHUNK..schedule.rows;
        this.lens[end] = reduce(
            simd,
            &mut rows[1..filled[end]],
            schedule,
            end,
            rounds,
            &mut least,
        );
        least.store_slice(&mut rows[0]);
    }
}

/// Splits sorted blocks of `size` rows, of which `len` rows count, into their lower halves and
/// their mirrored upper halves. Returns how many rows each end has and the least that it lost.
#[inline(always)]
fn split<T: Element, S: Simd, const LANES: usize>(
    simd: S,
    blocks: &[[T; LANES]],
    len: usize,
    size: usize,
    lows: &mut [[T; LANES]],
    highs: &mut [[T; LANES]],
) -> (usize, [Vector<T, S>; 2]) {
    let (load, splat) = (Vector::<T, S>::from_slice, Vector::<T, S>::splat);
    let (half, whole, mirror) = (size / 2, len & !(size - 1), splat(simd, T::MIRROR));
    let (mut least, mut most) = (splat(simd, T::HIGHEST), splat(simd, T::LOWEST));
    let (quads, within) = (blocks.as_chunks::<4>().0, half / 4 - 1);
    let halves = lows[..whole / 2].as_chunks_mut::<4>().0.iter_mut();
    for (to, (lows, highs)) in halves.zip(highs.as_chunks_mut::<4>().0).enumerate() {
        let from = 2 * to - (to & within);
        let (lower, upper) = (&quads[from], &quads[from ^ (2 * within + 1)]);
        for i in 0..4 {
            load(simd, &lower[i]).store_slice(&mut lows[i]);
            (mirror - load(simd, &upper[3 - i])).store_slice(&mut highs[i]);
        }
        (least, most) = (
            least.min(load(simd, &upper[0])),
            most.max(load(simd, &lower[3])),
        );
    }
    // A short last block gives each end up to half a block, from its own side.
    let taken = half.min(len - whole);
    if whole + taken < len {
        least = least.min(load(simd, &blocks[whole + taken]));
        most = most.max(load(simd, &blocks[len - 1 - taken]));
    }
    for i in 0..taken.next_multiple_of(4) {
        (lows[whole / 2 + i], highs[whole / 2 + i]) = match i < taken {
            true => (blocks[whole + i], blocks[len - 1 - i].map(mirrored)),
            false => ([T::HIGHEST; LANES], [T::HIGHEST; LANES]),
        };
    }
    (
        whole / 2 + taken.next_multiple_of(4),
        [least, mirror - most],
    )
}

/// Merges lists that each stand for `covered.start` rows until they stand for `covered.end`.
/// Returns how many rows are left, and lowers `discarded` to the least value dropped.
#[inline(always)]
fn reduce<T: Element, S: Simd, const LANES: usize>(
    simd: S,
    mut rows: &mut [[T; LANES]],
    schedule: &Schedule,
    end: usize,
    mut covered: std::ops::Range<usize>,
    discarded: &mut Vector<T, S>,
) -> usize {
    while !covered.is_empty() {
        let (len, total) = (schedule.len(end, covered.start), rows.len());
        covered.start *= 2;
        if total <= len {
            break;
        }
        if schedule.len(end, covered.start) > len {
            merge::<T, S, LANES, true>(simd, rows, len.ilog2() + 1);
            continue;
        }
        let kept = ((total + len - 1) / 2) & !(len - 1);
        if len == 4 {
            halve::<T, S, LANES, true>(simd, rows, len, kept, discarded);
        } else {
            halve::<T, S, LANES, false>(simd, rows, len, kept, discarded);
            merge::<T, S, LANES, false>(simd, &mut rows[..kept], len.ilog2());
        }
        let unpaired = total.saturating_sub(2 * kept);
        if unpaired > 0 {
            rows.copy_within(total - unpaired.., kept);
        }
        rows = &mut rows[..kept + unpaired];
    }
    rows.len()
}

/// Writes the lower half of each pair of lists of `len` to the first `kept` rows.
///
/// Pairing one list with the reverse of the other splits their union in half, and leaves each
/// half in the bitonic order that the rest of a merge sorts. Lists of `FOUR` are sorted here.
#[inline(always)]
fn halve<T: Element, S: Simd, const LANES: usize, const FOUR: bool>(
    simd: S,
    rows: &mut [[T; LANES]],
    len: usize,
    kept: usize,
    discarded: &mut Vector<T, S>,
) {
    let (quads, within) = (
        rows.as_chunks_mut::<4>().0,
        if FOUR { 0 } else { len / 4 - 1 },
    );
    let highest = [[T::HIGHEST; LANES]; 4];
    for to in 0..kept / 4 {
        let from = 2 * to - (to & within);
        let other = quads.get(from ^ (2 * within + 1)).unwrap_or(&highest);
        let (mut lows, mut highs) = ([*discarded; 4], [*discarded; 4]);
        for i in 0..4 {
            let a = Vector::<T, S>::from_slice(simd, &quads[from][i]);
            let b = Vector::<T, S>::from_slice(simd, &other[3 - i]);
            (lows[i], highs[i]) = (a.min(b), a.max(b));
        }
        *discarded = discarded.min(highs[0].min(highs[1]).min(highs[2].min(highs[3])));
        if FOUR {
            sort_bitonic_four(&mut lows);
        }
        for (low, row) in lows.iter().zip(&mut quads[to]) {
            low.store_slice(row);
        }
    }
}

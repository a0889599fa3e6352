//! The distinct values of a key, and each row's place among them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::key::Words;
use super::{BLOCK, all_blocks};
use crate::kernels::with_best_instructions;
use crate::runtime::interrupt::{checkpoint, sort_by};
use crate::runtime::{memory, threads};
use crate::{Error, Result};

/// A look-up in a hash table costs about as much as this many comparisons.
pub(super) const HASH_WORK: usize = 16;

/// One distinct value.
#[derive(Clone, Copy)]
pub(super) struct Level {
    pub word: u64,
    /// Where it is first seen.
    pub first: u32,
    pub count: u32,
}

/// Writes the words of some places.
pub(super) type Reader<'a> = &'a (dyn Fn(Range<usize>, &mut [u64]) -> Result<()> + Sync);

/// The values seen so far.
#[derive(Default)]
pub(super) struct Distinct {
    places: FxHashMap<u64, u32>,
    levels: Vec<Level>,
}

impl Distinct {
    /// Those of `len` words, found on threads.
    pub fn of(len: usize, read: Reader<'_>) -> Result<Self> {
        let work = len * HASH_WORK;
        let parts = threads::split(len, threads::threads_for(work), BLOCK);
        let mut parts = threads::map(parts, work, |words: &mut Words, part| {
            let mut distinct = Self::default();
            for block in threads::pieces(part, BLOCK) {
                let words = &mut words.0[..block.len()];
                read(block.clone(), words)?;
                distinct.add(block.start, words)?;
            }
            Ok(distinct)
        })?
        .into_iter();
        let mut all = parts.next().unwrap_or_default();
        for level in parts.flat_map(|part| part.levels) {
            checkpoint(HASH_WORK)?;
            all.insert(level)?;
        }
        Ok(all)
    }

    pub fn len(&self) -> usize {
        self.levels.len()
    }

    /// Takes the words of the places from `first` on.
    pub fn add(&mut self, mut first: usize, words: &[u64]) -> Result<()> {
        checkpoint(words.len() * HASH_WORK)?;
        for run in words.chunk_by(|a, b| a == b) {
            self.insert(Level {
                word: run[0],
                first: first as u32,
                count: run.len() as u32,
            })?;
            first += run.len();
        }
        Ok(())
    }

    #[inline(always)]
    fn insert(&mut self, level: Level) -> Result<()> {
        match self.places.get(&folded(level.word)) {
            Some(&place) => self.levels[place as usize].count += level.count,
            None => self.insert_new(level)?,
        }
        Ok(())
    }

    #[cold]
    fn insert_new(&mut self, level: Level) -> Result<()> {
        grow(&mut self.places)?;
        self.places
            .insert(folded(level.word), self.levels.len() as u32);
        memory::push(&mut self.levels, level)
    }

    /// The levels in order, with no way to look one up.
    pub fn into_levels(mut self) -> Result<Vec<Level>> {
        sort_by(&mut self.levels, |a, b| a.word.cmp(&b.word)).map(|()| self.levels)
    }

    pub fn sorted(mut self) -> Result<Levels> {
        let places = std::mem::take(&mut self.places);
        let levels = self.into_levels()?;
        let lookup = Lookup::new(&levels, places)?;
        Ok(Levels { levels, lookup })
    }
}

/// A word for hashing, to which no other word folds. Round floats differ in their top bits alone.
#[inline(always)]
fn folded(word: u64) -> u64 {
    word ^ word >> 32
}

/// Makes room for one more entry, or reports that there is none.
#[inline]
pub(super) fn grow<K: Eq + std::hash::Hash, V>(map: &mut FxHashMap<K, V>) -> Result<()> {
    let bytes = 2 * map.len() * size_of::<(K, V)>();
    map.try_reserve(1).map_err(|_| Error::OutOfMemory { bytes })
}

/// The distinct values in order. There is at least one.
pub(super) struct Levels {
    pub levels: Vec<Level>,
    lookup: Lookup,
}

/// How a word leads to its place.
enum Lookup {
    /// The words are consecutive, from this one.
    Consecutive(u64),
    /// Each word has a slot to itself, so a look-up has no branch to mispredict.
    Perfect {
        hash: Hash,
        places: Vec<u16>,
    },
    Hashed(FxHashMap<u64, u32>),
}

#[derive(Clone, Copy)]
struct Hash {
    factor: u64,
    bits: u32,
}

impl Hash {
    #[inline(always)]
    fn slot(self, word: u64) -> usize {
        (folded(word).wrapping_mul(self.factor) >> (64 - self.bits)) as usize
    }
}

impl Lookup {
    /// A table of n² / 4 slots keeps n words apart about one time in seven. Beyond this many
    /// words, it would not stay in cache.
    const MOST_PERFECT: usize = 1024;

    fn new(levels: &[Level], mut places: FxHashMap<u64, u32>) -> Result<Self> {
        let (len, first) = (levels.len(), levels[0].word);
        if levels[len - 1].word - first == len as u64 - 1 {
            return Ok(Self::Consecutive(first));
        }
        if len <= Self::MOST_PERFECT {
            let bits = (len * len / 4).max(8).next_power_of_two().ilog2();
            let (mut factor, mut slots) = (1u64, Vec::new());
            for _ in 0..64 {
                factor = factor.wrapping_mul(0x9e37_79b9_7f4a_7c15);
                let hash = Hash { factor, bits };
                slots.clear();
                slots.extend(levels.iter().map(|level| hash.slot(level.word)));
                slots.sort_unstable();
                if slots.windows(2).all(|pair| pair[0] != pair[1]) {
                    let mut places = vec![0; 1 << bits];
                    for (place, level) in levels.iter().enumerate() {
                        places[hash.slot(level.word)] = place as u16;
                    }
                    return Ok(Self::Perfect { hash, places });
                }
            }
        }
        for (place, level) in levels.iter().enumerate() {
            checkpoint(HASH_WORK)?;
            places.insert(folded(level.word), place as u32);
        }
        Ok(Self::Hashed(places))
    }
}

impl Levels {
    /// Those of `len` words. A sample usually has them all, and confirming that is far quicker
    /// than finding them.
    pub fn of(len: usize, read: Reader<'_>) -> Result<Self> {
        /// A level that is in one row of a thousand is all but sure to be in this many blocks.
        const SAMPLED_BLOCKS: usize = 24;
        if len > 8 * SAMPLED_BLOCKS * BLOCK {
            let (mut sample, mut words) = (Distinct::default(), [0; BLOCK]);
            for start in crate::select::shuffled(len / BLOCK)
                .take(SAMPLED_BLOCKS)
                .map(|block| block * BLOCK)
            {
                read(start..start + BLOCK, &mut words)?;
                sample.add(start, &words)?;
            }
            let guess = sample.sorted()?;
            let has_all = all_blocks(len, 4, |words: &mut Words, block| {
                let words = &mut words.0[..block.len()];
                read(block, words).map(|()| guess.encode(words))
            })?;
            if has_all {
                return Ok(guess);
            }
        }
        Distinct::of(len, read)?.sorted()
    }

    pub fn len(&self) -> usize {
        self.levels.len()
    }

    /// Replaces each word by its place. If one is not a level, the places mean nothing and this
    /// returns false.
    pub fn encode(&self, words: &mut [u64]) -> bool {
        let (len, words) = (self.len() as u64, words.iter_mut());
        match self.lookup {
            Lookup::Consecutive(first) => with_best_instructions!(words.fold(true, |all, word| {
                *word = word.wrapping_sub(first);
                all & (*word < len)
            })),
            Lookup::Perfect { hash, ref places } => words.fold(true, |all, word| {
                let place = places[hash.slot(*word)];
                let is_level = self.levels[usize::from(place)].word == *word;
                *word = place.into();
                all & is_level
            }),
            Lookup::Hashed(ref places) => words.fold(true, |all, word| {
                *word = places
                    .get(&folded(*word))
                    .map_or(len, |&place| place.into());
                all & (*word < len)
            }),
        }
    }
}

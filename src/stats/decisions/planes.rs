//! Where each draw falls, in as few bits as that takes.

use crate::Result;
use crate::kernels::compare::{WORD, first_bits};
use crate::runtime::memory;
use crate::stats::precision::marks::Marks;
use crate::stats::precision::screen::Screen;
use crate::stats::precision::word::{Sink, Word, Words};

/// One bit for each draw, which takes no memory until one is set. Words past the end are 0.
struct Plane(Result<Vec<u64>>);

impl Plane {
    /// `before` has a word for each that came earlier, and room for all that will come.
    #[inline(always)]
    fn write(&mut self, before: &Vec<u64>, words: impl Iterator<Item = u64> + Clone) {
        if words.clone().fold(0, |any, word| any | word) == 0 {
            return;
        }
        if self.0.as_ref().is_ok_and(Vec::is_empty) {
            self.0 = memory::with_capacity(before.capacity());
        }
        if let Ok(own) = &mut self.0 {
            own.resize(before.len(), 0);
            own.extend(words);
        }
    }

    fn append(&mut self, before: &Vec<u64>, next: Self) {
        match next.0 {
            Ok(words) => self.write(before, words.iter().copied()),
            failed => self.0 = failed,
        }
    }
}

/// A sink that keeps which draws are within and missing, and perhaps which are below.
pub(super) struct Planes {
    within: Vec<u64>,
    missing: Plane,
    below: Plane,
    keeps_below: bool,
    count_below: usize,
}

impl Planes {
    pub fn new(rows: usize, keeps_below: bool) -> Result<Self> {
        Ok(Self {
            within: memory::with_capacity(rows.div_ceil(WORD))?,
            missing: Plane(Ok(Vec::new())),
            below: Plane(Ok(Vec::new())),
            keeps_below,
            count_below: 0,
        })
    }

    /// `used` has a bit for each draw of a word.
    #[inline(always)]
    fn take(&mut self, words: impl Iterator<Item = Word> + Clone, used: u64) {
        let below = words.clone().map(|word| word.below);
        self.count_below += below
            .clone()
            .map(|it| it.count_ones() as usize)
            .sum::<usize>();
        if self.keeps_below {
            self.below.write(&self.within, below);
        }
        (self.missing).write(&self.within, words.clone().map(|word| !word.valid() & used));
        self.within.extend(words.map(|word| word.within));
    }

    /// `every` has a bit for each of the `rows` draws.
    #[inline(always)]
    pub fn finish(self, every: &[u64], rows: usize) -> Result<Packed> {
        let mut valid = self.missing.0?;
        if !valid.is_empty() {
            valid.resize(every.len(), 0);
            (valid.iter_mut().zip(every)).for_each(|(word, every)| *word ^= every);
        }
        let (valid, mut screen) = ((!valid.is_empty()).then_some(valid), Screen::default());
        // As comparisons, these put every draw that is not within below.
        screen.extend(Words {
            at_least: &self.within,
            at_most: valid.as_deref().unwrap_or(every),
            empty: (0, 0),
            len: rows,
        });
        screen.counts.above = screen.counts.below - self.count_below;
        screen.counts.below = self.count_below;
        let within = Marks {
            set: self.within.into(),
            valid: valid.map(Into::into),
            len: rows,
            count: screen.counts.n(),
            marked: screen.counts.within,
        };
        Ok(Packed {
            screen,
            within,
            below: self.below.0?,
        })
    }
}

/// All the draws of one cell.
pub(super) struct Packed {
    pub screen: Screen,
    pub within: Marks<'static>,
    pub below: Vec<u64>,
}

impl Sink for Planes {
    #[inline(always)]
    fn push(&mut self, word: Word) {
        self.take([word].into_iter(), first_bits(word.len));
    }

    #[inline(always)]
    fn extend(&mut self, words: Words<'_>) {
        let [whole, rest] = words.split_at(words.len / WORD);
        self.take(whole.iter(), u64::MAX);
        rest.iter().for_each(|word| self.push(word));
    }

    fn append(&mut self, next: Self) {
        self.missing.append(&self.within, next.missing);
        self.below.append(&self.within, next.below);
        self.count_below += next.count_below;
        self.within.extend_from_slice(&next.within);
    }
}

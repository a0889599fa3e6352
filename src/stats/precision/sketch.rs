//! A bounded summary of a flat indicator, made in the pass that counts it, from which its
//! dependence shows.

use std::borrow::Cow;
use std::ops::Range;

use super::batches::Batch;
use super::marks::Marks;
use super::plan::{BATCHES, Plan};
use super::screen::Screen;
use super::signs;
use super::word::{Sink, Word, Words};
use crate::Result;
use crate::kernels::compare::{WORD, first_bits};
use crate::runtime::memory;

pub(crate) struct Sketch<'a> {
    plan: &'a Plan,
    pub screen: Screen,
    /// The words that the plan keeps.
    set: Vec<u64>,
    /// Their missing draws, as far as the last word that has any.
    missing: Vec<u64>,
    /// The running totals at the end of each batch.
    totals: Vec<Batch>,
    /// The word at which a batch or a kept or skipped stretch next ends.
    stop: usize,
    words_to_stop: usize,
    keeping: bool,
}

impl<'a> Sketch<'a> {
    /// A sketch of these rows, which start on a whole word.
    #[inline]
    pub fn new(plan: &'a Plan, rows: Range<usize>) -> Result<Self> {
        let words = rows.start / WORD..rows.end.div_ceil(WORD);
        let common = |kept: &Range<usize>| {
            (kept.end.min(words.end)).saturating_sub(kept.start.max(words.start))
        };
        let mut sketch = Self {
            plan,
            screen: Screen::default(),
            set: memory::with_capacity(plan.kept.iter().map(common).sum())?,
            missing: Vec::new(),
            totals: memory::with_capacity(
                plan.batch.map_or(0, |batch| words.len().div_ceil(batch)),
            )?,
            stop: words.start,
            words_to_stop: 0,
            keeping: false,
        };
        sketch.look_ahead();
        Ok(sketch)
    }

    /// About how many bytes a sketch takes.
    pub fn size(plan: &Plan) -> usize {
        let batches = plan.batch.map_or(0, |_| BATCHES * size_of::<Batch>());
        size_of::<Self>()
            + batches
            + plan.kept.iter().map(Range::len).sum::<usize>() * size_of::<u64>()
    }

    /// The sketch of an indicator that is at hand.
    #[inline(always)]
    pub fn of(marks: &Marks<'_>, plan: &'a Plan) -> Result<Self> {
        let mut sketch = Self::new(plan, 0..marks.len)?;
        let all;
        let valid = match &marks.valid {
            Some(valid) => valid,
            None => {
                all = memory::collect(
                    (0..marks.set.len()).map(|at| first_bits(marks.len - at * WORD)),
                )?;
                &all[..]
            }
        };
        sketch.extend(Words {
            at_least: &marks.set,
            at_most: valid,
            empty: (0, 0),
            len: marks.len,
        });
        Ok(sketch)
    }

    /// Whether the draws show any dependence, once all of them have been taken in.
    #[inline(always)]
    pub fn shows_dependence(&self) -> bool {
        let counts = self.screen.counts;
        let kept_all = self
            .plan
            .kept
            .last()
            .is_some_and(|kept| kept.end * WORD >= self.plan.rows);
        let unused = if kept_all {
            self.plan.rows.wrapping_neg() % WORD
        } else {
            0
        };
        let len = self.set.len() * WORD - unused;
        let valid = (!self.missing.is_empty()).then(|| {
            let missing = |at: usize| self.missing.get(at).copied().unwrap_or(0);
            (0..self.set.len())
                .map(|at| first_bits(len - at * WORD) & !missing(at))
                .collect()
        });
        let kept = Marks {
            set: Cow::Borrowed(&self.set),
            valid,
            len,
            count: counts.n(),
            marked: counts.within,
        };
        signs::in_indicator(&self.screen, &kept, &self.totals, self.plan)
    }

    fn look_ahead(&mut self) {
        let at = self.stop;
        let next = self.plan.kept.iter().find(|kept| kept.end > at);
        self.keeping = next.is_some_and(|kept| kept.start <= at);
        let change = next.map_or(
            usize::MAX,
            |kept| if self.keeping { kept.end } else { kept.start },
        );
        let batch_end = self.plan.batch.map(|batch| (at / batch + 1) * batch);
        self.stop = batch_end.map_or(change, |end| end.min(change));
        self.words_to_stop = self.stop - at;
    }

    #[inline(always)]
    fn advance(&mut self, words: usize) {
        self.words_to_stop -= words;
        if self.words_to_stop > 0 {
            return;
        }
        if self
            .plan
            .batch
            .is_some_and(|batch| self.stop.is_multiple_of(batch))
        {
            self.totals
                .push([self.screen.counts.within, self.screen.counts.n()]);
        }
        self.look_ahead();
    }

    #[inline(always)]
    fn keep(&mut self, word: Word) {
        let missing = first_bits(word.len) & !word.valid();
        if missing != 0 {
            self.missing.resize(self.set.len(), 0);
            self.missing.push(missing);
        }
        self.set.push(word.within);
    }
}

impl Sink for Sketch<'_> {
    #[inline(always)]
    fn push(&mut self, word: Word) {
        self.screen.push(word);
        if self.keeping {
            self.keep(word);
        }
        self.advance(1);
    }

    #[inline(always)]
    fn extend(&mut self, mut words: Words<'_>) {
        while words.len > 0 {
            let count = words.at_least.len().min(self.words_to_stop);
            let [now, later] = words.split_at(count);
            let omitted = self.screen.counts.omitted;
            self.screen.extend(now);
            if self.keeping && self.screen.counts.omitted > omitted {
                now.iter().for_each(|word| self.keep(word));
            } else if self.keeping {
                self.set.extend(now.iter().map(|word| word.within));
            }
            self.advance(count);
            words = later;
        }
    }

    fn append(&mut self, next: Self) {
        let (within, count) = (self.screen.counts.within, self.screen.counts.n());
        (self.totals).extend(
            next.totals
                .iter()
                .map(|total| [total[0] + within, total[1] + count]),
        );
        if !next.missing.is_empty() {
            self.missing.resize(self.set.len(), 0);
            self.missing.extend(next.missing);
        }
        self.set.extend(next.set);
        self.screen.append(next.screen);
        (self.stop, self.words_to_stop, self.keeping) =
            (next.stop, next.words_to_stop, next.keeping);
    }
}

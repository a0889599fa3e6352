//! An indicator of draws in chunks.
//!
//! Each chunk gives the bits of its own rows and times. They are put together in the order of the
//! whole array, so whatever reads them sees just what it would in memory.

use serde::{Deserialize, Serialize};

use super::grid::Stretch;
use super::{Chunked, Cut, tasks};
use crate::kernels::compare::{WORD, first_bits};
use crate::layout::Place;
use crate::runtime::{memory, threads};
use crate::stats::indicator::Indicator;
use crate::stats::indicator::target::Bounds;
use crate::stats::precision::word::{Sink, Word};
use crate::stats::source::{Pass, only};
use crate::{Draws, Element, Result};

/// The chunks are computed in rounds of about this many draws by results, at half a byte each.
pub(super) const BITS_IN_A_ROUND: usize = 1 << 27;

/// Shows `sink` the words of each result, in order.
pub(super) fn read<T: Element>(
    draws: &Chunked<'_, T>,
    indicator: &Indicator<T>,
    round: usize,
    sink: &mut dyn FnMut(usize, &[Word]),
) -> Result<()> {
    let grid = draws.grid(Cut::AsGiven)?;
    let strips = memory::try_collect(grid.columns.iter().map(|it| Strip::new(indicator, it)))?;
    let per_row: usize = strips.iter().map(|strip| strip.results.len()).sum();
    // For each result, the words from that of row `start` on.
    let (mut open, mut start) = (memory::filled(Vec::new(), indicator.results())?, 0);
    let (mut first, mut rows, mut end) = (0, 0, 0);
    for (last, stretch) in grid.rows.iter().enumerate() {
        rows += stretch.positions.len();
        end = end.max(stretch.positions.runs().last().map_or(0, |run| run.end));
        // The rows of neighbouring stretches can take turns, and a round must leave no gap.
        if rows < end || (end < draws.rows() && (end - start).saturating_mul(per_row) < round) {
            continue;
        }
        let blank = threads::pieces(start..draws.rows(), WORD).map(|rows| Word::within(rows.len()));
        for words in &mut open {
            memory::extend(
                words,
                blank
                    .clone()
                    .take((end - start).div_ceil(WORD))
                    .skip(words.len()),
            )?;
        }
        let chunks = grid.rows[first..=last]
            .iter()
            .flat_map(|rows| strips.iter().map(move |it| (rows, it)));
        let job = |(rows, strip): (_, &Strip<'_, T>)| {
            Chunked::job(
                &strip.pass,
                vec![draws.step(&strip.pass, rows, strip.columns)?],
            )
        };
        let jobs = chunks.clone().map(job).collect::<Result<_>>()?;
        for ((rows, strip), found) in chunks.zip(draws.scheduler.run(Cut::AsGiven, jobs)?) {
            for (&result, words) in strip
                .results
                .iter()
                .zip(tasks::decode::<Vec<Vec<Word>>>(&found)?)
            {
                insert(&words, rows, start, &mut open[result]);
            }
        }
        let done = match end == draws.rows() {
            true => (end - start).div_ceil(WORD),
            false => (end - start) / WORD,
        };
        for (result, words) in open.iter_mut().enumerate() {
            sink(result, &words[..done]);
            words.drain(..done);
        }
        (first, start) = (last + 1, start + done * WORD);
    }
    Ok(())
}

/// Takes the words of one chunk into `open`, whose first row is `start`.
fn insert(words: &[Word], rows: &Stretch, start: usize, open: &mut [Word]) {
    let mut from = 0;
    for run in rows.positions.runs() {
        let (mut to, end) = (run.start - start, run.end - start);
        while to < end {
            let len = (end - to).min(WORD - to % WORD).min(WORD - from % WORD);
            let moved = |bits: u64| (bits >> (from % WORD) & first_bits(len)) << (to % WORD);
            let word = words[from / WORD];
            open[to / WORD].intersect(Word {
                below: moved(word.below),
                within: !moved(!word.within),
                above: moved(word.above),
                len,
            });
            (from, to) = (from + len, to + len);
        }
    }
}

/// The chunks that share some columns.
struct Strip<'a, T> {
    columns: &'a Stretch,
    pass: Classify<T>,
    /// Which of all the results each of the strip's own is a part of.
    results: Vec<usize>,
}

impl<'a, T: Element> Strip<'a, T> {
    fn new(whole: &Indicator<T>, columns: &'a Stretch) -> Result<Self> {
        let own = memory::collect(columns.positions.iter())?;
        // A chunk is a box, so it has equally many times of each curve.
        let span = own.partition_point(|column| column / whole.span == own[0] / whole.span);
        let groups = own.iter().step_by(span).map(|column| column / whole.span);
        let passes = (0..whole.results()).step_by(whole.groups());
        let results = passes.flat_map(|first| groups.clone().map(move |group| first + group));
        let Indicator {
            bounds, ignored, ..
        } = whole.subset(&own, span)?;
        Ok(Self {
            columns,
            pass: Classify {
                bounds,
                span,
                ignored,
            },
            results: memory::collect(results)?,
        })
    }
}

/// The words of each result of one chunk, to which it has already been cut.
#[derive(Clone, Deserialize, Serialize)]
pub(super) struct Classify<T> {
    bounds: Vec<Bounds<T>>,
    span: usize,
    ignored: Vec<bool>,
}

/// Every word of a result.
struct Kept(Vec<Word>);

impl Sink for Kept {
    #[inline(always)]
    fn push(&mut self, word: Word) {
        self.0.push(word);
    }

    fn append(&mut self, next: Self) {
        self.0.extend(next.0);
    }
}

impl<T: Element> Pass<T> for Classify<T> {
    const NAME: &'static str = "classify";
    type Part = Vec<Vec<Word>>;
    type Output = Vec<Word>;

    fn cut(&self, _: Place<'_>) -> Result<Self> {
        Ok(self.clone())
    }

    fn partial(&self, chunk: &Draws<'_, T>) -> Result<Self::Part> {
        let mut indicator =
            Indicator::from_bounds(memory::copy(&self.bounds)?, chunk.columns(), self.span)?;
        indicator.ignored = memory::copy(&self.ignored)?;
        let kept = indicator.read(chunk, WORD, |rows| {
            memory::with_capacity(rows.len().div_ceil(WORD)).map(Kept)
        })?;
        memory::collect(kept.into_iter().map(|kept| kept.0))
    }

    fn merge(&self, parts: Vec<Self::Part>) -> Result<Self::Part> {
        only(parts)
    }
}

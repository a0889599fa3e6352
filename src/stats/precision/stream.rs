//! The error of a stream of draws that is too long to keep.
//!
//! Batch sums show a chain's memory. They cannot show tiling, since every batch then has the same
//! parents, so the first draws are kept too, and what their period costs is scaled to the stream.

use std::ops::Range;

use super::assessment::Assessment;
use super::batches::{self, Batch};
use super::bits::{Bits, extract};
use super::design::Design;
use super::inflation::Inflation;
use super::marks::{Agreement, Lag, Marks};
use super::plan::{FEWEST_PAIRS, Plan, REACH, divisors};
use super::screen::Screen;
use super::terms::{Powers, Terms};
use super::word::{Sink, Word, Words};
use super::{Dependence, signs, spectrum, structure};
use crate::Result;
use crate::kernels::compare::WORD;
use crate::runtime::memory;
use crate::runtime::threads::pieces;

/// How many of the first draws are kept.
pub(crate) const HEAD: usize = REACH + FEWEST_PAIRS;

/// What is kept of one result's draws.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stream {
    pub screen: Screen,
    pub batches: Vec<Batch>,
    /// The first draws. A stream that was stored without them has the first that came after.
    pub head: Bits,
    /// For a rare outcome, the inflation of a commoner one in the longest chunk that was examined.
    pub near: Option<Inflation>,
}

/// Takes the first draws of a chunk, up to a number of words.
pub(crate) struct Head {
    pub bits: Bits,
    room: usize,
}

impl Head {
    /// For those of `rows`, which start on a whole word, that are among the first `wanted`.
    pub fn new(rows: Range<usize>, wanted: usize) -> Result<Self> {
        let len = wanted.min(rows.end).saturating_sub(rows.start);
        Ok(Self {
            bits: Bits::new(len)?,
            room: len.div_ceil(WORD),
        })
    }
}

impl Sink for Head {
    #[inline(always)]
    fn push(&mut self, word: Word) {
        if self.bits.within.len() < self.room {
            self.bits.push(word);
        }
    }

    #[inline(always)]
    fn extend(&mut self, words: Words<'_>) {
        let room = self.room - self.bits.within.len();
        if room > 0 {
            self.bits
                .extend(words.split_at(room.min(words.at_least.len()))[0]);
        }
    }

    fn append(&mut self, next: Self) {
        self.bits.append(next.bits);
    }
}

impl Stream {
    /// Makes room, so that [`Self::append`] cannot fail.
    pub fn reserve(&mut self, next: &Self) -> Result<()> {
        let words =
            (self.head.len + next.head.len).min(HEAD).div_ceil(WORD) - self.head.within.len();
        memory::reserve(&mut self.head.within, words)?;
        memory::reserve(&mut self.head.valid, words)?;
        memory::reserve(&mut self.batches, next.batches.len())
    }

    pub fn append(&mut self, next: &Self) {
        self.screen.append(next.screen);
        batches::extend(&mut self.batches, &next.batches, self.screen.counts.n());
        for rows in pieces(0..next.head.len.min(HEAD - self.head.len), WORD) {
            let used = self.head.len % WORD;
            self.head.len += rows.len();
            let (own, more) = (&mut self.head, &next.head);
            for (words, more) in [
                (&mut own.within, &more.within),
                (&mut own.valid, &more.valid),
            ] {
                let bits = u128::from(extract(more, rows.start, rows.len())) << used;
                match words.last_mut() {
                    Some(last) if used > 0 => *last |= bits as u64,
                    _ => words.push(bits as u64),
                }
                words.extend((used + rows.len() > WORD).then_some((bits >> WORD) as u64));
            }
        }
    }

    pub fn assess(&self, dependence: Dependence) -> Result<Assessment> {
        let (counts, head) = (self.screen.counts, Marks::from(&self.head));
        let (rows, n) = (counts.n() + counts.omitted, counts.n());
        if head.len == rows && n > 0 {
            return Assessment::of_share(head, &Design::flat(dependence, rows));
        }
        let mut found = Assessment::binomial(counts.within, n);
        let share = found.plain.value;
        found.dependent = match dependence {
            Dependence::Auto => found.events > 0.0 && self.shows_dependence(&head, rows)?,
            dependence => dependence != Dependence::Independent,
        };
        if !found.dependent || found.events == 0.0 {
            return Ok(found);
        }
        let markov = (1.0 + self.screen.lag_one()) / (1.0 - self.screen.lag_one());
        if dependence == Dependence::Geyer {
            // Geyer's sum needs every draw, so past the first it runs over the batches.
            let time = batches::autocorrelation_time(&self.batches, &counts)
                .max(markov)
                .max(1.0);
            found.inflation = Some(Inflation {
                time,
                ..Inflation::NONE
            });
            return Ok(found);
        }
        let batches = self.batches.iter().filter(|batch| batch[1] > 0);
        let sums: Vec<f64> = batches
            .clone()
            .map(|batch| batch[0] as f64 - share * batch[1] as f64)
            .collect();
        let mut inflation = if sums.len() >= 8 {
            spectrum::of_batches(
                &sums,
                batches.map(|batch| batch[1]),
                1,
                Powers::of_share(share, n),
                n,
            )
        } else {
            // Only a stream stored without its first draws is this short. Its first lag says most.
            Inflation {
                time: markov,
                df: n as f64 / markov.max(2.0),
                ..Inflation::NONE
            }
        };
        if let Some(tiled) = tiling(head, rows, inflation.time)? {
            inflation = inflation.and(tiled);
        }
        found.inflation = Some(inflation.bounded(n, 1));
        Ok(found)
    }

    fn shows_dependence(&self, head: &Marks<'_>, rows: usize) -> Result<bool> {
        let counts = self.screen.counts;
        let lag = |distance| Lag {
            distance,
            pairs: FEWEST_PAIRS,
        };
        let lags: Vec<Lag> = divisors(rows, REACH).into_iter().map(lag).collect();
        let totals = self.batches.iter().scan([0; 2], |total, batch| {
            *total = [total[0] + batch[0], total[1] + batch[1]];
            Some(*total)
        });
        let is_common = counts.within.min(counts.n() - counts.within) >= signs::FEWEST_EVENTS;
        Ok(self.screen.shows_dependence()
            || batches::dispersion(&self.batches, &counts).exceeds(1.0)
            || (is_common && signs::in_totals(totals, counts))
            || (head.rare() > 0
                && (signs::in_terms(&Terms::of_share(head.borrowed()))?
                    || signs::has_period(head, &lags, &Plan::of(rows)))))
    }
}

/// What the tiling that shows in the first draws costs a stream of `rows`.
fn tiling(head: Marks<'_>, rows: usize, time: f64) -> Result<Option<Inflation>> {
    let terms = Terms::of_share(head);
    let Some((period, found)) = structure::periodic(&terms, rows, time)? else {
        return Ok(None);
    };
    let (head, share) = (&terms.marks, terms.marks.share());
    let correlation = |rounds: Range<usize>| {
        let each = rounds
            .take(64)
            .map(|round| head.agreement(round * period, HEAD));
        each.fold(Agreement::default(), Agreement::and)
            .correlation(share)
    };
    // Chains that take turns forget where they were, and then the batches see all their memory.
    let rounds = head.len / period;
    let later = rounds.div_ceil(2);
    if correlation(later..rounds + 1) < 0.5 * correlation(1..later.div_ceil(4).min(4) + 1) {
        return Ok(None);
    }
    let partners = |len: usize| {
        let rounds = (len / period) as f64;
        rounds * (len as f64 + (len % period) as f64 - period as f64) / len as f64
    };
    let time = 1.0 + (found.time - 1.0).max(0.0) * partners(rows) / partners(head.len);
    Ok(Some(Inflation { time, ..found }))
}

//! A counter as plain numbers. Users keep these, so a change needs a new format version.

use crate::error::ensure;
use crate::kernels::compare::{WORD, first_bits};
use crate::runtime::memory;
use crate::stats::precision::inflation::Inflation;
use crate::stats::precision::screen::Screen;
use crate::stats::precision::spectrum::MOST_BATCHES;
use crate::stats::precision::stream::{HEAD, Stream};
use crate::stats::precision::trend::Trend;
use crate::{Counter, Counts, Error, MAX_VALUES, Result};

const DAMAGED: &str = "this is not the state of a counter";

/// All that a [`Counter`] holds.
#[derive(Clone, Debug, PartialEq)]
pub struct CounterState {
    /// The shape of one draw.
    pub shape: Vec<usize>,
    /// For each result: the draws below, within, above and omitted; the neighbours both within;
    /// three sums over blocks; whether the first and the last draw are within; the number of
    /// batches; and for each batch, the draws within and not NaN.
    pub counts: Vec<u64>,
    /// For each column: its first and last value, or NaN; whether it rose; whether it fell.
    pub trends: Vec<f64>,
    /// The length of the longest chunk that was examined. Then for each result: the number of first
    /// draws; which are within, 64 to a word; 1 and which are not NaN, or 0 if that is all of them;
    /// and the bits of the time and the degrees of freedom that a rare outcome borrows, or of NaN.
    /// Format 1 has none of this.
    pub heads: Vec<u64>,
}

impl Counter {
    /// The counter as plain numbers, for storing.
    pub fn state(&self) -> Result<CounterState> {
        let (mut counts, mut heads) = (Vec::new(), vec![self.examined as u64]);
        for stream @ Stream {
            screen, batches, ..
        } in &self.results
        {
            write_head(stream, &mut heads)?;
            let (c, [cc, cm, mm]) = (screen.counts, screen.blocks);
            let [first, last] = screen.ends.unwrap_or_default().map(usize::from);
            let head = [
                c.below,
                c.within,
                c.above,
                c.omitted,
                screen.pairs,
                cc,
                cm,
                mm,
                first,
                last,
                batches.len(),
            ];
            let all = head.iter().chain(batches.as_flattened());
            memory::extend(&mut counts, all.map(|&count| count as u64))?;
        }
        let trends = self.trends.iter().flat_map(|trend| {
            let [first, last] = trend.ends.unwrap_or([f64::NAN; 2]);
            [first, last, trend.rose.into(), trend.fell.into()]
        });
        Ok(CounterState {
            shape: self.shape.to_vec(),
            counts,
            trends: memory::collect(trends)?,
            heads,
        })
    }

    /// The counter whose [`Self::state`] this is.
    pub fn from_state(state: &CounterState) -> Result<Self> {
        let damaged = || Error::Invalid(DAMAGED.into());
        let (mut rest, mut results) = (&state.counts[..], Vec::new());
        let (&examined, mut heads) = state.heads.split_first().unwrap_or((&0, &[]));
        while !rest.is_empty() {
            let (head, tail) = rest.split_first_chunk().ok_or_else(damaged)?;
            let [
                below,
                within,
                above,
                omitted,
                pairs,
                cc,
                cm,
                mm,
                first,
                last,
                batches,
            ] = head.map(|count| count as usize);
            let (batches, tail) = tail
                .split_at_checked(batches.saturating_mul(2))
                .ok_or_else(damaged)?;
            let counts = Counts {
                below,
                within,
                above,
                omitted,
            };
            let screen = Screen {
                counts,
                pairs,
                blocks: [cc, cm, mm],
                ends: (below | within | above > 0).then_some([first == 1, last == 1]),
            };
            let batches = batches
                .as_chunks()
                .0
                .iter()
                .map(|batch| batch.map(|n| n as usize));
            let mut stream = Stream {
                screen,
                batches: memory::collect(batches)?,
                ..Stream::default()
            };
            if !state.heads.is_empty() {
                read_head(&mut heads, &mut stream).ok_or_else(damaged)?;
            }
            ensure!(stream.batches.len() <= MOST_BATCHES, "{DAMAGED}");
            memory::push(&mut results, stream)?;
            rest = tail;
        }
        let trends = state
            .trends
            .as_chunks()
            .0
            .iter()
            .map(|&[first, last, rose, fell]| Trend {
                ends: (!first.is_nan()).then_some([first, last]),
                rose: rose == 1.0,
                fell: fell == 1.0,
            });
        let trends = memory::collect(trends)?;
        let columns = state
            .shape
            .iter()
            .try_fold(1, |size: usize, &len| size.checked_mul(len));
        let fits = columns == Some(trends.len()) && results.len().is_multiple_of(trends.len());
        ensure!(fits || results.len() + trends.len() == 0, "{DAMAGED}");
        Ok(Self {
            shape: state.shape[..].into(),
            results,
            trends,
            examined: examined.min(MAX_VALUES) as usize,
        })
    }
}

fn write_head(stream: &Stream, words: &mut Vec<u64>) -> Result<()> {
    let head = &stream.head;
    let has_nan = head
        .valid
        .iter()
        .map(|word| word.count_ones() as usize)
        .sum::<usize>()
        < head.len;
    memory::push(words, head.len as u64)?;
    memory::append(words, &head.within)?;
    memory::push(words, has_nan.into())?;
    memory::append(words, if has_nan { &head.valid } else { &[] })?;
    let near = stream
        .near
        .map_or([f64::NAN; 2], |near| [near.time, near.df]);
    memory::append(words, &near.map(f64::to_bits))
}

fn read_head(words: &mut &[u64], stream: &mut Stream) -> Option<()> {
    let len = usize::try_from(*words.split_off_first()?)
        .ok()
        .filter(|&len| len <= HEAD)?;
    let (head, count) = (&mut stream.head, len.div_ceil(WORD));
    let within = words.split_off(..count)?;
    head.valid = (0..count).map(|at| first_bits(len - at * WORD)).collect();
    if *words.split_off_first()? == 1 {
        (head.valid.iter_mut().zip(words.split_off(..count)?))
            .for_each(|(all, valid)| *all &= valid);
    }
    head.within = within
        .iter()
        .zip(&head.valid)
        .map(|(within, valid)| within & valid)
        .collect();
    head.len = len;
    let [time, df] = words.split_off(..2)?.first_chunk()?.map(f64::from_bits);
    stream.near = (time > 0.0).then_some(Inflation {
        time,
        df,
        ..Inflation::NONE
    });
    Some(())
}

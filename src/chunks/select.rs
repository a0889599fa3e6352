//! Exact order statistics of draws that are spread over many chunks.
//!
//! Each chunk reports how many of its draws lie under a bracket around each wanted rank, and the
//! few that lie inside. The brackets are first guessed from one chunk, which makes a single pass
//! enough for well-mixed draws. Where the counts show a miss, a sketch of every chunk gives
//! brackets that cannot miss. If brackets would keep much of the draws anyway, the array is cut
//! into whole columns instead.

use serde::{Deserialize, Serialize};

use super::brackets::Brackets;
use super::sketch::Sketch;
use super::{Chunked, Cut};
use crate::error::{CHANGED, ensure};
use crate::layout::Place;
use crate::runtime::memory;
use crate::select::Selection;
use crate::stats::method::Rank;
use crate::stats::source::{Pass, Read, only};
use crate::{Draws, Element, Method, Result};

/// A guessed bracket reaches this many standard errors, and this many draws, to either side.
const GUESS_SDS: f64 = 6.0;
const GUESS_DRAWS: f64 = 20.0;
/// The share of the draws past which sending whole columns costs about the same as brackets.
const MOST_KEPT: f64 = 1.0 / 3.0;

/// The order statistics of one column, and how many of its values are not NaN.
#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) struct Column<T> {
    pub values: Vec<T>,
    pub valid: usize,
}

pub(super) fn select<T: Element>(draws: &Chunked<'_, T>, ranks: &[Rank]) -> Result<Selection<T>> {
    let stretches = draws.grid(Cut::AsGiven)?.rows;
    let largest = stretches
        .iter()
        .map(|it| &it.positions)
        .max_by_key(|it| it.len());
    let rows = largest.map_or(0, |rows| rows.len()) as f64;
    let spans = |margin: &dyn Fn(f64) -> f64| spans_around(ranks, draws.rows(), margin);
    let guessed = spans(&|p| GUESS_SDS * (p * (1.0 - p) / rows).sqrt() + GUESS_DRAWS / rows)?;
    let sketched = spans(&|_| 1.0 / Sketch::size(rows as usize) as f64)?;
    let narrow = |spans: &[[f64; 2]]| {
        let kept = spans.iter().map(|[low, high]| high.min(1.0) - low.max(0.0));
        stretches.len() > 1 && kept.sum::<f64>() <= MOST_KEPT
    };

    let mut found = memory::filled(None, draws.columns())?;
    if let Some(largest) = largest.filter(|_| narrow(&guessed)) {
        let sample = draws.with_rows(memory::collect(largest.iter())?);
        found = draws.run(Brackets::new(
            ranks,
            guess(&sample, &guessed)?,
            guessed.len(),
        ))?;
    }
    let missed = memory::collect((0..found.len()).filter(|&column| found[column].is_none()))?;
    if !missed.is_empty() {
        let draws = draws.with_columns(memory::copy(&missed)?);
        let sure = match narrow(&sketched) {
            true => {
                let (groups, ranks) = (groups_of(ranks, draws.rows(), &sketched)?, ranks.to_vec());
                let ends = draws.run(Sketch { groups })?;
                draws.run(Brackets::new(&ranks, ends, sketched.len()))?
            }
            false => memory::collect(draws.run(Select(ranks.to_vec()))?.into_iter().map(Some))?,
        };
        ensure!(sure.iter().all(Option::is_some), "{CHANGED}");
        (missed.into_iter().zip(sure)).for_each(|(column, sure)| found[column] = sure);
    }
    Ok(Selection {
        valid: memory::collect(found.iter().flatten().map(|column| column.valid))?,
        values: memory::collect(found.into_iter().flatten().flat_map(|column| column.values))?,
    })
}

fn share(rank: Rank, rows: usize) -> f64 {
    (rank.among(rows) as f64 + 0.5) / rows as f64
}

/// The shares within a margin of any rank, as ascending spans that do not overlap.
fn spans_around(ranks: &[Rank], rows: usize, margin: &dyn Fn(f64) -> f64) -> Result<Vec<[f64; 2]>> {
    let shares = ranks.iter().map(|&rank| share(rank, rows));
    let mut spans = memory::collect(shares.map(|p| [p - margin(p), p + margin(p)]))?;
    spans.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
    spans.dedup_by(|next, span| {
        let overlaps = next[0] <= span[1];
        span[1] = if overlaps {
            span[1].max(next[1])
        } else {
            span[1]
        };
        overlaps
    });
    Ok(spans)
}

/// The ranks that lie in each span.
fn groups_of(ranks: &[Rank], rows: usize, spans: &[[f64; 2]]) -> Result<Vec<Vec<Rank>>> {
    let mut groups = memory::filled(Vec::new(), spans.len())?;
    for &rank in ranks {
        let at = spans.partition_point(|span| span[1] < share(rank, rows));
        memory::push(&mut groups[at], rank)?;
    }
    Ok(groups)
}

/// For each column and span, the values of `sample` at its ends.
fn guess<T: Element>(sample: &Chunked<'_, T>, spans: &[[f64; 2]]) -> Result<Vec<[T; 2]>> {
    let rank = |p: &f64| Rank::Floor(Method::NearestRank, p.clamp(0.0, 1.0));
    let found = sample.run(Select(memory::collect(
        spans.as_flattened().iter().map(rank),
    )?))?;
    let pairs = found
        .iter()
        .flat_map(|column| column.values.as_chunks().0.iter().zip(spans));
    memory::collect(pairs.map(|(&[low, high], span)| {
        let low = if span[0] <= 0.0 || low.is_missing() {
            T::LOWEST
        } else {
            low
        };
        [
            low,
            if span[1] >= 1.0 || high.is_missing() {
                T::HIGHEST
            } else {
                high
            },
        ]
    }))
}

/// Selection in memory, from whole columns.
#[derive(Clone, Deserialize, Serialize)]
pub(super) struct Select(Vec<Rank>);

impl<T: Element> Pass<T> for Select {
    const NAME: &'static str = "select";
    const WHOLE_COLUMNS: bool = true;
    type Part = Vec<Column<T>>;
    type Output = Column<T>;

    fn cut(&self, _: Place<'_>) -> Result<Self> {
        Ok(self.clone())
    }

    fn partial(&self, chunk: &Draws<'_, T>) -> Result<Self::Part> {
        let found = chunk.select(&self.0)?;
        let columns = found.values.chunks(self.0.len()).zip(found.valid);
        memory::try_collect(columns.map(|(values, valid)| {
            Ok(Column {
                values: memory::copy(values)?,
                valid,
            })
        }))
    }

    fn merge(&self, parts: Vec<Self::Part>) -> Result<Self::Part> {
        only(parts)
    }
}

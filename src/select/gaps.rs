//! Chooses, from a sample, the ranges of values that can be dropped unseen.

use crate::Element;
use crate::kernels::network::Lane;
use crate::kernels::sieve::{Gap, MAX_GAPS};

/// Shorter columns are sorted whole for less than sampling and sieving cost.
const MIN_ROWS: usize = 320;
/// Without neighbours to fill the lanes, a sample only pays on a column this long.
const MIN_ROWS_ALONE: usize = 8192;
/// A gap costs two comparisons a value, which dropping a smaller share does not repay.
const MIN_GAP: f64 = 0.03;
/// Each of these can have a run of ties at either end.
const MAX_SPANS: usize = (MAX_GAPS - 1) / 2;
/// If the gaps drop a smaller share than this, selecting from everything is as quick.
const MIN_DROPPED: f64 = 0.45;

/// Which rows to sample, and where in the sorted sample the gaps lie.
pub(super) struct Plan {
    pub sample: Vec<usize>,
    /// Where the wanted ranks lie between 0 and 1, ascending.
    shares: Vec<f64>,
    /// How many standard deviations of sampling error to allow for.
    margin: f64,
    /// The spans of a sample without NaN.
    spans: Vec<Span>,
}

/// The stretch strictly between two positions of the sorted sample. `None` is past its end.
#[derive(Clone, Copy)]
struct Span {
    after: Option<usize>,
    before: Option<usize>,
    share: f64,
}

/// The gaps of one column, ascending and disjoint.
#[derive(Clone, Copy)]
pub(super) struct Gaps<T> {
    gaps: [Gap<T>; MAX_GAPS],
    len: usize,
}

impl<T: Element> Gaps<T> {
    pub fn as_slice(&self) -> &[Gap<T>] {
        &self.gaps[..self.len]
    }

    pub fn as_mut_slice(&mut self) -> &mut [Gap<T>] {
        &mut self.gaps[..self.len]
    }

    /// Adds a gap unless it is empty or does not lie above the others.
    fn push(&mut self, first: Option<T>, last: Option<T>) {
        if let (Some(first), Some(last)) = (first, last)
            && first <= last
            && self.len < MAX_GAPS
            && self.as_slice().last().is_none_or(|gap| gap.last < first)
        {
            self.gaps[self.len] = Gap::new(first, last);
            self.len += 1;
        }
    }
}

impl Plan {
    /// A plan for `ranks` among `rows` values, if sampling pays.
    pub fn new(ranks: &[usize], rows: usize, columns: usize) -> Option<Self> {
        if rows
            < if columns > 1 {
                MIN_ROWS
            } else {
                MIN_ROWS_ALONE
            }
        {
            return None;
        }
        let size = (3 * rows.isqrt()).next_power_of_two().min(8192);
        let share = |&rank: &usize| (rank as f64 + 0.5) / rows as f64;
        let mut plan = Self {
            sample: Vec::new(),
            shares: ranks.iter().map(share).collect(),
            // A miss costs a second look at the column, which matters more the longer it is.
            margin: (f64::from(rows.ilog2()) / 4.5).min(4.5),
            spans: Vec::new(),
        };
        plan.shares.sort_by(f64::total_cmp);
        plan.spans = plan.spans(size);
        let dropped: f64 = plan.spans.iter().map(|span| span.share).sum();
        plan.sample = scattered(size, rows);
        (dropped >= MIN_DROPPED).then_some(plan)
    }

    /// The widest stretches of a sorted sample of `size` that are clear of every wanted rank.
    fn spans(&self, size: usize) -> Vec<Span> {
        let size = size as f64;
        let (mut spans, mut from) = (Vec::new(), -1.0f64);
        let mut close = |from: f64, to: f64| {
            let share = (to - from) / (size + 1.0);
            if share >= MIN_GAP {
                spans.push(Span {
                    after: (from >= 0.0).then_some(from as usize),
                    before: (to < size).then_some(to as usize),
                    share,
                });
            }
        };
        for share in &self.shares {
            let error = self.margin * (size * share * (1.0 - share)).sqrt() + 0.5;
            close(from, (size * share - 1.0 - error).round());
            from = from.max((size * share + error).round());
        }
        close(from, size);
        spans.sort_by(|a, b| b.share.total_cmp(&a.share));
        spans.truncate(MAX_SPANS);
        spans.sort_by_key(|span| span.after);
        spans
    }

    /// The gaps of the column whose sorted sample this is.
    pub fn gaps<T: Element>(&self, sample: Lane<'_, T>) -> Gaps<T> {
        let mut gaps = Gaps {
            gaps: [Gap::EMPTY; MAX_GAPS],
            len: 0,
        };
        let spans = match sample.len {
            len if len == self.sample.len() => &self.spans,
            len => &self.spans(len),
        };
        // A value that many draws share gets a gap to itself. They are dropped, and a rank that
        // falls there is still known.
        let reach = (sample.len / 64).max(2);
        let tie = |at: Option<usize>| {
            let at = at?;
            let (below, above) = (at.checked_sub(reach), at + reach);
            let mut near = below
                .into_iter()
                .chain((above < sample.len).then_some(above));
            near.any(|near| sample.get(near) == sample.get(at))
                .then(|| sample.get(at))
        };
        for span in spans {
            let first = (span.after).map_or(Some(T::LOWEST), |at| sample.get(at).successor());
            let last = (span.before).map_or(Some(T::HIGHEST), |at| sample.get(at).predecessor());
            let (tie_below, tie_above) = (tie(span.after), tie(span.before));
            gaps.push(tie_below, tie_below);
            gaps.push(first, last);
            gaps.push(tie_above, tie_above);
        }
        gaps
    }
}

/// One position from each of `count` equal stretches of `0..len`. Even spacing suits sorted
/// draws, and the scatter within a stretch keeps periodic draws from matching the spacing.
pub(super) fn scattered(count: usize, len: usize) -> Vec<usize> {
    let stretch = len as f64 / count as f64;
    let mut state = 0u64;
    let position = |i: usize| {
        // Knuth's MMIX generator; its high bits are plenty for this.
        state = (state.wrapping_mul(6364136223846793005)).wrapping_add(1442695040888963407);
        let within = f64::from((state >> 32) as u32) / (1u64 << 32) as f64;
        (((i as f64 + within) * stretch) as usize).min(len - 1)
    };
    (0..count).map(position).collect()
}

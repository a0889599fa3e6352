//! Chooses, from a sample, the ranges of values that can be dropped unseen.

use crate::kernels::lanes::Lanes;
use crate::{Draws, Element};

/// A gap costs two comparisons a value, which dropping a smaller share does not repay.
const MIN_GAP: f64 = 0.04;
const MAX_SPANS: usize = 4;
/// Each span can have a run of ties on either side.
pub(super) const MAX_GAPS: usize = 2 * MAX_SPANS + 1;

/// Which rows to sample, and where in the sorted sample the gaps lie.
pub(super) struct Plan {
    pub sample: Vec<isize>,
    /// Where the wanted ranks lie between 0 and 1, ascending.
    shares: Vec<f64>,
    /// How many standard deviations of sampling error to allow for.
    margin: f64,
    /// The share of the values that is expected to be kept.
    pub kept: f64,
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

impl Span {
    /// Positions a little outside each end. If one holds the same value as its end, many do.
    fn beyond(&self, size: usize) -> [Option<usize>; 2] {
        let reach = (size / 64).max(2);
        [
            self.after.map(|at| at.saturating_sub(reach)),
            self.before.map(|at| (at + reach).min(size - 1)),
        ]
    }
}

/// The closed range `first..=last`, and how many values were dropped into it.
#[derive(Clone, Copy)]
pub(super) struct Gap<T> {
    pub first: T,
    pub last: T,
    pub dropped: usize,
}

/// The gaps of one column, ascending and disjoint. Those past `len` are empty.
#[derive(Clone, Copy)]
pub(super) struct Gaps<T> {
    pub all: [Gap<T>; MAX_GAPS],
    pub len: usize,
}

impl<T: Element> Gaps<T> {
    pub fn as_slice(&self) -> &[Gap<T>] {
        &self.all[..self.len]
    }

    /// Whether one gap starts at the lowest value and another ends at the highest.
    pub fn reach_both_ends(&self) -> bool {
        matches!(self.as_slice(), [low, .., high] if low.first == T::LOWEST && high.last == T::HIGHEST)
    }

    /// Adds a gap unless it is empty or does not lie above the others.
    fn push(&mut self, first: Option<T>, last: Option<T>) {
        if let (Some(first), Some(last)) = (first, last)
            && first <= last
            && self.len < MAX_GAPS
            && self.as_slice().last().is_none_or(|gap| gap.last < first)
        {
            (self.all[self.len].first, self.all[self.len].last) = (first, last);
            self.len += 1;
        }
    }
}

impl Plan {
    /// A plan for `ranks` among the draws.
    pub fn new<T: Element>(draws: &Draws<'_, T>, ranks: &[usize]) -> Self {
        let rows = draws.rows();
        let size = sample_size(rows, draws.columns());
        let share = |&rank: &usize| (rank as f64 + 0.5) / rows as f64;
        let mut plan = Self {
            sample: Vec::new(),
            shares: ranks.iter().map(share).collect(),
            // A miss costs a second look at the column, which matters more the longer it is.
            margin: (f64::from(rows.ilog2()) / 4.5).min(4.5),
            kept: 0.0,
            spans: Vec::new(),
        };
        plan.shares.sort_by(f64::total_cmp);
        plan.spans = plan.spans(size);
        plan.kept = 1.0 - plan.spans.iter().map(|span| span.share).sum::<f64>();
        plan.sample = draws.by_row().starts(scattered(size, rows));
        plan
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

    /// The gaps of the column whose sorted sample is in `lane`.
    pub fn gaps<T: Element>(&self, lanes: &Lanes<T>, lane: usize) -> Gaps<T> {
        let (size, sample) = (lanes.valid(lane), |at| lanes.get(lane, at));
        let empty = Gap {
            first: T::HIGHEST,
            last: T::LOWEST,
            dropped: 0,
        };
        let mut gaps = Gaps {
            all: [empty; MAX_GAPS],
            len: 0,
        };
        let spans = match size {
            len if len == self.sample.len() => &self.spans,
            len => &self.spans(len),
        };
        // A value that many draws share gets a gap to itself. They are dropped, and a rank that
        // falls there is still known.
        let tie = |at: Option<usize>, near: Option<usize>| {
            at.map(sample)
                .filter(|&value| near.map(sample) == Some(value))
        };
        for span in spans {
            let first = (span.after).map_or(Some(T::LOWEST), |at| sample(at).successor());
            let last = (span.before).map_or(Some(T::HIGHEST), |at| sample(at).predecessor());
            let [below, above] = span.beyond(size);
            let (tie_below, tie_above) = (tie(span.after, below), tie(span.before, above));
            gaps.push(tie_below, tie_below);
            gaps.push(first, last);
            gaps.push(tie_above, tie_above);
        }
        gaps
    }
}

/// Sorting a larger sample costs more and leaves fewer values to keep; this balances the two.
/// A vector of columns shares the cost of one sort.
pub(super) fn sample_size(rows: usize, columns: usize) -> usize {
    (columns.min(3) * rows.isqrt())
        .next_power_of_two()
        .min(8192)
}

/// One position from each of `count` equal stretches of `0..len`. Even spacing suits sorted
/// draws, and the scatter within a stretch keeps periodic draws from matching the spacing.
pub(super) fn scattered(count: usize, len: usize) -> impl Iterator<Item = usize> {
    let stretch = len as f64 / count as f64;
    let mut state = 0u64;
    let position = move |i: usize| {
        // Knuth's MMIX generator; its high bits are plenty for this.
        state = (state.wrapping_mul(6364136223846793005)).wrapping_add(1442695040888963407);
        let within = f64::from((state >> 32) as u32) / (1u64 << 32) as f64;
        (((i as f64 + within) * stretch) as usize).min(len - 1)
    };
    (0..count).map(position)
}

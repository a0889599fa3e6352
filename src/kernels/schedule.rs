//! How long the lists of a tournament are at each round.

use super::network::BASE;

/// Rows that a tournament reduces at a time, in the first-level cache.
pub(super) const CHUNK: usize = 256;

/// How many of the lowest and of the highest rows are wanted.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Depths([usize; 2]);

impl Depths {
    /// Deepens these to reach each of `ranks` among `len` rows from its nearer end.
    pub fn reaching(mut self, ranks: &[usize], len: usize) -> Self {
        for &rank in ranks {
            let (end, depth) = if rank < len / 2 {
                (0, rank + 1)
            } else {
                (1, len - rank)
            };
            self.0[end] = self.0[end].max(depth);
        }
        self
    }

    pub fn deepest(self) -> usize {
        self.0[0].max(self.0[1])
    }
}

/// The plan for both ends of a column of shuffled rows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Schedule {
    pub(super) rows: usize,
    /// Blocks of this many rows are sorted whole, and each end takes half.
    pub(super) shared: usize,
    /// For each end, bit `i` is set if a list that stands for 2^`i` rows is twice as long as one
    /// that stands for half as many.
    grows: [u64; 2],
}

impl Schedule {
    /// `None` if the depths are too great to save anything over a full sort.
    pub fn new(rows: usize, Depths(depths): Depths) -> Option<Self> {
        // A list that stands for a tenth of the rows holds about a tenth of the wanted values.
        // The square root of such a count has SD 1/2, and more lists are more chances to overflow.
        let fits = |wanted: usize, len: usize, covered: usize| {
            let (lists, expected) = (rows / covered, (wanted * covered) as f64 / rows as f64);
            let margin = 2.0 * ((len as f64 + 1.0).sqrt() - expected.sqrt());
            len >= wanted || (lists > 1 && margin >= 2.65 + 0.09 * f64::from(lists.ilog2()))
        };
        let sizes = (BASE.ilog2()..=CHUNK.ilog2()).map(|bits| 1 << bits);
        let shared = (sizes.take_while(|&size| size < rows))
            .find(|&size| depths.iter().all(|&wanted| fits(wanted, size / 2, size)))?;
        let grows = depths.map(|wanted| {
            let (mut len, mut grows) = (shared / 2, 0);
            for bits in shared.ilog2() + 1..=rows.next_power_of_two().ilog2() {
                if !fits(wanted, len, 1 << bits) {
                    (len, grows) = (2 * len, grows | 1 << bits);
                }
            }
            grows
        });
        Some(Self {
            rows,
            shared,
            grows,
        })
    }

    /// The length of one end's lists when each stands for `covered` rows, a power of two.
    #[inline(always)]
    pub(super) fn len(&self, end: usize, covered: usize) -> usize {
        (self.shared / 2) << (self.grows[end] & (2 * covered as u64 - 1)).count_ones()
    }
}

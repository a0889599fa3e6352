//! Whether sums over windows of batches vary as those of independent draws would. Windows that
//! overlap see a slow drift nearly as well as the lowest cosines do, for a few additions.

use std::sync::OnceLock;

use fearless_simd::{dispatch, f64x8, mask64x8, prelude::*};

use super::inflation::chi_square_limit;
use super::signs::{FEW_Z, LAG_Z};
use super::spectrum::MOST_BATCHES;
use crate::kernels::compare::first_bits;
use crate::runtime::simd::level;

/// Windows are this many batches long.
const WIDTHS: [usize; 3] = [1, 3, 10];
const LANES: usize = 8;

/// The running totals of some batches' sums.
pub(super) struct Windows {
    running: [f64; MOST_BATCHES + WIDTHS[2] + LANES],
    count: usize,
}

impl Windows {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            running: [0.0; _],
            count: 0,
        }
    }

    /// Adds a batch, given the sum of all the terms up to its end.
    #[inline(always)]
    pub fn push(&mut self, total: f64) {
        self.count += 1;
        self.running[self.count] = total;
    }

    /// Whether they vary too much or too little for independent terms with this sum of squares.
    /// The batches are taken as a ring.
    #[inline(always)]
    pub fn show_dependence(&mut self, squares: f64) -> bool {
        let (count, total) = (self.count, self.running[self.count]);
        for at in 1..WIDTHS[2] {
            self.running[count + at] = total + self.running[at];
        }
        let (running, limits) = (&self.running, limits(count));
        dispatch!(level(), simd => {
            let (mut shows, zero) = (false, f64x8::splat(simd, 0.0));
            for (width, [least, most]) in WIDTHS.into_iter().zip(limits) {
                let (mean, mut parts, mut at) = (total * width as f64 / count as f64, zero, 0);
                while at < count {
                    let start = f64x8::from_slice(simd, &running[at..at + LANES]);
                    let end = f64x8::from_slice(simd, &running[at + width..][..LANES]);
                    let present = mask64x8::from_bitmask(simd, first_bits(LANES.min(count - at)));
                    let window = present.select(end - start - mean, zero);
                    (parts, at) = (parts + window * window, at + LANES);
                }
                let found = parts.reduce_sum();
                shows |= (found < least * squares) | (found > most * squares);
            }
            shows
        })
    }
}

/// For each width, the range of the windows' sum of squares, as a multiple of that of the terms.
#[inline(always)]
fn limits(count: usize) -> &'static [[f64; 2]; 3] {
    static LIMITS: [OnceLock<[[f64; 2]; 3]>; MOST_BATCHES + 1] = [const { OnceLock::new() }; _];
    LIMITS[count].get_or_init(|| {
        WIDTHS.map(|width| {
            if 3 * width > count {
                return [0.0, f64::INFINITY];
            }
            // It is a weighted sum of chi-squares, with these sums of powers of the weights. One
            // chi-square with the same first three cumulants stands in for it.
            let (w, batches) = (width as f64, count as f64);
            let first = batches - w;
            let second = batches * (2.0 * w * w + 1.0) / (3.0 * w) - w * w;
            let third = batches * (0.55 * w * w + 0.25 + 0.2 / (w * w)) - w * w * w;
            let limit = |z| {
                let ratio = chi_square_limit(second.powi(3) / (third * third), z);
                (first + (ratio - 1.0) * second * second / third) * w / batches
            };
            [
                if width == 1 && count >= 16 {
                    limit(-LAG_Z)
                } else {
                    0.0
                },
                limit(FEW_Z),
            ]
        })
    })
}

//! Normal scores: what each rank would be worth if the draws were normal.

use crate::Result;
use crate::runtime::{memory, threads};

/// The coefficients of two polynomials, highest first.
struct Ratio {
    above: [f64; 8],
    below: [f64; 8],
}

impl Ratio {
    fn at(&self, x: f64) -> f64 {
        let value = |terms: &[f64; 8]| terms.iter().fold(0.0, |sum, term| sum * x + term);
        value(&self.above) / value(&self.below)
    }
}

// Wichura's algorithm AS 241 (1988), which is good to 1e-16.
const CENTRE: Ratio = Ratio {
    above: [
        2509.0809287301227,
        33430.57558358813,
        67265.7709270087,
        45921.95393154987,
        13731.69376550946,
        1971.5909503065513,
        133.14166789178438,
        3.3871328727963665,
    ],
    below: [
        5226.495278852854,
        28729.085735721943,
        39307.89580009271,
        21213.794301586597,
        5394.196021424751,
        687.1870074920579,
        42.31333070160091,
        1.0,
    ],
};
const TAIL: Ratio = Ratio {
    above: [
        0.0007745450142783414,
        0.022723844989269184,
        0.2417807251774506,
        1.2704582524523684,
        3.6478483247632045,
        5.769497221460691,
        4.630337846156546,
        1.4234371107496835,
    ],
    below: [
        1.0507500716444169e-09,
        0.0005475938084995345,
        0.015198666563616457,
        0.14810397642748008,
        0.6897673349851,
        1.6763848301838038,
        2.053191626637759,
        1.0,
    ],
};

/// The normal quantile for `p` from 1e-10, which is under any rank's, up to a half.
fn lower_normal_quantile(p: f64) -> f64 {
    let offset = p - 0.5;
    if offset >= -0.425 {
        offset * CENTRE.at(0.180625 - offset * offset)
    } else {
        -TAIL.at((-libm::log(p)).sqrt() - 1.6)
    }
}

/// Blom's score for each rank among `n` values, counted from 0 and doubled: tied values can share
/// a rank that ends in a half. The table serves every column.
pub(super) fn normal_scores(n: usize) -> Result<Vec<f64>> {
    /// A quantile costs about as much as this many comparisons.
    const WORK: usize = 40;
    let mut scores = memory::with_capacity(2 * n)?;
    memory::extend(&mut scores, std::iter::repeat_n(0.0, n))?;
    let mut scores = threads::fill(scores, WORK, |(): &mut (), first, scores| {
        for (doubled, score) in (first..).zip(scores) {
            *score = lower_normal_quantile((doubled as f64 / 2.0 + 0.625) / (n as f64 + 0.25));
        }
        Ok(())
    })?;
    // The upper half mirrors the lower, around the score of 0 that ends it.
    scores.extend_from_within(..n.saturating_sub(1));
    scores[n..].reverse();
    scores[n..].iter_mut().for_each(|score| *score = -*score);
    Ok(scores)
}

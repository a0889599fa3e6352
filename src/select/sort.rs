//! Sorting one list, wholly or only at its ends.

use super::place;
use crate::Result;
use crate::kernels::partition::{keep_outside, partition};
use crate::kernels::sort::{BLOCK, sort_block};
use crate::runtime::memory::Scratch;
use crate::runtime::threads;

/// Sorting a value costs about as much as this many comparisons.
const WORK: usize = 16;
/// The ends of a list are estimated from one value in this many.
const THINNING: usize = 16;
/// A sample's estimate is moved inwards by this many of its SDs, so it rarely falls short.
const MARGIN: f64 = 2.0;

/// Sorts values that hold no NaN. Selection cuts a long list into blocks that fill the network
/// exactly, and brings its bound on the time with it.
pub(crate) fn sort(values: &mut [f64], scratch: &mut Scratch<f64>) -> Result<()> {
    let len = values.len();
    if len <= BLOCK {
        sort_block(values, scratch);
        return Ok(());
    }
    place(values, (BLOCK..len).step_by(BLOCK))?;
    let sort_one = |scratch: &mut Scratch<f64>, block: &mut [f64]| {
        sort_block(block, scratch);
        Ok(())
    };
    threads::map(values.chunks_mut(BLOCK), WORK * len, sort_one).map(drop)
}

/// Puts the `low` lowest and the `high` highest of values that hold no NaN where they would be if
/// `to` were a sorted copy. What lies between them is unspecified.
pub(crate) fn sort_ends(
    values: &[f64],
    [low, high]: [usize; 2],
    to: &mut [f64],
    scratch: &mut Scratch<f64>,
) -> Result<()> {
    let len = values.len();
    if len >= 32 * THINNING && low + high <= len / 3 {
        let limits = estimate_limits(values, [low, high], scratch);
        let kept = keep_outside(values, limits, to);
        let front = partition(&mut to[..kept], limits[0]);
        if front >= low && kept - front >= high {
            sort(&mut to[..front], scratch)?;
            sort(&mut to[front..kept], scratch)?;
            to.copy_within(kept - high..kept, len - high);
            return Ok(());
        }
    }
    to.copy_from_slice(values);
    sort(to, scratch)
}

/// Two values beyond which there are probably a few more than are `wanted` at each end.
fn estimate_limits(values: &[f64], wanted: [usize; 2], scratch: &mut Scratch<f64>) -> [f64; 2] {
    let (len, mut sample) = (values.len(), [0.0; 512]);
    let size = sample.len().min((len / THINNING).next_power_of_two());
    let step = len / size;
    for (slot, &value) in sample[..size].iter_mut().zip(values.iter().step_by(step)) {
        *slot = value;
    }
    sort_block(&mut sample[..size], scratch);
    let [low, high] = wanted.map(|wanted| {
        let expected = wanted as f64 * size as f64 / len as f64;
        (wanted > 0).then(|| ((expected + MARGIN * expected.sqrt()) as usize + 1).min(size - 1))
    });
    [
        low.map_or(f64::NEG_INFINITY, |depth| sample[depth]),
        high.map_or(f64::INFINITY, |depth| sample[size - 1 - depth]),
    ]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{at_every_level, cases, config};

    proptest! {
        #![proptest_config(config(200))]

        #[test]
        fn sorts_agree_with_the_standard_one(case in cases(1..10_000usize, Just(1))) {
            let mut values = case.column::<f64>(0);
            values.retain(|value| !value.is_nan());
            let mut expected = values.clone();
            expected.sort_by(f64::total_cmp);
            let (len, seed) = (values.len(), case.seed as usize);
            let (low, high) = (seed % (len / 4 + 1), seed / 7 % (len / 4 + 1));
            at_every_level(|| {
                let (mut found, scratch) = (values.clone(), &mut Scratch::default());
                sort_ends(&values, [low, high], &mut found, scratch).unwrap();
                assert_eq!(found[..low], expected[..low]);
                assert_eq!(found[len - high..], expected[len - high..]);
                found.copy_from_slice(&values);
                sort(&mut found, scratch).unwrap();
                assert_eq!(found, expected);
            });
        }
    }
}

use proptest::prelude::*;

use super::Dependence;
use super::assessment::Assessment;
use super::bits::Bits;
use super::design::Design;
use super::folds;
use super::marks::Marks;
use super::plan::divisors;
use super::word::{Sink, Word};
use crate::kernels::compare::WORD;

/// 1 is within, 0 is not, and NaN is missing.
fn indicator(lengths: std::ops::Range<usize>) -> impl Strategy<Value = Vec<f64>> {
    let with = |missing| prop_oneof![9 => Just(0.0), 5 => Just(1.0), 1 => Just(missing)];
    prop_oneof![Just(0.0), Just(f64::NAN)]
        .prop_flat_map(move |missing| prop::collection::vec(with(missing), lengths.clone()))
}

fn bits(values: &[f64]) -> Bits {
    let mut bits = Bits::default();
    for values in values.chunks(WORD) {
        let word = |wanted| {
            values
                .iter()
                .rfold(0, |word, &it| word << 1 | u64::from(it == wanted))
        };
        bits.push(Word {
            below: word(0.0),
            within: word(1.0),
            above: 0,
            len: values.len(),
        });
    }
    bits
}

fn centred(values: &[f64], share: f64) -> Vec<f64> {
    values
        .iter()
        .map(|it| if it.is_nan() { 0.0 } else { it - share })
        .collect()
}

proptest! {
    #[test]
    fn agreement_is_a_sum_of_products(values in indicator(50..3000), lag in 0..1500usize, pairs in 0..4000usize) {
        let bits = bits(&values);
        let marks = Marks::from(&bits);
        let terms = centred(&values, marks.share());
        let used = pairs.min(values.len().saturating_sub(lag)) / WORD * WORD;
        let expected: f64 = (0..used).map(|at| terms[at] * terms[at + lag]).sum();
        prop_assert!((marks.agreement(lag, pairs).excess - expected).abs() < 1e-9);
    }

    #[test]
    fn folds_sum_each_place_of_the_period(values in indicator(50..40_000), period in 1..300usize) {
        let bits = bits(&values);
        let marks = Marks::from(&bits);
        let terms = centred(&values, marks.share());
        for (place, found) in folds::of_marks(&marks, period)?.into_iter().enumerate() {
            let expected: f64 = terms.iter().skip(place).step_by(period).sum();
            prop_assert!((found - expected).abs() < 1e-6);
        }
    }

    #[test]
    fn a_difference_of_indicators_is_the_mean_of_their_differences(
        first in indicator(900..901),
        second in indicator(900..901),
        dependence in prop_oneof![Just(Dependence::Independent), Just(Dependence::Mcmc)],
    ) {
        let design = Design::flat(dependence, first.len());
        let found = Assessment::of_difference(&bits(&first).into(), &bits(&second).into(), &design)?.estimate();
        let differences = first.iter().zip(&second).map(|(a, b)| a - b).collect();
        let expected = Assessment::of_mean(differences, &design)?.estimate();
        for [found, expected] in [[found.value, expected.value], [found.se, expected.se], [found.df, expected.df]] {
            prop_assert!((found - expected).abs() < 1e-9);
        }
    }

    #[test]
    fn divisors_are_all_found(n in 1..5000usize, most in 0..5000usize) {
        let expected = (2..n).filter(|&it| it <= most && n.is_multiple_of(it));
        prop_assert_eq!(divisors(n, most), Vec::from_iter(expected));
    }
}

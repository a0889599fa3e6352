//! The statistics against plain loops, in every layout and at every vector level.

use proptest::prelude::*;

use super::columns::moments::{Reading, summarise};
use crate::testing::{Case, Layout, Pattern, any_shape, at_every_level, config, with_some_type};
use crate::*;

fn check_deviations<T: Element>(case: &Case) {
    let center: Vec<f64> = (0..case.columns).map(|c| c as f64 * 0.37).collect();
    let scale: Vec<f64> = (0..case.columns).map(|c| 49.0 / (c + 1) as f64).collect();
    let deviation = |row, c: usize| (case.value::<T>(row, c).to_f64() - center[c]).abs() / scale[c];
    let maximum = |row| {
        (0..case.columns)
            .map(|c| deviation(row, c))
            .max_by(f64::total_cmp)
    };
    let expected: Vec<f64> = (0..case.rows).filter_map(maximum).collect();
    let finite = expected.iter().all(|maximum| maximum.is_finite());
    case.view::<T, _>(|draws| {
        at_every_level(|| {
            let found = max_deviation(draws, &center, &scale).ok();
            assert_eq!(found.as_ref(), finite.then_some(&expected));
        });
    });
}

fn check_moments<T: Element>(case: &Case) {
    let in_rows = Case {
        layout: Layout::Rows,
        ..case.clone()
    };
    let first = in_rows.view::<T, _>(|draws| summarise(draws, Reading::default()).unwrap());
    for (column, summary) in first.iter().enumerate() {
        let values: Vec<f64> = case
            .column::<T>(column)
            .into_iter()
            .map(T::to_f64)
            .collect();
        let n = values.len() as f64;
        let mean = values.iter().sum::<f64>() / n;
        let sd = (values.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / (n - 1.0)).sqrt();
        assert_eq!(summary.mean.is_finite(), mean.is_finite());
        if sd.is_finite() {
            assert!((summary.mean - mean).abs() <= 1e-11 * (mean.abs() + sd));
            assert!((summary.sd - sd).abs() <= 1e-10 * sd);
            let constant = values.iter().all(|&value| value == values[0]);
            assert_eq!(summary.constant, constant.then_some(values[0]));
        }
    }
    case.view::<T, _>(|draws| {
        at_every_level(|| {
            assert_eq!(
                format!("{:?}", summarise(draws, Reading::default()).unwrap()),
                format!("{first:?}")
            )
        });
    });
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn deviations_are_correctly_rounded(case in any_shape()) {
        with_some_type!(case.seed, check_deviations(&case));
    }

    #[test]
    fn moments_have_the_same_bits_everywhere(case in any_shape()) {
        with_some_type!(case.seed, check_moments(&case));
    }
}

#[test]
fn views_that_leave_their_data_are_refused() {
    let data = [0.0; 6];
    assert!(Draws::strided(&data, &[2, 3], &[3, 1], &[0]).is_ok());
    assert!(Draws::strided(&data, &[2, 3], &[-3, -1], &[0]).is_ok());
    assert!(Draws::strided(&data, &[2, 3], &[4, 1], &[0]).is_err());
    assert!(Draws::strided(&data, &[3, 3], &[isize::MAX, 1], &[0]).is_err());
    assert!(Draws::strided(&data, &[2, 3], &[3, 1], &[2]).is_err());
    assert!(Draws::strided(&data, &[1 << 20, 1 << 20], &[0, 0], &[0]).is_err());
}

#[test]
fn the_first_nan_is_named_by_its_place_in_the_array() {
    let case = Case {
        rows: 3000,
        columns: 20,
        patterns: vec![Pattern::Random, Pattern::WithNan(1000)],
        layout: Layout::Spaced,
        seed: 5,
    };
    let cells = (0..case.rows).flat_map(|row| (0..case.columns).map(move |column| (row, column)));
    let nan: Vec<_> = cells
        .filter(|&(r, c)| case.value::<f64>(r, c).is_nan())
        .collect();
    let found =
        case.view::<f64, _>(|d| quantiles(d, &[0.5], Method::Linear, None, Some(NanPolicy::Raise)));
    let expected = format!(
        "{} values are NaN or masked, the first at index {:?};",
        nan.len(),
        nan[0]
    );
    assert!(found.unwrap_err().to_string().starts_with(&expected));
}

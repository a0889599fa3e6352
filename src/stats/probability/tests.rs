//! Counts against plain loops, and every way of counting against the others.

use proptest::prelude::*;

use crate::kernels::compare::has_missing;
use crate::stats::source::Read;
use crate::testing::{Case, any_shape, at_every_level, config, with_some_type};
use crate::*;

const OMIT: Sampling = Sampling {
    dependence: Dependence::Auto,
    groups: None,
    chains: Chains::Equal(1),
    weights: None,
    nan_policy: NanPolicy::Omit,
};

fn tallies(found: Result<Vec<Probability>>) -> Option<Vec<[usize; 4]>> {
    let counts = found.ok()?.into_iter().map(|found| found.counts);
    Some(
        counts
            .map(|c| [c.below, c.within, c.above, c.omitted])
            .collect(),
    )
}

/// Each pass of `limits` is a lower limit and a width, and every second column's is moved up.
fn check_counts<T: Element>(case: &Case, limits: &[(i32, i32)], closed: Closed) {
    let cells = limits.len() * case.columns;
    let limit = |cell: usize, widths: i32| {
        let (lower, width) = limits[cell / case.columns];
        f64::from(lower + widths * width) + (cell % case.columns % 2) as f64
    };
    let [lower, upper] = [0, 1].map(|widths| Vec::from_iter((0..cells).map(|i| limit(i, widths))));
    let columns: Vec<Vec<T>> = (0..case.columns).map(|c| case.column(c)).collect();
    let side = |row: usize, cell: usize| match columns[cell % case.columns][row].to_f64() {
        value if value.is_nan() => 3,
        value if value < lower[cell] || (value == lower[cell] && !closed.lower) => 0,
        value if value > upper[cell] || (value == upper[cell] && !closed.upper) => 2,
        _ => 1,
    };
    let expected = |times: usize| {
        let curves = (0..cells).step_by(times).map(|first| {
            let has_values = |cell: &usize| (0..case.rows).any(|row| side(row, *cell) < 3);
            let (mut sides, cells) = (
                [0; 4],
                Vec::from_iter((first..first + times).filter(has_values)),
            );
            for row in 0..case.rows {
                let ever = |wanted: &usize| cells.iter().any(|&i| side(row, i) == *wanted);
                sides[[3, 0, 2]
                    .into_iter()
                    .find(ever)
                    .unwrap_or(if cells.is_empty() { 3 } else { 1 })] += 1;
            }
            sides
        });
        Some(Vec::from_iter(curves)).filter(|all| all.iter().any(|sides| sides[3] < case.rows))
    };
    let part = (2..=case.columns).find(|&times| case.columns.is_multiple_of(times));
    let expected = [1, part.unwrap_or(1), case.columns].map(|times| (times, expected(times)));
    let [low, high] = [&lower, &upper].map(|limits| Some(Numbers::Floats(limits)));
    let target = Target::new(low, high, closed, cells).unwrap();
    case.view::<T, _>(|draws| {
        at_every_level(|| {
            for (times, expected) in &expected {
                let found = curve_probability(draws, &target, *times, &OMIT);
                assert_eq!(&tallies(found), expected);
            }
            assert_eq!(
                has_missing(&columns[0]),
                columns[0].iter().any(|it| it.is_missing())
            );
            let cut = case.seed as usize / 7 % case.rows;
            let mut counter = Counter::default();
            for rows in [0..cut, cut..cut, cut..case.rows] {
                let chunk = draws.with_rows(rows.collect());
                let more = Counter::of(&chunk, &target, NanPolicy::Omit).unwrap();
                counter.merge(&more).unwrap();
                counter = Counter::from_state(&counter.state().unwrap()).unwrap();
            }
            assert_eq!(
                (counter.draws(), counter.shape()),
                (case.rows, &[case.columns][..])
            );
            assert_eq!(
                tallies(counter.probabilities(Dependence::Auto)),
                expected[0].1
            );
            if let Some(few) = Probability::of_few(&columns[0], &target) {
                let draws = Draws::from_slice(&columns[0]).unwrap();
                let found = target_probability(&draws, &target, &OMIT).unwrap();
                assert_eq!(format!("{few:?}"), format!("{:?}", found[0]));
            }
        });
    });
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn counts(
        case in any_shape(),
        limits in prop::collection::vec((-5..10, prop_oneof![0..4, 0..1_000_000]), 1..4),
        (lower, upper) in any::<(bool, bool)>(),
    ) {
        with_some_type!(case.seed, check_counts(&case, &limits, Closed { lower, upper }));
    }
}

fn count<T: Element>(values: &[T], limits: [Option<Numbers>; 2], closed: &str) -> [usize; 4] {
    let target = Target::new(limits[0], limits[1], closed.parse().unwrap(), 1).unwrap();
    tallies(target_probability(
        &Draws::from_slice(values).unwrap(),
        &target,
        &OMIT,
    ))
    .unwrap()[0]
}

#[test]
fn limits_at_and_past_the_ends_of_a_type() {
    let (ends, infinite) = (
        [i64::MIN, 0, i64::MAX],
        [f64::NEG_INFINITY, 0.0, f64::INFINITY],
    );
    let (least, most) = (
        Some(Numbers::Signed(&ends[..1])),
        Some(Numbers::Signed(&ends[2..])),
    );
    let (under, over) = (Some((-1e19).into()), Some(Numbers::Unsigned(&[u64::MAX])));
    assert_eq!(count(&ends, [least, most], "both"), [0, 3, 0, 0]);
    assert_eq!(count(&ends, [least, most], "left"), [0, 2, 1, 0]);
    assert_eq!(count(&ends, [most, None], "right"), [3, 0, 0, 0]);
    assert_eq!(count(&ends, [None, least], "left"), [0, 0, 3, 0]);
    assert_eq!(count(&ends, [over, None], "both"), [3, 0, 0, 0]);
    assert_eq!(count(&ends, [None, under], "both"), [0, 0, 3, 0]);
    assert_eq!(count(&ends, [under, over], "neither"), [0, 3, 0, 0]);
    assert_eq!(count(&infinite, [None, None], "neither"), [0, 3, 0, 0]);
}

#[test]
fn limits_of_every_kind_read_as_floats() {
    let (lower, upper) = (&mut Vec::new(), &mut Vec::new());
    for limits in [
        Numbers::Signed(&[1, 2, 2]),
        Numbers::Floats(&[1.0, 2.0, 2.0]),
        2.0.into(),
    ] {
        let target = Target::new(None, Some(limits), Closed::BOTH, 3).unwrap();
        let expected = (&[f64::NEG_INFINITY; 2][..], &[2.0; 2][..]);
        assert_eq!(target.floats(1..3, lower, upper), expected);
    }
}

#[test]
fn bad_targets_and_merges_are_refused() {
    let target = |lower, upper, cells| {
        let [lower, upper] = [lower, upper].map(|limits| Some(Numbers::Floats(limits)));
        Target::new(lower, upper, Closed::BOTH, cells)
    };
    assert!(target(&[0.0, 2.0], &[1.0, 1.0], 2).is_err());
    assert!(target(&[0.0, f64::NAN], &[1.0, 1.0], 2).is_err());
    assert!(target(&[0.0], &[1.0, 1.0], 2).is_err());
    let [over, under] = [&[(1 << 60) + 1], &[1 << 60]].map(|it| Some(Numbers::Signed(it)));
    assert!(Target::new(over, under, Closed::BOTH, 1).is_err());
    let counter = |columns, cells| {
        let target = Target::new(None, None, Closed::BOTH, cells)?;
        Counter::of(
            &Draws::from_rows(&[1.0; 6], 1, columns)?,
            &target,
            NanPolicy::Raise,
        )
    };
    assert!(counter(2, 3).is_err());
    let mut first = counter(2, 2).unwrap();
    let before = first.state();
    assert!(first.merge(&counter(1, 2).unwrap()).is_err());
    assert!(first.merge(&counter(2, 4).unwrap()).is_err());
    assert_eq!(format!("{:?}", first.state()), format!("{before:?}"));
    assert!(Counter::default().probabilities(Dependence::Auto).is_err());
    let (nan, any) = ([1.0, f64::NAN], target(&[0.0], &[1.0], 1).unwrap());
    assert!(Counter::of(&Draws::from_slice(&nan).unwrap(), &any, NanPolicy::Raise).is_err());
}

#[test]
fn only_the_column_that_runs_in_streaks_loses_precision() {
    let (rows, columns, streaky) = (20_000, 9, 7);
    let value = |at: usize| match at % columns {
        column if column == streaky => (crate::testing::mix((at / columns / 50) as u64) % 2) as f64,
        0 => (at / columns) as f64 / rows as f64,
        _ => (crate::testing::mix(at as u64) % 2) as f64,
    };
    let values: Vec<f64> = (0..rows * columns).map(value).collect();
    let draws = Draws::from_rows(&values, rows, columns).unwrap();
    let target = Target::new(Some(0.5.into()), None, Closed::BOTH, 2 * columns).unwrap();
    let counter = Counter::of(&draws, &target, NanPolicy::Raise).unwrap();
    let whole = target_probability(&draws, &target, &OMIT);
    for found in [whole, counter.probabilities(Dependence::Auto)] {
        for (cell, found) in found.unwrap().into_iter().enumerate() {
            let time = rows as f64 / found.estimate.ess;
            let expected = if cell % columns == streaky {
                25.0..100.0
            } else {
                1.0..1.001
            };
            assert!(expected.contains(&time), "cell {cell} has time {time}");
        }
    }
}

#[test]
fn a_curve_of_equal_times_has_the_error_of_one() {
    let values: Vec<f64> = (0..9000)
        .map(|row| (crate::testing::mix(row / 9) % 2) as f64)
        .collect();
    let estimate = |times| {
        let draws = Draws::strided(&values, &[values.len(), times], &[1, 0], &[0]).unwrap();
        let target = Target::new(Some(0.5.into()), None, Closed::BOTH, times).unwrap();
        curve_probability(&draws, &target, times, &OMIT).unwrap()[0].estimate
    };
    assert!(estimate(1).dependent);
    assert_eq!(estimate(3), estimate(1));
}

#[test]
fn a_short_stream_in_runs_of_four_is_worth_about_a_quarter() {
    let values: Vec<f64> = (0..800)
        .map(|row| (crate::testing::mix(row / 4) % 2) as f64)
        .collect();
    let target = Target::new(Some(0.5.into()), None, Closed::BOTH, 1).unwrap();
    let counter = Counter::of(
        &Draws::from_slice(&values).unwrap(),
        &target,
        NanPolicy::Raise,
    );
    let found = counter.unwrap().probabilities(Dependence::Mcmc).unwrap();
    let time = 800.0 / found[0].estimate.ess;
    assert!((2.5..6.5).contains(&time), "{time}");
}

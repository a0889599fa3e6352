//! Every route, and every fallback, against a sort.

use proptest::prelude::*;

use super::quickselect::select_within;
use super::{gaps, network, sampled, select, sieve};
use crate::layout::{Block, Scanner};
use crate::testing::{Case, Layout, Pattern, at_every_level, cases, config, with_some_type};
use crate::{Draws, Element, nearest_rank};

fn check<T: Element>(draws: &Draws<'_, T>, columns: Vec<Vec<T>>, probabilities: &[f64]) {
    let ranks = |n| probabilities.iter().map(move |&p| nearest_rank(p, n) - 1);
    let sorted = columns.into_iter().map(|mut column| {
        column.retain(|value| !value.is_missing());
        column.sort_by(T::order);
        column
    });
    let sorted: Vec<Vec<T>> = sorted.collect();
    at_every_level(|| {
        let found = select(draws, &|n, to| to.extend(ranks(n))).unwrap();
        for (column, values) in found.values.chunks(probabilities.len()).enumerate() {
            let sorted = &sorted[column];
            assert_eq!(found.valid[column], sorted.len(), "column {column}");
            if !sorted.is_empty() {
                let expected: Vec<T> = ranks(sorted.len()).map(|rank| sorted[rank]).collect();
                assert_eq!(values, expected, "column {column}");
            }
        }
    });
}

fn check_case<T: Element>(case: &Case, probabilities: &[f64]) {
    let columns = (0..case.columns).map(|column| case.column(column));
    case.view::<T, _>(|draws| check(draws, columns.collect(), probabilities));
}

fn probabilities() -> impl Strategy<Value = Vec<f64>> {
    prop_oneof![
        3 => (0.0..0.17).prop_map(|tail| vec![tail, 1.0 - tail]),
        1 => Just(vec![0.025, 0.5, 0.975]),
        1 => Just(vec![1.0, 0.0]),
        2 => prop::collection::vec(0.0..=1.0, 1..4),
        1 => prop::collection::vec(0.0..=1.0, 4..25),
    ]
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn short_columns(case in cases(1..700usize, 1..40usize), p in probabilities()) {
        with_some_type!(case.seed, check_case(&case, &p));
    }

    #[test]
    fn middling_columns(case in cases(700..9000usize, 1..20usize), p in probabilities()) {
        with_some_type!(case.seed, check_case(&case, &p));
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn long_columns(case in cases(20_000..250_000usize, 1..10usize), p in probabilities()) {
        with_some_type!(case.seed, check_case(&case, &p));
    }

    #[test]
    fn many_columns(case in cases(20..900usize, 500..1200usize), p in probabilities()) {
        with_some_type!(case.seed, check_case(&case, &p));
    }
}

/// Checks columns that are all `values`, side by side.
fn check_copies(values: &[f64], copies: usize, probabilities: &[f64]) {
    let draws = Draws::strided(values, &[values.len(), copies], &[1, 0], &[0]).unwrap();
    check(&draws, vec![values.to_vec(); copies], probabilities);
}

/// A shortcut that never works still gives right answers, so this looks at the shortcut itself.
#[test]
fn the_sieve_drops_most_of_ordinary_columns_and_no_wanted_rank() {
    use Pattern::*;
    let patterns = vec![
        Random,
        Ascending,
        Periodic(16),
        FewValues(5),
        Constant,
        WithNan(100),
    ];
    let (rows, columns, layout) = (50_000, patterns.len(), Layout::Rows);
    let case = Case {
        rows,
        columns,
        patterns,
        layout,
        seed: 1,
    };
    let ranks = |n| [0.025, 0.975].map(|p| nearest_rank(p, n) - 1);
    case.view::<f64, _>(|draws| {
        at_every_level(|| {
            let plan = gaps::Plan::new(draws, &ranks(rows));
            let gaps = sampled::find_gaps(draws, &plan, 0..columns, 0).unwrap();
            let (lines, items, scanner) = (0..rows, 0..columns, &mut Scanner::default());
            let all = sieve::sieve(draws, &Block { lines, items }, &gaps, plan.kept, scanner);
            for (column, mut sieved) in all.unwrap().into_iter().enumerate() {
                let ranks = ranks(sieved.remove_missing());
                assert!(sieved.kept.len() < rows / 7, "column {column}");
                assert!(sampled::locate(&sieved, &ranks, &mut Vec::new()).is_some());
            }
        });
    });
}

#[test]
fn a_sample_that_misleads_is_caught() {
    for (rows, copies) in [(20_000, 1), (20_000, 9), (400_000, 1), (400_000, 9)] {
        let mut values: Vec<f64> = (0..rows).map(|row| row as f64).collect();
        for (index, row) in gaps::scattered(gaps::sample_size(rows, copies), rows).enumerate() {
            values[row] = -(index as f64);
        }
        check_copies(&values, copies, &[0.5]);
        check_copies(&values, copies, &[0.025, 0.975]);
    }
}

#[test]
fn a_rank_in_the_last_of_the_most_gaps_is_found() {
    // Each rank lies between two runs of ties, and every run gets a gap.
    let values: Vec<f64> = (0..400_000).map(|row| f64::from(row / 20_000)).collect();
    check_copies(&values, 3, &[0.25, 0.5, 0.7501]);
}

#[test]
fn a_tournament_whose_extremes_all_meet_early_is_caught() {
    for rows in [200, 1000, 1203] {
        let mut values = vec![0.0; rows];
        for (rank, row) in network::shuffled(rows).enumerate() {
            values[row] = rank as f64;
        }
        check_copies(&values, 9, &[0.025, 0.975]);
    }
}

#[test]
fn quickselect_finishes_when_its_budget_runs_out() {
    let shuffled = network::shuffled(5000).map(|value| (value / 2) as f64);
    let values: Vec<f64> = shuffled.collect();
    for mut budget in [0, 5000, 9000] {
        let (mut values, ranks) = (values.clone(), [0, 17, 2500, 2501, 4999]);
        select_within(&mut values, &mut ranks.clone(), &mut budget).unwrap();
        assert_eq!(
            ranks.map(|rank| values[rank]),
            [0.0, 8.0, 1250.0, 1250.0, 2499.0]
        );
    }
}

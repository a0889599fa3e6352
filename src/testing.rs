//! Inputs for the tests: named patterns of values, in every layout and at every vector level.

use std::sync::{Mutex, PoisonError};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{Draws, Element, Number, cap_simd_level, set_num_threads, simd_levels};

/// Seeded and quick, unless `PROPTEST_CASES` or `PROPTEST_RNG_SEED` says otherwise.
pub fn config(cases: u32) -> Config {
    let mut config = Config {
        failure_persistence: None,
        ..Config::default()
    };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config
}

/// Runs `test` at each vector level of this CPU, with a different number of threads for each.
pub fn at_every_level(mut test: impl FnMut()) {
    static SETTINGS: Mutex<()> = Mutex::new(());
    let _settings = SETTINGS.lock().unwrap_or_else(PoisonError::into_inner);
    for (index, level) in simd_levels().into_iter().rev().enumerate() {
        cap_simd_level(level).unwrap();
        set_num_threads([3, 1, 2, 5][index]).unwrap();
        test();
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Pattern {
    Random,
    Ascending,
    Descending,
    OrganPipe,
    Periodic(usize),
    FewValues(u64),
    MostlyZero,
    Constant,
    WithInfinities,
    WithNan(u64),
}

#[derive(Clone, Copy, Debug)]
pub enum Layout {
    Rows,
    Columns,
    Reversed,
    Spaced,
}

/// An array whose columns take the patterns in turn.
#[derive(Clone, Debug)]
pub struct Case {
    pub rows: usize,
    pub columns: usize,
    pub patterns: Vec<Pattern>,
    pub layout: Layout,
    pub seed: u64,
}

pub fn cases(
    rows: impl Strategy<Value = usize>,
    columns: impl Strategy<Value = usize>,
) -> impl Strategy<Value = Case> {
    use {Layout::*, Pattern::*};
    let pattern = prop_oneof![
        3 => Just(Random),
        3 => prop::sample::select(&[Ascending, Descending, OrganPipe, MostlyZero, Constant, WithInfinities]),
        1 => (2..70usize).prop_map(Periodic),
        1 => (2..40u64).prop_map(FewValues),
        1 => prop::sample::select(&[1, 2, 10, 100, 1000]).prop_map(WithNan),
    ];
    let layout = prop::sample::select(&[Rows, Rows, Columns, Reversed, Spaced]);
    let patterns = prop::collection::vec(pattern, 1..4);
    (rows, columns, patterns, layout, any::<u64>()).prop_map(
        |(rows, columns, patterns, layout, seed)| Case {
            rows,
            columns,
            patterns,
            layout,
            seed,
        },
    )
}

/// Mostly small arrays, and a few that are wide, long or large enough to share.
pub fn any_shape() -> impl Strategy<Value = Case> {
    prop_oneof![
        20 => cases(1..300usize, 1..40usize),
        2 => cases(1..100usize, 500..1100usize),
        1 => cases(150_000..200_000usize, 4..9usize),
        1 => cases(1000..1200usize, 1000..1100usize),
    ]
}

pub(crate) use crate::runtime::mix;

impl Case {
    pub fn value<T: Element>(&self, row: usize, column: usize) -> T {
        let cell = (row * self.columns + column) as u64;
        let random = mix(self
            .seed
            .wrapping_add(cell.wrapping_mul(0x9e37_79b9_7f4a_7c15)));
        let value = match self.patterns[column % self.patterns.len()] {
            Pattern::Ascending => row as u64,
            Pattern::Descending => (self.rows - row) as u64,
            Pattern::OrganPipe => row.min(self.rows - row) as u64,
            Pattern::Periodic(period) => (row % period) as u64 * 1000 + random % 500,
            Pattern::FewValues(values) => random % values,
            Pattern::MostlyZero if random % 10 < 7 => 0,
            Pattern::Constant => 7,
            Pattern::WithInfinities if random.is_multiple_of(9) => return T::LOWEST,
            Pattern::WithInfinities if random % 9 == 1 => return T::HIGHEST,
            Pattern::WithNan(one_in) if random.is_multiple_of(one_in) => {
                return T::NAN.unwrap_or_default();
            }
            _ => random >> 44,
        };
        T::neighbours(Number::Integer(i128::from(value) - 3))
            .1
            .unwrap()
    }

    pub fn column<T: Element>(&self, column: usize) -> Vec<T> {
        (0..self.rows).map(|row| self.value(row, column)).collect()
    }

    /// Lays the values out in memory and shows `test` the view of them.
    pub fn view<T: Element, R>(&self, test: impl FnOnce(&Draws<'_, T>) -> R) -> R {
        let (rows, columns) = (self.rows as isize, self.columns as isize);
        let strides = match self.layout {
            Layout::Rows => [columns, 1],
            Layout::Columns => [1, rows],
            Layout::Reversed => [-columns - 3, 1],
            Layout::Spaced => [2 * columns + 1, -2],
        };
        let shape = [self.rows, self.columns];
        let (origin, span) = Draws::<T>::extent(&shape, &strides);
        let mut data = vec![T::NAN.unwrap_or(T::HIGHEST); span];
        for row in 0..rows {
            for column in 0..columns {
                let at = origin as isize + row * strides[0] + column * strides[1];
                data[at as usize] = self.value(row as usize, column as usize);
            }
        }
        test(&Draws::strided(&data, &shape, &strides, &[0]).unwrap())
    }
}

/// Calls a generic function with one of the four element types, chosen by a number.
macro_rules! with_some_type {
    ($choice:expr, $function:ident($($argument:expr),*)) => {
        match $choice % 6 {
            0 => $function::<i64>($($argument),*),
            1 => $function::<u64>($($argument),*),
            2 | 3 => $function::<f32>($($argument),*),
            _ => $function::<f64>($($argument),*),
        }
    };
}
pub(crate) use with_some_type;

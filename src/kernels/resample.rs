//! The sums behind the mean and SD of one bootstrap resample, with columns as vector lanes.

use super::with_best_instructions;

/// Columns are taken this many at a time, so that their sums stay in registers.
pub(crate) const STRIP: usize = 32;

/// The sum of `rows` and of their squares, with each row counted as often as `counts` says.
pub(crate) fn counted_sums(rows: &[[f64; STRIP]], counts: &[u32]) -> [[f64; STRIP]; 2] {
    with_best_instructions!({
        let (mut sums, mut squares) = ([0.0; STRIP], [0.0; STRIP]);
        for (row, &count) in rows.iter().zip(counts) {
            for ((sum, square), value) in sums.iter_mut().zip(&mut squares).zip(row) {
                let counted = f64::from(count) * value;
                *sum += counted;
                *square += counted * value;
            }
        }
        [sums, squares]
    })
}

//! Views of any shape and strides against indexing one value at a time.

use proptest::prelude::*;

use crate::testing::{at_every_level, config};
use crate::*;

/// The offset of each position along `axes`, in C order.
fn offsets(axes: impl Iterator<Item = (usize, isize)>) -> Vec<isize> {
    axes.fold(vec![0], |outer, (len, stride)| {
        let steps = |start: isize| (0..len as isize).map(move |step| start + step * stride);
        outer.into_iter().flat_map(steps).collect()
    })
}

/// A length, a stride, and whether the axis holds draws. Small strides overlap, repeat and merge.
fn axis() -> impl Strategy<Value = (usize, isize, bool)> {
    let len = prop_oneof![6 => 1..5usize, 1 => 5..40usize];
    let stride = prop_oneof![Just(1), -4..5isize, -70..70isize];
    (len, stride, any::<bool>())
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn any_view_reads_the_values_that_indexing_does(
        axes in prop::collection::vec(axis(), 1..6),
        (turn, p) in (0..6usize, 0.0..=1.0),
    ) {
        let (shape, strides): (Vec<_>, Vec<_>) = axes.iter().map(|axis| (axis.0, axis.1)).unzip();
        let (mut draw_axes, others): (Vec<_>, Vec<_>) = (0..axes.len()).partition(|&i| axes[i].2);
        let turn = turn % draw_axes.len().max(1);
        draw_axes.rotate_left(turn);
        let [rows, columns] =
            [&draw_axes, &others].map(|at| offsets(at.iter().map(|&i| (shape[i], strides[i]))));
        let all = offsets(shape.iter().copied().zip(strides.iter().copied()));
        let (least, most) = (*all.iter().min().unwrap(), *all.iter().max().unwrap());
        let data: Vec<f64> = (0..=most - least).map(|at| (at * 7919 % 1009) as f64).collect();
        let value = |row: isize, column: isize| data[(row + column - least) as usize];

        let (mut selected, mut under) = (Vec::new(), Vec::new());
        for &column in &columns {
            let mut list: Vec<f64> = rows.iter().map(|&row| value(row, column)).collect();
            list.sort_by(f64::total_cmp);
            selected.push(list[nearest_rank(p, list.len()) - 1]);
            under.push(list.partition_point(|&value| value < 500.0));
        }
        let peak = |&row: &isize| columns.iter().map(|&c| value(row, c)).fold(0.0, f64::max);
        let peaks: Vec<f64> = rows.iter().map(peak).collect();

        prop_assert!(Draws::strided(&data[1..], &shape, &strides, &draw_axes).is_err());
        let draws = Draws::strided(&data, &shape, &strides, &draw_axes).unwrap();
        let limit = Some(Numbers::One(Number::Float(500.0)));
        let target = Target::new(limit, None, "both".parse().unwrap(), columns.len()).unwrap();
        let [zeros, ones] = [0.0, 1.0].map(|value| vec![value; columns.len()]);
        at_every_level(|| {
            let found = quantiles(&draws, &[p], Method::NearestRank, None, None).unwrap();
            assert_eq!(found.into_f64().unwrap(), selected);
            let found = target_probability(&draws, &target, &Sampling::default()).unwrap();
            assert!(found.iter().map(|cell| cell.counts.below).eq(under.iter().copied()));
            assert_eq!(max_deviation(&draws, &zeros, &ones).unwrap(), peaks);
        });
    }
}

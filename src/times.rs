//! When two times are the same but for rounding.

/// Sums of steps and decimal files err by far less than this share of a time.
const DOUBLE_ROUNDING: f64 = 1e-10;
/// A few last places of an `f32`.
const SINGLE_ROUNDING: f64 = 4.0 * f32::EPSILON as f64;

/// Tells rounding from a real step, among the times of one range.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rounding {
    /// A clock's times are large, yet a small step between them is real. So a time counts as no
    /// larger than the length of the range.
    span: f64,
    /// What arithmetic on the largest time can lose, such as 0.1 + 0.2 - 0.3 from 0.
    floor: f64,
}

impl Rounding {
    pub fn between(first: f64, last: f64) -> Self {
        let largest = first.abs().max(last.abs());
        Self {
            span: (last - first).abs(),
            floor: 4.0 * f64::EPSILON * largest,
        }
    }

    #[inline]
    pub fn same(&self, a: f64, b: f64) -> bool {
        let (gap, size) = ((a - b).abs(), a.abs().min(b.abs()).min(self.span));
        gap <= self.floor + SINGLE_ROUNDING * size
            && (gap <= self.floor + DOUBLE_ROUNDING * size || was_single(a) || was_single(b))
    }
}

/// Ascending distinct times, in runs that are one time but for rounding.
pub(crate) fn clusters(times: &[f64]) -> impl Iterator<Item = std::ops::Range<usize>> {
    let ends = times.first().zip(times.last());
    let rounding = ends.map(|(&first, &last)| Rounding::between(first, last));
    let mut next = 0;
    std::iter::from_fn(move || {
        let (start, (&first, rest)) = (next, times[next..].split_first()?);
        let is_same = |time: &&f64| rounding.is_some_and(|it| it.same(first, **time));
        next += 1 + rest.iter().take_while(is_same).count();
        Some(start..next)
    })
}

/// The one of a cluster that someone would have typed: that with the fewest digits.
pub(crate) fn plainest(cluster: &[f64]) -> f64 {
    match cluster {
        [only] => *only,
        _ => {
            let shortest = cluster.iter().min_by_key(|time| time.to_string().len());
            shortest.copied().unwrap_or(f64::NAN)
        }
    }
}

/// Whether a time was rounded to an `f32`: it is one, and it uses the low bits, as 12.5 does not.
fn was_single(time: f64) -> bool {
    let single = time as f32;
    f64::from(single) == time && single.to_bits().trailing_zeros() < 10 && time.fract() != 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_is_not_a_step() {
        let day = Rounding::between(0.0, 24.0);
        for (a, b) in [
            (0.1 + 0.2, 0.3),
            (0.1 + 0.2 - 0.3, 0.0),
            (0.1f32.into(), 0.1),
        ] {
            assert!(day.same(a, b), "{a} and {b}");
        }
        for (a, b) in [(12.0, 12.0 + 1e-8), (0.0, 1e-12), (0.1, 0.100_001)] {
            assert!(!day.same(a, b), "{a} and {b}");
        }
        assert!(!Rounding::between(1.7e9, 1.7e9 + 86_400.0).same(1.7e9, 1.7e9 + 0.001));
        assert!(!Rounding::between(0.0, 2e7).same(10_000_001.0, 10_000_002.0));
    }
}

//! Draws in chunks against the same draws in memory.

use proptest::prelude::*;

use super::{Chunked, Cut, Job, Scheduler, merge, partial, words};
use crate::stats::indicator::Indicator;
use crate::stats::source::Read;
use crate::testing::{Case, any_shape, config};
use crate::*;

/// Chains x draws x columns in C order, cut into chunks of at most `sizes`.
struct InMemory {
    values: Vec<f64>,
    shape: [usize; 3],
    sizes: [usize; 3],
}

impl InMemory {
    fn view(
        &self,
        corner: [usize; 3],
        shape: [usize; 3],
        axes: &[usize],
    ) -> Result<Draws<'_, f64>> {
        let strides = [self.shape[1] * self.shape[2], self.shape[2], 1];
        let start: usize = corner.iter().zip(strides).map(|(at, step)| at * step).sum();
        Draws::strided(
            &self.values[start..],
            &shape,
            &strides.map(|it| it as isize),
            axes,
        )
    }
}

impl Scheduler for InMemory {
    fn chunks(&self, cut: Cut) -> Result<Vec<Vec<usize>>> {
        let along = |axis: usize| match (cut, axis) {
            (Cut::WholeColumns, 0 | 1) => vec![self.shape[axis]],
            _ => {
                let pieces = runtime::threads::pieces(0..self.shape[axis], self.sizes[axis]);
                [0].into_iter()
                    .chain(pieces.map(|piece| piece.len()))
                    .collect()
            }
        };
        Ok((0..3).map(along).collect())
    }

    fn run(&self, cut: Cut, jobs: Vec<Job>) -> Result<Vec<Vec<u8>>> {
        let sizes = self.chunks(cut)?;
        let run = |job: Job| {
            let parts = job.steps.iter().map(|step| {
                let corner = [0, 1, 2].map(|axis| sizes[axis][..step.chunk[axis]].iter().sum());
                let shape = [0, 1, 2].map(|axis| sizes[axis][step.chunk[axis]]);
                partial(&step.task, &|axes| self.view(corner, shape, axes))
            });
            let parts = parts.collect::<Result<Vec<_>>>()?;
            merge::<f64>(&job.task, &Vec::from_iter(parts.iter().map(Vec::as_slice)))
        };
        jobs.into_iter().map(run).collect()
    }
}

/// Everything that must be exactly equal, errors included.
fn answers(draws: &impl Source<f64>, p: f64, nan_policy: NanPolicy) -> Vec<String> {
    let (levels, columns) = ([p.max(0.5)], draws.columns());
    let options = BandOptions {
        nan_policy,
        ..BandOptions::new(&levels)
    };
    let sampling = Sampling {
        nan_policy,
        ..Sampling::default()
    };
    let target = Target::new(
        Some(2.0.into()),
        Some(9e5.into()),
        Closed::BOTH,
        2 * columns,
    )
    .unwrap();
    let ranked = Ranked {
        ranking: Ranking::ExtremeRankLength,
        center: Center::Median,
        log: false,
        bounds: Bounds::NONE,
    };
    let deviation = Deviation {
        center: Center::Median,
        scale: Scale::Mad,
        log: false,
        bounds: Bounds::NONE,
    };
    vec![
        format!("{:?}", quantiles(draws, &[p], Method::Linear, None, None)),
        format!(
            "{:?}",
            pointwise_band(draws, &options, Method::NearestRank, None)
        ),
        format!("{:?}", target_probability(draws, &target, &sampling)),
        format!(
            "{:?}",
            curve_probability(draws, &target, columns, &sampling)
        ),
        format!("{:?}", quantile_se(draws, &[p], &sampling)),
        format!("{:?}", ranked_band(draws, &options, &ranked)),
        format!("{:?}", simultaneous_band(draws, &options, &deviation)),
    ]
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn chunks_give_what_memory_does(
        case in any_shape(),
        parts in [1..3usize, 1..4usize, 1..3usize],
        p in prop_oneof![Just(0.0), Just(1.0), 0.0..1.0],
    ) {
        let Case { rows, columns, .. } = case;
        let chains = (1..=3).rfind(|&chains| rows.is_multiple_of(chains)).unwrap();
        let shape = [chains, rows / chains, columns];
        let array = InMemory {
            values: (0..rows * columns).map(|at| case.value(at / columns, at % columns)).collect(),
            sizes: [0, 1, 2].map(|axis| shape[axis].div_ceil(parts[axis])),
            shape,
        };
        let (whole, chunked) = (array.view([0; 3], shape, &[0, 1])?, Chunked::new(&array, &[0, 1])?);
        let policy = [NanPolicy::Raise, NanPolicy::Omit][case.seed as usize % 2];
        prop_assert_eq!(answers(&chunked, p, policy), answers(&whole, p, policy));

        let target = Target::new(Some(2.0.into()), None, Closed::BOTH, columns)?;
        let (indicator, mut within) = (Indicator::new(&target, columns, 1)?, vec![vec![]; columns]);
        words::read(&chunked, &indicator, 1, &mut |result, words| {
            within[result].extend(words.iter().map(|word| word.within));
        })?;
        prop_assert_eq!(within, Vec::from_iter(whole.bits(&indicator)?.into_iter().map(|it| it.within)));
    }
}

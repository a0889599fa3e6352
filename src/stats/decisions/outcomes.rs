//! Reads each cell of a target whole, with its probability and what it shows about the draws.

use super::planes::Planes;
use crate::kernels::compare::{WORD, first_bits};
use crate::kernels::with_best_instructions;
use crate::runtime::{memory, threads};
use crate::stats::indicator::Indicator;
use crate::stats::nan::require_some;
use crate::stats::precision::assessment::Assessment;
use crate::stats::precision::design::Design;
use crate::stats::precision::inflation::Inflation;
use crate::stats::precision::marks::Marks;
use crate::stats::probability::shares::Shares;
use crate::{Dependence, Element, NanPolicy, Probability, Result, Source, Target};

/// The draws of one cell of a target.
pub(super) struct Outcome {
    pub probability: Probability,
    pub evidence: Evidence,
    pub within: Marks<'static>,
    /// The draws that are below, if they were asked for. Words past the end are 0.
    pub below: Vec<u64>,
}

/// Reads the draws once. Each probability is that of [`crate::target_probability`].
pub(super) fn read<T: Element>(
    draws: &impl Source<T>,
    target: &Target<'_>,
    design: &Design<'_>,
    nan_policy: NanPolicy,
    keeps_below: bool,
) -> Result<Vec<Outcome>> {
    let (indicator, rows) = (Indicator::new(target, draws.columns(), 1)?, draws.rows());
    memory::require_room::<u64>(
        (indicator.results()).saturating_mul(3 * rows.div_ceil(WORD) + 64),
    )?;
    let sinks = draws.read(&indicator, WORD, |rows| {
        Planes::new(rows.len(), keeps_below)
    })?;
    let every = memory::collect(threads::pieces(0..rows, WORD).map(|it| first_bits(it.len())))?;
    let work = sinks.len().saturating_mul(rows / 16);
    let mut packed = threads::map(sinks, work, |(): &mut (), planes| {
        with_best_instructions!(planes.finish(&every, rows))
    })?;
    drop(every);
    let screens = memory::collect(packed.iter().map(|it| it.screen))?;
    nan_policy.permit(draws, screens.iter().any(|it| it.counts.omitted > 0))?;
    require_some(screens.iter().any(|it| it.counts.n() > 0))?;
    let belows = memory::collect(packed.iter_mut().map(|it| std::mem::take(&mut it.below)))?;
    let marks = memory::collect(packed.into_iter().map(|it| it.within))?;
    let shares = Shares::whole(screens, marks)?;
    let found = shares.assess(draws, &indicator, design)?;
    let cells = found.iter().zip(shares.into_whole()).zip(belows);
    memory::collect(cells.map(|((found, (screen, within)), below)| Outcome {
        probability: Probability {
            counts: screen.counts,
            estimate: found.estimate(),
        },
        evidence: Evidence {
            dependent: found.dependent,
            sorted: screen.is_one_run() && within.rare() > 2,
            inflation: found.inflation,
        },
        within,
        below,
    }))
}

/// About what it costs to assess one series of so many draws.
pub(super) fn work(design: &Design<'_>, rows: usize) -> usize {
    let in_full = design.is_dependent() || design.weights.is_some();
    10_000 + if in_full { 4 * rows } else { rows / 4 }
}

/// What some indicators show about the order of their draws, which then holds for anything that is
/// made from them.
#[derive(Clone, Copy, Default)]
pub(super) struct Evidence {
    dependent: bool,
    /// One run of draws within that was not taken for dependence, so the draws were sorted.
    sorted: bool,
    inflation: Option<Inflation>,
}

impl Evidence {
    pub fn and(self, other: Self) -> Self {
        Self {
            dependent: self.dependent || other.dependent,
            sorted: self.sorted || other.sorted,
            inflation: (self.inflation.into_iter().chain(other.inflation)).reduce(Inflation::or),
        }
    }

    /// Runs `assess` under what is known. An outcome that is too rare to show its own memory
    /// takes that of the indicators.
    pub fn assess(
        self,
        design: &Design<'_>,
        assess: impl FnOnce(&Design<'_>) -> Result<Assessment>,
    ) -> Result<Assessment> {
        let mut found = assess(&design.assuming(match design.is_unknown() {
            true if self.dependent => Dependence::Mcmc,
            true if self.sorted => Dependence::Independent,
            _ => design.dependence,
        }))?;
        if found.count > 0 && found.is_rare() && (!found.geyer || found.events == 0.0) {
            found.borrow(self.inflation);
        }
        Ok(found)
    }
}

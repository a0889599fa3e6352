//! Order statistics and ranks of one column, from no more sorting than is asked for.

use super::ranking::Ranking;
use super::{Plan, shortest};
use crate::kernels::ranks::{Ordered, scatter};
use crate::kernels::with_best_instructions;
use crate::runtime::memory::Scratch;
use crate::select::{place, sort_ends};
use crate::stats::method::Arithmetic;
use crate::{Convention, Method, Result};

/// How far the column has been put in order.
#[derive(Clone, Copy, Default, PartialEq)]
enum Progress {
    #[default]
    Untouched,
    /// The copy has every value, in any order.
    Copied,
    /// The copy has only this many values at each end, in order.
    Ends(usize),
    Ranked,
}

#[derive(Default)]
pub(super) struct Order {
    progress: Progress,
    copy: Scratch<f64>,
    all: Ranking,
    /// A ranking made from `all`: folded, or without the draws that no half chain has.
    derived: Ranking,
    network: Scratch<f64>,
}

impl Order {
    /// Starts on a new column.
    pub fn reset(&mut self) {
        self.progress = Progress::Untouched;
    }

    /// Sorts a column of finite values, which then answers everything else.
    pub fn rank(&mut self, values: &[f64]) -> Result<()> {
        self.progress = Progress::Ranked;
        self.all.sort(values, &mut self.network)
    }

    /// The values at two places in sorted order.
    pub fn at(&mut self, values: &[f64], places: [usize; 2]) -> Result<[f64; 2]> {
        if self.progress == Progress::Ranked {
            return Ok(places.map(|place| self.all.ordered().values[place]));
        }
        let copy = self.copy.try_take(values.len())?;
        if std::mem::replace(&mut self.progress, Progress::Copied) != Progress::Copied {
            copy.copy_from_slice(values);
        }
        place(copy, places.into_iter())?;
        Ok(places.map(|place| copy[place]))
    }

    pub fn quantile(
        &mut self,
        values: &[f64],
        p: f64,
        method: Method,
        arithmetic: Arithmetic,
    ) -> Result<f64> {
        let position = method.position(p, values.len());
        let around = self.at(values, [position as usize, position.ceil() as usize])?;
        Ok(method.interpolate(around, position.fract(), arithmetic))
    }

    /// The linear quantile as R rounds it, which decides whether a draw right beside it is under it.
    pub fn quantile_as_in_r(&mut self, values: &[f64], p: f64) -> Result<f64> {
        let rank = 1.0 + (values.len() - 1) as f64 * p;
        let [low, high] = self.at(values, [rank as usize - 1, rank.ceil() as usize - 1])?;
        Ok(((1.0 - rank.fract()) * low + rank.fract() * high).clamp(low, high))
    }

    /// The ends of the shortest interval whose ends are `span` places apart.
    pub fn shortest(&mut self, values: &[f64], span: usize) -> Result<[f64; 2]> {
        let (len, depth) = (values.len(), values.len() - span);
        if ![Progress::Ranked, Progress::Ends(depth)].contains(&self.progress) {
            self.progress = Progress::Ends(depth);
            sort_ends(
                values,
                [depth; 2],
                self.copy.try_take(len)?,
                &mut self.network,
            )?;
        }
        let sorted = match self.progress {
            Progress::Ranked => self.all.ordered().values,
            _ => &self.copy.last()[..len],
        };
        let start = shortest::start(sorted, span);
        Ok([sorted[start], sorted[start + span]])
    }

    /// The ranked column, without the draws that no chain has.
    fn counted(&mut self, plan: &Plan) -> Result<Ordered<'_>> {
        let Some(counted) = &plan.chains.counted else {
            return Ok(self.all.ordered());
        };
        self.derived.copy(self.all.ordered())?;
        self.derived.retain(counted)?;
        Ok(self.derived.ordered())
    }

    /// Writes the normal score of each draw of a ranked column.
    pub fn scores(&mut self, plan: &Plan, to: &mut [f64]) -> Result<()> {
        write_scores(self.counted(plan)?, plan, to);
        Ok(())
    }

    /// Writes the normal score of each draw's distance from the median.
    pub fn folded_scores(&mut self, plan: &Plan, to: &mut [f64]) -> Result<()> {
        // R takes the median before it splits the chains, and ArviZ after.
        let sorted = match plan.convention {
            Convention::Posterior => self.all.ordered().values,
            Convention::Arviz => self.counted(plan)?.values,
        };
        let median = sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2]);
        let all = self.all.ordered();
        distances(all.values, median, plan, to);
        self.derived.merge(Ordered { values: to, ..all })?;
        if let Some(counted) = &plan.chains.counted {
            self.derived.retain(counted)?;
        }
        write_scores(self.derived.ordered(), plan, to);
        Ok(())
    }
}

fn write_scores(ordered: Ordered<'_>, plan: &Plan, to: &mut [f64]) {
    let scores = &plan.scores[..];
    scatter(ordered, |doubled| scores[doubled], to);
}

/// Writes the distance of each value from `centre`. Rounding can make distances tie.
pub(super) fn distances(values: &[f64], centre: f64, plan: &Plan, to: &mut [f64]) {
    let pairs = to.iter_mut().zip(values);
    with_best_instructions!(match plan.single {
        true => pairs.for_each(|(to, &value)| *to = (value as f32 - centre as f32).abs().into()),
        false => pairs.for_each(|(to, &value)| *to = (value - centre).abs()),
    });
}

//! Reads an indicator and assesses the share of the draws that each of its results has.
//!
//! Flat draws are usually independent, so their first read keeps only a bounded sketch, and only
//! the results that show dependence are read again, whole.

use super::rare;
use crate::kernels::compare::WORD;
use crate::kernels::with_best_instructions;
use crate::runtime::{memory, threads};
use crate::stats::indicator::Indicator;
use crate::stats::precision::assessment::Assessment;
use crate::stats::precision::bits::Bits;
use crate::stats::precision::design::Design;
use crate::stats::precision::marks::Marks;
use crate::stats::precision::plan::Plan;
use crate::stats::precision::screen::Screen;
use crate::stats::precision::sketch::Sketch;
use crate::stats::sorted::trends;
use crate::{Dependence, Element, Result, Source};

/// Sketches are made about this many bytes at a time.
const SKETCH_ROOM: usize = 1 << 26;

/// What the first read of an indicator found.
pub(crate) struct Shares {
    pub screens: Vec<Screen>,
    /// The results that need a closer look.
    suspects: Vec<usize>,
    /// The whole indicator, if it was sure to be needed.
    bits: Option<Vec<Marks<'static>>>,
}

impl Shares {
    pub fn read<T: Element>(
        draws: &impl Source<T>,
        indicator: &Indicator<T>,
        design: &Design<'_>,
    ) -> Result<Self> {
        if design.weights.is_none() && design.is_independent() {
            let screens = draws.screens(indicator)?;
            return Ok(Self {
                screens,
                suspects: Vec::new(),
                bits: None,
            });
        }
        if design.weights.is_none() && design.is_unknown() {
            let seen = sketched(draws, indicator)?;
            return Ok(Self {
                screens: memory::collect(seen.iter().map(|it| it.screen))?,
                suspects: memory::collect((0..seen.len()).filter(|&at| seen[at].shows_dependence))?,
                bits: None,
            });
        }
        let both = draws.screens_and_bits(indicator)?;
        Self::whole(
            memory::collect(both.iter().map(|both| both.0))?,
            memory::collect(both.into_iter().map(|both| both.1.into()))?,
        )
    }

    /// From a read that kept every draw.
    pub fn whole(screens: Vec<Screen>, marks: Vec<Marks<'static>>) -> Result<Self> {
        Ok(Self {
            suspects: memory::collect((0..marks.len()).filter(|&at| marks[at].count > 0))?,
            screens,
            bits: Some(marks),
        })
    }

    /// Gives back what [`Self::whole`] took.
    pub fn into_whole(self) -> impl Iterator<Item = (Screen, Marks<'static>)> {
        self.screens.into_iter().zip(self.bits.unwrap_or_default())
    }

    pub fn assess<T: Element>(
        &self,
        draws: &impl Source<T>,
        indicator: &Indicator<T>,
        design: &Design<'_>,
    ) -> Result<Vec<Assessment>> {
        let counts = self.screens.iter().map(|screen| screen.counts);
        let mut all = memory::collect(counts.map(|it| Assessment::binomial(it.within, it.n())))?;
        let found = self.assess_suspects(draws, indicator, design)?;
        (self.suspects.iter().zip(found)).for_each(|(&result, found)| all[result] = found);
        let wanted = rare::wanted(&all, design)?;
        let near = rare::inflations(draws, indicator, &self.screens, &wanted, design)?;
        (wanted.iter().zip(near)).for_each(|(it, near)| all[it.result].borrow(near));
        Assessment::stand_in_for_constants(&mut all, design.chains.len());
        Ok(all)
    }

    fn assess_suspects<T: Element>(
        &self,
        draws: &impl Source<T>,
        indicator: &Indicator<T>,
        design: &Design<'_>,
    ) -> Result<Vec<Assessment>> {
        if self.suspects.is_empty() {
            return Ok(Vec::new());
        }
        let may_be_sorted = |result: &usize| {
            let screen = &self.screens[*result];
            design.is_unknown() && screen.is_one_run() && !screen.is_constant()
        };
        let columns =
            indicator.columns_of_all(self.suspects.iter().copied().filter(may_be_sorted))?;
        let trends = trends(draws, columns)?;
        let read;
        let bits = match &self.bits {
            Some(bits) => {
                memory::collect(self.suspects.iter().map(|&result| bits[result].borrowed()))?
            }
            None => {
                read = read_again(draws, indicator, &self.suspects)?;
                memory::collect(read.iter().map(Marks::from))?
            }
        };
        let work = bits.len().saturating_mul(4 * draws.rows() + 10_000);
        threads::map(
            self.suspects.iter().zip(bits),
            work,
            |(): &mut (), (result, bits)| {
                let is_sorted = trends[indicator.columns_of(*result)]
                    .iter()
                    .all(|it| it.is_sorted());
                let design = match self.bits {
                    _ if may_be_sorted(result) && is_sorted => {
                        design.assuming(Dependence::Independent)
                    }
                    Some(_) => design.assuming(design.dependence),
                    None => design.confirmed(),
                };
                Assessment::of_share(bits, &design)
            },
        )
    }
}

#[derive(Clone, Copy, Default)]
struct Seen {
    screen: Screen,
    shows_dependence: bool,
}

fn sketched<T: Element>(draws: &impl Source<T>, indicator: &Indicator<T>) -> Result<Vec<Seen>> {
    let plan = Plan::of(draws.rows());
    let read = |draws: &_, indicator: &_| {
        let sketches = crate::stats::source::Read::<T>::read(draws, indicator, WORD, |rows| {
            Sketch::new(&plan, rows)
        })?;
        threads::fill(
            memory::filled(Seen::default(), sketches.len())?,
            plan.work(),
            |(): &mut (), first, seen| {
                for (seen, sketch) in seen.iter_mut().zip(&sketches[first..]) {
                    let shows_dependence = with_best_instructions!(sketch.shows_dependence());
                    *seen = Seen {
                        screen: sketch.screen,
                        shows_dependence,
                    };
                }
                Ok(())
            },
        )
    };
    let (most, groups) = (SKETCH_ROOM / Sketch::size(&plan), indicator.groups());
    if indicator.results() <= most {
        return read(draws, indicator);
    }
    let mut seen = memory::with_capacity(indicator.results())?;
    for passes in threads::pieces(0..indicator.results() / groups, most / groups) {
        let indicator = indicator.with_passes(passes)?;
        for groups in threads::pieces(0..groups, most) {
            let columns = indicator.columns_of_all(groups)?;
            let subset = indicator.subset(&columns, indicator.span)?;
            seen.extend(read(&draws.with_columns(columns), &subset)?);
        }
    }
    Ok(seen)
}

/// The bits of some results, from a second read of their columns alone.
fn read_again<T: Element>(
    draws: &impl Source<T>,
    indicator: &Indicator<T>,
    results: &[usize],
) -> Result<Vec<Bits>> {
    let (all, take) = (indicator.groups(), std::mem::take::<Bits>);
    if 4 * results.len() > indicator.results() {
        let mut bits = draws.bits(indicator)?;
        return memory::collect(results.iter().map(|&result| take(&mut bits[result])));
    }
    // Only the passes that are wanted are made, over only the columns that are.
    let columns = indicator.columns_of_all(results.iter().copied())?;
    let mut passes = memory::collect(results.iter().map(|result| result / all))?;
    passes.dedup();
    let subset = indicator
        .with_passes(passes.iter().copied())?
        .subset(&columns, indicator.span)?;
    let place = |result: usize| {
        let first = indicator.columns_of(result).start;
        let column = columns.partition_point(|&other| other < first);
        let pass = passes.partition_point(|&other| other < result / all);
        (pass * columns.len() + column) / indicator.span
    };
    let mut bits = draws.with_columns(memory::copy(&columns)?).bits(&subset)?;
    memory::collect(results.iter().map(|&result| take(&mut bits[place(result)])))
}

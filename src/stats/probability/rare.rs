//! The memory of a rare outcome. A few events, or none, show nothing of it, so it is taken from
//! the tenth of the draws that lie nearest the outcome.

use crate::runtime::{memory, threads};
use crate::stats::columns::quantile::selected;
use crate::stats::indicator::Indicator;
use crate::stats::indicator::target::Bounds;
use crate::stats::pilot::show_dependence;
use crate::stats::precision::assessment::Assessment;
use crate::stats::precision::design::Design;
use crate::stats::precision::inflation::Inflation;
use crate::stats::precision::marks::Marks;
use crate::stats::precision::screen::{Counts, Screen};
use crate::stats::sorted::trends;
use crate::{Dependence, Element, Method, Result, Source};

/// A result whose outcome is rare.
#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    pub result: usize,
    /// Whether its draws are known to be dependent.
    pub dependent: bool,
}

pub(crate) fn wanted(all: &[Assessment], design: &Design<'_>) -> Result<Vec<Wanted>> {
    let wants = |found: &Assessment| match design.dependence {
        _ if design.is_independent() || found.count == 0 => false,
        Dependence::Geyer => found.events == 0.0,
        _ => found.is_rare(),
    };
    let results = (0..all.len()).filter(|&result| wants(&all[result]));
    memory::collect(results.map(|result| Wanted {
        result,
        dependent: all[result].dependent,
    }))
}

/// For each result that wants one, the inflation of the draws nearest its rarer outcome, unless
/// they are independent or all alike. For a curve it is the largest over the times.
pub(crate) fn inflations<T: Element>(
    draws: &impl Source<T>,
    indicator: &Indicator<T>,
    screens: &[Screen],
    wanted: &[Wanted],
    design: &Design<'_>,
) -> Result<Vec<Option<Inflation>>> {
    if wanted.is_empty() {
        return Ok(Vec::new());
    }
    let columns = worth_reading(draws, indicator, wanted, design)?;
    if columns.is_empty() {
        return memory::filled(None, wanted.len());
    }
    let sides = |result: usize| {
        sides(
            screens[result].counts,
            &indicator.bounds[result * indicator.span],
        )
    };
    let places = |result| {
        indicator
            .columns_of(result)
            .filter_map(|column| columns.binary_search(&column).ok())
    };
    let mut needed = memory::filled([false; 2], columns.len())?;
    for &Wanted { result, .. } in wanted {
        let [low, high] = sides(result);
        places(result).for_each(|at| needed[at] = [needed[at][0] | low, needed[at][1] | high]);
    }
    let tails = tails(
        &draws.with_columns(memory::copy(&columns)?),
        &needed,
        design,
    )?;
    memory::collect(wanted.iter().map(|&Wanted { result, .. }| {
        let found = places(result).flat_map(|at| tails[at].into_iter().zip(sides(result)));
        found
            .filter_map(|(tail, is_near)| tail.filter(|_| is_near))
            .reduce(Inflation::or)
    }))
}

/// Finding a tenth of the draws takes several times as long as counting them, so flat draws that
/// have shown no dependence so far must first show some in a pilot.
fn worth_reading<T: Element>(
    draws: &impl Source<T>,
    indicator: &Indicator<T>,
    wanted: &[Wanted],
    design: &Design<'_>,
) -> Result<Vec<usize>> {
    let columns = |dependent: bool| {
        let chosen = wanted
            .iter()
            .filter(|it| (it.dependent || !design.is_unknown()) == dependent);
        indicator.columns_of_all(chosen.map(|it| it.result))
    };
    let (mut sure, mut unsure) = (columns(true)?, show_dependence(draws, columns(false)?)?);
    if !unsure.is_empty() {
        let trends = trends(draws, memory::copy(&unsure)?)?;
        unsure.retain(|&column| !trends[column].is_sorted());
        memory::append(&mut sure, &unsure)?;
        sure.sort_unstable();
        sure.dedup();
    }
    Ok(sure)
}

/// Whether the rarer outcome lies among the lowest draws, and whether among the highest.
fn sides<T: Element>(counts: Counts, bounds: &Bounds<T>) -> [bool; 2] {
    let (first, last) = bounds.within();
    match counts.within {
        within if 2 * within < counts.n() => {
            [counts.below < counts.above, counts.below >= counts.above]
        }
        within if within < counts.n() => [counts.below > 0, counts.above > 0],
        _ => [first > T::LOWEST || last == T::HIGHEST, last < T::HIGHEST],
    }
}

/// For each column, the inflation of being among its lowest draws, and among its highest, if needed.
fn tails<T: Element>(
    draws: &impl Source<T>,
    needed: &[[bool; 2]],
    design: &Design<'_>,
) -> Result<Vec<[Option<Inflation>; 2]>> {
    let (columns, geyer) = (draws.columns(), design.dependence == Dependence::Geyer);
    // With Geyer's error only a constant gets here, and R's posterior has no answer for that.
    let cuts = selected(
        draws,
        if geyer { &[0.5, 0.5] } else { &[0.1, 0.9] },
        Method::Lower,
    )?;
    let lowest = cuts[..columns]
        .iter()
        .map(|&cut| Bounds::between(T::LOWEST, cut));
    let highest = cuts[columns..]
        .iter()
        .map(|&cut| match cut.successor().filter(|_| geyer) {
            Some(next) => Bounds::between(next, T::HIGHEST),
            None => Bounds::between(cut, T::HIGHEST),
        });
    let bits = draws.bits(&Indicator::from_bounds(
        memory::collect(lowest.chain(highest))?,
        columns,
        1,
    )?)?;
    let design = design.unweighted();
    threads::map(
        0..columns,
        columns.saturating_mul(8 * draws.rows() + 20_000),
        |(): &mut (), column| {
            let mut found = [None; 2];
            for side in (0..2).filter(|&side| needed[column][side]) {
                let mut marks = Marks::from(&bits[side * columns + column]);
                // Ties can make one tail every draw, and then the other is the best there is.
                if marks.rare() == 0 {
                    marks = Marks::from(&bits[(1 - side) * columns + column]);
                }
                found[side] = Assessment::of_share(marks, &design)?.inflation;
            }
            Ok(found)
        },
    )
}

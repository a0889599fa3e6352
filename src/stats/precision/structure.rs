//! The inflation of draws that lie along axes, whether the caller's or those of a period.
//!
//! Summing the terms over every axis but one leaves a short series, the margin, whose own variance
//! holds all that the draws at one place on that axis have in common. Margins are the same in
//! whatever order the axes come, and so is the error.

use std::ops::Range;

use super::inflation::Inflation;
use super::marks::Marks;
use super::spectrum::{self, DISAGREEMENT_Z, MANY_CHAINS};
use super::terms::Terms;
use super::{folds, period, signs};
use crate::Result;
use crate::kernels::sums::dot;
use crate::runtime::memory;
use crate::runtime::threads::pieces;

/// An axis counts against independence at this many standard errors.
const EVIDENT_Z: f64 = 3.7;
/// Once draws are dependent anyway, leaving out a real effect costs more than adding a false one.
const LIKELY_Z: f64 = 2.0;

/// The inflation of a flat series that is dependent, in a way that is not known.
pub(super) fn of_flat(terms: &Terms<'_>) -> Result<Inflation> {
    let as_chain = terms.closed_up(&[0..terms.marks.len; 1], spectrum::of_chains)?;
    let found = periodic(terms, terms.marks.len, as_chain.time)?;
    Ok(found.map_or(as_chain, |(_, inflation)| inflation))
}

/// The period of the first terms of a series of `rows`, and their inflation, if they have one.
pub(super) fn periodic(
    terms: &Terms<'_>,
    rows: usize,
    time: f64,
) -> Result<Option<(usize, Inflation)>> {
    let Some(period) = period::find(&terms.marks, rows, time)? else {
        return Ok(None);
    };
    let shape = [terms.marks.len.div_ceil(period), period];
    Ok(Some((period, Grid::new(terms, &shape)?.inflation()?)))
}

/// What the sums over some clusters of the draws show.
#[derive(Clone, Copy)]
pub(super) struct Margin {
    /// The inflation if the sums are independent of one another.
    pub apart: Inflation,
    /// The inflation, with any dependence among the sums allowed for.
    pub inflation: Inflation,
    serial: bool,
}

impl Margin {
    /// `serial` is whether the sums are known to follow one another as a chain.
    pub fn new(sums: Vec<f64>, terms: &Terms<'_>, serial: bool) -> Result<Self> {
        let apart = Inflation::of_clusters(&sums, terms.powers, terms.marks.count);
        let apart = Inflation {
            shared: true,
            ..apart
        };
        let mut margin = Self {
            apart,
            inflation: apart,
            serial: false,
        };
        if sums.len() < MANY_CHAINS || apart.time < 1e-9 {
            return Ok(margin);
        }
        let neighbours = dot(&sums, &sums[1..]) / dot(&sums, &sums);
        let sums = margin_terms(sums)?;
        // Sums that follow one another say less about their own variance.
        margin.apart.df *= (1.0 - neighbours * neighbours) / (1.0 + neighbours * neighbours);
        margin.apart.df = margin.apart.df.max(1.0);
        if serial || signs::in_terms(&sums)? {
            let among = of_flat(&sums)?;
            margin.inflation = Inflation {
                time: among.time * apart.time,
                ..among
            };
            margin.serial = true;
        }
        Ok(margin)
    }
}

fn margin_terms(sums: Vec<f64>) -> Result<Terms<'static>> {
    // Rounding must not decide the mark of a sum that is 0, or the order of the axes would.
    let middle = 1e-9 * (dot(&sums, &sums) / sums.len() as f64).sqrt();
    let marks = Marks::over(&sums, middle)?;
    Ok(Terms::of_values(sums, marks))
}

#[derive(Clone, Copy)]
struct Axis {
    len: usize,
    stride: usize,
    margin: Margin,
}

/// Terms laid out in C order. The last row may be cut short.
pub(super) struct Grid<'a> {
    terms: &'a Terms<'a>,
    /// The axes that are long enough to estimate a variance, the one with most in common first.
    long: Vec<Axis>,
    /// The others, shortest first.
    short: Vec<Axis>,
}

impl<'a> Grid<'a> {
    pub fn new(terms: &'a Terms<'a>, shape: &[usize]) -> Result<Self> {
        let (mut axes, mut stride) = (Vec::new(), 1);
        for &len in shape.iter().rev().filter(|&&len| len > 1) {
            let sums = match stride {
                1 => terms.fold(len)?,
                _ => folds::of_values(&terms.sums(pieces(0..terms.marks.len, stride))?, len)?,
            };
            axes.push(Axis {
                len,
                stride,
                margin: Margin::new(sums, terms, false)?,
            });
            stride *= len;
        }
        axes.sort_by(|a, b| b.margin.apart.time.total_cmp(&a.margin.apart.time));
        let enough = shape
            .iter()
            .max()
            .map_or(0, |&longest| longest.min(MANY_CHAINS));
        let (long, mut short): (_, Vec<_>) = axes.into_iter().partition(|axis| axis.len >= enough);
        short.sort_by_key(|axis| axis.len);
        Ok(Self { terms, long, short })
    }

    pub fn shows_dependence(&self) -> Result<bool> {
        let shows = |axis: &Axis| {
            axis.margin.serial || axis.margin.apart.exceeds(Inflation::NONE, EVIDENT_Z)
        };
        if self.long.iter().chain(&self.short).any(shows) {
            return Ok(true);
        }
        // Summing a few slow chains blurs each of them, so they are also looked at end to end.
        match self.long[..] {
            [time] => self.as_chains(time, |terms, _| signs::in_terms(terms)),
            _ => Ok(false),
        }
    }

    pub fn inflation(&self) -> Result<Inflation> {
        let (first, others) = (self.long[0], &self.long[1..]);
        let is_shared = |axis: &Axis| axis.margin.apart.exceeds(Inflation::NONE, LIKELY_Z);
        let mut total = first.margin.inflation;
        if others.is_empty() && !is_shared(&first) {
            let chains =
                |terms: &Terms<'_>, chains: &[_]| terms.closed_up(chains, spectrum::of_chains);
            total = self.as_chains(first, chains)?;
            if self.short.len() == 1 {
                return Ok(total);
            }
        }
        for axis in others {
            // Otherwise this margin measures the same memory of the same chains over again.
            if is_shared(axis) || axis.margin.inflation.exceeds(total, DISAGREEMENT_Z) {
                total = total.and(axis.margin.inflation);
            }
        }
        // A short axis's margin holds whatever the others' chains or draws give it by chance.
        let alone = others.is_empty() && self.short.len() == 1 && !first.margin.serial;
        for axis in &self.short {
            let chance = if alone { Inflation::NONE } else { total };
            if axis.margin.apart.exceeds(chance, LIKELY_Z) {
                total = total.and(axis.margin.inflation);
            }
        }
        Ok(total)
    }

    /// Runs `task` on the terms as chains along `time`, one for each place on the short axes.
    fn as_chains<R>(
        &self,
        time: Axis,
        task: impl FnOnce(&Terms<'_>, &[Range<usize>]) -> Result<R>,
    ) -> Result<R> {
        let (rows, mut starts) = (self.terms.marks.len, vec![0]);
        for axis in &self.short {
            let along = |&start: &usize| (0..axis.len).map(move |at| start + at * axis.stride);
            starts = memory::collect(starts.iter().flat_map(along))?;
        }
        let chain = |&start: &usize| (start..rows).step_by(time.stride).take(time.len);
        let mut end = 0;
        let chains = memory::collect(starts.iter().map(|start| {
            end += chain(start).len();
            end - chain(start).len()..end
        }))?;
        match time.stride == 1 && starts.is_sorted() {
            true => task(self.terms, &chains),
            false => task(
                &self.terms.reordered(starts.iter().flat_map(chain))?,
                &chains,
            ),
        }
    }
}

//! What is known about how the draws were made, and which estimator of dependence that calls for.

use std::borrow::Cow;
use std::ops::Range;

use super::inflation::Inflation;
use super::structure::{self, Grid, Margin};
use super::terms::Terms;
use super::weighted::Tail;
use super::{Dependence, Groups, signs, spectrum};
use crate::Result;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory;

/// A [`super::Sampling`] that was checked against its draws.
pub(crate) struct Design<'a> {
    pub dependence: Dependence,
    /// The rows of each chain. Draws that are not in chains are one.
    pub chains: Cow<'a, [Range<usize>]>,
    /// The lengths of the axes that hold the draws, slowest first, if there are several that are
    /// longer than 1 besides any axis of chains.
    pub pooled: Option<Cow<'a, [usize]>>,
    pub groups: Option<&'a Groups>,
    pub weights: Option<&'a [f64]>,
    pub tail: Tail,
}

impl<'a> Design<'a> {
    /// Unweighted draws along one axis.
    pub fn flat(dependence: Dependence, rows: usize) -> Self {
        let chains = Vec::from([0..rows; 1]).into();
        Self {
            dependence,
            chains,
            pooled: None,
            groups: None,
            weights: None,
            tail: Tail::default(),
        }
    }

    /// Whether nothing is known but the order of the draws, so that only they can show dependence.
    pub fn is_unknown(&self) -> bool {
        let flat = self.chains.len() == 1 && self.pooled.is_none() && self.groups.is_none();
        flat && self.dependence == Dependence::Auto
    }

    /// Whether the draws are independent by the caller's word.
    pub fn is_independent(&self) -> bool {
        self.dependence == Dependence::Independent && self.groups.is_none()
    }

    /// Whether they are dependent by the caller's word.
    pub fn is_dependent(&self) -> bool {
        let assumed = self.dependence != Dependence::Auto || self.chains.len() > 1;
        self.groups.is_some() || (assumed && !self.is_independent())
    }

    /// The design of draws that have shown dependence, if that was all there was to ask.
    pub fn confirmed(&self) -> Design<'_> {
        self.assuming(if self.is_unknown() {
            Dependence::Mcmc
        } else {
            self.dependence
        })
    }

    pub fn assuming(&self, dependence: Dependence) -> Design<'_> {
        Design {
            dependence,
            chains: Cow::Borrowed(&self.chains),
            pooled: self.pooled.as_deref().map(Cow::Borrowed),
            ..*self
        }
    }

    pub fn unweighted(&self) -> Design<'_> {
        Design {
            weights: None,
            tail: Tail::default(),
            ..self.assuming(self.dependence)
        }
    }

    /// What dependence costs the sum of these terms, which vary, or `None` if there is none.
    pub(super) fn inflation(&self, terms: &Terms<'_>) -> Result<Option<Inflation>> {
        let by_group = self
            .groups
            .map(|groups| self.of_groups(terms, groups))
            .transpose()?;
        let assumed = self.dependence != Dependence::Auto;
        let by_place = match &self.pooled {
            _ if self.dependence == Dependence::Independent => None,
            Some(shape) => {
                let grid = Grid::new(terms, shape)?;
                let dependent = assumed || self.chains.len() > 1 || grid.shows_dependence()?;
                dependent.then(|| grid.inflation()).transpose()?
            }
            None if self.chains.len() > 1 => {
                Some(terms.closed_up(&self.chains, spectrum::of_chains)?)
            }
            None if by_group.is_some() => None,
            None if assumed || signs::in_terms(terms)? => Some(structure::of_flat(terms)?),
            None => None,
        };
        let found = by_group.into_iter().chain(by_place).reduce(Inflation::or);
        Ok(found.map(|found| found.bounded(terms.marks.count, self.least_trials())))
    }

    /// Each independent chain is worth one draw at least.
    fn least_trials(&self) -> usize {
        if self.groups.is_some() || self.pooled.is_some() {
            1
        } else {
            self.chains.len()
        }
    }

    fn of_groups(&self, terms: &Terms<'_>, groups: &Groups) -> Result<Inflation> {
        let (mut sums, share) = (memory::filled(0.0, groups.count())?, terms.marks.share());
        checkpoint(4 * terms.marks.len)?;
        for (row, &group) in groups.codes().iter().enumerate() {
            sums[group] += terms.get(row, share);
        }
        let margin = Margin::new(
            sums,
            terms,
            self.dependence == Dependence::Mcmc && self.chains.len() == 1,
        )?;
        Ok(match self.dependence {
            Dependence::Independent => margin.apart,
            _ => margin.inflation,
        })
    }
}

//! The one estimator of Monte Carlo error, for a share of the draws or the mean of any number that
//! each draw has.
//!
//! An [`Assessment`] starts from the error that independent draws would have, and finds what
//! dependence multiplies its variance by. A rare outcome may then borrow that from a commoner one,
//! and [`Assessment::estimate`] puts the parts together and says what to doubt.

use super::design::Design;
use super::geyer;
use super::halves::Halves;
use super::inflation::Inflation;
use super::marks::Marks;
use super::terms::Terms;
use super::weighted::weighted_share;
use super::{Dependence, Doubt, Estimate, bits};
use crate::Result;
use crate::runtime::memory;

/// With fewer effective events than this, an outcome says too little about its own memory.
const MANY_EVENTS: f64 = 50.0;
/// Over this R-hat, the differences between the halves of the chains are a floor for the error.
const UNMIXED: f64 = 1.2;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Assessment {
    /// The estimate as if the draws were independent.
    pub plain: Estimate,
    /// The draws that are not missing.
    pub count: usize,
    /// How many draws the variance rests on: for a share, those of the rarer outcome.
    pub events: f64,
    /// `None` if the draws are taken as independent, or are all alike and so show nothing.
    pub inflation: Option<Inflation>,
    /// Whether the draws are taken as dependent.
    pub dependent: bool,
    pub rhat: f64,
    /// Whether the inflation is Geyer's, which is reported as R's posterior has it.
    pub geyer: bool,
}

impl Assessment {
    /// `within` of `count` independent draws.
    pub fn binomial(within: usize, count: usize) -> Self {
        Self::independent(
            Estimate::binomial(within, count),
            count,
            within.min(count - within) as f64,
        )
    }

    pub(super) fn independent(plain: Estimate, count: usize, events: f64) -> Self {
        Self {
            plain,
            count,
            events,
            inflation: None,
            dependent: false,
            rhat: f64::NAN,
            geyer: false,
        }
    }

    /// The share of the draws that are marked.
    pub fn of_share(marks: Marks<'_>, design: &Design<'_>) -> Result<Self> {
        let mut found = Self::binomial(marks.marked, marks.count);
        let Some(weights) = design.weights else {
            if design.dependence == Dependence::Geyer {
                // The SD has divisor n - 1 in R's posterior.
                found.plain.se *= (marks.count as f64 / (marks.count as f64 - 1.0)).sqrt();
            }
            return found.with_dependence(Terms::of_share(marks), design);
        };
        found.plain = weighted_share(&marks, weights, design.tail)?;
        let unweighted = Terms::of_share(marks);
        let settled = design.dependence == Dependence::Geyer || design.is_independent();
        if settled || unweighted.marks.rare() == 0 {
            return found.with_dependence(unweighted, design);
        }
        if design.is_unknown() && !super::signs::in_terms(&unweighted)? {
            return Ok(found);
        }
        let share = found.plain.value;
        let terms = weights
            .iter()
            .enumerate()
            .map(|(row, weight)| weight * unweighted.get(row, share));
        let terms = Terms::of_values(memory::collect(terms)?, unweighted.marks);
        found.with_dependence(terms, &design.confirmed())
    }

    pub(super) fn with_dependence(mut self, terms: Terms<'_>, design: &Design<'_>) -> Result<Self> {
        if design.dependence == Dependence::Geyer {
            return Ok(self.with_mixing(bits::mixing(&terms, &design.chains)?));
        }
        if design.is_independent() {
            return Ok(self);
        }
        if terms.powers.squares > 0.0 {
            self.inflation = design.inflation(&terms)?;
        }
        self.dependent = self.inflation.is_some() || design.is_dependent();
        // Halves of pooled axes would depend on their order, and those of groups mean nothing.
        let in_chains =
            design.chains.len() > 1 || (design.pooled.is_none() && design.groups.is_none());
        if let (Some(inflation), true) = (&mut self.inflation, in_chains) {
            let halves = terms.closed_up(&design.chains, Halves::of)?;
            self.rhat = halves.rhat;
            // No spectrum of a chain that mixes has halves this far apart.
            if halves.rhat > UNMIXED && design.pooled.is_none() {
                inflation.time = inflation.time.max(halves.time / 2.0);
            }
        }
        Ok(self)
    }

    pub(super) fn with_mixing(self, mixing: geyer::Mixing) -> Self {
        let inflation = Inflation {
            time: self.count as f64 / mixing.ess,
            ..Inflation::NONE
        };
        Self {
            plain: Estimate {
                df: f64::INFINITY,
                doubt: None,
                ..self.plain
            },
            inflation: (!mixing.ess.is_nan()).then_some(inflation),
            dependent: true,
            rhat: mixing.rhat,
            geyer: true,
            ..self
        }
    }

    /// Whether the draws have too few events to show how long their memory is.
    pub fn is_rare(&self) -> bool {
        let time = self
            .inflation
            .map_or(1.0, |inflation| inflation.time.max(1.0));
        self.events == 0.0
            || (self.events < self.count as f64 / 20.0 && self.events / time < MANY_EVENTS)
    }

    /// Takes in the inflation of a commoner outcome that lies around this one. A run of that
    /// outcome could hold as many events as it is long, so it counts for that many.
    pub fn borrow(&mut self, near: Option<Inflation>) {
        let Some(near) = near else { return };
        let own = self.inflation.unwrap_or(Inflation::NONE);
        let mut time = own.time;
        if self.events == 0.0 || near.time > own.time {
            let trust = self.events / (self.events + near.time);
            time = libm::pow(own.time, trust) * libm::pow(near.time, 1.0 - trust);
        } else if self.inflation.is_none() {
            return;
        }
        // A few runs of events look like bursts, which Wilson's interval already allows for.
        (self.inflation, self.dependent) = (Some(Inflation { time, ..near }), true);
    }

    /// Dependent draws that are all alike, with nothing to borrow from, are worth as little as the
    /// worst of the other results. With no other, each chain is worth one draw.
    pub fn stand_in_for_constants(all: &mut [Self], chains: usize) {
        let times = all.iter().filter_map(|found| found.inflation);
        let worst = times.reduce(Inflation::or);
        for found in all {
            if found.dependent && found.inflation.is_none() && found.count > 0 && !found.geyer {
                let alone = Inflation {
                    time: found.count as f64,
                    ..Inflation::NONE
                };
                found.inflation = Some(worst.unwrap_or(alone).bounded(found.count, chains));
            }
        }
    }

    #[inline]
    pub fn estimate(&self) -> Estimate {
        if !self.dependent {
            return self.plain;
        }
        let (plain, n) = (self.plain, self.count as f64);
        if self.geyer && (self.inflation.is_none() || self.events == 0.0) {
            let trials = self
                .inflation
                .map_or(0.0, |inflation| plain.trials / inflation.time);
            return Estimate {
                se: f64::NAN,
                ess: f64::NAN,
                trials,
                dependent: true,
                ..plain
            };
        }
        let inflation = self.inflation.unwrap_or(Inflation::NONE);
        let (time, worth) = (inflation.time, n / inflation.time);
        let doubt = if self.rhat > 1.05 {
            Some(Doubt::Mixing)
        } else if worth < (n / 20.0).min(50.0) && self.events > 0.0 {
            Some(if inflation.shared {
                Doubt::FewParents
            } else {
                Doubt::Mixing
            })
        } else if plain.doubt.is_some() || self.geyer || self.events == 0.0 {
            plain.doubt
        } else if self.events < 5.0 * time && time > 2.0 && self.events < n / 20.0 {
            Some(Doubt::FewEvents)
        } else {
            (inflation.burstiness > 0.2 && time > 2.0).then_some(Doubt::Bursts)
        };
        Estimate {
            value: plain.value,
            se: plain.se * time.sqrt(),
            ess: plain.ess / time,
            rhat: self.rhat,
            trials: plain.trials / time,
            df: plain.df.min(inflation.df).max(1.0),
            dependent: true,
            doubt,
        }
    }
}

//! The [`Assessment`] of a mean: of any number that each draw has, or of the difference between
//! two indicators on the same draws.

use std::borrow::Cow;

use super::assessment::Assessment;
use super::design::Design;
use super::marks::Marks;
use super::terms::{Powers, Terms};
use super::weighted::NO_WEIGHT;
use super::{Dependence, Doubt, Estimate, series, signs};
use crate::Result;
use crate::error::ensure;
use crate::kernels::compare::has_missing;
use crate::kernels::sums::{dot, sum};
use crate::runtime::memory;

impl Assessment {
    /// The mean of one number for each draw. NaN is missing. `trials` is left as the ESS, since the
    /// mean need not be a probability.
    pub fn of_mean(mut values: Vec<f64>, design: &Design<'_>) -> Result<Self> {
        let holed = has_missing(&values);
        let present = |of: &[f64], values: &[f64]| {
            let pairs = of.iter().zip(values).filter(|pair| !pair.1.is_nan());
            memory::collect(pairs.map(|(&it, _)| it))
        };
        let weights = match design.weights {
            Some(weights) if holed => Some(Cow::Owned(present(weights, &values)?)),
            weights => weights.map(Cow::Borrowed),
        };
        let mut spread_out = Vec::new();
        if holed {
            let closed_up = present(&values, &values)?;
            spread_out = std::mem::replace(&mut values, closed_up);
        }
        let (count, n) = (values.len(), values.len() as f64);
        // Shifting by a draw first keeps a constant series exactly constant.
        let first = values.first().copied().unwrap_or(f64::NAN);
        values.iter_mut().for_each(|value| *value -= first);
        let offset = sum(&values) / n;
        values.iter_mut().for_each(|value| *value -= offset);
        let mut plain = Estimate {
            value: first + offset,
            ..Estimate::binomial(0, count)
        };
        let marks = match holed {
            true => Marks::over(&spread_out, plain.value)?,
            false => Marks::over(&values, 0.0)?,
        };
        let unweighted = (design.dependence == Dependence::Geyer)
            .then(|| memory::copy(&values))
            .transpose()?;
        let mut divisor = n * (n - 1.0);
        if let Some(weights) = &weights {
            let total = sum(weights);
            ensure!(total > 0.0 || count == 0, "{NO_WEIGHT}");
            let shift = dot(weights, &values) / total;
            for (value, weight) in values.iter_mut().zip(weights.iter()) {
                *value = weight * (*value - shift);
            }
            (plain.value, divisor) = (plain.value + shift, total * total);
            plain.ess = total * total / dot(weights, weights);
        }
        let powers = Powers::of(&values);
        (plain.se, plain.trials) = ((powers.squares / divisor).sqrt(), plain.ess);
        let mut events = 0.0;
        if powers.squares > 0.0 {
            events = powers.concentration.recip();
            plain.df = design.tail.df(powers.concentration);
            let is_heavy = design.tail.dominates(powers.concentration, 3.0 / n);
            let skewed = is_skewed(events, n).then_some(Doubt::SkewedTerms);
            plain.doubt = is_heavy.then_some(Doubt::HeavyWeights).or(skewed);
        }
        if design.tail.has_collapsed(plain.ess) {
            plain.doubt = Some(Doubt::HeavyWeights);
        }
        let found = Self::independent(plain, count, events);
        if let Some(values) = unweighted {
            let terms = Terms::of_share(marks);
            let mixing =
                terms.closed_up(&design.chains, |_, chains| series::mixing(values, chains))?;
            return Ok(found.with_mixing(mixing));
        }
        if holed {
            let mut terms = values.into_iter();
            for place in &mut spread_out {
                *place = if place.is_nan() { None } else { terms.next() }.unwrap_or(0.0);
            }
            values = spread_out;
        }
        let mut found = found.with_dependence(
            Terms {
                marks: marks.borrowed(),
                values: Some(values),
                powers,
            },
            design,
        )?;
        // Being over the mean is commoner than the few large terms are.
        if found.dependent && found.is_rare() && marks.rare() > 0 {
            found.borrow(design.confirmed().inflation(&Terms::of_share(marks))?);
        }
        Ok(found)
    }

    /// The share of the draws that are within in `first`, less that in `second`. A draw that is
    /// missing in either is left out. Draws that show no dependence take no scratch but their bits.
    pub fn of_difference(
        first: &Marks<'_>,
        second: &Marks<'_>,
        design: &Design<'_>,
    ) -> Result<Self> {
        let valid = match (first.valid.as_deref(), second.valid.as_deref()) {
            (Some(a), Some(b)) => {
                Some(memory::collect(a.iter().zip(b).map(|(a, b)| a & b))?.into())
            }
            (a, b) => a.or(b).map(Cow::Borrowed),
        };
        let only = |own: &Marks<'_>, other: &Marks<'_>| {
            let words = own.set.iter().zip(&*other.set);
            let mut set = memory::collect(words.map(|(own, other)| own & !other))?;
            for (word, valid) in set.iter_mut().zip(valid.as_deref().unwrap_or_default()) {
                *word &= valid;
            }
            let valid = valid.as_deref().map(Cow::Borrowed);
            Ok(Terms::of_share(Marks::new(set.into(), valid, own.len)))
        };
        let (gains, losses): (Terms<'_>, Terms<'_>) = (only(first, second)?, only(second, first)?);
        let is_plain = design.is_independent()
            || (design.is_unknown() && !signs::in_terms(&gains)? && !signs::in_terms(&losses)?);
        let (gains, losses) = (gains.marks, losses.marks);
        if !is_plain || design.weights.is_some() {
            let difference = |row| match gains.is_valid(row) {
                true => f64::from(gains.is_set(row)) - f64::from(losses.is_set(row)),
                false => f64::NAN,
            };
            let design = if is_plain {
                design.assuming(Dependence::Independent)
            } else {
                design.confirmed()
            };
            return Self::of_mean(memory::collect((0..gains.len).map(difference))?, &design);
        }
        let (count, n) = (gains.count, gains.count as f64);
        let (up, down) = (gains.marked as f64, losses.marked as f64);
        let value = (up - down) / n;
        let power = |k| {
            up * (1.0 - value).powi(k)
                + down * (1.0 + value).powi(k)
                + (n - up - down) * value.powi(k)
        };
        let events = if power(2) > 0.0 {
            power(2).powi(2) / power(4)
        } else {
            0.0
        };
        let plain = Estimate {
            value,
            se: (power(2) / (n * (n - 1.0))).sqrt(),
            df: if events > 0.0 { events } else { f64::INFINITY },
            doubt: is_skewed(events, n).then_some(Doubt::SkewedTerms),
            ..Estimate::binomial(0, count)
        };
        Ok(Self::independent(plain, count, events))
    }
}

/// Whether the variance of `n` terms rests on under five of them, when that of normal terms would
/// rest on n / 3.
fn is_skewed(events: f64, n: f64) -> bool {
    events > 0.0 && events.recip() - 3.0 / n > 0.2
}

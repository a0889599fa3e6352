//! The diagnostics of one column, or the reason why it lacks them.

use super::chains::Centred;
use super::column::{Column, Workspace};
use super::measure::{Diagnostic, Series};
use super::{Plan, Reason, shortest};
use crate::kernels::lags::extent;
use crate::stats::method::Arithmetic;
use crate::stats::quantile_se::{half_distance, one_sd_places};
use crate::{Convention, Result};

/// Sets the results that a column has, and returns why it lacks the rest.
pub(super) fn evaluate(
    values: &[f64],
    plan: &Plan,
    space: &mut Workspace,
    wanted: &[Diagnostic],
    results: &mut [f64],
) -> Result<Option<Reason>> {
    let Some([least, most]) = extent(values) else {
        return Ok(Some(Reason::Missing));
    };
    let size = most.max(-least);
    let flaw = match size {
        f64::INFINITY => Some(Reason::Infinite),
        _ if values.len() == 1 => Some(Reason::TooShort),
        _ => (least == most).then_some(Reason::Constant),
    };
    if plan.convention == Convention::Arviz && !arviz_can_hold(size, most - least, plan) {
        return Ok(flaw.or(Some(Reason::Rounding)));
    }
    let mut evaluation = Evaluation {
        column: Column::new(values, size, plan, space),
        reason: None,
    };
    if flaw.is_none() && !plan.scores.is_empty() {
        evaluation.column.space.order.rank(values)?;
    }
    for (&diagnostic, result) in wanted.iter().zip(results) {
        *result = match (flaw, diagnostic) {
            (Some(_), Diagnostic::Mean) => least.midpoint(most),
            (Some(Reason::Constant), Diagnostic::Sd) => 0.0,
            (Some(_), _) if !diagnostic.is_location() => f64::NAN,
            _ => evaluation.value(diagnostic)?,
        };
        if result.is_nan() {
            evaluation.fail(flaw.unwrap_or(Reason::Rounding));
        }
    }
    Ok(evaluation.reason)
}

struct Evaluation<'a> {
    column: Column<'a>,
    reason: Option<Reason>,
}

impl Evaluation<'_> {
    fn fail(&mut self, reason: Reason) -> f64 {
        self.reason.get_or_insert(reason);
        f64::NAN
    }

    fn value(&mut self, diagnostic: Diagnostic) -> Result<f64> {
        let (values, order) = (self.column.values, &mut self.column.space.order);
        let span = |level| shortest::span(level, values.len(), self.column.plan.convention);
        // `min` and `max` would pass over a NaN.
        let either = |pair: [f64; 2], pick: fn(f64, f64) -> f64| match pair.map(f64::is_nan) {
            [false, false] => pick(pair[0], pair[1]),
            _ => f64::NAN,
        };
        Ok(match diagnostic {
            Diagnostic::Mean => self.column.mean()?,
            Diagnostic::Sd => self.column.sd()?,
            Diagnostic::Quantile(p, method) => {
                order.quantile(values, p, method, Arithmetic::Double)?
            }
            Diagnostic::ShortestLower(level) => order.shortest(values, span(level))?[0],
            Diagnostic::ShortestUpper(level) => order.shortest(values, span(level))?[1],
            Diagnostic::Ess(series) => self.ess(series)?,
            Diagnostic::TailEss(ends) => {
                let [low, high] = ends.map(Series::AtMost);
                either([self.ess(low)?, self.ess(high)?], f64::min)
            }
            Diagnostic::Rhat(series) => self.rhat(series)?,
            Diagnostic::RankRhat => either(
                [self.rhat(Series::Ranked)?, self.rhat(Series::Folded)?],
                f64::max,
            ),
            Diagnostic::McseMean => self.column.sd()? / self.ess(Series::Plain)?.sqrt(),
            Diagnostic::McseSd if self.column.plan.chains.len == 0 => self.fail(Reason::TooShort),
            Diagnostic::McseSd => self.column.spread_of_sd()? / self.ess(Series::Squared)?.sqrt(),
            Diagnostic::McseQuantile(p) => match self.ess(Series::AtMost(p))? {
                ess if ess.is_nan() => ess,
                ess => {
                    let places = one_sd_places(p, ess, values.len());
                    half_distance(self.column.space.order.at(values, places)?)
                }
            },
        })
    }

    fn ess(&mut self, series: Series) -> Result<f64> {
        let Plan {
            chains, convention, ..
        } = self.column.plan;
        let is_arviz = *convention == Convention::Arviz;
        if chains.len < if is_arviz { 2 } else { 3 } {
            return Ok(self.fail(Reason::TooShort));
        }
        let is_indicator = matches!(
            series,
            Series::AtMost(_) | Series::Between(_) | Series::NearMedian
        );
        let centred = self.column.series(series)?;
        match flaw(centred, *convention) {
            // ArviZ takes a constant to be worth all of its draws.
            Some(Reason::Tied) if is_arviz && is_indicator => Ok(chains.draws() as f64),
            Some(flaw) => Ok(self.fail(flaw)),
            None => centred.ess(chains, *convention),
        }
    }

    fn rhat(&mut self, series: Series) -> Result<f64> {
        let Plan {
            chains, convention, ..
        } = self.column.plan;
        if !chains.have_rhat() {
            return Ok(self.fail(Reason::TooShort));
        }
        let centred = self.column.series(series)?;
        match flaw(centred, *convention) {
            Some(flaw) => Ok(self.fail(flaw)),
            None => centred.rhat(chains),
        }
    }
}

/// Why a series has no ESS or R-hat.
fn flaw(series: &Centred, convention: Convention) -> Option<Reason> {
    let Centred {
        origin,
        within,
        between,
        ..
    } = *series;
    if within + between == 0.0 {
        return Some(Reason::Tied);
    }
    // ArviZ's sums lose the ninth digit beside a large offset, and it takes a range under 1e-15
    // for a constant.
    let too_fine = within < (1e-12 * (origin * origin + between)).max(1e-29);
    (too_fine && convention == Convention::Arviz).then_some(Reason::Rounding)
}

/// Whether ArviZ's arithmetic is sound on values of this size and range: their fourth powers fit
/// in its type, integers are exact as floats, and their mean is exact beside their spread.
fn arviz_can_hold(size: f64, range: f64, plan: &Plan) -> bool {
    let sizes = if plan.single { 1e-8..1e8 } else { 1e-30..9e15 };
    range == 0.0 || (sizes.contains(&size) && range > 1e-5 * size)
}

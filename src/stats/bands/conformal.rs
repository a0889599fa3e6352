//! A simultaneous band that holds a new curve with at least its level, and follows skew.
//!
//! A new curve that is exchangeable with n others is among the k least extreme of the n + 1 with
//! chance k / (n + 1). Adding it would change the mean and SD, and the multiple here is the most
//! that this can matter, so the band holds the full conformal set. Each side has its own multiple.

use super::left_out::Inside;
use super::options::draws_needed;
use super::simultaneous::on_complete_curves;
use super::standard::Standard;
use crate::error::ensure;
use crate::runtime::memory;
use crate::stats::method::Rank;
use crate::stats::source::Read;
use crate::{
    BandOptions, Center, Deviation, Draws, Element, Error, Limits, Result, Scale, Side,
    SimultaneousBand, Source, nearest_rank,
};

/// The conformal band for each level. The centre and scale are the mean and SD, or else two curves
/// that were found without these draws.
pub fn conformal_band<T: Element>(
    draws: &impl Source<T>,
    options: &BandOptions<'_>,
    deviation: &Deviation<'_>,
) -> Result<SimultaneousBand> {
    ensure!(
        options.weights.is_none(),
        "a conformal band cannot take weights; use method=\"max_deviation\""
    );
    ensure!(
        matches!(
            (deviation.center, deviation.scale),
            (Center::Mean, Scale::Sd) | (Center::Curve(_), Scale::Curve(_))
        ),
        "a conformal band keeps its promise only with the default center and scale, or with \
         both given as curves that were found without these draws"
    );
    on_complete_curves(draws, options, deviation, band)
}

fn band<T: Element>(
    draws: &impl Source<T>,
    options: &BandOptions<'_>,
    deviation: &Deviation<'_>,
) -> Result<SimultaneousBand> {
    let (standard, n) = (Standard::new(draws, options, deviation)?, draws.rows());
    let (kept, fitted) = (
        deviation.bounds.kept_by(draws)?,
        matches!(deviation.center, Center::Mean),
    );
    let ends = options.side.ends();
    let signed =
        |end: usize| ends[end].then(|| standard.maxima(draws, [Side::Lower, Side::Upper][end]));
    let sides = [signed(0).transpose()?, signed(1).transpose()?];
    let largest = |row| {
        sides
            .iter()
            .flatten()
            .map(|side: &Vec<f64>| side[row])
            .fold(f64::NEG_INFINITY, f64::max)
    };
    let both = memory::collect((0..n).map(largest))?;

    let (mut band, mut multiples) = (standard.band(options)?, [Vec::new(), Vec::new()]);
    for &level in options.levels {
        let share = 1.0 - (1.0 - level) / options.side.tails();
        let each = sides
            .iter()
            .flatten()
            .map(|side| Cut::new(side, share, fitted));
        let cuts = match each.collect::<Result<Option<Vec<_>>>>()? {
            Some(cuts) => cuts,
            None => vec![Cut::new(&both, level, fitted)?.ok_or_else(|| too_few(level, n))?; 2],
        };
        for (end, cut) in (0..2).filter(|&end| ends[end]).zip(&cuts) {
            standard.add_limits(
                draws,
                [end == 0, end == 1],
                cut.maxima,
                cut.multiple,
                &mut band.limits,
            )?;
            multiples[end].push(cut.multiple);
        }
        band.new_draw_coverage.push(coverage(&cuts, &kept));
    }
    band.multiples = Some(Limits::of(multiples, ends));
    band.max_deviations = both;
    standard.finish(draws, band, deviation.bounds)
}

/// Where one side of the band lies among the deviations towards it.
#[derive(Clone, Copy)]
struct Cut<'a> {
    maxima: &'a [f64],
    /// The deviation that a new curve is at or under with the wanted chance.
    deviation: f64,
    multiple: f64,
}

impl<'a> Cut<'a> {
    /// None if no finite multiple will do. `fitted` says that the draws gave the mean and SD.
    fn new(maxima: &'a [f64], share: f64, fitted: bool) -> Result<Option<Self>> {
        let (rank, n) = (nearest_rank(share, maxima.len() + 1), maxima.len() as f64);
        if rank > maxima.len() {
            return Ok(None);
        }
        let deviation = Draws::from_slice(maxima)?
            .select(&[Rank::FromBottom(rank - 1)])?
            .values[0];
        let c = deviation.max(0.0);
        let s = ((n + 1.0) * n * c * c / (n - 1.0) + 1.0) / n;
        let multiple = if fitted && c > 0.0 {
            (s * (n * n - 1.0) / (n * (n - s))).sqrt()
        } else {
            c
        };
        // Within rounding of the largest deviation that n draws can have, the multiple is noise.
        Ok((!fitted || s < n * (1.0 - 1e-9)).then_some(Self {
            maxima,
            deviation,
            multiple,
        }))
    }
}

/// The curves strictly inside every cut, and the new one, as a share of them all and the new one.
fn coverage(cuts: &[Cut<'_>], kept: &Inside) -> f64 {
    let n = cuts[0].maxima.len();
    let ties = Vec::from_iter(
        cuts.iter()
            .map(|cut| cut.maxima.iter().filter(|&&it| it == cut.deviation).count()),
    );
    let inside = |row: usize| {
        let under = |(cut, &ties): (&Cut<'_>, &usize)| {
            cut.maxima[row] < cut.deviation || (ties > 1 && cut.maxima[row] == cut.deviation)
        };
        kept.has(row) && cuts.iter().zip(&ties).all(under)
    };
    ((0..n).filter(|&row| inside(row)).count() + 1) as f64 / (n + 1) as f64
}

fn too_few(level: f64, n: usize) -> Error {
    let needed = draws_needed(1.0, 1.0 - level).saturating_sub(1);
    Error::Invalid(match needed {
        _ if level == 1.0 => "no conformal band has level 1; pass a lower level".into(),
        _ if needed > n => {
            format!("a conformal band at level {level} needs at least {needed} draws, not {n}")
        }
        _ => format!(
            "a conformal band of these {n} draws would be infinite, since at some times one curve \
             alone differs from the rest; it needs more draws, or those times left out"
        ),
    })
}

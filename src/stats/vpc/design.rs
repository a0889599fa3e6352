//! The cells of a visual predictive check: each stratum's bins of time.

use super::Study;
use crate::Result;
use crate::error::ensure;
use crate::runtime::interrupt::{checkpoint, sort_by};
use crate::runtime::memory;
use crate::table::{Binning, Bins, Column, Tally};

/// One bin of one stratum, with at least one observation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CheckCell {
    /// The stratum, as the study numbers it.
    pub stratum: u32,
    /// The bin's left and right edges.
    pub edges: [f64; 2],
    /// The median of its times.
    pub time: f64,
    /// The number of its observations.
    pub count: usize,
}

/// The cells in order of stratum and time, and the cell of each observation.
pub(super) fn cells(study: &Study<'_>, binning: Binning<'_>) -> Result<(Vec<CheckCell>, Vec<u32>)> {
    if let Some(row) = study.times.iter().position(|time| !time.is_finite()) {
        ensure!(
            false,
            "time must be finite, but observation {row} has {}",
            study.times[row]
        );
    }
    let stratum = |row: &u32| study.strata.map_or(0, |strata| strata[*row as usize]);
    let mut rows = memory::collect(0..study.times.len() as u32)?;
    sort_by(&mut rows, |a, b| stratum(a).cmp(&stratum(b)))?;
    let (mut cells, mut members) = (Vec::new(), memory::zeroed(rows.len())?);
    for rows in rows.chunk_by(|a, b| stratum(a) == stratum(b)) {
        let times = memory::collect(rows.iter().map(|&row| study.times[row as usize]))?;
        let bins = Bins::new(&Tally::new(&Column::new(&[&times])?)?, binning)?;
        checkpoint(20 * (rows.len() + bins.medians().len()))?;
        let mut places = memory::zeroed(bins.medians().len())?;
        for (bin, &time) in bins
            .medians()
            .iter()
            .enumerate()
            .filter(|it| !it.1.is_nan())
        {
            places[bin] = cells.len();
            let cell = CheckCell {
                stratum: stratum(&rows[0]),
                edges: [bins.edges()[bin], bins.edges()[bin + 1]],
                time,
                count: 0,
            };
            memory::push(&mut cells, cell)?;
        }
        for (&row, &time) in rows.iter().zip(&times) {
            let place = places[bins.of(time)];
            members[row as usize] = place as u32;
            cells[place].count += 1;
        }
    }
    Ok((cells, members))
}

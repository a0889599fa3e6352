//! The pass that counts the draws around some brackets, and keeps those inside.

use serde::{Deserialize, Serialize};

use super::select::Column;
use crate::kernels::compare::tally;
use crate::kernels::partition::partition;
use crate::layout::{Matrix, Place};
use crate::runtime::{memory, threads};
use crate::select::place;
use crate::stats::method::Rank;
use crate::stats::source::Pass;
use crate::{Draws, Element, Result};

/// Finds `ranks` in each column, or nothing if one of them is in none of its brackets.
#[derive(Deserialize, Serialize)]
pub(super) struct Brackets<T> {
    ranks: Vec<Rank>,
    /// The low and high end of each bracket, with `each` brackets for every column.
    ends: Vec<[T; 2]>,
    each: usize,
}

/// Some draws of one column, as seen from one bracket. Ties on its ends are only counted.
#[derive(Default, Deserialize, Serialize)]
pub(super) struct Seen<T> {
    under: usize,
    on_low: usize,
    inside: Vec<T>,
    on_high: usize,
    /// All the draws that are not NaN.
    valid: usize,
}

impl<T: Element> Seen<T> {
    fn new(list: &mut [T], [low, high]: [T; 2]) -> Result<Self> {
        let (valid, to_low) = (list.len(), partition(list, low));
        let (front, back) = list.split_at_mut(to_low);
        let to_high = partition(back, high);
        let inside = (high.predecessor()).map_or(0, |last| partition(&mut back[..to_high], last));
        let on_low = tally(front, low, low).0;
        Ok(Self {
            under: to_low - on_low,
            on_low,
            inside: memory::copy(&back[..inside])?,
            on_high: to_high - inside,
            valid,
        })
    }

    fn add(&mut self, more: Self) -> Result<()> {
        self.under += more.under;
        self.on_low += more.on_low;
        self.on_high += more.on_high;
        self.valid += more.valid;
        memory::append(&mut self.inside, &more.inside)
    }

    /// Fills in the values of those `ranks` that the bracket holds.
    fn answer(
        &mut self,
        [low, high]: [T; 2],
        ranks: &[usize],
        values: &mut [Option<T>],
    ) -> Result<()> {
        let inside = self.under + self.on_low..self.under + self.on_low + self.inside.len();
        let held = ranks.iter().filter(|rank| inside.contains(rank));
        place(&mut self.inside, held.map(|rank| rank - inside.start))?;
        for (value, &rank) in values.iter_mut().zip(ranks) {
            if (self.under..inside.start).contains(&rank) {
                *value = Some(low);
            } else if inside.contains(&rank) {
                *value = Some(self.inside[rank - inside.start]);
            } else if (inside.end..inside.end + self.on_high).contains(&rank) {
                *value = Some(high);
            }
        }
        Ok(())
    }
}

impl<T> Brackets<T> {
    pub fn new(ranks: &[Rank], ends: Vec<[T; 2]>, each: usize) -> Self {
        Self {
            ranks: ranks.to_vec(),
            ends,
            each,
        }
    }
}

impl<T: Element> Pass<T> for Brackets<T> {
    const NAME: &'static str = "brackets";
    type Part = Vec<Seen<T>>;
    type Output = Option<Column<T>>;

    fn cut(&self, place: Place<'_>) -> Result<Self> {
        let ends = place.columns.pick(&self.ends, self.each)?;
        Ok(Self::new(&self.ranks, ends, self.each))
    }

    fn partial(&self, chunk: &Draws<'_, T>) -> Result<Self::Part> {
        let (mut seen, scratch) = (
            memory::with_capacity(self.ends.len())?,
            &mut Default::default(),
        );
        let mut brackets = self.ends.chunks(self.each);
        for group in threads::pieces(0..chunk.columns(), Matrix::<T>::LINE) {
            let lists = chunk.by_column().read_valid(group, scratch)?;
            for (mut list, brackets) in lists.into_iter().zip(&mut brackets) {
                for &ends in brackets {
                    seen.push(Seen::new(&mut list, ends)?);
                }
            }
        }
        Ok(seen)
    }

    fn merge(&self, parts: Vec<Self::Part>) -> Result<Vec<Self::Output>> {
        let mut all = memory::collect(self.ends.iter().map(|_| Seen::default()))?;
        for part in parts {
            (all.iter_mut().zip(part)).try_for_each(|(seen, more)| seen.add(more))?;
        }
        let columns = all.chunks_mut(self.each).zip(self.ends.chunks(self.each));
        memory::try_collect(columns.map(|(seen, ends)| {
            let valid = seen[0].valid;
            let ranks = memory::collect(self.ranks.iter().map(|rank| rank.among(valid.max(1))))?;
            let mut values = memory::filled(T::NAN.filter(|_| valid == 0), ranks.len())?;
            for (seen, &ends) in seen.iter_mut().zip(ends) {
                seen.answer(ends, &ranks, &mut values)?;
            }
            // Adding 0 gives equal zeros one sign.
            let values = memory::collect(values.into_iter().flatten().map(|it| it + T::default()))?;
            Ok((values.len() == ranks.len()).then_some(Column { values, valid }))
        }))
    }
}

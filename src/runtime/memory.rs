//! Allocation that reports failure instead of aborting the process, for buffers that grow with
//! the input.

use super::interrupt::checkpoint;
use crate::{Error, Result};

pub(crate) const CACHE_LINE: usize = 64;
/// Fresh memory can take a second for each gigabyte, so it is filled this many values at a time.
const RUN: usize = 1 << 20;

#[inline]
pub(crate) fn reserve<T>(values: &mut Vec<T>, more: usize) -> Result<()> {
    if values.capacity() - values.len() >= more {
        return Ok(());
    }
    values.try_reserve(more).map_err(|_| Error::OutOfMemory {
        bytes: more.saturating_mul(size_of::<T>()),
    })
}

pub(crate) fn with_capacity<T>(capacity: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    reserve(&mut values, capacity)?;
    Ok(values)
}

/// Fails unless `len` values would fit. An operating system that refuses one buffer which is too
/// large grants the same amount in parts, and then ends the process when they are filled.
pub(crate) fn require_room<T>(len: usize) -> Result<()> {
    match len.saturating_mul(size_of::<T>()) >= 1 << 20 {
        true => with_capacity::<T>(len).map(|room| drop(std::hint::black_box(room))),
        false => Ok(()),
    }
}

pub(crate) fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>> {
    let mut values = with_capacity(len)?;
    while values.len() < len {
        let more = (len - values.len()).min(RUN);
        checkpoint(more)?;
        values.resize(values.len() + more, value.clone());
    }
    Ok(values)
}

/// Zeros that cost nothing until they are written, so threads share the cost of fresh pages.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(len: usize) -> Result<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(len).map_err(|()| Error::OutOfMemory {
        bytes: len.saturating_mul(size_of::<T>()),
    })
}

pub(crate) fn extend<T>(values: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Result<()> {
    let mut items = items.into_iter();
    let (least, most) = items.size_hint();
    reserve(values, least)?;
    if most != Some(least) {
        return items.try_for_each(|item| push(values, item));
    }
    for _ in 0..least / RUN {
        checkpoint(RUN)?;
        values.extend(items.by_ref().take(RUN));
    }
    values.extend(items);
    Ok(())
}

#[inline]
pub(crate) fn push<T>(values: &mut Vec<T>, item: T) -> Result<()> {
    if values.len() % RUN == RUN - 1 {
        checkpoint(RUN)?;
    }
    reserve(values, 1).map(|()| values.push(item))
}

pub(crate) fn collect<T>(items: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    let mut values = Vec::new();
    extend(&mut values, items).map(|()| values)
}

pub(crate) fn try_collect<T>(items: impl ExactSizeIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut values = with_capacity(items.len())?;
    for item in items {
        push(&mut values, item?)?;
    }
    Ok(values)
}

pub(crate) fn copy<T: Copy>(values: &[T]) -> Result<Vec<T>> {
    collect(values.iter().copied())
}

pub(crate) fn append<T: Copy>(values: &mut Vec<T>, more: &[T]) -> Result<()> {
    reserve(values, more.len())?;
    for run in more.chunks(RUN) {
        if run.len() == RUN {
            checkpoint(RUN)?;
        }
        values.extend_from_slice(run);
    }
    Ok(())
}

/// The first half of the values, and the second.
pub(crate) fn halve<T: Copy>(mut values: Vec<T>) -> Result<[Vec<T>; 2]> {
    let second = copy(&values[values.len() / 2..])?;
    values.truncate(values.len() / 2);
    Ok([values, second])
}

/// Joins the parts, growing the first in place.
pub(crate) fn concat<T: Copy>(mut parts: Vec<Vec<T>>) -> Result<Vec<T>> {
    let mut whole = parts.first_mut().map(std::mem::take).unwrap_or_default();
    reserve(&mut whole, parts.iter().map(Vec::len).sum())?;
    for part in parts {
        append(&mut whole, &part)?;
    }
    Ok(whole)
}

/// Reusable scratch of cache size that starts on a cache line, so no vector straddles two.
#[derive(Default)]
pub(crate) struct Scratch<T> {
    values: Vec<T>,
    start: usize,
}

impl<T: Copy + Default> Scratch<T> {
    /// Room for `len` values. The contents last until a call asks for more room than any before.
    #[inline]
    pub(crate) fn take(&mut self, len: usize) -> &mut [T] {
        if self.values.len() < self.start + len {
            self.values = vec![T::default(); len + CACHE_LINE / size_of::<T>()];
            self.start = self.values.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<T>();
        }
        &mut self.values[self.start..self.start + len]
    }

    /// As [`Self::take`], for room that grows with the input.
    #[inline]
    pub(crate) fn try_take(&mut self, len: usize) -> Result<&mut [T]> {
        if self.values.len() < self.start + len {
            *self = Self::default();
            self.values = filled(T::default(), len + CACHE_LINE / size_of::<T>())?;
            self.start = self.values.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<T>();
        }
        Ok(self.take(len))
    }

    /// What was written to the room last taken.
    #[inline]
    pub(crate) fn last(&self) -> &[T] {
        &self.values[self.start..]
    }
}

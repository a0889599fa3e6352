//! A column of numbers of any type, borrowed in one chunk or several.

use std::ops::Range;

use bytemuck::{Pod, cast_slice};

use crate::error::ensure;
use crate::kernels::{prefetch, with_best_instructions};
use crate::runtime::memory;
use crate::{Number, Result};

/// A type that a column can hold.
pub trait Cell: Pod + Sync {
    #[doc(hidden)]
    const KIND: Kind;
    /// The nearest `f64`.
    fn double(self) -> f64;
    /// An integer that orders and equates as the value does. That of NaN is `u64::MAX`.
    fn word(self) -> u64;
}

macro_rules! cells {
    ($($type:ty: $kind:ident, $word:expr;)*) => {
        #[doc(hidden)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind { $($kind),* }

        $(impl Cell for $type {
            const KIND: Kind = Kind::$kind;
            #[inline(always)]
            fn double(self) -> f64 {
                self as f64
            }
            #[inline(always)]
            fn word(self) -> u64 {
                $word(self.into())
            }
        })*

        /// Evaluates `$body` with `$T` as the type of `$of`.
        macro_rules! with_cell {
            ($of:expr, $T:ident => $body:expr) => {
                match $of { $(Kind::$kind => { type $T = $type; $body })* }
            };
        }
    };
}

cells! {
    i8: I8, signed_word; i16: I16, signed_word; i32: I32, signed_word; i64: I64, signed_word;
    u8: U8, unsigned_word; u16: U16, unsigned_word; u32: U32, unsigned_word; u64: U64, unsigned_word;
    f32: F32, float_word; f64: F64, float_word;
}

const SIGN: u64 = 1 << 63;

#[inline(always)]
fn unsigned_word(value: u64) -> u64 {
    value
}

#[inline(always)]
fn signed_word(value: i64) -> u64 {
    value as u64 ^ SIGN
}

#[inline(always)]
fn float_word(value: f64) -> u64 {
    // Adding 0 makes one zero of the two.
    let bits = (value + 0.0).to_bits();
    let word = bits ^ ((bits as i64 >> 63) as u64 | SIGN);
    if value.is_nan() { u64::MAX } else { word }
}

/// Some rows of a table.
#[derive(Clone)]
pub(super) enum Rows<'a> {
    Run(Range<usize>),
    Listed(&'a [u32]),
}

impl<'a> Rows<'a> {
    /// The places `range` of a list of rows, or without one, those rows themselves.
    #[inline]
    pub fn of(list: Option<&'a [u32]>, range: Range<usize>) -> Self {
        match list {
            Some(list) => Self::Listed(&list[range]),
            None => Self::Run(range),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Run(rows) => rows.len(),
            Self::Listed(rows) => rows.len(),
        }
    }

    #[inline]
    pub fn get(&self, place: usize) -> usize {
        match self {
            Self::Run(rows) => rows.start + place,
            Self::Listed(rows) => rows[place] as usize,
        }
    }
}

/// A column of a table.
#[derive(Clone, Debug)]
pub struct Column<'a> {
    kind: Kind,
    width: usize,
    chunks: Vec<&'a [u8]>,
    /// The row at which each chunk starts, and then the number of rows.
    starts: Vec<usize>,
}

impl<'a> Column<'a> {
    /// The column whose rows are those of `chunks`, one after another.
    pub fn new<T: Cell>(chunks: &[&'a [T]]) -> Result<Self> {
        let chunks = chunks.iter().filter(|chunk| !chunk.is_empty());
        let (mut starts, mut rows) = (vec![0], 0);
        for chunk in chunks.clone() {
            rows += chunk.len();
            memory::push(&mut starts, rows)?;
        }
        ensure!(rows > 0, "there are no draws: the table is empty");
        require_few_rows(rows)?;
        Ok(Self {
            kind: T::KIND,
            width: size_of::<T>(),
            chunks: memory::collect(chunks.map(|chunk| cast_slice(chunk)))?,
            starts,
        })
    }

    /// The number of rows, which is at least 1.
    #[inline]
    pub fn rows(&self) -> usize {
        self.starts[self.chunks.len()]
    }

    pub(super) fn require_rows(&self, rows: usize) -> Result<()> {
        ensure!(self.rows() == rows, "the columns differ in length");
        Ok(())
    }

    pub(super) fn holds_floats(&self) -> bool {
        matches!(self.kind, Kind::F32 | Kind::F64)
    }

    /// A threshold at the precision of the column.
    #[inline]
    pub(super) fn level(&self, threshold: Number) -> f64 {
        match self.kind {
            Kind::F32 => crate::stats::exposure::at_precision::<f32>(threshold),
            _ => threshold.to_f64(),
        }
    }

    /// The bytes from `row` to the end of its chunk.
    #[inline]
    fn tail(&self, row: usize) -> &'a [u8] {
        let chunk = match self.chunks.len() {
            1 => 0,
            chunks => self.starts[1..chunks].partition_point(|&start| start <= row),
        };
        &self.chunks[chunk][(row - self.starts[chunk]) * self.width..]
    }

    /// Whether the `len` rows from `a` have the same bits as those from `b`.
    pub(super) fn same(&self, mut a: usize, mut b: usize, mut len: usize) -> bool {
        while len > 0 {
            let (these, those) = (self.tail(a), self.tail(b));
            let bytes = these.len().min(those.len()).min(len * self.width);
            if these[..bytes] != those[..bytes] {
                return false;
            }
            let rows = bytes / self.width;
            (a, b, len) = (a + rows, b + rows, len - rows);
        }
        true
    }

    pub(super) fn words(&self, rows: Rows<'_>, to: &mut [u64]) {
        with_cell!(self.kind, T => self.read(rows, to, T::word));
    }

    pub(super) fn copy_doubles(&self, rows: Rows<'_>, to: &mut [f64]) {
        with_cell!(self.kind, T => self.read(rows, to, T::double));
    }

    /// The values as `f64`: in place if they lie so, and otherwise copied to `buffer`.
    #[inline]
    pub(super) fn doubles<'s>(
        &'s self,
        rows: Rows<'_>,
        buffer: &'s mut Vec<f64>,
    ) -> Result<&'s [f64]> {
        if let (Kind::F64, Rows::Run(rows)) = (self.kind, &rows)
            && let Some(bytes) = self.tail(rows.start).get(..8 * rows.len())
        {
            return Ok(cast_slice(bytes));
        }
        let to = room(buffer, rows.len())?;
        self.copy_doubles(rows, to);
        Ok(to)
    }

    #[inline(always)]
    fn read<T: Cell, U>(&self, rows: Rows<'_>, to: &mut [U], convert: impl Fn(T) -> U) {
        /// A read of scattered rows is asked for this many rows before it is needed.
        const LOOK_AHEAD: usize = 24;
        match rows {
            Rows::Run(mut rows) => {
                let mut to = &mut to[..rows.len()];
                while !rows.is_empty() {
                    let from: &[T] = cast_slice(self.tail(rows.start));
                    let (front, rest) = to.split_at_mut(from.len().min(rows.len()));
                    rows.start += front.len();
                    let pairs = front.iter_mut().zip(from);
                    with_best_instructions!(pairs.for_each(|(to, &from)| *to = convert(from)));
                    to = rest;
                }
            }
            Rows::Listed(rows) if self.chunks.len() == 1 => {
                let from: &[T] = cast_slice(self.chunks[0]);
                for (place, (to, &row)) in to.iter_mut().zip(rows).enumerate() {
                    prefetch(from, *rows.get(place + LOOK_AHEAD).unwrap_or(&row) as isize);
                    *to = convert(from[row as usize]);
                }
            }
            Rows::Listed(rows) => {
                for (to, &row) in to.iter_mut().zip(rows) {
                    *to = convert(cast_slice(self.tail(row as usize))[0]);
                }
            }
        }
    }
}

/// The first `len` values of a buffer, which grows if need be.
#[inline]
pub(crate) fn room<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) -> Result<&mut [T]> {
    if buffer.len() < len {
        let more = len - buffer.len();
        memory::extend(buffer, std::iter::repeat_n(T::default(), more))?;
    }
    Ok(&mut buffer[..len])
}

/// Rows are numbered in 32 bits, which halves the memory of a sort.
pub(super) fn require_few_rows(rows: usize) -> Result<()> {
    ensure!(
        rows < u32::MAX as usize,
        "{rows} rows is over the limit of 2^32 - 2 for one table; pass it in parts"
    );
    Ok(())
}

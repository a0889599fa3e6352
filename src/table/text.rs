//! Text keys as small integers, read from Arrow's buffers in place.

use std::cmp::Ordering;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::BLOCK;
use super::column::require_few_rows;
use super::levels::{HASH_WORK, grow};
use crate::runtime::interrupt::{checkpoint, sort_by};
use crate::runtime::{memory, threads};
use crate::{Error, Result};

/// One chunk of a text column without nulls, in one of Arrow's layouts.
#[derive(Clone, Debug)]
pub enum Text<'a> {
    /// Text `i` is the bytes between offsets `i` and `i + 1`.
    Short(&'a [i32], &'a [u8]),
    /// The same with wider offsets.
    Long(&'a [i64], &'a [u8]),
    /// Each view is a length and either up to 12 bytes, or a prefix, a buffer and an offset.
    Views(&'a [[u8; 16]], Vec<&'a [u8]>),
}

/// Text of up to this many bytes is compared as one integer, in the form of a view.
const INLINE: usize = 12;

/// One text, in a form that is quick to compare.
#[derive(Clone, Copy)]
enum Item<'a> {
    Inline(u128),
    Bytes(&'a [u8]),
}

impl<'a> Text<'a> {
    fn len(&self) -> usize {
        match self {
            Self::Short(offsets, _) => offsets.len().saturating_sub(1),
            Self::Long(offsets, _) => offsets.len().saturating_sub(1),
            Self::Views(views, _) => views.len(),
        }
    }

    /// The text of one row, unless a buffer is too short for it.
    #[inline(always)]
    fn item(&self, row: usize) -> Option<Item<'a>> {
        match *self {
            Self::Short(ends, bytes) => {
                Item::new(bytes, ends[row] as usize..ends[row + 1] as usize)
            }
            Self::Long(ends, bytes) => Item::new(bytes, ends[row] as usize..ends[row + 1] as usize),
            Self::Views(views, ref buffers) => {
                let view = u128::from_le_bytes(views[row]);
                let len = view as u32 as usize;
                if len <= INLINE {
                    return Some(Item::Inline(view & MASKS[len]));
                }
                let (buffer, start) = ((view >> 64) as u32 as usize, (view >> 96) as usize);
                Some(Item::Bytes(buffers.get(buffer)?.get(start..start + len)?))
            }
        }
    }
}

/// For each length, the bits of a view that mean something.
const MASKS: [u128; INLINE + 1] = {
    let (mut masks, mut len) = ([0; INLINE + 1], 0);
    while len <= INLINE {
        masks[len] = u128::MAX >> (8 * (INLINE - len));
        len += 1;
    }
    masks
};

impl<'a> Item<'a> {
    #[inline(always)]
    fn new(bytes: &'a [u8], place: Range<usize>) -> Option<Self> {
        let text = bytes.get(place.clone())?;
        if text.len() > INLINE {
            return Some(Self::Bytes(text));
        }
        let padded = bytes[place.start..].first_chunk().copied();
        let padded = padded.unwrap_or_else(|| std::array::from_fn(|i| *text.get(i).unwrap_or(&0)));
        let view = u128::from_le_bytes(padded) << 32 | text.len() as u128;
        Some(Self::Inline(view & MASKS[text.len()]))
    }

    fn with_bytes<R>(self, task: impl FnOnce(&[u8]) -> R) -> R {
        match self {
            Self::Inline(view) => task(&view.to_le_bytes()[4..4 + view as u32 as usize]),
            Self::Bytes(bytes) => task(bytes),
        }
    }
}

/// How text is ordered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collation {
    /// By code points: "sim10" is before "sim2".
    Plain,
    /// With runs of digits as numbers: "sim2" is before "sim10".
    Natural,
}

impl Collation {
    /// The order of two texts.
    pub fn order(self, a: &[u8], b: &[u8]) -> Ordering {
        /// Takes the digits at the front, and returns them without leading zeros.
        fn number<'a>(text: &mut &'a [u8]) -> &'a [u8] {
            let digits;
            (digits, *text) =
                text.split_at(text.iter().take_while(|it| it.is_ascii_digit()).count());
            &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..]
        }
        let (mut these, mut those) = (a, b);
        while let (Self::Natural, [this, ..], [that, ..]) = (self, these, those) {
            let order = if this.is_ascii_digit() && that.is_ascii_digit() {
                let (this, that) = (number(&mut these), number(&mut those));
                (this.len().cmp(&that.len())).then_with(|| this.iter().cmp(that))
            } else {
                (these, those) = (&these[1..], &those[1..]);
                this.cmp(that)
            };
            if order.is_ne() {
                return order;
            }
        }
        these.cmp(those).then_with(|| a.cmp(b))
    }
}

/// Codes in the narrowest type that holds them.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the types say it")]
pub enum Codes {
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
}

/// A text column as categories.
#[derive(Clone, Debug)]
pub struct Encoded<C = Codes> {
    /// Each row's place in `texts`.
    pub codes: C,
    /// The distinct texts, in order.
    pub texts: Vec<String>,
}

impl<C> Encoded<C> {
    fn with(self, variant: fn(C) -> Codes) -> Encoded {
        Encoded {
            codes: variant(self.codes),
            texts: self.texts,
        }
    }
}

/// Numbers the distinct texts of a column in order.
pub fn encode(chunks: &[Text<'_>], collation: Collation) -> Result<Encoded> {
    let rows: usize = chunks.iter().map(Text::len).sum();
    require_few_rows(rows)?;
    if let Some(encoded) = encode_as(chunks, rows, collation)? {
        return Ok(encoded.with(Codes::U8));
    }
    if let Some(encoded) = encode_as(chunks, rows, collation)? {
        return Ok(encoded.with(Codes::U16));
    }
    let encoded = encode_as(chunks, rows, collation)?.map(|it| it.with(Codes::U32));
    Ok(encoded.expect("there are more codes than rows"))
}

/// The texts seen so far, numbered as they came.
#[derive(Default)]
struct Dictionary<'a> {
    inline: FxHashMap<u128, u32>,
    longer: FxHashMap<&'a [u8], u32>,
    items: Vec<Item<'a>>,
}

impl<'a> Dictionary<'a> {
    #[inline(always)]
    fn code(&mut self, item: Item<'a>) -> Result<u32> {
        let known = match item {
            Item::Inline(view) => self.inline.get(&view),
            Item::Bytes(bytes) => self.longer.get(bytes),
        };
        match known {
            Some(&code) => Ok(code),
            None => self.insert(item),
        }
    }

    #[cold]
    fn insert(&mut self, item: Item<'a>) -> Result<u32> {
        let code = self.items.len() as u32;
        match item {
            Item::Inline(view) => grow(&mut self.inline).map(|()| self.inline.insert(view, code)),
            Item::Bytes(text) => grow(&mut self.longer).map(|()| self.longer.insert(text, code)),
        }?;
        memory::push(&mut self.items, item).map(|()| code)
    }
}

/// Returns `None` as soon as there are more texts than `C` has codes.
fn encode_as<C>(
    chunks: &[Text<'_>],
    rows: usize,
    collation: Collation,
) -> Result<Option<Encoded<Vec<C>>>>
where
    C: bytemuck::Pod + Send + Sync + TryFrom<u32> + Into<u32>,
{
    let work = 2 * HASH_WORK * rows;
    let size = rows.div_ceil(threads::threads_for(work)).max(1);
    let mut codes = memory::zeroed::<C>(rows)?;
    let parts = threads::map(
        codes.chunks_mut(size).enumerate(),
        work,
        |(): &mut (), (part, codes)| encode_part(chunks, part * size, codes),
    )?;
    let Some(parts) = parts.into_iter().collect::<Option<Vec<_>>>() else {
        return Ok(None);
    };
    let mut all = Dictionary::default();
    let parts = memory::try_collect(parts.into_iter().map(|items| {
        memory::try_collect(
            items
                .into_iter()
                .map(|item| checkpoint(HASH_WORK).and_then(|()| all.code(item))),
        )
    }))?;
    let mut order = memory::collect(all.items.into_iter().zip(0usize..))?;
    sort_by(&mut order, |a, b| {
        a.0.with_bytes(|a| b.0.with_bytes(|b| collation.order(a, b)))
    })?;
    let mut ranks = memory::zeroed::<C>(order.len())?;
    for (rank, &(_, code)) in (0..).zip(&order) {
        let Ok(rank) = C::try_from(rank) else {
            return Ok(None);
        };
        ranks[code] = rank;
    }
    threads::map(
        codes.chunks_mut(size).zip(parts),
        4 * rows,
        |(): &mut (), (codes, shared)| {
            let ranks = memory::collect(shared.iter().map(|&code| ranks[code as usize]))?;
            codes
                .iter_mut()
                .for_each(|code| *code = ranks[(*code).into() as usize]);
            Ok(())
        },
    )?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let texts = memory::collect(order.iter().map(|it| it.0.with_bytes(text)))?;
    Ok(Some(Encoded { codes, texts }))
}

/// Numbers the rows from `skip` on by a dictionary of their own, and returns its texts.
fn encode_part<'a, C: bytemuck::Pod + TryFrom<u32>>(
    chunks: &[Text<'a>],
    mut skip: usize,
    mut codes: &mut [C],
) -> Result<Option<Vec<Item<'a>>>> {
    // Runs of one text are common, and need no look-up. No view has all its bits set.
    let (mut dictionary, mut code) = (Dictionary::default(), C::zeroed());
    let (mut last_view, mut last_bytes) = (u128::MAX, &[][..]);
    for chunk in chunks {
        let rows = skip.min(chunk.len())..chunk.len().min(skip + codes.len());
        skip -= rows.start;
        for rows in threads::pieces(rows, BLOCK) {
            checkpoint(BLOCK * HASH_WORK)?;
            let slots = codes.split_off_mut(..rows.len()).unwrap_or_default();
            for (slot, row) in slots.iter_mut().zip(rows) {
                let found = match chunk.item(row) {
                    Some(Item::Inline(view)) if view == last_view => None,
                    Some(Item::Bytes(bytes)) if bytes == last_bytes => None,
                    Some(Item::Inline(view)) => {
                        (last_view, last_bytes) = (view, &[]);
                        Some(dictionary.code(Item::Inline(view))?)
                    }
                    Some(Item::Bytes(bytes)) => {
                        (last_view, last_bytes) = (u128::MAX, bytes);
                        Some(dictionary.code(Item::Bytes(bytes))?)
                    }
                    None => {
                        return Err(Error::Invalid(
                            "a text column's buffers are too short".into(),
                        ));
                    }
                };
                match found.map(C::try_from) {
                    Some(Ok(new)) => code = new,
                    Some(Err(_)) => return Ok(None),
                    None => {}
                }
                *slot = code;
            }
        }
    }
    Ok(Some(dictionary.items))
}

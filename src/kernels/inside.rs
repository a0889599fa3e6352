//! Finds the rows that stay between two curves.

use fearless_simd::dispatch;

use super::tile::Tile;
use crate::Element;
use crate::runtime::simd::level;

/// The row has a value outside its limits, or a NaN.
pub(crate) const OUTSIDE: u8 = 1;
/// The row has a NaN.
pub(crate) const MISSING: u8 = 2;

/// Sets [`OUTSIDE`] and [`MISSING`] in each row's flags where they apply.
pub(crate) fn flag_rows<T: Element>(tile: Tile<'_, T>, low: &[T], high: &[T], flags: &mut [u8]) {
    dispatch!(level(), _ => flag(tile, low, high, flags));
}

/// Free of branches, so that the compiler vectorises it.
#[inline(always)]
fn flag<T: Element>(tile: Tile<'_, T>, low: &[T], high: &[T], flags: &mut [u8]) {
    for (line, flags) in flags.iter_mut().enumerate() {
        let (mut inside, mut missing) = (true, false);
        for ((&value, &low), &high) in tile.line(line).iter().zip(low).zip(high) {
            inside &= (value >= low) & (value <= high);
            missing |= value.is_missing();
        }
        *flags |= (u8::from(!inside) * OUTSIDE) | (u8::from(missing) * MISSING);
    }
}

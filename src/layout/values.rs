//! The memory behind some draws.

use bytemuck::Pod;

use crate::Element;
use crate::kernels::gather::{Strided, gather, gather_widened};

/// Copies a rectangle of narrow integers, given as their bytes, to lines of this stride.
type Widen<T> = fn(Strided<'_, u8>, &mut [T], usize);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Values<'a, T> {
    /// Values of the type that the kernels work on, which they read where they lie.
    Own(&'a [T]),
    /// Narrower integers, which are widened a tile at a time.
    Narrow {
        bytes: &'a [u8],
        widen: Widen<T>,
        /// Whether each byte is a value, as in an array of booleans.
        are_values: bool,
    },
}

impl<'a, T: Element> Values<'a, T> {
    pub fn narrow<N: Pod + Into<i64>>(values: &'a [N]) -> Self {
        Self::Narrow {
            bytes: bytemuck::cast_slice(values),
            widen: |from, to, stride| {
                gather_widened(
                    from.with(bytemuck::cast_slice::<u8, N>(from.data)),
                    to,
                    stride,
                )
            },
            are_values: std::any::TypeId::of::<N>() == std::any::TypeId::of::<u8>(),
        }
    }

    /// Writes line `i` of a rectangle of these values at `to[i * stride..]`.
    #[inline]
    pub fn copy(self, from: Strided<'_, ()>, to: &mut [T], stride: usize) {
        match self {
            Self::Own(values) => gather(from.with(values), to, stride),
            Self::Narrow { bytes, widen, .. } => widen(from.with(bytes), to, stride),
        }
    }
}

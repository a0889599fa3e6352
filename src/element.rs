//! The types a draw can have, and how a number of any type is compared with them.

use std::cmp::Ordering;
use std::fmt;

use fearless_simd::{Simd, SimdBase, SimdElement, SimdIntElement};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A limit as the caller gave it. Integers stay integers, so that they compare exactly.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    /// A floating-point number.
    Float(f64),
    /// An integer.
    Integer(i128),
}

impl Number {
    /// The nearest `f64`.
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Float(value) => value,
            Self::Integer(value) => value as f64,
        }
    }

    /// The integers on either side, saturating.
    fn floor_and_ceiling(self) -> (i128, i128) {
        match self {
            Self::Float(value) => (value.floor() as i128, value.ceil() as i128),
            Self::Integer(value) => (value, value),
        }
    }

    /// Whether `self` is greater than `other`, without rounding either.
    pub(crate) fn exceeds(self, other: Self) -> bool {
        match (self, other) {
            (Self::Float(a), Self::Float(b)) => a > b,
            _ => self.floor_and_ceiling() > other.floor_and_ceiling(),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Integer(value) => write!(f, "{value}"),
        }
    }
}

/// The type of a draw: `f32`, `f64`, `i64` or `u64`.
pub trait Element:
    SimdElement<Mask: SimdIntElement + Into<i64>>
    + Serialize
    + DeserializeOwned
    + bytemuck::Pod
    + Send
    + Sync
{
    /// The widest vector of this type at a vector level.
    type Vector<S: Simd>: SimdBase<S, Element = Self>;
    /// No value is smaller.
    const LOWEST: Self;
    /// No value is larger.
    const HIGHEST: Self;
    /// Subtracting from this reverses the order of all values, and doing so twice changes nothing.
    const MIRROR: Self;
    /// NaN, for the types that have one.
    const NAN: Option<Self>;

    /// The next value up, if there is one.
    fn successor(self) -> Option<Self>;
    /// The next value down, if there is one.
    fn predecessor(self) -> Option<Self>;
    /// The values that stand for `limit` from below and from above, where they exist.
    /// A float type rounds the limit to its precision, so the two are usually the same.
    fn neighbours(limit: Number) -> (Option<Self>, Option<Self>);
    /// The nearest `f64`.
    fn to_f64(self) -> f64;
    /// `self - other`, free of integer overflow.
    fn minus(self, other: Self) -> f64;

    /// Whether this is NaN.
    #[inline(always)]
    fn is_missing(self) -> bool {
        self.partial_cmp(&self).is_none()
    }

    /// The ordering of values that are not NaN.
    #[inline(always)]
    fn order(&self, other: &Self) -> Ordering {
        self.partial_cmp(other).unwrap_or(Ordering::Equal)
    }
}

macro_rules! float_element {
    ($type:ty, $vector:ident) => {
        impl Element for $type {
            type Vector<S: Simd> = S::$vector;
            const LOWEST: Self = <$type>::NEG_INFINITY;
            const HIGHEST: Self = <$type>::INFINITY;
            const MIRROR: Self = -0.0;
            const NAN: Option<Self> = Some(<$type>::NAN);

            fn successor(self) -> Option<Self> {
                (self < Self::HIGHEST).then(|| self.next_up())
            }
            fn predecessor(self) -> Option<Self> {
                (self > Self::LOWEST).then(|| self.next_down())
            }
            fn neighbours(limit: Number) -> (Option<Self>, Option<Self>) {
                let rounded = match limit {
                    Number::Float(value) => value as Self,
                    Number::Integer(value) => value as Self,
                };
                // A finite limit beyond the type's range must not take in the infinite draws.
                if rounded.is_infinite() && limit.to_f64().is_finite() {
                    (Some(rounded.min(Self::MAX)), Some(rounded.max(Self::MIN)))
                } else {
                    (Some(rounded), Some(rounded))
                }
            }
            #[inline(always)]
            fn to_f64(self) -> f64 {
                self.into()
            }
            fn minus(self, other: Self) -> f64 {
                self.to_f64() - other.to_f64()
            }
        }
    };
}

macro_rules! integer_element {
    ($type:ty, $vector:ident) => {
        impl Element for $type {
            type Vector<S: Simd> = S::$vector;
            const LOWEST: Self = <$type>::MIN;
            const HIGHEST: Self = <$type>::MAX;
            const MIRROR: Self = !0;
            const NAN: Option<Self> = None;

            fn successor(self) -> Option<Self> {
                self.checked_add(1)
            }
            fn predecessor(self) -> Option<Self> {
                self.checked_sub(1)
            }
            fn neighbours(limit: Number) -> (Option<Self>, Option<Self>) {
                let (floor, ceiling) = limit.floor_and_ceiling();
                (
                    floor.min(Self::MAX.into()).try_into().ok(),
                    ceiling.max(Self::MIN.into()).try_into().ok(),
                )
            }
            #[inline(always)]
            fn to_f64(self) -> f64 {
                self as f64
            }
            fn minus(self, other: Self) -> f64 {
                (i128::from(self) - i128::from(other)) as f64
            }
        }
    };
}

float_element!(f32, f32s);
float_element!(f64, f64s);
integer_element!(i64, i64s);
integer_element!(u64, u64s);

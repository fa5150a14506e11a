//! Types with a built-in order.

use crate::closure::{Body, Func, cl};
use cl_core::internal::Scalar;
use cl_core::{Element, bf16, f16};
use std::cmp::{Ordering, Reverse};

/// A type that can be sorted and searched without a comparator: a number, `bool`, a tuple,
/// array or [`Reverse`] of keys, or a type that [derives](derive@SortKey) it.
///
/// The order is that of `Ord`, so tuples and arrays compare field by field. For floats it is that
/// of `total_cmp`: -0 comes before +0, and NaN after infinity, or before negative infinity if its
/// sign is set.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no built-in order on a device",
    note = "a struct of keys, or an enum without fields, gets one from `#[derive(SortKey)]`"
)]
pub trait SortKey: Element + Ordered {}

/// Orders a struct by its fields in turn, and an enum without fields by its discriminant. Such keys
/// take the radix sorts, as tuples do.
///
/// ```
/// use cl_algorithms::prelude::*;
/// use std::cmp::Reverse;
///
/// #[derive(Clone, Copy, Element, SortKey)]
/// struct Rank {
///     league: u8,
///     points: Reverse<f32>,
/// }
///
/// let rank = |league, points| Rank { league, points: Reverse(points) };
/// let ranks = Queue::best()?.upload(&[rank(2, 9.0), rank(1, 0.5), rank(1, 7.0)])?;
/// assert_eq!(ranks.iter().argsort()?.to_vec()?, [2, 1, 0]);
/// # Ok::<(), cl_algorithms::Error>(())
/// ```
///
/// The order does not depend on any `Ord` that the type has.
pub use cl_algorithms_macros::SortKey;

/// The hidden part of [`SortKey`]. A key's *code* is an unsigned number with the same order, in
/// which the fields lie side by side.
#[doc(hidden)]
pub trait Ordered: Sized {
    /// The key's type, unless it has fields.
    const SCALAR: Option<Scalar> = None;
    const CODE_BITS: u32;

    fn compare() -> Func<(Self, Self), Ordering, impl Body<(Self, Self), Ordering>>;

    /// 64 bits of the code, from the given one up. Bits below 0 and above the code are 0.
    fn code() -> Func<(Self, i32), u64, impl Body<(Self, i32), u64>>;

    /// The key whose code is in the low bits, for a code of at most 64.
    fn from_code() -> Func<(u64,), Self, impl Body<(u64,), Self>>;
}

fn shifted() -> Func<(u64, i32), u64, impl Body<(u64, i32), u64>> {
    cl!(|code: u64, from: i32| match from {
        0..64 => code >> from,
        -63..0 => code << -from,
        _ => 0,
    })
}

macro_rules! scalar {
    ($ty:ty, $scalar:ident, $bits:expr, $compare:ident, $encode:expr, $decode:expr) => {
        impl SortKey for $ty {}

        impl Ordered for $ty {
            const SCALAR: Option<Scalar> = Some(Scalar::$scalar);
            const CODE_BITS: u32 = $bits;

            fn compare() -> Func<(Self, Self), Ordering, impl Body<(Self, Self), Ordering>> {
                cl!(|a: $ty, b: $ty| a.$compare(&b))
            }

            fn code() -> Func<(Self, i32), u64, impl Body<(Self, i32), u64>> {
                let (encode, shifted) = ($encode, shifted());
                cl!(|key: $ty, from: i32| shifted(encode(key) as u64, from))
            }

            fn from_code() -> Func<(u64,), Self, impl Body<(u64,), Self>> {
                $decode
            }
        }
    };
}

macro_rules! integers {
    ($($ty:ident $unsigned:ident $scalar:ident),*) => {$(
        scalar!(
            $ty, $scalar, $ty::BITS, cmp,
            cl!(|key: $ty| (key ^ $ty::MIN) as $unsigned),
            cl!(|code: u64| code as $ty ^ $ty::MIN)
        );
    )*};
}

// A negative float has all its bits inverted, and any other only its sign.
macro_rules! floats {
    ($($ty:ident $unsigned:ident $signed:ident $scalar:ident),*) => {$(
        scalar!(
            $ty, $scalar, $unsigned::BITS, total_cmp,
            cl!(|key: $ty| {
                let bits = key.to_bits() as $signed;
                (bits ^ (bits >> ($signed::BITS - 1) | $signed::MIN)) as $unsigned
            }),
            cl!(|code: u64| {
                let bits = code as $signed;
                $ty::from_bits((bits ^ (!bits >> ($signed::BITS - 1) | $signed::MIN)) as $unsigned)
            })
        );
    )*};
}

scalar!(bool, Bool, 1, cmp, cl!(|key: bool| key as u8), cl!(|code: u64| code & 1 == 1));
integers!(u8 u8 U8, u16 u16 U16, u32 u32 U32, u64 u64 U64, usize usize USIZE);
integers!(i8 u8 I8, i16 u16 I16, i32 u32 I32, i64 u64 I64, isize usize ISIZE);
floats!(f16 u16 i16 F16, bf16 u16 i16 Bf16, f32 u32 i32 F32, f64 u64 i64 F64);

impl<T: SortKey, const N: usize> SortKey for [T; N] {}

impl<T: SortKey, const N: usize> Ordered for [T; N] {
    const CODE_BITS: u32 = T::CODE_BITS * N as u32;

    fn compare() -> Func<(Self, Self), Ordering, impl Body<(Self, Self), Ordering>> {
        let compare = T::compare();
        cl!(|a: [T; N], b: [T; N]| {
            for i in 0..const { N } {
                let order = compare(a[i], b[i]);
                if order.is_ne() {
                    return order;
                }
            }
            Ordering::Equal
        })
    }

    fn code() -> Func<(Self, i32), u64, impl Body<(Self, i32), u64>> {
        let field_code = T::code();
        cl!(|key: [T; N], from: i32| {
            let (mut code, mut from) = (0u64, from - Self::CODE_BITS as i32);
            for field in key {
                from += T::CODE_BITS as i32;
                code |= field_code(field, from);
            }
            code
        })
    }

    #[allow(clippy::needless_range_loop, reason = "`cl!` has no `iter_mut`")]
    fn from_code() -> Func<(u64,), Self, impl Body<(u64,), Self>> {
        let field = T::from_code();
        cl!(|code: u64| {
            let mut key = [field(code); N];
            for i in 0..const { N } {
                key[i] = field(code >> (Self::CODE_BITS - (i as u32 + 1) * T::CODE_BITS));
            }
            key
        })
    }
}

impl<T: SortKey> SortKey for Reverse<T> {}

impl<T: SortKey> Ordered for Reverse<T> {
    const CODE_BITS: u32 = T::CODE_BITS;

    fn compare() -> Func<(Self, Self), Ordering, impl Body<(Self, Self), Ordering>> {
        let compare = T::compare();
        cl!(|a: Self, b: Self| compare(b.0, a.0))
    }

    fn code() -> Func<(Self, i32), u64, impl Body<(Self, i32), u64>> {
        let code = T::code();
        let ones_below = cl!(|bit: i32| match bit {
            ..=0 => 0,
            1..64 => (1u64 << bit) - 1,
            _ => u64::MAX,
        });
        cl!(|key: Self, from: i32| {
            code(key.0, from) ^ ones_below(T::CODE_BITS as i32 - from) ^ ones_below(-from)
        })
    }

    fn from_code() -> Func<(u64,), Self, impl Body<(u64,), Self>> {
        let key = T::from_code();
        cl!(|code: u64| Reverse(key(!code)))
    }
}

/// What `#[derive(SortKey)]` makes an order of: a key, and closures between it and its parts.
#[doc(hidden)]
pub mod by_parts {
    use super::{Body, Element, Func, Ordering, SortKey, cl};

    pub fn compare<K: Element, P: SortKey>(
        parts: Func<(K,), P, impl Body<(K,), P>>,
    ) -> Func<(K, K), Ordering, impl Body<(K, K), Ordering>> {
        let compare = P::compare();
        cl!(|a, b| compare(parts(a), parts(b)))
    }

    pub fn code<K: Element, P: SortKey>(
        parts: Func<(K,), P, impl Body<(K,), P>>,
    ) -> Func<(K, i32), u64, impl Body<(K, i32), u64>> {
        let code = P::code();
        cl!(|key, from| code(parts(key), from))
    }

    pub fn from_code<K: Element, P: SortKey>(
        key: Func<(P,), K, impl Body<(P,), K>>,
    ) -> Func<(u64,), K, impl Body<(u64,), K>> {
        let parts = P::from_code();
        cl!(|code| key(parts(code)))
    }
}

macro_rules! tuples {
    ($(($($index:tt $field:ident $ty:ident),*))*) => {$(
        impl<$($ty: SortKey),*> SortKey for ($($ty,)*) {}

        impl<$($ty: SortKey),*> Ordered for ($($ty,)*) {
            const CODE_BITS: u32 = 0 $(+ $ty::CODE_BITS)*;

            fn compare() -> Func<(Self, Self), Ordering, impl Body<(Self, Self), Ordering>> {
                $(let $field = $ty::compare();)*
                cl!(|x: Self, y: Self| Ordering::Equal$(.then($field(x.$index, y.$index)))*)
            }

            fn code() -> Func<(Self, i32), u64, impl Body<(Self, i32), u64>> {
                $(let $field = $ty::code();)*
                cl!(|key: Self, from: i32| {
                    let (mut code, mut from) = (0u64, from - Self::CODE_BITS as i32);
                    $(
                        from += $ty::CODE_BITS as i32;
                        code |= $field(key.$index, from);
                    )*
                    code
                })
            }

            fn from_code() -> Func<(u64,), Self, impl Body<(u64,), Self>> {
                $(let $field = $ty::from_code();)*
                cl!(|code: u64| {
                    let mut below = Self::CODE_BITS;
                    ($({
                        below -= $ty::CODE_BITS;
                        $field(code >> below)
                    },)*)
                })
            }
        }
    )*};
}

tuples! {
    (0 a A)
    (0 a A, 1 b B)
    (0 a A, 1 b B, 2 c C)
    (0 a A, 1 b B, 2 c C, 3 d D)
    (0 a A, 1 b B, 2 c C, 3 d D, 4 e E)
    (0 a A, 1 b B, 2 c C, 3 d D, 4 e E, 5 f F)
    (0 a A, 1 b B, 2 c C, 3 d D, 4 e E, 5 f F, 6 g G)
    (0 a A, 1 b B, 2 c C, 3 d D, 4 e E, 5 f F, 6 g G, 7 h H)
}

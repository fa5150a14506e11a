//! Keys with their indices, in an order without ties: by key, and of equal keys the earlier first.

use super::codes::in_order;
use crate::SortKey;
use crate::closure::{Body, Func, cl};
use cl_core::Element;
use std::cmp::Ordering;

type Two<T> = (T, T);

/// A way to hold a key and its index. It knows whether the largest keys come first.
pub(crate) trait Tagging<K: SortKey>: Copy {
    type Tagged: Element;

    fn tag(self) -> Func<((usize, K),), Self::Tagged, impl Body<((usize, K),), Self::Tagged>>;
    fn index(self) -> Func<(Self::Tagged,), usize, impl Body<(Self::Tagged,), usize>>;
    fn key(self) -> Func<(Self::Tagged,), K, impl Body<(Self::Tagged,), K>>;
    fn compare(self) -> Func<Two<Self::Tagged>, Ordering, impl Body<Two<Self::Tagged>, Ordering>>;

    /// The one that comes first. It commutes.
    fn first(
        self,
    ) -> Func<Two<Self::Tagged>, Self::Tagged, impl Body<Two<Self::Tagged>, Self::Tagged>>;
}

/// Evaluates `$work` with the best `$tagging` for `$len` keys.
macro_rules! with_tagging {
    ($key:ty, $len:expr, $descending:expr, |$tagging:ident| $work:expr) => {{
        use $crate::algorithms::tagged::{Packed, Paired};
        if const { <$key>::CODE_BITS <= 32 } && u32::try_from($len).is_ok() {
            let $tagging = Packed { flip: if $descending { u32::MAX } else { 0 } };
            $work
        } else {
            let $tagging = Paired { descending: $descending };
            $work
        }
    }};
}
pub(crate) use with_tagging;

/// One word with the code above the index, which takes half the registers, and one comparison.
#[derive(Clone, Copy)]
pub(crate) struct Packed {
    pub(crate) flip: u32,
}

impl<K: SortKey> Tagging<K> for Packed {
    type Tagged = u64;

    fn tag(self) -> Func<((usize, K),), u64, impl Body<((usize, K),), u64>> {
        let (code, flip) = (K::code(), self.flip);
        cl!(|(index, key)| ((code(key, 0) as u32 ^ flip) as u64) << 32 | index as u32 as u64)
    }

    fn index(self) -> Func<(u64,), usize, impl Body<(u64,), usize>> {
        cl!(|word: u64| word as u32 as usize)
    }

    fn key(self) -> Func<(u64,), K, impl Body<(u64,), K>> {
        let (key, flip) = (K::from_code(), self.flip);
        cl!(|word: u64| key(word >> 32 ^ flip as u64))
    }

    fn compare(self) -> Func<Two<u64>, Ordering, impl Body<Two<u64>, Ordering>> {
        cl!(|a: u64, b: u64| a.cmp(&b))
    }

    fn first(self) -> Func<Two<u64>, u64, impl Body<Two<u64>, u64>> {
        cl!(|a: u64, b: u64| a.min(b))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Paired {
    pub(crate) descending: bool,
}

impl<K: SortKey> Tagging<K> for Paired {
    type Tagged = (usize, K);

    fn tag(self) -> Func<((usize, K),), (usize, K), impl Body<((usize, K),), (usize, K)>> {
        cl!(|pair| pair)
    }

    fn index(self) -> Func<((usize, K),), usize, impl Body<((usize, K),), usize>> {
        cl!(|(index, _)| index)
    }

    fn key(self) -> Func<((usize, K),), K, impl Body<((usize, K),), K>> {
        cl!(|(_, key)| key)
    }

    fn compare(self) -> Func<Two<(usize, K)>, Ordering, impl Body<Two<(usize, K)>, Ordering>> {
        let compare = in_order::<K>(self.descending);
        cl!(|a: (usize, K), b: (usize, K)| compare(a.1, b.1).then(a.0.cmp(&b.0)))
    }

    fn first(self) -> Func<Two<(usize, K)>, (usize, K), impl Body<Two<(usize, K)>, (usize, K)>> {
        let (compare, descending) = (K::compare(), self.descending);
        cl!(|a: (usize, K), b: (usize, K)| {
            let order = compare(a.1, b.1);
            let keeps = if order.is_eq() { a.0 < b.0 } else { order.is_gt() == descending };
            if keeps { a } else { b }
        })
    }
}

//! Radix select: the key at one place of the sorted order.

use crate::closure::{Body, Func, cl};
use crate::key::Ordered;
use crate::{Histogram, Iterate, Partition, Sequence, Sort, SortKey};
use cl_core::{AsSliceMut, Error, Result, Slice};
use std::ops::Range;

/// The bits that one histogram settles.
const DIGIT_BITS: u32 = 11;
/// Sorting one key in this many costs less than another look at them all.
const SORTED_SHARE: usize = 32;

/// Finds a median or another rank of a buffer or slice, without sorting it. For other elements and
/// orders, see [`select_nth_unstable_by`](super::SortBy::select_nth_unstable_by).
pub trait SelectNth: AsSliceMut<Item: SortKey> {
    /// Gives the key that a sort would put at `index`, and puts it there, with no greater key before
    /// it and no smaller one after it.
    ///
    /// It counts the keys by 11 bits at a time from the top, in one pass each, until few are left
    /// that could be the one. It then moves the others to either side, and sorts those few. It needs
    /// up to two copies of the keys as scratch, and waits after each pass.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut values = queue.upload(&[50u32, 10, 40, 30, 20])?;
    /// assert_eq!(values.select_nth_unstable(2)?, 30);
    /// assert!(values.slice(..2).to_vec()?.iter().all(|x| *x < 30));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `index` is not below the length.
    #[doc(alias = "nth_element", alias = "median", alias = "quantile")]
    fn select_nth_unstable(&mut self, index: usize) -> Result<Self::Item> {
        let mut keys = self.as_slice_mut();
        let len = keys.len();
        if index >= len {
            return Err(Error::IndexOutOfBounds { index, len });
        }
        let bucket = Bucket::around(keys.as_slice(), index)?;
        let Range { start, end } = bucket.ranks;
        if end - start < len {
            let [low, high] = bucket.ends();
            let (less, rest) = keys.iter().partition(is_below(low, false))?;
            let (mut others, mut greater) = keys.split_at_mut(end);
            let (mut smaller, mut near) = others.split_at_mut(start);
            rest.iter().partition_into(is_below(high, true), &mut near, &mut greater)?;
            smaller.copy_from(&less)?;
        }
        if bucket.open_bits > 0 || Self::Item::CODE_BITS > 64 {
            keys.slice_mut(start..end).sort()?;
        }
        keys.read_at(index)
    }
}

impl<S: AsSliceMut<Item: SortKey>> SelectNth for S {}

/// The keys whose leading word differs from `prefix` only in its low `open_bits`.
struct Bucket {
    prefix: u64,
    open_bits: u32,
    /// Where a sort would put them.
    ranks: Range<usize>,
}

/// The top 64 bits of a key's code, or all if it has fewer.
fn leading_word<K: SortKey>() -> Func<(K,), u64, impl Body<(K,), u64>> {
    let code = K::code();
    cl!(|key| code(key, const { K::CODE_BITS.saturating_sub(64) as i32 }))
}

impl Bucket {
    /// A bucket that holds the key of rank `index`, and that is small or has no open bits.
    fn around<K: SortKey>(keys: Slice<'_, K>, index: usize) -> Result<Self> {
        let (mut prefix, mut open_bits, mut ranks) = (0, K::CODE_BITS.min(64), 0..keys.len());
        while open_bits > 0 && ranks.len() > keys.len() / SORTED_SHARE {
            let (word, digits) = (leading_word(), 1u64 << DIGIT_BITS.min(open_bits));
            open_bits -= digits.ilog2();
            let digit = cl!(|key| ((word(key) ^ prefix) >> open_bits).min(digits) as u32);
            let counts = keys.iter().map(digit).histogram(digits as usize)?.to_vec()?;
            for (digit, count) in (0..).zip(counts) {
                if index < ranks.start + count {
                    (prefix, ranks.end) = (prefix | digit << open_bits, ranks.start + count);
                    break;
                }
                ranks.start += count;
            }
        }
        Ok(Self { prefix, open_bits, ranks })
    }

    /// The least and the greatest leading word.
    fn ends(&self) -> [u64; 2] {
        [self.prefix, self.prefix | ((1 << self.open_bits) - 1)]
    }
}

fn is_below<K: SortKey>(limit: u64, or_equal: bool) -> Func<(K,), bool, impl Body<(K,), bool>> {
    let word = leading_word();
    cl!(|key| word(key) < limit || or_equal && word(key) == limit)
}

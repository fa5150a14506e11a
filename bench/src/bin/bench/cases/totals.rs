//! What the group-by cases add up, and clkit's call for each.

use cl_algorithms::prelude::*;
use rayon::prelude::*;

use super::{result_of, sort};
use crate::data::{Checksum, random_key, scramble};
use crate::keys::Key;
use crate::trial::Prepared;

pub(super) trait Total: Element + Send + Sync {
    /// The input's bytes for each row, without the key.
    const BYTES: usize = size_of::<Self>();

    fn of_row(row: usize) -> Self;
    fn plus(self, other: Self) -> Self;
    fn words(self) -> impl IntoIterator<Item = u64>;
    fn on_device<'a, K: Key>(queue: &'a Queue, keys: Buffer<K>) -> Prepared<'a>;

    fn column(len: usize) -> Vec<Self> {
        (0..len).into_par_iter().map(Self::of_row).collect()
    }
}

pub(super) fn checksum<K: Key, T: Total>(keys: &[K], totals: &[T]) -> Checksum {
    let words: Vec<_> = totals.par_iter().flat_map_iter(|total| total.words()).collect();
    Checksum::of_pairs(sort::checksum(keys), Checksum::of(&words))
}

fn download<K: Key, T: Total>((keys, totals): &(Buffer<K>, Buffer<T>)) -> anyhow::Result<Checksum> {
    Ok(checksum(&keys.to_vec()?, &totals.to_vec()?))
}

macro_rules! sums {
    ($($ty:ty: |$row:ident| $value:expr, $plus:expr, $bits:expr;)*) => {$(
        impl Total for $ty {
            fn of_row($row: usize) -> Self {
                $value
            }

            fn plus(self, other: Self) -> Self {
                $plus(self, other)
            }

            fn words(self) -> impl IntoIterator<Item = u64> {
                [$bits(self)]
            }

            fn on_device<'a, K: Key>(queue: &'a Queue, keys: Buffer<K>) -> Prepared<'a> {
                let values = queue.upload(&Self::column(keys.len()))?;
                result_of(queue, move || sum_by(&keys, &values), download)
            }
        }
    )*};
}

sums! {
    u32: |row| random_key(row as u64), u32::wrapping_add, u32::bits;
    i64: |row| scramble(row as u64).cast_signed(), i64::wrapping_add, i64::cast_unsigned;
    f32: |row| if random_key(row as u64).is_multiple_of(2) { 1.0 } else { -1.0 },
        std::ops::Add::add, f32::bits;
}

fn sum_by<K: Key, T: Number>(
    keys: &Buffer<K>,
    values: &Buffer<T>,
) -> cl_algorithms::Result<(Buffer<K>, Buffer<T>)> {
    keys.iter().zip(values).group_reduce(cl!(|a, b| a + b))
}

/// A count of rows.
impl Total for usize {
    const BYTES: usize = 0;

    fn of_row(_: usize) -> Self {
        1
    }

    fn plus(self, other: Self) -> Self {
        self + other
    }

    fn words(self) -> impl IntoIterator<Item = u64> {
        [self as u64]
    }

    fn on_device<'a, K: Key>(queue: &'a Queue, keys: Buffer<K>) -> Prepared<'a> {
        result_of(queue, move || keys.iter().counts(), download)
    }
}

pub(super) type Five = (i64, i64, i64, i64, i64);

impl Total for Five {
    fn of_row(row: usize) -> Self {
        std::array::from_fn(|column| i64::of_row(row * 5 + column)).into()
    }

    fn plus(self, b: Self) -> Self {
        let a = self;
        (a.0.plus(b.0), a.1.plus(b.1), a.2.plus(b.2), a.3.plus(b.3), a.4.plus(b.4))
    }

    fn words(self) -> impl IntoIterator<Item = u64> {
        <[i64; 5]>::from(self).map(i64::cast_unsigned)
    }

    fn on_device<'a, K: Key>(queue: &'a Queue, keys: Buffer<K>) -> Prepared<'a> {
        let column = |column| {
            let values = (0..keys.len()).into_par_iter().map(|row| i64::of_row(row * 5 + column));
            queue.upload(&values.collect::<Vec<_>>())
        };
        let columns = [column(0)?, column(1)?, column(2)?, column(3)?, column(4)?];
        let work = move || {
            let rows = keys.iter().zip(zip(<(_, _, _, _, _)>::from(columns.each_ref()))?);
            rows.group_reduce(cl!(|a, b| (a.0 + b.0, a.1 + b.1, a.2 + b.2, a.3 + b.3, a.4 + b.4)))
        };
        result_of(queue, work, download)
    }
}

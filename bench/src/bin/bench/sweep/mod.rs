//! The sweep: every engine, on items of every width, at three lengths and on an unaligned slice.
//!
//! A case is named `JOB/BYTES`. `peers/sweep.cu` has the same list, which is what CUB or Thrust offers.

mod columns;
mod heat_map;
mod items;
mod merges;
mod orders;
mod streams;
mod summary;

pub(crate) use self::heat_map::HeatMap;
pub(crate) use self::summary::Summary;
use crate::cases::Case;
use crate::data::Place;

pub(crate) const PLACES: [Place; 4] = [
    Place::aligned(1 << 16),
    Place::aligned(1 << 22),
    Place { len: 1 << 22, start: 1 },
    Place::aligned(1 << 26),
];

const WIDTHS: [usize; 6] = [1, 2, 4, 8, 16, 32];

/// `wide` is the job for items of 16 and 32 bytes, where the peer has one.
macro_rules! cases {
    ($($name:literal: $module:ident::$job:ident $(<$kind:ty>)? $(, wide $wide:ident $(<$same:ty>)?)?;)*) => {
        &[$(
            $module::$job::<u8, $($kind)?>(concat!($name, "/1")),
            $module::$job::<u16, $($kind)?>(concat!($name, "/2")),
            $module::$job::<u32, $($kind)?>(concat!($name, "/4")),
            $module::$job::<u64, $($kind)?>(concat!($name, "/8")),
            $(
                $module::$wide::<[u64; 2], $($same)?>(concat!($name, "/16")),
                $module::$wide::<[u64; 4], $($same)?>(concat!($name, "/32")),
            )?
        )*]
    };
}

pub(crate) const ALL: &[Case] = cases! {
    "map": streams::map, wide map;
    "reduce": streams::sum, wide reduce;
    "argmax": streams::argmax, wide argmax;
    "scan": streams::scan, wide scan;
    "filter": streams::filter, wide filter;
    "partition": streams::partition, wide partition;
    "dedup": streams::dedup, wide dedup;
    "reduce-pairs": streams::reduce_pairs, wide reduce_pairs;
    "histogram": streams::histogram;
    "segment-reduce": streams::segment_reduce, wide segment_reduce;
    "segment-scan": streams::segment_scan, wide segment_scan;
    "segment-sort": orders::segment_sort;
    "sort": orders::sort, wide sort;
    "sort-pairs": orders::sort_pairs, wide sort_pairs;
    "sort-by-key": orders::sort_by_key, wide sort_by_key;
    "argsort": orders::argsort, wide argsort;
    "sort-by": orders::sort_by, wide sort_by;
    "top-k-small": orders::top_k<orders::Thousand>, wide top_k<orders::Thousand>;
    "top-k-large": orders::top_k<orders::Share>, wide top_k<orders::Share>;
    "merge": merges::merge<merges::Both>, wide merge<merges::Both>;
    "union": merges::merge<merges::Union>, wide merge<merges::Union>;
    "intersection": merges::merge<merges::Intersection>, wide merge<merges::Intersection>;
    "difference": merges::merge<merges::Difference>, wide merge<merges::Difference>;
    "symmetric-difference": merges::merge<merges::Symmetric>, wide merge<merges::Symmetric>;
};

//! The compile error for a call that needs a length, on a sequence that has none.
//!
//! Where rustc finds no method it says that the sequence "is not an iterator", or lists bounds. So
//! such a sequence has a stand-in for each method, whose one bound fails with our message.

use super::{
    Chain, Dedup, Filter, FilterMap, Gather, IndexedSequence, Map, Searches, Sequence, Unindexed,
};

/// Nothing implements it.
#[diagnostic::on_unimplemented(
    message = "this call needs a length, which is unknown after a filter",
    label = "`collect` the items first",
    note = "`filter`, `filter_map`, `dedup` and the `iter` of a `Bounded` leave the length unknown",
    note = "`collect` gives it one: write `let kept = items.collect()?;`, and go on from `kept.iter()`",
    note = "a `Bounded` keeps one on the device: `assign` the items to it, and use its own sorts, scans and `iter_pairs`"
)]
pub trait KnownLength {}

/// It takes `&mut self`, which method lookup tries last, so that it hides no method of the user's.
/// It gives any type, so that no further error follows. The error quotes the whole invocation.
macro_rules! stand_in {
    ($name:ident($($parameter:tt),*)) => {
        fn $name<R>(&mut self, $($parameter: impl Sized),*) -> R where Self: KnownLength {
            unreachable!()
        }
    };
}

/// A sequence that is not an [`IndexedSequence`]. `Path` leads to the filter, and keeps the two
/// implementations for a chain apart. Were every sequence to have the stand-ins, they would hide the
/// true methods from a `&mut` of one.
#[doc(hidden)]
pub trait UnknownLength<Path = ()> {
    stand_in!(adjacent_pairs());
    stand_in!(argsort());
    stand_in!(argsort_descending());
    stand_in!(argsort_descending_into(_));
    stand_in!(argsort_into(_));
    stand_in!(bottom_k(_));
    stand_in!(bottom_k_into(_));
    stand_in!(bottom_k_pairs(_, _));
    stand_in!(bottom_k_pairs_into(_, _, _));
    stand_in!(cmp(_));
    stand_in!(cmp_into(_, _));
    stand_in!(dedup());
    stand_in!(dedup_by(_));
    stand_in!(dedup_by_key(_));
    stand_in!(difference(_));
    stand_in!(difference_by(_, _));
    stand_in!(difference_pairs(_));
    stand_in!(enumerate());
    stand_in!(eq(_));
    stand_in!(eq_into(_, _));
    stand_in!(exclusive_scan(_, _));
    stand_in!(exclusive_scan_into(_, _, _));
    stand_in!(exclusive_scan_pairs(_, _, _));
    stand_in!(exclusive_scan_pairs_into(_, _, _, _));
    stand_in!(exclusive_scan_segments(_, _, _));
    stand_in!(exclusive_scan_segments_into(_, _, _, _));
    stand_in!(flat_map(_, _));
    stand_in!(flat_map_into(_, _, _));
    stand_in!(gather(_));
    stand_in!(includes(_));
    stand_in!(includes_by(_, _));
    stand_in!(inclusive_scan(_));
    stand_in!(inclusive_scan_from(_, _));
    stand_in!(inclusive_scan_from_into(_, _, _));
    stand_in!(inclusive_scan_into(_, _));
    stand_in!(inclusive_scan_pairs(_, _));
    stand_in!(inclusive_scan_pairs_into(_, _, _));
    stand_in!(inclusive_scan_segments(_, _));
    stand_in!(inclusive_scan_segments_into(_, _, _));
    stand_in!(intersection(_));
    stand_in!(intersection_by(_, _));
    stand_in!(intersection_pairs(_));
    stand_in!(is_empty());
    stand_in!(is_partitioned(_));
    stand_in!(is_partitioned_into(_, _));
    stand_in!(is_sorted());
    stand_in!(is_sorted_by(_));
    stand_in!(is_sorted_by_into(_, _));
    stand_in!(is_sorted_by_key(_));
    stand_in!(is_sorted_by_key_into(_, _));
    stand_in!(is_sorted_into(_));
    stand_in!(len());
    stand_in!(merge(_));
    stand_in!(merge_by(_, _));
    stand_in!(merge_pairs(_));
    stand_in!(partition(_));
    stand_in!(partition3(_));
    stand_in!(partition3_into(_, _, _, _));
    stand_in!(partition_into(_, _, _));
    stand_in!(reduce_pairs(_, _));
    stand_in!(reduce_pairs_into(_, _, _, _));
    stand_in!(reduce_pairs_into_bounded(_, _, _, _));
    stand_in!(reduce_segments(_, _, _));
    stand_in!(reduce_segments_into(_, _, _, _));
    stand_in!(rev());
    stand_in!(run_lengths());
    stand_in!(run_lengths_into(_, _));
    stand_in!(run_lengths_into_bounded(_, _));
    stand_in!(shaped(_));
    stand_in!(skip(_));
    stand_in!(step_by(_));
    stand_in!(symmetric_difference(_));
    stand_in!(symmetric_difference_by(_, _));
    stand_in!(symmetric_difference_pairs(_));
    stand_in!(take(_));
    stand_in!(top_k(_));
    stand_in!(top_k_into(_));
    stand_in!(top_k_pairs(_, _));
    stand_in!(top_k_pairs_into(_, _, _));
    stand_in!(union(_));
    stand_in!(union_by(_, _));
    stand_in!(union_pairs(_));
    stand_in!(zip(_));
}

impl<S: Sequence, B: Copy> UnknownLength for Filter<S, B> {}
impl<S: Sequence, U, B: Copy> UnknownLength for FilterMap<S, U, B> {}
impl<S: Sequence, B: Copy> UnknownLength for Dedup<S, B> {}
impl<S> UnknownLength for Unindexed<S> {}
impl<P, S: Sequence + UnknownLength<P>, U, B: Copy> UnknownLength<P> for Map<S, U, B> {}
impl<P, S: Sequence + UnknownLength<P>, U, B: Copy> UnknownLength<P> for Searches<S, U, B> {}
impl<P, S, I: UnknownLength<P>> UnknownLength<P> for Gather<S, I> {}
impl<P, A: UnknownLength<P>, B> UnknownLength<(P, ())> for Chain<A, B> {}
impl<P, A: IndexedSequence, B: UnknownLength<P>> UnknownLength<((), (), P)> for Chain<A, B> {}

#[cfg(test)]
mod tests {
    #[test]
    fn every_method_that_needs_a_length_has_a_stand_in() {
        let listed = |prefix: String| {
            let lines = include_str!("../../../../api/cl-algorithms.txt").lines();
            lines.filter_map(move |line| line.strip_prefix(&prefix))
        };
        let traits = listed("pub trait cl_algorithms::".into())
            .filter_map(|line| Some(line.split_once(": cl_algorithms::IndexedSequence")?.0));
        let stand_ins = include_str!("unknown_length.rs");
        for owner in traits.chain(["IndexedSequence"]) {
            for method in listed(format!("pub fn cl_algorithms::{owner}::")) {
                let name = method.split(['<', '(']).next().unwrap();
                assert!(stand_ins.contains(&format!("stand_in!({name}(")), "{owner}::{name}");
            }
        }
    }
}

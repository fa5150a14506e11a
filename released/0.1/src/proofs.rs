//! Each line of 0.1's listings that has changed, above code that leans on all that it said.
//! The code is generic, so it compiles only if today's item is at least as general.

use cl_algorithms::sequence::{Columns, Rows, Zip};
use cl_algorithms::{Element, IndexedSequence, SortKey, prelude, sequence};

// Proves: pub fn cl_algorithms::prelude::IndexedSequence::zip<S: cl_algorithms::IndexedSequence>(self, S) -> cl_algorithms::sequence::Zip<Self, S>
// Proves: pub fn cl_algorithms::sequence::IndexedSequence::zip<S: cl_algorithms::IndexedSequence>(self, S) -> cl_algorithms::sequence::Zip<Self, S>
// Proves: pub fn cl_algorithms::IndexedSequence::zip<S: cl_algorithms::IndexedSequence>(self, S) -> cl_algorithms::sequence::Zip<Self, S>
pub fn zip<A: IndexedSequence, S: IndexedSequence>() -> [fn(A, S) -> Zip<A, S>; 4] {
    [
        |a, s| a.zip(s),
        IndexedSequence::zip::<S>,
        prelude::IndexedSequence::zip::<S>,
        sequence::IndexedSequence::zip::<S>,
    ]
}

macro_rules! rows {
    ($name:ident: $($column:ident),*) => {
        pub fn $name<$($column: IndexedSequence),*>(
            columns: ($($column,)*),
            rows: Rows<($($column,)*)>,
        ) -> (impl Columns, impl IndexedSequence<Item = ($($column::Item,)*)>) {
            (columns, rows)
        }
    };
}

// Proves: impl<A: cl_algorithms::IndexedSequence, B: cl_algorithms::IndexedSequence> cl_algorithms::IndexedSequence for cl_algorithms::sequence::Rows<(A, B)>
// Proves: impl<A: cl_algorithms::IndexedSequence, B: cl_algorithms::IndexedSequence> cl_algorithms::Sequence for cl_algorithms::sequence::Rows<(A, B)>
// Proves: pub type cl_algorithms::sequence::Rows<(A, B)>::Item = (<A as cl_algorithms::Sequence>::Item, <B as cl_algorithms::Sequence>::Item)
// Proves: impl<A: cl_algorithms::IndexedSequence, B: cl_algorithms::IndexedSequence> cl_algorithms::sequence::Columns for (A, B)
rows!(two: A, B);

// Proves: impl<A: cl_algorithms::IndexedSequence, B: cl_algorithms::IndexedSequence, C: cl_algorithms::IndexedSequence> cl_algorithms::IndexedSequence for cl_algorithms::sequence::Rows<(A, B, C)>
// Proves: impl<A: cl_algorithms::IndexedSequence, B: cl_algorithms::IndexedSequence, C: cl_algorithms::IndexedSequence> cl_algorithms::Sequence for cl_algorithms::sequence::Rows<(A, B, C)>
// Proves: pub type cl_algorithms::sequence::Rows<(A, B, C)>::Item = (<A as cl_algorithms::Sequence>::Item, <B as cl_algorithms::Sequence>::Item, <C as cl_algorithms::Sequence>::Item)
// Proves: impl<A: cl_algorithms::IndexedSequence, B: cl_algorithms::IndexedSequence, C: cl_algorithms::IndexedSequence> cl_algorithms::sequence::Columns for (A, B, C)
rows!(three: A, B, C);

// Proves: impl<A: cl_algorithms::IndexedSequence, B: cl_algorithms::IndexedSequence, C: cl_algorithms::IndexedSequence, D: cl_algorithms::IndexedSequence> cl_algorithms::IndexedSequence for cl_algorithms::sequence::Rows<(A, B, C, D)>
// Proves: impl<A: cl_algorithms::IndexedSequence, B: cl_algorithms::IndexedSequence, C: cl_algorithms::IndexedSequence, D: cl_algorithms::IndexedSequence> cl_algorithms::Sequence for cl_algorithms::sequence::Rows<(A, B, C, D)>
// Proves: pub type cl_algorithms::sequence::Rows<(A, B, C, D)>::Item = (<A as cl_algorithms::Sequence>::Item, <B as cl_algorithms::Sequence>::Item, <C as cl_algorithms::Sequence>::Item, <D as cl_algorithms::Sequence>::Item)
// Proves: impl<A: cl_algorithms::IndexedSequence, B: cl_algorithms::IndexedSequence, C: cl_algorithms::IndexedSequence, D: cl_algorithms::IndexedSequence> cl_algorithms::sequence::Columns for (A, B, C, D)
rows!(four: A, B, C, D);

// Proves: impl<A: cl_algorithms::IndexedSequence, B: cl_algorithms::IndexedSequence, C: cl_algorithms::IndexedSequence, D: cl_algorithms::IndexedSequence, E: cl_algorithms::IndexedSequence> cl_algorithms::IndexedSequence for cl_algorithms::sequence::Rows<(A, B, C, D, E)>
// Proves: impl<A: cl_algorithms::IndexedSequence, B: cl_algorithms::IndexedSequence, C: cl_algorithms::IndexedSequence, D: cl_algorithms::IndexedSequence, E: cl_algorithms::IndexedSequence> cl_algorithms::Sequence for cl_algorithms::sequence::Rows<(A, B, C, D, E)>
// Proves: pub type cl_algorithms::sequence::Rows<(A, B, C, D, E)>::Item = (<A as cl_algorithms::Sequence>::Item, <B as cl_algorithms::Sequence>::Item, <C as cl_algorithms::Sequence>::Item, <D as cl_algorithms::Sequence>::Item, <E as cl_algorithms::Sequence>::Item)
// Proves: impl<A: cl_algorithms::IndexedSequence, B: cl_algorithms::IndexedSequence, C: cl_algorithms::IndexedSequence, D: cl_algorithms::IndexedSequence, E: cl_algorithms::IndexedSequence> cl_algorithms::sequence::Columns for (A, B, C, D, E)
rows!(five: A, B, C, D, E);

// Proves: impl<A: cl_algorithms::IndexedSequence, B: cl_algorithms::IndexedSequence, C: cl_algorithms::IndexedSequence, D: cl_algorithms::IndexedSequence, E: cl_algorithms::IndexedSequence, F: cl_algorithms::IndexedSequence> cl_algorithms::IndexedSequence for cl_algorithms::sequence::Rows<(A, B, C, D, E, F)>
// Proves: impl<A: cl_algorithms::IndexedSequence, B: cl_algorithms::IndexedSequence, C: cl_algorithms::IndexedSequence, D: cl_algorithms::IndexedSequence, E: cl_algorithms::IndexedSequence, F: cl_algorithms::IndexedSequence> cl_algorithms::Sequence for cl_algorithms::sequence::Rows<(A, B, C, D, E, F)>
// Proves: pub type cl_algorithms::sequence::Rows<(A, B, C, D, E, F)>::Item = (<A as cl_algorithms::Sequence>::Item, <B as cl_algorithms::Sequence>::Item, <C as cl_algorithms::Sequence>::Item, <D as cl_algorithms::Sequence>::Item, <E as cl_algorithms::Sequence>::Item, <F as cl_algorithms::Sequence>::Item)
// Proves: impl<A: cl_algorithms::IndexedSequence, B: cl_algorithms::IndexedSequence, C: cl_algorithms::IndexedSequence, D: cl_algorithms::IndexedSequence, E: cl_algorithms::IndexedSequence, F: cl_algorithms::IndexedSequence> cl_algorithms::sequence::Columns for (A, B, C, D, E, F)
rows!(six: A, B, C, D, E, F);

// Proves: impl<A: cl_algorithms::IndexedSequence, B: cl_algorithms::IndexedSequence, C: cl_algorithms::IndexedSequence, D: cl_algorithms::IndexedSequence, E: cl_algorithms::IndexedSequence, F: cl_algorithms::IndexedSequence, G: cl_algorithms::IndexedSequence> cl_algorithms::IndexedSequence for cl_algorithms::sequence::Rows<(A, B, C, D, E, F, G)>
// Proves: impl<A: cl_algorithms::IndexedSequence, B: cl_algorithms::IndexedSequence, C: cl_algorithms::IndexedSequence, D: cl_algorithms::IndexedSequence, E: cl_algorithms::IndexedSequence, F: cl_algorithms::IndexedSequence, G: cl_algorithms::IndexedSequence> cl_algorithms::Sequence for cl_algorithms::sequence::Rows<(A, B, C, D, E, F, G)>
// Proves: pub type cl_algorithms::sequence::Rows<(A, B, C, D, E, F, G)>::Item = (<A as cl_algorithms::Sequence>::Item, <B as cl_algorithms::Sequence>::Item, <C as cl_algorithms::Sequence>::Item, <D as cl_algorithms::Sequence>::Item, <E as cl_algorithms::Sequence>::Item, <F as cl_algorithms::Sequence>::Item, <G as cl_algorithms::Sequence>::Item)
// Proves: impl<A: cl_algorithms::IndexedSequence, B: cl_algorithms::IndexedSequence, C: cl_algorithms::IndexedSequence, D: cl_algorithms::IndexedSequence, E: cl_algorithms::IndexedSequence, F: cl_algorithms::IndexedSequence, G: cl_algorithms::IndexedSequence> cl_algorithms::sequence::Columns for (A, B, C, D, E, F, G)
rows!(seven: A, B, C, D, E, F, G);

// Proves: impl<A: cl_algorithms::IndexedSequence, B: cl_algorithms::IndexedSequence, C: cl_algorithms::IndexedSequence, D: cl_algorithms::IndexedSequence, E: cl_algorithms::IndexedSequence, F: cl_algorithms::IndexedSequence, G: cl_algorithms::IndexedSequence, H: cl_algorithms::IndexedSequence> cl_algorithms::IndexedSequence for cl_algorithms::sequence::Rows<(A, B, C, D, E, F, G, H)>
// Proves: impl<A: cl_algorithms::IndexedSequence, B: cl_algorithms::IndexedSequence, C: cl_algorithms::IndexedSequence, D: cl_algorithms::IndexedSequence, E: cl_algorithms::IndexedSequence, F: cl_algorithms::IndexedSequence, G: cl_algorithms::IndexedSequence, H: cl_algorithms::IndexedSequence> cl_algorithms::Sequence for cl_algorithms::sequence::Rows<(A, B, C, D, E, F, G, H)>
// Proves: pub type cl_algorithms::sequence::Rows<(A, B, C, D, E, F, G, H)>::Item = (<A as cl_algorithms::Sequence>::Item, <B as cl_algorithms::Sequence>::Item, <C as cl_algorithms::Sequence>::Item, <D as cl_algorithms::Sequence>::Item, <E as cl_algorithms::Sequence>::Item, <F as cl_algorithms::Sequence>::Item, <G as cl_algorithms::Sequence>::Item, <H as cl_algorithms::Sequence>::Item)
// Proves: impl<A: cl_algorithms::IndexedSequence, B: cl_algorithms::IndexedSequence, C: cl_algorithms::IndexedSequence, D: cl_algorithms::IndexedSequence, E: cl_algorithms::IndexedSequence, F: cl_algorithms::IndexedSequence, G: cl_algorithms::IndexedSequence, H: cl_algorithms::IndexedSequence> cl_algorithms::sequence::Columns for (A, B, C, D, E, F, G, H)
rows!(eight: A, B, C, D, E, F, G, H);

// The other supertrait had no public path, so no program named it or implemented this trait.
// Proves: pub trait cl_algorithms::prelude::SortKey: cl_core::Element + cl_algorithms::Ordered
// Proves: pub trait cl_algorithms::SortKey: cl_core::Element + cl_algorithms::Ordered
pub fn sort_key<K: SortKey, P: prelude::SortKey>(k: K, p: P) -> (impl Element, impl Element) {
    (k, p)
}

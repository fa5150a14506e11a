//! Maps and sets on a device, and the joins that stand on them.

mod dictionary;
mod encoded;
mod hashed;
mod join;
mod slots;
mod view;

pub use join::{Join, JoinIndex, JoinSide};

pub(crate) use dictionary::{Dictionary, ListMap};
pub(crate) use encoded::Encoded;
pub(crate) use hashed::Hashed;
pub(crate) use join::Index;
pub(crate) use slots::Slots;

use crate::closure::{Body, Func, cl};
use crate::codegen::{Generator, Stage};
use crate::sequence::Positions;
use crate::{Element, IndexedSequence, Key, Sequence, SortKey};
use cl_core::{Queue, Result};
use slots::Kind;
use std::fmt;

/// What holds the entries of a map or set. Its name is that of `bool name(Env *env, Key key, Entry *found)`.
pub trait Store<Entry>: Stage + Sized + Send + Sync {
    /// Of entries with equal keys it takes the last.
    fn of_last(entries: impl Sequence<Item = Entry>) -> Result<Self>;

    /// In the order in which each key came for the last time.
    fn entries(&self) -> impl IndexedSequence<Item = Entry>;

    /// Its name, and if the keys are lists, that of the function which gives them in ascending order.
    fn emit_all(&self, g: &mut Generator) -> (String, Option<String>) {
        (self.emit(g), None)
    }
}

/// A hash map that [`collect_map`](crate::Group::collect_map) built, and that never changes.
///
/// Inside [`cl!`](crate::cl) it has `get(&key)`, which gives an `Option` of the value itself,
/// `contains_key(&key)`, `len()` and `is_empty()`. None of them can fault. A look-up reads one place in
/// memory, or seldom two, whatever the keys are. Where they are text, a key may also be a byte string,
/// as in `get(b"width")`, which takes a binary search.
///
/// ```
/// # use cl_algorithms::prelude::*;
/// # let queue = Queue::best()?;
/// let ages = queue.upload(&[(7u32, 30u8), (2, 41), (7, 31)])?.iter().collect_map()?;
/// assert_eq!(ages.iter().collect()?.to_vec()?, [(2, 41), (7, 31)]);
/// let asked = queue.range(1..3u32).map(cl!(|id| ages.get(&id).unwrap_or(0))).collect()?;
/// assert_eq!(asked.to_vec()?, [0, 41]);
/// # Ok::<(), cl_algorithms::Error>(())
/// ```
///
/// It holds up to 2^30 entries, in under three times their bytes, and up to 4 MiB more. A key that
/// is a [`List`](crate::List) takes about 40 bytes beside its own, and a look-up also compares it.
pub struct KeyMap<K: Key, V: Element>(K::Map<V>, Queue);

/// A hash set that [`collect_set`](crate::Group::collect_set) built, and that never changes.
///
/// Inside [`cl!`](crate::cl) it has `contains(&key)`, `get(&key)`, `len()` and `is_empty()`. Otherwise it is like a
/// [`KeyMap`].
pub struct KeySet<K: Key>(K::Set, Queue);

impl<K: SortKey, V: Element> Kind for KeyMap<K, V> {
    type Key = K;
    type Entry = (K, V);

    fn key() -> Func<((K, V),), K, impl Body<((K, V),), K>> {
        cl!(|(key, _)| key)
    }
}

impl<K: SortKey> Kind for KeySet<K> {
    type Key = K;
    type Entry = K;

    fn key() -> Func<(K,), K, impl Body<(K,), K>> {
        cl!(|key| key)
    }
}

macro_rules! containers {
    ($($name:ident<$($parameter:ident: $bound:ident),*> of $entry:ty, in $store:ty;)*) => {$(
        impl<$($parameter: $bound),*> $name<$($parameter),*> {
            pub(crate) fn of(entries: impl Sequence<Item = $entry>) -> Result<Self> {
                Store::of_last(entries).map(Self::new)
            }

            fn new(store: $store) -> Self {
                let queue = store.entries().queue().clone();
                Self(store, queue)
            }

            /// The queue that it belongs to.
            pub fn queue(&self) -> &Queue {
                &self.1
            }

            /// The number of keys.
            pub fn len(&self) -> usize {
                self.iter().len()
            }

            /// Whether there are no keys.
            pub fn is_empty(&self) -> bool {
                self.len() == 0
            }

            /// The entries, in the order in which each key came for the last time.
            #[must_use = "a sequence does nothing until an algorithm runs it"]
            pub fn iter(&self) -> impl IndexedSequence<Item = $entry> {
                self.0.entries()
            }
        }

        impl<$($parameter: $bound),*> fmt::Debug for $name<$($parameter),*> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).field("len", &self.len()).finish_non_exhaustive()
            }
        }
    )*};
}

containers! {
    KeyMap<K: Key, V: Element> of (K, V), in K::Map<V>;
    KeySet<K: Key> of K, in K::Set;
}

impl<K: Key, V: Element> KeyMap<K, V> {
    /// The keys, in the order of [`iter`](Self::iter).
    #[must_use = "a sequence does nothing until an algorithm runs it"]
    pub fn keys(&self) -> impl IndexedSequence<Item = K> {
        self.iter().map(cl!(|(key, _)| key))
    }

    /// The values, in the order of [`iter`](Self::iter).
    #[must_use = "a sequence does nothing until an algorithm runs it"]
    pub fn values(&self) -> impl IndexedSequence<Item = V> {
        self.iter().map(cl!(|(_, value)| value))
    }
}

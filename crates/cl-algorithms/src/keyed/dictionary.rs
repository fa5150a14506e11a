//! Maps and sets whose keys are lists.

use super::{KeyMap, Slots, Store};
use crate::closure::native::function;
use crate::codegen::{Binder, Generator, Stage};
use crate::hash::new_seed;
use crate::lists::keys::{compare, hash};
use crate::prelude::*;
use crate::sequence::{ListIter, Numbered, Revisited};
use crate::{List, Lists};
use cl_core::Result;

/// Distinct keys in order, so that each has a number, and a way to find that.
pub(super) struct Numbers<T> {
    pub(super) keys: Lists<T>,
    /// The number of some key with each hash.
    hits: Slots<KeyMap<u32, u32>>,
    seed: u64,
}

impl<T: SortKey> Numbers<T> {
    pub(super) fn of_sorted(keys: Lists<T>) -> Result<Self> {
        let (hash, seed) = (hash::<T>(), new_seed());
        let hit = cl!(|(number, key): (usize, List<T>)| (hash(key, seed), number as u32));
        Ok(Self { hits: Slots::of_any(keys.iter().enumerate().map(hit).collect()?)?, keys, seed })
    }

    /// The number of a key, or else that of all keys.
    pub(super) fn of_key(&self) -> Func<(List<T>,), usize, impl Body<(List<T>,), usize>> {
        // SAFETY: it reads only rows that exist.
        unsafe { function(self) }
    }

    fn bind_all<'a>(&'a self, binder: &mut Binder<'a>) {
        self.keys.iter().bind_rows(binder);
        self.hits.bind(binder);
        binder.value(&self.seed);
    }

    /// The function of [`of_key`](Self::of_key), that of the key of a number, and the number of keys.
    fn emit_all(&self, g: &mut Generator) -> (String, String, String) {
        let [list, hit] = [g.name_of::<List<T>>(), g.name_of::<(u32, u32)>()];
        let ((row, count), find) = (ListIter::<T>::emit_rows(g), self.hits.emit(g));
        let (seed, name) = (g.value_argument::<u64>(), g.fresh_name("number"));
        // These capture no argument, so there is nothing to bind for them.
        let [hash, compare] = [hash::<T>().emit(g), compare::<T>().emit(g)];
        g.append(format_args!(
            "NUMBER_OF_KEY({name}, {list}, {hit}, {row}, {count}, {seed}, {hash}, {find}, {compare})"
        ));
        (name, row, count)
    }
}

impl<T: SortKey> Stage for &Numbers<T> {
    fn emit(&self, g: &mut Generator) -> String {
        self.emit_all(g).0
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.bind_all(binder);
    }
}

/// The keys of a set.
pub struct Dictionary<T> {
    numbers: Numbers<T>,
    /// Their numbers, in the order of the entries.
    order: Buffer<usize>,
}

impl<T: SortKey> Dictionary<T> {
    /// Also gives the last position of each key.
    fn new(keys: impl Sequence<Item = List<T>>) -> Result<(Self, Buffer<u64>)> {
        let places = Numbered(keys).map(cl!(|(place, key): (usize, List<T>)| (key, place as u64)));
        let (keys, lasts) = places.group_reduce(cl!(|a: u64, b: u64| a.max(b)))?;
        Ok((Self { numbers: Numbers::of_sorted(keys)?, order: lasts.iter().argsort()? }, lasts))
    }

    /// As [`Store::emit_all`]. The look-up's `filling` makes `*found` of the `key` and its `number`.
    fn emit_with(&self, g: &mut Generator, entry: &str, filling: &str) -> (String, Option<String>) {
        let ((number, row, count), list) = (self.numbers.emit_all(g), g.name_of::<List<T>>());
        let name = g.fresh_name("look_up");
        g.append(format_args!(
            "INLINE bool {name}(Env *env, {list} key, {entry} *found) {{\n  \
             const ulong number = {number}(env, key);\n  {filling};\n  return number < {count};\n}}"
        ));
        (name, Some(row))
    }
}

impl<T: SortKey> Store<List<T>> for Dictionary<T> {
    fn of_last(keys: impl Sequence<Item = List<T>>) -> Result<Self> {
        Ok(Self::new(keys)?.0)
    }

    fn entries(&self) -> impl IndexedSequence<Item = List<T>> {
        let keys = self.numbers.keys.iter();
        self.order.iter().map(cl!(|number: usize| keys[number]).infallible())
    }

    fn emit_all(&self, g: &mut Generator) -> (String, Option<String>) {
        let entry = g.name_of::<List<T>>();
        self.emit_with(g, &entry, "*found = key")
    }
}

impl<T: SortKey> Stage for Dictionary<T> {
    fn emit(&self, g: &mut Generator) -> String {
        self.emit_all(g).0
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.numbers.bind_all(binder);
    }
}

/// The keys of a map, and the value for each number.
pub struct ListMap<T, V>(Dictionary<T>, Buffer<V>);

impl<T: SortKey, V: Element> Store<(List<T>, V)> for ListMap<T, V> {
    fn of_last(entries: impl Sequence<Item = (List<T>, V)>) -> Result<Self> {
        let (keys, lasts) = Dictionary::new(entries.map(cl!(|(key, _): (List<T>, V)| key)))?;
        let source = entries.map(cl!(|(_, value): (List<T>, V)| value));
        Ok(Self(keys, Revisited { source, places: lasts.iter() }.collect()?))
    }

    fn entries(&self) -> impl IndexedSequence<Item = (List<T>, V)> {
        let values = &self.1;
        self.0
            .entries()
            .zip(self.0.order.iter().map(cl!(|number: usize| values[number]).infallible()))
    }

    fn emit_all(&self, g: &mut Generator) -> (String, Option<String>) {
        let (entry, values) = (g.name_of::<(List<T>, V)>(), g.slice_argument::<V>());
        let filling =
            format!("if (number < {})\n    found->f1 = {}[number]", values.len, values.pointer);
        self.0.emit_with(g, &entry, &filling)
    }
}

impl<T: SortKey, V: Element> Stage for ListMap<T, V> {
    fn emit(&self, g: &mut Generator) -> String {
        self.emit_all(g).0
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        binder.slice(self.1.as_slice());
        self.0.bind(binder);
    }
}

//! Lists as positions, which unlike pointers last from one launch to the next.

use super::bytes::Bytes;
use crate::closure::native::function;
use crate::codegen::{Binder, Generator, Stage};
use crate::prelude::*;
use std::marker::PhantomData;

/// The bytes of all slices of `T` that a sequence reads, end to end. Its lists lie in those.
#[derive(Clone, Copy)]
pub(super) struct Pool<S, T>(S, PhantomData<T>);

impl<S: Sequence, T: Element> Pool<S, T> {
    pub(super) fn of(sequence: S) -> Self {
        Self(sequence, PhantomData)
    }

    pub(super) fn len(&self) -> usize {
        Binder::slices_of::<T>(&self.0).iter().map(|slice| slice.len()).sum()
    }

    /// Where a list starts.
    pub(super) fn position(self) -> Func<(Bytes,), usize, impl Body<(Bytes,), usize>> {
        // SAFETY: it reads no memory.
        unsafe { function(Way::<_, _, true>(self)) }
    }

    /// The list at a position, with a length, or as much of that as its slice has.
    pub(super) fn list(self) -> Func<(usize, usize), Bytes, impl Body<(usize, usize), Bytes>> {
        // SAFETY: it cuts the list to the slice.
        unsafe { function(Way::<_, _, false>(self)) }
    }
}

#[derive(Clone, Copy)]
struct Way<S, T, const TO_POSITION: bool>(Pool<S, T>);

impl<S: Sequence, T: Element, const TO_POSITION: bool> Stage for Way<S, T, TO_POSITION> {
    fn emit(&self, g: &mut Generator) -> String {
        let (list, name) = (g.name_of::<Bytes>(), g.fresh_name("pool"));
        let slices =
            Binder::slices_of::<T>(&self.0.0).into_iter().map(|_| g.slice_argument::<u8>());
        let slices: String = slices.map(|s| format!(" EACH({}, {})", s.pointer, s.len)).collect();
        let way = if TO_POSITION { "POSITION_IN_POOL" } else { "LIST_IN_POOL" };
        g.include(cl_kernels::algorithms::LISTS);
        g.define(&format!("{name}_slices(EACH)"), slices);
        g.append(format_args!("{way}({name}, {list}, {name}_slices)"));
        name
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        Binder::slices_of::<T>(&self.0.0).into_iter().for_each(|slice| binder.slice(slice));
    }
}

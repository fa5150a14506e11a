//! Supplies the arguments that a [`Generator`](super::Generator) declared.

use cl_core::{Arg, Element, Slice, SliceMut};

/// Collects arguments in the order of their declaration.
#[derive(Debug)]
pub struct Binder<'a> {
    args: Vec<Arg<'a>>,
}

impl<'a> Binder<'a> {
    /// `report` is the first parameter of every kernel.
    pub(crate) fn new(report: Arg<'a>) -> Self {
        let mut args = Vec::with_capacity(24);
        args.push(report);
        Self { args }
    }

    /// For `value_argument`.
    pub fn value<T: Element>(&mut self, value: &T) {
        self.args.push(Arg::value(*value));
    }

    /// For a `slice_argument` or `streamed_argument` that is read.
    pub fn slice<T: Element>(&mut self, slice: Slice<'a, T>) {
        let (block, start) = slice.location();
        let (start, len) = (Arg::value(start as u64), Arg::value(slice.len() as u64));
        self.args.extend([Arg::block(slice.queue(), block), start, len]);
    }

    /// For a `slice_argument` or `streamed_argument` that is written.
    pub fn slice_mut<T: Element>(&mut self, slice: &'a SliceMut<'_, T>) {
        self.slice(slice.as_slice());
    }

    pub(crate) fn into_args(self) -> Vec<Arg<'a>> {
        self.args
    }
}

//! Supplies the arguments that a [`Generator`](super::Generator) declared.

use super::Stage;
use crate::shaped::Walk;
use cl_core::{Arg, Buffer, Element, Slice, SliceMut};
use std::any::TypeId;

/// Collects arguments in the order of their declaration.
#[derive(Debug)]
pub struct Binder<'a> {
    args: Vec<Arg<'a>>,
    /// A type of element, and the bytes of each slice of it so far.
    sought: Option<(TypeId, Vec<Slice<'a, u8>>)>,
    has_length: bool,
    walks: Walks,
}

/// The shapes within a stage.
#[derive(Debug, Default)]
pub(crate) struct Walks {
    pub(crate) stages: Vec<Walk>,
    pub(crate) captured: Vec<Walk>,
}

impl Default for Binder<'_> {
    fn default() -> Self {
        // Allocators are far quicker up to a kilobyte.
        Self {
            args: Vec::with_capacity(1000 / size_of::<Arg<'_>>()),
            sought: None,
            has_length: false,
            walks: Walks::default(),
        }
    }
}

impl<'a> Binder<'a> {
    /// For `value_argument`.
    pub fn value<T: Element>(&mut self, value: &T) {
        self.args.push(Arg::value(*value));
    }

    /// For a `slice_argument` or `streamed_argument` that is read.
    pub fn slice<T: Element>(&mut self, slice: Slice<'a, T>) {
        if let Some((ty, slices)) = &mut self.sought
            && *ty == TypeId::of::<T>()
        {
            // SAFETY: only kernels read the bytes.
            slices.push(unsafe { slice.bytes() });
        }
        let (block, start) = slice.location();
        let (start, len) = (Arg::value(start as u64), Arg::value(slice.len() as u64));
        self.args.extend([Arg::block(slice.queue(), block), start, len]);
    }

    /// For a `slice_argument` or `streamed_argument` that is written.
    pub fn slice_mut<T: Element>(&mut self, slice: &'a SliceMut<'_, T>) {
        self.slice(slice.as_slice());
    }

    /// For `length_argument`. Without a word, the bound is the length.
    pub(crate) fn length(&mut self, bound: usize, word: Option<&'a Buffer<u64>>) {
        self.has_length = true;
        self.args.extend([word.map_or(Arg::null(), Arg::buffer), Arg::value(bound as u64)]);
    }

    /// Notes a stage of `frames.cl` that finds the coordinates of its index.
    pub(crate) fn walk(&mut self, walk: Walk) {
        self.walks.stages.push(walk);
    }

    /// Notes a view that a closure captures.
    pub(crate) fn captured_view(&mut self, walk: Walk) {
        self.walks.captured.push(walk);
    }

    pub(crate) fn walks(stage: &'a dyn Stage) -> Walks {
        let mut binder = Self::default();
        stage.bind(&mut binder);
        binder.walks
    }

    /// Whether some buffer is an argument of both, in whole or in part.
    pub(crate) fn share_memory(first: &'a dyn Stage, second: &'a dyn Stage) -> bool {
        let [first, second] = [first, second].map(|stage| {
            let mut binder = Self::default();
            stage.bind(&mut binder);
            binder.args
        });
        first.iter().any(|one| second.iter().any(|other| one.shares_block(other)))
    }

    /// The bytes of each slice of `T` that a stage reads. Their number depends only on its type.
    pub(crate) fn slices_of<T: Element>(stage: &'a dyn Stage) -> Vec<Slice<'a, u8>> {
        let mut binder = Self { sought: Some((TypeId::of::<T>(), Vec::new())), ..Self::default() };
        stage.bind(&mut binder);
        binder.sought.map(|(_, slices)| slices).unwrap_or_default()
    }

    /// Whether a stage reads a length on the device.
    pub(crate) fn has_length(stage: &'a dyn Stage) -> bool {
        let mut binder = Self::default();
        stage.bind(&mut binder);
        binder.has_length
    }

    pub(crate) fn into_args(self) -> Vec<Arg<'a>> {
        self.args
    }
}

//! Merge path: sorted ranges are cut into tiles of equal work, which are merged apart.

pub(crate) mod sets;
pub(crate) mod sort;

use super::sink::{Sink, check_room};
use super::{Blueprint, Call, Input, Layout, declare_index, index_bytes, is_wide, scratch, share};
use crate::IndexedSequence;
use crate::closure::{Body, Func};
use crate::codegen::{Generator, Stage};
use crate::policy::Engine;
use cl_core::internal::Block;
use cl_core::{Arg, Element, Error, Result};
use cl_kernels::algorithms as source;
use std::cmp::Ordering;
use std::marker::PhantomData;

/// Two sequences of `T`, and the order that they are sorted in.
pub(crate) struct Sides<'a, T> {
    left: Input<'a>,
    right: Input<'a>,
    compare: &'a dyn Stage,
    item: PhantomData<T>,
}

impl<'a, T: Element> Sides<'a, T> {
    pub(crate) fn new<B: Body<(T, T), Ordering>>(
        left: &'a impl IndexedSequence<Item = T>,
        right: &'a impl IndexedSequence<Item = T>,
        compare: &'a Func<(T, T), Ordering, B>,
    ) -> Result<Self> {
        let (left, right) = (Input::of(left), Input::of(right));
        if left.queue != right.queue {
            return Err(Error::QueueMismatch);
        }
        // Only sequences that read no memory can be this long.
        let (needed, limit) = (left.len.saturating_add(right.len) as u64, isize::MAX as u64);
        if needed > limit {
            return Err(Error::LimitExceeded { what: "items in a merge", needed, limit });
        }
        Ok(Self { left, right, compare, item: PhantomData })
    }

    fn len(&self) -> usize {
        self.left.len + self.right.len
    }

    fn stages<'b>(&'b self, sink: &'b dyn Stage) -> [(&'static str, &'b dyn Stage); 4] {
        let Self { left, right, compare, .. } = *self;
        [("load", left.stage), ("load_right", right.stage), ("compare", compare), ("store", sink)]
    }

    fn lengths(&self) -> [Arg<'a>; 2] {
        [self.left.len, self.right.len].map(|len| Arg::value(len as u64))
    }

    /// Stores all the items in order, and gives their number. One pass.
    pub(crate) fn merge(&self, sink: &impl Sink<T>) -> Result<usize> {
        let (len, input) = (self.len(), self.left);
        let _span = tracing::debug_span!("merge", len).entered();
        check_room(sink, len)?;
        if len == 0 {
            return Ok(0);
        }
        let blueprint = Blueprint {
            engine: Engine::Merge,
            stages: &self.stages(sink),
            variant: is_wide(len).into(),
            shape: share::shape(input.item.bytes),
            local_bytes: &|layout| share::local_bytes(layout, input.item.bytes, 0),
            write: &|generator, layout| {
                declare_path(generator, layout, input, len);
                generator.define("SORTING", 0);
                generator.append(source::MERGE_TILE);
            },
        };
        let call = Call::open(input.queue, &blueprint, 0)?;
        let tiles = len.div_ceil(share::span(call.layout()));
        let jobs = jobs(&call, tiles, len)?;
        let plan = self.lengths().into_iter().chain([call.arg(&jobs)]);
        // SAFETY: there is a job for each tile, each stays inside the sequences, the sink has room,
        // and only a sort uses a spare array.
        unsafe {
            call.launch("plan_merge", tiles.div_ceil(call.layout().group), plan)?;
            call.launch("merge_tiles", tiles, [call.arg(&jobs), Arg::null()])?;
        }
        call.finish().map(|()| len)
    }
}

/// Appends `merge_path.cl` and what it expects, for positions up to `len`.
fn declare_path(generator: &mut Generator, layout: &Layout, input: Input<'_>, len: usize) {
    input.declare(generator);
    declare_index(generator, is_wide(len));
    share::declare(generator, layout);
    generator.append(source::MERGE_PATH);
}

/// Room for `count` of the `Job`s in `merge_tile.cl`.
fn jobs(call: &Call<'_>, count: usize, len: usize) -> Result<Block> {
    scratch(call.queue(), count, 4 * index_bytes(is_wide(len)) + 8)
}

//! Plans, and the one runner that carries them out.
//!
//! An engine is a [`Planner`]. It says what its program is made of, and turns a job into a [`Plan`]:
//! scratch, and the launches and copies over it. A [`Program`] builds the kernels that a plan names,
//! and hands it to the runner.

mod build;
mod declaration;
mod layout;
mod parameters;
pub(crate) mod prelude;
mod program;
mod published;
pub(crate) mod rehearsal;
mod rounding;
mod runner;
mod source;
pub(crate) mod types;

pub(crate) use declaration::{Argument, Declaration, Launch, Parameter, Signature};
pub(crate) use declaration::{groups, kernels};
pub(crate) use layout::{BULKY_BYTES, Layout, Shape};
pub(crate) use parameters::{
    Chunks, Length, Memory, Narrowed, Outcome, PerAxis, Pointer, Published,
};
pub(crate) use program::{Planner, Program};
pub(crate) use runner::Report;

use crate::codegen::Stage;
use cl_core::internal::{Block, REPORT_WORDS};
use cl_core::{Buffer, Element, Error, Queue, Result, Slice, SliceMut};
use std::ops::Range;
use types::{CName, CType};

/// What a call does on the device. It is plain data: making one takes no memory and queues nothing.
pub(crate) struct Plan<'a> {
    scratch: Vec<Scratch>,
    /// The caller's memory.
    given: Vec<(&'a Queue, &'a Block)>,
    steps: Vec<Step>,
    arguments: Vec<Argument>,
    /// The size of the table through which tiles publish their totals.
    published_words: usize,
    /// If the host waits for an outcome, where in the readback its result lies.
    result_words: Option<Range<usize>>,
}

#[derive(Clone, Copy, Debug)]
struct Scratch {
    bytes: usize,
    is_zeroed: bool,
}

#[derive(Clone, Debug)]
enum Step {
    Launch { kernel: &'static Declaration, groups: usize, arguments: Range<usize> },
    Copy { from: (Location, usize), to: (Location, usize), bytes: usize },
}

/// Some device memory, as a plan names it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Location {
    Null,
    Scratch(usize),
    Given(usize),
    Published,
    Readback,
}

/// Where the count and the result of a call go.
#[derive(Clone, Copy)]
pub(crate) enum Destination<'a> {
    /// To the host, which waits for them.
    Host {
        result_bytes: usize,
    },
    /// The result goes to the caller's memory, at the start of these bytes.
    Element(Slice<'a, u8>),
    /// The count goes to a word on the device. The stage, if any, faults if it passes the room.
    Length(&'a Buffer<u64>, Option<&'a dyn Stage>),
    Nowhere,
}

impl<'a> Destination<'a> {
    /// The host waits for the count.
    pub(crate) const COUNT: Self = Self::Host { result_bytes: 0 };

    /// The first element of `out`, or without one the host.
    pub(crate) fn of<T: Element>(out: Option<SliceMut<'a, T>>) -> Result<Self> {
        match out.map(SliceMut::into_slice) {
            None => Ok(Self::Host { result_bytes: size_of::<T>() }),
            Some(out) if out.is_empty() => Err(Error::OutputTooShort { len: 0, needed: 1 }),
            // SAFETY: only a kernel uses the bytes.
            Some(out) => Ok(Self::Element(unsafe { out.bytes() })),
        }
    }

    pub(crate) fn room_check(self) -> Option<&'a dyn Stage> {
        if let Self::Length(_, check) = self { check } else { None }
    }
}

impl Default for Plan<'_> {
    /// With room for a short call, whose time growing the lists would add to.
    fn default() -> Self {
        Self {
            scratch: Vec::new(),
            given: Vec::new(),
            steps: Vec::new(),
            arguments: Vec::with_capacity(40),
            published_words: 0,
            result_words: None,
        }
    }
}

impl<'a> Plan<'a> {
    /// Room for `count` values, which holds anything at first.
    pub(crate) fn scratch<T: CName>(&mut self, count: usize, ty: CType) -> Memory<T> {
        debug_assert_eq!(T::NAME, ty.name);
        self.scratch.push(Scratch { bytes: count.saturating_mul(ty.bytes), is_zeroed: false });
        Memory::at(Location::Scratch(self.scratch.len() - 1))
    }

    /// As [`scratch`](Self::scratch), but zeroed before the first step.
    pub(crate) fn zeroed<T: CName>(&mut self, count: usize, ty: CType) -> Memory<T> {
        let memory = self.scratch(count, ty);
        self.scratch.last_mut().expect("it was just added").is_zeroed = true;
        memory
    }

    /// A slice of the caller's, whose elements the kernels know as `T`.
    pub(crate) fn slice<T, E: Element>(&mut self, slice: impl Into<Slice<'a, E>>) -> Pointer<T> {
        let slice = slice.into();
        let (block, start) = slice.location();
        self.given.push((slice.queue(), block));
        Memory::at(Location::Given(self.given.len() - 1)).from(start)
    }

    /// As [`slice`](Self::slice), for the bytes of elements of that size.
    pub(crate) fn bytes<T>(&mut self, bytes: Slice<'a, u8>, size: usize) -> Pointer<T> {
        let Pointer { memory, start } = self.slice(bytes);
        memory.from(start / size)
    }

    /// As [`slice`](Self::slice), for one that starts its buffer.
    pub(crate) fn whole<T, E: Element>(&mut self, slice: impl Into<Slice<'a, E>>) -> Memory<T> {
        let Pointer { memory, start } = self.slice(slice);
        assert_eq!(start, 0);
        memory
    }

    /// An entry for each of `tiles`, for one launch.
    pub(crate) fn published(&mut self, tiles: usize, total: CType) -> Published {
        self.published_words = published::HEADER_WORDS + tiles * total.bytes.div_ceil(4);
        Published { words: Memory::at(Location::Published), epoch: parameters::Epoch }
    }

    pub(crate) fn outcome(&mut self, destination: Destination<'a>) -> Outcome {
        let (count, result) = match destination {
            Destination::Element(bytes) => (Memory::NULL, self.slice(bytes)),
            Destination::Nowhere => return Outcome::NOWHERE,
            Destination::Length(word, _) => (self.whole(word), Pointer::NULL),
            Destination::Host { result_bytes } => {
                // A power of two that is no smaller than the result is a multiple of its alignment.
                let start = (result_bytes.next_power_of_two() / 8).max(REPORT_WORDS);
                self.result_words = Some(start..start + result_bytes.div_ceil(8));
                (Memory::at(Location::Readback), Memory::at(Location::Readback).from(start * 8))
            }
        };
        Outcome { count, result }
    }

    /// With no groups, the kernel is still built with the others, since a longer job would need it.
    pub(crate) fn launch<K: Launch>(&mut self, groups: usize, kernel: K) {
        let first = self.arguments.len();
        kernel.pass(&mut self.arguments);
        let arguments = first..self.arguments.len();
        self.steps.push(Step::Launch { kernel: K::DECLARATION, groups, arguments });
    }

    /// Copies `count` values of `bytes` each.
    pub(crate) fn copy<T>(&mut self, from: Pointer<T>, to: Pointer<T>, count: usize, bytes: usize) {
        let [from, to] = [from, to].map(|side| (side.memory.location, side.start * bytes));
        self.steps.push(Step::Copy { from, to, bytes: count * bytes });
    }

    /// That of each launch, in order.
    fn kernels(&self) -> impl Iterator<Item = &'static Declaration> + Clone {
        self.steps.iter().filter_map(|step| match step {
            Step::Launch { kernel, .. } => Some(*kernel),
            Step::Copy { .. } => None,
        })
    }
}

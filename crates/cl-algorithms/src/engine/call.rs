//! One run of an engine: its launches, and what it reports to the host.

use super::program::Compiled;
use super::{Blueprint, Layout};
use crate::codegen::{Binder, FAULTS, Stage};
use cl_core::internal::{Block, Mailbox};
use cl_core::{Arg, Element, Error, NdRange, Queue, Result, SliceMut};
use std::sync::Arc;

/// The size of `Report` in `common.cl`, in words.
const REPORT_WORDS: usize = 2;

/// An element of the caller's buffer that is to receive a result.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    queue: &'a Queue,
    block: &'a Block,
    offset: usize,
}

impl<'a> Place<'a> {
    /// The first element of `out`.
    pub(crate) fn first<T: Element>(out: SliceMut<'a, T>) -> Result<Self> {
        let out = out.into_slice();
        if out.is_empty() {
            return Err(Error::OutputTooShort { len: 0, needed: 1 });
        }
        let (block, start) = out.location();
        Ok(Self { queue: out.queue(), block, offset: start * size_of::<T>() })
    }
}

pub(crate) struct Call<'a> {
    queue: &'a Queue,
    stages: &'a [(&'static str, &'a dyn Stage)],
    compiled: Arc<Compiled>,
    /// The report, and then room for a result.
    report: Mailbox,
    result_words: std::ops::Range<usize>,
}

/// What a finished call told the host.
pub(crate) struct Report {
    pub(crate) count: usize,
    result: Vec<u64>,
}

impl<'a> Call<'a> {
    /// Finds or builds the program. `result_bytes` is the size of a result for the host, if any.
    pub(crate) fn open(
        queue: &'a Queue,
        blueprint: &Blueprint<'a>,
        result_bytes: usize,
    ) -> Result<Self> {
        let compiled = blueprint.compiled(queue)?;
        // A power of two that is no smaller than the result is a multiple of its alignment.
        let start = (result_bytes.next_power_of_two() / 8).max(REPORT_WORDS);
        let result_words = start..start + result_bytes.div_ceil(8);
        // The host heeds only the words that were written. Faults are raised with an atomic.
        let report = if compiled.can_fault {
            Mailbox::on_device(queue, result_words.end, REPORT_WORDS)?
        } else {
            Mailbox::near_host(queue, result_words.end)?
        };
        Ok(Self { queue, stages: blueprint.stages, compiled, report, result_words })
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.compiled.layout
    }

    pub(crate) fn queue(&self) -> &'a Queue {
        self.queue
    }

    /// A block of this call's queue, as an argument.
    pub(crate) fn arg<'b>(&'b self, block: &'b Block) -> Arg<'b> {
        Arg::block(self.queue, block)
    }

    /// The `RESULT_PARAMETERS` for `place`, or without one for the host.
    pub(crate) fn result_args<'b>(&'b self, place: Option<Place<'b>>) -> [Arg<'b>; 2] {
        let (memory, offset) = match place {
            Some(place) => (Arg::block(place.queue, place.block), place.offset),
            None => (self.report.arg(), self.result_words.start * 8),
        };
        [memory, Arg::value(offset as u64)]
    }

    /// Launches `groups` work-groups of the kernel `name`, with the stages' arguments before `args`.
    ///
    /// # Safety
    /// `args` are what the kernel's source asks for, and its memory is as large as that says.
    pub(crate) unsafe fn launch<'b>(
        &'b self,
        name: &str,
        groups: usize,
        args: impl IntoIterator<Item = Arg<'b>>,
    ) -> Result<()> {
        let kernel = self.compiled.kernels.iter().find(|kernel| kernel.name() == name);
        let kernel = kernel.unwrap_or_else(|| panic!("the engine's source has no kernel {name}"));
        let mut binder = Binder::new(self.report.arg());
        self.stages.iter().for_each(|(_, stage)| stage.bind(&mut binder));
        let mut all = binder.into_args();
        all.extend(args);
        let group = self.layout().group;
        let range = NdRange::new(groups * group)?.with_local(group)?;
        // SAFETY: each stage binds what it declared and stays inside it. The caller vouches for
        // the rest.
        unsafe { kernel.launch(self.queue, &range, &all) }
    }

    /// Ends the call. It waits only if a closure could have faulted.
    pub(crate) fn finish(self) -> Result<()> {
        if self.compiled.can_fault { self.report().map(drop) } else { Ok(()) }
    }

    /// Waits, and reads the report.
    pub(crate) fn report(self) -> Result<Report> {
        let mut words = self.report.collect()?;
        let fault = bytemuck::cast::<u64, [u32; 2]>(words[0])[0] as usize;
        if self.compiled.can_fault && fault != 0 {
            return Err(Error::Fault(FAULTS[fault - 1].1));
        }
        Ok(Report { count: words[1] as usize, result: words.split_off(self.result_words.start) })
    }
}

impl Report {
    /// # Safety
    /// A kernel wrote a `T` as the result.
    pub(crate) unsafe fn result<T: Element>(&self) -> T {
        assert!(size_of::<T>() <= size_of_val(&self.result[..]));
        // SAFETY: there are enough bytes, and the caller knows them to be a `T`.
        unsafe { self.result.as_ptr().cast::<T>().read_unaligned() }
    }
}

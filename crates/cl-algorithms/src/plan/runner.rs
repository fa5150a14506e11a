//! Carries out a plan. No other code of the algorithms launches a kernel.

use super::published::PublishedTotals;
use super::{Argument, Location, Plan, Step};
use crate::codegen::{Binder, Stages};
use cl_core::internal::{Block, Contents, REPORT_WORDS, Readback};
use cl_core::{Arg, Buffer, Element, Kernel, NdRange, Queue, Result, Slice};
use std::rc::Rc;
use std::sync::Arc;

/// What a call told the host. It is empty unless the plan's outcome went there.
#[derive(Default)]
pub(crate) struct Report {
    pub(crate) count: usize,
    result: Vec<u64>,
}

impl Report {
    /// The result, if the count says that there is one.
    ///
    /// # Safety
    /// The kernels give a count of 1 only with a result that is a `T`.
    pub(crate) unsafe fn result<T: Element>(&self) -> Option<T> {
        (self.count == 1 && !self.result.is_empty()).then(|| {
            assert!(size_of::<T>() <= size_of_val(&self.result[..]));
            // SAFETY: there are enough bytes, and the caller knows them to be a `T`.
            unsafe { self.result.as_ptr().cast::<T>().read_unaligned() }
        })
    }
}

/// The built kernels of a plan.
pub(super) struct Built<'a> {
    /// One for each launch.
    pub(super) kernels: Vec<Arc<Kernel>>,
    pub(super) stages: Stages<'a>,
    pub(super) group: usize,
    /// If they can fault, the number of their first site.
    pub(super) first_site: Option<u32>,
}

/// All the memory of a plan, which is taken before the first step so that a lack of it changes nothing.
struct Taken<'a> {
    queue: &'a Queue,
    given: &'a [(&'a Queue, &'a Block)],
    scratch: Vec<Block>,
    published: Option<PublishedTotals>,
    /// Where faults go inside a batch. Outside, they go to the start of the readback.
    batch: Option<Rc<Buffer<u64>>>,
    readback: Option<Readback<'a>>,
}

/// Waits only if the plan's outcome goes to the host, or outside a batch if it can fault.
///
/// # Safety
/// Each step stays inside its memory and that of the stages, and leaves only valid values there.
pub(super) unsafe fn carry_out(queue: &Queue, plan: &Plan<'_>, built: Built<'_>) -> Result<Report> {
    let taken = Taken::new(queue, plan, built.first_site.is_some())?;
    let mut binder = Binder::default();
    built.stages.iter().for_each(|(_, stage)| stage.bind(&mut binder));
    let mut args = binder.into_args();
    if let Some(first_site) = built.first_site {
        args.extend(match (&taken.batch, &taken.readback) {
            (Some(report), _) => [Arg::buffer(report), Arg::buffer(report)],
            (None, Some(readback)) => [readback.arg(), readback.claim()],
            (None, None) => unreachable!("a plan that can fault has a report"),
        });
        args.push(Arg::value(first_site));
    }
    let (shared, mut kernels) = (args.len(), built.kernels.iter());
    for step in &plan.steps {
        match step.clone() {
            Step::Launch { groups, arguments, .. } => {
                let kernel = kernels.next().expect("each launch has a kernel");
                if groups > 0 {
                    args.truncate(shared);
                    args.extend(plan.arguments[arguments].iter().map(|one| taken.arg(*one)));
                    let range = NdRange::new(groups * built.group)?.with_local(built.group)?;
                    // SAFETY: each stage binds what it declared. The caller vouches for the rest.
                    unsafe { kernel.launch(queue, &range, &args)? };
                }
            }
            // SAFETY: the caller vouches for both ranges, whose bytes the host never sees.
            Step::Copy { from, to, bytes } => unsafe {
                let [from, to] = [from, to].map(|(location, start)| {
                    let (queue, block) = taken.block(location);
                    Slice::<u8>::from_block(queue, block, start + bytes).slice(start..)
                });
                to.assume_exclusive().copy_from(from)?;
            },
        }
    }

    let Some(readback) = taken.readback else { return Ok(Report::default()) };
    let mut words = readback.collect()?;
    if built.first_site.is_some() && taken.batch.is_none() {
        queue.check_report(&words)?;
    }
    let report = |at| Report { count: words[0] as usize, result: words.split_off(at) };
    Ok(plan.result_words.as_ref().map(|words| words.start).map(report).unwrap_or_default())
}

impl<'a> Taken<'a> {
    fn new(queue: &'a Queue, plan: &'a Plan<'a>, can_fault: bool) -> Result<Self> {
        let scratch = plan.scratch.iter().map(|scratch| match scratch.is_zeroed {
            true => queue.zeroed::<u8>(scratch.bytes),
            // SAFETY: only kernels and copies read it.
            false => unsafe { queue.uninitialized(scratch.bytes) },
        });
        let scratch =
            scratch.map(|buffer| buffer.map(Buffer::into_block)).collect::<Result<_>>()?;
        let published = (plan.published_words > 0)
            .then(|| PublishedTotals::take(queue, plan.published_words))
            .transpose()?;
        let batch = if can_fault { queue.batch_report()? } else { None };
        let words = plan.result_words.as_ref().map(|words| words.end);
        let readback = match words {
            _ if can_fault && batch.is_none() => {
                Some(Readback::new(queue, words.unwrap_or(REPORT_WORDS), Contents::Report)?)
            }
            Some(REPORT_WORDS) => Some(Readback::new(queue, REPORT_WORDS, Contents::Words)?),
            Some(words) => Some(Readback::new(queue, words, Contents::Announced)?),
            None => None,
        };
        Ok(Self { queue, given: &plan.given, scratch, published, batch, readback })
    }

    fn arg(&self, argument: Argument) -> Arg<'_> {
        match (argument, &self.published, &self.readback) {
            (Argument::Uint(number), ..) => Arg::value(number),
            (Argument::Ulong(number), ..) => Arg::value(number),
            (Argument::Epoch, published, _) => {
                Arg::value(published.as_ref().map_or(0, |p| p.epoch))
            }
            (Argument::Memory(Location::Null), ..) => Arg::null(),
            (Argument::Memory(Location::Readback), _, Some(readback)) => readback.arg(),
            (Argument::Memory(location), ..) => {
                let (queue, block) = self.block(location);
                Arg::block(queue, block)
            }
        }
    }

    fn block(&self, location: Location) -> (&Queue, &Block) {
        match (location, &self.published) {
            (Location::Scratch(number), _) => (self.queue, &self.scratch[number]),
            (Location::Given(number), _) => self.given[number],
            (Location::Published, Some(published)) => (self.queue, &published.memory),
            _ => unreachable!("the plan has no block at {location:?}"),
        }
    }
}

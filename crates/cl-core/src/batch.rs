//! What a thread knows of the faults on each queue, and the batches that put off looking for them.

use crate::fault::{FaultReport, REPORT_WORDS};
use crate::queue::QueueId;
use crate::{Buffer, Error, Fault, Queue, Result};
use std::cell::RefCell;
use std::rc::Rc;

thread_local! {
    static FAULTS: RefCell<Vec<(QueueId, Faults)>> = const { RefCell::new(Vec::new()) };
}

#[derive(Default)]
struct Faults {
    last: Option<FaultReport>,
    batch: Option<Batch>,
}

#[derive(Default)]
struct Batch {
    /// Shared by all its calls, and made for the first that can fault.
    report: Option<Rc<Buffer<u64>>>,
    /// Whether such a call was queued since the report was last read.
    is_unread: bool,
    fault: Option<Fault>,
}

/// Ends the outermost batch, also when the thread unwinds.
struct Outermost<'a>(&'a Queue);

impl Drop for Outermost<'_> {
    fn drop(&mut self) {
        self.0.with_faults(|faults| faults.batch.take());
    }
}

impl Queue {
    /// Runs `calls`, during which no call that this thread makes on this queue waits to see whether
    /// it faulted. The batch waits once, at its end, if any could have.
    ///
    /// The first fault is sticky. Every later read by this thread from this queue returns it, and so
    /// does the outermost batch, in place of whatever `calls` gave. Calls after a fault still run,
    /// and other threads see valid but unspecified values. A panic ends the batch and forgets its
    /// fault.
    ///
    /// ```
    /// let queue = cl_core::Queue::best()?;
    /// let copy = queue.batch(|| queue.upload(&[1u32, 2])?.copy_to(&queue))?;
    /// assert_eq!(copy.to_vec()?, [1, 2]);
    /// # Ok::<(), cl_core::Error>(())
    /// ```
    pub fn batch<R>(&self, calls: impl FnOnce() -> Result<R>) -> Result<R> {
        if self.is_in_batch() {
            return calls();
        }
        self.keep_faults(|faults| faults.batch = Some(Batch::default()));
        let _outermost = Outermost(self);
        let outcome = calls();
        self.check_batch().and(outcome)
    }

    /// The details of the last [`Error::Fault`] that this thread got from this queue. It never waits.
    pub fn last_fault(&self) -> Option<FaultReport> {
        self.with_faults(|faults| faults.last.clone())
    }

    /// Whether this thread is inside a batch of this queue.
    #[doc(hidden)]
    pub fn is_in_batch(&self) -> bool {
        self.with_batch(|_| ()).is_some()
    }

    /// Inside a batch, the report in which the kernels that are about to be queued leave a fault.
    #[doc(hidden)]
    pub fn batch_report(&self) -> Result<Option<Rc<Buffer<u64>>>> {
        let Some(report) = self.with_batch(|batch| batch.report.clone()) else { return Ok(None) };
        let report = report.map_or_else(|| self.zeroed(REPORT_WORDS).map(Rc::new), Ok)?;
        self.with_batch(|batch| (batch.report, batch.is_unread) = (Some(report.clone()), true));
        Ok(Some(report))
    }

    /// The fault in the words of a report, if there is one, which becomes the last.
    #[doc(hidden)]
    pub fn check_report(&self, words: &[u64]) -> Result<()> {
        let Some(report) = FaultReport::decode(words) else { return Ok(()) };
        let kind = report.kind();
        self.keep_faults(|faults| faults.last = Some(report));
        self.with_batch(|batch| batch.fault = Some(kind));
        Err(Error::Fault(kind))
    }

    /// Every read calls this. Inside a batch it gives the fault, and waits if there may be a new one.
    #[doc(hidden)]
    pub fn check_batch(&self) -> Result<()> {
        let state = |batch: &mut Batch| {
            (batch.fault, batch.report.clone().filter(|_| std::mem::take(&mut batch.is_unread)))
        };
        match self.with_batch(state) {
            Some((Some(fault), _)) => Err(Error::Fault(fault)),
            Some((None, Some(report))) => {
                let unread = |_: &Error| _ = self.with_batch(|batch| batch.is_unread = true);
                self.check_report(&report.to_vec().inspect_err(unread)?)
            }
            _ => Ok(()),
        }
    }

    fn with_batch<R>(&self, visit: impl FnOnce(&mut Batch) -> R) -> Option<R> {
        self.with_faults(|faults| faults.batch.as_mut().map(visit))
    }

    /// `None` if this thread has nothing for this queue, or is ending.
    fn with_faults<R>(&self, visit: impl FnOnce(&mut Faults) -> Option<R>) -> Option<R> {
        let find = |all: &RefCell<Vec<(QueueId, Faults)>>| {
            visit(&mut all.borrow_mut().iter_mut().find(|(id, _)| id.is(self))?.1)
        };
        FAULTS.try_with(find).ok()?
    }

    /// A thread that is ending keeps nothing, so that its calls wait as they do outside a batch.
    fn keep_faults(&self, change: impl FnOnce(&mut Faults)) {
        _ = FAULTS.try_with(|all| {
            let mut all = all.borrow_mut();
            all.retain(|(id, _)| id.is_alive());
            match all.iter_mut().find(|(id, _)| id.is(self)) {
                Some((_, faults)) => change(faults),
                None => change(&mut all.push_mut((self.id(), Faults::default())).1),
            }
        });
    }
}

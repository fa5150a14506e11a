//! Transfers that do not wait.
//!
//! A transfer owns its host memory. Forgetting one leaks that memory, so the driver's pointer
//! stays good whatever the caller does. So does a failure to wait: the queue then keeps the memory.

use super::transfer::{Blocking, bytes_of, bytes_of_mut, enqueue_read, enqueue_write, same_length};
use super::{Pinned, Slice, SliceMut, host_vec};
use crate::{Element, Error, Event, Queue, Result};
use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

/// Host memory that a [`Transfer`] can own: a `Vec` or a [`Pinned`]. Sealed.
///
/// A GPU's driver may block while it copies a `Vec`. It never does for pinned memory.
pub trait HostMemory<T>: AsRef<[T]> + AsMut<[T]> + sealed::Stationary {}

mod sealed {
    use super::{Element, Pinned, host_vec};

    /// Its elements stay where they are when it moves.
    pub trait Stationary: Send {
        /// Takes the memory out, and leaves as many elements in other memory: copies if `is_read`,
        /// and zeros if the driver may be writing to them.
        fn evacuate(&mut self, is_read: bool) -> Box<dyn Send>;
    }

    impl<T: Element> Stationary for Vec<T> {
        fn evacuate(&mut self, is_read: bool) -> Box<dyn Send> {
            let values = substitutes(self.len(), is_read.then(|| &self[..]));
            Box::new(std::mem::replace(self, values))
        }
    }

    impl<T: Element> Stationary for Pinned<T> {
        fn evacuate(&mut self, is_read: bool) -> Box<dyn Send> {
            let values = substitutes(self.count(), is_read.then(|| &self[..]));
            Box::new(std::mem::replace(self, self.stand_in(values)))
        }
    }

    /// None if the host has no room for them.
    fn substitutes<T: Element>(len: usize, originals: Option<&[T]>) -> Vec<T> {
        let Ok(mut values) = host_vec(len) else { return Vec::new() };
        match originals {
            Some(originals) => values.extend_from_slice(originals),
            // SAFETY: all zeros make a valid element.
            None => values.resize(len, unsafe { std::mem::zeroed() }),
        }
        values
    }
}

impl<T: Element> HostMemory<T> for Vec<T> {}
impl<T: Element> HostMemory<T> for Pinned<T> {}

/// A copy between the host and the device that is under way. It owns the host memory `H`, and
/// gives it back from [`wait`](Self::wait) or `.await`. Dropping it waits too.
///
/// ```
/// let queue = cl_core::Queue::best()?;
/// let mut buffer = queue.zeroed::<u32>(3)?;
/// let upload = buffer.write_async(vec![1, 2, 3])?;
/// let download = buffer.read_async(queue.pinned(3)?)?;
/// // The host is free here.
/// assert_eq!(download.wait()?[..], upload.wait()?[..]);
/// # Ok::<(), cl_core::Error>(())
/// ```
#[must_use = "dropping a transfer waits for it"]
pub struct Transfer<H> {
    /// `None` once it was given back.
    host: Option<H>,
    event: Event,
    queue: Queue,
    evacuate: Evacuate<H>,
    is_download: bool,
}

/// Takes out the memory that the driver points at, and leaves other memory in its place.
type Evacuate<H> = fn(&mut H) -> Box<dyn Send>;

/// Why a call that was given host memory failed, with that memory. `?` turns it into an [`Error`].
#[derive(thiserror::Error)]
#[error("{error}")]
pub struct TransferError<H> {
    pub(super) error: Error,
    pub(super) host: H,
}

impl<T: Element> Slice<'_, T> {
    pub(super) fn start_download<H: HostMemory<T>>(
        self,
        host: H,
    ) -> Result<Transfer<H>, TransferError<H>> {
        let (memory, offset, bytes) = self.region();
        let _span = tracing::trace_span!("download", bytes).entered();
        let mut transfer = Transfer::start(
            self.queue,
            host,
            |host| host.evacuate(false),
            |host| {
                same_length(self.len, host.as_ref().len())?;
                // SAFETY: the lengths are equal, the buffer's elements are valid, and the transfer
                // keeps `host` to itself until the copy has ended.
                unsafe {
                    let host = bytes_of_mut(host.as_mut());
                    enqueue_read(self.queue.raw(), (memory, offset), host, Blocking::No)
                }
            },
        )?;
        transfer.is_download = true;
        Ok(transfer)
    }
}

impl<T: Element> SliceMut<'_, T> {
    pub(super) fn start_upload<H: HostMemory<T>>(
        self,
        host: H,
    ) -> Result<Transfer<H>, TransferError<H>> {
        let (queue, (memory, offset, bytes)) = (self.queue(), self.0.region());
        let _span = tracing::trace_span!("upload", bytes).entered();
        Transfer::start(
            queue,
            host,
            |host| host.evacuate(true),
            |host| {
                same_length(self.len(), host.as_ref().len())?;
                let host = bytes_of(host.as_ref());
                // SAFETY: the lengths are equal, and the transfer keeps `host` to itself until the
                // copy has ended.
                unsafe { enqueue_write(queue.raw(), (memory, offset), host, Blocking::No) }
            },
        )
    }
}

impl<H> Transfer<H> {
    fn start(
        queue: &Queue,
        mut host: H,
        evacuate: Evacuate<H>,
        enqueue: impl FnOnce(&mut H) -> Result<()>,
    ) -> Result<Self, TransferError<H>> {
        if let Err(error) = enqueue(&mut host) {
            return Err(TransferError { error, host });
        }
        match queue.event() {
            Ok(event) => {
                let (host, queue) = (Some(host), queue.clone());
                Ok(Self { host, event, queue, evacuate, is_download: false })
            }
            Err(error) => Err(Self::failure(queue, error, host, evacuate)),
        }
    }

    /// For a copy that was queued, and may still be running.
    fn failure(
        queue: &Queue,
        error: Error,
        mut host: H,
        evacuate: Evacuate<H>,
    ) -> TransferError<H> {
        if !queue.drain() {
            queue.strand(evacuate(&mut host));
        }
        TransferError { error, host }
    }

    /// The end of the copy, to poll or for another queue to wait for.
    pub fn event(&self) -> &Event {
        &self.event
    }

    /// Waits for the copy, and gives the host memory back.
    pub fn wait(mut self) -> Result<H, TransferError<H>> {
        self.deliver(self.event.wait())
    }

    /// As every read does, a download gives the fault of the thread's batch.
    fn deliver(&mut self, outcome: Result<()>) -> Result<H, TransferError<H>> {
        let host = self.end(outcome)?;
        match self.is_download.then(|| self.queue.check_batch()) {
            Some(Err(error)) => Err(TransferError { error, host }),
            _ => Ok(host),
        }
    }

    fn end(&mut self, outcome: Result<()>) -> Result<H, TransferError<H>> {
        let host = self.host.take().expect("a transfer was polled after it had ended");
        match outcome {
            Ok(()) => Ok(host),
            Err(error) => Err(Self::failure(&self.queue, error, host, self.evacuate)),
        }
    }
}

/// The driver points at the elements, which are not inside the value.
impl<H> Unpin for Transfer<H> {}

impl<H> Future for Transfer<H> {
    type Output = Result<H, TransferError<H>>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let outcome = ready!(Pin::new(&mut self.event).poll(context));
        Poll::Ready(self.deliver(outcome))
    }
}

impl<H> Drop for Transfer<H> {
    fn drop(&mut self) {
        if self.host.is_some()
            && let Err(error) = self.end(self.event.wait())
        {
            tracing::warn!(%error, "a transfer that failed was dropped");
        }
    }
}

impl<H> fmt::Debug for Transfer<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Transfer").field("event", &self.event).finish_non_exhaustive()
    }
}

impl<H> TransferError<H> {
    /// The cause.
    pub fn error(&self) -> &Error {
        &self.error
    }

    /// The host memory. A download that failed may have overwritten some of it.
    ///
    /// If the driver could not even say that the copy had stopped, this is other memory, which is
    /// not pinned: a copy after an upload, and zeros after a download.
    pub fn into_host(self) -> H {
        self.host
    }
}

impl<H> From<TransferError<H>> for Error {
    fn from(failure: TransferError<H>) -> Self {
        failure.error
    }
}

/// The message, as for an [`Error`].
impl<H> fmt::Debug for TransferError<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

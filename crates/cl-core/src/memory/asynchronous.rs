//! Transfers that do not wait.
//!
//! A transfer owns its host memory. Forgetting one leaks that memory, so the driver's pointer
//! stays good whatever the caller does.

use super::transfer::{Blocking, bytes_of, bytes_of_mut, enqueue_read, enqueue_write, same_length};
use super::{Pinned, Slice, SliceMut};
use crate::{Element, Error, Event, Queue, Result};
use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

/// Host memory that a [`Transfer`] can own: a `Vec` or a [`Pinned`]. Sealed.
///
/// A GPU's driver may block while it copies a `Vec`. It never does for pinned memory.
pub trait HostMemory<T>: AsRef<[T]> + AsMut<[T]> + sealed::Stationary {}

mod sealed {
    /// Its elements stay where they are when it moves.
    pub trait Stationary {}

    impl<T> Stationary for Vec<T> {}
    impl<T> Stationary for super::Pinned<T> {}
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
}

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
        Transfer::start(self.queue, host, |host| {
            same_length(self.len, host.as_ref().len())?;
            // SAFETY: the lengths are equal, the buffer's elements are valid, and the transfer
            // keeps `host` to itself until the copy has ended.
            unsafe {
                let host = bytes_of_mut(host.as_mut());
                enqueue_read(self.queue.raw(), (memory, offset), host, Blocking::No)
            }
        })
    }
}

impl<T: Element> SliceMut<'_, T> {
    pub(super) fn start_upload<H: HostMemory<T>>(
        self,
        host: H,
    ) -> Result<Transfer<H>, TransferError<H>> {
        let (queue, (memory, offset, bytes)) = (self.queue(), self.0.region());
        let _span = tracing::trace_span!("upload", bytes).entered();
        Transfer::start(queue, host, |host| {
            same_length(self.len(), host.as_ref().len())?;
            let host = bytes_of(host.as_ref());
            // SAFETY: the lengths are equal, and the transfer keeps `host` to itself until the
            // copy has ended.
            unsafe { enqueue_write(queue.raw(), (memory, offset), host, Blocking::No) }
        })
    }
}

impl<H> Transfer<H> {
    fn start(
        queue: &Queue,
        mut host: H,
        enqueue: impl FnOnce(&mut H) -> Result<()>,
    ) -> Result<Self, TransferError<H>> {
        match enqueue(&mut host).and_then(|()| queue.event().inspect_err(|_| queue.drain())) {
            Ok(event) => Ok(Self { host: Some(host), event, queue: queue.clone() }),
            Err(error) => Err(TransferError { error, host }),
        }
    }

    /// The end of the copy, to poll or for another queue to wait for.
    pub fn event(&self) -> &Event {
        &self.event
    }

    /// Waits for the copy, and gives the host memory back.
    pub fn wait(mut self) -> Result<H, TransferError<H>> {
        self.end(self.event.wait())
    }

    fn end(&mut self, outcome: Result<()>) -> Result<H, TransferError<H>> {
        let outcome = outcome.inspect_err(|_| self.queue.drain());
        let host = self.host.take().expect("a transfer was polled after it had ended");
        match outcome {
            Ok(()) => Ok(host),
            Err(error) => Err(TransferError { error, host }),
        }
    }
}

/// The driver points at the elements, which are not inside the value.
impl<H> Unpin for Transfer<H> {}

impl<H> Future for Transfer<H> {
    type Output = Result<H, TransferError<H>>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let outcome = ready!(Pin::new(&mut self.event).poll(context));
        Poll::Ready(self.end(outcome))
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

//! Host memory that the device can reach by itself.

use super::mapping::Mapping;
use super::transfer::Bytes;
use crate::driver::{Called, Handle, lock};
use crate::{Device, Element, Queue, Result};
use cl3::types::cl_command_queue;
use cl3::{command_queue, memory};
use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::ptr::{self, null_mut};
use std::sync::Mutex;

/// Elements in page-locked host memory, which a GPU copies at the full rate of its bus.
///
/// It dereferences to a slice, and any part of it goes to `write` or `read` of any queue on its
/// device without a detour. Pinning is slow, so keep one for many transfers.
///
/// ```
/// let queue = cl_core::Queue::best()?;
/// let mut host = queue.pinned::<u32>(3)?;
/// host[1] = 7;
/// assert_eq!(queue.upload(&host)?.to_vec()?, [0, 7, 0]);
/// # Ok::<(), cl_core::Error>(())
/// ```
pub struct Pinned<T> {
    device: Device,
    home: Home<T>,
}

enum Home<T> {
    /// `padding` is the bytes before the first element, for its alignment.
    Pages { pages: Pages, padding: usize, len: usize },
    /// In place of pages that a failing driver did not give back.
    Heap(Vec<T>),
}

/// Pinned bytes, with a command queue of their own.
pub(super) struct Pages {
    device: Device,
    bytes: usize,
    // These are dropped in this order.
    mapping: Mapping,
    commands: SideQueue,
    _memory: Handle,
}

// SAFETY: the mapping is plain host memory that this value owns, and OpenCL objects may be used
// from any thread.
unsafe impl Send for Pages {}
// SAFETY: as above.
unsafe impl Sync for Pages {}

/// A command queue for transfers. Dropping it waits for them.
struct SideQueue(Handle);

/// The start and end addresses of a device's pinned memory.
#[derive(Default)]
struct Addresses(Mutex<BTreeMap<usize, usize>>);

impl Queue {
    /// Pinned host memory for `len` elements, which are 0 or `false` in every field.
    #[doc(alias = "cudaMallocHost", alias = "CL_MEM_ALLOC_HOST_PTR")]
    pub fn pinned<T: Element>(&self, len: usize) -> Result<Pinned<T>> {
        let bytes = self.pool().checked_bytes(len, size_of::<T>())?;
        let mut pages = Pages::new(self.device(), bytes.max(1))?;
        if !pages.start().cast::<T>().is_aligned() {
            pages = Pages::new(self.device(), bytes + align_of::<T>())?;
        }
        let padding = pages.start().addr().wrapping_neg() % align_of::<T>();
        // SAFETY: the pages are that long, and all zeros make a valid element.
        unsafe { pages.start().write_bytes(0, pages.bytes) };
        Ok(Pinned { device: self.device(), home: Home::Pages { pages, padding, len } })
    }
}

impl Pages {
    /// `bytes` is not 0.
    #[allow(deprecated, reason = "the successor of `create_command_queue` needs OpenCL 2.0")]
    pub(super) fn new(device: Device, bytes: usize) -> Result<Self> {
        let _span = tracing::debug_span!("pin", bytes).entered();
        let context = device.context()?;
        // SAFETY: the context is this device's, the references are new, and the mapping is
        // dropped before the buffer and the queue.
        let pages = unsafe {
            let flags = memory::CL_MEM_READ_WRITE | memory::CL_MEM_ALLOC_HOST_PTR;
            let raw = memory::create_buffer(context, flags, bytes, null_mut());
            let buffer = Handle::created(raw, "clCreateBuffer", memory::release_mem_object)?;
            let raw = command_queue::create_command_queue(context, device.id(), 0);
            let release = command_queue::release_command_queue;
            let commands = SideQueue(Handle::created(raw, "clCreateCommandQueue", release)?);
            let flags = memory::CL_MAP_READ | memory::CL_MAP_WRITE;
            let mapping = Mapping::new(commands.0.raw(), (buffer.raw(), 0, bytes), flags)?;
            Self { device, bytes, mapping, commands, _memory: buffer }
        };
        let start = pages.start().addr();
        lock(&device.extension_state().get::<Addresses>().0).insert(start, start + bytes);
        Ok(pages)
    }

    fn start(&self) -> *mut u8 {
        self.mapping.host.cast()
    }

    pub(super) fn len(&self) -> usize {
        self.bytes
    }

    /// The `len` bytes from `offset` on.
    pub(super) fn part(&self, offset: usize, len: usize) -> *mut Bytes {
        assert!(offset <= self.bytes && len <= self.bytes - offset);
        ptr::slice_from_raw_parts_mut(self.start().wrapping_add(offset).cast(), len)
    }

    fn elements<T>(&self, offset: usize, len: usize) -> *mut [T] {
        ptr::slice_from_raw_parts_mut(self.part(offset, len * size_of::<T>()).cast(), len)
    }

    /// Work on this queue ends before the pages are freed.
    pub(super) fn commands(&self) -> cl_command_queue {
        self.commands.0.raw()
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        lock(&self.device.extension_state().get::<Addresses>().0).remove(&self.start().addr());
    }
}

impl Drop for SideQueue {
    fn drop(&mut self) {
        if let Err(error) = command_queue::finish(self.0.raw()).called("clFinish") {
            tracing::warn!(%error, "pinned memory was dropped with failed work");
        }
    }
}

/// Whether `host` lies in memory that is pinned for `device`.
pub(super) fn is_pinned(device: Device, host: &Bytes) -> bool {
    let (start, addresses) = (host.as_ptr().addr(), device.extension_state().get::<Addresses>());
    lock(&addresses.0)
        .range(..=start)
        .next_back()
        .is_some_and(|(_, end)| start + host.len() <= *end)
}

impl<T> Pinned<T> {
    /// The length, without a reference to elements that the driver may be writing.
    pub(super) fn count(&self) -> usize {
        match &self.home {
            Home::Pages { len, .. } => *len,
            Home::Heap(values) => values.len(),
        }
    }

    /// Holds `values`, without being pinned.
    pub(super) fn stand_in(&self, values: Vec<T>) -> Self {
        Self { device: self.device, home: Home::Heap(values) }
    }
}

impl<T> Deref for Pinned<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match &self.home {
            // SAFETY: the elements are aligned and valid, and this value owns them.
            Home::Pages { pages, padding, len } => unsafe { &*pages.elements(*padding, *len) },
            Home::Heap(values) => values,
        }
    }
}

impl<T> DerefMut for Pinned<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.home {
            // SAFETY: as in `deref`, and the borrow is exclusive.
            Home::Pages { pages, padding, len } => unsafe { &mut *pages.elements(*padding, *len) },
            Home::Heap(values) => values,
        }
    }
}

impl<T> AsRef<[T]> for Pinned<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T> AsMut<[T]> for Pinned<T> {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<T> fmt::Debug for Pinned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pinned<{}>({} for {})", std::any::type_name::<T>(), self.len(), self.device)
    }
}

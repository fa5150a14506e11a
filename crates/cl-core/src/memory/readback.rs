//! A few words that a kernel leaves for the host.
//!
//! On NVIDIA a read from device memory takes 10 µs more than the wait alone, which nearly doubles
//! a short call. There the words lie in host memory, by `cl_nv_create_buffer`, and are mapped.

use super::{Block, Buffer};
use crate::driver::{Handle, lock};
use crate::{Arg, Device, Queue, Result};
use cl3::memory::{CL_MEM_READ_WRITE, release_mem_object};
use cl3::types::{cl_context, cl_mem};
use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::{Mutex, OnceLock};

/// The size of every readback on the host.
const HOST_BYTES: usize = 256;
const CL_MEM_LOCATION_HOST_NV: u64 = 1;

type CreateBuffer =
    unsafe extern "system" fn(cl_context, u64, u64, usize, *mut c_void, *mut i32) -> cl_mem;

/// Words that may hold anything until they are written.
///
/// It never lends out its buffer. One that was swapped in would be reused as a block on the host,
/// whatever its size and queue:
///
/// ```compile_fail,E0614
/// let queue = cl_core::Queue::best()?;
/// *cl_core::internal::Readback::near_host(&queue, 2)? = queue.zeroed(1)?;
/// # Ok::<(), cl_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Readback {
    /// Only `drop` takes it.
    words: Option<Buffer<u64>>,
    is_on_host: bool,
}

/// A queue's blocks on the host that no readback holds.
#[derive(Default)]
struct Idle(Mutex<Vec<Block>>);

/// The driver's `clCreateBufferNV`, if it has one. Anyone who could name this type could set it.
#[derive(Default)]
struct Creator(OnceLock<Option<CreateBuffer>>);

impl Readback {
    /// In device memory, where kernels may also read it and use atomics. The first `zeroed` words
    /// are 0.
    pub fn on_device(queue: &Queue, len: usize, zeroed: usize) -> Result<Self> {
        // SAFETY: only the driver and kernels write or read the memory itself, and any bits that
        // the driver copies out of it are valid words.
        let mut words = unsafe { queue.uninitialized(len)? };
        words.slice_mut(..zeroed).zero()?;
        Ok(Self { words: Some(words), is_on_host: false })
    }

    /// Wherever the host reads it soonest. Kernels should only store to it.
    pub fn near_host(queue: &Queue, len: usize) -> Result<Self> {
        let Some(create) = creator(queue.device())?.filter(|_| len <= HOST_BYTES / 8) else {
            return Self::on_device(queue, len, 0);
        };
        let idle = lock(&queue.extension_state().get::<Idle>().0).pop();
        let block = idle.map_or_else(|| host_block(queue.device(), create), Ok)?;
        // SAFETY: the block is this queue's and has room for `len` words, of which any bits are
        // valid.
        Ok(Self { words: Some(unsafe { Buffer::from_block(queue, block, len) }), is_on_host: true })
    }

    /// Waits for the queue, and gives the words.
    pub fn collect(&self) -> Result<Vec<u64>> {
        let words = self.words();
        if self.is_on_host { words.with_mapped(.., <[u64]>::to_vec) } else { words.to_vec() }
    }

    /// The words, for a kernel.
    pub fn arg(&self) -> Arg<'_> {
        Arg::buffer(self.words())
    }

    fn words(&self) -> &Buffer<u64> {
        self.words.as_ref().expect("only `drop` takes the words")
    }
}

fn creator(device: Device) -> Result<Option<CreateBuffer>> {
    let known = device.extension_state().get::<Creator>();
    if let Some(known) = known.0.get() {
        return Ok(*known);
    } else if !device.has_extension("cl_nv_create_buffer") {
        return Ok(*known.0.get_or_init(|| None));
    }
    let address = device.extension_function(c"clCreateBufferNV")?;
    // SAFETY: the extension gives the function this signature. A null address becomes `None`.
    let create = unsafe { std::mem::transmute::<*mut c_void, Option<CreateBuffer>>(address) };
    Ok(*known.0.get_or_init(|| create))
}

fn host_block(device: Device, create: CreateBuffer) -> Result<Block> {
    let (context, place, mut status) = (device.context()?, CL_MEM_LOCATION_HOST_NV, 0);
    // SAFETY: there is no host pointer, and the new buffer's reference is ours.
    let handle = unsafe {
        let raw = create(context, CL_MEM_READ_WRITE, place, HOST_BYTES, null_mut(), &mut status);
        let outcome = if status == 0 { Ok(raw) } else { Err(status) };
        Handle::created(outcome, "clCreateBufferNV", release_mem_object)?
    };
    Ok(Block::foreign(handle, HOST_BYTES))
}

impl Drop for Readback {
    /// The queue is in order, so work that uses the block ends before its next holder's begins.
    fn drop(&mut self) {
        if let Some(words) = self.words.take().filter(|_| self.is_on_host) {
            let idle = words.queue().extension_state().get::<Idle>();
            let block = words.into_block();
            lock(&idle.0).push(block);
        }
    }
}

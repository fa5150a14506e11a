//! A few words that a kernel leaves for the host.
//!
//! On NVIDIA a read from device memory takes 10 µs more than the wait alone, which nearly doubles
//! a short call. There the words lie in host memory, by `cl_nv_create_buffer`, and are mapped.

use super::{Block, Buffer};
use crate::driver::{Called, Handle, entry_points, lock, number};
use crate::{Device, Queue, Result};
use cl3::device::{CL_DEVICE_PLATFORM, get_device_data};
use cl3::memory::{CL_MEM_READ_WRITE, release_mem_object};
use cl3::types::{cl_context, cl_mem};
use std::ffi::c_void;
use std::ops::{Deref, DerefMut};
use std::ptr::null_mut;
use std::sync::{Mutex, OnceLock};

/// The size of every mailbox on the host.
const HOST_BYTES: usize = 256;
const CL_MEM_LOCATION_HOST_NV: u64 = 1;

type CreateBuffer =
    unsafe extern "system" fn(cl_context, u64, u64, usize, *mut c_void, *mut i32) -> cl_mem;

/// Words that may hold anything until they are written.
#[derive(Debug)]
pub struct Mailbox {
    /// Only `drop` takes it.
    words: Option<Buffer<u64>>,
    is_on_host: bool,
}

/// A queue's blocks on the host that no mailbox holds.
#[derive(Default)]
struct Idle(Mutex<Vec<Block>>);

impl Mailbox {
    /// In device memory, where kernels may also read it and use atomics.
    pub fn on_device(queue: &Queue, len: usize) -> Result<Self> {
        // SAFETY: any bits are valid words.
        Ok(Self { words: Some(unsafe { queue.uninitialized(len)? }), is_on_host: false })
    }

    /// Wherever the host reads it soonest. Kernels should only store to it.
    pub fn near_host(queue: &Queue, len: usize) -> Result<Self> {
        let Some(create) = creator(queue.device())?.filter(|_| len <= HOST_BYTES / 8) else {
            return Self::on_device(queue, len);
        };
        let idle = lock(&queue.extension_state().get::<Idle>().0).pop();
        let block = idle.map_or_else(|| host_block(queue.device(), create), Ok)?;
        // SAFETY: the block is this queue's and has room for `len` words, of which any bits are
        // valid.
        Ok(Self { words: Some(unsafe { Buffer::from_block(queue, block, len) }), is_on_host: true })
    }

    /// Waits for the queue, and gives the words.
    pub fn collect(&self) -> Result<Vec<u64>> {
        if self.is_on_host { self.with_mapped(.., <[u64]>::to_vec) } else { self.to_vec() }
    }
}

/// The driver's `clCreateBufferNV`, if it has one.
fn creator(device: Device) -> Result<Option<CreateBuffer>> {
    let known = device.extension_state().get::<OnceLock<Option<CreateBuffer>>>();
    if let Some(known) = known.get() {
        return Ok(*known);
    } else if !device.has_extension("cl_nv_create_buffer") {
        return Ok(*known.get_or_init(|| None));
    }
    let platform = get_device_data(device.id(), CL_DEVICE_PLATFORM).called("clGetDeviceInfo")?;
    let (platform, name) = (number::<usize>(platform) as _, c"clCreateBufferNV".as_ptr());
    // SAFETY: the platform is the device's, and the extension gives the function this signature.
    // A null address becomes `None`.
    let create = unsafe {
        let library = entry_points();
        let address =
            library.and_then(|l| l.clGetExtensionFunctionAddressForPlatform(platform, name));
        std::mem::transmute::<*mut c_void, Option<CreateBuffer>>(address.unwrap_or(null_mut()))
    };
    Ok(*known.get_or_init(|| create))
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

impl Deref for Mailbox {
    type Target = Buffer<u64>;

    fn deref(&self) -> &Buffer<u64> {
        self.words.as_ref().expect("only `drop` takes the words")
    }
}

impl DerefMut for Mailbox {
    fn deref_mut(&mut self) -> &mut Buffer<u64> {
        self.words.as_mut().expect("only `drop` takes the words")
    }
}

impl Drop for Mailbox {
    /// The queue is in order, so work that uses the block ends before its next holder's begins.
    fn drop(&mut self) {
        if let Some(words) = self.words.take().filter(|_| self.is_on_host) {
            let idle = words.queue().extension_state().get::<Idle>();
            let block = words.into_block();
            lock(&idle.0).push(block);
        }
    }
}

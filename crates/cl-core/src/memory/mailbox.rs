//! Words in host memory that kernels store to, by `cl_nv_create_buffer`.
//!
//! On NVIDIA a read from device memory takes 10 µs more than the wait alone, which nearly doubles
//! a short call, and mapping takes 2. So a mailbox is mapped once, and stays so. OpenCL does not
//! promise that the device's stores then show, which is why each new mailbox is tried out.

use super::Block;
use super::mapping::Mapping;
use crate::driver::{Handle, lock};
use crate::fault::REPORT_WORDS;
use crate::{Device, Queue, Result, Slice};
use cl3::memory::{CL_MAP_READ, CL_MAP_WRITE, CL_MEM_READ_WRITE, release_mem_object};
use cl3::types::{cl_context, cl_mem};
use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

pub(super) const WORDS: usize = 32;
const CL_MEM_LOCATION_HOST_NV: u64 = 1;

type CreateBuffer =
    unsafe extern "system" fn(cl_context, u64, u64, usize, *mut c_void, *mut i32) -> cl_mem;

#[derive(Debug)]
pub(super) struct Mailbox {
    pub(super) block: Block,
    /// A report of zeros in device memory, where work-items settle whose fault is the first.
    pub(super) claim: Block,
    host: AtomicPtr<AtomicU64>,
}

/// A queue's mailboxes that no call holds.
#[derive(Default)]
struct Idle(Mutex<Vec<Mailbox>>);

/// What is known of a device's driver. Anyone who could name this type could set it.
#[derive(Default)]
struct Driver {
    create: OnceLock<Option<CreateBuffer>>,
    hides_stores: AtomicBool,
}

impl Mailbox {
    /// `None` if the driver has none.
    pub(super) fn take(queue: &Queue) -> Result<Option<Self>> {
        if let Some(idle) = lock(&queue.extension_state().get::<Idle>().0).pop() {
            return Ok(Some(idle));
        }
        let driver = queue.device().extension_state().get::<Driver>();
        let create = driver.creator(queue.device())?.filter(|_| !driver.hides_stores.load(Relaxed));
        let Some(create) = create else { return Ok(None) };
        let mailbox = Self::new(queue, create)?;
        mailbox.words()[0].store(1, Relaxed);
        // SAFETY: the block has that many words, and nothing else uses it yet.
        unsafe {
            Slice::<u64>::from_block(queue, &mailbox.block, WORDS).assume_exclusive().zero()?
        };
        mailbox.clear_claim(queue)?;
        queue.finish()?;
        let shows_stores = mailbox.words()[0].load(Relaxed) == 0;
        driver.hides_stores.fetch_or(!shows_stores, Relaxed);
        Ok(shows_stores.then_some(mailbox))
    }

    pub(super) fn clear_claim(&self, queue: &Queue) -> Result<()> {
        // SAFETY: the block has that many words, which only the queue's own work uses.
        unsafe {
            Slice::<u64>::from_block(queue, &self.claim, REPORT_WORDS).assume_exclusive().zero()
        }
    }

    /// No kernel may be left to store to it, and its claim must be clear.
    pub(super) fn give_back(self, queue: &Queue) {
        lock(&queue.extension_state().get::<Idle>().0).push(self);
    }

    pub(super) fn words(&self) -> &[AtomicU64] {
        // SAFETY: the mapping has that many words and lasts as long as the block. Atomics may
        // change while they are borrowed.
        unsafe { std::slice::from_raw_parts(self.host.load(Relaxed), WORDS) }
    }

    fn new(queue: &Queue, create: CreateBuffer) -> Result<Self> {
        let block = new_block(queue.device(), create, CL_MEM_LOCATION_HOST_NV, WORDS)?;
        let claim = new_block(queue.device(), create, 0, REPORT_WORDS)?;
        // SAFETY: the region is all of the block.
        let mapping = unsafe {
            let region = Slice::<u64>::from_block(queue, &block, WORDS).region();
            Mapping::new(queue.raw(), region, CL_MAP_READ | CL_MAP_WRITE)?
        };
        let host = std::mem::ManuallyDrop::new(mapping).host.cast::<AtomicU64>();
        assert!(host.is_aligned());
        Ok(Self { block, claim, host: AtomicPtr::new(host) })
    }
}

impl Driver {
    /// Its `clCreateBufferNV`, if it has one.
    fn creator(&self, device: Device) -> Result<Option<CreateBuffer>> {
        if let Some(known) = self.create.get() {
            return Ok(*known);
        } else if !device.quirks().stores_to_the_host
            || !device.has_extension("cl_nv_create_buffer")
        {
            return Ok(*self.create.get_or_init(|| None));
        }
        let address = device.extension_function(c"clCreateBufferNV")?;
        // SAFETY: the extension gives the function this signature. A null address becomes `None`.
        let create = unsafe { std::mem::transmute::<*mut c_void, Option<CreateBuffer>>(address) };
        Ok(*self.create.get_or_init(|| create))
    }
}

fn new_block(device: Device, create: CreateBuffer, place: u64, words: usize) -> Result<Block> {
    let (context, bytes, mut status) = (device.context()?, 8 * words, 0);
    // SAFETY: there is no host pointer, and the new buffer's reference is ours.
    let handle = unsafe {
        let raw = create(context, CL_MEM_READ_WRITE, place, bytes, null_mut(), &mut status);
        let outcome = if status == 0 { Ok(raw) } else { Err(status) };
        Handle::created(outcome, "clCreateBufferNV", release_mem_object)?
    };
    Ok(Block::foreign(handle, bytes))
}

//! Reuse of device memory, since a driver takes up to half a millisecond to allocate.
//!
//! A pool serves one in-order queue. Work that uses a block is queued before the block comes
//! back, and so runs before any work of its next owner.

use super::shared::Lent;
use crate::driver::{Called, Handle, call, lock, number};
use crate::environment::bytes_variable;
use crate::{Device, Error, Queue, Result};
use cl3::memory as driver;
use cl3::types::cl_mem;
use std::collections::VecDeque;
use std::ptr::{self, null, null_mut};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};

/// Blocks come in this many sizes for each doubling, which wastes at most 3%.
const SIZES_PER_DOUBLING: usize = 32;
const SMALLEST_BLOCK: usize = 512;
/// Keeps the search for a free block short.
const MOST_POOLED_BLOCKS: usize = 256;
/// Some drivers find memory only at its first use. From this size on they are made to find it at
/// once, while a failure can still be cured by emptying the pools.
const SMALLEST_CLAIMED_BLOCK: usize = 4 << 20;

/// The device memory of one queue, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MemoryUsage {
    in_use: usize,
    pooled: usize,
    peak: usize,
    limit: usize,
    allocations: u64,
}

impl MemoryUsage {
    /// Held by buffers and scratch.
    pub fn in_use(&self) -> usize {
        self.in_use
    }

    /// Freed, and kept for reuse.
    pub fn pooled(&self) -> usize {
        self.pooled
    }

    /// The most that was in use at once.
    pub fn peak(&self) -> usize {
        self.peak
    }

    /// The most that may be in use at once: the device's memory, or what
    /// [`Queue::set_memory_limit`] set.
    pub fn limit(&self) -> usize {
        self.limit
    }

    /// How many times the driver was asked for memory.
    pub fn allocations(&self) -> u64 {
        self.allocations
    }
}

#[derive(Debug)]
pub(crate) struct Pool {
    device: Device,
    state: Mutex<State>,
}

#[derive(Debug)]
struct State {
    /// Oldest first.
    free: VecDeque<(usize, Handle)>,
    pool_limit: usize,
    usage: MemoryUsage,
}

/// The pools of one device, which give way to each other.
#[derive(Default)]
struct Neighbours(Mutex<Vec<Weak<Pool>>>);

/// Device memory that goes back to its pool when dropped.
#[derive(Debug)]
pub struct Block {
    handle: Option<Handle>,
    bytes: usize,
    /// `None` for memory that the caller made.
    pool: Option<Arc<Pool>>,
    /// The vector that this memory lies in, if it does.
    pub(super) lent: Option<Arc<Lent>>,
    is_retired: AtomicBool,
    /// No other block ever has the same, though it may get the same handle.
    pub(crate) number: u64,
}

impl Pool {
    pub(crate) fn new(device: Device) -> Result<Arc<Self>> {
        let limit = memory_of(device);
        let pool_limit = bytes_variable("CLKIT_POOL_LIMIT")?.unwrap_or(limit / 4);
        let usage = MemoryUsage { limit, ..MemoryUsage::default() };
        let state = Mutex::new(State { free: VecDeque::new(), pool_limit, usage });
        let pool = Arc::new(Self { device, state });

        let neighbours = device.extension_state().get::<Neighbours>();
        let mut neighbours = lock(&neighbours.0);
        neighbours.retain(|pool| pool.strong_count() > 0);
        neighbours.push(Arc::downgrade(&pool));
        Ok(pool)
    }

    /// The size of `len` elements. It is checked here because some drivers accept any.
    pub(super) fn checked_bytes(&self, len: usize, element_size: usize) -> Result<usize> {
        let limit = self.device.max_allocation().min(isize::MAX as u64);
        len.checked_mul(element_size)
            .filter(|bytes| *bytes as u64 <= limit)
            .ok_or(Error::BufferTooLarge { len, element_size, limit })
    }

    /// Room for `len` elements. `queue` is the one that this pool serves.
    pub(super) fn take(
        self: &Arc<Self>,
        queue: &Queue,
        len: usize,
        element_size: usize,
    ) -> Result<Block> {
        let needed = self.checked_bytes(len, element_size)?.max(1);
        let mut state = lock(&self.state);
        let rounded = if state.pool_limit == 0 { needed } else { block_size(needed) };
        let largest = self.device.max_allocation().min(state.room() as u64) as usize;
        let bytes = rounded.min(largest).max(needed);

        let reusable = state.free.iter().rposition(|(size, _)| *size == bytes);
        let reusable = reusable.filter(|_| bytes <= state.room());
        let handle = reusable.and_then(|position| state.free.remove(position)).map(|free| free.1);
        state.usage.pooled -= if handle.is_some() { bytes } else { 0 };
        state.count_in(bytes)?;
        state.usage.allocations += u64::from(handle.is_none());
        drop(state);

        let mut block = Block::new(handle, bytes, Some(self.clone()));
        if block.handle.is_none() {
            block.handle = Some(self.allocate(queue, bytes)?);
        }
        Ok(block)
    }

    /// No pool's lock may be held, since this takes each in turn.
    fn allocate(&self, queue: &Queue, bytes: usize) -> Result<Handle> {
        let _span = tracing::debug_span!("allocate", bytes).entered();
        let pools = pools_of(self.device);
        let in_use = pools.iter().fold(0usize, |sum, pool| sum.saturating_add(pool.usage().in_use));
        // Together the pools keep at most half of what is spare, and the newest has first pick.
        let mut allowance = memory_of(self.device).saturating_sub(in_use) / 2;
        for pool in pools.iter().rev() {
            let mut state = lock(&pool.state);
            state.shrink_to(allowance);
            allowance -= state.usage.pooled;
        }
        queue.with_room(|| create(queue, bytes))
    }

    fn usage(&self) -> MemoryUsage {
        lock(&self.state).usage
    }

    fn trim(&self) {
        lock(&self.state).shrink_to(0);
    }
}

impl Queue {
    /// If the driver has no memory for `attempt`, empties the device's pools and tries once more.
    pub(crate) fn with_room<T>(&self, attempt: impl Fn() -> Result<T>) -> Result<T> {
        attempt().or_else(|error| match error {
            Error::Driver { status, .. } if status.is_out_of_memory() => {
                pools_of(self.device()).iter().for_each(|pool| pool.trim());
                // The driver holds on to released memory until the work that uses it has ended.
                self.finish().and_then(|()| attempt())
            }
            other => Err(other),
        })
    }

    /// How much device memory this queue holds.
    pub fn memory(&self) -> MemoryUsage {
        self.pool().usage()
    }

    /// Whether the pool has a free block for so many bytes.
    #[doc(hidden)]
    pub fn has_pooled(&self, bytes: usize) -> bool {
        let state = lock(&self.pool().state);
        bytes <= state.usage.pooled && state.free.iter().any(|(size, _)| *size == block_size(bytes))
    }

    /// Starts [`MemoryUsage::peak`] again from what is in use now.
    pub fn reset_peak_memory(&self) {
        let usage = &mut lock(&self.pool().state).usage;
        usage.peak = usage.in_use;
    }

    /// Gives the memory that is pooled for reuse back to the driver, and the pinned memory that
    /// large transfers pass through.
    pub fn trim_pool(&self) {
        self.pool().trim();
        self.free_staging();
    }

    /// Pools at most `bytes` of freed memory for reuse. The default is `CLKIT_POOL_LIMIT`, or a
    /// quarter of the device's memory. With 0, allocations are not rounded up either.
    pub fn set_pool_limit(&self, bytes: usize) {
        let mut state = lock(&self.pool().state);
        state.pool_limit = bytes;
        state.shrink_to_limits();
    }

    /// Lets this queue's buffers, scratch and pool take at most `bytes` together, or the device's
    /// memory if that is less. A call that needs more fails with [`Error::OutOfMemory`].
    pub fn set_memory_limit(&self, bytes: usize) {
        let mut state = lock(&self.pool().state);
        state.usage.limit = bytes.min(memory_of(self.device()));
        state.shrink_to_limits();
    }
}

impl State {
    fn room(&self) -> usize {
        self.usage.limit.saturating_sub(self.usage.in_use)
    }

    fn count_in(&mut self, bytes: usize) -> Result<()> {
        let MemoryUsage { in_use, limit, .. } = self.usage;
        if bytes > self.room() {
            return Err(Error::OutOfMemory { requested: bytes, in_use, limit: limit as u64 });
        }
        self.usage.in_use += bytes;
        self.usage.peak = self.usage.peak.max(self.usage.in_use);
        self.shrink_to_limits();
        Ok(())
    }

    fn shrink_to_limits(&mut self) {
        self.shrink_to(self.pool_limit.min(self.room()));
    }

    fn shrink_to(&mut self, bytes: usize) {
        while (self.usage.pooled > bytes || self.free.len() > MOST_POOLED_BLOCKS)
            && let Some((size, _)) = self.free.pop_front()
        {
            self.usage.pooled -= size;
        }
    }
}

/// Oldest first.
fn pools_of(device: Device) -> Vec<Arc<Pool>> {
    let neighbours = device.extension_state().get::<Neighbours>();
    lock(&neighbours.0).iter().filter_map(Weak::upgrade).collect()
}

fn memory_of(device: Device) -> usize {
    usize::try_from(device.global_memory()).unwrap_or(usize::MAX)
}

fn create(queue: &Queue, bytes: usize) -> Result<Handle> {
    #[cfg(target_os = "linux")]
    if let Some(handle) = super::huge_pages::create(queue.device(), bytes) {
        return handle;
    }
    let (context, flags) = (queue.device().context()?, driver::CL_MEM_READ_WRITE);
    // SAFETY: there is no host pointer, and the new buffer's reference is ours.
    let handle = unsafe {
        let raw = driver::create_buffer(context, flags, bytes, null_mut());
        Handle::created(raw, "clCreateBuffer", driver::release_mem_object)?
    };
    if bytes >= SMALLEST_CLAIMED_BLOCK {
        // A migration would do without a write, but crashes NVIDIA's driver on a busy queue.
        let (memory, zero) = (handle.raw(), ptr::from_ref(&0u32).cast());
        // SAFETY: the buffer is of the queue's context and longer than the pattern, which is
        // copied before the call returns.
        queue.fill_with(|event| unsafe {
            call!(clEnqueueFillBuffer(queue.raw(), memory, zero, 4, 0, 4, 0, null(), event))
        })?;
    }
    Ok(handle)
}

fn block_size(bytes: usize) -> usize {
    let step = (1 << bytes.max(1).ilog2()) / SIZES_PER_DOUBLING;
    bytes.max(1).next_multiple_of(step.max(SMALLEST_BLOCK))
}

impl Block {
    /// Memory that no pool counts or reuses.
    pub(crate) fn foreign(handle: Handle, bytes: usize) -> Self {
        Self::new(Some(handle), bytes, None)
    }

    fn new(handle: Option<Handle>, bytes: usize, pool: Option<Arc<Pool>>) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let number = MADE.fetch_add(1, Relaxed);
        Self { handle, bytes, pool, lent: None, is_retired: AtomicBool::new(false), number }
    }

    /// Keeps the memory from any next owner, because a copy on another command queue could not be
    /// waited for. The driver frees it when that has ended.
    pub(super) fn retire(&self) {
        self.is_retired.store(true, Relaxed);
    }

    pub(super) fn is_retired(&self) -> bool {
        self.is_retired.load(Relaxed)
    }

    /// Whether it starts on a multiple of `alignment`. Only the caller's own host memory may not.
    pub(super) fn is_aligned(&self, alignment: usize) -> Result<bool> {
        if self.pool.is_some() {
            return Ok(true);
        }
        let host = driver::get_mem_object_data(self.raw(), driver::CL_MEM_HOST_PTR);
        Ok(number::<usize>(host.called("clGetMemObjectInfo")?).is_multiple_of(alignment))
    }

    pub(crate) fn raw(&self) -> cl_mem {
        self.handle.as_ref().expect("only `drop` takes the handle").raw()
    }

    /// The size, which may be more than was asked for.
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        let Some(pool) = &self.pool else { return };
        let mut state = lock(&pool.state);
        state.usage.in_use -= self.bytes;
        let is_reusable = self.bytes <= state.pool_limit && !self.is_retired();
        if let Some(handle) = self.handle.take_if(|_| is_reusable) {
            state.free.push_back((self.bytes, handle));
            state.usage.pooled += self.bytes;
            state.shrink_to_limits();
        }
    }
}

//! Reuse of device memory, since a driver takes up to half a millisecond to allocate.
//!
//! A pool serves one in-order queue. Work that uses a block is queued before the block comes
//! back, and so runs before any work of its next owner.

use crate::driver::{Called, Handle, lock};
use crate::environment::parsed_variable;
use crate::{Device, Error, Result};
use cl3::memory as driver;
use cl3::types::cl_mem;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

/// Blocks come in this many sizes for each doubling, which wastes at most 3%.
const SIZES_PER_DOUBLING: usize = 32;
const SMALLEST_BLOCK: usize = 512;
/// Keeps the search for a free block short.
const MOST_POOLED_BLOCKS: usize = 256;

/// The device memory of one queue, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MemoryUsage {
    in_use: usize,
    pooled: usize,
    peak: usize,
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
    limit: usize,
    usage: MemoryUsage,
}

/// Device memory that goes back to its pool when dropped.
#[derive(Debug)]
pub struct Block {
    handle: Option<Handle>,
    bytes: usize,
    /// `None` for memory that the caller made.
    pool: Option<Arc<Pool>>,
}

impl Pool {
    pub(crate) fn new(device: Device) -> Result<Self> {
        let quarter = usize::try_from(device.global_memory() / 4).unwrap_or(usize::MAX);
        let limit = parsed_variable("CLKIT_POOL_LIMIT")?.unwrap_or(quarter);
        let state = State { free: VecDeque::new(), limit, usage: MemoryUsage::default() };
        Ok(Self { device, state: Mutex::new(state) })
    }

    /// Room for `len` elements. Sizes are checked here because some drivers accept any.
    pub(crate) fn take(self: &Arc<Self>, len: usize, element_size: usize) -> Result<Block> {
        let limit = self.device.max_allocation().min(isize::MAX as u64);
        let needed = len
            .checked_mul(element_size)
            .filter(|bytes| *bytes as u64 <= limit)
            .ok_or(Error::BufferTooLarge { len, element_size, limit })?;

        let mut state = lock(&self.state);
        let bytes = if state.limit == 0 { needed.max(1) } else { block_size(needed) };
        let bytes = bytes.min(limit as usize);
        let reusable = state.free.iter().rposition(|(size, _)| *size == bytes);
        let handle = match reusable.and_then(|position| state.free.remove(position)) {
            Some((_, handle)) => {
                state.usage.pooled -= bytes;
                handle
            }
            None => self.allocate(&mut state, bytes)?,
        };
        state.usage.in_use += bytes;
        state.usage.peak = state.usage.peak.max(state.usage.in_use);
        Ok(Block { handle: Some(handle), bytes, pool: Some(self.clone()) })
    }

    fn allocate(&self, state: &mut State, bytes: usize) -> Result<Handle> {
        let _span = tracing::debug_span!("allocate", bytes).entered();
        let (in_use, total) = (state.usage.in_use, self.device.global_memory());
        let Some(spare) = total.checked_sub(in_use as u64 + bytes as u64) else {
            return Err(Error::OutOfMemory { requested: bytes, in_use, total });
        };
        state.shrink_to(usize::try_from(spare / 2).unwrap_or(usize::MAX));

        let context = self.device.context()?;
        // SAFETY: there is no host pointer, and the new buffer's reference is ours.
        let create = || unsafe {
            driver::create_buffer(context, driver::CL_MEM_READ_WRITE, bytes, std::ptr::null_mut())
                .map(|raw| Handle::new(raw, driver::release_mem_object))
        };
        state.usage.allocations += 1;
        create()
            .or_else(|_| {
                state.shrink_to(0);
                create()
            })
            .called("clCreateBuffer")
    }

    pub(crate) fn usage(&self) -> MemoryUsage {
        lock(&self.state).usage
    }

    pub(crate) fn reset_peak(&self) {
        let usage = &mut lock(&self.state).usage;
        usage.peak = usage.in_use;
    }

    pub(crate) fn trim(&self) {
        lock(&self.state).shrink_to(0);
    }

    pub(crate) fn set_limit(&self, bytes: usize) {
        let mut state = lock(&self.state);
        state.limit = bytes;
        state.shrink_to(bytes);
    }
}

impl State {
    fn shrink_to(&mut self, bytes: usize) {
        while (self.usage.pooled > bytes || self.free.len() > MOST_POOLED_BLOCKS)
            && let Some((size, _)) = self.free.pop_front()
        {
            self.usage.pooled -= size;
        }
    }
}

fn block_size(bytes: usize) -> usize {
    let step = (1 << bytes.max(1).ilog2()) / SIZES_PER_DOUBLING;
    bytes.max(1).next_multiple_of(step.max(SMALLEST_BLOCK))
}

impl Block {
    /// Memory that no pool counts or reuses.
    pub(crate) fn foreign(handle: Handle, bytes: usize) -> Self {
        Self { handle: Some(handle), bytes, pool: None }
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
        let limit = state.limit;
        state.usage.in_use -= self.bytes;
        if let Some(handle) = self.handle.take().filter(|_| self.bytes <= limit) {
            state.free.push_back((self.bytes, handle));
            state.usage.pooled += self.bytes;
            state.shrink_to(limit);
        }
    }
}

//! Large buffers of a CPU runtime, in huge pages. Linux often grants those only on request, which no
//! runtime makes. They spare most page faults, and most misses in the table of addresses.

use super::shared::{Lent, create_over};
use crate::driver::Handle;
use crate::{Device, Result};
use memmap2::{Advice, MmapMut};
use std::sync::Arc;

/// Smaller buffers would hold hardly one.
const SMALLEST: usize = 8 << 20;

/// `None` where the driver is to find the memory itself.
pub(super) fn create(device: Device, bytes: usize) -> Option<Result<Handle>> {
    let suits = bytes >= SMALLEST && device.quirks().works_in_host_memory;
    let mut memory = suits.then(|| MmapMut::map_anon(bytes))?.ok()?;
    memory.advise(Advice::HugePage).ok()?;
    let host = memory.as_mut_ptr().cast();
    // SAFETY: the mapping has that many bytes, and stays where it is while `Lent` holds it.
    Some(unsafe { create_over(device, host, bytes, &Arc::new(Lent::of(memory))) })
}

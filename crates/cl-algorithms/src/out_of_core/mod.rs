//! Algorithms over host slices that do not fit a device.

mod cuts;
mod groups;
mod lanes;
mod parts;
mod sort;
mod totals;

use cl_core::{Error, Queue, Result};

/// Sorts, reduces, scans and groups a host slice of any length, in chunks, on one or more queues.
///
/// The chunks are sized to fit each queue's [memory limit](Queue::set_memory_limit) beside the
/// buffers that it already has. Several are under way on a queue at once, so that a GPU's
/// transfers overlap its kernels, and a faster device takes more of them. Every call waits.
///
/// ```
/// use cl_algorithms::prelude::*;
///
/// let queue = Queue::best()?;
/// queue.set_memory_limit(1 << 20);
/// let mut values: Vec<u32> = (0..1_000_000).rev().collect();
/// OutOfCore::new(&[queue])?.sort(&mut values)?;
/// assert!(values.into_iter().eq(0..1_000_000));
/// # Ok::<(), cl_algorithms::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "external_sort", alias = "multi_gpu")]
pub struct OutOfCore {
    queues: Vec<Queue>,
}

impl OutOfCore {
    /// Shares work out among `queues`, which may be on different devices. It is an error if there
    /// are none.
    pub fn new(queues: &[Queue]) -> Result<Self> {
        if queues.is_empty() {
            let problem = "it is empty, and the work needs at least one queue".into();
            return Err(Error::InvalidArgument { name: "queues", problem });
        }
        let distinct = queues.iter().enumerate().filter(|(i, queue)| !queues[..*i].contains(queue));
        Ok(Self { queues: distinct.map(|(_, queue)| queue.clone()).collect() })
    }
}

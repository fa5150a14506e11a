//! Long copies on a CPU whose driver would leave them to one core.

use super::{Slice, SliceMut};
use crate::driver::lock;
use crate::{Arg, Element, Kernel, NdRange, Program, Queue, Result};
use std::sync::{Arc, Mutex};

/// A shorter copy would take hundreds of calls to make up for building the kernel.
const SHORTEST: usize = 16 << 20;
/// No core that starts late leaves a long tail, and the C library copies parts of this size fastest.
const PART: usize = 64 << 10;

#[derive(Default)]
struct Built(Mutex<Option<Arc<Kernel>>>);

pub(super) fn pays(queue: &Queue, bytes: usize) -> bool {
    let device = queue.device();
    bytes >= SHORTEST && device.quirks().copies_on_one_core && device.compute_units() > 1
}

/// The slices have one length, and are of queues of one device. It runs on that of `to`.
pub(super) fn copy<T: Element>(from: Slice<'_, T>, to: SliceMut<'_, T>) -> Result<()> {
    let (queue, bytes) = (to.queue(), size_of::<T>() * from.len());
    let [(from, from_start), (to, to_start)] = [from.location(), to.as_slice().location()];
    let numbers = [from_start * size_of::<T>(), to_start * size_of::<T>(), bytes, PART];
    let mut args = vec![Arg::block(queue, from), Arg::block(queue, to)];
    args.extend(numbers.map(|number| Arg::value(number as u64)));
    let range = NdRange::new(bytes.div_ceil(PART))?.with_local(1)?;
    // SAFETY: the kernel touches only the two slices, and the one that it writes is borrowed
    // exclusively.
    unsafe { kernel(queue)?.launch(queue, &range, &args) }
}

fn kernel(queue: &Queue) -> Result<Arc<Kernel>> {
    let built = queue.device().extension_state().get::<Built>();
    let mut built = lock(&built.0);
    if let Some(kernel) = &*built {
        return Ok(kernel.clone());
    }
    let source = Program::builder(include_str!("parallel_copy.cl")).name("parallel_copy.cl");
    let kernel = source.unchecked().build(queue.device())?.kernel("copy_parts")?;
    Ok(built.insert(Arc::new(kernel)).clone())
}

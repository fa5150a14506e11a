//! Trials of work that changes its keys, which are put back before each run.

use cl_core::{Buffer, Queue};

use super::download_checksum;
use crate::data::Checksum;
use crate::trial::{Prepared, Steps};

pub(super) fn on_device<'a>(
    queue: &'a Queue,
    keys: &[u32],
    work: impl Fn(&mut Buffer<u32>) -> cl_core::Result<()> + 'a,
) -> Prepared<'a> {
    let original = queue.upload(keys)?;
    Steps::new(queue.zeroed::<u32>(keys.len())?, move |keys| {
        work(keys)?;
        Ok(queue.finish()?)
    })
    .restore(move |keys| {
        keys.copy_from(&original)?;
        Ok(queue.finish()?)
    })
    .check(download_checksum)
}

pub(super) fn on_host<'a>(original: Vec<u32>, work: impl Fn(&mut [u32]) + 'a) -> Prepared<'a> {
    Steps::new(original.clone(), move |keys| {
        work(keys);
        Ok(())
    })
    .restore(move |keys| {
        keys.copy_from_slice(&original);
        Ok(())
    })
    .check(|keys| Ok(Checksum::of(keys)))
}

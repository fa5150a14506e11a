//! Devices in contexts that the caller made.

use super::{Device, Info, platform_of};
use crate::Result;
use crate::driver::{Handle, lock};
use cl3::context::{release_context, retain_context};
use cl3::types::{cl_context, cl_device_id};
use std::sync::Mutex;

/// Each keeps its context alive, so that no other context gets the same address.
static ADOPTED: Mutex<Vec<Device>> = Mutex::new(Vec::new());

impl Device {
    /// # Safety
    /// `context` is live, and `id` is one of its devices.
    pub(crate) unsafe fn in_context(context: cl_context, id: cl_device_id) -> Result<Self> {
        let mut adopted = lock(&ADOPTED);
        let is_it = |device: &&Self| {
            device.id() == id && device.0.context.get().is_some_and(|own| own.raw() == context)
        };
        if let Some(known) = adopted.iter().chain(Self::all().unwrap_or_default()).find(is_it) {
            return Ok(*known);
        }
        let info = Info::query(platform_of(id)?, id)?;
        // SAFETY: the context is live.
        let context = unsafe {
            Handle::retained(context, "clRetainContext", retain_context, release_context)?
        };
        let device = Self::new(id, info);
        device.0.context.get_or_init(|| context);
        adopted.push(device);
        Ok(device)
    }
}

//! Finding devices, and choosing one.

use super::ranking::best_of;
use super::{Device, DeviceKind, Info};
use crate::driver::{Called, lock, require_callable};
use crate::environment::parsed_variable;
use crate::{Error, Result};
use cl3::device::CL_DEVICE_TYPE_ALL;
use std::ffi::{OsStr, OsString};
use std::sync::{Mutex, OnceLock};

const CL_PLATFORM_NOT_FOUND_KHR: i32 = -1001;

impl Device {
    /// Every device, in the order of the platforms. It is an error if there is none.
    pub fn all() -> Result<&'static [Device]> {
        // PoCL shows no device to threads that enumerate at the same time.
        static DEVICES: Mutex<&[Device]> = Mutex::new(&[]);
        let mut devices = lock(&DEVICES);
        if devices.is_empty() {
            *devices = enumerate()?.leak();
        }
        Ok(*devices)
    }

    /// The device that `CLKIT_DEVICE` names, as for [`find`](Self::find). Without it, the largest
    /// discrete GPU, or else an integrated one, an accelerator, or a CPU. A GPU's own vendor's
    /// driver comes before another's.
    pub fn best() -> Result<Device> {
        Self::find(&parsed_variable::<String>("CLKIT_DEVICE")?.unwrap_or_default())
    }

    /// The best device that `wanted` names: `gpu` or `cpu`, a position in [`all`](Self::all), or
    /// a part of the name of the device or its platform, in any letter case.
    pub fn find(wanted: &str) -> Result<Device> {
        let devices = Self::all()?;
        let text = wanted.trim().to_lowercase();
        if let Some(device) = text.parse().ok().and_then(|index: usize| devices.get(index)) {
            return Ok(*device);
        }
        let matching = devices.iter().filter(|device| match text.as_str() {
            "gpu" => device.kind() == DeviceKind::Gpu,
            "cpu" => device.kind() == DeviceKind::Cpu,
            // A lone digit is a position, though most names hold one.
            _ if text.len() == 1 && text.parse::<u8>().is_ok() => false,
            _ => format!("{device} {}", device.platform_version()).to_lowercase().contains(&text),
        });
        best_of(&Vec::from_iter(matching.copied())).ok_or_else(|| Error::NoMatchingDevice {
            wanted: wanted.into(),
            available: devices.iter().enumerate().map(|(i, d)| format!("{i}: {d}")).collect(),
        })
    }
}

/// `OCL_ICD_FILENAMES` as the process got it, for its children. Khronos's loader cuts the variable
/// short in place, so that they would inherit only the first driver.
pub fn driver_list() -> Option<&'static OsStr> {
    static LIST: OnceLock<Option<OsString>> = OnceLock::new();
    LIST.get_or_init(|| std::env::var_os("OCL_ICD_FILENAMES")).as_deref()
}

/// A broken platform or device does not hide the others.
fn enumerate() -> Result<Vec<Device>> {
    require_callable()?;
    driver_list();
    let platforms = match cl3::platform::get_platform_ids() {
        Err(CL_PLATFORM_NOT_FOUND_KHR) => Vec::new(),
        other => other.called("clGetPlatformIDs")?,
    };
    let mut devices = Vec::new();
    for platform in platforms {
        let ids = cl3::device::get_device_ids(platform, CL_DEVICE_TYPE_ALL)
            .called("clGetDeviceIDs")
            .inspect_err(|error| tracing::warn!(%error, "skipping a platform"));
        for id in ids.unwrap_or_default() {
            match Info::query(platform, id) {
                Ok(info) => devices.push(Device::new(id, info)),
                Err(error) => tracing::warn!(%error, "skipping a device"),
            }
        }
    }
    if devices.is_empty() { Err(Error::NoDevice) } else { Ok(devices) }
}

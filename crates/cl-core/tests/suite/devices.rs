//! Finding and choosing devices.

use crate::support::*;
use cl_core::{Device, Feature, Queue, WorkSize};

#[test]
fn a_device_is_found_by_name_as_people_type_it() {
    let device = queue().device();
    let position = Device::all().unwrap().iter().position(|other| *other == device).unwrap();
    assert_eq!(
        Device::find(&format!(" {} ", device.name().to_uppercase())).unwrap().name(),
        device.name()
    );
    assert_eq!(Device::find(&position.to_string()).unwrap(), device);
    assert_refused(Device::find("abacus"), device.name());
    assert_refused(Device::find("9"), r#"no OpenCL device matches "9""#);
}

#[test]
fn limits_fit_a_local_size() {
    let device = queue().device();
    let local = WorkSize::from(1 << 20).to_local_work_size(&device.limits());
    assert!(local.width() > 1 && local.width() <= device.limits().per_group());
    assert!(device.local_memory() >= 16 << 10 && device.max_allocation() <= device.global_memory());
    let poorer = device.restricted(&[Feature::Fp64], 1, 1);
    assert_refused(poorer.require(Feature::Fp64), "cl_khr_fp64");
}

#[test]
fn threads_that_start_together_see_the_same_devices() {
    if !is_child() {
        let mut fresh = child("devices::threads_that_start_together_see_the_same_devices");
        return assert!(printed(&mut fresh).contains("1 passed"));
    }
    let start = std::sync::Barrier::new(16);
    let list = || {
        start.wait();
        Device::all().unwrap()
    };
    std::thread::scope(|scope| {
        for thread in [(); 16].map(|()| scope.spawn(list)) {
            let devices = thread.join().unwrap();
            assert!(devices == Device::all().unwrap() && devices[0].limits().per_group() > 0);
        }
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_missing_driver_or_device_is_explained() {
    if is_child() {
        return println!("{:?}", Queue::best());
    }
    let command = || child("devices::a_missing_driver_or_device_is_explained");
    let (_loaded, folder) = (queue(), tempfile::tempdir().unwrap());
    let no_platform =
        printed(command().env("OCL_ICD_VENDORS", folder.path()).env_remove("OCL_ICD_FILENAMES"));
    assert!(no_platform.contains("no device") && no_platform.contains("pocl-opencl-icd"));

    // The name without a number comes only with an SDK.
    std::fs::write(folder.path().join("libOpenCL.so"), "no library").unwrap();
    assert!(printed(command().env("LD_LIBRARY_PATH", folder.path())).contains("Ok(Queue"));
    std::fs::write(folder.path().join("libOpenCL.so.1"), "no library").unwrap();
    let no_library = printed(command().env("LD_LIBRARY_PATH", folder.path()));
    assert!(no_library.contains("could not be loaded") && no_library.contains("install"));
    // Android's library has another name, which this variable gives.
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let loader = maps.split_whitespace().find(|path| path.contains("/libOpenCL.so")).unwrap();
    let mut renamed = command();
    renamed.env("LD_LIBRARY_PATH", folder.path()).env("OPENCL_DYLIB_PATH", loader);
    assert!(printed(&mut renamed).contains("Ok(Queue"));

    assert!(printed(command().env("CLKIT_DEVICE", "abacus")).contains(r#"matches "abacus""#));
    assert!(printed(command().env("CLKIT_POOL_LIMIT", "lots")).contains("CLKIT_POOL_LIMIT is set"));
}

//! Listing, filters, and the exit status of bad usage.

use crate::{Folder, device, finish};
use cl_core::Feature;
use std::collections::BTreeSet;

fn list(arguments: &[&str]) -> Vec<String> {
    let ran = Folder::new().call(&[&["list", "--backend", "Emulated"], arguments].concat());
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    ran.stdout.lines().map(String::from).collect()
}

#[test]
fn devices_are_named() {
    let ran = Folder::new().call(&["devices"]);
    assert_eq!(ran.code, 0);
    assert!(ran.stdout.contains(device().name()), "{}", ran.stdout);
}

#[test]
fn ids_are_unique_and_each_depth_includes_the_last() {
    let [quick, normal, full] = [list(&["--quick"]), list(&[]), list(&["--full"])].map(|ids| {
        let set = BTreeSet::from_iter(ids.clone());
        assert_eq!(set.len(), ids.len());
        set
    });
    assert!(quick.is_subset(&normal) && normal.is_subset(&full));
    assert!(quick.len() < normal.len() && normal.len() < full.len());
    assert_eq!(quick.iter().filter(|id| id.starts_with("beignet/")).count(), 22);
}

#[test]
fn filters_forgive_case_and_spaces() {
    let both = [
        "shuffle/sub_group_shuffle_xor/half/sg16-2d-uniform",
        "intel-shuffle/intel_sub_group_shuffle_xor/half/sg16-2d-uniform",
    ];
    assert_eq!(list(&[" Shuffle_XOR/half ", "SG16-2d"]), both);
    assert_eq!(list(&["xor/half/sg16*2d"]), both);
    assert_eq!(list(&[&format!("{}, {},", both[1], both[0])]), both);
}

#[test]
fn bad_usage_exits_with_2_and_names_the_cause() {
    let folder = Folder::new();
    let mut cases = vec![
        ("run no_such_built_in", "no check matches \"no_such_built_in\""),
        ("run --backend emulated clustered_rotate/half cluster2-sg16-full cluster2", "--full"),
        ("run --backend cuda", "emulated"),
        ("run --device no-such-device", "no OpenCL device matches"),
        ("run --backend emulated --sub-group-size 12", "no sub-groups of 12"),
        ("run --baseline missing.txt", "cannot read missing.txt"),
        ("run --json missing/report.json", "cannot write missing/report.json"),
        ("run --jobs 0", "--jobs"),
    ];
    if !device().supports(Feature::Ptx) {
        cases.push(("run --backend ptx", "lacks inline PTX"));
    }
    for (arguments, cause) in cases {
        let ran = folder.call(&Vec::from_iter(arguments.split(' ')));
        assert_eq!(ran.code, 2, "{arguments}");
        assert!(ran.stderr.contains(cause), "{arguments}: {}", ran.stderr);
    }
}

#[test]
fn no_device_exits_with_2() {
    let folder = Folder::new();
    let mut command = folder.command(&["run"]);
    let ran =
        finish(command.env("OCL_ICD_VENDORS", folder.0.path()).env_remove("OCL_ICD_FILENAMES"));
    assert_eq!(ran.code, 2);
    assert!(ran.stderr.contains("no device"), "{}", ran.stderr);
}

#[test]
fn what_the_device_lacks_is_unsupported() {
    let folder = Folder::new();
    let ran = folder.call(&["run", "beignet media /uint", "--json", "report.json"]);
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    let statuses = Vec::from_iter(
        folder.report()["checks"].as_array().unwrap().iter().map(|check| check["status"].clone()),
    );
    assert_eq!(statuses, ["unsupported"; 4]);
}

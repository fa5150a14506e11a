//! All but the last compare the device with the host themselves, and fail if the two differ.

use std::fs;
use std::process::Command;

use crate::printed;

#[track_caller]
fn assert_prints(program: &str, arguments: &[&str], expected: &str) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("text.txt"), "banana bandana ".repeat(700)).unwrap();
    let text = printed(Command::new(program).args(arguments).current_dir(&folder));
    assert!(text.contains(expected), "{text}");
}

#[test]
fn bfs() {
    assert_prints(env!("CARGO_BIN_EXE_bfs_0_1"), &["30001"], "of 30001 vertices lie within");
}

#[test]
fn group_and_join() {
    assert_prints(env!("CARGO_BIN_EXE_group_and_join_0_1"), &["30001"], "15000 offers match");
}

#[test]
fn k_means() {
    assert_prints(env!("CARGO_BIN_EXE_k_means_0_1"), &[], "1048576 points on");
}

#[test]
fn particles() {
    assert_prints(env!("CARGO_BIN_EXE_particles_0_1"), &["1000", "20"], "20 frames on");
}

#[test]
fn suffix_array() {
    let program = env!("CARGO_BIN_EXE_suffix_array_0_1");
    assert_prints(program, &["text.txt", "ana"], "\"ana\": 2100 found");
}

#[test]
fn with_opencl3() {
    assert_prints(env!("CARGO_BIN_EXE_with_opencl3_0_1"), &["30001"], "between 30001 keys is");
}

#[test]
fn validate_kernels() {
    assert_prints(env!("CARGO_BIN_EXE_validate_kernels_0_1"), &[], "portable over emulated builds");
}

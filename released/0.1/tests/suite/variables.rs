//! The environment variables of 0.1.

use std::fs;
use std::process::Command;

use crate::printed;

fn example() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_with_opencl3_0_1"));
    command.arg("99");
    command
}

#[test]
fn each_variable_takes_its_values() {
    let root = tempfile::tempdir().unwrap();
    let [cache, dump] = ["cache", "dump"].map(|name| root.path().join(name));
    let values = [
        ("CLKIT_STRATEGY", "CPU"),
        ("CLKIT_SUBGROUPS", "emulated"),
        ("CLKIT_CACHE_LIMIT", "512 MiB"),
        ("CLKIT_POOL_LIMIT", "64M"),
        ("CLKIT_STRICT_BUILD", "1"),
    ];
    printed(example().envs(values).env("CLKIT_CACHE_DIR", &cache).env("CLKIT_DUMP", &dump));
    for folder in [cache, dump] {
        assert!(fs::read_dir(folder).unwrap().count() > 0);
    }
}

/// That shows it to be read.
#[test]
fn each_variable_refuses_nonsense() {
    for name in ["DEVICE", "STRATEGY", "SUBGROUPS", "CACHE_LIMIT", "POOL_LIMIT", "STRICT_BUILD"] {
        let output = example().env(format!("CLKIT_{name}"), "abacus").output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && message.contains("abacus"), "{name}: {message}");
    }
}

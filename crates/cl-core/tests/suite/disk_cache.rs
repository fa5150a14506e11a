//! Program binaries on disk, across processes.

use crate::support::*;
use cl_core::{Arg, NdRange, Program, Result};
use std::path::Path;
use std::process::Stdio;

const TEST: &str = "disk_cache::binaries_are_reused_only_while_they_are_right";

/// Prints where the program came from, and what it wrote.
fn build_and_run() -> Result<()> {
    let queue = queue();
    let option = format!("-DVALUE={}", std::env::var("VALUE").unwrap());
    let source = "kernel void put(global int *out) { *out = VALUE; }";
    let program = Program::builder(source).option(option).build(queue.device())?;
    let mut out = queue.zeroed::<i32>(1)?;
    // SAFETY: one work-item writes the one element.
    unsafe {
        program.kernel("put")?.launch(&queue, &NdRange::new(1)?, &[Arg::buffer_mut(&mut out)])?
    };
    let origin = if program.is_from_disk_cache() { "loaded" } else { "compiled" };
    println!("{origin} and wrote {}", out.read_at(0)?);
    Ok(())
}

#[test]
fn binaries_are_reused_only_while_they_are_right() {
    if is_child() {
        return build_and_run().unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let command = |cache: &Path, value: &str| {
        let mut command = child(TEST);
        command.env("CLKIT_CACHE_DIR", cache).env("VALUE", value);
        command
    };
    let run = |value| printed(&mut command(folder.path(), value));

    let start = |()| command(folder.path(), "7").stdout(Stdio::piped()).spawn().unwrap();
    for racer in [(); 8].map(start) {
        let output = racer.wait_with_output().unwrap();
        assert!(String::from_utf8(output.stdout).unwrap().contains("wrote 7"));
    }
    assert!(run("7").contains("loaded and wrote 7"));

    let entry = folder.path().join("programs").read_dir().unwrap().next().unwrap().unwrap().path();
    let whole = std::fs::read(&entry).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [&whole[..whole.len() / 2], &flipped, &[]] {
        std::fs::write(&entry, damaged).unwrap();
        assert!(run("7").contains("compiled and wrote 7"));
    }
    assert!(run("8").contains("compiled and wrote 8"));
    // A file is in the way of the folder, which stops even a privileged user.
    assert!(printed(&mut command(&entry, "7")).contains("compiled and wrote 7"));
}

#[test]
fn a_changed_include_is_compiled_again() -> Result<()> {
    let (queue, folder) = (queue(), tempfile::tempdir().unwrap());
    let source = "#include \"name.h\"\nkernel void NAME(global int *out) { *out = 1; }";
    for name in ["first", "second"] {
        std::fs::write(folder.path().join("name.h"), format!("#define NAME {name}\n")).unwrap();
        let builder = Program::builder(source).option(format!("-I{}", folder.path().display()));
        assert_eq!(builder.build(queue.device())?.kernel_names()?, [name]);
    }
    Ok(())
}

//! Program binaries on disk, across processes.

use crate::support::*;
use cl_core::{Arg, NdRange, Program, Queue, Result};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, UNIX_EPOCH};

const TEST: &str = "disk_cache::binaries_are_reused_only_while_they_are_right";

/// Prints where the program came from, and what it wrote.
fn build_and_run() -> Result<()> {
    let queue = match std::env::var("DRIVER") {
        Ok(version) => Queue::new(queue().device().with_driver_version(&version))?,
        Err(_) => queue(),
    };
    let option = format!("-DVALUE={}", std::env::var("VALUE").unwrap());
    let source = "kernel void put(global int *out) { *out = VALUE; }";
    let is_generated = std::env::var_os("GENERATED").is_some();
    let builder = Program::builder(source).option(option);
    let program = if is_generated { builder.unchecked() } else { builder }.build(queue.device())?;
    let mut out = queue.zeroed::<i32>(1)?;
    let (put, range) = (program.kernel("put")?, NdRange::new(1)?);
    // SAFETY: the first launch is refused. In the second, one work-item writes the one element.
    unsafe {
        if !is_generated {
            assert_refused(put.launch(&queue, &range, &[Arg::value(1u64)]), "`global int *out`");
        }
        put.launch(&queue, &range, &[Arg::buffer_mut(&mut out)])?;
    }
    let origin = if program.is_from_disk_cache() { "loaded" } else { "compiled" };
    println!("{origin} and wrote {}", out.read_at(0)?);
    Ok(())
}

/// Runs [`build_and_run`] in a new process.
fn command(cache: &Path, value: &str) -> Command {
    let mut command = child(TEST);
    command.env("CLKIT_CACHE_DIR", cache).env("VALUE", value).env_remove("CLKIT_CACHE_LIMIT");
    command
}

fn files(cache: &Path) -> Vec<PathBuf> {
    cache.join("programs").read_dir().unwrap().map(|file| file.unwrap().path()).collect()
}

#[test]
fn binaries_are_reused_only_while_they_are_right() {
    if is_child() {
        if std::env::var_os("DIE").is_some() {
            // The event comes between the write and the rename.
            listen("cl_core::program::disk_cache", |_| {
                println!("kill me");
                std::thread::sleep(Duration::from_secs(60));
            });
        }
        return build_and_run().unwrap_or_else(|error| println!("{error}"));
    }
    let folder = tempfile::tempdir().unwrap();
    let run = |value| printed(&mut command(folder.path(), value));

    let start = |()| command(folder.path(), "7").stdout(Stdio::piped()).spawn().unwrap();
    for racer in [(); 8].map(start) {
        let output = racer.wait_with_output().unwrap();
        assert!(String::from_utf8(output.stdout).unwrap().contains("wrote 7"));
    }
    assert!(run("7").contains("loaded and wrote 7"));

    let entry = files(folder.path()).remove(0);
    let whole = std::fs::read(&entry).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [&whole[..whole.len() / 2], &flipped, &[]] {
        std::fs::write(&entry, damaged).unwrap();
        assert!(run("7").contains("compiled and wrote 7"));
    }
    assert!(run("8").contains("compiled and wrote 8"));
    assert!(printed(command(folder.path(), "8").env("DRIVER", "99")).contains("compiled and"));
    // A file is in the way of the folder, which stops even a privileged user.
    assert!(printed(&mut command(&entry, "7")).contains("compiled and wrote 7"));
}

#[test]
fn a_costly_binary_is_fetched_only_for_a_program_that_is_built_again() {
    let folder = tempfile::tempdir().unwrap();
    let run = || {
        // With the driver's own cache lost, few builds outweigh a fetch.
        let lost = tempfile::tempdir().unwrap();
        let mut command = command(folder.path(), "7");
        printed(command.env("GENERATED", "1").env("POCL_CACHE_DIR", lost.path()))
    };
    assert!(run().contains("compiled and wrote 7"));
    if queue().device().quirks().compiles_again_for_binaries {
        assert!(run().contains("compiled and wrote 7"));
        assert!((0..100).any(|_| run().contains("loaded and wrote 7")));
    }
    assert!(run().contains("loaded and wrote 7"));
}

#[test]
fn the_entries_used_longest_ago_make_room() {
    let folder = tempfile::tempdir().unwrap();
    let run =
        |value, limit: &str| printed(command(folder.path(), value).env("CLKIT_CACHE_LIMIT", limit));
    assert!(run("7", "0").contains("compiled") && !folder.path().join("programs").exists());
    assert!(run("7", "10 B").contains("compiled") && files(folder.path()).is_empty());
    run("7", "1 GiB");
    let size = files(folder.path())[0].metadata().unwrap().len();
    let room_for_two = format!("{}k", size as f64 * 2.5 / 1024.0);
    let notes = folder.path().join("programs/abc.bin");
    std::fs::write(&notes, vec![0; 3 * size as usize]).unwrap();
    File::options().write(true).open(&notes).unwrap().set_modified(UNIX_EPOCH).unwrap();

    run("8", &room_for_two);
    assert!(run("7", &room_for_two).contains("loaded"));
    run("9", &room_for_two);
    assert!(notes.exists() && files(folder.path()).len() == 3);
    assert!(run("7", &room_for_two).contains("loaded"));
    assert!(run("8", &room_for_two).contains("compiled"));
    assert!(run("7", "plenty").contains(r#"CLKIT_CACHE_LIMIT is set to "plenty": use a size"#));
}

#[test]
fn a_process_that_is_killed_while_it_writes_leaves_no_entry() {
    let folder = tempfile::tempdir().unwrap();
    let mut dying =
        command(folder.path(), "7").env("DIE", "1").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(dying.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("kill me")));
    dying.kill().unwrap();
    assert!(!dying.wait().unwrap().success());
    let [torn] = files(folder.path()).try_into().unwrap();
    let file = File::options().write(true).open(&torn).unwrap();
    file.set_len(100).unwrap();
    assert!(printed(&mut command(folder.path(), "7")).contains("compiled and wrote 7"));
    assert!(torn.exists(), "a file this new may be another process's");

    file.set_modified(UNIX_EPOCH).unwrap();
    assert!(printed(&mut command(folder.path(), "8")).contains("compiled and wrote 8"));
    assert!(!torn.exists());
}

#[test]
#[cfg(unix)]
fn the_cache_is_private_and_found_as_it_was_typed() {
    use std::os::unix::fs::PermissionsExt;
    let home = tempfile::tempdir().unwrap();
    let typed = Path::new(" \"~/my cache\"\r");
    let run = || printed(command(typed, "7").env("HOME", home.path()));
    run();
    let cache = home.path().join("my cache");
    let (folder, entry) = (cache.join("programs"), files(&cache).remove(0));
    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(&folder), mode(&entry)), (0o700, 0o600));
    assert!(run().contains("loaded"));
    for path in [entry, folder] {
        std::fs::set_permissions(path, PermissionsExt::from_mode(0o777)).unwrap();
        assert!(run().contains("compiled and wrote 7"));
    }
}

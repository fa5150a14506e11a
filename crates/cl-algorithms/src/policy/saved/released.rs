//! The files that the tuner of each release wrote.

use super::*;
use crate::policy::{Knob, shipped};
use cl_core::test_hooks::Model;

/// Its place under `CLKIT_TUNING_DIR` is a part of the format.
macro_rules! file_of {
    ($release:literal, $place:literal) => {
        (
            $place,
            include_str!(concat!("../../../../../released/", $release, "/files/tuning/", $place)),
        )
    };
}

/// What `text` says, read without the code under test.
fn written(text: &str, device: Device) -> Policies {
    let mut policies = Policies::new();
    for (strategy, engines) in text.parse::<DocumentMut>().unwrap().iter() {
        for (engine, entry) in engines.as_table().into_iter().flatten() {
            let (strategy, engine) = (strategy.parse().unwrap(), engine.parse().unwrap());
            let mut policy = shipped(device, strategy, engine);
            for (name, value) in entry.as_inline_table().unwrap() {
                let knob = Knob::ALL.into_iter().find(|knob| knob.name() == name).unwrap();
                policy = knob.set(policy, value.as_integer().unwrap() as usize);
            }
            policies.insert((strategy, engine), policy);
        }
    }
    policies
}

#[test]
fn the_file_of_0_1_opens_whole_and_stays_whole_when_tuned_further() {
    let (place, text) = file_of!("0.1", "amd-epyc-intel-r-opencl/2026-22-10-0-01-160000.toml");
    let device = Model::CpuOnPocl3.device().with_names("AMD EPYC", "Intel(R) OpenCL");
    let device = device.with_driver_version("2026.22.10.0.01_160000");
    let root = tempfile::tempdir().unwrap();
    let (store, path) = (Store::under(root.path(), device), root.path().join(place));
    fs::create_dir(path.parent().unwrap()).unwrap();
    fs::write(&path, text).unwrap();
    let load = || store.load(&mut |warning| panic!("{warning}"));

    let mut expected = written(text, device);
    assert_eq!(expected.len(), 19);
    assert_eq!(load(), expected);

    let policy = Policy { items: 200, ..shipped(device, Strategy::Cpu, Engine::Hash) };
    store.save(Strategy::Cpu, Engine::Hash, policy, "new").unwrap();
    expected.insert((Strategy::Cpu, Engine::Hash), policy);
    assert_eq!(load(), expected);
    let rewritten = fs::read_to_string(path).unwrap();
    assert!(
        rewritten.lines().filter(|line| !line.ends_with("# new")).eq(text.lines()),
        "{rewritten}"
    );
}

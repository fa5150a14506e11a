//! The command lines of each release, and the files that its checker wrote.

use crate::{ALL, ANY, Folder};
use serde_json::Value;
use std::collections::HashSet;

macro_rules! file_of {
    ($release:literal, $name:literal) => {
        include_str!(concat!("../../../../released/", $release, "/files/checker/", $name))
    };
}

/// These tell of the machine, so only their types are compared.
const OF_THE_MACHINE: [&str; 3] = ["/device", "/driver", "/seconds"];

/// Panics unless `today` has every field of `released`, with the same value.
fn assert_holds(today: &Value, released: &Value, path: &str) {
    match released {
        Value::Object(fields) => fields
            .iter()
            .for_each(|(name, field)| assert_holds(&today[name], field, &format!("{path}/{name}"))),
        Value::Array(items) => {
            assert_eq!(today.as_array().map(Vec::len), Some(items.len()), "{path}");
            items.iter().enumerate().for_each(|(i, item)| assert_holds(&today[i], item, path));
        }
        _ if OF_THE_MACHINE.iter().any(|start| path.starts_with(start)) => {
            assert_eq!(std::mem::discriminant(today), std::mem::discriminant(released), "{path}");
        }
        _ => assert_eq!(today, released, "{path}"),
    }
}

#[test]
fn a_run_with_every_flag_and_the_baseline_of_0_1_gives_its_report() {
    let folder = Folder::new();
    folder.write("known.txt", file_of!("0.1", "baseline.txt"));
    let flags = "--seed 9 --baseline known.txt --write-baseline written.txt --junit report.xml \
                 --html report.html --reproducers c --timeout 600 --driver-output --device";
    let device = std::env::var("CLKIT_DEVICE").unwrap_or_default();
    let flags = Vec::from_iter(flags.split_whitespace().chain([&*device]));
    let ran = folder.run(&[ALL, ANY], file_of!("0.1", "prelude.cl"), &flags);
    assert_eq!(ran.code, 0, "{}{}", ran.stdout, ran.stderr);
    let released = serde_json::from_str(file_of!("0.1", "report.json")).unwrap();
    assert_holds(&folder.report(), &released, "");
}

#[test]
fn the_ids_and_back_ends_of_0_1_remain() {
    let list = |arguments: &str| {
        let ran = Folder::new().call(&Vec::from_iter(arguments.split(' ')));
        assert_eq!(ran.code, 0, "{arguments}: {}", ran.stderr);
        ran.stdout
    };
    let today = list("list --backend emulated --full");
    let today = HashSet::<_>::from_iter(today.lines());
    let gone = file_of!("0.1", "ids.txt").lines().filter(|id| !today.contains(id));
    assert_eq!(Vec::from_iter(gone), [""; 0]);

    // The flags before `--help` are checked, and a device need not have the back end.
    for backend in ["native", "ptx", "emulated", "native-library", "native-filled"] {
        list(&format!("run --quick -j 1 --backend {backend} --help"));
    }
}

//! The index of the algorithms in `docs/algorithms.md`, against the API and against the calls.

mod names;
mod waits;

use std::collections::BTreeMap;

/// A function, as the index tells it from others.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Call {
    on: String,
    name: String,
}

impl Call {
    fn new(on: &str, name: &str) -> Self {
        Self { on: on.into(), name: name.into() }
    }
}

/// Each call of the index and each `_into` form that it implies, with what it says of their waits.
fn index() -> BTreeMap<Call, &'static str> {
    let mut calls = BTreeMap::new();
    for line in include_str!("../../../../../docs/algorithms.md").lines() {
        let cells = Vec::from_iter(line.split('|').map(str::trim));
        let ["", _, names, on, _, _, waits, into_waits, ""] = cells[..] else { continue };
        for name in names.split('`').skip(1).step_by(2) {
            for (suffix, waits) in [("", waits), ("_into", into_waits)] {
                let call = Call::new(on.trim_matches('`'), &[name, suffix].concat());
                if suffix.is_empty() || !waits.is_empty() {
                    assert!(calls.insert(call.clone(), waits).is_none(), "{call:?} has two rows");
                }
            }
        }
    }
    calls
}

//! The messages for closures that a device cannot run, and for borrows that would alias.
//!
//! After changing one, run this with `TRYBUILD=overwrite` and read the difference.

#[test]
fn messages() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/compile_fail/*.rs");
    cases.pass("tests/compile_pass/*.rs");
}

/// rustc shows a suggestion as a new line after a `+`, or as a changed one with marks under it.
#[test]
fn no_message_suggests_a_hidden_item() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/compile_fail");
    let mut suggestions = 0;
    for entry in std::fs::read_dir(folder).unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        // Where a user's trait clashes with a decoy, rustc offers both, and nothing turns that off.
        for error in text.split("\nerror").filter(|error| !error.contains("[E0034]")) {
            for (line, below) in error.lines().zip(error.lines().skip(1)) {
                let is_new = line.split_whitespace().nth(1) == Some("+");
                if is_new || below.ends_with("+++") || below.ends_with("~~~") {
                    assert!(!line.contains("__") && !line.contains("::closure::"), "{line}");
                    suggestions += 1;
                }
            }
        }
    }
    assert!(suggestions > 0);
}

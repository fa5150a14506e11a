//! The messages for closures that a device cannot run, and for borrows that would alias.
//!
//! After changing one, run this with `TRYBUILD=overwrite` and read the difference.

#[test]
fn messages() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/compile_fail/*.rs");
    cases.pass("tests/compile_pass/*.rs");
}

/// rustc shows a suggestion as the changed line, with `+` or `~` under it.
#[test]
fn no_message_suggests_a_hidden_item() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/compile_fail");
    let mut suggestions = 0;
    for entry in std::fs::read_dir(folder).unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        for (line, below) in text.lines().zip(text.lines().skip(1)) {
            if below.ends_with("+++") || below.ends_with("~~~") {
                assert!(!line.contains("__") && !line.contains("::closure::"), "{line}");
                suggestions += 1;
            }
        }
    }
    assert!(suggestions > 0);
}

//! Known failures.

use crate::{ALL, ANY, Folder, replace};
use cl_conformance::Baseline;

#[test]
fn only_new_failures_and_unexpected_passes_fail() {
    let folder = Folder::new();
    let fault = replace("sub_group_all(x)", "1");
    assert_eq!(folder.run(&[ALL], &fault, &["--write-baseline", "known.txt"]).code, 1);
    let run = |prelude| folder.run(&[ALL], prelude, &["--baseline", "known.txt"]);
    assert_eq!(run(&fault).code, 0);
    assert_eq!(folder.check(ALL)["status"], "fail");
    let fixed = run("");
    assert_eq!(fixed.code, 1);
    assert!(fixed.stdout.contains("unexpected pass: line 3"), "{}", fixed.stdout);

    folder.write("known.txt", format!("{ANY}\nbase/sub_group_typo/*\n"));
    let new = run(&fault);
    assert_eq!(new.code, 1);
    assert!(new.stderr.contains("line 2 matches no check"), "{}", new.stderr);

    folder.write("known.txt", "? base/sub_group_all/*\n");
    assert_eq!(run("").code, 0);
}

#[test]
fn a_baseline_is_read_as_people_save_it() {
    let text = format!(
        "\u{feff}Version 1\r\n\r\n# notes\r  {}\t# why\r\n?*/SUB_GROUP_ANY/*",
        ALL.to_uppercase()
    );
    let baseline: Baseline = text.parse().unwrap();
    assert_eq!(baseline.unmatched_lines([ALL.into()]), [5]);
    assert_eq!(baseline.unmatched_lines([ANY.into()]), [4]);
}

#[test]
fn a_bad_baseline_names_its_line() {
    for (text, cause) in [
        ("version 3", "line 1: this program reads version 1 or 2"),
        ("\nsub_group_all", "line 2: \"sub_group_all\" is not an id"),
        ("base/* it is broken", "# before a reason"),
        ("{\n  \"version\": 1", "--write-baseline"),
    ] {
        let error = text.parse::<Baseline>().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

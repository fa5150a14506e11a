//! The families that look at a driver's compiler, atomics and work-group functions.

use crate::{Folder, Ran, device, replace};
use cl_core::internal::Claim;
use serde_json::Value;

/// Every runtime gets these right.
const SCAN: &str = "compiler/barrier_loop/uint/for-64";
const MIN: &str = "atomics/atomic_min/int/local-alone";
const MAX: &str = "atomics/atomic_max/int/local-alone";

fn run(folder: &Folder, filter: &str, prelude: &str, more: &[&str]) -> Ran {
    let fixed = ["run", filter, "--jobs", "1", "--prelude", "prelude.cl", "--json", "report.json"];
    folder.write("prelude.cl", prelude).call(&[&fixed, more].concat())
}

fn statuses(folder: &Folder) -> Vec<Value> {
    folder.report()["checks"]
        .as_array()
        .unwrap()
        .iter()
        .map(|check| check["status"].clone())
        .collect()
}

fn wrong_min() -> String {
    replace("atomic_min(p, x)", "atomic_max(p, x)")
}

#[test]
fn a_barrier_that_does_nothing_is_caught() {
    let folder = Folder::new();
    assert_eq!(run(&folder, SCAN, "", &[]).code, 0);
    // Lanes that run in step need no barrier, so this one also spoils what it should guard.
    let ran = run(&folder, SCAN, &replace("barrier(flags)", "shared[id] ^= id == 5"), &[]);
    assert_eq!(ran.code, 1);
    assert!(
        ran.stdout.contains("- A scan with barriers in a loop gives wrong results."),
        "{}",
        ran.stdout
    );
}

#[test]
fn a_wrong_atomic_function_is_caught_and_spares_its_neighbours() {
    let folder = Folder::new();
    assert_eq!(run(&folder, &format!("{MIN}, {MAX}"), &wrong_min(), &[]).code, 1);
    assert_eq!(statuses(&folder), ["fail", "pass"]);
}

/// Only the sum of what the work-items saw can show this: any of their values may be the last.
#[test]
fn an_exchange_that_loses_a_value_is_caught() {
    let (folder, id) = (Folder::new(), "atomics/atomic_xchg/uint/global-contended");
    assert_eq!(run(&folder, id, "", &[]).code, 0);
    let prelude = "uint lossy(volatile global uint *p, uint x) {
        return get_global_id(0) == 77 ? atomic_or(p, 0) : atomic_xchg(p, x);
    }\n";
    assert_eq!(
        run(&folder, id, &(prelude.to_owned() + &replace("atomic_xchg(p, x)", "lossy(p, x)")), &[])
            .code,
        1
    );
    assert!(folder.check(id)["message"].as_str().unwrap().contains("add up to"));
}

#[test]
fn a_wrong_work_group_function_is_caught_where_there_is_one() {
    let (folder, id) = (Folder::new(), "work-group/work_group_reduce_max/int/default-full-uniform");
    let prelude = replace("work_group_reduce_max(x)", "work_group_scan_inclusive_max(x)");
    run(&folder, id, &prelude, &[]);
    let status = if device().claims(Claim::WorkGroupFunctions) { "fail" } else { "unsupported" };
    assert_eq!(statuses(&folder), [status]);
}

#[test]
fn a_failing_random_kernel_is_shrunk() {
    let (folder, id) = (Folder::new(), "compiler/random_integers/ulong/n00");
    let builtins = ["min", "max", "add_sat", "sub_sat"]
        .map(|name| replace(&format!("{name}(x, y)"), "((x) ^ (y) ^ 1)"));
    assert_eq!(run(&folder, id, &builtins.concat(), &["--sample", "--reproducers", "c"]).code, 1);
    let check = folder.check(id);
    let (_, kernel) = check["message"].as_str().unwrap().split_once("shrunk kernel:").unwrap();
    assert_eq!(kernel.matches("out[").count(), 1, "{kernel}");
    let assignments = kernel.lines().filter(|line| line.trim_start().starts_with(['v', 's']));
    assert!(assignments.count() <= 4, "{kernel}");
    let program = folder.read(&format!("c/{}.c", id.replace('/', ".")));
    assert!(
        kernel.lines().all(|line| program.contains(line.trim().replace('?', "\\?").as_str())),
        "{program}"
    );
}

#[test]
fn waiting_is_reported_and_never_fails() {
    let folder = Folder::new();
    for prelude in [String::new(), replace("atomic_or(p, x)", "no_such_name")] {
        let ran = run(&folder, "atomics/waiting", &prelude, &[]);
        assert_eq!((ran.code, ran.stdout.matches("\nNote: ").count()), (0, 2), "{}", ran.stdout);
    }
    assert_eq!(statuses(&folder), ["unsupported"; 2]);
    folder.write("known.txt", "version 2\natomics/*\n");
    assert_eq!(run(&folder, "atomics/waiting", "", &["--baseline", "known.txt"]).code, 0);
}

#[test]
fn a_baseline_of_version_1_does_not_speak_of_them() {
    let (folder, both) = (Folder::new(), format!("{MIN}, {MAX}"));
    let code = |baseline: &str, prelude: &str| {
        run(folder.write("known.txt", baseline), &both, prelude, &["--baseline", "known.txt"]).code
    };
    for old in ["", "version 1\n", "version 1\n*\n", "*/int/*\n"] {
        assert_eq!(code(old, &wrong_min()), 0, "{old}");
    }
    assert_eq!(folder.check(MIN)["status"], "fail");
    assert_eq!(folder.check(MIN)["outside_baseline"], true);
    assert_eq!(code("version 2\n", &wrong_min()), 1);
    assert_eq!(code("version 2\n*\n", ""), 1);

    run(&folder, &both, &wrong_min(), &["--write-baseline", "written.txt"]);
    assert_eq!(code(&folder.read("written.txt"), &wrong_min()), 0);
}

#[test]
fn the_verdict_has_a_line_for_a_fault_however_many_checks_show_it() {
    let folder = Folder::new();
    let ran = run(&folder, &format!("atomics/atomic_min/ -alone, {MAX}"), &wrong_min(), &[]);
    let lines = Vec::from_iter(ran.stdout.lines());
    assert_eq!(lines[0], "Do not trust this driver blindly: it shows 1 fault.");
    assert_eq!(lines[3..5], ["- `atomic_min` gives wrong results. (4 checks)", ""]);
    assert_eq!(folder.report()["faults"][0]["checks"].as_array().unwrap().len(), 4);
    assert!(
        run(&folder, MAX, "", &[])
            .stdout
            .starts_with("No fault was found in this driver, by 1 check.")
    );
}

#[test]
fn the_sample_has_every_family_and_every_theme_of_the_compiler() {
    let list = |depth: &[&str]| {
        let ids = Folder::new().call(&[&["list"], depth].concat()).stdout;
        std::collections::BTreeSet::from_iter(ids.lines().map(String::from))
    };
    let (sample, normal) = (list(&["--sample"]), list(&[]));
    assert!(sample.is_subset(&normal) && 4 * sample.len() < normal.len());
    assert_eq!(normal, list(&["--normal"]));
    for id in &normal {
        let parts = if id.starts_with("compiler/") { 2 } else { 1 };
        let start = String::from_iter(id.split_inclusive('/').take(parts));
        assert!(sample.iter().any(|own| own.starts_with(&start)), "{start}");
    }
    let full = Folder::new().call(&["list", "--full", "compiler/, atomics/"]).stdout;
    assert_eq!(std::collections::BTreeSet::from_iter(full.lines()).len(), full.lines().count());
}

//! The command lines of each release, and the JSON that its benchmark wrote.

use std::fs;
use std::mem::discriminant;

use serde_json::Value;

use crate::{printed, run};

const BENCH: &str = env!("CARGO_BIN_EXE_bench");

fn report_of_0_1() -> Value {
    serde_json::from_str(include_str!("../../../released/0.1/files/bench.json")).unwrap()
}

fn cases(report: &Value) -> &[Value] {
    report["cases"].as_array().unwrap()
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

/// Panics unless `today` has every field of `released`, with the same type.
fn assert_has_fields(today: &Value, released: &Value) {
    assert_eq!(discriminant(today), discriminant(released), "{today} for {released}");
    assert_eq!(today.is_u64(), released.is_u64(), "{today} for {released}");
    for (name, field) in released.as_object().into_iter().flatten() {
        assert_has_fields(today.get(name).unwrap_or_else(|| panic!("{name} is gone")), field);
    }
}

/// The bytes that a case must move, in copies of its input, as its `copy_share` implies.
fn traffic(case: &Value, copy: &Value) -> Option<f64> {
    let time = |case: &Value| case["clkit"]["median_ms"].as_f64().unwrap();
    Some((case["copy_share"].as_f64()? * time(case) / time(copy) * 1e6).round() / 1e6)
}

#[test]
fn the_json_has_every_field_of_0_1_with_its_type_and_meaning() {
    let folder = tempfile::tempdir().unwrap();
    let [json, svg] = ["json", "svg"].map(|name| folder.path().join(name).display().to_string());
    let flags = words("--exact copy sum filter sort-file --len 4099 --log2-len 0 --peers rayon");
    printed(run(BENCH, &[&flags[..], &["--json", &json, "--svg", &svg, "--file", BENCH]].concat()));
    let today: Value = serde_json::from_slice(&fs::read(json).unwrap()).unwrap();

    let mut released = report_of_0_1();
    // Which peers cannot run depends on the machine.
    released["not_run"].as_object_mut().unwrap().clear();
    assert_has_fields(&today, &released);
    assert_eq!(today["version"], released["version"]);

    let rows = Vec::from_iter(cases(&today).iter().filter(|case| case["len"] == 4099));
    assert_eq!(rows.len(), 4);
    for case in &rows {
        let old = cases(&released).iter().find(|old| old["case"] == case["case"]).unwrap();
        assert_has_fields(case, old);
        assert_eq!(case["input_bytes"], old["input_bytes"]);
        assert_eq!(traffic(case, rows[0]), traffic(old, &cases(&released)[0]), "{case}");
        let (ours, peer) = (&case["clkit"], &case["peers"]["rayon"]);
        assert_eq!(ours["status"], old["clkit"]["status"]);
        let number = |result: &Value, name| result[name].as_f64().unwrap();
        assert!(["min_ms", "median_ms", "max_ms"].map(|name| number(ours, name)).is_sorted());
        let ratio = number(peer, "median_ms") / number(ours, "median_ms");
        assert!((number(peer, "ratio") / ratio - 1.0).abs() < 1e-9, "{case}");
    }
}

#[test]
fn the_cases_and_peers_of_0_1_remain() {
    let refusal = run(BENCH, &words("--peers cub,boost,rayon,rdst,loop none!")).stderr;
    let refusal = String::from_utf8(refusal).unwrap();
    let (_, names) = refusal.trim().split_once("the cases are ").expect(&refusal);
    for case in cases(&report_of_0_1()) {
        assert!(names.split(", ").any(|name| case["case"] == name), "{} is gone", case["case"]);
    }
}

#[test]
fn the_tuner_and_the_transfers_take_the_flags_of_0_1() {
    let tune = words("reduce --budget 1 --log2-len 10 --bad-start --dry-run");
    let table = printed(run(env!("CARGO_BIN_EXE_tune"), &tune));
    assert!(table.contains("1024 elements") && table.contains("\nreduce "), "{table}");
    let transfers = words("--transfer 1 --data 4 --limit 2");
    let table = printed(run(env!("CARGO_BIN_EXE_transfers"), &transfers));
    assert!(table.contains("sort"), "{table}");
}

//! The benchmark and the demo, run as a user runs them.

mod released;

use std::fs;
use std::process::{Command, Output};

fn run(program: &str, arguments: &[&str]) -> Output {
    Command::new(program).args(arguments).output().unwrap()
}

fn demo_on(contents: &[u8]) -> Output {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, contents).unwrap();
    run(env!("CARGO_BIN_EXE_demo"), &[file.path().to_str().unwrap()])
}

#[track_caller]
fn printed(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn assert_refused(output: Output, explanation: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && message.contains(explanation), "{message}");
}

#[test]
fn the_demo_counts_overlapping_sequences() {
    let text = printed(demo_on(&b"ab".repeat(1000)));
    for expected in ["of 2 distinct", "997  \"abababab\"", "996  \"babababa\"", " 0  \"(absent)\""]
    {
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn the_demo_takes_a_file_of_one_sequence() {
    let text = printed(demo_on(b"\xff\0\n45678"));
    assert!(text.contains(r#" 1  "\xff\x00\n45678""#), "{text}");
}

#[test]
fn the_demo_tells_which_programs_it_waits_for() {
    let (file, cache) = (tempfile::NamedTempFile::new().unwrap(), tempfile::tempdir().unwrap());
    fs::write(&file, b"123456789").unwrap();
    let [cold, warm] = [(); 2].map(|()| {
        let mut demo = Command::new(env!("CARGO_BIN_EXE_demo"));
        let output = demo.arg(file.path()).env("CLKIT_CACHE_DIR", cache.path()).output().unwrap();
        let progress = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(output.status.success(), "{progress}");
        progress
    });
    assert!(cold.contains("the driver is compiling program 2 ("), "{cold}");
    assert!(cold.contains("(map) compiled by the driver") && !cold.contains("loaded"), "{cold}");
    // PoCL's programs come back through its own cache, and so through its compiler.
    let device = cl_core::Device::best().unwrap();
    let is_loaded = warm.contains("(map) loaded from the cache");
    assert!(is_loaded || device.quirks().compiles_again_for_binaries, "{warm}");
}

#[test]
fn the_demo_explains_a_file_that_it_cannot_use() {
    assert_refused(demo_on(b""), "is empty");
    assert_refused(demo_on(b"1234567"), "too short");
    assert_refused(run(env!("CARGO_BIN_EXE_demo"), &["no such file"]), "cannot read no such file");
}

#[test]
fn the_benchmark_checks_every_case_and_writes_json() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_str().unwrap();
    let arguments = ["--log2-len=17", "--peers=Rayon", "--quick", "--json", path];
    let table = printed(run(env!("CARGO_BIN_EXE_bench"), &arguments));

    let report: serde_json::Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    assert_eq!(report["version"], 1);
    let cases = report["cases"].as_array().unwrap();
    assert!(cases.iter().any(|case| case["case"] == "sort-pairs"));
    for case in cases {
        assert!(table.contains(case["case"].as_str().unwrap()), "{table}");
        assert_eq!(case["len"], 1 << 17);
        assert_eq!(case["clkit"]["status"], "correct");
        assert!(case["peers"]["rayon"]["ratio"].is_f64(), "{case}");
    }
}

#[test]
fn the_benchmark_groups_joins_and_maps_a_few_rows_and_shows_a_share_of_the_copy() {
    let cases = ["copy", "group-sum-16", "group-zipf-1m", "join-half-4m", "map-4m", "map-build-4m"];
    let options = ["--exact", "--len=1,77", "--peers=rayon", "--quick"];
    let table = printed(run(env!("CARGO_BIN_EXE_bench"), &[&cases[..], &options].concat()));
    let shares = |name| {
        let rows = table.lines().filter(|line| line.starts_with(name));
        Vec::from_iter(rows.map(|row| row.matches('%').count() - 1))
    };
    assert_eq!((shares("group-sum-16"), shares("map-4m")), (vec![1, 1], vec![0, 0]), "{table}");
}

#[test]
fn the_benchmark_draws_a_point_for_each_length_and_peer() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_str().unwrap();
    let arguments = ["--exact", "sort", "Scan", "--log2-len=4,9", "--len=77", "--peers=rdst,loop"];
    printed(run(env!("CARGO_BIN_EXE_bench"), &[&arguments[..], &["--svg", path]].concat()));
    let chart = fs::read_to_string(&file).unwrap();
    assert_eq!(chart.matches("<circle").count(), 2 * 3 * 2, "{chart}");
    assert!(!chart.contains("NaN") && !chart.contains("inf"), "{chart}");
}

#[test]
fn the_sweep_checks_every_job_and_draws_a_cell_for_each() {
    let (bench, file) = (env!("CARGO_BIN_EXE_bench"), tempfile::NamedTempFile::new().unwrap());
    let path = file.path().to_str().unwrap();
    let table = printed(run(bench, &["--sweep", "/2", "--len=70001", "--peers", "--svg", path]));
    assert_eq!(table.lines().filter(|line| line.contains("/2 ")).count(), 24, "{table}");
    assert_eq!(fs::read_to_string(&file).unwrap().matches("<rect x").count(), 24);
    assert_refused(run(bench, &["--sweep", "--peers=rayon"]), "the sweep's only peer is cub");
}

#[test]
fn the_axes_check_every_job_and_sum_each_up() {
    let bench = env!("CARGO_BIN_EXE_bench");
    let table = printed(run(bench, &["--axes", "--len=1,70001", "--peers=rayon,loop", "--quick"]));
    for job in ["sum", "argmax", "scan", "transpose", "stencil", "sort", "top-8", "softmax"] {
        for start in [format!("\n{job}/square"), format!("\n{job} ")] {
            assert!(table.contains(&start), "{table}");
        }
    }
    let table = printed(run(bench, &["--axes", "sum/tall/0", "--len=99", "--peers", "--quick"]));
    assert!(table.contains("\ncopy "), "{table}");
    assert_refused(run(bench, &["--axes", "--peers=boost"]), "the peers of --axes are");
    assert_refused(run(bench, &["--peers=cupy"]), "only with --axes");
}

#[test]
fn the_benchmark_lists_its_cases_when_a_filter_matches_none() {
    assert_refused(run(env!("CARGO_BIN_EXE_bench"), &["shuffle!"]), "the cases are copy, sum");
}

#[test]
fn the_benchmark_runs_frames_only_on_short_inputs() {
    let bench = env!("CARGO_BIN_EXE_bench");
    let table = printed(run(bench, &["frames", "--log2-len=0,28", "--peers"]));
    assert_eq!(table.lines().filter(|line| line.starts_with("frames")).count(), 1, "{table}");
    assert_refused(run(bench, &["frames", "--log2-len=28"]), "so many elements");
}

#[test]
fn first_calls_use_caches_of_their_own_and_compare_with_another_program() {
    let (bench, cache) = (env!("CARGO_BIN_EXE_bench"), tempfile::tempdir().unwrap());
    let mut command = Command::new(bench);
    command.args(["--first-calls", "--exact", "sum", "--len=99", "--against", bench]);
    let table = printed(command.env("CLKIT_CACHE_DIR", cache.path()).output().unwrap());
    let figures = |name, skipped| {
        let row = table.lines().find(|line| line.starts_with(name)).unwrap();
        Vec::from_iter(row.split_whitespace().skip(skipped))
    };
    assert_eq!(figures("total", 1).len(), 6, "{table}");
    assert_eq!(figures("sum", 2), figures("total", 1));
    assert_eq!(cache.path().read_dir().unwrap().count(), 0);
    assert_refused(run(bench, &["--first-calls", "--against", "absent"]), "no such file");
}

#[test]
fn the_break_even_checks_each_length_and_gives_a_verdict_for_each_job() {
    let break_even = env!("CARGO_BIN_EXE_break_even");
    let tables = printed(run(break_even, &["--up-to=9"]));
    for job in ["sum", "sort", "group-by"] {
        for row in ["2^8", "2^9", "on the device", "on the host"] {
            assert!(tables.contains(&format!("\n| {job} | {row} | ")), "{tables}");
        }
    }
    assert!(!tables.contains("2^10"), "{tables}");
    assert_refused(run(break_even, &["--up-to=7"]), "7 is not in 8..=30");
}

#[test]
fn the_doctor_reports_on_the_families_named() {
    let text = printed(run(env!("CARGO_BIN_EXE_doctor"), &["Scan", "transfer"]));
    for expected in ["device ", "strategy ", "quirks ", "scan ", "2 of 2 families are right"] {
        assert!(text.contains(expected), "{text}");
    }
    assert_refused(run(env!("CARGO_BIN_EXE_doctor"), &["srot"]), "sort_pairs");
}

#[test]
fn the_doctor_explains_a_device_that_it_cannot_open() {
    let mut doctor = Command::new(env!("CARGO_BIN_EXE_doctor"));
    assert_refused(doctor.env("CLKIT_DEVICE", "abacus").output().unwrap(), "abacus");
}

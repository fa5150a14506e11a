use std::path::Path;
use std::process::Command;

use super::*;
use crate::test::batches::judge_huge;
use crate::test::job::{Findings, Load};

fn script(name: &str, load: Load, script: &str) -> Job<'static> {
    let mut command = Command::new("sh");
    command.args(["-c", script]);
    Job::new(name, command, load)
}

fn row<'a>(name: &str, jobs: impl IntoIterator<Item = Job<'a>>) -> Row<'a> {
    Row::new(name, Ok((jobs.into_iter().collect(), "fine".into())))
}

/// The rows of the table, without their times.
fn table(rows: Vec<Row<'_>>, cores: usize) -> Vec<String> {
    let (count, mut report) = (rows.len(), Report::new());
    run(rows, cores, &mut report).unwrap();
    let is_time = |word: &&str| word.starts_with("0:");
    let words =
        |line: &str| Vec::from_iter(line.split_whitespace().filter(|w| !is_time(w))).join(" ");
    report.to_string().lines().skip(1).take(count).map(words).collect()
}

/// A job that fails if it overlaps with another that claims `dir`.
fn claim(dir: &Path, load: Load) -> Job<'static> {
    script("claim", load, &format!("cd {dir:?} && mkdir held && sleep 0.1 && rmdir held"))
}

#[test]
fn a_row_names_each_of_its_failures_and_stops_no_other() {
    let jobs = [("a", "exit 1"), ("b", "true"), ("c", "exit 2")];
    let rows = vec![
        row("bad", jobs.map(|(name, text)| script(name, Load::Core, text))),
        Row::new("unplanned", Err(anyhow::anyhow!("no list"))),
        row("good", [script("d", Load::Wide, "true")]),
    ];
    let bad = "bad FAILED a (exit status: 1), c (exit status: 2)";
    assert_eq!(table(rows, 1), [bad, "unplanned FAILED no list", "good passed fine"]);
}

#[test]
fn a_missing_program_fails_its_row() {
    let job = Job::new("lost", Command::new("/no/such/program"), Load::Core);
    assert!(table(vec![row("row", [job])], 1)[0].starts_with("row FAILED could not start lost"));
}

#[test]
fn a_finding_fails_a_process_that_succeeds() {
    let dir = tempfile::tempdir().unwrap();
    let log = dir.path().join("job.log");
    let logged = |text| script("job", Load::Core, text).watching(Some(Findings::Log(log.clone())));
    let rows = vec![
        row("log", [logged(r#"echo race > "$OCLGRIND_LOG""#)]),
        row("old log", [logged("echo remark >&2")]),
        row(
            "stderr",
            [script("job", Load::Core, "echo race >&2").watching(Some(Findings::Stderr))],
        ),
    ];
    let in_log = format!("log FAILED findings in {}", log.display());
    let on_stderr = "stderr FAILED findings in the output of job";
    assert_eq!(table(rows, 1), [&in_log, "old log passed fine", on_stderr]);
}

#[test]
fn a_huge_test_that_falls_short_neither_passes_nor_fails() {
    let huge = |name, text| row(name, [script(name, Load::Alone, text).judged_by(judge_huge)]);
    let rows = vec![
        huge("short", "echo 2 elements; echo not run to its length: no room; exit 101"),
        huge("wrong", "exit 101"),
        huge("right", "true"),
    ];
    let wrong = "wrong FAILED wrong (exit status: 101)";
    assert_eq!(table(rows, 2), ["short not run no room", wrong, "right passed fine"]);
}

#[test]
fn further_checks_decide_their_row() {
    let checked = |name, text| {
        let checks = vec![script("check", Load::Core, text)];
        let job = script(name, Load::Wide, "echo summary").judged_by(|ending| {
            Ok(Verdict::PassedIf { detail: ending.printed.trim().into(), checks })
        });
        row(name, [job])
    };
    let rows = vec![checked("good", "true"), checked("bad", "false")];
    assert_eq!(table(rows, 2), ["good passed summary", "bad FAILED check (exit status: 1)"]);
}

#[test]
fn jobs_of_different_rows_run_together() {
    for load in [Load::Core, Load::Wide] {
        let dir = tempfile::tempdir().unwrap();
        let meet = |own, other, load| {
            let wait = format!("for i in $(seq 300); do [ -e {other} ] && exit; sleep 0.1; done");
            let text = format!("cd {:?}; touch {own}; {wait}; false", dir.path());
            row(own, [script(own, load, &text)])
        };
        let rows = vec![meet("a", "b", Load::Core), meet("b", "a", load)];
        assert_eq!(table(rows, 2), ["a passed fine", "b passed fine"]);
    }
}

#[test]
fn jobs_that_must_not_overlap_do_not() {
    use Load::{Alone, Core, Wide};
    let dir = tempfile::tempdir().unwrap();
    for (loads, cores) in
        [([Core, Alone, Alone], 4), ([Wide, Wide, Alone], 4), ([Core, Core, Wide], 1)]
    {
        let jobs = loads.map(|load| claim(dir.path(), load));
        assert_eq!(table(vec![row("row", jobs)], cores), ["row passed fine"]);
    }
}

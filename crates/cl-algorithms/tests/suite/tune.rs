//! The tuner, from the search to the next process that uses its file.

use crate::support::*;
use cl_algorithms::Result;
use cl_algorithms::prelude::*;
use cl_algorithms::tune::{Engine, Tuner};
use std::path::Path;
use std::time::Duration;
use std::{env, fs};

/// Under the `cpu` strategy, all candidates for a reduction share one program.
fn quick_tuner(queue: &Queue) -> Tuner {
    Tuner::new(queue).engines([Engine::Reduce]).elements(many_tiles().min(20_000))
}

/// Runs [`later_runs_use_what_was_saved`] as a child, and gives its output and its warnings.
fn child(folder: &Path, task: &str) -> [String; 2] {
    let output = std::process::Command::new(env::current_exe().unwrap())
        .args(["--exact", "tune::later_runs_use_what_was_saved", "--nocapture"])
        .env("CLKIT_TEST_CHILD", task)
        .env("CLKIT_TUNING_DIR", folder)
        .envs(cl_core::internal::driver_list().map(|list| ("OCL_ICD_FILENAMES", list)))
        .env_remove("OCLGRIND_LOG")
        .output()
        .unwrap();
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
}

fn be_the_child(task: &str) -> Result<()> {
    let queue = queue_with(Strategy::Cpu);
    if task == "tune" {
        println!("{}", quick_tuner(&queue).budget(Duration::from_secs(2)).run(|_| {})?);
    }
    let sum = queue.upload(&[3u32; 1000])?.iter().sum()?;
    let policy = queue.policy(Engine::Reduce)?;
    println!("{sum} with <items = {}, groups_per_unit = ", policy.items);
    Ok(())
}

#[test]
fn later_runs_use_what_was_saved() -> Result<()> {
    if let Ok(task) = env::var("CLKIT_TEST_CHILD") {
        return be_the_child(&task);
    }
    let folder = tempfile::tempdir().unwrap();
    let run = |task| child(folder.path(), task);
    let in_force = |output: &str| {
        output.split_once("3000 with <").expect(output).1.lines().next().unwrap().to_owned()
    };
    let shipped = in_force(&run("use")[0]);

    let [report, warnings] = run("tune");
    // Mesa 26 has a warning of its own, about its library.
    assert!(warnings.lines().all(|line| line.starts_with("=== Rusticl warning")), "{warnings}");
    let path = report.split_once("Saved in ").expect(&report).1.lines().next().unwrap();
    let text = fs::read_to_string(path).unwrap();
    assert!(text.contains(&format!("[cpu]\nreduce = {{ {}", in_force(&report))), "{text}{report}");
    assert_eq!(in_force(&run("use")[0]), in_force(&report));

    let edit = |items| {
        let header = text.split("[cpu]").next().unwrap();
        fs::write(path, format!("{header}[cpu]\nreduce = {{ items = {items} }}")).unwrap();
        run("use")
    };
    assert!(in_force(&edit(77)[0]).starts_with("items = 77,"));
    let [output, warnings] = edit(0);
    assert_eq!(in_force(&output), shipped);
    assert_eq!(warnings.matches("cpu.reduce is not used: items is 0").count(), 1, "{warnings}");

    let [_, error] = child(Path::new(path), "tune");
    assert!(error.contains("cannot save the tuning"), "{error}");
    Ok(())
}

#[test]
fn a_bad_start_is_searched_from_and_leaves_the_queue_alone() -> Result<()> {
    let queue = queue_with(Strategy::Cpu);
    let before = queue.policy(Engine::Reduce)?;
    let mut trials = Vec::new();
    let tuner = quick_tuner(&queue).with_bad_start().without_saving();
    let report = tuner.run(|trial| trials.push(trial.to_string()))?;
    assert!(trials[1].starts_with("reduce { items = 64, groups_per_unit = inf }"), "{trials:?}");
    assert!(trials.len() > 4 && trials.iter().all(|trial| trial.ends_with(" ms")), "{trials:?}");
    let finding = &report.findings()[0];
    assert!(finding.winner_time().unwrap() <= finding.shipped_time().unwrap());
    assert_eq!((report.file(), queue.policy(Engine::Reduce)?), (None, before));
    Ok(())
}

#[test]
fn limits_are_kept() -> Result<()> {
    let tuner = Tuner::new(&queue()).without_saving();
    let report = tuner.clone().budget(Duration::ZERO).run(|trial| panic!("{trial} ran"))?;
    assert!(report.to_string().contains("did not reach sort-keys, scan"), "{report}");
    for elements in [0, usize::MAX] {
        let error = tuner.clone().elements(elements).run(|_| {}).unwrap_err();
        assert!(error.to_string().contains("from 2^10 to 2^30"), "{error}");
    }
    Ok(())
}

mod huge {
    use super::*;

    /// Policies far from the shipped ones are also a test of the engines.
    #[test]
    #[ignore = "huge"]
    fn no_candidate_for_any_engine_is_wrong() -> Result<()> {
        for queue in shared_out_strategies() {
            for &engine in Engine::ALL {
                // Each candidate with tiles needs a build.
                let seconds = if queue.strategy()? == Strategy::Cpu { 1 } else { 4 };
                let tuner = Tuner::new(&queue).engines([engine]).elements(many_tiles() / 10);
                let tuner = tuner.budget(Duration::from_secs(seconds));
                let tuner = tuner.with_bad_start().without_saving();
                tuner.run(|trial| {
                    let is_sound = trial.outcome().err().is_none_or(|why| why.contains("scratch"));
                    assert!(is_sound, "{}: {trial}", describe(&queue));
                })?;
            }
        }
        Ok(())
    }
}

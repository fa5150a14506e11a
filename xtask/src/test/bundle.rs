//! `cargo xtask test --bundle`: the device tests, with a script that runs them without Rust.

use std::path::Path;

use anyhow::{Result, ensure};

use super::conformance::{self, Checker};
use super::suite::Scale;
use super::{Options, uses_device};
use crate::bundle::Bundle;
use crate::runtime::Name;
use crate::workspace::Workspace;

pub(super) fn make(workspace: &Workspace, options: &Options, dir: &Path) -> Result<()> {
    let bundle = Bundle::create(&workspace.shell, dir)?;
    let mut programs = options.build(workspace)?;
    programs.retain(uses_device);
    ensure!(!programs.is_empty(), "no test of these packages uses a device");
    if let Some(checker) = Checker::among(workspace, &programs) {
        // Beside `bin`, which holds the programs that take a test's arguments.
        bundle.add(&checker.program, &format!("../{}", conformance::PACKAGE))?;
    }
    for program in programs {
        bundle.add_packed(&program.path, &program.name())?;
    }
    bundle.finish(&script(options.scale_on(Name::Gpu, Name::Gpu)))
}

fn script(scale: Scale) -> String {
    include_str!("run.sh").replace("@SCALE@", scale.as_str())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use xshell::{Shell, cmd};

    use super::*;

    /// Lists its arguments as tests, each of which does what its name says.
    const PROGRAM: &str = r#"#!/bin/sh
        case $1:$2 in
            --list:unlisted) exit 1 ;;
            --list:*) shift; printf '%s: test\n' "$@" | grep -v -e --skip -e huge:: ;;
            *:fails) echo "ok so far"; exit 101 ;;
            *:short) echo "not run to its length: no room"; exit 101 ;;
            *:alone) mkdir held && sleep 0.1 && rmdir held ;;
        esac"#;

    /// Whether a bundle of two such programs passes, and the last line that it prints.
    fn run(scale: Scale, jobs: &str, tests: &[&str]) -> Result<(bool, String)> {
        let (shell, dir) = (Shell::new()?, tempfile::Builder::new().prefix("a b").tempdir()?);
        shell.change_dir(dir.path());
        shell.write_file("run", script(scale))?;
        shell.write_file("program", PROGRAM)?;
        for name in ["bin/first", "bin/second"] {
            cmd!(shell, "install -D program {name}").quiet().run()?;
            cmd!(shell, "gzip {name}").quiet().run()?;
        }
        let run = cmd!(shell, "sh run {tests...}").env("CLKIT_TEST_JOBS", jobs);
        let output = run.env_remove("CLKIT_TEST_SCALE").ignore_status().output()?;
        let printed = String::from_utf8(output.stdout)?;
        Ok((output.status.success(), printed.lines().last().unwrap_or_default().into()))
    }

    fn summary(passed: u32, failed: u32, short: u32) -> String {
        format!("{passed} passed, {failed} failed, {short} not run to their length")
    }

    #[test]
    fn the_script_counts_every_test_and_fails_if_one_does() -> Result<()> {
        assert_eq!(run(Scale::Normal, "3", &["a", "b", "short"])?, (true, summary(4, 0, 2)));
        assert_eq!(run(Scale::Normal, "", &["a", "fails"])?, (false, summary(2, 2, 0)));
        Ok(())
    }

    #[test]
    fn the_script_fails_if_it_cannot_run_tests() -> Result<()> {
        assert!(!run(Scale::Normal, "", &["unlisted"])?.0);
        assert!(!run(Scale::Normal, "0", &["a"])?.0);
        assert!(!run(Scale::Normal, "many", &["a"])?.0);
        Ok(())
    }

    #[test]
    fn the_script_runs_one_test_at_a_time_if_asked_and_at_the_full_scale() -> Result<()> {
        assert_eq!(run(Scale::Normal, "1", &["alone"])?, (true, summary(2, 0, 0)));
        assert_eq!(run(Scale::Full, "", &["alone"])?, (true, summary(2, 0, 0)));
        Ok(())
    }
}

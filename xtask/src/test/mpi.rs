//! The distributed sort and group-by of `examples/mpi-sort`, which check themselves against the host.

use anyhow::{Context, Result};
use xshell::cmd;

use super::job::{Job, Load};
use super::runner::Row;
use crate::apt;
use crate::runtime::Runtime;
use crate::workspace::Workspace;

/// The name of its row, and the filter that runs it alone.
pub(super) const NAME: &str = "mpi";

/// The `mpi` crate makes its bindings with libclang.
const DEBIAN_PACKAGES: [&str; 3] = ["openmpi-bin", "libopenmpi-dev", "libclang-dev"];

/// Open MPI takes settings from the environment too.
const SETTINGS: [(&str, &str); 7] = [
    // Containers run as root, and may have fewer cores than ranks.
    ("OMPI_ALLOW_RUN_AS_ROOT", "1"),
    ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"),
    ("OMPI_MCA_mpi_yield_when_idle", "1"),
    // TCP as between machines, but on loopback alone.
    ("OMPI_MCA_pml", "ob1"),
    ("OMPI_MCA_btl", "self,tcp"),
    ("OMPI_MCA_btl_tcp_if_include", "127.0.0.0/8"),
    ("OMPI_MCA_oob_tcp_if_include", "127.0.0.0/8"),
];

/// The folder, name and further arguments of today's program, and of each release's.
const PROGRAMS: [(&str, &str, &[&str]); 2] = [
    ("examples/mpi-sort", "clkit-mpi-sort", &["--work", "sort", "group-by"]),
    ("released/0.1/examples/mpi-sort", "clkit-mpi-sort-0-1", &[]),
];

pub(super) fn row<'a>(workspace: &Workspace, runtime: &Runtime) -> Row<'a> {
    let detail = format!("3 ranks on {}", runtime.label);
    let jobs = PROGRAMS.into_iter().map(|program| build(workspace, runtime, program));
    Row::new(NAME, jobs.collect::<Result<_>>().map(|jobs| (jobs, detail)))
}

fn build<'a>(
    workspace: &Workspace,
    runtime: &Runtime,
    (folder, name, arguments): (&str, &str, &[&str]),
) -> Result<Job<'a>> {
    let shell = &workspace.shell;
    if which::which("mpirun").is_err() || which::which("mpicc").is_err() {
        apt::install(shell, "Open MPI", &DEBIAN_PACKAGES)?;
    }
    let manifest = workspace.root().join(folder).join("Cargo.toml");
    let target = workspace.scratch_dir().join(NAME);
    let cargo = |verb| workspace.cargo().arg(verb).arg("--manifest-path").arg(&manifest);
    // The workspace's own checks do not reach this package.
    cargo("fmt").arg("--check").run()?;
    cargo("build").arg("--target-dir").arg(&target).run().with_context(|| {
        format!("it needs MPI and libclang (Debian: {})", DEBIAN_PACKAGES.join(" "))
    })?;
    let program = target.join("debug").join(name);
    let mpirun = cmd!(shell, "mpirun -n 3 --host localhost:3 --bind-to none --timeout 600");
    let runs = mpirun.envs(SETTINGS).arg(program).args(["--keys", "0", "2", "1000", "1000003"]);
    Ok(Job::new(name, runtime.select(workspace, runs.args(arguments)), Load::Alone))
}

//! Installing the CPU runtimes. Each function gives the runtime's library, for an `.icd` file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use directories::BaseDirs;
use dlopen2::raw::Library;
use xshell::{Shell, cmd};

use crate::apt;
use crate::debian::{Release, Unpacked};

const LOADER_PACKAGE: &str = "ocl-icd-libopencl1";

pub(crate) fn pocl(shell: &Shell) -> Result<PathBuf> {
    let icd = Path::new("/etc/OpenCL/vendors/pocl.icd");
    if !icd.exists() {
        apt::install(shell, "PoCL", &["pocl-opencl-icd", LOADER_PACKAGE])?;
    }
    loader(shell)?;
    library_named_by(shell, icd)
}

pub(super) fn oclgrind(shell: &Shell) -> Result<PathBuf> {
    // The `oclgrind` launcher misses a loader that is opened at run time; its ICD does not.
    let library = Path::new("/usr/lib/oclgrind/liboclgrind-rt-icd.so");
    if !library.exists() {
        apt::install(shell, "Oclgrind", &["oclgrind", LOADER_PACKAGE])?;
    }
    ensure!(library.exists(), "Oclgrind is installed, but not as {}", library.display());
    loader(shell)?;
    Ok(library.into())
}

pub(super) fn pocl_7(shell: &Shell) -> Result<PathBuf> {
    let prefix = prefix("pocl-7.1")?;
    loader(shell)?;
    let icd = prefix.join("etc/OpenCL/vendors/pocl.icd");
    if !icd.exists() {
        let conda = conda().context("needs micromamba, mamba or conda on PATH")?;
        create_environment(shell, &conda, &prefix, "pocl-cpu=7.1")?;
    }
    library_named_by(shell, &icd)
}

pub(super) fn intel(shell: &Shell) -> Result<PathBuf> {
    ensure!(cfg!(target_arch = "x86_64"), "Intel's runtime needs an x86-64 processor");
    let prefix = prefix("intel")?;
    loader(shell)?;
    let conda_icd = prefix.join("etc/OpenCL/vendors/intel-ocl-cpu.icd");
    let pip_library = prefix.join("lib/libintelocl.so");
    if conda_icd.exists() {
        library_named_by(shell, &conda_icd)
    } else if pip_library.exists() {
        Ok(pip_library)
    } else if let Some(conda) = conda() {
        create_environment(shell, &conda, &prefix, "intel-opencl-rt=2026.2")?;
        library_named_by(shell, &conda_icd)
    } else if let Ok(pip) = which::which("pip3") {
        eprintln!("Installing intel-opencl-rt into {}", prefix.display());
        // Without --ignore-installed, pip would remove a copy that the user has elsewhere.
        cmd!(shell, "{pip} install --quiet --ignore-installed --no-warn-script-location")
            .arg("--prefix")
            .arg(&prefix)
            .args(["intel-opencl-rt==2026.2.*", "intel-cmplr-lib-rt==2026.2.*"])
            .run()?;
        ensure!(pip_library.exists(), "pip did not install {}", pip_library.display());
        Ok(pip_library)
    } else {
        bail!("needs micromamba, mamba, conda or pip3 on PATH")
    }
}

/// Gives the launcher too, under which alone the library loads.
pub(super) fn rusticl(shell: &Shell, name: &str, release: Release) -> Result<(PathBuf, PathBuf)> {
    let packages = ["mesa-opencl-icd", LOADER_PACKAGE];
    let Unpacked { root, launcher } = Unpacked::at(shell, prefix(name)?, release, &packages)?;
    Ok((library_named_by(shell, &root.join("etc/OpenCL/vendors/rusticl.icd"))?, launcher))
}

/// Programs reach a runtime through the system's loader, or the user's own. Debian's packages of
/// PoCL and Oclgrind do not depend on one.
fn loader(shell: &Shell) -> Result<()> {
    if std::env::var_os("OPENCL_DYLIB_PATH").is_none() && Library::open("libOpenCL.so.1").is_err() {
        apt::install(shell, "OpenCL's loader", &[LOADER_PACKAGE])?;
    }
    Ok(())
}

/// Where a runtime that is not a system package lives.
pub(crate) fn prefix(name: &str) -> Result<PathBuf> {
    ensure!(cfg!(target_os = "linux"), "this runtime is set up only on Linux");
    let directories = BaseDirs::new().context("there is no home directory to install into")?;
    Ok(directories.cache_dir().join("clkit/runtimes").join(name))
}

/// The program `name` of a conda-forge `package`.
pub(crate) fn conda_program(shell: &Shell, name: &str, package: &str) -> Result<PathBuf> {
    let prefix = prefix(name)?;
    let program = prefix.join("bin").join(name);
    if !program.exists() {
        let conda = conda().context("needs micromamba, mamba or conda on PATH")?;
        create_environment(shell, &conda, &prefix, package)?;
    }
    Ok(program)
}

fn conda() -> Option<PathBuf> {
    ["micromamba", "mamba", "conda"].into_iter().find_map(|name| which::which(name).ok())
}

fn create_environment(shell: &Shell, conda: &Path, prefix: &Path, package: &str) -> Result<()> {
    eprintln!("Installing {package} into {}", prefix.display());
    // What an interrupted installation left would make this one fail.
    shell.remove_path(prefix)?;
    cmd!(shell, "{conda} create --yes --quiet --prefix {prefix}")
        .args(["--override-channels", "-c", "conda-forge", package])
        .run()?;
    Ok(())
}

fn library_named_by(shell: &Shell, icd: &Path) -> Result<PathBuf> {
    Ok(shell.read_file(icd)?.trim().into())
}

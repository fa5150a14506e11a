//! Programs from other releases of Debian, unpacked into a folder: nothing is installed on the host.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

#[derive(Clone, Copy)]
pub(crate) enum Release {
    /// Debian 13.
    Trixie,
    /// The newest packages.
    Sid,
}

/// Packages of one release, with all that they depend on.
pub(crate) struct Unpacked {
    /// The folder that stands for `/`.
    pub(crate) root: PathBuf,
    /// A program that runs the command after it with these libraries in place of the host's.
    pub(crate) launcher: PathBuf,
}

impl Unpacked {
    /// Fetches `packages` into `root`, unless that was done before.
    pub(crate) fn at(
        shell: &Shell,
        root: PathBuf,
        release: Release,
        packages: &[&str],
    ) -> Result<Self> {
        if !root.exists() {
            eprintln!("Unpacking {} into {}", packages.join(" "), root.display());
            let parent = shell.create_dir(root.parent().context("the folder has no parent")?)?;
            let work = tempfile::tempdir_in(parent)?;
            let files = shell.create_dir(work.path().join("files"))?;
            for archive in download(shell, work.path(), release, packages)? {
                cmd!(shell, "dpkg-deb --extract {archive} {files}").quiet().run()?;
            }
            let launcher = files.join("launch");
            shell.write_file(&launcher, include_str!("debian.sh"))?;
            cmd!(shell, "chmod +x {launcher}").quiet().run()?;
            std::fs::rename(files, &root)?;
        }
        let launcher = root.join("launch");
        let trial = shell.cmd(&launcher).arg("true").ignore_status().output()?;
        ensure!(
            trial.status.success(),
            "needs a mount namespace with an overlay, which this system refuses: {}",
            String::from_utf8_lossy(&trial.stderr).trim()
        );
        Ok(Self { root, launcher })
    }
}

/// Has apt fetch the archives, from the host's own mirror, as if no package were installed.
fn download(
    shell: &Shell,
    work: &Path,
    release: Release,
    packages: &[&str],
) -> Result<Vec<PathBuf>> {
    ensure!(Path::new(KEYRING).exists(), "needs Debian's apt and debian-archive-keyring");
    let suite = match release {
        Release::Trixie => "trixie",
        Release::Sid => "sid",
    };
    let sources = work.join("sources.list");
    let line = format!("deb [signed-by={KEYRING}] {} {suite} main non-free\n", mirror(shell)?);
    shell.write_file(&sources, line)?;
    shell.write_file(work.join("status"), "")?;
    for folder in ["lists/partial", "archives/partial", "empty"] {
        shell.create_dir(work.join(folder))?;
    }
    let places = [
        ("Etc::SourceList", "sources.list"),
        ("Etc::SourceParts", "empty"),
        ("Etc::PreferencesParts", "empty"),
        ("State::Lists", "lists"),
        ("State::Status", "status"),
        ("State::Extended_States", "states"),
        ("Cache", ""),
    ];
    let places = places.map(|(key, name)| format!("-oDir::{key}={}", work.join(name).display()));
    // The host's hooks would work on the host's own lists.
    let settings = work.join("apt.conf");
    let user = cmd!(shell, "id -un").read()?;
    let hooks = "#clear APT::Update::Post-Invoke;\n#clear APT::Update::Post-Invoke-Success;";
    shell.write_file(&settings, format!("{hooks}\nAPT::Sandbox::User \"{user}\";\n"))?;

    let apt_get = || cmd!(shell, "apt-get -qq -c {settings}").args(&places).quiet();
    apt_get().args(["update", "--error-on=any"]).run()?;
    let fetch = ["install", "--download-only", "--no-install-recommends"];
    apt_get().args(fetch).args(packages).run()?;
    let files = shell.read_dir(work.join("archives"))?;
    Ok(files.into_iter().filter(|file| file.extension().is_some_and(|end| end == "deb")).collect())
}

/// Where the host gets Debian's main archive.
fn mirror(shell: &Shell) -> Result<String> {
    let known = cmd!(shell, "apt-get indextargets --no-release-info --format");
    let known = known.arg("$(RELEASE) $(REPO_URI)").read().context("needs apt")?;
    let codename = cmd!(shell, "sh -c").arg(". /etc/os-release; echo $ID $VERSION_CODENAME");
    let codename = codename.read()?;
    let codename = codename.strip_prefix("debian ").context("is set up only on Debian")?;
    let own = known.lines().filter_map(|line| line.strip_prefix(codename)?.strip_prefix(' '));
    let main = own.min_by_key(|uri| !uri.trim_end_matches('/').ends_with("debian"));
    Ok(main.with_context(|| format!("apt has no source for {codename}"))?.into())
}

//! A folder of programs with a `run` script, for a machine that has no Rust.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use indicatif::HumanBytes;
use xshell::{Shell, cmd};

const SIZE_LIMIT: u64 = 50 << 20;

/// Marks a folder as ours to replace.
const MARKER: &str = ".clkit-bundle";

pub(crate) struct Bundle<'a> {
    shell: &'a Shell,
    dir: PathBuf,
}

impl<'a> Bundle<'a> {
    /// Starts a bundle in `dir`, which must be new, empty, or an earlier bundle.
    pub(crate) fn create(shell: &'a Shell, dir: &Path) -> Result<Self> {
        let dir = shell.create_dir(dir)?;
        ensure!(
            shell.read_dir(&dir)?.is_empty() || dir.join(MARKER).exists(),
            "{} is not empty and is not a bundle: name a new folder",
            dir.display()
        );
        shell.write_file(dir.join(MARKER), "")?;
        shell.remove_path(dir.join("bin"))?;
        shell.create_dir(dir.join("bin"))?;
        Ok(Self { shell, dir })
    }

    /// The folder that holds the programs.
    pub(crate) fn bin_dir(&self) -> PathBuf {
        self.dir.join("bin")
    }

    /// Adds a stripped copy of `program` as `bin/<name>`.
    pub(crate) fn add(&self, program: &Path, name: &str) -> Result<()> {
        let copy = self.bin_dir().join(name);
        Ok(cmd!(self.shell, "strip -o {copy} {program}").quiet().run()?)
    }

    /// As [`add`](Self::add), compressed as `bin/<name>.gz`.
    pub(crate) fn add_packed(&self, program: &Path, name: &str) -> Result<()> {
        self.add(program, name)?;
        let copy = self.bin_dir().join(name);
        Ok(cmd!(self.shell, "gzip {copy}").quiet().run()?)
    }

    /// Writes the `run` script and checks the size.
    pub(crate) fn finish(self, script: &str) -> Result<()> {
        let run = self.dir.join("run");
        self.shell.write_file(&run, script)?;
        cmd!(self.shell, "chmod +x {run}").quiet().run()?;

        let mut size = 0;
        for program in self.shell.read_dir(self.bin_dir())? {
            size += program.metadata()?.len();
        }
        let (shown, limit) = (HumanBytes(size), HumanBytes(SIZE_LIMIT));
        ensure!(size < SIZE_LIMIT, "the bundle takes {shown}, which is over the limit of {limit}");
        println!("Bundled {shown}. Copy the folder, and start {} there.", run.display());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replaces_an_earlier_bundle_but_not_other_files() -> Result<()> {
        let (shell, dir) = (Shell::new()?, tempfile::tempdir()?);
        let program = dir.path().join("bin/program");

        shell.write_file(&program, "the user's")?;
        assert!(Bundle::create(&shell, dir.path()).is_err());
        assert!(program.exists());

        shell.remove_path(dir.path().join("bin"))?;
        Bundle::create(&shell, dir.path())?;
        shell.write_file(&program, "stale")?;
        Bundle::create(&shell, dir.path())?;
        assert!(!program.exists());
        Ok(())
    }

    #[test]
    fn refuses_to_pass_the_size_limit() -> Result<()> {
        let (shell, dir) = (Shell::new()?, tempfile::tempdir()?);
        let bundle = Bundle::create(&shell, dir.path())?;
        std::fs::File::create(bundle.bin_dir().join("large"))?.set_len(SIZE_LIMIT)?;
        assert!(bundle.finish("").unwrap_err().to_string().contains("over the limit"));
        Ok(())
    }
}

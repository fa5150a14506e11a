//! Tells a compiler where to look for included files.

use crate::{Device, Error, Result};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// It must live until the compiler has run.
#[derive(Default)]
pub(super) struct SearchPath {
    /// Each starts with a space.
    pub(super) options: String,
    /// A folder that holds a link, the link's path, and the path that it stands for.
    links: Vec<(TempDir, String, String)>,
}

impl SearchPath {
    pub(super) fn new(device: Device, folders: &[PathBuf]) -> Result<Self> {
        let mut path = Self::default();
        for folder in folders {
            let refuse = |problem: String| Error::File { path: folder.clone(), problem };
            if !folder.is_dir() {
                return Err(refuse("there is no such folder to include from".into()));
            }
            let text =
                folder.to_str().filter(|text| !text.contains(|c: char| c == '"' || c.is_control()));
            let text = text.ok_or_else(|| {
                refuse("a folder to include from needs a UTF-8 path without quotes".into())
            })?;
            if !text.contains(' ') {
                path.options += &format!(" -I {text}");
            } else if !device.quirks().keeps_quotes_in_options {
                path.options += &format!(" -I \"{text}\"");
            } else {
                let (holder, link) = link_to(folder).map_err(|error| {
                    refuse(format!("the driver needs a link to a path with spaces: {error}"))
                })?;
                path.options += &format!(" -I {link}");
                path.links.push((holder, link, text.into()));
            }
        }
        Ok(path)
    }

    /// `log` with the paths that the user gave.
    pub(super) fn restore(&self, log: String) -> String {
        self.links.iter().fold(log, |log, (_, link, folder)| log.replace(link, folder))
    }
}

fn link_to(folder: &Path) -> std::io::Result<(TempDir, String)> {
    let holder = tempfile::tempdir()?;
    let link = holder.path().join("include");
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder, &link)?;
    #[cfg(windows)]
    std::os::windows::fs::symlink_dir(folder, &link)?;
    Ok((holder, link.to_string_lossy().into_owned()))
}
